"""Seeded random rule sets, run by the engine and by the naive interpreter.

Set NORMAS_TEST_SEEDS to run more of them.
"""

import os

import pytest

from normas import Monitor, Norms, RuleError
from normas.prolog.terms import term_text
from tests.reference import naive
from tests.reference.generator import AGENTS, Generator
from tests.reference.rules import goal_text, written

SEEDS = max(400, int(os.environ.get("NORMAS_TEST_SEEDS", "0")))
BATCHES = [range(start, SEEDS, 4) for start in range(4)]


def comparable(outcomes):
    return sorted(
        (o.kind, o.norm, o.agent, str(o.content), sorted(map(term_text, o.sanctions + o.rewards)))
        for o in outcomes
    )


def case(seed):
    generator = Generator(seed)
    rules = generator.rules()
    return generator, rules, Norms.from_text(rules.text()), f"seed {seed}\n{rules.text()}\n"


@pytest.mark.parametrize("seeds", BATCHES)
def test_timelines_agree_through_gaps_snapshots_and_what_ifs(seeds):
    kinds = set()
    for seed in seeds:
        generator, rules, norms, story = case(seed)
        reference, monitor, expected = (
            naive.Timeline(rules),
            norms.monitor(explain=seed % 3 == 0),
            [],
        )
        for step in range(25):
            inputs = generator.step_input()
            story += f"{step}: {inputs}\n"
            expected.append((step, naive.comparable(reference.step(inputs))))
            if not inputs and step < 24:
                continue
            if generator.chance(0.1):
                monitor = Monitor.restore(monitor.snapshot())
            if generator.chance(0.1):
                monitor = monitor.fork()
            if generator.chance(0.05):
                monitor.add_norms(f"unused_helper({step}).")
            if generator.chance(0.1):
                monitor.what_if(generator.step_input(), at=step + 1)
            imagined = monitor.what_if(inputs, at=step) if generator.chance(0.2) else None
            outcomes = monitor.step(inputs[::-1] + inputs[:1], at=step)
            found = [(t, comparable(o for o in outcomes if o.step == t)) for t, _ in expected]
            assert found == expected, story
            assert imagined is None or imagined == outcomes, story
            assert len(monitor.duties()) == len(reference.duties), story
            assert all(outcome.explain() for outcome in outcomes), story
            why = monitor.why(generator.random.choice(norms.ids), generator.random.choice(AGENTS))
            assert why.outcomes or len(why.reasons) > 1, story + str(why)
            kinds |= {outcome.kind for outcome in outcomes}
            expected = []
    assert kinds == {"violated", "excused", "conflict", "fulfilled", "lapsed"}


@pytest.mark.parametrize("seeds", BATCHES)
def test_turns_agree(seeds):
    late = 0
    for seed in seeds:
        generator, rules, norms, story = case(seed)
        reference, monitor = naive.Timeline(rules), norms.monitor(explain=seed % 3 == 0)
        for step in range(8):
            turns = generator.turns()
            story += f"{step}: {turns}\n"
            if generator.chance(0.1):
                monitor = Monitor.restore(monitor.snapshot())
            imagined = monitor.what_if(turns=turns) if generator.chance(0.3) else None
            outcomes = monitor.step(turns=turns)
            found = [comparable(o for o in outcomes if o.turn == t) for t in range(len(turns))]
            assert found == list(map(naive.comparable, reference.turns(turns))), story
            assert len(monitor.duties()) == len(reference.duties), story
            explained = [outcome.explain(full=True) for outcome in outcomes]
            assert imagined is None or [o.explain(full=True) for o in imagined] == explained, story
            late += sum(outcome.turn > 0 for outcome in outcomes)
    assert late > len(seeds)


@pytest.mark.parametrize("seeds", BATCHES)
def test_shown_goals_follow_their_solutions(seeds):
    changes = 0
    for seed in seeds[::2]:
        generator, rules, norms, story = case(seed)
        goal = generator.goal({})
        if "convicted" in goal_text(goal) and not norms.vocabulary.conviction:
            continue
        reference, monitor = naive.Timeline(rules), norms.monitor(show=[goal_text(goal)])
        holding = 0
        for _ in range(15):
            inputs = generator.step_input()
            reference.step(inputs)
            monitor.step(inputs)
            holding += sum(1 if change.holds else -1 for change in monitor.changes)
            changes += len(monitor.changes)
            assert bool(holding) == reference.world.holds(goal, {}), f"{story}{goal}"
            assert holding == len(monitor.query(goal_text(goal))), f"{story}{goal}"
    assert changes > len(seeds) / 2


# In halves, since a quarter of the seeds may have no conflict.
@pytest.mark.parametrize("seeds", [range(start, SEEDS, 2) for start in range(2)])
def test_situations_agree(seeds):
    kinds = set()
    for seed in seeds:
        generator, rules, norms, story = case(seed)
        for _ in range(3):
            known, _ = generator.situation(0)
            try:
                expected = naive.judge(rules, known, AGENTS)
            except naive.NeverSettles:
                with pytest.raises(RuleError, match="never settles"):
                    norms.judge(known, agents=AGENTS)
                continue
            verdicts = norms.judge(known, agents=AGENTS).verdicts
            assert comparable(verdicts) == naive.comparable(expected), f"{story}{known}"
            kinds |= {verdict.kind for verdict in verdicts}
    assert kinds == {"violated", "excused", "conflict", "fulfilled", "complied"}


@pytest.mark.parametrize("seeds", BATCHES)
def test_unknowns_and_probabilities_agree_with_brute_force(seeds):
    undetermined = 0
    for seed in seeds:
        generator, rules, norms, story = case(seed)
        known, chances = generator.situation(1 + seed % 5)
        story += f"{known} {chances}"
        try:
            reported, probabilities, mattering = naive.judge_by_brute_force(
                rules, known, chances, AGENTS
            )
        except naive.NeverSettles:
            with pytest.raises(RuleError, match="never settles"):
                norms.judge(known, unknown=chances, agents=AGENTS)
            continue
        judgement = norms.judge(known, unknown=chances, agents=AGENTS)
        assert {(v.kind, v.norm, v.agent) for v in judgement.verdicts} == reported, story
        for verdict in judgement.verdicts:
            key = verdict.norm, verdict.agent
            assert verdict.probability == pytest.approx(probabilities.get(key, 0)), story
            if verdict.kind == "undetermined":
                undetermined += 1
                assert set(map(str, verdict.unknowns)) == set(map(written, mattering[key])), story
                assert not verdict.sanctions
        assert all(judgement.why(norm, "ann").explain() for norm in norms.ids)
    assert undetermined > len(seeds) / 10
