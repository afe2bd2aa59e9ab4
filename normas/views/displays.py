"""How objects look in a notebook and in the app. All text is escaped."""

from functools import cache
from typing import Any

COLOURS = {
    "violated": "#d62728",
    "undetermined": "#f2a541",
    "conflict": "#8e6bbf",
    "fulfilled": "#2e9e5b",
    "complied": "#2e9e5b",
    "excused": "#4c78a8",
}


@cache
def _macros() -> Any:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    pages = Environment(
        loader=PackageLoader("normas.views"), autoescape=True, undefined=StrictUndefined
    )
    return pages.get_template("displays.html", globals={"colours": COLOURS}).module


def html(macro: str, *arguments: Any) -> str:
    """Call a macro of `displays.html`."""
    macros = _macros()
    return str(macros.frame(getattr(macros, macro)(*arguments)))
