"""A resident of the town."""

from statistics import fmean
from typing import TYPE_CHECKING

import mesa

from normas.learning.learner import Learner
from normas.models.town.stories import Occasion, Story
from normas.norms.rule_set import Norms
from normas.society.incidents import Incident
from normas.society.learning import Choice
from normas.society.sanctioning import Violations, severity

if TYPE_CHECKING:
    from normas.models.town.model import Town


class Resident(mesa.Agent):  # type: ignore[misc]
    """Learns what yielding and speaking up have paid. Its norms say only what it accuses others of.

    Attributes:
        norms: Its own norms, or None if it judges by the town's.
        learner: What it infers norms with, if it does.
        custom: For each occasion, how often it has lately seen neighbours yield.
    """

    def __init__(self, town: "Town", node: int) -> None:
        super().__init__(town)
        self.node, self.perceiver = node, town.readings
        self.begin(None, None)

    def begin(self, norms: Norms | None, learner: Learner | None) -> None:
        """Start a life in this house, with no experience."""
        names = [occasion.name for occasion in self.model.occasions]
        self.norms, self.learner, self.arrived = norms, learner, self.model.day
        self.has_own_metanorms = False
        self.payoff = 0.0
        self.yielding = {name: Choice() for name in names}
        self.speaking = Choice()
        self.custom = dict.fromkeys(names, 0.5) if self.model.parameters.conformity else {}
        self._planned: dict[int, Story] = {}
        self._busy_until: dict[str, int] = {}
        self._choice_behind: dict[str, tuple[Choice, bool]] = {}  # each open duty's, by its norm

    @property
    def resists_temptation(self) -> float:
        """Its chance of refraining, as a mean over the occasions."""
        temperature = self.model.parameters.temperature
        return 1 - fmean(choice.inclination(temperature) for choice in self.yielding.values())

    @property
    def speaks_out(self) -> float:
        """Its chance of accusing whoever it takes for a violator."""
        return self.speaking.inclination(self.model.parameters.temperature)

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
        """Do what was planned for today, or perhaps meet an occasion."""
        town, random = self.model, self.model.random
        if planned := self._planned.pop(town.day, None):
            payoff = self.take_consequences(town.play(self, planned))
            self._learn_late(self.yielding[planned.occasion], planned.tempting, payoff)
        elif random.random() < town.parameters.activity:
            occasion = random.choice(town.occasions)
            if self._busy_until.get(occasion.name, 0) < town.day:
                self._meet(occasion)

    def _meet(self, occasion: Occasion) -> None:
        town, parameters, random = self.model, self.model.parameters, self.model.random
        choice = self.yielding[occasion.name]
        yields = self.decide(choice)
        story = random.choice(occasion.yielding if yields else occasion.refraining)
        if occasion.openings:
            story = self._plan(story, random.choice(occasion.openings))
        incident = town.play(self, story)
        payoff = parameters.temptation * yields + self.take_consequences(incident)
        for norm in story.duties:
            self._choice_behind[norm] = choice, yields
        if parameters.conformity:
            usual = self.custom[occasion.name]
            payoff -= parameters.conformity * (1 - usual if yields else usual)
            for testimony in incident.testimonies:
                custom = testimony.witness.custom
                custom[occasion.name] += parameters.learning_rate * (yields - custom[occasion.name])
        self.learn(choice, yields, payoff)

    def _plan(self, ending: Story, opening: Story) -> Story:
        """Pick a day up to the deadline for the ending, and return the story of today."""
        today = self.model.day
        deadline = self._busy_until[str(opening.occasion)] = today + opening.days
        free = [day for day in range(today + 1, deadline + 1) if day not in self._planned]
        self._planned[self.model.random.choice(free or [max(self._planned) + 1])] = ending
        return opening

    def take_consequences(self, incident: Incident) -> float:
        """Learn from what earlier choices have now brought, and return the rest of the payoff."""
        scale, reward_scale = self.model.parameters.sanction_scale, self.model.reward_scale
        rest = reward_scale * incident.reward - scale * incident.penalty
        for outcome in (*incident.sanctioned, *incident.rewarded) if self._choice_behind else ():
            if outcome.norm in self._choice_behind:
                payoff = severity([outcome]) * (reward_scale if outcome.rewards else -scale)
                self._learn_late(*self._choice_behind[outcome.norm], payoff)
                rest -= payoff
        return float(rest)

    def _learn_late(self, choice: Choice, did: bool, payoff: float) -> None:
        self.payoff += payoff
        choice.learn_more(did, payoff, self.model.parameters.learning_rate)
