"""A chat model reads a scene in one request, and code checks what it says."""

import json
import pickle
from pathlib import Path

import mesa
import pytest
from PIL import Image

import normas
from normas import Answer, NormasError, Scene
from normas.experiments.calibrate import assess
from normas.experiments.tuning.examples import examples_of
from normas.perception.whole_scene.quotations import find_quotation
from tests.helpers import Scripted, brief, completion, prompt_of, reading, rules

STORY = "Ann was outside. She dropped a can, and then drove off at 80 km/h. Bob watched."
SHOWN = {"outside(Ann)": "Ann was outside", "litter(Ann)": "dropped a can"}
LIGHTS = normas.Norms.from_text(
    """
    action(cross(W), "{W} crossed.").
    fact(light(C), "The light was {C}.", [C: one_of([red, bright_green])]).
    fact(hat(W), "{W} wore a hat.", [open]).
    norm(stop, forbidden(cross(_)), [if(light(red))]).
    norm(dress, obliged(hat(A)), [if(cross(A))]).
    """
)


def reply_with(server, *replies):
    """The replies in turn, and then the last one for ever."""
    server.respond = lambda _: completion(replies[min(len(server.requests), len(replies)) - 1])


def judge(scene=STORY, norms=None, **options):
    return normas.perceiver("openai:m", **options).judge(norms or rules(), scene)


def holding(judgement):
    return {str(f.term): f.holds for f in judgement.facts if f.holds is not False}


def test_one_request_gives_the_people_the_facts_and_their_words(server):
    reply_with(server, reading(SHOWN | {"drive(Ann, 80)": "AT 80 km / h"}, people=["Ann", "Bob"]))
    judgement = judge()
    assert brief(judgement.violations) == [("violated", "slow", "Ann"), ("violated", "tidy", "Ann")]
    assert (judgement.agents, judgement.questions, len(server.requests)) == (("Ann", "Bob"), 1, 1)
    assert '  yes     said  Ann drove at 80 km/h. ("at 80 km/h")' in judgement.explain()
    assert '  - Ann dropped litter. ("dropped a can")' in judgement.violations[1].explain()
    assert "dropped a can" in judgement._repr_html_()
    data = judgement.to_dict()
    assert data["facts"][0]["quote"] == "dropped a can"
    assert "dropped a can" in [reason.get("quote") for reason in data["verdicts"][1]["reasons"]]
    assert data["verdicts"][0]["probability"] == 1


def test_the_model_sees_no_norm_so_editing_the_norms_asks_nothing(server):
    reply_with(server, reading(SHOWN, people=["Ann"]))
    assert judge().violations
    edited = rules('norm(stay_in, forbidden(outside(_)), [sanction(fine(77)), text("Stay in.")]).')
    assert brief(judge(norms=edited, offline=True).violations) == [("violated", "stay_in", "Ann")]
    assert "tidy" not in prompt_of(server.requests[0])


def test_about_and_means_are_for_a_chat_model_and_simply_is_for_asking_each(server):
    norms = normas.Norms.from_text(
        """:- about("A chess tournament.").
        action(adjust(W), "{W} adjusted a piece.", [means("Within its square."), simply("{W} nudged it.")]).
        action(secret(W), "{W} is booked.", [internal]).
        norm(n, forbidden(adjust(_)))."""  # noqa: E501
    )
    reply_with(server, reading(), reading(), "Yes")
    scenes = [Scene(text, agents=["Pat"]) for text in ("First.", "Second.")]
    normas.perceiver("openai:m", concurrency=1).judge_all(norms, scenes)
    first, second = map(prompt_of, server.requests)
    shared = first.partition("<story>\nFirst.")[0]
    assert second.startswith(shared)
    assert ("chess tournament" in shared, "Within its square." in shared) == (True, True)
    assert ("nudged" in first, "booked" in first) == (False, False)
    assert "Pat adjusted a piece" in judge(scenes[0], norms, ask="each").explain()
    assert "Pat nudged it." in prompt_of(server.requests[-1])


