"""A folder alone repeats its study."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import normas
from tests.helpers import ROOT, completion

POND = """import mesa, normas, pandas as pd, sqlite3
from pathlib import Path
from lib.tastes import LIKING
RULES = normas.load(Path(__file__).with_name("ducks.pl"))
class Pond(mesa.Model):
    def __init__(self, visitors=5, rng=None):
        super().__init__(rng=rng)
        mesa.Agent.create_agents(self, visitors)
        self.law = normas.Institution(self, RULES)
        self.price = int(pd.read_parquet("price.parquet").price[0])
        self.tax = sqlite3.connect("tax.db").execute("select * from tax").fetchone()[0]
        self.log = mesa.DataCollector({"price": "price", "tax": "tax"}, {"badge": "unique_id"})
    def step(self):
        self.law.act(*[("feed", each) for each in self.agents if self.random.random() < LIKING])
        self.law.step()
        self.log.collect(self)
"""
DUCKS = 'action(feed(W), "{W} fed the ducks."). norm(n, forbidden(feed(_)), [sanction(fine(2))]).'


def command(*words):
    """In a process of its own, since a rerun changes the path and the modules."""
    words = [sys.executable, "-m", "normas", *map(str, words)]
    return subprocess.run(words, capture_output=True, text=True)


def post(folder):
    """Leave nothing but the folder, under another name."""
    Path(folder).rename("posted")
    for path in Path().iterdir():
        if path.name != "posted":
            shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.fixture
def pond(write):
    write("code/pond.py", POND), write("code/lib/tastes.py", "LIKING = 0.4")
    write("code/ducks.pl", DUCKS), write("code/unused.py", "")
    pd.DataFrame({"price": [3]}).to_parquet("price.parquet")
    sqlite3.connect("tax.db").executescript("create table tax as select 7")


@pytest.mark.parametrize("work", [["run"], ["sweep", "--vary=visitors=3,6", "--runs=2"]], ids=str)
def test_code_rules_and_data_go_with_the_folder_and_a_change_is_named(pond, work):
    made = command(work[0], "code/pond.py:Pond", *work[1:], "--max-steps=9", "--out=study")
    assert made.returncode == 0, made.stderr
    post("study")
    assert not list(Path().rglob("unused.py"))
    again = command("rerun", "posted")
    assert (again.returncode, again.stdout) == (0, "The tables are the same.\n"), again.stderr
    next(Path().rglob("tastes.py")).write_text("LIKING = 0.9")
    changed = command("rerun", "posted", "--json")
    assert changed.returncode == 1
    assert "violations" in str(json.loads(changed.stdout)["differences"])


def test_a_script_that_saves_its_run_gives_its_arguments_or_says_that_it_cannot_be_repeated(pond):
    script = """
if __name__ == "__main__":
    pond = Pond(3, rng=4)
    for _ in range(5):
        pond.step()
    normas.save_run(pond, "known", arguments={"visitors": 3, "rng": 4})
    normas.save_run(pond, "unknown")
    normas.save_run(normas.Commons(seed=2, steps=4, mind="learning").run(), "ready")
