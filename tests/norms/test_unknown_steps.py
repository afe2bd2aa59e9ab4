"""Timelines with unknowns, against every completion run by the naive interpreter."""

import copy
import json
import math
import os
import pickle
from collections import defaultdict
from itertools import product

import pytest

import normas
from normas import Monitor, NormasError, Norms
from tests.helpers import ROOT
from tests.reference import naive
from tests.reference.generator import AGENTS, Generator
from tests.reference.rules import FACTS, written

SEEDS = max(40, int(os.environ.get("NORMAS_TEST_SEEDS", "0")))
LOANS = normas.load("loans")
TALLY = Norms.from_text("""
    action(vote(Who), "{Who} voted."). action(resign(Who), "{Who} resigned.").
    fact(chair(Who), "{Who} is the chair.").
    norm(step_down, obliged(resign(A)), [if((chair(A), aggregate_all(count, vote(_), N), N > 5))]).
""")


def random_steps(generator, count):
    """Each step's certain input, and its unknowns with their probabilities."""
    # An unknown's subject counts as an agent either way, so here all are agents from the start.
    steps = [([("stop", ("home", agent)) for agent in AGENTS], {})]
    steps += [(generator.step_input(), {}) for _ in range(9)]
    places = [(inputs, unknowns, term) for inputs, unknowns in steps[1:] for term in inputs]
    # What the norms regulate comes first, or few unknowns would matter.
    generator.random.shuffle(places)
    places.sort(key=lambda place: not any(name in str(place[2]) for name in generator.contents))
    for inputs, unknowns, term in places[:count]:
        inputs.remove(term)
        whole_fact = term[0] == "start" and generator.chance(0.5)
        unknowns[term[1] if whole_fact else term] = generator.random.randint(1, 99) / 100
    return steps


def by_brute_force(rules, steps):
    """For each step, kind, norm and agent: the completions that have it, and their weights."""
    unknowns = [(step, term, p) for step, (_, some) in enumerate(steps) for term, p in some.items()]
    found = defaultdict(dict)
    for truths in product([True, False], repeat=len(unknowns)):
        chosen = list(zip(unknowns, truths, strict=True))
        weight = math.prod(p if truth else 1 - p for (_, _, p), truth in chosen)
        timeline = naive.Timeline(rules)
        for step, (inputs, _) in enumerate(steps):
            more = [
                ("start" if truth else "stop", term) if term[0] in FACTS else term
                for (when, term, _), truth in chosen
                if when == step and (truth or term[0] in FACTS)
            ]
            for kind, norm, agent, *_ in naive.comparable(timeline.step(inputs + more)):
                found[step, kind, norm, agent][truths] = weight
    expected = {}
    for (step, kind, norm, agent), weights in found.items():
        if len(weights) == 2 ** len(unknowns):
            expected[step, kind, norm, agent] = None
        elif kind == "violated":
            mattering = {
                term
                for at, (_, term, _) in enumerate(unknowns)
                if any((*way[:at], not way[at], *way[at + 1 :]) not in weights for way in weights)
            }
            expected[step, "undetermined", norm, agent] = sum(weights.values()), mattering
    return expected


@pytest.mark.parametrize("seeds", [range(0, SEEDS, 2), range(1, SEEDS, 2)])
def test_outcomes_and_probabilities_agree_with_brute_force(seeds):
    undetermined = 0
    for seed in seeds:
        generator = Generator(seed)
        rules, steps = generator.rules(), random_steps(generator, 3 + seed % 4)
        story, expected = f"seed {seed}\n{rules.text()}\n{steps}", by_brute_force(rules, steps)
        monitor, outcomes = Norms.from_text(rules.text()).monitor(), []
        for step, (inputs, unknowns) in enumerate(steps):
            if inputs or unknowns or step == len(steps) - 1:
                if generator.chance(0.2):
                    monitor = Monitor.restore(monitor.snapshot())
                marked = [("unknown", term, p) for term, p in unknowns.items()]
                latest = monitor.step(inputs + marked, at=step)
                assert all(outcome.explain() for outcome in latest[:1]), story
                outcomes += latest
        assert {(o.step, o.kind, o.norm, o.agent) for o in outcomes} == set(expected), story
        for outcome in (o for o in outcomes if o.kind == "undetermined"):
            undetermined += 1
            chance, mattering = expected[outcome.step, outcome.kind, outcome.norm, outcome.agent]
            assert outcome.probability == pytest.approx(chance), story
            named = {str(term).replace(" ", "") for term in outcome.unknowns}
            assert named == {as_text(term) for term in mattering}, story
            assert (outcome.sanctions, outcome.sampled) == ((), False)
    assert undetermined > len(seeds) / 4


