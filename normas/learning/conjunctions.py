"""Conjunctions of literals that could be norms: their prior, a search, and what agents avoid."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import lgamma, log

import numpy as np

from normas.learning.evidence import FLAT, Evidence, Literal, marginal

_LONGEST, _BEAM = 7, 24
# Prior odds, as logarithms: against one more norm, and against a change of norms.
_NORM_COST, _CHANGE_COST = 2.0, 7.0
# Where agents always do something, not doing one act looks like doing another. A norm about the
# omission would also condemn doing nothing, which was never seen, so it is less likely beforehand.
_OMISSION_COST = 1.5

Conjunction = frozenset[int]
Score = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Conjunctions:
    """Those of one table of evidence."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._plain_cost = log(max(2, int((~evidence.is_era).sum())))
        self._costs = np.array(list(map(self.cost_of, evidence.literals)))
        self._families = [
            (each.has and each.has.term, each.lacks and each.lacks.term)
            for each in evidence.literals
        ]

    def cost_of(self, literal: Literal) -> float:
        """Minus the log prior of one literal."""
        if literal.era:
            return _CHANGE_COST
        return self._plain_cost + _OMISSION_COST * (literal.content_rank == 0)

    def cost(self, columns: Conjunction) -> float:
        """Minus the log prior. The order of the literals does not matter."""
        return _NORM_COST + float(self._costs[list(columns)].sum()) - lgamma(len(columns) + 1)

    def beam(
        self, rows: np.ndarray, outcome: np.ndarray, score: Score, seeds: Iterable[Conjunction] = ()
    ) -> dict[Conjunction, float]:
        """Conjunctions with their scores less their costs, from the outcomes in `rows`."""
        cells = self._evidence.cells
        found: dict[Conjunction, float] = {}
        level = [frozenset[int](), *seeds]
        for _ in range(_LONGEST):
            masks = np.array([self._evidence.mask(columns) * rows for columns in level])
            cases = masks @ cells
            costs = np.array([self.cost(c) - log(len(c) + 1) for c in level])[:, None] + self._costs
            scores = score((masks * outcome) @ cells, cases) - costs
            scores[
                (cases == 0)
                | ((cases == masks.sum(1)[:, None]) & (masks.sum(1) < rows.sum())[:, None])
            ] = -np.inf
            grown: dict[Conjunction, float] = {}
            kin: Counter[frozenset[object]] = Counter()
            for at in np.argsort(-scores, axis=None, kind="stable")[: 40 * _BEAM]:
                parent, column = divmod(int(at), scores.shape[1])
                if len(grown) == _BEAM or not np.isfinite(scores[parent, column]):
                    break
                columns = level[parent] | {column}
                # Many thresholds on one number would otherwise fill the beam.
                family = frozenset(self._families[each] for each in columns)
                if columns not in found and columns not in grown and kin[family] < 2:
                    grown[columns] = float(scores[parent, column])
                    kin[family] += 1
            hopeless = (
                max(grown.values(), default=-np.inf) < max(found.values(), default=-np.inf) - 15
            )
            found |= grown
            if hopeless or not (level := list(grown)):
                break
        return found

    def _no_context_for(self, content: int) -> np.ndarray:
        """The columns that are eras, or that would explain the content by its own values."""
        literals = self._evidence.literals
        own = [bool(each.names & literals[content].names) for each in literals]
        return np.asarray(self._evidence.is_era | own)

    def avoidance(self, columns: Conjunction, content: int) -> float:
        """The log Bayes factor for the content being rarer where the rest of the columns hold.

        The actor's other acts are no context: one may simply leave no room for the content.
        """
        evidence, barred = self._evidence, self._no_context_for(content)
        context = evidence.mask(
            [
                c
                for c in columns
                if not barred[c] and evidence.literals[c].content_rank not in (0, 1)
            ]
        )
        done = evidence.cells[:, content]
        return float(_rarer(context @ done, context.sum(), done.sum(), len(done)))

    def _avoided_in(self, content: int) -> tuple[float, Conjunction, float]:
        """The rate in the likeliest context of an act's avoidance, that context, and its odds."""
        done, barred = self._evidence.cells[:, content], self._no_context_for(content)

        def score(hits: np.ndarray, cases: np.ndarray) -> np.ndarray:
            return np.where(barred, -np.inf, _rarer(hits, cases, done.sum(), len(done)))

        scored = self.beam(np.ones_like(done), done, score) or {frozenset(): -np.inf}
        context = max(scored, key=scored.__getitem__)
        inside = self._evidence.mask(context)
        return float(inside @ done / inside.sum()), context, scored[context] - self._costs[content]

    def avoided(self) -> list[tuple[Conjunction, int]]:
        """Each act or omission that agents avoid, with the context, and the act's own column."""
        literals = self._evidence.literals
        contents = [at for at, literal in enumerate(literals) if literal.content_rank in (0, 1)]
        found = {content: self._avoided_in(content) for content in contents}
        # Avoiding an act here is also doing it more there. The rarer of the two is the violation.
        norms = []
        explained: set[str] = set()
        for content, (rate, context, odds) in sorted(found.items(), key=lambda item: item[1][0]):
            if odds > 0 and rate < 0.5 and not literals[content].names & explained:
                explained = explained.union(*(literals[at].names for at in (content, *context)))
                norms.append((context | {content}, content))
        return norms


def _rarer(
    hits: np.ndarray | float, cases: np.ndarray | float, all_hits: float, all_cases: float
) -> np.ndarray:
    """The log Bayes factor for a lower rate in some cases than in the rest, against one rate."""
    apart = marginal(hits, cases, FLAT) + marginal(all_hits - hits, all_cases - cases, FLAT)
    factor = apart - marginal(all_hits, all_cases, FLAT)
    is_rarer = hits * all_cases < all_hits * cases
    return np.asarray(np.where(is_rarer, factor, np.minimum(factor, 0)))
