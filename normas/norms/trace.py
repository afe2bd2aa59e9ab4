"""Read an event log, in any order of rows and in constant memory."""

import json
import re
import sqlite3
from array import array
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from normas.errors import NormasError
from normas.norms.event_columns import NAME_COLUMNS, event_of
from normas.norms.monitor import STEP_LIMIT
from normas.norms.vocabulary import Vocabulary
from normas.prolog.syntax import parse_value
from normas.storage.records import read_records

_SCIENTIFIC = re.compile(r"(\d)(?:\.(\d+))?[eE]\+?(\d\d?)", re.ASCII)
_WHOLE_NUMBER = re.compile(r"\+?(\d{1,19})(?:[.,]0{1,2})?", re.ASCII)


@dataclass(frozen=True)
class TraceStep:
    """The rows of one step: its events as they are written, and their line numbers."""

    step: int
    events: list[Any]
    lines: list[int]


def read_trace(path: Path, vocabulary: Vocabulary | None = None) -> Iterator[TraceStep]:
    """Yield the steps that have rows, in order. A vocabulary matches columns to arguments."""
    # SQLite's unnamed database spills to disk, and sorts there.
    with closing(sqlite3.connect("")) as spool:
        spool.execute("CREATE TABLE runs (step INTEGER, events TEXT, lines BLOB)")
        try:
            spool.executemany("INSERT INTO runs VALUES (?, ?, ?)", _runs(path, vocabulary))
            runs = spool.execute("SELECT step, events, lines FROM runs ORDER BY step, rowid")
        except sqlite3.OperationalError as cause:
            raise NormasError(
                f"{path}: its rows cannot be sorted: {cause}; set TMPDIR to a folder with room"
            ) from None
        for step, parts in groupby(runs, key=itemgetter(0)):
            merged = TraceStep(step, [], [])
            for _, events, lines in parts:
                merged.events.extend(json.loads(events))
                merged.lines.extend(array("q", lines))
            yield merged


def _runs(path: Path, vocabulary: Vocabulary | None) -> Iterator[tuple[int, str, bytes]]:
    """Neighbouring rows of one step, together."""
    written: Any = object()
    step, events, lines = 0, list[Any](), list[int]()
    for line, row in read_records(path, [["t"], NAME_COLUMNS], parse_float=parse_value):
        when, event = row.get("t"), row.get("event")
        if when != written or when is True or when is False:
            if events:
                yield step, json.dumps(events), array("q", lines).tobytes()
            written, step, events, lines = when, _step(path, line, when), [], []
        if len(row) > 2 or not event:
            try:
                event = event_of(row, vocabulary)
            except NormasError as cause:
                raise NormasError(f"{path}:{line}: {cause}") from None
        events.append(event)
        lines.append(line)
    if events:
        yield step, json.dumps(events), array("q", lines).tobytes()


def _step(path: Path, line: int, written: Any) -> int:
    if written is None or written == "":
        raise NormasError(f"{path}:{line}: the row has no t, which is its step")
    text = str(written).strip()
    # 1.200e+03 has all its digits, and a spreadsheet's 1.2E+03 may have lost some.
    if (power := _SCIENTIFIC.fullmatch(text)) and len(power[2] or "") >= int(power[3]):
        text = f"{Decimal(text).normalize():f}"
    number = _WHOLE_NUMBER.fullmatch(text)
    if not number or int(number[1]) >= STEP_LIMIT:
        raise NormasError(
            f"{path}:{line}: t must be a whole number from 0, in plain digits, not {written!r:.40}"
        )
    return int(number[1])