def as_text(term):
    return f"{term[0]}({written(term[1])})" if term[0] in ("start", "stop") else written(term)


def maybe_returned(days, chance, seed=0):
    monitor = LOANS.monitor(seed=seed)
    monitor.step(["borrow(ann)"])
    for _ in range(days):
        monitor.step([("unknown", ("give_back", "ann"), chance)])
    return monitor


def test_eight_unknowns_are_exact_and_nine_are_sampled():
    (exact,) = maybe_returned(8, 0.1).step(at=20)
    assert (exact.step, exact.kind, exact.sampled) == (14, "undetermined", False)
    assert exact.probability == pytest.approx(0.9**8, abs=1e-12)
    first, again, other = (maybe_returned(9, 0.1, seed).step(at=20)[0] for seed in (1, 1, 2))
    assert first.to_dict()["sampled"] is True
    assert "(sampled)" in first.explain()
    assert first.probability == again.probability != other.probability
    assert first.probability == pytest.approx(0.9**9, abs=0.05)


def test_a_completion_that_no_sample_has_is_not_taken_for_impossible():
    monitor = Norms.from_text("""
        action(order(Who), "{Who} ordered."). action(pay(Who), "{Who} paid.").
        norm(pay_up, obliged(pay(A)), [on(order(A)), within(30)]).
    """).monitor()
    monitor.step(["order(ann)"])
    for _ in range(20):
        monitor.step(["unknown(pay(ann), 0.9)"])
    (outcome,) = Monitor.restore(monitor.snapshot()).step(at=40)
    assert (outcome.kind, outcome.probability, outcome.sampled) == ("undetermined", 0, True)


def test_many_unknowns_in_one_step_are_sampled():
    votes = [("unknown", ("vote", voter), 0.5) for voter in range(12)]
    (outcome,) = TALLY.monitor().step(["start(chair(ann))", *votes])
    truth = sum(math.comb(12, count) for count in range(6, 13)) / 2**12
    assert outcome.sampled
    assert outcome.probability == pytest.approx(truth, abs=0.05)


def test_unknowns_that_never_meet_are_each_exact():
    chances = {f"p{number}": number / 50 for number in range(1, 41)}
    monitor = LOANS.monitor()
    monitor.step([("borrow", name) for name in chances])
    monitor.step([("unknown", ("give_back", name), p) for name, p in chances.items()])
    outcomes = monitor.step(at=30)
    assert {o.agent: 1 - o.probability for o in outcomes} == pytest.approx(chances)
    assert all(not o.sampled and o.unknowns == (("give_back", o.agent),) for o in outcomes)


def test_unknowns_that_came_to_nothing_are_forgotten():
    monitor = LOANS.monitor()
    for _ in range(20):
        assert monitor.step(["unknown(give_back(ann), 0.5)"]) == []
    monitor.step(["borrow(ann)"], at=22)
    assert json.loads(monitor.snapshot())["version"] == 1
    monitor.step(["unknown(give_back(ann), 0.25)"])
    assert [(o.probability, o.sampled) for o in monitor.step(at=50)] == [(0.75, False)]


def test_an_unknown_that_cannot_change_a_verdict_never_blocks_it():
    monitor = normas.load("everyday").monitor()
    (outcome,) = monitor.step(["litter(ann)", "unknown(emergency(ann))", "unknown(pick_up(bob))"])
    assert (outcome.kind, outcome.sanctions) == ("violated", (("rebuke", 2),))


def test_a_sure_violation_has_only_the_sanctions_that_are_sure():
    monitor = normas.load("everyday").monitor()
    monitor.step(["unknown(scold(bob, ann), 0.5)"])
    assert [(o.kind, o.sanctions) for o in monitor.step(["litter(ann)"])] == [("violated", ())]


