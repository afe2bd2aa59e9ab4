"""A resident of the town."""

from typing import TYPE_CHECKING

import mesa

from normas.models.town_beliefs import Outlook
from normas.society.identification.learner import Learner
from normas.society.learning import Choice
from normas.society.sanctioning import Violations

if TYPE_CHECKING:
    from normas.models.town import Town


class Resident(mesa.Agent):  # type: ignore[misc]
    """Learns what yielding and speaking up have paid. Its norms say only what it accuses others of.

    Attributes:
        outlook: Its own norms, or None if it judges by the town's.
        learner: What it infers norms with, if it does.
        custom: For each occasion, how often it has lately seen neighbours yield.
    """

    def __init__(self, town: "Town", node: int) -> None:
        super().__init__(town)
        self.node = node
        self.begin(None, None)

    def begin(self, outlook: Outlook | None, learner: Learner | None) -> None:
        """Start a life in this house, with no experience."""
        occasions = self.model.occasions
        self.outlook, self.learner, self.arrived = outlook, learner, self.model.day
        self.payoff = 0.0
        self.yielding = [Choice() for _ in occasions]
        self.speaking = Choice()
        self.custom = [0.5] * len(occasions) if self.model.parameters.conformity else []

    def decide(self, choice: Choice) -> bool:
        """Make one of the resident's choices."""
        parameters = self.model.parameters
        return choice.decide(self.model.random, parameters.temperature, parameters.exploration)

    def learn(self, choice: Choice, did: bool, payoff: float) -> None:
        """Take the payoff of a choice."""
        self.payoff += payoff
        choice.learn(did, payoff, self.model.parameters.learning_rate)

    def speaks_up(self, violations: Violations) -> bool:
        """Whether to accuse, which the institution asks of a witness who sees a violation."""
        return bool(self.model.parameters.enforcement and self.decide(self.speaking))

    def step(self) -> None:
        """Perhaps meet an occasion, and act on it in front of some neighbours."""
        town, parameters, random = self.model, self.model.parameters, self.model.random
        if random.random() >= parameters.activity:
            return
        occasion = random.choice(town.occasions)
        choice = self.yielding[occasion.index]
        yields = self.decide(choice)
        incident = town.react(self, random.choice(occasion.deeds[yields]))
        payoff = parameters.temptation * yields - parameters.sanction_scale * incident.penalty
        if parameters.conformity:
            usual = self.custom[occasion.index]
            payoff -= parameters.conformity * (1 - usual if yields else usual)
            for testimony in incident.testimonies:
                custom = testimony.witness.custom
                custom[occasion.index] += parameters.learning_rate * (
                    yields - custom[occasion.index]
                )
        self.learn(choice, yields, payoff)
