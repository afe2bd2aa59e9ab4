"""A town whose residents read scenes, judge them in Prolog, sanction and learn."""

from normas.models.town.model import Town

__all__ = ["Town"]
