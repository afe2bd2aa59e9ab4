"""Agents who weigh their options and plan, and acts that take turns."""

import copy
import os
import pickle
from contextlib import suppress
from itertools import product

import mesa
import networkx as nx
import pytest

import normas
from normas import ByChance, Institution, NormasError, Norms
from normas.prolog.terms import term_text
from normas.society.sanctioning import severity
from normas.timelines.surroundings import Reach
from tests.reference.generator import AGENTS, Generator
from tests.reference.rules import ACTIONS
from tests.society.test_invariant import institution

WEALTH = Norms.from_text("""
    action(rob(A, B), "{A} robbed {B}."). action(earn(A), "{A} earned.").
    action(pay(A), "{A} paid tax."). action(register(A), "{A} registered.").
    fact(poor(A), "{A} is poor."). fact(offender(A), "{A} has offended.").
    fact(licensed(A), "{A} has a licence."). fact(wealth(A, W), "{A} has {W}.", [W: number]).
    starts(violated(spare_the_poor, A), offender(A)).
    starts(register(A), licensed(A), [for(2)]).
    fine(A, 9) :- offender(A).
    fine(A, 3) :- \\+ offender(A).
    norm(spare_the_poor, forbidden(rob(A, B)), [if((poor(B), fine(A, F))), sanction(fine(F))]).
    norm(tax, obliged(pay(A)), [on(earn(A)), within(2), sanction(fine(4)), reward(rebate(1))]).
    norm(licence, forbidden(earn(A)),
         [if((wealth(A, W), W > 9)), unless(licensed(A)), sanction(fine(W))]).
""")


def is_poor(agent):
    return agent.wealth <= 1


def society(size=3, norms=WEALTH, **options):
    model = mesa.Model(rng=1)
    agents = list(mesa.Agent.create_agents(model, size))
    for agent in agents:
        agent.wealth = 2
    law = Institution(model, norms, **options)
    if norms is WEALTH:
        law.bind("poor", is_poor)
    return law, *agents


def test_on_a_dutys_last_day_doing_nothing_costs_its_fine():
    law, ann, _, _ = society()
    law.act(("earn", ann))
    law.step()
    options = [None, ("pay", ann), [None, ("pay", ann)], [None, None, ("pay", ann)]]
    assert [p.sanction for p in law.weigh(ann, options[:2])] == [0, 0]
    assert [p.expected_sanction for p in law.weigh(ann, options, horizon=6)] == [4, 0, 0, 4]
    law.step()
    idle, paying = law.weigh(1, options[:2])
    assert (idle.option, [v.norm for v in idle.violations], idle.expected_sanction) == (
        None,
        ["tax"],
        4,
    )
    assert (paying.fulfilled[0].norm, paying.reward, paying.sanction) == ("tax", 1, 0)


def test_a_bound_fact_follows_its_attribute_and_ends_with_its_agent():
    law, ann, bob, _ = society()
    law.bind("wealth", lambda agent: agent.wealth)
    fines = []
    for wealth in (2, 1, 12):
        bob.wealth = wealth
        fines.append(law.weigh(ann, [("rob", ann, bob)])[0].sanction)
    assert (fines, law.expected_sanction(("earn", bob))) == ([0, 3, 0], 12)
    ann.wealth = 0
    law.step()
    assert law.monitor.query("wealth(2, W), poor(P)") == [{"W": 12, "P": 1}]
    ann.remove()
    law.step()
    assert law.monitor.query("poor(_)") == []
    with pytest.raises(NormasError, match="did you mean poor"):
        law.bind("por", is_poor)


@pytest.mark.parametrize(("order", "violators"), [("simultaneous", [1, 3]), ("sequential", [3])])
@pytest.mark.parametrize("perceiver", [None, "oracle"])
def test_in_turns_an_act_is_judged_on_the_facts_as_they_were(order, violators, perceiver):
    law, ann, bob, cy = society(order=order, witnesses=ByChance())
    bob.perceiver = perceiver and normas.perceiver(perceiver)
    for robber in (ann, cy):
        law.act(("rob", robber, bob))
        bob.wealth -= 1
    assert [each.actor.unique_id for each in law.step() if each.penalty == 6] == violators


