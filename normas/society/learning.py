"""Learning from payoffs alone."""

import math
from dataclasses import dataclass
from random import Random


@dataclass(slots=True)
class Choice:
    """Whether to do something or to refrain, with a running mean of what each has paid."""

    doing: float = 0.0
    refraining: float = 0.0

    def inclination(self, temperature: float) -> float:
        """The softmax probability of doing it."""
        return (1 + math.tanh((self.doing - self.refraining) / temperature / 2)) / 2

    def decide(self, random: Random, temperature: float, exploration: float) -> bool:
        """Choose by inclination, or now and then by a coin, so that a changed world is noticed."""
        chance = (1 - exploration) * self.inclination(temperature) + exploration / 2
        return random.random() < chance

    def learn(self, did: bool, payoff: float, rate: float) -> None:
        """Move the chosen option's value toward what it paid."""
        if did:
            self.doing += rate * (payoff - self.doing)
        else:
            self.refraining += rate * (payoff - self.refraining)

    def learn_more(self, did: bool, payoff: float, rate: float) -> None:
        """Add a payoff that came late, as if it had been part of the last one."""
        if did:
            self.doing += rate * payoff
        else:
            self.refraining += rate * payoff
