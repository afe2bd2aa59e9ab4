"""Sweeps: one process, a pool and a real Dask cluster on the loopback interface."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

import normas
from normas import NormasError
from normas.experiments import measures
from normas.norms.sources import LIBRARY
from tests.helpers import ROOT, Scripted, completion, started, wait_for

OWN = '''
import os, random, time
from pathlib import Path
import mesa, normas
from walking import stride

class Walk(mesa.Model):
    """Walks until it is past the goal, unless the rules forbid walking."""

    def __init__(self, goal=3, fate="walk", wobble=0.1, rng=None):
        super().__init__(rng=rng)
        self.goal, self.fate, self.place = goal, fate, 0.0
        self.wobble = wobble
        self.banned = bool(normas.load("walk.pl").judge(["walk(me)"]).violations)
        measures = {"place": "place", "left": lambda m: m.goal - m.place}
        self.datacollector = mesa.DataCollector(measures)

    def step(self):
        print("a model may print")
        gate = Path(os.environ["WALK_GATE"])
        while gate.exists() and gate.with_name("cut").joinpath("records.jsonl").exists():
            time.sleep(0.02)
        if self.fate == "=raise":
            raise ValueError("tripped")
        if self.fate == "die":
            os._exit(1)
        self.place += 0 if self.banned else stride(self.random) + self.wobble * random.random()
        self.running = self.place < self.goal
        self.datacollector.collect(self)
'''
RULES = 'action(walk(W), "{W} walked.").\n'


@pytest.fixture
def own(write, monkeypatch, tmp_path):
    """While the file `gate` exists, a sweep into `cut` stalls once its first runs are in."""
    monkeypatch.setenv("WALK_GATE", str(tmp_path / "gate"))
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "walking", raising=False)
    write("walking.py", "def stride(random):\n    return random.random()\n")
    write("walk.pl", RULES)
    write("own.py", OWN)
    return "own.py:Walk"


def tables(folder):
    return [Path(folder, f"{name}.parquet").read_bytes() for name in ("runs", "series")]


def test_the_command_gives_the_same_tables_on_any_number_of_workers(cli):
    command = "sweep metanorms --vary metanorms=true,false --set generations=20 --runs 3 --seed 1"
    for workers in (1, 3):
        ran = cli(*command.split(), "--workers", workers, "--out", workers, "--json")
    assert tables("1") == tables("3")
    runs = pd.read_parquet("1/runs.parquet")
    assert list(runs.metanorms) == [True] * 3 + [False] * 3
    assert set(runs.generations) == {20}
    assert set(runs.status) == {"done"}
    alone = normas.Metanorms(metanorms=False, generations=20, seed=int(runs.seed[4])).run()
    assert runs.boldness[4] == alone.boldness
    assert len(pd.read_parquet("1/series.parquet")) == 6 * 21
    row = next(row for row in ran.rows if row["measure"] == "boldness")
    assert (row["mean"], row["n"]) == (pytest.approx(runs.boldness[:3].mean()), 3)


def test_a_model_of_ones_own_with_failed_dead_and_censored_runs(cli, own):
    ran = cli(
        *f"sweep {own} --vary fate=walk,=raise,die --vary goal=2,1e6 --runs 2 --workers 2".split(),
        *["--max-steps", "20", "--out", "out", "--csv", "csv", "--json"],
    )
    results = normas.Results("out")
    assert list(results.runs.status) == ["done"] * 2 + ["censored"] * 2 + ["failed"] * 8
    assert set(results.runs.error[4:8]) == {"ValueError: tripped"}
    assert "died" in results.runs.error[8]
    assert list(results.runs.steps_run[2:4]) == [20, 20]
    assert [(row["n"], row["censored"], row["failed"]) for row in ran.rows[:9:3]] == [
        (2, 0, 0),
        (2, 2, 0),
        (0, 0, 2),
    ]
    assert list(results.time_to_convergence()["median"][1:2]) == [np.inf]
    assert pd.read_csv("csv/runs.csv").fate[4] == "'=raise"
    assert results.plot("place").axes[0].lines
    assert results.plot("place", over="fate").axes[0].lines


def test_a_class_from_a_script_with_no_main_guard(write, own):
    script = (
        OWN + "\nprint(len(normas.sweep(Walk, {'goal': [1, 2]}, runs=2, workers=2, out='a').runs))"
    )
    ran = subprocess.run(
        [sys.executable, write("script.py", script)], capture_output=True, text=True
    )
    assert ran.stdout.split()[-1] == "4", ran.stderr
    normas.sweep(own, {"goal": [1, 2]}, runs=2, out="b")
    assert tables("a") == tables("b")


def finished(folder):
    path = Path(folder, "records.jsonl")
    return path.read_text().count("\n") if path.exists() else 0


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=lambda how: how.name)
def test_a_killed_sweep_resumes_with_nothing_lost_or_doubled(cli, own, how):
    command = f"sweep {own} --runs 30".split()
    Path("gate").touch()
    with started("normas", *command, "--workers", 2, "--out", "cut") as process:
        wait_for(lambda: finished("cut"))
        assert "another run is writing" in cli(*command, "--out", "cut").err
        children = psutil.Process(process.pid).children()
        process.send_signal(how)
        process.wait(60)
    assert len(children) >= 2
    wait_for(lambda: all(map(gone, children)))
    Path("gate").unlink()
    kept = Path("cut/records.jsonl").read_text().rpartition("\n")[0]
    assert finished("cut") < 30
    with pytest.raises(NormasError, match="not finished"):
        normas.Results("cut")
    assert cli(*command, "--out", "cut").status == cli(*command, "--out", "whole").status == 0
    assert Path("cut/records.jsonl").read_text().startswith(kept)
    assert finished("cut") == 30
    assert tables("cut") == tables("whole")


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_changed_rules_code_or_parameters_are_never_mixed_in(write, own):
    def again(**changes):
        return normas.sweep(own, **{"fixed": {"goal": 1}, "runs": 2, "out": "out", **changes})

    assert again().runs.equals(again().runs)
    assert finished("out") == 2
    for changes, cause in (({"seed": 1}, "seed was 0"), ({"fixed": {"goal": 2}}, "fixed was")):
        with pytest.raises(NormasError, match=cause):
            again(**changes)
    write("walk.pl", RULES + "norm(n, forbidden(walk(_))).")
    with pytest.raises(NormasError, match="rule_hash"):
        again()
    assert set(again(out="banned", max_steps=3).runs.place) == {0}
    write("walk.pl", RULES)
    write("own.py", OWN.replace("wobble=0.1", "wobble=0.25"))
    with pytest.raises(NormasError, match="code_hash"):
        again()
    assert finished("out") == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("metanorms --vary agent=5,6", "did you mean agents?"),
        ("metanorms --vary miss=0,2", "miss=2"),
        ("metanorms --vary miss=0,0", "the value 0 twice"),
        ("metanorms --vary miss=", "needs a list of values"),
        ("metanorms --vary miss=0 --set miss=1", "both varied and set"),
        ("metanorms --vary seed=1,2", "seed is no parameter"),
        ("metanorms --runs 2000000", "the limit is 1,000,000"),
        ("own.py:Walk --set gaol=1", "did you mean goal?"),
        ("own.py:Wlak", "did you mean Walk?"),
        ("none.py:Walk", "none.py: cannot be imported"),
    ],
)
def test_bad_input(cli, own, arguments, cause):
    ran = cli("sweep", *arguments.split())
    assert (ran.status, cause in ran.err) == (2, True), ran.err
    assert not Path("runs").exists()


def test_a_dask_cluster_needs_no_files_or_model_and_outlives_a_worker(
    cli, own, write, tmp_path, server
):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    environment = os.environ | {"NORMAS_CACHE_DIR": str(elsewhere), "HF_HUB_OFFLINE": "1"}
    local = ["--host", "127.0.0.1", "--scheduler-file", tmp_path / "scheduler.json"]
    local += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as running:

        def dask(*command):
            return running.enter_context(started(*command, *local, cwd=elsewhere, env=environment))

        dask("distributed.cli.dask_scheduler", "--port", 0)
        workers = [dask("distributed.cli.dask_worker", "--nthreads", 1, "--no-nanny") for _ in "ab"]
        wait_for(lambda: Path("scheduler.json").exists() and Path("scheduler.json").read_text())
        address = json.loads(Path("scheduler.json").read_text())["address"]
        from distributed import Client

        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        command = f"sweep {own} --set wobble=0 --runs 400".split()
        Path("gate").touch()
        errors = running.enter_context(Path("sweep.log").open("w"))
        remote = ["--scheduler", address, "--out", "cut"]
        with started("normas", *command, *remote, stderr=errors) as sweeping:
            wait_for(lambda: finished("cut"))
            workers[0].kill()
            assert finished("cut") < 400
            Path("gate").unlink()
            assert sweeping.wait(120) == 0, Path("sweep.log").read_text()
        cli(*command, "--out", "here")
        assert tables("cut") == tables("here")

        class OnlyHere(Scripted):
            def __reduce__(self):
                raise TypeError("the weights stay here")

        rows = [
            {"id": n, "text": "x", "agents": ["Ann"], "facts": f}
            for n, f in enumerate(([], ["arrive_late(Ann)"]))
        ]
        fixed = {"residents": 10, "steps": 5, "scenes": write("s.jsonl", rows)}
        fixed["norms"] = write("mine.pl", (LIBRARY / "everyday.pl").read_text()).name
        eyes = {
            "perceiver": [normas.perceiver(OnlyHere({"Ann arrived late.": 1})), "noisy:miss=0.1"]
        }
        towns = [
            normas.sweep("town", eyes, fixed=fixed, runs=2, scheduler=s, out=o)
            for s, o in ((address, "t1"), (None, "t2"))
        ]
        assert set(towns[0].runs.status) == {"done"}
        assert towns[0].runs.wrongful_sanctions[0] > 0
        assert tables("t1") == tables("t2")

        server.respond = lambda _: completion("A")
        options = {"base_url": os.environ["OPENAI_BASE_URL"], "max_calls": 5, "cache": False}
        fixed = {"mind": "chat", "chat_model": "openai:m", "chat_options": options}
        with pytest.raises(normas.NormasError, match="the budget of 5 calls is used up"):
            normas.sweep("commons", fixed=fixed | {"fishers": 2, "steps": 1}, scheduler=address)
        assert len(server.requests) == 5


def test_results_of_version_1_open():
    results = normas.Results(ROOT / "tests/fixtures/sweep-1")
    assert (len(results.runs), results.varied) == (8, ["committed"])
    assert results.series.adoption.max() == 1
    mass = results.critical_mass().iloc[0]
    assert (mass.critical_mass, mass.low, mass.high) == (pytest.approx(0.15), 0, 0.3)
    assert list(results.time_to_convergence().censored) == [4, 0]
    alive = results.survival("consensus", at_least=0.71)
    assert list(alive.groupby("committed").survival.last()) == [1, 0]
    with pytest.raises(NormasError, match="did you mean tipped"):
        results.summary("tiped")


def test_censored_runs_count_in_survival_and_in_the_median():
    curve = measures.survival_curve([1, 2, 2, 3, 5], [False, False, True, False, True])
    assert list(curve.survival) == pytest.approx([0.8, 0.6, 0.3, 0.3])
    times = [10, 20, 100, 100, 100]
    assert measures.median_time(times, [False] * 5)[0] == 100
    assert measures.median_time(times, [False, False, True, True, True])[0] == np.inf
    # With nothing censored, the interval is Wilson's.
    first = measures.survival_curve(range(20), [False] * 20).iloc[4]
    wilson = measures.mean_interval(pd.Series([True] * 15 + [False] * 5))
    assert (first.survival, first.low, first.high) == pytest.approx(wilson)
    assert normas.consensus(["a", "a", "b", None, None, None]) == 1 / 3


def test_a_sweep_has_a_report_with_figures_for_a_paper(cli):
    done = cli("sweep", "naming_game", "--vary", "agents=10,20", "--runs", 2, "--report", "paper")
    assert "Report: paper/report.html" in done.err
    page, figures = Path("paper/report.html").read_text(), list(Path("paper").glob("*.pdf"))
    assert "Final words" in page
    assert "adoption" not in page  # it has no values without a committed minority
    assert len(figures) == page.count("<img") > 1
    for figure in figures:
        assert b"/Type3" not in figure.read_bytes()
        assert f'href="{figure.stem}.svg"' in page
        assert "<svg" in figure.with_suffix(".svg").read_text()


def test_a_report_of_your_own_model_has_every_result_or_those_named(cli):
    park = (f"{ROOT}/simulations/park.py:Park", "--set", "walkers=9", "--max-steps", 3)
    assert re.search("compliance +[0-9.]+  final value", cli("run", *park).out)
    sweep = ("sweep", *park, "--vary", "miss=0,0.2", "--runs", 2)
    cli(*sweep, "--report", "every")
    assert "missed_sanctions" in Path("every/report.html").read_text()
    cli(*sweep, "--report", "one", "--measure", "wrongful_sanctions")
    assert "missed_sanctions" not in Path("one/report.html").read_text()
    drawn = sorted(each.stem for each in Path("one").glob("*.pdf"))
    assert drawn == ["1-wrongful-sanctions-over-time", "2-wrongful-sanctions-total-over-the-run"]
    assert "--measure needs --report" in cli(*sweep, "--measure", "events").err


GLOBAL_DRAWS = """import mesa, random, time
class M(mesa.Model):
    x = 0
    def step(self):
        self.x += random.random()
        time.sleep(0.003)
    def summary(self):
        return {"x": self.x}
"""


def test_a_dask_worker_with_threads_gives_the_same_table_from_the_global_generator(write):
    from distributed import LocalCluster

    write("m.py", GLOBAL_DRAWS)
    local = {"host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, threads_per_worker=3, **local) as cluster:
        here, there = (
            normas.sweep("m.py:M", runs=12, max_steps=30, scheduler=address).runs
            for address in (None, cluster.scheduler_address)
        )
    assert list(here.x) == list(there.x)
