"""Settings of a town that are allowed, and cannot do what they were set for."""

from collections.abc import Iterator

from normas.errors import suggestion
from normas.models.town_parameters import TownParameters
from normas.norms.rule_set import Norms
from normas.prolog.syntax import parse_terms


def idle_settings(settings: TownParameters, norms: Norms, condemns_silence: bool) -> Iterator[str]:
    """A message for each."""
    if (settings.quorum or 0) > settings.witnesses:
        yield (
            f"quorum={settings.quorum} is more than witnesses={settings.witnesses}, "
            "so no act is sanctioned"
        )
    reworded = settings.silence != TownParameters.model_fields["silence"].default
    vocabulary = norms.vocabulary
    for term in parse_terms(settings.silence) if reworded else ():
        if not vocabulary.find(term):
            declared = [f"{d.name}/{len(d.types)}" for d in vocabulary.declarations.values()]
            name = f"{term.name}/{len(term.args)}"
            yield f"silence: {norms.name} does not declare {name}{suggestion(name, declared)}"
    wanted = reworded or "metanorms" in settings.model_fields_set
    if wanted and settings.metanorms and not condemns_silence:
        yield (
            f"metanorms has no effect: no norm of {norms.name} condemns a witness "
            f"of whom this is true: {settings.silence}"
        )
