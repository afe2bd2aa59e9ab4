"""What it takes to repeat a run."""

import hashlib
from pathlib import Path
from typing import Any

from normas.experiments.versions import versions
from normas.models.town import Town
from normas.models.town_scenes import STORIES
from normas.norms.rule_set import book_of
from normas.perception.perceiver import parts_of


def town_manifest(town: Town) -> dict[str, Any]:
    """Version 1 of a run's manifest. It holds the rules' text, so they can be run again."""
    scenes = Path(town.parameters.scenes or STORIES)
    _, reader = parts_of(town.perceiver)
    usage = town.perceiver.usage
    return {
        "format": "normas.run",
        "version": 1,
        "simulation": "town",
        "seed": town.run_seed,
        "parameters": town.parameters.model_dump(mode="json"),
        "model": town.perceiver.name,
        "thresholds": {"yes": reader.yes, "no": reader.no},
        "calibration": reader.calibration and reader.calibration.model_dump(mode="json"),
        "usage": {**vars(usage), "failures": dict(usage.failures)},
        "norms": town.norms.name,
        "rule_hash": town.norms.hash,
        "rules": {source.name: source.text for source in book_of(town.norms).sources},
        "scenes_hash": hashlib.sha256(scenes.read_bytes()).hexdigest(),
        "versions": versions(),
        "summary": town.summary(),
    }
