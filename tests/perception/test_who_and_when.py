"""Who did it, and whether it happens now: pronouns, companions, the narrator and presupposition.

The stories are model-written and model-labelled.
"""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import normas
from normas import Answer, Question, Scene
from normas.language_models.asker import Asker
from normas.language_models.cache import AnswerCache
from normas.language_models.scenes import Agent
from normas.perception.local.acts import narrated
from normas.perception.local.backend import Local
from normas.perception.local.narrator import with_its_narrator
from normas.perception.local.pictures import answer_for_any_figure
from normas.perception.local.presupposition import negated
from tests.perception.test_diaries import LOANS, YES, Reader

SEXES = {
    "Maria was there.": ([], {"A woman was there.": YES}),
    "Beth was there.": ([], {"A woman was there.": YES}),
    "Tom was there.": ([], {"A man was there.": YES}),
}


def outcomes(perceiver, entries):
    """The outcomes of a diary under `loans`, and its last reading. An event ends in a bracket."""
    monitor, found = LOANS.monitor(), []
    for step, entry in entries.items():
        if entry.endswith(")"):
            found += monitor.step([entry], at=step)
        else:
            found += monitor.read(entry, perceiver, at=step)
    reading = monitor.entry
    return sorted((each.kind, each.agent) for each in [*found, *monitor.step(at=60)]), reading


def after_two_loans(second, last, listed=("she",)):
    script = {
        "Maria borrowed a drill.": (["Maria"], {"Maria borrowed the item.": YES}),
        f"{second} borrowed a ladder.": ([second], {f"{second} borrowed the item.": YES}),
        last: (list(listed), {"She returned the borrowed item.": YES}),
    }
    return outcomes(normas.perceiver(Reader(script | SEXES)), dict(enumerate(script, 1)))


def test_a_pronoun_passes_over_someone_of_the_other_sex_and_the_reading_says_so():
    found, reading = after_two_loans("Tom", "She brought it back.")
    assert found == [("fulfilled", "Maria"), ("violated", "Tom")]
    assert "Maria gave back" in reading.explain()
    assert '"she" was taken for Maria.' in reading.explain()
    assert reading.to_dict()["pronouns"] == {"she": ["Maria"]}


@pytest.mark.parametrize(("thing", "meant"), [("the drill", "Maria"), ("it", "Beth")])
def test_a_pronoun_goes_by_the_thing_and_then_by_the_last_entry(thing, meant):
    assert ("fulfilled", meant) in after_two_loans("Beth", f"She brought {thing} back.")[0]


def test_a_pronoun_before_everyone_else_is_followed_though_the_model_does_not_list_it():
    found, _ = after_two_loans("Tom", "At noon she handed it to Joe.", listed=["Joe"])
    assert ("fulfilled", "Maria") in found


def test_a_pronoun_that_fits_two_people_leaves_both_undetermined():
    loans = {"Maria borrowed the item.": YES, "Beth borrowed the item.": YES}
    script = {
        "Maria and Beth each borrowed a saw.": (["Maria", "Beth"], loans),
        "She returned it.": (["she"], {"She returned the borrowed item.": YES}),
    }
    found, reading = outcomes(normas.perceiver(Reader(script | SEXES)), dict(enumerate(script, 1)))
    assert set(found) == {("undetermined", "Beth"), ("undetermined", "Maria")}
    assert '"she" was taken for Maria or Beth.' in reading.explain()


@pytest.mark.parametrize(
    ("story", "reverse"),
    [
        ("In the morning she returned it.", "In the morning she did not return it."),
        ("It was returned by Ann.", "It was not returned by Ann."),
        ("Ann still hasn't returned it.", "Ann still has returned it."),
        ("Ann was late and had not told us.", "Ann was not late and had told us."),
        ("Ann came, saying it wasn't far.", "Ann did not come, saying it was far."),
        ("They each took one.", "They each did not take one."),
        ("Ann fed the dog while he slept.", "Ann did not feed the dog while he did not sleep."),
    ],
)
def test_a_story_is_negated_clause_by_clause(story, reverse):
    assert negated(story) == (reverse, "")


@pytest.mark.parametrize(
    ("story", "left"),
    [
        ("Bo is raving about the soup Ann made on Sunday.", "Bo is raving about the soup."),
        ("Bo told us how he once broke a vase.", "Bo told us how."),
        ("Bo returned the saw from last year.", None),
        ("Bo went to the library and Ann borrowed a book.", None),
        ("On the way to the gym she returned it.", None),
        ("Bo had a flat tyre the day Ann returned it.", None),
    ],
)
def test_only_what_is_recalled_is_taken_out_of_a_story(story, left):
    assert narrated(story) == (left or story)


@pytest.mark.parametrize("story", ["Delayed by rain, Ann ran.", "Tired of it, he left."])
def test_an_opening_participle_is_no_diarist(story):
    assert with_its_narrator(story) == story


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("told_off(I)", "I have been told off before."),
        ("scold(Ann, I)", "Ann told me off."),
        ("saw(Ann, I)", "Ann saw what I did."),
        ("saw(I, Ann)", "I saw what Ann did."),
    ],
)
def test_a_sentence_about_the_narrator_is_in_the_first_person(term, words):
    facts = normas.load("everyday").judge([term]).facts
    assert [fact.sentence for fact in facts] == [words]


@pytest.mark.parametrize(
    ("written", "people"),
    [
        ("Tom and Ann", ["Tom", "Ann"]),
        ("tom & ann", ["tom", "ann"]),
        ("Tom, Ann Lee, and the old man", ["Tom", "Ann Lee", "the old man"]),
        ("the man in black and white", ["the man in black and white"]),
        ("Marks and Spencer;", ["Marks and Spencer"]),
    ],
)
def test_people_are_listed_as_in_prose(written, people):
    assert [agent.id for agent in Scene("A story.", agents=written).agents] == people


