import json
import subprocess
import sys

import pandas as pd
import pytest
from PIL import Image

import normas
from normas import NormasError, Town
from normas.models.town.stories import STORIES
from normas.norms.sources import LIBRARY
from tests.helpers import Scripted

EVERYDAY = (LIBRARY / "everyday.pl").read_text()


def town(**settings):
    return Town(**{"perceiver": "oracle", "residents": 60, "steps": 150, **settings}).run()


@pytest.fixture(scope="module")
def usual():
    return town()


def test_the_stories_are_many_and_their_labels_agree_with_the_rules(usual):
    assert len({scene.text for scene in normas.read_scenes(STORIES)}) >= 100
    assert all(story.tempting == bool(story.violated) for story in usual.stories)


def test_compliance_is_learned_and_needs_enforcement_and_the_meta_norm(usual):
    first = [entry for entry in usual.ledger if entry.step <= 3]
    assert 0.3 < sum(not entry.violations for entry in first) / len(first) < 0.7
    assert usual.summary()["compliance"] > 0.9
    assert usual.summary()["wrongful_sanctions"] == 0
    assert town(enforcement=False).summary()["compliance"] < 0.1
    assert town(metanorms=False).summary()["compliance"] < usual.summary()["compliance"] - 0.05


def test_editing_the_rules_changes_what_residents_do(usual):
    def littering(run):
        return run.tables()["residents"].yields_rubbish.mean()

    lenient = EVERYDAY.replace('text("Do not leave litter.")', "dormant")
    assert littering(usual) < 0.1 < 0.9 < littering(town(norms=normas.Norms.from_text(lenient)))
    no_meta = EVERYDAY.replace("sanction(rebuke(1)),", "dormant,")
    assert town(norms=normas.Norms.from_text(no_meta)).summary()["meta_sanctions"] == 0


def test_a_small_rule_file_can_use_the_built_in_stories():
    norms = normas.Norms.from_text(
        'action(litter(W), "{W} littered."). norm(n, forbidden(litter(_))).'
    )
    assert list(town(norms=norms, steps=5).summary()["compliance_by_norm"]) == ["n"]


def test_witnesses_act_on_what_they_perceive_and_never_see_the_truth():
    class Suspicious(Scripted):
        def reply(self, question):
            assert question.scene.facts is None
            assert not question.scene.extra
            return normas.Answer(yes=float(question.term[0] == "arrive_late"))

    run = town(perceiver=normas.perceiver(Suspicious()), steps=20)
    summary, tables = run.summary(), run.tables()
    events = tables["events"]
    assert summary["failed_answers"] == 0
    assert set(tables["witnesses"].believed_violated) == {"be_on_time"}
    assert (
        summary["wrongful_sanctions"]
        == ((events.violated == "") & (events.sanctioners > 0)).sum()
        > 0
    )
    assert (
        summary["missed_sanctions"]
        == ((events.violated != "") & (events.sanctioners == 0)).sum()
        > 0
    )
    assert tables["witnesses"].sanctioned.sum() == events.sanctioners.sum()


def test_the_same_seed_gives_the_same_files_in_another_process(cli, tmp_path):
    arguments = [
        "run",
        "town",
        "--model",
        "noisy:miss=0.2,false_alarm=0.03",
        "--set",
        "steps=20",
        "--json",
    ]
    here = cli(*arguments, "--seed", "3")
    command = [sys.executable, "-m", "normas", *arguments, "--seed", "3"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == here.out
    first, second = (tmp_path / "runs" / name for name in ("town-1", "town-2"))
    for name in ("events.csv", "witnesses.csv", "residents.csv"):
        assert (first / name).read_bytes() == (second / name).read_bytes()
    manifest = json.loads((first / "manifest.json").read_text())
    assert (manifest["seed"], manifest["rule_hash"]) == (3, normas.load("everyday").hash)
    assert manifest["summary"] == here.rows[0]
    assert town(seed=1, steps=5).summary()["events"] != town(seed=2, steps=5).summary()["events"]


def test_own_rules_and_scenes_stay_text_and_nothing_is_overwritten(write, tmp_path):
    Image.new("RGB", (9, 9)).save("p.png")
    story = "=1+1 <script>alert(1)</script>"
    scenes = write(
        "scenes.jsonl",
        [
            {
                "id": "bare",
                "text": story,
                "image": "p.png",
                "agents": ["<b>Al"],
                "facts": ["wears_vest('<b>Al')"],
            },
            {"id": "safe", "text": "Safe.", "facts": ["wears_vest(bo)", "wears_hard_hat(bo)"]},
        ],
    )
    run = town(norms="site_safety", scenes=scenes, sanction_scale=3, sanction_cost=0, steps=40)
    assert run.summary()["compliance_by_norm"]["hard_hat"] > 0.8
    page = normas.save_run(run, tmp_path / "out").read_text()
    assert "&lt;script&gt;" in page
    assert not any(raw in page for raw in ("<script", "<b>Al", "http://", "https://"))
    assert page.count("data:image/png") == 3
    assert "data:image/jpeg" in page
    assert pd.read_csv(tmp_path / "out" / "scenes.csv").text[0] == "'" + story
    with pytest.raises(NormasError, match="exists already"):
        normas.save_run(run, tmp_path / "out")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({}, ":1: the scene needs its true facts"),
        ({"facts": ["liter(a)"]}, ":1: liter/1"),
        ({"facts": ["litter(a)"]}, "no scene whose first agent keeps"),
        ({"facts": [], "tempting": "maybe"}, "true or false"),
    ],
)
def test_scenes_that_cannot_make_a_town(write, row, cause):
    with pytest.raises(NormasError, match=cause):
        town(scenes=write("scenes.jsonl", [{"id": 1, "text": "x", **row}]))


def test_a_town_in_which_nothing_happens_still_gets_a_report(tmp_path):
    run = town(residents=3, steps=1, activity=1e-9, witnesses=0)
    assert run.summary()["compliance"] is None
    assert "Nobody violated" in normas.save_run(run, tmp_path / "out").read_text()
