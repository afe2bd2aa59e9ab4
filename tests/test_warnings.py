import pytest

from tests.helpers import FIRST_LINE, rules


def messages(text):
    return [warning.message for warning in rules(text).warnings()]


def test_a_conflict_shows_a_situation_that_really_clashes_and_a_fix_that_works():
    text = """norm(ban, forbidden(drive(A, K)), [if((outside(A), K > 50))]).
              norm(rush, permitted(drive(A, K)), [if((outside(A), hurt(A), K > 70))])."""
    (warning,) = rules(text).warnings()
    assert warning.line == FIRST_LINE + 1
    assert "drive(ann,71) given hurt(ann), outside(ann)" in warning.message
    (verdict,) = rules(text).judge(["drive(ann,71)", "hurt(ann)", "outside(ann)"]).verdicts
    assert verdict.kind == "conflict"
    assert warning.message.endswith("overrides(rush, ban).")
    assert messages(text + "\noverrides(rush, ban).") == []


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("forbidden(litter(A)), [if(hurt(A))]", "permitted(litter(A)), [if(\\+ hurt(A))]", False),
        ("forbidden(litter(A)), [unless(hurt(A))]", "permitted(litter(A)), [if(hurt(A))]", False),
        ("forbidden(litter(ann))", "permitted(litter(bob))", False),
        ("forbidden(drive(_, K)), [if(K > 50)]", "permitted(drive(_, K)), [if(K =< 50)]", False),
        ("forbidden(drive(_, K)), [if(K > 50)]", "permitted(drive(_, K)), [if(K < 51)]", True),
        ("forbidden(litter(_))", "permitted(litter(_)), [rank(1)]", False),
        ("forbidden(litter(_))", "exempt(litter(_))", False),
        ("forbidden(litter(_))", "permitted(litter(_)), [dormant]", True),
        ("forbidden(litter(A)), [unless(\\+ hurt(A))]", "permitted(litter(_))", True),
        ("forbidden(litter(_)), [if((now(T), T > 9))]", "permitted(litter(_))", True),
        (
            "forbidden(litter(A)), [if((aggregate_all(count, saw(_, A), N), N > 3))]",
            "permitted(litter(_))",
            True,
        ),
        ("exempt(hurt(_))", "obliged(hurt(A)), [if(outside(A))]", True),
        ("forbidden(drive(_, _))", "obliged(drive(A, _)), [on(litter(A))]", True),
        ("forbidden(drive(_, K)), [if(K > 9)]", "obliged(drive(A, _)), [on(litter(A))]", False),
        (
            "forbidden(litter(A)), [if(hurt(A))]",
            "obliged(litter(A)), [if((outside(A), \\+ hurt(A)))]",
            False,
        ),
        (
            "forbidden(litter(A)), [if(hurt(A))]",
            "obliged(litter(A)), [if((outside(A), \\+ hurt(A))), within(2)]",
            True,
        ),
    ],
)
def test_conflicts_are_reported_only_where_both_norms_can_apply(first, second, clash):
    found = messages(f"norm(a, {first}). norm(b, {second}).")
    assert ["a and b conflict" in message for message in found] == [True] * clash


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("norm(n, obliged(litter(A)), [on(order(A, _)), if(now(_))]).", ["now in its duty's"]),
        ("norm(n, obliged(litter(A)), [on(order(A, _)), if(\\+ \\+ now(3))]).", []),
        (
            "seen(A, N) :- aggregate_all(count, saw(_, A), N)."
            " norm(n, obliged(litter(A)), [if((hurt(A), seen(A, N), N > 1))]).",
            ["an aggregate in its duty's"],
        ),
        ("late :- now(T), T > 9. norm(n, forbidden(outside(_)), [if(late)]).", ["rescan"]),
        ("late :- now(T), T > 9. norm(n, forbidden(litter(_)), [if(late)]).", []),
        ("norm(n, forbidden(litter(_)), [sanction(fine(_))]).", ["binds a variable of fine"]),
        ("overides(a, b).", ["did you mean overrides"]),
    ],
)
def test_other_warnings(text, expected):
    found = messages(text)
    assert len(found) == len(expected)
    assert all(part in message for part, message in zip(expected, found, strict=True))
