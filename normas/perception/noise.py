"""The one model of observer error."""

from dataclasses import dataclass
from decimal import Decimal
from random import Random


@dataclass(frozen=True)
class Noise:
    """What is so is missed at one rate, and what is not so is affirmed at another.

    A number is read with a normal error, whose standard deviation is the `spread`.
    """

    miss: float = 0.0
    false_alarm: float = 0.0
    spread: float = 0.0

    @property
    def is_perfect(self) -> bool:
        """Whether it never errs."""
        return not (self.miss or self.false_alarm or self.spread)

    def misread(self, number: float, random: Random) -> float:
        """What a number is taken for, with as many decimals as it has."""
        if not self.spread:
            return number
        decimals = max(0, -int(Decimal(str(number)).normalize().as_tuple().exponent))
        taken = round(number + random.gauss(0, self.spread), decimals)
        return int(taken) if taken == int(taken) else taken

    def rate(self, truth: bool) -> float:
        """The chance of being wrong about a claim with this truth."""
        return self.miss if truth else self.false_alarm

    def affirms(self, truth: bool, draw: float) -> bool:
        """Whether an observer takes the claim to be so, given a uniform draw from 0 to 1."""
        return truth != (draw < self.rate(truth))
