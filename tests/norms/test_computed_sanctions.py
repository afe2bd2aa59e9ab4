"""Arithmetic in sanctions and rewards, in timelines and in situations."""

import pytest

from normas import Answer, RuleError, RuleFileError, perceiver
from normas.prolog.terms import term_text
from tests.helpers import FIRST_LINE, Scripted, rules


def reported(norms, events):
    """The terms that a timeline reports, which a situation must report too."""
    timeline, situation = (
        [term_text(term) for each in outcomes for term in each.sanctions + each.rewards]
        for outcomes in (norms.monitor().step(events), norms.judge(events).verdicts)
    )
    assert timeline == situation
    return timeline


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("fine(2 * K)", "fine(160)"),
        ("fine(2 * 5)", "fine(10)"),
        ("fine(A, min(100, (K - 50) * 2.5))", "fine(ann,75)"),
        ("ban(days(K // 30), [K + 1])", "ban(days(2),[81])"),
        ("K - 50", "30"),
        ("note(A - (K + 1), e)", "note(ann - 81,e)"),
        ("log(K)", "log(80)"),
    ],
)
def test_sanctions_and_rewards(written, expected):
    for norm in (
        f"forbidden(drive(A, K)), [sanction({written})]",
        f"obliged(litter(A)), [on(drive(A, K)), sanction({written})]",
        f"obliged(drive(A, K)), [on(order(A, _)), reward({written})]",
    ):
        assert reported(rules(f"norm(n, {norm})."), ["drive(ann, 80)", "order(ann, x)"]) == [
            expected
        ]


def test_equal_results_are_reported_once():
    norms = rules("""norm(n, forbidden(litter(A)),
        [if(member(A-K, [ann-1, ann-3, ann-4])),
         sanction(fine(K mod 2)), sanction(fine(3 - 2))]).""")
    assert sorted(reported(norms, ["litter(ann)"])) == ["fine(0)", "fine(1)"]


def test_a_sanction_is_certain_if_every_completion_computes_the_same():
    norms = rules("""norm(n, forbidden(litter(A)),
        [if((hurt(A) -> K = 1 ; K = -1)), sanction(fine(K * K)), sanction(points(K + 1))]).""")
    (verdict,) = norms.judge(["litter(ann)"], unknown=["hurt(ann)"]).verdicts
    assert list(map(str, verdict.sanctions)) == ["fine(1)"]


def test_a_sum_of_a_value_that_was_not_read_is_left_open():
    norms = rules("norm(n, forbidden(drive(_, K)), [sanction(fine(2 * K + 1))]).")
    unread = Scripted({"Ann drove at some number of km/h.": Answer(1.0, 0.0)})
    (verdict,) = perceiver(unread).judge(norms, "Ann sped off.").violations
    assert list(map(str, verdict.sanctions)) == ["fine(_)"]


def test_an_example_may_expect_the_sum_or_its_result():
    norms = rules("""norm(n, forbidden(drive(_, K)), [sanction(fine(2 * K))]).
        example("e", [drive(a, 4)],
                [violated(n, a), sanction(a, fine(8)), sanction(a, fine(2 * 4))]).""")
    assert [result.faults for result in norms.run_examples()] == [()]


def test_arithmetic_with_no_result_names_the_rule():
    with pytest.raises(RuleFileError, match=rf"rules.pl:{FIRST_LINE}: the arithmetic in fine"):
        rules("norm(n, forbidden(litter(_)), [sanction(fine(9 ** (9 ** 9)))]).")
    norms = rules("norm(n, forbidden(drive(_, K)), [sanction(fine(1 / K))]).")
    for run in (norms.monitor().step, norms.judge):
        with pytest.raises(RuleError, match=r"the norm n .* divides by zero"):
            run(["drive(ann, 0)"])
