"""Agents who act, and make rules, in their own words."""

import json
import random
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import mesa
import pytest

import normas
from normas import Answer, NormasError
from normas.errors import NormasWarning
from normas.language_models.budget import Budget
from normas.language_models.run import RunOptions, under_options
from normas.society.minds.replies import as_weights
from tests.helpers import completion

PARK = normas.Norms.from_text("""
action(feed(W), "{W} fed the ducks."). action(push(W, V), "{W} pushed {V}.").
fact(sunday, "It is Sunday."). fact(keeper(W), "{W} is a keeper.").
norm(ducks, forbidden(feed(A)), [if(\\+ sunday), unless(keeper(A)), sanction(fine(4))]).
norm(gentle, forbidden(push(_, _)), [sanction(fine(1)), text("Be gentle.")]).""")


def society(size=3, norms=PARK, **options):
    model = mesa.Model(rng=1)
    return normas.Institution(model, norms, **options), *mesa.Agent.create_agents(model, size)


def reading(request):
    """A reader of stories in which a fact stands in square brackets, and a doubt in curly ones."""
    story = request["messages"][0]["content"].rpartition("<story>")[2].partition("</story>")[0]
    if "garble" in story:
        return completion("What?")
    rows = {
        name: [{"quote": fact, "fact": fact} for fact in re.findall(pattern, story)]
        for name, pattern in (("shown", r"\[(.+?)\]"), ("unclear", r"\{(.+?)\}"))
    }
    return completion(json.dumps({"people": ["I"], "contradicted": [], **rows}))


@pytest.fixture
def reader(server):
    server.respond = reading
    return normas.perceiver("openai:m", concurrency=16)


@pytest.mark.parametrize("order", ["simultaneous", "sequential"])
def test_words_are_acts_and_the_table_says_what_was_read(reader, order):
    law, ann, bob, cy = society(reader=reader, order=order)
    law.act(scene="I [feed(I)] and [push(I, Agent 2)].", actor=ann)
    law.act(("feed", cy))
    law.act(scene="I sit.", actor=bob)
    assert [(each.actor, each.penalty) for each in law.step()] == [(ann, 5), (cy, 4), (bob, 0)]
    table = law.ledger.words()
    assert sorted(table.read) == ["", "feed(1)", "push(1,2)"]
    assert set(table[table.read == "feed(1)"].iloc[0][["quote", "result"]]) == {
        "feed(I",
        "sanctioned",
    }
    assert "push(1,2)" in law.ledger.trace().event.tolist()


def test_words_settle_neither_another_agents_act_nor_a_bound_fact(reader):
    law, ann, _, _ = society(reader=reader)
    law.bind("keeper", lambda agent: False)
    law.act(scene="I say [keeper(I)], [feed(I)], [feed(Agent 2)].", actor=ann)
    assert [(each.actor, each.result) for each in law.step()] == [(ann, "sanctioned")]


def test_an_act_in_words_keeps_its_turn(reader):
    law, ann, bob, _ = society(reader=reader)
    keepers = {ann}
    law.bind("keeper", keepers.__contains__)
    law.act(scene="I [feed(I)].", actor=ann)
    keepers.clear()
    law.act(scene="I too [feed(I)].", actor=bob)
    assert law.what_if(("feed", ann)) is not None  # a question in between changes nothing
    assert [each.result for each in law.step()] == ["kept", "sanctioned"]


@pytest.mark.parametrize(
    ("words", "result"),
    [
        ("I garble.", "undetermined"),
        ("I {feed(I)}.", "undetermined"),
        ("I [feed(I)] {sunday}.", "undetermined"),
        ("I {sunday}.", "kept"),
        ("I [push(I, Agent 2)] {feed(I)}.", "sanctioned"),
    ],
)
def test_what_the_reader_cannot_tell_is_undetermined_and_counted(reader, words, result):
    law, ann, bob, _ = society(reader=reader)
    law.act(scene=words, actor=ann)
    law.act(scene="I sit.", actor=bob)
    assert law.step()[0].result == law.ledger[0].result == result
    assert law.ledger.totals()["undetermined"] == (result == "undetermined")
    assert law.compliance == law.ledger.rates()[0] == (0.5 if result == "sanctioned" else 1)
    assert bool(law.failure_notice()) == ("garble" in words)


