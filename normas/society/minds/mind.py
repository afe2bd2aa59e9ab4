"""The protocol of a mind: it chooses among options, and may learn from what followed."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias, TypeVar

from normas.errors import NormasError
from normas.norms.vocabulary import TermLike
from normas.society.deciding.prospects import Prospect
from normas.society.deciding.questions import _listed
from normas.society.incidents import Incident
from normas.society.institution import Institution
from normas.society.witnesses import Agent

Option: TypeAlias = TermLike | None
Gain: TypeAlias = Callable[[Agent, Any], float]
F = TypeVar("F")


class Mind(ABC):
    """A way to choose. One mind may serve many agents, and keeps their memories apart.

    A subclass writes `decide`, and `learn` if it has a memory.

    Args:
        law: The institution under which the agents act.

    Raises:
        NormasError: It is no institution.

    Example:
        >>> import mesa, normas
        >>> class Hasty(normas.Mind):
        ...     def decide(self, options):
        ...         return {agent: own[0] for agent, own in options.items()}
        >>> law = normas.Institution(mesa.Model(rng=1), "commons")
        >>> Hasty(law).choose("ann", [("harvest", "ann", 8), None])
        ('harvest', 'ann', 8)
    """

    def __init__(self, law: Institution) -> None:
        if not isinstance(law, Institution):
            raise NormasError(f"a mind needs an Institution, not {law!r:.40}")
        self.law = law

    def choose(self, agent: Agent, options: Iterable[Option]) -> Option:
        """One of an agent's options, each an act or None for doing nothing. It is not yet done.

        Raises:
            NormasError: There is no option, or one that has to be weighed is no act of the rules.
        """
        return self.choose_all({agent: options})[agent]

    def choose_all(self, options: Mapping[Agent, Iterable[Option]]) -> dict[Agent, Option]:
        """As `choose`, for agents who decide at the same time. It is quicker than one by one."""
        listed = {agent: _listed(own, "options") for agent, own in options.items()}
        for agent, own in listed.items():
            if not own:
                raise NormasError(
                    f"agent {self.law.name_of(agent)} has no option; None stands for doing nothing"
                )
        return self.decide(listed)

    @abstractmethod
    def decide(self, options: Mapping[Agent, Sequence[Option]]) -> dict[Agent, Option]:
        """Each agent's choice. Each has at least one option."""

    def learn(self, incidents: Iterable[Incident]) -> None:  # noqa: B027
        """Take in what `Institution.step` has just returned. Call it after every step."""

    def failure_notice(self) -> str | None:
        """What a result must say first if some of a model's answers failed."""
        return None


def least_violating(prospects: Sequence[Prospect]) -> list[Prospect]:
    """The prospects with no violation or, in a dilemma, those with the fewest."""
    fewest = min(len(prospect.violations) for prospect in prospects)
    return [prospect for prospect in prospects if len(prospect.violations) == fewest]


def as_function(name: str, value: F) -> F:
    """Return a setting that can be called, or raise."""
    if not callable(value):
        raise NormasError(f"{name} must be a function, not {value!r:.40}")
    return value


def in_range(name: str, value: float, most: float = math.inf) -> float:
    """Return a setting that is a number from 0 to `most`, or raise."""
    if not isinstance(value, Real) or not 0 <= float(value) <= most or math.isinf(value):
        span = "from 0 up" if math.isinf(most) else f"from 0 to {most}"
        raise NormasError(f"{name} must be a number {span}, not {value!r:.40}")
    return float(value)
