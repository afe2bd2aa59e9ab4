"""Follow a log that has missing arguments in several ways, and report what they agree on.

Each way puts other values in the gaps: one that equals no other, those that the rules name, those
of the same case, and those that the rules compute from them.
 A violation that only some ways have is undetermined.
"""

import math
import random
from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from normas.errors import NormasError
from normas.logs.reading import Log, LogStep
from normas.norms.clauses import clauses_of, subterms
from normas.norms.duties import Duty
from normas.norms.judgement import Shown
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms
from normas.norms.values import Argument, values_of
from normas.norms.vocabulary import Declaration, as_term, is_change
from normas.prolog.terms import Term, Variable, term_text

MOST_WAYS = 64
_MOST_OWN_VALUES = 12
_FAR_ABOVE = 10**9
_EVERYONE = object()
# Begins the name of something that equals nothing else. No log has such a name.
_NAMELESS = "\u2063unknown "


def _is_nameless(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(_NAMELESS)


class _Gap(NamedTuple):
    row: int
    place: int
    step: int
    event: Term


@dataclass
class _Group:
    """Rows that can bear on each other: one case, or else the whole log.

    Attributes:
        met: The values that its events have.
        numbers: The latest few that each argument has.
        choices: The values to try in each gap.
    """

    gaps: list[_Gap] = field(default_factory=list)
    met: dict[Any, None] = field(default_factory=dict)
    numbers: dict[Argument, deque[Any]] = field(default_factory=dict)
    choices: list[list[Any]] = field(default_factory=list)
    ways: int = 1
    is_sampled: bool = False


class Gaps:
    """The ways to fill a log's gaps. Way 0 has every row, and the others only those that vary.

    Args:
        apart: Whether no case can bear on another.
    """

    def __init__(self, log: Log, norms: Norms, apart: bool) -> None:
        self._norms = norms
        self._apart = apart
        self._clauses = clauses_of(norms.compiled.sources)
        self._vocabulary = norms.vocabulary
        self._values = values_of(norms.compiled)
        self._named: dict[tuple[Declaration, int], list[Any] | None] = {}
        self._groups: dict[Any, _Group] = defaultdict(_Group)
        self._by_case: dict[Any, list[_Gap]] = defaultdict(list)
        for step, row, event in self._events(log):
            for place in range(2, len(event)):
                if event[place] is None:
                    self._groups[self._key(event)].gaps.append(_Gap(row, place, step, event))
                    self._by_case[event[1]].append(_Gap(row, place, step, event))
        self._groups = dict(self._groups)
        for _, _, event in self._events(log):
            if group := self._groups.get(self._key(event)):
                group.met |= dict.fromkeys(event[2:] if apart else event[1:])
                for argument, value in _numbers_in(event).items():
                    group.numbers.setdefault(argument, deque(maxlen=_MOST_OWN_VALUES)).append(value)
        self._of_row: dict[int, list[tuple[_Group, int]]] = defaultdict(list)
        for group in self._groups.values():
            self._choose(group)
        self.ways = max((group.ways for group in self._groups.values()), default=1)

    @staticmethod
    def _events(log: Log) -> Iterator[tuple[int, int, Term]]:
        for step in log.steps():
            for row, written in zip(step.rows, step.events, strict=True):
                try:
                    yield step.step, row, _subject(written)
                except NormasError as cause:
                    raise NormasError(f"{log.place(row)}: {cause}") from None

    def _key(self, event: Term) -> Any:
        """Everyone, if it is about no one case."""
        is_a_cases = self._apart and len(event) > 1 and event.name not in ("enact", "repeal")
        return event[2 if self._vocabulary.is_built_in(event) else 1] if is_a_cases else _EVERYONE

    def _choose(self, group: _Group) -> None:
        numbers = [value for value in group.met if isinstance(value, int | float)]
        names = [value for value in group.met if value is not None]
        for index, (row, place, _, event) in enumerate(group.gaps):
            declared = self._norms.vocabulary.declared(
                self._norms.vocabulary.checked(event, blanks=True)
            )
            kind, named = declared.types[place - 1], self._in_the_rules(declared, place)
            nameless = f"{_NAMELESS}{row} {place}"
            choices: list[Any]
            if isinstance(kind, tuple):
                choices = list(kind) if named is not None else list(kind[:2])
            elif named is None:
                choices = [nameless]
            elif kind == "number":
                beside = {argument: [n] for argument, n in _numbers_in(event).items()}
                computed = self._values.computed(declared, place - 1, {**group.numbers, **beside})
                met = [*computed, *_some(numbers, row)]
                near = [n + step for n in met for step in (0, -1, 1)]
                choices = [
                    *sorted(named, key=lambda n: n <= 0),
                    *(n for n in near if n >= 0),
                    _FAR_ABOVE,
                ]
            else:
                choices = [nameless, *named, *_some(names, row)]
                names.append(nameless)
            group.choices.append(list(dict.fromkeys(choices)))
            self._of_row[row].append((group, index))
        varying = [len(choices) for choices in group.choices if len(choices) > 1]
        combinations = math.prod(varying[:MOST_WAYS])
        group.ways = min(combinations, MOST_WAYS)
        group.is_sampled = combinations > MOST_WAYS
        group.met.clear()
        group.numbers.clear()

    def _in_the_rules(self, declared: Declaration, place: int) -> list[Any] | None:
        """The values that the rules tell apart in an argument, or None if they never look at it."""
        if (declared, place) not in self._named:
            found = None
            if any(_looks_at(clause.term, declared, place) for clause in self._clauses):
                if declared.types[place - 1] == "number":
                    found = self._values.of(declared, place - 1, plain=False)
                else:
                    found = self._values.names(declared, place - 1)
            self._named[declared, place] = found
        return self._named[declared, place]

    def ways_of(self, agent: Any) -> int:
        """How many of the ways follow an agent."""
        group = self._groups.get(agent if self._apart else _EVERYONE)
        return group.ways if group else 1

    def filled(self, step: LogStep, way: int) -> LogStep:
        """A step's rows as one way has them."""
        events, rows = [], []
        for row, written in zip(step.rows, step.events, strict=True):
            if way and self._apart:
                key = self._key(_subject(written))
                if key is not _EVERYONE and way >= self.ways_of(key):
                    continue
            if row in self._of_row:
                parts = list(written)
                for group, index in self._of_row[row]:
                    parts[group.gaps[index].place] = _value(group, index, way)
                written = tuple(parts)
            events.append(written)
            rows.append(row)
        return LogStep(step.step, events, rows)

    def agreed(self, ways: dict[int, list[Outcome]]) -> list[Outcome]:
        """The outcomes that every way has, and an undetermined one for any other violation."""
        alike: dict[Any, dict[int, list[Outcome]]] = defaultdict(lambda: defaultdict(list))
        for way, outcomes in ways.items():
            for each in outcomes:
                if not _is_nameless(each.agent):
                    alike[each.step, each.norm, each.kind, each.agent][way].append(each)
        found: list[Outcome] = []
        for (*_, agent), by_way in alike.items():
            lists = [by_way[way] for way in ways if way < self.ways_of(agent)]
            found += self._compared(agent, lists) if lists else []
        return sorted(found, key=lambda outcome: outcome.step or 0)

    def agreed_changes(self, ways: Sequence[Sequence[Shown]]) -> list[Shown]:
        """A goal that begins or ceases to hold in only some of the ways may hold."""
        counts = Counter(change for changes in ways for change in changes)
        agreed = (
            change if count == len(ways) else replace(change, holds=None)
            for change, count in counts.items()
            if "\u2063" not in change.goal
        )
        return sorted(dict.fromkeys(agreed), key=lambda change: change.step or 0)

    def agreed_duties(self, ways: dict[int, list[Duty]]) -> list[tuple[str, Any, bool]]:
        """The norm and the agent of each duty that some way has open, and whether all have."""
        counts = {way: Counter((d.norm, d.agent) for d in duties) for way, duties in ways.items()}
        found = []
        for norm, agent in {key: None for counted in counts.values() for key in counted}:
            own = [counts[way][norm, agent] for way in ways if way < self.ways_of(agent)]
            if not _is_nameless(agent):
                found += [(norm, agent, index < min(own)) for index in range(max(own))]
        return found

    def agreed_lateness(self, ways: dict[int, dict[Any, list[int]]]) -> dict[Any, list[int]]:
        """The steps in which missed duties were done, where every way has the same."""
        return {
            (norm, unmasked(content), *rest): steps
            for (norm, content, *rest), steps in ways[0].items()
            if all(
                found.get((norm, content, *rest)) == steps
                for way, found in ways.items()
                if way < self.ways_of(content[1])
            )
        }

    def _compared(self, agent: Any, lists: list[list[Outcome]]) -> Iterator[Outcome]:
        """Outcomes of one step, norm, kind and agent, as each way has them."""
        common = Counter(map(_told, lists[0]))
        for outcomes in lists[1:]:
            common &= Counter(map(_told, outcomes))
        sorted_lists = [sorted(some, key=lambda each: _told(each) not in common) for some in lists]
        sure = min(map(len, lists))
        group = self._groups.get(agent if self._apart else _EVERYONE, _Group())
        for index, outcome in enumerate(sorted_lists[0][:sure]):
            is_common = index < common.total()
            yield _merged([outcome] if is_common else [some[index] for some in sorted_lists], group)
        doubtful = [each for some in sorted_lists for each in some[sure:]]
        if doubtful and doubtful[0].kind in ("violated", "undetermined"):
            yield _merged(doubtful, group, self._behind(group, doubtful[0]))

    def _behind(self, group: _Group, outcome: Outcome) -> dict[Term, int]:
        """The latest events with gaps that may have decided an outcome, with their steps."""
        gaps = self._by_case.get(outcome.agent) or group.gaps
        end = bisect_right(gaps, outcome.step or 0, key=lambda gap: gap.step) or 1
        return {gap.event: gap.step for gap in gaps[max(0, end - _MOST_OWN_VALUES) : end]}


def _subject(written: Any) -> Term:
    """The action or fact that an event is about."""
    event = as_term(written)
    if event.name == "unknown" or is_change(event):
        return _subject(event[1]) if len(event) > 1 else event
    return event


def _numbers_in(event: Term) -> dict[Argument, Any]:
    places = enumerate(event.args)
    return {(event.name, len(event.args), at): n for at, n in places if isinstance(n, int | float)}


def _looks_at(clause: Term, declared: Declaration, place: int) -> bool:
    """Whether a clause has anything in an argument but a variable that stands nowhere else."""
    if clause.name in ("action", "fact"):
        return False
    parts = list(subterms(clause))
    for part in parts:
        if not isinstance(part, Term):
            continue
        if (
            part.name in ("violated", "fulfilled")
            and isinstance(part[-1], Variable)
            and len(part) == 4
        ):
            return True
        is_declared = (part.name, len(part.args)) == (declared.name, len(declared.types))
        if is_declared and not (
            isinstance(part[place], Variable) and parts.count(part[place]) == 1
        ):
            return True
    return False


def _some(values: Sequence[Any], seed: int) -> Sequence[Any]:
    if len(values) <= _MOST_OWN_VALUES:
        return values
    return random.Random(seed).sample(values, _MOST_OWN_VALUES)


def _value(group: _Group, index: int, way: int) -> Any:
    """Every combination has a way, unless there are too many. Each value is then still tried."""
    choices = group.choices[index]
    if not group.is_sampled:
        return choices[way // math.prod(map(len, group.choices[:index])) % len(choices)]
    if way < len(choices):
        return choices[way]
    return choices[hash((index, way)) % len(choices)]


def _told(outcome: Outcome) -> tuple[Term, str]:
    return outcome.content, term_text([*outcome.sanctions, *outcome.rewards])


def unmasked(term: Any) -> Any:
    """A term with None for each value that was put in a gap because it equals no other."""
    if isinstance(term, Term):
        return Term(map(unmasked, term))
    if isinstance(term, list):
        return list(map(unmasked, term))
    return None if _is_nameless(term) else term


def _merged(
    some: Sequence[Outcome], group: _Group, unknowns: dict[Term, int] | None = None
) -> Outcome:
    """One outcome with what several have in common. With `unknowns`, it is undetermined."""
    first = some[0]
    cells = zip(*(unmasked(each.content).args for each in some), strict=True)
    columns = [[values[0] if len(set(values)) == 1 else None] for values in cells]
    terms = [term for term in first.batch.terms if all(term in o.batch.terms for o in some)]
    preface: list[Any] = [Term.of("unknown", e, step, None) for e, step in (unknowns or {}).items()]
    if unknowns or len(some) > 1:
        preface.append("supposing")
    found = first.batch.found
    batch = replace(
        first.batch,
        norm=first.batch.version,
        columns=columns,
        terms=tuple(unmasked(terms)),
        found=[[*preface, *unmasked(found[first.index])]] if found else None,
        fetch=None,
        sampled=first.sampled or (group.is_sampled and bool(preface)),
    )
    if unknowns:
        batch.kind, batch.terms, batch.probability = "undetermined", (), None
        batch.unknowns = tuple(unknowns)
        for gap in unknowns:  # or the content would show a value that was only tried
            if gap.name == batch.name and len(gap.args) == len(columns):
                batch.columns = [
                    [None] if a is None else c for a, c in zip(gap.args, columns, strict=True)
                ]
    return Outcome(batch, 0)