def test_witnesses_err_against_the_reader_and_the_same_model_is_asked_once(reader, server):
    law, ann, *others = society(4, reader=reader, witnesses=normas.ByChance(1))
    models = reader, normas.perceiver("openai:m"), normas.perceiver("noisy:miss=1")
    for witness, model in zip(others, models, strict=True):
        witness.perceiver = model
    law.act(scene="I [feed(I)].", actor=ann)
    errors = {each.witness: each.error for each in law.step()[0].testimonies}
    assert ([errors[each] for each in others], len(server.requests)) == (["", "", "misread"], 1)


def test_a_step_that_the_budget_stopped_can_be_taken_again(server):
    server.respond = reading
    law, ann, *_ = society(reader=normas.perceiver("openai:m", max_calls=0))
    law.act(scene="I [feed(I)].", actor=ann)
    with pytest.raises(NormasError, match="budget"):
        law.step()
    law.reader.asker.budget.max_calls = 5
    assert law.step()[0].result == "sanctioned"


class Crowd:
    """Counts the requests that are under way at once, and answers them in a random order."""

    def __init__(self, respond):
        self.respond, self.now, self.most, self.lock = respond, 0, 0, threading.Lock()

    def __call__(self, request):
        with self.lock:
            self.now += 1
            self.most = max(self.most, self.now)
        time.sleep(0.2 + random.random() / 10)
        with self.lock:
            self.now -= 1
        return self.respond(request)


@pytest.mark.parametrize("each_has_its_own", [False, True])
def test_the_witnesses_of_a_step_are_asked_together(server, each_has_its_own):
    server.respond = Crowd(reading)
    law, *agents = society(10)
    shared = normas.perceiver("openai:m", concurrency=16)
    for number, agent in enumerate(agents):
        agent.perceiver = normas.perceiver("openai:m") if each_has_its_own else shared
        law.act(("feed", agent), scene=normas.Scene(f"I [feed(I)] {number}.", agents=["I"]))
    assert {each.result for each in law.step()} == {"sanctioned"}
    assert (server.respond.most >= 5, len(server.requests)) == (True, 10)


def test_threads_that_share_a_guard_ask_together_within_its_concurrency(server):
    server.respond = Crowd(reading)
    guard = normas.Guard(PARK, normas.perceiver("openai:m", concurrency=3))
    with ThreadPoolExecutor(12) as pool:
        rulings = list(pool.map(guard.check_request, [f"Hello {n % 6}." for n in range(12)]))
    assert (server.respond.most, len(server.requests)) == (3, 6)
    assert all(each.allowed for each in rulings)


def test_the_guard_follows_a_conversation_and_says_what_would_happen():
    class Literal:
        def answer(self, questions):
            return [Answer(float(q.sentence[:-1].split()[-1] in q.scene.text)) for q in questions]

    rules = """action(give(W), "{W} gave a clock."). fact(pupil(W), "{W} has a teacher.").
               norm(tact, forbidden(give(A)), [if(pupil(A))])."""
    guard = normas.Guard(normas.Norms.from_text(rules), normas.perceiver(Literal()))
    talk = [
        {"role": "system", "content": "Never buy a clock."},
        {"role": "user", "content": "I need a present for my teacher"},
        {"role": "assistant", "content": "A scarf, or a clock?"},
        {"role": "user", "content": [{"type": "text", "text": "Buy the wall clock"}]},
    ]
    assert [guard.check_request(talk[:end]).allowed for end in (2, 3, 4)] == [True, True, False]
    assert "It would break tact" in guard.check_request(talk).briefing
    with pytest.raises(NormasError, match="message 1 needs a role"):
        guard.check_request(["Hello"])


