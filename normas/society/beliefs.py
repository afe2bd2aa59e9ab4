"""What each witness comes to believe: its account, judged by its norms against its record."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from normas.norms.outcome import Outcome
from normas.norms.outline import signature
from normas.norms.rule_set import Norms
from normas.perception.witnessing import Account
from normas.prolog.terms import Term
from normas.society.agents import Agent, has_own_metanorms, is_present, own_norms, perceiver_of
from normas.society.conduct import NOTHING, Conduct
from normas.society.incidents import Belief
from normas.society.records import PrivateRecord, PublicRecord
from normas.society.sanctioning import Violations
from normas.society.senses import Senses
from normas.timelines.history import History
from normas.timelines.steps import Reaction, StepEvents


def violations_in(outcomes: Sequence[Outcome]) -> Violations:
    """Those whose kind is `violated`."""
    return tuple([outcome for outcome in outcomes if outcome.kind == "violated"])


def conclusions(
    account: Account, judge: Callable[[Account], Sequence[Outcome]], norms: Norms, convict: bool
) -> tuple[Account, Sequence[Outcome]]:
    """The outcomes that hold however an account's doubts turn out, and the account they rest on.

    With `convict`, there is also each violation that they leave possible.
    """
    if not account.doubts:
        return account, judge(account)
    ways, untried = account.completions()
    plainest, unsure = ways[-1], {r.id for r in norms.compiled.rules if r.mentions & untried}
    certain = [outcome for outcome in judge(plainest) if outcome.norm not in unsure]
    possible: dict[str, Outcome] = {}
    for way in ways:
        if not certain and not convict:
            break
        outcomes = judge(way)
        found = {(outcome.kind, outcome.norm) for outcome in outcomes}
        certain = [outcome for outcome in certain if (outcome.kind, outcome.norm) in found]
        for violation in violations_in(outcomes) if convict else ():
            plainest = plainest if possible else way
            possible.setdefault(violation.norm, violation)
    known = {violation.norm for violation in violations_in(certain)}
    return plainest, [*certain, *(v for norm, v in possible.items() if norm not in known)]


class Beliefs:
    """Every witness's senses and record."""

    def __init__(self, history: History, senses: Senses, private: bool, convict: bool) -> None:
        self.senses = senses
        self.public = PublicRecord(history)
        self.private = private
        self._history = history
        self._convict = convict
        self._records: dict[Agent, PrivateRecord] = {}
        self._suspicions: tuple[int, dict[Any, list[Agent]]] = 0, {}

    def owing(self) -> set[str]:
        """The institution's norms under which a private record has a duty open."""
        return set().union(*(record.owing() for record in self._records.values()))

    def norms_of(self, witness: Agent) -> Norms:
        """A witness's own norms, or else the institution's."""
        return own_norms(witness) or self._history.norms

    def record_of(self, witness: Agent) -> PublicRecord:
        """What a witness knows of earlier steps."""
        return self._own_record(witness) if self.private else self.public

    def _own_record(self, witness: Agent) -> PrivateRecord:
        if witness not in self._records:
            self._records[witness] = PrivateRecord(self._history)
        return self._records[witness]

    def forget(self, witness: Agent) -> None:
        """Empty a witness's private record."""
        self._records.pop(witness, None)

    def perceive(self, now: StepEvents, conduct: Conduct, witness: Agent) -> Account:
        """A witness's account, which is drawn or read only once."""
        if witness not in conduct.accounts:
            perceiver, norms = perceiver_of(witness), self.norms_of(witness)
            holds = partial(self._holds, now, conduct.name, witness)
            account = self.senses.account(conduct, witness, perceiver, norms, holds)
            conduct.accounts[witness] = account
        return conduct.accounts[witness]

    def _holds(self, now: StepEvents, name: Any, witness: Agent, fact: Term) -> bool:
        timeline = self.record_of(witness).timeline(self.norms_of(witness))
        return timeline.monitor_of(name, now.step).engine.holds(fact)

    def remember(self, now: StepEvents, conduct: Conduct, actor: Agent) -> None:
        """Put the conduct in the private records of its actor, its witnesses and their hearers."""
        seen = {witness: conduct.accounts[witness] for witness in conduct.watchers or ()}
        own = {actor: conduct.truth} if hasattr(actor, "model") else {}
        for holder, account in {**(conduct.hearsay or {}), **seen, **own}.items():
            if account is not NOTHING:
                self._own_record(holder).version_of(now).conduct[conduct.name] = account.recalled()
        for holder in (*seen, *(conduct.hearsay or ())):
            self._own_record(holder).acquaintances.add(conduct.name)
        for hearer in conduct.hearsay or ():
            self._own_record(hearer).told.add((now.step, conduct.name))

    def note(
        self, now: StepEvents, reactions: Sequence[Reaction], knowing: Sequence[Agent]
    ) -> None:
        """Record what witnesses did about an incident, for those who know of the incident."""
        now.reactions += reactions
        for holder in dict.fromkeys(knowing) if self.private else ():
            if hasattr(holder, "model"):
                self._own_record(holder).version_of(now).reactions += reactions

    def suspicions(self, now: StepEvents) -> dict[Any, list[Agent]]:
        """For each name, those whose private records say that it violates a norm in this step."""
        if self._suspicions[0] != now.step:
            self._records = {w: record for w, record in self._records.items() if is_present(w)}
            holders = defaultdict(list)
            for witness, record in self._records.items():
                if not record.acquaintances:
                    continue
                timeline = record.timeline(self.norms_of(witness))
                for name in dict.fromkeys(timeline.suspects(record.version_of(now))):
                    if name in record.acquaintances:
                        holders[name].append(witness)
            self._suspicions = now.step, dict(holders)
        return self._suspicions[1]

    def judge(
        self,
        now: StepEvents,
        conduct: Conduct,
        truth: Sequence[Outcome],
        witness: Agent,
        account: Account,
    ) -> Belief:
        """What a witness makes of an account. `truth` has the actor's true outcomes."""
        norms, record = self.norms_of(witness), self.record_of(witness)
        if (key := (account, norms.hash, record)) in conduct.beliefs:
            return conduct.beliefs[key]  # type: ignore[no-any-return]
        if (
            account is conduct.truth
            and record is self.public
            and norms.hash == self._history.norms.hash
        ):
            rested_on, outcomes = account, truth
        else:
            judge = partial(self._outcomes, now, conduct.name, record, norms)
            rested_on, outcomes = conclusions(account, judge, norms, self._convict)
        violations, rewards = violations_in(outcomes), tuple(o for o in outcomes if o.rewards)
        belief = Belief(violations, rewards, rested_on, norms, conduct.name, conduct.truth)
        if outcomes is not truth and not _agree(violations, truth):
            belief.error = self._cause(now, conduct, witness, belief, account)
        conduct.beliefs[key] = belief
        return belief

    def certain(
        self, now: StepEvents, conduct: Conduct, truth: Sequence[Outcome]
    ) -> tuple[Sequence[Outcome], bool]:
        """The true outcomes that the reader's doubts leave standing, and whether those matter."""
        norms, account = self._history.norms, conduct.truth
        judge = partial(self._outcomes, now, conduct.name, self.public, norms)
        sure = {(each.kind, each.norm) for each in conclusions(account, judge, norms, False)[1]}
        standing = [each for each in truth if (each.kind, each.norm) in sure]
        untried = any(
            rule.id and rule.mentions & account.completions()[1] for rule in norms.compiled.rules
        )
        may_violate = untried or violations_in(conclusions(account, judge, norms, True)[1])
        has_failed = any(each.failures for each in conduct.read)
        return standing, bool(may_violate or has_failed) and not violations_in(standing)

    def _outcomes(
        self, now: StepEvents, name: Any, record: PublicRecord, norms: Norms, account: Account
    ) -> list[Outcome]:
        return record.timeline(norms).suppose(record.version_of(now), {name: account})

    def _cause(
        self, now: StepEvents, conduct: Conduct, witness: Agent, belief: Belief, account: Account
    ) -> str:
        """Find the cause of a wrong belief, by putting each part of it right in turn."""
        norms, record = self.norms_of(witness), self.record_of(witness)

        def survives_the_truth(known: PublicRecord) -> bool:
            outcomes = self._outcomes(now, conduct.name, known, norms, conduct.truth)
            return _agree(belief.violations, outcomes)

        if norms != self._history.norms and survives_the_truth(self.public):
            return "other norms"
        if not isinstance(record, PrivateRecord) or not survives_the_truth(record):
            if witness in (conduct.hearsay or ()):
                return "hearsay"
            return "unseen" if account is NOTHING else "misread"
        opened = (r.term[1] for v in belief.violations for r in v.reasons if r.kind == "opened")
        was_told = any((step, conduct.name) in record.told for step in opened)
        return "hearsay" if was_told else "misremembered"

    def judge_silence(
        self, now: StepEvents, speaker: Agent, belief: Belief, silence: Reaction
    ) -> Violations:
        """What a speaker holds against a witness of whom it believes the terms of `silence`.

        A speaker whose own norms say nothing of those terms goes by the institution's, unless
        it has the attribute `has_own_metanorms`.
        """
        norms, record = self.norms_of(speaker), self.record_of(speaker)
        terms = set(map(signature, silence.account.terms))
        if not terms & norms.compiled.mentioned and not has_own_metanorms(speaker):
            norms = self._history.norms
        return tuple(
            record.timeline(norms).foresee(record.version_of(now), belief.account, silence)
        )


def _agree(believed: Violations, outcomes: Sequence[Outcome]) -> bool:
    true = violations_in(outcomes)
    if not believed or not true:
        return not believed and not true
    return {(v.norm, str(v.sanctions)) for v in believed} == {
        (v.norm, str(v.sanctions)) for v in true
    }
