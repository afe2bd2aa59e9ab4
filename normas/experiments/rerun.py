"""Run a folder's study again from that folder alone, and compare the tables."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from normas.errors import NormasError
from normas.experiments.runs.arguments import restored
from normas.experiments.runs.making import located_errors
from normas.experiments.runs.manifest import for_json
from normas.experiments.runs.recipe import FOLDER, Recipe, StoredAnswers
from normas.experiments.runs.run import Run
from normas.experiments.sweeps.results import Results
from normas.experiments.sweeps.runner import sweep
from normas.experiments.versions import versions
from normas.language_models.run import RunOptions, under_options
from normas.models.catalogue import model_class
from normas.norms.sources import carrying
from normas.storage.files import read_text
from normas.storage.spreadsheets import write_csv

Tables = dict[str, pd.DataFrame]


def rerun(folder: Path, workers: int, say: Callable[[str], None]) -> dict[str, list[str]]:
    """For each table that differs, the columns in which it does.

    Raises:
        NormasError: The folder lacks something that the study needs.
    """
    recipe, folder = Recipe.open(folder), folder.resolve()
    if recipe.lacks:
        raise NormasError(f"{folder.name}: it cannot be run again: {', and '.join(recipe.lacks)}")
    manifest = json.loads(read_text(folder / "manifest.json", 1 << 30))
    before = manifest.get("about", manifest)["versions"]
    for name, now in versions().items():
        if before.get(name, now) != now:
            say(f"It was made with {name} {before[name]}, and this is {now}.")
    with _from_the_folder(recipe, folder) as scratch:
        kind = model_class(recipe.model)
        arguments = {name: restored(each) for name, each in recipe.arguments.items()}
        if recipe.kind == "run":
            old = _of_run_folder(folder, manifest["summary"])
            new = _of_run_folder(scratch, _run_again(kind, arguments, recipe, scratch))
        else:
            vary = {name: restored(each) for name, each in recipe.vary.items()}
            settings: dict[str, Any] = {**recipe.settings, "workers": workers, "out": scratch}
            old = _of_sweep(Results(folder))
            new = _of_sweep(sweep(kind, vary, fixed=arguments, say=say, **settings))
    found = {name: _differences(old.get(name), new.get(name)) for name in {**old, **new}}
    return {name: columns for name, columns in found.items() if columns}


@contextmanager
def _from_the_folder(recipe: Recipe, folder: Path) -> Iterator[Path]:
    """Work in a copy of its files, with its rule sets and its answers. Yields an empty folder."""
    server = {"base_url": recipe.server} if recipe.server else {}
    options = RunOptions(offline=True, server=server, replay=StoredAnswers(folder).all())
    os.environ.pop("OPENAI_BASE_URL", None)  # its name would be in the keys of the answers
    with TemporaryDirectory(prefix="normas-") as scratch:
        files, out = Path(scratch, "files"), Path(scratch, "out")
        if (folder / FOLDER / "files").is_dir():
            shutil.copytree(folder / FOLDER / "files", files)
        places = [(files / each).resolve() for each in (recipe.working_folder, *recipe.import_from)]
        if not all(place.is_relative_to(files.resolve()) for place in places):
            raise NormasError(f"{folder.name}: its recipe names a place outside the folder")
        for place in (out, *places):
            place.mkdir(parents=True, exist_ok=True)
        sys.path[:0] = map(str, places[1:])
        with chdir(places[0]), under_options(options), carrying(recipe.carried()):
            yield out


def _run_again(kind: type, arguments: dict[str, Any], recipe: Recipe, out: Path) -> dict[str, Any]:
    """Write its tables, and return its summary. A script may have stepped it past its end."""
    settings: dict[str, Any] = recipe.settings
    with located_errors(kind), Run.made(kind, arguments, settings["seed"]) as run:
        while run.steps < settings["steps"]:
            run.step()
        for name, table in run.tables().items():
            write_csv(table, out / f"{name}.csv")
        return dict(for_json(run.summary()))


def _of_run_folder(folder: Path, summary: dict[str, Any]) -> Tables:
    tables = {"summary": pd.DataFrame([{name: json.dumps(v) for name, v in summary.items()}])}
    for path in sorted(folder.glob("*.csv")):
        if path.read_bytes().strip():
            tables[path.stem] = pd.read_csv(path, dtype=str, keep_default_na=False)
    # A run that nobody watched does not know the model's step at each of its rows.
    if "series" in tables and (tables["series"].get("model_step", pd.Series()) == "").any():
        del tables["series"]["model_step"]
    return tables


def _of_sweep(results: Results) -> Tables:
    """Parameters and errors may name files, which lie elsewhere now."""
    tables = {"runs": results.runs, "series": results.series, "agents": results.agents}
    left_out = [*results.manifest["about"]["parameters"], "error"]
    return {
        n: t.drop(columns=left_out, errors="ignore") for n, t in (tables | results.tables).items()
    }


def _differences(old: pd.DataFrame | None, new: pd.DataFrame | None) -> list[str]:
    if old is None or new is None:
        return ["the whole table"]
    return [str(name) for name in old if name not in new or not old[name].equals(new[name])]
