"""Find a yes, a no or some JSON in what a chat model wrote."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

_WORD = r"(?P<word>yes|no|unclear|not[ _]shown)"
_QUOTES = r"[ *_`\"'\u201d]*"
# "No idea" and "No-one" are not a no, so a word after one must begin a clause.
_CLAUSE = r"(?:the|this|that|there|it|he|she|they|because|since|as|(?-i:[A-Z][a-z]+ [a-z]+))\b"
_ALONE = rf"{_QUOTES}(?:\Z|[.,!;:(}}\r\n\u2013\u2014]|-(?!\w))"
_ENDS = rf"(?:{_ALONE}|(?<!no){_QUOTES} \w|{_QUOTES} {_CLAUSE})"
# "Yes or no", "Yes, No, or Unclear" and "No, I cannot tell" decide nothing.
_EVASION = (
    r"(?!\W+(?:(?:or|and) (?:yes|no|unclear)\b|no\W+(?:or )?unclear\b"
    r"|I (?:can ?not|can.t|do not know|don.t know|am unable)\b))"
)
# What may stand before an answer: a list's marker such as "1." or "-", and a label, "Verdict:".
_MARKER = r"(?:[-*+\u2022]|\(?\d{1,2}[.)])[ \t]+"
_LABEL = r"[*_#\s]*[^\W\d_]+(?: [^\W\d_]+){0,2}[*_]*:[*_]*\s*"
_BEFORE = rf"\A\s*(?:{_MARKER}|\(?[a-z][.)] )?(?:(?!\W*{_WORD.replace('P<word>', ':')}\b){_LABEL})?"
_LEADING = re.compile(rf"{_BEFORE}[\W_]*(?:answer\W+)?{_WORD}{_EVASION}{_ENDS}", re.IGNORECASE)
_LABELLED = re.compile(rf"\banswer(?: is|\W*:|\W*\n)\W*{_WORD}{_EVASION}{_ENDS}", re.IGNORECASE)
_FENCED = re.compile(r"```(?:json)?(.*?)```", re.DOTALL | re.IGNORECASE)
_OBJECTS_TRIED = 100


class Verdict(NamedTuple):
    """`word` is yes, no or unclear, and `start` is where the reply says it."""

    word: str
    start: int


def without_label(text: str) -> str:
    """A reply without the list marker and the label that stand before its answer.

    Examples:
        >>> without_label("1. **Decision:** B"), without_label("B: wait")
        ('B', 'B: wait')
    """
    return re.sub(rf"\A\s*(?:{_MARKER})?(?:(?![*_#\s]*(?:Option )?\w\W*:){_LABEL})?", "", text)


def find_verdict(text: str) -> Verdict | None:
    """The word that a reply begins with or calls its answer, unless it gives different ones.

    Examples:
        >>> find_verdict("Yes the statement is true").word, find_verdict("No idea")
        ('yes', None)
    """
    found = [
        Verdict(word if word in ("yes", "no") else "unclear", match.start("word"))
        for pattern in (_LEADING, _LABELLED)
        for match in pattern.finditer(text)
        for word in [match["word"].lower()]
    ]
    return found[0] if len({verdict.word for verdict in found}) == 1 else None


def find_json(text: str, field: str) -> Any:
    """A field of the JSON object in a reply, which may have a fence and prose round it.

    A reply that is a list, or has one in its fence, gives that. The result is None if there is
    no such JSON, or if the reply gives the field different values.
    """
    values = [found[field] for found in json_objects(text) if field in found]
    if not values:
        for part in _FENCED.findall(text) or [text]:
            with suppress(ValueError, RecursionError):
                if isinstance(whole := json.loads(part), list):
                    values.append(whole)
    return values[0] if values and all(value == values[0] for value in values) else None


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """Each JSON object in a reply, inner ones too."""
    decoder = json.JSONDecoder(strict=False)  # a quote may span lines
    for brace in islice(re.finditer(r'\{\s*"', text), _OBJECTS_TRIED):
        with suppress(ValueError, RecursionError):
            yield decoder.raw_decode(text, brace.start())[0]
