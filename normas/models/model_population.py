"""The naming game among agents whose choices come from a chat model, through its policy's table."""

import os
from collections.abc import Mapping
from dataclasses import replace
from math import sqrt
from typing import Any, Literal

import mesa
from pydantic import Field

from normas.errors import NormasError, warn
from normas.language_models.choosing import chat_model
from normas.language_models.questions import Backend
from normas.models.parameters import Parameters
from normas.models.policy import Memory, Policy, game_prompt, memories, word_said
from normas.models.simulation import CONVERGENCE_SPANS, Simulation, convergence

_TRIES = 50


class ModelPopulationParameters(Parameters):
    """What can be set in a population of language models.

    Attributes:
        agents: The size of the population.
        steps: The most that a run lasts. A step is as many interactions as there are agents.
        streak: A run has converged after this many times `agents` matches in a row.
        start: Memories start `blank`, or full of matches on the `first` or the `second` word.
        committed: The share of agents who always say the word that is not established. If there are
            any, only matches on their word count toward convergence.
        temperature: Divides the policy's log odds, in each order of the words apart. If each word
            is one token, that is the model's own temperature.
    """

    agents: int = Field(24, ge=2, le=1_000_000)
    steps: int = Field(100, ge=1, le=10_000_000)
    streak: int = Field(3, ge=1)
    start: Literal["blank", "first", "second"] = "blank"
    committed: float = Field(0.0, ge=0, lt=1)
    temperature: float = Field(1.0, gt=0)


class Player(mesa.Agent):  # type: ignore[misc]
    """Remembers its last rounds. If it is committed to a word, it says no other."""

    def __init__(self, game: "ModelPopulation", memory: Memory, committed: int | None) -> None:
        super().__init__(game)
        self.memory, self.committed = memory, committed


