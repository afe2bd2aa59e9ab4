"""A sweep's folder: its records, and the tables that are made from them."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import Any

import pandas as pd

from normas.errors import NormasError, warn
from normas.experiments.runs.inputs import file_hash
from normas.experiments.runs.manifest import perception_of
from normas.experiments.runs.recipe import FOLDER as STUDY
from normas.experiments.runs.run import FROM_SUMMARY
from normas.experiments.sweeps.answers import is_for_lack_of_answers, summed_usage
from normas.experiments.sweeps.plan import Plan
from normas.experiments.sweeps.worker import CENSORED, Record
from normas.experiments.versions import machine, versions
from normas.language_models.usage import NoAnswers, total
from normas.storage.files import write_over
from normas.storage.journal import MANIFEST, Journal, Manifest, read_manifest, resuming

FORMAT, VERSION = "normas.sweep", 1
# The table of runs is written last, since it is what shows that a sweep is finished.
TABLES = ("agents", "series", "runs")
BOOKKEEPING = ("run", "replicate", "seed", "status", "censored", "error")
_FIELDS = {"run", "status", "error", "results", "series"}


@contextmanager
def opened(
    folder: Path, plan: Plan, prepared: dict[str, Any], say: Callable[[str], None]
) -> Iterator[Journal]:
    """Begin a folder or take it up. Runs that may come from other code are first set aside.

    However the block ends, the manifest says what the models were asked: in each attempt at a
    run, and each time that the sweep was `prepared`.
    """
    about: dict[str, Any] = {"parameters": list(plan.columns[0]), "rules": plan.rules}
    about |= {"perceivers": list(map(perception_of, plan.perceivers))}
    about |= {"machine": machine(), "versions": versions(), "state": plan.state}
    manifest = Manifest(format=FORMAT, version=VERSION, settings=plan.settings, about=about)
    with resuming(folder, _comparable(folder, manifest)) as journal:
        before = read_manifest(folder, FORMAT, VERSION)
        reason = _reason_to_run_again(before.about, about, plan, journal)
        if reason and journal.path.exists():
            say(f"All runs are made again, since {reason}.")
            say(f"The earlier results are in {_set_aside(folder, journal)}")
        if reason:
            _write_manifest(folder, manifest)
        _note_usage(folder, plan, prepared, journal)
        try:
            yield journal
        finally:
            _note_usage(folder, plan, {}, journal)


def _note_usage(folder: Path, plan: Plan, prepared: dict[str, Any], journal: Journal) -> None:
    manifest = read_manifest(folder, FORMAT, VERSION)
    about = manifest.about
    about["preparation"] = summed_usage([about.get("preparation", {}), prepared])
    of_runs = (record.get("usage", {}) for record in records(journal, plan))
    about["usage"] = summed_usage(chain([about["preparation"]], of_runs))
    for perceiver in about["perceivers"]:
        perceiver["usage"] = about["usage"].get(perceiver["model"], perceiver["usage"])
    _write_manifest(folder, manifest)


def _comparable(folder: Path, manifest: Manifest) -> Manifest:
    """Another release hashes code and values in another way, so its hashes say nothing."""
    if not (folder / MANIFEST).exists():
        return manifest
    before = read_manifest(folder, FORMAT, VERSION)
    if before.about.get("state", {}).get("normas") == manifest.about["state"]["normas"]:
        return manifest
    hashes = {name: before.settings.get(name) for name in ("code_hash", "parameter_hash")}
    return manifest.model_copy(update={"settings": manifest.settings | hashes})


def _reason_to_run_again(
    before: dict[str, Any], now: dict[str, Any], plan: Plan, journal: Journal
) -> str | None:
    if "state" not in before:
        return "an earlier release of normas made them"
    for part in ("state", "versions"):
        for name, value in now[part].items():
            if before.get(part, {}).get(name, value) != value:
                return f"{name} has changed"
    read = {file for record in records(journal, plan) for file in record.get("files", {}).items()}
    changed = [path for path, content in read if file_hash(path) != content]
    return f"{min(changed)} has changed" if changed else None


def _set_aside(folder: Path, journal: Journal) -> Path:
    """Move a folder's results into a new one inside it, which `Results` can open."""
    aside = next(path for n in count(1) if not (path := folder / f"earlier-{n}").exists())
    write_over(aside / MANIFEST, (folder / MANIFEST).read_bytes())
    tables = [folder / f"{name}.parquet" for name in reversed(TABLES)]
    for path in (*tables, *folder.glob("table_*.parquet"), folder / STUDY, journal.path):
        if path.exists():
            path.rename(aside / path.name)
    return aside


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    write_over(folder / MANIFEST, manifest.model_dump_json(indent=1))


