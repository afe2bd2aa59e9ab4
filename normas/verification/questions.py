"""What a search looks for. The engine proposes cases, and a question tells which show it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, TypeAlias

from normas.norms.outcome import Outcome
from normas.prolog.terms import Term, term_text
from normas.prolog.wire import compound
from normas.verification.cases import Case
from normas.verification.parts import Part

Key: TypeAlias = tuple[str, ...]


class Seen(NamedTuple):
    """A case, the outcomes of each run of it, and whether the question's goal held."""

    case: Case
    runs: Sequence[Sequence[Outcome]]
    holds: bool = False


@dataclass
class Question:
    """Some things to look for in one part of a rule set, or in the same part of two.

    Attributes:
        wanted: A key for each thing.
        terms: Whatever else it speaks of, whose constants a search should try.
        goal: A condition to test at the end of each case.
        alternatives: Acts, each of which is added to a case in a further run.
    """

    parts: Sequence[Part]
    wanted: Collection[Key] = ((),)
    terms: Sequence[Any] = ()
    goal: str | None = None
    alternatives: Sequence[Term] = ()
    # Whether a search can stop once a key's cores, and the norms that bear on them, show nothing.
    stops_at_cores: ClassVar[bool] = False

    def for_engine(self) -> Any:
        """As `search/situations.pl` takes it."""
        raise NotImplementedError

    def shown_by(self, seen: Seen) -> Iterable[Key]:
        """The keys of what a case shows."""
        raise NotImplementedError

    def describe(self) -> str:
        """What is looked for, to say what was not searched."""
        raise NotImplementedError

    def cores(self, key: Key) -> Iterable[set[str]]:
        """Sets of a few norms, each of which may show a key by itself."""
        return ()

    def _norms(self) -> list[str]:
        return sorted({norm for key in self.wanted for norm in key})

    def _some_norms(self) -> str:
        norms = self._norms()
        return ", ".join(norms[:5]) + (f" and {len(norms) - 5} more" if len(norms) > 5 else "")

    def see(self, case: Case) -> Seen:
        """Run a case from its start. Of a timeline, only the last step counts."""
        first = self.parts[0].norms
        runs = [case.run(part.norms, self.goal) for part in self.parts]
        runs += [case.adding(first, act).run(first) for act in self.alternatives]
        last = [[each for each in run if each.step == case.last] for run, _ in runs]
        return Seen(case, last, runs[0][1])


class Broken(Question):
    """Can each of some norms be broken?"""

    def cores(self, key: Key) -> Iterable[set[str]]:
        """The norm."""
        return [set(key)]

    def for_engine(self) -> Any:
        """The norms."""
        return {"t": ["broken", self._norms()]}

    def shown_by(self, seen: Seen) -> Iterable[Key]:
        """A breach that is excused breaks nothing."""
        return ((each.norm,) for each in seen.runs[0] if each.kind in ("violated", "conflict"))

    def describe(self) -> str:
        """With the norms."""
        return f"ways to break {self._some_norms()}"


class Conflicts(Question):
    """Do the norms of some pairs conflict?"""

    stops_at_cores = True  # further norms can only override the two

    def cores(self, key: Key) -> Iterable[set[str]]:
        """The pair."""
        return [set(key)]

    def for_engine(self) -> Any:
        """The pairs."""
        return {"t": ["conflict", sorted(self.wanted)]}

    def shown_by(self, seen: Seen) -> Iterable[Key]:
        """The reasons of a conflict name the other side."""
        return (
            tuple(sorted((outcome.norm, str(reason.norm))))
            for outcome in seen.runs[0]
            if outcome.kind == "conflict"
            for reason in outcome.reasons
            if reason.kind == "conflicts_with"
        )

    def describe(self) -> str:
        """With the norms."""
        return f"conflicts among {self._some_norms()}"


class Reachable(Question):
    """Can a goal hold?"""

    def for_engine(self) -> Any:
        """The goal."""
        return {"t": ["goal", self.goal]}

    def shown_by(self, seen: Seen) -> Iterable[Key]:
        """Its one key, if the goal held."""
        return [()] if seen.holds else []

    def describe(self) -> str:
        """With the goal."""
        return f"states in which {self.goal} holds"


class Differences(Question):
    """Has each of some norms other outcomes in the second part than in the first?"""

    def for_engine(self) -> Any:
        """The norms."""
        return {"t": ["differs", self._norms()]}

    def shown_by(self, seen: Seen) -> Iterable[Key]:
        """The norm of each outcome that only one of the two has."""
        old, new = map(comparable, seen.runs)
        return ((each.norm,) for each in old ^ new)

    def describe(self) -> str:
        """With the norms."""
        return f"differences in {self._some_norms()}"


