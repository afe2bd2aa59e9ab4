"""What it takes to repeat a run."""

import hashlib
from pathlib import Path
from typing import Any

from normas.experiments.versions import versions
from normas.models.model_population import ModelPopulation
from normas.models.simulation import Simulation
from normas.models.town import Town
from normas.models.town_scenes import STORIES
from normas.perception.perceiver import Perceiver


def run_manifest(model: Simulation[Any]) -> dict[str, Any]:
    """Version 1 of a run's manifest. It holds the rules' text, so they can be run again."""
    manifest = {
        "format": "normas.run",
        "version": 1,
        "simulation": model.name,
        "seed": model.run_seed,
        "parameters": model.parameters.model_dump(mode="json"),
    }
    if perceiver := getattr(model, "perceiver", None):
        manifest |= perception_of(perceiver)
    if isinstance(model, Town):
        scenes = Path(model.parameters.scenes or STORIES)
        manifest["scenes_hash"] = hashlib.sha256(scenes.read_bytes()).hexdigest()
    if isinstance(model, ModelPopulation):
        manifest["policy"] = model.policy.model_dump(mode="json")
    if model.norms is not None:
        rules = {source.name: source.text for source in model.norms.compiled.sources}
        manifest |= {"norms": model.norms.name, "rule_hash": model.norms.hash, "rules": rules}
    return manifest | {"versions": versions(), "summary": finite_summary(model)}


def finite_summary(model: Simulation[Any]) -> dict[str, Any]:
    """The summary with None for NaN, which JSON does not have."""
    return {name: None if value != value else value for name, value in model.summary().items()}


def perception_of(perceiver: Perceiver) -> dict[str, Any]:
    """A perceiver's settings, and what it has used."""
    reader = perceiver.reader
    return {
        "model": perceiver.name,
        "thresholds": {"yes": reader.yes, "no": reader.no},
        "calibration": reader.calibration and reader.calibration.model_dump(mode="json"),
        "usage": {**vars(perceiver.usage), "failures": dict(perceiver.usage.failures)},
    }
