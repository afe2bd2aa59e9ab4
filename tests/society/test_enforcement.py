"""Convictions, sanctions of several kinds, noise in numbers, and learners in an institution."""

import pickle
import random
from datetime import date
from functools import partial

import pytest

import normas
from tests.small import DUTY, WORDS, rules, society


def test_a_penalty_is_not_the_victims_id():
    """There is an agent 30 too, and the sum is no name of it."""
    law, ann, _, cy, *_ = society(
        rules("norm(f, forbidden(give(_, B)), [sanction(repay(B, 30))])."), 40
    )
    law.act(("give", ann, cy))
    assert law.step()[0].penalty == 30


LADDER = "norm(f, forbidden(go(_)), [ladder([warning, fine(5), ban(30)], 10)]). "


def test_a_ladder_goes_by_convictions_and_not_by_accusations_or_the_truth():
    watching = []
    law, ann, bob, cy = society(
        rules(LADDER), witnesses=lambda actor: watching, sanctioning=normas.Quorum(2)
    )
    found = []
    for watching[:] in ([], [bob], [bob, cy], [bob, cy], [bob, cy]):
        law.act(("go", ann))
        found.append(law.step()[0].penalties)
    assert found == [{}, {}, {"warning": 1}, {"fine": 5}, {"ban": 30}]


def test_costs_make_unlike_sanctions_comparable():
    text = "norm(f, forbidden(go(_)), [sanction(fine(2)), sanction(ban(30)), sanction(warning)])."
    law, ann, *_ = society(rules(text), costs={"ban": 0.1, "warning": 0})
    assert law.weigh(ann, [("go", ann)])[0].sanction == pytest.approx(5)
    law.act(("go", ann))
    assert law.step()[0].penalty == pytest.approx(5)


def test_a_witness_can_misjudge_a_number():
    law, ann, bob = society(rules("norm(f, forbidden(pay(_, N)), [if(N > 4)])."), 2)
    bob.perceiver = normas.perceiver("noisy:spread=1")
    for _ in range(400):
        law.act(("pay", ann, 4)), law.step()
    assert (
        95 <= law.ledger.totals()["wrongful_sanctions"] <= 150
    )  # a normal error passes 0.5 in 31% of draws


def test_a_learner_on_an_agent_learns_a_deadline_from_what_it_witnesses():
    norms = rules(DUTY % 3)
    watching = []
    law, *farmers, newcomer, guard = society(
        norms, 8, witnesses=lambda actor: watching, sanctioning=normas.Quorum(1)
    )
    watching += [newcomer, guard]
    newcomer.learner = normas.BayesianLearner(norms)
    for step in range(240):
        for farmer in farmers:
            if step % 8 == 0:
                law.act(("go", farmer))
            elif law.model.random.random() < 0.2:
                law.act(("hop", farmer))
        law.step()
    monitor = newcomer.learner.norms().monitor()
    monitor.step(["go(a)", "go(b)"], at=1)
    outcomes = [*monitor.step(["hop(a)"], at=4), *monitor.step(["hop(b)"], at=5)]
    assert [each.agent for each in outcomes if each.kind == "violated"] == ["b"]
    assert newcomer.norms.ids


def test_a_limit_is_learned_exactly_from_clean_evidence():
    learner = normas.BayesianLearner(
        normas.Norms.from_text('action(drive(W, K), "{W} drove at {K}.", [K: number]).')
    )
    for speed in [*range(10, 161)] * 20:
        learner.observe("ann", [("drive", "ann", speed)], "fine(1)" if speed > 30 else None)
    learned = learner.norms()
    assert [
        speed for speed in range(10, 161) if not learned.judge([("drive", "ann", speed)]).violations
    ] == [*range(10, 31)]


