"""The scenes that a town plays out, and the choices that they give a resident."""

from pathlib import Path

from normas.errors import NormasError
from normas.models.town_parameters import TownParameters
from normas.norms.rule_set import Norms, book_of
from normas.perception.scenes import Scene, read_scenes
from normas.society.casebook import Case

STORIES = Path(__file__).with_name("town_stories.jsonl")


def town_scenes(norms: Norms, parameters: TownParameters) -> list[Scene]:
    """The user's scenes, or the built-in stories with the facts that these rules declare."""
    if parameters.scenes is not None:
        return read_scenes(parameters.scenes)
    declared = book_of(norms).vocabulary.find
    scenes = [s.but(facts=[f for f in s.facts or () if declared(f)]) for s in read_scenes(STORIES)]
    # An occasion about which the rules have no words would only dilute the figures.
    spoken_of = {scene.extra["occasion"] for scene in scenes if _shows_the_act(scene)}
    if not spoken_of:
        raise NormasError(
            f"{norms.name} declares none of the acts in the built-in stories, such as litter(Who); "
            "give scenes of your own with --set scenes=FILE"
        )
    return [scene for scene in scenes if scene.extra["occasion"] in spoken_of]


def _shows_the_act(scene: Scene) -> bool:
    return bool(scene.extra["tempting"] and len(scene.agents) == 1 and scene.facts)


def group_occasions(cases: list[Case], source: object) -> dict[str, tuple[list[Case], list[Case]]]:
    """For each occasion, the cases in which the resident refrains, and those in which it yields."""
    restrained = [case for case in cases if not case.tempting]
    if not restrained or len(restrained) == len(cases):
        lacking = "keeps the norms" if not restrained else "breaks a norm"
        raise NormasError(
            f"{source}: residents have no choice: there is no scene whose first agent {lacking}"
        )
    tempting: dict[str, list[Case]] = {}
    for case in cases:
        if case.tempting:
            tempting.setdefault(case.occasion or "other", []).append(case)
    return {
        name: (
            [case for case in restrained if case.occasion == name or case.occasion not in tempting]
            or restrained,
            yielding,
        )
        for name, yielding in tempting.items()
    }
