"""Tie the sanctions of a log to conduct, when neither deadlines nor delays are known.

A sanction may be for any earlier conduct of its target. So the log is looked at through a few
windows, each of which supposes one deadline and one span of time in which a sanction follows.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from scipy.special import xlogy

from normas.learning.evidence import Literal, Observation, may_match

_USUAL_DELAY = 1
_MOST_SPANS, _MOST_EDGES = 3, 40
# The log likelihood ratio at which sanctions count as coming at some distance after an act.
_STANDS_OUT = 7.0


@dataclass(frozen=True)
class Window:
    """A duty may be met for `within` steps, and a sanction comes from `first` to `last` after."""

    within: int = 0
    first: int = 0
    last: int = 0

    @property
    def width(self) -> int:
        """In how many steps a sanction can fall."""
        return self.last - self.first + 1

    def applied(self, observations: Sequence[Observation]) -> list[Observation]:
        """Conduct whose sanction could still come when the log ends is left out."""
        seen = []
        for each in observations:
            if (sequel := each.sequel) is None:
                seen.append(each)
                continue
            tied = [s for s in sequel.sanctions if self.first <= s.lag <= self.last]
            if tied or sequel.watched >= self.last:
                later = frozenset(term for gap, term in sequel.acts if gap <= self.within)
                own = sequel._replace(sanctions=tied)
                seen.append(
                    each._replace(later=later, sanction=tied[0].term if tied else None, sequel=own)
                )
        return seen


def exposure(observations: Iterable[Observation]) -> int:
    """In how many steps of some agent a sanction could have been seen."""
    return sum(each.sequel.exposure if each.sequel else 1 for each in observations)


def sanction_ids(observations: Collection[Observation]) -> set[Any]:
    """Each sanction once, though it follows several pieces of conduct."""
    logged = {s.id for each in observations if each.sequel for s in each.sequel.sanctions}
    return logged | {
        -1 - n for n, o in enumerate(observations) if not o.sequel and o.sanction is not None
    }


def windows(
    observations: Sequence[Observation], within: int | None, delay: int | None
) -> list[Window]:
    """Those to look through, the most promising first. What the caller knows is not searched."""
    if not any(each.sequel for each in observations):
        return [Window()]
    prompt = _USUAL_DELAY if delay is None else delay
    if within is not None and delay is not None:
        return [Window(within, 0, within + delay)]
    found = [] if within is None else [Window(within, 0, within + prompt)]
    for first, last in _spans(observations):
        deadlines = (first, first // 2, 0) if within is None else (within,)
        found += [Window(each, first, last) for each in deadlines if each <= last]
    return list(dict.fromkeys([*found, Window(within or 0, 0, (within or 0) + prompt)]))


def _spans(observations: Sequence[Observation]) -> Iterator[tuple[int, int]]:
    """For each kind of conduct, the distances at which sanctions are far commoner than chance."""
    steps = sum(each.sequel.span if each.sequel else 1 for each in observations)
    rate = len(sanction_ids(observations)) / max(1, steps)
    lags: dict[str, list[int]] = defaultdict(list)
    counts: dict[str, int] = defaultdict(int)
    for each in observations:
        for name in each.sequel.began if each.sequel else ():
            counts[name] += 1
            lags[name] += [sanction.lag for sanction in each.sequel.sanctions]  # type: ignore[union-attr]
    best = [_densest(np.sort(own), counts[name] * rate) for name, own in lags.items() if own]
    spans = (span for ratio, span in sorted(best, reverse=True) if ratio > _STANDS_OUT)
    yield from list(dict.fromkeys(spans))[:_MOST_SPANS]


def _densest(lags: np.ndarray, expected_at_each: float) -> tuple[float, tuple[int, int]]:
    """A scan statistic: the span with the highest Poisson likelihood ratio, and that ratio."""
    edges = np.unique(lags)
    if len(edges) > _MOST_EDGES:
        usual = np.quantile(lags, np.linspace(0, 1, _MOST_EDGES), method="nearest")
        edges = np.unique([*usual, *edges[: _MOST_EDGES // 2]])
    first, last = np.array(list(combinations_with_replacement(edges, 2))).T
    seen = np.searchsorted(lags, last, "right") - np.searchsorted(lags, first, "left")
    expected = expected_at_each * (last - first + 1)
    ratios = np.where(seen > expected, xlogy(seen, seen / expected) - (seen - expected), 0)
    best = int(ratios.argmax())
    return float(ratios[best]), (int(first[best]), int(last[best]))


def steps_until_done(duty: Literal, observation: Observation) -> float:
    """How long the actor took to do what a duty's literal says is lacking. Never is infinite."""
    assert duty.lacks is not None
    acts = [(0, term) for term in observation.facts]
    acts += observation.sequel.acts if observation.sequel else []
    done = [
        (gap, t) for gap, t in acts if t.name == duty.lacks.term.name and may_match(duty.lacks, t)
    ]
    if duty.has is None:
        return min((gap for gap, _ in done), default=np.inf)
    ours, theirs = duty.has.term.index(None), duty.lacks.term.index(None)
    owed = (
        t[ours]
        for t in observation.facts
        if t.name == duty.has.term.name and may_match(duty.has, t)
    )
    return max(
        (min((g for g, t in done if t[theirs] == v), default=np.inf) for v in owed), default=0
    )
