"""What is unknown in one step of a timeline, and the ways in which it can turn out."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from normas.norms.engine.rules import CompiledRules
from normas.norms.situation import UnknownFact
from normas.norms.values import values_of
from normas.prolog.terms import Term

SAMPLES = 1_000
_MOST_NUMBERS = 40


@dataclass(frozen=True)
class Unknown:
    """One choice that is independent of all others.

    Attributes:
        step: The step whose input it is.
        terms: The events or facts that may be so.
        chances: The probability of each way in which it can turn out. None is not known.
        seed: For its draws.
        ways: The step's further input in each way. Only that step needs them.
        turn: The turn of the step whose input it is.
    """

    step: int
    terms: tuple[Term, ...]
    chances: tuple[float | None, ...]
    seed: int
    ways: tuple[tuple[Term, ...], ...] = field(default=(), compare=False)
    turn: int = 0

    @cached_property
    def key(self) -> tuple[int, str]:
        """What tells it from other unknowns, and orders them."""
        terms = ", ".join(map(str, self.terms))
        return self.step, f"{terms} in turn {self.turn}" if self.turn else terms

    @cached_property
    def draws(self) -> NDArray[np.intp]:
        """Its way in each sample, and then in two extremes: all unknowns are so, and none is."""
        generator = random.Random(repr((self.seed, self.key)))
        weights = np.array([1.0 if chance is None else chance for chance in self.chances])
        edges = np.cumsum(weights)[:-1] / weights.sum()
        drawn = np.searchsorted(edges, [generator.random() for _ in range(SAMPLES)], side="right")
        return np.append(drawn, [0, len(weights) - 1])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unknown) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


def unknown_of(
    doubt: UnknownFact, step: int, seed: int, compiled: CompiledRules, known: Sequence[Term] = ()
) -> Unknown:
    """The ways in which a doubt can turn out. An unknown fact starts, or else it stops.

    A value that was not read is tried as each in a `known` term of the same name, and as others.
    """
    options = [filled for term in doubt.terms for filled in _with_values(term, compiled, known)]
    facts = [term for term in options if compiled.vocabulary.is_fact(term)]
    ways = [
        (
            Term(("start", term)) if term in facts else term,
            *(Term(("stop", fact)) for fact in facts if fact != term),
        )
        for term in options
    ]
    if not doubt.exhaustive:
        ways.append(tuple(Term(("stop", fact)) for fact in facts))
    given = [chance for chance in doubt.chances if chance is not None]
    chances: list[float | None] = [None] * len(ways)
    if len(given) == len(doubt.terms) and options == list(doubt.terms):
        chances = [*given] if doubt.exhaustive else [*given, max(0.0, 1 - math.fsum(given))]
    return Unknown(step, doubt.terms, tuple(chances), seed, tuple(ways), doubt.turn)


def _with_values(term: Term, compiled: CompiledRules, known: Sequence[Term]) -> list[Term]:
    declared = compiled.vocabulary.find(term)
    if declared is None or None not in term:
        return [term]
    alike = [other for other in known if compiled.vocabulary.find(other) is declared]
    columns: list[list[Any]] = [[term.name]]
    for place, kind in enumerate(declared.types, 1):
        met = [other[place] for other in alike if other[place] is not None]
        if term[place] is not None:
            columns.append([term[place]])
        else:
            values = values_of(compiled)
            if kind == "number":
                others = _spread(values.of(declared, place - 1, plain=False))
            else:
                others = ["something", *values.names(declared, place - 1)]
            columns.append(list(dict.fromkeys([*met, *others])))
    return list(map(Term, product(*columns)))


def _spread(numbers: list[Any]) -> list[Any]:
    """Not too many of those that the rules tell apart, with 0 and one far above them all."""
    some = numbers[:: math.ceil(len(numbers) / _MOST_NUMBERS)]
    return sorted({0, *some, 1_000 + 10 * math.ceil(numbers[-1])})
