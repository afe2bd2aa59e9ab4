"""A timeline for each agent, for a society whose members act in scenes apart from one another."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome
from normas.norms.revision import Revision
from normas.norms.rule_set import Norms
from normas.norms.state import State, facts_to_come
from normas.perception.witnessing import Account
from normas.prolog.terms import Term
from normas.timelines.named_outcomes import NamedOutcome, RoleHolders
from normas.timelines.steps import Reaction, StepEvents, subject_of
from normas.timelines.timeline import Outlook
from normas.timelines.transitions import (
    ACTOR,
    CLEAN,
    IDLE,
    WITNESS,
    RoleInput,
    TransitionCache,
    roles,
    transitions_of,
)


class SeparateTimelines:
    """Keeps each agent's record. `Timeline` says what its methods do."""

    carried = ()  # each record has its own

    def __init__(self, norms: Norms) -> None:
        self.norms = norms
        self._cache = transitions_of(norms)
        self._records: dict[Any, State] = {}
        self._common = CLEAN  # the record of all who have none of their own
        self._convicted: list[tuple[str, Any]] = []  # in the last step
        self._sorted: tuple[Any, int, dict[Any, list[Term]]] = None, 0, {}

    @property
    def names(self) -> list[Any]:
        """Those who have a record of their own."""
        return list(self._records)

    def record_of(self, name: Any) -> State:
        """What an agent's next step begins with."""
        return self._records.get(name, self._common)

    def only(self, name: Any) -> "SeparateTimelines":
        """A copy that has forgotten everyone else."""
        own = copy(self)
        vars(own)["_records"] = {name: self._records[name]} if name in self._records else {}
        return own

    def revise(self, revision: Revision) -> None:
        """Agents share a few records, and each is carried over once."""
        earlier, self._cache = self._cache, TransitionCache(revision.norms)
        self.norms = revision.norms
        # Rules that read the clock count a record's steps from 0, and others from the present.
        shift = earlier.offset(revision.step) - self._cache.offset(revision.step)
        carried_over = self.norms.compiled.carried_over
        revised = {
            record: carried_over(record, revision.changes).shifted(shift).in_order()
            for record in {self._common, *self._records.values()}
        }
        self._records = {name: revised[record] for name, record in self._records.items()}
        self._common = revised[self._common]
        self._sorted = None, 0, {}
        self._hear_convictions()

    def advance(self, now: StepEvents) -> list[Outcome]:
        common = self._step_of(now, None, None)[2]
        records, found = {}, []
        for name in self._concerned(now):
            cast, outcomes, record = self._step_of(now, name, now.conduct.get(name))
            if record is not common and record != common:
                records[name] = record
            if outcomes:
                found += self._named(outcomes, now, cast, name)
        self._records, self._common = records, common
        return found

    def note(self, now: StepEvents) -> None:
        """A reaction takes place for the actor and for the witness."""
        self._convicted = list(now.convictions)
        self._hear_convictions()
        for account, actor, witness in now.reactions if self._cache.has_memory else ():
            for name, cast in ((actor, (ACTOR, WITNESS)), (witness, roles(2)[::-1])):
                given = self._input(account, cast)
                record = self._cache.with_events(self.record_of(name), given, now.step + 1)
                self._records[name] = record

    def _hear_convictions(self) -> None:
        for event in self.norms.vocabulary.convictions(self._convicted):
            name, echo = event[2], Term.of("echo", Term.of(event.name, event[1], ACTOR))
            self._records[name] = self.record_of(name).adding([echo]).in_order()

    def not_in_force(self, step: int) -> set[str]:
        """That is for those with a clean record."""
        with self._cache.monitor(self._common, ACTOR, step) as monitor:
            return monitor.engine.not_in_force()

    def owing(self) -> set[str]:
        records = {self._common, *self._records.values()}
        return {duty[1] for record in records for duty in record.of_kind("duty")}

    def facts_about(self, name: Any, step: int) -> list[Term]:
        record = self.record_of(name).renamed({ACTOR: name})
        return facts_to_come(record, step - self._cache.offset(step))

    def suppose(self, now: StepEvents, conduct: Mapping[Any, Account]) -> list[Outcome]:
        found = []
        for name, account in conduct.items():
            cast, outcomes, _ = self._step_of(now, name, account if account.agents else None)
            found += self._named(outcomes, now, cast, name)
        return found

    def suspects(self, now: StepEvents) -> list[Any]:
        taken = ((n, self._step_of(now, n, now.conduct.get(n))[1]) for n in self._concerned(now))
        return [name for name, own in taken if own and any(o.kind == "violated" for o in own)]

    def foresee(self, now: StepEvents, account: Account, reaction: Reaction) -> list[Outcome]:
        record = self._record(now, reaction.actor)
        own = self._record(now, reaction.witness)
        cast = account.agents
        if self._cache.has_memory or record or own or not cast:
            cast = roles(len(cast) or 1)
        conduct = self._input(reaction.account, (cast[0], WITNESS))
        found = self._cache.foresee(record, self._input(account, cast), own, conduct, now.step)
        return self._named(found, now, (*cast, WITNESS), reaction.actor, reaction.witness)

    def project(self, now: StepEvents, name: Any, outlook: Outlook, alone: bool) -> "_Projection":
        changes = self._changes_for(name, [*now.changes, *outlook.updates])
        own = {name: now.conduct[name]} if name in now.conduct else {}
        first = StepEvents(now.step, changes, own, replaced=now.replaced & {name})
        outlook = outlook._replace(recurring=self._changes_for(name, outlook.recurring))
        return _Projection(self.only(name), name, first, outlook)

    def surroundings(self, now: StepEvents, heeds_acts: bool = True) -> None:
        """Each agent's part is apart already."""

    def so_far(
        self, now: StepEvents, name: Any, updates: Sequence[Term]
    ) -> tuple[Monitor, list[list[Term]]]:
        vocabulary, own = self.norms.vocabulary, now.conduct.get(name)
        events = self._changes_for(name, [*now.changes, *updates])
        for term in own.named(vocabulary, name) if own else ():
            events.append(term if vocabulary.is_action(term) else Term.of("start", term))
        return self._cache.monitor(self._record(now, name), name, now.step), [events]

    def monitor_of(self, name: Any, step: int) -> Monitor:
        return self._cache.monitor(self.record_of(name), name, step)

    def _record(self, now: StepEvents, name: Any) -> State:
        return self._common if name in now.replaced else self._records.get(name, self._common)

    def _input(self, account: Account, cast: tuple[Any, ...]) -> RoleInput:
        vocabulary = self.norms.vocabulary
        if (key := (vocabulary, cast)) not in account.notes:
            account.notes[key] = RoleInput(cast, frozenset(account.named(vocabulary, *cast)))
        given: RoleInput = account.notes[key]
        return given

    def _changes_for(self, name: Any, changes: Sequence[Term]) -> list[Term]:
        vocabulary = self.norms.vocabulary
        known = filter(vocabulary.understands, changes)
        return [
            each for each in known if name in (vocabulary.agents_in(subject_of(each)) or [name])
        ]

    def _changes(self, now: StepEvents) -> dict[Any, list[Term]]:
        """The step's changes under each agent whom they name, or under None for everyone."""
        if self._sorted[0] is not now.changes:
            self._sorted = now.changes, 0, defaultdict(list)
        _, taken, found = self._sorted
        if taken < len(now.changes):
            vocabulary = self.norms.vocabulary
            for event in filter(vocabulary.understands, now.changes[taken:]):
                for name in vocabulary.agents_in(subject_of(event)) or [None]:
                    found[name].append(vocabulary.renamed(event, {name: ACTOR}))
            self._sorted = now.changes, len(now.changes), found
        return found

    def _concerned(self, now: StepEvents) -> list[Any]:
        named = (name for name in self._changes(now) if name is not None)
        return list(dict.fromkeys([*now.conduct, *self._records, *named]))

    def _step_of(
        self, now: StepEvents, name: Any, account: Account | None
    ) -> tuple[tuple[Any, ...], Sequence[Outcome], State]:
        """Who is who in an agent's step, its outcomes under those names, and its next record."""
        record = self._record(now, name)
        changes = self._changes(now) if now.changes else {}
        known = [*changes.get(None, ()), *changes.get(name, ())] if changes else ()
        if not (self._cache.has_memory or known or record.items):
            if account is None:
                return (ACTOR,), (), record
            outcomes = self._cache.situation(self._input(account, account.agents))
            return account.agents, outcomes, record
        given = IDLE if account is None else self._input(account, roles(len(account.agents)))
        if known:
            overlooked = {("start", term[1]) for term in given.terms if term[0] == "stop"}
            given = RoleInput(given.agents, given.terms.union(set(known) - overlooked))
        return given.agents or (ACTOR,), *self._cache.run(record, given, now.step)

    def _named(
        self, outcomes: Sequence[Outcome], now: StepEvents, cast: tuple[Any, ...], *names: Any
    ) -> list[Outcome]:
        """The last of `names` is whose outcomes they are, and the first is the actor."""
        if not outcomes:
            return []
        # People are called as in the scene that took place, whichever a witness took it for.
        truth = (now.true_conduct or now.conduct).get(names[0])
        people = truth.scene.agents if truth and truth.scene else ()
        holders = RoleHolders(cast, people, names[-1], now.step, self._cache.offset(now.step))
        return [NamedOutcome(outcome, holders) for outcome in outcomes]


