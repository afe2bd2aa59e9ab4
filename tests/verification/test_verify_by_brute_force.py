"""`verify` and `diff` on seeded random rule files, against trying every case in turn.

Set NORMAS_TEST_SEEDS to run more of them.
"""

import os
import random
from itertools import chain, combinations, product

import pytest

from normas import Norms
from tests.verification.test_verify import differences, given, verified

SEEDS = range(int(os.environ.get("NORMAS_TEST_SEEDS", "16")))
WORDS = """action(go(A), "go"). action(wait(A), "wait"). fact(hot(A), "hot"). fact(wet(A), "wet").
fact(marked(A), "marked", [internal]).
"""
ACTS, FACTS = ["go(ann)", "wait(ann)"], ["hot(ann)", "wet(ann)"]
DEPTH, LAST = 2, 7


def subsets(terms):
    return chain.from_iterable(combinations(terms, size) for size in range(len(terms) + 1))


def random_rules(seed, timed):
    """The lines of a rule file."""
    choose = random.Random(seed).choice
    terms = ["hot({})", "wet({})", "go({})", *["marked({})"] * timed]

    def condition():
        literals = [choose(["", "", "\\+ "]) + choose(terms).format("A") for _ in "ab"]
        other = [] if timed else [f"({choose(terms).format('B')}, B \\== A)"]
        return choose([*literals, *other, f"({', '.join(literals)})", f"({' ; '.join(literals)})"])

    lines = []
    for number in range(choose([2, 3, 4])):
        kind = choose(["forbidden", "forbidden", "obliged", "obliged", "permitted", "exempt"])
        options = [f"if((agent(A), {condition()}))", f"rank({choose([0, 0, 0, 1])})"]
        options += [f"unless({condition()})"] * choose([0, 0, 1])
        if kind in ("forbidden", "obliged"):
            options.append(f"sanction(fine({choose([1, 2])}))")
        if kind == "obliged" and timed:
            trigger = choose(["go(A)", "wait(A)", "violated(n0, A)"][: 2 + bool(number)])
            options += [f"on({trigger})"] * choose([0, 1, 1]) + [f"within({choose([0, 1, 2])})"]
            options += [f"by({condition()})"] * choose([0, 0, 1])
        content = choose(["go(A)", "go(A)", "wait(A)", "wait(A)", "hot(A)"])
        lines.append(f"norm(n{number}, {kind}({content}), [{', '.join(options)}]).")
    if timed:
        act, lasts = choose(["go(A)", "wait(A)"]), choose(["", ", for(1)", ", for(2)"])
        lines.append(f"starts({act}, marked(A), [if({condition()}){lasts}]).")
    return lines


def mutated(seed, timed):
    lines, others = random_rules(seed, timed), random_rules(f"other {seed}", timed)
    place = random.Random(seed).randrange(min(len(lines), len(others)) - timed)
    changed = [*lines[:place], others[place], *lines[place + 1 :]]
    if timed and seed % 2:
        changed = [*lines[:-1], others[-1]]
    return WORDS + "\n".join(lines), WORDS + "\n".join(changed)


def situations():
    everyone = [each.replace("ann", name) for name in ("ann", "bob") for each in ACTS + FACTS]
    return list(subsets(everyone))


def timelines():
    """Any inputs in any two of the first steps. A fact holds for the step in which it is given."""
    some = list(subsets(ACTS + FACTS))
    for first, second, gap in product(some, some, [1, 2, 3, 4]):
        yield {0: first, gap: second}


def run(norms, timeline):
    outcomes, before = [], ()
    with norms.monitor(explain=True) as monitor:
        for step in sorted({LAST, *timeline, *(step + 1 for step in timeline)}):
            now = timeline.get(step, ())
            inputs = [f"start({each})" if each in FACTS else each for each in now]
            outcomes += monitor.step([*inputs, *(f"stop({f})" for f in before)], at=step)
            before = [each for each in now if each in FACTS]
    return outcomes


def conflicts(outcomes):
    reasons = ((o.norm, r) for o in outcomes if o.kind == "conflict" for r in o.reasons)
    return {tuple(sorted((norm, r.norm))) for norm, r in reasons if r.kind == "conflicts_with"}


def broken(outcomes):
    return {each.norm for each in outcomes if each.kind in ("violated", "conflict")}


def verdicts(outcomes):
    rows = (each for each in outcomes if each.kind != "complied")
    return {(each.norm, each.step, each.kind, each.agent, each.sanctions) for each in rows}


def of_kind(result, kind):
    return {each.norms: each for each in result.findings if each.kind == kind}


def size(finding):
    return given(finding).count("(")


