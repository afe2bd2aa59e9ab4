"""From the rows of a log of cases and activities to the actions that a rule file declares."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from normas.errors import NormasError
from normas.norms.compiled import CompiledRules
from normas.norms.event_columns import argument, is_blank
from normas.norms.vocabulary import BUILT_IN_EVENTS, Declaration, checked_argument
from normas.prolog.syntax import parse_cell

CASE_COLUMNS = ("case:concept:name", "case id", "case_id", "caseid", "case-id", "case")
ACTIVITY_COLUMNS = ("concept:name", "activity", "activity name", "activity_name", "event", "action")
TIME_COLUMNS = (
    "t",
    "time:timestamp",
    "timestamp",
    "complete timestamp",
    "time",
    "date",
    "datetime",
)
_RESERVED = {*BUILT_IN_EVENTS, "now", "agent", "start", "stop", "tick", "unknown", "holds"}
_RESERVED |= {"action", "fact", "norm", "overrides", "counts_as", "starts", "stops", "example"}
_RESERVED |= {"forbidden", "permitted", "obliged", "exempt", "include"}


@dataclass(frozen=True)
class Columns:
    """The names of a log's columns, in lower case. Any that is None is found by its usual names."""

    case: str | None = None
    activity: str | None = None
    time: str | None = None


def bare(name: str) -> str:
    """A name without its case, spaces and punctuation: `Send Fine` is like `send_fine`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", name).casefold())


def action_name(activity: str) -> str:
    """What to call an activity in a rule file. One of the language's own names gets `_case`."""
    name = "_".join(re.findall(r"[^\W_]+", activity.casefold())) or "nameless"
    return f"{name}_case" if name in _RESERVED else name


def declarations_of(activities: Iterable[str]) -> list[Declaration]:
    """An action of the case for each activity."""
    spellings = {bare(each): each for each in reversed(list(activities))}
    return [
        Declaration(
            action_name(each),
            "action",
            f"{{Case}}: {re.sub('[{}]', '', each)}.",
            ("Case",),
            ("agent",),
            False,
            False,
        )
        for each in reversed(spellings.values())
    ]


class Activities:
    """Turns rows into events, and counts the activities.

    Args:
        compiled: The rules. With None, every activity is an action of its case.

    Attributes:
        counts: How often each activity has occurred, as it is written.
    """

    def __init__(self, compiled: CompiledRules | None, case: str, activity: str) -> None:
        self._compiled, self._case, self._activity = compiled, case, activity
        declared = compiled.vocabulary.declarations.values() if compiled else ()
        self._actions = [each for each in declared if each.kind == "action"]
        self._matched: dict[Any, Declaration | None] = {}
        self._columns: dict[str, str] = {}
        self.counts: Counter[str] = Counter()

    def event(self, row: Mapping[str, Any]) -> tuple[Any, ...] | None:
        """The row's action, with the case as its first argument, or None if none is declared."""
        activity = row.get(self._activity)
        if type(activity) is not str:
            activity = "" if is_blank(activity) else str(activity)
        if activity not in self._matched:
            self._matched[activity] = self._match(activity)
        self.counts[activity] += 1
        if (declared := self._matched[activity]) is None:
            return None
        if not declared.types:
            return (declared.name,)
        event = declared.name, self._case_of(row)
        if len(declared.types) == 1:
            return event
        typed = zip(declared.parameters[1:], declared.types[1:], strict=True)
        return *event, *(self._argument(row, declared, *each) for each in typed)

    def _match(self, activity: str) -> Declaration | None:
        if not activity.strip():
            raise NormasError(f"the row has no activity in the column {self._activity}")
        if self._compiled is None:
            return declarations_of([activity])[0]
        names = {bare(activity), bare(action_name(activity))}
        found = [each for each in self._actions if bare(each.name) in names]
        if len(found) > 1:
            both = " and ".join(f"{each.name}/{len(each.types)}" for each in found)
            raise NormasError(f"the activity {activity} matches both {both}; declare only one")
        return found[0] if found else None

    def _case_of(self, row: Mapping[str, Any]) -> Any:
        """A case has no missing value, so NA is a name here."""
        cell = row.get(self._case)
        if cell is None or cell != cell or not (text := str(cell).strip()):
            raise NormasError(f"the row has no case in the column {self._case}")
        return parse_cell(text) if text.isalnum() else checked_argument(parse_cell(text))

    def _argument(self, row: Mapping[str, Any], declared: Declaration, name: str, kind: Any) -> Any:
        column = self._columns.get(name) or self._column_for(row, declared, name)
        cell = row.get(column)
        if is_blank(cell) and (kind == "number" or not isinstance(cell, str) or not cell.strip()):
            raise NormasError(
                f"{declared.name} needs a value for {name}, and the column {column} has none here"
            )
        value = argument(str(cell).strip(), kind)
        if kind == "number" and isinstance(value, str):
            raise NormasError(
                f"{name} is declared a number, and the column {column} has {cell!r:.40}"
            )
        if isinstance(kind, tuple):
            return next((each for each in kind if bare(each) == bare(str(cell))), value)
        return checked_argument(value)

    def _column_for(self, row: Mapping[str, Any], declared: Declaration, name: str) -> str:
        """The column of that name, or else one such as `org:resource` that ends in it."""
        for spelling in (bare, lambda column: bare(column.rpartition(":")[2])):
            if found := [column for column in row if spelling(column) == bare(name)]:
                return self._columns.setdefault(name, found[0])
        raise NormasError(
            f"{declared.name} takes {name} from a column of that name, and this row has only "
            f"{', '.join(filter(None, row))}"
        )

    def notes(self) -> Iterator[str]:
        """What was skipped, and each declared action that never occurred."""
        skipped = {a: n for a, n in self.counts.most_common() if self._matched[a] is None}
        if skipped:
            listed = ", ".join(f"{name} ({count:,})" for name, count in list(skipped.items())[:10])
            more = f", and {len(skipped) - 10:,} more" * (len(skipped) > 10)
            total = sum(skipped.values())
            yield f"skipped {total:,} events of undeclared activities: {listed}{more}"
        rules = self._compiled.rules if self._compiled else ()
        derived = {rule.head.name for rule in rules if rule.statement == "counts_as"}
        for each in self._actions:
            if each not in self._matched.values() and each.name not in derived:
                hint = _nearest(each.name, skipped or self.counts)
                yield f"warning: {each.name} never occurs in the log{hint}"


def _nearest(name: str, activities: Collection[str]) -> str:
    spellings = {bare(each): each for each in activities}
    nearest = get_close_matches(bare(name), spellings, n=1, cutoff=0)
    return f"; the nearest activity is {spellings[nearest[0]]}" if nearest else ""
