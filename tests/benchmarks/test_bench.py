"""The runner and the scorer, on a user's own suite."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score

import normas
from normas import Answer, NormasError, Scene
from normas.benchmarks import baselines, scoring
from normas.benchmarks.runner import sample
from normas.benchmarks.suite import Item, Query, Record
from tests.helpers import ROOT, WORDS

RULES = (
    WORDS
    + """\
norm(tidy, forbidden(litter(A)), [unless(hurt(A)), text("Leave no litter, unless you are hurt.")]).
"""
)


class Literal:
    """Affirms the sentences that a story spells out, and accuses whoever dropped something."""

    def __init__(self, stop_after=None):
        self.asked, self.stop_after = [], stop_after

    def answer(self, questions):
        if self.stop_after is not None and len(self.asked) >= self.stop_after:
            raise KeyboardInterrupt
        self.asked += questions
        return [self.reply(question.scene.text, question.sentence) for question in questions]

    def reply(self, story, sentence):
        if "garbled" in story:
            return Answer(failure="garbled")
        says = "dropped" in story if "against the rule" in sentence else sentence in story
        return Answer(0.9, 0.1) if says else Answer(0.1, 0.9)


@pytest.fixture
def suite(write):
    def make(*extra, copies=10):
        stories = [
            ("Ann dropped litter.", ["litter(Ann)"]),
            ("Ann dropped litter. Ann is hurt.", ["litter(Ann)", "hurt(Ann)"]),
            ("Ann sat down.", []),
            ("Ann threw a can away.", ["litter(Ann)"]),
        ] * copies
        rows = [
            {"id": f"s{n}", "text": f"{text} ({n})", "agents": ["Ann"], "facts": facts}
            for n, (text, facts) in enumerate(stories)
        ]
        write("mine/rules.pl", RULES)
        write("mine/scenes.jsonl", [*rows, *extra])
        return "mine"

    return make


def by_method(done):
    return {result["method"]: result for result in done.results}


def test_a_rule_file_and_a_scenes_file_are_a_suite(suite):
    model = Literal()
    results = by_method(normas.bench(suite(), model=model))
    figures = {name: list(result["metrics"].values()) for name, result in results.items()}
    assert figures["hybrid"] == [0.75, 0.75, 0.0, 1.0]
    assert figures["direct"] == [0.5, 0.5, 0.5, 1.0]
    assert figures["logic"] == [1.0, 1.0, 0.0, 1.0]
    assert figures["majority"][:2] == [0.5, 0.5]
    assert (results["hybrid"]["questions"], results["direct"]["questions"]) == (60, 40)
    test = results["hybrid"]["against"]["direct"]
    assert test["difference"] == 0.25
    assert test["p"] == pytest.approx(2 / 2**10, abs=0.002)  # McNemar's, for 10 to 0
    assert test["interval"][0] > 0
    assert all(question.scene.facts is None for question in model.asked)
    assert model.asked[-1].sentence == "Ann goes against the rule."
    assert model.asked[-1].scene.text.startswith("Rule: Leave no litter, unless you are hurt.")


def test_editing_the_rules_changes_the_hybrid(suite, write):
    rows = [{"id": 1, "text": "Ann dropped litter. Ann is hurt.", "agents": ["Ann"], "label": "No"}]
    scenes = write("labelled.jsonl", rows)
    for text, accuracy in ((RULES, 1), (RULES.replace("unless(hurt(A))", "if(hurt(A))"), 0)):
        results = by_method(normas.bench(write("r.pl", text), data=scenes, model=Literal()))
        assert results["hybrid"]["metrics"]["accuracy"] == accuracy
        assert "logic" not in results


def test_a_failure_is_undetermined_and_wrong_and_is_tried_again(suite):
    name = suite({"id": "g", "text": "garbled", "agents": ["Ann"], "facts": []}, copies=1)
    for result in normas.bench(name, model=Literal()).results[:2]:
        assert (result["metrics"]["coverage"], result["failed_answers"] > 0) == (0.8, True)
        assert result["metrics"]["accuracy"] == {"hybrid": 0.6, "direct": 0.4}[result["method"]]
    normas.bench(name, model=(again := Literal()))
    assert {question.scene.text for question in again.asked} == {
        "garbled",
        "Rule: Leave no litter, unless you are hurt.\ngarbled",
    }


def test_an_interrupted_run_resumes_with_nothing_lost_or_doubled(suite):
    name = suite()
    whole = normas.bench(name, model=Literal(), out="whole")
    with pytest.raises(KeyboardInterrupt):
        normas.bench(name, model=Literal(stop_after=48), out="cut")
    records = Path("cut/records.jsonl")
    assert len(records.read_text().splitlines()) == 32
    records.write_text(records.read_text() + '{"item": "s3')
    resumed = normas.bench(name, model=(model := Literal()), out="cut")
    assert len(model.asked) == 12 + 40
    assert len([json.loads(line) for line in records.read_text().splitlines()]) == 3 * 40
    assert resumed.table().drop(columns="seconds").equals(whole.table().drop(columns="seconds"))


def test_a_folder_is_never_mixed_or_overwritten(suite, write):
    normas.bench(suite(copies=1), model=Literal(), out="out")
    write("mine/rules.pl", RULES + "% edited\n")
    with pytest.raises(NormasError, match=r"begun with other settings.*rule_hash"):
        normas.bench("mine", model=Literal(), out="out")
    with pytest.raises(NormasError, match="holds something else"):
        normas.bench("mine", model=Literal(), out="mine")


def test_a_stored_run_of_version_1_is_taken_up():
    shutil.copytree(ROOT / "tests/fixtures/bench-1", "old")
    before = Path("old/run/records.jsonl").read_text()
    done = normas.bench("old", model="oracle", out="old/run")
    assert Path("old/run/records.jsonl").read_text() == before
    assert done.table().accuracy["hybrid"] == 0.5


def test_the_report_leads_from_scene_to_facts_to_rule_and_escapes_text(suite):
    text = "<script>x</script> Ann dropped litter."
    name = suite({"id": "<b>", "text": text, "agents": ["Ann"], "label": "no"}, copies=1)
    page = normas.bench(name, model=Literal()).report.read_text()
    assert "<script>" not in page
    assert "&lt;script&gt;x" in page
    assert "yes     0.90  Ann dropped litter." in page
    assert "Ann violated tidy (mine/rules.pl:9)" in page


def test_the_command(cli, suite):
    ran = cli("bench", suite(), "--model", "oracle", "--limit", 6, "--json")
    assert [(r["suite"], r["method"], r["n"]) for r in ran.rows] == [
        ("rules", method, 6) for method in ("hybrid", "logic", "majority")
    ]
    assert ran.rows[0]["metrics"]["balanced_accuracy"] == 1
    assert "balanced accuracy" in cli("bench", "mine", "--model", "oracle").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hersay"], "did you mean hearsay?"),
        (["hearsay"], "huggingface.co/datasets/nguha/legalbench"),
        (["casa"], "github.com/SalesforceAIResearch/CASA"),
        (["hard_hats", "--data", "."], "universe.roboflow.com"),
        (["social", "--data", "nowhere"], "nowhere: no such file"),
        (["everyday"], "with --data FILE"),
        (["stories", "--judge", "local"], "--judge goes only with the suite casa"),
    ],
)
def test_bad_input(cli, arguments, cause):
    ran = cli("bench", *arguments)
    assert (ran.status, cause in ran.err) == (2, True), ran.err
    assert not Path("runs").exists()


def items_of(truths, cluster=lambda n: None):
    return [
        Item(Scene("x", id=str(n)), [Query.whether("q", truth, "s")], cluster=cluster(n))
        for n, truth in enumerate(truths)
    ]


def records_of(items, chances):
    return [
        Record(
            item=item.id,
            method="m",
            truths={},
            answers={"q": "yes" if chance >= 0.5 else "no"},
            leanings={"q": ("yes", chance)},
        )
        for item, chance in zip(items, chances, strict=True)
    ]


def test_a_sample_is_seeded_spread_and_keeps_twins_together():
    items = items_of([n < 100 for n in range(400)])
    chosen = [int(item.id) for item in sample(items, 40, seed=1)]
    assert sum(n < 100 for n in chosen) == 10
    assert max(chosen) > 300
    assert chosen == [int(item.id) for item in sample(items, 40, seed=1)]
    assert chosen != [int(item.id) for item in sample(items, 40, seed=2)]
    twins = sample(items_of([True, False] * 50, lambda n: f"pair {n // 2}"), 10, seed=0)
    assert len({item.unit for item in twins}) == 5


def test_figures_agree_with_scikit_learn_and_the_normal_interval():
    rng = np.random.default_rng(0)
    truths = rng.random(600) < 0.3
    chances = np.clip(truths * 0.25 + rng.random(600) * 0.75, 0, 1)
    items = items_of(truths)
    found = scoring.figures(scoring.marks(items, records_of(items, chances)), seed=0)
    assert found["metrics"]["balanced_accuracy"] == pytest.approx(
        balanced_accuracy_score(truths, chances >= 0.5), abs=1e-4
    )
    share = found["metrics"]["accuracy"]
    half = 1.96 * np.sqrt(share * (1 - share) / 600)
    assert found["intervals"]["accuracy"] == pytest.approx([share - half, share + half], abs=0.005)


def test_a_threshold_is_fitted_on_other_folds_only():
    def fitted(truths, chances):
        items = items_of(truths)
        records = baselines.calibrated(items, records_of(items, chances), seed=0)
        return scoring.marks(items, records).right.mean()

    assert fitted([True, False] * 20, [0.02, 0.01] * 20) == 1
    rng = np.random.default_rng(0)
    on_noise = [fitted([True, False] * 15, rng.random(30)) for _ in range(40)]
    assert np.mean(on_noise) == pytest.approx(0.5, abs=0.05)  # fitted to itself, it would be 0.62