def records(journal: Journal, plan: Plan) -> Iterator[Record]:
    """Each run as it finished. One that was tried again has several."""
    for place, record in journal.read():
        if not (
            isinstance(record, dict)
            and record.keys() >= _FIELDS
            and record["run"] in range(len(plan))
        ):
            raise NormasError(f"{place}: not a run of this sweep; delete that line")
        yield record


def write_tables(folder: Path, plan: Plan, journal: Journal) -> None:
    """Make the tables from each run's latest record.

    Raises:
        NoAnswers: If every answer failed.
    """
    latest: dict[int, Record] = {}
    for record in records(journal, plan):
        tables = {name: pd.DataFrame(record.get(name, {})) for name in ("series", "agents")}
        tables |= {name: pd.DataFrame(each) for name, each in record.get("tables", {}).items()}
        latest[record["run"]] = record | tables
    finished = [latest[run] for run in sorted(latest)]
    _warn_of_changed_files(finished)
    manifest = read_manifest(folder, FORMAT, VERSION)
    of_runs: list[Any] = [record.get("usage", {}) for record in finished]
    used = total(summed_usage([manifest.about["preparation"], *of_runs]).values())
    notices = [_failure_notice(finished, plan), used.mixture_notice()]
    manifest.about["failure_notice"] = "\n".join(filter(None, notices)) or None
    manifest.about["spans"] = _spans(finished)
    manifest.about["meanings"] = {k: v for r in finished for k, v in r.get("meanings", {}).items()}
    plan.study.read |= {path for record in finished for path in record.get("files", {})}
    manifest.about["lacks"] = plan.study.write(folder).lacks
    _write_manifest(folder, manifest)
    own = dict.fromkeys(name for record in finished for name in record.get("tables", {}))
    tables = {name: _joined(finished, name, []) for name in own} | {
        "agents": _joined(finished, "agents", ["model_step", "agent"]),
        "series": _joined(finished, "series", ["step", "model_step"]),
        "runs": _table_of_runs(finished, plan),
    }
    for name, table in tables.items():
        typed = pd.DataFrame({key: _of_one_type(column) for key, column in table.items()})
        typed = typed.astype({"error": "string"} if name == "runs" else {})
        typed.to_parquet(data := io.BytesIO(), index=False)
        write_over(folder / f"{name}.parquet", data.getvalue())


def _spans(finished: list[Record]) -> dict[str, str]:
    """In one run, a mean may equal the last value by chance."""
    spans: dict[str, str] = {}
    for record in finished:
        for name, span in record.get("spans", {}).items():
            spans[name] = span if spans.get(name, span) == span else FROM_SUMMARY
    return spans


def _warn_of_changed_files(finished: list[Record]) -> None:
    contents: dict[str, str | None] = {}
    for record in finished:
        for path, content in record.get("files", {}).items():
            if contents.setdefault(path, content) != content:
                warn(f"{path} changed during the sweep, so its runs differ; run it again")
                return


def _failure_notice(finished: list[Record], plan: Plan) -> str | None:
    used = total(record.get("answers", {}) for record in finished)
    for perceiver in plan.perceivers:  # which may have read the scenes beforehand
        used.failures += perceiver.usage.failures
    notice = used.failure_notice()
    # A model that raises the error itself leaves no counts.
    errors = [record["error"] for record in finished if is_for_lack_of_answers(record["error"])]
    if len(errors) == len(finished):
        raise NoAnswers(errors[0].partition(": ")[2])
    if errors and not notice:
        return f"In {len(errors):,} of {len(finished):,} runs {errors[0].partition(': ')[2]}"
    return notice


def _table_of_runs(finished: list[Record], plan: Plan) -> pd.DataFrame:
    rows = []
    failed_answers = [record.get("answers", {}).get("unanswered", 0) for record in finished]
    for record in finished:
        setting, replicate = divmod(record["run"], len(plan.seeds))
        row = {"run": record["run"], "replicate": replicate, "seed": plan.seeds[replicate]}
        row |= plan.columns[setting]
        row |= {"status": record["status"], "censored": record["status"] == CENSORED}
        row["error"] = record["error"]
        for name, value in record["results"].items():
            row[f"final_{name}" if name in row else name] = value
        rows.append(row)
    runs = pd.DataFrame(rows)
    if any(failed_answers):
        runs["failed_answers"] = failed_answers
    for name in ("seed", *plan.columns[0]):  # a result that only repeats a parameter
        final = f"final_{name}"
        if final in runs and (runs[final].isna() | (runs[final] == runs[name])).all():
            del runs[final]
    return runs


def _joined(finished: list[Record], name: str, columns_if_empty: list[str]) -> pd.DataFrame:
    parts = {record["run"]: record[name] for record in finished if len(record.get(name, ()))}
    if not parts:
        return pd.DataFrame(columns=["run", *columns_if_empty])
    joined: pd.DataFrame = pd.concat(parts, names=["run"]).rename(columns={"run": "final_run"})
    return joined.reset_index("run").reset_index(drop=True)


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
