"""A rule set loaded into the engine, and the engine's errors put into words."""

import math
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

from normas.errors import NormasError, Problem, RuleError, RuleFileError, suggestion
from normas.norms.clock import EPOCH, MICROSECOND
from normas.norms.engine.source import Source, check_nesting
from normas.norms.engine.text import wire_items
from normas.norms.outline import Rule, Signature
from normas.norms.situation import Situation
from normas.norms.state import State, as_compound
from normas.norms.vocabulary import (
    Declaration,
    TermLike,
    Vocabulary,
    checked_argument,
    checked_value,
)
from normas.prolog.bridge import EngineFailure, Reply, call, post
from normas.prolog.syntax import composed_source
from normas.prolog.terms import Term, Text, term_text
from normas.prolog.wire import compound

_TIMELINE = "<the step>"
_CURLY_QUOTES = "\u2018\u2019\u201c\u201d"


@dataclass(frozen=True)
class NormInfo:
    """Where a norm stands, and how its author describes it.

    `current_id` differs from `id` for an earlier version, which is kept for its open duties.
    """

    id: str
    modality: str
    content: Term
    file: str
    line: int
    text: str
    source: str
    current_id: str


class Timing(NamedTuple):
    """What a rule set says of time.

    Attributes:
        step: What a step is worth, if it has been told.
        plain: What its plain numbers are worth, if a file says so.
        finest: The finest unit of its durations, if it has any.
        has_unit: The file and line of such a duration.
        counts_steps: The file and line of a duration in plain steps.
        by_calendar: The file and line of a duration in months, years or working days.
        origin: When step 0 begins, if it has been told.
    """

    step: timedelta | None
    plain: timedelta | None
    finest: timedelta | None
    has_unit: str | None
    counts_steps: str | None
    by_calendar: str | None
    origin: datetime | None


class Locality(NamedTuple):
    """What `tools/locality.pl` finds.

    Attributes:
        is_connected: What happens to an agent depends only on those who are linked to it.
        is_anonymous: Swapping agents' names swaps their outcomes.
        identities: For each duty, where its identity holds agents.
    """

    is_connected: bool
    is_anonymous: bool
    identities: dict[str, list[int]]


def goal_texts(goals: Sequence[TermLike] | str, vocabulary: Vocabulary | None = None) -> list[str]:
    """Goals as Prolog text that is safe to hand to the reader."""
    texts = []
    for goal in [goals] if isinstance(goals, str) else goals:
        text = goal if isinstance(goal, str) else term_text(_plain(tuple(goal), vocabulary))
        checked_argument(text)
        check_nesting(text, "the goal")
        texts.append(composed_source(text))
    return texts


def _plain(part: Any, vocabulary: Vocabulary | None, kind: Any = "agent") -> Any:
    """Part of a goal, with names and numbers as a step takes them. None is a variable."""
    if isinstance(part, tuple) and part and isinstance(part[0], str):
        declared = vocabulary.find(part) if vocabulary else None
        kinds = declared.types if declared else repeat("agent")
        return (part[0], *map(_plain, part[1:], repeat(vocabulary), kinds))
    if isinstance(part, list):
        return [_plain(item, vocabulary) for item in part]
    if part is None or isinstance(part, Text) or (isinstance(part, float) and math.isinf(part)):
        return part
    return checked_value(kind, part)


