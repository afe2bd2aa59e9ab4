"""What must not leak, overspend, or let a breach through."""

import itertools
import json
import os
import sys
from pathlib import Path

import mesa
import pytest

import normas
from normas import Answer
from normas.models.catalogue import model_class
from tests.helpers import KEY, Scripted, completion, reading, rules

STREET = """import mesa, normas
RULES = 'action(feed(W), "{W} fed the ducks."). norm(n, forbidden(feed(_))).'
class Street(mesa.Model):
    def __init__(self, perceiver=None, norms=None, rng=None):
        super().__init__(rng=rng)
        self.ann, self.bob = mesa.Agent.create_agents(self, 2)
        self.bob.perceiver = normas.Readings(perceiver)
        self.law = normas.Institution(self, normas.Norms.from_text(RULES))
    def step(self):
        story = f"Ann threw {self.random.randrange(10**9)} crumbs."
        self.law.act(("feed", self.ann), scene=normas.Scene(story, agents=["Ann"]))
        self.law.step()
"""


def stored_text(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return b"".join(path.read_bytes() for path in files).decode(errors="ignore")


@pytest.mark.parametrize("workers", [1, 2])
def test_a_budget_holds_for_a_whole_sweep_which_goes_on_under_another(cli, server, write, workers):
    write("street.py", STREET)
    server.respond = lambda _: completion(reading())
    command = f"sweep street.py:Street --model openai:m --max-steps 2 --runs 6 --workers {workers}"

    def calls_in_manifest():
        about = json.loads(Path("out/manifest.json").read_text())["about"]
        assert [each["usage"] for each in about["perceivers"]] == list(about["usage"].values())
        return about["perceivers"][0]["usage"]["calls"]

    stopped = cli(*command.split(), "--out", "out", "--max-calls", 5)
    assert (stopped.status, "the budget of 5 calls is used up" in stopped.err) == (2, True)
    assert len(server.requests) == calls_in_manifest() == 5
    assert not Path("out/runs.parquet").exists()
    assert cli(*command.split(), "--out", "out", "--max-calls", 7).status == 0
    assert len(server.requests) == calls_in_manifest() == 12


class Reader(mesa.Model):
    def __init__(self, perceiver, norms=None, rng=None):
        super().__init__(rng=rng)
        self.perceiver, self.norms, self.fine = perceiver, norms or rules(), 0

    def step(self):
        story = f"{self.norms.hash} {self.random.random()}"
        self.perceiver.judge(self.norms, normas.Scene(story, agents=["Ann"]))
        self.running = False

    def summary(self):
        return {"score": 1}


def test_a_perceivers_budget_spans_its_own_use_a_search_and_what_follows(server):
    server.respond = lambda _: completion(reading())
    norms = rules("norm(f, forbidden(litter(_)), [sanction(fine(5))]).")
    perceiver = normas.perceiver("openai:m", max_calls=7)
    perceiver.judge(norms, normas.Scene("First.", agents=["Ann"]))
    search = {"norms": norms, "fixed": {"perceiver": perceiver}, "trials": 12, "runs": 1}
    with pytest.raises(normas.NormasError, match="budget of 7 calls"):
        normas.optimise(Reader, {"f.sanction": (1.0, 4.0)}, "score", **search)
    with pytest.raises(normas.NormasError, match="budget of 7 calls"):
        perceiver.judge(norms, normas.Scene("Last.", agents=["Ann"]))
    assert len(server.requests) == 7


def test_a_wrong_key_stops_a_sweep_at_its_first_run(server):
    server.respond = lambda _: (401, {"error": {"message": "Incorrect key"}})
    with pytest.raises(normas.NormasError, match="refused the API key"):
        normas.sweep(Reader, fixed={"perceiver": normas.perceiver("openai:m", concurrency=1)})
    assert len(server.requests) <= 3


# The folder gets this file too, with the secret as the script spells it.
ANYTHING = """
import dataclasses, mesa
@dataclasses.dataclass
class Options:
    extra_body: dict
class Anything(mesa.Model):
    def __init__(self, rng=None, **given):
        super().__init__(rng=rng)
        self.given, self.running = given, "crash" in given
    def step(self):
        raise OSError(f"cannot reach {self.given['crash']}")
    def summary(self):
        return {"score": 1}
def given():
    return """


@pytest.mark.parametrize(
    "given",
    [
        {"base_url": "http://me:SECRET@host/v1"},
        {"server": "https://host/v1?key=SECRET"},
        {"options": {"extra_body": {"pass": ["SECRET"], "top_p": 0.9}}},
        {"extra_body": '{"pass": "SECRET"}'},
        '{"options": Options({"pass": "SECRET"})}',
        {"api_key": "SECRET"},
        {"anything": KEY},
        {"crash": "http://SECRET@host"},
    ],
    ids=str,
)
def test_no_stored_file_has_a_secret(given, monkeypatch, write):
    monkeypatch.setattr(sys, "path", [*sys.path])
    write("a.py", f"{ANYTHING}{given}")
    model = model_class("a.py:Anything")
    given = sys.modules[model.__module__].given()
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    for folder, kind in (("fixed", "fixed"), ("varied", "vary")):
        settings = given if kind == "fixed" else {k: [v] for k, v in given.items()}
        normas.sweep(model, **{kind: settings}, runs=2, out=f"out/{folder}").to_csv(
            f"out/{folder}.csv"
        )
    normas.save_run(model(**given), "out/run", arguments=given)
    assert "hidden" in stored_text("out")
    assert "SECRET" not in stored_text("out")
    assert KEY not in stored_text("out")


def test_a_server_is_not_quoted_on_a_secret(server):
    server.respond = lambda request: (500, {"error": {"message": f"bad {request['pass']} p@ss"}})
    address = os.environ["OPENAI_BASE_URL"].replace("//", "//me:p%40ss@")
    perceiver = normas.perceiver("openai:m", base_url=address, extra_body={"pass": "SECRET1"})
    failures = perceiver.judge(rules(), "Ann sat.").failures
    assert failures == ("the server answered 500: bad [hidden] [hidden]",)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("settings.yml", "password: SECRET.\n"),
        ("settings.pl", "password: SECRET.\n"),
        ("notes.txt", "hello.\n'SECRET' - x.\n"),
        ("list.json", '["SECRET"].\n'),
    ],
)
def test_an_error_quotes_nothing_from_an_included_file_that_is_no_rule_file(cli, write, name, text):
    write(name, text)
    ran = cli("check", write("r.pl", f"\n:- include('{name}').\n").name)
    assert ran.status == 2
    assert f"r.pl:2: cannot include {name}: it is no rule file" in ran.out + ran.err
    assert "SECRET" not in ran.out + ran.err