class Excuses(Question):
    """Is each of some permissions or exemptions ever all that stands against a violation?

    That is the usual way for one to matter, and it is far quicker to find than any way at all.
    """

    stops_at_cores = True  # `Matters` takes up what is left

    def cores(self, key: Key) -> Iterable[set[str]]:
        """The norm, with each that it can stand against."""
        return ({*key, other} for other in self.parts[0].norms.compiled.not_outranking(*key))

    def for_engine(self) -> Any:
        """The norms."""
        return {"t": ["excuses", self._norms()]}

    def shown_by(self, seen: Seen) -> Iterable[Key]:
        """The reasons of a breach name all who oppose it."""
        for outcome in (each for each in seen.runs[0] if each.kind in ("excused", "conflict")):
            kinds = ("overridden_by", "conflicts_with")
            if len(opponents := {r.norm for r in outcome.reasons if r.kind in kinds}) == 1:
                yield (str(opponents.pop()),)


class Matters(Question):
    """Does a permission or an exemption change anything? The second part lacks it."""

    def for_engine(self) -> Any:
        """Any norm may be the one that differs."""
        return {"t": ["matters", self._norms()]}

    def shown_by(self, seen: Seen) -> Iterable[Key]:
        """Its key, if anything differs."""
        return self.wanted if comparable(seen.runs[0]) != comparable(seen.runs[1]) else []

    def describe(self) -> str:
        """With the norm."""
        return f"cases in which {self._some_norms()} matters"


@dataclass
class Dilemma(Question):
    """Is there a state in which each of an agent's alternatives is a violation?

    Attributes:
        duty: The obligation that asks for one of them. With none, the agent must choose anyway.
    """

    duty: str | None = None

    @property
    def agent(self) -> Any:
        """Who chooses."""
        return self.alternatives[0][1]

    def for_engine(self) -> Any:
        """The agent, its alternatives and the duty."""
        return {"t": ["dilemma", self.agent, [*map(compound, self.alternatives)], self.duty or []]}

    def shown_by(self, seen: Seen) -> Iterable[Key]:
        """Its one key, if no alternative is lawful."""
        return [()] if self.norms_at_odds(seen) else []

    def norms_at_odds(self, seen: Seen) -> list[str]:
        """The norms that the alternatives violate, or none if one of them is lawful."""
        idle, *each = (
            {(o.norm, o.content) for o in run if o.kind == "violated" and o.agent == self.agent}
            for run in seen.runs
        )
        kind = {norm.id: norm.modality for norm in self.parts[0].norms.compiled.norms.values()}
        owed = {key for key in idle - idle.intersection(*each) if kind[key[0]] == "obliged"}
        # What was done beside the alternative could have been left undone.
        given = {term for step, term in seen.case.inputs if step == (seen.case.last or 0)}
        banned = [
            {(n, c) for n, c in own - idle if kind[n] == "forbidden" and c not in given}
            for own in each
        ]
        single = [{key} for key in sorted(owed, key=str) if key[0] == self.duty]
        for duties in single if self.duty else [owed]:
            faults = [ban | (own & duties) for ban, own in zip(banned, each, strict=True)]
            if all(faults):
                return sorted(
                    {norm for fault in faults for norm, _ in fault} | {self.duty or ""} - {""}
                )
        return []

    def describe(self) -> str:
        """With the duty or the alternatives."""
        names = " or ".join(dict.fromkeys(each.name for each in self.alternatives))
        return f"dilemmas under {self.duty}" if self.duty else f"dilemmas over {names}"


class Observed(NamedTuple):
    """An outcome, or one of its sanctions or rewards, as two rule sets are compared on it."""

    step: int | None
    norm: str
    kind: str
    agent: Any
    term: str


def comparable(outcomes: Iterable[Outcome]) -> set[Observed]:
    """Compliance counts only by its rewards."""
    return {
        Observed(each.step, each.norm, each.kind, each.agent, term)
        for each in outcomes
        for term in [*map(term_text, each.sanctions + each.rewards), ""]
        if term or each.kind != "complied"
    }


@dataclass
class Answer:
    """What a search made of a question.

    Attributes:
        cases: The smallest for each key that was found.
        gap: Why the search for the others was cut short, if it was.
        went_deep: Whether at least its narrowest pass over timelines reached the full depth.
    """

    question: Question
    cases: dict[Key, Case] = field(default_factory=dict)
    gap: str | None = None
    went_deep: bool = False

    @property
    def missing(self) -> list[Key]:
        """The keys with no case."""
        return [key for key in self.question.wanted if key not in self.cases]
