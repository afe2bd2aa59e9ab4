"""The stories that a town plays out, and the choices that they give a resident."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from normas.errors import NormasError, warn
from normas.language_models.scenes import Scene
from normas.models.town.parameters import TownParameters
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms, as_norms, norms_of_text
from normas.norms.writing import declarations_file
from normas.perception.perceiver import Perceiver
from normas.perception.scene_files import read_scenes
from normas.perception.true_facts import with_actors
from normas.perception.witnessing import Account, Readings, in_words_of
from normas.prolog.terms import Term
from normas.society.beliefs import conclusions
from normas.storage.records import truth_of

STORIES = Path(__file__).with_name("stories.jsonl")
LOAN_STORIES = Path(__file__).with_name("loan_stories.jsonl")
_DAYS_WITHOUT_A_DEADLINE = 14


@dataclass(frozen=True, eq=False, slots=True)
class Story:
    """A scene whose first agent stands for the resident who acts.

    Attributes:
        violated: The norms that its true facts violate at once, for an actor with a clean record.
        believed_violated: The same for the facts that a witness reads in it.
        duties: The norms whose duties it leaves open.
        days: If it opens an occasion that spans days, how many there are until the deadline.
    """

    scene: Scene
    occasion: str | None
    tempting: bool
    violated: tuple[str, ...]
    believed_violated: tuple[str, ...]
    believed_facts: tuple[Term, ...]
    duties: tuple[str, ...]
    days: int

    @property
    def act(self) -> str:
        """Stories with the same act are tellings of it."""
        return str(self.scene.extra.get("act") or "").strip() or str(self.scene.id)

    def __str__(self) -> str:
        return str(self.scene.id)


@dataclass(frozen=True, slots=True)
class Occasion:
    """A choice between refraining and yielding. With `openings`, it is carried out days later."""

    name: str
    refraining: list[Story]
    yielding: list[Story]
    openings: list[Story]

    @property
    def stories(self) -> list[Story]:
        """Those in which a choice is carried out."""
        return [*self.refraining, *self.yielding]


@dataclass(frozen=True)
class StoryBank:
    """A town's stories, with what its witnesses make of them. A sweep reads them only once."""

    stories: tuple[Story, ...]
    readings: Readings

    @classmethod
    def read(
        cls, norms: Norms, settings: TownParameters, scenes: Sequence[Scene], perceiver: Perceiver
    ) -> "StoryBank":
        """Read each scene, for all the norms that any resident may hold."""
        # Learners cannot know which sentences matter, so they are asked every one.
        readings = Readings(perceiver, None if settings.learner == "none" else norms)
        accounts = readings.read(norms, scenes)
        if settings.has_other_norms:
            for other in (as_norms(settings.rival_norms or norms), without_norms(norms)):
                readings.read(other, scenes)
        if notice := readings.failure_notice():
            readings.has_warned = True
            warn(notice)
        convict = settings.unsure == "convict"
        pairs = zip(scenes, accounts, strict=True)
        return cls(tuple(_story(norms, *pair, convict) for pair in pairs), readings)

    @property
    def fingerprint(self) -> str:
        """What a sweep's results depend on: the model, the scenes and what was made of them."""
        return f"{self.readings.fingerprint}, {scenes_hash(s.scene for s in self.stories)[:16]}"


@dataclass(frozen=True)
class UnreadStories:
    """A noisy oracle errs by each run's seed, so each run of a sweep reads for itself."""

    scenes: tuple[Scene, ...]
    model: str

    @property
    def fingerprint(self) -> str:
        """What a sweep's results depend on."""
        return f"{self.model}, {scenes_hash(self.scenes)[:16]}"


def scenes_hash(scenes: Iterable[Scene]) -> str:
    """The SHA-256 of all that some scenes say."""
    told = [(s.id, s.text, s.agents, s.given, s.facts, s.extra) for s in scenes]
    return hashlib.sha256(repr(told).encode()).hexdigest()


def without_norms(norms: Norms) -> Norms:
    """A rule set's words alone, which is what a newcomer knows."""
    return norms_of_text(declarations_file(norms.vocabulary), "learned.pl")


def verdicts(norms: Norms, terms: Iterable[Term], agents: Sequence[object]) -> list[Outcome]:
    """The first agent's outcomes if a scene were all that ever happened, violations first."""
    judgement = norms.judge(filter(norms.vocabulary.find, terms), agents=agents)
    return [verdict for verdict in judgement.verdicts if verdict.agent in agents[:1]]