class _Projection:
    """One agent's own timeline, which takes steps as it would in the institution."""

    def __init__(
        self, timeline: SeparateTimelines, name: Any, following: StepEvents, outlook: Outlook
    ) -> None:
        self._timeline = timeline
        self._name = name
        self._next = following
        self._outlook = outlook

    def take(self, step: int, move: Sequence[Term]) -> list[Outcome]:
        found = []
        while (now := copy(self._next)).step <= step:
            if now.step == step and move:
                so_far = now.conduct.get(self._name)
                done = so_far.named(self._timeline.norms.vocabulary, self._name) if so_far else ()
                now.conduct = {self._name: Account((self._name,), (*done, *move))}
            own = [each for each in self._timeline.advance(now) if each.agent == self._name]
            found += own
            convictions = {(each.norm, self._name): None for each in own if each.kind == "violated"}
            self._timeline.note(StepEvents(now.step, convictions=convictions))
            for revision in self._outlook.revisions:
                self._timeline.revise(revision)
            self._outlook = self._outlook._replace(revisions=())
            self._next = StepEvents(now.step + 1, list(self._outlook.recurring))
        return found

    def fork(self) -> "_Projection":
        return _Projection(self._timeline.only(self._name), self._name, self._next, self._outlook)

    def state(self) -> State:
        return self._timeline.record_of(self._name)
