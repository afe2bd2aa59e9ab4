"""The norm language read as plainly as possible: no index, and everything anew in each step.

An outcome is (kind, norm, agent, content, terms), with content and terms as text.
"""

from dataclasses import dataclass, field
from itertools import count, product
from math import inf, prod
from operator import add, mul

from tests.reference.rules import ACTIONS, FACTS, is_variable, variables, written

OPPOSED = [{"forbidden", "permitted"}, {"forbidden", "obliged"}, {"obliged", "exempt"}]
EVENTS = {*ACTIONS, "enact", "repeal", "violated", "fulfilled", "convicted"}
OPERATORS = {"+": add, "*": mul, "max": max}
_fresh = count()


class NeverSettles(Exception):
    pass


def fill(term, env):
    if isinstance(term, tuple):
        return tuple(fill(part, env) for part in term)
    return fill(env[term], env) if is_variable(term) and term in env else term


def unify(first, second, env):
    first, second = fill(first, env), fill(second, env)
    if first == second:
        return env
    if is_variable(first):
        return {**env, first: second}
    if is_variable(second):
        return {**env, second: first}
    if isinstance(first, tuple) and isinstance(second, tuple) and len(first) == len(second):
        for left, right in zip(first, second, strict=True):
            if (env := unify(left, right, env)) is None:
                return None
        return env
    return None


def renamed(term):
    return fill(term, {name: f"Fresh{next(_fresh)}" for name in variables(term)})


def includes(pattern, term):
    """Whether every instance of `term` is one of `pattern`."""
    frozen = fill(term, {name: f"any {name}" for name in variables(term)})
    return unify(renamed(pattern), frozen, {}) is not None


@dataclass
class World:
    rules: object
    facts: list
    events: list
    agents: list
    now: int

    def solve(self, goal, env):
        match goal:
            case None:
                yield env
            case ("and", first, second):
                for middle in self.solve(first, env):
                    yield from self.solve(second, middle)
            case ("or", first, second):
                yield from self.solve(first, env)
                yield from self.solve(second, env)
            case ("not", inner):
                if not self.holds(inner, env):
                    yield env
            case ("ite", test, then, otherwise):
                first = next(self.solve(test, env), None)
                yield from self.solve(otherwise, env) if first is None else self.solve(then, first)
            case ("forall", each, then):
                if all(self.holds(then, found) for found in self.solve(each, env)):
                    yield env
            case ("count", inner, result):
                yield from self.among(result, [len(list(self.solve(inner, env)))], env)
            case ("\\==", left, right):
                if fill(left, env) != fill(right, env):
                    yield env
            case (">", left, right):
                if fill(left, env) > fill(right, env):
                    yield env
            case ("is_next", result, number):
                yield from self.among(result, [(fill(number, env) + 1) % 3], env)
            case ("agent", agent):
                yield from self.among(agent, self.agents, env)
            case ("now", step):
                yield from self.among(step, [self.now], env)
            case (name, *_) if name in FACTS or name in EVENTS:
                yield from self.among(goal, self.facts + self.events, env)
            case _:
                yield from self.call(goal, env)

    def among(self, pattern, terms, env):
        return (found for term in terms if (found := unify(pattern, term, env)) is not None)

    def call(self, goal, env):
        for head, body, cut in self.rules.helpers:
            head, body = renamed((head, body))
            if (entered := unify(head, goal, env)) is not None:
                for found in self.solve(body, entered):
                    yield found
                    if cut:
                        return

    def holds(self, goal, env):
        return next(self.solve(goal, env), None) is not None

    def excepted(self, norm, env):
        return any(self.holds(goal, env) for goal in norm.unless)

    def counting(self, norm, env):
        return [e for e in self.solve(norm.condition, env) if not self.excepted(norm, e)]

    def applying(self, norm, content):
        env = unify(norm.content, renamed(content), {})
        return [] if env is None else self.counting(norm, env)

    def results(self, kind):
        for link in self.rules.links:
            if link.kind == kind:
                for matched in self.among(link.event, self.events, {}):
                    for env in self.solve(link.condition, matched):
                        yield link, fill(link.result, env)

    def close_events(self):
        while new := {event for _, event in self.results("counts_as")} - set(self.events):
            self.events = self.events + list(new)
        self.events = sorted(set(self.events), key=repr)


