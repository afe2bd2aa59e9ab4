"""Where believed events are judged: one timeline for a society, or one for each of its agents."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from normas.norms.compiled import CompiledRules
from normas.norms.foresight import consequences
from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome
from normas.norms.outline import foreign_terms, lasting_facts, signature
from normas.norms.revision import Revision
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
        log: The conduct and the changes in the order in which they came.
        actors: Who did each of those. A change has None.
        is_sequential: Whether that order matters, each act being a turn.
        staged: The conduct as it truly was, which gives the people in an explanation their names.
    """

    step: int
    changes: list[Term] = field(default_factory=list)
    conduct: dict[Any, Account] = field(default_factory=dict)
    reactions: list[Reaction] = field(default_factory=list)
    replaced: set[Any] = field(default_factory=set)
    log: list[Account] = field(default_factory=list)
    actors: list[Any] = field(default_factory=list)
    is_sequential: bool = False
    staged: Mapping[Any, Account] | None = None

    def change(self, events: Sequence[Term]) -> None:
        """Add changes."""
        if events:
            self.changes += events
            self.log.append(Account((), tuple(events)))
            self.actors.append(None)


def latest_only(events: Iterable[Term]) -> list[Term]:
    """Where order matters, the last change of a fact is the one that holds."""
    return list({event[1] if is_change(event) else (event,): event for event in events}.values())


class Timeline(Protocol):
    """A rule set's view of a history. Only `advance`, `note` and `revise` change it.

    Attributes:
        revisions: How many changes of its rules it has taken.
    """

    revisions: int

    @property
    def compiled(self) -> CompiledRules:
        """Its rules."""

    def revise(self, revision: Revision) -> None:
        """Go on under changed rules."""

    def not_in_force(self, step: int) -> set[str]:
        """The norms that are dormant or repealed in this step, which is the next to be taken."""

    def owing(self) -> set[str]:
        """The norms, and earlier versions of norms, under which a duty is open."""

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

    def setting(
        self, now: Happenings, name: Any, updates: Sequence[Term], alone: bool
    ) -> tuple[Callable[[], Monitor], list[list[Term]], list[Term]]:
        """For an agent's question: what opens a monitor, the turns so far, and the other inputs."""

    def monitor_of(self, name: Any, step: int) -> Monitor:
        """A monitor with all that is known of an agent before a step."""


