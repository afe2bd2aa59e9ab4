"""Put an event together from a trace's row that has its name and its arguments in columns."""

import json
import re
from collections.abc import Mapping, Set
from contextlib import suppress
from itertools import repeat
from typing import Any

from normas.errors import NormasError
from normas.logs.cells import argument, is_blank
from normas.norms.vocabulary import BUILT_IN_EVENTS, Declaration, Vocabulary, as_term
from normas.prolog.syntax import composed, parse_number, parse_term, parse_value
from normas.storage.blocks import MissingMark

NAME_COLUMNS = ("event", "action", "name")
SCENE_COLUMNS = ("text", "image")
_CHANCES = ("probability", "p")
_ACTORS = ("agent", "actor", "who", "subject")
_LISTS = ("args", "arguments")
_NO_ARGUMENTS = {"t", "fact", "id", "", "note", "notes", "comment", "comments", "description"}
_NUMBERED = re.compile(r"arg(?:ument)?[ _]?(\d{1,3})")
_CHANGE = re.compile(r"(start|stop)(?:[ (]\s*(\w+)\s*\)?)?", re.IGNORECASE)

Cells = dict[str, Any]


def is_scene(row: Mapping[str, Any]) -> bool:
    """Whether a row has a story or a picture in place of an event. Beside one, text is no story."""
    if "text" not in row and "image" not in row:
        return False
    names = NAME_COLUMNS[:1] if "event" in row else NAME_COLUMNS[:2]
    has_event = not all(is_blank(row.get(name)) for name in names)
    return not has_event and not all(is_blank(row.get(name)) for name in SCENE_COLUMNS)


def event_of(row: Mapping[str, Any], columns: Set[str], vocabulary: Vocabulary | None) -> Any:
    """The row's event, as text or as a list. Other `columns` count only if it lacks arguments.

    An argument whose own column is empty in this row is None.
    """
    column = next((name for name in NAME_COLUMNS if name in row), "event")
    written = row.get(column)
    if not written or (is_blank(written) and not isinstance(written, MissingMark)):
        raise NormasError("the row has no event, text or image; write tick for an empty step")
    if "probability" in row or "p" in row:
        written = _with_probability(written, row)
    if not isinstance(written, str):
        return written
    name = written.strip()
    change = _CHANGE.fullmatch(name)
    if not change and ("(" in name or name.lower() == "tick"):
        return written
    cells = {
        key: cell.strip() if isinstance(cell, str) else cell
        for key, cell in row.items()
        if key != column and key not in _NO_ARGUMENTS and not is_blank(cell)
    }
    marks = [key for key, cell in row.items() if isinstance(cell, MissingMark)]
    try:
        event = (
            _change(change, row, cells, vocabulary)
            if change
            else _term(name, cells, vocabulary, columns)
        )
        if marks and vocabulary:
            term = event[1] if change else event
            vocabulary.resolve(term[0], len(term) - 1)
    except NormasError as cause:
        if not marks:
            raise
        raise NormasError(
            f"{cause}; {row[marks[0]]} in the column {marks[0]} is read as an empty cell, "
            "so put it in double quotes if it is a name"
        ) from None
    return event if change or cells else written


def _with_probability(written: Any, row: Mapping[str, Any]) -> Any:
    """`unknown(X)` may have its probability in a column, also as 0,3 or 30%."""
    cell = next((row[name] for name in _CHANCES if not is_blank(row.get(name))), None)
    name = written if isinstance(written, str) else written[0] if isinstance(written, list) else ""
    if cell is None or not str(name).strip().lower().startswith("unknown"):
        return written
    term = as_term(written)
    if term.name.lower() != "unknown" or len(term.args) != 1:
        return written
    if isinstance(cell, str):
        chance = parse_number(cell.replace(",", ".").removesuffix("%").strip())
        cell = cell if chance is None else chance / 100 if cell.endswith("%") else chance
    return [*term, cell]


