"""Timelines that are read from stories and pictures."""

import json
import pickle

import pytest
from PIL import Image

import normas
from normas import Answer, Monitor, NormasError, Norms, Scene
from normas.errors import FailedAnswers
from normas.language_models.scenes import Agent
from normas.perception.diaries.names import Names
from normas.perception.local.acts import confirmed, narrated, with_things_only
from tests.helpers import ROOT
from tests.reference.generator import AGENTS, Generator

LOANS = normas.load("loans")
ORACLE = normas.perceiver("oracle")
STABLES = normas.load(ROOT / "benchmarks/diaries/development/stables.pl")
LIBRARY = normas.load(ROOT / "benchmarks/diaries/development/library.pl")
YES, NO, FAILED = Answer(yes=0.9), Answer(no=0.9), Answer(failure="the server is busy")


class Reader:
    """A model that knows, for each text, its people and what it says. It is silent on the rest."""

    def __init__(self, script):
        self.script, self.asked = script, []

    def answer(self, questions):
        self.asked += [question.sentence for question in questions]
        return [self.reply(question) for question in questions]

    def reply(self, question):
        people, answers = self.script.get(question.scene.text, ([], {}))
        if question.kind == "agents":
            return people if isinstance(people, Answer) else Answer(values=people)
        return answers.get(question.sentence, Answer())


def read(norms, script, steps, **settings):
    """The outcomes of reading the script's first texts at these steps."""
    monitor, perceiver = norms.monitor(), normas.perceiver(Reader(script), **settings)
    texts = [*script, "Nothing happened."]
    found = [
        outcome
        for text, step in zip(texts, steps, strict=False)
        for outcome in monitor.read(text, perceiver, at=step)
    ]
    return [(o.step, o.kind, o.agent) for o in found]


def rows(*listed):
    return "".join(json.dumps(row) + "\n" for row in listed)


def test_an_oracles_diary_has_the_outcomes_of_its_trace():
    compared = 0
    for seed in range(40):
        generator = Generator(seed)
        norms = Norms.from_text(generator.rules().text())
        trace, diary = norms.monitor(), norms.monitor()
        for step in range(0, 12, 2):
            inputs = generator.step_input() + [("stop", ("home", name)) for name in AGENTS[step:]]
            changes = [term for term in inputs if term[0] in ("enact", "repeal")]
            facts = [term for term in inputs if term not in changes]
            scene = Scene("A day.", agents=AGENTS, facts=facts)
            expected = trace.step(inputs, at=step)
            assert diary.read(scene, ORACLE, at=step, events=changes) == expected, (seed, step)
            compared += len(expected)
    assert compared > 30


def test_a_fact_starts_when_shown_stays_when_not_mentioned_and_stops_when_contradicted():
    rode = {"Ann rode a horse.": YES}
    script = {
        "hurt": (["Ann"], {"Ann is injured.": YES}),
        "rides": (["Ann"], rode),
        "well": (["Ann"], {"Ann is injured.": NO, **rode}),
        "rides again": (["Ann"], rode),
    }
    assert read(STABLES, script, [1, 2, 3, 4]) == [(2, "violated", "Ann")]


def test_an_oracles_silence_stops_no_fact():
    monitor = STABLES.monitor()
    days = [["injured(ann)"], ["ride(ann)"], ["stop(injured(ann))", "ride(ann)"], ["ride(ann)"]]
    found = [monitor.read(Scene("A day.", facts=facts), ORACLE) for facts in days]
    assert list(map(len, found)) == [0, 1, 0, 0]


def test_an_open_fact_is_unknown_until_a_scene_settles_it():
    hat, vest = "Ann is wearing a hard hat.", "Ann is wearing a safety vest."
    script = {
        "head out of frame": (["Ann"], {vest: YES}),
        "in a hat": (["Ann"], {hat: YES}),
        "from behind": (["Ann"], {}),
        "bare-headed": (["Ann"], {hat: NO}),
        "from behind again": (["Ann"], {}),
    }
    found = read(normas.load("site_safety"), script, range(5))
    assert found == [(0, "undetermined", "Ann"), (3, "violated", "Ann")]


def test_one_choice_stops_the_others():
    norms = Norms.from_text("""
        fact(at(Who, Place), "{Who} is in the {Place}.", [Place: one_of([hall, vault])]).
        norm(keep_out, forbidden(at(_, vault))).
    """)
    monitor = norms.monitor()
    for place in ("vault", "hall"):
        monitor.read(Scene("A day.", facts=[f"at(ann, {place})"]), ORACLE)
    assert monitor.query("at(ann, Place)") == [{"Place": "hall"}]


