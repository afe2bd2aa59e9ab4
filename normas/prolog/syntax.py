"""Read the terms that traces, scenes and options hold.

These are data and have no variables, so `litter(Ines)` and `litter(the old man)` need no quotes.
A word is a number only if the number is written that way, so `007` and `12.10` stay names.
"""

import math
import re
import unicodedata
from bisect import bisect_left
from functools import lru_cache
from typing import Any

from normas.errors import NormasError
from normas.prolog.terms import Term, term_text

MAX_LENGTH = 100_000
_MAX_DEPTH = 4
_MAX_PLAIN_ARITY = 16

_PLAIN = r"(?:[A-Za-z]\w*+|0|[1-9]\d{0,17}+)"
_SIMPLE = re.compile(rf"([a-z]\w*)\(([A-Za-z]\w*)(?:, ?({_PLAIN}))?\)", re.ASCII)
_STARTS_A_NUMBER = re.compile(r"[(,]\d")
_TOKEN = re.compile(
    r"""\s*(?:
        (?P<mark>[(),;])
      | '(?P<single>(?:[^'\\]|''|\\x[0-9a-fA-F]+\\|\\.)*+)'
      | "(?P<double>(?:[^"\\]|""|\\x[0-9a-fA-F]+\\|\\.)*+)"
      | [\u2018\u201c](?P<curly>[^(),;]*)[\u2019\u201d]
      | (?P<bare>[^\s(),;'"][^(),;]*)
    )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]+)\\?|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))", re.DOTALL)
_CONTROLS = dict(zip("abefnrstv\\'\"`", "\a\b\x1b\f\n\r \t\v\\'\"`", strict=True))
_INTEGER = re.compile(r"[-+]?\d{1,1000}", re.ASCII)
_FLOAT = re.compile(r"[-+]?\d+(\.\d+)?([eE][-+]?\d+)?", re.ASCII)
_WHOLE_AS_FLOAT = re.compile(r"(0|-?[1-9]\d*)\.0", re.ASCII)

_Token = tuple[str, Any]


def parse_term(text: str) -> Term:
    """Read one term. A bare name becomes a term with no arguments, and `_` becomes None."""
    if len(text) <= MAX_LENGTH and (simple := _SIMPLE.fullmatch(text)):
        name, first, second = simple.groups()
        if second is None:
            return Term((name, first))
        return Term((name, first, int(second) if second.isdigit() else second))
    terms = parse_terms(text)
    if len(terms) != 1:
        raise NormasError(f"cannot read {text[:80]!r}: one term is expected, as in pay(ann, tea)")
    return terms[0]


def parse_many(texts: list[str]) -> tuple[list[tuple[str, list[list[Any]]]], list[Term]]:
    """Read one term from each text, in no set order.

    Plain terms, as most of a trace is, are split all at once, into a name and columns of
    arguments. So is `start` or `stop` around one, which stays text. The others come whole.

    >>> parse_many(["pay(bob, 5)", "tick", "stop(ill(cy))", "pay(ann, tea)"])
    ([('pay', [['ann', 'bob'], ['tea', 5]]), ('stop', [['ill(cy)']])], [Term(('tick',))])
    """
    texts = sorted(texts)  # which also spares the engine most of its sorting
    tables, others, start = [], list[Term](), 0
    while start < len(texts):
        name, bracket, _ = texts[start].partition("(")
        end = bisect_left(texts, f"{name})", start) if bracket else start + 1
        if columns := _plain_columns(name, texts[start:end]):
            tables.append((name, columns))
        else:
            others += map(parse_term, texts[start:end])
        start = end
    return tables, others


def _plain_columns(name: str, texts: list[str]) -> list[list[Any]] | None:
    joined, arity = "\n".join(texts) + "\n", texts[0].count(",") + 1
    too_long = len(joined) > MAX_LENGTH and max(map(len, texts)) > MAX_LENGTH
    if too_long or arity > _MAX_PLAIN_ARITY or joined.count("\n") != len(texts):
        return None
    is_change = name in ("start", "stop")
    if not _plain_lines(None if is_change else arity).fullmatch(joined):
        return None
    if is_change:
        return [[text[len(name) + 1 : -1] for text in texts]]
    bare = joined.replace(" ", "")
    cells = bare[len(name) + 1 : -2].replace(f")\n{name}(", ",").split(",")
    columns = [cells[position::arity] for position in range(arity)]
    if _STARTS_A_NUMBER.search(bare):
        return [[int(cell) if cell.isdigit() else cell for cell in each] for each in columns]
    return columns


@lru_cache
def _plain_lines(arity: int | None) -> re.Pattern[str]:
    """Lines that each have a term with so many plain arguments, or else with one plain term."""
    if arity is None:
        inside = rf"[a-z]\w*+(?:\({_PLAIN}(?:, ?{_PLAIN})*+\))?"
    else:
        inside = ", ?".join([_PLAIN] * arity)
    return re.compile(rf"(?:[a-z]\w*+\({inside}\)\n)*+", re.ASCII)


def parse_terms(text: str) -> list[Term]:
    """Read terms that are separated by commas, semicolons or spaces."""
    if len(text) > MAX_LENGTH:
        raise NormasError(f"a term is longer than the limit of {MAX_LENGTH:,} characters")
    try:
        tokens = _tokens(text.strip().removesuffix("."))[::-1]
        terms = []
        while tokens:
            value = _value(tokens, 0)
            if not isinstance(value, str | Term):
                raise ValueError("a term starts with a name")
            terms.append(Term.of(value) if isinstance(value, str) else value)
            if tokens and tokens[-1] in (("mark", ","), ("mark", ";")):
                tokens.pop()
    except (ValueError, OverflowError) as cause:
        raise NormasError(f"cannot read {text[:80]!r}: {cause}") from None
    return terms


def _tokens(text: str) -> list[_Token]:
    tokens: list[_Token] = []
    position = 0
    text = text.rstrip()
    while position < len(text):
        found = _TOKEN.match(text, position)
        if found is None or found.lastgroup is None:
            raise ValueError("a quotation mark is never closed")
        kind, word = found.lastgroup, found[found.lastgroup]
        if kind == "bare":
            tokens.append(("value", _bare(word.strip())))
        elif kind == "mark":
            tokens.append(("mark", word))
        else:
            quote = "'" if kind == "single" else '"'
            pieces = re.findall(
                rf"{quote}{quote}|\\x[0-9a-fA-F]+\\|\\[uU]\w+|\\.|.", word, re.DOTALL
            )
            plain = (quote if p == quote * 2 else _ESCAPE.sub(_unescaped, p) for p in pieces)
            tokens.append(("value", "".join(plain)))
        position = found.end()
    return tokens


def _unescaped(escape: re.Match[str]) -> str:
    if digits := escape[1] or escape[2] or escape[3]:
        return chr(int(digits, 16))
    if escape[4] not in _CONTROLS:
        raise ValueError(f"{escape[0]} is no escape; write a backslash as two")
    return _CONTROLS[escape[4]]


def parse_number(word: str) -> int | float | None:
    """The finite number that a word stands for, however it is written, or None."""
    if _INTEGER.fullmatch(word):
        return int(word)
    if _FLOAT.fullmatch(word) and math.isfinite(float(word)):
        return float(word)
    return None


def parse_value(word: str) -> str | int | float:
    """The number that is written exactly as the word is, or else the word.

    >>> [parse_value(word) for word in ("7", "007", "12.1", "12.10", "1e3")]
    [7, '007', 12.1, '12.10', '1e3']
    """
    number = parse_number(word)
    return number if number is not None and term_text(number) == word else word


@lru_cache(maxsize=1 << 16)
def parse_cell(cell: str) -> str | int | float:
    """As `parse_value`, for a table. A column with gaps holds 2 as 2.0, so those are the same."""
    whole = _WHOLE_AS_FLOAT.fullmatch(cell)
    return parse_value(whole[1] if whole else cell)


def composed(name: str) -> str:
    """The one spelling of a name whose accents may be separate characters: Unicode's NFC."""
    return name if name.isascii() else unicodedata.normalize("NFC", name)


def composed_source(text: str) -> str:
    """As `composed`, for Prolog text, in which the letter of an escape takes no accent."""
    if text.isascii():
        return text
    return "".join(map(composed, re.split(r"(\\.)", text)))


def _bare(word: str) -> str | int | float | None:
    if word[0] in "[{":
        raise ValueError("arguments are names or numbers")
    return None if word == "_" else parse_value(word)


def _value(tokens: list[_Token], depth: int) -> Any:
    if not tokens or tokens[-1][0] == "mark":
        raise ValueError("a name or a number is missing")
    head = tokens.pop()[1]
    if not tokens or tokens[-1] != ("mark", "("):
        return head
    if depth >= _MAX_DEPTH or not isinstance(head, str):
        raise ValueError("arguments are names or numbers")
    parts = [head]
    while True:
        tokens.pop()
        parts.append(_value(tokens, depth + 1))
        if not tokens or tokens[-1] != ("mark", ","):
            break
    if not tokens or tokens.pop() != ("mark", ")"):
        raise ValueError("a comma or a closing bracket is missing")
    return Term(parts)
