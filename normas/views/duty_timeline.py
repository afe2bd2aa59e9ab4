"""Draw each duty as a bar from its opening to its end, and each other outcome as a dot."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from normas.norms.clock import Clock
from normas.norms.duties import Duty
from normas.norms.outcome import Outcome
from normas.views.displays import COLOURS
from normas.views.figures import new_figure, plain

_OPEN = "still open"
_MOST_ROWS = 40


class Span(NamedTuple):
    """One row of the timeline. An outcome that is no duty's ends where it begins."""

    agent: Any
    norm: str
    kind: str
    begins: int
    ends: int
    deadline: int | None


def spans(outcomes: Sequence[Outcome], duties: Sequence[Duty], last: int) -> list[Span]:
    """The rows in the order of their beginnings. `duties` are still open at the step `last`."""
    found = [Span(d.agent, d.norm, _OPEN, d.opened, last, d.deadline) for d in duties]
    for outcome in outcomes:
        ends = outcome.step or 0
        opened = [reason.term.args for reason in outcome.reasons if reason.kind == "opened"]
        begins, due = opened[0] if opened else (ends, None)
        deadline = due if isinstance(due, int) else None
        found.append(Span(outcome.agent, outcome.norm, outcome.kind, begins, ends, deadline))
    return sorted(found, key=lambda span: (span.begins, str(span.agent), span.norm))


def duty_figure(
    outcomes: Sequence[Outcome], duties: Sequence[Duty], last: int, clock: Clock | None
) -> Figure:
    """The first rows of `spans`, coloured by how each ended."""
    every = spans(outcomes, duties, last)
    rows = every[:_MOST_ROWS]
    figure = new_figure(1.3 + 0.32 * len(rows), 7)
    axes = figure.add_subplot()
    legend = {}
    for row, span in enumerate(rows):
        colour = COLOURS.get(span.kind, "#888888")
        axes.hlines(row, span.begins, span.ends, colour, linewidth=5, alpha=0.5)
        marker = ">" if span.kind == _OPEN else "o"
        (legend[span.kind],) = axes.plot(span.ends, row, marker, color=colour, markersize=8)
        if span.deadline is not None:
            (legend["deadline"],) = axes.plot(span.deadline, row, "k|", markersize=16)
    axes.set_yticks(range(len(rows)), [plain(f"{span.agent}: {span.norm}")[:40] for span in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(4 if clock else 10, integer=True, min_n_ticks=1))
    if clock:
        axes.xaxis.set_major_formatter(lambda step, _: str(clock.written(round(step))))
    left_out = f" (the first {len(rows)} of {len(every):,} rows)" * (len(every) > len(rows))
    axes.set_xlabel(("time" if clock else "step") + left_out)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(legend.values(), legend, loc="outside upper center", ncols=5, frameon=False)
    return figure
