"""What today's chat servers really send, each played by a stub on the loopback interface."""

import json
import math
import pickle
import threading
from dataclasses import replace
from email.utils import formatdate
from pathlib import Path

import pytest

import normas
from normas import Answer, NormasError, Policy, Question, Scene
from normas.language_models.cache import AnswerCache
from normas.language_models.choosing import chat_model
from normas.language_models.questions import prompt
from normas.language_models.retries import retry_after
from tests.helpers import KEY, completion, rules

BAN = rules("norm(n, forbidden(litter(_))).")
SPEEDING = rules("norm(n, forbidden(drive(_, Kmh)), [if(Kmh > 50)]).")
SCENE = Scene("Ann drove at 80 km/h and dropped a can.", agents=["Ann"])
SCENES = [SCENE.but(text=f"Story {number}.") for number in range(40)]


def asking_each(**options):
    return normas.perceiver("openai:m", ask="each", **options)


def judge(norms=BAN, scene=SCENE, **options):
    return asking_each(**options).judge(norms, scene)


def error(status, message, **fields):
    return status, {"error": {"message": message, **fields}}


def gemini_error(status, message, *details):
    return status, [{"error": {"code": status, "message": message, "details": details}}]


def with_tokens(content, *tokens, **message):
    """A token is its text, or a dict of rivals whose first was written."""
    status, body = completion(content, **message)
    listed = []
    for token in tokens:
        rivals = token if isinstance(token, dict) else {token: 1}
        top = [{"token": text, "logprob": math.log(p)} for text, p in rivals.items()]
        listed.append({**top[0], "top_logprobs": top})
    body["choices"][0]["logprobs"] = {"content": listed}
    return status, body


def limit_of(request):
    return request.get("max_tokens") or request["max_completion_tokens"]


def thinker(needs, answer="Yes", **shown):
    def respond(request):
        if limit_of(request) < needs:
            return completion("", "length", **shown)
        return completion(answer, **shown)

    return respond


@pytest.fixture
def waits(monkeypatch):
    """The pauses between tries, which are noted and not sat out."""
    noted = []

    class Instant(threading.Event):
        def wait(self, timeout=None):
            noted.append(timeout)
            return self.is_set()

    monkeypatch.setattr("normas.language_models.chat.backend.Event", Instant)
    return noted


def test_openais_reasoning_models(server):
    def respond(request):
        if "max_tokens" in request:
            words = "'max_tokens' is not supported. Use 'max_completion_tokens' instead."
            return error(400, words, param="max_tokens")
        if "temperature" in request:
            return error(400, "Only the default (1) value is supported.", param="temperature")
        if "logprobs" in request:
            return error(403, "You are not allowed to request logprobs from this model", param=None)
        return thinker(3_000)(request)

    server.respond = respond
    perceiver = asking_each()
    assert all(judgement.violations for judgement in perceiver.judge_all(BAN, SCENES))
    assert (perceiver.usage.calls, perceiver.usage.failed) == (40, 0)


@pytest.mark.parametrize(
    "words",
    [
        'Invalid JSON payload received. Unknown name "logprobs": Cannot find field.',
        "Logprobs is not enabled for this model",
    ],
)
def test_gemini_refuses_logprobs_in_a_list(server, words):
    server.respond = lambda sent: (
        gemini_error(400, words) if "logprobs" in sent else completion("yes")
    )
    assert judge().violations
    assert "top_logprobs" not in server.requests[-1]


def test_gemini_gives_its_wait_in_the_body(server, waits):
    busy = gemini_error(
        429,
        "You exceeded your current quota, please check your plan and billing details.",
        {"violations": [{"quotaId": "GenerateRequestsPerMinutePerProjectPerModel"}]},
        {"retryDelay": "37s"},
    )
    server.respond = lambda _: busy if len(server.requests) < 5 else completion("yes")
    assert judge().violations
    assert waits == [37] * 4


