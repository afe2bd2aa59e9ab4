"""Norms inside a Mesa model: acts go in, and incidents with their sanctions come out."""

import itertools
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

import mesa

from normas.errors import NormasError, check_flags
from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome, batches_of
from normas.norms.outline import ECHOES, foreign_terms, signature
from normas.norms.rule_set import Norms, as_norms
from normas.society.beliefs import Beliefs, violations_in
from normas.society.bindings import Bindings
from normas.society.conduct import (
    Conduct,
)
from normas.society.deciding.risk import Risk
from normas.society.garbage import paused_collection
from normas.society.gossip import Gossip
from normas.society.governing import Governing
from normas.society.hearing import Hearing, reaction_terms
from normas.society.incidents import Belief, Incident
from normas.society.lawbook import Lawbook
from normas.society.ledger import Ledger
from normas.society.names import Names
from normas.society.records import PublicRecord
from normas.society.replay import Replay
from normas.society.reputation import Reputation
from normas.society.sanctioning import Believe, Peers, Sanctioning, Violations, severity
from normas.society.senses import Senses
from normas.society.separate_timelines import SeparateTimelines
from normas.society.timelines import Happenings, SharedTimeline, Timeline
from normas.society.witnesses import Agent, ByChance, Witnesses, is_present

# `enforcement` is a running average, over about the last 50 violations.
_ENFORCEMENT_MEMORY = 0.98
_TIMELINES: dict[str, Callable[[Norms], Timeline]] = {
    "shared": SharedTimeline,
    "separate": SeparateTimelines,
}


