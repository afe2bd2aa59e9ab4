"""Read a table that is saved as JSON Lines or CSV."""

import csv
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from normas.errors import NormasError
from normas.storage.files import open_text

Record = tuple[int, dict[str, Any]]
# Some rows, after their line numbers.
Chunk = tuple[Sequence[int], list[dict[str, Any]]]
_ParseFloat = Callable[[str], Any]

MAX_LINE = 256 << 20
_HEADER_WITHIN = 50
_CHUNK_LINES = 2_000
_BLOCK = 1 << 16
_SEPARATORS = ",;\t|"
_MISSING_MARKS = frozenset(["NA", "NaN", "nan"])
_QUOTED_MARK = re.compile('"(?=(?:NA|NaN|nan)")')
_TRUTHS = {"true": True, "yes": True, "y": True, "1": True, "1.0": True}
_TRUTHS |= {"false": False, "no": False, "n": False, "0": False, "0.0": False}


class NoHeader(NormasError):
    """A table lacks a column that it needs."""


class MissingMark(str):
    """NA or NaN without quotes in a CSV file, which is how R and pandas write an empty cell."""

    __slots__ = ()


def read_records(
    path: Path, needed: Sequence[Sequence[str]], parse_float: _ParseFloat = float
) -> Iterator[Record]:
    """Yield each row's line number and fields, with field names in lower case.

    Args:
        path: The file.
        needed: For each column that a CSV header must have, the names that it may go by.
        parse_float: Reads a JSON number with a fraction or an exponent, as in `json.loads`.
    """
    for lines, rows in read_chunks(path, needed, parse_float):
        yield from zip(lines, rows, strict=True)


def read_chunks(
    path: Path, needed: Sequence[Sequence[str]], parse_float: _ParseFloat = float
) -> Iterator[Chunk]:
    """As `read_records`, with many rows at a time where the file allows it."""
    with open_text(path) as stream:
        yield from stream_chunks(path, stream, needed, parse_float)


def stream_chunks(
    path: Path, stream: TextIO, needed: Sequence[Sequence[str]], parse_float: _ParseFloat
) -> Iterator[Chunk]:
    """As `read_chunks`, for a file that is open already."""
    rest = chain.from_iterable(_blocks(path, stream))
    top = list(islice(rest, _HEADER_WITHIN))
    lines = chain(top, rest)
    first = next((line.lstrip() for line in top if not _is_filler(line)), None)
    if first is None and len(top) < _HEADER_WITHIN:
        return
    if first and first.startswith("[") and first[1:].lstrip()[:1] in ("", "{", "]"):
        yield from _singly(_json_array(path, "".join(lines), parse_float))
    elif path.suffix.lower() in (".jsonl", ".ndjson", ".json") or (first or "")[:1] == "{":
        yield from _json_lines(path, lines, parse_float)
    else:
        yield from _singly(_csv_rows(path, top, lines, needed))


def truth_of(cell: object) -> bool | None:
    """A yes or a no as people write it, or None if it is neither."""
    return _TRUTHS.get(str(cell).strip().lower())


def _singly(records: Iterable[Record]) -> Iterator[Chunk]:
    return (((line,), [row]) for line, row in records)


def _blocks(path: Path, stream: TextIO) -> Iterator[list[str]]:
    """The lines, many at a time. Only a block's last can be longer than the block."""
    count = 0
    while block := stream.read(_BLOCK):
        lines = StringIO(block).readlines()
        count += len(lines)
        if not block.endswith("\n"):
            lines[-1] += stream.readline(MAX_LINE + 1)
        if len(lines[-1]) > MAX_LINE:
            raise NormasError(
                f"{path}:{count}: the line is longer than the limit of {MAX_LINE >> 20} MB; "
                "write one row on each line"
            )
        yield lines