def _change(
    change: re.Match[str], row: Mapping[str, Any], cells: Cells, vocabulary: Vocabulary | None
) -> list[Any]:
    """The start or stop of a fact."""
    fact: Any = change[2] or ("" if is_blank(row.get("fact")) else str(row["fact"]).strip())
    if not fact and (listed := _listed(cells)):
        fact, cells = listed[0], {"args": listed[1:]} | _only(cells, _ACTORS)
    if not fact:
        raise NormasError(f"{change[1]} needs a fact, in a column called fact")
    whole = not isinstance(fact, str) or "(" in fact
    return [change[1], as_term(fact) if whole else _term(fact, cells, vocabulary)]


def _only(cells: Cells, names: tuple[str, ...]) -> Cells:
    return {name: cells[name] for name in names if name in cells}


def _listed(cells: Cells) -> list[Any]:
    """The arguments in a column of lists, or else in numbered columns."""
    for cell in _only(cells, _LISTS).values():
        if isinstance(cell, str) and cell.startswith("["):
            with suppress(ValueError, RecursionError):
                cell = json.loads(cell, parse_int=parse_value, parse_float=parse_value)
        if isinstance(cell, str):
            inner = cell[1:-1] if cell.startswith(("[", "(")) else cell
            return list(parse_term(f"args({inner.replace(';', ',')})").args)
        return cell if isinstance(cell, list) else [cell]
    numbered = {int(n[1]): cell for key, cell in cells.items() if (n := _NUMBERED.fullmatch(key))}
    if numbered and max(numbered) - min(numbered) >= len(numbered):
        raise NormasError(f"an argument before arg{max(numbered)} is empty")
    return [numbered[place] for place in sorted(numbered)]


def _term(
    name: str, cells: Cells, vocabulary: Vocabulary | None, columns: Set[str] = frozenset()
) -> list[Any]:
    shapes = _shapes(name, vocabulary)
    if [] in shapes or not cells:
        return [name]
    actor, listed = [*_only(cells, _ACTORS).values()][:1], _listed(cells)
    if listed:
        # The agent's column may repeat the first argument.
        repeated = len(listed) in map(len, shapes) and len(listed) + 1 not in map(len, shapes)
        values = listed if repeated or name.lower() in ("enact", "repeal") else actor + listed
    elif shapes:
        values = _by_declaration(name, shapes, cells, columns)
    else:
        values = actor and actor + [cell for key, cell in cells.items() if key not in _ACTORS]
    declared = _declarations(name, vocabulary)
    kinds = next((each.types for each in declared if len(each.types) == len(values)), repeat(None))
    return [name, *map(argument, values, kinds)]


def _shapes(name: str, vocabulary: Vocabulary | None) -> list[list[str]]:
    """The names of the arguments, for each declaration of a name."""
    if name.lower() in BUILT_IN_EVENTS:
        return [["norm", "agent"][: BUILT_IN_EVENTS[name.lower()][0]]]
    return [
        [parameter.lower() for parameter in declared.parameters]
        for declared in _declarations(name, vocabulary)
    ]


def _declarations(name: str, vocabulary: Vocabulary | None) -> list[Declaration]:
    return [
        declared
        for declared in (vocabulary.declarations.values() if vocabulary else ())
        if declared.name.casefold() == composed(name).casefold()
    ]


def _by_declaration(
    name: str, shapes: list[list[str]], cells: Cells, columns: Set[str]
) -> list[Any]:
    """A column goes to the argument of its name. The others fill the gaps, if they fit exactly."""
    for shape in sorted(shapes, key=len, reverse=True):
        spare = dict(cells)
        values = [spare.pop(parameter, None) for parameter in shape]
        if values[0] is None and shape[0] != "norm":
            values[0] = next((spare.pop(key) for key in _ACTORS if key in spare), None)
        lacking = {name for name, value in zip(shape, values, strict=True) if value is None}
        if len(shapes) == 1 and values[0] is not None and lacking <= columns:
            return values
        if values.count(None) in (0, len(spare)):
            others = iter(spare.values())
            return [next(others) if value is None else value for value in values]
    raise NormasError(
        f"{name} takes {len(shape)} argument(s), and the row fills the columns {', '.join(cells)}; "
        f"call the arguments' columns {', '.join(shape)}, or arg1, arg2 and so on"
    )
