"""Turns, `such_that`, forks, and what is at stake in a duty."""

import pytest

from normas import Monitor, NormasError, Norms, RuleFileError

SHOP = """
action(order(Who), "{Who} ordered.").
action(ship(Who), "{Who} got the goods.").
action(leave(Who), "{Who} left.").
action(bill(Who, Due), "{Who} was billed {Due}.", [Due: number]).
action(pay(Who, Paid), "{Who} paid {Paid}.", [Paid: number]).
fact(ordered(Who), "{Who} has ordered.").
fact(open, "The shop is open.").
starts(order(A), ordered(A), [for(2)]).
stops(ship(A), ordered(A)).
norm(order_first, forbidden(ship(A)), [if(\\+ ordered(A))]).
norm(settle, obliged(pay(A, Paid)),
     [on(bill(A, Due)), such_that(Paid >= Due), within(2), by(leave(A)),
      sanction(fine(2 * Due)), reward(points(Due + 1)), reward(receipt(Paid))]).
"""


@pytest.fixture
def monitor():
    with Norms.from_text(SHOP).monitor() as monitor:
        yield monitor


def placed(outcomes):
    return [(o.step, o.turn, o.kind, o.agent) for o in outcomes]


def test_an_outcome_says_its_turn_and_is_explained_on_that_turns_facts(monitor):
    first, again = monitor.step(turns=[["ship(ann)"], [], ["ship(ann)"], ["order(ann)"], []])
    assert (first.turn, again.turn) == (0, 2)
    assert first != again
    assert again.to_dict()["turn"] == 2
    assert monitor.query("ordered(ann)")
    assert again.explain().startswith("Step 0, turn 2: ann violated order_first")
    assert "It is not the case that ann has ordered." in again.explain()


def test_one_turn_is_a_plain_step(monitor):
    events = [("order", "ann"), ("ship", "ann")]
    assert monitor.what_if(turns=[events]) == monitor.what_if(events) != []
    assert monitor.step(turns=[]) == []
    assert monitor.next_step == 1


def test_a_turn_may_be_one_event_and_may_start_and_stop_facts(monitor):
    turns = [("start", ("ordered", "ann")), "ship(ann)", ["start(open)"], ("ship", "ann")]
    assert placed(monitor.step(turns=[*turns, ["stop(open)"], ["start(open)"]])) == [
        (0, 3, "violated", "ann")
    ]
    assert monitor.query("open")


def test_a_deadline_by_a_condition_falls_with_the_last_turn(monitor):
    monitor.step(["bill(ann, 5)", "bill(bob, 5)"])
    outcomes = monitor.step(turns=[["leave(ann)", "leave(bob)"], ["pay(ann, 5)"], []])
    assert placed(outcomes) == [(1, 1, "fulfilled", "ann"), (1, 2, "violated", "bob")]
    assert "The deadline came: bob left." in outcomes[1].explain()


def test_norms_change_between_steps_and_the_later_turn_decides(monitor):
    turns = ["enact(order_first)", "repeal(order_first)", "ship(ann)"]
    assert placed(monitor.step(turns=turns)) == [(0, 2, "violated", "ann")]
    assert monitor.step(["ship(ann)"]) == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"events": ["order(ann)"], "turns": [[]]}, "not both"),
        ({"turns": [["order(ann)"], 7]}, "a turn is a list"),
        ({"turns": [["order(ann)"], [("shipp", "ann")]]}, "ship"),
        ({"turns": [["bill(ann, 5)"], ["order(ann)"], ["pay(ann, lots)"]]}, "lots"),
    ],
)
def test_a_step_with_a_bad_turn_changes_nothing(monitor, arguments, cause):
    before = monitor.snapshot()
    with pytest.raises(NormasError, match=cause):
        monitor.step(**arguments)
    assert monitor.snapshot() == before


