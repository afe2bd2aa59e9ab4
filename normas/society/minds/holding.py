"""Minds that come to hold a norm, and then keep it with no sanction to fear."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from normas.errors import NormasError
from normas.norms.clauses import subterms
from normas.norms.outcome import Outcome
from normas.society.agents import Agent, own_norms
from normas.society.conduct import NOTHING
from normas.society.deciding.prospects import Prospect
from normas.society.incidents import Incident, Testimony
from normas.society.institution import Institution
from normas.society.minds.mind import Gain, as_function, in_range
from normas.society.minds.weighing import CalculatingMind


class ByAgent(dict[Any, Any]):
    """A value for each agent, made when it is first asked for. A name will do for the agent."""

    def __init__(self, law: Institution, first: Callable[[], Any]) -> None:
        self._law, self._first = law, first

    def __getitem__(self, agent: Agent) -> Any:
        name = self._law.name_of(agent)
        if name not in self:
            super().__setitem__(name, self._first())
        return super().__getitem__(name)

    def __setitem__(self, agent: Agent, value: Any) -> None:
        # While it is being unpickled, its keys are names already.
        super().__setitem__(self._law.name_of(agent) if hasattr(agent, "model") else agent, value)


class Sighting(NamedTuple):
    """A witness saw another agent keep a norm, or break it."""

    witness: Agent
    norm: str
    is_kept: bool


class _WitnessingMind(CalculatingMind):
    """Learns from what each agent believes that it saw, and from the sanctions that it gets."""

    def __init__(
        self, law: Institution, gain: Gain, weight: float, horizon: int, rate: float, prior: float
    ) -> None:
        super().__init__(law, gain, weight=weight, horizon=horizon)
        self.rate, self.prior = in_range("rate", rate, 1), in_range("prior", prior, 1)

    def _shares(self) -> ByAgent:
        return ByAgent(self.law, partial(defaultdict, partial(float, self.prior)))

    def _move(self, shares: dict[str, float], norm: str, toward: float, weight: float = 1) -> None:
        shares[norm] += self.rate * weight * (toward - shares[norm])

    def learn(self, incidents: Iterable[Incident]) -> None:
        """Take in each incident, for those who saw it and for its actor."""
        for incident in incidents:
            for testimony in incident.testimonies:
                for sighting in self._sightings(testimony):
                    self._see(sighting, incident)
            self._undergo(incident)

    def _sightings(self, testimony: Testimony) -> Iterator[Sighting]:
        """Any conduct that breaks no prohibition keeps it. A duty is kept by doing what it asks."""
        broken = {each.norm for each in testimony.believed}
        if not broken and testimony.belief.account is NOTHING:
            return
        norms = own_norms(testimony.witness) or self.law.norms
        done = {event.name for event in testimony.events}
        for name in norms.compiled.breachable:
            norm = norms.compiled.norms[name]
            could_keep = bool(done) if norm.modality == "forbidden" else norm.content.name in done
            if name in broken or could_keep:
                yield Sighting(testimony.witness, name, name not in broken)

    @abstractmethod
    def _see(self, sighting: Sighting, incident: Incident) -> None: ...

    @abstractmethod
    def _undergo(self, incident: Incident) -> None: ...


class ExpectationMind(_WitnessingMind):
    """Keeps a norm if it expects enough others to keep it, and to think that it ought to.

    This follows Bicchieri's account of social norms. The empirical expectation is the share of the
    conduct lately seen that kept the norm. The normative one is the share of other witnesses who
    spoke up at the violations lately seen, the agent's own included. Call `learn` after each step.

    Args:
        law: The institution.
        gain: Called with an agent and an option, gives what that is worth to the agent.
        thresholds: Each agent draws its two thresholds from this range, evenly.
        prior: Both expectations, before it has seen anything.
        rate: How far an expectation moves toward each new sighting, from 0 to 1.
        weight: What a unit of expected sanction costs, in units of gain. By default, nothing.
        horizon: How many later steps to look at. It supposes that the agent does nothing in them.

    Attributes:
        empirical: For each agent and each norm, a share: `mind.empirical[agent]["quota"]`.
        normative: Likewise.
        thresholds: For each agent, what the first and the second must reach. They can be set.

    Raises:
        NormasError: A number is out of its range.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob = mesa.Agent.create_agents(model, 2)
        >>> law = normas.Institution(model, "commons")
        >>> mind = normas.ExpectationMind(law, lambda agent, act: act[2], thresholds=(0.4, 0.4))
        >>> catches = [("harvest", ann, 4), ("harvest", ann, 8)]
        >>> mind.choose(ann, catches)[2]
        4
        >>> for season in range(3):  # Ann sees Bob take too much
        ...     law.act(("harvest", bob, 8))
        ...     mind.learn(law.step())
        >>> round(mind.empirical[ann]["keep_to_quota"], 2), mind.choose(ann, catches)[2]
        (0.36, 8)
    """

    def __init__(
        self,
        law: Institution,
        gain: Gain,
        *,
        thresholds: tuple[float, float] = (0.0, 1.0),
        prior: float = 0.5,
        rate: float = 0.1,
        weight: float = 0.0,
        horizon: int = 0,
    ) -> None:
        super().__init__(law, gain, weight, horizon, rate, prior)
        if not isinstance(thresholds, tuple | list) or len(thresholds) != 2:
            raise NormasError(f"thresholds are a range such as (0.2, 0.8), not {thresholds!r:.40}")
        self._range = [in_range("a threshold", each, 1) for each in thresholds]
        self.empirical, self.normative = self._shares(), self._shares()
        self.thresholds = ByAgent(law, self._drawn_thresholds)

    def _drawn_thresholds(self) -> tuple[float, float]:
        random = self.law.model.random
        return random.uniform(*self._range), random.uniform(*self._range)

    def holds(self, agent: Agent, norm: str) -> bool:
        """Say whether an agent now holds a norm. A model may have it speak up only then.

        Args:
            agent: Or its name.
            norm: The norm's id.

        Returns:
            Whether both of its expectations reach their thresholds.

        Examples:
            >>> import mesa, normas
            >>> law = normas.Institution(mesa.Model(rng=1), "commons")
            >>> mind = normas.ExpectationMind(law, lambda agent, act: 0)
            >>> mind.thresholds["ann"] = (0.2, 0.9)
            >>> mind.holds("ann", "keep_to_quota")
            False
        """
        empirical, normative = self.thresholds[agent]
        expects_enough = self.empirical[agent][norm] >= empirical
        return bool(expects_enough and self.normative[agent][norm] >= normative)

    def _rank(self, agent: Agent, prospect: Prospect) -> tuple[float, float]:
        held = sum(self.holds(agent, each.norm) for each in prospect.violations)
        return -held, self._net_gain(agent, prospect)

    def _see(self, sighting: Sighting, incident: Incident) -> None:
        witness, norm, is_kept = sighting
        self._move(self.empirical[witness], norm, float(is_kept))
        if not is_kept:
            others = [each for each in incident.testimonies if each.witness is not witness]
            self._hear(witness, norm, others)

    def _undergo(self, incident: Incident) -> None:
        for norm in dict.fromkeys(each.norm for each in incident.violations):
            self._hear(incident.actor, norm, incident.testimonies)

    def _hear(self, agent: Agent, norm: str, testimonies: Iterable[Testimony]) -> None:
        accusing = [each.accused for each in testimonies]
        if accusing:
            self._move(self.normative[agent], norm, sum(accusing) / len(accusing))


def _names_its_norm(violation: Outcome) -> bool:
    return violation.norm in subterms(list(violation.sanctions))


class SalienceMind(_WitnessingMind):
    """Weighs a norm by its salience, which follows the compliance and the sanctions that it sees.

    This follows EMIL-A, of Conte, Andrighetto and Campennì. Salience is from 0 to 1. Each cue moves
    it up or down, by the rate times the cue's weight. That formula and the weights are ours.
    Call `learn` after each step.

    Args:
        law: The institution.
        gain: Called with an agent and an option, gives what that is worth to the agent.
        guilt: What it costs to violate a norm of full salience, in units of gain.
        cues: Other weights, from 0 to 1, for `kept` (0.3), `unpunished` (1), `fined` (0.5) and
            `told`: a sanction that names its norm (1).
        names_norm: Says whether a violation's sanction does. By default it does if the norm's id
            is in it, as in `rebuke(quota)`.
        prior: The salience of a norm before it has seen anything.
        rate: How far a cue of weight 1 moves it, from 0 to 1.
        weight: What a unit of expected sanction costs, in units of gain. By default, nothing.
        horizon: How many later steps to look at. It supposes that the agent does nothing in them.

    Attributes:
        salience: For each agent and each norm: `mind.salience[agent]["quota"]`.

    Raises:
        NormasError: A number is out of its range, or a cue is unknown.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob = mesa.Agent.create_agents(model, 2)
        >>> law = normas.Institution(model, "commons")
        >>> mind = normas.SalienceMind(law, lambda agent, act: act[2], guilt=7)
        >>> catches = [("harvest", ann, 4), ("harvest", ann, 8)]
        >>> mind.choose(ann, catches)[2]
        8
        >>> for season in range(5):  # Ann sees Bob fined
        ...     law.act(("harvest", bob, 8))
        ...     mind.learn(law.step())
        >>> round(mind.salience[ann]["keep_to_quota"], 2), mind.choose(ann, catches)[2]
        (0.61, 4)
    """

    def __init__(
        self,
        law: Institution,
        gain: Gain,
        *,
        guilt: float = 1.0,
        cues: dict[str, float] | None = None,
        names_norm: Callable[[Outcome], bool] = _names_its_norm,
        prior: float = 0.5,
        rate: float = 0.1,
        weight: float = 0.0,
        horizon: int = 0,
    ) -> None:
        super().__init__(law, gain, weight, horizon, rate, prior)
        self.guilt = in_range("guilt", guilt)
        self.names_norm = as_function("names_norm", names_norm)
        self.cues = {"kept": 0.3, "unpunished": 1.0, "fined": 0.5, "told": 1.0}
        for cue, value in (cues or {}).items():
            if cue not in self.cues:
                raise NormasError(f"a cue is one of {', '.join(self.cues)}, and not {cue}")
            self.cues[cue] = in_range(cue, value, 1)
        self.salience = self._shares()

    def _rank(self, agent: Agent, prospect: Prospect) -> float:
        salience = sum(self.salience[agent][each.norm] for each in prospect.violations)
        return float(self._net_gain(agent, prospect) - self.guilt * salience)

    def _see(self, sighting: Sighting, incident: Incident) -> None:
        witness, norm, is_kept = sighting
        if any(each.norm == norm for each in incident.sanctioned):
            self._feel_sanction(witness, norm, incident)
        elif is_kept:
            self._move(self.salience[witness], norm, 1, self.cues["kept"])
        elif not incident.sanctioners:
            self._move(self.salience[witness], norm, 0, self.cues["unpunished"])
        else:  # it takes the sanction to be for what it saw, whatever others call that norm
            self._move(self.salience[witness], norm, 1, self.cues["fined"])

    def _undergo(self, incident: Incident) -> None:
        for norm in dict.fromkeys(each.norm for each in incident.sanctioned):
            self._feel_sanction(incident.actor, norm, incident)

    def _feel_sanction(self, agent: Agent, norm: str, incident: Incident) -> None:
        is_told = any(self.names_norm(each) for each in incident.sanctioned if each.norm == norm)
        self._move(self.salience[agent], norm, 1, self.cues["told" if is_told else "fined"])
