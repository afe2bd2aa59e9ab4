"""Figures from records, with intervals and a paired test over whole clusters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from normas.benchmarks.suite import NO, YES, Item, Record

RESAMPLES = 2_000
PERMUTATIONS = 9_999
_AT_ONCE = 100


def marks(items: Sequence[Item], records: Sequence[Record]) -> pd.DataFrame:
    """A row for each question that the method took on. An undetermined answer is wrong."""
    return pd.DataFrame(
        {
            "item": item.id,
            "unit": item.unit,
            "question": query.name,
            "kind": query.kind or query.truth,
            "scored": query.scored,
            "apart": item.apart,
            "right": answer == query.truth,
            "answered": answer is not None,
            "negative": (negative := place == 0 and query.truth == NO == query.default),
            "alarm": negative and answer == YES,
            **{f"by {name}": value for name, value in item.groups.items()},
        }
        for item, record in zip(items, records, strict=True)
        for place, query in enumerate(item.queries)
        for answer in [record.answers.get(query.name)]
    )


def headline(table: pd.DataFrame) -> pd.DataFrame:
    """The rows that count in the suite's figures."""
    return table[table.scored & ~table.apart]


class _Sums:
    """Counts by cluster, so that a resample is one product with its clusters' multiplicities."""

    def __init__(self, table: pd.DataFrame) -> None:
        cells = table.groupby(["unit", "question", "kind"]).right
        sizes = cells.size().unstack(["question", "kind"], fill_value=0)
        self.sizes = sizes.to_numpy(float)
        self.right = cells.sum().unstack(["question", "kind"], fill_value=0).to_numpy(float)
        questions = sizes.columns.get_level_values("question").to_numpy()
        self.of_question = (questions[:, None] == pd.unique(questions)).astype(float)
        flags = table.groupby("unit")[["answered", "alarm", "negative"]].sum()
        self.flags = flags.to_numpy(float)

    def metrics(self, counts: np.ndarray) -> dict[str, np.ndarray]:
        """Each figure for each row of `counts`. Classes and questions with no item drop out."""
        sizes, right = counts @ self.sizes, counts @ self.right
        answered, alarms, negatives = (counts @ self.flags).T
        with np.errstate(invalid="ignore"):
            recalls = np.nan_to_num(right / sizes) @ self.of_question
            by_question = recalls / ((sizes > 0) @ self.of_question)
            return {
                "accuracy": right.sum(1) / sizes.sum(1),
                "balanced_accuracy": np.nanmean(by_question, 1),
                "false_alarm_rate": alarms / negatives,
                "coverage": answered / sizes.sum(1),
            }

    def resampled(self, seed: int) -> dict[str, np.ndarray]:
        """The figures of bootstrap samples, which the same seed draws alike for every method."""
        rng, units = np.random.default_rng(seed), len(self.sizes)
        parts = [
            self.metrics(rng.multinomial(units, np.full(units, 1 / units), _AT_ONCE))
            for _ in range(RESAMPLES // _AT_ONCE)
        ]
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def observed(self) -> dict[str, float]:
        """The figures of the sample itself."""
        return {k: float(v[0]) for k, v in self.metrics(np.ones((1, len(self.sizes)))).items()}

    def shares(self) -> np.ndarray:
        """What each cluster adds to the balanced accuracy."""
        classes = self.of_question @ self.of_question.sum(0)
        weights = 1 / (self.sizes.sum(0) * classes * self.of_question.shape[1])
        return np.asarray(self.right @ weights)


def figures(table: pd.DataFrame, seed: int) -> dict[str, Any]:
    """`n`, `metrics` and their 95% percentile `intervals`."""
    sums = _Sums(table)
    return {
        "n": int(table.item.nunique()),
        "metrics": {name: _rounded(value) for name, value in sums.observed().items()},
        "intervals": {name: _interval(drawn) for name, drawn in sums.resampled(seed).items()},
    }


def breakdown(table: pd.DataFrame, seed: int) -> dict[str, dict[str, Any]]:
    """The figures by question and by each group. Items that stand apart are only in their own."""
    main, apart = headline(table), table[table.apart & table.scored]
    parts: dict[str, dict[str, pd.DataFrame]] = {}
    for column in ["question", *(name for name in table.columns if name.startswith("by "))]:
        rows = table[~table.apart] if column == "question" else main
        own = {str(value): some for value, some in rows.groupby(column, sort=False)}
        for value, some in apart.groupby(column, sort=False):
            own[f"{value} (pictures)" if str(value) in own else str(value)] = some
        if len(own) > 1:
            parts[column.removeprefix("by ")] = own
    return {
        name: {value: figures(rows, seed) for value, rows in own.items()}
        for name, own in parts.items()
    }


def paired(first: pd.DataFrame, second: pd.DataFrame, seed: int) -> dict[str, Any]:
    """The first method's gain in balanced accuracy, with a two-sided sign-flip test by cluster."""
    ours, theirs = _Sums(first), _Sums(second)
    drawn = [sums.resampled(seed)["balanced_accuracy"] for sums in (ours, theirs)]
    gains = ours.shares() - theirs.shares()
    gains, rng = gains[gains != 0], np.random.default_rng(seed)
    flipped = np.array([gains @ rng.choice([-1, 1], len(gains)) for _ in range(PERMUTATIONS)])
    as_large = int((abs(flipped) >= abs(gains.sum()) - 1e-12).sum())
    return {
        "difference": _rounded(gains.sum()),
        "interval": _interval(drawn[0] - drawn[1]),
        "p": _rounded((as_large + 1) / (PERMUTATIONS + 1)),
    }


def _rounded(value: float) -> float | None:
    return None if np.isnan(value) else round(float(value), 4)


def _interval(drawn: np.ndarray) -> list[float | None] | None:
    defined = drawn[~np.isnan(drawn)]
    return list(map(_rounded, np.quantile(defined, [0.025, 0.975]))) if len(defined) else None
