"""Find a log's columns by their names, and never by where they stand."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from normas.errors import NormasError
from normas.logs.cells import is_blank
from normas.logs.names import bare
from normas.storage import xes
from normas.storage.blocks import Block, field_name


def _spellings(*names: str) -> tuple[str, ...]:
    joined = (name.replace(" ", joint) for name in names for joint in (" ", "_", "-", ".", ""))
    return tuple(dict.fromkeys(joined))


# A role's usual names, in ranks. A column of an earlier rank goes before any of a later one.
USUAL_NAMES = {
    "case": [(xes.CASE,), _spellings("case id", "case")],
    "activity": [("concept:name",), _spellings("activity", "activity name"), ("event", "action")],
    "time": [
        ("t",),
        ("time:timestamp",),
        _spellings("timestamp", "complete timestamp", "date time"),
        ("time", "date"),
        _spellings("end timestamp", "end time", "complete time"),
        (xes.POSITION,),
    ],
    "transition": [
        ("lifecycle:transition",),
        _spellings("lifecycle transition", "lifecycle", "lifecycle id", "transition"),
    ],
}
_TIME_OF_DAY = re.compile(r"(?:0 days )?(\d\d?[:.]\d\d(?![\d.]*\.\d{4}\b)[\w:.,+ -]*)")
_MIDNIGHT = re.compile(r"[T ]0?0:00(?::00(?:\.0+)?)?$")

Rank = Callable[[str], int | None]


class Column:
    """The cells that play one role, from whichever of its rivals a block has.

    Args:
        rank_of: A name's rank, or None if it is not of this role.
        remedy: What settles a doubt between rivals.

    Attributes:
        name: That of the column that was found, or nothing.
    """

    def __init__(self, rank_of: Rank, remedy: str) -> None:
        self._rank_of = rank_of
        self._remedy = remedy
        self._ranks: dict[str, int | None] = {}
        self.name = ""

    @classmethod
    def for_role(cls, role: str, given: str | None = None) -> "Column":
        """The one that the user has named, or else one with a usual name."""
        ranks = {name: rank for rank, names in enumerate(names_of(role, given)) for name in names}
        remedy = "rename one" if role == "transition" else f"say which, with --{role}"
        return cls(ranks.get, remedy)

    @classmethod
    def for_argument(cls, parameter: str) -> "Column":
        """One of that name, or else the event's own `org:resource`, or else its case's."""

        def rank_of(name: str) -> int | None:
            if bare(name) == bare(parameter):
                return 0
            if bare(name.rpartition(":")[2]) == bare(parameter):
                return 2 if name.startswith("case:") else 1
            return None

        return cls(rank_of, "call the argument by the whole name of one")

    def rivals(self, names: Iterable[str]) -> list[str]:
        """Those of the best rank. A file with rows that lack some names may show a better late."""
        listed = list(names)
        self._ranks |= {name: self._rank_of(name) for name in listed if name not in self._ranks}
        best = min((rank for rank in self._ranks.values() if rank is not None), default=None)
        return [name for name in listed if best is not None and self._ranks[name] == best]

    def cells(self, block: Block) -> Sequence[Any]:
        """Rivals must agree wherever both are filled."""
        rivals = self.rivals(block.columns)
        if not rivals:
            return [None] * len(block.lines)
        if self.name and self._ranks[self.name] != self._ranks[rivals[0]]:
            raise self._doubt(block, 0, self.name, rivals[0])
        self.name = self.name or rivals[0]
        cells = block.columns[rivals[0]]
        for rival in rivals[1:]:
            pairs = list(zip(cells, block.columns[rival], strict=True))
            for row, (one, other) in enumerate(pairs):
                if not (
                    one == other or _is_empty(one) or _is_empty(other) or self._agree(one, other)
                ):
                    raise self._doubt(block, row, rivals[0], rival)
            cells = [_fuller(one, other) for one, other in pairs]
        return cells

    def _agree(self, one: Any, other: Any) -> bool:
        return str(one).strip().removesuffix(".0") == str(other).strip().removesuffix(".0")

    def _doubt(self, block: Block, row: int, one: str, other: str) -> NormasError:
        return NormasError(
            f"{block.place(row)}: either of the columns {one} and {other} could be meant, and "
            f"they differ; {self._remedy}"
        )


class TimeColumn(Column):
    """It may be two: a date, and a time of day."""

    def cells(self, block: Block) -> Sequence[Any]:
        """A time of day is joined to its date."""
        for name in self.rivals(block.columns):
            cells = block.columns[name]
            first = next((cell for cell in cells if not _is_empty(cell)), None)
            if "date" in block.columns and name != "date" and _time_of_day(first):
                self.name = self.name or name
                return list(map(_joined, block.columns["date"], cells))
        return super().cells(block)

    def _agree(self, one: Any, other: Any) -> bool:
        shorter, longer = sorted((_date_alone(one), _date_alone(other)), key=len)
        return longer == shorter or longer.startswith((f"{shorter} ", f"{shorter}T"))


class TwoColumns(TimeColumn):
    """A date and a time of day that the user has named, as `Day+Hour`."""

    def __init__(self, day: str, hour: str) -> None:
        super().__init__({day: 0}.get, "")
        self._hour = hour

    def cells(self, block: Block) -> Sequence[Any]:
        """Joined."""
        hours = block.columns.get(self._hour, [None] * len(block.lines))
        return list(map(_joined, Column.cells(self, block), hours))


def names_of(role: str, given: str | None) -> Sequence[Sequence[str]]:
    """The ranks of the names that a role's column may have."""
    return [(field_name(given),)] if given else USUAL_NAMES[role]


def _is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and is_blank(cell))


def _fuller(one: Any, other: Any) -> Any:
    if _is_empty(one) or _is_empty(other):
        return other if _is_empty(one) else one
    return max(one, other, key=lambda cell: len(_date_alone(cell)))


def _date_alone(cell: Any) -> str:
    return _MIDNIGHT.sub("", str(cell).strip())


def _time_of_day(cell: Any) -> str | None:
    found = not isinstance(cell, float) and _TIME_OF_DAY.fullmatch(str(cell).strip())
    return found[1] if found else None


def _joined(day: Any, hour: Any) -> str | None:
    if _is_empty(day) or _is_empty(hour):
        return None
    return f"{_date_alone(day)} {_time_of_day(hour) or hour}"
