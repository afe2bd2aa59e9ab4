"""The values to try in each argument: those that the rules can tell apart there."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from normas.norms.clauses import Clause, Number, clauses_of, subterms
from normas.norms.engine.rules import CompiledRules
from normas.norms.sources import Source
from normas.norms.vocabulary import Declaration
from normas.prolog.terms import Term, Variable

_NAMES = ("ann", "bob", "cy", "di", "ed", "flo", "gus", "hal")
MOST_AGENTS = len(_NAMES)
_AGENT, _TIME = "an agent", "a step"
# These hold goals, where any other term of the language is a test on values.
_STRUCTURE = frozenset(
    ":- , ; | -> *-> \\+ not call once ignore forall norm forbidden permitted obliged exempt "  # noqa: SIM905
    "counts_as starts stops if unless on by such_that".split()
)
_NO_VALUES = ("action", "fact", "overrides", "text", "source", "sanction", "reward", "rank")


class Values:
    """Follows variables from argument to argument, to find the constants that each can meet.

    Args:
        clauses: The rules.
        declarations: Their actions and facts.
        goals: Further terms to take constants from.
    """

    def __init__(
        self, clauses: Sequence[Clause], declarations: Iterable[Declaration], goals: Sequence[Any]
    ) -> None:
        from networkx.utils import UnionFind

        self._linked: Any = UnionFind()
        self._met: list[tuple[Hashable, Any]] = []
        self._predicates = {clause.helper for clause in clauses}
        for each in declarations:
            self._predicates.add((each.name, len(each.types)))
            for place, kind in enumerate(each.types):
                if kind == "agent":
                    self._linked.union(_AGENT, (each.name, len(each.types), place))
        terms = [*(clause.term for clause in clauses), *goals]
        for number, term in enumerate(terms):
            self._follow(term, number)
        self._constants: dict[Hashable, list[Any]] = defaultdict(list)
        for argument, constant in self._met:
            self._constants[self._linked[argument]].append(constant)
        parts = [part for part in subterms(terms) if isinstance(part, Term)]
        self._tells_things_apart = any(part.name in ("\\==", "\\=") for part in parts)
        self._looks_below_zero = any(part[0::2] == ("<", 0) for part in parts)

    def _follow(self, term: Any, clause: int) -> None:
        match term:
            case list():
                for part in term:
                    self._follow(part, clause)
            case Term((name, *arguments)) if (name, len(arguments)) in self._predicates:
                for place, argument in enumerate(arguments):
                    self._join((name, len(arguments), place), argument, clause)
            case Term(("violated" | "fulfilled", _, agent, *content)):
                self._join(_AGENT, agent, clause)
                self._follow(content, clause)
            case Term(("agent" | "now" as name, value)):
                self._join(_AGENT if name == "agent" else _TIME, value, clause)
            case Term(("findall" | "aggregate_all", template, goal, result)):
                self._join(object(), [template, result], clause)
                self._follow(goal, clause)
            case Term((name, *arguments)) if name in _STRUCTURE:
                self._follow(arguments, clause)
            case Term((name, *_)) if name not in _NO_VALUES:
                self._join(object(), term, clause)

    def _join(self, place: Hashable, value: Any, clause: int) -> None:
        for part in subterms(value):
            if isinstance(part, Variable):
                self._linked.union(place, (clause, part))
            elif type(part) is str or isinstance(part, Number):
                self._met.append((place, part))

    def _at(self, place: Hashable, kind: Any) -> list[Any]:
        found = self._constants[self._linked[place]]
        return list(dict.fromkeys(each for each in found if isinstance(each, kind)))

    def agents(self, count: int) -> list[Any]:
        """So many agents, and after them any other whom the rules name."""
        return list(dict.fromkeys([*_NAMES[:count], *self._at(_AGENT, str)]))

    def times(self) -> list[int]:
        """The steps that the rules compare `now` with."""
        return [math.ceil(each) for each in self._at(_TIME, Number) if 0 < each < 2**62]

    def names(self, declared: Declaration, place: int) -> list[Any]:
        """The constants that an argument can meet."""
        return self._at((declared.name, len(declared.types), place), str | Number)

    def of(self, declared: Declaration, place: int, plain: bool) -> list[Any]:
        """The values for an argument that is no agent. `plain` numbers are whole and above 0."""
        kind, argument = declared.types[place], (declared.name, len(declared.types), place)
        if isinstance(kind, tuple):
            return list(kind)
        if kind != "number":
            return ["item", *["other_item"][: self._tells_things_apart], *self._at(argument, str)]
        constants = sorted(filter(math.isfinite, self._at(argument, Number))) or [1]
        least = -math.inf if self._looks_below_zero or constants[0] < 0 else 0
        numbers = sorted({each for each in _around(constants) if each >= least})
        return [n for n in numbers if isinstance(n, int) and n > 0] if plain else numbers


def _around(constants: Sequence[Number]) -> Iterator[Number]:
    """Each, the whole numbers beside it, and a number between any two that have none."""
    for constant in constants:
        yield from (constant, math.ceil(constant) - 1, math.floor(constant) + 1)
    for lower, upper in pairwise(constants):
        if math.floor(lower) + 1 >= upper > lower:
            yield round((lower + upper) / 2, 12)


def values_of(rules: CompiledRules) -> Values:
    """Those of a whole rule set."""
    return _remembered_values(rules.sources, tuple(rules.vocabulary.declarations.values()))


@lru_cache(maxsize=16)
def _remembered_values(
    sources: tuple[Source, ...], declarations: tuple[Declaration, ...]
) -> Values:
    return Values(clauses_of(sources), declarations, [])
