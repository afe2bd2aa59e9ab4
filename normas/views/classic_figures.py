"""The classic figures of each replicated model."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from normas.experiments.references import LEADING_EIGHT
from normas.experiments.replicate import Replication, Sample
from normas.views.figures import new_figure, plain


def classic_figures(done: Replication) -> dict[str, Figure]:
    """A figure for each model."""
    drawers = {
        "metanorms": _metanorms,
        "naming_game": _naming_game,
        "social_learning": _social_learning,
        "reputation": _reputation,
    }
    figures = {name: draw(done) for name, draw in drawers.items()}
    for figure in figures.values():
        for axes in figure.axes:
            axes.spines[["top", "right"]].set_visible(False)
            if axes.get_legend_handles_labels()[0]:
                axes.legend(frameon=False, fontsize="small")
    return figures


def _mean_curve(sample: Sample, measure: str) -> "pd.Series[float]":
    """A run that has stopped keeps its last value."""
    return (
        pd.DataFrame(
            {run: pd.Series(own[measure], dtype=float) for run, own in enumerate(sample.series)}
        )
        .ffill()
        .mean(axis=1)
    )


def _named(done: Replication, part: str) -> list[Sample]:
    return [sample for name, sample in done.samples.items() if part in name]


def _metanorms(done: Replication) -> Figure:
    figure = new_figure(6.6, 9)
    ends, paths, first, errors = figure.subplots(2, 2).flat
    jitter = np.random.default_rng(0)
    for axes, name in ((ends, "norms, generation 100"), (paths, "metanorms, generation 100")):
        points = done.samples[name].results[["boldness", "vengefulness"]].to_numpy()
        axes.scatter(*(points + jitter.normal(0, 0.004, points.shape)).T, s=9, alpha=0.5)
        for corner, size, colour, text in (
            ((0, 5 / 7), 2 / 7, "tab:green", "established"),
            ((6 / 7, 0), 1 / 7, "tab:red", "collapsed"),
        ):
            axes.add_patch(Rectangle(corner, size, size, color=colour, alpha=0.15, label=text))
        axes.set(title=f"Each run: {name}", xlabel="boldness", ylabel="vengefulness")
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    for name, colour in (
        ("norms, generation 1000", "C0"),
        ("meta payoffs / 10, generation 1000", "C1"),
    ):
        for measure, style in (("boldness", "-"), ("vengefulness", "--")):
            label = f"{measure}, {name.partition(',')[0]}"
            first.plot(_mean_curve(done.samples[name], measure), style, color=colour, label=label)
    first.set(
        title="In the long run the norm collapses", xlabel="generation", ylabel="mean", ylim=(0, 1)
    )
    for sample in [done.samples["metanorms, generation 100"], *_named(done, "observers")]:
        label = (
            plain(sample.study.name.removeprefix("observers' "))
            if sample.study.parameters
            else "no error"
        )
        errors.plot(_mean_curve(sample, "established"), label=label)
    errors.set(
        title="Observers' errors",
        xlabel="generation",
        ylabel="runs with the norm established",
        ylim=(0, 1.6),
    )
    errors.set_yticks(np.linspace(0, 1, 6))
    return figure


def _against_reference(axes: Axes, x: Iterable[float], samples: list[Sample]) -> None:
    places, references = list(x), [sample.study.references[0] for sample in samples]
    values = [s.results[r.result] for s, r in zip(samples, references, strict=True)]
    errors = [1.96 * each.std() / len(each) ** 0.5 for each in values]
    axes.errorbar(
        places, [each.mean() for each in values], errors, fmt="o-", label="ours, with 95% interval"
    )
    axes.plot(places, [each.mean for each in references], "kx", label="reference", zorder=3)
    axes.set_yscale("log")


def _naming_game(done: Replication) -> Figure:
    figure = new_figure(6.6, 9)
    course, scaling, xie, centola = figure.subplots(2, 2).flat
    largest = done.samples["1000 agents"]
    words = _mean_curve(largest, "words")
    course.plot(words / words.max(), label=f"distinct words, of {words.max():.0f} at most")
    course.plot(_mean_curve(largest, "success"), label="successful interactions")
    course.set(title="1000 agents", xlabel="interactions an agent", ylabel="share", ylim=(0, 1.25))
    sized = _named(done, " agents")
    _against_reference(scaling, (each.study.parameters["agents"] for each in sized), sized)
    scaling.set(title="Time to consensus", xscale="log", xlabel="agents", ylabel="interactions")
    zealous = _named(done, "Xie")
    _against_reference(xie, (each.study.parameters["committed"] for each in zealous), zealous)
    xie.axvline(0.0979, color="grey", linestyle=":", label="mean-field threshold")
    xie.set(
        title="After Xie, 100 agents",
        xlabel="share committed",
        ylabel="interactions an agent until consensus",
    )
    for sample, colour in zip(_named(done, "Centola"), ("C0", "C1"), strict=True):
        for run, series in enumerate(sample.series):
            label = None if run else sample.study.name.removeprefix("Centola, ")
            centola.plot(series["adoption"], color=colour, linewidth=0.8, alpha=0.7, label=label)
    centola.set(
        title="After Centola: each run",
        xlabel="interactions an agent",
        ylabel="others who say the new word",
    )
    return figure


def _social_learning(done: Replication) -> Figure:
    figure = new_figure(3.4, 9)
    payoff, consensus = figure.subplots(1, 2)
    payoff.plot(_mean_curve(done.samples["coordination, iteration 1000"], "payoff"), label="ours")
    payoff.axhline(3.52, color="grey", linestyle=":", label="reference, at the end")
    payoff.set(title="Choosing a side of the road", xlabel="iteration", ylabel="mean payoff")
    for name, colour in (("coordination", "C0"), ("intersection", "C1")):
        for run, series in enumerate(done.samples[name].series[:20]):
            consensus.plot(
                series["consensus"],
                color=colour,
                linewidth=0.7,
                alpha=0.6,
                label=None if run else name,
            )
    consensus.set(
        title="Each run, until 90% agree",
        xlabel="iteration",
        ylabel="share with the leading convention",
    )
    return figure


def _reputation(done: Replication) -> Figure:
    figure = new_figure(3.6, 9)
    search, simulated = figure.subplots(1, 2)
    for leading, label, size in (
        (False, "other pairs with a good majority", 8),
        (True, "the leading eight", 60),
    ):
        pairs = [p for p in done.pairs if p.good > 0.5 and p.is_leading == leading]
        search.scatter(
            [p.cooperation for p in pairs], [p.margin for p in pairs], size, alpha=0.5, label=label
        )
    search.axhline(0, color="grey", linestyle=":")
    search.set_yscale("symlog", linthresh=1e-7)
    search.set(
        title="Stable above the line",
        xlabel="cooperation",
        ylabel="payoff over the best mutant",
        ylim=(-3, 1e3),
    )
    search.set_yticks([-1, -1e-3, -1e-6, 0, 1e-6, 1e-3, 1])
    for place, name in enumerate(LEADING_EIGHT):
        values = done.samples[name].results.cooperation
        simulated.plot(values, [place] * len(values), "o", color="C1", alpha=0.6)
    simulated.axvline(0.997, color="grey", linestyle=":")
    simulated.set_yticks(
        range(len(LEADING_EIGHT)), [plain(name).capitalize() for name in LEADING_EIGHT]
    )
    simulated.locator_params(axis="x", nbins=5)
    simulated.set(title="Each run of the rule files", xlabel="cooperation")
    return figure
