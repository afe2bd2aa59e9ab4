"""Drafting with a chat model, behind a stub server."""

import json

import pytest

import normas
from normas import NormasError
from tests.helpers import completion

PROSE = "Never feed the ducks. Offenders pay 5 coins."
DUCKS = {
    "sentence": 1,
    "quote": "feed the ducks",
    "modality": "forbidden",
    "conduct": "{Who} fed the ducks.",
    "fine": 5,
}


@pytest.fixture
def draft(server):
    """Draft with a model that gives these replies in turn, and `force` when asked about X."""

    def draft(prose, *replies, force="A"):
        waiting = [r if isinstance(r, str) else json.dumps({"rules": r}) for r in replies]

        def respond(request):
            if "X stands for" in json.dumps(request):
                return completion(force)
            return completion(waiting.pop(0) if len(waiting) > 1 else waiting[0])

        server.respond = respond
        return normas.draft(prose, "openai:m", concurrency=1)

    return draft


def test_the_model_fills_a_schema_and_code_writes_the_file(draft, server):
    drafted = draft(PROSE, [DUCKS])
    (violation,) = drafted.norms.judge(["feed_duck(ann)"]).violations
    assert list(map(str, violation.sanctions)) == ["fine(5)"]
    assert (drafted.left_out, drafted.warnings, drafted.notice) == ((), (), None)
    assert server.requests[0]["response_format"]["json_schema"]["strict"]
    assert draft(PROSE, "unused").usage.calls == 0


def test_a_rule_that_the_model_corrects_is_put_back_as_written(draft, server):
    rule = DUCKS | {"quote": "kick a dog", "conduct": "{Who} kicked a dog.", "fine": None}
    drafted = draft("It is kind to kick a dog.", [rule], force="B")
    assert drafted.norms.ids == ("must_kick_dog",)
    assert "first read it as forbidden" in drafted.warnings[0].says
    assert "dog" not in json.dumps(server.requests[-1])


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"fine": 50}, "the prose has no fine of 50"),
        ({"conduct": "{Who} did not feed the ducks."}, "with no negation"),
        ({"conduct": "{Who} stole a car."}, "not what that sentence speaks of"),
        ({"conduct": "{Who} fed {Whom} ducks."}, "curly brackets"),
        ({"within": 2, "unit": "day"}, "only an obligation has"),
        ({"modality": "frowned on"}, "could not be used: modality"),
    ],
)
def test_a_fault_is_sent_back_to_be_mended(draft, server, fault, complaint):
    drafted = draft(PROSE, [DUCKS | fault], [DUCKS])
    assert drafted.understood[0].says.endswith("fed the ducks. The sanction is fine(5).")
    assert any(complaint in json.dumps(request) for request in server.requests)


def test_a_rule_that_is_never_mended_is_left_out_and_said_to_be(draft):
    invented = DUCKS | {"sentence": 3, "quote": "run", "conduct": "{Who} sang.", "fine": None}
    drafted = draft(f"{PROSE} Do not run.", [DUCKS, invented])
    assert drafted.norms.ids == ("no_feed_duck",)
    (note,) = drafted.left_out
    assert (note.sentence, "failed a check" in note.says) == ("Do not run.", True)


def test_nothing_that_the_model_writes_is_run(draft, tmp_path):
    attack = 'x"). :- shell("touch x"). a("'
    drafted = draft(
        PROSE, [DUCKS | {"other_sanction": attack, "exceptions": [f"{{Who}} {attack}"]}]
    )
    (violation,) = drafted.norms.judge(["feed_duck(ann)"]).violations
    assert attack in [each if isinstance(each, str) else each[0] for each in violation.sanctions]
    assert not (tmp_path / "x").exists()


@pytest.mark.parametrize("reply", ["norm(a, forbidden(b)).", '{"rules": 3}', '{"rules": [[]]}'])
def test_a_reply_that_is_not_the_schema_gives_no_rule(draft, reply):
    with pytest.raises(NormasError, match="the model gave no usable answer"):
        draft(PROSE, reply)


@pytest.mark.parametrize(
    "fillers",
    [
        {"trigger": "None", "unit": "None", "within": 0, "other_sanction": 0, "relaxes": 0},
        {"conditions": ["N/A"], "exceptions": ["none."], "trigger": [], "fine": 0},
        {"more_than": 0, "at_least": 0},
        {"more_than": 1},
    ],
)
def test_fillers_in_fields_that_do_not_apply_are_ignored(draft, fillers):
    drafted = draft("Never feed the ducks.", [DUCKS | {"fine": None} | fillers])
    assert drafted.understood[0].says == "no_feed_duck: It is a violation if someone fed the ducks."
    assert drafted.usage.questions == 2  # the rule and its force, with no repair


def test_a_limit_of_zero_is_no_filler(draft):
    rule = DUCKS | {"conduct": "{Who} fed {Amount} ducks.", "more_than": 0, "fine": None}
    norms = draft("Never feed the ducks, not more than 0.", [rule]).norms
    assert [len(norms.judge([("feed_duck", "ann", n)]).violations) for n in (0, 1)] == [0, 1]
