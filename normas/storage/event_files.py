"""The rows of an event log, in whichever format it was saved."""

import gzip
import io
import os
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from normas.errors import NormasError
from normas.storage.blocks import Block, Needed, blocks_of, field_name, fields_of
from normas.storage.files import as_text, open_binary
from normas.storage.records import text_blocks
from normas.storage.xes import xes_blocks

STANDARD_INPUT = Path("-")
TABLE = "the table"
_TABLE_ROWS = 20_000


def log_blocks(
    source: Any,
    needed: Needed,
    parse_float: Callable[[str], Any],
    sheets: Sequence[str],
    note: Callable[[str], None],
) -> Iterator[Block]:
    """Read a pandas table, or CSV, JSON Lines, XES, Parquet or Excel, gzipped or not.

    A date or a time comes as ISO text, which keeps its offset and its nanoseconds.
    """
    if isinstance(source, Block):
        yield source
        return
    if not isinstance(source, str | os.PathLike):
        yield from _table_blocks(source)
        return
    path = Path(source)
    with _unpacked(path) as binary:
        start = binary.peek(512)[:512]
        if start.startswith(b"PK\x03\x04"):
            from normas.storage.workbooks import workbook_blocks

            yield from workbook_blocks(path, binary.read(), needed, sheets, note)
        elif sheets:
            raise NormasError(f"{path}: --sheet is for a workbook, and this is none")
        elif start.startswith(b"PAR1"):
            yield from _parquet_blocks(path, binary.read())
        elif start.removeprefix(b"\xef\xbb\xbf").lstrip().startswith((b"<?xml", b"<log", b"<!--")):
            yield from xes_blocks(path, binary)
        else:
            with as_text(path, binary) as stream:
                yield from text_blocks(path, stream, needed, parse_float)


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


def _parquet_blocks(path: Path, data: bytes) -> Iterator[Block]:
    import pyarrow
    import pyarrow.parquet

    try:
        # With no threads: one of Arrow's that outlives the read can abort Python as it exits.
        file = pyarrow.parquet.ParquetFile(io.BytesIO(data), pre_buffer=False)
        first = 1
        for batch in file.iter_batches(_TABLE_ROWS, use_threads=False):
            table = batch.to_pandas(
                use_threads=False, integer_object_nulls=True, ignore_metadata=True
            )
            named = [pair for pair in table.items() if not pair[0].startswith("__index_level_")]
            yield from _series_blocks(str(path), first, named)
            first += len(batch)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as cause:
        raise NormasError(f"{path}: the Parquet file cannot be read: {cause}") from None


def _table_blocks(table: Any) -> Iterator[Block]:
    """A named level of the index is a column too."""
    if not hasattr(table, "itertuples"):
        raise NormasError(f"a log is a path or a pandas table, not {table!r:.40}")
    for start in range(0, len(table), _TABLE_ROWS):
        part = table.iloc[start : start + _TABLE_ROWS]
        levels = [
            (name, part.index.get_level_values(level).to_series())
            for level, name in enumerate(part.index.names)
            if name is not None
        ]
        yield from _series_blocks(TABLE, start + 1, [*levels, *part.items()])


def _series_blocks(origin: str, first: int, named: Sequence[tuple[Any, Any]]) -> Iterator[Block]:
    names = [field_name(str(name)) for name, _ in named]
    columns = [_cells(series) for _, series in named]
    if len(set(names)) == len(names) and any(series.notna().all() for _, series in named):
        lines = range(first, first + len(columns[0]))
        yield Block(origin, lines, dict(zip(names, columns, strict=True)))
        return
    rows = enumerate(zip(*columns, strict=True), first)
    filled = ((line, row) for line, row in rows if any(cell is not None for cell in row))
    yield from blocks_of(
        origin, ((n, fields_of(zip(names, row, strict=True))) for n, row in filled)
    )


def _cells(series: Any) -> list[Any]:
    is_missing = series.isna().tolist()
    if series.dtype.kind == "f" and series.dtype.itemsize < 8:  # or 0.1 would be 0.10000000149
        series = series.astype(str).where(series.notna()).astype(float)
    pairs = zip(series.tolist(), is_missing, strict=True)
    return [None if missing else _typed(cell) for cell, missing in pairs]


def _typed(cell: Any) -> Any:
    if isinstance(cell, date | time):
        return cell.isoformat()
    if type(cell).__module__ == "numpy":
        return str(cell) if cell.dtype.kind == "M" else cell.tolist()
    return cell
