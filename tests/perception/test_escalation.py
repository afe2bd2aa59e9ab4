"""A cheap model answers first, and a dear one gets its doubts."""

import copy

import pytest

import normas
from normas import Answer, NormasError, Scene
from tests.helpers import Scripted, completion, rules

RULES = rules("norm(n, forbidden(litter(_))).")
SCENE = Scene("A story.", agents=["Ann", "Bob", "Cy", "Di"])
CHEAP = {
    "Ann dropped litter.": 0.99,
    "Bob dropped litter.": 0.7,
    "Cy dropped litter.": 0.01,
    "Di dropped litter.": Answer(failure="it is down"),
}


def models(**dear):
    return Scripted(CHEAP, name="cheap"), Scripted(dear or {"Di dropped litter.": 1}, name="dear")


def guilty(perceiver):
    return [violation.agent for violation in perceiver.judge(RULES, SCENE).violations]


def test_only_doubts_and_failures_are_handed_on():
    cheap, dear = models()
    perceiver = normas.perceiver(cheap, escalate=dear)
    assert guilty(perceiver) == ["Ann", "Di"]
    assert sorted(dear.asked) == ["Bob dropped litter.", "Di dropped litter."]
    assert (perceiver.usage.escalated, perceiver.usage.failure_notice()) == (2, None)
    assert guilty(copy.deepcopy(perceiver)) == ["Ann", "Di"]


def test_each_model_keeps_its_own_cache_whatever_the_doubt():
    guilty(normas.perceiver(models()[0], escalate=models()[1]))
    cheap, dear = models()
    assert guilty(normas.perceiver(cheap, escalate=dear, doubt=0.4)) == ["Ann", "Bob", "Di"]
    assert (cheap.asked, dear.asked) == (["Di dropped litter."], [])


def test_if_the_second_fails_the_first_is_not_believed_instead():
    cheap, dear = models(**{"Bob dropped litter.": Answer(failure="no quota")})
    judgement = normas.perceiver(cheap, escalate=dear).judge(RULES, SCENE)
    assert judgement.failures == ("no quota",)
    assert [v.agent for v in judgement.verdicts if v.kind == "undetermined"] == ["Bob"]


def test_the_budget_is_the_dear_models():
    assert guilty(normas.perceiver(models()[0], escalate=models()[1], max_calls=2, cache=False))
    with pytest.raises(NormasError, match="budget of 1 calls"):
        guilty(normas.perceiver(models()[0], escalate=models()[1], max_calls=1, cache=False))


def test_the_command_takes_it(cli, server):
    server.respond = lambda request: completion(
        '{"answer":"yes"}', rivals={"yes": 0.6, "no": 0.4} if request["model"] == "a" else None
    )
    story = ("--text", "A story.", "--agent", "Ann")
    ran = cli("judge", "site_safety", *story, "--model", "openai:a", "--escalate", "openai:b")
    assert (ran.status, "were for the second model" in ran.err) == (0, True)
    assert {request["model"] for request in server.requests} == {"a", "b"}
    assert "an oracle has no doubts" in cli("judge", "everyday", *story, "--escalate", "oracle").err
