"""Read a log's column of dates and times."""

import re
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from normas.errors import NormasError
from normas.logs.cells import is_blank
from normas.norms.clock import DAY, EPOCH, MICROSECOND, UNITS, Clock
from normas.norms.engine.rules import Timing

_IN_A_DAY = DAY // MICROSECOND
# What `fromisoformat` reads as it is meant. It takes 09.30 for 0.3 seconds past nine, and the
# offset in 2024-03-01+01:00 for a time.
_PLAIN_ISO = re.compile(
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?(?:Z|[-+][\d:]+)?)?"
)
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_DAY_OF_MONTH = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    r"\d{8}|\d{4}-?W\d\d-?\d|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d{4}[-/ ][a-z]{3,9}[-/ ]\d\d?"
    rf"|(?:{_DAY_OF_MONTH}\W{{0,2}}[a-z]{{3,9}}|[a-z]{{3,9}}\W{{1,2}}{_DAY_OF_MONTH}\W)\W{{0,2}}\d{{2,4}}"
)
_TIME = (
    r"(?P<hour>\d\d?)(?:[:.]?(?P<minute>\d\d)(?:[:.]?(?P<second>\d\d)"
    r"(?:[.,:](?P<fraction>\d{1,12}))?)?)? ?(?P<half>[AP]\.?M\.?)?"
)
_ZONE = r"(?P<utc>UTC|GMT|Z)?(?:(?P<offset>[-+]\d\d(?::?\d\d)?)(?:\[[\w/+-]+\])?)?"
_DATE_AND_TIME = re.compile(
    rf"(?:{_WEEKDAY})?(?P<date>{_DATE})(?:(?:T|,? |,? at ){_TIME})? ?{_ZONE}", re.IGNORECASE
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)")
_WITH_A_MONTHS_NAME = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%Y %b %d")

Place = Callable[[int], str]


