"""One run of a sweep, wherever it happens. All that it needs comes with its job."""

import inspect
import pickle
import random
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from uuid import uuid4

import mesa
import numpy as np

from normas.errors import NormasError, NormasWarning
from normas.experiments.collecting import Collection
from normas.experiments.sweeps.answers import answers_of, stored_usage
from normas.experiments.sweeps.fingerprint import normas_build
from normas.experiments.sweeps.inputs import noting_files
from normas.language_models.budget import Account, Stopped, spending_from
from normas.language_models.usage import NoAnswers, Usage, counting_usage
from normas.norms.sources import Carried, carrying
from normas.storage.secrets import text_without_secrets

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
    key: str = field(default_factory=lambda: uuid4().hex)


@dataclass(frozen=True)
class Task:
    """One run. `run` is its row."""

    run: int
    seed: int
    job: Job
    account: Account | None


def seed_argument(model: type) -> str:
    """The name under which a model's class takes its seed."""
    parameters = inspect.signature(model.__init__).parameters  # type: ignore[misc]
    for name in ("seed", "rng"):
        if name in parameters:
            return name
    if any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
        return "rng"
    raise NormasError(f"{model.__name__} must take rng or seed, so that its runs can be repeated")


@lru_cache(maxsize=64)
def _shared(pickled: bytes, _job_key: str) -> Any:
    return pickle.loads(pickled)


@contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """Make a model that draws from the global generators repeatable, if no other thread draws."""
    states = random.getstate(), np.random.get_state()
    random.seed(f"global {seed}")  # the seed itself would give the very draws of `model.random`
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


@contextmanager
def made(job: Job, seed: int) -> Iterator[Any]:
    """The model, for as long as it runs."""
    kind = _shared(job.model, job.key) if isinstance(job.model, bytes) else job.model
    arguments = {
        name: _shared(pickled, job.key) if shared else pickle.loads(pickled)
        for name, (pickled, shared) in job.arguments.items()
    }
    model = None
    try:
        with seeded_globals(seed), carrying(job.rule_sets):
            model = kind(**arguments, **{seed_argument(kind): seed})
            yield model
    finally:
        getattr(mesa.Agent, "_ids", {}).pop(model, None)  # by which Mesa 3.3 keeps every model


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
    with quiet, spending_from(task.account), counting_usage() as usage:
        try:
            with noting_files() as opened, made(task.job, task.seed) as model:
                record = _run(model, task, usage)
            record["files"] = opened.inputs()
        except Stopped as cause:
            record = failure(task, str(cause)) | {"stopped": True}
        except (Exception, SystemExit) as cause:
            record = failure(task, f"{type(cause).__name__}: {cause}")
    return record | {"usage": stored_usage(usage)}


def _run(model: Any, task: Task, usage: Mapping[str, Usage]) -> Record:
    job, collection, steps = task.job, Collection(model), 0
    while getattr(model, "running", True) and steps != job.max_steps:
        model.step()
        steps += 1
        collection.note_step(steps)
    results = collection.results()
    answers = answers_of(usage, results)
    try:
        answers.failure_notice()
    except NoAnswers as cause:
        return failure(task, f"{type(cause).__name__}: {cause}") | {"answers": answers.to_dict()}
    stopped = not getattr(model, "running", True)
    return {
        "run": task.run,
        "status": DONE if results.get("converged", stopped) else CENSORED,
        "error": None,
        "results": {"steps_run": steps, **results},
        "series": collection.series(job.every),
        "agents": collection.agents(job.every),
        "answers": answers.to_dict(),
    }
