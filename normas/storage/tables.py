"""Tables as text."""

from collections.abc import Sequence


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """The rows, with each column as wide as its widest cell."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def setting_text(value: object) -> str:
    """A parameter as it was given. Beside a None, a table holds 4 as 4.0, and the None as NaN."""
    if str(value) in ("None", "nan", "<NA>"):
        return "none"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
