"""The scenes that a town plays out, and the choices that they give a resident."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from normas.errors import NormasError
from normas.models.town_parameters import TownParameters
from normas.norms.rule_set import Norms
from normas.perception.perceiver import Perceiver
from normas.perception.perceiver import perceiver as make_perceiver
from normas.perception.scenes import Scene, read_scenes
from normas.society.casebook import Case, compile_cases, with_all_seen

STORIES = Path(__file__).with_name("town_stories.jsonl")


@dataclass(frozen=True, eq=False, slots=True)
class Deed:
    """A case, as one of the things that can be done on an occasion."""

    occasion: str
    case: Case

    def __str__(self) -> str:
        return str(self.case.scene.id)


@dataclass(frozen=True, slots=True)
class Occasion:
    """`deeds` are those in which the resident refrains, and those in which it yields."""

    index: int
    name: str
    deeds: tuple[list[Deed], list[Deed]]


@dataclass(frozen=True)
class ReadScenes:
    """A perceiver's work, which stands in for it in a sweep.

    A noisy oracle errs by each run's seed, so it has no `cases`, and each run reads for itself.
    """

    name: str
    scenes: tuple[Scene, ...]
    cases: tuple[Case, ...] | None

    @classmethod
    def of(
        cls, norms: Norms, parameters: TownParameters, perceiver: Perceiver | str
    ) -> "ReadScenes":
        """Read the town's scenes."""
        scenes = tuple(town_scenes(norms, parameters))
        if isinstance(perceiver, str) and perceiver.startswith("noisy"):
            make_perceiver(perceiver)  # refuses bad rates
            return cls(perceiver, scenes, None)
        reader, cases = read_town(norms, parameters, perceiver, 0)
        return cls(reader.name if reader else "", scenes, tuple(cases))

    @property
    def fingerprint(self) -> str:
        """What a sweep's results depend on: the model, the scenes and what was made of them."""
        seen = [(s.id, s.text, s.agents, s.given, s.facts, s.extra) for s in self.scenes]
        held = [([(v.norm, v.sanctions) for v in c.held], c.seen) for c in self.cases or ()]
        return f"{self.name}, {hashlib.sha256(repr((seen, held)).encode()).hexdigest()[:16]}"


def read_town(
    norms: Norms, parameters: TownParameters, perceiver: Perceiver | str | ReadScenes, seed: int
) -> tuple[Perceiver | None, list[Case]]:
    """The perceiver, unless its work was done beforehand, and the cases as it reads them."""
    if isinstance(perceiver, ReadScenes) and perceiver.cases is not None:
        return None, list(perceiver.cases)
    scenes = (
        perceiver.scenes if isinstance(perceiver, ReadScenes) else town_scenes(norms, parameters)
    )
    if not isinstance(perceiver, Perceiver):
        perceiver = make_perceiver(
            perceiver if isinstance(perceiver, str) else perceiver.name, seed=seed
        )
    cases = compile_cases(
        norms, scenes, perceiver, parameters.silence, parameters.unsure == "convict"
    )
    return perceiver, with_all_seen(norms, cases, perceiver) if parameters.has_many_minds else cases


def town_scenes(norms: Norms, parameters: TownParameters) -> list[Scene]:
    """The user's scenes, or the built-in stories with the facts that these rules declare."""
    if parameters.scenes is not None:
        return read_scenes(parameters.scenes)
    declared = norms.vocabulary.find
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


def group_occasions(cases: list[Case], source: object) -> list[Occasion]:
    """The occasions on which a resident is tempted."""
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
    occasions = []
    for index, (name, yielding) in enumerate(tempting.items()):
        fitting = [c for c in restrained if c.occasion == name or c.occasion not in tempting]
        refrain, give_in = (
            [Deed(name, c) for c in some] for some in (fitting or restrained, yielding)
        )
        occasions.append(Occasion(index, name, (refrain, give_in)))
    return occasions
