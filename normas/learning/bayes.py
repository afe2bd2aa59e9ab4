"""Bayesian inference over candidate norms, from sanctions and from compliance, after Cranefield.

Under a set of norms, each violation is sanctioned with one unknown chance, at some time in its
window. A sanction is for at most one violation, and any that is left over is a stray one. Strays
fall on any agent in any step, with another unknown chance.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import log
from typing import Any

import numpy as np
from scipy.special import logsumexp

from normas.learning.conjunctions import Conjunction, Conjunctions
from normas.learning.evidence import FLAT, Evidence, Literal, Observation, marginal
from normas.learning.findings import Finding, Rival
from normas.learning.learner import Learner, View
from normas.learning.timing import exposure, sanction_ids, steps_until_done
from normas.norms.rule_set import Norms

_RESCORED, _FINALISTS, _MOST_NORMS, _PASSES, _RIVALS = 60, 12, 30, 4, 3
# Beta priors: violations are often sanctioned, and other conduct seldom.
_ON_VIOLATIONS, _ON_THE_REST = (2.0, 1.0), (0.5, 4.0)
# An act can be rare in a context for reasons other than a norm. This is how likely that is.
_OTHER_CAUSES = 0.002
_LEAST_OF_A_RIVAL = 0.05


class BayesianLearner(Learner):
    """Searches for the most probable set of norms, of which shorter ones are likelier beforehand.

    Args:
        vocabulary: A rule set, a library name or a path. Only its actions and facts are read.
        memory: How many of the latest observations are kept.
        needs_sanctions: If not, and no sanction has been seen, what agents avoid is taken for
            forbidden. That cannot tell a norm from a habit.

    Raises:
        NormasError: The memory is below 1.

    Examples:
        >>> import normas
        >>> learner = normas.BayesianLearner("everyday", needs_sanctions=True)
        >>> for _ in range(20):
        ...     learner.observe("ann", ["litter(ann)"], "rebuke(2)")
        ...     learner.observe("bob", [])
        >>> learner.norms().judge(["litter(cy)"]).violations
        (<violated no_litter litter(cy)>,)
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

    def _identify(
        self, views: Sequence[View], observations: Sequence[Observation]
    ) -> list[Finding]:
        if self._has_seen_sanctions():
            search = _Search(views, observations, self._within is None)
            return [search.finding(each) for each in search.norms()]
        if self._needs_sanctions:
            return []
        evidence, window = views[0]
        avoided = Conjunctions(evidence).avoided()
        return [Finding(evidence, *each, "It may be a habit", window.within) for each in avoided]


@dataclass(frozen=True)
class _Hypothesis:
    """A norm, as it accounts for the sanctions that the others leave.

    Attributes:
        view: Which one it is seen through.
        rows: Its violations there.
        counts: The sanctions for those that no other norm has, and their number.
        log_odds: Against there being no further norm.
        deadlines: The shortest and the longest that fit best, if it is a duty in a log.
    """

    view: int
    columns: Conjunction
    content: int
    rows: np.ndarray
    counts: tuple[int, int]
    log_odds: float
    deadlines: tuple[int, int] | None = None
    probability: float = 1.0
    rivals: Sequence[Rival] = ()


