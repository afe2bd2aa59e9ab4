"""Who in a town holds which norms: the founders' own, what is learned, and who is replaced."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from normas.learning.bayes import BayesianLearner
from normas.learning.learner import Learner
from normas.learning.mining import AssociationLearner
from normas.models.town.resident import Resident
from normas.models.town.stories import Story, verdicts, without_norms
from normas.norms.rule_set import Norms, as_norms

if TYPE_CHECKING:
    from normas.models.town.model import Town


class OwnNorms:
    """Gives each resident its first norms, and its learner."""

    def __init__(self, town: "Town") -> None:
        self._town, settings, residents = town, town.parameters, town.residents
        self._no_norms = without_norms(town.norms)
        self._condemned: dict[Norms, list[float]] = {}
        if not settings.has_other_norms:
            return
        knowing, rivals = (round(s * len(residents)) for s in (settings.knowing, settings.rivals))
        held = [None] * knowing + [as_norms(settings.rival_norms or town.norms)] * rivals
        for place, resident in enumerate(town.random.sample(residents, len(residents))):
            if place < len(held):
                self._begin(resident, held[place], settings.founders_learn)
            else:
                self._begin(resident, self._no_norms, True)

    def _begin(self, resident: Resident, norms: Norms | None, learns: bool) -> None:
        resident.begin(norms, self._learner() if learns else None)

    def _learner(self) -> Learner | None:
        settings = self._town.parameters
        if settings.learner == "mining":
            return AssociationLearner(self._no_norms, memory=settings.memory)
        if settings.learner == "bayes":
            # The scenes of one occasion exclude another's acts, which would pass for avoiding them.
            return BayesianLearner(self._no_norms, memory=settings.memory, needs_sanctions=True)
        return None

    def pass_day(self) -> None:
        """Replace some residents by newcomers who know no norms."""
        town, settings = self._town, self._town.parameters
        for resident in town.residents if settings.has_other_norms else ():
            if town.random.random() < settings.turnover:
                town.institution.replace(resident)
                self._begin(resident, self._no_norms, True)

    def condemned_by(self, resident: Resident) -> list[float]:
        """For each occasion, the share of its temptations that the resident's norms forbid."""
        return self._condemned_under(resident.norms or self._town.norms)

    def _condemned_under(self, norms: Norms) -> list[float]:
        def forbids(story: Story) -> bool:
            agents = [agent.id for agent in story.scene.agents]
            own = verdicts(norms, story.scene.facts or (), agents) if norms.ids else ()
            return any(verdict.kind == "violated" for verdict in own)

        if norms not in self._condemned:
            # To yield on an occasion that spans days is to leave its opening as it is.
            temptations = (each.openings or each.yielding for each in self._town.occasions)
            self._condemned[norms] = [sum(map(forbids, each)) / len(each) for each in temptations]
        return self._condemned[norms]

    def belief(self) -> list[float]:
        """The same, as a mean over the residents."""
        held = Counter(resident.norms for resident in self._town.residents)
        shares = [self._condemned_under(norms or self._town.norms) for norms in held]
        return list(np.average(shares, axis=0, weights=list(held.values())).tolist())
