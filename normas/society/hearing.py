"""From one agent's conduct to its incident: testimony, sanctions, rewards and rebukes."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Protocol

from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms
from normas.perception.witnessing import Account
from normas.prolog.syntax import parse_terms
from normas.society.agents import Agent, is_equipped, is_present, speaks_up
from normas.society.beliefs import Beliefs, violations_in
from normas.society.conduct import NOTHING, Conduct
from normas.society.gossip import Gossip
from normas.society.incidents import Belief, Incident, Rebuke, Testimony
from normas.society.reputation import Reputation
from normas.society.sanctioning import Costs, Peers, Quorum, Sanctioning, Violations, severity
from normas.society.witnesses import Witnesses
from normas.timelines.steps import Reaction, StepEvents

# These ways of sanctioning do nothing if nobody accuses.
_QUIET = (Peers, Quorum)


class Procedure(Protocol):
    """An institution's settings, which a model may change as it runs."""

    witnesses: Witnesses
    sanctioning: Sanctioning
    reputation: Reputation | None
    gossip: Gossip | None
    accusation: str | None
    approval: str | None
    silence: str | None
    reflection: int

    @property
    def costs(self) -> Costs:
        """What a unit of each kind of sanction weighs."""

    @property
    def norms(self) -> Norms:
        """The rules as they now stand."""

    def name_of(self, agent: Agent) -> Any:
        """What an agent is called."""


@lru_cache(maxsize=64)
def reaction_terms(written: str | None) -> Account | None:
    """Terms about `Witness` and `Actor`, as an account with the actor first."""
    return Account(("Actor", "Witness"), tuple(parse_terms(written))) if written else None


def is_quiet_without_violations(procedure: Procedure) -> bool:
    """Whether conduct with no outcome, seen as it was, leaves nothing to record but its acts."""
    return type(procedure.sanctioning) in _QUIET and not (procedure.reputation or procedure.gossip)


