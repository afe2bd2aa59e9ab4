"""One agent's timeline as a chain of transitions, each of which Prolog judges only once.

Between steps, all that is kept is the agent's record: the part of a monitor's state that outlasts
the scene. People are called by their roles, and steps are counted from the present. So many agents
and days share a few records, and what follows from each can be remembered.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from normas.errors import RuleError
from normas.norms.monitor import Monitor, monitor_with
from normas.norms.outcome import Outcome
from normas.norms.outline import ECHOES, has_memory, lasting_facts, signature
from normas.norms.rule_set import Norms
from normas.norms.state import (
    NEVER,
    State,
    as_compound,
    as_in_items,
    has_blank,
    mentions,
    subject,
)
from normas.norms.vocabulary import CONVICTIONS_GIVEN, ON_RECORD, is_change
from normas.prolog.terms import Term
from normas.timelines.consequences import consequences

CLEAN = State()
ACTOR, WITNESS = "the actor", "the witness"
_YESTERDAYS = {WITNESS: "person 0", "person 2": "person 0"}
_GIVEN = Term.of("holds", CONVICTIONS_GIVEN, NEVER)
_PRESENT = 1_000_000
_REMEMBERED = 200_000


class RoleInput(NamedTuple):
    """A step's actions, facts and changes, and the roles in it. The actor comes first."""

    agents: tuple[Any, ...] = ()
    terms: frozenset[Term] = frozenset()


IDLE = RoleInput()


class Transition(NamedTuple):
    """The actor's outcomes, and its record afterwards."""

    outcomes: tuple[Outcome, ...]
    record: State


@cache
def roles(count: int) -> tuple[str, ...]:
    """The names that the people in a scene go by."""
    return (ACTOR, *(f"person {number}" for number in range(2, count + 1)))[:count]


class _Bystanders:
    """Every role but the actor's."""

    def __contains__(self, name: object) -> bool:
        is_numbered = isinstance(name, str) and name.removeprefix("person ").isdigit()
        return name == WITNESS or (is_numbered and str(name).startswith("person "))


