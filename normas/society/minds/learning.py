"""A mind that knows nothing of the norms, and learns what each option costs by paying for it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from random import Random
from typing import Any

import mesa

from normas.norms.vocabulary import as_term
from normas.society.agents import Agent
from normas.society.incidents import Incident
from normas.society.institution import Institution
from normas.society.minds.mind import Gain, Mind, Option, as_function, in_range


def _whoever_is_in_it(_agent: Agent, option: Option) -> Hashable:
    if option is None:
        return None
    return tuple(part for part in as_term(option) if not isinstance(part, mesa.Agent))


class LearningMind(Mind):
    """Takes the option whose gain most exceeds what such options have lately cost the agent.

    An untried option is thought to cost nothing. A penalty counts against all that the agent
    chose in the step in which it was paid.

    Args:
        law: The institution. Its rules are never consulted.
        gain: Called with an agent and an option, gives what that is worth to the agent.
        weight: What a unit of sanction costs, in units of gain.
        rate: How far a cost moves toward each new penalty, from 0 to 1.
        exploration: The chance of trying an option at random.
        kind: Called with an agent and an option, gives what the lesson is filed under. By default,
            the act without its Mesa agents. Add a circumstance, and lessons depend on that too.

    Attributes:
        costs: For each agent, the running average of the penalties for each kind of option.

    Raises:
        NormasError: A number is out of its range.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob = mesa.Agent.create_agents(model, 2)
        >>> law = normas.Institution(model, "commons")
        >>> mind = normas.LearningMind(law, lambda agent, act: act[2], weight=5, exploration=0)
        >>> catches = []
        >>> for season in range(5):
        ...     law.act(act := mind.choose(ann, [("harvest", ann, 4), ("harvest", ann, 8)]))
        ...     mind.learn(law.step())
        ...     catches.append(act[2])
        >>> catches
        [8, 8, 8, 4, 4]
    """

    def __init__(
        self,
        law: Institution,
        gain: Gain,
        *,
        weight: float = 1.0,
        rate: float = 0.2,
        exploration: float = 0.05,
        kind: Callable[[Any, Any], Hashable] = _whoever_is_in_it,
    ) -> None:
        super().__init__(law)
        self.gain, self.kind = as_function("gain", gain), as_function("kind", kind)
        self.weight, self.rate = in_range("weight", weight), in_range("rate", rate, 1)
        self.exploration = in_range("exploration", exploration, 1)
        self.costs: dict[Any, dict[Hashable, float]] = defaultdict(dict)
        self._tried: list[tuple[Agent, Hashable]] = []

    def decide(self, options: Mapping[Any, Sequence[Option]]) -> dict[Any, Option]:
        """Each agent's best option by its experience, or now and then any option."""
        chosen = {agent: self._choice(agent, own) for agent, own in options.items()}
        self._tried += [(agent, self.kind(agent, option)) for agent, option in chosen.items()]
        return chosen

    def _choice(self, agent: Agent, options: Sequence[Option]) -> Option:
        def net_gain(option: Option) -> float:
            cost = self.costs[agent].get(self.kind(agent, option), 0.0)
            return self.gain(agent, option) - self.weight * cost

        random: Random = self.law.model.random
        if random.random() < self.exploration:
            return random.choice(options)
        return max(options, key=net_gain)

    def learn(self, incidents: Iterable[Incident]) -> None:
        """Move the cost of each choice since the last call toward what its agent paid."""
        paid: dict[Any, float] = defaultdict(float)
        for incident in incidents:
            paid[self.law.name_of(incident.actor)] += incident.penalty
        for agent, kind in self._tried:
            cost = self.costs[agent].get(kind, 0.0)
            self.costs[agent][kind] = cost + self.rate * (paid[self.law.name_of(agent)] - cost)
        self._tried = []
