"""Write a run's tables, manifest and report."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from normas.experiments.runs.manifest import first_rule_sets, run_manifest
from normas.experiments.runs.recipe import StoredAnswers, as_texts
from normas.experiments.runs.recording import Recording
from normas.experiments.runs.run import Run
from normas.experiments.runs.study import Study
from normas.models.simulation import Simulation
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
        arguments: What the model was made with, its `seed` or `rng` included, so that
            `normas rerun` can repeat it. A ready model needs none.

    Returns:
        The report's path.

    Raises:
        NormasError: The folder is taken or cannot be written, or no answer of a model came.

    Examples:
        >>> import normas
        >>> normas.save_run(normas.Commons(seed=0, steps=5).run(), "lake").name
        'report.html'
    """
    given = None if arguments is None else dict(arguments)
    if isinstance(town, Simulation):
        given = town.made_with | (given or {})
    seeds = [given.pop(name, None) for name in ("seed", "rng")] if given else []
    run = Run(town, given, next((each for each in seeds if type(each) is int), None))
    used = Recording.after(run)
    used.rule_sets = {norms.name: norms.compiled.sources for norms in first_rule_sets(run)}
    return write_run(run, used, Path(folder))


def write_run(run: Run, used: Recording, folder: Path) -> Path:
    """As `save_run`, with what the run is known to have read and asked."""
    settings = {"seed": run.seed, "steps": run.steps}
    read = set(used.opened.inputs())
    study = Study("run", type(run.model), run.arguments, settings, {}, used.rule_sets, read)
    with staged(folder) as draft:
        draft.mkdir()
        tables, manifest = run.tables(), run_manifest(run, used.usage)
        manifest["lacks"] = study.write(draft).lacks
        StoredAnswers(draft).add(as_texts(used.answers))
        for name, table in tables.items():
            write_csv(table, draft / f"{name}.csv")
        texts = {"manifest.json": json.dumps(manifest, indent=1, ensure_ascii=False), **run.files()}
        texts["report.html"] = render_report(run, tables, manifest, folder)
        for name, text in texts.items():
            (draft / name).write_text(text, encoding="utf-8")
    return folder / "report.html"
