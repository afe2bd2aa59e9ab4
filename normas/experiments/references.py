"""The values that the classic models are held against.

Each is exact, or is the mean over `n` runs of an independent implementation of the rules that
`docs/models.md` gives. None is read off a paper.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf, sqrt
from typing import Any

DEVIATIONS = 4


@dataclass(frozen=True)
class Reference:
    """The mean and standard deviation of a result over `n` runs.

    `n` is infinite for an exact value. `tolerance` is a fixed allowance each way.
    """

    result: str
    mean: float
    sd: float
    n: float
    tolerance: float = 0.0

    @property
    def is_share(self) -> bool:
        """Whether the result lies from 0 to 1."""
        return self.mean <= 1

    def interval(self, runs: int) -> tuple[float, float]:
        """Where the mean of so many of our runs must lie. Their own spread has no part in it."""
        half = DEVIATIONS * self.sd * sqrt(1 / runs + 1 / self.n) + self.tolerance
        return max(0.0, self.mean - half), min(self.mean + half, 1.0 if self.is_share else inf)


@dataclass(frozen=True)
class Study:
    """A setting of a model, and how many runs of it we make."""

    model: str
    name: str
    parameters: Mapping[str, Any]
    runs: int
    references: Sequence[Reference]
    slow: bool = False


def _share(result: str, share: float, n: float) -> Reference:
    """A share of none or all would allow no difference at all, so one run more counts each way."""
    spread = min(max(share, 1 / (n + 2)), 1 - 1 / (n + 2))
    return Reference(result, share, sqrt(spread * (1 - spread)), n)


def _axelrod(name: str, runs: int, n: int, figures: Sequence[float], **parameters: Any) -> Study:
    bold, bold_sd, vengeful, vengeful_sd, established, collapsed = figures
    references = [
        Reference("boldness", bold, bold_sd, n),
        Reference("vengefulness", vengeful, vengeful_sd, n),
        _share("established", established, n),
        _share("collapsed", collapsed, n),
    ]
    return Study("metanorms", name, parameters, runs, references)


def _one(model: str, name: str, runs: int, reference: Reference, **parameters: Any) -> Study:
    return Study(model, name, parameters, runs, [reference])


LEADING_EIGHT = {
    "l1": ("GBGGGBGB", "CDCC"),
    "l2": ("GBBGGBGB", "CDCC"),
    "simple_standing": ("GBGGGBGG", "CDCD"),
    "l4": ("GBGGGBBG", "CDCD"),
    "l5": ("GBBGGBGG", "CDCD"),
    "stern_judging": ("GBBGGBBG", "CDCD"),
    "l7": ("GBGGGBBB", "CDCD"),
    "l8": ("GBBGGBBB", "CDCD"),
}
EXACT_COOPERATION = Reference("cooperation", 0.997, 0, inf, tolerance=0.0005)
# A run's mean is over 5,000 donations, of which about 15 fail, so it varies by about 0.001.
_ONE_FILES_COOPERATION = replace(EXACT_COOPERATION, tolerance=0.005)
POOLED_COOPERATION = replace(EXACT_COOPERATION, tolerance=0.002)
SLOPE = 1.31
_NO_END = 1_000_000
# The reference gives none. Each of 100 pairs gets 4, or 5 less if just one of them strays.
_PAYOFF_SD = 5 * sqrt(0.095 * 0.905 / 100)

STUDIES = [
    _axelrod(
        "norms, generation 100",
        300,
        2000,
        (0.268, 0.324, 0.286, 0.218, 0.029, 0.150),
        metanorms=False,
    ),
    _axelrod(
        "norms, generation 1000",
        100,
        1000,
        (0.943, 0.155, 0.022, 0.070, 0.003, 0.958),
        metanorms=False,
        generations=1000,
    ),
    _axelrod("metanorms, generation 100", 300, 2000, (0.030, 0.039, 0.842, 0.102, 0.891, 0.001)),
    _axelrod(
        "meta payoffs / 10, generation 1000",
        40,
        200,
        (0.897, 0.248, 0.040, 0.105, 0.0, 0.905),
        meta_scale=0.1,
        generations=1000,
    ),
    Study(
        "metanorms",
        "first collapse, mutation 0.001",
        {"mutation": 0.001, "until": "collapsed", "generations": _NO_END},
        20,
        [Reference("time", 5776, 5802, 200)],
        slow=True,
    ),
    *(
        _one(
            "metanorms",
            f"observers' {error} {rate:g}",
            120,
            _share("established", share, 200),
            **{error: rate},
        )
        for error, rate, share in (
            ("miss", 0.2, 0.86),
            ("miss", 0.5, 0.58),
            ("false_alarm", 0.01, 0.245),
            ("false_alarm", 0.05, 0.025),
        )
    ),
    *(
        _one(
            "naming_game",
            f"{agents} agents",
            runs,
            Reference("interactions", *figures),
            agents=agents,
        )
        for agents, runs, figures in (
            (24, 400, (365, 117, 1000)),
            (100, 300, (2491, 569, 4000)),
            (1000, 40, (49682, 7208, 1000)),
        )
    ),
    *(
        _one(
            "naming_game",
            f"Xie, {count} committed",
            120,
            Reference("time", mean, sd, inf),
            variant="xie",
            committed=count / 100,
            steps=_NO_END,
        )
        for count, mean, sd in ((8, 486.14, 452.05), (10, 74.17, 44.74), (15, 24.25, 5.47))
    ),
    *(
        _one(
            "naming_game",
            f"Centola, {share:.0%} committed",
            12,
            _share("tipped", tipped, 12),
            variant="centola",
            agents=200,
            committed=share,
        )
        for share, tipped in ((0.23, 0), (0.24, 1))
    ),
    Study(
        "social_learning",
        "coordination",
        {},
        200,
        [Reference("time", 127.7, 41.1, 2000), Reference("first convention", 0.5, 0.5, inf)],
    ),
    _one(
        "social_learning",
        "coordination, iteration 1000",
        32,
        Reference("payoff", 3.52, _PAYOFF_SD, inf, tolerance=0.005),
        until="end",
    ),
    Study(
        "social_learning",
        "intersection",
        {"game": "intersection"},
        60,
        [Reference("time", 439, 46, 200), Reference("first convention", 0.5, 0.5, inf)],
    ),
    Study(
        "social_learning",
        "intersection, learning rate 0.5",
        {"game": "intersection", "learning_rate": 0.5, "iterations": 3000},
        4,
        [Reference("converged", 0, 0, inf)],
        slow=True,
    ),
    *(
        _one("reputation", name, 4, _ONE_FILES_COOPERATION, norms=f"assessment/{name}", steps=100)
        for name in LEADING_EIGHT
    ),
]