@pytest.mark.parametrize(
    ("again", "verdicts"),
    [
        (reading({"litter(Ann)": "dropped a can"}), ["violated"]),
        (reading(), ["complied"]),
        (reading({"litter(Ann)": "hurled a bottle"}), ["undetermined"]),
        ("No idea.", ["undetermined"]),
    ],
)
@pytest.mark.parametrize(
    "fault",
    [
        {"litter(Ann)": "threw a tin away"},
        {"litter(Ann)": ""},
        {"litter(Zofia)": "dropped a can"},
        {"litter(Ann, can)": "dropped a can"},
        {"liter(Ann)": "dropped a can"},
    ],
    ids=str,
)
def test_a_fact_that_fails_the_check_is_asked_once_more_alone(server, fault, again, verdicts):
    reply_with(server, reading({"outside(Ann)": "was outside"} | fault, people=["Ann"]), again)
    assert [verdict.kind for verdict in judge().verdicts] == verdicts
    _, second = map(prompt_of, server.requests)
    assert ("litter(Who):" in second, "outside(Who):" in second) == (True, False)


@pytest.mark.parametrize(
    ("quotation", "span"),
    [
        ("didn't  knock", "didn\u2019t knock"),
        ("RENE\u0301E", "Ren\u00e9e"),
        ('"well known" fine', "well\u2011known\u201d \ufb01ne"),
        ("Ren\u00e9e \u2026 went in", None),
        ("knock ... went in", "knock, and went in"),
        ("went in ... knock", None),
        ("nock", None),
        ("...", None),
        ("\u6ca1\u6572\u95e8", "\u6ca1\u6572\u95e8"),
    ],
)
def test_a_quotation_is_matched_however_it_is_spelt_and_keeps_the_storys_span(quotation, span):
    story = "Ren\u00e9e didn\u2019t\nknock, and went in. A \u201cwell\u2011known\u201d \ufb01ne. "
    assert find_quotation(quotation, story + "\u5979\u6ca1\u6572\u95e8\u5c31\u8fdb") == span


@pytest.mark.parametrize(
    ("lists", "verdicts"),
    [
        ({"shown": {"light(Red)": "red"}}, {"stop": "violated", "dress": "undetermined"}),
        ({"unclear": {"light(red)": ""}}, {"stop": "undetermined", "dress": "undetermined"}),
        ({"contradicted": {"hat(Ann)": "bareheaded"}}, {"dress": "violated"}),
        ({"contradicted": {"hat(Ann)": "no hat at all"}}, {"dress": "undetermined"}),
        (
            {"shown": {"light(red)": "red", "light(bright green)": "red", "hat(Ann)": "Ann"}},
            {"stop": "undetermined", "dress": "complied"},
        ),
    ],
    ids=["a choice", "unclear", "an open fact denied", "denied in other words", "two choices"],
)
def test_what_is_not_listed_is_not_shown_and_what_is_unclear_is_unknown(server, lists, verdicts):
    shown = {"cross(Ann)": "crossed"} | lists.get("shown", {})
    reply_with(server, reading(**(lists | {"shown": shown})))
    judgement = judge(Scene("Ann crossed on red, bareheaded.", agents=["Ann"]), LIGHTS)
    found = {v.norm: v.kind for v in judgement.verdicts if (v.norm, v.kind) != ("stop", "complied")}
    assert (found, judgement.failures) == (verdicts, ())


@pytest.mark.parametrize(
    ("fact", "term"),
    [
        ("drive(Ann Lee, 1,080)", "drive(ann,1080)"),
        ('DRIVE("Ann", "80 km/h")', "drive(ann,80)"),
        ("drive(Who=ann, Kmh=eighty)", "drive(ann,80)"),
        ("drive(Kmh=1,080, Who=Ann)", "drive(ann,1080)"),
        ("order(Who=Ann, Item=salt, coarse)", "order(ann,'salt, coarse')"),
        ("drive(Ann, ?)", "drive(ann,_)"),
        ('order(Ann, "the salt, coarse")', "order(ann,'salt, coarse')"),
        ("order(Ann, x'). halt. (')", "order(ann,'x\\'). halt. (\\'')"),
    ],
)
def test_values_as_models_write_them(server, fact, term):
    reply_with(server, reading({fact: "dropped a can"}))
    assert list(holding(judge(Scene(f"{STORY} 1,080.", agents={"ann": "Ann Lee"})))) == [term]
    assert len(server.requests) == 1


def test_a_value_that_is_not_given_is_not_lost_beside_one_that_is(server):
    reply_with(server, reading({"drive(Ann, 20)": "drove", "drive(Ann, ?)": "off"}, people=["Ann"]))
    assert brief(judge().verdicts) == [("undetermined", "slow", "Ann")]