def test_an_error_in_a_late_turn_undoes_the_early_ones(monitor):
    monitor.add_norms("norm(odd, forbidden(pay(_, P)), [if(1 / P > 1)]).")
    monitor.step(["bill(bob, 1)"])
    before = monitor.snapshot()
    with pytest.raises(NormasError, match="divides by zero"):
        monitor.step(turns=["bill(ann, 5)", "order(ann)", "pay(bob, 1)", "pay(ann, 0)"])
    assert monitor.snapshot() == before


def test_an_act_that_falls_short_is_explained():
    norms = Norms.from_text(SHOP)
    (short,) = norms.judge(["bill(ann, 5)", "pay(ann, 2)"]).violations
    assert "ann paid 2." in short.explain()
    assert "It is not the case that 2 is at least 5." in short.explain()
    (unpaid,) = norms.judge(["bill(ann, 5)"]).violations
    assert "It counts only if" in unpaid.explain()


def test_a_duty_excuses_only_what_meets_its_condition():
    norms = Norms.from_text(SHOP + "norm(no_cash, forbidden(pay(_, _)), [rank(-1)]).")
    outcomes = norms.monitor().step(["bill(ann, 5)", "pay(ann, 2)", "pay(ann, 6)"])
    assert {(o.kind, o.content[2]) for o in outcomes if o.norm == "no_cash"} == {
        ("violated", 2),
        ("excused", 6),
    }


@pytest.mark.parametrize(
    ("norm", "cause"),
    [
        ("forbidden(ship(_)), [such_that(open)]", "only with obliged"),
        ("obliged(ordered(A)), [if(agent(A)), such_that(open)]", "goes with a duty"),
        ("obliged(ship(A)), [on(order(A)), such_that(opne)]", "open"),
        ("obliged(ship(A)), [on(order(A)), such_that(open), such_that(open)]", "repeated"),
    ],
)
def test_a_misplaced_such_that_is_refused(norm, cause):
    with pytest.raises(RuleFileError, match=cause):
        Norms.from_text(f"{SHOP} norm(bad, {norm}).")


def test_such_that_is_among_what_a_rule_reads():
    norms = Norms.from_text(f"{SHOP} norm(n, obliged(ship(A)), [on(order(A)), such_that(open)]).")
    (rule,) = (rule for rule in norms.compiled.rules if rule.id == "n")
    assert rule.reads == rule.foreign == rule.closing == (("open",),)


def test_a_duty_shows_its_sanctions_and_rewards(monitor):
    monitor.step(["bill(ann, 5)"])
    (duty,) = monitor.duties()
    assert duty.sanctions == (("fine", 10),)
    assert duty.rewards == (("points", 6), ("receipt", None))
    assert monitor.step(at=2)[0].sanctions == duty.sanctions


def test_unknowns_reach_such_that_the_sanctions_of_duties_and_forks(monitor):
    monitor.add_norms(
        "norm(n, obliged(order(A)), [on(leave(A)), such_that(open), sanction(ban(A)), within(1)])."
    )
    monitor.step(["leave(ann)", "unknown(open, 0.25)"])
    assert [duty.sanctions for duty in monitor.duties()] == [(("ban", "ann"),)]
    fork = monitor.fork()
    monitor.close()
    assert fork.query("leave(Who)") == [{"Who": "ann"}]
    assert [o.probability for o in fork.step(["order(ann)"])] == [0.75]


def test_a_fork_goes_its_own_way(monitor):
    monitor.step(["bill(ann, 5)", "order(ann)", "ship(bob)"])
    before = monitor.snapshot()
    fork, other = monitor.fork(), monitor.fork()
    assert fork.snapshot() == before
    assert placed(fork.step(["pay(ann, 5)", "ship(ann)"])) == [(1, 0, "fulfilled", "ann")]
    assert monitor.snapshot() == before
    monitor.close()
    assert "It is not the case that bob has ordered." in str(other.why("order_first", "bob"))
    assert other.query("ship(Who)") == [{"Who": "bob"}]
    assert other.step(at=9) == Monitor.restore(before).step(at=9) != []
