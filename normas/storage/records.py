"""Read a table that is saved as JSON Lines or CSV."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from normas.errors import NormasError
from normas.storage.blocks import (
    ROWS_AT_A_TIME,
    BadCell,
    Block,
    MissingMark,
    Needed,
    NoHeader,
    Record,
    block_of,
    blocks_of,
    columns_wanted,
    field_name,
    fields_of,
    missing_columns,
)
from normas.storage.files import open_text

_ParseFloat = Callable[[str], Any]

MAX_LINE = 256 << 20
_HEADER_WITHIN = 50
_BLOCK = 1 << 16
_SEPARATORS = ",;\t|"
_MISSING_MARKS = frozenset(["NA", "NaN", "nan"])
_ANY_MARK = re.compile(r"(?:NA|NaN|nan)\b")
_QUOTED_MARK = re.compile('"(?=(?:NA|NaN|nan)")')
_TRUTHS = {"true": True, "yes": True, "y": True, "1": True, "1.0": True}
_TRUTHS |= {"false": False, "no": False, "n": False, "0": False, "0.0": False}


def read_records(path: Path, needed: Needed, parse_float: _ParseFloat = float) -> Iterator[Record]:
    """Yield each row's line number and fields, with field names in lower case.

    Args:
        path: The file.
        needed: For each column that a CSV header must have, the names that it may go by.
        parse_float: Reads a JSON number with a fraction or an exponent, as in `json.loads`.
    """
    with open_text(path) as stream:
        for block in text_blocks(path, stream, needed, parse_float):
            for line, row in block.records():
                if bad := [cell for cell in row.values() if isinstance(cell, BadCell)]:
                    raise NormasError(f"{path}:{line}: {bad[0].cause}")
                yield line, row


def text_blocks(
    path: Path, stream: TextIO, needed: Needed, parse_float: _ParseFloat
) -> Iterator[Block]:
    """As `read_records`, for a file that is open already, with many rows at a time."""
    rest = chain.from_iterable(_line_batches(path, stream))
    top = list(islice(rest, _HEADER_WITHIN))
    lines = chain(top, rest)
    first = next((line.lstrip() for line in top if not _is_filler(line)), None)
    if first is None and len(top) < _HEADER_WITHIN:
        return
    if first and first.startswith("[") and first[1:].lstrip()[:1] in ("", "{", "]"):
        yield from blocks_of(str(path), _json_array(path, "".join(lines), parse_float))
    elif path.suffix.lower() in (".jsonl", ".ndjson", ".json") or (first or "")[:1] == "{":
        yield from _json_lines(path, lines, parse_float)
    else:
        yield from _csv_blocks(path, top, lines, needed)


def truth_of(cell: object) -> bool | None:
    """A yes or a no as people write it, or None if it is neither."""
    return _TRUTHS.get(str(cell).strip().lower())


def _line_batches(path: Path, stream: TextIO) -> Iterator[list[str]]:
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


def _fields(path: Path, line: int, value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise NormasError(f"{path}:{line}: each row must be a JSON object, in curly brackets")
    return fields_of(value.items())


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


def _json_lines(path: Path, lines: Iterator[str], parse_float: _ParseFloat) -> Iterator[Block]:
    start = 1
    while chunk := list(islice(lines, ROWS_AT_A_TIME)):
        if block := _clean_json(str(path), start, chunk, parse_float):
            yield block
        else:
            filled = ((n, line) for n, line in enumerate(chunk, start) if not _is_filler(line))
            values = ((n, _loads(path, n, line.rstrip(), parse_float)) for n, line in filled)
            yield from blocks_of(str(path), ((n, _fields(path, n, each)) for n, each in values))
        start += len(chunk)


def _clean_json(
    origin: str, start: int, lines: list[str], parse_float: _ParseFloat
) -> Block | None:
    """Parse many lines in one call, which is three times as fast, if none needs any care."""
    try:
        rows = json.loads(f"[{','.join(lines)}]", parse_float=parse_float)
    except (RecursionError, ValueError):
        return None
    if len(rows) != len(lines) or set(map(type, rows)) != {dict}:
        return None
    block = block_of(origin, range(start, start + len(rows)), rows)
    return block if all(name == field_name(name) for name in block.columns) else None


def _find_header(path: Path, top: list[str], needed: Needed) -> tuple[int, str, list[str]]:
    fewest, place = needed, 1
    for index, line in enumerate(top):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            header = [field_name(cell) for cell in cells]
            missing = missing_columns(header, needed)
            if len(missing) < len(fewest):
                fewest, place = missing, index + 1
            if not missing:
                if twice := [name for name in header if name and header.count(name) > 1]:
                    raise NormasError(f"{path}:{index + 1}: the column {twice[0]} appears twice")
                return index, separator, header
    wanted, lacking = columns_wanted(needed), columns_wanted(fewest)
    nearest = f"; this row lacks {lacking}" if lacking != wanted else ""
    raise NoHeader(f"{path}:{place}: found no header row with the columns {wanted}{nearest}")


def _csv_blocks(
    path: Path, top: list[str], lines: Iterator[str], needed: Needed
) -> Iterator[Block]:
    try:
        skipped, separator, header = _find_header(path, top, needed)
    except csv.Error as cause:
        raise NormasError(f"{path}:1: not valid CSV: {cause}") from None
    body = islice(lines, skipped + 1, None)
    start = skipped + 2
    while chunk := list(islice(body, ROWS_AT_A_TIME)):
        if columns := _clean_csv(chunk, separator, header):
            yield Block(str(path), range(start, start + len(chunk)), columns)
            start += len(chunk)
        else:
            records, start = _csv_rows(path, start, chunk, body, separator, header)
            for block in blocks_of(str(path), records):
                empty = [None] * len(block.lines)
                yield block._replace(columns=dict.fromkeys(header, empty) | block.columns)


def _clean_csv(lines: list[str], separator: str, header: list[str]) -> dict[str, Sequence[Any]]:
    """The columns, if each line is one whole row and none needs any care."""
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return {}
    if len(rows) != len(lines) or set(map(len, rows)) != {len(header)}:
        return {}
    columns = list(zip(*rows, strict=True))
    has_no_empty_row = any(all(map(str.strip, column)) for column in columns)
    if _ANY_MARK.search("".join(lines)) or not has_no_empty_row or len(header) == 1:
        return {}
    return dict(zip(header, columns, strict=True))


def _csv_rows(
    path: Path, start: int, chunk: list[str], rest: Iterator[str], separator: str, header: list[str]
) -> tuple[list[Record], int]:
    """The rows that begin in a chunk, of which the last may run on, and the next row's line."""
    records = []
    line = start
    written: list[str] = []  # the lines of the row in hand
    try:
        reader = csv.reader(
            _noted(chain(chunk, rest), written), delimiter=separator, skipinitialspace=True
        )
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
                records.append((line, dict(zip(header, cells, strict=False))))
            line = start + reader.line_num
            if reader.line_num >= len(chunk):
                break
    except csv.Error as cause:
        if len(written) > 1:
            raise _open_quote(path, line, f", or a cell is too long ({cause})") from None
        raise NormasError(f"{path}:{line}: not valid CSV: {cause}") from None
    return records, line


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