@dataclass(frozen=True)
class Times:
    """For each cell, in microseconds: the time on the wall clock, and the instant.

    Attributes:
        nanoseconds: What is left beyond the microseconds.
        zone: The cells' UTC offset, or UTC if it varies, or None if they have none.
    """

    wall: np.ndarray
    instants: np.ndarray
    nanoseconds: np.ndarray
    zone: timezone | None

    @cached_property
    def order(self) -> np.ndarray:
        """The cells by their instants, and then as they stand."""
        return np.lexsort((self.nanoseconds, self.instants))

    @cached_property
    def dates_disagree(self) -> bool:
        """Whether a later instant is written with an earlier date, as across time zones."""
        return bool((np.diff(self.wall[self.order] // _IN_A_DAY) < 0).any())

    def finest_unit(self) -> timedelta:
        """The longest unit, up to a day, of which every time is a whole number."""
        if not (self.wall % _IN_A_DAY).any():
            return DAY
        shown = self.instants + _offset_of(self.zone)
        units = (unit for unit in UNITS.values() if unit < DAY)
        return next(unit for unit in units if not (shown % (unit // MICROSECOND)).any())

    def clock(self, length: timedelta) -> tuple[Clock, np.ndarray]:
        """A clock that starts with the first cell, and the step of each."""
        clock = Clock(length)
        by_the_wall = clock.counts_days and not self.dates_disagree
        shown = self.wall if by_the_wall else self.instants + _offset_of(self.zone)
        clock = clock.started((EPOCH + int(shown.min()) * MICROSECOND).replace(tzinfo=self.zone))
        assert clock.origin is not None
        origin = (clock.origin.replace(tzinfo=None) - EPOCH) // MICROSECOND
        return clock, (shown - origin) // (length // MICROSECOND)

    def local_start(self, clock: Clock) -> datetime:
        """When step 0 begins by the wall clock: that of most cells, if their offsets vary."""
        assert clock.origin is not None
        if clock.counts_days:
            return clock.origin
        offsets, counts = np.unique(self.wall - self.instants, return_counts=True)
        usual = int(offsets[counts.argmax()]) - _offset_of(self.zone)
        return clock.origin.replace(tzinfo=None) + usual * MICROSECOND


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
    """Read every cell. `place` names one by its index, for messages."""
    wall, offsets = array("q"), array("q")
    nanoseconds = np.zeros(len(cells), np.int16)
    has_offset = None
    for row, cell in enumerate(cells):
        try:
            if isinstance(cell, str) and _PLAIN_ISO.fullmatch(cell):
                time = datetime.fromisoformat(cell)
            else:
                if day_first is None and _year_last(cell):
                    day_first = _has_the_day_first(cells, row)
                time, nanoseconds[row] = _other_spelling(cell, bool(day_first))
        except NormasError as cause:
            raise NormasError(f"{place(row)}: {cause}") from None
        except (ValueError, OverflowError):
            raise _no_date(cell, bool(day_first), place(row)) from None
        shift = time.utcoffset()
        if has_offset is None:
            has_offset = shift is not None
        elif has_offset != (shift is not None):
            raise NormasError(
                f"{place(row)}: {cell} and the first row's {cells[0]} cannot be compared, "
                "since only one has a UTC offset"
            )
        wall.append((time.replace(tzinfo=None) - EPOCH) // MICROSECOND)
        offsets.append(shift // MICROSECOND if shift else 0)
    shifts, on_the_wall = np.frombuffer(offsets, np.int64), np.frombuffer(wall, np.int64)
    zone = timezone(offsets[0] * MICROSECOND) if (shifts == offsets[0]).all() else UTC
    return Times(on_the_wall, on_the_wall - shifts, nanoseconds, zone if has_offset else None)


def _year_last(cell: Any) -> re.Match[str] | None:
    return _YEAR_LAST.match(str(cell).strip())


def _has_the_day_first(cells: Sequence[Any], row: int) -> bool:
    """A number above 12 in any row tells which comes first."""
    found = filter(None, map(_year_last, cells))
    pairs = dict.fromkeys((int(each[1]), int(each[2])) for each in found)
    for first, second in pairs:
        if max(first, second) > 12:
            return first > 12
    if any(first != second for first, second in pairs):
        raise NormasError(
            f"in {cells[row]}, and in every other row, the day and the month could "
            "be swapped; say which comes first, with --day-first or --month-first"
        )
    return True


def _other_spelling(cell: Any, day_first: bool) -> tuple[datetime, int]:
    """The time, and its nanoseconds. Raises ValueError if it is none."""
    if is_blank(cell):
        raise NormasError("the row has no time")
    if not (found := _DATE_AND_TIME.fullmatch(" ".join(str(cell).split()))):
        raise ValueError
    hour = int(found["hour"] or 0)
    if found["half"]:
        if hour > 12:
            raise ValueError
        hour = hour % 12 + (12 if found["half"][0] in "Pp" else 0)
    fraction = (found["fraction"] or "").ljust(9, "0")
    rest = f"{found['minute'] or '00'}:{found['second'] or '00'}.{fraction[:6]}"
    offset = found["offset"] or ("Z" if found["utc"] else "")
    day = _day(found["date"], day_first)
    if (hour, rest) == (24, "00:00.000000"):
        day, hour = day + DAY, 0
    return datetime.fromisoformat(f"{day}T{hour:02}:{rest}{offset}"), int(fraction[6:9])


def _no_date(cell: Any, day_first: bool, place: str) -> NormasError:
    order = f", with the {'day' if day_first else 'month'} first" if _year_last(cell) else ""
    return NormasError(
        f"{place}: {cell!r:.60} is not a date{order}; write it as 2024-03-01 or "
        "2024-03-01T14:30:00+01:00"
    )


@lru_cache(maxsize=1 << 16)
def _day(written: str, day_first: bool) -> date:
    if found := _YEAR_FIRST.fullmatch(written):
        return date(*map(int, found.groups()))
    if found := _YEAR_LAST.fullmatch(written):
        day, month = (found[1], found[2]) if day_first else (found[2], found[1])
        year = "%Y" if len(found[3]) == 4 else "%y"
        return datetime.strptime(f"{day} {month} {found[3]}", f"%d %m {year}").date()
    if written[:4].isdigit() and (written.isdigit() or "W" in written):
        return date.fromisoformat(written)
    words = re.findall(r"\d+|[A-Za-z]{3,}", written)
    short = " ".join(word[:3] if word.lower() == "sept" else word for word in words)
    for form in _WITH_A_MONTHS_NAME:
        try:
            return datetime.strptime(short, form).date()
        except ValueError:
            continue
    raise ValueError
