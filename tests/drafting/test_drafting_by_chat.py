"""Drafting with a chat model, behind a stub server."""

import json

import pytest

import normas
from normas import NormasError
from tests.helpers import completion

PROSE = "Never feed the ducks. Offenders pay 5 coins."
FEED = {"kind": "action", "term": "feed(Who)", "sentence": "{Who} fed the ducks."}
DUCKS = {"id": "no_feeding", "sentences": [1, 2], "quote": "feed the ducks", "kind": "forbidden"}
DUCKS |= {"content": "feed(A)", "options": ["sanction(fine(5))"]}
CASES = [{"id": "no_feeding", "keeps": "[]", "breaks": "[feed(ann)]", "fine": 5}]


def reply(*rules, words=(FEED,), **more):
    return json.dumps({"words": words, "rules": rules} | more)


@pytest.fixture
def draft(server):
    """Draft with a model that gives these replies in turn, and `force` when asked about X."""

    def draft(prose, *replies, cases=CASES, force="A", **options):
        waiting = list(replies)

        def respond(request):
            if "X stands for" in json.dumps(request):
                return completion(force)
            if "Write test cases" in json.dumps(request):
                return completion(json.dumps({"cases": cases}))
            return completion(waiting.pop(0) if len(waiting) > 1 else waiting[0])

        server.respond = respond
        return normas.draft(prose, "openai:m", concurrency=1, **options)

    return draft


def test_the_model_gives_data_and_its_cases_become_the_examples(draft, server):
    drafted = draft(PROSE, reply(DUCKS, about="A park."))
    (violation,) = drafted.norms.judge(["feed(ann)"]).violations
    assert list(map(str, violation.sanctions)) == ["fine(5)"]
    assert (drafted.left_out, drafted.notice, drafted.norms.compiled.about) == ((), None, "A park.")
    assert [(each.name, each.passed) for each in drafted.norms.run_examples()] == [
        ("no_feeding: kept", True),
        ("no_feeding: broken", True),
    ]
    assert server.requests[0]["response_format"]["json_schema"]["strict"]
    assert "sanction(fine(5))" not in json.dumps(server.requests[-1])  # cases are from the prose
    assert draft(PROSE, "unused").usage.calls == 0


def test_the_whole_language_can_be_drafted(draft):
    prose = (
        "Wardens may not lend a junior a boat after 9 pm. A junior is under 16. A first offence "
        "gets a warning, and a second costs 20. Whoever does so apologises within a working day."
    )
    words = [
        ("action", "lend(Who, Whom, Boat)", "{Who} lent {Boat} to {Whom}.", ["Boat: thing"]),
        ("action", "apologise(Who)", "{Who} apologised.", []),
        ("fact", "age(Who, Years)", "{Who} is {Years} years old.", ["Years: number"]),
        ("fact", "time(Hour)", "It is {Hour} o'clock.", ["Hour: number"]),
    ]
    words = [dict(zip(("kind", "term", "sentence", "traits"), w, strict=True)) for w in words]
    ban = {"id": "late", "sentences": [1, 2, 3], "kind": "forbidden", "content": "lend(A, B, _)"}
    ban["options"] = [
        "if((plays(A, warden), junior(B), time(H), H > 21))",
        "ladder([warning, fine(20)], inf)",
    ]
    repair = {"id": "sorry", "sentences": [4], "kind": "obliged", "content": "apologise(A)"}
    repair["options"] = ["on(violated(late, A))", "within(working_days(1))"]
    night = "1: start(holds_role(ann, warden)), 1: start(age(bob, 9)), 1: start(time(22)), "
    night += "1: lend(ann, bob, kayak)"
    cases = [
        {"id": "late", "keeps": "[lend(ann, bob, kayak), age(bob, 16), time(22)]", "fine": 20},
        {"id": "sorry", "keeps": f"[{night}, 3: apologise(ann)]", "breaks": f"[{night}, 9: tick]"},
    ]
    cases[0]["breaks"] = f"[{night}, 2: lend(ann, bob, canoe)]"
    definitions = ["junior(X) :- age(X, Years), Years < 16"]
    drafted = draft(prose, reply(ban, repair, words=words, definitions=definitions), cases=cases)
    assert (drafted.norms.ids, drafted.left_out, drafted.step) == (("late", "sorry"), (), "day")
    assert all(each.passed for each in drafted.norms.run_examples())
    assert "is less than 16 years old" in drafted.understood[0].says
    assert "warning, then fine(20)" in drafted.understood[0].says


