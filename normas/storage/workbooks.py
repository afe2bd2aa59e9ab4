"""Read the table in an Excel workbook."""

import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date, time
from itertools import islice, repeat
from pathlib import Path
from typing import Any
from warnings import catch_warnings
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import range_boundaries

from normas.errors import NormasError, suggestion
from normas.storage.blocks import (
    BadCell,
    Block,
    Needed,
    NoHeader,
    Record,
    blocks_of,
    columns_wanted,
    field_name,
    fields_of,
    missing_columns,
)

MAX_UNPACKED = 2 << 30
_TITLE_ROWS = 50
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell [^>]*?ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_UNSAVED = BadCell(
    "a formula has no saved value; open the workbook in a spreadsheet program and save it"
)


def workbook_blocks(
    path: Path, data: bytes, needed: Needed, sheets: Sequence[str], note: Callable[[str], None]
) -> Iterator[Block]:
    """The rows of the `sheets`, or else of the one sheet that has the columns."""
    try:
        with catch_warnings(action="ignore"):  # about styles and other parts that are not read
            workbook = _Workbook(path, data, needed)
        for title in workbook.choose(sheets, note):
            origin = f"{path}[{title}]" if len(sheets) > 1 else str(path)
            yield from blocks_of(origin, workbook.records(title))
    except NormasError:
        raise
    except Exception as cause:  # openpyxl raises many kinds for a file that it cannot read
        raise NormasError(
            f"{path}: the file is a damaged workbook, or a zip archive, a document or a "
            f"spreadsheet not Excel's ({cause!s:.80}); unpack it, or save it as .xlsx or CSV"
        ) from None


class _Workbook:
    def __init__(self, path: Path, data: bytes, needed: Needed) -> None:
        self._path = path
        self._data = data
        self._needed = needed
        self._archive = ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in self._archive.infolist()) > MAX_UNPACKED:
            raise NormasError(
                f"{path}: unpacked, it is larger than the limit of {MAX_UNPACKED >> 30} GB"
            )
        self._sheets = self._load(data_only=True)

    def _load(self, data_only: bool) -> dict[str, Any]:
        book = openpyxl.load_workbook(io.BytesIO(self._data), read_only=True, data_only=data_only)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs save wrong ones
        return {sheet.title: sheet for sheet in book.worksheets}

    def _is_header(self, cells: Sequence[Any]) -> bool:
        return not missing_columns((field_name(str(cell)) for cell in cells), self._needed)

    def choose(self, named: Sequence[str], note: Callable[[str], None]) -> list[str]:
        """The titles of the sheets to read. None that may hold rows is left out in silence."""
        tops = {
            title: list(islice(sheet.iter_rows(values_only=True), _TITLE_ROWS))
            for title, sheet in self._sheets.items()
        }
        tables = [title for title, top in tops.items() if any(map(self._is_header, top))]
        if not tables:
            wanted = columns_wanted(self._needed)
            raise NoHeader(f"{self._path}: no sheet has a header row with the columns {wanted}")
        for title in named:
            if title not in tables:
                raise NormasError(
                    f"{self._path}: it has no sheet {title} with the columns"
                    f"{suggestion(title, tables)}"
                )
        if named:
            return list(dict.fromkeys(named))
        hidden = [title for title in tables if self._sheets[title].sheet_state != "visible"]
        if len(tables) > 1 or hidden:
            listed = (f"{title} (hidden)" if title in hidden else title for title in tables)
            raise NormasError(
                f"{self._path}: there are rows in the sheets {', '.join(listed)}; "
                "name each one to read with --sheet"
            )
        for title, top in tops.items():
            if title not in tables and any(map(any, top)):
                note(f"the sheet {title} was not read, since it has no header with the columns")
        return tables

    def records(self, title: str) -> Iterator[Record]:
        """The rows under the header that have anything in them."""
        header: list[Any] = []
        for number, cells in self._rows(title):
            if header and any(cell not in (None, "") for cell in cells):
                cells += [None] * (len(header) - len(cells))
                yield number, fields_of(zip(header, cells, strict=False))
            elif not header and self._is_header(cells):
                header = ["" if cell is None else cell for cell in cells]

    def _rows(self, title: str) -> Iterator[tuple[int, list[Any]]]:
        """A cell that is merged down a column has its value in each of its rows."""
        sheet = self._sheets[title]
        # A sheet that is read row by row does not list its merged cells.
        xml = self._archive.read(sheet._worksheet_path)
        merged: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for cells in _MERGED.findall(xml):
            left, top, _, bottom = range_boundaries(cells.decode())
            if left and top and bottom:
                merged[top].append((left - 1, bottom))
        formulas: Any = repeat(())
        if _FORMULA.search(xml):
            formulas = self._load(data_only=False)[title].iter_rows()
        del xml
        carried: dict[int, tuple[int, Any]] = {}
        for number, (saved, written) in enumerate(zip(sheet.iter_rows(), formulas), 1):  # noqa: B905
            values = [_typed(cell.value) for cell in saved]
            for column, cell in enumerate(written):
                # A formula whose value is empty text is saved as text.
                if (
                    cell.data_type == "f"
                    and values[column] is None
                    and saved[column].data_type == "n"
                ):
                    values[column] = _UNSAVED
            is_filled = any(value is not None for value in values)
            for column, (bottom, value) in carried.items():
                if is_filled and number <= bottom:
                    values += [None] * (column + 1 - len(values))
                    values[column] = value
            for column, bottom in merged.get(number, ()):
                carried[column] = bottom, values[column] if column < len(values) else None
            yield number, values


def _typed(value: Any) -> Any:
    return value.isoformat() if isinstance(value, date | time) else value
