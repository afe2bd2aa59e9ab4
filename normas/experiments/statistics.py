"""Shares with their intervals."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from scipy import stats

from normas.errors import NormasError


@dataclass(frozen=True)
class Rate:
    """`count` out of `total`."""

    count: int
    total: int

    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval, which is everything if there were no trials."""
        if not self.total:
            return 0.0, 1.0
        low, high = stats.binomtest(self.count, self.total).proportion_ci(method="wilson")
        return float(low), float(high)

    def to_dict(self) -> dict[str, object]:
        """The share for JSON."""
        rate = self.count / self.total if self.total else None
        return {"count": self.count, "n": self.total, "rate": rate, "interval": self.interval()}

    def __str__(self) -> str:
        if not self.total:
            return "-"
        return "{}/{} ({:.0%} to {:.0%})".format(self.count, self.total, *self.interval())


def resampled_interval(
    values: Iterable[float], resamples: Iterable[Hashable]
) -> tuple[float, float, float]:
    """The mean of some runs, with a 95% interval that allows for which stories they were given.

    More seeds make the mean for one bank of stories more exact, and say nothing more about other
    stories. So the variance between resamples of the bank, less the part that the seeds explain,
    counts in full, as in a bootstrap. The variance of the mean over the runs is added to it.

    Args:
        values: A figure for each run. Runs whose figure is NaN are left out.
        resamples: For each run, its resample of the stories, such as the town's `resample`.

    Returns:
        The mean, and the lower and upper ends of Student's interval.

    Raises:
        NormasError: There are fewer than two resamples.

    Examples:
        >>> values = [0.10, 0.12, 0.20, 0.22, 0.15, 0.17, 0.16, 0.14]
        >>> [round(x, 2) for x in resampled_interval(values, [0, 0, 1, 1, 2, 2, 3, 3])]
        [0.16, 0.01, 0.3]
    """
    import pandas as pd

    runs = pd.DataFrame({"value": list(values), "resample": list(resamples)}).dropna()
    groups = runs.groupby("resample").value
    means = groups.mean()
    if len(means) < 2:
        raise NormasError("an interval over stories needs runs on at least two resamples")
    from_seeds = (groups.var().fillna(0) / groups.size()).mean()
    variance = max(0.0, means.var() - from_seeds) + means.var() / len(means)
    half = stats.t.ppf(0.975, len(means) - 1) * variance**0.5
    return float(means.mean()), float(means.mean() - half), float(means.mean() + half)
