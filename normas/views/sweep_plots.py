"""A sweep's measures, with their 95% intervals."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from normas.experiments.measures import mean_interval
from normas.storage.tables import setting_text
from normas.views.plots import new_figure, plain

_POINTS = 300
_LINES = ("-", "--", ":", "-.")


def _legend(setting: Mapping[str, Any]) -> str:
    return plain(", ".join(f"{name} = {setting_text(value)}" for name, value in setting.items()))


def _finish(figure: Figure, axes: Axes, measure: str, labelled: bool) -> Figure:
    axes.set_ylabel(f"{plain(measure)}\n(mean and 95% interval)")
    axes.spines[["top", "right"]].set_visible(False)
    if labelled:
        figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize="small")
    return figure


def time_figure(
    series: pd.DataFrame, measure: str, groups: Sequence[tuple[Mapping[str, Any], "pd.Series[int]"]]
) -> Figure:
    """A run that has stopped keeps its last value. Leaving it out would bias the mean."""
    figure = new_figure(3.6 + 0.1 * len(groups))
    axes = figure.add_subplot()
    steps = np.unique(series.step)
    shown = steps[np.unique(np.linspace(0, len(steps) - 1, _POINTS).astype(int))]
    own = series[series.step.isin(shown)].pivot(index="step", columns="run", values=measure)
    ends = series.groupby("run").tail(1).set_index("run")
    for run in ends.index[ends.step < shown[-1]]:
        own.loc[own.index > ends.step[run], run] = ends[measure][run]
    for index, (setting, runs) in enumerate(groups):
        values = own.loc[:, own.columns.isin(runs)]
        if values.shape[1]:
            mean, low, high = np.array(
                [mean_interval(row.convert_dtypes()) for _, row in values.iterrows()]
            ).T
            (line,) = axes.plot(own.index, mean, _LINES[index // 10 % 4], label=_legend(setting))
            axes.fill_between(own.index, low, high, color=line.get_color(), alpha=0.2, linewidth=0)
    axes.set_xlabel("step")
    return _finish(figure, axes, measure, len(groups) > 1)


def final_figure(
    summary: pd.DataFrame, measure: str, over: str | None, varied: Sequence[str]
) -> Figure:
    """A point is hollow if some of its runs were censored."""
    others = [name for name in varied if name != over]
    groups = list(summary.groupby(others, sort=False, dropna=False)) if others else [((), summary)]
    figure = new_figure(3.6 + 0.1 * len(groups))
    axes = figure.add_subplot()
    numeric = bool(over) and summary[over].dtype.kind in "iuf" and summary[over].notna().all()
    for index, (values, rows) in enumerate(groups):
        rows = rows.sort_values(str(over)) if numeric else rows
        shift = 0.1 * (index - (len(groups) - 1) / 2) / max(1, len(groups) / 6)
        x = rows[over].to_numpy() if numeric else np.arange(len(rows)) + shift
        errors = np.abs([rows["mean"] - rows.low, rows.high - rows["mean"]])
        legend = _legend(dict(zip(others, values, strict=True)))
        bars = axes.errorbar(
            x, rows["mean"], errors, fmt="o-" if numeric else "o", capsize=3, label=legend
        )
        cut, colour = rows.censored.to_numpy() > 0, bars[0].get_color()
        axes.plot(x[cut], rows["mean"][cut], "o", color=colour, markerfacecolor="white", zorder=3)
        if not numeric:
            ticks = [plain(setting_text(value)) for value in rows[over]] if over else [""]
            axes.set_xticks(range(len(rows)), ticks)
            axes.set_xlim(-0.5, len(rows) - 0.5)
    hollow = " (hollow: some runs were censored)" if summary.censored.any() else ""
    axes.set_xlabel(plain(over or "") + hollow)
    if numeric and summary[over].dtype.kind in "iu":
        axes.locator_params("x", integer=True)
    return _finish(figure, axes, measure, bool(others))
