"""The templates of the reports, and figures for them."""

import io
import shlex
from typing import TYPE_CHECKING

from jinja2 import Environment

from normas.society.incidents import described, norm_names
from normas.storage.tables import setting_text
from normas.views.pages import data_url, page_templates

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def templates() -> Environment:
    """The templates, with their filters."""
    pages = page_templates("normas.views")
    pages.filters |= {"norm_names": norm_names, "described": described}
    pages.filters |= {"setting": setting_text, "quoted": lambda path: shlex.quote(str(path))}
    return pages


def figure_url(figure: "Figure") -> str:
    """A figure for an `img` element."""
    figure.savefig(data := io.BytesIO(), format="png", dpi=150)
    return data_url("png", data)
