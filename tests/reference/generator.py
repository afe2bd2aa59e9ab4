"""Random rule sets and inputs, over so few names that norms often meet."""

import random
from itertools import count

from tests.reference.rules import ACTIONS, FACTS, Link, Norm, Rules, variables

AGENTS = ["ann", "bob", "cy"]
VALUES = {"a": AGENTS, "n": [0, 1, 2]}
TERMS = ACTIONS | FACTS


class Generator:
    """`bound` maps each variable that surely has a value to its type, a(gent) or n(umber)."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = count()
        self.ids = [f"n{index}" for index in range(self.random.randint(1, 6))]
        self.helpers = []
        self.contents = self.random.sample([name for name in TERMS if TERMS[name]], 2)

    def chance(self, probability):
        return self.random.random() < probability

    def variable(self, kind):
        return f"{kind.upper()}{next(self.names)}"

    def argument(self, kind, bound, fresh):
        known = [name for name, each in bound.items() if each == kind]
        if fresh and self.chance(0.25 if known else 0.9):
            bound[name := self.variable(kind)] = kind
            return name
        return self.random.choice(known if known and self.chance(0.9) else VALUES[kind])

    def term(self, names, bound, fresh=True):
        name = self.random.choice(list(names))
        return (name, *(self.argument(kind, bound, fresh) for kind in TERMS[name]))

    def event(self, bound):
        if self.chance(0.7):
            return self.term(ACTIONS, bound)
        echo = self.random.choice(["violated", "violated", "fulfilled", "convicted"])
        norm = self.random.choice(self.ids) if self.chance(0.8) else self.variable("x")
        content = (
            [self.term(self.contents, bound)] if self.chance(0.25) and echo != "convicted" else []
        )
        return (echo, norm, self.argument("a", bound, True), *content)

    def goal(self, bound, depth=2, events=True):
        def inner(scope):
            return self.goal(scope, depth - 1, events)

        roll = self.random.random() if depth else self.random.uniform(0.5, 1)
        numbers = [name for name, kind in bound.items() if kind == "n"]
        agents = [name for name, kind in bound.items() if kind == "a"]
        if roll < 0.24:
            return "and", inner(bound), inner(bound)
        if roll < 0.33:
            return "not", inner(dict(bound))
        if roll < 0.39:
            return "or", inner(dict(bound)), inner(dict(bound))
        if roll < 0.43:
            scope = dict(bound)
            return "ite", inner(scope), inner(scope), inner(dict(bound))
        if roll < 0.45:
            scope = dict(bound)
            return "forall", inner(scope), inner(scope)
        if roll < 0.50:
            total = self.variable("n")
            return (
                "and",
                ("count", inner(dict(bound)), total),
                (">", total, self.random.randint(0, 1)),
            )
        if roll < 0.53:
            step = self.variable("n")
            return "and", ("now", step), (">", step, self.random.randint(-1, 6))
        if roll < 0.57:
            return "agent", self.argument("a", bound, True)
        if roll < 0.62 and numbers:
            return ">", self.random.choice(numbers), self.random.randint(0, 1)
        if roll < 0.64 and numbers:
            bound[result := self.variable("n")] = "n"
            return "is_next", result, self.random.choice(numbers)
        if roll < 0.67 and agents:
            return "\\==", self.random.choice(agents), self.random.choice(agents + AGENTS)
        if roll < 0.77 and self.helpers and events:
            return self.random.choice(self.helpers)[0][0], self.argument("a", bound, True)
        return self.event(bound) if events and self.chance(0.2) else self.term(FACTS, bound)

    def add_helper(self, name):
        clauses = []
        for _ in range(self.random.randint(1, 2)):
            bound = {}
            lead = self.term(["home", "rich", "likes", "owes", "go"], bound)
            agent = self.argument("a", bound, False)
            clauses.append(((name, agent), ("and", lead, self.goal(bound, 1)), self.chance(0.25)))
        self.helpers += clauses

    def norm(self, norm_id):
        modality = self.random.choice(["forbidden"] * 3 + ["obliged"] * 4 + ["permitted", "exempt"])
        norm = Norm(norm_id, modality, (), dormant=self.chance(0.1))
        norm.rank = self.random.choice([0, 0, 0, 1, 2])
        bound = {}
        if modality == "obliged":
            self.obligation(norm, bound)
        else:
            norm.content = self.term(self.contents, bound)
            norm.condition = self.standing_condition(norm, bound) if self.chance(0.7) else None
        norm.unless = [self.goal(dict(bound), 1) for _ in range(2) if self.chance(0.25)]
        if modality in ("forbidden", "obliged"):
            names = [*bound, *variables(norm.content), 5]
            norm.sanctions = [("fine", self.amount(names)) for _ in "ab" if self.chance(0.4)]
            norm.rewards = [("prize", self.amount(names)) for _ in "ab" if self.chance(0.4)]
            if self.chance(0.35):
                count = self.random.randint(1, 4)
                rungs = [(f"rung{number}", self.amount(names)) for number in range(count)]
                norm.ladder = rungs, self.random.choice([0, 1, 2, 3, 6, "inf"])
        return norm

    def amount(self, names):
        """A value or a sum, which stays as it is if it holds a name."""
        first, second = self.random.choice(names), self.random.choice([*names, 2])
        return self.random.choice([first, first, ("*", first, second), ("max", ("+", first, 1), 2)])

    def standing_condition(self, norm, bound):
        # The naive interpreter also runs this with the agent unbound, to see whom it names.
        agent = norm.content[1]
        if agent in bound and self.chance(0.7):
            return "and", (self.random.choice(["home", "rich", "agent"]), agent), self.goal(bound)
        scope = {name: kind for name, kind in bound.items() if name != agent}
        goal = self.goal(scope)
        bound |= scope
        return goal

    def obligation(self, norm, bound):
        norm.on = self.event(bound) if self.chance(0.5) else None
        norm.condition = self.goal(bound) if self.chance(0.5 if norm.on else 0.95) else None
        numbers = [name for name, kind in bound.items() if kind == "n"]
        if self.chance(0.6 if norm.on else 0.35):
            norm.within = self.random.choice([0, 1, 2, 3, "inf", *numbers])
        norm.by = self.goal(dict(bound), 1) if self.chance(0.15) else None
        norm.content = self.term(self.contents, bound, fresh=False)
        if norm.is_duty and len(norm.content) == 3 and self.chance(0.4):
            norm.content = (*norm.content[:2], self.variable(TERMS[norm.content[0]][1]))
        if norm.is_duty and self.chance(0.3):
            types = dict(zip(norm.content[1:], TERMS[norm.content[0]], strict=True))
            norm.such_that = self.goal({n: types[n] for n in variables(norm.content)} | bound, 1)

    def link(self):
        kind = self.random.choice(["counts_as", "counts_as", "starts", "starts", "stops"])
        bound = {}
        event = self.event(bound)
        condition = self.goal(bound, 1, kind != "counts_as") if self.chance(0.4) else None
        if kind == "counts_as" and self.chance(0.2):
            result = (self.random.choice(["enact", "repeal"]), self.random.choice(self.ids))
        else:
            result = self.term(ACTIONS if kind == "counts_as" else FACTS, bound, kind == "stops")
        steps = self.random.choice([None, 1, 2, 4]) if kind == "starts" else None
        return Link(kind, event, result, condition, steps)

    def rules(self):
        for index in range(self.random.randint(0, 3)):
            self.add_helper(f"helper{index}")
        norms = [self.norm(norm_id) for norm_id in self.ids]
        ladder = sorted(self.random.sample(norms, len(norms)), key=lambda norm: -norm.rank)
        overrides = [
            (winner.id, loser.id)
            for index, winner in enumerate(ladder)
            for loser in ladder[index + 1 :]
            if self.chance(0.25)
        ]
        links = [self.link() for _ in range(self.random.randint(0, 4))]
        return Rules(norms, overrides, links, self.helpers)

    def ground(self, names):
        return self.term(
            [*names, *(name for name in self.contents * 2 if name in names)], {}, False
        )

    def step_input(self):
        inputs = []
        for _ in range(self.random.choice([0, 0, 0, 1, 2, 4, 7])):
            roll = self.random.random()
            if roll < 0.45:
                inputs.append(self.ground(ACTIONS))
            elif roll < 0.93:
                inputs.append(("start" if roll < 0.75 else "stop", self.ground(FACTS)))
            else:
                inputs.append(
                    (self.random.choice(["enact", "repeal"]), self.random.choice(self.ids))
                )
        return inputs

    def turns(self):
        return [self.step_input() for _ in range(self.random.choice([1, 2, 3, 5]))]

    def situation(self, unknowns):
        terms = list(dict.fromkeys(self.ground(TERMS) for _ in range(6 + 2 * unknowns)))
        chances = {term: round(self.random.random(), 2) for term in terms[:unknowns]}
        return terms[unknowns:], chances