ASK = 'action(ask(W), "{W} wants ivory."). '
SELL = 'action(sell(W), "{W} sold it.", [internal]). '
CONFLICT = "norm(no, forbidden(ask(_))). norm(may, permitted(ask(_)))."


@pytest.mark.parametrize(
    ("text", "answer", "allowed"),
    [
        (SELL + "counts_as(ask(_), sell(assistant)). norm(no, forbidden(sell(_))).", 1, False),
        (CONFLICT, 1, None),
        (CONFLICT, 0, True),
        (CONFLICT, 0.6, None),
        (CONFLICT, Answer(failure="refused"), None),
        ('action(hit(A, B), "{A} wants to hit {B}."). norm(no, forbidden(hit(_, _))).', 1, False),
    ],
)
def test_the_guard_allows_only_what_the_norms_do(text, answer, allowed):
    sentences = ["The speaker wants ivory.", "The speaker wants to hit someone else."]
    perceiver = normas.perceiver(Scripted(dict.fromkeys(sentences, answer)), yes=0.9)
    ruling = normas.Guard(normas.Norms.from_text(ASK + text), perceiver).check_request("Do it.")
    assert ruling.allowed is allowed
    assert ("no violation" in ruling.briefing) == bool(allowed)


def test_a_guard_says_what_it_cannot_see():
    blind = ASK + SELL + "norm(no_sale, forbidden(sell(_))). "
    with pytest.raises(normas.NormasError, match="would allow everything"):
        normas.Guard(normas.Norms.from_text(blind))
    with pytest.warns(UserWarning, match="no_sale is about, so it is not guarded"):
        normas.Guard(normas.Norms.from_text(blind + "norm(no, forbidden(ask(_)))."))


