"""Prolog terms as Python values: an atom is a str, a variable is None, a list is a list."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from normas.errors import NormasError


class Term(tuple[Any, ...]):
    """A compound term: a tuple of its name and arguments that prints as Prolog text.

    Examples:
        >>> import normas
        >>> term = normas.Term.of("borrow", "Ann", "atlas")
        >>> print(term)
        borrow('Ann',atlas)
        >>> term.name, term.args, term == ("borrow", "Ann", "atlas")
        ('borrow', ('Ann', 'atlas'), True)
    """

    __slots__ = ()

    @classmethod
    def of(cls, name: str, *args: Any) -> Self:
        """Build `name(args...)`.

        Args:
            name: Such as `borrow`.
            *args: Strings for names, numbers, and None for a value that is left open.

        Returns:
            The term.
        """
        return cls((name, *args))

    @property
    def name(self) -> str:
        """The functor's name."""
        return str(self[0])

    @property
    def args(self) -> tuple[Any, ...]:
        """The arguments."""
        return self[1:]

    def __str__(self) -> str:
        return term_text(self)

    def __repr__(self) -> str:
        return f"Term({tuple(self)!r})"


class Text(str):
    """A Prolog string, which is written in double quotes."""

    __slots__ = ()


@dataclass(frozen=True)
class Variable:
    """A variable in a `Norm`. Two with one name are the same.

    Args:
        name: It starts with a capital letter, as in a rule file.

    Raises:
        NormasError: Prolog would not read the name as a variable.

    Examples:
        >>> import normas
        >>> print(normas.Term.of("land", normas.Variable("Who"), "Who"))
        land(Who,'Who')
    """

    name: str

    def __post_init__(self) -> None:
        name = self.name
        if not (
            isinstance(name, str) and name.isidentifier() and (name[0].isupper() or name[0] == "_")
        ):
            raise NormasError(
                f"a variable's name starts with a capital letter, unlike {name!r:.40}"
            )

    def __str__(self) -> str:
        return "_" if self.name.startswith("__") else self.name


_PLAIN_ATOM = re.compile(r"[a-z][A-Za-z0-9_]*")
_PLAIN_ATOMS = re.compile(r"(?:[a-z][A-Za-z0-9_]*+\n)*+")
_NEEDS_ESCAPE = re.compile(r"[\\\x00-\x1f\x7f-\x9f\u2028\u2029]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_NAMED_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t"}
_INFIX = frozenset(
    ", ; -> = \\= == \\== @< @> @=< @>= is < > =< >= =:= =\\= + - * / // mod rem ** ^ :".split()  # noqa: SIM905
)


def on_one_line(text: str) -> str:
    """Spell out line breaks and terminal controls, so that a name cannot forge a line of output."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def _quoted(text: str, quote: str) -> str:
    escaped = _NEEDS_ESCAPE.sub(lambda m: _NAMED_ESCAPES.get(m[0], f"\\x{ord(m[0]):X}\\"), text)
    return quote + escaped.replace(quote, "\\" + quote) + quote


@lru_cache(maxsize=1 << 16)
def _atom_text(atom: str) -> str:
    return atom if _PLAIN_ATOM.fullmatch(atom) else _quoted(atom, "'")


def _float_text(number: float) -> str:
    if not math.isfinite(number):
        return str(number)
    mantissa, mark, exponent = repr(float(number)).partition("e")
    return mantissa + ("" if "." in mantissa else ".0") + mark + exponent


def _is_operation(value: object) -> bool:
    return isinstance(value, tuple) and len(value) == 3 and value[0] in _INFIX


def _operand_text(value: object) -> str:
    return f"({term_text(value)})" if _is_operation(value) else term_text(value)


def _argument_text(value: object) -> str:
    if type(value) is str:
        return _atom_text(value)
    binds_loosely = isinstance(value, tuple) and value[0] in (",", ";", "->")
    return _operand_text(value) if binds_loosely else term_text(value)


def term_text(value: object) -> str:
    """Write a value as Prolog text."""
    if isinstance(value, tuple):
        name = value[0]
        if name in _INFIX and len(value) == 3:
            gap = ", " if name == "," else f" {name} "
            return _operand_text(value[1]) + gap + _operand_text(value[2])
        if name == "\\+" and len(value) == 2:
            return "\\+ " + _operand_text(value[1])
        if len(value) == 1:
            return _atom_text(name)
        return f"{_atom_text(name)}({','.join(map(_argument_text, value[1:]))})"
    if isinstance(value, str):
        return _quoted(value, '"') if isinstance(value, Text) else _atom_text(value)
    if isinstance(value, list):
        return f"[{','.join(map(_argument_text, value))}]"
    if isinstance(value, float):
        return _float_text(value)
    return "_" if value is None else str(value)


def texts_of(name: str, columns: list[list[Any]]) -> list[str]:
    """Write many terms of one name, given as columns of arguments."""
    start = _atom_text(name)
    rows = map(",".join, zip(*map(_column_texts, columns), strict=True))
    return [f"{start}({row})" for row in rows]


def _column_texts(cells: list[Any]) -> Iterable[str]:
    if set(map(type, cells)) != {str}:
        return map(_argument_text, cells)
    lines = "\n".join(cells) + "\n"
    are_plain = lines.count("\n") == len(cells) and _PLAIN_ATOMS.fullmatch(lines)
    return cells if are_plain else map(_atom_text, cells)