@pytest.mark.parametrize("few_norms", [8, 0])
def test_situations_are_searched_exactly(monkeypatch, few_norms):
    monkeypatch.setattr("normas.verification.situations.FEW_NORMS", few_norms)
    kinds = set()
    for seed in SEEDS:
        text = mutated(seed, timed=False)[0]
        norms, smallest, live = Norms.from_text(text), {}, set()
        for terms in situations():
            outcomes = norms.judge(terms).verdicts
            live |= broken(outcomes)
            for pair in conflicts(outcomes):
                smallest.setdefault(pair, len(terms))
        for norm in set(norms.ids) - set(norms.compiled.breachable):
            lines = (line for line in text.split("\n") if not line.startswith(f"norm({norm}"))
            without = Norms.from_text("\n".join(lines))
            judged = (
                [verdicts(n.judge(t).verdicts) for n in (norms, without)] for t in situations()
            )
            live |= {norm} if any(one != other for one, other in judged) else set()
        result = verified(text, depth=0)
        assert result.is_complete
        assert {pair: size(f) for pair, f in of_kind(result, "conflict").items()} == smallest, text
        assert {norm for (norm,) in of_kind(result, "idle")} == set(norms.ids) - live, text
        kinds |= {each.kind for each in result.findings}
    assert kinds >= {"conflict", "idle"}


def test_dilemmas_among_prohibitions_are_searched_exactly():
    count = 0
    for seed in SEEDS:
        text = mutated(seed, timed=False)[0].replace("obliged", "forbidden")
        text = text.replace("forbidden(hot", "forbidden(wait")
        norms = Norms.from_text(text)

        def is_violation(terms, act, norms=norms):
            return any(str(v.content) == act for v in norms.judge([*terms, act]).violations)

        states = (terms for terms in situations() if not set(terms) & set(ACTS))
        sizes = [
            len(terms)
            for terms in states
            if all(is_violation(terms, act) for act in ACTS)
            and any("ann" in each for each in terms)
        ]
        findings = of_kind(verified(text, choices=["go(A) ; wait(A)"], depth=0), "dilemma")
        assert bool(findings) >= bool(sizes), text
        for finding in findings.values():
            *terms, _ = given(finding).split(", ")
            assert all(is_violation(terms, act) for act in ACTS), text
            assert len(terms) <= min(sizes, default=9), text
        count += len(findings)
    assert count > 1


def test_differences_in_situations_are_searched_exactly():
    for seed in SEEDS:
        old, new = mutated(seed, timed=False)
        rule_sets, smallest = [Norms.from_text(text) for text in (old, new)], {}
        for terms in situations():
            was, now = (verdicts(norms.judge(terms).verdicts) for norms in rule_sets)
            for norm, *_ in was ^ now:
                smallest.setdefault((norm,), len(terms))
        result = differences(old, new, depth=0)
        assert {key: size(f) for key, f in of_kind(result, "differs").items()} == smallest, (
            old,
            new,
        )


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 4])
def test_timelines_miss_nothing(seed):
    old, new = mutated(seed, timed=True)
    rule_sets, pairs, live, changed = [Norms.from_text(t) for t in (old, new)], set(), set(), set()
    for timeline in timelines():
        was, now = (run(norms, timeline) for norms in rule_sets)
        pairs, live = pairs | conflicts(was), live | broken(was)
        changed |= {(norm,) for norm, *_ in verdicts(was) ^ verdicts(now)}
    result = verified(old, agents=1, depth=DEPTH)
    compared = differences(old, new, agents=1, depth=DEPTH)
    assert pairs <= set(of_kind(result, "conflict")), old
    assert not live & {norm for (norm,) in of_kind(result, "idle")}, old
    assert changed <= set(of_kind(compared, "differs")), (old, new)
    assert all("never settles" in gap for gap in result.not_searched + compared.not_searched)


def numeric_rules(seed):
    choose = random.Random(seed).choice
    bound = choose(["Q + {}", "2 * Q - {}", "Q * 1.5", "max(Q, 3 * {})", "L"]).format(
        choose([3, 7, 11])
    )
    left = choose(["N", "N", "2 * N", "N - 5", "N // 4", "abs(N - 30)"])
    fine = choose(["5", "N - Q", "min({}, 2 * N)", "max({}, N)", "2 * N"]).format(choose([90, 130]))
    return f"""action(pay(A, N), "pay", [N: number]). quota({choose([12, 20])}).
    limit(L) :- quota(Q), L is Q + {choose([9, 13])}.
    norm(n, forbidden(pay(_, N)),
         [if((quota(Q), limit(L), {left} {choose([">", ">=", "<"])} {bound})),
          sanction(fine({fine}))])."""


def test_differences_in_computed_numbers_are_found():
    differing = 0
    for seed in range(4 * len(SEEDS)):
        old, other = numeric_rules(seed), numeric_rules(f"other {seed}")
        # One part is changed: the quota, the limit, the comparison or the fine.
        cut = random.Random(seed).choice(["limit(L) :-", "norm(", "sanction("])
        new = old.partition(cut)[0] + cut + other.partition(cut)[2]
        was, now = (
            [verdicts(norms.judge([("pay", "ann", n)]).verdicts) for n in range(200)]
            for norms in map(Norms.from_text, (old, new))
        )
        result = differences(old, new, depth=0)
        assert result.is_complete
        assert bool(result.findings) >= (was != now), (old, new)
        differing += was != now
    assert differing > len(SEEDS)


def test_a_comparison_that_is_not_solved_cuts_the_search_short(cli, write):
    text = """action(pay(A, N), "pay", [N: number]).
    norm(n, forbidden(pay(_, N)), [if(N * 3 mod 70 =:= 2)])."""
    ran = cli("verify", write("r.pl", text))
    assert (ran.status, "could not be solved" in ran.out) == (3, True)
