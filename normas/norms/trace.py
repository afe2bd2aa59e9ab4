"""Read a trace or a diary with numbered steps, in any order of rows. Events take bounded memory."""

import json
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from normas.errors import NormasError
from normas.norms.event_columns import event_of, is_scene
from normas.norms.monitor import STEP_LIMIT
from normas.norms.vocabulary import Vocabulary
from normas.storage.records import Chunk

_SCIENTIFIC = re.compile(r"(\d)(?:\.(\d+))?[eE]\+?(\d\d?)", re.ASCII)
_WHOLE_NUMBER = re.compile(r"\+?(\d{1,19})(?:[.,]0{1,2})?", re.ASCII)
_EVENTS_IN_MEMORY = 200_000
_EVENT, _WHEN = itemgetter("event"), itemgetter("t")

# Neighbouring rows of one step: the step, the events and their line numbers.
_Run = tuple[int, list[Any], Sequence[int]]


@dataclass(frozen=True)
class TraceStep:
    """The rows of one step: its events as they are written, and their line numbers.

    `scenes` has the line number and the fields of each row that is a story or a picture,
    and `in_diary` says whether the file has any such row. If it `is_ordered`, each event is a turn.
    """

    step: int
    events: list[Any]
    lines: list[int]
    scenes: list[tuple[int, dict[str, Any]]] = field(default_factory=list)
    in_diary: bool = False
    is_ordered: bool = False


def in_steps(
    path: Path, chunks: Iterable[Chunk], vocabulary: Vocabulary | None
) -> Iterator[TraceStep]:
    """Yield the steps that have rows, in order. A vocabulary matches columns to arguments."""
    scenes: dict[int, list[tuple[int, dict[str, Any]]]] = defaultdict(list)
    in_order = _in_order(path, _runs(path, chunks, vocabulary, scenes))
    for step, runs in groupby(in_order, key=itemgetter(0)):
        merged = TraceStep(step, [], [], scenes.get(step, []), bool(scenes))
        for _, events, lines in runs:
            merged.events.extend(events)
            merged.lines.extend(lines)
        yield merged


def _in_order(path: Path, runs: Iterator[_Run]) -> Iterable[_Run]:
    held, count = [], 0
    for run in runs:
        held.append(run)
        count += len(run[1]) + 3  # a run weighs as much as three events
        if count > _EVENTS_IN_MEMORY:
            return _sorted_on_disk(path, chain(iter(held), runs))
    return sorted(held, key=itemgetter(0))


def _sorted_on_disk(path: Path, runs: Iterable[_Run]) -> Iterator[_Run]:
    import sqlite3

    rows = ((step, json.dumps(events), array("q", lines).tobytes()) for step, events, lines in runs)
    # SQLite's unnamed database spills to disk, and sorts there.
    with closing(sqlite3.connect("")) as spool:
        spool.execute("CREATE TABLE runs (step INTEGER, events TEXT, lines BLOB)")
        try:
            spool.executemany("INSERT INTO runs VALUES (?, ?, ?)", rows)
            found = spool.execute("SELECT step, events, lines FROM runs ORDER BY step, rowid")
        except sqlite3.OperationalError as cause:
            raise NormasError(
                f"{path}: its rows cannot be sorted: {cause}; set TMPDIR to a folder with room"
            ) from None
        for step, events, lines in found:
            yield step, json.loads(events), array("q", lines)


def _runs(
    path: Path, chunks: Iterable[Chunk], vocabulary: Vocabulary | None, scenes: dict[int, list[Any]]
) -> Iterator[_Run]:
    """A scene goes to `scenes`, and leaves a tick."""
    written: Any = object()
    step, events, lines = 0, list[Any](), list[int]()
    for numbers, rows in chunks:
        if len(rows) > 1 and (plain := _plain_runs(numbers, rows)):
            if events:
                yield step, events, lines
                events, lines = [], []
            yield from plain
            continue
        for line, row in zip(numbers, rows, strict=True):
            when, event = row.get("t"), row.get("event")
            if when != written or when is True or when is False:
                if events:
                    yield step, events, lines
                written, step, events, lines = when, step_of(path, line, when), [], []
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
        yield step, events, lines


def _plain_runs(lines: Sequence[int], rows: list[dict[str, Any]]) -> list[_Run]:
    """The runs of rows that have just a step and an event, or none if a row needs more care."""
    try:
        steps, events = list(map(_WHEN, rows)), list(map(_EVENT, rows))
    except KeyError:
        return []
    if sum(map(len, rows)) > 2 * len(rows) or not all(events) or set(map(type, steps)) != {int}:
        return []
    runs: list[_Run] = []
    start = 0
    for step, same in groupby(steps):
        if not 0 <= step < STEP_LIMIT:
            return []
        end = start + len(list(same))
        runs.append((step, events[start:end], lines[start:end]))
        start = end
    return runs


def step_of(path: Path, line: int, written: Any) -> int:
    """Read a whole number of steps."""
    if written is None or written == "":
        raise NormasError(f"{path}:{line}: the row has no t, which is its step")
    text = str(written).strip()
    # 1.200e+03 has all its digits, and a spreadsheet's 1.2E+03 may have lost some.
    if (power := _SCIENTIFIC.fullmatch(text)) and len(power[2] or "") >= int(power[3]):
        text = f"{Decimal(text).normalize():f}"
    number = _WHOLE_NUMBER.fullmatch(text)
    if not number or int(number[1]) >= STEP_LIMIT:
        raise NormasError(
            f"{path}:{line}: t must be a whole number from 0, in plain digits, or a date in every "
            f"row, not {written!r:.40}"
        )
    return int(number[1])
