"""Observations as a table: a row for each, and a column for all that a norm could mention."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betaln

from normas.norms.vocabulary import Declaration, Vocabulary
from normas.prolog.terms import Term

ACTOR, OTHER = "A", "B"
# That someone was held to violate a norm can be observed too, which lets a meta-norm be learned.
ECHO = Declaration(
    "violated", "action", "{Who} violated a norm.", ("Norm", "Who"), ("text", "agent"), False, True
)
FLAT = (1.0, 1.0)
_FEWEST_CASES = 3
_MOST_THRESHOLDS, _MOST_NAMES, _MOST_LITERALS, _CUTS = 48, 40, 2_000, 40


class LaterSanction(NamedTuple):
    """A sanction, so many steps after some conduct of its target."""

    lag: int
    id: int
    term: Term | bool


class Sequel(NamedTuple):
    """What was seen of an agent after some conduct.

    Attributes:
        began: The names of the conduct's acts, and of the facts that it changed.
        acts: Its next acts, each with the steps until it.
        watched: The steps until the log ends.
        span: The steps until its next conduct, or the end.
        exposure: In how many of those a sanction would have been seen.
    """

    began: Sequence[str]
    acts: Sequence[tuple[int, Term]]
    sanctions: Sequence[LaterSanction]
    watched: int
    span: int
    exposure: int


class Observation(NamedTuple):
    """One agent's conduct. Agents are ACTOR and OTHER, and what is in none of the sets is not so.

    Attributes:
        later: What the actor went on to do in time for a duty.
        sanction: None, or what the sanction was, or True if that is not known.
        sequel: For conduct in a log, from which a window makes `later` and `sanction`.
    """

    facts: frozenset[Term]
    unknown: frozenset[Term]
    later: frozenset[Term]
    sanction: Any
    sequel: Sequel | None = None


@dataclass(frozen=True)
class Pattern:
    """A term in which None matches anything. `test` is a position, `>` or `=<`, and a number."""

    term: Term
    declaration: Declaration
    test: tuple[int, str, float] | None = None

    @property
    def is_action(self) -> bool:
        """Whether it is done, as opposed to holding."""
        return self.declaration.kind == "action"

    @property
    def is_actors(self) -> bool:
        """Whether a norm with this content would bind the actor."""
        return self.declaration.types[:1] == ("agent",) and self.term[1] == ACTOR


@dataclass(frozen=True)
class Literal:
    """Something is so, or is not. With both, a value that the first has and the second lacks.

    `era` is instead for the observations `before`, or `since`, some point.
    """

    has: Pattern | None = None
    lacks: Pattern | None = None
    era: tuple[str, int] | None = None

    @property
    def patterns(self) -> list[Pattern]:
        """What it has and what it lacks."""
        return [pattern for pattern in (self.has, self.lacks) if pattern]

    @property
    def names(self) -> set[str]:
        """Of the actions and facts that it speaks of."""
        return {pattern.term.name for pattern in self.patterns}

    @property
    def content_rank(self) -> int | None:
        """How well it would do as a norm's content, from 0, or None if it cannot be one."""
        if (lacks := self.lacks) and lacks.is_actors:
            if lacks.is_action:
                return 0
            return 2 if self.has or None not in lacks.term else None
        if self.has and self.has.is_actors and not self.lacks:
            return 1 if self.has.is_action else 3
        return None


