"""Input that is allowed, and would give a misleading study without a word."""

import json
from pathlib import Path

import pytest

import normas
from normas import Answer, NormasError
from normas.errors import NormasWarning
from normas.experiments.calibrate import assess
from tests.helpers import SHOP, Scripted, completion, rules

TIDY = 'action(litter(W), "{W} littered."). norm(tidy, forbidden(litter(_))).'
GUILTY = {"id": "bad", "text": "Ann dropped a can.", "facts": ["litter('Ann')"]}
INNOCENT = {"id": "good", "text": "Ann sat down.", "facts": []}


def town(**settings):
    return normas.Town(perceiver="oracle", residents=10, steps=2, seed=0, **settings)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"quorum": 4}, "quorum=4 is more than witnesses=3"),
        (
            {"silence": "saw(Witness, Actor), silent(Witness), standng(Witness)"},
            "does not declare standng/1; did you mean standing/1",
        ),
        ({"silence": "saw(Witness, Actor)"}, "metanorms has no effect"),
    ],
)
def test_a_setting_that_can_do_nothing(settings, cause):
    with pytest.warns(NormasWarning, match=cause):
        town(**settings)


def test_a_missing_meta_norm_is_remarked_on_only_if_one_is_asked_for():
    norms = normas.Norms.from_text(TIDY)
    town(norms=norms)
    with pytest.warns(NormasWarning, match="metanorms has no effect"):
        town(norms=norms, metanorms=True)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"facts": ["saw('Bob', 'Ann')", "litter('Ann')"]}, ":1: Bob is taken for the actor"),
        ({"facts": ["litter('Anne')"]}, ":1: the facts name Anne.*did you mean Ann"),
        ({"facts": ["litter(anne)"], "agents": ["Ann"]}, "name anne.*did you mean Ann"),
    ],
)
def test_a_scene_whose_people_are_in_doubt(write, row, cause):
    rows = [GUILTY | row, GUILTY | {"id": "plain"}, INNOCENT]
    with pytest.warns(NormasWarning, match=cause):
        town(scenes=write("scenes.jsonl", rows))


@pytest.mark.filterwarnings("always::normas.errors.NormasWarning")
def test_a_sweep_warns_once_in_plain_words_and_shows_settings_as_given(cli):
    small = ["--model=oracle", "--set=steps=2", "--set=residents=10", "--runs=3"]
    ran = cli("sweep", "town", "--vary=quorum=none,4", *small)
    assert ran.err.count("warning: quorum=4") == 1
    assert {line.split()[0] for line in ran.out.splitlines()} == {"quorum", "none", "4"}
    assert "missed_rate" in ran.out


def test_calibration_counts_false_accusations_in_scenes_without_facts(write):
    scenes = normas.read_scenes(write("scenes.jsonl", [GUILTY, INNOCENT]))
    norms = normas.Norms.from_text(TIDY)
    verdicts = assess(norms, scenes, normas.perceiver(Scripted({"Ann littered.": 0.9}))).verdicts
    assert str(verdicts.false_accusations).startswith("1/1")
    assert verdicts.mistakes == [
        {"scene": "good", "agent": "Ann", "missed": [], "accused": ["tidy"], "undetermined": []}
    ]
    with pytest.warns(NormasWarning, match=":2: nobody is listed or found"):
        assess(norms, scenes, normas.perceiver("oracle"))


def test_calibration_says_when_it_would_do_harm(cli, write):
    """Few are guilty and the model is never sure, so the fit learns to acquit everyone."""

    class Hesitant(Scripted):
        def reply(self, question):
            return Answer(yes=0.501 if "can" in question.scene.text else 0.499)

    rows = [(GUILTY if n < 5 else INNOCENT) | {"id": n, "agents": ["Ann"]} for n in range(30)]
    rows = [row | {"text": f"{row['text']} {row['id']}"} for row in rows]
    eye = normas.perceiver(Hesitant(), record=True)
    eye.judge_all(normas.load(write("r.pl", TIDY)), normas.read_scenes(write("s.jsonl", rows)))
    eye.save_table("table.json")
    ran = cli("calibrate", "r.pl", "--scenes=s.jsonl", "--model=table:table.json", "--out=fit")
    assert "Agents judged rightly: 30/30" in ran.out
    assert "Calibrated on other scenes: 25/30" in ran.out
    assert "Do without it" in ran.err
    assert len(json.loads(Path("fit/assessment.json").read_text())["calibrated"]["mistakes"]) == 5


def test_a_sweep_takes_the_perceiver_options_and_a_preview_is_exact(cli, write, server):
    server.respond = lambda request: completion(
        '{"answer":"yes"}', rivals={"yes": 0.7, "no": 0.3}, read=len(str(request))
    )
    write("r.pl", TIDY)
    write("s.jsonl", [GUILTY, INNOCENT])
    common = ["town", "--norms=r.pl", "--set=scenes=s.jsonl", "--set=steps=5", "--json"]
    assert cli("run", *common, "--model=openai:stub", "--preview").rows[0]["new_if_all_no"] == 2
    assert "needs --model" in cli("sweep", *common, "--yes-from=0.9").err

    def sanctions(*flags):
        rows = cli("sweep", *common, "--model=openai:stub", "--ask=each", "--runs=1", *flags).rows
        return next(row["mean"] for row in rows if row["measure"] == "sanctions")

    assert sanctions() > 0
    assert sanctions("--yes-from=0.9", "--offline", "--out=strict") == 0
    assert normas.Results("strict").manifest["about"]["perceivers"][0]["thresholds"]["yes"] == 0.9


def test_a_benchmark_says_when_a_method_never_changes_its_answer(write):
    rows = [GUILTY | {"facts": ["litter('Ann')", "outside('Ann')"]}, INNOCENT]
    done = normas.bench(rules(SHOP), data=write("s.jsonl", rows), model=Scripted())
    assert [note.split()[2] for note in done.notes if "same answer" in note] == ["hybrid", "direct"]
    assert "direct gave every item the same answer" in done.report.read_text()


def test_a_header_that_lacks_one_column_is_told_which(write):
    with pytest.raises(NormasError, match=r"s\.csv:2: .*this row lacks text or image"):
        normas.read_scenes(write("s.csv", "My scenes\nid,story\n1,Ann sat.\n"))
