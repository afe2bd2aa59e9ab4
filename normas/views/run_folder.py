"""Write a run's tables, manifest and report."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from normas.experiments.manifest import run_manifest, run_tables
from normas.society.institution import institution_of
from normas.storage.files import staged
from normas.storage.spreadsheets import write_csv
from normas.views.report import render_report


def save_run(
    town: Any, folder: str | os.PathLike[str], *, arguments: Mapping[str, Any] | None = None
) -> Path:
    """Write a new folder with a run's tables, manifest and report, whole or not at all.

    Args:
        town: Any Mesa model. If an attribute is an `Institution`, the folder has its ledger's
            tables, and the report traces some of its incidents.
        folder: One that is new or empty.
        arguments: What the model was made with, to be recorded. A ready model needs none.

    Returns:
        The report's path.

    Raises:
        NormasError: The folder is taken or cannot be written, or no answer of a model came.

    Examples:
        >>> import normas
        >>> normas.save_run(normas.Commons(seed=0, steps=5).run(), "lake").name
        'report.html'
    """
    with staged(Path(folder)) as draft:
        draft.mkdir()
        tables, manifest = run_tables(town), run_manifest(town, arguments or {})
        files = town.files() if callable(getattr(town, "files", None)) else {}
        if (institution := institution_of(town)) and institution.history:
            files = {"norms_in_force.pl": institution.rule_file(), **files}
        page = render_report(town, tables, manifest, files)
        for name, table in tables.items():
            write_csv(table, draft / f"{name}.csv")
        texts = {"manifest.json": json.dumps(manifest, indent=1, ensure_ascii=False)}
        for name, text in {**texts, **files, "report.html": page}.items():
            (draft / name).write_text(text, encoding="utf-8")
    return Path(folder, "report.html")
