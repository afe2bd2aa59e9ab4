"""Run a benchmark, and write its results and report."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from normas.benchmarks.catalogue import build_suite
from normas.benchmarks.runner import FORMAT, VERSION, Run, run_suite
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Item, Record
from normas.display import html
from normas.errors import NormasError
from normas.norms.rule_set import Norms
from normas.perception.questions import Backend
from normas.storage.files import write_over
from normas.storage.tables import aligned
from normas.views.pages import templates

_ITEMS_SHOWN = 1_000
_OPTIONS = (
    "base_url concurrency timeout yes no shortlist cache offline max_calls max_tokens progress"
)


@dataclass(frozen=True)
class Benchmark:
    """A finished benchmark. `results` has a dict for each method, as `--json` writes them."""

    results: list[dict[str, Any]]
    notes: tuple[str, ...]
    report: Path

    def table(self) -> pd.DataFrame:
        """A row for each method."""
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
        return "\n".join([aligned(self._rows()), "", *self._remarks()])

    def _repr_html_(self) -> str:
        header, *rows = self._rows()
        notes = [*self._remarks(), *self.notes, f"Report: {self.report}"]
        return html("table", self.results[0]["suite"], header, rows, notes)


def bench(
    suite: str | os.PathLike[str] | Norms,
    *,
    data: str | os.PathLike[str] | None = None,
    model: str | Backend = "local",
    limit: int | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    judge: str | Backend | None = None,
    judge_base_url: str | None = None,
    guard: str | Backend | None = None,
    retrieval: str | os.PathLike[str] | None = None,
    say: Callable[[str], None] = lambda _: None,
    **options: Any,
) -> Benchmark:
    """Measure the hybrid against the same model alone. The same call resumes a run.

    Args:
        suite: The name of a suite, or a rule set of your own.
        data: The publisher's data, or your own scenes file.
        model: As for `normas.perceiver`. For `social`, and with a judge, it is a chat model.
        limit: Take a sample of this many items.
        seed: For the sample, the folds and the intervals.
        out: The folder for the records and the report. By default, one under `runs`.
        judge: For `casa`: follow its own protocol, with this chat model as the judge.
        judge_base_url: The judge's server, if it is not the model's.
        guard: The perceiver of that protocol's guard.
        retrieval: For `social`: a folder of texts, `wikipedia`, or a wiki's api.php.
        say: Called with each line of progress.
        **options: Those of `normas.perceiver`, but for `calibration` and `record`.
    """
    if unknown := [name for name in options if name not in _OPTIONS.split()]:
        raise NormasError(f"bench has no option {unknown[0]}")
    if (limit is not None and limit < 1) or seed < 0:
        raise NormasError("the limit must be at least 1, and the seed at least 0")
    source = None if retrieval is None else os.fspath(retrieval)
    path = None if data is None else Path(data)
    setup = Setup(path, model, seed, judge, judge_base_url, guard, source, options)
    name, built = build_suite(suite, setup)
    try:
        run = run_suite(name, built, setup, limit, None if out is None else Path(out), say)
    finally:
        for role, asker in setup.askers.items():
            if asker.usage.questions:
                say(f"The {role}: {asker.usage}")
    stored = {"format": FORMAT, "version": VERSION, "results": run.results}
    write_over(run.folder / "results.json", json.dumps(stored, indent=1))
    write_over(run.folder / "report.html", _render(run))
    return Benchmark(run.results, (*built.notes, *_constant(run)), run.folder / "report.html")


def _constant(run: Run) -> Iterator[str]:
    """Such a method scores like a coin, and its interval has no width."""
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


def _render(run: Run) -> str:
    mistakes = list(_mistakes(run))
    return (
        templates()
        .get_template("bench.html")
        .render(
            manifest=run.manifest,
            results=run.results,
            metrics=_metrics(run.results),
            figure=_figure,
            constant=list(_constant(run)),
            comparisons=_comparisons(run.results),
            mistakes=mistakes[:_ITEMS_SHOWN],
            left_out=max(0, len(mistakes) - _ITEMS_SHOWN),
            items=len(run.items),
        )
    )
