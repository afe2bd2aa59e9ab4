"""A sweep's folder: its records, and the tables that are made from them."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from normas.errors import NormasError
from normas.experiments.sweeps.plan import Plan
from normas.experiments.sweeps.worker import CENSORED, Record
from normas.storage.files import write_over
from normas.storage.journal import Journal

FORMAT, VERSION = "normas.sweep", 1
BOOKKEEPING = ("run", "replicate", "seed", "status", "censored", "error")
_FIELDS = {"run", "status", "error", "results", "series"}


def records(journal: Journal, plan: Plan) -> Iterator[Record]:
    for place, record in journal.read():
        if not (
            isinstance(record, dict)
            and record.keys() == _FIELDS
            and record["run"] in range(len(plan))
        ):
            raise NormasError(f"{place}: not a run of this sweep; delete that line")
        yield record


def write_tables(folder: Path, plan: Plan, journal: Journal) -> None:
    rows, series = {}, {}
    for record in records(journal, plan):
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