def test_a_rule_that_the_model_corrects_is_put_back_as_written(draft, server):
    kick = FEED | {"term": "kick(Who)", "sentence": "{Who} kicked a dog."}
    rule = DUCKS | {"sentences": [1], "quote": "kick a dog", "content": "kick(A)", "options": []}
    cases = [{"id": "must_kick", "keeps": "[kick(ann)]", "breaks": "[kick(bob), feed(ann)]"}]
    drafted = draft(
        "It is kind to kick a dog.", reply(rule, words=[kick, FEED]), cases=cases, force="B"
    )
    assert drafted.norms.ids == ("must_kick",)
    assert "first read it as forbidden" in drafted.warnings[0].says
    assert "dog" not in json.dumps(server.requests[1])


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ({"options": ["sanction(fine(50))"]}, "its sentences have no fine of 50"),
        ({"sentences": [1]}, "its sentences have no fine of 5"),
        ({"options": ["sanction(fine(5 * 2))"]}, "does not give fine(5)"),
        ({"options": ["if(fail)"]}, "gives no violation, and should"),
        ({"content": "steal(A)"}, "its norm is refused"),
        ({"content": "feed(A"}, "the term feed(A"),
        ({"options": ["dormant"]}, "is none of if, unless"),
        ({"kind": "frowned on"}, "could not be used: rules.0.kind"),
    ],
)
def test_a_fault_is_sent_back_to_be_mended(draft, server, fault, complaint):
    drafted = draft(PROSE, reply(DUCKS | fault), reply(DUCKS))
    assert drafted.understood[0].says.endswith("fed the ducks. The sanction is fine(5).")
    assert any(complaint in json.dumps(request) for request in server.requests)


def test_a_rule_that_is_never_mended_is_left_out_and_stands_in_the_file(draft):
    wrong = DUCKS | {"id": "no_running", "sentences": [3], "options": ["if(fail)"]}
    cases = [*CASES, CASES[0] | {"id": "no_running", "fine": None}]
    drafted = draft(f"{PROSE} Do not run. Have fun.", reply(DUCKS, wrong), cases=cases)
    assert drafted.norms.ids == ("no_feeding",)
    assert [note.sentence for note in drafted.left_out] == ["Do not run.", "Have fun."]
    assert '% Left out: "Do not run." (its draft failed a check' in drafted.text


def test_a_rule_goes_with_its_exception(draft):
    leave = DUCKS | {
        "id": "may",
        "sentences": [3],
        "kind": "permitted",
        "overrides": ["no_feeding"],
    }
    leave["options"] = ["if(undeclared(A))"]
    with pytest.raises(NormasError, match="its exception in sentence 3 is left out"):
        draft(f"{PROSE} Keepers may.", reply(DUCKS, leave))


def test_a_long_document_is_shown_whole_and_drafted_in_parts(draft, server):
    drafted = draft(PROSE + " Have fun." * 50, reply(DUCKS), reply(words=[]))
    asked = [json.dumps(r) for r in server.requests if "Give only the rules" in json.dumps(r)]
    assert (len(asked), drafted.norms.ids) == (2, ("no_feeding",))
    assert all("52. Have fun." in each for each in asked)
    assert "norm(no_feeding" in asked[1]


@pytest.mark.parametrize(
    "attack",
    [
        {"definitions": [':- shell("touch x")', ":- include(loans)", 'a :- shell("touch x")']},
        {"definitions": ['a. :- shell("touch x")', "norm(mine, forbidden(feed(_)))"]},
        {
            "words": [FEED, FEED | {"term": "x(Who)", "traits": ["shell(touch)"]}],
            "definitions": ["y :- x(_)"],
        },
        {"about": 'x").\n:- shell("touch x"). a("'},
        {"words": [FEED | {"means": 'x"). :- shell("touch x"). a("'}]},
    ],
)
def test_nothing_that_the_model_writes_is_run(draft, tmp_path, attack):
    assert draft(PROSE, reply(DUCKS, **attack)).norms.ids == ("no_feeding",)
    assert not (tmp_path / "x").exists()


@pytest.mark.parametrize("text", ["norm(a, forbidden(b)).", '{"rules": 3}', '{"rules": [[]]}'])
def test_a_reply_that_is_not_the_schema_gives_no_rule(draft, text):
    with pytest.raises(NormasError, match="the model gave no usable answer"):
        draft(PROSE, text)


def test_fillers_in_fields_that_do_not_apply_are_ignored(draft):
    rule = DUCKS | {"options": ["None", "sanction(fine(5))"]}
    drafted = draft(PROSE, reply(rule, words=[FEED | {"means": "N/A"}], definitions=["none."]))
    assert (drafted.usage.questions, "means" in drafted.text) == (3, False)


def test_the_model_is_shown_the_rules_that_it_extends_and_cannot_redefine_them(draft, server):
    rule = DUCKS | {"id": "keep_to_quota", "content": "harvest(_, T)", "sentences": [1]}
    rule["options"] = ["if(T > 3)"]
    cases = [{"id": "keep_to_quota", "keeps": "[harvest(ann, 3)]", "breaks": "[harvest(ann, 4)]"}]
    answer = reply(rule, definitions=["allowance(99)"])
    drafted = draft("Three tons at most.", answer, cases=cases, extends="commons")
    assert (drafted.amends, "99" in drafted.text) == (("keep_to_quota",), False)
    assert "norm(keep_to_quota" in json.dumps(server.requests[0])