@pytest.mark.parametrize(
    ("norm", "penalties"),
    [
        ("[sanction(fine(2))]", {"fine": 2}),
        ("[sanction(ban(B, days(7)))]", {"ban": 7}),
        ("[sanction(apologise(B))]", {"apologise": 1}),
        ("[sanction(fine(B * 5))]", {"fine": 10}),
        ("[sanction(4), sanction(fine(A, 3))]", {"sanction": 4, "fine": 3}),
        ("[]", {"sanction": 1}),
        ("[if(victim(A, V)), sanction(repay(V, 30))]", {"repay": 30}),
        ("[if(due(B, S)), sanction(S)]", {"repay": 9}),
        ("[if((findall(V, give(A, V), L), member(W, L))), sanction(repay(W, 8))]", {"repay": 8}),
        ("[if((findall(V, give(A, V), L), length(L, N))), sanction(fine(N, 8))]", {"fine": 1}),
        ("[ladder([repay(B, 6), fine(1)], 5)]", {"repay": 6}),
    ],
)
@pytest.mark.parametrize("timelines", ["shared", "separate"])
def test_the_size_of_a_sanction(norm, penalties, timelines):
    helpers = "victim(A, V) :- give(A, V). due(V, repay(V, 9)). "
    norms = rules(f"{helpers}norm(f, forbidden(give(A, B)), {norm}).")
    law, ann, bob, _ = society(norms, timelines=timelines)
    assert law.weigh(ann, [("give", ann, bob)])[0].sanction == sum(penalties.values())
    law.act(("give", ann, bob))
    assert law.step()[0].penalties == law.ledger.penalties == penalties
    assert {kind: law.ledger.events()[f"penalty_{kind}"][0] for kind in penalties} == penalties


def test_bad_costs_are_refused_and_a_misspelled_kind_is_warned_of():
    for costs in ({"fine": -1}, {"fine": "2"}, {"fine": float("nan")}, [("fine", 1)]):
        with pytest.raises(normas.NormasError, match="cost"):
            society(rules(LADDER), costs=costs)
    with pytest.warns(UserWarning, match="did you mean ban"):
        society(rules(LADDER), costs={"bans": 1})


def offend(law, agent):
    law.act(("go", agent))
    return law.step()[0].penalties


@pytest.mark.parametrize(
    "options", [{}, {"timelines": "separate"}, {"order": "sequential"}, {"record": "private"}]
)
def test_a_ladder_is_climbed_in_plans_and_through_an_amendment(options):
    law, ann, bob = society(rules(LADDER), 2, **options)
    assert law.weigh(ann, [[("go", ann)] * 3])[0].sanction == 36
    plan = law.plan(ann, [("go", ann), None], horizon=3, value=lambda move: 10 * bool(move))
    assert sum(map(bool, plan)) == 2
    assert offend(law, ann) == {"warning": 1}
    law.amend("f", LADDER.replace("fine(5)", "fine(7)"))
    assert [law.weigh(each, [("go", each)])[0].sanction for each in (ann, bob)] == [7, 1]
    assert offend(law, ann) == {"fine": 7}
    assert "has 1 conviction(s)" in law.ledger[1].explain()
    assert offend(law, ann) == {"ban": 30}
    law.step()
    law.repeal("f"), law.step(), law.enact("f")
    assert offend(law, ann) == {"warning": 1}


def test_a_wrongful_conviction_counts_and_a_trace_has_it(cli, write):
    text = "norm(f, forbidden(pay(_, N)), [if(N > 4), ladder([warning, fine(5)], inf)])."
    law, ann, bob = society(rules(text), 2)
    bob.norms = rules(text.replace("N > 4", "N > 2"))
    law.act(("pay", ann, 3)), law.act(("pay", bob, 3))
    assert [each.result for each in law.step()] == ["wrongful", "kept"]
    law.act(("pay", ann, 5)), law.act(("pay", bob, 5))
    assert [each.penalties for each in law.step()] == [{"fine": 5}, {"warning": 1}]
    law.ledger.trace().to_csv("trace.csv", index=False)
    rows = cli("monitor", write("r.pl", WORDS + text), "trace.csv", "--json").rows
    assert sorted((row["agent"], *row["sanctions"]) for row in rows) == [
        (1, "fine(5)"),
        (2, "warning"),
    ]


def test_a_trace_with_no_conviction_gives_none():
    law, ann, *_ = society(rules(LADDER), witnesses=lambda actor: [])
    offend(law, ann), offend(law, ann)
    assert (
        normas.audit(rules(LADDER), law.ledger.trace()).outcomes.sanctions.tolist()
        == ["warning"] * 2
    )


@pytest.mark.parametrize(
    ("span", "last", "forgiven"), [("weeks(2)", "02-14", "02-15"), ("months(1)", "02-29", "03-01")]
)
def test_a_ladders_span_may_be_any_duration(span, last, forgiven):
    norms = rules(f"norm(f, forbidden(go(_)), [ladder([warning, fine(5)], {span})]).")
    monitor = norms.monitor(step="day")
    monitor.step(["go(a)", "go(b)"], at=date(2024, 1, 31))
    again = normas.Monitor.restore(monitor.snapshot())
    (counted,) = again.step(["go(a)"], at=date.fromisoformat(f"2024-{last}"))
    (anew,) = again.step(["go(b)"], at=date.fromisoformat(f"2024-{forgiven}"))
    assert (counted.sizes, anew.sizes) == ((("fine", 5),), (("warning", 1),))


