"""Check a step's input and lay it out in columns for `input.pl`.

Work is done on whole columns wherever it can be: a Python loop over each event's arguments
would cost more than the reasoning does.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from normas.errors import NormasError
from normas.norms.vocabulary import (
    BUILT_IN_EVENTS,
    TermLike,
    Vocabulary,
    as_term,
    checked_argument,
)
from normas.prolog.terms import Term, term_text
from normas.prolog.wire import SEPARATOR, compound

_Rows = list[Sequence[Any]]
_Shape = tuple[str, str, int]


def tabulate(vocabulary: Vocabulary, events: Iterable[TermLike]) -> tuple[list[Any], str]:
    """Return the tables of a step's input, and the names that travel beside them."""
    shapes: dict[_Shape, _Rows] = defaultdict(list)
    for mode, rows in _by_mode([events] if isinstance(events, str | Term) else list(events)):
        written, arity = rows[0][0], len(rows[0]) - 1
        name, kind = vocabulary.resolve(written, arity)
        if mode == "event" and kind == "fact":
            example = term_text(tuple(rows[0]))
            raise NormasError(f"{name} is a fact: write start({example}) or stop({example})")
        if mode != "event" and kind != "fact":
            raise NormasError(f"{name} is an event, so it cannot {mode}: give it as it is")
        shapes[mode, name, arity] += rows
    tables, packed = [], [""]
    for (mode, name, arity), rows in sorted(shapes.items(), key=itemgetter(0)):
        if name in BUILT_IN_EVENTS:
            checked = [compound(vocabulary.checked(row))["t"] for row in rows]
            columns: list[Any] = [[row[i] for row in checked] for i in range(1, arity + 1)]
        else:
            cells = (list(map(itemgetter(i), rows)) for i in range(1, arity + 1))
            columns = [_column(name, each, packed) for each in cells]
        tables.append([mode, name, len(rows), columns])
    return tables, SEPARATOR.join(packed)


def _by_mode(events: list[Any]) -> Iterator[tuple[str, _Rows]]:
    for rows in _by_shape(events):
        mode, arity = rows[0][0].lower(), len(rows[0]) - 1
        if mode in ("start", "stop"):
            if arity != 1:
                raise NormasError(f"{mode} takes one fact, as in ('{mode}', ('indoors', 'ann'))")
            yield from ((mode, facts) for facts in _by_shape([row[1] for row in rows]))
        elif (mode, arity) != ("tick", 0):
            yield "event", rows


def _by_shape(terms: list[Any]) -> Iterator[_Rows]:
    if not set(map(type, terms)) <= {tuple, Term}:
        terms = list(map(as_term, terms))
    by_name: dict[Any, _Rows] = defaultdict(list)
    try:
        for term in terms:
            by_name[term[0]].append(term)
    except (IndexError, TypeError):
        as_term(term)  # raises, and says how a term is written
    for rows in by_name.values():
        as_term(rows[0])
        lengths = set(map(len, rows))
        for length in lengths:
            yield rows if len(lengths) == 1 else [row for row in rows if len(row) == length]


def _column(name: str, cells: list[Any], packed: list[str]) -> str | list[Any]:
    try:
        joined = SEPARATOR.join(cells)
    except TypeError:
        if set(map(type, cells)) == {int}:
            return cells
    else:
        if joined.count(SEPARATOR) == len(cells) - 1 and "\0" not in joined:
            packed.append(joined)
            return "packed"
    try:
        return list(map(checked_argument, cells))
    except NormasError as cause:
        raise NormasError(f"in {name}: {cause}") from None
