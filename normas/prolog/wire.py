"""The JSON that crosses the bridge. `logic/engine/wire.pl` is the other end."""

import json
from collections.abc import Sequence
from typing import Any

from normas.prolog.terms import Term, Text

SEPARATOR = "\x1f"
_encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def compound(term: Sequence[Any]) -> dict[str, list[Any]]:
    """Mark a tuple, and the tuples directly in it, as compound terms rather than lists."""
    return {"t": [compound(part) if isinstance(part, tuple) else part for part in term]}


def encode_request(operation: str, arguments: Sequence[Any]) -> str:
    """Write a request, which is valid Prolog syntax too."""
    return _encoder.encode([operation, arguments])


def _tagged(value: dict[str, Any]) -> Term | Text:
    return Term(value["t"]) if "t" in value else Text(value["s"])


_decoder = json.JSONDecoder(object_hook=_tagged, strict=False)


def decode_reply(reply: str) -> Any:
    """Read a reply, whose quotation marks are still separators."""
    escaped = reply.replace("\\", "\\\\").replace('"', '\\"').replace(SEPARATOR, '"')
    return _decoder.raw_decode(escaped)[0]
