"""The protocol of a mind: it chooses among options, and may learn from what followed."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeAlias, TypeVar

from normas.errors import NormasError
from normas.norms.vocabulary import TermLike
from normas.society.agents import Agent
from normas.society.deciding.adviser import as_listed
from normas.society.deciding.prospects import Prospect
from normas.society.incidents import Incident
from normas.society.institution import Institution

Option: TypeAlias = TermLike | None
Gain: TypeAlias = Callable[[Any, Any], float]
F = TypeVar("F")


class Mind(ABC):
    """A way to choose. One mind may serve many agents, and keeps their memories apart.

    A subclass writes `decide`, and `learn` if it has a memory.

    Args:
        law: The institution under which the agents act.

    Raises:
        NormasError: It is no institution.

    Examples:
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
        """Choose one of an agent's options. Pass it to `Institution.act` to have it done.

        Args:
            agent: Who chooses.
            options: Each is an act, or None for doing nothing.

        Returns:
            One of the options.

        Raises:
            NormasError: There is no option, or one that has to be weighed is no act of the rules.
        """
        return self.choose_all({agent: options})[agent]

    def choose_all(self, options: Mapping[Any, Iterable[Option]]) -> dict[Any, Option]:
        """As `choose`, for agents who decide at the same time. It is quicker than one by one.

        Args:
            options: The options of each agent.

        Returns:
            Each agent's choice.

        Raises:
            NormasError: As for `choose`.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> ann, bob = mesa.Agent.create_agents(model, 2)
            >>> law = normas.Institution(model, "everyday")
            >>> mind = normas.CompliantMind(law, gain=lambda agent, act: 0)
            >>> chosen = mind.choose_all({ann: [("litter", ann), ("use_bin", ann)]})
            >>> chosen[ann][0]
            'use_bin'
            >>> law.act(chosen[ann])
            >>> mind.learn(law.step())
            >>> mind.decide({bob: [None]})[bob], mind.failure_notice()
            (None, None)
        """
        listed = {agent: as_listed(own, "options") for agent, own in options.items()}
        for agent, own in listed.items():
            if not own:
                raise NormasError(
                    f"agent {self.law.name_of(agent)} has no option; None stands for doing nothing"
                )
        return self.decide(listed)

    @abstractmethod
    def decide(self, options: Mapping[Any, Sequence[Option]]) -> dict[Any, Option]:
        """Make the choices. This is the one method that a mind of your own must define.

        Args:
            options: The options of each agent. Each has at least one.

        Returns:
            Each agent's choice.
        """

    def learn(self, incidents: Iterable[Incident]) -> None:  # noqa: B027
        """Take in what `Institution.step` has just returned. Call it after every step.

        Args:
            incidents: The step's incidents.
        """

    def failure_notice(self) -> str | None:
        """Check whether any answers of the mind's model failed.

        Returns:
            The sentence that a result must then begin with, or None.
        """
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
