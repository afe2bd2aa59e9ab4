"""A sweep's report: its means and intervals as a page, and its figures as files for a paper."""

import io
import re
from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib import rc_context

from normas.storage.files import staged

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from normas.experiments.sweeps.results import Results

# Publishers refuse the Type 3 fonts that matplotlib embeds by default.
_TRUE_TYPE = 42


def write_report(
    results: "Results", table: str, figures: "dict[str, Figure]", folder: Path
) -> Path:
    """Write `report.html`, and each figure as PDF and SVG, to a new folder."""
    from normas.views.pages import data_url, page_templates

    shown = []
    with staged(folder) as draft, rc_context({"pdf.fonttype": _TRUE_TYPE}):
        draft.mkdir()
        for number, (title, figure) in enumerate(figures.items(), 1):
            name = f"{number}-" + re.sub(r"[^A-Za-z0-9]+", "-", title)[:80]
            for kind in ("pdf", "svg"):
                figure.savefig(draft / f"{name}.{kind}")
            figure.savefig(picture := io.BytesIO(), format="png", dpi=150)
            shown.append((title, name, data_url("png", picture)))
        template = page_templates("normas.experiments").get_template("sweep.html")
        page = template.render(results=results, table=table, figures=shown)
        (draft / "report.html").write_text(page, encoding="utf-8")
    return folder / "report.html"
