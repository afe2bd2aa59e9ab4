"""`normas run FILE.py:CLASS`, and the report of a user's own model."""

import json
from pathlib import Path

import pandas as pd

YARD = """import mesa, normas

class Yard(mesa.Model):
    def __init__(self, people=4, norms="everyday", perceiver=None, rng=None):
        super().__init__(rng=rng)
        for agent in mesa.Agent.create_agents(self, people):
            agent.perceiver = perceiver
        self.law = normas.Institution(self, norms)
        self.datacollector = mesa.DataCollector(self.law.reporters)

    def step(self):
        print("a step")
        for agent in self.agents:
            self.law.act((self.random.choice(["litter", "use_bin"]), agent))
        self.law.step()
        self.datacollector.collect(self)
"""


def test_a_model_with_an_institution_gets_tables_a_trace_and_cards(cli, write):
    write("yard.py", YARD)
    command = ["run", "yard.py:Yard", "--set=people=5", "--max-steps=6", "--json", "--seed=2"]
    (summary,) = cli(*command, "--model=noisy:miss=0.5").rows
    assert summary["events"] == 30
    assert cli(*command, "--model=noisy:miss=0.5").rows == [summary] != cli(*command).rows
    folder = Path("runs/Yard-1")
    assert len(pd.read_csv(folder / "events.csv")) == 30
    assert "misread" in set(pd.read_csv(folder / "witnesses.csv").error)
    replayed = cli("monitor", "everyday", folder / "trace.csv", "--json").rows
    assert len(replayed) == summary["violations"]
    manifest = json.loads((folder / "manifest.json").read_text())
    assert (manifest["seed"], manifest["parameters"]["people"]) == (2, 5)
    page = (folder / "report.html").read_text()
    assert "violated no_littering (everyday.pl:" in page
    assert "Cause: misread" in page


def test_a_model_with_no_institution_or_collector_runs_too(cli, write):
    write(
        "bare.py", "import mesa\nclass Bare(mesa.Model):\n    def step(self): self.running = False"
    )
    assert cli("run", "bare.py:Bare").status == 0
    assert "How to repeat" in Path("runs/Bare-1/report.html").read_text()


def test_its_faults_are_named_with_their_line(cli, write):
    write("yard.py", YARD.replace('"use_bin"', '"use_bn"'))
    ran = cli("run", "yard.py:Yard")
    assert (ran.status, "yard.py:14: use_bn/1" in ran.err) == (2, True)
    assert "did you mean people" in cli("run", "yard.py:Yard", "--set=peple=3").err
