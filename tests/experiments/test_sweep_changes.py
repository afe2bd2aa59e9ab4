"""A sweep never returns the results of other code, and does not run unchanged code twice."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import normas
from normas import NormasError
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
    "function": ("def fine(): return #", "fine()", {}),
    "cached function": ("@functools.cache\ndef fine(): return #", "fine()", {}),
    "closure": ("fine = (lambda size: lambda: size)(#)", "fine()", {}),
    "generator": (
        "from random import random, choice\nfrom numpy.random import rand",
        "# + 0 * choice([random(), rand()])",
        {},
    ),
    "partial": ("fine = functools.partial(max, 0, #)", "fine()", {}),
    "set in a dict": ("FINES = {'a': {#, 'b', 'c'}}", "min(FINES['a'] - {'b', 'c'})", {}),
    "data frame": ("FINES = pd.DataFrame({'f': [#], 'g': ['a']})", "FINES.f[0]", {}),
    "dataclass": ("@dataclasses.dataclass\nclass C: fine: int = #", "C().fine", {}),
    "made class": ("C = dataclasses.make_dataclass('C', [('f', int, #)])", "C().f", {}),
    "named tuple": ("class C(typing.NamedTuple): fine: int = #", "C().fine", {}),
    "pydantic": ("class C(pydantic.BaseModel): fine: int = #", "C().fine", {}),
    "enum": ("class C(enum.Enum): FINE = #", "C.FINE.value", {}),
    "property": ("class C:\n @functools.cached_property\n def f(self): return #", "C().f", {}),
    "neighbour": ("import fines", "fines.FINE", {"fines.py": "FINE = #"}),
    "neighbour's neighbour": (
        "from fines import fine",
        "fine()",
        {"fines.py": "from law.sizes import *\ndef fine(): return S", "law/sizes.py": "S = #"},
    ),
    "late import": ("def fine():\n import fines\n return fines.F", "fine()", {"fines.py": "F = #"}),
    "data file": ("", "pd.read_csv('fines.csv').f[0]", {"fines.csv": "f\n#\n"}),
    "new file": ("", "max(int(p.stem) for p in pathlib.Path('d').iterdir())", {"d/#.txt": ""}),
    "environment": ("os.environ['FINE'] = '#'", "int(os.environ['FINE'])", {}),
}
UNKNOWABLE = {
    "globals": ("FINE = #", "globals()['FINE']", {}),
    "lock": ("class C: pass\nc = C(); c.lock, c.fine = threading.Lock(), #", "c.fine", {}),
}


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


@pytest.mark.parametrize("name", [*WAYS, *UNKNOWABLE])
def test_an_edit_is_noticed_and_unchanged_code_is_not_run_again(write, name):
    for size in (1, 7):
        write_model(write, (WAYS | UNKNOWABLE)[name], size)
        for _ in range(2):
            assert list(normas.sweep("m.py:M", runs=1).runs.fine) == [size]
    assert steps_taken() == (2 if name in WAYS else 4)


def test_another_process_takes_up_the_same_code(write):
    setups = [f"{WAYS[name][0]}\nk{n} = C" for n, name in enumerate(["pydantic", "enum"])]
    setups += [WAYS["set in a dict"][0], "frame = pd.DataFrame({'a': ['x', None]})"]
    write_model(write, ("\n".join(setups), "len([k0, k1, FINES, frame])", {}), 1)
    normas.sweep("m.py:M", runs=1, out="o")
    command = [sys.executable, "-m", "normas", "sweep", "m.py:M", "--runs", "1", "--out", "o"]
    assert "1 of 1 runs were done" in subprocess.run(command, capture_output=True, text=True).stderr


def test_earlier_results_are_set_aside_whole(write):
    said, found = [], []
    for size in (1, 7):
        write_model(write, WAYS["constant"], size)
        found.append(normas.sweep("m.py:M", runs=2, out="o", say=said.append))
    assert [set(results.runs.fine) for results in found] == [{1}, {7}]
    assert normas.Results("o/earlier-1").runs.equals(found[0].runs)
    assert "a value that the model's code uses has changed" in said[0]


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
        results = normas.sweep(cells.M, fixed={"given": cells.Judge()}, runs=1)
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
        normas.sweep("m.py:M", fixed={"given": given}, runs=1)
    assert steps_taken() == 2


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
