"""Deadlines in months, years and working days, and what a step is worth."""

import random
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from dateutil.relativedelta import relativedelta

import normas
from normas import Monitor, NormasError
from tests.small import DUTY, log, rules, run, society, verdicts

HOLIDAYS = ["2023-12-25", "2023-12-26", "2024-01-01", "2024-01-06", "2024-03-29"]


@pytest.mark.parametrize("unit", ["months", "years", "working_days"])
def test_deadlines_agree_with_dateutil_and_numpy(unit):
    norms = rules(
        f":- holidays({HOLIDAYS}). norm(d, obliged(hop(A)), [on(pay(A, N)), within({unit}(N))])."
    )
    rng, first = random.Random(unit), date(2023, 12, 1)
    monitor = norms.monitor(step="day")
    for offset in range(125):
        day, count = first + timedelta(offset), rng.randint(1, 30)
        monitor.step([("pay", offset, count)], at=day)
        if unit == "working_days":
            due = np.busday_offset(day, count, roll="backward", holidays=HOLIDAYS).item()
        else:
            due = day + relativedelta(**{unit: count})
        assert [first + timedelta(each.deadline) for each in monitor.duties(offset)] == [due]


def test_a_fact_lasts_a_month_in_an_example_and_after_a_snapshot():
    norms = rules(""":- calendar("2024-01-31"). starts(go(A), rich(A), [for(months(1))]).
        norm(n, forbidden(hop(A)), [if(rich(A))]).
        example(e, [0: go(a), 29: hop(a), 30: hop(a)], [29: violated(n, a)]).""")
    assert [each.passed for each in norms.run_examples()] == [True]
    monitor = rules(DUTY % "months(1)").monitor(step="hour")
    assert monitor.what_if(at=datetime(2020, 1, 1)) == []  # which must not start the clock
    monitor.step(["go(a)"], at=datetime(2023, 2, 10, 14))
    (late,) = Monitor.restore(monitor.snapshot()).step(at=datetime(2023, 4, 1))
    assert late.time == datetime(2023, 3, 10, 14)


def test_working_days_go_by_the_local_clock_though_the_offset_varies():
    rows = log(
        ("a", "go", "2024-04-05T08:00+11:00"),  # a Friday in Sydney, and a Thursday in UTC
        ("a", "hop", "2024-04-08T06:00+10:00"),
    )
    assert verdicts(normas.audit(rules(DUTY % "working_days(1)"), rows)) == [("fulfilled", "a")]


@pytest.mark.parametrize("timelines", ["shared", "separate"])
def test_an_institution_goes_by_its_calendar(timelines):
    norms = rules(':- calendar("2024-01-01"). ' + DUTY % "working_days(2)")
    law, *agents = society(norms, 7, timelines=timelines)
    due = {}
    for step in range(1, 12):
        if step <= 7:
            law.act(("go", agents[step - 1]))
        due |= {agent: step for _, agent in run(law)}
    assert list(due.values()) == [3, 4, 7, 8, 8, 8, 9]


def test_a_situation_needs_no_dates_and_a_timeline_does():
    norms = rules(DUTY % "months(1)" + "example(e, [0: go(a)], []).")
    assert len(norms.judge(["go(a)"]).violations) == 1
    with pytest.raises(NormasError, match="goes by the calendar"):
        norms.monitor()
    assert "calendar(" in str(norms.run_examples()[0])
    assert (
        "counted by the calendar from 2024-01-01"
        in normas.verify(norms, never=["(hop(A), \\+ hop(A))"]).summary()
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (':- holidays(["2024-02-30"]).', "is not a date"),
        (":- calendar(2024-01-01).", "is not a date"),
        (DUTY % "months(1.5)", "needs a whole number"),
        (":- step(week). " + DUTY % "months(1)", "needs steps of a day"),
        (":- step(day). :- step(hour). " + DUTY % 3, "two step directives disagree"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(NormasError, match=cause):
        rules(text)


@pytest.mark.parametrize("step", [None, "day", "hour", "15min"])
def test_a_finer_step_leaves_plain_numbers_as_they_are(step):
    norms = rules(""":- step(day). starts(go(A), rich(A), [for(2)]).
        norm(d, obliged(hop(A)), [on(pay(A, N)), within(N)]).
        norm(e, obliged(hop(A)), [on(go(A)), within(3)]).
        norm(f, forbidden(give(A, _)), [if(rich(A))]).
        norm(g, forbidden(give(_, _)), [if((now(T), T >= 3))]).""")
    events = {1: "go(a)", 2: "pay(b, 2)", 3: "give(a, b)", 4: "give(a, b)", 9: "tick"}
    trace = log(*((f"2024-01-0{day}", e) for day, e in events.items()), columns=("t", "event"))
    outcomes = normas.audit(norms, trace, step=step).outcomes
    found = sorted(zip(outcomes.norm, outcomes.t.str[8:10], strict=True))
    assert found == [("d", "04"), ("e", "04"), ("f", "03"), ("g", "04")]