@dataclass
class Duty:
    norm: object
    env: dict
    deadline: float

    @property
    def content(self):
        return fill(self.norm.content, self.env)


def identity(norm, env):
    names = dict.fromkeys(variables((norm.on, norm.condition)))
    return tuple((name, fill(name, env)) for name in names if not variables(fill(name, env)))


def covers(norm, content):
    if not includes(norm.content, content):
        return False
    open_content = renamed(content)
    env = unify(norm.content, open_content, {})
    mentioned = variables(fill((norm.condition, *norm.unless), env))
    return not set(mentioned) & set(variables(fill(open_content, env)))


@dataclass
class Court:
    world: World
    in_force: list
    duties: list
    convictions: set = frozenset()  # each is a step, a norm and an agent

    def sanctions(self, norm, agent):
        if not norm.ladder:
            return norm.sanctions
        rungs, span = norm.ladder
        first = self.world.now - (inf if span == "inf" else span)
        count = sum(t >= first and (n, a) == (norm.id, agent) for t, n, a in self.convictions)
        return [*norm.sanctions, rungs[min(count, len(rungs) - 1)]]

    def outranks(self, winner, loser):
        return (winner.id, loser.id) in self.world.rules.overrides or winner.rank > loser.rank

    def opponents(self, norm, content, is_breach=False):
        for other in self.in_force:
            if {norm.modality, other.modality} not in OPPOSED:
                continue
            if not other.is_duty:
                if covers(other, content) and self.world.applying(other, content):
                    yield other, content
                continue
            for duty in self.duties:
                applies = duty.norm is other and not self.world.excepted(other, duty.env)
                if applies and includes(duty.content, content) and covers(norm, duty.content):
                    env = unify(other.content, content, duty.env)
                    if not is_breach or self.world.holds(other.such_that, env):
                        yield other, duty.content

    def overridden(self, norm, content):
        return any(self.outranks(other, norm) for other, _ in self.opponents(norm, content))

    def breach(self, norm, content, envs):
        opponents = list(self.opponents(norm, content, is_breach=True))
        if all(self.overridden(*opponent) for opponent in opponents):
            return outcome("violated", norm, content, self.sanctions(norm, content[1]), envs)
        kind = "excused" if any(self.outranks(o, norm) for o, _ in opponents) else "conflict"
        return outcome(kind, norm, content)

    def standing(self, about_facts):
        world = self.world
        for norm in self.in_force:
            if norm.is_duty or (norm.content[0] in FACTS) != about_facts:
                continue
            if norm.modality == "forbidden":
                contents = [t for t in world.facts + world.events if includes(norm.content, t)]
            elif norm.modality == "obliged":
                contents = [c for c in self.maintained(norm) if c not in world.facts]
            else:
                continue
            for content in contents:
                if envs := world.applying(norm, content):
                    yield self.breach(norm, content, envs)

    def maintained(self, norm):
        return {fill(norm.content, env) for env in self.world.solve(norm.condition, {})}

    def settle(self, duty, overdue):
        norm, world = duty.norm, self.world
        if norm not in self.in_force:
            return outcome("lapsed", norm, duty.content)
        if envs := list(world.solve(("and", norm.content, norm.such_that), duty.env)):
            return outcome("fulfilled", norm, duty.content, norm.rewards, envs)
        if world.excepted(norm, duty.env):
            return outcome("lapsed", norm, duty.content)
        return self.breach(norm, duty.content, [duty.env]) if overdue else None

    def complied(self):
        world = self.world
        for norm in self.in_force:
            if norm.modality == "obliged" and not norm.is_duty:
                contents = [c for c in self.maintained(norm) if c in world.facts]
            elif norm.modality == "forbidden" and norm.condition:
                agent = norm.content[1]
                others = set(variables(norm.content)) - {agent}
                if others & set(variables((norm.condition, *norm.unless))):
                    continue
                named = [fill(agent, env) for env in world.solve(norm.condition, {})]
                agents = {a for a in [*world.agents, *named] if not is_variable(a)}
                bound = [fill(norm.content, {agent: each}) for each in agents]
                candidates = bound if is_variable(agent) else [norm.content]
                contents = [c for c in candidates if not world.holds(c, {})]
            else:
                continue
            for content in contents:
                if envs := world.applying(norm, content):
                    yield outcome("complied", norm, content, norm.rewards, envs)