@pytest.mark.parametrize(
    "reply",
    [
        '{"summary": "Ann littered."}',
        "[]",
        '{"people": ["Ann"], "shown": [{"quote": "a can", "fact": "litter(Ann)"}',
        '{"people": ["Ann"], "shown": "litter"}',
        '{"people": ["Ann"], "shown": [], "litter": [{"fact": "litter(Ann)"}]}',
        '{"people": ["Ann"], "shown": [{"fact": "litter(Ann)", "fact": "hurt(Ann)"}]}',
        reading({"Ann dropped litter.": "a can"}),
        reading({"drop_rubbish(Ann)": "a can"}),
        reading(SHOWN) + reading(),
    ],
)
def test_a_reply_of_another_shape_is_a_failure_and_is_not_cached(server, reply):
    reply_with(server, reply, reading(SHOWN))
    perceiver, scene = normas.perceiver("openai:m"), Scene(STORY, agents=["Ann"])
    judgement = perceiver.judge(rules(), scene)
    assert {verdict.kind for verdict in judgement.verdicts} == {"undetermined"}
    assert (len(judgement.failures), perceiver.usage.unanswered) == (1, 1)
    assert perceiver.judge(rules(), scene).violations


def test_an_open_fact_with_a_value_that_is_skipped_is_asked_again(server):
    norms = normas.Norms.from_text(
        """action(drive(W, Kmh), "{W} drove at {Kmh} km/h.", [Kmh: number, open]).
        norm(slow, forbidden(drive(_, Kmh)), [if(Kmh > 50)])."""
    )
    reply_with(server, reading(people=["Ann"]), reading({"drive(Ann, 80)": "80 km/h"}))
    assert brief(judge(norms=norms).verdicts) == [("violated", "slow", "Ann")]
    reply_with(server, reading(people=["Ann"]))
    assert brief(judge("Ann sat.", norms).verdicts) == [("undetermined", "slow", "Ann")]


@pytest.mark.parametrize("again", [80, 81])
def test_a_number_that_is_not_in_the_story_is_asked_again_and_then_stands(server, again):
    reply_with(server, *(reading({f"drive(Ann, {n})": "drove"}, ["Ann"]) for n in (81, again)))
    assert holding(judge()) == {f"drive('Ann',{again})": True}


@pytest.mark.parametrize(
    ("story", "speed"),
    [("Ann drove at 63,000 km/h.", 63_000), ("Ann drove at 63 km/h for 63,000 km.", 63)],
)
def test_a_number_that_was_cut_at_its_comma_is_the_storys_own(server, story, speed):
    reply_with(server, reading({"drive(Ann, 63)": "drove"}, ["Ann"]))
    assert holding(judge(story)) == {f"drive('Ann',{speed})": True}
    assert len(server.requests) == 1


def test_a_slip_in_the_commas_is_mended(server):
    reply_with(server, reading(SHOWN, ["Ann"]).replace('"}], "contra', '"},] "contra'))
    assert judge().violations


def test_if_the_reply_fails_an_act_between_two_people_is_unknown_too(server):
    reply_with(server, "No idea.")
    norms = rules("norm(n, forbidden(scold(_, _))).")
    assert brief(judge(norms=norms).verdicts) == [("undetermined", "n", "someone")]


def test_the_prompts_own_example_is_not_taken_for_the_scene(server):
    example = {"gardener(Zofia)": "both garden for a living"}
    reply_with(server, reading(example | SHOWN, people=["Zofia", "Ann"]))
    assert judge().agents == ("Ann",)
    reply_with(server, reading(example, people=["Zofia"]))
    assert judge("Bob sat.").failures


@pytest.mark.parametrize("ask", ["scene", "each"])
@pytest.mark.parametrize("name", ["Ren\u00e9e", "Rene\u0301e"])
def test_a_name_is_found_however_its_accent_is_spelt(server, ask, name):
    whole = reading({f"litter({name})": f"{name} littered"}, people=[name])
    reply_with(server, *([whole] if ask == "scene" else [json.dumps({"people": [name]}), "Yes"]))
    judgement = judge("Rene\u0301e littered.", rules("norm(n, forbidden(litter(_)))."), ask=ask)
    assert [violation.agent for violation in judgement.violations] == ["Ren\u00e9e"]


def test_what_is_given_stands_whatever_the_model_says(server):
    reply_with(server, reading(SHOWN, contradicted={"hurt(Ann)": "Ann"}))
    assert not judge(Scene(STORY, agents=["Ann"], given=["hurt(Ann)"])).violations


