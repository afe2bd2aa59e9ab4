"""Sen and Airiau's rules of the road: a convention arises from learning in random pairs."""

from typing import Any, Literal

import mesa
from pydantic import Field

from normas.models.parameters import Parameters
from normas.models.simulation import CONVERGENCE_SPANS, Simulation, convergence

# A driver's payoff, by its own action and the other's: left or right, and go or yield.
_PAYOFFS = {"coordination": ((4, -1), (-1, 4)), "intersection": ((-1, 3), (2, 1))}
# What each convention has the row driver and the column driver do.
_CONVENTIONS = {
    "coordination": {(0, 0): "left", (1, 1): "right"},
    "intersection": {(0, 1): "row_goes", (1, 0): "column_goes"},
}


class SocialLearningParameters(Parameters):
    """What can be set in social learning.

    Attributes:
        game: In `coordination`, taking the same side pays 4, and otherwise -1. In `intersection`,
            going past one who yields pays 3, yielding to one who goes 2, both yielding 1, and a
            crash -1.
        agents: The size of the population, an even number.
        iterations: The most that a run lasts.
        learning_rate: How far the value of an action moves toward what it has just paid.
        exploration: The chance that an agent tries an action at random.
        explore: Whether that may be `any` action, or only the one that it does not prefer.
        initial_value: The value of each action at the start.
        threshold: The share of agents who must prefer one convention in both roles, for a run to
            have converged.
        until: Whether to stop at that point.
    """

    game: Literal["coordination", "intersection"] = "coordination"
    agents: int = Field(200, ge=2, le=1_000_000, multiple_of=2)
    iterations: int = Field(1_000, ge=1, le=10_000_000)
    learning_rate: float = Field(0.1, gt=0, le=1)
    exploration: float = Field(0.1, ge=0, le=1)
    explore: Literal["any", "other"] = "any"
    initial_value: float = 0.0
    threshold: float = Field(0.9, gt=0.5, le=1)
    until: Literal["converged", "end"] = "converged"


class Driver(mesa.Agent):  # type: ignore[misc]
    """Learns the value of each action in each of the two roles."""

    def __init__(self, model: "SocialLearning") -> None:
        super().__init__(model)
        self.values = [[model.parameters.initial_value] * 2 for _ in range(2)]
        self.preferred: list[int | None] = [None, None]

    def choose(self, role: int, exploration: float, explore: str) -> int:
        """The better action, or now and then another. A tie is broken by a coin."""
        best, draw = self.preferred[role], self.model.random.random
        exploring = draw() < exploration
        if best is None or (exploring and explore == "any"):
            return int(draw() < 0.5)
        return 1 - best if exploring else best

    def learn(self, role: int, action: int, payoff: float, rate: float) -> None:
        """Move the action's value toward what it paid."""
        values = self.values[role]
        values[action] += rate * (payoff - values[action])
        self.preferred[role] = None if values[0] == values[1] else int(values[1] > values[0])


class SocialLearning(Simulation[SocialLearningParameters]):
    """Everyone is paired in each step, with random roles.

    Args:
        seed: The same seed gives the same run, and by default one is drawn.
        rng: Mesa's name for the seed.
        **parameters: Those of `SocialLearningParameters`.

    Raises:
        NormasError: A parameter is refused.

    Examples:
        >>> import normas
        >>> normas.SocialLearning(seed=0, agents=20).run().summary()["converged"]
        True
    """

    name = "social_learning"
    measures = ("consensus", "payoff")
    meanings = {
        "consensus": "the share of agents who follow the leading convention",
        "payoff": "what an agent earned in a step, on average",
        "time": "steps until a convention reached the threshold",
        "converged": "whether the population came to agree",
    }
    spans = CONVERGENCE_SPANS
    parameter_class = SocialLearningParameters

    def __init__(self, *, seed: int | None = None, rng: Any = None, **parameters: Any) -> None:
        super().__init__(seed, rng, parameters)
        self.drivers = [Driver(self) for _ in range(self.parameters.agents)]
        self.consensus, self.payoff = 0.0, float("nan")
        self.convention: str | None = None
        self._converged_at: int | None = None
        self.datacollector.collect(self)

    def step(self) -> None:
        """Play one game in each pair."""
        road, total = self.parameters, 0
        payoffs, rate = _PAYOFFS[road.game], road.learning_rate
        exploration, explore = road.exploration, road.explore
        order = map(self.drivers.__getitem__, self.rng.permutation(road.agents).tolist())
        for row, column in zip(order, order, strict=True):
            first, second = (
                row.choose(0, exploration, explore),
                column.choose(1, exploration, explore),
            )
            row.learn(0, first, payoffs[first][second], rate)
            column.learn(1, second, payoffs[second][first], rate)
            total += payoffs[first][second] + payoffs[second][first]
        self.payoff = total / road.agents

        preferences = [driver.preferred for driver in self.drivers]
        followers = {n: preferences.count([*c]) for c, n in _CONVENTIONS[road.game].items()}
        leading = max(followers, key=followers.__getitem__)
        self.consensus = followers[leading] / road.agents
        if self._converged_at is None and self.consensus >= road.threshold:
            self._converged_at, self.convention = self.steps, leading
        self.datacollector.collect(self)
        done = road.until == "converged" and self._converged_at is not None
        self.running = not done and self.steps < road.iterations

    def summary(self) -> dict[str, Any]:
        """The last measures, the first convention to reach the threshold, and when it did."""
        figures = super().summary() | {"convention": self.convention}
        return figures | convergence(self._converged_at, self.steps)
