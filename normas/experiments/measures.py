"""Measures of emergence, each with a 95% interval."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from normas.experiments.statistics import Rate

_RESAMPLES = 1_000
_CURVE_POINTS = 300
Interval = tuple[float, float, float]


def consensus(choices: Iterable[Hashable | None]) -> float:
    """Measure how far agents agree.

    Args:
        choices: Each agent's choice, or None for an agent who holds none.

    Returns:
        The share of agents who hold the commonest choice. It is NaN if there are no agents.

    Examples:
        >>> import normas
        >>> normas.consensus(["left", "left", "right", None])
        0.5
    """
    counts = Counter(choices)
    most = max((count for choice, count in counts.items() if choice is not None), default=0)
    return most / counts.total() if counts else float("nan")


def mean_interval(values: "pd.Series[Any]") -> Interval:
    """The mean, with Wilson's interval for truth values and Student's for numbers."""
    known = values.dropna()
    if known.empty:
        return np.nan, np.nan, np.nan
    mean = float(known.astype(float).mean())
    if pd.api.types.is_bool_dtype(known):
        return mean, *Rate(int(known.sum()), len(known)).interval()
    half = float(stats.t.ppf(0.975, len(known) - 1) * known.astype(float).sem())
    return mean, mean - half, mean + half


def over_time(series: pd.DataFrame, measure: str) -> pd.DataFrame:
    """A column for each run, at up to 300 steps.

    A run that has stopped keeps its last value. Leaving it out would bias the mean.
    """
    steps = np.unique(series.step)
    shown = steps[np.unique(np.linspace(0, len(steps) - 1, _CURVE_POINTS).astype(int))]
    runs = series[series.step.isin(shown)].pivot(index="step", columns="run", values=measure)
    ends = series.groupby("run").tail(1).set_index("run")
    for run in ends.index[ends.step < shown[-1]]:
        runs.loc[runs.index > ends.step[run], run] = ends[measure][run]
    return runs


def mean_curve(runs: pd.DataFrame) -> pd.DataFrame:
    """The `mean`, `low` and `high` of each row that has a value."""
    known = runs.dropna(how="all")
    intervals = [mean_interval(row.convert_dtypes()) for _, row in known.iterrows()]
    return pd.DataFrame(intervals, known.index, ["mean", "low", "high"])


def survival_curve(times: Iterable[float], censored: Iterable[bool]) -> pd.DataFrame:
    """The Kaplan-Meier estimate: `survival`, `low` and `high` from each `time` on."""
    when, unseen = np.array([*times], float), np.array([*censored], bool)
    curve = stats.ecdf(stats.CensoredData.right_censored(when, unseen)).sf
    at, share = curve.quantiles, curve.probabilities
    # Wilson's interval, on the number of runs that gives Greenwood's variance. Unlike
    # Greenwood's own, it has a width when all of the runs survive, or none.
    at_risk = len(when) - np.searchsorted(np.sort(when), at)
    ended = np.bincount(np.searchsorted(at, when[~unseen]), minlength=len(at))
    with np.errstate(divide="ignore", invalid="ignore"):
        runs = (1 - share) / (share * np.cumsum(ended / (at_risk * (at_risk - ended))))
    runs = np.where(share == 1, at_risk, np.where(share == 0, len(when), runs))
    pull = stats.norm.ppf(0.975) ** 2 / runs
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + sign * half) / (1 + pull) for sign in (-1, 1))
    return pd.DataFrame(
        {"time": at, "survival": share, "low": low.clip(0), "high": high.clip(max=1)}
    )


def median_time(times: Iterable[float], censored: Iterable[bool]) -> Interval:
    """When half of the runs had ended. It is infinite if that was not seen to happen."""
    curve = survival_curve(times, censored)
    median, low, high = (
        float(next(iter(curve.time[curve[column] <= 0.5 + 1e-12]), np.inf))
        for column in ("survival", "low", "high")
    )
    return median, low, high


def critical_mass(sizes: "pd.Series[Any]", tipped: "pd.Series[Any]") -> Interval:
    """Where the share of runs that tipped first reaches a half, between the sizes that were tried.

    It is infinite if no size reaches that, and minus infinity if the smallest does.
    """
    groups = tipped.astype(float).groupby(sizes.astype(float))
    levels, shares, runs = (
        groups.mean().index.to_numpy(),
        groups.mean().to_numpy(),
        groups.size().to_numpy(),
    )

    def crossing(curve: np.ndarray) -> float:
        above = int(np.argmax(curve >= 0.5))
        if curve[above] < 0.5 or above == 0:
            return -np.inf if curve[above] >= 0.5 else np.inf
        return float(np.interp(0.5, curve[above - 1 : above + 1], levels[above - 1 : above + 1]))

    rng = np.random.default_rng(0)
    drawn = np.sort([crossing(rng.binomial(runs, shares) / runs) for _ in range(_RESAMPLES)])
    low, high = drawn[[_RESAMPLES // 40, -1 - _RESAMPLES // 40]]
    # Nothing is known between two sizes, so the interval reaches out to sizes that were tried.
    low = max(levels[levels <= low], default=-np.inf)
    high = min(levels[levels >= high], default=np.inf)
    return crossing(shares), float(low), float(high)
