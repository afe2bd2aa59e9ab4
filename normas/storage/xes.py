"""Read an event log in XES, the XML format of process mining."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any
from xml.parsers import expat

from normas.errors import NormasError
from normas.storage.blocks import Block, Record, blocks_of, fields_of

CASE = "case:concept:name"
# Each event's place in its trace, for a log that has no times.
POSITION = "xes:position"

_TYPES = {"string", "date", "int", "float", "boolean", "id"}
_TRUTHS = {"1": "true", "0": "false"}

_Attributes = list[tuple[str, Any]]


class _Reader:
    """Gives each event the attributes of its trace too, with `case:` before their names."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.EntityDeclHandler = self._refuse_entity
        self._open: list[str] = []
        self._traces = 0
        self._case: _Attributes = []
        self._events: list[tuple[int, _Attributes]] = []
        self.ready: list[Record] = []

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(" ")[2]
        parent = self._open[-1] if self._open else None
        if parent is None and name != "log":
            raise NormasError(
                f"{self._path}: the file is XML, but no XES log: it starts with <{name:.40}>"
            )
        self._open.append(name)
        if name in _TYPES:
            key, value = attributes.get("key", ""), attributes.get("value")
            if name == "boolean" and value:
                value = _TRUTHS.get(value, value)
            if parent == "event" and self._events:
                self._events[-1][1].append((key, value))
            elif parent == "trace":
                self._case.append((f"case:{key}", value))
        elif name == "event" and parent in ("trace", "log"):
            self._events.append((self.parser.CurrentLineNumber, []))
        elif name == "trace":
            self._hand_over({})

    def _end(self, _tag: str) -> None:
        name = self._open.pop()
        if name == "trace":
            self._traces += 1
            case = fields_of(self._case)
            self._hand_over(case | {CASE: case.get(CASE) or f"unnamed trace {self._traces}"})
        elif name == "log":
            self._hand_over({})

    def _hand_over(self, case: dict[str, Any]) -> None:
        for position, (line, attributes) in enumerate(self._events, 1):
            self.ready.append((line, fields_of(attributes) | case | {POSITION: position}))
        self._case = []
        self._events = []

    def _refuse_entity(self, *_: object) -> None:
        raise NormasError(f"{self._path}:{self.parser.CurrentLineNumber}: XES has no XML entities")


def xes_blocks(path: Path, binary: IO[bytes]) -> Iterator[Block]:
    """A row for each event."""
    return blocks_of(str(path), _records(path, binary))


def _records(path: Path, binary: IO[bytes]) -> Iterator[Record]:
    reader = _Reader(path)
    is_over = False
    while not is_over:
        data = binary.read(1 << 20)
        is_over = not data
        try:
            reader.parser.Parse(data, is_over)
        except expat.ExpatError as cause:
            raise NormasError(
                f"{path}:{cause.lineno}: not valid XML: {expat.ErrorString(cause.code)}"
            ) from None
        except (ValueError, LookupError) as cause:  # an encoding that the parser does not have
            raise NormasError(f"{path}: not readable as XML ({cause}); save it as UTF-8") from None
        yield from reader.ready
        reader.ready = []
