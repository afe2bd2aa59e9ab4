"""What a log's cell stands for: an id, a name, a number, or a gap."""

import math
import re
import unicodedata
from decimal import Decimal
from typing import Any

from normas.errors import NormasError
from normas.norms.vocabulary import checked_argument
from normas.prolog.syntax import parse_cell, parse_number
from normas.storage.blocks import BadCell, MissingMark

_SPREADSHEET_ERRORS = frozenset(
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"]
)
# How pandas and databases write an empty cell as text.
_GAPS = frozenset(["nan", "NaN", "<NA>", "NULL", "null", "N/A", "n/a", "\\N"])
_GAPS_AMONG_NUMBERS = frozenset(["NA", "None", "-", "?"])
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d\d")
_LONGEST_EXACT = 2**53
_COMMA_NUMBER = re.compile(r"[-+]?\d[\d.]*,[\d.,]*\d")
_GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?P<mark>[,.' ])\d{3}(?P<more>(?P=mark)\d{3})*"
    r"(?P<fraction>(?!(?P=mark))[.,]\d+)?"
)
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,(?!\d{3}$)\d+")


def is_blank(cell: Any) -> bool:
    """Whether a cell is empty, or is marked as missing."""
    if isinstance(cell, str):
        text = cell.strip()
        return not text or isinstance(cell, MissingMark) or text in _SPREADSHEET_ERRORS
    if isinstance(cell, BadCell):
        raise NormasError(cell.cause)
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def is_gap(cell: Any) -> bool:
    """As `is_blank`, for a log of cases, which may have been through other programs."""
    return is_blank(cell) or (isinstance(cell, str) and cell.strip() in _GAPS)


def required(cell: Any, role: str, column: str) -> str:
    """The text of a cell that has no missing value, so that NA is a name here."""
    text = str(cell).strip()
    if is_gap(cell) and text != "NA":
        found = f", but only {text}" if isinstance(cell, str) and text else ""
        raise NormasError(f"the row has no {role} in the column {column}{found}")
    return text


def case_id(cell: Any, column: str) -> Any:
    """A case is the same whether its id was saved as a number or as text."""
    if type(cell) is str and cell.isalnum() and cell.isascii() and cell not in _GAPS:
        return parse_cell(cell) if cell[0].isdigit() else cell
    text = required(cell, "case", column)
    if _ROUNDED.fullmatch(text) or (isinstance(cell, float) and abs(cell) >= _LONGEST_EXACT):
        raise NormasError(
            f"the case {text} has lost digits, as a long id does when it is saved as a number; "
            f"save the column {column} as text"
        )
    return checked_argument(parse_cell(text))


def argument(cell: Any, kind: object) -> Any:
    """A number or a name, never a term, or None for a gap. In a table, 2.0 is the same as 2."""
    if is_blank(cell) or (kind == "number" and str(cell).strip() in _GAPS_AMONG_NUMBERS):
        return None
    if isinstance(cell, bool | Decimal):
        cell = str(cell)
    if isinstance(cell, str):
        cell = _read(cell.strip(), kind)
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _read(text: str, kind: object) -> Any:
    if text.lower() in ("true", "false"):
        return text.lower()
    if kind == "number":
        text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
        grouped = _GROUPED.fullmatch(text)
        # One comma or point before three digits may as well be a decimal mark.
        if grouped and (grouped["mark"] in " '" or grouped["more"] or grouped["fraction"]):
            return parse_number(text.replace(grouped["mark"], "").replace(",", "."))
    if _COMMA_NUMBER.fullmatch(text):
        if not _DECIMAL_COMMA.fullmatch(text):
            raise NormasError(f"the number {text:.40} is ambiguous; write no thousands separators")
        text = text.replace(",", ".")
    number = parse_number(text) if kind == "number" else None
    return parse_cell(text) if number is None else number