def test_an_unknown_with_no_probability_gives_none():
    (outcome,) = maybe_returned(1, None).step(at=20)
    assert (outcome.kind, outcome.probability) == ("undetermined", None)
    assert "Unknown in step 1: ann gave back" in outcome.explain()


def test_duties_queries_shown_goals_and_why():
    monitor = LOANS.monitor(show=["has_loan(Who)"])
    monitor.step(["unknown(borrow(ann), 0.4)", "borrow(bob)"])
    assert monitor.query("borrow(Who)") == [{"Who": "bob"}]
    assert [(d.agent, d.probability) for d in monitor.duties()] == [("ann", 0.4), ("bob", 1)]
    monitor.step()
    assert [(c.goal, c.holds, c.probability) for c in monitor.changes] == [
        ("has_loan(ann)", None, 0.4),
        ("has_loan(bob)", True, None),
    ]
    assert "still open" in monitor.why("return_in_time", "bob").explain()
    monitor.step(["give_back(ann)"])
    monitor.step()
    assert [(c.goal, c.holds) for c in monitor.changes] == [("has_loan(ann)", False)]


def test_copies_go_on_alike_and_looking_ahead_changes_nothing():
    monitor = maybe_returned(2, 0.5)
    before = monitor.snapshot()
    imagined = monitor.what_if(["unknown(renew(ann), 0.2)"], at=14)
    assert [o.probability for o in imagined] == [0.2]
    with pytest.raises(NormasError, match="not declared"):
        monitor.step(["unknown(steal(ann))"])
    assert monitor.snapshot() == before
    assert json.loads(before)["version"] == 2
    copies = [Monitor.restore(before), pickle.loads(pickle.dumps(monitor)), copy.deepcopy(monitor)]
    for each in [monitor, *copies]:
        each.add_norms("norm(no_more, forbidden(borrow(A)), [if(has_loan(A))]).")
        outcomes = each.step(["borrow(ann)"], at=14)
        assert {o.norm: o.probability for o in outcomes} == {
            "no_more": 0.25,
            "return_in_time": 0.25,
        }


def test_a_stored_snapshot_of_version_2_opens():
    monitor = Monitor.restore((ROOT / "tests" / "fixtures" / "monitor-2.json").read_text())
    found = {o.agent: (o.probability, o.sampled) for o in monitor.step(at=40)}
    assert found == {"Ann": (0.75, False), "bob": (pytest.approx(0.95**10, abs=0.05), True)}


def test_a_snapshot_whose_table_does_not_fit_is_refused():
    saved = json.loads(maybe_returned(1, 0.5).snapshot())
    next(iter(saved["uncertain"].values()))["unknowns"] = [7]
    with pytest.raises(NormasError, match="does not fit"):
        Monitor.restore(saved)


@pytest.mark.parametrize(
    ("events", "message"),
    [
        (["unknown(borrow(ann), 1.5)"], "from 0 to 1"),
        (["unknown(borrow(ann), likely)"], "from 0 to 1"),
        (["unknown"], "takes an event or a fact"),
        (["unknown(start(borrow(ann)))"], "cannot start"),
        (["unknown(borrow(ann), 0.1)", "unknown(borrow(ann), 0.2)"], "two probabilities"),
    ],
)
def test_bad_unknowns_are_refused(events, message):
    with pytest.raises(NormasError, match=message):
        LOANS.monitor().step(events)


def test_an_example_may_have_unknowns_in_its_timeline():
    norms = Norms.from_text("""
        :- include(site_safety). :- include(loans).
        example("perhaps returned",
                [0: start(wears_vest(ann)), 0: unknown(wears_hard_hat(ann)),
                 1: borrow(ann), 5: unknown(give_back(ann), 0.5), 20: tick],
                [0: undetermined(hard_hat, ann), 15: undetermined(return_in_time, ann)]).
        example("wrongly sure", [1: unknown(borrow(ann)), 20: tick],
                [1: violated(hard_hat, ann), 1: violated(safety_vest, ann),
                 15: violated(return_in_time, ann)]).
    """)
    (failed,) = [result for result in norms.run_examples() if not result.passed]
    assert failed.name == "wrongly sure"
    assert len(failed.faults) == 2
