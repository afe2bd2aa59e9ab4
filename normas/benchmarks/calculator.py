"""A calculator that is Prolog arithmetic, under the rule language's own limits."""

import re
from functools import cache

from normas.errors import NormasError
from normas.norms.rule_set import Norms

_LONGEST = 200
# No comma, quote, variable or other name can get through, so it stays one expression.
_ARITHMETIC = re.compile(
    r"(?:\d+(?:\.\d+)?+|[-+*/^() ]|mod|sqrt|abs|round|floor|ceiling|pi)++", re.A
)
_AS_PEOPLE_WRITE = str.maketrans("\u00d7\u00f7\u2212", "*/-", "$`")


@cache
def _no_rules() -> Norms:
    return Norms.from_text("", "the calculator")


def calculate(written: str) -> str | None:
    """`EXPRESSION = VALUE`, or None if the first line is not arithmetic or has no value."""
    line = written.strip().partition("\n")[0].partition("=")[0].translate(_AS_PEOPLE_WRITE)
    expression = re.sub(r"(?<=\d),(?=\d{3}\b)", "", line).strip().rstrip(".")
    if len(expression) > _LONGEST or not _ARITHMETIC.fullmatch(expression):
        return None
    spaced = re.sub(r"(?<=[-+*/^])-", " -", expression)  # Prolog reads *- as one operator
    try:
        (shown,) = _no_rules().judge(show=[f"Value is {spaced}"]).shown
    except (NormasError, ValueError):
        return None
    return f"{expression} = {shown.goal.partition(' is ')[0]}"
