"""Bayesian inference over candidate norms, from sanctions and from compliance, after Cranefield."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from math import lgamma, log

import numpy as np
from scipy.special import betaln, expit

from normas.norms.rule_set import Norms
from normas.society.identification.evidence import Evidence
from normas.society.identification.learner import Learner
from normas.society.identification.writing import Finding

_LONGEST, _BEAM, _RESCORED, _FINALISTS, _MOST_NORMS, _PASSES = 7, 24, 60, 12, 30, 4
# Beta priors: violations are often sanctioned, and other conduct seldom.
_ON_VIOLATIONS, _ON_THE_REST, _FLAT = (2.0, 1.0), (0.5, 4.0), (1.0, 1.0)
# Prior odds, as logarithms: against one more norm, and against a change of norms.
_NORM_COST, _CHANGE_COST = 2.0, 7.0
# An act can be rare in a context for reasons other than a norm. This is how likely that is.
_OTHER_CAUSES = 0.002

Conjunction = frozenset[int]
Score = Callable[[np.ndarray, np.ndarray], np.ndarray]


class BayesianLearner(Learner):
    """Searches for the most probable set of norms, of which shorter ones are likelier beforehand.

    Args:
        vocabulary: A rule set, a library name or a path. Only its actions and facts are read.
        memory: How many of the latest observations are kept.
        needs_sanctions: If not, and no sanction has been seen, what agents avoid is taken for
            forbidden. That cannot tell a norm from a habit.
    """

    def __init__(
        self,
        vocabulary: Norms | str | os.PathLike[str],
        *,
        memory: int = 20_000,
        needs_sanctions: bool = False,
    ) -> None:
        super().__init__(vocabulary, memory=memory)
        self._needs_sanctions = needs_sanctions

    def _identify(self, evidence: Evidence) -> list[Finding]:
        search = _Search(evidence)
        if evidence.sanctioned.any():
            odds = search.from_sanctions()
        else:
            odds = {} if self._needs_sanctions else search.from_compliance()
        return [
            Finding(columns, content, f"posterior probability {expit(log_odds):.3f}")
            for columns, (content, log_odds) in odds.items()
        ]


def _marginal(
    hits: np.ndarray | float, cases: np.ndarray | float, prior: tuple[float, float]
) -> np.ndarray:
    """The log probability of the data, with the unknown rate integrated out."""
    hits, cases = np.asarray(hits, float), np.asarray(cases, float)
    return np.asarray(betaln(hits + prior[0], cases - hits + prior[1]) - betaln(*prior))


class _Search:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        literals = max(2, int((~evidence.is_era).sum()))
        self._costs = np.where(evidence.is_era, _CHANGE_COST, log(literals))
        self._families = [
            (each.has and each.has.term, each.lacks and each.lacks.term)
            for each in evidence.literals
        ]

    def _cost(self, columns: Conjunction) -> float:
        """Minus the log prior. The order of the literals does not matter."""
        return _NORM_COST + float(self._costs[list(columns)].sum()) - lgamma(len(columns) + 1)

    def _beam(
        self, rows: np.ndarray, outcome: np.ndarray, score: Score, seeds: Iterable[Conjunction] = ()
    ) -> dict[Conjunction, float]:
        """Conjunctions with their scores less their costs, from the outcomes in `rows`."""
        cells = self._evidence.cells
        found: dict[Conjunction, float] = {}
        level = [frozenset[int](), *seeds]
        for _ in range(_LONGEST):
            masks = np.array([self._evidence.mask(columns) * rows for columns in level])
            cases = masks @ cells
            costs = (
                np.array([self._cost(c) - log(len(c) + 1) for c in level])[:, None] + self._costs
            )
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

    def _avoidance(self, columns: Conjunction, content: int) -> float:
        """The log Bayes factor for the content being rarer where the rest of the columns hold."""
        evidence = self._evidence
        barred = self._no_context_for(content)
        context = evidence.mask([column for column in columns if not barred[column]])
        done = evidence.cells[:, content]
        return float(_rarer(context @ done, context.sum(), done.sum(), len(done)))

    def _next_norm(
        self, others: Iterable[Conjunction], seeds: Iterable[Conjunction]
    ) -> tuple[Conjunction, int, float] | None:
        """The best norm to add to the others, with its content and its posterior log odds."""
        evidence, sanctioned = self._evidence, self._evidence.sanctioned
        left = np.prod(
            [1 - evidence.mask(each) for each in others] or [np.ones_like(sanctioned)], 0
        )
        free_hits, free = float(left @ sanctioned), float(left.sum())
        held_hits, held = float(sanctioned.sum()) - free_hits, len(sanctioned) - free

        def rest(hits: np.ndarray, cases: np.ndarray) -> np.ndarray:
            return _marginal(free_hits - hits, free - cases, _ON_THE_REST)

        # Half of a norm has a lower rate than whole ones, so the search gives it a rate of its own.
        def promise(hits: np.ndarray, cases: np.ndarray) -> np.ndarray:
            stands_out = hits * free > free_hits * cases
            return np.where(stands_out, _marginal(hits, cases, _FLAT) + rest(hits, cases), -np.inf)

        def fit(mask: np.ndarray) -> float:
            hits, cases = mask @ sanctioned, mask.sum()
            return float(
                _marginal(held_hits + hits, held + cases, _ON_VIOLATIONS) + rest(hits, cases)
            )

        @cache
        def gain(columns: Conjunction) -> float:
            if evidence.content(columns) is None:
                return -np.inf
            return fit(evidence.mask(columns) * left) - fit(0 * left) - self._cost(columns)

        promising = self._beam(left, sanctioned, promise, seeds)
        ranked = sorted(sorted(promising, key=lambda c: -promising[c])[:_RESCORED], key=gain)
        # Compliance may speak for a norm, but not for a literal that the sanctions have no use for.
        valid = [
            c for c in ranked[: -_FINALISTS - 1 : -1] if all(gain(c - {x}) < gain(c) for x in c)
        ]
        best = None
        for columns in valid:
            content = evidence.content(columns)
            assert content is not None
            avoided = self._avoidance(columns, content)
            # Agents may or may not keep a norm, and may avoid an act without one.
            if_norm = np.logaddexp(avoided, 0) + log(0.5)
            if_none = np.logaddexp(avoided + log(_OTHER_CAUSES), log(1 - _OTHER_CAUSES))
            odds = gain(columns) + float(if_norm - if_none)
            if odds > (best[2] if best else 0):
                best = columns, content, odds
        return best

    def from_sanctions(self) -> dict[Conjunction, tuple[int, float]]:
        """Add norms while that makes the set likelier, and then reconsider each given the rest."""
        norms: dict[Conjunction, tuple[int, float]] = {}
        for _ in range(_PASSES):
            before = set(norms)
            while len(norms) < _MOST_NORMS and (found := self._next_norm(norms, ())):
                norms[found[0]] = found[1:]
            if before == set(norms) or (not before and len(norms) == 1):
                break
            for columns in list(norms):
                del norms[columns]
                if found := self._next_norm(norms, [columns - {c} for c in sorted(columns)]):
                    norms[found[0]] = found[1:]
        return norms

    def _avoided_in(self, content: int) -> tuple[float, Conjunction, float]:
        """The rate in the likeliest context of an act's avoidance, that context, and its odds."""
        done, barred = self._evidence.cells[:, content], self._no_context_for(content)

        def score(hits: np.ndarray, cases: np.ndarray) -> np.ndarray:
            return np.where(barred, -np.inf, _rarer(hits, cases, done.sum(), len(done)))

        scored = self._beam(np.ones_like(done), done, score) or {frozenset(): -np.inf}
        context = max(scored, key=scored.__getitem__)
        inside = self._evidence.mask(context)
        return float(inside @ done / inside.sum()), context, scored[context] - self._costs[content]

    def from_compliance(self) -> dict[Conjunction, tuple[int, float]]:
        """For each act and omission, the context in which agents avoid it, if there is one."""
        literals = self._evidence.literals
        contents = [at for at, literal in enumerate(literals) if literal.content_rank in (0, 1)]
        found = {content: self._avoided_in(content) for content in contents}
        # Avoiding an act here is also doing it more there. The rarer of the two is the violation.
        norms: dict[Conjunction, tuple[int, float]] = {}
        explained: set[str] = set()
        for content, (rate, context, odds) in sorted(found.items(), key=lambda item: item[1][0]):
            if odds > 0 and rate < 0.5 and not literals[content].names & explained:
                explained = explained.union(*(literals[at].names for at in (content, *context)))
                norms[context | {content}] = content, float(odds)
        return norms


def _rarer(
    hits: np.ndarray | float, cases: np.ndarray | float, all_hits: float, all_cases: float
) -> np.ndarray:
    """The log Bayes factor for a lower rate in some cases than in the rest, against one rate."""
    apart = _marginal(hits, cases, _FLAT) + _marginal(all_hits - hits, all_cases - cases, _FLAT)
    factor = apart - _marginal(all_hits, all_cases, _FLAT)
    is_rarer = hits * all_cases < all_hits * cases
    return np.asarray(np.where(is_rarer, factor, np.minimum(factor, 0)))
