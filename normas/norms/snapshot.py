"""The stored form of a monitor. `logic/engine/timeline/snapshot.pl` lists its items."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, Field

from normas.norms.sources import Source
from normas.storage.stored import read_stored


class Snapshot(BaseModel):
    """Version 1. It holds the rules too, so it opens without the files that they came from."""

    format: Literal["normas.monitor"] = "normas.monitor"
    version: int = 1
    rules: list[Source] = Field(min_length=1)
    show: list[str]
    explain: bool
    last_step: int = Field(ge=-1, lt=2**63)
    state: list[str]


def read_snapshot(data: str | bytes | Mapping[str, Any]) -> Snapshot:
    """Check a snapshot, given as JSON text or as what that parses to."""
    return read_stored(Snapshot, data, "normas.monitor", 1, "the snapshot")
