"""The part of an institution that judges a step, and holds a hearing on each agent's conduct."""

import gc
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import mesa

from normas.errors import NormasError
from normas.norms.outcome import Outcome
from normas.norms.outline import ECHOES, foreign_terms, signature
from normas.society.agents import Agent, is_equipped, is_present
from normas.society.beliefs import Beliefs, violations_in
from normas.society.bindings import Bindings
from normas.society.conduct import Conduct
from normas.society.deciding.risk import Risk
from normas.society.hearing import Hearing, Procedure, is_quiet_without_violations
from normas.society.incidents import Belief, Incident
from normas.society.intake import Intake
from normas.society.learners import Learners
from normas.society.ledger import Ledger
from normas.society.legislature import Legislature
from normas.society.names import Names
from normas.society.sanctioning import Believe, Violations
from normas.timelines.history import History
from normas.timelines.steps import StepEvents, subject_of


@contextmanager
def paused_collection() -> Iterator[None]:
    """Most of a step's objects die with it. Searching them for cycles would take as long again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Court:
    """Turns conduct into incidents, and ends the step.

    Args:
        procedure: Who witnesses, and how sanctions follow.

    Attributes:
        outcomes: All the true outcomes of the last step.
        compliance: The share of its incidents with no true violation.
        risk: What agents can expect of it.
    """

    def __init__(
        self,
        procedure: Procedure,
        history: History,
        names: Names,
        bindings: Bindings,
        intake: Intake,
        beliefs: Beliefs,
        legislature: Legislature,
    ) -> None:
        self._procedure = procedure
        self._history = history
        self._names = names
        self._bindings = bindings
        self._intake = intake
        self._beliefs = beliefs
        self._legislature = legislature
        self.ledger = Ledger(procedure.name_of, history, bool(beliefs.senses.reader))
        self.risk = Risk()
        self._learners = Learners(procedure, history)
        self.outcomes: list[Outcome] = []
        self.compliance = float("nan")
        self._was_tried = False
        self._totals_before = self.ledger.totals()

    def step(self) -> list[Incident]:
        """Judge the step under way."""
        now = self._history.now
        self._intake.read()
        self._bindings.tell(None)
        self._widen_reading()
        watchers, hearings = self._call_witnesses(now)
        # A witness may judge one agent by what it believes of another, so all perceive first.
        authority = getattr(self._procedure.sanctioning, "agent", None)
        self._read_ahead([each.conduct for each in hearings.values()], authority)
        for hearing in hearings.values():
            hearing.perceive(authority)
            self._learners.look(hearing.conduct)
        not_in_force = self._legislature.before_switches()
        self.outcomes = self._history.judge()
        truths = defaultdict(list)
        for outcome in self.outcomes:
            truths[outcome.agent].append(outcome)
        try:
            return [
                *self._of_the_actors(now, watchers, hearings, truths),
                *self._of_the_idle(now, truths),
            ]
        finally:  # the timeline has taken the step, whatever a witness may raise
            self._close(not_in_force)

    def _read_ahead(self, conducts: list[Conduct], authority: Agent) -> None:
        """Gossip draws between one telling and the next, so with it those are read one by one."""
        beliefs, has_gossip = self._beliefs, bool(self._procedure.gossip)
        beliefs.senses.read_ahead(
            (conduct, witness, beliefs.norms_of(witness))
            for conduct in conducts
            if (not has_gossip if conduct.tellings else conduct.truth.scene)
            for witness in filter(None, [*(conduct.watchers or ()), authority])
        )

    def _call_witnesses(self, now: StepEvents) -> tuple[dict[Any, list[Agent]], dict[Any, Hearing]]:
        """Each actor's witnesses, and a hearing if they may make anything of it but the truth."""
        known, procedure = self._intake.conduct, self._procedure
        if self._was_tried:  # an error stopped this step, so the witnesses start afresh
            for name, each in known.items():
                if not each.settled:
                    known[name] = Conduct(name, each.truth, each.about, each.cast, each.tellings)
                    known[name].read = each.read
        self._was_tried = True
        is_quiet = is_quiet_without_violations(procedure) and not self._beliefs.private
        watchers, hearings = {}, {}
        is_plain: set[Agent] = set()  # the witnesses who are known to have nothing of their own
        for name, truth in now.conduct.items():
            if name in known and known[name].settled:
                continue
            watchers[name] = own = self._witnesses_of(name)
            if is_quiet and name not in known and truth.scene is None:
                if is_plain.issuperset(own):
                    continue
                if not any(map(is_equipped, own)):
                    is_plain.update(own)
                    continue
            conduct = self._intake.conduct_of(name)
            conduct.watchers = own
            hearings[name] = self._hearing(conduct)
        return watchers, hearings

    def _of_the_actors(
        self,
        now: StepEvents,
        watchers: dict[Any, list[Agent]],
        hearings: dict[Any, Hearing],
        truths: dict[Any, list[Outcome]],
    ) -> list[Incident]:
        """Most conduct has no outcome and is seen as it was, and is entered many at a time."""
        incidents: list[Incident] = []
        for needs_hearing, group in groupby(watchers, {*hearings, *truths}.__contains__):
            names = list(group)
            if needs_hearing:
                for name in names:
                    plain = Conduct(name, now.conduct[name], watchers=watchers[name], is_plain=True)
                    hearing = hearings.get(name) or self._hearing(plain)
                    incidents.append(self._heard(hearing, truths.get(name, ())))
                continue
            actors = self._names.agents_of(names)
            acts = [now.conduct[name] for name in names]
            witnesses = [watchers[name] for name in names]
            incidents += self.ledger.extend_bare(now.step, actors, acts, witnesses)
        return incidents

    def _of_the_idle(self, now: StepEvents, truths: dict[Any, list[Outcome]]) -> Iterator[Incident]:
        """Those who did nothing may have missed a duty, or be thought to have."""
        violators = dict.fromkeys(each.agent for each in violations_in(self.outcomes))
        for name in {**violators, **self._beliefs.suspicions(now)}:
            if name not in now.conduct and not self._is_extra(name):
                watchers = self._witnesses_of(name) if name in violators else []
                hearing = self._hearing(Conduct(name, watchers=watchers))
                if name in violators or hearing.absent_accusers():
                    yield self._heard(hearing, truths.get(name, ()))

    def _close(self, not_in_force: set[str] | None) -> None:
        history, everyone = self._history, self._names.model.agents
        self._was_tried = False
        if not history.is_kept and history.now.step == 1:
            self._open_witnesses_timelines()
        self._learners.reflect()
        history.close()
        self._intake.begin_step()
        self._legislature.begin_step(not_in_force)
        if not history.is_kept:
            self._beliefs.public.catch_up()
            history.forget()
        if reputation := self._procedure.reputation:
            reputation.names = self._names
            if not history.is_kept:
                reputation.forget_the_removed()
        self._names.refresh(keep_removed=history.is_kept)
        self.risk.keep_only(everyone)
        before, self._totals_before = self._totals_before, self.ledger.totals()
        new = {name: count - before[name] for name, count in self._totals_before.items()}
        judged = new["events"] - new.get("undetermined", 0)
        self.compliance = (judged - new["violations"]) / judged if judged else float("nan")

    def _open_witnesses_timelines(self) -> None:
        """With no history to look back on, each must be there from the first step."""
        for agent in self._names.model.agents:
            if self._procedure.silence or is_equipped(agent):
                self._beliefs.public.timeline(self._beliefs.norms_of(agent))

    def settle_now(self, name: Any) -> Incident:
        """Settle one agent's conduct, on its own timeline."""
        now = self._history.now
        self._intake.read()
        if name not in now.conduct or (conduct := self._intake.conduct_of(name)).settled:
            raise NormasError(f"agent {name} has no conduct to settle in this step")
        self._bindings.tell([name])
        self._bindings.frozen.add(name)
        if now.changes:
            self._widen_reading()
        conduct.watchers = self._witnesses_of(name)
        self._learners.look(conduct)
        truth = self._history.timeline.suppose(now, {name: conduct.truth})
        return self._heard(self._hearing(conduct), truth)

    def settle(self, name: Any, violations: Violations, believe: Believe, about: Any) -> Incident:
        """Settle conduct that no timeline has judged."""
        actor, procedure = self._names.agent(name), self._procedure
        conduct = Conduct(name, about=about, watchers=list(procedure.witnesses(actor)))
        now = StepEvents(self._names.model.steps)
        hearing = Hearing(procedure, self._beliefs, now, conduct, actor)
        return self._entered(hearing.hold(violations, lambda witness: Belief(believe(witness))))

    def _hearing(self, conduct: Conduct) -> Hearing:
        actor = self._names.agent(conduct.name)
        return Hearing(self._procedure, self._beliefs, self._history.now, conduct, actor)

    def _heard(self, hearing: Hearing, truth: Sequence[Outcome]) -> Incident:
        conduct = hearing.conduct
        incident = self._entered(hearing.hold(truth))
        if not conduct.is_plain:
            self._learners.tell(conduct, incident)
        conduct.settled = True
        return incident

    def _entered(self, incident: Incident) -> Incident:
        if incident.violations:
            self.risk.note(incident, self._procedure.costs)
        convictions = self._history.now.convictions
        for violation in incident.sanctioned:
            convictions[violation.norm, self._names.of(incident.actor)] = None
        for rebuke in incident.rebukes:
            for violation in rebuke.violations:
                convictions[violation.norm, self._names.of(rebuke.witness)] = None
        self.ledger.append(incident)
        return incident

    def _widen_reading(self) -> None:
        """A scene must be asked about whatever could matter, given all that is so outside it."""
        history, now = self._history, self._history.now
        outside = {signature(subject_of(each)) for each in now.changes if each[0] != "stop"}
        has_scenes = now.last_change and any(each.scene for each in now.conduct.values())
        if has_scenes and not history.is_separate:
            done = {signature(term) for each in now.conduct.values() for term in each.terms}
            outside |= ECHOES | done & foreign_terms(history.norms.compiled.rules)
        self._beliefs.senses.outside |= outside

    def _is_extra(self, name: Any) -> bool:
        """Someone in a story who is no member of the society gets no incident."""
        return name in self._intake.extras and not isinstance(self._names.agent(name), mesa.Agent)

    def _witnesses_of(self, name: Any) -> list[Agent]:
        names = self._names
        actor = names.agents[name] if name in names.agents else names.agent(name)
        everyone = names.model.agents
        if actor not in everyone:
            return []
        return [
            each
            for each in self._procedure.witnesses(actor)
            if each in everyone or is_present(each)
        ]
