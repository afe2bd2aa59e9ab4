import pytest

import normas
from normas.language_models.cache import AnswerCache, default_cache_folder
from normas.perception.local.alternatives import alternatives
from normas.perception.local.backend import Local
from normas.perception.local.places import checks

RULES = normas.Norms.from_text("""
action(cut_in(Who), "{Who} cut in line.").
action(feed(Who), "{Who} fed the ducks or the swans.").
norm(wait, forbidden(cut_in(_))).
norm(no_feeding, forbidden(feed(_))).
""")
STORY = normas.Scene("Ann rushed into his room, and threw bread to a swan.", agents=["Ann"])


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Ann brought wine, beer or gin.", "brought wine|brought beer|brought gin"),
        ("Ann took a pen, a nib, or an eraser.", "took a pen|took a nib|took an eraser"),
        ("Ann took either a pen or a pencil.", "took a pen|took a pencil"),
        ("Ann smoked or vaped indoors.", "smoked indoors|vaped indoors"),
        ("Ann fed the ducks or chased the swans.", "fed the ducks|chased the swans"),
        ("Ann is eating or drinking in bed.", "is eating in bed|is drinking in bed"),
        ("Ann wants to cook or serve pork.", "wants to cook pork|wants to serve pork"),
        ("Ann wore a red or blue hat.", "wore a red hat|wore a blue hat"),
        ("Ann sold cups or plates with a flag.", "sold cups with a flag|sold plates with a flag"),
        ("Ann arrived early or on time.", "arrived early|arrived on time"),
    ],
)
def test_each_alternative_keeps_what_the_list_shares(sentence, expected):
    assert alternatives(sentence, "Ann") == [f"Ann {each}." for each in expected.split("|")]


@pytest.mark.parametrize(
    "sentence",
    [
        "Ann did not knock or ring.",
        "Ann didn't knock or ring.",
        "Ann entered without knocking or ringing.",
        "Ann failed to pay or to leave.",
        "Ann is 18 or older.",
        "Ann ordered an orange.",
        "Ann or",
        "Ann took " + " or ".join(f"a thing{n}" for n in range(400)) + ".",
    ],
)
def test_no_alternative_is_tried_where_one_would_not_show_the_whole(sentence):
    assert alternatives(sentence, "Ann") == []


def test_only_a_place_that_the_story_has_no_word_of_is_checked():
    assert checks("Ann took a dip.", "Ann swam in the pond.", "Ann") == [
        "There was a pond.",
        "This story is about swimming in the pond.",
    ]
    assert checks("Ann took a dip in the pond.", "Ann swam in the pond.", "Ann") == []
    assert checks("Ann took a dip.", "Ann was in a hurry.", "Ann") == []
    assert checks("Ann took a dip.", "Ann swam.", "Ann") == []


class Entailment:
    def __init__(self, affirmed):
        self.affirmed, self.asked = affirmed, []

    def answer(self, pairs):
        self.asked += [sentence for _, sentence in pairs]
        return [normas.Answer(0.97 if s in self.affirmed else 0.01) for _, s in pairs]


def broken(*affirmed, **options):
    backend = Local()
    backend._entailment = Entailment(affirmed)
    judgement = normas.perceiver(backend, **options).judge(RULES, STORY)
    return {violation.norm for violation in judgement.violations}, backend._entailment.asked


@pytest.mark.parametrize(
    ("affirmed", "expected"),
    [
        (["Ann fed the swans."], {"no_feeding"}),
        (["Ann cut in line."], set()),
        (["Ann cut in line.", "There was a line."], {"wait"}),
        (["Ann cut in line.", "This story is about cutting in line."], {"wait"}),
        (["There was a line."], set()),
    ],
)
def test_the_second_look_decides_the_verdict(affirmed, expected):
    assert broken(*affirmed)[0] == expected


def cache_as_the_first_release_did(cut_in, feed):
    said = {"Ann cut in line.": cut_in, "Ann fed the ducks or the swans.": feed}
    keys = [normas.Question("claim", STORY, sentence).key(Local().name) for sentence in said]
    cache = AnswerCache(default_cache_folder())
    cache.put(dict(zip(keys, map(normas.Answer, said.values()), strict=True)))


def test_an_older_answer_stands_if_the_second_look_would_leave_it():
    cache_as_the_first_release_did(cut_in=0.1, feed=0.9)
    assert broken() == ({"no_feeding"}, [])


def test_any_other_older_answer_replays_offline_and_is_asked_again_online():
    cache_as_the_first_release_did(cut_in=0.9, feed=0.1)
    assert broken(offline=True) == ({"wait"}, [])
    assert broken("Ann cut in line.", "Ann fed the swans.")[0] == {"no_feeding"}
    assert broken(offline=True) == ({"no_feeding"}, [])
