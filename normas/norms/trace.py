"""Read an event log or a diary, in any order of rows. Events take constant memory."""

import json
import re
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from normas.errors import NormasError
from normas.norms.event_columns import NAME_COLUMNS, SCENE_COLUMNS, event_of, is_scene
from normas.norms.monitor import STEP_LIMIT
from normas.norms.vocabulary import Vocabulary
from normas.prolog.syntax import parse_value
from normas.storage.records import read_records

_SCIENTIFIC = re.compile(r"(\d)(?:\.(\d+))?[eE]\+?(\d\d?)", re.ASCII)
_WHOLE_NUMBER = re.compile(r"\+?(\d{1,19})(?:[.,]0{1,2})?", re.ASCII)


@dataclass(frozen=True)
class TraceStep:
    """The rows of one step: its events as they are written, and their line numbers.

    `scenes` has the line number and the fields of each row that is a story or a picture,
    and `in_diary` says whether the file has any such row.
    """

    step: int
    events: list[Any]
    lines: list[int]
    scenes: list[tuple[int, dict[str, Any]]] = field(default_factory=list)
    in_diary: bool = False


def read_trace(path: Path, vocabulary: Vocabulary | None = None) -> Iterator[TraceStep]:
    """Yield the steps that have rows, in order. A vocabulary matches columns to arguments."""
    # SQLite's unnamed database spills to disk, and sorts there.
    with closing(sqlite3.connect("")) as spool:
        spool.execute("CREATE TABLE runs (step INTEGER, events TEXT, lines BLOB)")
        scenes: dict[int, list[tuple[int, dict[str, Any]]]] = defaultdict(list)
        try:
            spool.executemany("INSERT INTO runs VALUES (?, ?, ?)", _runs(path, vocabulary, scenes))
            runs = spool.execute("SELECT step, events, lines FROM runs ORDER BY step, rowid")
        except sqlite3.OperationalError as cause:
            raise NormasError(
                f"{path}: its rows cannot be sorted: {cause}; set TMPDIR to a folder with room"
            ) from None
        for step, parts in groupby(runs, key=itemgetter(0)):
            merged = TraceStep(step, [], [], scenes.get(step, []), bool(scenes))
            for _, events, lines in parts:
                merged.events.extend(json.loads(events))
                merged.lines.extend(array("q", lines))
            yield merged


def _runs(
    path: Path, vocabulary: Vocabulary | None, scenes: dict[int, list[Any]]
) -> Iterator[tuple[int, str, bytes]]:
    """Neighbouring rows of one step, together. A scene goes to `scenes`, and leaves a tick."""
    written: Any = object()
    step, events, lines = 0, list[Any](), list[int]()
    columns = [["t"], [*NAME_COLUMNS, *SCENE_COLUMNS]]
    for line, row in read_records(path, columns, parse_float=parse_value):
        when, event = row.get("t"), row.get("event")
        if when != written or when is True or when is False:
            if events:
                yield step, json.dumps(events), array("q", lines).tobytes()
            written, step, events, lines = when, _step(path, line, when), [], []
        if len(row) > 2 or not event:
            try:
                if is_scene(row):
                    scenes[step].append((line, row))
                    event = "tick"
                else:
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
