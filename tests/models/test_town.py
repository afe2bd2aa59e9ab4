import json
import pickle
import re
import subprocess
import sys

import pandas as pd
import pytest
from PIL import Image

import normas
from normas import NormasError, Town
from normas.errors import NormasWarning
from normas.models.town.stories import STORIES
from normas.norms.sources import LIBRARY
from normas.views.report import incident_card
from tests.helpers import Scripted

EVERYDAY = (LIBRARY / "everyday.pl").read_text()


def town(**settings):
    return Town(
        **{"perceiver": "oracle", "residents": 60, "steps": 150, "seed": 0, **settings}
    ).run()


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
    assert page.count("data:image/png") == 5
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


def edited(*changes, text=EVERYDAY):
    text = text.split("example(")[0]
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return normas.Norms.from_text(text)


def small(**settings):
    return town(**{"residents": 20, "steps": 40, **settings})


def test_repeat_offences_cost_more_and_rewards_are_paid():
    plain = small().tables()["events"]
    litter = plain[(plain.violated == "no_littering") & (plain.sanctioners > 0)]
    assert set(litter.penalty / litter.sanctioners) == {2, 4}
    harsh = small(norms=edited(("shaming(4)", "shaming(400)")), temptation=30)
    assert harsh.summary()["compliance"] > small(temptation=30).summary()["compliance"] + 0.2
    unsanctioned = {"sanction_scale": 0, "sanction_cost": 0, "steps": 150}
    generous = small(norms=edited(("praise(1)", "praise(9)")), **unsanctioned).summary()
    assert generous["compliance"] > small(**unsanctioned).summary()["compliance"] + 0.3


def test_silence_is_rebuked_only_where_the_rules_say_so():
    run = small(norms=edited(("Norm \\== speak_up", "Norm == no_littering")), false_alarm=0.3)
    witnesses = run.tables()["witnesses"]
    assert set(witnesses[witnesses.rebuked_for_silence > 0].believed_violated) == {"no_littering"}


def test_a_card_names_the_people_of_its_own_story_alone():
    run = small(false_alarm=0.3, errors="independent")
    names = {agent.phrase for story in run.stories for agent in story.scene.agents}
    mistaken = [each for each in run.ledger if each.result == "wrongful" and each.rebukes]
    assert len(mistaken) > 20
    for incident in mistaken:
        card = incident_card("", incident, run.institution)
        strangers = names.intersection(re.findall(r"[\w-]+", card))
        assert all(name in incident.scene.text for name in strangers)


def test_a_loan_spans_days_and_private_records_fine_some_who_return_it():
    loans = {"norms": "loans", "steps": 100, "reward_scale": 0}
    public, private = small(**loans), small(**loans, record="private")
    events = public.tables()["events"]
    opened = events[events.scene.isin([f"loan-0{n}" for n in range(1, 7)])]
    missed = events[events.violated != ""]
    assert set(zip(missed.actor, missed.step - 14, strict=True)) <= set(
        zip(opened.actor, opened.step, strict=True)
    )
    assert len(missed) > 10
    assert public.summary()["wrongful_sanctions"] == 0 < private.summary()["wrongful_sanctions"]
    assert "misremembered" in set(private.tables()["witnesses"].error)
    told = small(**loans, record="private", gossip=1).tables()["witnesses"]
    assert "hearsay" in set(told.error)


def test_a_fine_at_the_deadline_teaches_the_choice_that_led_to_it():
    def restraint(fine):
        norms = edited(("fine(5)", f"fine({fine})"), text=(LIBRARY / "loans.pl").read_text())
        run = small(norms=norms, steps=200, reward_scale=0, sanction_cost=0)
        return run.summary()["restraint_by_occasion"]["loan"]

    assert restraint(0) < 0.2 < 0.8 < restraint(5)


def test_a_town_is_resumed_from_a_pickle():
    run = Town(seed=0, perceiver="oracle", residents=10, steps=10, record="private", gossip=0.5)
    for _ in range(5):
        run.step()
    twin = pickle.loads(pickle.dumps(run))
    assert twin.run().summary() == run.run().summary()


def test_tellings_and_resamples(write):
    rows = [
        {"id": f"{act}{n}", "act": act, "text": f"{act} {n}", "agents": ["a"], "facts": facts}
        for act, facts in (("p", ["litter(a)"]), ("q", ["litter(a)"]), ("r", []), ("s", []))
        for n in (1, 2)
    ]
    settings = {"scenes": write("bank.jsonl", rows), "steps": 5}
    run = small(errors="tellings", **settings)
    heard = {(i.scene.id, t.scene.id) for i in run.ledger for t in i.testimonies}
    assert {told for true, told in heard if true == "p1"} == {"p1", "p2"}
    drawn = {
        tuple(sorted(map(str, small(resample=n, **settings).occasions[0].yielding)))
        for n in range(12)
    }
    assert drawn == {("p1", "p1", "p2", "p2"), ("p1", "p2", "q1", "q2"), ("q1", "q1", "q2", "q2")}


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ('action(spit(A), "{A} spat."). norm(s, forbidden(spit(_))).', "no story has spit"),
        ('fact(dirty, "Dirty."). starts(litter(_), dirty).', "dirty starts only for the resident"),
    ],
)
def test_a_clause_that_cannot_work_in_a_town_gets_a_warning(more, cause):
    with pytest.warns(NormasWarning, match=rf"<text>:\d+: .*{cause}"):
        small(norms=edited(("% Gentle", f"{more}\n% Gentle")), steps=1)


# The counts are those of the first release: acts, violations, sanctions, wrongful ones, rebukes.
@pytest.mark.parametrize(
    ("settings", "counts"),
    [
        ({}, [406, 118, 115, 0, 75]),
        ({"perceiver": "noisy:miss=0.2,false_alarm=0.05"}, [406, 163, 157, 38, 71]),
        ({"miss": 0.2, "false_alarm": 0.1}, [409, 157, 159, 27, 93]),
        (
            {"authority": True, "perceiver": "noisy:miss=0.2,false_alarm=0.05"},
            [405, 219, 154, 0, 81],
        ),
        ({"metanorms": False, "conformity": 1}, [406, 174, 120, 0, 0]),
        ({"knowing": 0.7, "turnover": 0.02}, [400, 249, 71, 0, 128]),
    ],
)
def test_under_rules_with_no_effects_or_deadlines_a_seeded_run_repeats(settings, counts):
    norms = edited(("starts(scold", "%"), ("stops(praise", "%"), ("within(1),", ""))
    with pytest.warns(NormasWarning, match="rewards are paid only if reward_scale is set"):
        summary = small(norms=norms, seed=3, **settings).summary()
    names = "events", "violations", "sanctions", "wrongful_sanctions", "meta_sanctions"
    assert [summary[name] for name in names] == counts
