"""The naming game on a network, with committed minorities after Xie and after Centola."""

from collections import Counter
from collections.abc import Mapping
from itertools import count
from typing import Any, Literal, Self

import mesa
import networkx as nx
from pydantic import Field, model_validator

from normas.errors import NormasError
from normas.models.networks import NETWORKS, named_network, read_network
from normas.models.parameters import Parameters
from normas.models.simulation import CONVERGENCE_SPANS, Simulation, convergence

ESTABLISHED, NEW = 0, 1


class NamingGameParameters(Parameters):
    """What can be set in the naming game.

    Attributes:
        variant: Whose rules of the game are played.
        agents: The size of the population.
        steps: The most that a run lasts. A step is as many interactions as there are agents.
        committed: The share of agents who hold the new word for ever.
        network: `complete`, `ring`, `lattice`, `small_world`, `scale_free`, `random`, or a CSV file
            with the columns `source` and `target`.
        degree: About how many neighbours an agent has, in a network that is generated.
        pairing: What is drawn uniformly on a network: the speaker, the hearer or the link between
            them.
        memory: For `centola`: how many of the words that it heard an agent remembers.
        ties: For `centola`: what a speaker says when it has heard both words equally often.
    """

    variant: Literal["minimal", "xie", "centola"] = "minimal"
    agents: int = Field(100, ge=2, le=1_000_000)
    steps: int = Field(1_000, ge=1, le=10_000_000)
    committed: float = Field(0.0, ge=0, lt=1)
    network: str = "complete"
    degree: int = Field(4, ge=2)
    pairing: Literal["speaker_first", "hearer_first", "edge"] = "speaker_first"
    memory: int = Field(12, ge=1, le=1_000)
    ties: Literal["random", "established", "latest"] = "latest"

    @model_validator(mode="after")
    def _has_a_word_to_commit_to(self) -> Self:
        if self.committed and self.variant == "minimal":
            raise ValueError("a committed minority needs variant=xie or variant=centola")
        return self


class Speaker(mesa.Agent):  # type: ignore[misc]
    """Holds some words, and keeps only the one that a partner turns out to share."""

    def __init__(self, game: "NamingGame", words: list[int], committed: bool) -> None:
        super().__init__(game)
        self.words, self.committed = words, committed

    @property
    def word(self) -> int | None:
        """What the agent has settled on, if it has."""
        return self.words[0] if len(self.words) == 1 else None

    def tell(self, hearer: Self) -> bool:
        """Say a word. Return whether the hearer had it."""
        if not self.words:
            self.hold([next(self.model.inventions)])
        word = self.words[int(self.random.random() * len(self.words))]
        if word not in hearer.words:
            if not hearer.committed:
                hearer.hold([*hearer.words, word])
            return False
        for agent in (self, hearer):
            if len(agent.words) > 1:
                agent.hold([word])
        return True

    def hold(self, words: list[int]) -> None:
        """Have just these words."""
        before, self.words = self.word, words
        self.model.note_change(before, self.word)


class Rememberer(Speaker):
    """Its words are the last ones that it heard, and it says the most frequent of them."""

    @property
    def word(self) -> int | None:
        """The most frequent word, if one is."""
        lead = 2 * sum(self.words) - len(self.words)
        return None if lead == 0 else NEW if lead > 0 else ESTABLISHED

    def tell(self, hearer: Self) -> bool:
        """Say a word, which only the hearer takes note of. Return whether it would have said so."""
        if (word := self.word) is None:
            ties = self.model.parameters.ties
            fixed = ESTABLISHED if ties == "established" else self.words[-1]
            word = self.random.randrange(2) if ties == "random" else fixed
        agreed = hearer.word == word
        if not hearer.committed:
            hearer.hold([*hearer.words[1:], word])
        return agreed