class ModelPopulation(Simulation[ModelPopulationParameters]):
    """After Ashery, Aiello and Baronchelli. A step is as many interactions as there are agents.

    Args:
        policy: A `Policy`, or the path of one.
        live: A chat model to ask for each choice, so as to check the policy against it.
        live_options: For that model, as for `Policy.tabulate`.
        seed: The same seed gives the same run, and by default one is drawn.
        rng: Mesa's name for the seed.
        **parameters: Those of `ModelPopulationParameters`.

    Raises:
        NormasError: A parameter or the policy is refused.

    Examples:
        >>> import normas
        >>> always_q = normas.Policy(
        ...     model="made up", words=("Q", "M"), memory=0, on_topic=1, chances={"": (1, 1)}
        ... )
        >>> normas.ModelPopulation(seed=0, policy=always_q).run().summary()["ended_on_first"]
        True
    """

    name = "model_population"
    measures = ("success", "first_word")
    file_arguments = ("policy",)
    meanings = {
        "success": "the share of a step's pairs who said the same word",
        "first_word": "the share of choices that were the first word",
        "time": "interactions for each agent",
        "converged": "whether the population came to agree",
    }
    spans = CONVERGENCE_SPANS
    parameter_class = ModelPopulationParameters

    def __init__(
        self,
        *,
        policy: Policy | str | os.PathLike[str] | None = None,
        live: str | Backend | None = None,
        live_options: Mapping[str, Any] | None = None,
        seed: int | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        super().__init__(seed, rng, parameters)
        game = self.parameters
        self.policy = self.prepare({"policy": policy}, {})["policy"]
        self._chances = {
            state: self.policy.chance(state, temperature=game.temperature)
            for state in memories(self.policy.memory)
        }
        if live is not None and game.temperature != 1:
            raise NormasError("live replies are drawn at a temperature of 1")
        self._live = None if live is None else chat_model(live, **(live_options or {}))
        self.checks: list[tuple[float, int]] = []
        # The minority holds the word that the others do not start with: by default, the second.
        self._cause = int(game.start != "second")
        settled = (1 - self._cause, 1 - self._cause)
        past = () if game.start == "blank" else (settled,) * self.policy.memory
        self._zealots = round(game.committed * game.agents)
        self.players = [
            Player(self, past, self._cause if place < self._zealots else None)
            for place in range(game.agents)
        ]
        self.interactions, self._streak, self._word = 0, 0, 0
        self.success = self.first_word = float("nan")
        self.datacollector.collect(self)

    @classmethod
    def prepare(cls, arguments: Mapping[str, Any], shared: dict[Any, Any]) -> dict[str, Any]:
        """Read the policy's file once, so that a sweep's workers need none."""
        if (policy := arguments.get("policy")) is None:
            raise NormasError("give a policy from normas tabulate, with --set policy=FILE")
        return {
            **arguments,
            "policy": policy if isinstance(policy, Policy) else Policy.load(policy),
        }

    def _say(self, player: Player) -> int:
        if player.committed is not None:
            return player.committed
        if self._live is None:
            return int(self.random.random() >= self._chances[player.memory])
        first, words = self.random.randrange(2), self.policy.words
        prompt = game_prompt(words, self.policy.wording, player.memory, first)
        for _ in range(_TRIES):
            draw = 1 + self.random.getrandbits(48)
            (answer,) = self._live.ask([replace(prompt, draw=draw)])
            if (word := word_said(words, answer.values)) is not None:
                self.checks.append((self.policy.chance(player.memory, first), word))
                return word
        raise NormasError(answer.failure or f"none of {_TRIES} replies began with either word")

    def step(self) -> None:
        """Interact, until the step is over or the streak is long enough."""
        game, length, matches, firsts = self.parameters, self.policy.memory, [], 0
        places = self.rng.integers(game.agents, size=game.agents)
        partners = (places + self.rng.integers(1, game.agents, size=game.agents)) % game.agents
        for pair in zip(places.tolist(), partners.tolist(), strict=True):
            one, other = self.players[pair[0]], self.players[pair[1]]
            said = self._say(one), self._say(other)
            if length:
                one.memory = (*one.memory, said)[-length:]
                other.memory = (*other.memory, (said[1], said[0]))[-length:]
            matches.append(said[0] == said[1])
            firsts += said.count(0)
            # Against a minority, only agreement on its own word is the end of the matter.
            counts = matches[-1] and (not self._zealots or said[0] == self._cause)
            self._streak, self._word = self._streak + 1 if counts else 0, said[0]
            if self._converged():
                break
        self.interactions += len(matches)
        self.success, self.first_word = sum(matches) / len(matches), firsts / len(matches) / 2
        self.datacollector.collect(self)
        self.running = not self._converged() and self.steps < game.steps
        if self._live and not self.running and (notice := self._live.usage.failure_notice()):
            warn(notice)

    def _converged(self) -> bool:
        return self._streak >= self.parameters.streak * self.parameters.agents

    def sources(self) -> dict[str, Any]:
        """The policy, which the run cannot be repeated without."""
        return {"policy": self.policy.model_dump(mode="json")}

    def summary(self) -> dict[str, Any]:
        """The last measures, the word that was agreed on, and when. A live run adds its check."""
        time, agreed = self.interactions / self.parameters.agents, self._converged()
        figures = super().summary() | convergence(time if agreed else None, time)
        figures["ended_on_first"] = self._word == 0 if agreed else None
        figures["individual_bias"] = self._chances[()]
        if self.parameters.start != "blank" or self._zealots:
            figures["tipped"] = agreed and self._word == self._cause
        if self.checks:
            # How much likelier than expected, by the table, were the words that were really said?
            surplus = sum((2 * p - 1) * ((word == 0) - p) for p, word in self.checks)
            spread = sqrt(sum((2 * p - 1) ** 2 * p * (1 - p) for p, _ in self.checks))
            figures |= {"live_choices": len(self.checks), "live_z": surplus / max(spread, 1e-9)}
        if self._live and self._live.usage.unanswered:
            figures = {"failed_answers": self._live.usage.unanswered, **figures}
        return figures