def test_a_picture_needs_no_quotation(server):
    Image.new("RGB", (9, 9)).save("p.png")
    person = "the man on the left"
    shown, denied = {f"wears_vest({person})": ""}, {f"wears_hard_hat({person})": "a bare head"}
    reply_with(server, reading(shown, contradicted=denied, people=[person]))
    judgement = judge(Scene(image="p.png"), normas.load("site_safety"))
    assert brief(judgement.violations) == [("violated", "hard_hat", person)]
    assert "bare head" not in judgement.explain()
    (request,) = server.requests
    assert request["messages"][0]["content"][0]["type"] == "image_url"


def test_a_strip_takes_one_request_a_frame(server):
    strip = Image.new("RGB", (90, 40), "white")
    for left in (5, 50):
        strip.paste("grey", (left, 5, left + 35, 35))
    strip.save("strip.png")
    reply_with(
        server, reading({"borrow(Ann)": ""}, ["Ann"]), reading({"give_back(Ann)": ""}, ["Ann"])
    )
    perceiver, monitor = normas.perceiver("openai:m"), normas.load("loans").monitor()
    frames = perceiver.follow("strip.png", story="Ann wears grey.")
    outcomes = [outcome for frame in frames for outcome in monitor.read(frame, perceiver)]
    assert brief(outcomes) == [("fulfilled", "return_in_time", "Ann")]
    assert ["Ann wears grey." in prompt_of(request) for request in server.requests] == [True] * 2


def test_a_diarys_entry_comes_with_those_before_it_up_to_a_bound(server):
    perceiver, monitor = normas.perceiver("openai:m"), normas.load("loans").monitor()
    reply_with(
        server,
        reading({"borrow(Maria Diaz)": "borrowed a drill"}, people=["Maria Diaz"]),
        reading({"give_back(Maria)": "brought it back"}, people=["Maria"]),
        reading(),
    )
    monitor.read("Maria Diaz borrowed a drill.", perceiver, at=1)
    monitor = normas.Monitor.restore(monitor.snapshot())
    outcomes = monitor.read("She brought it back.", perceiver, at=5)
    assert brief(outcomes) == [("fulfilled", "return_in_time", "Maria Diaz")]
    assert '("brought it back")' in monitor.entry.explain()
    assert "<earlier>\nMaria Diaz borrowed a drill." in prompt_of(server.requests[1])
    for day in range(40):
        monitor.read(f"Day {day}. " + "It rained. " * 60, perceiver)
    assert len(server.requests) == 42
    assert len(prompt_of(server.requests[-1])) < len(prompt_of(server.requests[2])) + 6_500


def test_in_a_diary_a_fact_lasts_until_it_is_contradicted_and_an_old_quote_is_no_new_act(server):
    perceiver, monitor = normas.perceiver("openai:m"), rules().monitor()
    reply_with(
        server,
        reading({"outside(Ann)": "went out"}, ["Ann"]),
        reading({"litter(Ann)": "dropped a can"}, ["Ann"]),
        reading(
            {"litter(Ann)": "dropped a can"}, ["Ann"], contradicted={"outside(Ann)": "came in"}
        ),
        reading(),
    )
    entries = ["Ann went out.", "She dropped a can.", "She came in."]
    assert [len(monitor.read(entry, perceiver)) for entry in entries] == [0, 1, 0]
    assert list(map(str, monitor.entry.events)) == ["stop(outside('Ann'))"]


def test_witnesses_share_one_reading_and_their_card_quotes_it(server):
    reply_with(server, reading(SHOWN))
    model = mesa.Model(rng=1)
    ann, *others = mesa.Agent.create_agents(model, 3)
    law = normas.Institution(model, rules(), witnesses=normas.ByChance(1.0))
    perceiver = normas.perceiver("openai:m", cache=False)
    for witness in others:
        witness.perceiver = perceiver
    law.act(scene=Scene(STORY, agents=["Ann"], facts=list(SHOWN)), actor=ann)
    (incident,) = law.step()
    assert (bool(incident.sanctioned), len(server.requests)) == (True, 1)
    ((belief, _),) = incident.beliefs()
    assert ('Ann dropped litter. ("dropped a can")', None) in belief.sentences()