def test_risk_is_by_who_is_near_and_how_often_they_have_sanctioned():
    def risk(law, agent):
        states = law.model.random.getstate(), law.model.rng.bit_generator.state
        (prospect,) = law.weigh(agent, [("litter", agent)])
        assert states == (law.model.random.getstate(), law.model.rng.bit_generator.state)
        return prospect.expected_sanction / prospect.sanction

    law, hub, *others, hermit = society(6, "everyday")
    graph = nx.star_graph([hub, *others])
    graph.add_node(hermit)
    law.witnesses = normas.ByNetwork(graph, chance=0.5)
    assert [risk(law, agent) for agent in (hub, others[0], hermit)] == [2, 0.5, 0]
    law.sanctioning = normas.Quorum(2)
    assert risk(law, hub) == pytest.approx(11 / 16)
    law.sanctioning, law.witnesses = normas.Peers(), normas.ByNetwork(graph, chance=0.5, most=1)
    assert risk(law, hub) == pytest.approx(15 / 16)
    law.witnesses = lambda actor: [actor.random.choice([hub])]
    assert risk(law, others[0]) == 1
    hub.speaks_up = lambda _: False
    for _ in range(20):
        law.act(("litter", others[1]))
        law.step()
    assert risk(law, others[0]) < 0.05


def test_the_expected_sanction_is_what_is_paid_on_average():
    law, *agents = society(60, "everyday", witnesses=ByChance(0.05), sanctioning=normas.Quorum(2))
    for agent in agents[::2]:
        agent.speaks_up = lambda _: False
    expected = paid = 0
    for step in range(100):
        prospects = law.weigh_all({agent: [("litter", agent)] for agent in agents})
        law.act(*(own[0].option for own in prospects.values()))
        incidents = law.step()
        if step >= 60:
            expected += sum(own[0].expected_sanction for own in prospects.values())
            paid += sum(each.penalty for each in incidents)
    assert paid == pytest.approx(expected, rel=0.08)


def test_an_agent_weighs_by_its_own_norms():
    law, ann, bob, _ = society()
    ann.norms = Norms.from_text("""action(earn(A), "{A} earned.").
        norm(idle, forbidden(earn(_)), [sanction(shame(7))]).""")
    assert [p.sanction for p in law.weigh(ann, [("earn", ann), ("rob", ann, bob)], 5)] == [7, 0]


def test_a_plan_buys_a_licence_only_if_that_pays():
    def plan(chance):
        law, ann, _ = society(2, witnesses=ByChance(chance))
        law.bind("wealth", lambda _: 10)
        gains = {"earn": 6, "pay": -1, "register": -1}
        moves = [None, *((name, ann) for name in gains)]
        found = law.plan(ann, moves, horizon=2, value=lambda move: gains[move[0]] if move else 0)
        return [move and move[0] for move in found]

    assert plan(1) == ["register", "earn", "earn"]
    assert plan(0) == ["earn"] * 3


def test_a_remembered_answer_has_the_askers_own_names_and_reasons():
    law, ann, bob, cy = society()
    bob.wealth = ann.wealth = 0
    law.step()
    law.weigh(ann, [("rob", ann, bob)])
    (violation,) = law.weigh(cy, [("rob", cy, ann)])[0].violations
    assert (violation.agent, str(violation.content), violation.step) == (3, "rob(3,1)", 2)
    assert "1 is poor" in pickle.loads(pickle.dumps(violation)).explain()
    assert len(copy.deepcopy(law).weigh(3, ["rob(3, 1)"])[0].violations) == 1


def test_questions_in_a_crowd_reach_prolog_only_a_few_times(monkeypatch):
    law, *agents = society(300)
    for agent in agents[::3]:
        agent.wealth = 0
    calls, call = [], type(WEALTH.compiled).call
    monkeypatch.setattr(
        type(WEALTH.compiled), "call", lambda *a, **k: calls.append(a) or call(*a, **k)
    )
    for _ in range(6):
        calls.clear()
        for agent in agents:
            other = agent.random.choice(agents)
            law.weigh(agent, [("rob", agent, other), None])
            law.act(("rob", agent, other))
        law.step()
    assert len(calls) < len(agents)


