"""The ready models, by the names that commands know them by."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from normas.errors import NormasError, suggestion

if TYPE_CHECKING:
    from normas.models.simulation import Simulation

MODELS = {
    "town": "Town",
    "metanorms": "Metanorms",
    "naming_game": "NamingGame",
    "social_learning": "SocialLearning",
    "reputation": "IndirectReciprocity",
    "commons": "Commons",
    "newcomer": "Newcomer",
    "model_population": "ModelPopulation",
}


def ready_model(name: str) -> "type[Simulation[Any]]":
    """A model's class."""
    if name not in MODELS:
        raise NormasError(
            f"unknown model {name}{suggestion(name, MODELS) or '; there are ' + ', '.join(MODELS)}"
        )
    found: type[Simulation[Any]] = getattr(import_module(f"normas.models.{name}"), MODELS[name])
    return found
