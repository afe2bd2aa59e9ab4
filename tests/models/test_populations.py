"""The naming game among chat models, against a stub server."""

import random
import re

import pytest

import normas
from normas import ModelPopulation, NormasError, Policy
from tests.helpers import ROOT, completion


def chance_of_q(prompt):
    """Prefers what is listed first, and then copies its last partner: Q surely, and M mostly."""
    if heard := re.findall(r"partner picked (\w+)", prompt):
        return 0.999 if heard[-1] in ("Q", "Zorv") else 0.1
    return 0.7 if re.search(r": (Q|Zorv) or", prompt) else 0.3


@pytest.fixture
def player(server):
    rng = random.Random(0)

    def respond(request):
        prompt = request["messages"][0]["content"]
        chance = server.chance(prompt)
        words = ("Q", "M") if "Zorv" not in prompt else ("Zorv", "Blick")
        status, body = completion(words[rng.random() >= chance] + ".")
        if server.has_logprobs and request.get("logprobs"):
            rivals = {words[0][:2]: 0.9 * chance, f" {words[1]}": 0.9 * (1 - chance), "I": 0.1}
            body = completion("", rivals=rivals)[1]
            del body["choices"][0]["logprobs"]["content"][0]
        return status, body

    server.respond, server.has_logprobs, server.chance = respond, True, chance_of_q
    return server


def test_a_policy_is_tabulated_once_in_both_orders(player, cli):
    ran = cli(
        *["tabulate", "--model", "openai:stub", "--memory", "2", "--out", "policy.json", "--json"]
    )
    assert ran.rows == [{"states": 21, "individual_bias": 0.5, "order_bias": 0.7, "on_topic": 0.9}]
    assert len(player.requests) == 42
    assert Policy.load("policy.json").chance(((0, 0), (0, 1))) == pytest.approx(0.1)

    ran = cli(
        *[
            "sweep",
            "model_population",
            "--set",
            "policy=policy.json",
            "--runs",
            "60",
            "--out",
            "a",
            "--json",
        ]
    )
    ended = next(row for row in ran.rows if row["measure"] == "ended_on_first")
    assert ended["low"] > 0.9  # a collective bias, with no individual one
    assert cli(*["run", "model_population", "--set", "policy=policy.json"]).status == 0
    assert len(player.requests) == 42


def test_a_server_without_logprobs_is_sampled(player):
    player.has_logprobs = False
    policy = Policy.tabulate("openai:stub", memory=1)
    assert policy.samples == 20
    assert policy.chance(((0, 1),)) < 0.3 < 0.9 < policy.chance(((1, 0),))
    assert {request["temperature"] for request in player.requests} == {1}


def test_live_runs_show_up_a_wrong_table(player):
    policy = Policy.tabulate("openai:stub", memory=1)

    def z(seed):
        live = ModelPopulation(policy=policy, live="openai:stub", agents=6, steps=10, seed=seed)
        return live.run().summary()["live_z"]

    assert abs(z(1)) < 3
    player.chance = lambda _: 0.5
    assert z(2) < -5


def test_a_committed_minority_tips_the_stored_policy():
    policy = ROOT / "tests/fixtures/policy-1.json"
    results = normas.sweep(
        "model_population",
        {"committed": [0, 0.5]},
        fixed={"policy": policy, "start": "first"},
        runs=5,
    )
    assert list(results.runs.tipped) == [False] * 5 + [True] * 5


def test_bad_input(player, cli, write):
    with pytest.raises(NormasError, match="neither begins the other"):
        Policy.tabulate("openai:stub", ["A", "AB"])
    assert "--set policy=FILE" in cli("run", "model_population").err
    text = (ROOT / "tests/fixtures/policy-1.json").read_text().replace('"memory": 1', '"memory": 2')
    assert (
        "is missing" in cli("run", "model_population", f"--set=policy={write('p.json', text)}").err
    )
    player.respond = lambda _: (400, {"error": {"message": "no"}})
    with pytest.raises(NormasError, match="the table would have a gap"):
        Policy.tabulate("openai:stub")


def test_the_wording_is_kept_with_the_table_and_used_by_live_runs(player, cli):
    player.chance = lambda prompt: 0.8 if "a name, Q or M, without" in prompt else 0.4
    arguments = "tabulate --model openai:stub --memory 0 --wording options_first --out p.json"
    assert cli(*arguments.split()).status == 0
    assert Policy.load("p.json").individual_bias == pytest.approx(0.6)
    ModelPopulation(seed=0, policy="p.json", live="openai:stub", agents=2, steps=1).run()
    assert all("Which name" in request["messages"][0]["content"] for request in player.requests)


def test_a_low_temperature_sharpens_each_order_apart(player):
    player.chance = lambda prompt: 0.8 if ": Q or" in prompt else 0.5
    policy = Policy.tabulate("openai:stub", memory=0)
    cold = ModelPopulation(seed=0, policy=policy, temperature=0.5).run().summary()
    assert cold["individual_bias"] == pytest.approx((0.64 / 0.68 + 0.5) / 2)
    with pytest.raises(NormasError, match="temperature of 1"):
        ModelPopulation(seed=0, policy=policy, temperature=0.5, live="openai:stub")
