"""The text that the engine is given, and what must be known of it before Prolog reads it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from normas.errors import Problem, RuleFileError

_MAX_BRACKETS = 1_000
_MAX_DIGITS = 10_000

_PADDED_ARGUMENT = re.compile(r"(?<=[(,\[\s])0[0-9]{1,100}(?=\s*[,)\]])")
_ESCAPE = r"\\(?:x[0-9a-fA-F]++\\|[0-7]++\\|.)"
# Comments and quoted text are passed over. The groups are left and right brackets, and numbers.
_TOKENS = re.compile(
    "|".join(
        [
            r"%[^\n]*|\|\|.*?(?:\|\}|\Z)",
            r"""(?<![^\w\s!"'(),;\[\]`{|}])(?:/\*.*?(?:\*/|\Z))++""",  # not after a symbol
            rf"\b0'(?:{_ESCAPE}|''|.)",
            *(rf"{quote}(?:[^{quote}\\]|{_ESCAPE})*+{quote}?" for quote in "'\"`"),
            r"([(\[{])|([)\]}])|(\b\d(?:_\s++|\w| (?=\d)|'(?=\w))*+)",
        ]
    ),
    re.DOTALL,
)


@dataclass(frozen=True)
class Source:
    """One file's text. `includes` are the positions of other sources of the same rule set."""

    name: str
    text: str
    includes: tuple[int, ...] = ()


def check_nesting(text: str, name: str) -> None:
    """Refuse brackets so deep, or a number so long, that Prolog's reader would choke."""
    depth = 0
    for token in _TOKENS.finditer(text):
        depth = max(0, depth + bool(token[1]) - bool(token[2]))
        if depth > _MAX_BRACKETS:
            cause = "a term is nested more than 200 deep"
        elif len(token[3] or "") > _MAX_DIGITS:
            cause = f"a number is longer than the limit of {_MAX_DIGITS:,} digits"
        else:
            continue
        raise RuleFileError([Problem(name, text.count("\n", 0, token.start()) + 1, cause)])


def padded_numbers(text: str) -> Iterator[tuple[int, str]]:
    """Each argument such as 007, with its line. Prolog drops the zeros, and a trace does not."""
    if _PADDED_ARGUMENT.search(text):
        line, counted = 1, 0
        for token in _TOKENS.finditer(text):
            if token[3] and _PADDED_ARGUMENT.match(text, token.start()):
                line, counted = line + text.count("\n", counted, token.start()), token.start()
                yield line, token[3]