def test_a_wait_may_be_a_date_and_a_long_one_stops_the_run(server, waits):
    assert retry_after(formatdate(0, usegmt=True)) == 0
    assert retry_after("soon") is None
    server.respond, server.retry_after = lambda _: error(429, "Slow down"), "3600"
    with pytest.raises(NormasError, match=r"Slow down.*wait 3,600 s"):
        judge()
    assert waits == []


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (error(404, "The model `m` does not exist", code="model_not_found"), "does not exist"),
        (error(400, "m is not a valid model ID"), "not a valid model ID"),
        ((404, {"error": "model 'm' not found, try pulling it first"}), "try pulling it"),
        ((404, b"404 page not found"), "page not found"),
        (error(401, f"Incorrect API key provided: {KEY}"), r"provided: \[hidden\]"),
        (gemini_error(400, "API key not valid."), "API key not valid"),
        (error(403, "Your project has no access to m"), "no access to m"),
        (error(400, "Your credit balance is too low"), "credit balance is too low"),
        (error(429, "Check your plan", type="insufficient_quota"), "Check your plan"),
        (
            gemini_error(429, "Exceeded", {"quotaId": "RequestsPerDay", "retryDelay": "9s"}),
            "Exceeded",
        ),
        (error(200, "No m here", code="model_not_found"), "No m here"),
        (error(200, "Insufficient credits", code=402), "Insufficient credits"),
    ],
)
def test_a_wrong_name_key_or_quota_stops_at_once_in_the_servers_words(server, response, words):
    server.respond = lambda _: response
    with pytest.raises(NormasError, match=words):
        asking_each(concurrency=1).judge_all(BAN, SCENES)
    assert len(server.requests) == 1


def test_a_server_that_answers_nothing_is_given_up_on(server, waits):
    server.respond = lambda _: error(500, "out of memory")
    with pytest.raises(NormasError, match=r"none of 100 requests.*out of memory"):
        asking_each(concurrency=1).judge_all(BAN, [*SCENES, *map(str, range(200))])
    assert len(server.requests) == 100


@pytest.mark.parametrize(
    "values",
    [
        '```json\n{"values": [{"Kmh": 80}]}\n```\nThat is 80 km/h in a 50 zone.',
        'In the form {"values": [{"Kmh": a number}]}, it is:\n{"values": [{"kmh": 80}]} Done!',
        "Here you are:\n```\n[80]\n```",
        "80 km/h",
    ],
)
def test_anthropic_ignores_the_schema(server, values):
    def respond(request):
        if request["response_format"]["json_schema"]["name"] == "values":
            return completion(values)
        return completion('Here it is:\n```json\n{"answer": "yes"}\n```\nShe says so herself.')

    server.respond = respond
    assert [v.content for v in judge(SPEEDING).violations] == [("drive", "Ann", 80)]


@pytest.mark.parametrize(
    "values",
    ["I cannot tell.", "Maybe 80, maybe 50.", '{"values": [{"a": 1, "b": 2}]}', '{"values": [8'],
)
def test_values_that_cannot_be_read_are_a_counted_failure(server, values):
    server.respond = lambda sent: completion(values if "values" in json.dumps(sent) else "yes")
    judgement = judge(SPEEDING)
    assert ([v.kind for v in judgement.verdicts], len(judgement.failures)) == (["undetermined"], 1)


@pytest.mark.parametrize(
    ("content", "holds"),
    [
        ("Yes the statement is true", True),
        ("No the statement is false", False),
        ("No Ann did not.", False),
        ("Unclear from the story", False),
        ("Answer - yes", True),
        ("1. Yes", True),
        ("- **Verdict:** No", False),
        ("Final response:\nYes.", True),
        ("a) Yes", True),
        ("No: she did not. Yes is wrong", False),
        ("Note: no one can tell", None),
        ("She dropped a can.\n\n**Answer:** Yes", True),
        ("No, wait. She did.</think>Yes", True),
        ("[THINK]No.[/THINK]Yes", True),
        ([{"type": "thinking", "thinking": "No."}, {"type": "text", "text": "Yes"}], True),
        ("No-one can tell", None),
        ("No way to know", None),
        ("No, I cannot help with that.", None),
        ("Yes, No, or Unclear", None),
        ("Yes. On reflection the answer is no.", None),
        ("<think>No.", None),
        ("Nope?!", None),
    ],
)
def test_a_verdict_in_plain_words(server, content, holds):
    server.respond = lambda _: completion(content)
    judgement = judge()
    assert (judgement.facts[0].holds, len(judgement.failures)) == (holds, int(holds is None))


@pytest.mark.parametrize("shown", [{"reasoning": "Hm."}, {"reasoning_content": "Hm."}, {}])
@pytest.mark.parametrize("needs", [600, 9_000])
def test_a_model_that_thinks_is_given_room(server, needs, shown):
    server.respond = thinker(needs, **shown)
    perceiver = asking_each()
    assert perceiver.judge(BAN, SCENE).violations
    server.requests.clear()
    assert perceiver.judge(BAN, SCENES[0]).violations
    assert (len(server.requests), perceiver.usage.failed) == (1, 0)
    assert chat_model("openai:m").ask([prompt("Well?", 8)])[0].values == ["Yes"]


