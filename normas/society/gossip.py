"""Witnesses tell their neighbours what they believe that they saw."""

from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import mesa

from normas.errors import NormasError
from normas.society.agents import Agent
from normas.society.witnesses import ByNetwork

if TYPE_CHECKING:
    import networkx as nx

T = TypeVar("T")


class Gossip:
    """Passes believed events between neighbours, within the step in which they were seen.

    Whoever saw the conduct keeps its own belief, and anyone else believes the first teller.

    Args:
        graph: A networkx graph. Its nodes are the agents, their names, or 0, 1, 2 and so on for
            the model's agents in order.
        chance: That a teller tells each of its neighbours.
        agents: The agent at each node, as for `ByNetwork`, if the nodes are anything else.
        hops: How often news is passed on. With 1, only eyewitnesses tell it.

    Raises:
        NormasError: The chance is not from 0 to 1, or hops is less than 1.

    Examples:
        >>> import mesa, networkx, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob, cy = mesa.Agent.create_agents(model, 3)
        >>> law = normas.Institution(
        ...     model, "everyday", witnesses=lambda actor: [bob], reputation=normas.Reputation(),
        ...     gossip=normas.Gossip(networkx.Graph([(bob, cy)]), chance=1),
        ... )
        >>> law.act(("litter", ann))
        >>> _ = law.step()
        >>> law.reputation.of(ann, by=cy)
        0.25
    """

    def __init__(
        self,
        graph: "nx.Graph[Any]",
        chance: float = 1.0,
        *,
        agents: Mapping[Hashable, Agent] | Iterable[Agent] | None = None,
        hops: int = 1,
    ) -> None:
        if not 0 <= chance <= 1 or hops < 1:
            raise NormasError(
                f"gossip needs a chance from 0 to 1 and hops from 1, not {chance} and {hops}"
            )
        self._graph, self._chance, self._hops = graph, chance, hops
        self._hearers = None if agents is None else ByNetwork(graph, agents, chance=chance)

    def spread(
        self, news: Mapping[Agent, T], knowing: Container[Agent], name: Callable[[Any], Any]
    ) -> dict[Agent, T]:
        """What each hearer is told. Those who are `knowing` need no telling."""
        heard: dict[Agent, T] = {}
        for _ in range(self._hops if self._chance else 0):
            fresh: dict[Agent, T] = {}
            for teller, told in news.items():
                hearers = self._hearers = self._hearers or self._network(teller.model, name)
                for hearer in hearers(teller) if teller in hearers else ():
                    if hearer not in knowing and hearer not in heard:
                        fresh.setdefault(hearer, told)
            heard |= fresh
            if not (news := fresh):
                break
        return heard

    def _network(self, model: mesa.Model, name: Callable[[Any], Any]) -> ByNetwork:
        nodes, by_name = set(self._graph), {name(agent): agent for agent in model.agents}
        if all(isinstance(node, mesa.Agent) for node in nodes):
            agents = None
        elif nodes <= by_name.keys():
            agents = by_name
        elif nodes == set(range(len(by_name))):
            agents = dict(enumerate(model.agents))
        else:
            raise NormasError(
                "the gossip graph's nodes are not agents; say who is where, in agents="
            )
        return ByNetwork(self._graph, agents, chance=self._chance)
