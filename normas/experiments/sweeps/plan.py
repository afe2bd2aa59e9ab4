"""Turn a model and its parameters into tasks that need nothing from this machine's disk."""

import inspect
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice, product
from math import prod
from typing import Any

import numpy as np

from normas.errors import NormasError, suggestion
from normas.experiments.sweeps.fingerprint import Fingerprint, normas_build
from normas.experiments.sweeps.inputs import file_hash
from normas.experiments.sweeps.packing import modules_beside, pickled, sending_code
from normas.experiments.sweeps.worker import Job, Task, made, seed_argument
from normas.language_models.budget import Account
from normas.models.catalogue import model_class
from normas.norms.rule_set import Norms, as_norms
from normas.norms.sources import Carried
from normas.perception.perceiver import Perceiver
from normas.storage.journal import digest
from normas.storage.secrets import without_secrets

MAX_RUNS = 1_000_000
OWN_MODEL_STEPS = 1_000
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


@dataclass(frozen=True)
class Plan:
    """Each setting is run `runs` times, with the same seeds.

    Attributes:
        columns: Each setting's parameters, as the table shows them.
        settings: What the user chose. A folder that was begun with others is refused.
        state: What else the results depend on. If that has changed, all runs are made again.
        unknown: Why `state` may miss a change, or None.
    """

    name: str
    jobs: list[Job]
    columns: list[dict[str, Any]]
    seeds: list[int]
    settings: dict[str, Any]
    state: dict[str, str]
    unknown: str | None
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
    if not _checks_parameters(kind):
        max_steps = max_steps or OWN_MODEL_STEPS
    labels = {name: _labels(name, values) for name, values in levels.items()}
    shown_fixed = {name: _label(name, value) for name, value in fixed.items()}
    code = Fingerprint(kind)  # before a trial can change what the model's module holds
    shared: dict[Any, Any] = {}
    rule_sets: Carried = {}
    jobs, columns, hashes, unknown = [], [], [], code.unknown
    for values, names in zip(product(*levels.values()), product(*labels.values()), strict=True):
        given = {**dict(zip(levels, values, strict=True)), **fixed}
        check_names(kind, given)
        arguments = kind.prepare(given, shared) if hasattr(kind, "prepare") else given
        taken = Fingerprint({name: _content(arguments[name]) for name in sorted(arguments)})
        hashes.append(taken.hash)
        unknown = unknown or taken.unknown
        job = Job(kind, _packed(arguments, remote=False), rule_sets, max_steps, every)
        shown = dict(zip(levels, names, strict=True)) | shown_fixed
        columns.append(shown | _tried(kind, job))
        if remote:
            # What cannot be taken apart cannot be sent either, so workers import its module.
            reached = [] if unknown else code.modules | taken.modules
            with sending_code([*modules_beside(kind), *reached]):
                sent = pickled(kind.__name__, kind, remote=True)
                job = replace(job, model=sent, arguments=_packed(arguments, remote=True))
        jobs.append(job)
        for value in arguments.values():
            if isinstance(value, Norms):
                rule_sets[value.hash] = value.compiled.sources
    sources = [source for rule_set in rule_sets.values() for source in rule_set]
    name = _name_of(kind)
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
            "runs": runs,
            "seed": seed,
            "max_steps": max_steps,
            "every": every,
            "rule_hash": digest(sorted({source.text for source in sources})),
            "code_hash": code.code_hash,
            "parameter_hash": digest(hashes),
        },
        state={"normas": normas_build(), "a value that the model's code uses": code.hash},
        unknown=unknown,
        rules={source.name: source.text for source in sources},
        perceivers=[v for v in chain(fixed.values(), *levels.values()) if isinstance(v, Perceiver)],
    )


def _name_of(kind: type) -> str:
    """A subclass does not go by the `name` that it inherits."""
    name = vars(kind).get("name")
    return name if isinstance(name, str) and name.isidentifier() else kind.__name__


def _checks_parameters(kind: type) -> bool:
    """Such a model refuses bad values when it is made, and has a last step among them."""
    return hasattr(kind, "parameter_class")


def _content(argument: Any) -> Any:
    names_a_file = isinstance(argument, str | os.PathLike) and os.path.isfile(argument)
    return file_hash(argument) if names_a_file else argument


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


def check_names(kind: type, given: Mapping[str, Any]) -> None:
    """Refuse arguments that a model's class does not take, or the lack of one that it needs."""
    signature = inspect.signature(kind.__init__)  # type: ignore[misc]
    try:
        signature.bind(None, **given, **{seed_argument(kind): 0})
    except TypeError as cause:
        unknown = next((name for name in given if name not in signature.parameters), "")
        takes = [*signature.parameters][1:]
        hint = suggestion(unknown, takes) or f"; it takes {', '.join(takes)}"
        raise NormasError(f"{kind.__name__}: {cause}{hint}") from None


def first_norms(model: type, norms: Norms | str | os.PathLike[str] | None) -> Norms:
    """The rules that are given, or else those that a model has by default."""
    parameter = inspect.signature(model.__init__).parameters.get("norms")  # type: ignore[misc]
    if parameter is None:
        raise NormasError(f"{model.__name__} must take its rules as the argument norms")
    if norms is None and not isinstance(parameter.default, Norms | str | os.PathLike):
        raise NormasError(
            f"{model.__name__} has no rules by default, so give the norms to start from"
        )
    return as_norms(parameter.default if norms is None else norms)


def _tried(kind: type, job: Job) -> dict[str, Any]:
    """Make the model once. Return any checked parameters, so that all of them get columns."""
    if _checks_parameters(kind):
        with made(job, 0) as model:
            return dict(without_secrets(model.parameters.model_dump(mode="json")))
    # Any other model's error is for its runs to record.
    with suppress(Exception, SystemExit), made(job, 0):
        pass
    return {}
