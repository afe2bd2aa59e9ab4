"""Who sees an act. Any function from the actor to a list of agents will do as well as these."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from normas.errors import NormasError
from normas.society.agents import Agent, is_present

if TYPE_CHECKING:
    import networkx as nx

Witnesses: TypeAlias = Callable[[Any], Iterable[Agent]]


class _Some(ABC):
    def __init__(self, chance: float, most: int | None) -> None:
        if not 0 <= chance <= 1 or (most is not None and most < 0):
            raise NormasError(
                f"witnesses need a chance from 0 to 1 and a most from 0, not {chance} and {most}"
            )
        self.chance, self.most = chance, most

    @abstractmethod
    def near(self, actor: Agent) -> Any:
        """Those who could see the actor now."""

    def __call__(self, actor: Agent) -> list[Agent]:
        near: list[Agent] = self.near(actor)
        if self.chance < 1:
            near = [each for each in near if actor.random.random() < self.chance]
        if self.most is None:
            return near
        return list(actor.random.sample(near, min(self.most, len(near))))


class ByNetwork(_Some):
    """The actor's neighbours in a networkx graph, which may change as the model runs.

    Args:
        graph: Its nodes are the agents themselves, unless `agents` is given.
        agents: The agent at each node: a mapping, or a list or AgentSet in the order of the nodes.
            It is followed as it changes: a newcomer in a list takes a node that has no agent.
        chance: That each neighbour is looking.
        most: Take at most this many, at random.

    Raises:
        NormasError: There are not as many agents as nodes, or `chance` or `most` is out of range.

    Examples:
        >>> import mesa, networkx, normas
        >>> ann, bob, cy = mesa.Agent.create_agents(mesa.Model(rng=1), 3)
        >>> normas.ByNetwork(networkx.path_graph(3), [ann, bob, cy])(ann) == [bob]
        True
    """

    def __init__(
        self,
        graph: "nx.Graph[Any]",
        agents: Mapping[Hashable, Agent] | Iterable[Agent] | None = None,
        *,
        chance: float = 1.0,
        most: int | None = None,
    ) -> None:
        super().__init__(chance, most)
        self._graph = graph
        self._agents: Any = agents if isinstance(agents, Collection | None) else list(agents)
        self._agent_at: dict[Hashable, Agent] = {}
        self._node_of: dict[Agent, Hashable] = {}
        self._place_of: dict[Hashable, int] = {}
        self._placed_at: object = None
        if agents is not None and not isinstance(agents, Mapping):
            if (count := len(self._agents or ())) != len(graph):
                raise NormasError(f"there are {count} agents for {len(graph)} nodes")
            self._place()

    def _place(self) -> None:
        """Whoever has a node keeps it, and newcomers take those that are free, in order."""
        if isinstance(self._agents, Mapping):
            self._agent_at = dict(self._agents)
            self._node_of = {agent: node for node, agent in self._agent_at.items()}
            return
        listed = dict.fromkeys(filter(is_present, self._agents))
        kept = {n: a for n, a in self._agent_at.items() if a in listed and n in self._graph}
        placed = set(kept.values())
        free = (node for node in self._graph if node not in kept)
        newcomers = (agent for agent in listed if agent not in placed)
        self._agent_at = kept | dict(zip(list(free), newcomers, strict=False))
        self._node_of = dict.fromkeys(self._agents) | {a: n for n, a in self._agent_at.items()}
        self._place_of = {node: place for place, node in enumerate(self._graph)}

    def _is_outdated(self, actor: Agent, nodes: Iterable[Hashable]) -> bool:
        """Only the nodes that are asked about are looked at, so that a crowd costs nothing."""
        agents = self._agents
        if isinstance(agents, Mapping):
            return any(agents.get(node) is not self._agent_at.get(node) for node in nodes)
        if isinstance(agents, list):
            places = (self._place_of.get(node) for node in nodes)
            return any(
                at is None or (at < len(agents) and agents[at] not in self._node_of)
                for at in places
            )
        last, self._placed_at = self._placed_at, (actor.model.steps, len(agents))
        return last != self._placed_at

    def _neighbours(self, actor: Agent) -> list[Hashable] | None:
        node: Any = self._node_of.get(actor, actor)
        if node is None or node not in self._graph:
            return None
        return [node, *(other for other in self._graph.neighbors(node) if other != node)]

    def _nodes_near(self, actor: Agent) -> list[Hashable] | None:
        """The actor's node, and then its neighbours."""
        nodes = self._neighbours(actor)
        if self._agents is not None and (nodes is None or self._is_outdated(actor, nodes)):
            self._place()
            nodes = self._neighbours(actor)
        return nodes

    def __contains__(self, agent: Agent) -> bool:
        return self._nodes_near(agent) is not None

    def near(self, actor: Agent) -> list[Agent]:
        """Its neighbours."""
        nodes = self._nodes_near(actor)
        if nodes is None:
            raise NormasError(
                f"agent {actor.unique_id} is at no node; give ByNetwork the agents after the graph"
            )
        near = nodes[1:] if self._agents is None else map(self._agent_at.get, nodes[1:])
        return [each for each in near if each is not None and is_present(each)]


