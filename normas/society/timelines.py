"""Where believed events are judged: one timeline for a society, or one for each of its agents."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, Protocol

from normas.norms.foresight import consequences, fork
from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome
from normas.norms.outline import foreign_terms, lasting_facts, signature
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import is_change
from normas.perception.witnessing import Account
from normas.prolog.terms import Term


class Reaction(NamedTuple):
    """What a witness does about an actor. The account's two agents stand for them, actor first."""

    account: Account
    actor: Any
    witness: Any


@dataclass
class Happenings:
    """One step, as it was or as somebody believes that it was.

    Attributes:
        changes: What everyone knows: facts that start or stop, and events that nobody does.
        conduct: For each agent's name, an account of what it did.
        reactions: What witnesses did about that, which takes place in the next step.
        replaced: The names that newcomers have taken over, from this step.
        staged: The conduct as it truly was, which gives the people in an explanation their names.
    """

    step: int
    changes: list[Term] = field(default_factory=list)
    conduct: dict[Any, Account] = field(default_factory=dict)
    reactions: list[Reaction] = field(default_factory=list)
    replaced: set[Any] = field(default_factory=set)
    staged: Mapping[Any, Account] | None = None


class Timeline(Protocol):
    """A rule set's view of a history. Only `advance` and `note` change it."""

    def suppose(self, now: Happenings, conduct: Mapping[Any, Account]) -> list[Outcome]:
        """These agents' outcomes in this step, if this were their conduct."""

    def suspects(self, now: Happenings) -> Iterable[Any]:
        """Who violates a norm in this step."""

    def foresee(self, now: Happenings, account: Account, reaction: Reaction) -> Sequence[Outcome]:
        """What a witness violates in the end, if this is the conduct and this its reaction."""

    def advance(self, now: Happenings) -> list[Outcome]:
        """Take the step."""

    def note(self, now: Happenings) -> None:
        """Have a step's reactions take place in the next."""

    def monitor_of(self, name: Any, step: int) -> Monitor:
        """A monitor with all that is known of an agent before a step."""


class SharedTimeline:
    """One monitor for everyone, so that a norm can depend on what anyone does."""

    def __init__(self, norms: Norms) -> None:
        self.monitor = norms.monitor(explain=True)
        self._vocabulary, rules = norms.vocabulary, norms.compiled.rules
        self._lasting, self._foreign = lasting_facts(rules), foreign_terms(rules)
        self._carried: list[Term] = []
        self._index: tuple[Happenings, dict[Any, list[tuple[Any, Term]]]] | None = None

    def inputs(self, now: Happenings) -> list[Term]:
        """The step's input, as a monitor or a trace has it."""
        done = (event for each in now.conduct.items() for event in self._events(*each))
        return [*self._carried, *filter(self._vocabulary.understands, now.changes), *done]

    def _events(self, name: Any, account: Account) -> list[Term]:
        events = []
        for term in account.named(self._vocabulary, name):
            declared = self._vocabulary.find(term)
            events.append(Term(("start", term)) if declared and declared.kind == "fact" else term)
        return events

    def advance(self, now: Happenings) -> list[Outcome]:
        """Take the step. What a scene shows ends with it, unless the rules can start that fact."""
        inputs = self.inputs(now)
        started = {event[1] for event in now.changes if is_change(event) and event[0] == "start"}
        own = inputs[len(self._carried) :]
        shown = dict.fromkeys(e[1] for e in own if e[0] == "start" and e[1] not in started)
        passing = [f for f in shown if signature(f) not in self._lasting and not self._holds(f)]
        outcomes = self.monitor.step(inputs, at=now.step)
        self._carried, self._index = [Term(("stop", fact)) for fact in passing], None
        return outcomes

    def _holds(self, fact: Term) -> bool:
        ending = Term(("stop", fact)) in self._carried
        return bool(self.monitor.next_step and not ending and self.monitor.query(fact))

    def note(self, now: Happenings) -> None:
        """Have a step's reactions take place in the next."""
        for account, *names in now.reactions:
            terms = account.named(self._vocabulary, *names)
            self._carried += [term for term in terms if self._vocabulary.is_action(term)]

    def suppose(self, now: Happenings, conduct: Mapping[Any, Account]) -> list[Outcome]:
        """These agents' outcomes in this step, if this were their conduct."""
        outcomes = self.monitor.what_if(self._supposed(now, conduct), at=now.step)
        return [o for o in outcomes if o.agent in conduct]

    def _supposed(self, now: Happenings, conduct: Mapping[Any, Account]) -> list[Term]:
        """Only the inputs that can bear on these agents, so that a crowd costs nothing."""
        if self._index is None or self._index[0] is not now:
            self._index = now, self._by_bearing(now)
        own = [event for each in conduct.items() for event in self._events(*each)]
        denied = {Term(("start", event[1])) for event in own if event[0] == "stop"}
        others = (row for name in (None, *conduct) for row in self._index[1].get(name, ()))
        return [*(e for actor, e in others if actor not in conduct and e not in denied), *own]

    def _by_bearing(self, now: Happenings) -> dict[Any, list[tuple[Any, Term]]]:
        """Each input with its actor, under the agent whom it bears on, or under None for anyone."""
        common = [*self._carried, *filter(self._vocabulary.understands, now.changes)]
        rows = [(None, event) for event in common]
        rows += [(name, e) for name, told in now.conduct.items() for e in self._events(name, told)]
        index = defaultdict(list)
        for actor, event in rows:
            term = event[1] if is_change(event) else event
            own = (
                self._vocabulary.find(term) and not {signature(term), ("agent", 1)} & self._foreign
            )
            index[term[1] if own and term.args else None].append((actor, event))
        return index

    def suspects(self, now: Happenings) -> list[Any]:
        """Who violates a norm in this step."""
        outcomes = self.monitor.what_if(self.inputs(now), at=now.step)
        return [o.agent for o in outcomes if o.kind == "violated"]

    def foresee(self, now: Happenings, account: Account, reaction: Reaction) -> list[Outcome]:
        """What a witness violates in the end, if this is the conduct and this its reaction."""
        seen = {reaction.actor: account, reaction.witness: now.conduct.get(reaction.witness)}
        context = self._supposed(
            now, {name: told or Account((name,), ()) for name, told in seen.items()}
        )
        terms = reaction.account.named(self._vocabulary, reaction.actor, reaction.witness)
        conduct = self._events(reaction.witness, Account((reaction.witness,), terms))
        return consequences(
            partial(fork, self.monitor), now.step, context, conduct, reaction.witness
        )

    def monitor_of(self, name: Any, step: int) -> Monitor:
        """The one monitor."""
        return self.monitor