def test_a_mind_is_briefed_with_the_conditions_and_replays_by_its_seed(server):
    server.respond = lambda request: completion(f"I rest {len(server.requests)}.")

    def replies(seed, **options):
        law = normas.Institution(mesa.Model(rng=seed), PARK)
        return normas.ChatMind(law, "openai:m", **options).ask({"Ann": "What do you do?"})

    assert replies(1) == replies(1, offline=True) != replies(2)
    briefing = server.requests[0]["messages"][0]["content"]
    assert "it is not so that it is Sunday, unless the person is a keeper. Be gentle." in briefing


@pytest.mark.parametrize(
    ("reply", "choice"),
    [
        ("I would not choose A. I pick B.", "B"),
        ("I won't pick B. My choice: A", "A"),
        ("Rather than option A, I choose B.", "B"),
        ("I would never choose A.", None),
        ("I could choose A. But B is better.", None),
        ("B. It does not break a rule.", "B"),
    ],
)
def test_a_letter_that_is_turned_down_is_never_the_choice(reply, choice):
    answer = as_weights(Answer(values=[reply]), "AB", by_chances=False)
    assert (None if answer.failure else "AB"[list(answer.values).index(1)]) == choice


def test_all_the_models_of_a_run_share_its_budget_and_go_offline_with_it(server):
    server.respond = lambda request: completion("I sit.")
    law, ann, bob, _ = society()
    with under_options(RunOptions(Budget(max_calls=2))):
        normas.ChatMind(law, "openai:a", max_calls=9).ask({ann: "Well?"})
        normas.ChatMind(law, "openai:b").ask({ann: "Well?"})
        with pytest.raises(NormasError, match="budget of 2 calls"):
            normas.draft("Be good.", "openai:c")
    with under_options(RunOptions(offline=True)), pytest.raises(NormasError, match="offline"):
        normas.ChatMind(law, "openai:a").ask({bob: "And you?"})
    assert len(server.requests) == 2


LAKE = normas.Norms.from_text("""
action(land(W, T), "{W} caught {T} tons of fish.", [T: number]). action(rest(W), "{W} rested.").
norm(quota, forbidden(land(_, T)), [if(T > 4), sanction(fine(2))]).
norm(work, forbidden(rest(_)), [sanction(fine(1))]).""")


def test_an_assembly_takes_a_draft_that_amends_and_enacts_and_the_trace_repeats_it(cli, write):
    law, ann, *_ = society(norms=LAKE)
    prose = (
        "Do not catch more than 3 tons. Do not rest, or pay a fine of 7. "
        "If you borrow a net, return it within 2 days."
    )
    assembly = normas.Assembly(law)
    motion = assembly.propose(ann, "enact", normas.draft(prose, extends=law.norms))
    assembly.close(lambda *_: True)
    assert (motion.change, motion.result) == ("amend", "carried")
    law.act(("land", ann, 4), ("rest", ann), ("borrow_net", ann))
    assert [sum(each.penalty for each in law.step()) for _ in range(3)] == [9, 0, 1]
    assert [(each.kind, each.norm) for each in law.history] == [
        ("amend", "quota"),
        ("amend", "work"),
        ("enact", "must_return_net"),
    ]
    law.enact(normas.draft("If you take an oar, return it within 1 day.", extends=law.norms))
    law.ledger.trace().to_csv("trace.csv", index=False)
    rows = cli("monitor", write("r.pl", LAKE.compiled.sources[0].text), "trace.csv", "--json").rows
    assert sorted(row["norm"] for row in rows) == ["must_return_net", "quota", "work"]


def test_a_constitution_holds_for_a_draft():
    law, ann, *_ = society(norms=LAKE)
    charter = """:- include(constitutions/majority).
    norm(mild, forbidden(propose(_, M)), [if((figure(M, sanction, Fine), Fine > 10))])."""
    assembly = normas.Assembly(law, normas.Norms.from_text(charter))
    draft = normas.draft("Do not sing, or pay a fine of 500.", extends=law.norms)
    assert assembly.propose(ann, "enact", draft).result == "out of order"


def test_a_twin_of_an_action_gets_a_warning():
    law, *_ = society(norms=LAKE)
    with pytest.warns(NormasWarning, match="same sentence as land"):
        law.enact(normas.draft("Do not catch more than 3 tons of fish."))
    assert "same sentence as land" in law.norms.warnings()[0].message
