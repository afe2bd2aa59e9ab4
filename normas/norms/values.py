"""The values to try in each argument: those that the rules can tell apart there."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise, product
from typing import Any

from normas.norms.clauses import Clause, Number, clauses_of, subterms
from normas.norms.engine.rules import CompiledRules
from normas.norms.engine.source import Source
from normas.norms.thresholds import COMPARISONS, Equation, corners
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
_NO_VALUES = ("action", "fact", "overrides", "text", "source", "rank")
_MOST_SOLUTIONS, _MOST_COMBINATIONS = 60, 400
_ANY_NUMBER = 10  # for one of two given numbers that are compared only with each other

Argument = tuple[str, int, int]  # a predicate's name and arity, and a place from 0
# The equations that a solution came of, so that none is fed its own result.
_Sources = frozenset[int]
_Solutions = dict[Hashable, dict[Number, _Sources]]


class _Links:
    """Sets of arguments and variables, each with the constants that it meets."""

    def __init__(self) -> None:
        from networkx.utils import UnionFind

        self.sets: Any = UnionFind()
        self._met: list[tuple[Hashable, Any]] = []

    def join(self, place: Hashable, value: Any, clause: int) -> None:
        """Link a place with all that is in a value."""
        for part in subterms(value):
            if isinstance(part, Variable):
                self.sets.union(place, (clause, part))
            elif type(part) is str or isinstance(part, Number):
                self._met.append((place, part))

    @cached_property
    def _constants(self) -> dict[Hashable, list[Any]]:
        found = defaultdict(list)
        for place, constant in self._met:
            found[self.sets[place]].append(constant)
        return found

    def at(self, place: Hashable, kind: Any) -> list[Any]:
        """The constants of a type that a place meets. Nothing may be joined after this."""
        found = self._constants.get(self.sets[place], ())
        return list(dict.fromkeys(each for each in found if isinstance(each, kind)))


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
        self._related = _Links()  # one bears on the other, perhaps through a formula
        self._equal = _Links()  # they hold one value or its sum, or are compared as they are
        self._equations: list[Equation] = []
        self._results: list[Hashable] = []  # the variables that `is` gives a value
        self._in_sanctions: list[Hashable] = []
        self._numbers: list[Hashable] = []  # the arguments that are given numbers
        self._unsolved: list[Equation] = []
        self._predicates = {clause.helper for clause in clauses}
        for each in declarations:
            self._predicates.add((each.name, len(each.types)))
            for place, kind in enumerate(each.types):
                argument = (each.name, len(each.types), place)
                if kind == "agent":
                    self._related.sets.union(_AGENT, argument)
                    self._equal.sets.union(_AGENT, argument)
                elif kind == "number":
                    self._numbers.append(argument)
        terms = [*(clause.term for clause in clauses), *goals]
        for number, term in enumerate(terms):
            self._follow(term, number)
        static = [c.helper for c in clauses if c.helper and c.term.name != ":-"]
        self._static = [(*helper, place) for helper in static for place in range(helper[1])]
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
            case Term(("violated" | "fulfilled" | "convicted", _, agent, *content)):
                self._join(_AGENT, agent, clause)
                self._follow(content, clause)
            case Term(("agent" | "now" as name, value)):
                self._join(_AGENT if name == "agent" else _TIME, value, clause)
            case Term(("findall" | "aggregate_all", template, goal, result)):
                self._join(object(), [template, result], clause)
                self._follow(goal, clause)
            case Term(("length", _, _)):
                pass
            case Term(("sanction" | "reward" | "ladder", *imposed)):
                self._equations += corners(imposed, clause)
                variables = (part for part in subterms(imposed) if isinstance(part, Variable))
                self._in_sanctions += [(clause, each) for each in variables]
            case Term((name, *arguments)) if name in _STRUCTURE:
                self._follow(arguments, clause)
            case Term((name, left, right)) if name in COMPARISONS and Term in map(type, term):
                self._related.join(object(), term, clause)
                self._equations.append(Equation(left, right, clause))
                if name == "is" and isinstance(left, Variable):
                    self._results.append((clause, left))
            case Term(("=", *sides)) if Term in map(type, sides):
                self._related.join(object(), term, clause)
            case Term((name, *_)) if name not in _NO_VALUES:
                self._join(object(), term, clause)

    def _join(self, place: Hashable, value: Any, clause: int) -> None:
        self._related.join(place, value, clause)
        self._equal.join(place, value, clause)

    @cached_property
    def _solutions(self) -> _Solutions:
        return self._solved_from(defaultdict(dict), self._unsolved)

    def _solved_from(self, solved: _Solutions, unsolved: list[Equation]) -> _Solutions:
        """Add the solutions of the equations, under each set of equal places."""
        equal, related = self._equal.sets, self._related.sets
        given = {related[argument] for argument in self._numbers}
        fixed = {equal[each] for each in self._static} - {equal[each] for each in self._numbers}
        waiting = [
            (number, equation, unknown)
            for number, equation in enumerate(self._equations)
            for unknown in equation.variables
            if equal[equation.clause, unknown] not in fixed
            and related[equation.clause, unknown] in given
        ]
        count = -1
        while count < (count := sum(map(len, solved.values()))):
            for number, equation, unknown in waiting:
                if equation not in unsolved and not self._solve(number, unknown, solved):
                    unsolved.append(equation)
        return solved

    def _solve(self, number: int, unknown: Variable, solved: _Solutions) -> bool:
        """Add an equation's solutions for each value of its other variables. False if it cannot."""
        equation, equal = self._equations[number], self._equal.sets
        others = [each for each in equation.variables if each != unknown]
        columns = [self._known((equation.clause, each), number, solved) for each in others]
        own = solved[equal[equation.clause, unknown]]
        is_large = math.prod(map(len, columns)) > _MOST_COMBINATIONS or len(own) > _MOST_SOLUTIONS
        if is_large or not equation.is_solvable:
            return False
        for values in product(*columns):
            earlier = (column[value] for column, value in zip(columns, values, strict=True))
            sources = frozenset({number}).union(*earlier)
            for solution in equation.solutions(unknown, dict(zip(others, values, strict=True))):
                own.setdefault(solution, sources)
        return True

    def _known(self, place: Hashable, equation: int, solved: _Solutions) -> dict[Number, _Sources]:
        """A variable's values, but none that came of the equation itself."""
        equal = self._equal.sets
        known = dict.fromkeys(self._equal.at(place, Number), _Sources())
        known |= {n: by for n, by in solved[equal[place]].items() if equation not in by}
        if not known and not any(equal[place] == equal[each] for each in self._results):
            known[_ANY_NUMBER] = solved[equal[place]][_ANY_NUMBER] = _Sources()
        return known

    def computed(
        self, declared: Declaration, place: int, met: Mapping[Argument, Iterable[Number]]
    ) -> list[Number]:
        """The numbers at which a formula tips for an argument, if others have those in `met`."""
        if not self._equations:
            return []
        equal = self._equal.sets
        solved: _Solutions = defaultdict(dict)
        for argument, numbers in met.items():
            solved[equal[argument]] |= dict.fromkeys(numbers, _Sources())
        own = self._solved_from(solved, [])[equal[declared.name, len(declared.types), place]]
        return [number for number, sources in own.items() if sources]

    def unsolved(self) -> list[Equation]:
        """The comparisons of given numbers whose thresholds are not among the values."""
        _ = self._solutions
        return self._unsolved

    def agents(self, count: int) -> list[Any]:
        """So many agents, and after them any other whom the rules name."""
        named = [*self._related.at(_AGENT, str), *self._equal.at(_AGENT, int)]
        return list(dict.fromkeys([*_NAMES[:count], *named]))

    def times(self) -> list[int]:
        """The steps that the rules compare `now` with."""
        return [math.ceil(each) for each in self._related.at(_TIME, Number) if 0 < each < 2**62]

    def names(self, declared: Declaration, place: int) -> list[Any]:
        """The constants that an argument can meet."""
        return self._related.at((declared.name, len(declared.types), place), str | Number)

    def sizes_a_sanction(self, declared: Declaration, place: int) -> bool:
        """Whether an argument can bear on a number in a sanction or a reward."""
        related = self._related.sets
        own = related[declared.name, len(declared.types), place]
        return any(related[each] == own for each in self._in_sanctions)

    def of(self, declared: Declaration, place: int, plain: bool) -> list[Any]:
        """The values for an argument that is no agent. `plain` numbers are whole and above 0."""
        kind, argument = declared.types[place], (declared.name, len(declared.types), place)
        if isinstance(kind, tuple):
            return list(kind)
        if kind != "number":
            things = ["item", "other_item"] if self._tells_things_apart else ["item"]
            return [*things, *self._related.at(argument, str)]
        related = self._related.sets
        solutions = self._solutions.get(self._equal.sets[argument], {})
        unsolved = {related[each.clause, each.variables[0]] for each in self._unsolved}
        links = self._related if related[argument] in unsolved else self._equal
        written = list(filter(math.isfinite, links.at(argument, Number)))
        least = -math.inf if self._looks_below_zero or min(written, default=0) < 0 else 0
        constants = sorted({*written, *(each for each in solutions if each >= least)}) or [1]
        numbers = {each for each in _around(constants) if each >= least}
        return sorted(n for n in numbers if not plain or (isinstance(n, int) and n > 0))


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
