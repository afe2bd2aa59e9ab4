"""The stored form of a monitor. `logic/engine/timeline/snapshot.pl` lists its items."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, NonNegativeInt

from normas.norms.clock import Clock
from normas.norms.engine.source import Source
from normas.norms.entries import Memory
from normas.storage.stored import read_stored

_ADDED_IN_VERSION_2 = {"seed", "unknowns", "uncertain", "memory"}


class StoredUnknown(BaseModel):
    """An unknown that still matters, with the probability of each way in which it can turn out."""

    step: int
    turn: NonNegativeInt = 0
    terms: list[str]
    chances: list[Annotated[float, Field(ge=0, le=1)] | None] = Field(min_length=1)


class StoredFormula(BaseModel):
    """A bit for each completion of the numbered unknowns, or for each sample, in hexadecimal."""

    unknowns: list[NonNegativeInt]
    sampled: bool
    table: str = Field(pattern="^(?:[0-9a-f]{2})+$")


class Snapshot(BaseModel):
    """It holds the rules too, so it opens without the files that they came from.

    Version 2 adds the unknowns, the items of `state` that only some completions have, and what
    is remembered of scenes. Version 3 adds the clock.
    """

    format: Literal["normas.monitor"] = "normas.monitor"
    version: int = 3
    rules: list[Source] = Field(min_length=1)
    show: list[str]
    explain: bool
    last_step: int = Field(ge=-1, lt=2**63)
    state: list[str]
    seed: int = 0
    unknowns: list[StoredUnknown] = []
    uncertain: dict[str, StoredFormula] = {}
    memory: Memory = Memory()
    clock: Clock | None = None

    def to_json(self) -> str:
        """As the earliest version that can hold it all, so that earlier releases open it too."""
        if self.clock:
            return self.model_dump_json(indent=1)
        version = 2 if self.seed or self.uncertain or self.memory != Memory() else 1
        unused = {"clock", *(_ADDED_IN_VERSION_2 if version == 1 else ())}
        return self.model_copy(update={"version": version}).model_dump_json(
            indent=1, exclude=unused
        )


def read_snapshot(data: str | bytes | Mapping[str, Any]) -> Snapshot:
    """Check a snapshot, given as JSON text or as what that parses to."""
    return read_stored(Snapshot, data, "normas.monitor", 3, "the snapshot")
