"""Write a run's tables, manifest and report."""

import json
import os
from pathlib import Path

import pandas as pd

from normas.experiments.manifest import town_manifest
from normas.files import staged
from normas.models.town import Town
from normas.views.report import render_report

_FORMULA = r"^([=+\-@\t\r])"


def save_run(town: Town, folder: str | os.PathLike[str]) -> Path:
    """Write a new folder, whole or not at all, and return the path of its report."""
    with staged(Path(folder)) as draft:
        draft.mkdir()
        tables, manifest = town.tables(), town_manifest(town)
        for name, table in tables.items():
            _as_text(table).to_csv(draft / f"{name}.csv", index=False)
        text = json.dumps(manifest, indent=1, ensure_ascii=False)
        (draft / "manifest.json").write_text(text, encoding="utf-8")
        (draft / "report.html").write_text(render_report(town, tables, manifest), encoding="utf-8")
    return Path(folder, "report.html")


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before any text that a spreadsheet would take for a formula."""
    texts = [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]
    return table.assign(
        **{
            str(name): table[name].astype("string").str.replace(_FORMULA, r"'\1", regex=True)
            for name in texts
        }
    )
