"""Seeded runs that draw the features of an institution together."""

import copy
import os
import random
import re
from operator import attrgetter

import mesa
import pandas as pd
import pytest

import normas
from normas import NormasError, Norms, RuleError
from normas.prolog.terms import term_text
from tests.reference.generator import AGENTS, Generator
from tests.reference.rules import ACTIONS, Rules

SEEDS = range(int(os.environ.get("NORMAS_TEST_SEEDS", "80")))
STEPS = 10


class Member(mesa.Agent):
    def __init__(self, model, name):
        super().__init__(model)
        self.name, self.is_rich = name, False


class Everyone:
    def __init__(self, judge):
        self.judge = judge

    def __call__(self, actor):
        return [self.judge]


class Run(mesa.Model):
    """A society whose settings, acts and changes of norms all come from one seed."""

    def __init__(self, seed, *, misses=False):
        super().__init__(rng=1)
        self.generator = generator = Generator(f"society {seed}")
        chance, choice = generator.chance, generator.random.choice
        self.rules = generator.rules()
        self.story = [f"seed {seed}", self.rules.text()]
        self.first = Norms.from_text(self.rules.text())
        self.members = {name: Member(self, name) for name in AGENTS}
        options = {"timelines": choice(["shared", "shared", "separate"])}
        if options["timelines"] == "shared":
            options["order"] = choice([None, "simultaneous", "sequential"])
        if misses:
            options |= {"witnesses": normas.ByChance(0.4), "record": choice(["public", "private"])}
            self.members["cy"].perceiver = normas.perceiver("noisy:miss=0.2,false_alarm=0.05")
            options["accusation"] = choice([None, "give(Witness, Actor)"])
        else:
            options["witnesses"] = Everyone(Member(self, "the judge"))
        norms = self.first.with_step("day") if chance(0.3) else self.first
        self.law = normas.Institution(self, norms, name=attrgetter("name"), **options)
        if is_bound := chance(0.5):
            self.law.bind("rich", attrgetter("is_rich"))
        self.story.append(f"{options}, bound: {is_bound}")

    def do(self, method, *arguments):
        self.story.append(f"{self.law.past.now.step}: {method}{arguments}")
        getattr(self.law, method)(*arguments)

    def change_norms(self):
        generator = self.generator
        name = generator.random.choice(generator.ids)
        text = Rules([generator.norm(name)], [], [], []).text().splitlines()[-1]
        change = generator.random.choice(
            [("amend", name, text)] * 3 + [("repeal", name), ("enact", name)]
        )
        try:
            self.do(*change)
        except NormasError:
            self.story.append("refused")

    def act(self):
        """All that comes before the end of a step."""
        generator = self.generator
        if self.law.timelines == "separate" and generator.chance(0.1):
            self.do("replace", generator.random.choice(AGENTS))
        for event in [*generator.step_input(), generator.ground(ACTIONS)]:
            if generator.chance(0.2):
                member = self.members[generator.random.choice(AGENTS)]
                member.is_rich = not member.is_rich
                self.story.append(f"{member.name} is rich: {member.is_rich}")
            if generator.chance(0.08):
                self.change_norms()
            if event[0] in ("start", "stop"):
                self.do(event[0], event[1])
            elif self.law.norms.vocabulary.understands(event):
                self.do("act", event)

    def outcomes(self):
        self.law.step()
        return [each for each in self.law.outcomes if each.kind != "complied"]


def rows(outcomes):
    terms = ("; ".join(map(term_text, each.sanctions)) for each in outcomes)
    described = zip(outcomes, terms, strict=True)
    return sorted((o.step, o.kind, o.norm, str(o.agent), str(o.content), t) for o, t in described)


def runs(misses=False):
    return (Run(seed, misses=misses) for seed in SEEDS)


def told(run):
    return "\n".join(run.story)


def test_a_trace_judged_again_gives_the_runs_own_outcomes():
    count = 0
    for run in runs(misses=True):
        found = []
        try:
            for _ in range(STEPS):
                run.act()
                found += run.outcomes()
                if run.generator.chance(0.1):
                    run = copy.deepcopy(run)
        except RuleError:  # some random rules do sums with names
            continue
        run.law.ledger.trace().to_csv("trace.csv", index=False)
        table = normas.audit(run.first, "trace.csv").outcomes
        table = table[(table.outcome != "complied") & (table.step > 0)].astype({"agent": str})
        columns = ["step", "outcome", "norm", "agent", "content", "sanctions"]
        again = sorted(table[columns].itertuples(index=False, name=None))
        assert again == [row for row in rows(found) if row[0] > 0], told(run)
        count += len(again)
    assert count > len(SEEDS)


def test_a_prospect_is_what_then_happens():
    count = 0
    for run in runs():
        generator = run.generator
        try:
            for _ in range(generator.random.randrange(STEPS)):
                run.act()
                run.outcomes()
            run.act()
            name = generator.random.choice(AGENTS)
            moves = [generator.ground(ACTIONS) for _ in range(generator.random.randint(1, 4))]
            moves = [(m[0], name, *m[2:]) if generator.chance(0.8) else None for m in moves]
            horizon = len(moves) - 1 + generator.random.choice([0, 0, 3])
            run.law.weigh("ann", [("go", "ann")], horizon)  # so that answers are remembered
            (prospect,) = run.law.weigh(name, [moves], horizon)
            run.story.append(f"weigh {name} {moves} {horizon}")
            first, happened = run.law.past.now.step, []
            for step in range(horizon + 1):
                if step < len(moves) and moves[step]:
                    run.law.act(moves[step])
                happened += [o for o in run.outcomes() if o.agent == name and o.step >= first]
        except RuleError:
            continue
        foreseen = rows([*prospect.violations, *prospect.fulfilled])
        assert foreseen == rows([o for o in happened if o.kind in ("violated", "fulfilled")]), told(
            run
        )
        count += len(foreseen)
    assert count > len(SEEDS) / 8


