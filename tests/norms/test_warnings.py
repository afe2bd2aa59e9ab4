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
        ("norm(n, forbidden(litter(A)), [unless(hurt(_Any))]).", ["A stands only once"]),
        ("starts(litter(Who), hurt(Who), [if(outside(Woh))]).", ["did you mean Who?"]),
        ("stops(litter(_), hurt(A)).", ["A stands only once"]),
        ("near(A, B) :- saw(A, _).", ["B stands only once"]),
        ('example("e", [litter(ann)], [holds(litter(A))]).', []),
        ("staff(007). staff('008'). rate(1.05, 1.0e-05). % 009,", ["write '007'"]),
    ],
)
def test_other_warnings(text, expected):
    found = messages(text)
    assert len(found) == len(expected)
    assert all(part in message for part, message in zip(expected, found, strict=True))


@pytest.mark.parametrize(
    ("text", "test"),
    [
        ("norm(n, obliged(drive(A, K)), [on(litter(A)), if(K > 5)]).", "K>5"),
        ("norm(n, obliged(drive(A, K)), [on(litter(A)), unless(K == 5)]).", "K==5"),
        ("norm(n, obliged(drive(A, K)), [on(litter(A)), by(number(K))]).", "number(K)"),
        ("norm(n, forbidden(litter(A)), [if((K > 5, drive(A, K)))]).", "K>5"),
        ("norm(n, forbidden(litter(A)), [if((\\+ saw(A, K), K \\== A))]).", "K\\==A"),
        ("norm(n, forbidden(litter(A)), [unless(drive(A, K)), unless(K > 5)]).", "K>5"),
        ("norm(n, forbidden(litter(A)), [if((findall(K, drive(A, K), _), K > 5))]).", "K>5"),
        ("counts_as(litter(A), drive(A, L), [if((L is K + 1, hurt(K)))]).", "L is K+1"),
        ("p(A) :- ( drive(A, K) -> true ; K > 5 ).", "K>5"),
        (
            "fast(S) :- S > 5. norm(n, obliged(drive(A, K)), [on(litter(A)), if(fast(K))]).",
            "fast(K)",
        ),
        ("norm(n, forbidden(drive(_, K)), [if(K > 5)]).", None),
        ("norm(n, obliged(litter(A)), [on(drive(A, K)), if(K > 5), by(K > 9)]).", None),
        ("norm(n, obliged(hurt(A)), [if((A \\== ann, outside(A)))]).", None),
        ("p(A) :- ( drive(A, K) ; hurt(A) ), nonvar(K), K > 5.", None),
        ("p(K) :- ( var(K) -> K = 6 ; K > 5 ). q(A) :- p(K), drive(A, K).", None),
        ("p(A) :- forall(drive(A, K), K > 5), A \\= f(_).", None),
        ("big(S) :- S > 5. p(A) :- findall(K, drive(A, K), All), maplist(big, All).", None),
    ],
)
def test_a_test_on_a_variable_that_nothing_can_have_bound(text, test):
    expected = f"{test} tests K, but nothing before it can have given K a value"
    assert messages(text) == ([expected] if test else [])


@pytest.mark.parametrize(
    ("effects", "lasting"),
    [
        ("starts(litter(A), mood(A, sad)).", ["mood(_,glad) or mood(_,calm)"]),
        ("starts(order(A, M), mood(A, M)).", ["mood(_,glad) or mood(_,sad) or mood(_,calm)"]),
        ("starts(order(A, M), mood(A, M)). stops(order(A, _), mood(A, _)).", []),
        ("starts(litter(A), mood(A, sad)). stops(litter(A), mood(A, glad)).", []),
        (
            "starts(litter(A), mood(A, sad)). stops(litter(A), mood(A, glad))."
            " starts(pay(A, _), mood(A, glad)).",
            ["mood(_,sad) or mood(_,calm)"],
        ),
    ],
)
def test_a_choice_that_is_started_while_nothing_stops_the_others(effects, lasting):
    found = messages(
        f'fact(mood(A, M), "{{A}} is {{M}}.", [M: one_of([glad, sad, calm])]). {effects}'
    )
    assert [message.split("no rule stops ")[1].split(", so")[0] for message in found] == lasting