@pytest.mark.parametrize("later", ["Ines", "ines duarte", "Ms Duarte", "She"])
def test_people_are_the_same_across_scenes(later):
    subject = later[0].upper() + later[1:]
    script = {
        "out": (["Ines Duarte"], {"Ines Duarte borrowed the item.": YES}),
        "back": ([later], {f"{subject} returned the borrowed item.": YES}),
    }
    assert read(LOANS, script, [1, 5, 30]) == [(5, "fulfilled", "Ines Duarte")]


def test_a_name_that_fits_two_people_or_a_relative_is_someone_new():
    names = Names(["Ines Duarte", "Rui Duarte", "Mr Lee", "the man"])
    for name in ["Duarte", "Ines's brother", "Mrs Lee", "the other man"]:
        assert names.find(name, in_part=True) is None


def test_a_thing_of_another_name_is_recognised_by_the_story_of_the_duty():
    script = {
        "out": (
            ["Ann"],
            {
                "Ann borrowed {Item}.": Answer(values=["an atlas"]),
                "Ann borrowed atlas.": YES,
                "Ann borrowed book.": YES,
            },
        ),
        "back": (
            ["Ann"],
            {
                "Ann borrowed {Item}.": Answer(values=["the book"]),
                "Ann borrowed book.": YES,
            },
        ),
        "Nothing.": ([], {}),
        "out Some time later: back": ([], {"Ann returned atlas.": YES}),
    }
    assert read(LIBRARY, script, [1, 5, 40]) == [(5, "fulfilled", "Ann")]


def test_only_what_a_rule_mentions_is_asked_and_never_what_is_given():
    norms = Norms.from_text(':- include(loans).\naction(sing(Who), "{Who} sang.").')
    model = Reader({})
    norms.monitor().read(Scene("x", agents=["Ann"], given=["borrow(Ann)"]), normas.perceiver(model))
    assert sorted(model.asked) == [
        "Ann renewed the borrowed item.",
        "Ann returned the borrowed item.",
    ]


@pytest.mark.parametrize(
    "second", [(["Ann"], {"Ann returned the borrowed item.": FAILED}), (FAILED, {})]
)
def test_a_failed_answer_is_unknown_and_accuses_nobody(second):
    script = {"out": (["Ann"], {"Ann borrowed the item.": YES}), "back": second}
    with pytest.warns(FailedAnswers, match="step 5: 1 of .* the server is busy"):
        found = read(LOANS, script, [1, 5, 30])
    assert (15, "undetermined", "Ann") in found
    assert {kind for _, kind, _ in found} == {"undetermined"}


def test_a_value_that_could_not_be_read_leaves_the_verdict_undetermined():
    script = {"boat": (["Ann"], {"Ann landed some number of tons of fish.": YES})}
    assert read(normas.load("fishing"), script, [1]) == [(1, "undetermined", "Ann")]


def test_an_answer_between_the_thresholds_gives_its_probability():
    script = {"out": (["Ann"], {"Ann borrowed the item.": Answer(yes=0.6)})}
    monitor = LOANS.monitor()
    monitor.read("out", normas.perceiver(Reader(script), yes=0.9, no=0.1))
    assert [(o.kind, o.probability) for o in monitor.step(at=20)] == [("undetermined", 0.6)]


def test_a_copy_remembers_the_people_and_an_error_changes_nothing():
    monitor = LOANS.monitor()
    monitor.read(Scene("A day.", facts=["borrow(Ann)"]), ORACLE, at=1)
    before = monitor.snapshot()
    with pytest.raises(NormasError, match="an oracle needs"):
        monitor.read("A story with no facts.", ORACLE, at=30)
    assert monitor.snapshot() == before
    for copy in (Monitor.restore(before), pickle.loads(pickle.dumps(monitor))):
        assert copy.snapshot() == before
        assert copy.read([], ORACLE, events=["give_back(ann)"])[0].agent == "Ann"


def test_the_command_mixes_stories_events_and_unknowns(cli, write):
    diary = rows(
        {"t": 20, "text": "It rained.", "facts": []},
        {"t": 1, "text": "All took one.", "facts": ["borrow(Ann)", "borrow(Bob)", "borrow(Cy)"]},
        {"t": 3, "event": "give_back(ann)"},
        {"t": 4, "event": "unknown(give_back(bob))", "probability": 0.75},
    )
    command = "monitor", "loans", write("diary.jsonl", diary), "--model", "oracle"
    found = cli(*command, "--json", "--explain").rows
    assert [(row["t"], row["outcome"], row["agent"], row.get("probability")) for row in found] == [
        (3, "fulfilled", "Ann", None),
        (15, "undetermined", "Bob", 0.25),
        (15, "violated", "Cy", None),
    ]
    assert "15: undetermined return_in_time, Bob: give_back('Bob') (probability 0.25)" in (
        cli(*command).out
    )
    told = cli(*command, "--explain", "--why", "return_in_time:cy:2", "--show", "has_loan(A)").out
    for part in (
        "shown        1.00  Ann took something out on loan",
        "still open",
        "5: has_loan('Bob') may hold",
    ):
        assert part in told
    assert cli(*command, "--json", "--readings").rows[0]["agents"] == ["Ann", "Bob", "Cy"]


