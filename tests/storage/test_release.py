"""What users' programs and stored results are held to.

The fixtures were written by the release that introduced each format. Never write them again.
"""

import json
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pandas as pd
import pytest

import normas
from normas.experiments.runs.recipe import Recipe
from normas.perception.local.probes import Probes
from tests import surface
from tests.helpers import ROOT, fields_of

FIXTURES = ROOT / "tests/fixtures"


def test_names_signatures_flags_and_defaults_are_pinned():
    """A new line is added to the file on purpose. A line may grow, and may never go."""
    assert list(surface.lines()) == (ROOT / "tests/surface.txt").read_text().splitlines()


@pytest.fixture
def stored(monkeypatch):
    shutil.copytree(FIXTURES, ".", dirs_exist_ok=True)
    monkeypatch.setenv("NORMAS_CACHE_DIR", "cache-1")


def convicted(**options):
    judged = normas.perceiver(**options).judge_all(
        normas.load("park.pl"), normas.read_scenes("park.jsonl")
    )
    assert not any(each.failures for each in judged)
    return {v.agent: round(v.probability, 3) for each in judged for v in each.violations}


def read(path):
    return json.loads(Path(path).read_text())


def test_a_cache_and_a_table_of_version_1_still_answer(stored):
    assert convicted(offline=True) == {"Ann": 0.956, "Di": 0.956}
    assert convicted(model="table:table-1.json") == {"Ann": 0.956, "Di": 0.956}


def test_a_calibration_of_version_1_applies_and_its_assessment_keeps_its_fields(stored, cli):
    fitted = convicted(offline=True, calibration="calibration-1/calibration.json")
    assert fitted == {"Ann": pytest.approx(1, abs=0.01), "Di": pytest.approx(1, abs=0.01)}
    assert (
        cli(*["calibrate", "park.pl", "--scenes", "park.jsonl", "--offline", "--out", "new"]).status
        == 0
    )
    old, new = (read(f"{folder}/assessment.json") for folder in ("calibration-1", "new"))
    assert fields_of(old) <= fields_of(new)


def test_a_run_of_version_1_can_be_repeated_from_its_manifest(stored):
    old = read("run-1/manifest.json")
    ((name, text),) = old["rules"].items()
    norms, eye = normas.Norms.from_text(text, name), normas.perceiver(offline=True)
    with pytest.warns(UserWarning, match="metanorms has no effect"):
        town = normas.Town(norms=norms, perceiver=eye, seed=old["seed"], **old["parameters"])
    normas.save_run(town.run(), "new")
    new = read("new/manifest.json")
    assert old["summary"].items() <= new["summary"].items()
    assert fields_of({**old, "versions": {}}) <= fields_of(new)
    tables = list(Path("run-1").glob("*.csv"))
    assert len(tables) == 6
    for path in tables:
        table = pd.read_csv(path)
        pd.testing.assert_frame_equal(table, pd.read_csv(Path("new", path.name))[table.columns])


def test_a_snapshot_of_version_3_goes_on_by_its_dates(stored):
    monitor = normas.Monitor.restore(Path("monitor-3.json").read_text())
    assert monitor.step(at=datetime(2026, 3, 4)) == []
    assert [each.kind for each in monitor.step(at=datetime(2026, 3, 5))] == ["violated"]


def test_an_audit_of_version_1_keeps_its_fields_and_its_outcomes(stored, cli):
    assert cli("monitor", "lend.pl", "lend.csv", "--out", "new").status == 0
    old, new = (read(f"{each}/manifest.json") for each in ("audit-1", "new"))
    assert fields_of(old) <= fields_of(new)
    outcomes = pd.read_csv("audit-1/outcomes.csv")
    pd.testing.assert_frame_equal(outcomes, pd.read_csv("new/outcomes.csv")[outcomes.columns])


def test_probes_of_version_1_open(stored):
    pytest.importorskip("safetensors")
    assert list(Probes.of("probes-1").weights["{1} waves.", 0]) == [1, -2, 0.5]


def test_the_sweeps_of_an_optimisation_of_version_1_open(stored):
    (confirmation,) = Path("optimisation-1").glob("confirmation-*")
    assert list(normas.Results(confirmation).runs.income.astype(int)) == [16, 16, 15, 15]


def test_a_recipe_of_version_1_repeats_its_run(stored):
    again = subprocess.run([sys.executable, "-m", "normas", "rerun", "recipe-1"], check=False)
    assert again.returncode == 0


@pytest.mark.parametrize(
    ("path", "opener"),
    [
        ("table-1.json", lambda path: normas.perceiver(f"table:{path}")),
        ("calibration-1/calibration.json", lambda path: normas.perceiver(calibration=path)),
        ("recipe-1/study/recipe.json", lambda path: Recipe.open(Path("recipe-1"))),
        ("policy-1.json", normas.Policy.load),
        ("monitor-1.json", lambda path: normas.Monitor.restore(Path(path).read_text())),
        ("sweep-1/manifest.json", lambda path: normas.Results(Path(path).parent)),
    ],
)
def test_a_newer_or_a_damaged_file_is_refused(stored, path, opener):
    text = Path(path).read_text()
    Path(path).write_text(json.dumps(json.loads(text) | {"version": 9}))
    with pytest.raises(normas.NormasError, match=r"format version 9.*upgrade normas"):
        opener(path)
    Path(path).write_text(text[: len(text) // 2])
    with pytest.raises(normas.NormasError, match="not in the format"):
        opener(path)