def ask_and_be_refused(run, draws):
    law, name = run.law, draws.choice(AGENTS)
    law.weigh(name, [("go", name), [("hop", name), ("pay", name, 1)]], draws.choice([0, 2]))
    law.plan(name, [None, ("go", name)], 1)
    law.what_if(("hop", name), ("go", draws.choice(AGENTS)))
    law.monitor_of(name).why(draws.choice(law.norms.ids or ["n0"]), name)
    for refused in (
        lambda: law.act(("go", name), ("fly", name)),
        lambda: law.start(("home", name), ("go", name)),
        lambda: law.enact("norm(x, forbidden(go(_))). norm(y, forbidden(fly(_)))."),
        lambda: law.amend("n0", "norm(n0, forbidden(go(_)), [within(3)])."),
    ):
        with pytest.raises(NormasError):
            refused()


def test_a_question_or_a_refused_call_changes_nothing():
    compared = 0
    for seed in SEEDS[::2]:
        plain, asked, draws = Run(seed, misses=True), Run(seed, misses=True), random.Random(seed)
        try:
            for _ in range(STEPS):
                ask_and_be_refused(asked, draws)
                plain.act(), asked.act()
                ask_and_be_refused(asked, draws)
                assert rows(plain.outcomes()) == rows(asked.outcomes()), told(plain)
        except RuleError:
            continue
        pd.testing.assert_frame_equal(plain.law.ledger.events(), asked.law.ledger.events())
        compared += 1
    assert compared > len(SEEDS) / 4


def respelled(rules, draws):
    """Other comments, spaces and names of variables, and the statements in another order."""
    lines = rules.text().splitlines()
    helpers = [line for line in lines if line.startswith("helper")]
    others = [line for line in lines if not line.startswith("helper")]
    draws.shuffle(others)
    comments = [
        "% ladder 17, 18.5, convicted(n0, ann) norm(x).",
        "/* 'a, b */",
        "",
        "% now(T) > 99",
    ]
    text = "\n".join(f"{line}  {draws.choice(comments)}" for line in [*others, *helpers])
    return re.sub(r"\b([ANX])(\d+)\b", r"Other\1_\2", text).replace(", [", " ,\n  [ ")


def test_comments_order_and_spelling_change_no_verdict():
    count = 0
    for seed in SEEDS:
        generator = Generator(f"respelled {seed}")
        rules = generator.rules()
        texts = rules.text(), respelled(rules, generator.random)
        one, other = (Norms.from_text(text).monitor() for text in texts)
        for _ in range(STEPS):
            inputs = generator.step_input()
            written = [term_text(each).replace(",", " , ") for each in reversed(inputs)]
            found = rows(one.step(inputs))
            assert found == rows(other.step(written)), texts
            count += len(found)
    assert count > len(SEEDS)


HEALTH = """
action(report(Who, State), "{Who} said that they were {State}.", [State: one_of([well, ill])]).
action(say(Who, Word), "{Who} said {Word}.", [Word: text]).
fact(health(Who, State), "{Who} is {State}.", [State: one_of([well, ill])]).
norm(stay_home, forbidden(report(A, ill)), [if(health(A, ill))]).
"""
UNLISTED = {
    "a situation": lambda law: law.norms.judge(["health(ann, sick)"]),
    "an unknown": lambda law: law.norms.judge(unknown={"health(ann, sick)": 0.5}),
    "a step": lambda law: law.norms.monitor().step([("report", "ann", "sick")]),
    "a turn": lambda law: law.norms.monitor().step(turns=[[], ["start(health(ann, sick))"]]),
    "a log": lambda law: normas.audit(
        law.norms, pd.DataFrame({"t": [1], "event": "report(a, sick)"})
    ),
    "a scene": lambda law: law.act(scene=normas.Scene("?", facts=["report(1, sick)"]), actor=1),
    "an act": lambda law: law.act(("report", 1, "sick")),
    "a fact": lambda law: law.start(("health", 1, "sick")),
    "an option": lambda law: law.weigh(1, [("report", 1, "sick")]),
    "a plan": lambda law: law.plan(1, [("report", 1, "sick")]),
    "a binding": lambda law: (law.bind("health", lambda agent: "sick"), law.step()),
    "a norm": lambda law: law.enact("norm(n, forbidden(report(_, sick)))."),
    "an effect": lambda law: (
        law.enact("starts(say(A, W), health(A, W)). norm(n, permitted(say(_, _)))."),
        law.act(("say", 1, "sick")),
        law.step(),
    ),
}


@pytest.mark.parametrize("timelines", ["shared", "separate"])
@pytest.mark.parametrize("source", UNLISTED)
def test_a_value_that_one_of_does_not_list_is_refused(source, timelines):
    model = mesa.Model(rng=1)
    mesa.Agent(model)
    law = normas.Institution(model, Norms.from_text(HEALTH), timelines=timelines)
    with pytest.raises(NormasError, match="sick"):
        UNLISTED[source](law)
