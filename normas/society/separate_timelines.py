"""A timeline for each agent, for a society whose members act in scenes apart from one another."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from normas.norms.compiled import CompiledRules
from normas.norms.episodes import ACTOR, CLEAN, WITNESS, Record, Script, Stage, roles, stage_of
from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome
from normas.norms.recasting import Casting, RecastOutcome
from normas.norms.revision import Revision
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import is_change
from normas.perception.witnessing import Account
from normas.prolog.terms import Term, term_text
from normas.prolog.wire import compound
from normas.society.timelines import Happenings, Reaction

_IDLE = Script()


class SeparateTimelines:
    """Keeps each agent's record, and has the rule set's stage play each of its steps."""

    def __init__(self, norms: Norms) -> None:
        self._stage, self._vocabulary = stage_of(norms), norms.vocabulary
        self._records: dict[Any, Record] = {}
        self._common = CLEAN  # the record of all who have none of their own
        self._sorted: tuple[Any, int, dict[Any, list[Term]]] = None, 0, {}
        self.revisions = 0

    @property
    def compiled(self) -> CompiledRules:
        """Its rules."""
        return self._stage.norms.compiled

    def revise(self, revision: Revision) -> None:
        """Go on under changed rules. Agents share a few records, and each is carried over once."""
        compiled, changes = revision.norms.compiled, [*map(compound, revision.changes)]
        revised = {
            record: frozenset(compiled.call("revised_items", compiled.handle, changes, [*record]))
            for record in {self._common, *self._records.values()}
        }
        self._records = {name: revised[record] for name, record in self._records.items()}
        self._common, self._sorted = revised[self._common], (None, 0, {})
        self._stage, self._vocabulary = Stage(revision.norms), revision.norms.vocabulary
        self.revisions += 1

    def not_in_force(self, step: int) -> set[str]:
        """The norms that are dormant or repealed in this step, for those with a clean record."""
        with self._stage.monitor(self._common, ACTOR, step) as monitor:
            return set(monitor._call("not_in_force"))

    def owing(self) -> set[str]:
        """The norms, and earlier versions of norms, under which a duty is open."""
        items = self._common.union(*set(self._records.values()))
        duties = [item for item in items if item.startswith("duty(")]
        opening = {norm: f"duty({term_text(norm)}," for norm in self.compiled.norms}
        return {n for n, start in opening.items() if any(d.startswith(start) for d in duties)}

    def _record(self, now: Happenings, name: Any) -> Record:
        return self._common if name in now.replaced else self._records.get(name, self._common)

    def _script(self, account: Account, cast: tuple[Any, ...]) -> Script:
        if (key := (self._vocabulary, cast)) not in account.notes:
            account.notes[key] = Script(cast, frozenset(account.named(self._vocabulary, *cast)))
        script: Script = account.notes[key]
        return script

    def _changes(self, now: Happenings) -> dict[Any, list[Term]]:
        """The step's changes under each agent whom they name, or under None for everyone."""
        if self._sorted[0] is not now.changes or self._sorted[1] != len(now.changes):
            found = defaultdict(list)
            for event in filter(self._vocabulary.understands, now.changes):
                named = self._vocabulary.agents_in(event[1] if is_change(event) else event)
                for name in named or [None]:
                    found[name].append(self._vocabulary.renamed(event, {name: ACTOR}))
            self._sorted = now.changes, len(now.changes), found
        return self._sorted[2]

    def _episode(
        self, now: Happenings, name: Any, account: Account | None
    ) -> tuple[tuple[Any, ...], Sequence[Outcome], Record]:
        """Who is who in an agent's step, its outcomes under those names, and its next record."""
        record, changes = self._record(now, name), self._changes(now) if now.changes else None
        if not (self._stage.has_memory or record or changes):
            if account is None:
                return (ACTOR,), (), record
            return (
                account.agents,
                self._stage.situation(self._script(account, account.agents)),
                record,
            )
        script = _IDLE if account is None else self._script(account, roles(len(account.agents)))
        if changes:
            known = [*changes.get(None, ()), *(changes.get(name, ()) if name is not None else ())]
            script = Script(script.agents, script.terms.union(known))
        return script.agents or (ACTOR,), *self._stage.play(record, script, now.step)

    def suppose(self, now: Happenings, conduct: Mapping[Any, Account]) -> list[Outcome]:
        """These agents' outcomes in this step, if this were their conduct."""
        found = []
        for name, account in conduct.items():
            cast, outcomes, _ = self._episode(now, name, account if account.agents else None)
            found += self._recast(outcomes, now, cast, name)
        return found

    def _concerned(self, now: Happenings) -> list[Any]:
        named = (name for name in self._changes(now) if name is not None)
        return list(dict.fromkeys([*now.conduct, *self._records, *named]))

    def suspects(self, now: Happenings) -> list[Any]:
        """Who violates a norm in this step."""
        played = ((n, self._episode(now, n, now.conduct.get(n))[1]) for n in self._concerned(now))
        return [name for name, own in played if own and any(o.kind == "violated" for o in own)]

    def advance(self, now: Happenings) -> list[Outcome]:
        """Take the step."""
        common = self._episode(now, None, None)[2]
        records, found = {}, []
        for name in self._concerned(now):
            cast, outcomes, record = self._episode(now, name, now.conduct.get(name))
            if record != common:
                records[name] = record
            if outcomes:
                found += self._recast(outcomes, now, cast, name)
        self._records, self._common = records, common
        return found

    def note(self, now: Happenings) -> None:
        """Have a step's reactions take place in the next, for the actor and for the witness."""
        stage, step = self._stage, now.step + 1
        for account, actor, witness in now.reactions if stage.has_memory else ():
            for name, cast in ((actor, (ACTOR, WITNESS)), (witness, roles(2)[::-1])):
                record = self._records.get(name, self._common)
                self._records[name] = stage.with_events(record, self._script(account, cast), step)

    def foresee(self, now: Happenings, account: Account, reaction: Reaction) -> list[Outcome]:
        """What a witness violates in the end, if this is the conduct and this its reaction."""
        stage, record = self._stage, self._record(now, reaction.actor)
        own = self._record(now, reaction.witness)
        timed = stage.has_memory or record or own
        cast = roles(len(account.agents) or 1) if timed or not account.agents else account.agents
        conduct = self._script(reaction.account, (cast[0], WITNESS))
        found = stage.foresee(record, self._script(account, cast), own, conduct, now.step)
        return self._recast(found, now, (*cast, WITNESS), reaction.actor, reaction.witness)

    def _recast(
        self, outcomes: Sequence[Outcome], now: Happenings, cast: tuple[Any, ...], *names: Any
    ) -> list[Outcome]:
        """The last of `names` is whose outcomes they are, and the first is the actor."""
        if not outcomes:
            return []
        # People are called as in the scene that took place, whichever a witness took it for.
        truth = (now.staged or now.conduct).get(names[0])
        people = truth.scene.agents if truth and truth.scene else ()
        casting = Casting(cast, people, names[-1], now.step, self._stage.offset(now.step))
        return [RecastOutcome(outcome, casting) for outcome in outcomes]

    def setting(
        self, now: Happenings, name: Any, updates: Sequence[Term], alone: bool
    ) -> tuple[Callable[[], Monitor], list[list[Term]], list[Term]]:
        """For an agent's question: what opens a monitor, the turns so far, and the other inputs."""
        vocabulary, own = self._vocabulary, now.conduct.get(name)
        changes = [
            event
            for event in filter(vocabulary.understands, [*now.changes, *updates])
            if name in (vocabulary.agents_in(event[1] if is_change(event) else event) or [name])
        ]
        done = own.named(vocabulary, name) if own else ()
        events = [term if vocabulary.is_action(term) else Term(("start", term)) for term in done]
        opener = partial(self._stage.monitor, self._record(now, name), name, now.step)
        return opener, [], [*changes, *events]

    def monitor_of(self, name: Any, step: int) -> Monitor:
        """A new monitor with an agent's record."""
        return self._stage.monitor(self._records.get(name, self._common), name, step)
