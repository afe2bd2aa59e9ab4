"""The minds that need no language model, and the commons that they fish in."""

import copy
import pickle

import mesa
import pytest

import normas
from normas import NormasError
from tests.helpers import rules

LOAN = "norm(pay_up, obliged(pay(A, I)), [on(order(A, I)), within(1), sanction(fine(9))])."
SLOW = "norm(slow, forbidden(drive(_, Kmh)), [if(Kmh > 50), sanction(fine(10))])."


def society(text, **options):
    model = mesa.Model(rng=1)
    ann, bob = mesa.Agent.create_agents(model, 2)
    return normas.Institution(model, rules(text), **options), ann, bob


def speed(_agent, act):
    return act[2] / 10 if act else 0


def drives(agent):
    return [("drive", agent, kmh) for kmh in (30, 50, 90)]


def test_a_compliant_mind_keeps_a_norm_that_nobody_enforces():
    law, ann, _ = society(SLOW, witnesses=normas.ByChance(0))
    assert normas.CompliantMind(law, speed).choose(ann, drives(ann)) == ("drive", ann, 50)


def test_a_compliant_mind_meets_a_duty_on_its_last_step_or_when_it_sees_it_coming():
    law, ann, _ = society(LOAN)
    worth = {("order", ann, "tea"): 3, ("pay", ann, "tea"): -1, None: 0}
    near, far = (normas.CompliantMind(law, lambda _, act: worth[act], horizon=h) for h in (0, 1))
    assert (near.choose(ann, worth), far.choose(ann, worth)) == (("order", ann, "tea"), None)
    law.act(("order", ann, "tea"))
    law.step()
    assert near.choose(ann, worth) == ("pay", ann, "tea")


def test_in_a_dilemma_a_compliant_mind_violates_the_fewest():
    law, ann, _ = society(SLOW + " norm(walk, forbidden(drive(_, _))).")
    assert normas.CompliantMind(law, speed).choose(ann, drives(ann))[2] == 50


@pytest.mark.parametrize(
    ("chance", "weight", "kmh"), [(1, 1, 50), (0.41, 1, 50), (0.39, 1, 90), (1, 0.39, 90)]
)
def test_a_calculating_mind_offends_once_the_gain_passes_the_expected_fine(chance, weight, kmh):
    law, ann, _ = society(SLOW, witnesses=normas.ByChance(chance))
    assert normas.CalculatingMind(law, speed, weight=weight).choose(ann, drives(ann))[2] == kmh


def test_an_agent_with_its_own_norms_chooses_by_those():
    law, ann, bob = society(SLOW)
    bob.norms = rules(SLOW.replace("50", "40"))
    chosen = normas.CompliantMind(law, speed).choose_all({a: drives(a) for a in (ann, bob)})
    assert chosen == {ann: ("drive", ann, 50), bob: ("drive", bob, 30)}


def test_only_a_planner_takes_a_loan_that_pays_if_it_is_repaid():
    law, ann, _ = society(LOAN)
    worth = {None: 0, ("order", ann, "tea"): 3, ("pay", ann, "tea"): -1}

    def gain(_, act):
        return worth[act]

    assert normas.CalculatingMind(law, gain, horizon=1).choose(ann, worth) is None
    planner, done = normas.PlanningMind(law, gain, horizon=2), []
    for _ in range(4):
        law.act(act := planner.choose(ann, worth))
        assert [incident.violations for incident in law.step()] == [()]
        done.append(act[0])
    assert done == ["order", "pay"] * 2


@pytest.mark.parametrize(("weight", "kmh"), [(0, 90), (0.39, 90), (0.41, 50)])
def test_a_planner_weighs_sanctions_in_units_of_gain(weight, kmh):
    law, ann, _ = society(SLOW)
    assert normas.PlanningMind(law, speed, weight=weight).choose(ann, drives(ann))[2] == kmh


def test_a_learner_learns_from_what_it_paid_and_not_from_the_rules_or_from_others():
    law, ann, bob = society(SLOW, witnesses=lambda actor: [bob] if actor is ann else [])
    mind, speeds = normas.LearningMind(law, speed, rate=0.25, exploration=0), []
    for _ in range(4):
        chosen = mind.choose_all({each: drives(each) for each in (ann, bob)})
        law.act(*chosen.values())
        mind.learn(law.step())
        speeds.append([act[2] for act in chosen.values()])
    assert speeds == [[90, 90], [90, 90], [50, 90], [50, 90]]
    assert mind.costs[ann] == {("drive", 90): 4.375, ("drive", 50): 0}


def test_a_lesson_holds_for_any_partner_unless_its_kind_says_otherwise():
    law, ann, bob = society("norm(polite, forbidden(scold(_, _)), [sanction(fine(9))]).")
    cy = mesa.Agent(law.model)
    blind = normas.LearningMind(law, lambda _, act: bool(act), exploration=0)
    keen = normas.LearningMind(law, blind.gain, exploration=0, kind=lambda _, act: act)
    law.act(*{mind.choose(ann, [None, ("scold", ann, bob)]) for mind in (blind, keen)})
    incidents = law.step()
    for mind, expected in ((blind, None), (keen, ("scold", ann, cy))):
        mind.learn(incidents)
        assert mind.choose(ann, [None, ("scold", ann, cy)]) == expected


def test_a_learner_explores_as_often_as_it_is_told():
    law, ann, _ = society(SLOW)
    mind = normas.LearningMind(law, speed, exploration=0.3)
    assert 160 < sum(mind.choose(ann, drives(ann))[2] != 90 for _ in range(1000)) < 240


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda law: normas.CalculatingMind(law, speed, weight=-1), "weight must be a number"),
        (lambda law: normas.PlanningMind(law, speed, weight=float("nan")), "weight must be"),
        (lambda law: normas.LearningMind(law, speed, rate=2), "rate must be a number from 0 to 1"),
        (lambda law: normas.CompliantMind(law.model, speed), "needs an Institution"),
        (lambda law: normas.CompliantMind(law, {"drive": 1}), "gain must be a function"),
        (lambda law: normas.CompliantMind(law, speed).choose("ann", []), "ann has no option"),
        (lambda law: normas.CompliantMind(law, speed).choose("ann", [("fly", "ann")]), "fly"),
        (lambda law: normas.LearningMind(law, speed).choose("ann", ("litter", "ann")), "a list"),
        (lambda _: normas.Commons(seed=0, mind="wise"), "mind=wise"),
        (lambda _: normas.Commons(seed=0, least=9), "more than the boat holds"),
    ],
)
def test_bad_input_is_refused(make, words):
    with pytest.raises(NormasError, match=words):
        make(society(SLOW)[0])


@pytest.mark.parametrize("mind", ["symmetric", "compliant", "calculating", "planning", "learning"])
def test_a_copied_commons_goes_on_as_the_original_does(mind):
    lake = normas.Commons(mind=mind, fishers=4, lot=4, monitoring=0.2, steps=8, seed=3)
    for _ in range(4):
        lake.step()
    copies = [copy.deepcopy(lake), pickle.loads(pickle.dumps(lake))]
    assert [each.run().summary() for each in copies] == [lake.run().summary()] * 2


def test_a_sweep_compares_minds_and_only_the_compliant_spare_an_unwatched_lake():
    minds = ["compliant", "calculating", "planning", "learning"]
    fixed = {"fishers": 3, "lot": 4, "monitoring": 0, "steps": 3}
    table = normas.sweep("commons", {"mind": minds}, fixed=fixed, runs=2).summary("compliance")
    compliance = table.set_index("mind")["mean"]
    assert compliance.pop("compliant") == 1
    assert compliance.max() < 0.2
