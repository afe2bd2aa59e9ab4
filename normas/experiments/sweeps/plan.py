"""Turn a model and its parameters into tasks that need nothing from this machine's disk."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, product
from math import prod
from typing import Any
from uuid import uuid4

import numpy as np

from normas.errors import NormasError
from normas.experiments.runs.arguments import file_named_by
from normas.experiments.runs.code import file_of, home_of, normas_build
from normas.experiments.runs.inputs import file_hash
from normas.experiments.runs.making import (
    OWN_MODEL_STEPS,
    arguments_of,
    check_names,
    checks_parameters,
    name_of,
)
from normas.experiments.runs.study import Study
from normas.experiments.sweeps.packing import modules_beside, pickled, sending_code
from normas.experiments.sweeps.worker import Job, Task, made
from normas.language_models.budget import Account
from normas.models.catalogue import model_class
from normas.norms.engine.source import Source
from normas.norms.rule_set import Norms, as_norms
from normas.norms.sources import carried_now, carrying
from normas.perception.perceiver import Perceiver
from normas.storage.journal import digest
from normas.storage.secrets import without_secrets

MAX_RUNS = 1_000_000
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


@dataclass(frozen=True)
class Plan:
    """Each setting is run `runs` times, with the same seeds.

    Attributes:
        columns: Each setting's parameters, as the table shows them.
        settings: What the user chose. A folder that was begun with others is refused.
        state: What else the results depend on. If that has changed, all runs are made again.
    """

    name: str
    jobs: list[Job]
    columns: list[dict[str, Any]]
    seeds: list[int]
    settings: dict[str, Any]
    state: dict[str, str]
    study: Study
    rules: dict[str, str]
    perceivers: list[Perceiver]

    def __len__(self) -> int:
        return len(self.jobs) * len(self.seeds)

    def tasks(self, account: Account | None = None) -> Iterator[Task]:
        """In the order of the table's rows."""
        for run, (job, seed) in enumerate(product(self.jobs, self.seeds)):
            yield Task(run, seed, job, account)


def make_plan(
    model: type | str,
    levels: Mapping[str, Sequence[Any]],
    fixed: Mapping[str, Any],
    runs: int,
    seed: int,
    max_steps: int | None,
    every: int,
    remote: bool,
) -> Plan:
    """Check the parameters, and make each setting's model once to see which rules it reads."""
    kind = model_class(model) if isinstance(model, str) else model
    if not checks_parameters(kind):
        max_steps = max_steps or OWN_MODEL_STEPS
    labels = {name: _labels(name, values) for name, values in levels.items()}
    shown_fixed = {name: _label(name, value) for name, value in fixed.items()}
    settings = {"runs": runs, "seed": seed, "max_steps": max_steps, "every": every}
    study = Study("sweep", kind, fixed, settings, levels, dict(carried_now()))
    code, rule_sets = study.code, study.rule_sets
    # Before a trial can change what they hold.
    in_memory = digest([_in_memory(kind, study.values), code.changed_constants()])
    shared: dict[Any, Any] = {}
    jobs, columns, hashes = [], [], []
    sources: list[Source] = []
    for values, names in zip(product(*levels.values()), product(*labels.values()), strict=True):
        given = {**dict(zip(levels, values, strict=True)), **fixed}
        check_names(kind, given)
        with carrying(rule_sets):
            arguments = kind.prepare(given, shared) if hasattr(kind, "prepare") else given
        hashes.append({name: _content(arguments[name]) for name in sorted(arguments)})
        job = Job(kind, _packed(arguments, remote=False), rule_sets, max_steps, every)
        shown = dict(zip(levels, names, strict=True)) | shown_fixed
        columns.append(shown | _tried(kind, job))
        if remote:
            job = _for_workers(job, kind, arguments, code.files.values())
        jobs.append(job)
        sources += [
            s for v in arguments.values() if isinstance(v, Norms) for s in v.compiled.sources
        ]
    sources += study.rule_sources()
    name = name_of(kind)
    first_seed = int(np.random.SeedSequence(seed).generate_state(1)[0])
    return Plan(
        name,
        jobs,
        columns,
        seeds=[(first_seed + replicate) % 2**32 for replicate in range(runs)],
        settings={
            "model": name,
            "vary": labels,
            "fixed": dict(sorted(shown_fixed.items())),
            **settings,
            "rule_hash": digest(sorted({source.text for source in sources})),
            "code_hash": digest(code.meaning()),
            "parameter_hash": digest(hashes),
        },
        state={"normas": normas_build(), "an object in memory": in_memory},
        study=study,
        rules={source.name: source.text for source in sources},
        perceivers=[v for v in study.values if isinstance(v, Perceiver)],
    )


def _for_workers(job: Job, kind: type, arguments: Mapping[str, Any], modules: Iterable[str]) -> Job:
    """A module that holds what cannot be sent, such as a lock, is left for workers to import."""

    def packed(sent: Iterable[str]) -> Job:
        with sending_code([*modules_beside(kind), *sent]):
            model = pickled(kind.__name__, kind, remote=True)
            return replace(job, model=model, arguments=_packed(arguments, remote=True))

    try:
        return packed(modules)
    except NormasError:
        return packed([])