def test_a_ladder_and_a_deadline_may_both_have_units():
    duty = "norm(d, obliged(hop(A)), [on(pay(A, N)), within(days(N)), ladder([a, b], weeks(1))])."
    monitor = rules(":- step(hour). " + duty).monitor()
    outcomes = monitor.step(["pay(x, 1)", "pay(x, 2)"]) + monitor.step(at=99)
    assert [(each.step, each.sanctions) for each in outcomes] == [(24, ("a",)), (48, ("b",))]


@pytest.mark.parametrize("own", ['action(convicted(A, B), "{A} judged {B}.").', "convicted(a, b)."])
def test_a_file_keeps_its_own_convicted(own):
    norms = rules(f"{own} {LADDER} norm(g, forbidden(hop(A)), [if(convicted(A, _))]).")
    law, ann, *_ = society(norms)
    assert [offend(law, ann), offend(law, ann)] == [{"warning": 1}, {"fine": 5}]
    law.act(("hop", ann))
    assert law.step()[0].result == "kept"


@pytest.mark.parametrize(
    "option", ["ladder([], 3)", "ladder(fine(1), 3)", "ladder([a], -1)", "ladder([a], _)"]
)
def test_a_bad_ladder_is_refused(option):
    with pytest.raises(normas.RuleFileError, match="ladder"):
        rules(f"norm(f, forbidden(go(_)), [{option}]).")


def test_an_unknown_offence_leaves_the_rung_open():
    monitor = rules(LADDER).monitor()
    monitor.step(["unknown(go(a))", "go(b)"])
    monitor.step()
    outcomes = monitor.step(["go(a)", "go(b)"])
    assert sorted((o.agent, o.kind, str(list(map(str, o.sanctions)))) for o in outcomes) == [
        ("a", "violated", "[]"),
        ("b", "violated", "['fine(5)']"),
    ]


@pytest.mark.parametrize("change", [("ban(30)", "ban(31)"), ("10)", "11)")])
def test_diff_climbs_a_ladder(change):
    new = LADDER.replace(*change)
    (finding,) = normas.diff(rules(LADDER), rules(new), agents=1).findings
    passed = [rules(text + finding.example).run_examples()[0].passed for text in (LADDER, new)]
    assert passed == [False, True]


def test_verify_reaches_what_follows_a_conviction():
    norms = rules(LADDER + "starts(convicted(f, A), rich(A)).")
    assert [each.kind for each in normas.verify(norms, never=["rich(_)"], agents=1).faults] == [
        "never"
    ]


def test_a_constitution_sees_each_rung():
    charter = normas.Norms.from_text(""":- include(constitutions/majority).
        norm(mild, forbidden(propose(_, M)), [if((figure(M, sanction, F), F > 10))]).""")
    law, ann, *_ = society(rules(""))
    assembly = normas.Assembly(law, charter)
    assert assembly.propose(ann, "enact", LADDER).result == "out of order"
    assert (
        assembly.propose(ann, "enact", LADDER.replace("30", "3").replace("10)", "99)")).result
        != "out of order"
    )


def test_a_misread_number_keeps_its_decimals_and_no_agent_is_misread():
    norms = rules("norm(f, forbidden(pay(_, N)), [if(N > 4)]).")
    law, ann, bob = society(norms, 2)
    bob.perceiver = normas.perceiver("noisy:spread=1")
    for _ in range(30):
        law.act(("pay", ann, 4.5), ("give", ann, bob)), law.step()
    believed = [incident.testimonies[0].events for incident in law.ledger]
    assert {gift for _, gift in believed} == {("give", 1, 2)}
    assert len({paid[2] for paid, _ in believed}) > 10
    assert all(paid[2] == round(paid[2], 1) for paid, _ in believed)
    scenes = [normas.Scene(f"Story {n}.", agents=[7], facts=[("pay", 7, 4)]) for n in range(200)]
    judged = bob.perceiver.judge_all(norms, scenes)
    assert 45 <= sum(bool(each.violations) for each in judged) <= 80


@pytest.mark.parametrize("kind", [normas.BayesianLearner, normas.AssociationLearner])
def test_a_limit_among_many_values_is_found_with_its_range(kind):
    learner = kind(rules(""))
    for paid in random.Random(0).sample(range(0, 3000, 2), 1500):
        for is_home in (False, True):
            facts = [("pay", "ann", paid), *[("home", "ann")] * is_home]
            learner.observe("ann", facts, "fine(1)" if is_home and paid > 1234 else None)
    assert list(learner.norms().numbers.values()) == [1234, 1]
    assert "Any limit from 1234 to below 1236 fits" in learner.rule_file()


