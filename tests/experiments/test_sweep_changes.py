"""A sweep never returns the results of other code, and does not run unchanged code twice."""

import json
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import ModuleType

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import normas
from normas import NormasError
from normas.cli.options import output_folder
from normas.storage.journal import unfinished
from tests.helpers import ROOT

MODEL = """
import dataclasses, enum, functools, json, os, pathlib, threading, typing
import mesa, pandas as pd, pydantic
{setup}
class M(mesa.Model):
    def __init__(self, given=None, rng=None):
        super().__init__(rng=rng)
        self.given = given
    def step(self):
        self.running = False
        with open("steps.log", "a") as log:
            log.write(".")
    def summary(self):
        return {{"fine": {fine}}}
"""
# Each way to hold the fine: the module's set-up, the fine, and other files. '#' is its size.
WAYS = {
    "constant": ("FINE = #", "FINE", {}),
    "neighbour": ("import fines", "fines.FINE", {"fines.py": "FINE = #"}),
    "neighbour's neighbour": (
        "from fines import fine",
        "fine()",
        {"fines.py": "from law.sizes import *\ndef fine(): return S", "law/sizes.py": "S = #"},
    ),
    "late import": ("def fine():\n import fines\n return fines.F", "fine()", {"fines.py": "F = #"}),
    "data file": ("", "pd.read_csv('fines.csv').f[0]", {"fines.csv": "f\n#\n"}),
    "new file": ("", "max(int(p.stem) for p in pathlib.Path('d').iterdir())", {"d/#.txt": ""}),
}
DATA = ("data file", "new file")


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setenv("FINE", "0")


def steps_taken():
    return len(Path("steps.log").read_text())


def write_model(write, way, size):
    setup, fine, files = way
    for name, text in {"m.py": MODEL.format(setup=setup, fine=fine), **files}.items():
        write(name.replace("#", str(size)), text.replace("#", str(size)))


@pytest.mark.parametrize("name", WAYS)
def test_a_named_folder_is_handed_back_until_its_sources_or_its_data_change(write, name):
    write_model(write, WAYS[name], 1)
    for _ in range(2):
        assert list(normas.sweep("m.py:M", runs=1, out="o").runs.fine) == [1]
    assert steps_taken() == 1
    write_model(write, WAYS[name], 7)
    if name in DATA:
        assert list(normas.sweep("m.py:M", runs=1, out="o").runs.fine) == [7]
        assert list(normas.Results("o/earlier-1").runs.fine) == [1]
    else:
        with pytest.raises(NormasError, match="code_hash"):
            normas.sweep("m.py:M", runs=1, out="o")


def test_a_finished_sweep_is_not_handed_back_unless_its_folder_is_named(write, monkeypatch):
    write_model(write, ("", "int(os.environ['FINE'])", {}), 0)
    found = []
    for size in (1, 7):
        monkeypatch.setenv("FINE", str(size))
        found.append(normas.sweep("m.py:M", runs=1))
    assert [list(each.runs.fine) for each in found] == [[1], [7]]
    (found[1].folder / "runs.parquet").unlink()  # as if it had been killed
    assert (normas.sweep("m.py:M", runs=1).folder, steps_taken()) == (found[1].folder, 2)


def test_two_commands_at_once_take_two_folders():
    with unfinished(Path("runs/a"), "x") as one, unfinished(Path("runs/a"), "x") as other:
        assert (one.name, other.name) == ("a", "a-2")
    with output_folder(None, "b") as one, output_folder(None, "b") as other:
        assert (one.name, other.name) == ("b-1", "b-2")
    assert not one.exists()


def test_another_process_takes_up_the_same_code(write):
    write_model(write, WAYS["neighbour"], 1)
    normas.sweep("m.py:M", runs=1, out="o")
    command = [sys.executable, "-m", "normas", "sweep", "m.py:M", "--runs", "1", "--out", "o"]
    assert "1 of 1 runs were done" in subprocess.run(command, capture_output=True, text=True).stderr


@pytest.fixture
def notebook(monkeypatch):
    """Runs cells in a `__main__` that has no file."""
    monkeypatch.setitem(sys.modules, "__main__", main := ModuleType("__main__"))

    def run(cell):
        exec(cell, vars(main))
        return main

    return run


def test_a_notebooks_classes_follow_its_constants(notebook):
    cells = notebook(
        MODEL.format(setup="class Judge:\n def fine(self): return FINE", fine="self.given.fine()")
    )
    for size in (1, 7):
        notebook(f"FINE = {size}")
        results = normas.sweep(cells.M, fixed={"given": cells.Judge()}, runs=1, out="o")
        assert list(results.runs.fine) == [size]
    notebook(MODEL.format(setup="", fine=9))
    assert list(normas.sweep(cells.M, fixed={"given": cells.Judge()}, runs=1).runs.fine) == [9]


def closure(size):
    return lambda: size


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (closure(1), closure(2)),
        (pd.DataFrame({"a": [1], "b": [2]}), pd.DataFrame({"b": [1], "a": [2]})),
        (pd.Series([1], ["x"]), pd.Series([1], ["y"])),
        (np.arange(5000), np.where(np.arange(5000) == 2500, 0, np.arange(5000))),
        (nx.Graph([(0, 1)], fine=1), nx.Graph([(0, 1)], fine=2)),
        (normas.perceiver("noisy:miss=0.1", seed=1), normas.perceiver("noisy:miss=0.1", seed=2)),
    ],
)
def test_arguments_that_look_alike_are_told_apart(write, one, other):
    write("m.py", MODEL.format(setup="", fine=0))
    for given in (one, one, other):
        with suppress(NormasError):  # a folder with other settings is refused
            results = normas.sweep("m.py:M", fixed={"given": given}, runs=1, out="o")
            assert steps_taken() == 1 + (given is other), results


@pytest.mark.parametrize(("part", "name"), [("state", "normas"), ("versions", "mesa")])
def test_other_software_runs_again(write, part, name):
    write("m.py", MODEL.format(setup="", fine=0))
    manifest = normas.sweep("m.py:M", runs=1, out="o").manifest
    manifest["about"][part][name] = "0.0.1"
    write("o/manifest.json", json.dumps(manifest))
    for _ in range(2):
        normas.sweep("m.py:M", runs=1, out="o")
    assert steps_taken() == 2


def test_a_folder_of_the_first_release_is_run_again_and_kept():
    released = ROOT / "tests/fixtures/sweep-1"
    shutil.copytree(released, "o")
    fixed = {"agents": 10, "steps": 30, "variant": "xie"}
    settings = {"vary": {"committed": [0, 0.3]}, "fixed": fixed, "every": 5, "out": "o"}
    with pytest.raises(NormasError, match="runs was 4"):
        normas.sweep("naming_game", runs=5, **settings)
    again = normas.sweep("naming_game", runs=4, **settings)
    for path in released.glob("[!.]*"):
        assert Path("o/earlier-1", path.name).read_bytes() == path.read_bytes()
    assert list(again.runs.interactions) == list(normas.Results(released).runs.interactions)
    assert normas.Results(released).agents.empty