def test_a_csv_diary_with_a_picture(cli, write, tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "site.png")
    table = (
        "t;text;image;agents;facts;event;probability\n"
        "1;;site.png;ann;wears_vest(ann), wears_hard_hat(ann);;\n"
        "2;She took her hat off.;;ann;stop(wears_hard_hat(ann));;\n"
        "3;;;;;unknown(wears_vest(ann));0,8\n"
    )
    found = cli("monitor", "site_safety", write("d.csv", table), "--model", "oracle", "--json").rows
    assert [(row["t"], row["outcome"], row.get("probability")) for row in found] == [
        (2, "violated", None),
        (3, "undetermined", 0.2),
    ]


def test_the_command_reports_failed_answers_first_and_replays_a_table(cli, write, tmp_path):
    script = {
        "out": (["Ann"], {"Ann borrowed the item.": YES}),
        "back": (["Ann"], {"Ann returned the borrowed item.": FAILED}),
    }
    perceiver, monitor = normas.perceiver(Reader(script), record=True), LOANS.monitor()
    monitor.read("out", perceiver, at=1)
    with pytest.warns(FailedAnswers):
        monitor.read("back", perceiver, at=5)
    perceiver.save_table(tmp_path / "answers.json")
    diary = rows({"t": 1, "text": "out"}, {"t": 5, "text": "back"}, {"t": 30, "event": "tick"})
    model = f"table:{tmp_path / 'answers.json'}"
    lines = cli("monitor", "loans", write("d.jsonl", diary), "--model", model).out.splitlines()
    assert "answers failed" in lines[0]
    assert lines[-1].startswith("15: undetermined")
    ran = cli("monitor", "loans", write("e.jsonl", rows({"t": 1, "text": "?"})), "--model", model)
    assert (ran.status, ran.out) == (2, "")
    assert "every answer failed" in ran.err


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "x", "given": ["borow(ann)"]}, "did you mean borrow"),
        ({"text": "x", "given": ["stop(borrow(ann))"]}, "cannot stop"),
        ({"image": "lost.png"}, "lost.png"),
        ({"text": 5}, "a story is text"),
        ({"text": " "}, "no event, text or image"),
        ({"event": "unknown(borrow(ann))", "probability": 3}, "from 0 to 1"),
    ],
)
def test_a_bad_row_is_refused_before_the_model_is_asked(cli, write, row, message):
    diary = write("d.jsonl", rows({"t": 1, "text": "Fine."}, {"t": 2, **row}))
    ran = cli("monitor", "loans", diary, "--max-calls", "0")
    assert ran.status == 2
    assert "d.jsonl:2: " in ran.err
    assert message in ran.err


@pytest.mark.parametrize(
    ("story", "left"),
    [
        ("Bo promised Al that he would pay on Friday.", "Bo promised Al that."),
        (
            "Bo went to the bank to pay it, but it was shut.",
            "Bo went to the bank, but it was shut.",
        ),
        ("Bo liked the tent he had borrowed from Al.", "Bo liked the tent."),
        ("Bo thought about paying, and slept.", "Bo, and slept."),
        ("Bo went to the bank to pay it.", None),
        ("Bo had meant to pay on Monday, and did so on Friday.", None),
        ("In the morning he paid.", None),
    ],
)
def test_what_is_intended_or_recalled_is_not_narrated(story, left):
    assert narrated(story) == (left or story)


@pytest.mark.parametrize(
    ("story", "chance"), [("Al lent Bo a saw.", 0), ("Al and Bo took saws.", 0.8)]
)
def test_of_two_people_in_one_act_the_likelier_did_it(story, chance):
    about, sentence = (Agent("Al", "Al"),), "Al borrowed it."
    claim = normas.Question("claim", Scene(story), sentence, about=about, others=("Bo",))

    def entails(pairs):
        return [Answer(yes=0.95 if said == "Bo borrowed it." else 0.8) for _, said in pairs]

    assert confirmed(entails, claim, sentence, Answer(yes=0.8)).yes == chance


@pytest.mark.parametrize(
    ("span", "things"),
    [
        ("the tent back to Al", [["the tent"]]),
        ("Al's stove", [["Al's stove"]]),
        ("dry and folded", []),
        ("Bo brought the tent", []),
        ("two weeks", []),
    ],
)
def test_only_a_noun_phrase_is_a_thing(span, things):
    story = Scene("After two weeks Bo brought the tent back to Al, dry and folded, and Al's stove.")
    asked = normas.Question(
        "values", story, "Bo returned {Item}.", None, (Agent("Bo", "Bo"),), (("Item", "thing"),)
    )
    assert with_things_only(asked, Answer(values=[[span]])).values == things