class Evidence:
    """`cells[row, column]` is 1 where the column's literal is known to be true.

    Args:
        limits: Tests of numbers to try, beside some that are spread evenly over the values.

    Attributes:
        twins: For each column, the other literals that are true in just the same rows.
        sanction_ids: For each row, the sanctions that may be for it.
        delays: For a column that lacks an act, how long each row took to do it, once that is known.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        observations: Sequence[Observation],
        limits: Sequence[Pattern] = (),
    ) -> None:
        self._limits = limits
        self.observations, self._count = observations, len(observations)
        self.sanctioned = np.array([each.sanction is not None for each in observations], np.float32)
        self.sanction_ids = [
            [s.id for s in each.sequel.sanctions]
            if each.sequel
            else [-1 - row] * (each.sanction is not None)
            for row, each in enumerate(observations)
        ]
        self.delays: dict[int, np.ndarray] = {}
        self._is_timed = any(each.sequel for each in observations)
        self._seen: dict[str, dict[Pattern, list[tuple[int, Term]]]] = {}
        shapes: dict[Term, Pattern | None] = {}
        for part in ("facts", "unknown", "later"):
            self._seen[part] = defaultdict(list)
            for row, observation in enumerate(observations):
                for term in getattr(observation, part):
                    if term not in shapes:
                        shapes[term] = _shape(vocabulary, term)
                    if shape := shapes[term]:
                        self._seen[part][shape].append((row, term))
        # Sets have no order, and ties between literals must fall the same way each time.
        self._shapes = sorted(
            {*self._seen["facts"], *self._seen["later"]}, key=lambda s: str(s.term)
        )
        columns: dict[bytes, tuple[Literal, np.ndarray]] = {}
        twins = defaultdict(list)
        for literal, column in sorted(self._columns(), key=lambda each: each[0].content_rank == 0):
            if _FEWEST_CASES <= column.sum() < self._count or literal.content_rank == 1:
                key = np.packbits(column).tobytes()
                if columns.setdefault(key, (literal, column))[0] is not literal:
                    twins[key].append(literal)
            if len(columns) == _MOST_LITERALS:
                break
        kept = [*columns.values(), *self._eras()]
        self.twins = [twins[key] for key in columns] + [[]] * (len(kept) - len(columns))
        self.literals = [literal for literal, _ in kept]
        self.cells = np.array([c for _, c in kept], np.float32).reshape(len(kept), self._count).T
        self.is_era = np.array([literal.era is not None for literal in self.literals], bool)

    def mask(self, conjunction: Sequence[int] | frozenset[int]) -> np.ndarray:
        """The rows in which all of these columns are true."""
        return np.asarray(self.cells[:, list(conjunction)].prod(1))

    def content(self, conjunction: frozenset[int]) -> int | None:
        """The column that reads best as what is forbidden or obliged, if any can be."""
        ranks = [
            (rank, c) for c in conjunction if (rank := self.literals[c].content_rank) is not None
        ]
        return min(ranks)[1] if ranks else None

    def is_timed_duty(self, column: int) -> bool:
        """Whether a column lacks an act that a log could show later."""
        return self._is_timed and self.literals[column].content_rank == 0

    def _tested(self, columns: frozenset[int]) -> Iterator[tuple[Pattern, np.ndarray]]:
        """Each test among some columns, with its number in each row where the others are true."""
        for column in sorted(columns):
            pattern = self.literals[column].has
            if pattern is None or pattern.test is None:
                continue
            place, comparison, _ = pattern.test
            extreme = np.fmax if comparison == ">" else np.fmin
            numbers = np.full(self._count, np.nan)
            for row, term in self._seen["facts"].get(replace(pattern, test=None), ()):
                if isinstance(term[place], int | float):
                    numbers[row] = extreme(numbers[row], term[place])
            yield pattern, np.where(self.mask(columns - {column}), numbers, np.nan)

    def best_limits(self, columns: frozenset[int], rows: np.ndarray) -> Iterator[Pattern]:
        """Each test among some columns, moved to where it best divides the sanctions of `rows`."""
        for pattern, numbers in self._tested(columns):
            counted = ~np.isnan(numbers) & (rows > 0)
            values, places = np.unique(numbers[counted], return_inverse=True)
            cases = np.cumsum(np.bincount(places), dtype=float)
            hits = np.cumsum(np.bincount(places, self.sanctioned[counted]))
            if len(values) > 1 and hits[-1] and pattern.test:
                above = marginal(hits[-1] - hits, cases[-1] - cases, FLAT)
                fits = marginal(hits, cases, FLAT) + above
                limit = _plain(values[fits[:-1].argmax()])
                yield replace(pattern, test=(*pattern.test[:2], limit))

    def open_ranges(self, columns: frozenset[int]) -> Iterator[tuple[float, float]]:
        """For each test among some columns, the nearest numbers seen on either side of it."""
        for pattern, numbers in self._tested(columns):
            assert pattern.test is not None
            below, above = numbers[numbers <= pattern.test[2]], numbers[numbers > pattern.test[2]]
            if below.size and above.size:
                yield _plain(below.max()), _plain(above.min())

    def _rows(self, part: str, pattern: Pattern, shape: Pattern) -> np.ndarray:
        column = np.zeros(self._count, bool)
        found = self._seen[part].get(shape, ())
        plain = pattern == shape
        column[[row for row, term in found if plain or may_match(pattern, term)]] = True
        return column

    def _columns(self) -> Iterator[tuple[Literal, np.ndarray]]:
        """Simple ones first, and the actor's own, since a repeated column is dropped."""
        shapes = sorted(self._shapes, key=lambda s: (not s.is_actors, not s.is_action))
        refined = [(each, replace(each, test=None)) for each in self._limits]
        refined += [(each, shape) for shape in shapes for each in self._refinements(shape)]
        for pattern, shape in [*zip(shapes, shapes, strict=True), *refined]:
            has = self._rows("facts", pattern, shape)
            yield Literal(has=pattern), has
            maybe = self._rows("unknown", pattern, shape) | self._rows("later", pattern, shape)
            if pattern.test is None:  # the opposite test says that better
                yield Literal(lacks=pattern), ~(has | maybe)
        valued = [s for s in shapes if s.is_actors and s.term.count(None) == 1]
        for first, second in permutations(valued, 2):
            if _value_kind(first) == _value_kind(second):
                yield Literal(has=first, lacks=second), self._unmatched(first, second)

    def _refinements(self, shape: Pattern) -> Iterator[Pattern]:
        for place in (at for at, part in enumerate(shape.term) if part is None):
            values = Counter(term[place] for _, term in self._seen["facts"].get(shape, ()))
            numbers = sorted(value for value in values if isinstance(value, int | float))
            picks = np.linspace(
                0, len(numbers) - 2, min(_MOST_THRESHOLDS, max(0, len(numbers) - 1))
            )
            for threshold in (numbers[round(at)] for at in picks):
                yield from (replace(shape, test=(place, op, threshold)) for op in (">", "=<"))
            names = sorted((v for v in values if isinstance(v, str)), key=lambda v: (-values[v], v))
            for name in names[:_MOST_NAMES]:
                yield replace(
                    shape, term=Term((*shape.term[:place], name, *shape.term[place + 1 :]))
                )

    def _unmatched(self, first: Pattern, second: Pattern) -> np.ndarray:
        ours, theirs = first.term.index(None), second.term.index(None)
        met = {(row, t[theirs]) for part in self._seen.values() for row, t in part.get(second, ())}
        column = np.zeros(self._count, bool)
        for row, term in self._seen["facts"].get(first, ()):
            column[row] |= not {(row, term[ours]), (row, None)} & met
        return column

    def _eras(self) -> Iterator[tuple[Literal, np.ndarray]]:
        """Points at which a norm may have come or gone, and more of them near the present."""
        rows = np.arange(self._count)
        recent = self._count - np.geomspace(10, max(10, self._count // 10), 6)
        for cut in np.unique([*np.linspace(0, self._count, _CUTS), *recent]).astype(int).tolist():
            if 10 <= cut <= self._count - 10:
                yield Literal(era=("before", cut)), rows < cut
                yield Literal(era=("since", cut)), rows >= cut


def marginal(
    hits: np.ndarray | float, cases: np.ndarray | float, prior: tuple[float, float]
) -> np.ndarray:
    """The log probability of the data, with the unknown rate integrated out."""
    hits, cases = np.asarray(hits, float), np.asarray(cases, float)
    return np.asarray(betaln(hits + prior[0], cases - hits + prior[1]) - betaln(*prior))


def _plain(number: np.float64) -> float:
    return int(number) if number.is_integer() else float(number)


def _shape(vocabulary: Vocabulary, term: Term) -> Pattern | None:
    if (declared := ECHO if term.name == ECHO.name else vocabulary.find(term)) is None:
        return None
    typed = zip(declared.types, term.args, strict=True)
    return Pattern(
        Term((term.name, *(v if kind == "agent" else None for kind, v in typed))), declared
    )


def _value_kind(shape: Pattern) -> object:
    return shape.declaration.types[shape.term.index(None) - 1]


def may_match(pattern: Pattern, term: Term) -> bool:
    """A value that could not be read may be anything."""
    if any(None not in (a, b) and a != b for a, b in zip(pattern.term, term, strict=True)):
        return False
    if pattern.test is None or (value := term[pattern.test[0]]) is None:
        return True
    _, comparison, threshold = pattern.test
    return isinstance(value, int | float) and (value > threshold) == (comparison == ">")
