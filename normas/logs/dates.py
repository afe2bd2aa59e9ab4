"""Read a log's column of dates and times."""

import re
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from functools import lru_cache
from typing import Any

import numpy as np

from normas.errors import NormasError
from normas.norms.clock import DAY, MICROSECOND, UNITS, Clock
from normas.norms.compiled import Timing

_EPOCH = datetime(1970, 1, 1)
_IN_A_DAY = DAY // MICROSECOND
_DATE_AND_TIME = re.compile(
    r"(?P<date>.{6,30}?)(?:(?:T|,? +)(?P<hour>\d\d?):(?P<rest>\d\d(?::\d\d(?:[.,]\d{1,9})?)?)"
    r" ?(?P<half>[AP]M)? ?(?:UTC|GMT)?(?P<offset>Z|[-+]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)")
_WITH_A_MONTHS_NAME = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")

Place = Callable[[int], str]


@dataclass(frozen=True)
class Times:
    """For each row, in microseconds: the time on the wall clock, and the instant.

    Attributes:
        zone: The rows' UTC offset, or UTC if it varies, or None if they have none.
    """

    wall: np.ndarray
    instants: np.ndarray
    zone: timezone | None

    def finest_unit(self) -> timedelta:
        """The longest unit, up to a day, of which every time is a whole number."""
        if not (self.wall % _IN_A_DAY).any():
            return DAY
        shown = self.instants + _offset_of(self.zone)
        units = (unit for unit in UNITS.values() if unit < DAY)
        return next(unit for unit in units if not (shown % (unit // MICROSECOND)).any())

    def clock(self, length: timedelta) -> tuple[Clock, np.ndarray]:
        """A clock that starts with the first row, and the step of each."""
        clock = Clock(length)
        shown = self.wall if clock.counts_days else self.instants + _offset_of(self.zone)
        clock = clock.started((_EPOCH + int(shown.min()) * MICROSECOND).replace(tzinfo=self.zone))
        assert clock.origin is not None
        origin = (clock.origin.replace(tzinfo=None) - _EPOCH) // MICROSECOND
        return clock, (shown - origin) // (length // MICROSECOND)


def step_for_dates(timing: Timing, finest: timedelta, origin: str) -> timedelta:
    """What a step is worth under some rules, for times that are whole numbers of `finest`."""
    if timing.step:
        return timing.step
    if timing.counts_steps:
        raise NormasError(
            f"{timing.counts_steps}: this rule counts in steps, and {origin} has dates; "
            "say what a step is worth, as with --step day or with :- step(day). in the rule file, "
            "or give the rule a unit of time"
        )
    return min(finest, timing.finest or finest)


def _offset_of(zone: timezone | None) -> int:
    return zone.utcoffset(None) // MICROSECOND if zone else 0


def read_times(cells: Sequence[Any], day_first: bool | None, place: Place) -> Times:
    """Read every cell. `place` names a row by its index, for messages."""
    wall, offsets = array("q"), array("q")
    has_offset, before, moment, offset = None, object(), 0, 0
    for row, cell in enumerate(cells):
        if cell != before:
            try:
                time = datetime.fromisoformat(cell)
            except (TypeError, ValueError):
                if day_first is None and _YEAR_LAST.match(str(cell).strip()):
                    day_first = _has_the_day_first(cells, row, place)
                time = _other_spelling(cell, bool(day_first), place, row)
            shift = time.utcoffset()
            if has_offset is None:
                has_offset = shift is not None
            elif has_offset != (shift is not None):
                raise NormasError(
                    f"{place(row)}: {cell} and the first row's {cells[0]} cannot be compared, "
                    "since only one has a UTC offset"
                )
            before, moment = cell, (time.replace(tzinfo=None) - _EPOCH) // MICROSECOND
            offset = shift // MICROSECOND if shift else 0
        wall.append(moment)
        offsets.append(offset)
    shifts = np.frombuffer(offsets, np.int64)
    zone = timezone(offset * MICROSECOND) if (shifts == offset).all() else UTC
    on_the_wall = np.frombuffer(wall, np.int64)
    return Times(on_the_wall, on_the_wall - shifts, zone if has_offset else None)


def _has_the_day_first(cells: Sequence[Any], row: int, place: Place) -> bool:
    """A number above 12 in any row tells which comes first."""
    found = filter(None, (_YEAR_LAST.match(str(cell).strip()) for cell in cells))
    pairs = dict.fromkeys((int(each[1]), int(each[2])) for each in found)
    for first, second in pairs:
        if max(first, second) > 12:
            return first > 12
    if any(first != second for first, second in pairs):
        raise NormasError(
            f"{place(row)}: in {cells[row]}, and in every other row, the day and the month could "
            "be swapped; say which comes first, with --day-first or --month-first"
        )
    return True


def _other_spelling(cell: Any, day_first: bool, place: Place, row: int) -> datetime:
    if isinstance(cell, date) and cell == cell:
        return datetime.fromisoformat(cell.isoformat())
    if cell is None or cell != cell or not str(cell).strip():
        raise NormasError(f"{place(row)}: the row has no time")
    try:
        if not (found := _DATE_AND_TIME.fullmatch(str(cell).strip())):
            raise ValueError
        hour = int(found["hour"] or 0)
        if found["half"]:
            hour = hour % 12 + 12 * (found["half"].upper() == "PM")
        offset = found["offset"] or ("Z" if found[0].upper().endswith(("UTC", "GMT")) else "")
        day = _day(found["date"], day_first)
        return datetime.fromisoformat(f"{day}T{hour:02}:{found['rest'] or '00'}{offset.upper()}")
    except ValueError:
        order = f", with the {'day' if day_first else 'month'} first" * bool(
            _YEAR_LAST.match(str(cell))
        )
        raise NormasError(
            f"{place(row)}: {cell!r:.60} is not a date{order}; write it as 2024-03-01 or "
            "2024-03-01T14:30:00+01:00"
        ) from None


@lru_cache(maxsize=1 << 16)
def _day(written: str, day_first: bool) -> date:
    if found := _YEAR_FIRST.fullmatch(written):
        return date(*map(int, found.groups()))
    if found := _YEAR_LAST.fullmatch(written):
        day, month = (found[1], found[2]) if day_first else (found[2], found[1])
        year = "%Y" if len(found[3]) == 4 else "%y"
        return datetime.strptime(f"{day} {month} {found[3]}", f"%d %m {year}").date()
    words = " ".join(re.findall(r"\w+", written))
    for form in _WITH_A_MONTHS_NAME:
        try:
            return datetime.strptime(words, form).date()
        except ValueError:
            continue
    raise ValueError
