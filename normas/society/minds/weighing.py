"""Minds that ask the institution what would follow. Of equally good options, the first is taken."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from normas.society.agents import Agent
from normas.society.deciding.prospects import Prospect
from normas.society.institution import Institution
from normas.society.minds.mind import Gain, Mind, Option, as_function, in_range, least_violating


class CompliantMind(Mind):
    """Takes the best option that violates no norm. In a dilemma, it violates as few as it can.

    Args:
        law: The institution.
        gain: Called with an agent and an option, gives what that is worth to the agent.
        horizon: How many later steps to look at. It supposes that the agent does nothing in them.

    Examples:
        >>> import mesa, normas
        >>> law = normas.Institution(mesa.Model(rng=1), "commons")
        >>> mind = normas.CompliantMind(law, gain=lambda agent, act: act[2])
        >>> mind.choose("ann", [("harvest", "ann", tons) for tons in (2, 4, 8)])
        ('harvest', 'ann', 4)
    """

    def __init__(self, law: Institution, gain: Gain, *, horizon: int = 0) -> None:
        super().__init__(law)
        self.gain, self.horizon = as_function("gain", gain), horizon

    def decide(self, options: Mapping[Any, Sequence[Option]]) -> dict[Any, Option]:
        """Each agent's best lawful option."""
        chosen = {}
        for agent, prospects in self.law.weigh_all(options, horizon=self.horizon).items():
            lawful = [prospect.option for prospect in least_violating(prospects)]
            chosen[agent] = max(lawful, key=partial(self.gain, agent))
        return chosen


class CalculatingMind(Mind):
    """Takes the option whose gain most exceeds the sanction that it expects.

    Args:
        law: The institution.
        gain: Called with an agent and an option, gives what that is worth to the agent.
        weight: What a unit of sanction costs, in units of gain.
        horizon: How many later steps to look at. It supposes that the agent does nothing in them.

    Raises:
        NormasError: The weight is negative.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob = mesa.Agent.create_agents(model, 2)
        >>> law = normas.Institution(model, "commons")
        >>> catches = [("harvest", ann, tons) for tons in (4, 8)]
        >>> for weight in (1, 10):
        ...     mind = normas.CalculatingMind(law, lambda agent, act: act[2], weight=weight)
        ...     print(mind.choose(ann, catches)[2])
        8
        4
    """

    def __init__(
        self, law: Institution, gain: Gain, *, weight: float = 1.0, horizon: int = 0
    ) -> None:
        super().__init__(law)
        self.gain, self.horizon = as_function("gain", gain), horizon
        self.weight = in_range("weight", weight)

    def decide(self, options: Mapping[Any, Sequence[Option]]) -> dict[Any, Option]:
        """Each agent's option of the highest net gain."""
        return {
            agent: max(prospects, key=partial(self._rank, agent)).option
            for agent, prospects in self.law.weigh_all(options, horizon=self.horizon).items()
        }

    def _rank(self, agent: Agent, prospect: Prospect) -> Any:
        return self._net_gain(agent, prospect)

    def _net_gain(self, agent: Agent, prospect: Prospect) -> float:
        return self.gain(agent, prospect.option) - self.weight * prospect.expected_sanction


class PlanningMind(Mind):
    """Finds the best sequence of its options over the coming steps, and takes the first of them.

    Args:
        law: The institution.
        gain: Called with an agent and an option, gives what that is worth to the agent.
        weight: What a unit of sanction costs, in units of gain.
        horizon: How many later steps it plans. It supposes that it has the same options in them.

    Raises:
        NormasError: The weight is negative.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob = mesa.Agent.create_agents(model, 2)
        >>> law = normas.Institution(model, normas.Norms.from_text('''
        ...     action(borrow(Who), "{Who} borrowed."). action(repay(Who), "{Who} repaid.").
        ...     norm(debt, obliged(repay(A)), [on(borrow(A)), within(1), sanction(fine(9))]).'''))
        >>> worth = {("borrow", ann): 3, ("repay", ann): -1, None: 0}
        >>> mind = normas.PlanningMind(law, lambda agent, act: worth[act], horizon=1)
        >>> law.act(("borrow", ann))
        >>> _ = law.step()
        >>> mind.choose(ann, worth)[0]
        'repay'
    """

    def __init__(
        self, law: Institution, gain: Gain, *, weight: float = 1.0, horizon: int = 3
    ) -> None:
        super().__init__(law)
        self.gain, self.horizon = as_function("gain", gain), horizon
        self.weight = in_range("weight", weight)

    def decide(self, options: Mapping[Any, Sequence[Option]]) -> dict[Any, Option]:
        """The first move of each agent's plan."""
        return {agent: self._first_move(agent, moves) for agent, moves in options.items()}

    def _first_move(self, agent: Agent, moves: Sequence[Option]) -> Option:
        if not self.weight:
            return max(moves, key=partial(self.gain, agent))

        def in_units_of_sanction(move: Option) -> float:
            return self.gain(agent, move) / self.weight

        plan: list[Option] = self.law.plan(agent, moves, self.horizon, in_units_of_sanction)
        return plan[0]
