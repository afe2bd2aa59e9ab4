"""One timeline for a whole society."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome
from normas.norms.outline import foreign_terms, lasting_facts, signature
from normas.norms.revision import Revision
from normas.norms.rule_set import Norms
from normas.norms.state import facts_to_come
from normas.norms.vocabulary import is_change
from normas.perception.witnessing import Account, SingleAct
from normas.prolog.terms import Term
from normas.timelines.consequences import consequences
from normas.timelines.projection import MonitorProjection, StepSoFar
from normas.timelines.steps import Reaction, StepEvents, latest_only, subject_of
from normas.timelines.surroundings import Reach, Surroundings
from normas.timelines.timeline import Outlook

# Past so many actors, a belief about one is judged on a part of the state.
CROWD = 30


class SharedTimeline:
    """One monitor, so that a norm can depend on what anyone does. `Timeline` has its methods.

    Attributes:
        carried: The inputs that the last step has handed to the next.
    """

    def __init__(self, norms: Norms, explain: bool = False) -> None:
        self.monitor = norms.monitor(explain=explain)
        self.carried: list[Term] = []
        self._convicted: list[tuple[str, Any]] = []
        self._use(norms)

    def _use(self, norms: Norms) -> None:
        self.norms = norms
        self.monitor.engine.give_convictions(True)
        self._vocabulary = norms.vocabulary
        self._lasting = lasting_facts(norms.compiled.rules)
        self._foreign = foreign_terms(norms.compiled.rules)
        declared = norms.vocabulary.declarations
        self._facts = {key for key, each in declared.items() if each.kind == "fact"}
        self._actions = declared.keys() - self._facts
        vars(self).pop("reach", None)
        self._forget_step()

    def _forget_step(self) -> None:
        self._by_agent: tuple[StepEvents, dict[Any, list[tuple[Any, Term]]]] | None = None
        self._surroundings: tuple[StepEvents, Surroundings] | None = None
        self._known_facts: dict[Any, list[Term]] | None = None

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: value for name, value in vars(self).items() if name != "reach"}
        return {**kept, "_surroundings": None}

    @cached_property
    def reach(self) -> Reach:
        """How far its verdicts reach."""
        return Reach(self.norms)

    def revise(self, revision: Revision) -> None:
        self.monitor.go_on_under(revision.norms.compiled, revision.changes)
        others = [each for each in self.carried if not self._vocabulary.is_built_in(each)]
        self._use(revision.norms)
        self.carried = others + self._vocabulary.convictions(self._convicted)

    def advance(self, now: StepEvents) -> list[Outcome]:
        """What a scene shows ends with it, unless the rules can start that fact."""
        inputs = self._inputs(now)
        passing = self._passing(now, inputs[len(self.carried) :])
        turns = self.turns(now) if now.is_sequential else [inputs]
        outcomes = self.monitor.step(turns=turns, at=now.step)
        self.carried = [Term(("stop", fact)) for fact in passing]
        self._forget_step()
        return outcomes

    def note(self, now: StepEvents) -> None:
        self._convicted = list(now.convictions)
        self.carried += self._vocabulary.convictions(self._convicted)
        for account, *names in now.reactions:
            terms = account.named(self._vocabulary, *names)
            self.carried += filter(self._vocabulary.is_action, terms)

    def not_in_force(self, step: int) -> set[str]:
        return self.monitor.engine.not_in_force()

    def owing(self) -> set[str]:
        return self.monitor.engine.owing()

    def facts_about(self, name: Any, step: int) -> list[Term]:
        if self._known_facts is None:
            self._known_facts = defaultdict(list)
            for fact in facts_to_come(self.monitor.engine.state(), step):
                for agent in dict.fromkeys(self._vocabulary.agents_in(fact) or [None]):
                    self._known_facts[agent].append(fact)
        return [*self._known_facts.get(None, ()), *self._known_facts.get(name, ())]

    def monitor_of(self, name: Any, step: int) -> Monitor:
        return self.monitor

    def turns(self, now: StepEvents) -> list[list[Term]]:
        """The step's input, as a monitor or a trace has it."""
        return self._turns_if(now, {}) if now.is_sequential else [self._inputs(now)]

    def events(self, name: Any, account: Account) -> Sequence[Term]:
        """An account as a monitor's inputs."""
        if type(account) is SingleAct and (account.act[0], len(account.act) - 1) in self._actions:
            return (Term(account.act),)
        terms, facts = account.named(self._vocabulary, name), self._facts
        return [Term(("start", t)) if (t[0], len(t) - 1) in facts else t for t in terms]

    def _inputs(self, now: StepEvents) -> list[Term]:
        found = [*self.carried, *filter(self._vocabulary.understands, now.changes)]
        for name, account in now.conduct.items():
            found += self.events(name, account)
        return found

    def _passing(self, now: StepEvents, inputs: Sequence[Term]) -> list[Term]:
        """The facts that hold only because a scene among the inputs shows them."""
        started = {event[1] for event in now.changes if event[0] == "start" and is_change(event)}
        shown = dict.fromkeys(e[1] for e in inputs if e[0] == "start" and e[1] not in started)
        return list(filter(self._would_pass, shown))

    def _would_pass(self, fact: Term) -> bool:
        if signature(fact) in self._lasting:
            return False
        return Term(("stop", fact)) in self.carried or not self.monitor.engine.holds(fact)

    def _finished_turns(
        self, now: StepEvents, instead: Mapping[Any, Account]
    ) -> tuple[list[list[Term]], list[Term]]:
        """A turn for each act, with the changes before it; and the changes after the last.

        An account that is not the true one stands, whole, in the turn of its actor's first act.
        """
        turns = []
        pending = list(self.carried)
        truth = now.true_conduct or now.conduct
        accounts, placed = {**now.conduct, **instead}, set()
        for name, part in zip(now.actors, now.log, strict=True):
            if name is None or accounts.get(name) is truth[name]:
                pending += self.events(name, part)
            elif name in accounts and name not in placed:
                pending += self.events(name, accounts[name])
            if name is not None:
                placed.add(name)
                turns.append(latest_only(pending) if len(pending) > 1 else pending)
                pending = []
        return turns, latest_only(pending)

    def _turns_if(self, now: StepEvents, instead: Mapping[Any, Account]) -> list[list[Term]]:
        turns, last = self._finished_turns(now, instead)
        return [*turns, last] if last or not turns else turns

    def _fork(self) -> Monitor:
        monitor = self.monitor.fork()
        monitor.explains = True
        return monitor

    def so_far(
        self, now: StepEvents, name: Any, updates: Sequence[Term]
    ) -> tuple[Monitor, list[list[Term]]]:
        step = self._step_so_far(now, updates)
        return self._fork(), [*step.turns, step.pending]

    def _step_so_far(self, now: StepEvents, updates: Sequence[Term]) -> StepSoFar:
        inputs = self._inputs(now)
        passing = self._passing(now, inputs[len(self.carried) :])
        updates = list(filter(self._vocabulary.understands, updates))
        if not now.is_sequential:
            return StepSoFar(now.step, [], [*inputs, *updates], passing, False)
        turns, last = self._finished_turns(now, {})
        return StepSoFar(now.step, turns, latest_only([*last, *updates]), passing, True)

    def project(
        self, now: StepEvents, name: Any, outlook: Outlook, alone: bool
    ) -> MonitorProjection:
        if alone and not now.is_sequential:
            conduct = {n: a if n == name else self._facts_in(a) for n, a in now.conduct.items()}
            now = replace(now, conduct=conduct)
        recurring = list(filter(self._vocabulary.understands, outlook.recurring))
        so_far = self._step_so_far(now, outlook.updates)
        return MonitorProjection(self._fork(), name, so_far, recurring, outlook.revisions)

    def _facts_in(self, account: Account) -> Account:
        return Account(account.agents, tuple(filter(self._vocabulary.is_fact, account.terms)))

    def surroundings(self, now: StepEvents, heeds_acts: bool = True) -> Surroundings | None:
        if not self.reach.is_connected:
            return None
        if self._surroundings is None or self._surroundings[0] is not now:
            found = Surroundings(self.reach, self.monitor.engine, now.is_sequential)
            found.add(None, self.carried, ())
            self._surroundings = now, found
        found = self._surroundings[1]
        needs_all = heeds_acts or now.is_sequential or self.reach.acts_bear_on_others
        while (place := found.entries - 1) < (len(now.log) if needs_all else now.last_change):
            actor = now.actors[place]
            events = self.events(actor, now.log[place])
            shown = () if actor is None else [e[1] for e in events if e[0] == "start"]
            found.add(actor, events, shown and list(filter(self._would_pass, shown)))
        return found if self.reach.is_connected else None

    def suppose(self, now: StepEvents, conduct: Mapping[Any, Account]) -> list[Outcome]:
        if len(conduct) == 1 and len(now.conduct) > CROWD and now.true_conduct is None:
            ((name, account),) = conduct.items()
            crowd = self.surroundings(now)
            found = crowd.suppose(name, self.events(name, account), now.conduct) if crowd else None
            if found is not None:
                return found
        if now.is_sequential:
            outcomes = self.monitor.what_if(turns=self._turns_if(now, conduct), at=now.step)
        else:
            outcomes = self.monitor.what_if(self._supposed(now, conduct), at=now.step)
        return [each for each in outcomes if each.agent in conduct]

    def _supposed(self, now: StepEvents, conduct: Mapping[Any, Account]) -> list[Term]:
        """Only the inputs that can bear on these agents."""
        if self._by_agent is None or self._by_agent[0] is not now:
            self._by_agent = now, self._by_bearing(now)
        own = [event for each in conduct.items() for event in self.events(*each)]
        denied = {Term(("start", event[1])) for event in own if event[0] == "stop"}
        others = (row for name in (None, *conduct) for row in self._by_agent[1].get(name, ()))
        return [*(e for actor, e in others if actor not in conduct and e not in denied), *own]

    def _by_bearing(self, now: StepEvents) -> dict[Any, list[tuple[Any, Term]]]:
        """Each input with its actor, under the agent whom it bears on, or under None for anyone."""
        common = [*self.carried, *filter(self._vocabulary.understands, now.changes)]
        rows = [(None, event) for event in common]
        rows += [(name, e) for name, told in now.conduct.items() for e in self.events(name, told)]
        index = defaultdict(list)
        for actor, event in rows:
            term = subject_of(event)
            is_foreign = not self._foreign.isdisjoint([signature(term), ("agent", 1)])
            is_own = term.args and self._vocabulary.find(term) and not is_foreign
            index[term[1] if is_own else None].append((actor, event))
        return index

    def suspects(self, now: StepEvents) -> list[Any]:
        outcomes = self.monitor.what_if(turns=self.turns(now), at=now.step)
        return [each.agent for each in outcomes if each.kind == "violated"]

    def foresee(self, now: StepEvents, account: Account, reaction: Reaction) -> list[Outcome]:
        actor, witness = reaction.actor, reaction.witness
        seen = {actor: account, witness: now.conduct.get(witness) or Account((witness,), ())}
        terms = reaction.account.named(self._vocabulary, actor, witness)
        conduct = self.events(witness, Account((witness,), terms))
        return consequences(self._fork, now.step, self._supposed(now, seen), conduct, witness)