class CompiledRules:
    """The engine's copy of some sources. It is freed with this object."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = tuple(sources)
        self.norms: dict[str, NormInfo] = {}
        self._handle: str | None = None
        _, _, declared, norms, with_examples, conviction = self._load()
        for _, norm, modality, content, place, *described in norms:
            self.norms[norm] = NormInfo(norm, modality, content, *self.place(place), *described)
        declarations = (_declaration(*row[1:]) for row in declared)
        self.vocabulary = Vocabulary(declarations, self.norms, *conviction)
        self.files_with_examples: list[int] = sorted(set(with_examples))

    def _load(self) -> Term:
        texts = [composed_source(source.text) for source in self.sources]
        loaded: Term = self.call("load", [len(text) for text in texts], packed="".join(texts))
        self._handle = loaded[1]
        self._discard = weakref.finalize(self, post, "discard", self._handle)
        self._discard.atexit = False
        return loaded

    @property
    def handle(self) -> str:
        """What the engine calls its copy."""
        return self._handle or self._load()[1]

    def unload(self) -> None:
        """Free the engine's copy until it is needed again. Old outcomes need only the words."""
        self._handle = None
        self._discard()

    @cached_property
    def breachable(self) -> list[str]:
        """The ids of the prohibitions and obligations."""
        current = (norm for norm in self.norms.values() if norm.id == norm.current_id)
        return [norm.id for norm in current if norm.modality in ("forbidden", "obliged")]

    @cached_property
    def about(self) -> str:
        """What kind of scenes its files say that they are for."""
        return " ".join(self.call("about", self.handle))

    @cached_property
    def timing(self) -> Timing:
        """What it says of time."""
        _, steps, stated, units, plain, calendar, origins = self.call("timing", self.handle)

        def length(found: list[int]) -> timedelta | None:
            return found[0] * MICROSECOND if found else None

        def place(found: list[Term]) -> str | None:
            return "{}:{}".format(*self.place(found[0])) if found else None

        return Timing(
            step=length(steps),
            plain=length(stated),
            finest=length([unit[1] for unit in units]),
            has_unit=place([unit[2] for unit in units]),
            counts_steps=place(plain),
            by_calendar=place(calendar),
            origin=EPOCH + origins[0] * MICROSECOND if origins else None,
        )

    @property
    def given_step(self) -> timedelta | None:
        """What a step is worth, if a program has said so."""
        return self.timing.step if self.sources[0].name == _TIMELINE else None

    def on_timeline(self, length: timedelta, origin: datetime | None = None) -> "CompiledRules":
        """The rules, told what a step is worth and, by the wall clock, when step 0 begins."""
        own = self.sources
        if own[0].name == _TIMELINE:
            own = tuple(_moved(source, -1) for source in own[1:])
        rules = self if own is self.sources else CompiledRules(own)
        origin = origin or self.timing.origin
        start = "none" if origin is None else (origin.replace(tzinfo=None) - EPOCH) // MICROSECOND
        text = f":- clock({length // MICROSECOND}, {start})."
        if origin is None and rules.timing.plain is None:
            text = f":- step(microseconds({length // MICROSECOND}))."
        return CompiledRules([Source(_TIMELINE, text), *(_moved(source, 1) for source in own)])

    @cached_property
    def reads_clock(self) -> bool:
        """Whether the same events may come out otherwise if they all happen later."""
        return ("now", 1) in self.mentioned or bool(self.timing.by_calendar)

    @cached_property
    def with_duties(self) -> frozenset[str]:
        """The ids of the obligations that open duties."""
        return frozenset(self.call("with_duties", self.handle))

    @cached_property
    def rules(self) -> list[Rule]:
        """The norms, effects and constitutive rules, as data."""
        rows = self.call("outline", self.handle)
        return [Rule.from_engine(row, self.place(row[3])) for row in rows]

    @cached_property
    def mentioned(self) -> frozenset[Signature]:
        """The names and arities of all that those rules speak of or read."""
        return frozenset().union(*(rule.mentions for rule in self.rules))

    @cached_property
    def locality(self) -> Locality:
        """How far its verdicts reach."""
        _, connected, anonymous, identities = self.call("locality", self.handle)
        places = {norm: found for _, norm, found in identities}
        return Locality(connected == "true", anonymous == "true", places)

    @cached_property
    def agent_places(self) -> dict[str, list[Any]]:
        """For each norm, its sanctions and rewards that hold an agent, marked as `$agent`."""
        found: dict[str, list[Any]] = {}
        for _, norm, pattern in self.call("agent_places", self.handle):
            found.setdefault(norm, []).append(pattern)
        return found

    def opposing(self, modality: str, content: Signature) -> list[str]:
        """The norms that would oppose one of this kind on this action or fact."""
        return list(self.call("opposing", self.handle, modality, *content))

    def not_outranking(self, norm: str) -> list[str]:
        """The norms that could oppose one, and do not outrank it."""
        return list(self.call("not_outranking", self.handle, norm))

    def ties(self) -> list[list[str]]:
        """The pairs of opposing norms of which neither outranks the other."""
        return list(self.call("ties", self.handle))

    def warnings(self) -> list[Term]:
        """Those of `tools/lint.pl`."""
        return list(self.call("warnings", self.handle))

    def example_results(self) -> list[Term]:
        """The place, name and faults of each example in the last source."""
        return list(self.call("examples", self.handle, len(self.sources) - 1))

    def judged(self, situation: Situation, show: Sequence[str]) -> tuple[Any, Any, Any]:
        """A situation's verdicts, the chances of its violations, and the goals to show."""
        _, verdicts, chances, shown = self.call("judge", self.handle, situation.to_wire(), show)
        return verdicts, chances, shown

    def chances(self, situation: Situation, show: Sequence[str]) -> tuple[Any, Any]:
        """The last two of those."""
        _, chances, shown = self.call("chances", self.handle, situation.to_wire(), show)
        return chances, shown

    def why_not(self, situation: Situation, norm: str, agent: Any) -> list[Any]:
        """Why an agent has no outcome under a norm."""
        return list(self.call("why_not", self.handle, situation.to_wire(), norm, agent))

    def next_questions(
        self,
        situation: Situation,
        show: Sequence[str],
        unasked: int,
        agents: Sequence[Any] | None,
        norms: Sequence[str] | None,
    ) -> list[int]:
        """Which of the first `unasked` unknowns to ask next, for some agents and norms or all."""
        focus = compound(
            ("focus", *("all" if each is None else [*each] for each in (agents, norms)))
        )
        indexes = list(range(unasked))
        return list(self.call("questions", self.handle, situation.to_wire(), show, focus, indexes))

    def smallest_situations(
        self, others: Sequence["CompiledRules"], inputs: list[Any], question: Any
    ) -> list[Any] | None:
        """The cases of `search/situations.pl`, or None if the search grew too large."""
        handles = [each.handle for each in (self, *others)]
        found = self.call("smallest_situations", handles, inputs, question)
        return None if found == "too_large" else list(found)

    def input_classes(
        self,
        monitors: Sequence[str],
        inputs: list[Any],
        bounds: list[Any],
        variants: list[Any],
        goals: Sequence[str],
    ) -> tuple[list[Any], int] | None:
        """The classes of `search/steps.pl` and the inferences spent, or None past the bounds."""
        found = self.call("input_classes", monitors, inputs, bounds, variants, goals)
        return None if found == "too_large" else (found[1], found[2])

    def carried_over(self, state: State, changes: Sequence[Term]) -> State:
        """A state under earlier rules, as it goes on under these."""
        return State(
            self.call("revised_items", self.handle, wire_items(changes), wire_items(state))
        )

    def read_state(self, texts: Sequence[str]) -> list[Term]:
        """The items that a snapshot stores as text."""
        return list(map(as_compound, self.call("text_items", list(texts))))

    def __reduce__(self) -> tuple[type["CompiledRules"], tuple[tuple[Source, ...]]]:
        return CompiledRules, (self.sources,)

    def place(self, place: Term) -> tuple[str, int]:
        """Turn the engine's File:Line into a file name and a line."""
        return self.sources[place[1]].name, place[2]

    def call(
        self, operation: str, *arguments: Any, packed: str = "", reply: Reply | None = None
    ) -> Any:
        """Run an operation of the engine, raising its errors in the author's terms."""
        try:
            return call(operation, *arguments, packed=packed, reply=reply)
        except EngineFailure as failure:
            raise self.error(failure.error) from None

    def error(self, error: Term) -> Exception:
        """The exception for what the engine threw."""
        match error:
            case ("problems", problems):
                return RuleFileError([self._problem(*problem[1:]) for problem in problems])
            case ("refused", message, name, candidates):
                return NormasError(message + suggestion(name, candidates))
            case ("rule_error", rule, cause):
                return RuleError(f"{self._rule(rule)} could not be evaluated: {cause}")
            case ("unsettled", norms):
                first = self.norms[norms[0]]
                return RuleError(
                    f"{first.file}:{first.line}: the situation never settles: "
                    f"the outcomes of {', '.join(norms)} keep changing with their own echoes"
                )
        return RuntimeError(f"a fault in the normas engine: {term_text(error)}")

    def _problem(self, place: Term, message: str, name: str, candidates: list[str]) -> Problem:
        file, line = self.place(place)
        written = "".join(self.sources[place[1]].text.split("\n")[line - 1 : line])
        if message.startswith("syntax error") and any(mark in written for mark in _CURLY_QUOTES):
            message += "; this line has curly quotation marks, and Prolog needs straight ones"
        return Problem(file, line, message + suggestion(name, candidates))

    def _rule(self, rule: Term | str) -> str:
        match rule:
            case ("rule", _, place):
                return "{}:{}: this counts_as, starts or stops rule".format(*self.place(place))
            case ("shown", index):
                return f"goal {index + 1} to show"
            case (_, norm):
                info = self.norms[norm]
                return f"{info.file}:{info.line}: the norm {info.current_id}"
        return "the goal"


def _moved(source: Source, places: int) -> Source:
    includes = (index + places for index in source.includes)
    return replace(source, includes=tuple(index for index in includes if index >= 0))


def _declaration(
    name: str, kind: str, words: Term, names: list[str], types: list[Any], flags: list[str]
) -> Declaration:
    kinds = tuple(each if isinstance(each, str) else tuple(each[1]) for each in types)
    sentence, means, simply, checks = words.args
    flagged = "open" in flags, "internal" in flags
    return Declaration(name, kind, sentence, tuple(names), kinds, *flagged, means, simply, *checks)