def computed(term):
    if not isinstance(term, tuple):
        return term
    name, *parts = map(computed, term)
    if name in OPERATORS and all(isinstance(part, int) for part in parts):
        return OPERATORS[name](*parts)
    return name, *parts


def outcome(kind, norm, content, terms=(), envs=()):
    results = frozenset(
        written(computed(fill(term, env)), blank=True) for term in terms for env in envs
    )
    return kind, norm.id, content[1], content, results


def comparable(outcomes):
    return sorted((k, n, a, written(c, blank=True), sorted(t)) for k, n, a, c, t in outcomes)


def echoes_of(outcomes):
    echoes = set()
    for kind, norm, agent, content, _ in outcomes:
        if kind in ("violated", "fulfilled"):
            echoes.add((kind, norm, agent))
            if not variables(content):
                echoes.add((kind, norm, agent, content))
        if kind == "violated":
            echoes.add(("convicted", norm, agent))
    return echoes


def openings(world, norm):
    triggers = world.among(norm.on, world.events, {}) if norm.on else [{}]
    return {identity(norm, env) for trigger in triggers for env in world.counting(norm, trigger)}


def new_duty(norm, key, now):
    within = fill(norm.within, dict(key))
    if within is None:
        within = inf if norm.by else 0
    return Duty(norm, dict(key), now + (inf if within == "inf" else within))


