"""A sweep's report: its means and intervals as a page, and its figures as files for a paper."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib import rc_context

from normas.views.report_pages import figure_url, templates

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from normas.experiments.sweeps.results import Results

# Publishers refuse the Type 3 fonts that matplotlib embeds by default.
_TRUE_TYPE = 42


def write_report(
    results: "Results", measures: list[str], figures: "dict[str, Figure]", folder: Path
) -> None:
    """Make a folder with `report.html`, and each figure as PDF and SVG."""
    folder.mkdir()
    shown = []
    with rc_context({"pdf.fonttype": _TRUE_TYPE}):
        for number, (title, figure) in enumerate(figures.items(), 1):
            name = f"{number}-" + re.sub(r"[^A-Za-z0-9]+", "-", title)[:80]
            for kind in ("pdf", "svg"):
                figure.savefig(folder / f"{name}.{kind}")
            shown.append((title, name, figure_url(figure)))
    page = templates().get_template("sweep.html")
    text = page.render(results=results, measures=measures, figures=shown)
    (folder / "report.html").write_text(text, encoding="utf-8")
