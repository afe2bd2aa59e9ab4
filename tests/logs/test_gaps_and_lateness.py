"""Missing arguments, and how late a duty was done."""

import random
from itertools import product

import pytest

import normas
from normas import Norms
from tests.small import log, rules, verdicts

BILLS = """
action(bill(Case, Amount), "{Case} was billed {Amount}.", [Amount: number]).
action(pay(Case, Amount, Resource), "{Resource} paid {Amount} for {Case}.", [Amount: number]).
fact(paid_by(Case, Resource), "{Resource} has paid for {Case}.").
starts(pay(C, _, R), paid_by(C, R)).
clerk(ann).
norm(settle, obliged(pay(C, Paid, _)), [on(bill(C, Due)), such_that(Paid >= Due), within(3)]).
norm(limit, forbidden(bill(_, Due)), [if(Due > 4)]).
norm(clerks_only, forbidden(pay(_, _, R)), [unless(clerk(R))]).
norm(once, forbidden(pay(C, _, R)), [if(paid_by(C, R))]).
"""
CROWD = "norm(busy, forbidden(bill(C, _)), [if((paid_by(Other, bob), Other \\== C))])."


def audited(norms, rows):
    return normas.audit(norms, log(*rows, more=["amount", "resource"]), end="violated")


def violations(norms, rows, kind="violated"):
    outcomes = audited(norms, rows).outcomes
    return set(
        outcomes[outcomes.outcome == kind][["step", "norm", "agent"]].itertuples(index=False)
    )


@pytest.mark.parametrize("seed", range(14))
def test_a_gap_convicts_only_of_what_every_value_would(seed):
    rng, norms = random.Random(seed), Norms.from_text(BILLS + CROWD * (seed % 2))
    rows = [
        [
            rng.choice("ab"),
            rng.choice(["bill", "pay"]),
            step,
            rng.randint(1, 6),
            rng.choice(["ann", "bob"]),
        ]
        for step in range(6)
    ]
    number, name = rng.choice(rows), rng.choice(rows)
    ways = []
    for number[3], name[4] in product(range(8), ["ann", "bob", "cy"]):
        ways.append(violations(norms, rows))
    number[3] = name[4] = None
    sure = set.intersection(*ways)
    assert violations(norms, rows) == sure
    assert violations(norms, rows, "undetermined") - sure == set.union(*ways) - sure


def test_a_gap_that_no_rule_looks_at_changes_nothing():
    norms = rules("norm(n, forbidden(give(_, _))).")
    found = normas.audit(norms, log(("a", "give", 1, None), ("b", "give", 1, "NULL"), more=["b"]))
    assert found.outcomes.content.tolist() == ["give(a,_)", "give(b,_)"]
    assert found.summary().broken.tolist() == [2]


def test_a_gap_is_explained_and_counted_as_other(cli, write):
    write("rules.pl", BILLS)
    write(
        "log.csv",
        "case,activity,t\nk,bill,1\n".replace(",t\n", ",time,amount\n").replace("1\n", "1,\n"),
    )
    ran = cli("monitor", "rules.pl", "log.csv", "--explain", "--out", "out")
    assert "undetermined whether k violated limit" in ran.out
    assert "Unknown in step 1: k was billed some number" in ran.out
    assert "1 missing arguments are unknown" in ran.err
    summary = normas.audit("rules.pl", "log.csv").summary().set_index("norm")
    assert summary.other.to_dict() == {"settle": 1, "limit": 1, "clerks_only": 0, "once": 0}


def test_a_gap_in_a_traces_own_column():
    trace = log((1, "pay", "a", None), (2, "pay", "b", 9), columns=("t", "event", "agent", "n"))
    found = normas.audit(rules("norm(n, forbidden(pay(_, N)), [if(N > 5)])."), trace)
    assert verdicts(found) == [("undetermined", "a"), ("violated", "b")]


def test_a_learner_reads_a_log_with_gaps():
    rows = []
    for case in range(120):
        speed = None if case % 10 == 0 else 30 + case % 2 * 40
        rows += [(case, "pay", 5 * case, speed)] + [(case, "hop", 5 * case, None)] * (case % 2)
    learner = normas.BayesianLearner(rules(""))
    learner.read_log(log(*rows, more=["n"]), "hop", delay=0)
    assert [len(learner.norms().judge([("pay", "x", n)]).violations) for n in (30, 70)] == [0, 1]


@pytest.mark.parametrize(
    ("norm", "events", "late_by"),
    [
        (
            "obliged(hop(A)), [on(go(A)), within(2)]). counts_as(pay(A, _), hop(A)",
            ["pay(a, 1)"],
            [7],
        ),
        (
            "obliged(home(A)), [on(go(A)), within(2)]). starts(hop(A), home(A)",
            ["hop(a)", "tick"],
            [8],
        ),
        ("obliged(give(A, _)), [on(go(A)), within(2)]", ["give(b, a)", "give(a, b)"], [8]),
        ("obliged(hop(A)), [on(go(A)), within(2)]", ["unknown(hop(b))", "hop(a)"], [8]),
        ("obliged(hop(A)), [on(go(A)), within(2)]", ["unknown(hop(a))", "hop(a)"], []),
    ],
)
def test_lateness_goes_by_what_would_have_fulfilled_the_duty(norm, events, late_by):
    trace = log((1, "go(a)"), *enumerate(events, 10), columns=("t", "event"))
    outcomes = normas.audit(rules(f"norm(n, {norm})."), trace).outcomes
    assert (outcomes.outcome.tolist(), outcomes.late_by.dropna().tolist()) == (
        ["violated"],
        late_by,
    )


@pytest.mark.parametrize("test", [r"=\=", "=:="])
@pytest.mark.parametrize("formula", ["Paid {} Due * 1.1", "Total is Due * 1.1, Paid {} Total"])
@pytest.mark.parametrize(("due", "paid"), [(730, ""), ("", 803)])
def test_a_gap_is_filled_with_what_a_formula_makes_of_the_case(
    cli, write, test, formula, due, paid
):
    rules = write(
        "r.pl",
        f"""action(bill(C, Due), "{{C}} was billed {{Due}}.", [Due: number]).
        action(pay(C, Paid), "{{C}} paid {{Paid}}.", [Paid: number]).
        fact(owes(C, Due), "{{C}} owes {{Due}}.", [Due: number, internal]).
        starts(bill(C, Due), owes(C, Due)).
        norm(exact, forbidden(pay(C, Paid)), [if((owes(C, Due), {formula.format(test)}))]).""",
    )
    rows = f"case,activity,time,due,paid\na,bill,2025-01-01,{due},\na,pay,2025-01-02,,{paid}\n"
    ran = cli("monitor", rules, write("log.csv", rows), "--step=1 day", "--json")
    assert [row["outcome"] for row in ran.rows] == ["undetermined"], ran.err
