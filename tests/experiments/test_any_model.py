"""One view of any Mesa model, in a run's folder, a sweep and the app's frames."""

import json
import re
from pathlib import Path

import mesa
import mesa.examples
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import normas
from normas.experiments.runs.making import make_model, settings_of
from normas.experiments.runs.run import Run
from normas.models.catalogue import MODELS, ready_model
from normas.views.app.live import LiveRun
from normas.views.space import colourings, space_figure

WORDS = 'action(go(W), "{W} went."). norm(stay, forbidden(go(_)), [sanction(fine(2))]).'
RULES = normas.Norms.from_text(WORDS)


def played(kind, steps=2, **arguments):
    live = LiveRun(Run(make_model(kind, arguments, 1), arguments, 1), {})
    for _ in range(steps):
        live.step()
    assert live.error == ""
    return live


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", mesa.examples.__all__)
def test_each_of_mesas_examples_runs_sweeps_and_plays(cli, name):
    kind = getattr(mesa.examples, name)
    ran = cli("run", f"mesa.examples:{name}", "--max-steps=2", "--out=o")
    assert ran.status == 0, ran.err
    number = next(
        each
        for each in settings_of(kind).values()
        if type(each.default) is float or type(each.default) is int
    )
    runs = normas.sweep(kind, {number.name: [number.default]}, runs=1, max_steps=2).runs
    assert runs.error.isna().all(), runs.error[0]
    live = played(kind)
    assert live.frame(None, colourings(live.run)[0]).figures


def test_a_scenarios_fields_can_be_varied_and_its_seed_is_the_runs():
    pytest.importorskip("mesa.experimental.scenarios")
    vary = {"density": [0.2, 0.9]}
    runs = normas.sweep(mesa.examples.Schelling, vary, runs=2, max_steps=1).runs
    assert list(runs.population > 200) == [False, False, True, True]
    assert runs.population.nunique() > 2


@pytest.mark.parametrize("name", sorted(MODELS.keys() - {"model_population"}))
def test_each_ready_model_is_shown_with_what_its_measures_mean(name):
    live = played(ready_model(name), 1, **({"perceiver": "oracle"} if name == "town" else {}))
    frame = live.frame(None, colourings(live.run)[0])
    assert frame.figures
    assert 2 * sum(bool(tile.meaning) for tile in frame.tiles) > len(frame.tiles) - 4
    assert not {"True", "False"} & {tile.value for tile in frame.tiles}


class Odd(mesa.Model):
    """Collects every fifth step, under another name, and has two institutions."""

    def __init__(self, keep=True, rng=None):
        super().__init__(rng=rng)
        self.ann, _ = mesa.Agent.create_agents(self, 2)
        self.town = normas.Institution(self, RULES, keep_incidents=keep)
        self.guild = normas.Institution(self, RULES, sanctioning=normas.Quorum(2))
        measures = {"mood": lambda m: "calm", "ratio": lambda m: np.inf, "tiny": lambda m: 1e-4}
        measures["grid"] = lambda m: np.arange(2000)
        self.book = mesa.DataCollector(measures, {"badge": "unique_id"}, tables={"a/b": ["x"]})

    def step(self):
        for law in (self.town, self.guild):
            law.act(("go", self.ann))
            law.step()
        if self.steps % 5 == 0:
            self.book.collect(self)
            self.book.add_table_row("a/b", {"x": self.steps})


def test_odd_measures_are_kept_whole_and_the_rest_is_drawn_by_the_models_step(cli):
    ran = cli("run", f"{__name__}:Odd", "--max-steps=10", "--json", "--out=o")
    assert (ran.rows[0]["ratio"], ran.rows[0]["guild.sanctions"]) == ("inf", 0)
    assert json.loads(pd.read_csv("o/series.csv").grid[0]) == list(range(2000))
    assert list(pd.read_csv("o/table_a_b.csv").x) == [5, 10]
    assert ("badge" in pd.read_csv("o/agents.csv"), len(pd.read_csv("o/guild_events.csv"))) == (
        True,
        10,
    )
    page = Path("o/report.html").read_text()
    assert "Too few accusers" in page
    assert re.findall(r"From conduct to belief to rule \((\w+)\)", page) == ["town", "guild"]
    frame = played(Odd, 10).frame(None, "kind of agent")
    (panel,) = frame.figures[0].axes
    assert (list(panel.lines[0].get_xdata()), panel.get_ylim()[1] < 0.01) == ([5, 10], True)
    assert {t.span for t in frame.tiles if t.label.endswith("compliance")} == {"final value"}
    assert "mood, ratio, grid" in frame.notes[0]
    results = normas.sweep(Odd, runs=2, max_steps=10)
    assert list(results.tables["a_b"].x) == [5, 10, 5, 10]


