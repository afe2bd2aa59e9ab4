"""The engine's reader and writer of Prolog text, and its other work that needs no rule set."""

from collections.abc import Iterable
from typing import Any

from normas.prolog.bridge import call
from normas.prolog.terms import Term
from normas.prolog.wire import compound


def prolog_version() -> int:
    """That of SWI-Prolog, such as 90004."""
    return int(call("version"))


def includes_in(text: str) -> list[tuple[int, str]]:
    """The line and the name of each include."""
    return [(line, name) for _, line, name in call("includes", packed=text)]


def foreign_clauses(text: str) -> tuple[list[int], int]:
    """The lines of the clauses that no rule file would have, and how many others there are."""
    _, lines, others = call("foreign_clauses", packed=text)
    return lines, others


def clause_rows(text: str) -> list[Term]:
    """Each `clause(Line, Start, End, Term)` or `unreadable(Line, Message)`."""
    return list(call("clauses", packed=text))


def written_clause(data: Any) -> str:
    """The text of a clause that is given as `load/clauses.pl` takes it."""
    return str(call("clause_text", data))


def value_of(expression: Term) -> int | float | None:
    """What some arithmetic on numbers comes to, or None if it has no result."""
    return next(iter(call("value", compound(expression))), None)


def item_texts(items: Iterable[Any]) -> list[str]:
    """Items of a state as a snapshot stores them."""
    return list(call("item_texts", wire_items(items)))


def wire_items(items: Iterable[Any]) -> list[Any]:
    """Items of a state, for a request."""
    return [compound(item) if isinstance(item, tuple) else item for item in items]
