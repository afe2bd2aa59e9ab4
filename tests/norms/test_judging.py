from math import comb

import pytest

from normas import NormasError, Norms, RuleError, Term
from tests.helpers import FIRST_LINE, SHOP, brief, rules

DEFEAT = """norm(tidy, forbidden(litter(A)), [if(outside(A))]).
norm(mercy, permitted(litter(A)), [if(hurt(A))]).
norm(watched, forbidden(litter(A)), [if(saw(_, A))]).
overrides(mercy, tidy). overrides(watched, mercy).
counts_as(order(A, confetti), litter(A))."""


def test_a_violation_has_its_norm_facts_and_sanctions_as_data():
    (verdict,) = rules().judge(["litter(ann)", ("outside", "ann")]).violations
    assert verdict.content == ("litter", "ann")
    assert verdict.sanctions == (Term.of("fine", 5),)
    assert [(r["kind"], r.get("term"), r.get("line")) for r in verdict.to_dict()["reasons"]] == [
        ("norm", None, FIRST_LINE),
        ("holds", "litter(ann)", None),
        ("holds", "outside(ann)", None),
        ("no_exception", "hurt(ann)", None),
    ]
    assert "ann is hurt" not in verdict.explain()
    assert "ann is hurt" in verdict.explain(full=True)


@pytest.mark.parametrize(
    ("text", "facts", "norm", "words"),
    [
        (SHOP, [], "tidy", "It is not the case that ann dropped litter."),
        (SHOP, ["litter(ann)"], "tidy", "It is not the case that ann is outside."),
        (SHOP, ["litter(ann)", "outside(ann)", "hurt(ann)"], "tidy", "Exception: ann is hurt."),
        (
            SHOP,
            ["litter(ann)", "outside(ann)", "unknown(hurt(ann))"],
            "tidy",
            "Unknown: ann is hurt.",
        ),
        (SHOP, ["drive(ann, 40)"], "slow", "It is not the case that 40 is more than 50."),
        (SHOP, ["order(ann, tea)"], "pay_up", "It is not the case that ann paid for tea."),
        (
            DEFEAT,
            ["litter(ann)", "outside(ann)", "hurt(ann)"],
            "tidy",
            "overridden by mercy (rules.pl:10)",
        ),
        (
            DEFEAT,
            ["litter(ann)", "outside(ann)", "hurt(ann)", "saw(bob, ann)"],
            "tidy",
            "by watched",
        ),
        (
            DEFEAT,
            ["order(ann, confetti)", "outside(ann)"],
            "tidy",
            "ann ordered confetti, which counts as this: ann dropped litter (rules.pl:13).",
        ),
        ("norm(n, forbidden(litter(_)), [dormant]).", ["litter(ann)"], "n", "not in force"),
        (
            "exposed(A) :- outside(A), saw(_, A). norm(n, forbidden(litter(A)), [if(exposed(A))]).",
            ["litter(ann)", "outside(ann)"],
            "n",
            "It is not the case that someone saw ann.",
        ),
        (
            "zone(ann, 3). norm(n, forbidden(litter(A)), [unless(zone(A, _))]).",
            ["litter(ann)"],
            "n",
            "Exception: The zone of ann is 3.",
        ),
    ],
)
def test_why_and_why_not(text, facts, norm, words):
    assert words in str(rules(text).judge(facts).why(norm, "ann"))


def test_a_judgement_is_remembered_whatever_the_order_and_60_point_0_is_60():
    norms = rules()
    assert norms.judge(["hurt(a)", "litter(a)"]) is norms.judge(["litter(a)", "hurt(a)"])
    whole, real = (norms.judge([("drive", "a", kmh)]).violations[0] for kmh in (60, 60.0))
    assert (str(whole.content), str(real.content)) == ("drive(a,60)", "drive(a,60)")


def crowd(size):
    return {("saw", f"w{index}", "ann"): 0.5 for index in range(size)}


