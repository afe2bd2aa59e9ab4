"""Write a run's tables, manifest and report."""

import json
import os
from pathlib import Path
from typing import Any

from normas.experiments.manifest import run_manifest
from normas.models.simulation import Simulation
from normas.models.town import Town
from normas.storage.files import staged
from normas.storage.spreadsheets import write_csv
from normas.views.pages import figure_url, templates
from normas.views.plots import series_figure
from normas.views.report import render_report


def save_run(town: Simulation[Any], folder: str | os.PathLike[str]) -> Path:
    """Write a new folder for any ready model, whole or not at all. Return its report's path."""
    with staged(Path(folder)) as draft:
        draft.mkdir()
        tables, manifest = {"series": town.series()}, run_manifest(town)
        if isinstance(town, Town):
            tables |= town.tables()
            page = render_report(town, tables, manifest)
        else:
            curves = figure_url(series_figure(tables["series"]))
            page = (
                templates()
                .get_template("run.html")
                .render(manifest=manifest, curves=curves, files=town.files())
            )
        for name, table in tables.items():
            write_csv(table, draft / f"{name}.csv")
        texts = {"manifest.json": json.dumps(manifest, indent=1, ensure_ascii=False)}
        for name, text in {**texts, **town.files(), "report.html": page}.items():
            (draft / name).write_text(text, encoding="utf-8")
    return Path(folder, "report.html")