class TransitionCache:
    """Runs steps under one rule set, and remembers how each came out.

    Attributes:
        has_memory: Whether one step of an agent can bear on its next.
    """

    def __init__(self, norms: Norms) -> None:
        self.norms = norms
        rules = norms.compiled.rules
        self._mentioned = norms.compiled.mentioned
        self._lasting = lasting_facts(rules)
        self._reads_clock = norms.compiled.reads_clock
        self._read = {signature(term) for rule in rules for term in rule.reads}
        # A meta-norm hears of a violation too, but binds others than the violator.
        own = (rule.trigger for rule in rules if rule.trigger and rule.trigger not in rule.foreign)
        self._hears_own_echoes = not ECHOES.isdisjoint([*self._read, *map(signature, own)])
        self.has_memory = has_memory(rules)
        self._rewards_compliance = any(rule.rewards and not rule.lasts for rule in rules)
        remembered = lru_cache(_REMEMBERED)
        self.situation = remembered(self._situation)
        self._transitions = remembered(self._transition)
        self._extensions = remembered(self._extended)
        self._foreseen = remembered(self._foresee)
        self._as_a_witness = remembered(self._known_of_a_witness)
        self._interned = remembered(_itself)  # equal records are then compared at a glance

    def __reduce__(self) -> tuple[Any, ...]:
        return transitions_of, (self.norms,)

    def offset(self, step: int) -> int:
        """What must be added to the steps in the outcomes of a transition in this step."""
        return 0 if self._reads_clock else step - _PRESENT

    def run(self, record: State, given: RoleInput, step: int) -> Transition:
        """Run one step. A fact in the input holds for that step, unless the rules can start it."""
        return self._transitions(record, given, step if self._reads_clock else _PRESENT)

    def with_events(self, record: State, given: RoleInput, step: int) -> State:
        """The record of an agent in whose next step some actions will take place."""
        return self._extensions(record, given, step - self.offset(step))

    def foresee(
        self, record: State, given: RoleInput, witnesses: State, conduct: RoleInput, step: int
    ) -> tuple[Outcome, ...]:
        """What a witness of a step violates by its own conduct, given its own record."""
        facts = self._as_a_witness(witnesses)
        return self._foreseen(record, given, facts, conduct, step - self.offset(step))

    def monitor(self, record: State, name: Any, step: int) -> Monitor:
        """A monitor that has this record under an agent's name, and stands before a step."""
        return self._monitor(record.renamed({ACTOR: name}).shifted(self.offset(step)), (), step)

    def _situation(self, given: RoleInput) -> tuple[Outcome, ...]:
        """The actor's outcomes where there is no record, and nothing to keep one for."""
        verdicts = self.norms.judge(_affirmed(given), agents=given.agents).verdicts
        return tuple(each for each in verdicts if each.agent == given.agents[0])

    def _transition(self, record: State, given: RoleInput, now: int) -> Transition:
        with self._monitor(record, given.agents, now) as monitor:
            outcomes = [each for each in monitor.step(self._inputs(given)) if each.agent == ACTOR]
            state = monitor.engine.state()
        if given.agents and self._rewards_compliance:
            outcomes += self._compliance(given, state)
        passing = {term for term in given.terms if signature(term) not in self._lasting}
        passing -= set(map(subject, record.of_kind("holds")))
        after = state.where(lambda item: self._outlasts(item, passing))
        if not self._reads_clock:
            after = State(_without_age(item, now - 1) for item in after.shifted(-1))
        after = after.in_order()
        if given.agents:
            after = self._without_ended(after, now)
        after = _with_effects(after)
        if given.agents and not self._hears_own_echoes:
            silent = after.where(lambda item: item[0] != "echo")
            if not self._differ(after, silent, now + 1):
                after = silent
        return Transition(tuple(outcomes), self._interned(after))

    def _compliance(self, given: RoleInput, state: State) -> list[Outcome]:
        """Only a situation says who has complied, so the step is judged as one too."""
        holding = map(subject, state.of_kind("holds"))
        repealed = [item[1] for item in state.of_kind("not_in_force")]
        terms = frozenset(filter(self.norms.vocabulary.find, [*given.terms, *holding]))
        try:
            verdicts = self.situation(RoleInput(given.agents, terms))
        except RuleError:  # rules that a timeline can run may never settle as one situation
            return []
        return [v for v in verdicts if v.kind == "complied" and v.norm not in repealed]

    def _outlasts(self, item: Term, passing: set[Term]) -> bool:
        if item[0] == "agent" or item == _GIVEN:
            return False
        if mentions(item, _Bystanders()) and not mentions(item, (ACTOR,)):
            return False
        if item[0] == "echo":
            return signature(subject(item)) in self._mentioned
        return item[0] != "holds" or subject(item) not in passing

    def _without_ended(self, record: State, now: int) -> State:
        """A breach or a condition that rested on the scene ends with it, so it can begin anew."""
        ongoing = set(record.of_kind("breach", "counted"))
        if not ongoing:
            return record
        ended = ongoing.difference(self.run(record, IDLE, now + 1).record)
        return record.where(lambda item: item not in ended)

    def _extended(self, record: State, given: RoleInput, now: int) -> State:
        actions = list(filter(self.norms.vocabulary.is_action, given.terms))
        extended = record.adding(Term.of("echo", as_in_items(each)) for each in actions).in_order()
        if self._differ(extended, record, now):
            return self._interned(extended)
        # A condition may still ask if it was scolded, but by nobody who has a role today.
        read = (each for each in actions if signature(each) in self._read)
        echoes = State(Term.of("echo", as_in_items(each)) for each in read)
        return self._interned(record.adding(echoes.renamed(_YESTERDAYS)).in_order())

    def _differ(self, first: State, second: State, step: int) -> bool:
        """Whether an idle step tells two records apart."""
        return first != second and self.run(first, IDLE, step) != self.run(second, IDLE, step)

    def _foresee(
        self, record: State, given: RoleInput, facts: State, conduct: RoleInput, now: int
    ) -> tuple[Outcome, ...]:
        agents = (*given.agents, WITNESS)
        if not (self.has_memory or record or facts):
            anyway = self.norms.judge(_affirmed(given), agents=agents).violations
            judged = self.norms.judge(_affirmed(given) | conduct.terms, agents=agents)
            return tuple(v for v in judged.violations if v.agent == WITNESS and v not in anyway)
        known = set(map(subject, record.of_kind("holds")))
        both = record.adding(facts.where(lambda item: subject(item) not in known)).in_order()
        context, own = self._inputs(given), self._inputs(conduct)
        found = consequences(lambda: self._monitor(both, agents, now), now, context, own, WITNESS)
        return tuple(found)

    def _known_of_a_witness(self, record: State) -> State:
        """Many records agree in this part, and so share what is foreseen."""
        return self._interned(record.where(self._is_known_of_a_witness).renamed({ACTOR: WITNESS}))

    def _is_known_of_a_witness(self, item: Term) -> bool:
        """Its facts, and the convictions that are not yet among those."""
        if item[0] == "effect":
            return subject(item)[0] == "start" and subject(subject(item)).name == ON_RECORD
        is_conviction = item[0] == "echo" and subject(item)[0] == self.norms.vocabulary.conviction
        return bool(item[0] == "holds" or is_conviction)

    def _monitor(self, record: State, agents: Sequence[Any], now: int) -> Monitor:
        present = [Term.of("agent", agent) for agent in agents]
        if self.norms.vocabulary.conviction:
            present.append(_GIVEN)
        return monitor_with(self.norms.compiled, now - 1, [*record, *present])

    def _inputs(self, given: RoleInput) -> list[Term]:
        is_fact = self.norms.vocabulary.is_fact
        return [Term.of("start", t) if is_fact(t) else t for t in sorted(given.terms, key=str)]


def transitions_of(norms: Norms) -> TransitionCache:
    """A rule set's one cache, so that the runs in a process share what it remembers."""
    return _shared_cache(norms, norms.compiled.sources)


@lru_cache(maxsize=256)
def _shared_cache(norms: Norms, _sources: object) -> TransitionCache:
    """The sources tell apart two files with one text, since explanations cite their names."""
    return TransitionCache(norms)


def _affirmed(given: RoleInput) -> frozenset[Term]:
    """Without the facts that a witness overlooks, which a situation has no need to be told."""
    return frozenset(term for term in given.terms if not is_change(term))


def _itself(record: State) -> State:
    return record


def _without_age(item: Term, opened: int) -> Term:
    """If a duty with no deadline kept its age, each day of it would be a new record."""
    if item[0] == "duty" and item[-1] == NEVER:
        return Term((*item[:3], opened, NEVER))
    return item


def _with_effects(record: State) -> State:
    """Carry out plain effects now, so that records which differ in no other way become one."""
    changes = list(map(subject, record.of_kind("effect")))
    if not changes or not all(map(_is_plain, changes)):
        return record
    changed = {as_compound(change[1]) for change in changes}
    kept = record.where(
        lambda item: item[0] != "effect" and not (item[0] == "holds" and subject(item) in changed)
    )
    started = (Term.of("holds", change[1], NEVER) for change in changes if change[0] == "start")
    return kept.adding(started).in_order()


def _is_plain(change: Term) -> bool:
    lasts = change[0] == "start" and change[2] == NEVER
    return (lasts or change[0] == "stop") and not has_blank(change)
