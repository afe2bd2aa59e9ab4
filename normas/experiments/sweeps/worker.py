"""One run of a sweep, wherever it happens. All that it needs comes with its job."""

import pickle
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from uuid import uuid4

from normas.errors import NormasError, NormasWarning
from normas.experiments.runs.code import normas_build
from normas.experiments.runs.collectors import flat
from normas.experiments.runs.making import place_of
from normas.experiments.runs.manifest import stored_usage
from normas.experiments.runs.recipe import as_texts
from normas.experiments.runs.recording import recording
from normas.experiments.runs.run import Run
from normas.experiments.sweeps.answers import answers_of
from normas.language_models.budget import Account, Stopped, spending_from
from normas.language_models.run import RunOptions, run_options, under_options
from normas.language_models.usage import NoAnswers, Usage
from normas.norms.sources import Carried
from normas.storage.secrets import text_without_secrets

# Runs in one process share the global generators, so a worker's threads take turns.
_one_run_at_a_time = threading.RLock()
DONE, CENSORED, FAILED = "done", "censored", "failed"
Record = dict[str, Any]


@dataclass(frozen=True)
class Job:
    """One setting. These pickles only ever travel between the processes of one sweep.

    Attributes:
        model: The class, or its pickle.
        arguments: Each one's pickle, and whether runs may share one copy of it.
        rule_sets: The rule files that making the model reads.
        key: Tells it from the jobs of other sweeps, which a cluster's worker may have run.
    """

    model: type | bytes
    arguments: Mapping[str, tuple[bytes, bool]]
    rule_sets: Carried
    max_steps: int | None
    every: int
    build: str = field(default_factory=normas_build)
    options: RunOptions = field(default_factory=run_options)
    key: str = field(default_factory=lambda: uuid4().hex)


@dataclass(frozen=True)
class Task:
    """One run. `run` is its row."""

    run: int
    seed: int
    job: Job
    account: Account | None


@lru_cache(maxsize=64)
def _shared(pickled: bytes, _job_key: str) -> Any:
    return pickle.loads(pickled)


def _class_of(job: Job) -> type:
    kind: type = _shared(job.model, job.key) if isinstance(job.model, bytes) else job.model
    return kind


@contextmanager
def made(job: Job, seed: int) -> Iterator[Run]:
    """The run, for as long as it lasts."""
    arguments = {
        name: _shared(pickled, job.key) if shared else pickle.loads(pickled)
        for name, (pickled, shared) in job.arguments.items()
    }
    with Run.made(_class_of(job), arguments, seed) as run:
        yield run


def failure(task: Task, error: str) -> Record:
    """The record of a run that gave no result."""
    error = text_without_secrets(error[:10_000])[:1_000]
    return {"run": task.run, "status": FAILED, "error": error, "results": {}, "series": {}}


def perform(task: Task) -> Record:
    """Run to the end. Whatever the model raises is recorded.

    A record has `stopped` if no other run could get an answer from its language model either.
    """
    if task.job.build != normas_build():
        raise NormasError(f"a worker has normas {normas_build()}, and the sweep {task.job.build}")
    # Each setting gave its warnings when the sweep was planned.
    quiet = warnings.catch_warnings(action="ignore", category=NormasWarning)
    job = task.job
    with _one_run_at_a_time, quiet, spending_from(task.account), under_options(job.options):
        with recording(job.rule_sets) as used:
            try:
                with made(job, task.seed) as run:
                    record = _finished(run, task, used.usage)
            except Stopped as cause:
                record = failure(task, str(cause)) | {"stopped": True}
            except (Exception, SystemExit) as cause:
                place = "" if isinstance(cause, NoAnswers) else place_of(cause, _class_of(job))
                record = failure(task, f"{type(cause).__name__}: {cause}{place and f' ({place})'}")
        record["files"] = used.opened.inputs()
    return record | {"usage": stored_usage(used.usage), "replies": as_texts(used.answers)}


def _finished(run: Run, task: Task, usage: Mapping[str, Usage]) -> Record:
    run.finish(task.job.max_steps)
    results, every = flat(run.summary()), task.job.every
    answers = answers_of(usage, results)
    try:
        answers.failure_notice()
    except NoAnswers as cause:
        return failure(task, f"{type(cause).__name__}: {cause}") | {"answers": answers.to_dict()}
    return {
        "run": task.run,
        "status": DONE if results.get("converged", not run.running) else CENSORED,
        "error": None,
        "results": {"steps_run": run.steps_run, **results},
        "spans": run.spans(),
        "meanings": {name: text for name in results if (text := run.meaning(name))},
        "series": run.collectors.series(every),
        "agents": run.collectors.agents(every),
        "tables": run.collectors.tables(),
        "answers": answers.to_dict(),
    }