@pytest.mark.parametrize("timelines", ["shared", "separate"])
def test_a_learner_is_told_the_facts_as_they_were_at_the_act(timelines):
    norms = rules("norm(f, forbidden(go(A)), [if(rich(A)), sanction(fine(3))]).")
    watching = []
    law, ann, guard, newcomer = society(
        norms, witnesses=lambda _: watching, timelines=timelines, reflection=7
    )
    watching += [guard, newcomer]
    newcomer.learner = normas.BayesianLearner(norms)
    law.bind("rich", lambda agent: getattr(agent, "is_rich", False))
    for _ in range(140):
        ann.is_rich = law.model.random.random() < 0.5
        law.act((law.model.random.choice(["go", "hop"]), ann))
        ann.is_rich = law.model.random.random() < 0.5
        law.step()
    assert not law.ledger[0].testimonies[1].believed
    assert len(newcomer.learner) == 140
    assert not normas.diff(
        norms, normas.Norms.from_text(newcomer.learner.rule_file().replace("no_go", "f"))
    ).findings


def test_nobody_fears_an_authority_who_has_left():
    law, ann, _, judge = society(rules(LADDER))
    law.sanctioning = normas.Authority(judge)
    assert law.weigh(ann, [("go", ann)])[0].expected_sanction == 1
    judge.remove()
    assert law.weigh(ann, [("go", ann)])[0].expected_sanction == 0


BAN = "norm(f, forbidden(go(_)), [sanction(%s)])."


def watched(mind_of, act, sanction="fine(1)", accuses=True):
    """A mind whose agent Bob sees Ann act ten times beside Cy, while Di sees nothing."""
    watching = []
    law, ann, bob, cy, di = society(rules(BAN % sanction), 4, witnesses=lambda _: watching)
    watching += [bob, cy]
    bob.speaks_up, cy.speaks_up = (lambda _: False), (lambda _: accuses)
    mind = mind_of(law, lambda agent, option: float(option[0] == "go"))
    for _ in range(10):
        law.act((act, ann))
        mind.learn(law.step())
    return mind, bob, di


def test_expectations_follow_what_an_agent_witnesses():
    cases = [("hop", True), ("go", True), ("go", False)]
    found = [watched(normas.ExpectationMind, act, accuses=accuses) for act, accuses in cases]
    seen = [(mind.empirical[bob]["f"], mind.normative[bob]["f"]) for mind, bob, _ in found]
    low = 0.5 * 0.9**10
    assert seen == [pytest.approx(each) for each in [(1 - low, 0.5), (low, 1 - low), (low, low)]]
    assert {(mind.empirical[di]["f"], mind.normative[di]["f"]) for mind, _, di in found} == {
        (0.5, 0.5)
    }
    mind, bob, di = found[1]
    assert mind.thresholds[bob] != mind.thresholds[di]
    for thresholds, choice in [((0.1, 0.8), "hop"), ((0.3, 0.8), "go"), ((0.1, 0.9), "go")]:
        mind.thresholds[bob] = thresholds
        assert mind.choose(bob, [("hop", bob), ("go", bob)])[0] == choice


def test_salience_rises_most_with_a_sanction_that_names_its_norm():
    cases = [("go", "fine(1)", False), ("hop",), ("go",), ("go", "rebuke(f)")]
    found = [watched(partial(normas.SalienceMind, guilt=1.5), *case) for case in cases]
    unpunished, kept, fined, told = (mind.salience[bob]["f"] for mind, bob, _ in found)
    assert unpunished < 0.5 < kept < fined < told
    choices = [mind.choose(bob, [("hop", bob), ("go", bob)])[0] for mind, bob, _ in found]
    assert choices == ["go", "go", "hop", "hop"]
    assert {mind.salience[di]["f"] for mind, _, di in found} == {0.5}


def test_a_model_with_a_ladder_a_learner_and_such_a_mind_can_be_copied():
    law, ann, bob = society(rules(LADDER), 2)
    bob.learner, bob.norms = normas.BayesianLearner(law.norms), None
    law.model.mind = mind = normas.ExpectationMind(law, max)
    law.act(("hop", ann))
    mind.learn(law.step())
    model = pickle.loads(pickle.dumps(law.model))
    assert model.mind.empirical[2] == mind.empirical[bob] != {}
    assert len(model.agents[1].learner) == 1