class Institution(Governing):
    """Takes each step's acts, has them witnessed and judged, and keeps the ledger.

    A witness sees the truth and judges by these norms, unless it has the attribute `perceiver`
    or `norms`. It accuses whenever it believes in a violation, unless it has a method
    `speaks_up(violations)` that says no.

    Args:
        model: The Mesa model, whose generators make every random choice.
        norms: A rule set, a library name or a path.
        witnesses: Who sees an agent's conduct. By default, one other agent at random.
        sanctioning: How accusations become sanctions. By default, `Peers()`.
        reputation: One to keep up to date.
        unsure: Whether a witness who cannot tell from a scene should `acquit` or `convict`.
        name: What an agent is called in Prolog and in tables. By default, its `unique_id`.
        record: What a witness knows of earlier steps: the truth, if `public`, or what it saw or
            was told, if `private`.
        gossip: Passes believed events on to neighbours.
        timelines: `shared`, or `separate` if each agent acts in scenes apart from the others'.
        accusation: The act of a witness who accuses, such as `"scold(Witness, Actor)"`.
        approval: The act of a witness who gives a reward, such as `"praise(Witness, Actor)"`.
        silence: What is true of a witness who does not accuse, such as `"saw(Witness, Actor)"`.
            Those who did accuse judge it, and rebuke whoever violates a norm by it.
        order: Whether a step's acts are `simultaneous`, or `sequential`: each is then judged on the
            facts as they were when it was done.
        keep_incidents: If false, the ledger keeps only totals, and memory does not grow.

    Attributes:
        norms: The rule set as it now stands. `in_force` and `history` follow its changes.
        ledger: Every incident so far.
        outcomes: All the true outcomes of the last step, fulfilled duties too.
        compliance: The share of the last step's incidents with no true violation.

    Raises:
        NormasError: The rules are refused, or an option is none of its choices.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob = mesa.Agent.create_agents(model, 2)
        >>> law = normas.Institution(model, "everyday")
        >>> law.act(("litter", ann))
        >>> [(incident.result, incident.penalty) for incident in law.step()]
        [('sanctioned', 2.0)]
    """

    def __init__(
        self,
        model: mesa.Model,
        norms: Norms | str | os.PathLike[str],
        *,
        witnesses: Witnesses | None = None,
        sanctioning: Sanctioning | None = None,
        reputation: Reputation | None = None,
        unsure: str = "acquit",
        name: Callable[[Agent], Any] = attrgetter("unique_id"),
        record: str = "public",
        gossip: Gossip | None = None,
        timelines: str = "shared",
        accusation: str | None = None,
        approval: str | None = None,
        silence: str | None = None,
        order: str = "simultaneous",
        keep_incidents: bool = True,
    ) -> None:
        for option, value, choices in (
            ("unsure", unsure, ("acquit", "convict")),
            ("record", record, ("public", "private")),
            ("order", order, ("simultaneous", "sequential")),
            ("timelines", timelines, tuple(_TIMELINES)),
        ):
            if value not in choices:
                raise NormasError(f"{option} must be {' or '.join(choices)}, not {value!r}")
        if order == "sequential" and timelines == "separate":
            raise NormasError(
                "on separate timelines no act bears on another's, so they have no order"
            )
        if record == "private" and not keep_incidents:
            raise NormasError("private records need keep_incidents")
        self.model, self.norms, self.reputation = model, as_norms(norms), reputation
        self.witnesses = witnesses or ByChance(most=1)
        self.sanctioning = sanctioning or Peers()
        check_flags(keep_incidents=keep_incidents)
        self.gossip, self.timelines, self.keep_incidents = gossip, timelines, keep_incidents
        self.accusation, self.approval, self.silence = accusation, approval, silence
        for written in (accusation, approval, silence):
            reaction_terms(written)
        self._happenings: list[Happenings | None] = []
        self._lawbook = Lawbook(self.norms, _TIMELINES[timelines])
        self.ledger = Ledger(self.name_of, self._lawbook, self._happenings, keep_incidents)
        self._replay = Replay(self._lawbook, self._happenings)
        self.outcomes: list[Outcome] = []
        self.compliance = float("nan")
        public = PublicRecord(self._happenings, self._lawbook)
        senses = Senses(self.norms, model.random)
        self._beliefs = Beliefs(
            self.norms, senses, public, record == "private", unsure == "convict"
        )
        self._name, self._names = name, Names(model, name, self.norms.vocabulary)
        self._bindings, self._risk = Bindings(self._names), Risk()
        self._timeline, self._foresights = _TIMELINES[timelines](self.norms), {}
        self._now = Happenings(1, is_sequential=order == "sequential")
        self._conduct = {}
        self._was_tried = False
        self._extras = set()
        self._due, self._imposed = 1.0, 1.0
        self._totals_before = self.ledger.totals()

    @property
    def monitor(self) -> Monitor:
        """The true timeline, for `duties`, `query` and `why`. Only `step` should advance it."""
        if self.timelines == "separate":
            raise NormasError("each agent has a timeline of its own here; use monitor_of(agent)")
        return self.monitor_of(None)

    def monitor_of(self, agent: Agent) -> Monitor:
        """Get the true timeline that an agent is on.

        Args:
            agent: An agent, or its name.

        Returns:
            The shared monitor or, with separate timelines, a copy of the agent's own.
        """
        return self._timeline.monitor_of(self.name_of(agent), self._now.step)

    @property
    def reporters(self) -> dict[str, Callable[[Any], Any]]:
        """Model reporters for a DataCollector: the step's compliance, and the ledger's totals."""
        return {name: partial(self._report, name) for name in ("compliance", *self.ledger.totals())}

    def _report(self, name: str, _model: Any) -> float:
        return self.compliance if name == "compliance" else self.ledger.totals()[name]

    def failure_notice(self) -> str | None:
        """Check whether any answers of a witness's model failed.

        Returns:
            The sentence that a result must then begin with, or None.

        Raises:
            NormasError: All of one perceiver's answers failed.
        """
        notices = [each.failure_notice() for each in self._beliefs.senses.readings.values()]
        return next(filter(None, notices), None)

    def replace(self, agent: Agent) -> None:
        """Let a newcomer take over an agent's name, with no past and no private record.

        Args:
            agent: Who leaves.

        Raises:
            NormasError: The timeline is shared, so nobody's past can be taken out of it.
        """
        if self.timelines == "shared":
            raise NormasError("on a shared timeline, remove the agent and add a new one")
        self._now.replaced.add(self._names.of(agent))
        self._beliefs.forget(agent)

    def step(self) -> list[Incident]:
        """Judge the step.

        Returns:
            An incident for each agent who acted, or who violated a norm without acting, or whom a
            private record suspects. Those that `settle_now` returned are not returned again.

        Raises:
            NormasError: A witness cannot perceive or a rule fails. The step is still to be taken.
        """
        with paused_collection():
            return self._take_step()

    def _take_step(self) -> list[Incident]:
        now, beliefs = self._now, self._beliefs
        acting = [conduct for conduct in map(self._conduct_of, now.conduct) if not conduct.settled]
        if self._was_tried:  # an error stopped this step, so the witnesses start afresh
            acting = [Conduct(c.name, c.truth, c.about, c.cast, c.tellings) for c in acting]
        self._was_tried = True
        self._tell(None)
        self._widen_reading()
        for conduct in acting:
            conduct.watchers = self._witnesses_of(conduct.name)
        # A witness may judge one agent by what it believes of another, so all perceive first.
        hearings = [self._hearing(conduct) for conduct in acting]
        authority = getattr(self.sanctioning, "agent", None)
        for hearing in hearings:
            hearing.perceive(authority)
        not_in_force = self._before_switches()
        self.outcomes = self._timeline.advance(now)
        for _, batch in batches_of(self.outcomes) if self.timelines == "shared" else ():
            batch.replay = self._replay
        truths = defaultdict(list)
        for outcome in self.outcomes:
            truths[outcome.agent].append(outcome)
        try:
            incidents = [self._heard(each, truths.get(each.conduct.name, ())) for each in hearings]
            violators = dict.fromkeys(o.agent for o in violations_in(self.outcomes))
            for name in {**violators, **beliefs.suspicions(now)}:
                if name not in self._conduct and not self._is_extra(name):
                    watchers = self._witnesses_of(name) if name in violators else []
                    hearing = self._hearing(Conduct(name, watchers=watchers))
                    if name in violators or hearing.absent_accusers():
                        incidents.append(self._heard(hearing, truths.get(name, ())))
        finally:  # the timeline has taken the step, whatever a witness may raise
            self._close(now, not_in_force)
        return incidents

    def _close(self, now: Happenings, not_in_force: set[str] | None) -> None:
        self._timeline.note(now)
        self._was_tried = False
        if not now.is_sequential:
            now.log.clear()
            now.actors.clear()
        if not self.keep_incidents:
            self._open_witnesses_timelines()
        self._happenings.append(now)
        self._now, self._conduct = Happenings(now.step + 1, is_sequential=now.is_sequential), {}
        self._let_changes_hold(not_in_force)
        if not self.keep_incidents:
            self._beliefs.public.catch_up()
            self._happenings[-1] = None
            self._lawbook.forget()
        self._names.refresh(keep_removed=self.keep_incidents)
        self._risk.keep_only(self.model.agents)
        before, self._totals_before = self._totals_before, self.ledger.totals()
        events, violations = (self._totals_before[n] - before[n] for n in ("events", "violations"))
        self.compliance = (events - violations) / events if events else float("nan")

    def _open_witnesses_timelines(self) -> None:
        """With no history to look back on, each must be there from the first step."""
        for agent in () if self._happenings else self.model.agents:
            if getattr(agent, "perceiver", None) or getattr(agent, "norms", None) or self.silence:
                self._beliefs.public.timeline(self._beliefs.norms_of(agent))

    def settle_now(self, actor: Agent) -> Incident:
        """Settle an agent's conduct of this step at once, so that the next to act can react.

        Args:
            actor: An agent who has acted in this step.

        Returns:
            Its incident.

        Raises:
            NormasError: The timeline is shared, so a later act could change the verdict; or the
                agent has no conduct to settle.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> ann, bob = mesa.Agent.create_agents(model, 2)
            >>> law = normas.Institution(model, "loans", timelines="separate")
            >>> law.act(("borrow", ann))
            >>> law.settle_now(ann).result
            'kept'
            >>> _ = law.step()
            >>> len(law.monitor_of(ann).duties()), law.name_of(ann), law.failure_notice()
            (1, 1, None)
            >>> law.replace(ann)
            >>> _ = law.step()
            >>> len(law.monitor_of(ann).duties())
            0
        """
        if self.timelines == "shared":
            raise NormasError('settle_now needs Institution(timelines="separate")')
        name = self.name_of(actor)
        if name not in self._now.conduct or (conduct := self._conduct_of(name)).settled:
            raise NormasError(f"agent {name} has no conduct to settle in this step")
        self._tell([name])
        if self._now.changes:
            self._widen_reading()
        conduct.watchers = self._witnesses_of(name)
        truth = self._timeline.suppose(self._now, {name: conduct.truth})
        return self._heard(self._hearing(conduct), truth)

    def settle(
        self, actor: Agent, violations: Violations, believe: Believe, about: Any = None
    ) -> Incident:
        """Settle conduct that the model has judged by itself, with no timeline.

        Args:
            actor: Whose conduct it is.
            violations: What it truly violated.
            believe: Gives the violations that a witness sees in it.
            about: Anything that describes it, for the ledger.

        Returns:
            The incident, which is entered in the ledger.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> ann, bob = mesa.Agent.create_agents(model, 2)
            >>> found = normas.load("everyday").judge([("litter", ann.unique_id)]).violations
            >>> normas.Institution(model, "everyday").settle(ann, found, lambda witness: ()).result
            'missed: misread'
        """
        conduct = Conduct(self.name_of(actor), about=about, watchers=list(self.witnesses(actor)))
        hearing = Hearing(self, self._beliefs, Happenings(self.model.steps), conduct, actor)
        return self._entered(hearing.hold(violations, lambda w: Belief(believe(w))))

    def _hearing(self, conduct: Conduct) -> Hearing:
        return Hearing(self, self._beliefs, self._now, conduct, self._names.agent(conduct.name))

    def _heard(self, hearing: Hearing, truth: Sequence[Outcome]) -> Incident:
        conduct = hearing.conduct
        if conduct.is_plain and not truth and hearing.is_bare():
            incident = self.ledger.append_bare(
                self._now.step, hearing.actor, conduct.truth, conduct.watchers or ()
            )
        else:
            incident = self._entered(hearing.hold(truth))
        conduct.settled = True
        return incident

    def _entered(self, incident: Incident) -> Incident:
        if incident.violations:
            self._due = _ENFORCEMENT_MEMORY * self._due + severity(incident.violations)
            self._risk.note(incident.testimonies)
            self._imposed = _ENFORCEMENT_MEMORY * self._imposed + incident.penalty
        self.ledger.append(incident)
        return incident

    def _widen_reading(self) -> None:
        """A scene must be asked about whatever could matter, given all that is so outside it."""
        now, senses = self._now, self._beliefs.senses
        outside = {signature(e[1] if e[0] == "start" else e) for e in now.changes if e[0] != "stop"}
        if self.timelines == "shared" and any(each.scene for each in now.conduct.values()):
            done = {signature(term) for each in now.conduct.values() for term in each.terms}
            outside |= ECHOES | done & foreign_terms(self.norms.compiled.rules)
        senses.outside |= outside

    def name_of(self, agent: Agent) -> Any:
        """Say what an agent is called in Prolog and in tables.

        Args:
            agent: A Mesa agent. Anything else is taken to be a name already.

        Returns:
            Its `unique_id`, or what the institution's `name` gives for it.
        """
        return self._name(agent) if isinstance(agent, mesa.Agent) else agent

    def _is_extra(self, name: Any) -> bool:
        """Someone in a story who is no member of the society gets no incident."""
        return name in self._extras and not isinstance(self._names.agent(name), mesa.Agent)

    def _witnesses_of(self, name: Any) -> list[Agent]:
        actor = self._names.agent(name)
        everyone = self.model.agents
        if actor not in everyone:
            return []
        return [each for each in self.witnesses(actor) if each in everyone or is_present(each)]

    def __getstate__(self) -> dict[str, Any]:
        last_id = max(
            (a.unique_id for a in (*self.model.agents, *self._names.agents.values())), default=0
        )
        return {**vars(self), "_last_id": last_id}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Mesa 3.3 counts ids outside the model, so a copy would give a newcomer a taken name.
        if hasattr(mesa.Agent, "_ids"):
            mesa.Agent._ids[self.model] = itertools.count(vars(self).pop("_last_id") + 1)


def institution_of(model: Any) -> Institution | None:
    """The first institution among a model's attributes."""
    return next((each for each in vars(model).values() if isinstance(each, Institution)), None)