@dataclass
class Timeline:
    rules: object
    now: int = -1
    ends: dict = field(default_factory=dict)  # facts, oldest first, with the step that ends each
    agents: list = field(default_factory=list)
    duties: dict = field(default_factory=dict)
    counted: set = field(default_factory=set)
    episodes: set = field(default_factory=set)
    echoes: set = field(default_factory=set)
    convictions: set = field(default_factory=set)
    world: World | None = None
    reforms: list = field(default_factory=list)  # this step's enact and repeal, in order

    def __post_init__(self):
        self.off = {norm.id for norm in self.rules.norms if norm.dormant}

    def change_state(self, stops, starts):
        if before := self.world:
            for _, pattern in before.results("stops"):
                self.ends = {f: end for f, end in self.ends.items() if not includes(pattern, f)}
            started = {}
            for link, fact in before.results("starts"):
                started[fact] = max(started.get(fact, 0), before.now + 1 + (link.steps or inf))
            self.ends |= dict(sorted(started.items(), key=repr))
        self.ends = {fact: end for fact, end in self.ends.items() if fact not in stops}
        self.ends |= dict.fromkeys(sorted(starts, key=repr), inf)

    def step(self, inputs):
        return self.turns([inputs])[0]

    def turns(self, turns):
        """Run a step, and return the outcomes of each turn."""
        self.now += 1
        self.ends = {fact: end for fact, end in self.ends.items() if end > self.now}
        for change, norm in self.reforms:
            self.off = self.off | {norm} if change == "repeal" else self.off - {norm}
        self.reforms = []
        outcomes = [
            self.turn(inputs, self.echoes if index == 0 else (), index == len(turns) - 1)
            for index, inputs in enumerate(turns)
        ]
        self.echoes = echoes_of(each for turn in outcomes for each in turn)
        self.convictions |= {(self.now, *e[1:]) for e in self.echoes if e[0] == "convicted"}
        return outcomes

    def turn(self, inputs, echoes, is_last):
        stops, starts = ([i[1] for i in inputs if i[0] == mode] for mode in ("stop", "start"))
        events = [each for each in inputs if each[0] in EVENTS]
        self.change_state(stops, starts)
        firsts = {t[1] for t in stops + starts + events if t[1:] and t[0] in {*ACTIONS, *FACTS}}
        self.agents += sorted(firsts - set(self.agents))
        world = World(self.rules, list(self.ends), [*events, *echoes], self.agents, self.now)
        world.close_events()
        self.world = world
        self.reforms += [e for name in ("repeal", "enact") for e in world.events if e[0] == name]
        in_force = [norm for norm in self.rules.norms if norm.id not in self.off]

        counted = set()
        for norm in in_force:
            for key in openings(world, norm) if norm.is_duty else ():
                counted.add((norm.id, key))
                if norm.on or (norm.id, key) not in self.counted:
                    self.duties.setdefault((norm.id, key), new_duty(norm, key, self.now))
        self.counted = counted

        court = Court(world, in_force, list(self.duties.values()), self.convictions)
        states = list(court.standing(about_facts=True))
        outcomes = [*court.standing(about_facts=False)]
        outcomes += [each for each in states if each[:4] not in self.episodes]
        self.episodes = {each[:4] for each in states}
        for key, duty in list(self.duties.items()):
            if duty.norm.by and world.holds(duty.norm.by, duty.env):
                duty.deadline = self.now
            if settled := court.settle(duty, is_last and self.now >= duty.deadline):
                outcomes.append(settled)
                del self.duties[key]
        return outcomes


def judge(rules, terms, agents):
    facts = sorted((term for term in terms if term[0] in FACTS), key=repr)
    actions = [term for term in terms if term[0] in ACTIONS]
    in_force = [norm for norm in rules.norms if not norm.dormant]
    echoes, before = set(), None
    for _ in range(60):
        world = World(rules, facts, [*actions, *echoes], sorted(agents), 0)
        world.close_events()
        duties = [new_duty(n, key, 0) for n in in_force if n.is_duty for key in openings(world, n)]
        court = Court(world, in_force, duties)
        settled = (court.settle(duty, duty.deadline < inf or duty.norm.by) for duty in duties)
        outcomes = [*court.standing(False), *court.standing(True), *filter(None, settled)]
        outcomes += court.complied()
        if comparable(outcomes) == before:
            return outcomes
        echoes, before = echoes_of(outcomes), comparable(outcomes)
    raise NeverSettles


def judge_by_brute_force(rules, known, chances, agents):
    """Return the reported (kind, norm, agent), and each violation's probability and unknowns."""
    worlds = {}
    for truths in product((False, True), repeat=len(chances)):
        terms = [term for term, true in zip(chances, truths, strict=True) if true]
        worlds[truths] = {each[:3] for each in judge(rules, known + terms, agents)}
    reported = set.intersection(*worlds.values())
    probabilities, mattering = {}, {}
    for verdict in set.union(*worlds.values()):
        if verdict[0] != "violated":
            continue
        probabilities[verdict[1:]] = sum(
            prod(p if true else 1 - p for p, true in zip(chances.values(), truths, strict=True))
            for truths, verdicts in worlds.items()
            if verdict in verdicts
        )
        if verdict not in reported:
            reported.add(("undetermined", *verdict[1:]))
            mattering[verdict[1:]] = {
                term
                for i, term in enumerate(chances)
                for t in worlds
                if (verdict in worlds[t]) != (verdict in worlds[(*t[:i], not t[i], *t[i + 1 :])])
            }
    return reported, probabilities, mattering
