"""The one road from a trace, a log or a diary to steps: cells, then events, then steps."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import lru_cache
from itertools import chain, compress, groupby, islice, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from normas.errors import NormasError
from normas.logs import numbered_times
from normas.logs.activities import Activities
from normas.logs.cells import is_blank
from normas.logs.columns import Column, TimeColumn, TwoColumns, names_of
from normas.logs.event_columns import NAME_COLUMNS, SCENE_COLUMNS, event_of, is_scene
from normas.logs.rows import Rows
from normas.norms.clock import EPOCH, Clock, StepLength, step_length
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import RECORDS
from normas.prolog.syntax import parse_term, parse_value
from normas.prolog.terms import Term
from normas.storage.blocks import BadCell, Block, NoHeader, field_name
from normas.storage.event_files import TABLE, log_blocks

_TRACE_COLUMNS = frozenset([*NAME_COLUMNS, *SCENE_COLUMNS])


@dataclass(frozen=True)
class LogOptions:
    """How to read a log. `normas.audit` says what each is."""

    case: str | None = None
    activity: str | None = None
    time: str | None = None
    step: StepLength | None = None
    day_first: bool | None = None
    time_as: str | None = None
    sheet: str | Sequence[str] | None = None

    def __post_init__(self) -> None:
        if self.time_as not in (None, *numbered_times.KINDS):
            kinds = ", ".join(numbered_times.KINDS)
            raise NormasError(f"--time-as is one of {kinds}, not {self.time_as!r:.40}")


class LogStep(NamedTuple):
    """The rows of one step, in order.

    Attributes:
        events: Each is text, a tuple or a list. For a story or a picture, it is its row's cells,
            or else a `Scene`.
        rows: The number of each one's row, for `Log.place`.
    """

    step: int
    events: list[Any]
    rows: Sequence[int]


@dataclass
class Log:
    """A log that has been read. Its steps may be gone through many times.

    Attributes:
        norms: The rules, told what a step is worth and when step 0 begins.
        activities: Those of a log of cases, or None if its events are terms.
        has_turns: Whether each row of a step is a turn. Otherwise they are one set.
        has_scenes: Whether any row is a story or a picture.
        gaps: How many arguments are missing. Each is None in its event.
        records: For a run's trace, what stands beside the events, by row.
        is_separate: Whether that run had a timeline for each agent.
        notes: What was skipped, and how anything doubtful was read.
    """

    name: str
    norms: Norms | None
    clock: Clock | None = None
    activities: Activities | None = None
    has_turns: bool = False
    has_scenes: bool = False
    gaps: int = 0
    records: dict[int, Term] = field(default_factory=dict)
    is_separate: bool = False
    notes: list[str] = field(default_factory=list)
    rows: Rows = field(default_factory=Rows)
    # The step and the length of each run of rows, and the rows' order if it is not the file's.
    runs: tuple[Sequence[int], Sequence[int]] = ((), ())
    order: Any = None

    def place(self, row: int) -> str:
        """A row's file and line."""
        return self.rows.place(row)

    def steps(self) -> Iterator[LogStep]:
        """Those that have events, and the last: a row that is skipped still counts for the end."""
        remaining = chain.from_iterable(self.rows.events(self.order))
        end = 0
        for step, runs in groupby(zip(*self.runs, strict=True), itemgetter(0)):
            start, end = end, end + sum(map(itemgetter(1), runs))
            events = list(islice(remaining, end - start))
            rows = range(start, end) if self.order is None else self.order[start:end].tolist()
            if self.activities and not all(events):
                rows, events = list(compress(rows, events)), list(filter(None, events))
            if events or end == len(self.rows):
                yield LogStep(step, events, rows)


def read_log(source: Any, norms: Norms | None, options: LogOptions) -> Log:
    """Read a file, `-` for standard input, or a pandas table."""
    name = source.origin if isinstance(source, Block) else TABLE
    log = Log(os.fspath(source) if isinstance(source, str | os.PathLike) else name, norms)
    time = _read_rows(log, source, options)
    cells, place = log.rows.times, log.rows.place_of_run
    kind = options.time_as
    if log.records:
        from normas.timelines.trace import settings_of

        try:
            log.is_separate, length = settings_of(list(log.records.values()))
        except NormasError as cause:
            raise NormasError(f"{log.name}: {cause}") from None
        options = replace(options, step=options.step or length)
    if not cells:  # nothing happens, so any step and any date will do
        if norms and norms.compiled.timing.finest:
            log.norms = Norms(norms.compiled.on_timeline(timedelta(microseconds=1), EPOCH))
        return log
    if numbered_times.is_date(cells[0]):
        kind = None
    elif kind is None:
        is_trace = time == "t" and not log.activities
        kind = "steps" if is_trace else numbered_times.kind_of(cells, place)
    if kind == "steps":
        _number_steps(log, numbered_times.as_steps(cells, place), options.step)
    else:
        _date_steps(log, numbered_times.as_dates(cells, kind, place) if kind else cells, options)
    log.has_turns = bool(log.clock or log.activities or time != "t")
    log.rows.times = []
    if log.activities:
        log.activities.check_columns()
        log.notes += log.activities.notes()
        log.gaps = log.activities.gaps
    if log.gaps:
        log.notes.append(f"{log.gaps:,} missing arguments are unknown, and convict nobody")
    return log


def log_of_frames(name: str, frames: list[Any], norms: Norms, options: LogOptions) -> Log:
    """A step for each scene, from step 1."""
    log = Log(name, norms, has_scenes=True)
    steps = range(1, len(frames) + 1)
    log.rows.add(Block(name, steps, {}), steps, frames)
    _number_steps(log, steps, options.step)
    return log


