"""Rows of a table as columns of typed cells, whatever file they came from."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from normas.errors import NormasError

ROWS_AT_A_TIME = 2_000

# A row's line number, and its cells by their columns' names.
Record = tuple[int, dict[str, Any]]
# For each column that a header must have, the names that it may go by.
Needed = Sequence[Sequence[str]]


class NoHeader(NormasError):
    """A table lacks a column that it needs."""


class MissingMark(str):
    """NA or NaN without quotes in a CSV file, which is how R and pandas write an empty cell."""

    __slots__ = ()


@dataclass(frozen=True)
class BadCell:
    """A cell whose value cannot be told. It does no harm in a column that is not read."""

    cause: str


class Block(NamedTuple):
    """Some rows that follow each other. An empty cell is None, or empty text.

    Attributes:
        origin: The file, with the sheet if it has several.
        lines: The line, or else the number, of each row.
    """

    origin: str
    lines: Sequence[int]
    columns: dict[str, Sequence[Any]]

    def place(self, row: int) -> str:
        """For a message."""
        return f"{self.origin}:{self.lines[row]}"

    def records(self) -> Iterator[Record]:
        """Each row, without the cells that are None."""
        for row, line in enumerate(self.lines):
            cells = ((name, column[row]) for name, column in self.columns.items())
            yield line, {name: cell for name, cell in cells if cell is not None}


def field_name(name: str) -> str:
    """A column's name as blocks have it."""
    return unicodedata.normalize("NFC", name.strip().lower())


def fields_of(cells: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """A row's cells by name. Where two of one name differ, neither is taken for the other."""
    fields: dict[str, Any] = {}
    for written, cell in cells:
        name = field_name(str(written))
        if fields.get(name) is None:
            fields[name] = cell
        elif name and cell is not None and cell != fields[name]:
            fields[name] = BadCell(f"two columns are called {name}, and they differ; rename one")
    return fields


def blocks_of(origin: str, records: Iterable[Record]) -> Iterator[Block]:
    """Rows as blocks."""
    remaining = iter(records)
    while some := list(islice(remaining, ROWS_AT_A_TIME)):
        lines, rows = zip(*some, strict=True)
        yield block_of(origin, lines, rows)


def block_of(origin: str, lines: Sequence[int], rows: Sequence[dict[str, Any]]) -> Block:
    """It has a column for each name that any row has."""
    names = dict.fromkeys(rows[0])
    if not names.keys() >= set().union(*rows):
        names = dict.fromkeys(name for row in rows for name in row)
    return Block(origin, lines, {name: [row.get(name) for row in rows] for name in names})


def columns_wanted(needed: Needed) -> str:
    """For a message. A column that has many names goes by its first."""
    return " and ".join(names[0] if len(names) > 5 else " or ".join(names) for names in needed)


def missing_columns(names: Iterable[str], needed: Needed) -> Needed:
    """Those that are needed, and have none of these names."""
    present = set(names)
    return [choices for choices in needed if present.isdisjoint(choices)]