def test_a_report_says_that_incidents_were_not_kept(cli):
    cli("run", f"{__name__}:Odd", "--set=keep=false", "--max-steps=2", "--out=o")
    assert "The incidents were not kept" in Path("o/report.html").read_text()


def test_a_penalty_has_one_scale(cli):
    cli("run", "commons", "--set=sanction_scale=0.5", "--set=steps=5", "--out=o")
    model = normas.Commons(seed=0, sanction_scale=0.5, steps=5).run()
    paid = model.series().fines.sum() * model.parameters.fishers
    events = pd.read_csv("o/events.csv")
    assert events.penalty.sum() == pytest.approx(paid)
    lost = re.findall(r"The actor lost ([\d.]+)\.", Path("o/report.html").read_text())
    assert {float(each) for each in lost} <= set(events.penalty)


def test_a_norm_about_witnesses_has_its_curve_and_its_incidents():
    live = played(normas.Town, 3, perceiver="oracle", residents=40)
    _, curve, _ = live.frame("speak_up", "speaks_out").figures
    assert 0 < np.mean(curve.axes[0].lines[0].get_ydata()) < 1
    assert live.entries(live.run.model.institution, "All incidents", None, "speak_up")


def test_a_sweeps_report_goes_into_its_own_folder_and_says_what_each_figure_is(cli):
    flags = ["--set=steps=5", "--vary=fishers=4,6", "--runs=2", "--out=x", "--report=x", "--csv=x"]
    assert [cli("sweep", "commons", *flags).status for _ in range(2)] == [0, 0]
    page = Path("x/report.html").read_text()
    assert re.findall("<h2>([^<]*compliance[^<]*)", page) == [
        "compliance over time",
        "compliance, mean over the run",
    ]
    assert ("Final stock" in page, "{&#39;" in page, "normas rerun x" in page) == (
        True,
        False,
        True,
    )


@pytest.mark.parametrize("node", [lambda agent: agent, lambda agent: f"no. {agent.unique_id}"])
def test_a_network_is_drawn_whatever_its_nodes_and_its_attribute_are_called(node):
    model = mesa.Model(rng=1)
    model.friends = nx.path_graph(map(node, mesa.Agent.create_agents(model, 3)))
    for size in (3, 4):
        assert (
            len(space_figure(Run(model), "kind of agent").axes[0].collections[0].get_offsets())
            == size
        )
        model.friends.add_node(node(mesa.Agent(model)))


class Fined(mesa.Model):
    def __init__(self, norms=RULES, rng=None):
        super().__init__(rng=rng)
        self.fine, self.running = norms.numbers["stay.sanction"], False
        self.fine / (self.fine > 6 or self.fine == 2)

    def summary(self):
        return {"fine": self.fine}


@pytest.mark.filterwarnings("ignore::normas.errors.NormasWarning")
@pytest.mark.parametrize("seed", range(3))
def test_a_search_tries_each_value_once_outlasts_failures_and_stays_in_its_range(seed):
    search = {"trials": 20, "runs": 1, "confirm": 2, "seed": seed, "out": "o"}
    found = normas.optimise(Fined, {"stay.sanction": (3, 7)}, "fine", **search)
    assert (sorted(found.trials["stay.sanction"]), found.searched) == ([3, 4, 5, 6, 7], 7)
    narrow = normas.optimise(
        Fined,
        {"stay.sanction": (7.0000001, 7.0000009)},
        "fine",
        **search | {"out": None, "trials": 4},
    )
    assert narrow.trials["stay.sanction"].between(7.0000001, 7.0000009).sum() == 4


def test_an_error_in_a_step_has_its_file_and_line_in_a_sweep():
    (error,) = normas.sweep(
        Fined, fixed={"norms": RULES.with_numbers({"stay.sanction": 3})}, runs=1
    ).runs.error
    assert re.search(r"ZeroDivisionError.*test_any_model.py:\d+", error)


class TwoBooks(mesa.Model):
    def __init__(self, rng=None):
        super().__init__(rng=rng)
        self.daily = mesa.DataCollector({"day": "steps"})
        self.seldom = mesa.DataCollector({"day": lambda m: -m.steps, "word": lambda m: "a"})
        self.law = normas.Institution(self, RULES)

    def step(self):
        self.daily.collect(self)
        if self.steps % 2 == 0:
            self.seldom.collect(self)
            self.law.step()


def test_two_collectors_and_an_institution_go_by_the_models_step():
    run = played(TwoBooks, 4).run
    assert run.curves().dropna().to_dict("index") == {
        2: {"day": 2, "seldom.day": -2},
        4: {"day": 4, "seldom.day": -4},
    }
    assert [run.model_step(run.model.law, step) for step in (1, 2, 3)] == [2, 4, 5]
    assert list(normas.sweep(TwoBooks, runs=1, max_steps=4).series.day) == [1, 2, 3, 4]
