"""What passes between a monitor and a perceiver when a step is read from scenes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

from normas.norms.engine.monitors import Known, OpenDuty
from normas.norms.engine.rules import CompiledRules
from normas.norms.judgement import Fact
from normas.norms.situation import UnknownFact
from normas.prolog.terms import Term


@dataclass(frozen=True)
class Memory:
    """What a monitor keeps of earlier scenes, to read later ones by.

    Attributes:
        people: Everyone so far, spelled as when they first appeared.
        things: Likewise the objects and phrases.
        last_cast: Who was in the last scene that had anyone.
        stories: The text of the latest steps, or of the last and those that open duties come from.
        settled: The `open` facts that have been shown, contradicted or taken as unknown.
    """

    people: tuple[str | int | float, ...] = ()
    things: tuple[str, ...] = ()
    last_cast: tuple[str | int | float, ...] = ()
    stories: Mapping[int, str] = field(default_factory=dict)
    settled: tuple[str, ...] = ()

    def told_by(self, step: int) -> int:
        """The last step up to this one whose text is kept, or -1."""
        return max((told for told in self.stories if told <= step), default=-1)

    def story_by(self, step: int) -> str:
        """The text of that step, or nothing."""
        return self.stories.get(self.told_by(step), "")


@dataclass(frozen=True)
class Background:
    """Where a timeline stands as a step begins, in any of its completions.

    Attributes:
        step: The step to be read.
        show: The goals that the monitor follows.
        look: Finds what is known of some people, or with None of everyone.
        has_new_names: Whether the timeline may have names that `memory` lacks.
        people: The only ones who matter, once a scene's cast is known.
    """

    step: int
    memory: Memory
    show: Sequence[str] = ()
    look: Callable[[Sequence[Any] | None], Known] = lambda _: Known()
    has_new_names: bool = False
    people: Sequence[Any] | None = None

    @cached_property
    def known(self) -> Known:
        """It is looked up only if it is needed."""
        return self.look(self.people)

    @property
    def facts(self) -> Sequence[Term]:
        """Those that hold."""
        return self.known.facts

    @property
    def duties(self) -> Sequence[OpenDuty]:
        """Those that are open."""
        return self.known.duties

    def about(self, people: Iterable[Any]) -> "Background":
        """Only what concerns some people or nobody, so that a crowd costs nothing."""
        return replace(self, people=list(people))


@dataclass(frozen=True)
class Entry:
    """What was read from the scenes of one step.

    Attributes:
        step: The step.
        agents: Who is in them, by the names that the timeline uses.
        events: The step's input: actions, `start(Fact)` and `stop(Fact)`.
        doubts: What is unknown.
        facts: What was shown (`holds` is True), contradicted (False) or left unknown (None).
        questions: How many were needed, cached or not.
        failures: Why some of them got no answer.
        pronouns: Whom "he", "she" or "they" was taken for. Of several, it is unknown which.
    """

    step: int
    agents: tuple[Any, ...] = ()
    events: tuple[Term, ...] = ()
    doubts: tuple[UnknownFact, ...] = ()
    facts: tuple[Fact, ...] = ()
    questions: int = 0
    failures: tuple[str, ...] = ()
    pronouns: Mapping[str, tuple[Any, ...]] = field(default_factory=dict, hash=False)

    @classmethod
    def of_turns(cls, turns: Sequence["Entry"]) -> "Entry":
        """One entry for a step whose turns were read one by one."""
        doubts = [
            replace(doubt, turn=turn) for turn, each in enumerate(turns) for doubt in each.doubts
        ]
        return cls(
            turns[0].step,
            tuple(dict.fromkeys(agent for each in turns for agent in each.agents)),
            tuple(event for each in turns for event in each.events),
            tuple(doubts),
            tuple(fact for each in turns for fact in each.facts),
            sum(each.questions for each in turns),
            tuple(failure for each in turns for failure in each.failures),
            {word: people for each in turns for word, people in each.pronouns.items()},
        )

    def explain(self) -> str:
        """A line for each thing that was read."""
        words = {True: "shown", False: "contradicted", None: "unknown"}
        lines = [f"Step {self.step} was read as{':' if self.facts else ' nothing that matters.'}"]
        lines += [f"  {words[fact.holds]:<12} {fact.line()}" for fact in self.facts]
        for word, people in self.pronouns.items():
            whom = " or ".join(map(str, people)) or "someone new"
            lines.append(f'  "{word}" was taken for {whom}.')
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        """The entry as the command line writes it in JSON."""
        return {
            "t": self.step,
            "read": [fact.to_dict() for fact in self.facts],
            "agents": list(self.agents),
            "questions": self.questions,
            "failures": list(self.failures),
        } | ({"pronouns": {k: list(v) for k, v in self.pronouns.items()}} if self.pronouns else {})


class EntryReader(Protocol):
    """A perceiver, as a monitor sees it."""

    def read_entry(
        self,
        compiled: CompiledRules,
        scenes: Sequence[Any],
        events: Sequence[Term],
        background: Background,
    ) -> tuple[Entry, Memory]:
        """Read the scenes of one step, in which `events` are known to happen too."""
        ...
