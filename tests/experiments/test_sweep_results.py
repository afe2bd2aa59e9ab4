"""What a sweep keeps of a user's model, and what it says of its results."""

import random
from pathlib import Path

import mesa
import pandas as pd
import pytest

import normas
from normas import Answer, NormasError
from normas.errors import NormasWarning
from tests.helpers import Scripted, rules


class Saver(mesa.Agent):
    wealth = 0


class Bank(mesa.Model):
    """Never stops, and collects at every fifth step."""

    def __init__(self, rate=1, seed=None):
        super().__init__(seed=seed)
        self.rate = rate
        Saver.create_agents(self, 2)
        self.datacollector = mesa.DataCollector(
            {"total": lambda bank: sum(bank.agents.get("wealth"))},
            {"wealth": "wealth"},
            {Saver: {"rich": lambda saver: saver.wealth > 10}},
        )

    def step(self):
        for saver in self.agents:
            saver.wealth += self.rate * saver.unique_id
        if self.steps % 5 == 0:
            self.datacollector.collect(self)


def test_series_and_agents_go_by_the_models_own_steps():
    results = normas.sweep(Bank, {"rate": [1, 2]}, runs=1, max_steps=20, every=2)
    first = results.series.query("rate == 1")
    assert (list(first.step), list(first.model_step)) == ([0, 2, 3], [5, 15, 20])
    agents = results.agents.query("rate == 2 and agent == 1")
    assert agents[["model_step", "wealth", "rich"]].values.tolist() == [
        [5, 10, False],
        [15, 30, True],
        [20, 40, True],
    ]
    assert list(results.plot("total").axes[0].lines[0].get_xdata()) == [5, 15, 20]
    assert list(results.survival("total", at_least=100, start=10).time) == [15, 15]
    assert results.measures == ["steps_run", "total"]
    results.to_csv("csv")
    assert len(pd.read_csv("csv/agents.csv")) == 12


def is_marked_censored(results, measure):
    return "censored" in results.plot(measure, over=results.varied[0]).axes[0].get_xlabel()


def test_a_fixed_horizon_is_not_censoring():
    bank = normas.sweep(Bank, {"rate": [1, 2]}, runs=2, max_steps=5)
    assert not is_marked_censored(bank, "total")
    assert not is_marked_censored(bank, "steps_run")
    fixed = {"agents": 10, "iterations": 30, "until": "end"}
    road = normas.sweep("social_learning", {"exploration": [0.1, 1]}, fixed=fixed, runs=3)
    assert not is_marked_censored(road, "payoff")
    assert is_marked_censored(road, "time")
    game = normas.sweep("naming_game", {"agents": [4, 200]}, fixed={"steps": 20}, runs=2)
    assert is_marked_censored(game, "interactions")


class Coins(Bank):
    def summary(self):
        tosses = [(self.random.random() < 0.5) == (random.random() < 0.5) for _ in range(1000)]
        return {"agree": sum(tosses) / 1000}


def test_the_global_generator_is_no_twin_of_the_models():
    assert normas.sweep(Coins, runs=2, max_steps=1).runs.agree.between(0.4, 0.6).all()


def test_no_seed_means_a_fresh_one_that_is_recorded():
    first, second = (normas.sweep(Coins, runs=2, max_steps=1, seed=None) for _ in range(2))
    assert set(first.runs.seed).isdisjoint(second.runs.seed)
    seed = first.manifest["settings"]["seed"]
    assert normas.sweep(Coins, runs=2, max_steps=1, seed=seed, out="o").runs.equals(first.runs)


STREET = """
import mesa, normas
class Street(mesa.Model):
    def __init__(self, litterers=1, rng=None):
        super().__init__(rng=rng)
        self.people, self.litterers = list(mesa.Agent.create_agents(self, 4)), litterers
        self.law = normas.Institution(self, "everyday")
    def step(self):
        for place, person in enumerate(self.people):
            self.law.act(("litter" if place < self.litterers else "use_bin", person))
        self.law.step()
"""


def test_a_model_with_an_institution_needs_no_summary(cli, write):
    write("street.py", STREET)
    ran = cli(
        *["sweep", "street.py:Street", "--vary", "litterers=1,3", "--max-steps", "5"], "--json"
    )
    means = {(row["litterers"], row["measure"]): row["mean"] for row in ran.rows}
    assert [means[n, "compliance"] for n in (1, 3)] == [0.75, 0.25]
    assert [means[n, "violations"] for n in (1, 3)] == [5, 15]
    assert "censored" not in ran.err


class Failing(Scripted):
    """Fails on the stories that say so, and on all while the file `down` exists."""

    def reply(self, question):
        if "garbled" in question.scene.text or Path("down").exists():
            return Answer(failure="the reply was cut off")
        return Answer()


class Reader(mesa.Model):
    def __init__(self, stories="plain garbled", rng=None):
        super().__init__(rng=rng)
        self.stories, self.witness = stories.split(), mesa.Agent(self)
        self.witness.perceiver = normas.perceiver(Failing())

    def step(self):
        norms = rules("norm(tidy, forbidden(litter(_))).")
        for story in self.stories:
            self.witness.perceiver.judge(norms, normas.Scene(story, agents=["Ann"]))
        self.running = False


def test_failed_answers_are_said_first(cli):
    with pytest.warns(NormasWarning, match="6 of 10 answers failed.*cut off"):
        normas.sweep(Reader, {"stories": ["a b garbled", "garbled garbled"]}, runs=2, out="o")
    results = normas.Results("o")
    assert list(results.runs.status) == ["done", "done", "failed", "failed"]
    assert list(results.runs.failed_answers) == [1, 1, 2, 2]
    assert repr(results).startswith("6 of 10 answers failed")
    assert "6 of 10 answers failed" in results.plot("steps_run").axes[0].get_title()
    assert cli("sweep", f"{__name__}:Reader", "--runs", 1).out.startswith("1 of 2 answers failed")


def test_a_perceiver_that_runs_share_is_counted_once():
    class Sharing(Reader):
        perceiver = normas.perceiver(Failing())

        def __init__(self, rng=None):
            super().__init__(rng=rng)
            self.witness.perceiver = self.perceiver

    with pytest.warns(NormasWarning, match="3 of 6 answers failed"):
        assert list(normas.sweep(Sharing, runs=3).runs.failed_answers) == [1, 1, 1]


def test_a_sweep_with_no_answer_is_an_error_and_is_tried_again():
    Path("down").touch()
    with pytest.raises(NormasError, match="every answer failed"):
        normas.sweep(Reader, fixed={"stories": "plain"}, runs=2, out="o")
    Path("down").unlink()
    results = normas.sweep(Reader, fixed={"stories": "plain"}, runs=2, out="o")
    assert (results.failure_notice, set(results.runs.status)) == (None, {"done"})


def test_a_command_whose_runs_all_fail_is_an_error(cli):
    ran = cli("sweep", f"{__name__}:Bank", "--set", "rate=none", "--runs", 2)
    assert (ran.status, "2 run(s) failed: TypeError" in ran.err) == (2, True)