def _read_rows(log: Log, source: Any, options: LogOptions) -> str:
    """Fill `log.rows`, and return the name of the column of times."""
    blocks = _blocks(log, source, options)
    if (first := next(blocks, None)) is None:
        return "t"
    day, _, hour = field_name(options.time or "").partition("+")
    if hour and field_name(options.time or "") not in first.columns:
        time: Column = TwoColumns(day.strip(), hour.strip())
    else:
        time = TimeColumn.for_role("time", options.time)
    _check_found(log, first, time, "time", options.time)
    log.activities = _activities(log, first, options)
    for block in chain([first], blocks):
        times = time.cells(block)
        events = log.activities.events(block) if log.activities else _terms(log, block, time)
        if not log.activities and RECORDS in block.columns:
            _read_records(log, block)
        log.rows.add(block, times, events)
    return time.name


def _read_records(log: Log, block: Block) -> None:
    for place, cell in enumerate(block.columns[RECORDS]):
        if not is_blank(cell):
            try:
                log.records[len(log.rows) + place] = _record(str(cell))
            except NormasError as cause:
                raise NormasError(f"{block.origin}:{block.lines[place]}: {cause}") from None


_record = lru_cache(maxsize=4096)(parse_term)


def _blocks(log: Log, source: Any, options: LogOptions) -> Iterator[Block]:
    times = [*chain(*names_of("time", options.time))]
    if options.time:
        times.append(field_name(options.time.partition("+")[0]))
    events = [*chain(*names_of("activity", options.activity))]
    if not options.activity:
        events = [*NAME_COLUMNS, *SCENE_COLUMNS, *events]
    sheets = [options.sheet] if isinstance(options.sheet, str) else list(options.sheet or ())
    try:
        yield from log_blocks(source, [times, events], parse_value, sheets, log.notes.append)
    except NoHeader as cause:
        raise NormasError(
            f"{cause}. Case ID, Activity and Timestamp will do too; name any others with --case, "
            "--activity and --time"
        ) from None


def _activities(log: Log, first: Block, options: LogOptions) -> Activities | None:
    """None if the file is a trace, whose events are terms."""
    case = Column.for_role("case", options.case)
    activity = Column.for_role("activity", options.activity)
    if not (options.case or options.activity) and not _TRACE_COLUMNS.isdisjoint(first.columns):
        has_cases = case.rivals(first.columns) and activity.rivals(first.columns)
        if "t" in first.columns or not has_cases:
            return None
    _check_found(log, first, case, "case", options.case)
    _check_found(log, first, activity, "activity", options.activity)
    return Activities(log.norms.compiled if log.norms else None, case, activity)


def _check_found(log: Log, first: Block, column: Column, role: str, given: str | None) -> None:
    if not column.rivals(first.columns):
        usual = ", ".join(names[0] for names in names_of(role, given)[:4])
        raise NormasError(
            f"{log.name}: found no column for the {role} ({usual}); name it with --{role}. "
            f"The columns are: {', '.join(filter(None, first.columns))}"
        )


def _terms(log: Log, block: Block, time: Column) -> list[Any]:
    """The event of each row of a trace, or its cells if it is a scene."""
    of_time = {*time.rivals(block.columns), *(["date"] if time.name != "t" else [])}
    names = block.columns.keys() - of_time - {RECORDS}
    events = list(block.columns.get("event", ()))
    if names == {"event"} and set(map(type, events)) == {str} and all(events):
        return events
    events = []
    vocabulary = log.norms.vocabulary if log.norms else None
    for line, row in block.records():
        cells = {name: cell for name, cell in row.items() if name in names}
        try:
            if not is_scene(cells):
                events.append(event_of(cells, names, vocabulary))
                log.gaps += events[-1].count(None) if isinstance(events[-1], list) else 0
            elif bad := [cell for cell in cells.values() if isinstance(cell, BadCell)]:
                raise NormasError(bad[0].cause)
            else:
                events.append(cells)
                log.has_scenes = True
        except NormasError as cause:
            raise NormasError(f"{block.origin}:{line}: {cause}") from None
    return events


def _number_steps(log: Log, steps: Sequence[int], length: StepLength | None) -> None:
    if log.norms and length is not None:
        log.norms = log.norms.with_step(length)
    log.runs = steps, log.rows.run_lengths
    if any(earlier > later for earlier, later in pairwise(steps)):
        _reorder(log, steps, sorted(range(len(steps)), key=steps.__getitem__))


def _date_steps(log: Log, cells: Sequence[Any], options: LogOptions) -> None:
    from normas.logs.dates import read_times, step_for_dates

    times = read_times(cells, options.day_first, log.rows.place_of_run)
    length: Any = times.finest_unit()
    if options.step is not None:
        length = step_length(options.step)
    elif log.norms:
        length = step_for_dates(log.norms.compiled.timing, length, log.name)
    if not isinstance(length, timedelta):
        raise NormasError(f"{log.name} has dates, so a step is a time such as day or 15min")
    try:
        log.clock, steps = times.clock(length)
    except OverflowError:
        raise NormasError(f"{log.name}: its earliest time cannot be put on a calendar") from None
    if log.norms:
        log.norms = Norms(log.norms.compiled.on_timeline(length, times.local_start(log.clock)))
    if log.clock.counts_days and times.dates_disagree:
        log.notes.append("dates are in UTC, since the rows' own offsets put them out of order")
    log.runs = steps.tolist(), log.rows.run_lengths
    if (times.order[1:] < times.order[:-1]).any():
        _reorder(log, log.runs[0], times.order.tolist())


def _reorder(log: Log, steps: Sequence[int], run_order: list[int]) -> None:
    lengths = log.rows.run_lengths
    log.runs = [steps[run] for run in run_order], [lengths[run] for run in run_order]
    log.order = log.rows.row_order(run_order)