class SharedTimeline:
    """One monitor for everyone, so that a norm can depend on what anyone does."""

    def __init__(self, norms: Norms, explain: bool = False) -> None:
        self.monitor, self.revisions = norms.monitor(explain=explain), 0
        self.carried: list[Term] = []
        self._read(norms)

    def _read(self, norms: Norms) -> None:
        self._files = len(norms.compiled.sources)
        self._vocabulary, rules = norms.vocabulary, norms.compiled.rules
        self._lasting, self._foreign = lasting_facts(rules), foreign_terms(rules)
        self._facts = {key for key, d in norms.vocabulary.declarations.items() if d.kind == "fact"}
        self._actions = norms.vocabulary.declarations.keys() - self._facts
        self._index: tuple[Happenings, dict[Any, list[tuple[Any, Term]]]] | None = None

    @property
    def compiled(self) -> CompiledRules:
        """Its rules."""
        return self.monitor._compiled

    def revise(self, revision: Revision) -> None:
        """Go on under changed rules."""
        self.monitor._go_on_under(revision.norms.compiled, revision.changes)
        self._read(revision.norms)
        self.revisions += 1

    def not_in_force(self, step: int) -> set[str]:
        """The norms that are dormant or repealed in this step, which is the next to be taken."""
        return set(self.monitor._call("not_in_force"))

    def owing(self) -> set[str]:
        """The norms, and earlier versions of norms, under which a duty is open."""
        return set(self.monitor._call("owing"))

    @property
    def has_added_norms(self) -> bool:
        """Whether the monitor has been given rules beyond the rule set's, by `add_norms`."""
        return len(self.compiled.sources) > self._files

    def _fork(self) -> Monitor:
        monitor = self.monitor.fork()
        monitor._explain = True
        return monitor

    def inputs(self, now: Happenings) -> list[Term]:
        """The step's input, as a monitor or a trace has it."""
        found = [*self.carried, *filter(self._vocabulary.understands, now.changes)]
        for name, account in now.conduct.items():
            found += self.events(name, account)
        return found

    def events(self, name: Any, account: Account) -> Sequence[Term]:
        """An account as a monitor's inputs."""
        if len(account.terms) == 1 and account.agents == (name,):
            (term,) = account.terms
            if (term[0], len(term) - 1) in self._actions:
                return account.terms
        terms, facts = account.named(self._vocabulary, name), self._facts
        return [Term(("start", t)) if (t[0], len(t) - 1) in facts else t for t in terms]

    def _turns(
        self, now: Happenings, instead: Mapping[Any, Account]
    ) -> tuple[list[list[Term]], list[Term]]:
        """A turn for each act, with the changes before it; and the changes after the last.

        An account that is not the true one stands, whole, in the turn of its actor's first act.
        """
        turns, pending, truth = [], list(self.carried), now.staged or now.conduct
        accounts, placed = {**now.conduct, **instead}, set()
        for name, part in zip(now.actors, now.log, strict=True):
            if name is None or accounts.get(name) is truth[name]:
                pending += self.events(name, part)
            elif name in accounts and name not in placed:
                pending += self.events(name, accounts[name])
            if name is not None:
                placed.add(name)
                turns.append(latest_only(pending))
                pending = []
        return turns, latest_only(pending)

    def _run(
        self, take: Callable[..., list[Outcome]], now: Happenings, instead: Mapping[Any, Account]
    ) -> list[Outcome]:
        """Take or imagine the whole step."""
        if not now.is_sequential:
            return take(self.inputs(now), at=now.step)
        turns, last = self._turns(now, instead)
        return take(turns=[*turns, last] if last or not turns else turns, at=now.step)

    def setting(
        self, now: Happenings, name: Any, updates: Sequence[Term], alone: bool
    ) -> tuple[Callable[[], Monitor], list[list[Term]], list[Term]]:
        """For an agent's question: what opens a monitor, the turns so far, and the other inputs."""
        updates = list(filter(self._vocabulary.understands, updates))
        if now.is_sequential:
            turns, last = self._turns(now, {})
            return self._fork, turns, latest_only([*last, *updates])
        conduct = {n: each for n, each in now.conduct.items() if n == name or not alone}
        inputs = self.inputs(Happenings(now.step, now.changes, conduct))
        return self._fork, [], [*inputs, *updates]

    def advance(self, now: Happenings) -> list[Outcome]:
        """Take the step. What a scene shows ends with it, unless the rules can start that fact."""
        inputs = self.inputs(now)
        started = {event[1] for event in now.changes if is_change(event) and event[0] == "start"}
        own = inputs[len(self.carried) :]
        shown = dict.fromkeys(e[1] for e in own if e[0] == "start" and e[1] not in started)
        passing = [f for f in shown if signature(f) not in self._lasting and not self._holds(f)]
        # A replay knows nothing of added norms, so reasons must be kept from then on.
        self.monitor._explain |= self.has_added_norms
        if now.is_sequential:
            outcomes = self._run(self.monitor.step, now, {})
        else:
            outcomes = self.monitor.step(inputs, at=now.step)
        self.carried, self._index = [Term(("stop", fact)) for fact in passing], None
        return outcomes

    def _holds(self, fact: Term) -> bool:
        ending = Term(("stop", fact)) in self.carried
        return bool(self.monitor.next_step and not ending and self.monitor.query(fact))

    def note(self, now: Happenings) -> None:
        """Have a step's reactions take place in the next."""
        for account, *names in now.reactions:
            terms = account.named(self._vocabulary, *names)
            self.carried += [term for term in terms if self._vocabulary.is_action(term)]

    def suppose(self, now: Happenings, conduct: Mapping[Any, Account]) -> list[Outcome]:
        """These agents' outcomes in this step, if this were their conduct."""
        if now.is_sequential:
            outcomes = self._run(self.monitor.what_if, now, conduct)
        else:
            outcomes = self.monitor.what_if(self._supposed(now, conduct), at=now.step)
        return [o for o in outcomes if o.agent in conduct]

    def _supposed(self, now: Happenings, conduct: Mapping[Any, Account]) -> list[Term]:
        """Only the inputs that can bear on these agents, so that a crowd costs nothing."""
        if self._index is None or self._index[0] is not now:
            self._index = now, self._by_bearing(now)
        own = [event for each in conduct.items() for event in self.events(*each)]
        denied = {Term(("start", event[1])) for event in own if event[0] == "stop"}
        others = (row for name in (None, *conduct) for row in self._index[1].get(name, ()))
        return [*(e for actor, e in others if actor not in conduct and e not in denied), *own]

    def _by_bearing(self, now: Happenings) -> dict[Any, list[tuple[Any, Term]]]:
        """Each input with its actor, under the agent whom it bears on, or under None for anyone."""
        common = [*self.carried, *filter(self._vocabulary.understands, now.changes)]
        rows = [(None, event) for event in common]
        rows += [(name, e) for name, told in now.conduct.items() for e in self.events(name, told)]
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
        outcomes = self._run(self.monitor.what_if, now, {})
        return [o.agent for o in outcomes if o.kind == "violated"]

    def foresee(self, now: Happenings, account: Account, reaction: Reaction) -> list[Outcome]:
        """What a witness violates in the end, if this is the conduct and this its reaction."""
        seen = {reaction.actor: account, reaction.witness: now.conduct.get(reaction.witness)}
        context = self._supposed(
            now, {name: told or Account((name,), ()) for name, told in seen.items()}
        )
        terms = reaction.account.named(self._vocabulary, reaction.actor, reaction.witness)
        conduct = self.events(reaction.witness, Account((reaction.witness,), terms))
        return consequences(self._fork, now.step, context, conduct, reaction.witness)

    def monitor_of(self, name: Any, step: int) -> Monitor:
        """The one monitor."""
        return self.monitor
