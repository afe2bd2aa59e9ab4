"""Read any event log as the steps of a timeline."""

import os
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from normas.errors import NormasError
from normas.logs.activities import ACTIVITY_COLUMNS, CASE_COLUMNS, TIME_COLUMNS, Activities, Columns
from normas.norms.clock import Clock, StepLength, step_length
from normas.norms.event_columns import NAME_COLUMNS, SCENE_COLUMNS, event_of, is_blank, is_scene
from normas.norms.rule_set import Norms
from normas.norms.trace import TraceStep, in_steps, step_of
from normas.prolog.syntax import parse_value
from normas.storage.event_files import log_chunks, table_chunks
from normas.storage.records import Chunk, NoHeader, field_name

_LIKE_A_DATE = re.compile(r"\d[-/:]\d|\d\.\d+\.\d|[A-Za-z]{3}.*\d\d")


@dataclass(frozen=True)
class LogOptions:
    """How to read a log.

    Attributes:
        step: What a step is worth. By default, the finest unit in the log.
        day_first: For dates such as 03/04/2024. By default, the other rows tell.
    """

    columns: Columns = field(default_factory=Columns)
    step: StepLength | None = None
    day_first: bool | None = None

    @classmethod
    def of(
        cls,
        case: str | None = None,
        activity: str | None = None,
        time: str | None = None,
        step: StepLength | None = None,
        day_first: bool | None = None,
    ) -> "LogOptions":
        """From the arguments that commands and functions take."""
        return cls(Columns(case, activity, time), step, day_first)


@dataclass
class Log:
    """A log's steps, in order, to be gone through once.

    Attributes:
        norms: The rules, told what a step is worth.
        activities: Those of a log of cases, or None if its events are terms.
    """

    name: str
    steps: Iterable[TraceStep]
    norms: Norms | None
    clock: Clock | None = None
    activities: Activities | None = None


def read_log(source: Any, norms: Norms | None, options: LogOptions) -> Log:
    """Open a file, `-` for standard input, or a pandas table."""
    columns = options.columns
    case, activity, time = (
        [field_name(given)] if given else usual
        for given, usual in (
            (columns.case, CASE_COLUMNS),
            (columns.activity, ACTIVITY_COLUMNS),
            (columns.time, TIME_COLUMNS),
        )
    )
    events = activity if columns.activity else [*NAME_COLUMNS, *SCENE_COLUMNS, *activity[:4]]
    path, chunks = _chunks(source, [time, events])
    try:
        first = next(chunks, None)
    except NoHeader as cause:
        raise NormasError(
            f"{cause}. Case ID, Activity and Timestamp will do too; name any others with --case, "
            "--activity and --time"
        ) from None
    if first is None:
        return Log(str(path), [], _told(norms, options.step))
    chunks, header = chain([first], chunks), first[1][0]
    case_column, activity_column, time_column = (
        next((name for name in names if name in header), None) for names in (case, activity, time)
    )
    is_trace = "t" in header and not header.keys().isdisjoint([*NAME_COLUMNS, *SCENE_COLUMNS])
    activities = None
    if columns.case or columns.activity or (activity_column and case_column and not is_trace):
        activities = Activities(
            norms.compiled if norms else None,
            _found(path, "case", case_column, case, header),
            _found(path, "activity", activity_column, activity, header),
        )
    elif activity_column and header.keys().isdisjoint([*NAME_COLUMNS, *SCENE_COLUMNS]):
        _found(path, "case", None, case, header)
    is_dated = _is_date(header.get(time_column or "t"))
    if activities is None and not is_dated and time_column in ("t", None):
        return Log(
            str(path),
            in_steps(path, chunks, norms.vocabulary if norms else None),
            _told(norms, options.step),
        )
    rows = _Rows(path, _found(path, "time", time_column, time, header), activities, norms)
    rows.take(chunks)
    return rows.dated(options) if is_dated else rows.numbered(options)


def _chunks(source: Any, needed: Sequence[Sequence[str]]) -> tuple[Path, Iterator[Chunk]]:
    if isinstance(source, str | os.PathLike):
        return Path(source), log_chunks(Path(source), needed, parse_value)
    if not hasattr(source, "itertuples"):
        raise NormasError(f"a log is a path or a pandas table, not {source!r:.40}")
    table = source.reset_index() if any(source.index.names) else source
    cells = table.astype(object).where(table.notna(), None).itertuples(index=False, name=None)
    return Path("the table"), table_chunks(table.columns, cells, 1)