def _is_filler(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith(("#", "//", "```"))


def columns_wanted(needed: Sequence[Sequence[str]]) -> str:
    """For a message. A column that has many names goes by its first."""
    return " and ".join(names[0] if len(names) > 5 else " or ".join(names) for names in needed)


def header_among(names: Sequence[str], needed: Sequence[Sequence[str]]) -> bool:
    """Whether some names have one for each column that is needed."""
    return not any(set(choices).isdisjoint(names) for choices in needed)


def field_name(name: str) -> str:
    """A column's name as rows have it."""
    return unicodedata.normalize("NFC", name.strip().lower())


def _fields(path: Path, line: int, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise NormasError(f"{path}:{line}: each row must be a JSON object, in curly brackets")
    return {field_name(name): field for name, field in value.items()}


def _loads(path: Path, first_line: int, text: str, parse_float: _ParseFloat) -> Any:
    try:
        return json.loads(text, parse_float=parse_float)
    except json.JSONDecodeError as cause:
        raise NormasError(
            f"{path}:{first_line + cause.lineno - 1}: not valid JSON at column {cause.colno}: "
            f"{cause.msg}; JSON Lines has one whole object on each line"
        ) from None
    except (RecursionError, ValueError):
        raise NormasError(f"{path}:{first_line}: a value is too long or nested too deep") from None


def _json_array(path: Path, text: str, parse_float: _ParseFloat) -> Iterator[Record]:
    for number, value in enumerate(_loads(path, 1, text, parse_float), 1):
        yield number, _fields(path, number, value)


def _json_lines(path: Path, lines: Iterator[str], parse_float: _ParseFloat) -> Iterator[Chunk]:
    start = 1
    while chunk := list(islice(lines, _CHUNK_LINES)):
        if rows := _clean_chunk(chunk, parse_float):
            yield range(start, start + len(rows)), rows
        else:
            for number, line in enumerate(chunk, start):
                if not _is_filler(line):
                    value = _loads(path, number, line.rstrip(), parse_float)
                    yield (number,), [_fields(path, number, value)]
        start += len(chunk)


def _clean_chunk(lines: list[str], parse_float: _ParseFloat) -> list[dict[str, Any]]:
    """Parse many lines in one call, which is three times as fast, if none needs any care."""
    try:
        rows: list[dict[str, Any]] = json.loads(f"[{','.join(lines)}]", parse_float=parse_float)
    except (RecursionError, ValueError):
        return []
    clean = (
        len(rows) == len(lines)
        and set(map(type, rows)) == {dict}
        and all(name == field_name(name) for name in set().union(*rows))
    )
    return rows if clean else []


def _find_header(
    path: Path, top: list[str], needed: Sequence[Sequence[str]]
) -> tuple[int, str, list[str]]:
    fewest, place = needed, 1
    for index, line in enumerate(top):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            header = [field_name(cell) for cell in cells]
            missing = [names for names in needed if set(names).isdisjoint(header)]
            if len(missing) < len(fewest):
                fewest, place = missing, index + 1
            if not missing:
                if twice := [name for name in header if name and header.count(name) > 1]:
                    raise NormasError(f"{path}:{index + 1}: the column {twice[0]} appears twice")
                return index, separator, header
    wanted, lacking = columns_wanted(needed), columns_wanted(fewest)
    nearest = f"; this row lacks {lacking}" if lacking != wanted else ""
    raise NoHeader(f"{path}:{place}: found no header row with the columns {wanted}{nearest}")


def _csv_rows(
    path: Path, top: list[str], lines: Iterable[str], needed: Sequence[Sequence[str]]
) -> Iterator[Record]:
    line = 1
    written: list[str] = []  # the lines of the row in hand
    try:
        skipped, separator, header = _find_header(path, top, needed)
        body = _noted(islice(lines, skipped + 1, None), written)
        reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
        line = skipped + 2
        for cells in reader:
            if len(written) > 1 and _has_open_quote(written, separator, len(header)):
                raise _open_quote(path, line)
            if not _MISSING_MARKS.isdisjoint(map(str.strip, cells)):
                cells = _with_missing_marks(cells, written, separator)
            written.clear()
            if len(cells) > len(header):
                cells = _rejoined(cells, separator)
                if any(map(str.strip, cells[len(header) :])):
                    raise NormasError(
                        f"{path}:{line}: the row has more cells than the header; "
                        f"put double quotes around a cell that holds {separator!r}"
                    )
            if "".join(cells).strip() not in ("", "```"):
                yield line, dict(zip(header, cells, strict=False))
            line = skipped + 2 + reader.line_num
    except csv.Error as cause:
        if len(written) > 1:
            raise _open_quote(path, line, f", or a cell is too long ({cause})") from None
        raise NormasError(f"{path}:{line}: not valid CSV: {cause}") from None


def _noted(lines: Iterable[str], written: list[str]) -> Iterator[str]:
    """Add each line to `written` as it is read, and an empty one at the end of the file."""
    for line in lines:
        written.append(line)
        yield line
    written.append("")


def _has_open_quote(written: list[str], separator: str, columns: int) -> bool:
    """Whether a row runs over several lines only because a quotation mark was left open."""
    trimmed = [re.sub(f'" +(?={re.escape(separator)}|$)', '"', line) for line in written]
    try:
        next(csv.reader(trimmed, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    # A stray mark further down may close it. Then the lines between still look like rows:
    # they have all the columns, and a step or a numbered id where this row has one.
    own, *others = (re.sub(r"\d+", "0", line).split(separator) for line in written)
    numbered = [at for at, cell in enumerate(own[:-1]) if "0" in cell and '"' not in cell]
    return any(
        len(cells) >= columns and cells[at] == own[at]
        for cells in others
        for at in numbered[:1]
        if at < columns
    )


def _open_quote(path: Path, line: int, or_else: str = "") -> NormasError:
    return NormasError(
        f"{path}:{line}: a quotation mark is not closed in this row{or_else}; close it, "
        'and write one inside a quoted cell as ""'
    )


def _with_missing_marks(cells: list[str], written: list[str], separator: str) -> list[str]:
    """The csv module does not say which cells were quoted, so read the row with those changed."""
    changed = [_QUOTED_MARK.sub('"quoted ', line) for line in written]
    again = next(csv.reader(changed, delimiter=separator, skipinitialspace=True))
    return [
        MissingMark(cell) if other.strip() in _MISSING_MARKS else cell
        for cell, other in zip(cells, again, strict=True)
    ]


def _rejoined(cells: list[str], separator: str) -> list[str]:
    """Mend a term such as pay(ann, tea) that was typed without quotes around it."""
    groups: list[list[str]] = []
    depth = 0
    for cell in cells:
        if depth <= 0:
            groups.append([])
            depth = 0
        groups[-1].append(cell)
        depth += cell.count("(") - cell.count(")")
    return [group[0] if len(group) == 1 else separator.join(group) for group in groups]