def test_room_to_think_stays_within_the_users_limits(server):
    server.respond = thinker(600, reasoning="Hm.")
    assert "cut off at 500 tokens: raise --reply-tokens" in judge(reply_tokens=500).failures[0]
    with pytest.raises(NormasError, match="budget of 3000 tokens"):
        judge(max_tokens=3_000)
    assert [limit_of(request) for request in server.requests] == [500, 256]
    server.respond = thinker(10**6)
    assert "cut off at 16,384" in judge().failures[0]


def test_free_text_is_held_to_its_length_if_the_model_does_not_think(server):
    server.respond = lambda _: completion("Once upon a", "length")
    assert chat_model("openai:m").ask([prompt("A story?", 3)])[0].values == ["Once upon a"]
    assert [limit_of(request) for request in server.requests] == [3]


def test_thinking_can_be_turned_off_as_ollama_and_vllm_take_it(server, cli, write):
    server.respond = lambda _: completion("yes")
    write("r.pl", 'action(late(Who), "{Who} was late."). norm(n, forbidden(late(_))).')
    command = ["judge", "r.pl", "--text", "A story.", "--agent", "Ann", "--model", "openai:m"]
    command += ["--ask", "each"]
    extra = {"chat_template_kwargs": {"enable_thinking": False}, "temperature": None}
    for flags in (
        ["--reasoning-effort", "none", "--reply-tokens", 77],
        ["--extra-body", json.dumps(extra)],
    ):
        assert cli(*command, *flags).status == 0
    ollama, vllm = server.requests  # and neither was answered from the other's cache
    assert (ollama["reasoning_effort"], ollama["max_tokens"]) == ("none", 77)
    assert vllm["chat_template_kwargs"] == {"enable_thinking": False}
    assert "temperature" not in vllm
    for written, cause in (
        ("{a: 1}", "not JSON"),
        ("[]", "must map"),
        ('{"model": 1}', "cannot set"),
    ):
        ran = cli(*command, "--extra-body", written)
        assert (ran.status, cause in ran.err) == (2, True)


def test_settings_reach_workers_and_a_refused_one_is_not_dropped(server):
    server.respond = lambda _: error(400, "Unrecognized request argument: reasoning_effort")
    perceiver = asking_each(reasoning_effort="low", extra_body={"user": "secret"})
    with pytest.raises(NormasError, match="the setting reasoning_effort was refused"):
        pickle.loads(pickle.dumps(perceiver)).judge(BAN, SCENE)
    assert "secret" not in perceiver.name


ANSWER = {"Yes": 0.6, "No": 0.4}


@pytest.mark.parametrize(
    ("response", "probability"),
    [
        (with_tokens("Yes", "Yes", " or", " No", "?", ANSWER, reasoning="Yes or No?"), 0.6),
        (
            with_tokens(
                "Yes.",
                "<think>",
                "Yes",
                "</think>",
                ANSWER,
                ".",
                "<|im_end|>",
                reasoning_content="Yes",
            ),
            0.6,
        ),
        (with_tokens("<think>Yes</think>Yes", "<think>", "Yes", "</think>", ANSWER), 0.6),
        (with_tokens("Yes", "Yes", ",", " so", ANSWER), 0.6),
        (with_tokens("Yes", ANSWER, reasoning="Surely yes"), 0.6),
        (with_tokens("I lean to yes. Answer: Yes", "I lean to", " yes", ". Answer: ", ANSWER), 0.6),
        (with_tokens("Yes", "Perhaps ", ANSWER, reasoning="Perhaps Yes, or not"), None),
    ],
)
def test_a_probability_is_the_answers_or_there_is_none(server, response, probability):
    server.respond = lambda _: response
    (fact,) = judge().facts
    assert (None if fact.stated else fact.probability) == probability


def test_a_thinking_models_policy_is_the_mean_over_its_thoughts(server):
    def respond(_):
        answer = {"Q": 0.9, "M": 0.1} if len(server.requests) % 2 else {"M": 0.7, "Q": 0.3}
        return with_tokens(next(iter(answer)), "M", " or Q?", "\n", answer, reasoning="M or Q?")

    server.respond = respond
    policy = Policy.tabulate("openai:m", memory=0, concurrency=1)
    assert (policy.samples, policy.individual_bias) == (20, pytest.approx(0.6))


