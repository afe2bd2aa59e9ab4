"""How accusations become sanctions. Any function with the same arguments will do as well."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from normas.errors import NormasError
from normas.norms.outcome import Outcome
from normas.prolog.terms import Term
from normas.society.agents import Agent, is_present

Violations: TypeAlias = tuple[Outcome, ...]
Believe: TypeAlias = Callable[[Any], Violations]


class Sanction(NamedTuple):
    """Those who impose a sanction together, and the violations that they hold against the actor."""

    by: tuple[Agent, ...]
    violations: Violations


Sanctioning: TypeAlias = Callable[[Mapping[Agent, Violations], Believe], Iterable[Sanction]]


def severity(outcomes: Iterable[Outcome]) -> float:
    """Add up sanctions or rewards: the first number in each, or 1 if there is none."""
    total = 0.0
    for outcome in outcomes:
        for term in outcome.sanctions or outcome.rewards or [None]:
            parts = term[1:] if isinstance(term, Term) else [term]
            for part in parts:
                if isinstance(part, (int, float)):
                    total += part
                    break
            else:
                total += 1
    return total


@dataclass(frozen=True)
class Peers:
    """Each witness who accuses imposes the sanction, so penalties add up.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob, cy = mesa.Agent.create_agents(model, 3)
        >>> law = normas.Institution(
        ...     model, "everyday", witnesses=normas.ByChance(1), sanctioning=normas.Peers()
        ... )
        >>> law.act(("litter", ann))
        >>> law.step()[0].penalty  # Bob and Cy each give a rebuke of 2
        4.0
    """

    def __call__(self, accusers: Mapping[Agent, Violations], believe: Believe) -> list[Sanction]:
        return [Sanction((accuser,), violations) for accuser, violations in accusers.items()]

    def times(self, accusers: Any) -> Any:
        """How often a violation is sanctioned, for each of some numbers of accusers."""
        return accusers


@dataclass(frozen=True)
class Quorum:
    """One sanction for each norm under which enough witnesses accuse the actor.

    Args:
        size: How many must accuse.

    Raises:
        NormasError: The size is below 1.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob, cy = mesa.Agent.create_agents(model, 3)
        >>> law = normas.Institution(
        ...     model, "everyday", witnesses=normas.ByChance(1), sanctioning=normas.Quorum(3)
        ... )
        >>> law.act(("litter", ann))
        >>> law.step()[0].sanctioners  # only two saw it
        0
    """

    size: int = 2

    def __post_init__(self) -> None:
        if self.size < 1:
            raise NormasError(f"a quorum is at least 1, not {self.size}")

    def __call__(self, accusers: Mapping[Agent, Violations], believe: Believe) -> list[Sanction]:
        votes = Counter(norm for own in accusers.values() for norm in {v.norm for v in own})
        upheld: dict[str, Violations] = {}
        by = []
        for accuser, own in accusers.items():
            if norms := [v.norm for v in own if votes[v.norm] >= self.size]:
                by.append(accuser)
                for norm in norms:
                    upheld.setdefault(norm, tuple(v for v in own if v.norm == norm))
        return [Sanction(tuple(by), sum(upheld.values(), ()))] if by else []

    def times(self, accusers: Any) -> Any:
        """How often a violation is sanctioned, for each of some numbers of accusers."""
        return accusers >= self.size


@dataclass(frozen=True)
class Authority:
    """On enough accusations, an authority looks for itself and sanctions what it finds, once.

    Args:
        agent: The authority, which may have a perceiver and norms of its own. With None, the truth
            is found.
        reports: How many accusations it takes.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob, cy = mesa.Agent.create_agents(model, 3)
        >>> law = normas.Institution(
        ...     model, "everyday", witnesses=normas.ByChance(1), sanctioning=normas.Authority()
        ... )
        >>> law.act(("litter", ann))
        >>> law.step()[0].penalty
        2.0
    """

    agent: Agent = None
    reports: int = 1

    def __call__(self, accusers: Mapping[Agent, Violations], believe: Believe) -> list[Sanction]:
        sits = self.agent is None or is_present(self.agent)
        found = believe(self.agent) if sits and len(accusers) >= self.reports else ()
        return [Sanction((self.agent,), found)] if found else []

    def times(self, accusers: Any) -> Any:
        """How often a violation is sanctioned, for each of some numbers of accusers."""
        return accusers >= self.reports