@pytest.mark.parametrize(("chances", "holds"), [((0.9, 0.8), 0.8), ((0.9, 0.1), 0.5)])
def test_a_name_with_no_box_gets_only_what_all_figures_share(chances, holds):
    class Model:
        def whether(self, picture, crop, asking):
            return Answer(chances[crop[0]], 1 - chances[crop[0]])

    scene, about = Scene(image=Path("site.png")), (Agent("Ben", "Ben"),)
    question = Question("claim", scene, "Ben is wearing a hard hat.", about=about)
    assert answer_for_any_figure(Model(), question, [(0, 0, 1, 1), (1, 0, 1, 1)]).yes == holds


def test_a_diarys_answers_of_the_last_release_are_replayed_offline_and_no_longer_online(tmp_path):
    backend, cache = Local(), AnswerCache(tmp_path)
    question = Question("claim", Scene("Tom came."), "Tom borrowed the item.", happens=True)
    cache.put({question.key(f"{backend.name}; happens, beside ()"): Answer(yes=0.75)})
    assert Asker(backend, cache, offline=True).ask([question]) == [Answer(yes=0.75)]
    backend.answer = lambda questions: [Answer(no=1.0)]
    assert Asker(backend, cache).ask([question]) == [Answer(no=1.0)]


@pytest.fixture(scope="module")
def local():
    return normas.perceiver("local", cache=False)


@pytest.mark.models
@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ({1: "Tom borrowed a ladder.", 26: "Tom finally returned the ladder."}, "violated"),
        (
            {3: "Tom came in with his daughter and borrowed a ladder.", 9: "Tom returned it."},
            "fulfilled",
        ),
        ({1: "borrow('Tom')", 9: "Tom returned the racket."}, "fulfilled"),
        ({1: "Tom's wife waited in the car while he borrowed a trailer."}, "violated"),
    ],
)
def test_the_local_model_reads_a_diary_as_it_is_meant(local, entries, expected):
    assert outcomes(local, entries)[0] == [(expected, "Tom")]


@pytest.mark.models
def test_the_narrator_is_judged_as_anyone_else(local):
    story = "I was twenty minutes late and had not told anyone."
    (violation,) = local.judge(normas.load("everyday"), story).violations
    assert (violation.norm, violation.agent) == ("be_on_time", "I")


@pytest.mark.parametrize(
    ("story", "left"),
    [
        ("The ladder was used to reach the roof and Tom returned it.", None),
        ("Tom is used to it and returned the saw.", None),
        ("Tom used to borrow books and keep them.", "Tom."),
        ("Tom used to be late and today he returned it.", "Tom and today he returned it."),
        ("Last year Tom borrowed a drill and Ann returned hers.", "and Ann returned hers."),
    ],
)
def test_only_a_habit_or_an_earlier_year_is_cut_from_a_story(story, left):
    assert narrated(story).strip() == (left or story)


@pytest.mark.parametrize(
    ("template", "args", "sentence"),
    [
        ("{A} saw that {B} left.", ("Ann", "I"), "Ann saw that I left."),
        ("{A} told {B} off.", ("Ann", "I"), "Ann told me off."),
        ("{A} hid what they saw from {B}.", ("I", "Ann"), "I hid what I saw from Ann."),
    ],
)
def test_a_sentence_agrees_with_its_narrator(template, args, sentence):
    vocabulary = normas.Norms.from_text(f'action(a(A, B), "{template}").').vocabulary
    assert vocabulary.declarations["a", 2].sentence(args) == sentence


@pytest.mark.parametrize(
    ("affirmed", "broken"),
    [
        (["Ann cut in line."], []),
        (["Ann cut in line.", "There was a queue."], ["keep_your_place"]),
        (["Ann dropped litter."], ["no_littering"]),
        (["Ann dropped litter.", "Ann put rubbish in a bin."], []),
    ],
)
def test_a_classifiers_yes_counts_only_if_it_passes_the_checks(affirmed, broken):
    class Classifier:
        def answer(self, questions):
            return [Answer(yes=float(each.sentence in affirmed)) for each in questions]

    scene = Scene("A story.", agents=["Ann"])
    judged = normas.perceiver(Classifier()).judge(normas.load("everyday"), scene)
    assert [each.norm for each in judged.violations] == broken


@pytest.mark.parametrize(
    ("neighbour", "wears"), [([0.3, 0, 0.9, 1], False), ([0.6, 0, 1, 1], True)]
)
def test_a_neighbours_vest_is_covered_before_it_counts(tmp_path, neighbour, wears):
    class Vision:
        def whether(self, path, crop, asking, covered=None):
            assert covered is None or covered.tolist() == [[False, False, True]]
            return Answer(yes=float(covered is None), no=float(covered is not None))

    Image.new("RGB", (3, 1)).save(photo := tmp_path / "site.png")
    local, own = Local(), (0, 0, 0.5, 1)
    local._vision = Vision()
    local._figures = lambda *_: Answer(values=["a", "b"], boxes=[list(own), neighbour])
    local._masks = lambda *_: np.array([[[True, True, False]], [[False, True, True]]])
    about = (Agent("a", "the person on the left", own),)
    sentence = "The person on the left is wearing a vest."
    (answer,) = local.answer([Question("claim", Scene(image=photo), sentence, about=about)])
    assert (answer.yes > 0.5) is wears
