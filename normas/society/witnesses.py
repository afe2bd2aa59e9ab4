"""Who sees an act. Any function from the actor to a list of agents will do as well as these."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from normas.errors import NormasError

if TYPE_CHECKING:
    import networkx as nx

Agent: TypeAlias = Any
Witnesses: TypeAlias = Callable[[Agent], Iterable[Agent]]


def is_present(agent: Agent) -> bool:
    """Whether an agent has not been removed from its model. A bare name never is."""
    model = getattr(agent, "model", None)
    return model is None or agent in model.agents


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
        if agents is not None and not isinstance(agents, Mapping):
            if len(listed := list(agents)) != len(graph):
                raise NormasError(f"there are {len(listed)} agents for {len(graph)} nodes")
            agents = dict(zip(graph, listed, strict=True))
        self._agent_at = dict(agents or {})
        self._node_of = {agent: node for node, agent in self._agent_at.items()}

    def __contains__(self, agent: Agent) -> bool:
        return self._node_of.get(agent, agent) in self._graph

    def near(self, actor: Agent) -> list[Agent]:
        """Its neighbours."""
        node = self._node_of.get(actor, actor)
        if node not in self._graph:
            raise NormasError(
                f"agent {actor.unique_id} is at no node; give ByNetwork the agents after the graph"
            )
        near = (self._agent_at.get(n, n) for n in self._graph.neighbors(node) if n != node)
        return list(filter(is_present, near))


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
        near = cell.get_neighborhood(self._radius, include_center=True) if self._radius else cell
        return [other for other in near.agents if other is not actor and is_present(other)]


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