"""
    Path("code/pond.py").write_text(POND + script)
    subprocess.run([sys.executable, "code/pond.py"], check=True)
    assert [command("rerun", each).returncode for each in ("known", "ready")] == [0, 0]
    assert "its arguments are not known" in command("rerun", "unknown").stderr
    page = Path("unknown/report.html").read_text()
    assert ("defaults" in page, "They are not known." in page) == (False, True)
    assert "normas rerun known" in Path("known/report.html").read_text()


def villager(request):
    """Plays every part of the village."""
    text = request["messages"][0]["content"]
    if "Write test cases" in text:
        case = {"id": "quota", "keeps": "[catch(ann, 3)]", "breaks": "[catch(ann, 4)]"}
        return completion(json.dumps({"cases": [case]}))
    if "into norms" in text:
        rule = {"id": "quota", "sentences": [1], "kind": "forbidden", "content": "catch(_, T)"}
        return completion(json.dumps({"rules": [rule | {"options": ["if(T > 3)"]}]}))
    if "<story>" in text:
        row = {"quote": "I land 4 tons", "fact": "catch(Who=I, Tons=4)"}
        return completion(json.dumps({"people": ["I"], "shown": [row]}))
    if "Do you vote" in text:
        return completion("A" if "A. yes" in text else "B")
    return completion("Three tons at most." if "Propose" in text else "I land 4 tons.")


@pytest.mark.parametrize("work", [["run"], ["sweep", "--runs=2", "--workers=2"]], ids=str)
def test_a_village_that_talks_is_repeated_with_no_server_and_no_cache(server, monkeypatch, work):
    server.respond = villager
    village = f"{ROOT}/simulations/village.py:Village"
    made = command(work[0], village, *work[1:], "--model=openai:m", "--set=days=3", "--out=o")
    assert made.returncode == 0, made.stderr
    if work == ["run"]:
        words = pd.read_csv("o/words.csv")
        assert list(words.groupby("step").violated.count()) == [0, 0, 5]
        (used,) = json.loads(Path("o/manifest.json").read_text())["models"].values()
        assert used["calls"] == len(server.requests)
        assert f"{used['calls']} calls" in Path("o/report.html").read_text()
    post("o")
    asked = len(server.requests)
    monkeypatch.setenv("NORMAS_CACHE_DIR", str(Path("empty").absolute()))
    again = command("rerun", "posted")
    assert (again.returncode, len(server.requests)) == (0, asked), again.stderr


def test_the_flags_of_a_run_hold_for_a_mind_that_the_model_makes_itself(cli, server):
    server.respond = lambda _: completion("A")
    flags = ["--set=mind=chat", "--set=chat_model=openai:m", "--set=steps=3"]
    assert "budget of 2 calls" in cli("run", "commons", *flags, "--max-calls=2").err
    assert "offline" in cli("run", "commons", *flags, "--offline").err
    assert "budget of 1 calls" in cli("sweep", "commons", *flags, "--max-calls=1").err
    assert len(server.requests) == 3


def test_a_key_in_the_code_is_not_copied(write, cli):
    model = (
        "import mesa\napi_key = 'SECRET-123'\nclass M(mesa.Model):\n def step(self): open('.env')"
    )
    write("m.py", model), write(".env", "KEY=SECRET")
    assert cli("run", "m.py:M", "--max-steps=1", "--out=o").status == 0
    assert not any(b"SECRET" in p.read_bytes() for p in Path("o").rglob("*") if p.is_file())


def test_what_is_no_study_is_refused(cli):
    assert "not the folder of a run" in cli("rerun", ".").err
    assert "earlier release" in cli("rerun", ROOT / "tests/fixtures/sweep-1").err
    normas.sweep(normas.NamingGame, fixed={"graph": __import__("networkx").path_graph(4)}, out="o")
    assert "its argument graph is a Graph" in cli("rerun", "o").err


@pytest.mark.parametrize("seed", ["null", '"NA"', "1.5"])
def test_a_recipe_with_a_bad_seed_is_refused(cli, seed):
    shutil.copytree(ROOT / "tests/fixtures/recipe-1", "o")
    recipe = Path("o/study/recipe.json")
    recipe.write_text(recipe.read_text().replace('"seed": 0', f'"seed": {seed}'))
    assert re.search("recipe.json: .*seed", cli("rerun", "o").err)


KINDS = """import enum, mesa, normas, pathlib
from parts.sizes import double
class Mood(enum.Enum):
    CALM = 3
class M(mesa.Model):
    def __init__(self, rule, how, mood, file, pair, norms, rng=None):
        super().__init__(rng=rng)
        self.sum = how(mood.value) + int(file.read_text()) + pair[1]["a"] + len(norms.ids)
        self.rule, self.running = rule, False
    def summary(self):
        return {"sum": self.sum, "kind": repr(self.rule)}
if __name__ == "__main__":
    file = next(pathlib.Path("..", "data").absolute().iterdir())
    fixed = {"how": double, "mood": Mood.CALM, "file": file, "pair": (1, {"a": 2})}
    vary = {"rule": [normas.Quorum(2), normas.Peers()], "norms": [normas.load("loans")]}
    normas.sweep(M, vary, fixed=fixed, runs=1, out="../o")
"""


def test_arguments_of_many_kinds_go_with_the_folder(write):
    write("code/m.py", KINDS), write("code/parts/sizes.py", "def double(n): return 2 * n")
    write("data/n.txt", "40")
    subprocess.run([sys.executable, "m.py"], cwd="code", check=True)
    post("o")
    assert list(normas.Results("posted").runs["sum"]) == [49, 49]
    again = command("rerun", "posted")
    assert again.returncode == 0, again.stderr


def test_a_saved_run_has_the_answers_of_its_minds(server, monkeypatch):
    server.respond = lambda _: completion("A")
    normas.save_run(normas.Commons(seed=1, steps=2, mind="chat", chat_model="openai:m").run(), "o")
    monkeypatch.setenv("NORMAS_CACHE_DIR", str(Path("empty").absolute()))
    again = command("rerun", "o")
    assert again.returncode == 0, again.stderr
