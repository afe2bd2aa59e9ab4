"""Turn a model and its parameters into tasks that need nothing from this machine's disk."""

import inspect
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain, product
from math import prod
from typing import Any

import cloudpickle
import numpy as np

from normas.errors import NormasError, suggestion
from normas.experiments.sweeps.describing import fingerprint, label, source_hash
from normas.experiments.sweeps.worker import Job, Task, made, seed_argument
from normas.models.catalogue import MODELS, model_class
from normas.models.policy import Policy
from normas.models.simulation import Simulation
from normas.models.town_scenes import ReadScenes
from normas.norms.rule_set import Norms
from normas.norms.sources import Carried
from normas.perception.perceiver import Perceiver
from normas.storage.journal import digest

MAX_RUNS = 1_000_000
_OWN_MODEL_STEPS = 1_000


@dataclass(frozen=True)
class Plan:
    """Each setting is run `runs` times, with the same seeds.

    Attributes:
        columns: Each setting's parameters, as the table shows them.
        settings: All that the results depend on.
    """

    name: str
    jobs: list[Job]
    columns: list[dict[str, Any]]
    seeds: list[int]
    settings: dict[str, Any]
    rules: dict[str, str]
    perceivers: list[Perceiver]

    def __len__(self) -> int:
        return len(self.jobs) * len(self.seeds)

    def tasks(self) -> Iterator[Task]:
        """In the order of the table's rows."""
        for run, (job, seed) in enumerate(product(self.jobs, self.seeds)):
            yield Task(run, seed, job)


def make_plan(
    model: type | str,
    vary: Mapping[str, Iterable[Any]],
    fixed: Mapping[str, Any],
    runs: int,
    seed: int,
    max_steps: int | None,
    every: int,
    remote: bool,
) -> Plan:
    """Check the parameters, and make each setting's model once to see which rules it reads."""
    kind = model_class(model) if isinstance(model, str) else model
    ready = issubclass(kind, Simulation)
    max_steps = max_steps or (None if ready else _OWN_MODEL_STEPS)
    levels = _levels(vary, fixed, runs)
    labels = [_labels(name, values) for name, values in levels.items()]
    shared: dict[Any, Any] = {}
    rule_sets: Carried = {}
    jobs, columns, prints = [], [], []
    with _by_value(kind):
        pickled = _pickled(kind.__name__, kind) if remote else kind
        for values, names in zip(product(*levels.values()), product(*labels), strict=True):
            given = {**dict(zip(levels, values, strict=True)), **fixed}
            _check_names(kind, given)
            arguments = kind.prepare(given, shared) if hasattr(kind, "prepare") else given
            packed = {
                name: (_pickled(name, value), isinstance(value, Norms | ReadScenes | Policy))
                for name, value in arguments.items()
            }
            job = Job(kind, packed, rule_sets, max_steps, every)
            shown = dict(zip(levels, names, strict=True)) | {k: label(v) for k, v in fixed.items()}
            columns.append(shown | _tried(job, ready))
            jobs.append(replace(job, model=pickled))
            prints.append({name: fingerprint(value) for name, value in arguments.items()})
            rule_sets |= {
                v.hash: v.compiled.sources for v in arguments.values() if isinstance(v, Norms)
            }
    first = int(np.random.SeedSequence(seed).generate_state(1)[0])
    texts = [source for sources in rule_sets.values() for source in sources]
    settings = {
        "model": {c: n for n, c in MODELS.items()}.get(kind.__name__, kind.__name__),
        "vary": dict(zip(levels, labels, strict=True)),
        "fixed": {name: label(fixed[name]) for name in sorted(fixed)},
        "runs": runs,
        "seed": seed,
        "max_steps": max_steps,
        "every": every,
        "rule_hash": digest(sorted({source.text for source in texts})),
        "code_hash": source_hash(kind),
        "parameter_hash": fingerprint(prints),
    }
    seeds = [(first + replicate) % 2**32 for replicate in range(runs)]
    perceivers = [v for v in chain(fixed.values(), *levels.values()) if isinstance(v, Perceiver)]
    rules = {source.name: source.text for source in texts}
    return Plan(str(settings["model"]), jobs, columns, seeds, settings, rules, perceivers)


def _levels(
    vary: Mapping[str, Iterable[Any]], fixed: Mapping[str, Any], runs: int
) -> dict[str, Sequence[Any]]:
    levels: dict[str, Sequence[Any]] = {}
    for name, values in vary.items():
        if isinstance(values, str) or not isinstance(values, Iterable) or not (own := list(values)):
            raise NormasError(f"{name} is varied, so it needs a list of values")
        if name in fixed:
            raise NormasError(f"{name} is both varied and set")
        levels[name] = [each.item() if isinstance(each, np.generic) else each for each in own]
    if taken := {"seed", "rng"} & {*vary, *fixed}:
        raise NormasError(f"{taken.pop()} is no parameter: each run's comes from the sweep's seed")
    if (total := runs * prod(map(len, levels.values()))) > MAX_RUNS:
        raise NormasError(f"the sweep has {total:,} runs, and the limit is {MAX_RUNS:,}")
    return levels


def _labels(name: str, values: Sequence[Any]) -> list[Any]:
    """Objects that read alike, such as two rule sets of one name, are numbered."""
    labels = list(map(label, values))
    for value, own in zip(values, labels, strict=True):
        if labels.count(own) > 1 and own == value:
            raise NormasError(f"{name} is given the value {own} twice")
    return [f"{own} #{n}" if labels.count(own) > 1 else own for n, own in enumerate(labels, 1)]


def _check_names(kind: type, given: Mapping[str, Any]) -> None:
    signature = inspect.signature(kind.__init__)  # type: ignore[misc]
    try:
        signature.bind(None, **given, **{seed_argument(kind): 0})
    except TypeError as cause:
        unknown = next((name for name in given if name not in signature.parameters), "")
        takes = [*signature.parameters][1:]
        hint = suggestion(unknown, takes) or f"; it takes {', '.join(takes)}"
        raise NormasError(f"{kind.__name__}: {cause}{hint}") from None


def _tried(job: Job, ready: bool) -> dict[str, Any]:
    """A ready model's refusal is bad input, and its parameters all get columns."""
    # Any other model's error is for its runs to record.
    with suppress(*(() if ready else (Exception, SystemExit))), made(job, 0) as model:
        return dict(model.parameters.model_dump(mode="json")) if ready else {}
    return {}


def _pickled(name: str, value: Any) -> bytes:
    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as cause:  # each type refuses in its own way
        raise NormasError(f"{name} cannot be sent to a worker: {cause}") from None


@contextmanager
def _by_value(kind: type) -> Iterator[None]:
    """Send the code of a user's modules along, if they lie beside the model's."""
    home = getattr(sys.modules.get(kind.__module__.partition(".")[0]), "__file__", None)
    own = []
    for name, module in list(sys.modules.items()) if home else ():
        file = getattr(module, "__dict__", {}).get("__file__") or ""
        installed = name.partition(".")[0] in ("normas", "__main__") or "-packages" in file
        beside = file.startswith(os.path.dirname(str(home)) + os.sep)
        if (
            beside
            and not installed
            and name.partition(".")[0] not in sys.stdlib_module_names
            and module.__name__ == name
        ):
            own.append(module)
    added = [m for m in own if m.__name__ not in cloudpickle.list_registry_pickle_by_value()]
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)