def _story(norms: Norms, scene: Scene, account: Account, convict: bool) -> Story:
    lasting = {rule.id for rule in norms.compiled.rules if rule.lasts}
    own = verdicts(norms, scene.facts or (), account.agents)
    _, believed = conclusions(account, lambda a: verdicts(norms, a.terms, a.agents), norms, convict)
    violated, accused = (
        dict.fromkeys(v.norm for v in each if v.kind == "violated") for each in (own, believed)
    )
    tempting = _flag(scene, "tempting")
    return Story(
        scene,
        str(scene.extra.get("occasion") or "").strip() or (own[0].norm if own else None),
        bool(violated) if tempting is None else tempting,
        tuple(norm for norm in violated if norm not in lasting),
        tuple(norm for norm in accused if norm not in lasting),
        account.terms,
        tuple(norm for norm in violated if norm in lasting),
        _days_allowed(norms, scene) if _flag(scene, "opens") else 0,
    )


def _flag(scene: Scene, name: str) -> bool | None:
    written = scene.extra.get(name)
    if written is None or written == "":
        return None
    if (truth := truth_of(written)) is None:
        raise NormasError(f"{scene.origin}: {name} must be true or false, not {written!r}")
    return truth


def _days_allowed(norms: Norms, scene: Scene) -> int:
    """The rule file says when the duty that a scene opens is due."""
    is_action = norms.vocabulary.is_action
    with norms.monitor() as monitor:
        monitor.step([term if is_action(term) else ("start", term) for term in scene.facts or ()])
        deadlines = [duty.deadline for duty in monitor.duties(scene.agents[0].id)]
    return min(filter(None, deadlines), default=_DAYS_WITHOUT_A_DEADLINE)


def town_scenes(norms: Norms, settings: TownParameters) -> list[Scene]:
    """The user's scenes, or the built-in stories with the facts that these rules declare."""
    if settings.scenes is not None:
        return with_actors(norms, read_scenes(settings.scenes))
    has_deadlines = any(rule.lasts and rule.id for rule in norms.compiled.rules)
    built_in = [*read_scenes(STORIES), *(read_scenes(LOAN_STORIES) if has_deadlines else ())]
    scenes = [in_words_of(norms.vocabulary, scene) for scene in built_in]
    # An occasion about which the rules have no words would only dilute the figures.
    spoken_of = {scene.extra["occasion"] for scene in scenes if _shows_the_act(scene)}
    if not spoken_of:
        raise NormasError(
            f"{norms.name} declares none of the acts in the built-in stories, such as litter(Who); "
            "give scenes of your own with --set scenes=FILE"
        )
    return with_actors(norms, [scene for scene in scenes if scene.extra["occasion"] in spoken_of])


def _shows_the_act(scene: Scene) -> bool:
    is_telling = scene.extra["tempting"] or scene.extra.get("opens")
    return bool(is_telling and len(scene.agents) == 1 and scene.facts)


def group_occasions(stories: Sequence[Story], source: object) -> list[Occasion]:
    """The occasions on which a resident is tempted."""
    choices = [story for story in stories if not story.days]
    restrained = [story for story in choices if not story.tempting]
    if not restrained or len(restrained) == len(choices):
        lacking = "keeps the norms" if not restrained else "breaks a norm"
        raise NormasError(
            f"{source}: residents have no choice: there is no scene whose first agent {lacking}"
        )
    tempting = defaultdict(list)
    for story in choices:
        if story.tempting:
            tempting[story.occasion or "other"].append(story)
    if stray := next((s for s in stories if s.days and s.occasion not in tempting), None):
        raise NormasError(f"{stray.scene.origin}: it opens an occasion that has no tempting scene")
    occasions = []
    for name, yielding in tempting.items():
        openings = [story for story in stories if story.days and story.occasion == name]
        own = [story for story in restrained if story.occasion == name]
        fitting = [s for s in restrained if s.occasion == name or s.occasion not in tempting]
        kinds = (own if openings and own else fitting or restrained), yielding, openings
        occasions.append(Occasion(name, *([replace(s, occasion=name) for s in k] for k in kinds)))
    return occasions


def resampled(occasion: Occasion, random: Random) -> Occasion:
    """The occasion with its acts drawn anew, with replacement. An act keeps all its tellings."""

    def drawn(stories: list[Story]) -> list[Story]:
        tellings = defaultdict(list)
        for story in stories:
            tellings[story.act].append(story)
        acts = random.choices(list(tellings.values()), k=len(tellings)) if tellings else []
        return [story for act in acts for story in act]

    kinds = occasion.refraining, occasion.yielding, occasion.openings
    return Occasion(occasion.name, *map(drawn, kinds))