def _content(argument: Any) -> Any:
    """What tells an argument from others in any process, or None if nothing does."""
    if path := file_named_by(argument):
        return file_hash(path)
    if isinstance(argument, Norms):
        return argument.hash
    if isinstance(argument, Perceiver):
        return argument.made_from and [argument.name, _content(argument.made_from)]
    if isinstance(argument, dict):
        parts = [[_content(key), _content(each)] for key, each in argument.items()]
        return parts if all(None not in pair for pair in parts) else None
    if type(argument) in (list, tuple):
        return parts if None not in (parts := list(map(_content, argument))) else None
    if isinstance(argument, int | float | str | os.PathLike | None):
        return repr(argument)
    return (
        fingerprint if isinstance(fingerprint := getattr(argument, "fingerprint", 0), str) else None
    )


def _in_memory(kind: type, values: Iterable[Any]) -> str:
    """A hash of the other arguments, and of a class that has no file, as in a notebook.

    Another process may pickle the same objects in another way. The runs are then made again.
    """
    others = [each for each in values if _content(each) in (None, {})]
    others += [kind] if home_of(kind) and not file_of(home_of(kind)) else []
    try:
        return hashlib.sha256(pickled("", others, remote=True)).hexdigest()
    except NormasError:
        return uuid4().hex


def _packed(arguments: Mapping[str, Any], remote: bool) -> dict[str, tuple[bytes, bool]]:
    """Runs share the arguments that never change: rule sets, and those with a fingerprint."""
    return {
        name: (
            pickled(name, value, remote),
            isinstance(value, Norms) or hasattr(value, "fingerprint"),
        )
        for name, value in arguments.items()
    }


def checked_levels(
    vary: Mapping[str, Iterable[Any]], fixed: Mapping[str, Any], runs: int
) -> dict[str, Sequence[Any]]:
    """The values of each varied parameter, as a list."""
    levels: dict[str, Sequence[Any]] = {}
    for name, values in vary.items():
        is_a_list = isinstance(values, Iterable) and not isinstance(values, str)
        own = list(islice(values, MAX_RUNS + 1)) if is_a_list else []
        if not own:
            raise NormasError(f"{name} is varied, so it needs a list of values")
        if len(own) > MAX_RUNS:
            raise NormasError(f"{name} has too many values: a sweep's limit is {MAX_RUNS:,} runs")
        if name in fixed:
            raise NormasError(f"{name} is both varied and set")
        levels[name] = [each.item() if isinstance(each, np.generic) else each for each in own]
    if taken := {"seed", "rng"} & {*vary, *fixed}:
        raise NormasError(f"{taken.pop()} is no parameter: each run's comes from the sweep's seed")
    if (total := runs * prod(map(len, levels.values()))) > MAX_RUNS:
        raise NormasError(f"the sweep has {total:,} runs, and the limit is {MAX_RUNS:,}")
    return levels


def _label(name: str, value: Any) -> Any:
    """How the table shows a value: as a number, a truth value or text."""
    if isinstance(value, Norms | Perceiver):
        return value.name.partition(" (")[0]
    value = without_secrets(value.item() if isinstance(value, np.generic) else value, name)
    if isinstance(value, int | float | str | None):
        return value
    shown = getattr(value, "__qualname__", None) or _ADDRESS.sub("", str(value))
    return shown[:200]


def _labels(name: str, values: Sequence[Any]) -> list[Any]:
    """Objects that read alike, such as two rule sets of one name, are numbered."""
    labels = [_label(name, value) for value in values]
    counts = Counter(labels)
    for value, own in zip(values, labels, strict=True):
        if counts[own] > 1 and own == value:
            raise NormasError(f"{name} is given the value {own} twice")
    return [f"{own} #{n}" if counts[own] > 1 else own for n, own in enumerate(labels, 1)]


def first_norms(model: type, norms: Norms | str | os.PathLike[str] | None) -> Norms:
    """The rules that are given, or else those that a model has by default."""
    parameter = arguments_of(model).get("norms")
    if parameter is None:
        raise NormasError(f"{model.__name__} must take its rules as the argument norms")
    if norms is None and not isinstance(parameter.default, Norms | str | os.PathLike):
        raise NormasError(
            f"{model.__name__} has no rules by default, so give the norms to start from"
        )
    return as_norms(parameter.default if norms is None else norms)


def _tried(kind: type, job: Job) -> dict[str, Any]:
    """Make the model once. Return any checked parameters, so that all of them get columns."""
    if checks_parameters(kind):
        with carrying(job.rule_sets), made(job, 0) as run:
            return dict(without_secrets(run.model.parameters.model_dump(mode="json")))
    # Any other model's error is for its runs to record.
    with suppress(Exception, SystemExit), carrying(job.rule_sets), made(job, 0):
        pass
    return {}