def test_the_guard_calibration_and_tuning_take_one_request_for_a_scene(server):
    reply_with(server, reading({"litter(the speaker)": "drop my can"}))
    perceiver = normas.perceiver("openai:m")
    ban = normas.Norms.from_text(
        'action(litter(W), "{W} littered."). norm(n, forbidden(litter(_))).'
    )
    assert normas.Guard(ban, perceiver).check_request("I will drop my can.").allowed is False
    reply_with(server, reading(SHOWN, unclear={"hurt(Ann)": ""}))
    scene = Scene(STORY, agents=["Ann"], facts=["litter(Ann)", "drive(Ann, 80)"])
    errors = assess(rules(), [scene], perceiver).sentences
    assert errors["{Who} drove at {Kmh} km/h."].misses.count == 1
    assert errors["{Who} is outside."].false_alarms.count == 1
    taught = {
        each.question.sentence: each.is_true
        for each in examples_of(rules(), [scene], perceiver, None, 0)
    }
    assert (taught["Ann dropped litter."], "Ann is hurt." in taught) == (True, False)
    assert len(server.requests) == 2


def test_a_preview_a_table_and_a_worker_all_read_whole(server):
    reply_with(server, reading(SHOWN, people=["Ann"]))
    perceiver = normas.perceiver("openai:m", record=True)
    assert vars(perceiver.preview(rules(), [STORY, "Bob sat."])) == {
        "cached": 0,
        "new_if_all_no": 2,
        "new_if_all_unsure": 2,
    }
    explained = perceiver.judge(rules(), STORY).explain()
    perceiver.save_table("table.json")
    for other in (normas.perceiver("table:table.json"), pickle.loads(pickle.dumps(perceiver))):
        assert other.judge(rules(), STORY).explain() == explained
    assert len(server.requests) == 1


def test_an_offline_miss_says_how_to_replay_an_older_cache(server):
    reply_with(server, "Yes")
    scene = Scene(STORY, agents=["Ann"])
    asked = judge(scene, LIGHTS, ask="each")
    with pytest.raises(NormasError, match="--ask each replays it"):
        judge(scene, LIGHTS, offline=True)
    assert judge(scene, LIGHTS, ask="each", offline=True).verdicts == asked.verdicts


def test_who_reads_whole_by_default():
    assert normas.perceiver("openai:m").way_of_asking == "scene"
    assert normas.perceiver(Scripted(), ask="scene").way_of_asking == "scene"
    for model, options in (("local", {}), (Scripted(), {}), ("openai:m", {"yes": 0.9})):
        assert normas.perceiver(model, **options).way_of_asking == "each"
    for model, options, cause in (
        ("local", {"ask": "scene"}, "needs a chat model"),
        ("openai:m", {"ask": "scene", "yes": 0.9}, "need probabilities"),
        ("openai:m", {"ask": "all"}, "ask is scene or each"),
    ):
        with pytest.raises(NormasError, match=cause):
            normas.perceiver(model, **options)


@pytest.mark.parametrize(
    ("said", "requests"), [(0.99, 0), (0.6, 1), (Answer(failure="it is down"), 1)]
)
def test_a_doubtful_scene_goes_to_the_dear_model_whole(server, said, requests):
    reply_with(server, reading({"drive(Ann, 80)": "at 80 km/h"}, people=["Ann"]))
    cheap = Scripted({"Ann dropped litter.": said, "Ann is outside.": 1})
    perceiver = normas.perceiver(cheap, escalate="openai:m")
    (violation,) = perceiver.judge(rules(), STORY).violations
    assert (violation.norm, len(server.requests)) == (["tidy", "slow"][requests], requests)
    assert (perceiver.usage.escalated, perceiver.usage.failure_notice()) == (requests, None)


def test_of_two_chat_models_the_second_reads_what_the_first_finds_unclear(server):
    def respond(request):
        is_sure = request["model"] == "dear" or "Plainly" in prompt_of(request)
        return completion(reading(SHOWN) if is_sure else reading(unclear=SHOWN))

    server.respond = respond
    scenes = [Scene(text, agents=["Ann"]) for text in (STORY, f"Plainly, {STORY}")]
    perceiver = normas.perceiver("openai:cheap", escalate="openai:dear")
    assert all(judgement.violations for judgement in perceiver.judge_all(rules(), scenes))
    assert sorted(request["model"] for request in server.requests) == ["cheap", "cheap", "dear"]


def test_a_town_reads_each_story_once(server, cli):
    reply_with(server, reading())
    assert cli("run", "town", "--set", "steps=2", "--model", "openai:m", "--out", "t").status == 0
    manifest = json.loads(Path("t/manifest.json").read_text())
    stories = len(Path("t/scenes.csv").read_text().splitlines()) - 1
    assert (manifest["ask"], manifest["usage"]["calls"]) == ("scene", stories)
