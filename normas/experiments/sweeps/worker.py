"""One run of a sweep, wherever it happens. All that it needs comes with its job."""

import inspect
import pickle
import random
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import mesa
import numpy as np

from normas._version import __version__
from normas.errors import NormasError, NormasWarning
from normas.norms.sources import Carried, carrying

DONE, CENSORED, FAILED = "done", "censored", "failed"
Record = dict[str, Any]


@dataclass(frozen=True)
class Job:
    """One setting. These pickles only ever travel between the processes of one sweep.

    Attributes:
        model: The class, or its pickle.
        arguments: Each one's pickle, and whether runs may share one copy of it.
        rule_sets: The rule files that making the model reads.
    """

    model: type | bytes
    arguments: Mapping[str, tuple[bytes, bool]]
    rule_sets: Carried
    max_steps: int | None
    every: int
    version: str = __version__


@dataclass(frozen=True)
class Task:
    """One run. `run` is its row."""

    run: int
    seed: int
    job: Job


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
def _shared(pickled: bytes) -> Any:
    return pickle.loads(pickled)


@contextmanager
def made(job: Job, seed: int) -> Iterator[Any]:
    """The model, for as long as it runs."""
    kind = _shared(job.model) if isinstance(job.model, bytes) else job.model
    arguments = {
        name: _shared(pickled) if shared else pickle.loads(pickled)
        for name, (pickled, shared) in job.arguments.items()
    }
    # A model that draws from the global generators is repeatable too, except beside Dask's threads.
    states = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    model = None
    try:
        with carrying(job.rule_sets):
            model = kind(**arguments, **{seed_argument(kind): seed})
            yield model
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
        getattr(mesa.Agent, "_ids", {}).pop(model, None)  # by which Mesa 3.3 keeps every model


def failure(task: Task, error: str) -> Record:
    """The record of a run that gave no result."""
    return {"run": task.run, "status": FAILED, "error": error[:1_000], "results": {}, "series": {}}


def perform(task: Task) -> Record:
    """Run to the end. Whatever the model raises is recorded."""
    job = task.job
    if job.version != __version__:
        raise NormasError(f"a worker has normas {__version__}, and the sweep {job.version}")
    try:
        # Each setting gave its warnings when the sweep was planned.
        quiet = warnings.catch_warnings(action="ignore", category=NormasWarning)
        with quiet, made(job, task.seed) as model:
            steps = 0
            while getattr(model, "running", True) and steps != job.max_steps:
                model.step()
                steps += 1
            series = _series(model)
            last = {
                name: values[-1] for name, values in series.items() if name != "step" and values
            }
            results = _flat(model.summary()) if hasattr(model, "summary") else last
            stopped = not getattr(model, "running", True)
    except (Exception, SystemExit) as cause:
        return failure(task, f"{type(cause).__name__}: {cause}")
    return {
        "run": task.run,
        "status": DONE if results.get("converged", stopped) else CENSORED,
        "error": None,
        "results": {"steps_run": steps, **results},
        "series": {name: _thinned(values, job.every) for name, values in series.items()},
    }


def _series(model: Any) -> dict[str, list[Any]]:
    collected = getattr(getattr(model, "datacollector", None), "model_vars", {})
    series = {str(name): list(map(_cell, values)) for name, values in collected.items()}
    rows = max(map(len, series.values()), default=0)
    return {"step": list(range(rows)), **series} if rows else {}


def _thinned(values: list[Any], every: int) -> list[Any]:
    return values[::every] + (values[-1:] if (len(values) - 1) % every else [])


def _flat(figures: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in figures.items():
        nested = isinstance(value, Mapping)
        flat |= _flat(value, f"{prefix}{name}.") if nested else {f"{prefix}{name}": _cell(value)}
    return flat


def _cell(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and value != value:
        return None
    return value if isinstance(value, int | float | str | None) else str(value)
