"""Indirect reciprocity: donors help those who are well thought of, by a rule in Prolog."""

import os
from math import tanh
from typing import Any, Literal, Self

import mesa
import numpy as np
from pydantic import Field, model_validator

from normas.models.assessment import (
    SITUATIONS,
    action_of,
    assessment_norms,
    assessment_of,
    warn_of_unheeded,
)
from normas.models.parameters import Parameters
from normas.models.simulation import Simulation
from normas.norms.rule_set import Norms
from normas.perception.noise import Noise

_STRATEGIES = ("discriminators", "cooperators", "defectors")


class ReputationParameters(Parameters):
    """What can be set in the donation game.

    Attributes:
        agents: The size of the population.
        steps: How long a run lasts. A step is as many donations as there are agents.
        action: What a discriminator does, as four letters: C to help, or D to refuse. They are for
            a donor and a recipient who are good and good, good and bad, bad and good, and bad and
            bad. With none, it helps just where that saves its own name.
        benefit: What help is worth to the recipient.
        cost: What it costs the donor.
        views: With `public`, each agent has one reputation. With `private`, it has one in each
            observer's mind.
        observation: The chance that a donation is seen. With private views, the two who take part
            always know.
        execution_error: The chance that help is meant, and fails.
        assessment_error: The chance that a verdict is recorded wrongly.
        perception_error: The chance that help is taken for a refusal, or the reverse.
        initially_good: The share of agents who start with a good name.
        initial_cooperators: The share who start by always helping.
        initial_defectors: The share who start by never helping. The rest are discriminators.
        imitation: The chance, in each step, that an agent considers copying a random other's
            strategy.
        selection: The strength of the Fermi rule by which it then decides.
        mutation: The chance that an agent takes a random strategy.
    """

    agents: int = Field(100, ge=2, le=10_000)
    steps: int = Field(200, ge=1, le=10_000_000)
    action: str | None = Field(None, pattern="^[CD]{4}$")
    benefit: float = Field(2.0, ge=0)
    cost: float = Field(1.0, ge=0)
    views: Literal["public", "private"] = "public"
    observation: float = Field(1.0, ge=0, le=1)
    execution_error: float = Field(0.001, ge=0, le=1)
    assessment_error: float = Field(0.001, ge=0, le=1)
    perception_error: float = Field(0.0, ge=0, le=1)
    initially_good: float = Field(1.0, ge=0, le=1)
    initial_cooperators: float = Field(0.0, ge=0, le=1)
    initial_defectors: float = Field(0.0, ge=0, le=1)
    imitation: float = Field(0.0, ge=0, le=1)
    selection: float = Field(5.0, ge=0)
    mutation: float = Field(0.0, ge=0, le=1)

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if self.initial_cooperators + self.initial_defectors > 1:
            raise ValueError("initial_cooperators and initial_defectors add up to more than 1")
        return self


class Donor(mesa.Agent):  # type: ignore[misc]
    """`payoff` is a running mean for each step, over about ten steps."""

    def __init__(self, model: "IndirectReciprocity", strategy: str) -> None:
        super().__init__(model)
        self.strategy, self.payoff = strategy, 0.0


