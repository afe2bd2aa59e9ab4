"""The rows of an event log, in whichever format it was saved."""

import gzip
import io
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from xml.parsers import expat

from normas.errors import NormasError
from normas.storage.files import as_text, open_binary
from normas.storage.records import (
    Chunk,
    NoHeader,
    columns_wanted,
    field_name,
    header_among,
    stream_chunks,
)

STANDARD_INPUT = Path("-")
_ROWS_AT_A_TIME = 20_000
_TITLE_ROWS = 50
_XES_TYPES = {"string", "date", "int", "float", "boolean", "id"}


def log_chunks(path: Path, needed: Sequence[Sequence[str]], parse_float: Any) -> Iterator[Chunk]:
    """As `read_chunks`, also for XES, Parquet and Excel, gzipped or not, and for standard input.

    A row of Parquet goes by its number, and one of a spreadsheet by that of its line.
    """
    with _unpacked(path) as binary:
        start = binary.peek(512)[:512]
        if start.startswith(b"PAR1"):
            yield from _parquet(path, io.BytesIO(binary.read()))
        elif start.startswith(b"PK\x03\x04"):
            yield from _excel(path, io.BytesIO(binary.read()), needed)
        elif start.removeprefix(b"\xef\xbb\xbf").lstrip().startswith((b"<?xml", b"<log", b"<!--")):
            yield from _xes(path, binary)
        else:
            with as_text(path, binary) as stream:
                yield from stream_chunks(path, stream, needed, parse_float)


@contextmanager
def twice_readable(path: Path) -> Iterator[Path]:
    """A file as it is, or a copy of standard input."""
    if path != STANDARD_INPUT:
        yield path
        return
    with TemporaryDirectory() as folder:
        with (copy := Path(folder, "standard input")).open("wb") as stream:
            shutil.copyfileobj(sys.stdin.buffer, stream)
        yield copy


@contextmanager
def _unpacked(path: Path) -> Iterator[Any]:
    with sys.stdin.buffer if path == STANDARD_INPUT else open_binary(path) as raw:
        binary = io.BufferedReader(raw)  # type: ignore[type-var]
        try:
            yield gzip.GzipFile(fileobj=binary) if binary.peek(2)[:2] == b"\x1f\x8b" else binary
        except (gzip.BadGzipFile, EOFError, zlib.error) as cause:
            raise NormasError(f"{path}: the gzip file is damaged or cut short: {cause}") from None


def table_chunks(
    names: Iterable[Any], rows: Iterable[Sequence[Any]], first: int
) -> Iterator[Chunk]:
    """Rows of cells as chunks, numbered from `first`. Empty cells and rows are left out."""
    header = [field_name(str(name)) for name in names]
    for number, cells in enumerate(rows, first):
        row = {name: cell for name, cell in zip(header, cells, strict=False) if cell is not None}
        if row:
            yield (number,), [dict.fromkeys(header) | row]


def _parquet(path: Path, data: IO[bytes]) -> Iterator[Chunk]:
    import pyarrow
    import pyarrow.parquet

    try:
        # With no threads: one of Arrow's that outlives the read can abort Python as it exits.
        table, first = pyarrow.parquet.ParquetFile(data, pre_buffer=False), 1
        for batch in table.iter_batches(_ROWS_AT_A_TIME, use_threads=False):
            columns = [column.to_pylist() for column in batch.columns]
            yield from table_chunks(batch.schema.names, zip(*columns, strict=True), first)
            first += len(batch)
    except (pyarrow.ArrowException, OSError) as cause:
        raise NormasError(f"{path}: the Parquet file cannot be read: {cause}") from None


def _excel(path: Path, data: IO[bytes], needed: Sequence[Sequence[str]]) -> Iterator[Chunk]:
    """The first sheet that has the columns."""
    import openpyxl

    try:
        book = openpyxl.load_workbook(data, read_only=True, data_only=True)
    except Exception:  # it raises many kinds for a zip archive that is something else
        raise NormasError(
            f"{path}: the file is a zip archive, a document or a spreadsheet not Excel's; "
            "unpack it, or save it as .xlsx or CSV"
        ) from None
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs save wrong ones
        rows = sheet.iter_rows(values_only=True)
        for number, cells in zip(range(1, _TITLE_ROWS + 1), rows, strict=False):
            if header_among([field_name(str(cell or "")) for cell in cells], needed):
                yield from table_chunks((cell or "" for cell in cells), rows, number + 1)
                return
    raise NoHeader(f"{path}: no sheet has a header row with the columns {columns_wanted(needed)}")


class _XesReader:
    """Gives each event the attributes of its trace too, with `case:` before their names."""

    def __init__(self, path: Path) -> None:
        self._path, self.parser = path, expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.EntityDeclHandler = self._refuse_entity
        self._open: list[str] = []
        self._case: dict[str, Any] = {}
        self._lines: list[int] = []
        self._events: list[dict[str, Any]] = []
        self.ready: list[Chunk] = []

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name, parent = tag.rpartition(" ")[2], self._open[-1] if self._open else None
        if parent is None and name != "log":
            raise NormasError(
                f"{self._path}: the file is XML, but no XES log: it starts with <{name:.40}>"
            )
        self._open.append(name)
        if name in _XES_TYPES and parent == "event" and self._events:
            self._events[-1][field_name(attributes.get("key", ""))] = attributes.get("value")
        elif name in _XES_TYPES and parent == "trace":
            self._case[f"case:{field_name(attributes.get('key', ''))}"] = attributes.get("value")
        elif name == "event" and parent in ("trace", "log"):
            self._lines.append(self.parser.CurrentLineNumber)
            self._events.append({})

    def _end(self, _tag: str) -> None:
        if self._open.pop() in ("trace", "log"):
            if self._events:
                self.ready.append((self._lines, [event | self._case for event in self._events]))
            self._case, self._lines, self._events = {}, [], []

    def _refuse_entity(self, *_: object) -> None:
        raise NormasError(f"{self._path}:{self.parser.CurrentLineNumber}: XES has no XML entities")


def _xes(path: Path, binary: IO[bytes]) -> Iterator[Chunk]:
    reader, block = _XesReader(path), b"start"
    while block:
        try:
            reader.parser.Parse(block := binary.read(1 << 20), not block)
        except expat.ExpatError as cause:
            raise NormasError(
                f"{path}:{cause.lineno}: not valid XML: {expat.ErrorString(cause.code)}"
            ) from None
        yield from reader.ready
        reader.ready = []
