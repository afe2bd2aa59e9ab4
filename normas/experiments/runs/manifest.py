"""What a run was made from, and what came of it."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from normas.experiments.runs.run import Run
from normas.experiments.versions import versions
from normas.language_models.usage import Usage, total
from normas.models.simulation import Simulation
from normas.norms.rule_set import Norms
from normas.perception.perceiver import Perceiver
from normas.perception.shortlist import Embedder
from normas.storage.secrets import without_secrets


def run_manifest(run: Run, usage: Mapping[str, Usage]) -> dict[str, Any]:
    """Version 1 of a run's manifest.

    Raises:
        NoAnswers: Every answer of a language model failed.
    """
    model, arguments = run.model, run.arguments
    is_ready = isinstance(model, Simulation)
    parameters = without_secrets(
        model.parameters.model_dump(mode="json") if is_ready else arguments
    )
    manifest: dict[str, Any] = {
        "format": "normas.run",
        "version": 1,
        "simulation": model.name if is_ready else type(model).__name__,
        "seed": run.seed,
        "parameters": json.loads(json.dumps(parameters, default=_named)),
        "steps": run.steps,
        "models": stored_usage(usage),
    }
    notices = [law.failure_notice() for law in run.institutions.values()]
    notices.append(total(manifest["models"].values()).failure_notice())
    if notice := next(filter(None, notices), None):
        manifest["failure_notice"] = notice
    if is_ready:
        manifest |= model.sources()
    perceiver = getattr(model, "perceiver", None) or (arguments or {}).get("perceiver")
    if isinstance(perceiver, Perceiver):
        manifest |= perception_of(perceiver)
    if rule_sets := first_rule_sets(run):
        rules = {each.name: each.text for norms in rule_sets for each in norms.compiled.sources}
        manifest |= {"norms": rule_sets[0].name, "rule_hash": rule_sets[0].hash, "rules": rules}
    return manifest | {"versions": versions(), "summary": for_json(run.summary())}


def _named(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else getattr(value, "name", str(value))


def first_rule_sets(run: Run) -> list[Norms]:
    """The rules that each institution began with, or else the model's `norms`."""
    own = getattr(run.model, "norms", None)
    of_laws = [law.past.first for law in run.institutions.values()]
    return of_laws or ([own] if isinstance(own, Norms) else [])


def for_json(value: Any) -> Any:
    """JSON has neither NaN, which becomes None, nor infinity, which becomes text."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {name: for_json(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(for_json, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value


def perception_of(perceiver: Perceiver) -> dict[str, Any]:
    """A perceiver's settings, and what it has used."""
    reader = perceiver.reader
    return {
        "model": perceiver.name,
        "ask": perceiver.way_of_asking,
        "thresholds": {"yes": reader.yes, "no": reader.no},
        "calibration": reader.calibration and reader.calibration.model_dump(mode="json"),
        "usage": perceiver.usage.to_dict(),
    }


def stored_usage(by_model: Mapping[str, Usage]) -> dict[str, dict[str, Any]]:
    """For a record or a manifest. Choosing the nearest norms is no answer, and costs nothing."""
    return {name: each.to_dict() for name, each in by_model.items() if name != Embedder.name}
