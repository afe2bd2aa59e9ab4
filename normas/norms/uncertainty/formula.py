"""The completions in which something is so: a truth table, or a sample if that is too big."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from normas.norms.uncertainty.unknowns import SAMPLES, Unknown

EXACT_UNKNOWNS = 8
# Tables are kept past eight unknowns, since some of those may yet turn out not to matter.
_LARGEST_TABLE = 2**16
_MOST_DIMENSIONS = 16

Truths = NDArray[np.bool_]


@dataclass(frozen=True)
class Space:
    """Completions of some unknowns, in order: all of them, or else the samples."""

    unknowns: tuple[Unknown, ...]
    sampled: bool

    @classmethod
    def of(cls, formulas: Iterable["Formula"]) -> "Space":
        """The smallest space in which all these formulas can be told."""
        listed = list(formulas)
        unknowns = sorted({u for each in listed for u in each.space.unknowns}, key=lambda u: u.key)
        too_big = (
            len(unknowns) > _MOST_DIMENSIONS
            or math.prod(len(unknown.chances) for unknown in unknowns) > _LARGEST_TABLE
        )
        return cls(tuple(unknowns), too_big or any(each.space.sampled for each in listed))

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of a table with a cell for each completion."""
        if self.sampled:
            return (SAMPLES + 2,)
        return tuple(len(unknown.chances) for unknown in self.unknowns)


@dataclass(frozen=True, eq=False)
class Formula:
    """Whether something is so, in each completion of a space."""

    space: Space
    table: Truths

    @classmethod
    def constant(cls, truth: bool) -> "Formula":
        """So in every completion, or in none."""
        return cls(Space((), False), np.array(truth))

    @classmethod
    def reduced(cls, space: Space, table: Truths) -> "Formula":
        """A formula without the unknowns that make no difference. A sample cannot tell which."""
        if space.sampled:
            return cls(space, table)
        kept: list[Unknown] = []
        for unknown in space.unknowns:
            first = table.take([0], axis=len(kept))
            if (table == first).all():
                table = first.squeeze(axis=len(kept))
            else:
                kept.append(unknown)
        return cls(Space(tuple(kept), False), table)

    @property
    def truth(self) -> bool | None:
        """True if it is so in every completion, False if in none, and None otherwise."""
        return True if self.table.all() else None if self.table.any() else False

    @property
    def is_estimate(self) -> bool:
        """Whether its probability comes from the samples."""
        return self.space.sampled or len(self.space.unknowns) > EXACT_UNKNOWNS

    @property
    def probability(self) -> float | None:
        """The chance that it is so, or None if an unknown that matters has none."""
        if self.truth is not None:
            return float(self.truth)
        if any(None in unknown.chances for unknown in self.space.unknowns):
            return None
        if self.is_estimate:
            return float(self.table_in(Space(self.space.unknowns, True))[:SAMPLES].mean())
        weighed = self.table.astype(float)
        for unknown in reversed(self.space.unknowns):
            weighed = weighed @ np.array(unknown.chances)
        return round(float(weighed), 14)

    def table_in(self, space: Space) -> Truths:
        """Its table in a space that has all its unknowns."""
        own = self.space.unknowns
        if self.space.sampled:
            table = self.table
        elif space.sampled:
            table = self.table[tuple(unknown.draws for unknown in own)]
        else:
            table = self.table.reshape([len(u.chances) if u in own else 1 for u in space.unknowns])
        return np.broadcast_to(table, space.shape)

    def holds_when(self, ways: dict[Unknown, int]) -> bool:
        """Its truth in one completion. Unknowns outside `ways` are as in the first sample."""
        if self.space.sampled:
            return bool(self.table[0])
        return bool(self.table[tuple(ways.get(u, u.draws[0]) for u in self.space.unknowns)])

    def __or__(self, other: "Formula") -> "Formula":
        space = Space.of([self, other])
        return Formula.reduced(space, np.asarray(self.table_in(space) | other.table_in(space)))

    def __invert__(self) -> "Formula":
        return Formula(self.space, np.asarray(~self.table))

    def __and__(self, other: "Formula") -> "Formula":
        return ~(~self | ~other)
