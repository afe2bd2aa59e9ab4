"""Between a timeline's steps and the dates, or the times of a simulation, that they stand for."""

import math
import numbers
import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta, timezone
from typing import Any, Self, TypeAlias

from normas.errors import NormasError
from normas.prolog.terms import Term

StepLength: TypeAlias = str | timedelta | float

MICROSECOND, DAY = timedelta(microseconds=1), timedelta(days=1)
EPOCH = datetime(1970, 1, 1)
UNITS = {
    "week": timedelta(weeks=1),
    "day": DAY,
    "hour": timedelta(hours=1),
    "minute": timedelta(minutes=1),
    "second": timedelta(seconds=1),
    "millisecond": timedelta(milliseconds=1),
    "microsecond": MICROSECOND,
}
_SHORT = {"w": "week", "d": "day", "h": "hour", "hr": "hour", "min": "minute", "s": "second"}
_SHORT |= {"sec": "second", "ms": "millisecond", "us": "microsecond"}
_LENGTH = re.compile(r"(\d{1,9})?\s*([a-z]+)|([a-z]+)\((\d{1,9})\)")


def step_length(written: StepLength) -> timedelta | float:
    """Read what a step is worth: a unit of time such as `day` or `15min`, or a plain number."""
    length: Any = written
    if isinstance(written, str) and (found := _LENGTH.fullmatch(written.strip().lower())):
        unit, count = found[2] or found[3], int(found[1] or found[4] or 1)
        unit = _SHORT.get(unit) or _SHORT.get(unit.removesuffix("s")) or unit.removesuffix("s")
        length = UNITS[unit] * count if unit in UNITS and count < 10**8 else None
    if isinstance(length, timedelta) and length > timedelta(0):
        return length
    if isinstance(length, numbers.Real) and 0 < float(length) < math.inf:
        return float(length)
    raise NormasError(f"a step is a length of time such as day, hour or 15min, not {written!r:.40}")


def in_units(length: timedelta) -> Term:
    """A length as a rule file has it, in the largest everyday unit that divides it."""
    units = [name for name in UNITS if name not in ("week", "millisecond")]
    unit = next(name for name in units if not length % UNITS[name])
    return Term.of(f"{unit}s", length // UNITS[unit])


@dataclass(frozen=True)
class Clock:
    """Step 0 begins at `origin`, which the first time sets, and each step lasts `length`.

    Steps of whole days go by the date as it is written. Shorter ones go by the instant, so a
    change of the UTC offset moves nothing.
    """

    length: timedelta | float
    origin: datetime | None = None

    @property
    def counts_days(self) -> bool:
        """Whether a step is one or more whole days."""
        return isinstance(self.length, timedelta) and not self.length % DAY

    def started(self, at: Any) -> Self:
        """The clock with an origin: the midnight before a time or, for weeks, the Monday."""
        if self.origin or isinstance(self.length, float):
            return self
        midnight = self._moment(at).replace(hour=0, minute=0, second=0, microsecond=0)
        is_weekly = not self.length % UNITS["week"]
        return replace(self, origin=midnight - DAY * midnight.weekday() * is_weekly)

    def _moment(self, at: Any) -> datetime:
        at = at.astype("datetime64[us]").item() if type(at).__name__ == "datetime64" else at
        if not isinstance(at, date) or at != at:
            raise NormasError(f"this monitor goes by dates, so it needs a datetime, not {at!r:.40}")
        moment = at if isinstance(at, datetime) else datetime(at.year, at.month, at.day)
        return moment.replace(tzinfo=None) if self.counts_days else _with_fixed_offset(moment)

    def step_at(self, at: Any) -> int:
        """The step in which a time falls."""
        if isinstance(self.length, float):
            if not isinstance(at, numbers.Real) or not math.isfinite(at):
                raise NormasError(f"this monitor's times are numbers, not {at!r:.40}")
            return math.floor(round(float(at) / self.length, 6))  # 0.3 / 0.1 is just under 3
        origin, moment = self.started(at).origin, self._moment(at)
        assert origin is not None
        if (origin.tzinfo is None) != (moment.tzinfo is None):
            raise NormasError(f"{at} cannot be compared with {origin}: only one has a UTC offset")
        return (moment - origin) // self.length

    def time_of(self, step: int) -> date | datetime | float | None:
        """When a step begins, or None if that is beyond the calendar."""
        if isinstance(self.length, float):
            return round(step * self.length, 12)
        try:
            moment = self.origin and self.origin + step * self.length
        except OverflowError:
            return None
        return moment.date() if moment and self.counts_days else moment

    def written(self, step: int) -> str | float:
        """The same, in ISO 8601 if it is a date."""
        time = self.time_of(step)
        return step if time is None else time if isinstance(time, float) else time.isoformat()

    def during(self, step: int) -> str:
        """Words such as `on 2024-03-01`."""
        return f"{'on' if self.counts_days else 'at'} {self.written(step)}"


def _with_fixed_offset(moment: datetime) -> datetime:
    """Python subtracts two times of one named zone by the wall clock."""
    offset = moment.utcoffset()
    return moment if offset is None else moment.replace(tzinfo=timezone(offset))