class _Search:
    def __init__(
        self, views: Sequence[View], observations: Sequence[Observation], finds_deadlines: bool
    ) -> None:
        self.views, self.finds_deadlines = views, finds_deadlines
        self.conjunctions = [Conjunctions(view.evidence) for view in views]
        self.sanctions, self.exposure = len(sanction_ids(observations)), exposure(observations)

    def norms(self) -> list[_Hypothesis]:
        """Add norms while that makes the set likelier, and then reconsider each given the rest."""
        norms: list[_Hypothesis] = []
        for _ in range(_PASSES):
            before = {(each.view, each.columns) for each in norms}
            while len(norms) < _MOST_NORMS and (found := self._next(norms, None)):
                norms.append(found)
            if before == {(n.view, n.columns) for n in norms} or (not before and len(norms) == 1):
                break
            for _ in range(len(norms)):
                earlier = norms.pop(0)
                norms += filter(None, [self._next(norms, earlier)])
        return norms

    def _next(
        self, others: Sequence[_Hypothesis], earlier: _Hypothesis | None
    ) -> _Hypothesis | None:
        """The best norm to add, with its probability among all that were thought of, and none."""
        best_of: dict[frozenset[Literal], _Hypothesis] = {}
        for view in range(len(self.views)):
            columns = earlier.columns if earlier and earlier.view == view else frozenset()
            seeds = [columns - {each} for each in sorted(columns)]
            for each in _Account(self, view, others).hypotheses(seeds):
                key = frozenset(self.views[view].evidence.literals[c] for c in each.columns)
                if key not in best_of or each.log_odds > best_of[key].log_odds:
                    best_of[key] = each
        ranked = sorted(best_of.values(), key=lambda each: -each.log_odds)
        if not ranked or ranked[0].log_odds <= 0:
            return None
        best, alike = ranked[0], list(self._alike(ranked[0]))
        odds = [each.log_odds for each in ranked] + [best.log_odds + more for more, _ in alike]
        chances = np.exp(np.array(odds) - logsumexp([0, *odds]))
        rivals = [self._rival(each) for each in ranked] + [rival for _, rival in alike]
        fits_as_well = [self._same_cases(best, each) for each in ranked] + [True] * len(alike)
        listed = [
            replace(rivals[at], probability=float(chances[at]))
            for at in np.argsort(-chances, kind="stable")
            if at and (chances[at] >= _LEAST_OF_A_RIVAL or fits_as_well[at])
        ]
        return replace(best, probability=float(chances[0]), rivals=listed[:_RIVALS])

    def _same_cases(self, best: _Hypothesis, other: _Hypothesis) -> bool:
        """One that only adds an idle condition is no rival worth naming."""
        is_other = best.view == other.view and not best.columns <= other.columns
        return is_other and bool((best.rows == other.rows).all())

    def _rival(self, hypothesis: _Hypothesis) -> Rival:
        literals = self.views[hypothesis.view].evidence.literals
        others = [literals[c] for c in sorted(hypothesis.columns - {hypothesis.content})]
        return Rival(literals[hypothesis.content], [each for each in others if not each.era])

    def _alike(self, best: _Hypothesis) -> Iterator[tuple[float, Rival]]:
        """The same with another literal that is true in just the same cases, and its prior odds."""
        evidence, conjunctions = self.views[best.view].evidence, self.conjunctions[best.view]
        for column in sorted(best.columns):
            own = evidence.literals[column]
            kept = [evidence.literals[c] for c in sorted(best.columns - {column})]
            for twin in (each for each in evidence.twins[column] if each.names != own.names):
                literals = [each for each in (*kept, twin) if not each.era]
                if contents := [each for each in literals if each.content_rank is not None]:
                    content = min(contents, key=lambda each: each.content_rank or 0)
                    rival = Rival(content, [each for each in literals if each != content])
                    yield conjunctions.cost_of(own) - conjunctions.cost_of(twin), rival

    def finding(self, norm: _Hypothesis) -> Finding:
        """With its deadline: of those that fit best, the nearest to when sanctions begin."""
        evidence, window = self.views[norm.view]
        within, grounds = window.within, f"posterior probability {norm.probability:.3f}"
        if norm.deadlines:
            shortest, longest = norm.deadlines
            within = max(shortest, min(longest, window.first))
            if shortest < longest:
                grounds += f"; any deadline from {shortest} to {longest} steps fits as well"
        return Finding(
            evidence, norm.columns, norm.content, grounds, within, norm.counts, norm.rivals
        )


