"""Figures, drawn without pyplot so that a notebook's own state is left alone."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from normas.views.figures import new_figure, plain

TOO_FEW, NOT_UPHELD = "missed: too few accusers", "missed: not upheld"
_POINTS = 40
_RESULTS = {
    "sanctioned": ("rightly sanctioned", "#4c78a8"),
    "wrongful": ("wrongful: the actor was innocent", "#d62728"),
    "missed: tolerated": ("missed: witnesses stayed silent", "#f2a541"),
    TOO_FEW: ("missed: too few accusers", "#8c564b"),
    NOT_UPHELD: ("missed: the accusation was not upheld", "#17becf"),
    "undetermined": ("undetermined: the reader could not tell", "#bcbd22"),
    "missed: misread": ("missed: witnesses saw no violation", "#8e6bbf"),
    "missed: unseen": ("missed: no witness", "#999999"),
}
_FEW_POINTS = 30
_NUMBERED_CHANGES = 8


def _periods(steps: "pd.Series[int]") -> "tuple[pd.Series[int], int]":
    """The last step of each step's period, and the periods' length."""
    last = int(steps.max()) if len(steps) else 1
    length = max(1, round(last / _POINTS))
    return (((steps - 1) // length + 1) * length).clip(upper=last), length


def mark_changes(figure: Figure, steps: Sequence[int]) -> None:
    """Mark each change of the norms on every panel, with its number in the report's list.

    Many changes get a tick each instead, since lines and numbers would hide the curves.
    """
    numbers = defaultdict(list)
    for number, step in enumerate(steps, 1):
        numbers[step].append(number)
    few = len(numbers) <= _NUMBERED_CHANGES
    for axes in figure.axes if steps else ():
        edge = axes.get_xaxis_transform()
        style = {"color": "#666666", "linewidth": 0.8, "linestyle": ":" if few else "-"}
        axes.vlines(list(numbers), 0 if few else 0.96, 1, transform=edge, **style)  # type: ignore[arg-type]
        for step, (first, *more) in numbers.items() if few else ():
            label = f" {first}-{more[-1]}" if more else f" {first}"
            axes.text(step, 0.02, label, transform=edge, color="#666666", fontsize=8)


def _step_label(period: int) -> str:
    return "step" if period == 1 else f"step (in periods of {period})"


def compliance_figure(compliance: pd.DataFrame) -> Figure:
    """The share of acts that kept each norm, over time."""
    figure = new_figure()
    axes = figure.add_subplot()
    compliance = compliance.reset_index(drop=True)
    period, length = _periods(compliance.step)
    for norm, rows in compliance.assign(period=period).groupby("norm"):
        sums = rows.groupby("period")[["kept", "acts"]].sum()
        axes.plot(
            sums.index,
            sums.kept / sums.acts,
            label=plain(norm),
            marker="." if len(sums) < 3 else "",
        )
    axes.set(xlabel=_step_label(length), ylabel="acts that kept the norm", ylim=(0, 1.02))
    axes.set_xlim(left=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    if len(compliance):
        figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def sanctions_figure(events: pd.DataFrame) -> Figure:
    """Right, wrongful and missed sanctions, as shares of all acts over time."""
    figure = new_figure(3.9)
    axes = figure.add_subplot()
    period, length = _periods(events.step)
    for result, (label, colour) in _RESULTS.items():
        happened = events.result == result
        shares = happened.groupby(period).mean()
        if happened.any() or result in ("sanctioned", "wrongful"):
            axes.plot(shares.index, shares, label=f"{label} ({happened.sum():,})", color=colour)
    axes.set(xlabel=_step_label(length), ylabel="share of all acts")
    axes.set_xlim(left=0)
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


def series_figure(curves: pd.DataFrame, width: float = 7.5) -> Figure:
    """A panel for each measure. Its axis spans 0 to 1 only if the measure uses much of that."""
    columns = min(2, max(1, curves.shape[1] - 1))
    rows = -(-curves.shape[1] // columns)
    figure = new_figure(max(3.2, 2.1 * rows), width)
    for place, (name, values) in enumerate(curves.items()):
        is_alone = place == curves.shape[1] - 1 and place % columns == 0
        cells = (place + 1, place + columns) if is_alone else place + 1
        axes, known = figure.add_subplot(rows, columns, cells), values.dropna()
        axes.plot(known, linewidth=1.2, marker="." if len(known) < _FEW_POINTS else "")
        axes.set(title=plain(name), xlabel=curves.index.name)
        axes.locator_params("x", integer=True, min_n_ticks=1)
        if known.min() >= 0 and (0.25 < known.max() <= 1 or known.max() == 0):
            axes.set_ylim(-0.02, 1.03)
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def reliability_figure(truths: list[bool], curves: dict[str, list[float]]) -> Figure:
    """How often claims were true, by the probability that was given to them."""
    from normas.experiments.statistics import Rate

    figure = new_figure(5.2, 5.2)
    axes = figure.add_subplot()
    axes.plot([0, 1], [0, 1], color="#999999", linestyle=":")
    for label, probabilities in curves.items():
        table = pd.DataFrame({"given": probabilities, "true": truths})
        bins = [rows for _, rows in table.groupby(np.minimum(table.given * 5, 4).astype(int))]
        shares = np.array([rows.true.mean() for rows in bins])
        bounds = np.array([Rate(int(rows.true.sum()), len(rows)).interval() for rows in bins])
        given = [rows.given.mean() for rows in bins]
        axes.errorbar(given, shares, abs(bounds.T - shares), marker="o", capsize=3, label=label)
    axes.set(xlabel="probability given", ylabel="share that was true, with 95% interval")
    axes.set_title(f"Reliability over {len(truths):,} claims")
    axes.spines[["top", "right"]].set_visible(False)
    if curves:
        axes.legend(frameon=False, loc="upper left")
    return figure
