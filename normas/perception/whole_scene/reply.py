"""Take apart a model's reply about a whole scene. Nothing is checked against the scene here."""

import csv
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import json_repair

from normas.language_models.chat.parsing import json_objects

LISTS = ("shown", "contradicted", "unclear")
NOTHING_SHOWN = json.dumps({"people": ["the first person", "the second person"], "shown": []})
_FACT = re.compile(r"\s*([^\s()]+?)\s*(?:\((.*)\))?[\s.]*", re.DOTALL)
_ENDING = re.compile(r'(?s)"unclear"\s*:\s*\[.*\][\s,]*\}')
_LONGEST_MENDED = 50_000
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
    replies = [each for each in json_objects(text) if "shown" in each] or _mended(text)
    if not replies or any(each != replies[0] for each in replies):
        raise ValueError(_WRONG_SHAPE)
    reply = replies[0]
    people, lists = reply.get("people"), {status: reply.get(status) or [] for status in LISTS}
    are_lists = all(isinstance(each, list) for each in (reply.get("shown"), *lists.values()))
    are_names = isinstance(people or [], list) and all(isinstance(n, str) for n in people or [])
    if not (are_lists and are_names):
        raise ValueError(_WRONG_SHAPE)
    rows = [_row(status, each) for status, listed in lists.items() for each in listed]
    # A fact under a heading of the model's own, or a second one in a row, would be lost.
    if len(re.findall(r'"fact"\s*:', text)) > len(rows) * len(replies):
        raise ValueError(_WRONG_SHAPE)
    return Reply(people, list(filter(None, rows)))


def _mended(text: str) -> list[dict[str, Any]]:
    """A small model slips on commas. A reply that lacks its end is never made whole."""
    start, end = text.find("{"), _ENDING.search(text)
    if not end or len(text) > _LONGEST_MENDED:
        return []
    with suppress(RecursionError):
        if isinstance(mended := json_repair.loads(text[start : end.end()]), dict):
            return [mended]
    return []


def _row(status: str, written: Any) -> Row | None:
    cells = written if isinstance(written, dict) else {"fact": written}
    fact, quote = cells.get("fact"), cells.get("quote")
    found = _FACT.fullmatch(fact) if isinstance(fact, str) else None
    if found:
        return Row(status, found[1], found[2] or "", quote if isinstance(quote, str) else "")
    if fact == "" or status == "contradicted":  # at worst, an open fact stays unknown
        return None
    raise ValueError("the reply had a fact that was not written as name(value, ...)")


def split_arguments(written: str, names: Sequence[str]) -> list[str] | None:
    """A value for each of a declaration's arguments, by name or in order, or else None.

    A comma may also stand in a number, or in a value that is named or in quotes.
    """
    start, *parts = re.split(r"(?:^|,)\s*(\w+)\s*=", written)
    named = {name.casefold(): value for name, value in zip(parts[::2], parts[1::2], strict=True)}
    wanted, count = [name.casefold() for name in names], len(names)
    if not start.strip() and len(parts) == 2 * count and sorted(named) == sorted(wanted):
        return [_bare(named[name]) for name in wanted]
    if named.keys() - wanted and "_" not in wanted:
        return None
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
