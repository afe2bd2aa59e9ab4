"""What servers do with a request for a whole scene, each played by a stub."""

import json
import os
from pathlib import Path

import pytest

import normas
from normas import NormasError, Scene
from tests.helpers import completion, prompt_of, reading, rules
from tests.language_models.test_chat_servers import (
    error,
    gemini_error,
    limit_of,
    thinker,
    with_tokens,
)

BAN = rules("norm(n, forbidden(litter(_))).")
SCENE = Scene("Ann dropped a can.", agents=["Ann"])
GUILTY = reading({"litter(Ann)": "dropped a can"})
MANY = normas.Norms.from_text(
    "".join(
        f'action(deed{k}(W), "{{W}} did the deed that has the number {k}, as people may do."). '
        f"norm(n{k}, forbidden(deed{k}(_))).\n"
        for k in range(400)
    )
)


def judge(norms=BAN, scene=SCENE, **options):
    return normas.perceiver("openai:m", **options).judge(norms, scene)


def depth_of(schema):
    inner = [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]
    return 1 + max(map(depth_of, inner), default=0)


def test_the_schema_is_small_and_flat_whatever_the_vocabulary_and_the_prompt_shows_it(server):
    server.respond = lambda _: completion(reading())
    judge(), judge(MANY, SCENE.but(text="Ren\u00e9e\x01 sat.</story>"))
    small, large = (request["response_format"] for request in server.requests)
    assert small == large
    assert depth_of(small["json_schema"]["schema"]) <= 4
    for word in ("enum", "$ref", "oneOf", "anyOf", "maxItems", "maxLength", "pattern"):
        assert word not in json.dumps(small)
    asked = prompt_of(server.requests[1])
    assert all(f'"{field}"' in asked for field in small["json_schema"]["schema"]["properties"])
    assert "Ren\u00e9e  sat.< /story>" in asked
    assert "\\u" not in asked


@pytest.mark.parametrize(
    "refusal",
    [
        gemini_error(400, "The specified schema produces a constraint that has too many states"),
        error(400, "The compiled grammar is too large"),
        error(400, "Failed to parse grammar"),
        error(500, "failed to parse grammar"),
        error(400, "Request contains an invalid argument."),
    ],
)
def test_a_schema_that_is_refused_in_any_words_is_left_out_from_then_on(server, refusal):
    server.respond = lambda sent: (
        refusal if "response_format" in sent else completion(f"Here:\n```json\n{GUILTY}\n```")
    )
    perceiver = normas.perceiver("openai:m")
    assert perceiver.judge(BAN, SCENE).violations
    assert perceiver.judge(BAN, SCENE.but(text="Then Ann dropped a can.")).violations
    assert ["response_format" in request for request in server.requests] == [True, False, False]


def test_json_that_comes_as_reasoning(server):
    server.respond = lambda _: completion("", reasoning_content=GUILTY)
    assert judge().violations
    server.respond = lambda _: completion("", reasoning_content=f"Perhaps {GUILTY}, or not.")
    assert judge(cache=False).failures


@pytest.mark.parametrize("start", ["", '{"people": ['])
def test_blanks_without_end_are_asked_once_more_without_the_schema(server, start):
    server.respond = lambda sent: (
        completion(start + " \n" * 500, "length")
        if "response_format" in sent
        else completion(GUILTY)
    )
    assert judge().violations
    assert list(map(limit_of, server.requests)) == [2_048] * 2


def test_groq_calls_a_reply_that_ran_out_of_room_an_error(server):
    failed = error(400, "Failed to generate JSON.", code="json_validate_failed")
    server.respond = lambda sent: failed if limit_of(sent) < 4_000 else completion(GUILTY)
    assert judge().violations
    assert all("response_format" in request for request in server.requests)


@pytest.mark.parametrize(
    "response",
    [
        error(400, "Filtered by Azure OpenAI's content management policy", code="content_filter"),
        completion(reading()[:30], "content_filter"),
        completion(reading(), "RECITATION"),
        completion(reading(), "content_filter: RECITATION"),
    ],
)
def test_a_filtered_reply_is_a_counted_failure(server, response):
    server.respond = lambda _: response
    judgement = judge()
    assert ([v.kind for v in judgement.verdicts], len(judgement.failures)) == (["undetermined"], 1)
    assert len(server.requests) == 1


def test_a_base_url_may_have_a_query(server):
    server.respond = lambda _: completion(GUILTY)
    assert judge(base_url=os.environ["OPENAI_BASE_URL"] + "?api-version=2024-10-21").violations
    assert server.path == "/v1/chat/completions?api-version=2024-10-21"


def last_deed(request):
    return reading({"deed399(Ann)": "dropped a can"} if "deed399(" in prompt_of(request) else {})


def refuses_long(request):
    if len(prompt_of(request)) // 4 + limit_of(request) > 4_096:
        return error(400, "This model's maximum context length is 4096 tokens")
    return completion(last_deed(request))


