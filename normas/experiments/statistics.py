"""Shares with their intervals."""

from dataclasses import dataclass

from scipy.stats import binomtest


@dataclass(frozen=True)
class Rate:
    """`count` out of `total`."""

    count: int
    total: int

    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval, which is everything if there were no trials."""
        if not self.total:
            return 0.0, 1.0
        low, high = binomtest(self.count, self.total).proportion_ci(method="wilson")
        return float(low), float(high)

    def to_dict(self) -> dict[str, object]:
        """The share for JSON."""
        rate = self.count / self.total if self.total else None
        return {"count": self.count, "n": self.total, "rate": rate, "interval": self.interval()}

    def __str__(self) -> str:
        if not self.total:
            return "-"
        return "{}/{} ({:.0%} to {:.0%})".format(self.count, self.total, *self.interval())
