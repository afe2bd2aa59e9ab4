"""Association mining of what precedes sanctions, after Savarimuthu."""

import os
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import xlogy

from normas.errors import NormasError
from normas.learning.evidence import Evidence, Observation
from normas.learning.findings import Finding
from normas.learning.learner import Learner, View
from normas.norms.rule_set import Norms

_LONGEST, _KEPT_AT_EACH_LEVEL, _MOST_NORMS = 7, 60, 30
# In standard errors. Thousands of items are tried, so two would let many through by chance.
_TO_GROW, _TO_STAY, _TO_BE_A_NORM = 2.0, 3.3, 4.5


class AssociationLearner(Learner):
    """Grows the sets of acts, facts and absences that are frequent before sanctions.

    Args:
        vocabulary: A rule set, a library name or a path. Only its actions and facts are read.
        memory: How many of the latest observations are kept.
        support: The fewest sanctions that a norm must account for.
        confidence: The least share of its violations that must have been sanctioned.

    Raises:
        NormasError: A setting is out of range.

    Examples:
        >>> import normas
        >>> learner = normas.AssociationLearner("everyday")
        >>> for _ in range(20):
        ...     learner.observe("ann", ["litter(ann)"], "rebuke(2)")
        ...     learner.observe("bob", ["use_bin(bob)"])
        >>> learner.norms().ids
        ('no_litter',)
    """

    def __init__(
        self,
        vocabulary: Norms | str | os.PathLike[str],
        *,
        memory: int = 20_000,
        support: int = 5,
        confidence: float = 0.3,
    ) -> None:
        if support < 1 or not 0 <= confidence <= 1:
            raise NormasError("support is a count from 1, and confidence a share from 0 to 1")
        super().__init__(vocabulary, memory=memory)
        self._support, self._confidence = support, confidence

    def _identify(
        self, views: Sequence[View], observations: Sequence[Observation]
    ) -> list[Finding]:
        """It looks through the most promising window only."""
        evidence, window = views[0]
        return [replace(each, within=window.within) for each in self._mined(evidence)]

    def _mined(self, evidence: Evidence) -> list[Finding]:
        """Take the best rule for the cases that no other covers, and then mine each one afresh."""
        findings: list[Finding] = []

        def add_one() -> bool:
            left = np.ones(len(evidence.sanctioned), np.float32)
            for finding in findings:
                left *= 1 - evidence.mask(finding.columns)
            findings.extend(found := list(filter(None, [self._best_rule(evidence, left)])))
            return bool(found)

        while len(findings) < _MOST_NORMS and add_one():
            pass
        # An early rule was mined among sanctions that later ones explain.
        for _ in range(len(findings) if len(findings) > 1 else 0):
            del findings[0]
            add_one()
        return findings

    def _best_rule(self, evidence: Evidence, left: np.ndarray) -> Finding | None:
        sanctioned = evidence.sanctioned * left
        level: list[frozenset[int]] = [frozenset()]
        ranked: dict[frozenset[int], float] = {}
        for _ in range(_LONGEST):
            masks = np.array([evidence.mask(items) * left for items in level])
            cases, hits = masks @ evidence.cells, (masks * sanctioned) @ evidence.cells
            lift = _contrast(hits, cases, masks @ sanctioned[:, None], masks.sum(1)[:, None])
            # Support times confidence squared: a rule should be right before it is broad.
            worth = (
                hits**3 / np.maximum(cases, 1) ** 2 * (hits >= self._support) * (lift > _TO_GROW)
            )
            grown: dict[frozenset[int], float] = {}
            for at in np.argsort(-worth, axis=None, kind="stable")[: 3 * _KEPT_AT_EACH_LEVEL]:
                parent, item = divmod(int(at), worth.shape[1])
                if worth[parent, item] > 0:
                    grown.setdefault(level[parent] | {item}, float(worth[parent, item]))
            if not (level := list(grown)[:_KEPT_AT_EACH_LEVEL]):
                break
            ranked |= grown
        best = sorted(ranked, key=lambda items: -ranked[items])[:_KEPT_AT_EACH_LEVEL]
        return next(filter(None, (self._as_rule(evidence, left, items) for items in best)), None)

    def _as_rule(
        self, evidence: Evidence, left: np.ndarray, items: frozenset[int]
    ) -> Finding | None:
        def counts(some: frozenset[int]) -> tuple[float, float]:
            mask = evidence.mask(some) * left
            return float(mask @ evidence.sanctioned), float(mask.sum())

        while len(items) > 1:
            needs = {
                item: _contrast(*counts(items), *counts(items - {item})) for item in sorted(items)
            }
            weakest = min(needs, key=lambda item: needs[item] - evidence.is_era[item])
            if needs[weakest] - evidence.is_era[weakest] > _TO_STAY:
                break
            items -= {weakest}
        (hits, cases), content = counts(items), evidence.content(items)
        stands_out = _contrast(hits, cases, *counts(frozenset())) > _TO_BE_A_NORM
        if content is None or hits < self._confidence * cases or not stands_out:
            return None
        return Finding(evidence, items, content, f"confidence {hits / cases:.2f}")


def _contrast(
    hits: np.ndarray | float,
    cases: np.ndarray | float,
    all_hits: np.ndarray | float,
    all_cases: np.ndarray | float,
) -> np.ndarray:
    """By how many standard errors sanctions are commoner in some cases than in the rest of all.

    It is the signed root of the G statistic, which holds up for rare sanctions.
    """

    def fit(some: np.ndarray | float, of: np.ndarray | float) -> np.ndarray:
        share = np.asarray(some, float) / np.maximum(of, 1)
        return np.asarray(xlogy(some, share) + xlogy(of - some, 1 - share))

    gain = fit(hits, cases) + fit(all_hits - hits, all_cases - cases) - fit(all_hits, all_cases)
    return np.asarray(np.sign(hits * all_cases - all_hits * cases) * np.sqrt(2 * gain.clip(0)))