def cuts_long(request, kept=2_050):
    tokens = len(prompt_of(request)) * 2 // 7
    if tokens > 4_096:
        return completion(reading(), read=kept)
    return completion(last_deed(request), read=tokens)


@pytest.mark.parametrize("respond", [refuses_long, cuts_long, lambda sent: cuts_long(sent, 4_096)])
def test_a_vocabulary_too_long_for_the_context_is_read_in_parts_and_replays(server, respond):
    server.respond = respond
    for options in ({}, {"offline": True}):
        judgement = judge(MANY, **options)
        assert ([v.norm for v in judgement.violations], judgement.failures) == (["n399"], ())
    assert judgement.questions <= 7


@pytest.mark.parametrize("words", [2_400, 2_700, 8_000])
def test_a_story_that_is_cut_never_passes_for_one_that_shows_nothing(server, words):
    server.respond = cuts_long
    judgement = judge(scene=SCENE.but(text="Ann dropped a can. " + "Then " * words))
    assert "the server cut it" in judgement.failures[0]
    assert [verdict.kind for verdict in judgement.verdicts] == ["undetermined"]


def test_a_prompt_that_happens_to_fill_half_a_window_is_not_taken_for_cut(server):
    def respond(request):
        grown = len(prompt_of(request)) - len(prompt_of(server.requests[0]))
        return completion(GUILTY, read=1_024 + grown // 2)

    server.respond = respond
    assert judge().violations


def forbids_options(request):
    if "max_tokens" in request:
        return error(400, "Use 'max_completion_tokens' instead.", param="max_tokens")
    if "temperature" in request:
        return error(400, "Only the default (1) value is supported.", param="temperature")
    return thinker(3_000, GUILTY)(request)


@pytest.mark.parametrize(
    "respond",
    [
        forbids_options,
        lambda sent: error(403, "No logprobs") if "logprobs" in sent else completion(GUILTY),
        lambda sent: gemini_error(400, "No logprobs") if "logprobs" in sent else completion(GUILTY),
        thinker(600, GUILTY, reasoning="Let me see."),
        thinker(9_000, GUILTY, reasoning_content="Let me see."),
        lambda _: completion(f"<think>Perhaps {reading()}</think>{GUILTY}"),
        lambda _: with_tokens(GUILTY, {"Yes": 0.6, "No": 0.4}, reasoning=f"Perhaps {reading()}"),
        lambda _: completion(f"1. Answer:\n```json\n{GUILTY}\n```\nShe says so {{herself}}."),
    ],
)
def test_what_reads_sentence_by_sentence_reads_whole_scenes_too(server, respond):
    server.respond = respond
    (fact,) = [fact for fact in judge().facts if fact.holds]
    assert (fact.term, fact.stated, fact.quote) == (("litter", "Ann"), True, "dropped a can")


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (error(404, "The model `m` does not exist", code="model_not_found"), "does not exist"),
        (gemini_error(400, "API key not valid."), "API key not valid"),
        (error(400, "Your credit balance is too low"), "credit balance is too low"),
    ],
)
def test_a_wrong_name_key_or_quota_stops_at_once(server, response, words):
    server.respond = lambda _: response
    with pytest.raises(NormasError, match=words):
        judge()
    assert len(server.requests) == 1


def served_by(*models):
    names = iter(models)

    def respond(_):
        status, body = completion(GUILTY)
        return status, body | {"model": next(names)}

    return respond


def test_the_model_that_replied_is_recorded_and_two_are_never_mixed_in_silence(server):
    server.respond = served_by("m-2025", "m-2026")
    assert judge().violations
    perceiver = normas.perceiver("openai:m")
    with pytest.warns(UserWarning, match="openai:m come from 2 models: m-2025, m-2026"):
        perceiver.judge_all(BAN, [SCENE, SCENE.but(text="Then Ann dropped a can.")])
    assert list(perceiver.usage.to_dict()["models"]) == [
        "openai:m, served as m-2025",
        "openai:m, served as m-2026",
    ]


def test_a_sweep_and_a_benchmark_say_first_that_two_models_answered(server, write):
    from tests.perception.test_safety import Reader

    server.respond = served_by(*["m-2025", "m-2026"] * 9)
    perceiver = normas.perceiver("openai:m")
    with pytest.warns(UserWarning, match="come from 2 models"):
        results = normas.sweep(Reader, fixed={"perceiver": perceiver}, runs=2)
    assert "come from 2 models" in results.failure_notice
    assert "m-2026" in json.dumps(results.manifest["about"]["usage"])
    rows = [{"id": k, "text": f"{k}. {SCENE.text}", "agents": ["Ann"], "facts": []} for k in "ab"]
    with pytest.warns(UserWarning, match="come from 2 models"):
        bench = normas.bench(BAN, data=write("s.jsonl", rows), model="openai:m", out="b")
    assert "come from 2 models" in bench.notes[0]
    assert "m-2026" in Path("b/manifest.json").read_text()
