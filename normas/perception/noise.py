"""The one model of observer error."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Noise:
    """What is so is missed at one rate, and what is not so is affirmed at another."""

    miss: float = 0.0
    false_alarm: float = 0.0

    def rate(self, truth: bool) -> float:
        """The chance of being wrong about a claim with this truth."""
        return self.miss if truth else self.false_alarm

    def affirms(self, truth: bool, draw: float) -> bool:
        """Whether an observer takes the claim to be so, given a uniform draw from 0 to 1."""
        return truth != (draw < self.rate(truth))
