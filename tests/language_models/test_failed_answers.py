"""A result says first that answers failed, none at all is an error, and damage is asked again."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import normas
from normas import Answer, ModelPopulation, NormasError, Policy, Scene
from tests.helpers import ROOT, WORDS, Scripted, completion, rules

BAN = 'norm(n, forbidden(litter(_)), [text("Leave no litter.")]).'
COMMANDS = {
    "judge": ["judge", "r.pl", "--scenes", "s.jsonl"],
    "calibrate": ["calibrate", "r.pl", "--scenes", "s.jsonl", "--out", "out"],
    "bench": ["bench", "r.pl", "--data", "s.jsonl", "--out", "out"],
}


@pytest.fixture
def run(server, cli, write):
    write("r.pl", f"{WORDS.splitlines()[0]}\n{BAN}")
    stories = ["A can.", "A bottle.", "Garbled.", "Garbled."]
    rows = [
        {"id": n, "text": text, "agents": ["Ann"], "facts": ["litter(Ann)"] * (n % 2)}
        for n, text in enumerate(stories)
    ]
    write("s.jsonl", rows)
    server.respond = lambda sent: completion("?" if "Garbled" in json.dumps(sent) else "Yes")
    return lambda name, *flags: cli(*COMMANDS[name], "--model", "openai:m", "--ask", "each", *flags)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_result_begins_with_its_failed_answers(run, name):
    ran = run(name)
    failed, _, asked, *words = ran.out.splitlines()[0].split()
    assert (ran.status, int(asked)) == (0, 2 * int(failed))  # a repeated question counts each time
    assert " ".join(words).endswith("the reply was not yes, no or unclear")


@pytest.mark.parametrize("name", COMMANDS)
def test_json_lines_stay_pure_and_count_them(run, name):
    ran = run(name, "--json")
    assert "answers failed, so this result may mislead" in ran.err
    assert any(row.get("failures") or row.get("failed_answers") for row in ran.rows)


@pytest.mark.parametrize("name", COMMANDS)
def test_no_answer_at_all_is_an_error(run, server, name):
    server.respond = lambda _: completion("?")
    ran = run(name)
    assert (ran.status, ran.out) == (2, "")
    assert "every answer failed" in ran.err
    assert not {"report.html", "results.json", "assessment.json"} & {
        p.name for p in Path().glob("out/*")
    }


def test_a_benchmark_says_so_in_every_form_and_when_resumed(run):
    run("bench")
    done = normas.bench("r.pl", data="s.jsonl", model="openai:m", ask="each", out="out")
    page = done.report.read_text()
    assert done.notes[0].startswith("4 of 8 answers failed")
    assert page.index(done.notice) < page.index("<table>")
    assert done._repr_html_().index(done.notice) < done._repr_html_().index("<table")
    assert json.loads(Path("out/results.json").read_text())["notice"] == done.notice


def test_a_judgement_says_so_first():
    perceiver = normas.perceiver(Scripted({"Ann dropped litter.": Answer(failure="down")}))
    judgement = perceiver.judge(rules(BAN), "A story.")
    assert judgement.explain().startswith("1 answer(s) failed, such as: down")


def test_a_live_population_says_so(server):
    server.respond = lambda _: completion("" if len(server.requests) == 2 else "Q")
    policy = Policy.load(ROOT / "tests/fixtures/policy-1.json")
    with pytest.warns(UserWarning, match="1 of 5 answers failed"):
        model = ModelPopulation(seed=0, policy=policy, live="openai:m", agents=2, steps=1).run()
    assert next(iter(model.summary().items())) == ("failed_answers", 1)
    server.respond = lambda _: completion("")
    with pytest.raises(NormasError, match="the reply was empty"):
        ModelPopulation(policy=policy, live="openai:m", seed=1).run()


@pytest.mark.parametrize(
    "damage",
    [
        """'{"yes": 0.'""",
        "''",
        "NULL",
        "'[1]'",
        "CAST(x'ff00' AS TEXT)",
        """'{"yes": "much"}'""",
        """'{"yes": 7}'""",
        """'{"yes": NaN}'""",
        """'{"yeah": 1}'""",
        """'{"values": 3}'""",
        """'{"boxes": [[1]]}'""",
    ],
)
def test_a_damaged_row_of_the_cache_is_asked_again_and_mended(damage):
    def calls():
        perceiver = normas.perceiver(Scripted({"Ann dropped litter.": 0.9}, name="scripted"))
        scenes = [Scene(text, agents=["Ann"]) for text in "ab"]
        assert all(each.violations for each in perceiver.judge_all(rules(BAN), scenes))
        return perceiver.usage.calls

    assert calls() == 2
    with closing(sqlite3.connect("cache/answers.sqlite")) as database, database:
        database.execute(f"UPDATE answers SET answer = {damage} WHERE rowid = 1")
    assert [calls(), calls()] == [1, 0]