def test_an_effect_of_one_turn_is_foreseen_though_the_turns_after_it_are_strangers():
    norms = Norms.from_text("""action(enter(A), "{A} entered."). action(wave(A), "{A} waved.").
        fact(inside(A), "{A} is inside."). starts(enter(A), inside(A)).
        norm(keep_out, forbidden(inside(_)), [sanction(fine(3))]).""")
    law, ann, bob, _ = society(norms=norms, order="sequential")
    law.act(("enter", ann))
    law.act(("wave", bob))
    assert law.weigh(ann, [None])[0].sanction == 3
    assert [each.penalty for each in law.step()] == [3, 0]


def test_norms_that_are_added_to_the_monitor_are_weighed_and_explained():
    law, ann, bob, _ = society()
    assert law.weigh(ann, [("register", ann)])[0].sanction == 0
    law.monitor.add_norms("norm(closed, forbidden(register(A)), [if(poor(A)), sanction(fine(7))]).")
    ann.wealth = 0
    assert [law.weigh(each, [("register", each)])[0].sanction for each in (ann, bob)] == [7, 0]
    law.act(("register", ann))
    (incident,) = law.step()
    law.step()
    assert "1 is poor" in incident.explain()


@pytest.mark.parametrize("order", ["simultaneous", "sequential"])
def test_an_old_incident_is_explained_by_the_facts_of_its_own_step(order):
    law, ann, bob, cy = society(order=order)
    for victim in (bob, cy, bob, cy):
        bob.wealth, cy.wealth = (0, 5) if victim is bob else (5, 0)
        law.act(("rob", ann, victim))
        law.step()
    for each in (pickle.loads(pickle.dumps(law)), law):
        told = [each.ledger[event].explain() for event in (2, 0, 1)]
        assert ["2 is poor" in text for text in told] == [True, True, False]
        assert ["1 has offended" in text and "fine(9)" in text for text in told] == [
            True,
            False,
            False,
        ]


def test_a_question_reads_nothing_of_those_who_have_left(monkeypatch):
    law, ann, bob, _ = society()
    law.start(*(("offender", gone) for gone in range(100, 600)), ("offender", ann))
    law.step()
    read, reach = [], law.past.timeline.reach
    monkeypatch.setattr(
        reach, "item", lambda each, item=reach.item: read.append(str(each)) or item(each)
    )
    bob.wealth = 0
    assert law.weigh(ann, [("rob", ann, bob)])[0].sanction == 9
    assert read == ["holds(offender(1),inf)"]
    assert law.weigh(100, [("rob", 100, bob)])[0].sanction == 9


def test_bad_questions():
    law, ann, _, _ = society()
    for ask, cause in (
        (lambda: law.weigh(ann, ("pay", ann)), "options go in a list"),
        (lambda: law.weigh(ann, [("pey", ann)]), "did you mean pay"),
        (lambda: law.weigh(ann, [None], horizon=-1), "a horizon is a whole number"),
        (lambda: law.plan(ann, []), "at least one move"),
    ):
        with pytest.raises(NormasError, match=cause):
            ask()


def test_a_long_run_can_keep_totals_alone():
    def run(keep):
        law, ann, bob, cy = society(keep_incidents=keep)
        cy.perceiver, bob.wealth = normas.perceiver("noisy:miss=0.3"), 0
        for _ in range(30):
            law.act(("rob", ann, bob))
            law.step()
        return law

    kept, counted = run(True), run(False)
    assert counted.ledger.totals() == kept.ledger.totals()
    assert (counted.ledger.rates(), counted.compliance) == (
        pytest.approx(kept.ledger.rates(), nan_ok=True),
        0,
    )
    assert (len(counted.ledger), any(counted.past.steps)) == (0, False)


def outcomes_of(outcomes):
    return sorted(
        (o.step, o.kind, o.norm, str(o.content), sorted(map(term_text, o.sanctions + o.rewards)))
        for o in outcomes
        if o.kind in ("violated", "fulfilled") and o.step
    )


