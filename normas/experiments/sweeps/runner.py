"""Run what a sweep's folder lacks, and write its tables."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from normas.errors import NormasError
from normas.experiments.manifest import perception_of
from normas.experiments.results import Results
from normas.experiments.sweeps import executors
from normas.experiments.sweeps.folder import BOOKKEEPING, FORMAT, VERSION, records, write_tables
from normas.experiments.sweeps.plan import Plan, make_plan
from normas.experiments.sweeps.worker import FAILED
from normas.experiments.versions import machine, versions
from normas.storage.journal import Manifest, digest, resuming

_SECONDS_BETWEEN_REPORTS = 5


def sweep(
    model: type | str,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    fixed: Mapping[str, Any] | None = None,
    runs: int = 10,
    seed: int = 0,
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
        workers: How many processes to use on this machine.
        scheduler: The address of a Dask scheduler, to use its workers instead.
        out: The folder. By default, one under `runs`.
        max_steps: Cut a run off, as censored, after this many. For a model of your own, 1,000.
        every: Keep only every so many rows of each time series, and the last.
        say: Called with each line of progress.
    """
    counts = {
        "runs": runs,
        "workers": workers,
        "every": every,
        "seed": seed,
        "max_steps": max_steps,
    }
    for name, value in counts.items():
        if value is not None and not (isinstance(value, int) and value >= (name != "seed")):
            raise NormasError(
                f"{name} must be a whole number from {int(name != 'seed')}, not {value!r}"
            )
    remote = workers > 1 or scheduler is not None
    plan = make_plan(model, vary or {}, fixed or {}, runs, seed, max_steps, every, remote)
    return Results(run_plan(plan, None if out is None else Path(out), workers, scheduler, say))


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
        done = {record["run"] for record in records(journal, plan) if record["status"] != FAILED}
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
            for batch in batches:
                journal.add(batch)
                count += len(batch)
                if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    reported = time.monotonic()
                    say(f"{count:,} of {len(plan):,} runs")
        write_tables(folder, plan, journal)
    return folder