class NamingGame(Simulation[NamingGameParameters]):
    """Pairs try to agree on a word. A step is as many interactions as there are agents.

    Args:
        graph: Any networkx graph, in place of `network` and `agents`. Speech follows its arrows.
        seed: The same seed gives the same run, and by default one is drawn.
        rng: Mesa's name for the seed.
        **parameters: Those of `NamingGameParameters`.

    Raises:
        NormasError: A parameter or the network is refused.

    Examples:
        >>> import normas
        >>> normas.NamingGame(seed=0, agents=20).run().summary()["converged"]
        True
    """

    name = "naming_game"
    measures = ("consensus", "success", "words", "adoption")
    meanings = {
        "consensus": "the share of agents who hold only the commonest word",
        "success": "the share of a step's interactions in which the hearer knew the word",
        "words": "the different words that anyone knows",
        "adoption": "the share of the uncommitted who hold only the minority's word",
        "time": "interactions for each agent",
        "converged": "whether the population came to agree",
    }
    spans = CONVERGENCE_SPANS
    parameter_class = NamingGameParameters

    def __init__(
        self,
        *,
        graph: "nx.Graph[Any] | None" = None,
        seed: int | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        super().__init__(seed, rng, parameters)
        game = self.parameters
        if graph is None and game.network not in NETWORKS:
            graph = read_network(game.network)
        elif graph is None and game.network != "complete":
            graph = named_network(game.network, game.agents, game.degree, self.random)
        self.graph = graph
        size = game.agents if graph is None else len(graph)
        if graph is not None:
            self.parameters = game.model_copy(update={"agents": size})
            self._connect(graph)
        zealots = set(self.random.sample(range(size), round(game.committed * size)))
        if len(zealots) == size:
            raise NormasError(f"with committed={game.committed}, all {size} agents are committed")
        kind = Rememberer if game.variant == "centola" else Speaker
        held = {"minimal": 0, "xie": 1, "centola": game.memory}[game.variant]
        self.speakers = [
            kind(self, [NEW if place in zealots else ESTABLISHED] * held, place in zealots)
            for place in range(size)
        ]
        self.inventions, self._committed = count(), len(zealots)
        self._settled = Counter(speaker.word for speaker in self.speakers)
        self._agreed, self.interactions, self.success = False, 0, float("nan")
        self._measure()

    @classmethod
    def prepare(cls, arguments: Mapping[str, Any], shared: dict[Any, Any]) -> dict[str, Any]:
        """Read a network's file once, so that a sweep's workers need none."""
        network = str(arguments.get("network", "complete"))
        return {**arguments, **({} if network in NETWORKS else {"graph": read_network(network)})}

    def _connect(self, graph: "nx.Graph[Any]") -> None:
        place = {node: index for index, node in enumerate(graph)}
        self._arrows = [(place[a], place[b]) for a in graph for b in graph[a] if a != b]
        if not self._arrows:
            raise NormasError("the network has no edge between two agents")
        partners: dict[int, list[int]] = {}
        for pair in self._arrows:
            first, second = pair[:: -1 if self.parameters.pairing == "hearer_first" else 1]
            partners.setdefault(first, []).append(second)
        self._partners = list(partners.items())

    def _pairs(self) -> list[tuple[int, int]]:
        size, pairing = len(self.speakers), self.parameters.pairing
        if self.graph is None:
            first = self.rng.integers(size, size=size)
            second = (first + self.rng.integers(1, size, size=size)) % size
            return list(zip(first.tolist(), second.tolist(), strict=True))
        if pairing == "edge":
            return list(self.random.choices(self._arrows, k=size))
        drawn = [
            (a, self.random.choice(near)) for a, near in self.random.choices(self._partners, k=size)
        ]
        return [(b, a) for a, b in drawn] if pairing == "hearer_first" else drawn

    def note_change(self, before: int | None, after: int | None) -> None:
        """Count an agent's change of word, so that consensus is noticed at its very interaction."""
        if before != after:
            self._settled[before] -= 1
            self._settled[after] += 1
            self._agreed = after is not None and self._settled[after] == len(self.speakers)

    def step(self) -> None:
        """Interact, until the step is over or everyone agrees."""
        speakers, outcomes = self.speakers, []
        for speaker, hearer in self._pairs():
            outcomes.append(speakers[speaker].tell(speakers[hearer]))
            if self._agreed:
                break
        self.interactions += len(outcomes)
        self.success = sum(outcomes) / len(outcomes)
        self._measure()
        self.running = not self._agreed and self.steps < self.parameters.steps

    def _measure(self) -> None:
        size, minimal = len(self.speakers), self.parameters.variant == "minimal"
        settled = (number for word, number in self._settled.items() if word is not None)
        self.consensus = max(settled, default=0) / size
        self.words = len({word for speaker in self.speakers for word in speaker.words})
        converts = (self._settled[NEW] - self._committed) / (size - self._committed)
        self.adoption = float("nan") if minimal else converts
        self.datacollector.collect(self)

    def summary(self) -> dict[str, Any]:
        """The last measures, and the interactions until all agreed. `time` is those per agent."""
        time = self.interactions / len(self.speakers)
        figures = super().summary() | {"interactions": self.interactions}
        if self.parameters.variant != "minimal":
            figures["tipped"] = self.adoption > 0.5
        return figures | convergence(time if self._agreed else None, time)