class LinkedGenerator(Generator):
    """Rules that name nobody, so that many of them need only an agent's surroundings."""

    def __init__(self, seed):
        super().__init__(seed)
        self.ids, self.in_rules = self.ids[:2], True

    def argument(self, kind, bound, fresh):
        known = [name for name, each in bound.items() if each == kind]
        if self.in_rules and kind == "a" and known and self.chance(0.85):
            return self.random.choice(known)
        return super().argument(kind, bound, fresh)

    def amount(self, names):
        return self.random.choice([1, 2, 3])


def give(law, inputs):
    for event in inputs:
        if event[0] in ("start", "stop"):
            getattr(law, event[0])(event[1])
        else:
            law.act(event)


def typed(text):
    for head in ('pay(A,B), "pay"', 'owes(A,B), "owes"'):
        assert head in text
        text = text.replace(head, f"{head}, [B: number]")
    return text


@pytest.mark.parametrize("order", ["simultaneous", "sequential"])
def test_on_random_rule_files_a_prospect_is_what_then_happens(order):
    sliced = found = 0
    for seed in range(int(os.environ.get("NORMAS_TEST_SEEDS", "0")) or 150):
        generator = LinkedGenerator(f"{order} {seed}")
        norms = Norms.from_text(text := typed(generator.rules().text()))
        generator.in_rules, is_connected = False, Reach(norms).is_connected
        if not is_connected and seed % 10:
            continue
        sliced += is_connected
        law, story = institution(norms, AGENTS, None, order=order), f"{seed}\n{text}"
        for _ in range(8):
            give(law, inputs := generator.step_input())
            agent, horizon = generator.random.choice(AGENTS), generator.random.choice([0, 0, 1, 3])
            moves = [
                generator.ground(ACTIONS)
                for _ in range(min(horizon + 1, generator.random.choice([1, 2])))
            ]
            moves = [
                (move[0], agent, *move[2:]) if generator.chance(0.8) else None for move in moves
            ]
            story += f"{inputs}, then {moves} for {horizon} more\n"
            try:
                (prospect,) = law.weigh(agent, [moves], horizon)
            except normas.RuleError:  # some random rules do sums with names
                break
            happened = []
            for move in [*moves, *[None] * horizon][: horizon + 1]:
                law.act(*([move] if move else []))
                law.step()
                happened += [each for each in law.outcomes if each.agent == agent]
            foreseen = prospect.violations + prospect.fulfilled
            assert prospect.sanction == severity(
                o for o in happened if o.kind == "violated" and o.step
            ), story
            assert outcomes_of(foreseen) == outcomes_of(happened), story
            found += len(foreseen)
    assert (sliced > 15, found > 30) == (True, True)


@pytest.mark.parametrize("order", ["simultaneous", "sequential"])
def test_on_random_rule_files_a_remembered_answer_is_the_whole_timelines(order):
    compared, seeds = 0, int(os.environ.get("NORMAS_TEST_SEEDS", "0"))
    for seed in range(seeds or 200):
        if compared > 60 and not seeds:
            break
        generator = LinkedGenerator(f"remembered {order} {seed}")
        norms = Norms.from_text(text := typed(generator.rules().text()))
        if not Reach(norms).is_connected:
            continue
        generator.in_rules = False
        law, whole = (Institution(mesa.Model(rng=1), norms, order=order) for _ in "ab")
        whole.past.timeline.reach.is_connected = False
        act = generator.ground(ACTIONS)
        with suppress(normas.RuleError):  # some random rules do sums with names
            for _ in range(6):
                inputs = generator.step_input()
                give(law, inputs)
                give(whole, inputs)
                for agent, horizon in product(AGENTS, (0, 2)):
                    options = [None, (act[0], agent, *act[2:])]
                    ours, theirs = (each.weigh(agent, options, horizon) for each in (law, whole))
                    assert ours == theirs, f"{seed} {inputs} {options} {horizon}\n{text}"
                    compared += sum(len(each.violations) for each in ours)
                law.step()
                whole.step()
    assert compared > 30
