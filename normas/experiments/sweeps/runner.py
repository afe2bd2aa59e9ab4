"""Run what a sweep's folder lacks, and write its tables."""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pandas as pd

from normas.errors import NormasError
from normas.experiments.manifest import perception_of
from normas.experiments.sweeps import executors
from normas.experiments.sweeps.plan import Plan
from normas.experiments.sweeps.worker import CENSORED, FAILED, Record
from normas.experiments.versions import machine, versions
from normas.storage.files import write_over
from normas.storage.journal import Journal, Manifest, digest, resuming

FORMAT, VERSION = "normas.sweep", 1
BOOKKEEPING = ("run", "replicate", "seed", "status", "censored", "error")
_FIELDS = {"run", "status", "error", "results", "series"}
_SECONDS_BETWEEN_REPORTS = 5


def run_plan(
    plan: Plan, out: Path | None, workers: int, scheduler: str | None, say: Callable[[str], None]
) -> Path:
    """Return the folder. A run that failed before is tried again."""
    if clash := set(BOOKKEEPING) & set(plan.columns[0]):
        raise NormasError(f"a parameter cannot be called {clash.pop()}: a column has that name")
    folder = out or Path("runs", f"sweep-{plan.name}-{digest(plan.settings)[:8]}")
    about: dict[str, Any] = {"parameters": list(plan.columns[0]), "rules": plan.rules}
    about |= {"perceivers": list(map(perception_of, plan.perceivers))}
    about |= {"machine": machine(), "versions": versions()}
    manifest = Manifest(format=FORMAT, version=VERSION, settings=plan.settings, about=about)
    with resuming(folder, manifest) as journal:
        done = {record["run"] for record in _records(journal, plan) if record["status"] != FAILED}
        if done:
            say(f"{len(done):,} of {len(plan):,} runs were done before")
        tasks = (task for task in plan.tasks() if task.run not in done)
        count, reported = len(done), time.monotonic()
        if scheduler and count < len(plan):
            batches = executors.on_cluster(tasks, scheduler, say)
        elif workers > 1 and count < len(plan):
            batches = executors.in_pool(tasks, min(workers, len(plan) - count))
        else:
            batches = executors.in_process(tasks)
        with closing(batches):
            for records in batches:
                journal.add(records)
                count += len(records)
                if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    reported = time.monotonic()
                    say(f"{count:,} of {len(plan):,} runs")
        _write_tables(folder, plan, journal)
    return folder


def _records(journal: Journal, plan: Plan) -> Iterator[Record]:
    for place, record in journal.read():
        if not (
            isinstance(record, dict)
            and record.keys() == _FIELDS
            and record["run"] in range(len(plan))
        ):
            raise NormasError(f"{place}: not a run of this sweep; delete that line")
        yield record


def _write_tables(folder: Path, plan: Plan, journal: Journal) -> None:
    rows, series = {}, {}
    for record in _records(journal, plan):
        run = record["run"]
        setting, replicate = divmod(run, len(plan.seeds))
        parameters = plan.columns[setting]
        row = {"run": run, "replicate": replicate, "seed": plan.seeds[replicate], **parameters}
        row |= {"status": record["status"], "censored": record["status"] == CENSORED}
        row["error"] = record["error"]
        for name, value in record["results"].items():
            row[f"final_{name}" if name in row else name] = value
        rows[run] = row
        series[run] = pd.DataFrame(record["series"]).rename(columns={"run": "final_run"})
    order = sorted(rows)
    runs = pd.DataFrame([rows[run] for run in order])
    for name in ("seed", *plan.columns[0]):  # a result that only repeats a parameter
        if (final := f"final_{name}") in runs and (
            runs[final].isna() | (runs[final] == runs[name])
        ).all():
            del runs[final]
    parts = {run: series[run] for run in order if len(series[run])}
    joined = (
        pd.concat(parts, names=["run"]).reset_index("run").reset_index(drop=True)
        if parts
        else pd.DataFrame(columns=["run", "step"])
    )
    # The table of runs comes last, since it is what shows that a sweep is finished.
    for name, table in (("series", joined), ("runs", runs)):
        typed = pd.DataFrame({column: _of_one_type(table[column]) for column in table})
        typed = typed.astype({"error": "string"} if name == "runs" else {})
        typed.to_parquet(data := io.BytesIO(), index=False)
        write_over(folder / f"{name}.parquet", data.getvalue())


def _of_one_type(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Parquet has one type for a column, and a failed run leaves gaps."""
    if column.dtype != object:
        return column
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if kind == "boolean":
        return column.astype("boolean")
    if kind in ("integer", "floating", "mixed-integer-float", "empty"):
        return column.astype(float)
    return column.astype("string")
