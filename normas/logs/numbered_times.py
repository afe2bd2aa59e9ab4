"""Times that are written as numbers: steps, compact dates, Unix times and serial dates."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from decimal import Decimal, InvalidOperation
from typing import Any

from normas.errors import NormasError
from normas.logs.cells import is_blank
from normas.norms.clock import EPOCH
from normas.norms.monitor import STEP_LIMIT
from normas.storage.blocks import BadCell

KINDS = ("steps", "compact", "unix", "serial")

_WORDS = {
    "steps": "steps",
    "compact": "dates with an hour",
    "dates": "dates without their marks",
    "unix": "Unix times",
    "serial": "a spreadsheet's serial dates",
}
_LIKE_A_DATE = re.compile(r"\d[-/:T ]W?\d|\d\.\d+\.\d|[A-Za-z]{3}.*\d\d")
_SCIENTIFIC = re.compile(r"(\d)(?:\.(\d+))?[eE]\+?(\d\d?)", re.ASCII)
_WHOLE_NUMBER = re.compile(r"\+?(\d{1,19})(?:[.,]0{1,2})?", re.ASCII)
_COMPACT = re.compile(r"(?:19|20|21|99)\d\d[01]\d[0-3]\d(?:[0-2]\d(?:[0-5]\d){0,2})?")
# Such as 240430, 202404, 30042024, or 1052024 once a spreadsheet has dropped its first 0.
_OTHER_DATE = re.compile(
    r"\d\d(?:0[1-9]|1[0-2])[0-3]\d|(?:19|20)\d\d(?:0[1-9]|1[0-2])|[0-3]?\d[0-3]\d(?:19|20)\d\d"
)
# The serial dates of 1954 to 2119, and the Unix times from 1973.
_FIRST_SERIAL, _LAST_SERIAL, _FIRST_UNIX = 20_000, 80_000, 10**8
_SERIAL_EPOCH = datetime(1899, 12, 30)

Place = Callable[[int], str]


def is_date(cell: Any) -> bool:
    """Whether a cell looks like a date, and not like a number."""
    return isinstance(cell, str) and bool(_LIKE_A_DATE.search(cell))


def as_steps(cells: Sequence[Any], place: Place) -> Sequence[int]:
    """Read each cell as a whole number of steps."""
    if set(map(type, cells)) == {int} and min(cells) >= 0 and max(cells) < STEP_LIMIT:
        return cells
    return [_step(cell, place, row) for row, cell in enumerate(cells)]


def _step(cell: Any, place: Place, row: int) -> int:
    text = str(cell).strip()
    # 1.200e+03 has all its digits, and a spreadsheet's 1.2E+03 may have lost some.
    if (power := _SCIENTIFIC.fullmatch(text)) and len(power[2] or "") >= int(power[3]):
        text = f"{Decimal(text).normalize():f}"
    number = _WHOLE_NUMBER.fullmatch(text)
    if number and int(number[1]) < STEP_LIMIT:
        return int(number[1])
    _check_filled(cell, place(row), "the row has no t, which is its step")
    raise NormasError(
        f"{place(row)}: t must be a whole number from 0, in plain digits, or a date in every "
        f"row, not {cell!r:.40}"
    )


def _check_filled(cell: Any, place: str, complaint: str) -> None:
    if isinstance(cell, BadCell):
        raise NormasError(f"{place}: {cell.cause}")
    if is_blank(cell):
        raise NormasError(f"{place}: {complaint}")


def _number(cell: Any, place: Place, row: int) -> Decimal:
    text = str(cell).strip().replace(",", ".")
    try:
        number = Decimal(text)
    except InvalidOperation:
        number = Decimal("NaN")
    is_rounded = (
        isinstance(cell, str) and number.is_finite() and int(number.as_tuple().exponent) > 0
    )
    if number.is_finite() and 0 <= number < STEP_LIMIT and not is_rounded:
        return number
    _check_filled(cell, place(row), "the row has no time")
    raise NormasError(
        f"{place(row)}: a time is a number from 0 with all its digits, or a date in every row, "
        f"not {cell!r:.40}"
    )


def kind_of(cells: Sequence[Any], place: Place) -> str:
    """Which of the `KINDS` a log's numbers are. Where that cannot be told, they are refused."""
    numbers = [_number(cell, place, row) for row, cell in enumerate(cells)]
    filled = [number for number in numbers if number] or numbers  # 0 may stand for no date
    least, most = min(filled), max(filled)
    digits = [str(int(number)) for number in filled]
    could_be = ["compact"] if all(map(_COMPACT.fullmatch, digits)) else []
    if least < _FIRST_SERIAL:
        return "steps"
    if most < _LAST_SERIAL:
        has_fraction = any(number % 1 for number in numbers)
        could_be = ["serial"] if has_fraction else ["serial", "steps"]
    elif least >= _FIRST_UNIX and (not could_be or len(digits[0]) == len("2024043008")):
        could_be.append("unix")
    elif not could_be and not any(map(_COMPACT.fullmatch, digits)):
        could_be = ["dates", "steps"] if all(map(_OTHER_DATE.fullmatch, digits)) else ["steps"]
    if len(could_be) > 1:
        options = " or ".join(f"--time-as {kind}" for kind in could_be if kind in KINDS)
        other = ", or write dates as 2024-03-01" if "dates" in could_be else ""
        raise NormasError(
            f"{place(0)}: times such as {cells[0]} could be "
            f"{' or '.join(_WORDS[kind] for kind in could_be)}; say which, with {options}{other}"
        )
    return could_be[0] if could_be else "compact"


def as_dates(cells: Sequence[Any], kind: str, place: Place) -> list[str]:
    """Write each as an ISO date or time."""
    read = {"compact": _compact, "unix": _unix, "serial": _serial}[kind]
    dates = []
    for row, cell in enumerate(cells):
        try:
            if not (number := _number(cell, place, row)):
                raise ValueError
            dates.append(read(number))
        except (ValueError, OverflowError):
            raise NormasError(f"{place(row)}: {cell!r:.40} is not a {kind} date") from None
    return dates


def _compact(number: Decimal) -> str:
    digits = str(int(number))
    if number % 1 or len(digits) not in (8, 10, 12, 14):
        raise ValueError
    return datetime.fromisoformat(f"{digits[:8]}T{digits[8:] or '00'}").isoformat()


def _unix(number: Decimal) -> str:
    """In seconds or, by its size, in milliseconds, microseconds or nanoseconds."""
    while number >= 1_000 * _FIRST_UNIX:
        number /= 1_000
    seconds, nanoseconds = divmod(int(number * 10**9), 10**9)
    fraction = f".{nanoseconds:09}".removesuffix("000") if nanoseconds else ""
    return f"{(EPOCH + timedelta(seconds=seconds)).isoformat()}{fraction}Z"


def _serial(number: Decimal) -> str:
    """Days since 1899, to the second, since a fraction of a day is seldom saved exactly."""
    return (_SERIAL_EPOCH + timedelta(seconds=round(number * 86_400))).isoformat()
