"""Solve the rules' arithmetic for the numbers at which a comparison changes its answer."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from normas.norms.clauses import Number, subterms
from normas.prolog.terms import Term, Variable

COMPARISONS = frozenset({"<", ">", "=<", ">=", "=:=", "=\\=", "is"})
# Those whose graph crosses a level only a few times. `mod` is not among them.
_FUNCTIONS: dict[tuple[str, int], Callable[..., float]] = {
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("+", 1): operator.pos,
    ("-", 1): operator.neg,
    ("*", 2): operator.mul,
    ("/", 2): operator.truediv,
    ("//", 2): lambda x, y: math.trunc(x / y),
    ("div", 2): operator.floordiv,
    ("**", 2): math.pow,
    ("^", 2): math.pow,
    ("min", 2): min,
    ("max", 2): max,
    ("abs", 1): abs,
    ("float", 1): float,
    ("sqrt", 1): math.sqrt,
    ("log", 1): math.log,
    ("log2", 1): math.log2,
    ("exp", 1): math.exp,
    ("floor", 1): math.floor,
    ("ceiling", 1): math.ceil,
    ("truncate", 1): math.trunc,
    ("round", 1): lambda x: math.floor(x + 0.5),
    ("integer", 1): lambda x: math.floor(x + 0.5),
}
_SCALE = sorted({0.0, *(sign * 2.0**power for sign in (-1, 1) for power in range(-4, 44))})
_HALVINGS, _DECIMALS = 80, 9


class Equation(NamedTuple):
    """Two sides of a comparison in a clause."""

    left: Any
    right: Any
    clause: int

    @property
    def variables(self) -> list[Variable]:
        """Each once."""
        parts = subterms([self.left, self.right])
        return list(dict.fromkeys(part for part in parts if isinstance(part, Variable)))

    @property
    def is_solvable(self) -> bool:
        """Whether `solutions` knows all of its functions."""
        terms = [part for part in subterms([self.left, self.right]) if isinstance(part, Term)]
        return all((term.name, len(term.args)) in _FUNCTIONS for term in terms)

    def solutions(self, unknown: Variable, given: Mapping[Variable, Number]) -> set[Number]:
        """The values at which one side overtakes the other, or draws level with it."""

        def sign_at(value: float) -> int | None:
            values = {**given, unknown: value}
            try:
                left, right = _value(self.left, values), _value(self.right, values)
            except (ArithmeticError, TypeError, ValueError):
                return None
            return (left > right) - (left < right)

        written = [part for part in subterms([self.left, self.right]) if isinstance(part, Number)]
        points = sorted({*_SCALE, *filter(math.isfinite, [*written, *given.values()])})
        found = set[Number]()
        for (lower, below), (upper, above) in pairwise((at, sign_at(at)) for at in points):
            if below != above and None not in (below, above):
                found |= {_edge(sign_at, lower, upper), _edge(sign_at, upper, lower)}
        return found


def corners(sanction: Any, clause: int) -> Iterator[Equation]:
    """Where a computed sanction bends, as `min(100, 2 * Speed)` does at its cap."""
    for part in subterms(sanction):
        match part:
            case Term(("min" | "max", left, right)):
                yield Equation(left, right, clause)
            case Term(("abs", inner)):
                yield Equation(inner, 0, clause)
            case Term(("floor" | "ceiling" | "truncate" | "round", inner)):
                yield Equation(inner, 1, clause)
            case Term(("//" | "div" | "mod" | "rem", left, right)):
                yield Equation(left, right, clause)


def _value(expression: Any, values: Mapping[Variable, float]) -> float:
    if isinstance(expression, Variable):
        return values[expression]
    if isinstance(expression, Term):
        arguments = (_value(each, values) for each in expression.args)
        return _FUNCTIONS[expression.name, len(expression.args)](*arguments)
    return float(expression)


def _edge(sign_at: Callable[[float], int | None], start: float, end: float) -> Number:
    """How far from `start` toward `end` the sign stays as it is."""
    sign = sign_at(start)
    for _ in range(_HALVINGS):
        middle = (start + end) / 2
        if sign_at(middle) == sign:
            start = middle
        else:
            end = middle
    edge = round(float(start), _DECIMALS)
    return int(edge) if edge.is_integer() else edge