class IndirectReciprocity(Simulation[ReputationParameters]):
    """The donation game. A step is as many donations as there are agents, one after another.

    Args:
        norms: The assessment rule: a rule set, a library name, a path, or eight letters G and B.
        seed: The same seed gives the same run, and by default one is drawn.
        rng: Mesa's name for the seed.
        **parameters: Those of `ReputationParameters`.

    Raises:
        NormasError: A parameter or the rule file is refused.

    Examples:
        >>> import normas
        >>> normas.IndirectReciprocity(seed=0, steps=20).run().summary()["cooperation"] > 0.9
        True
    """

    name = "reputation"
    measures = ("cooperation", "good", "agreement", *_STRATEGIES)
    spans = dict.fromkeys(measures, "mean over the second half")
    meanings = {
        "cooperation": "the share of meetings in which the donor helped",
        "good": "the share of opinions that are good",
        "agreement": "the chance that two agents hold the same opinion of a third",
        "discriminators": "the share of agents with this strategy",
        "cooperators": "the share of agents with this strategy",
        "defectors": "the share of agents with this strategy",
    }
    parameter_class = ReputationParameters

    def __init__(
        self,
        *,
        norms: Norms | str | os.PathLike[str] = "assessment/simple_standing",
        seed: int | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        super().__init__(seed, rng, parameters)
        game, count = self.parameters, self.parameters.agents
        self.norms = assessment_norms(norms)
        assessment = assessment_of(self.norms)
        warn_of_unheeded(self.norms, self.name)
        self._action = action_of(game.action, assessment)
        # Indexed by 4 * donor + 2 * recipient + helped.
        self._verdicts = np.array(
            [assessment[situation] for situation in SITUATIONS[::-1]], np.int8
        )
        strategies = ["cooperators"] * round(game.initial_cooperators * count)
        strategies += ["defectors"] * round(game.initial_defectors * count)
        strategies += ["discriminators"] * count
        self.donors = [Donor(self, strategy) for strategy in strategies[:count]]
        # A row for each agent, and a column for each view of it: one, if views are public.
        views = count if game.views == "private" else 1
        first = self.rng.random((count, 1)) < game.initially_good
        self.images = np.repeat(first, views, 1).astype(np.int8)
        self.cooperation = float("nan")
        self._measure()

    def step(self) -> None:
        """Donate and assess, and then perhaps imitate."""
        game, count = self.parameters, len(self.donors)
        givers = self.rng.integers(count, size=count)
        takers = (givers + self.rng.integers(1, count, size=count)) % count
        pairs = zip(givers.tolist(), takers.tolist(), strict=True)
        helped = np.array([self._donation(giver, taker) for giver, taker in pairs])
        gains = game.benefit * np.bincount(takers, helped, count)
        gains -= game.cost * np.bincount(givers, helped, count)
        for donor, gain in zip(self.donors, gains.tolist(), strict=True):
            donor.payoff += (gain - donor.payoff) / 10
        if game.imitation or game.mutation:
            self._revise()
        self.cooperation = float(helped.mean())
        self._measure()
        self.running = self.steps < game.steps

    def _donation(self, giver: int, taker: int) -> bool:
        game, images, strategy = self.parameters, self.images, self.donors[giver].strategy
        own = giver % images.shape[1]
        meeting = bool(images[giver, own]), bool(images[taker, own])
        means_to = (
            self._action[meeting] if strategy == "discriminators" else strategy == "cooperators"
        )
        helps = bool(means_to and self.random.random() >= game.execution_error)
        observing, misperceiving, misjudging = self.rng.random((3, images.shape[1]))
        if game.views == "private":  # those who take part know what happened
            observing[[giver, taker]], misperceiving[[giver, taker]] = -1, 1
        seen = Noise(game.perception_error, game.perception_error).affirms(helps, misperceiving)
        verdicts = self._verdicts[4 * images[giver] + 2 * images[taker] + seen]
        verdicts ^= misjudging < game.assessment_error
        np.copyto(images[giver], verdicts, where=observing < game.observation)
        return helps

    def _revise(self) -> None:
        game = self.parameters
        for donor in self.donors:
            if self.random.random() < game.mutation:
                donor.strategy = self.random.choice(_STRATEGIES)
            elif self.random.random() < game.imitation:
                other = self.random.choice(self.donors)
                fermi = (1 + tanh(game.selection * (other.payoff - donor.payoff) / 2)) / 2
                if self.random.random() < fermi:
                    donor.strategy = other.strategy

    def _measure(self) -> None:
        esteem = self.images.mean(1)
        self.good = float(esteem.mean())
        self.agreement = float((esteem**2 + (1 - esteem) ** 2).mean())
        strategies = [donor.strategy for donor in self.donors]
        for strategy in _STRATEGIES:
            setattr(self, strategy, strategies.count(strategy) / len(strategies))
        self.datacollector.collect(self)

    def summary(self) -> dict[str, Any]:
        """The mean of each measure over the second half of the run."""
        later = self.series().iloc[(self.steps + 2) // 2 if self.steps else 0 :]
        return {name: float(later[name].mean()) for name in self.measures}
