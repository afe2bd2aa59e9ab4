"""The stored form of a monitor. `logic/engine/snapshot.pl` lists the items of its state."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from normas.errors import NormasError
from normas.norms.sources import Source

FORMAT = "normas.monitor"
VERSION = 1


class Snapshot(BaseModel):
    """Version 1. It holds the rules too, so it opens without the files that they came from."""

    format: Literal["normas.monitor"]
    version: int
    rules: list[Source] = Field(min_length=1)
    show: list[str]
    explain: bool
    last_step: int = Field(ge=-1, lt=2**63)
    state: list[str]


def read_snapshot(data: str | bytes | Mapping[str, Any]) -> Snapshot:
    """Check a snapshot, given as JSON text or as what that parses to."""

    class Header(BaseModel):
        format: Literal["normas.monitor"]
        version: int

    def parse(model: Any) -> Any:
        is_text = isinstance(data, str | bytes)
        return model.model_validate_json(data) if is_text else model.model_validate(data)

    try:
        if (version := parse(Header).version) != VERSION:
            raise NormasError(
                f"the snapshot has format version {version}, and this release reads "
                f"version {VERSION}; upgrade normas"
            )
        snapshot: Snapshot = parse(Snapshot)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the text"
        raise NormasError(f"not a monitor's snapshot: {where}: {first['msg']}") from None
    return snapshot
