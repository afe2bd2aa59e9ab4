"""Take apart a model's reply about a whole scene. Nothing is checked against the scene here."""

import csv
import json
import re
from typing import Any, NamedTuple

from normas.language_models.chat.parsing import find_json

LISTS = ("shown", "contradicted", "unclear")
NOTHING_SHOWN = json.dumps({"people": ["first person", "second person"], "shown": []})
_FACT = re.compile(r"\s*([^\s()]+?)\s*(?:\((.*)\))?[\s.]*", re.DOTALL)
_WRONG_SHAPE = "the reply was not JSON with the people and the facts that are shown"


class Row(NamedTuple):
    """One fact as the model wrote it. `status` is the list that it stands in."""

    status: str
    name: str
    arguments: str
    quote: str


class Reply(NamedTuple):
    """The people, or None if the reply has no such list, and the facts."""

    people: list[str] | None
    rows: list[Row]


def read_reply(text: str) -> Reply:
    """The reply's people and rows.

    Raises:
        ValueError: It has another shape, and so must not pass for a scene that shows nothing.
    """
    if '"shown"' not in text or not isinstance(find_json(text, "shown"), list):
        raise ValueError(_WRONG_SHAPE)
    people = find_json(text, "people")
    rows: list[Row] = []
    for status in LISTS:
        listed = find_json(text, status) or []
        if not isinstance(listed, list):
            raise ValueError(_WRONG_SHAPE)
        rows += filter(None, (_row(status, each) for each in listed))
    if people is not None and not (
        isinstance(people, list) and all(isinstance(name, str) for name in people)
    ):
        raise ValueError(_WRONG_SHAPE)
    return Reply(people, rows)


def _row(status: str, written: Any) -> Row | None:
    cells = written if isinstance(written, dict) else {"fact": written}
    fact, quote = cells.get("fact"), cells.get("quote")
    found = _FACT.fullmatch(fact) if isinstance(fact, str) else None
    if found:
        return Row(status, found[1], found[2] or "", quote if isinstance(quote, str) else "")
    if status == "contradicted":  # at worst, an open fact stays unknown
        return None
    raise ValueError("the reply had a fact that was not written as name(value, ...)")


def split_arguments(written: str, count: int) -> list[str] | None:
    """So many values, or None. A comma may also stand in a number, or in a value in quotes."""
    if count <= 1 and (bool(written.strip()) == bool(count)) and ", " not in written:
        return [_bare(written)] * count
    flat = " ".join(written.split())
    ways = (
        flat.split(","),
        re.split(r"(?<!\d),|,(?!\d{3}\b)", flat),
        *(next(csv.reader([flat], quotechar=mark, skipinitialspace=True)) for mark in "\"'"),
    )
    return next(([_bare(each) for each in way] for way in ways if len(way) == count), None)


def _bare(value: str) -> str:
    """Without the argument's own name, or quotes or curly brackets round it."""
    value = re.sub(r"^\s*[A-Z]\w*\s*=", "", value).strip()
    return value[1:-1] if value[:1] + value[-1:] in ('""', "''", "{}") and value[1:] else value