def _is_date(cell: Any) -> bool:
    return hasattr(cell, "year") or (isinstance(cell, str) and bool(_LIKE_A_DATE.search(cell)))


def _found(path: Path, role: str, column: str | None, names: Sequence[str], header: Any) -> str:
    if column is None:
        raise NormasError(
            f"{path}: found no column for the {role} ({', '.join(names)}); name it with --{role}. "
            f"The columns are: {', '.join(filter(None, header))}"
        )
    return column


def _told(norms: Norms | None, step: StepLength | None) -> Norms | None:
    return norms.with_step(step) if norms and step is not None else norms


class _Rows:
    """A log that must be read whole before its steps are known."""

    def __init__(
        self, path: Path, time: str, activities: Activities | None, norms: Norms | None
    ) -> None:
        self._path, self._time, self._activities, self._norms = path, time, activities, norms
        self._lines, self._times, self._events = array("q"), list[Any](), list[Any]()
        self._scenes: dict[int, dict[str, Any]] = {}

    def take(self, chunks: Iterable[Chunk]) -> None:
        """A row that is skipped still counts for when the log ends."""
        times, events = self._times, self._events
        event_in = self._activities.event if self._activities else self._term_in
        time, before = self._time, None
        for lines, rows in chunks:
            self._lines.extend(lines)
            try:
                for row in rows:
                    events.append(event_in(row))
                    cell = row.get(time)
                    times.append(before := before if cell == before else cell)
            except NormasError as cause:
                raise NormasError(f"{self._place(len(events))}: {cause}") from None

    def _term_in(self, row: dict[str, Any]) -> Any:
        if len(row) == 2 and not is_blank(row.get("event")):
            return row["event"]
        others = {name: cell for name, cell in row.items() if name != self._time}
        if is_scene(others):
            self._scenes[len(self._events)] = others
            return None
        return event_of(others, self._norms.vocabulary if self._norms else None)

    def _place(self, row: int) -> str:
        return f"{self._path}:{self._lines[row]}"

    def numbered(self, options: LogOptions) -> Log:
        """With whole numbers for times."""
        steps = [step_of(self._path, *each) for each in zip(self._lines, self._times, strict=True)]
        norms = _told(self._norms, options.step)
        return Log(str(self._path), self._steps(steps, steps), norms, None, self._activities)

    def dated(self, options: LogOptions) -> Log:
        """With a clock."""
        from normas.logs.dates import read_times

        times = read_times(self._times, options.day_first, self._place)
        self._times = []
        clock, steps = times.clock(length := self._step_length(options, times.finest_unit()))
        norms = _told(self._norms, length)
        return Log(
            str(self._path), self._steps(steps, times.instants), norms, clock, self._activities
        )

    def _step_length(self, options: LogOptions, finest: timedelta) -> timedelta:
        if options.step is not None:
            if not isinstance(length := step_length(options.step), timedelta):
                raise NormasError(
                    f"{self._path} has dates, so a step is a time such as day or 15min"
                )
            return length
        if self._norms is None:
            return finest
        from normas.logs.dates import step_for_dates

        return step_for_dates(self._norms.compiled.timing, finest, str(self._path))

    def _steps(self, steps: Any, instants: Any) -> Iterator[TraceStep]:
        """The rows of a step are in the order of their times, and then of the file."""
        import numpy as np

        steps = np.asarray(steps, np.int64)
        order = np.lexsort((np.asarray(instants, np.int64), steps))
        ends = [0, *(np.flatnonzero(np.diff(steps[order])) + 1).tolist(), len(order)]
        for start, end in pairwise(ends):
            rows = order[start:end].tolist()
            kept = [row for row in rows if self._events[row] is not None]
            scenes = [(self._lines[row], self._scenes[row]) for row in rows if row in self._scenes]
            if kept or scenes or end == len(order):
                events, lines = [self._events[r] for r in kept], [self._lines[r] for r in kept]
                yield TraceStep(
                    int(steps[rows[0]]), events, lines, scenes, bool(self._scenes), True
                )
