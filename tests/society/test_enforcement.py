"""Convictions, sanctions of several kinds, noise in numbers, and learners in an institution."""

import pytest

import normas
from tests.small import DUTY, rules, society


def test_a_penalty_is_not_the_victims_id():
    """There is an agent 30 too, and the sum is no name of it."""
    law, ann, _, cy, *_ = society(
        rules("norm(f, forbidden(give(_, B)), [sanction(repay(B, 30))])."), 40
    )
    law.act(("give", ann, cy))
    assert law.step()[0].penalty == 30


LADDER = "norm(f, forbidden(go(_)), [ladder([warning, fine(5), ban(30)], 10)])."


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
