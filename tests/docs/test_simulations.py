"""Each script in simulations/, run small."""

import ast
import runpy
import subprocess
import sys

import nbformat
import pytest

from tests.helpers import ROOT, completion

SMALL = {
    "town": ("--model oracle --steps 5", "compliance 0.", 2),
    "park": ("--walkers 10 30 --steps 10", "compliance 0.", 2),
    "norm_or_convention": ("--residents 8 --steps 4", ", belief ", 5),
    "perception_and_survival": (
        "--model oracle --bank built-in --resamples 2 --runs 1 --rates 0.2 --workers 1",
        "acquit",
        11,
    ),
    "two_communities": (
        "--model oracle --resamples 2 --runs 1 --steps 3 --workers 1",
        "wrongful_fines",
        9,
    ),
    "language_model_population": (
        "--model openai:stub --memory 0 --runs 2 --live 1 --workers 1",
        "individual bias 1.000",
        2,
    ),
    "minds": ("--model openai:stub --replies --runs 2 --steps 2", ", 2 runs each", 6),
    "self_government": ("--runs 2 --steps 4", "income", 10),
    "canal": ("--runs 2 --workers 2 --spreads 1", "never came", 5),
    "wealth": ("--steps 3 --watchful 0 1", "Gini 0.", 2),
    "observer_error": ("--runs 2 --workers 1", "established", 11),
}


@pytest.mark.parametrize(
    "script",  # the village is a model for `normas run`, and the tests of `rerun` run it
    sorted(path for path in (ROOT / "simulations").glob("*.py") if path.stem != "village"),
    ids=lambda p: p.stem,
)
def test_script(script, server):
    def respond(request):
        asked = str(request)
        return completion("A" if "one letter" in asked else "Zorv" if "Zorv" in asked else "Q")

    server.respond = respond
    arguments, words, count = SMALL[script.stem]
    ran = subprocess.run(
        [sys.executable, script, *arguments.split()], capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.count(words) == count, ran.stdout + ran.stderr
    usage = subprocess.run([sys.executable, script, "--help"], capture_output=True, text=True)
    assert arguments.split()[0] in usage.stdout


def test_mesas_wealth_example_takes_25_lines_and_the_notebook_has_the_same():
    source = (ROOT / "simulations/wealth.py").read_text()
    model = source[source.index("import mesa") : source.index("def main")]
    statements = [each for each in ast.walk(ast.parse(model)) if isinstance(each, ast.stmt)]
    code = [each for each in statements if not ast.unparse(each).startswith(("'", '"'))]
    long = [each for each in code if not hasattr(each, "body") and each.end_lineno > each.lineno]
    assert len(code) <= 25
    assert [ast.unparse(each)[:5] for each in long] == ["NORMS"]  # which is Prolog
    cells = nbformat.read(ROOT / "notebooks/6_mesa_example.ipynb", as_version=4).cells
    shown = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    assert ast.unparse(ast.parse(model)) in ast.unparse(ast.parse(shown))


def test_in_the_wealth_example_a_robbery_is_judged_on_the_wealth_that_it_met():
    met = []

    class Watched(runpy.run_path(str(ROOT / "simulations/wealth.py"))["LawfulWealth"]):
        def take(self, coins, loser, to=None):
            if to is not None:
                met.append((to.unique_id, loser.wealth))
            super().take(coins, loser, to)

    model = Watched(watchful=0.05)
    for _ in range(4):
        met.clear()
        model.step()
        judged = [each.agent for each in model.law.outcomes if each.norm == "spare_the_poor"]
        assert sorted(judged) == sorted(robber for robber, wealth in met if wealth <= 1)
        assert sum(wealth := model.agents.get("wealth")) == 100
        assert min(wealth) >= 0
    assert {1, 2} <= {wealth for _, wealth in met}  # a victim with 2 is poor only afterwards