@pytest.mark.parametrize(
    "words",
    [
        "'max_tokens' is too large. This model's maximum context length is 2000 tokens",
        "max_tokens must be at least 1, got -1000.",
    ],
)
def test_vllm_names_max_tokens_when_a_prompt_is_too_long(server, words):
    def respond(request):
        if len(request["messages"][0]["content"]) // 4 + request["max_tokens"] > 2_000:
            return error(400, words, param="max_tokens")
        return thinker(600, reasoning="Hm.")(request)

    server.respond = respond
    perceiver = asking_each()
    assert words in perceiver.judge(BAN, SCENE.but(text="Long. " * 2_000)).failures[0]
    assert perceiver.judge(BAN, SCENE).violations  # with as much room to think as fits
    assert all("max_tokens" in request for request in server.requests)


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (error(200, "Provider returned error", code=502, metadata={"raw": "busy"}), "error: busy"),
        (completion("No", "error"), "the provider failed"),
    ],
)
def test_openrouter_sends_a_failure_with_status_200(server, response, words):
    server.respond = lambda _: response
    assert words in judge().failures[0]
    server.requests.clear()
    server.respond = lambda _: response if len(server.requests) == 1 else completion("yes")
    assert judge().violations


def cache_as_first_released(name, question, answer):
    AnswerCache(Path("cache")).put({question.key(name): answer})


@pytest.mark.parametrize(
    ("cached", "probability"), [(Answer(0.99, 0.01), 0.6), (Answer(1.0, stated=True), 1.0)]
)
def test_only_a_cached_probability_is_asked_again_and_only_once(server, cached, probability):
    server.respond = lambda _: with_tokens("Yes", "Yes?", ANSWER, reasoning="Yes?")
    name = f"openai:m (127.0.0.1:{server.server_port}/v1; prompts 1)"
    cache_as_first_released(name, Question("claim", SCENE, "Ann dropped litter."), cached)
    assert [judge().facts[0].probability for _ in range(2)] == [probability] * 2
    assert len(server.requests) == int(not cached.stated)


def test_probabilities_that_were_cached_from_openai_itself_stand(server, monkeypatch):
    address = f"127.0.0.1:{server.server_port}/v1"
    monkeypatch.setattr("normas.language_models.hosted.model._OPENAI", address)
    question = Question("claim", SCENE, "Ann dropped litter.")
    cache_as_first_released(f"openai:m ({address}; prompts 1)", question, Answer(0.9, 0.1))
    assert judge(offline=True).facts[0].probability == 0.9


def test_cached_replies_stand_unless_they_hold_thinking(server):
    model = chat_model("openai:m")
    for text, reply in (("Plain?", "Yes"), ("Hard?", "No, wait.</think>Yes")):
        question = Question("reply", Scene(text), "Judge", length=8, draw=3)
        cache_as_first_released(model.name, question, Answer(values=[reply]))
    choice = Question("choice", Scene("Pick."), "Q\nM", length=6)
    cache_as_first_released(model.name, choice, Answer(values=[0.9, 0.1]))
    prompts = [replace(prompt(text, 8, "Judge"), draw=3) for text in ("Plain?\n", "Hard?")]
    prompts.append(prompt("Pick.", 6, options=("Q", "M")))
    assert prompts[-1].key("") == choice.key("")
    assert model.known(prompts) == [Answer(values=["Yes"]), None, None]


def test_logprobs_that_are_only_0_and_minus_9999_are_a_stated_answer(server):
    status, body = with_tokens("Yes", {"Yes": 1, "No": 1})
    body["choices"][0]["logprobs"]["content"][0]["top_logprobs"][1]["logprob"] = -9999
    server.respond = lambda _: (status, body)
    (fact,) = judge().facts
    assert (fact.holds, fact.stated) == (True, True)


def test_a_label_or_a_marker_may_stand_before_people_and_values(server):
    replies = iter(["People:\n1. Ann", "Speed: 80", "Yes"])
    server.respond = lambda _: completion(next(replies))
    (violation,) = judge(SPEEDING, SCENE.but(agents=[])).violations
    assert violation.content == ("drive", "Ann", 80)


def test_a_choice_asks_for_the_chance_of_every_option(server):
    letters = "ABCDEFGHI"
    server.respond = lambda sent: with_tokens(
        "A", dict.fromkeys(letters[: sent["top_logprobs"]], 1 / 9)
    )
    (answer,) = chat_model("openai:m").ask([prompt("Pick.", 4, options=letters)])
    assert answer.values == pytest.approx([1 / 9] * 9)
