"""A timeline's state as data: the items of `timeline/snapshot.pl`, as terms.

An item is `holds(Fact, End)`, `duty(Norm, Identity, Opened, Deadline)`, `echo(Event)`
and so on. A list in one is a term called `$list`, and a variable is `$blank(N)`.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import Any

from normas.prolog.terms import Term

NEVER = "inf"  # the end of a fact that lasts, and the deadline of a duty that has none


class State:
    """Some items, in the order in which conditions meet them. It is never changed."""

    __slots__ = ("_hash", "items")

    def __init__(self, items: Iterable[Term] = ()) -> None:
        self.items = tuple(items)
        self._hash: int | None = None

    def __iter__(self) -> Iterator[Term]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self.items == other.items

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(self.items)
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (self.items,)  # a hash holds only in its own process

    def __repr__(self) -> str:
        return f"State({', '.join(map(str, self.items))})"

    def of_kind(self, *kinds: str) -> list[Term]:
        """The items that have one of these names."""
        return [item for item in self.items if item[0] in kinds]

    def where(self, keeps: Callable[[Term], object]) -> "State":
        """The part that passes a test."""
        return State(filter(keeps, self.items))

    def adding(self, items: Iterable[Term]) -> "State":
        """With further items."""
        return State(dict.fromkeys([*self.items, *items]))

    def in_order(self) -> "State":
        """Sorted, so that two states with the same items are equal."""
        return State(sorted(set(self.items), key=str))

    def renamed(self, names: Mapping[Any, Any]) -> "State":
        """With other names, wherever they stand."""
        return State(renamed(item, names) for item in self.items)

    def shifted(self, steps: int) -> "State":
        """The same, so many steps later. Under a calendar, a duty may then fit no rule."""
        return State(_shifted(item, steps) for item in self.items) if steps else self


def subject(item: Term) -> Term:
    """The fact of `holds`, the event of `echo`, or the change of `effect`."""
    return as_compound(item[1])


def facts_to_come(state: State, step: int) -> list[Term]:
    """The facts that will hold as the next step begins, once the effects have been carried out."""
    changes = list(map(subject, state.of_kind("effect")))
    stopped = [subject(change) for change in changes if change[0] == "stop"]
    started = [subject(change) for change in changes if change[0] == "start" and change[2] != 0]
    lasting = (subject(item) for item in state.of_kind("holds") if end_of(item) != step)
    plain, patterns = set(stopped), list(filter(has_blank, stopped))
    kept = [f for f in lasting if f not in plain and not any(_covers(p, f) for p in patterns)]
    return kept + started


def _covers(pattern: Term, fact: Term) -> bool:
    pairs = zip(pattern, fact, strict=False)
    return len(pattern) == len(fact) and all(has_blank(own) or own == part for own, part in pairs)


def as_compound(value: Any) -> Term:
    """A name with no arguments comes from the engine as a `str`."""
    return Term.of(value) if isinstance(value, str) else value


def as_in_items(term: Term) -> Any:
    """Undo `as_compound`."""
    return term if term.args else term.name


def end_of(item: Term) -> int | None:
    """A duty's deadline, or the step in which a fact ends, if there is one."""
    has_end = item[0] in ("holds", "duty") and item[-1] != NEVER
    return item[-1] if has_end else None


def mentions(value: Any, names: Container[Any]) -> bool:
    """Whether one of some names stands anywhere in a term."""
    if isinstance(value, tuple):
        return any(mentions(part, names) for part in value[1:])
    return value in names


def has_blank(value: Any) -> bool:
    """Whether a variable stands anywhere in a term."""
    return isinstance(value, tuple) and (value[0] == "$blank" or any(map(has_blank, value[1:])))


def renamed(value: Any, names: Mapping[Any, Any]) -> Any:
    """A term with other names, wherever they stand among its arguments."""
    if isinstance(value, tuple):
        return Term((value[0], *(renamed(part, names) for part in value[1:])))
    return value if isinstance(value, list) else names.get(value, value)


def _shifted(item: Term, steps: int) -> Term:
    if item[0] not in ("holds", "duty"):
        return item
    end = item[-1] if item[-1] == NEVER else item[-1] + steps
    if item[0] == "holds":
        return Term((*item[:2], end))
    return Term((*item[:3], item[3] + steps, end))