class ByGrid(_Some):
    """Witnesses who stand near the actor, in any space of `mesa.discrete_space`.

    Args:
        radius: How many cells away they may be.
        chance: That each of them is looking.
        most: Take at most this many, at random.

    Raises:
        NormasError: The chance is not from 0 to 1, or `most` is negative.

    Examples:
        >>> import mesa, normas
        >>> from mesa.discrete_space import CellAgent, OrthogonalMooreGrid
        >>> model = mesa.Model(rng=1)
        >>> grid = OrthogonalMooreGrid((5, 5), random=model.random)
        >>> ann, bob, cy = CellAgent.create_agents(model, 3)
        >>> ann.cell, bob.cell, cy.cell = grid[0, 0], grid[1, 1], grid[4, 4]
        >>> normas.ByGrid(1)(ann) == [bob]
        True
    """

    def __init__(self, radius: int = 1, *, chance: float = 1.0, most: int | None = None) -> None:
        super().__init__(chance, most)
        self._radius = radius

    def near(self, actor: Agent) -> list[Agent]:
        """Those in the cells around it."""
        cell = getattr(actor, "cell", None)
        if cell is None:
            raise NormasError(f"agent {actor.unique_id} is in no cell, so ByGrid has no place")
        cells = _cells_within(cell, self._radius, {}, set()) if self._radius else [cell]
        near = (agent for each in cells for agent in each.agents)
        return [other for other in near if other is not actor and is_present(other)]


def _cells_within(cell: Any, radius: int, found: dict[Any, None], seen: set[Any]) -> Iterable[Any]:
    """Mesa's neighbourhood, in its order. Its own is cached, and misses links that change."""
    if radius == 1:
        found.update(dict.fromkeys([*cell.connections.values(), cell]))
        return found
    for other in cell.connections.values():
        if (other, radius) not in seen:
            seen.add((other, radius))
            _cells_within(other, radius - 1, found, seen)
    if not cell.connections:
        found[cell] = None
    return found


class ByChance(_Some):
    """Witnesses who are drawn from the whole model, wherever they are.

    Args:
        chance: That each of the others is looking.
        most: Take at most this many, at random.
        among: Draw only from these agents, such as an AgentSet of inspectors.

    Raises:
        NormasError: The chance is not from 0 to 1, or `most` is negative.

    Examples:
        >>> import mesa, normas
        >>> ann, *others = mesa.Agent.create_agents(mesa.Model(rng=1), 10)
        >>> len(normas.ByChance(1, most=3)(ann))
        3
    """

    def __init__(
        self, chance: float = 1.0, *, most: int | None = None, among: Sequence[Agent] | None = None
    ) -> None:
        super().__init__(chance, most)
        self._among = among
        self._listed: list[Agent] = []
        self._listed_at: object = None

    def near(self, actor: Agent) -> Any:
        """Everyone, the actor too."""
        return actor.model.agents if self._among is None else self._among

    def __call__(self, actor: Agent) -> list[Agent]:
        model, among = actor.model, self.near(actor)
        # Listed once a step, so that an act costs as much as its witnesses and not as the crowd.
        if (now := (id(model), model.steps, len(among))) != self._listed_at:
            self._listed, self._listed_at = list(among), now
        count = int(model.rng.binomial(len(among) - (actor in among), self.chance))
        count = count if self.most is None else min(count, self.most)
        drawn = model.random.sample(self._listed, min(count + 1, len(among)))
        if not all(other in among for other in drawn):  # some have left, and as many have come
            self._listed = list(among)
            drawn = model.random.sample(self._listed, len(drawn))
        return [other for other in drawn if other is not actor][:count]