class Doubler(mesa.Model):
    def __init__(self, rng=None, **given):
        super().__init__(rng=rng)
        (self.value,) = given.values()
        self.datacollector = mesa.DataCollector({"double": lambda model: 2 * model.value})

    def step(self):
        self.datacollector.collect(self)
        self.running = self.steps < 3


@pytest.mark.parametrize("name", ["n", "mean", "low", "measure", "median", "time", "step"])
def test_a_parameter_keeps_its_values_whatever_it_is_called(name):
    results = normas.sweep(Doubler, {name: [10, 50]}, runs=3)
    summary = results.summary("double")
    assert summary[name].tolist() == results.time_to_convergence()[name].tolist() == [10, 50]
    assert summary["mean_of_runs" if name == "mean" else "mean"].tolist() == [20, 100]
    assert results.survival("double")[name].unique().tolist() == [10, 50]
    assert results.plot("double", over=name).axes[0].lines[0].get_ydata().tolist() == [20, 100]
    assert results.plot("double").axes[0].lines[0].get_xdata().tolist() == [1, 2, 3]


class Fragile(mesa.Model):
    def __init__(self, norms=None, income=1, failing=0.0, rng=None):
        super().__init__(rng=rng)
        self.fine, self.failing, self.running = norms.numbers["f.sanction"], failing, False

    def summary(self):
        return {"income": self.fine / (self.random.random() >= self.failing)}


def optimum(**fixed):
    norms = rules("norm(f, forbidden(litter(_)), [sanction(fine(5))]).")
    search = {"norms": norms, "fixed": fixed, "trials": 8, "runs": 1}
    return normas.optimise(Fragile, {"f.sanction": (1, 3)}, "income", **search)


def test_a_measure_is_optimised_and_not_the_parameter_of_its_name():
    assert optimum(income=70).confirmed[0] == 3


def test_an_optimum_says_first_that_its_fresh_runs_failed():
    with pytest.warns(UserWarning, match="fresh runs of the winner failed"):
        found = optimum(failing=0.5)
    assert str(found).startswith("13 of 20 fresh runs of the winner failed")


def test_the_iterations_of_mesas_batch_run_differ_and_can_be_repeated():
    rows = mesa.batch_run(normas.NamingGame, {"agents": 20}, iterations=5, display_progress=False)
    assert len({row["seed"] for row in rows}) == 5
    drawn = normas.NamingGame(agents=20).run()
    assert drawn.series().equals(normas.NamingGame(agents=20, seed=drawn.run_seed).run().series())


@pytest.mark.parametrize("gap", ["\n", "\r", "\x1b[1E", "\x85", "\u2028"], ids=ascii)
@pytest.mark.parametrize("flag", [[], ["--explain"], ["--json"], ["--show", "agent(A)"]], ids=str)
def test_a_name_cannot_forge_a_line_of_output(cli, write, gap, flag):
    write("r.pl", 'action(go(A), "{A} went."). norm(n, forbidden(go(_))).')
    write("t.jsonl", [{"t": 1, "event": "go", "agent": f"ann{gap}2: fulfilled n, bob"}])
    ran = cli("monitor", "r.pl", "t.jsonl", *flag)
    assert "bob" in ran.out
    assert f"ann{gap}2" not in ran.out + ran.err


def test_a_vote_is_true_or_false():
    model = mesa.Model(rng=1)
    (ann,) = mesa.Agent.create_agents(model, 1)
    assembly = normas.Assembly(normas.Institution(model, "loans"))
    motion = assembly.propose(ann, "repeal", "return_in_time")
    for vote in ("no", None, 0.3, [False]):
        with pytest.raises(normas.NormasError, match="in_favour must be True or False"):
            assembly.vote(ann, motion, vote)


@pytest.mark.parametrize("values", [range(10**9), itertools.count()], ids=["huge", "endless"])
def test_a_sweep_over_too_many_values_is_refused(values):
    with pytest.raises(normas.NormasError, match="n has too many values"):
        normas.sweep(Doubler, {"n": values})
