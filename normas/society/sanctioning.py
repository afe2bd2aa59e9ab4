"""How accusations become sanctions. Any function with the same arguments will do as well."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import inf
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

from normas.errors import NormasError, suggestion, warn
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms
from normas.norms.sizes import sizes_of
from normas.society.agents import Agent, is_present

Violations: TypeAlias = tuple[Outcome, ...]
Believe: TypeAlias = Callable[[Any], Violations]
Costs: TypeAlias = Mapping[str, float]

_UNIT_COSTS: Costs = {}


class Sanction(NamedTuple):
    """Those who impose a sanction together, and the violations that they hold against the actor."""

    by: tuple[Agent, ...]
    violations: Violations


Sanctioning: TypeAlias = Callable[[Mapping[Agent, Violations], Believe], Iterable[Sanction]]


def by_kind(outcomes: Iterable[Outcome]) -> dict[str, float]:
    """Add up the sanctions, or the rewards, of each kind."""
    totals: dict[str, float] = {}
    for outcome in outcomes:
        for kind, size in outcome.sizes:
            totals[kind] = totals.get(kind, 0) + size
    return totals


def severity(outcomes: Iterable[Outcome], costs: Costs = _UNIT_COSTS) -> float:
    """Add up sanctions or rewards, each size times the cost of its kind."""
    total = 0.0
    for outcome in outcomes:
        for kind, size in outcome.sizes:
            total += size * costs.get(kind, 1)
    return total


def checked_costs(costs: Costs | None, norms: Norms) -> dict[str, float]:
    """Refuse anything but a number from 0 for each kind, and warn of a kind that is misspelled."""
    if not isinstance(costs, Mapping | None):
        raise NormasError(f'costs are a mapping such as {{"ban": 0.1}}, not {costs!r:.40}')
    for kind, cost in (costs or {}).items():
        if not isinstance(kind, str) or not isinstance(cost, Real) or not 0 <= float(cost) < inf:
            raise NormasError(f"a cost is a name with a number from 0, not {kind!r}: {cost!r:.40}")
        written = [term for rule in norms.compiled.rules for term in rule.sanctions if term]
        kinds = [name for name, _ in sizes_of(written, ())]
        if kind not in kinds and (hint := suggestion(kind, kinds)):
            warn(f"{norms.name} has no sanction called {kind}{hint}")
    return {kind: float(cost) for kind, cost in (costs or {}).items()}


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

    @property
    def sits(self) -> bool:
        """Whether there is anyone to go to."""
        return self.agent is None or is_present(self.agent)

    def __call__(self, accusers: Mapping[Agent, Violations], believe: Believe) -> list[Sanction]:
        found = believe(self.agent) if self.sits and len(accusers) >= self.reports else ()
        return [Sanction((self.agent,), found)] if found else []

    def times(self, accusers: Any) -> Any:
        """How often a violation is sanctioned, for each of some numbers of accusers."""
        return accusers >= self.reports