class Hearing:
    """The witnessing of one agent's conduct in one step."""

    __slots__ = ("_beliefs", "_law", "_now", "_truth", "actor", "conduct")

    def __init__(
        self, law: Procedure, beliefs: Beliefs, now: StepEvents, conduct: Conduct, actor: Agent
    ) -> None:
        self._law, self._beliefs, self._now = law, beliefs, now
        self.conduct, self.actor = conduct, actor
        self._truth: Sequence[Outcome] = ()

    def perceive(self, authority: Agent = None) -> None:
        """Have the witnesses perceive, gossip and remember, unless they have."""
        conduct, beliefs, gossip = self.conduct, self._beliefs, self._law.gossip
        if conduct.hearsay is not None:
            return
        if authority is None and self._is_plain():
            conduct.is_plain = True
            return
        seen = {w: beliefs.perceive(self._now, conduct, w) for w in conduct.watchers or ()}
        if authority is not None:
            beliefs.perceive(self._now, conduct, authority)
        conduct.hearsay = {}
        if gossip:
            news = {witness: told for witness, told in seen.items() if told is not NOTHING}
            conduct.hearsay = gossip.spread(news, {self.actor, *news}, self._law.name_of)
        if beliefs.private:
            beliefs.remember(self._now, conduct, self.actor)

    def _is_plain(self) -> bool:
        """Whether every witness must believe the truth, so that there is nothing to work out."""
        if self._beliefs.private or self._law.gossip or self.conduct.tellings:
            return False
        return not any(map(is_equipped, self.conduct.watchers or ()))

    def absent_accusers(self) -> list[Agent]:
        """Those who were not there, and whom hearsay or a private record may move to accuse."""
        conduct = self.conduct
        suspicious = self._beliefs.suspicions(self._now).get(conduct.name, ())
        absent = dict.fromkeys([*(conduct.hearsay or ()), *suspicious])
        there = {self.actor, *(conduct.watchers or ())}
        return [agent for agent in absent if agent not in there and is_present(agent)]

    def _belief_of(self, witness: Agent, *, is_there: bool = True) -> Belief:
        conduct = self.conduct
        account = self._beliefs.perceive(self._now, conduct, witness) if is_there else NOTHING
        if account is NOTHING and conduct.hearsay and self._beliefs.private:
            account = conduct.hearsay.get(witness, NOTHING)
        return self._beliefs.judge(self._now, conduct, self._truth, witness, account)

    def hold(
        self, truth: Sequence[Outcome], belief_of: Callable[[Any], Belief] | None = None
    ) -> Incident:
        """Hear the witnesses and impose what follows. A model may give their beliefs itself."""
        law, conduct, is_undetermined = self._law, self.conduct, False
        if conduct.read and (conduct.truth.doubts or any(each.failures for each in conduct.read)):
            truth, is_undetermined = self._beliefs.certain(self._now, conduct, truth)
        self._truth = truth
        violations, is_ours = violations_in(truth), belief_of is None
        belief_of = belief_of or self._belief_of
        if conduct.is_plain:
            rewards, account = tuple([each for each in truth if each.rewards]), conduct.truth
            belief = Belief(violations, rewards, account, law.norms, conduct.name, account)
            testimonies = [_testimony(w, belief) for w in conduct.watchers or ()]
        else:
            testimonies = [_testimony(w, belief_of(w)) for w in conduct.watchers or ()]
        present = len(testimonies)
        if is_ours and (law.gossip or self._beliefs.private):
            testimonies += self._absent_testimonies()
        accusers = {each.witness: each.believed for each in testimonies if each.accused}

        def believe(agent: Agent) -> Violations:
            return violations if agent is None and is_ours else belief_of(agent).violations

        sanctioned: Violations = ()
        sanctioners = 0
        for by, held in law.sanctioning(accusers, believe):
            sanctioned, sanctioners = sanctioned + held, sanctioners + len(by)
        rebukes = (
            self._rebukes(testimonies[:present]) if accusers and is_ours and law.silence else ()
        )
        if rebukes:
            testimonies = [_rebuked(each, rebukes) for each in testimonies]
        approvals = {
            outcome.norm: (each.witness, outcome)
            for each in reversed(testimonies)
            for outcome in each.belief.rewards
        }
        if law.accusation or law.approval:
            self._react(testimonies, rebukes, [witness for witness, _ in approvals.values()])
        if law.reputation:
            self._revise_reputation(testimonies[:present])
        return Incident(
            self._now.step,
            self.actor,
            conduct.description(law.norms.vocabulary),
            violations,
            testimonies,
            sanctioned,
            sanctioners,
            severity(sanctioned, law.costs),
            tuple(outcome for _, outcome in approvals.values()),
            rebukes,
            conduct.truth.scene,
            conduct.read,
            is_undetermined,
        )

    def _absent_testimonies(self) -> list[Testimony]:
        self.perceive()
        absent = self.absent_accusers() if self._beliefs.private else ()
        beliefs = ((agent, self._belief_of(agent, is_there=False)) for agent in absent)
        return [_testimony(agent, belief) for agent, belief in beliefs if belief.violations]

    def _rebukes(self, present: Sequence[Testimony]) -> tuple[Rebuke, ...]:
        """Each who spoke judges each who did not, by what it believes that they both saw."""
        silence, name = reaction_terms(self._law.silence), self.conduct.name
        assert silence is not None
        rebukes = []
        for silent in (each.witness for each in present if not each.accused):
            reaction = Reaction(silence, name, self._law.name_of(silent))
            verdicts: dict[Belief, Violations] = {}
            for speaker, _, _, _, belief in (each for each in present if each.accused):
                if belief not in verdicts:
                    verdicts[belief] = self._beliefs.judge_silence(
                        self._now, speaker, belief, reaction
                    )
                if verdicts[belief]:
                    penalty = severity(verdicts[belief], self._law.costs)
                    rebukes.append(Rebuke(speaker, silent, verdicts[belief], penalty))
        return tuple(rebukes)

    def _react(
        self,
        testimonies: Sequence[Testimony],
        rebukes: Sequence[Rebuke],
        approvers: Sequence[Agent],
    ) -> None:
        law, name, reactions = self._law, self.conduct.name, []
        if accusation := reaction_terms(law.accusation):
            pairs = [(name, each.witness) for each in testimonies if each.accused]
            pairs += [(law.name_of(rebuke.witness), rebuke.by) for rebuke in rebukes]
            reactions += [Reaction(accusation, whom, law.name_of(by)) for whom, by in pairs]
        if approvers and (approval := reaction_terms(law.approval)):
            reactions += [Reaction(approval, name, law.name_of(by)) for by in approvers]
        if reactions:
            knowing = [self.actor, *(each.witness for each in testimonies)]
            self._beliefs.note(self._now, reactions, [*knowing, *(self.conduct.hearsay or ())])

    def _revise_reputation(self, present: Sequence[Testimony]) -> None:
        reputation, conduct = self._law.reputation, self.conduct
        assert reputation is not None
        reputation.update(self.actor, present)
        for hearer, account in (conduct.hearsay or {}).items():
            belief = self._beliefs.judge(self._now, conduct, self._truth, hearer, account)
            reputation.revise(self.actor, hearer, float(not belief.violations))


def _testimony(witness: Agent, belief: Belief) -> Testimony:
    return Testimony(witness, belief.violations, speaks_up(witness, belief.violations), 0, belief)


def _rebuked(testimony: Testimony, rebukes: Sequence[Rebuke]) -> Testimony:
    count = sum(rebuke.witness is testimony.witness for rebuke in rebukes)
    return testimony._replace(rebuked_by=count) if count else testimony
