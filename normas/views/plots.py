"""Figures, drawn without pyplot so that a notebook's own state is left alone."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from normas.views.figures import new_figure, plain

_POINTS = 40
_DRAWN_RESIDENTS = 400
_RESULTS = {
    "sanctioned": ("rightly sanctioned", "#4c78a8"),
    "wrongful": ("wrongful: the actor was innocent", "#d62728"),
    "missed: tolerated": ("missed: witnesses stayed silent", "#f2a541"),
    "missed: misread": ("missed: witnesses saw no violation", "#8e6bbf"),
    "missed: unseen": ("missed: no witness", "#999999"),
}
_RATES = {
    "compliance": ("compliance", "#4c78a8"),
    "belief": ("believed required", "#2e9e5b"),
    "wrongful_rate": ("innocent acts sanctioned", "#d62728"),
    "missed_rate": ("violations let off", "#f2a541"),
}
_SMOOTHED_STEPS = 5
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
    period, length = _periods(compliance.step)
    for norm, rows in compliance.groupby("norm"):
        sums = rows.groupby(period)[["kept", "acts"]].sum()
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
        figure.legend(loc="outside right center", frameon=False)
    return figure


def sanctions_figure(events: pd.DataFrame) -> Figure:
    """Right, wrongful and missed sanctions, as shares of all acts over time."""
    figure = new_figure(3.9)
    axes = figure.add_subplot()
    period, length = _periods(events.step)
    for result, (label, colour) in _RESULTS.items():
        happened = events.result == result
        shares = happened.groupby(period).mean()
        if happened.any() or result != "missed: unseen":
            axes.plot(shares.index, shares, label=f"{label} ({happened.sum():,})", color=colour)
    axes.set(xlabel=_step_label(length), ylabel="share of all acts")
    axes.set_xlim(left=0)
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure


@lru_cache(maxsize=4)
def _laid_out(
    graph: "nx.Graph[Any]", nodes: Sequence[Any]
) -> "tuple[nx.Graph[Any], dict[Any, Any]]":
    drawn = graph.subgraph(nodes)
    return drawn, nx.spring_layout(drawn, seed=0, iterations=100)


def network_figure(
    graph: "nx.Graph[int]", residents: pd.DataFrame, marked: Iterable[int] = ()
) -> Figure:
    """Residents by their inclinations to resist temptation and to speak up. Some get a ring."""
    drawn, places = _laid_out(graph, range(_DRAWN_RESIDENTS))
    rows = residents.set_index("resident").loc[list(drawn)]
    figure = new_figure(3.8)
    panels = figure.subplots(1, 2)
    resists = 1 - rows.filter(like="yields_").mean(axis=1)
    for axes, title, values in zip(
        panels, ("resists temptation", "speaks up"), (resists, rows.speaks_up), strict=True
    ):
        nx.draw_networkx_edges(drawn, places, ax=axes, edge_color="#cccccc", width=0.5)
        x, y = np.array([places[node] for node in drawn]).T
        dots = axes.scatter(x, y, c=values, s=18, cmap="viridis_r", vmin=0, vmax=1, zorder=2)
        if ringed := [places[node] for node in marked if node in places]:
            axes.scatter(*np.array(ringed).T, s=90, facecolors="none", edgecolors="#d62728")
        axes.set_title(title)
        axes.set_axis_off()
    figure.colorbar(dots, ax=panels, shrink=0.7, label="probability")
    return figure


def agent_colour(is_marked: bool) -> str:
    """Red or blue, for an agent in a space or a network."""
    return "#d62728" if is_marked else "#4c78a8"


def graph_figure(graph: "nx.Graph[Any]", marked: Container[Any] = ()) -> Figure:
    """A network, or the first nodes of a large one. The marked nodes are red."""
    drawn, places = _laid_out(graph, tuple(islice(graph, _DRAWN_RESIDENTS)))
    figure = new_figure(4.5, 6)
    axes = figure.add_subplot()
    if len(drawn) < len(graph):
        axes.set_xlabel(f"{len(drawn):,} of {len(graph):,} nodes")
    colours = [agent_colour(node in marked) for node in drawn]
    style: dict[str, Any] = {"node_size": 30, "node_color": colours, "edge_color": "#cccccc"}
    nx.draw_networkx(drawn, places, ax=axes, with_labels=False, **style)
    axes.spines[:].set_visible(False)
    return figure


def live_figure(series: pd.DataFrame, changes: Iterable[int]) -> Figure:
    """A town's rates so far, with a line at each step after which a parameter changed."""
    figure = new_figure(3.8, 6)
    axes = figure.add_subplot()
    rates = series[list(_RATES)].astype(float).rolling(_SMOOTHED_STEPS, min_periods=1).mean()
    for name, (label, colour) in _RATES.items():
        axes.plot(series.step, rates[name], label=label, color=colour)
    for step in changes:
        axes.axvline(step, color="#999999", linestyle=":", linewidth=1)
    axes.set(
        xlabel=f"step (means of the last {_SMOOTHED_STEPS})",
        xlim=(0, max(50, len(series))),
        ylim=(-0.02, 1.02),
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def series_figure(series: pd.DataFrame) -> Figure:
    """A panel for each measure of one run that has any values."""
    names = [name for name in series if name != "step" and series[name].notna().any()]
    rows = (len(names) + 1) // 2
    figure = new_figure(2.1 * rows)
    for place, name in enumerate(names, 1):
        axes, values = figure.add_subplot(rows, 2, place), series[name].astype(float)
        axes.plot(series.step, values, linewidth=1.2)
        axes.set(title=plain(name), xlabel="step")
        axes.set_ylim(min(0, values.min()) - 0.02, max(1, values.max()) * 1.03)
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