class _Account:
    """The sanctions that some norms leave unexplained, as one view shows them."""

    def __init__(self, search: _Search, view: int, others: Sequence[_Hypothesis]) -> None:
        self._search, self._view = search, view
        self._evidence, self._window = search.views[view]
        self._conjunctions = search.conjunctions[view]
        left = [np.ones(len(each.evidence.observations), np.float32) for each in search.views]
        self._claimed, self._cases = frozenset[Any](), 0.0
        for each in others:
            rows = each.rows * left[each.view]
            self._claimed |= _claims(search.views[each.view].evidence, rows, self._claimed)
            self._cases += float(rows.sum())
            left[each.view] -= rows
        self._left, self._hits = left[view], len(self._claimed)
        is_free = (not self._claimed.issuperset(own) for own in self._evidence.sanction_ids)
        self._sanctioned = np.fromiter(is_free, np.float32)

    def _fit(self, hits: float, cases: float) -> float:
        """The log likelihood, if a further norm has so many violations, and sanctions for them."""
        search, held, explained = self._search, self._cases + cases, self._hits + hits
        strays = search.sanctions - explained
        fit = marginal(explained, held, _ON_VIOLATIONS) - hits * log(self._window.width)
        return float(fit + marginal(strays, max(strays, search.exposure - held), _ON_THE_REST))

    def _promising(self, seeds: Iterable[Conjunction]) -> list[Conjunction]:
        hits, cases = float(self._left @ self._sanctioned), float(self._left.sum())

        # Half of a norm has a lower rate than whole ones, so the search gives it a rate of its own.
        def promise(some_hits: np.ndarray, some: np.ndarray) -> np.ndarray:
            rest = marginal(hits - some_hits, cases - some, _ON_THE_REST)
            stands_out = (some_hits * cases > hits * some) | (some == cases)
            return np.where(stands_out, marginal(some_hits, some, FLAT) + rest, -np.inf)

        scores = self._conjunctions.beam(self._left, self._sanctioned, promise, seeds)
        return sorted(scores, key=lambda columns: -scores[columns])[:_RESCORED]

    def hypotheses(self, seeds: Iterable[Conjunction]) -> list[_Hypothesis]:
        """The likeliest further norms."""
        if not self._sanctioned.any():
            return []
        scored: dict[Conjunction, _Hypothesis | None] = {}

        def odds(columns: Conjunction) -> float:
            if columns not in scored:
                scored[columns] = self._scored(columns)
            return found.log_odds if (found := scored[columns]) else -np.inf

        finalists = sorted(self._promising(seeds), key=odds, reverse=True)[:_FINALISTS]
        # Compliance may speak for a norm, but not for a literal that the sanctions have no use for.
        needed = [c for c in finalists if all(odds(c - {each}) < odds(c) for each in c)]
        found = {c: self._with_compliance(each) for c in needed if (each := scored[c])}
        if not found:
            return []
        # The others gain or lose by compliance as the best one does, and so stay behind it.
        best = max(found, key=odds)
        shift = found[best].log_odds - odds(best)
        rest = (each for c, each in scored.items() if each and c not in found)
        behind = [replace(h, log_odds=h.log_odds + shift) for h in rest if h.log_odds <= odds(best)]
        return [*found.values(), *behind]

    def _scored(self, columns: Conjunction) -> _Hypothesis | None:
        if (content := self._evidence.content(columns)) is None:
            return None
        rows, deadlines = self._evidence.mask(columns), None
        if self._search.finds_deadlines and self._evidence.is_timed_duty(content):
            rows, deadlines = self._best_deadline(columns, content)
        own = rows * self._left
        counts = len(_claims(self._evidence, own, self._claimed)), int(own.sum())
        odds = self._fit(*counts) - self._fit(0, 0) - self._conjunctions.cost(columns)
        return _Hypothesis(self._view, columns, content, rows, counts, odds, deadlines)

    def _best_deadline(
        self, columns: Conjunction, content: int
    ) -> tuple[np.ndarray, tuple[int, int]]:
        """A duty's violations under the deadlines that fit best, and the ends of those."""
        evidence, last = self._evidence, self._window.last
        if content not in evidence.delays:
            duty = evidence.literals[content]
            evidence.delays[content] = np.array(
                [steps_until_done(duty, o) for o in evidence.observations]
            )
        delays, owing = evidence.delays[content], evidence.mask(columns - {content})
        counted = owing * self._left > 0
        own, sanctioned = delays[counted], self._sanctioned[counted]
        deadlines = np.unique([0, *own[own <= last]])
        order = np.argsort(own)
        in_time = np.searchsorted(own[order], deadlines, "right")
        hits_in_time = np.concatenate([[0], np.cumsum(sanctioned[order])])[in_time]
        late, hits = len(own) - in_time, sanctioned.sum() - hits_in_time
        fits = marginal(hits, late, FLAT) + marginal(hits_in_time, in_time, _ON_THE_REST)
        best = int(fits.argmax())
        longest = int(deadlines[best + 1]) - 1 if best + 1 < len(deadlines) else last
        return owing * (delays > deadlines[best]), (int(deadlines[best]), longest)

    def _with_compliance(self, norm: _Hypothesis) -> _Hypothesis:
        """Agents may or may not keep a norm, and may avoid an act without one."""
        avoided = self._conjunctions.avoidance(norm.columns, norm.content)
        if_norm = np.logaddexp(avoided, 0) + log(0.5)
        if_none = np.logaddexp(avoided + log(_OTHER_CAUSES), log(1 - _OTHER_CAUSES))
        return replace(norm, log_odds=norm.log_odds + float(if_norm - if_none))


def _claims(evidence: Evidence, rows: np.ndarray, claimed: frozenset[Any]) -> frozenset[Any]:
    """In order of time, each violation takes the first sanction that is still free."""
    taken = set(claimed)
    for row in np.flatnonzero(rows * evidence.sanctioned).tolist():
        taken.update([each for each in evidence.sanction_ids[row] if each not in taken][:1])
    return frozenset(taken - claimed)
