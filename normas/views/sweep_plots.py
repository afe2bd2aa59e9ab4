"""A sweep's measures, with their 95% intervals."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from normas.storage.tables import setting_text
from normas.views.figures import new_figure, plain

_LINES = ("-", "--", ":", "-.")


def _legend(setting: Mapping[str, Any]) -> str:
    return plain(", ".join(f"{name} = {setting_text(value)}" for name, value in setting.items()))


def _finish(figure: Figure, axes: Axes, measure: str, labelled: bool, notice: str | None) -> Figure:
    if notice:
        axes.set_title(textwrap.fill(plain(notice), 90), color="tab:red", fontsize="small")
    axes.set_ylabel(f"{plain(measure)}\n(mean and 95% interval)")
    axes.spines[["top", "right"]].set_visible(False)
    if labelled:
        figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize="small")
    return figure


def time_figure(
    curves: Sequence[tuple[Mapping[str, Any], pd.DataFrame]], measure: str, notice: str | None
) -> Figure:
    """A line for each setting, from its table of `mean`, `low` and `high` by step."""
    figure = new_figure(3.6 + 0.1 * len(curves))
    axes = figure.add_subplot()
    for index, (setting, curve) in enumerate(curves):
        if len(curve):
            (line,) = axes.plot(curve["mean"], _LINES[index // 10 % 4], label=_legend(setting))
            colour = line.get_color()
            axes.fill_between(curve.index, curve.low, curve.high, color=colour, alpha=0.2, lw=0)
    axes.set_xlabel("step")
    return _finish(figure, axes, measure, len(curves) > 1, notice)


def final_figure(
    settings: pd.DataFrame,
    summary: pd.DataFrame,
    measure: str,
    over: str | None,
    notice: str | None,
) -> Figure:
    """Both tables have a row for each setting. A point is hollow if some runs were censored."""
    others = [str(name) for name in settings if name != over]
    groups = settings.groupby(others, sort=False, dropna=False) if others else [((), settings)]
    figure = new_figure(3.6 + 0.1 * len(groups))
    axes = figure.add_subplot()
    numeric = bool(over) and settings[over].dtype.kind in "iuf" and settings[over].notna().all()
    for index, (values, group) in enumerate(groups):
        group = group.sort_values(str(over)) if numeric else group
        rows = summary.loc[group.index]
        shift = 0.1 * (index - (len(groups) - 1) / 2) / max(1, len(groups) / 6)
        x = group[over].to_numpy() if numeric else np.arange(len(rows)) + shift
        errors = np.abs([rows["mean"] - rows.low, rows.high - rows["mean"]])
        legend = _legend(dict(zip(others, values, strict=True)))
        bars = axes.errorbar(
            x, rows["mean"], errors, fmt="o-" if numeric else "o", capsize=3, label=legend
        )
        cut, colour = rows.censored.to_numpy() > 0, bars[0].get_color()
        axes.plot(x[cut], rows["mean"][cut], "o", color=colour, markerfacecolor="white", zorder=3)
        if not numeric:
            ticks = [plain(setting_text(value)) for value in group[over]] if over else [""]
            axes.set_xticks(range(len(rows)), ticks)
            axes.set_xlim(-0.5, len(rows) - 0.5)
    hollow = " (hollow: some runs were censored)" if summary.censored.any() else ""
    axes.set_xlabel(plain(over or "") + hollow)
    if numeric and settings[over].dtype.kind in "iu":
        axes.locator_params("x", integer=True)
    return _finish(figure, axes, measure, bool(others), notice)
