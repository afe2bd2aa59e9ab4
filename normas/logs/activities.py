"""From the rows of a log of cases and activities to the actions that a rule file declares."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from normas.errors import NormasError
from normas.logs.cells import argument, case_id, is_gap, required
from normas.logs.columns import Column
from normas.logs.names import action_name, bare, identity
from normas.norms.engine.rules import CompiledRules
from normas.norms.vocabulary import Declaration, checked_argument
from normas.storage.blocks import Block

# The stages of an activity's life cycle, in XES and in BPAF, other than its completion.
_UNFINISHED = re.compile(
    r"schedul|assign|withdr|start|suspend|resum|abort|skip|cancel|fail|open\.|closed\.(?!completed)"
)
_LISTED = 10


def declarations_of(activities: Iterable[str]) -> list[Declaration]:
    """An action of the case for each activity."""
    declarations: dict[str, Declaration] = {}
    for activity in activities:
        sentence = f"{{Case}}: {re.sub('[{}]', '', activity)}."
        declared = Declaration(
            action_name(activity), "action", sentence, ("Case",), ("agent",), False, False
        )
        declarations.setdefault(identity(activity), declared)
    return list(declarations.values())


class Activities:
    """Turns rows into events, and counts the activities.

    Args:
        compiled: The rules. With None, every activity is an action of its case.

    Attributes:
        counts: How often each activity has occurred, as it is written.
        gaps: How many arguments were missing.
    """

    def __init__(self, compiled: CompiledRules | None, case: Column, activity: Column) -> None:
        self._compiled = compiled
        self._case = case
        self._activity = activity
        self._transition = Column.for_role("transition")
        declared = compiled.vocabulary.declarations.values() if compiled else ()
        self._actions = [each for each in declared if each.kind == "action"]
        self._matched: dict[Any, Declaration | None] = {}
        self._claimed: dict[str, str] = {}
        self._arguments: dict[str, Column] = {}
        self._lacking: dict[str, str] = {}
        self._ids: dict[Any, Any] = {}
        self._unfinished: Counter[str] = Counter()
        self.counts: Counter[Any] = Counter()
        self.gaps = 0

    @property
    def cases(self) -> set[Any]:
        """Every case of the log, whether or not any of its activities is declared."""
        return set(self._ids.values())

    def events(self, block: Block) -> list[Any]:
        """Each row's action, with the case as its first argument, or None if it is no act."""
        activities = self._activity.cells(block)
        rows = zip(activities, self._case.cells(block), self._transition.cells(block), strict=True)
        arguments: dict[str, Sequence[Any]] = {}
        events: list[Any] = []
        matched, ids = self._matched, self._ids
        try:
            for activity, case, transition in rows:
                if activity not in matched:
                    matched[activity] = self._match(activity)
                if case not in ids:
                    ids[case] = case_id(case, self._case.name)
                declared = matched[activity]
                if declared is None or (transition and self._is_unfinished(declared, transition)):
                    events.append(None)
                elif len(declared.types) == 1:
                    events.append((declared.name, ids[case]))
                else:
                    values = self._values(declared, block, len(events), arguments)
                    events.append((declared.name, ids[case], *values)[: len(declared.types) + 1])
        except NormasError as cause:
            is_placed = str(cause).startswith(f"{block.origin}:")
            raise NormasError(
                str(cause) if is_placed else f"{block.place(len(events))}: {cause}"
            ) from None
        except TypeError:  # a list cannot be looked up
            raise NormasError(
                f"{block.place(len(events))}: the case, the activity and the transition must each "
                "be one name"
            ) from None
        self.counts.update(activities)
        return events

    def _is_unfinished(self, declared: Declaration, transition: Any) -> bool:
        if not _is_unfinished(transition) or _has_transition(declared):
            return False
        self._unfinished[str(transition).strip().lower()] += 1
        return True

    def _match(self, cell: Any) -> Declaration | None:
        activity = required(cell, "activity", self._activity.name)
        if self._compiled is None:
            found = declarations_of([activity])
        else:
            names = {identity(activity), identity(action_name(activity))}
            found = [each for each in self._actions if identity(each.name) in names]
            if not found:  # `amount_100` will do for "Amount > 100", if nothing else claims it
                plain = (
                    a for a in self._actions if identity(a.name).replace("_", "") == bare(a.name)
                )
                found = [each for each in plain if bare(each.name) == bare(activity)]
        if len(found) > 1:
            both = " and ".join(f"{each.name}/{len(each.types)}" for each in found)
            raise NormasError(f"the activity {activity} matches both {both}; declare only one")
        if not found:
            return None
        other = self._claimed.setdefault(found[0].name, activity)
        if identity(other) != identity(activity):
            raise NormasError(
                f"the activities {other} and {activity} would both be {found[0].name}; declare "
                f"each under a name of its own, as {action_name(other)} and {action_name(activity)}"
            )
        return found[0]

    def _values(
        self, declared: Declaration, block: Block, row: int, arguments: dict[str, Sequence[Any]]
    ) -> list[Any]:
        """The arguments after the case. `arguments` keeps the block's columns as they are found."""
        values = []
        for name, kind in zip(declared.parameters[1:], declared.types[1:], strict=True):
            if name not in arguments:
                arguments[name] = self._argument_cells(declared, name, block, row)
            value = _value(arguments[name][row], name, kind)
            if name.lower() == "transition":
                value = value.lower() if isinstance(value, str) else value or "complete"
            self.gaps += value is None
            values.append(value)
        return values

    def _argument_cells(
        self, declared: Declaration, name: str, block: Block, row: int
    ) -> Sequence[Any]:
        if name.lower() == "transition":
            return self._transition.cells(block)
        if name not in self._arguments:
            self._arguments[name] = Column.for_argument(name)
            self._lacking[name] = (
                f"{block.place(row)}: {declared.name} takes {name} from a column of that name, "
                f"and the log has only {', '.join(filter(None, block.columns))}"
            )
        return self._arguments[name].cells(block)

    def check_columns(self) -> None:
        """An argument that no row at all has a column for is a mistake, and no gap."""
        for name, column in self._arguments.items():
            if not column.name:
                raise NormasError(self._lacking[name])

    def notes(self) -> Iterator[str]:
        """What was skipped, and each declared action that never occurred."""
        skipped = Counter({str(a): n for a, n in self.counts.items() if self._matched[a] is None})
        if skipped:
            yield f"skipped {skipped.total():,} events of undeclared activities: {_listed(skipped)}"
        if self._unfinished:
            yield (
                f"skipped {self._unfinished.total():,} events that do not complete their "
                f"activity: {_listed(self._unfinished)}"
            )
        rules = self._compiled.rules if self._compiled else ()
        derived = {rule.head.name for rule in rules if rule.statement == "counts_as"}
        for each in self._actions:
            if each.name not in self._claimed and each.name not in derived:
                hint = _nearest(each.name, skipped or list(map(str, self.counts)))
                yield f"warning: {each.name} never occurs in the log{hint}"


@lru_cache(maxsize=256)
def _is_unfinished(transition: Any) -> bool:
    return bool(_UNFINISHED.search(str(transition).lower()))


def _has_transition(declared: Declaration) -> bool:
    return any(name.lower() == "transition" for name in declared.parameters[1:])


def _value(cell: Any, name: str, kind: Any) -> Any:
    if isinstance(kind, tuple):
        for choice in kind:
            if cell is not None and identity(choice) == identity(str(cell)):
                return choice
    value = None if is_gap(cell) else argument(cell, kind)
    if kind == "number" and isinstance(value, str):
        raise NormasError(f"{name} is declared a number, and its column has {cell!r:.40}")
    return None if value is None else checked_argument(value)


def _listed(counts: Counter[str]) -> str:
    listed = ", ".join(f"{name} ({count:,})" for name, count in counts.most_common(_LISTED))
    return f"{listed}, and {len(counts) - _LISTED:,} more" if len(counts) > _LISTED else listed


def _nearest(name: str, activities: Collection[str]) -> str:
    spellings = {bare(each): each for each in activities}
    nearest = get_close_matches(bare(name), spellings, n=1, cutoff=0)
    return f"; the nearest activity is {spellings[nearest[0]]}" if nearest else ""
