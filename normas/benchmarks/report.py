"""A benchmark's results as a table and as a page."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from normas.benchmarks.runner import Run
from normas.benchmarks.suite import Item, Record
from normas.storage.tables import aligned

_ITEMS_SHOWN = 1_000


@dataclass(frozen=True)
class Benchmark:
    """A finished benchmark.

    Attributes:
        results: A dict for each method, as `--json` writes them.
        notes: What to know when reading the figures. Any `notice` is the first.
        report: The path of the HTML report.
        notice: Says that some answers failed, if any did.
    """

    results: list[dict[str, Any]]
    notes: tuple[str, ...]
    report: Path
    notice: str | None = None

    def table(self) -> pd.DataFrame:
        """Tabulate the figures.

        Returns:
            A row for each method.

        Examples:
            >>> import normas
            >>> float(normas.bench("stories", model="oracle", limit=6).table().accuracy["hybrid"])
            1.0
        """
        rows = [
            {"method": r["method"], "n": r["n"], **r["metrics"]}
            | {name: r[name] for name in ("questions", "seconds")}
            for r in self.results
        ]
        return pd.DataFrame(rows).set_index("method")

    def _rows(self) -> list[list[str]]:
        shown = [name for name in _metrics(self.results) if name != "accuracy"]
        rows = [["method", "n", "accuracy", *shown, "questions", "seconds"]]
        for result in self.results:
            figures = [_figure(result, name) for name in ("accuracy", *shown)]
            counts = f"{result['questions']:,}", f"{result['seconds']:,.0f}"
            rows.append([result["method"], f"{result['n']:,}", *figures, *counts])
        rows[0] = [name.replace("_", " ") for name in rows[0]]
        return rows

    def _remarks(self) -> list[str]:
        return [*_comparisons(self.results), "Brackets hold 95% intervals."]

    def __str__(self) -> str:
        heading = [self.notice, ""] if self.notice else []
        return "\n".join([*heading, aligned(self._rows()), "", *self._remarks()])

    def footnotes(self) -> list[str]:
        """What goes under the table: the notes but for the notice, and where the report is."""
        return [*(note for note in self.notes if note != self.notice), f"Report: {self.report}"]

    def _repr_html_(self) -> str:
        from normas.views.displays import html

        header, *rows = self._rows()
        notes = [*self._remarks(), *self.footnotes()]
        heading = html("card", "undetermined", self.notice) if self.notice else ""
        return heading + html("table", self.results[0]["suite"], header, rows, notes)


def constant_methods(run: Run) -> Iterator[str]:
    """A note on each method that gave one answer throughout. It scores like a coin."""
    for method in run.suite.methods:
        records = run.records[method]
        answers, truths = ({str(getattr(r, f)) for r in records} for f in ("answers", "truths"))
        if len(answers) == 1 < len(truths):
            yield f"The method {method} gave every item the same answer."


def _metrics(results: list[dict[str, Any]]) -> list[str]:
    names = results[0]["metrics"]
    return [name for name in names if any(r["metrics"][name] is not None for r in results)]


def _figure(result: dict[str, Any], name: str) -> str:
    value, interval = result["metrics"][name], result["intervals"][name]
    if value is None:
        return "-"
    if count := result.get("counts", {}).get(name):
        return "{}/{} ({:.2f} to {:.2f})".format(*count, *interval)
    return f"{value:.2f}" + (" ({:.2f} to {:.2f})".format(*interval) if interval else "")


def _comparisons(results: list[dict[str, Any]]) -> list[str]:
    return [
        f"{result['method']} minus {other}: {test['difference']:+.2f} in balanced accuracy "
        + "({:+.2f} to {:+.2f}), ".format(*test["interval"])
        + f"p = {test['p']:.4f}"
        for result in results
        for other, test in result.get("against", {}).items()
    ]


def _mistakes(run: Run) -> Iterator[tuple[Item, list[Record]]]:
    for index, item in enumerate(run.items):
        records = [run.records[method][index] for method in run.suite.methods]
        if any(r.answers.get(q.name) != q.truth for r in records for q in item.queries):
            yield item, records


def render(run: Run) -> str:
    """The report, as HTML."""
    from normas.views.pages import page_templates

    mistakes = list(_mistakes(run))
    return (
        page_templates("normas.benchmarks")
        .get_template("bench.html")
        .render(
            notice=run.notice,
            manifest=run.manifest,
            results=run.results,
            metrics=_metrics(run.results),
            figure=_figure,
            constant=list(constant_methods(run)),
            comparisons=_comparisons(run.results),
            mistakes=mistakes[:_ITEMS_SHOWN],
            left_out=max(0, len(mistakes) - _ITEMS_SHOWN),
            items=len(run.items),
        )
    )
