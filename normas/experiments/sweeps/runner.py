"""Run a sweep: what its folder lacks, and then the tables."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, nullcontext
from itertools import chain, takewhile
from pathlib import Path
from typing import Any

import numpy as np

from normas.errors import NormasError, warn
from normas.experiments.runs.manifest import stored_usage
from normas.experiments.runs.recipe import StoredAnswers, as_texts
from normas.experiments.runs.recording import recording
from normas.experiments.sweeps import executors
from normas.experiments.sweeps.answers import one_budget
from normas.experiments.sweeps.folder import (
    BOOKKEEPING,
    opened,
    records,
    write_tables,
)
from normas.experiments.sweeps.plan import Plan, checked_levels, make_plan
from normas.experiments.sweeps.results import Results
from normas.experiments.sweeps.worker import FAILED, Record
from normas.language_models.budget import Account, Stopped
from normas.progress import now_and_then
from normas.storage.journal import Journal, digest, unfinished


def sweep(
    model: type | str,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    fixed: Mapping[str, Any] | None = None,
    runs: int = 10,
    seed: int | None = 0,
    workers: int = 1,
    scheduler: str | None = None,
    out: str | os.PathLike[str] | None = None,
    max_steps: int | None = None,
    every: int = 1,
    say: Callable[[str], None] = lambda _: None,
) -> "Results":
    """Run a model many times at each combination of values. The same call resumes a sweep.

    Args:
        model: A Mesa model's class, or the name of a ready one.
        vary: The values to try for each of some parameters.
        fixed: The values of others.
        runs: How many for each combination. Every combination gets the same seeds.
        seed: The same seed gives the same results, on any number of workers.
            With None a fresh one is drawn, and kept in the manifest's settings.
        workers: How many processes to use on this machine.
        scheduler: The address of a Dask scheduler, to use its workers instead.
        out: The folder. A finished sweep in it is handed back. By default, a new one under
            `runs`, unless the same sweep lies unfinished there.
        max_steps: Cut a run off, as censored, after this many. For a model of your own, 1,000.
        every: Keep only every so many rows of each time series, and the last.
        say: Called with each line of progress.

    Returns:
        The tables of the folder. A run that raised an error is a row with the status `failed`.

    Raises:
        NormasError: For a bad parameter, a folder with other settings, or if every answer failed.
            Also when a language model's budget, which holds for all runs together, is used up.

    Examples:
        >>> import normas
        >>> results = normas.sweep("naming_game", {"agents": [10, 20]}, runs=3)
        >>> results.runs.groupby("agents").converged.sum().to_dict()
        {10: 3, 20: 3}
    """
    if seed is None:
        seed = int(np.random.default_rng().integers(2**32))
    check_whole("seed", seed, 0)
    for name, value in (("runs", runs), ("workers", workers), ("every", every)):
        check_whole(name, value, 1)
    if max_steps is not None:
        check_whole("max_steps", max_steps, 1)
    remote = workers > 1 or scheduler is not None
    fixed = fixed or {}
    levels = checked_levels(vary or {}, fixed, runs)
    with one_budget(chain(fixed.values(), *levels.values())) as account:
        with recording() as prepared:
            plan = make_plan(model, levels, fixed, runs, seed, max_steps, every, remote)
        plan.study.read |= set(prepared.opened.inputs())
        if clash := set(BOOKKEEPING) & set(plan.columns[0]):
            raise NormasError(f"a parameter cannot be called {clash.pop()}: a column has that name")
        usual = Path("runs", f"sweep-{plan.name}-{digest([plan.settings, plan.state])[:8]}")
        with (
            unfinished(usual, "runs.parquet") if out is None else nullcontext(Path(out)) as folder,
            opened(folder, plan, stored_usage(prepared.usage), say) as journal,
        ):
            StoredAnswers(folder).add(as_texts(prepared.answers))
            _run_plan(plan, journal, account, workers, scheduler, say)
            write_tables(folder, plan, journal)
    results = Results(folder)
    if results.failure_notice:
        warn(results.failure_notice)
    return results


def check_whole(name: str, value: object, least: int) -> None:
    """Refuse anything but a whole number from `least`."""
    if not isinstance(value, int) or value < least:
        raise NormasError(f"{name} must be a whole number from {least}, not {value!r}")


def _run_plan(
    plan: Plan,
    journal: Journal,
    account: Account,
    workers: int,
    scheduler: str | None,
    say: Callable[[str], None],
) -> None:
    """A run that failed before, or had failed answers, is tried again."""
    done = {record["run"] for record in records(journal, plan) if _is_finished(record)}
    if done:
        say(f"{len(done):,} of {len(plan):,} runs were done before")
    stops: list[str] = []
    waiting = (task for task in plan.tasks(account) if task.run not in done)
    tasks = takewhile(lambda _: not stops, waiting)
    count = len(done)
    report = now_and_then(say)
    if scheduler and count < len(plan):
        batches = executors.on_cluster(tasks, account, scheduler, say)
    elif workers > 1 and count < len(plan):
        batches = executors.in_pool(tasks, min(workers, len(plan) - count))
    else:
        batches = executors.in_process(tasks)
    answers = StoredAnswers(journal.path.parent)
    with closing(batches):
        for batch in batches:
            answers.add({k: v for each in batch for k, v in each.pop("replies", {}).items()})
            journal.add(batch)
            count += len(batch)
            stops += [record["error"] for record in batch if record.get("stopped")]
            report(f"{count:,} of {len(plan):,} runs")
    if stops:
        raise Stopped(
            f"{stops[0]}. {count - len(stops):,} of {len(plan):,} runs are kept in "
            f"{journal.path.parent}, and the same command goes on from there"
        )


def _is_finished(record: Record) -> bool:
    return record["status"] != FAILED and not record.get("answers", {}).get("unanswered")