@pytest.mark.parametrize(
    "count", ["aggregate_all(count, saw(_, A), N)", "findall(W, saw(W, A), L), length(L, N)"]
)
def test_sixteen_unknowns_give_an_exact_probability(count):
    norms = rules(f"norm(n, forbidden(litter(A)), [if(({count}, N >= 10))]).")
    (verdict,) = norms.judge(["litter(ann)"], unknown=crowd(16)).verdicts
    assert verdict.probability == pytest.approx(sum(comb(16, k) for k in range(10, 17)) / 2**16)


def test_past_sixteen_unknowns_the_verdict_says_why_and_others_are_unharmed():
    norms = rules(
        SHOP + "norm(n, forbidden(litter(A)), [if((findall(W, saw(W, A), L), L = [_, _]))])."
    )
    judgement = norms.judge(["litter(ann)", "outside(ann)"], unknown=crowd(40))
    assert brief(judgement.verdicts) == [("violated", "tidy", "ann"), ("undetermined", "n", "ann")]
    assert "40 unknowns" in judgement.verdicts[1].explain()
    assert judgement.verdicts[1].probability is None


def test_unknowns_are_counted_verdict_by_verdict():
    unknown = {("hurt", f"a{index}"): 0.25 for index in range(200)}
    facts = [(name, agent) for _, agent in unknown for name in ("litter", "outside")]
    verdicts = rules().judge(facts, unknown=unknown).verdicts
    assert [(v.kind, v.probability, len(v.unknowns)) for v in verdicts] == [
        ("undetermined", 0.75, 1)
    ] * 200


def test_a_violation_in_every_completion_keeps_only_the_certain_sanctions():
    norms = rules("""cost(A, X) :- (hurt(A) -> X = 1 ; X = 2).
        norm(n, forbidden(litter(A)), [if(cost(A, X)), sanction(fine(X)), sanction(frown)]).""")
    (verdict,) = norms.judge(["litter(ann)"], unknown=["hurt(ann)"]).verdicts
    assert (verdict.kind, verdict.sanctions, verdict.probability) == ("violated", ("frown",), 1.0)


def test_a_rule_set_that_never_settles_is_named():
    norms = rules("norm(liar, forbidden(litter(A)), [unless(violated(liar, A))]).")
    with pytest.raises(RuleError, match=r"never settles.*liar"):
        norms.judge(["litter(ann)"])


def test_goals_to_show():
    judgement = rules().judge(
        ["drive(ann, 60)"],
        unknown={"hurt(bob)": 0.3},
        show=["hurt(X)", "violated(N, ann)", "outside(_)"],
    )
    assert [(s.goal, s.holds, s.probability) for s in judgement.shown] == [
        ("hurt(bob)", None, 0.3),
        ("violated(slow,ann)", True, 1.0),
        ("outside(_)", False, 0.0),
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"facts": ["liter(ann)"]}, "did you mean litter"),
        ({"facts": [("drive", "ann", float("nan"))]}, "finite"),
        ({"unknown": {"hurt(ann)": 2}}, "from 0 to 1"),
        ({"show": ["shell(ls)"]}, "allow-list"),
        ({"show": ["hurt(A). halt"]}, "one term"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(NormasError, match=cause):
        rules().judge(**arguments)


def test_explanations_read_as_prose():
    norms = Norms.from_text("""
        action(land(Who, Tons), "{Who} landed {Tons} tons.", [Tons: number]).
        fact(quota(Tons), "The quota has been set at {Tons} tons.", [Tons: number]).
        fact(signed(Who, Day), "{Who} signed on {Day}.", [Day: number]).
        norm(modest, forbidden(land(A, T)), [
            if((\\+ quota(_), \\+ signed(A, _), Share is 0.5 * (T - 4), Share > 1))]).""")
    words = norms.judge(["land(ann, 7)"]).explain()
    assert "It is not the case that the quota has been set at any number of tons." in words
    assert "It is not the case that ann signed on any number." in words
    assert "0.5 \N{MULTIPLICATION SIGN} (7 - 4) comes to 1.5." in words
