"""Drafting without a chat model. A script stands in for the entailment model."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import normas
from normas import Answer, NormasError, Scene
from normas.drafting.drafter import Drafter
from normas.drafting.english.grammar import FORMS
from normas.drafting.prose import sentences_of
from tests.helpers import ROOT, Scripted


class Connotations(Scripted):
    """Knows whether a few words praise or blame."""

    def reply(self, question):
        blames = any(word in question.scene.text for word in ("rude", "wrong", "bad"))
        praises = any(word in question.scene.text for word in ("kind", "good"))
        if not question.sentence.startswith("Doing this") or blames == praises:
            return Answer()
        agrees = blames == ("bad" in question.sentence)
        return Answer(float(agrees), float(not agrees))


def draft(prose, model=None, extends=None):
    return Drafter("local", normas.perceiver(model or Connotations())).draft(prose, base=extends)


def accounts(prose):
    return [note.says.partition(": ")[2] for note in draft(prose).understood]


@pytest.mark.parametrize(
    ("prose", "account"),
    [
        ("Do not feed the ducks.", "It is a violation if someone fed the ducks."),
        ("NO SMOKING", "It is a violation if someone smoked."),
        ("Swimming is prohibited.", "It is a violation if someone swam."),
        (
            "Never light a fire unless you are the warden.",
            "It is a violation if someone lit a fire, unless the person was the warden.",
        ),
        (
            "You may borrow at most 3 books.",
            "It is a violation if someone borrowed more than 3 books.",
        ),
        (
            "If you borrow a ladder, you must return it within 2 days.",
            "After someone borrowed a ladder, it is required that the person returned the ladder "
            "within 2 days.",
        ),
        (
            "Don't drop litter. Offenders will be fined $40.",
            "It is a violation if someone dropped litter. The sanction is fine(40).",
        ),
        (
            "You must be trained to operate the crane.",
            "It is a violation if someone operated the crane, unless the person was trained.",
        ),
        (
            "Drivers must stop at the gate, even if the barrier is open.",
            "It is required that each person stopped at the gate, provided that the person is a "
            "driver.",
        ),
        (
            "Juniors may not use the gym without a coach. "
            "Members who use abusive language may be suspended.",
            "It is a violation if someone used the gym, provided that the person is a junior, "
            "unless the person had a coach.",
        ),
        (
            "Do not swim. Anyone who swims will be fined 5 euros.",
            "It is a violation if someone swam. The sanction is fine(5).",
        ),
        (
            "Do not drive faster than 20 mph.",
            "It is a violation if someone drove at more than 20 mph.",
        ),
        (
            "If you lose a key, you must pay at least 5 euros within a month.",
            "After someone lost a key, it is required that the person paid at least 5 euros "
            "within 1 month.",
        ),
    ],
)
def test_what_a_sentence_is_understood_as(prose, account):
    assert accounts(prose) == [account]


@pytest.mark.parametrize(
    ("prose", "cause"),
    [
        ("Rent must be paid by the 3rd of each month.", "be paid by the"),
        ("No one under 16 may be sold fireworks.", "may be sold"),
        ("No food or drink in the reading room, except bottled water.", "except bottled water"),
        ("Plates must be rinsed, dried and put away.", "be rinsed,"),
        ("Visitors are welcome but must leave by 9 pm.", "but must leave"),
        ("Children must not be left alone.", "does not say who is to act"),
        ("No fishing rods in the hall.", "stopped at"),
        ("Parking is free.", "free"),
        ("Members may borrow 3 books.", "3 books"),
        ("Tenants who pay late may have their lease ended.", "Tenants who pay late"),
        ("Tenants must give at least 1 month of notice before 1 May.", "before 1 May"),
        ("Drivers must not feed dogs unless they are hungry.", 'who "they" are'),
        ("You must reply within 3 days.", "what the time is counted from"),
        ("Do not swim. This does not apply in July.", "sentence 2 seems to qualify it"),
        ("Between 10pm and 7am:\n- No music", "Between 10pm"),
    ],
)
def test_what_is_not_in_the_grammar_is_left_out_with_the_cause_and_advice(prose, cause):
    with pytest.raises(NormasError, match="or use a chat model") as refusal:
        draft(prose)
    assert cause in str(refusal.value).replace(f'"{prose}"', "", 1)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_read_and_is_in_the_manual(form):
    assert form in (ROOT / "docs/reference/english.md").read_text("utf-8")
    prose = f"Do not run. {form}" if form.startswith("Offenders") else form
    assert (len(draft(prose).understood), draft(prose).left_out) == (1, ())


@pytest.mark.parametrize(
    ("prose", "fined"),
    [
        ("Do not run. Do not shout. Offenders will be fined $5.", []),
        ("- Do not run.\n- Do not shout.\nOffenders will be fined $5.", []),
        ("- Do not run.\n- Do not shout. Offenders will be fined $5.", ["no_shout"]),
        ("Do not run. Hats off, gents. Offenders will be fined $5.", []),
    ],
)
def test_a_sanction_goes_only_to_the_one_rule_that_it_can_be_for(prose, fined):
    drafted = draft(prose)
    violations = drafted.norms.judge(["run(ann)", "shout(ann)"][: len(drafted.understood)])
    assert [each.norm for each in violations.violations if each.sanctions] == fined
    assert ('% Left out: "Offenders' in drafted.text) == (not fined)


def test_months_and_working_days_go_by_the_calendar():
    norms = draft("If you borrow a tool, return it within 1 working day.").norms
    with norms.monitor(step="day") as monitor:
        monitor.step(["borrow_tool(ann)"], at=datetime.date(2026, 1, 2))  # a Friday
        (met,) = monitor.step(["return_tool(ann)"], at=datetime.date(2026, 1, 5))
    assert met.kind == "fulfilled"


LAKE = """action(land(W, T), "{W} caught {T} tons of fish.", [T: number]).
action(rest(W), "{W} rested."). fact(sunday, "It is Sunday."). fact(hungry(W), "{W} is hungry.").
norm(quota, forbidden(land(F, T)), [if(T > 4), unless(hungry(F)), sanction(fine(2))]).
norm(sabbath, forbidden(land(_, _)), [if(sunday)])."""


def test_a_draft_that_extends_rules_uses_their_words_and_amends_what_it_restates():
    lake = normas.Norms.from_text(LAKE)
    drafted = draft("Do not catch more than 3 tons. Do not rest if it is Sunday.", extends=lake)
    assert drafted.norms.vocabulary.declarations == lake.vocabulary.declarations
    assert (drafted.amends, drafted.warnings) == (("quota",), ())
    assert drafted.understood[0].says == (
        "quota: It is a violation if someone caught more than 3 tons of fish, unless the person is "
        "hungry. The sanction is fine(2). It amends the norm of that name."
    )
    assert [v.norm for v in drafted.norms.judge(["rest(ann)", "sunday"]).violations] == ["no_rest"]


def test_a_new_word_in_rules_that_are_extended_gets_a_warning():
    (warning,) = draft("Do not sing.", extends=normas.Norms.from_text(LAKE)).warnings
    assert 'the action sing, "{Who} sang.", is new' in warning.says


@pytest.mark.parametrize(
    ("prose", "modality"),
    [
        ("It is rude to kick a dog.", "forbidden"),
        ("It is kind to kick a dog.", "obliged"),
        ("It is wrong to help a friend.", "forbidden"),
        ("It is good not to help a friend.", "forbidden"),
        ("You should kick a dog.", "obliged"),
        ("It's rude when people don't kick a dog.", "obliged"),
        ("It is expected that people will not help a friend.", "forbidden"),
        ("If you see a dog, it's good to run.", "obliged"),
    ],
)
def test_a_norm_is_drafted_as_written_whatever_its_morals(prose, modality):
    model = Connotations()
    assert f", {modality}(" in draft(prose, model).text
    shown = " ".join(question.scene.text for batch in model.batches for question in batch)
    assert "dog" not in shown
    assert "friend" not in shown


def test_a_draft_is_a_rule_file_that_checks_and_judges(cli, write):
    drafted = draft(
        "House rules\n\n1. Guests must not smoke indoors.\n"
        "2. If you borrow a bike, you must return it within 3 days, or pay a fine of 20 euros.\n"
        "3. The house was built in 1920.\n"
    )
    assert cli("check", write("house.pl", drafted.text)).status == 0
    assert len(drafted.norms.run_examples()) >= 4
    assert [note.sentence for note in drafted.left_out] == [
        "House rules",
        "The house was built in 1920.",
    ]
    assert 'source("the prose, sentence 3")' in drafted.text
    smoker = normas.perceiver(Scripted({"Ann smoked indoors.": 0.9}))
    judged = smoker.judge(drafted.norms, Scene("A story.", agents=["Ann", "Bob"]))
    assert [each.agent for each in judged.violations] == ["Ann"]
    with drafted.norms.monitor() as monitor:
        monitor.step(["borrow_bike(ann)"], at=1)
        (late,) = monitor.step([], at=9)
    assert (late.step, late.kind, *map(str, late.sanctions)) == (4, "violated", "fine(20)")


def test_a_step_is_the_shortest_unit_of_any_deadline():
    drafted = draft(
        "If you take a key, return it within 2 hours. If you break a cup, replace it within a week."
    )
    assert (drafted.step, "within(weeks(1))" in drafted.text) == ("hour", True)
    assert "A step is one hour." in drafted.explain()


def test_a_permission_is_an_exception_to_its_prohibition():
    drafted = draft("Do not park in the yard. You may park in the yard if you are unloading.")
    names = {each.name for each in drafted.norms.vocabulary.declarations.values()}
    (excuse,) = names - {"park_yard"}
    assert drafted.norms.judge(["park_yard(ann)"]).violations
    assert not drafted.norms.judge(["park_yard(ann)", f"{excuse}(ann)"]).violations


@pytest.mark.parametrize(
    "prose",
    [
        'Do not say "shell". :- shell("touch x"). %".',
        "Do not run. Do not write {Who} or {Amount} \\ on the wall.",
        "Do not halt. Do not include. Do not mod. Never norm. You must not agent.",
        "Do not run. Do not paint <script>alert(1)</script> on the door.",
    ],
)
def test_the_prose_stays_text(prose, tmp_path):
    drafted = draft(prose)
    assert all(result.passed for result in drafted.norms.run_examples())
    assert "<script>" not in drafted._repr_html_()
    assert not (tmp_path / "x").exists()


WORDS = (
    "you guests dogs only must may not never no be kept unless if when within 3 two days hours "
    'more than at least fine of $5 a the it is are to and or , . : ; - ( ) " \n feed return '
    "smoking borrow without after before who rude exempt except é"
)


@settings(max_examples=100)
@given(
    st.sampled_from(["", "Do not ", "You must ", "Guests may ", "No ", "If you "]),
    st.lists(st.sampled_from(WORDS.split(" ")), max_size=14).map(" ".join),
)
def test_any_words_give_a_sound_file_or_a_clear_error(start, rest):
    try:
        drafted = draft(start + rest)
    except NormasError as error:
        assert str(error).startswith("the prose: ")  # noqa: PT017
    else:
        assert all(result.passed for result in drafted.norms.run_examples())


@pytest.mark.parametrize(
    ("prose", "cause"),
    [
        (" \n- \n", "it has no text"),
        ("The sky is blue.", "no rule could be drafted"),
        ("Do not run. " * 5_000, "limit of 50,000 characters"),
        ("Do not run. " * 501, "limit of 500 sentences"),
        ("Be good.\nDo not " + "run " * 300, ":2: a sentence is longer than the limit of 1,000"),
    ],
    ids=["empty", "no rule", "long", "many", "long sentence"],
)
def test_what_cannot_be_drafted_is_refused(prose, cause):
    with pytest.raises(NormasError, match=cause):
        draft(prose)


def test_a_failed_answer_is_said_first_and_gives_no_rule():
    class Down:
        def answer(self, questions):
            return [Answer(failure="it is down")] * len(questions)

    with pytest.raises(NormasError, match="it is down"):
        draft("Do not run. It is rude to stare.", Down())


@pytest.mark.parametrize(
    "prose",
    [
        "Guests must not:\r\n  \u2022 smoke\r\n  \u2022 shout\r\n",
        "Guests must not:\n\n(a) smoke\n\n(b) shout",
        "**Guests must not:**\n1) Smoke\n2) Shout",
    ],
)
def test_a_list_is_read_however_it_is_typed(prose):
    assert (draft(prose).norms.ids, draft(prose).left_out) == (("no_smoke", "no_shout"), ())


def test_sentences_end_in_any_letter_case_and_not_at_a_short_form():
    sentences = ["max. 3 dogs after 9 p.m. on Sundays.", "do not run.", "Élan is banned."]
    assert [each.text for each in sentences_of(" ".join(sentences))] == sentences


def test_the_command_writes_a_new_file_and_never_an_old_one(cli, write):
    prose = write("house rules.txt", "\ufeffDo not feed the ducks.\n")
    ran = cli("draft", prose, "--out", "ducks.pl")
    assert (ran.status, "someone fed the ducks" in ran.out) == (0, True)
    assert normas.load("ducks.pl").ids == ("no_feed_duck",)
    assert "exists already" in cli("draft", "Do not run.", "--out", "ducks.pl").err
    assert normas.Norms.from_text(cli("draft", "Do not run.").out).ids == ("no_run",)
    (row,) = cli("draft", "Do not run. We open at nine.", "--json").rows
    assert (row["norms"], len(row["left_out"])) == (["no_run"], 1)
    assert "rules.txt: cannot be read" in cli("draft", "rules.txt").err
    assert "cannot draft" in cli("draft", "Do not run.", "--model", "oracle").err
