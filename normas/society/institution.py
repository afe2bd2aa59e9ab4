"""Norms inside a Mesa model: acts go in, and incidents with their sanctions come out."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from operator import attrgetter
from typing import Any
from weakref import WeakValueDictionary

import mesa

from normas.errors import NormasError
from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms, as_norms
from normas.norms.vocabulary import TermLike, as_term, checked_argument
from normas.perception.perceiver import Perceiver
from normas.perception.scenes import Scene
from normas.prolog.terms import Term
from normas.society.beliefs import Readings, Timeline, is_change, oracle_of
from normas.society.ledger import Incident, Ledger, Testimony
from normas.society.reputation import Reputation
from normas.society.sanctioning import Believe, Peers, Sanctioning, Violations, severity
from normas.society.witnesses import Agent, ByChance, Witnesses

# How much of the record of enforcement is left after each further violation.
_ENFORCEMENT_MEMORY = 0.98


class Institution:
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
    ) -> None:
        if unsure not in ("acquit", "convict"):
            raise NormasError(f"unsure must be acquit or convict, not {unsure!r}")
        self.model, self.norms, self.reputation = model, as_norms(norms), reputation
        self.witnesses = witnesses or ByChance(most=1)
        self.sanctioning = sanctioning or Peers()
        self.ledger = Ledger(lambda actor: name(actor) if isinstance(actor, mesa.Agent) else actor)
        self.outcomes: list[Outcome] = []
        self.compliance = float("nan")
        self._name, self._readings = name, Readings(unsure == "convict")
        self._agents: WeakValueDictionary[Any, Agent] = WeakValueDictionary()
        self._acts: dict[Any, list[Term]] = defaultdict(list)
        self._scenes: dict[Any, Scene] = {}
        self._changes: list[Term] = []
        self._history: list[list[Term]] = []
        self._others: dict[Norms, Timeline] = {}
        self._step, self._due, self._imposed = 1, 1.0, 1.0

    @cached_property
    def _timeline(self) -> Timeline:
        return Timeline(self.norms)

    @property
    def monitor(self) -> Monitor:
        """The true timeline, for `duties`, `query` and `why`. Only `step` should advance it."""
        return self._timeline.monitor

    @property
    def reporters(self) -> dict[str, Callable[[Any], Any]]:
        """Model reporters for a DataCollector: the step's compliance, and the ledger's totals."""
        totals = {name: partial(self._total, name) for name in self.ledger.totals()}
        return {"compliance": lambda _: self.compliance, **totals}

    def _total(self, name: str, _model: Any) -> int:
        return self.ledger.totals()[name]

    @property
    def enforcement(self) -> float:
        """What recent violators have paid, for each unit of sanction that the rules name."""
        return self._imposed / self._due

    def act(self, *acts: TermLike, scene: Scene | str | None = None) -> None:
        """Note acts for this step, such as `("litter", agent)`, or `enact` and `repeal` events.

        `scene` is what witnesses with a perceiver get instead. Its first agent is the actor.
        """
        for act in map(self._term, acts):
            if act.name in ("enact", "repeal") or not act.args:
                self._changes.append(act)
                continue
            self._acts[act[1]].append(act)
            if scene is not None:
                self._scenes[act[1]] = Scene(scene) if isinstance(scene, str) else scene

    def start(self, *facts: TermLike) -> None:
        """Make facts hold from this step."""
        self._changes += [Term(("start", self._term(fact))) for fact in facts]

    def stop(self, *facts: TermLike) -> None:
        """End facts from this step."""
        self._changes += [Term(("stop", self._term(fact))) for fact in facts]

    def what_if(self, *acts: TermLike) -> list[Outcome]:
        """The violations of those who would do these acts in this step, beyond any that they face.

        Each is judged with what it has done in the step so far, and by the institution's norms.
        """
        tried = list(map(self._term, acts))
        actors = dict.fromkeys(act[1] for act in tried if act.args)
        before = [*self._changes, *(act for name in actors for act in self._acts.get(name, ()))]

        def violations(events: list[Term]) -> list[Outcome]:
            outcomes = self.monitor.what_if(events, at=self._step)
            return [o for o in outcomes if _is_violation(o, self._step) and o.agent in actors]

        found = violations([*before, *tried])
        anyway = set(violations(before)) if found else set()
        return [outcome for outcome in found if outcome not in anyway]

    def expected_sanction(self, *acts: TermLike) -> float:
        """The size of the sanctions that `what_if` finds, times `enforcement`."""
        return self.enforcement * severity(self.what_if(*acts))

    def step(self) -> list[Incident]:
        """Judge the step. Whoever acted, or violated a norm without acting, has an incident."""
        inputs = [*self._changes, *(act for own in self._acts.values() for act in own)]
        seen = {name: self._witnesses_of(name) for name in self._acts}
        # A monitor can only imagine a step that it has not taken, so misreadings come first.
        misread = {name: self._misreadings(name, seen[name]) for name in seen}
        self.outcomes = self.monitor.step(inputs, at=self._step)
        self._history.append(inputs)
        found = {self.norms: _by_violator(self.outcomes)}
        incidents = []
        try:
            for name in dict.fromkeys([*self._acts, *found[self.norms]]):
                believe = partial(self._believe, name, found, misread.get(name, {}))
                watching = seen[name] if name in seen else self._witnesses_of(name)
                actor, truth = self._agent(name), found[self.norms].get(name, ())
                incidents.append(
                    self._settle(actor, truth, believe, self._acts.get(name), watching)
                )
        finally:  # the monitor has taken the step, whatever a witness may raise
            self._acts, self._scenes, self._changes = defaultdict(list), {}, []
            self._step += 1
        self.compliance = self.ledger.rates(len(self.ledger) - len(incidents))[0]
        return incidents

    def settle(
        self, actor: Agent, violations: Violations, believe: Believe, about: Any = None
    ) -> Incident:
        """Settle conduct at once, in a model that judges situations and has no use for `step`.

        Args:
            actor: Whose conduct it is.
            violations: What it truly violated.
            believe: Gives the violations that a witness sees in it.
            about: Anything that describes it, for the ledger.
        """
        self._step = self.model.steps
        return self._settle(actor, violations, believe, about, self.witnesses(actor))

    def _settle(
        self,
        actor: Agent,
        truth: Violations,
        believe: Believe,
        about: Any,
        watching: Iterable[Agent],
    ) -> Incident:
        testimonies, accusers = [], {}
        for witness in watching:
            believed = believe(witness)
            accused = bool(believed and getattr(witness, "speaks_up", bool)(believed))
            testimonies.append(Testimony(witness, believed, accused))
            if accused:
                accusers[witness] = believed
        sanctioned: Violations = ()
        sanctioners = 0
        for by, violations in self.sanctioning(accusers, believe):
            sanctioned, sanctioners = sanctioned + violations, sanctioners + len(by)
        penalty = severity(sanctioned) if sanctioned else 0.0
        if truth:
            self._due = _ENFORCEMENT_MEMORY * self._due + severity(truth)
            self._imposed = _ENFORCEMENT_MEMORY * self._imposed + penalty
        incident = Incident(
            self._step, actor, about, truth, testimonies, sanctioned, sanctioners, penalty
        )
        self.ledger.append(incident)
        if self.reputation:
            self.reputation.update(actor, testimonies)
        return incident

    def _term(self, written: TermLike) -> Term:
        name, *arguments = as_term(written)
        return self.norms.vocabulary.checked((name, *map(self._named, arguments)))

    def _named(self, value: Any) -> Any:
        if not isinstance(value, mesa.Agent):
            return value
        self._agents[name := checked_argument(self._name(value))] = value
        return name

    def _agent(self, name: Any) -> Any:
        """The agent of a name or, if the model has none, the name."""
        if name not in self._agents:
            self._agents.update({self._name(agent): agent for agent in self.model.agents})
        return self._agents.get(name, name)

    def _witnesses_of(self, name: Any) -> list[Agent]:
        actor = self._agent(name)
        return list(self.witnesses(actor)) if actor in self.model.agents else []

    def _outlook(self, witness: Agent) -> tuple[Perceiver | None, Norms]:
        perceiver, norms = getattr(witness, "perceiver", None), getattr(witness, "norms", None)
        if not isinstance(perceiver, Perceiver | None) or not isinstance(norms, Norms | None):
            raise NormasError(
                f"agent {self._name(witness)}: its perceiver must come from normas.perceiver, "
                "and its norms from normas.load"
            )
        return perceiver, norms or self.norms

    def _caught_up(self, norms: Norms) -> Timeline:
        """A rule set's timeline, standing just before this step."""
        if norms == self.norms:
            return self._timeline
        if norms not in self._others:
            self._others[norms] = Timeline(norms)
        timeline = self._others[norms]
        for step in range(max(1, timeline.monitor.next_step), self._step):
            timeline.step(self._history[step - 1], step)
        return timeline

    def _misreadings(self, name: Any, watching: list[Agent]) -> dict[Any, Violations]:
        """Beliefs that rest on an error. Witnesses who share a perceiver and norms share it."""
        beliefs: dict[Any, Violations] = {}
        judges = [*watching, getattr(self.sanctioning, "agent", None)]
        for perceiver, norms in dict.fromkeys(map(self._outlook, judges)):
            if perceiver is None or name in self._scenes:
                continue
            timeline = self._caught_up(norms)
            acts = list(filter(timeline.understands, self._acts[name]))
            seen = timeline.misreading(oracle_of(perceiver), name, acts, self.model.random)
            if seen is not None:
                stopped = {event[1] for event in seen if is_change(event)}
                state = [e for e in self._changes if not (is_change(e) and e[1] in stopped)]
                events = [*filter(timeline.understands, state), *seen]
                outcomes = timeline.monitor.what_if(events, at=self._step)
                beliefs[perceiver, norms] = _by_violator(outcomes, self._step).get(name, ())
        return beliefs

    def _believe(
        self,
        name: Any,
        found: dict[Norms, dict[Any, Violations]],
        misread: dict[Any, Violations],
        witness: Agent,
    ) -> Violations:
        perceiver, norms = self._outlook(witness)
        if perceiver is not None and name in self._scenes:
            return self._readings.of(perceiver, norms, self._scenes[name])
        if (perceiver, norms) in misread:
            return misread[perceiver, norms]
        if norms not in found:
            outcomes = self._caught_up(norms).step(self._history[-1], self._step)
            found[norms] = _by_violator(outcomes, self._step)
        return found[norms].get(name, ())


def _is_violation(outcome: Outcome, step: int | None) -> bool:
    return outcome.kind == "violated" and step in (None, outcome.step)


def _by_violator(outcomes: Iterable[Outcome], step: int | None = None) -> dict[Any, Violations]:
    found: dict[Any, Violations] = defaultdict(tuple)
    for outcome in outcomes:
        if _is_violation(outcome, step):
            found[outcome.agent] += (outcome,)
    return found
