"""Who in a town holds which norms: the founders' own, what is learned, and who is replaced."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from normas.models.resident import Resident
from normas.models.town_beliefs import Outlook
from normas.models.town_parameters import TownParameters
from normas.models.town_scenes import Occasion
from normas.norms.rule_set import Norms, as_norms, norms_of_text
from normas.prolog.terms import Term
from normas.society.casebook import Case
from normas.society.identification.bayes import BayesianLearner
from normas.society.identification.evidence import Observation
from normas.society.identification.learner import Learner
from normas.society.identification.mining import AssociationLearner
from normas.society.identification.writing import vocabulary_text
from normas.society.ledger import Incident

_FEWEST_TO_REVISE_BY = 50


class Minds:
    """Gives each resident its outlook, and keeps it up to date."""

    def __init__(
        self,
        norms: Norms,
        occasions: Sequence[Occasion],
        residents: Sequence[Resident],
        settings: TownParameters,
        random: Random,
    ) -> None:
        self._occasions, self._residents = occasions, residents
        self._settings, self._random = settings, random
        self._words = norms_of_text(vocabulary_text(norms.vocabulary), "learned.pl")
        self._outlooks: dict[Norms, Outlook] = {}
        self._observations: dict[tuple[int, object], Observation] = {}
        self._towns = self._outlook(norms)
        if not settings.has_many_minds:
            return
        knowing, rivals = (round(s * len(residents)) for s in (settings.knowing, settings.rivals))
        held = [None] * knowing + [self._outlook(as_norms(settings.rival_norms or norms))] * rivals
        for place, resident in enumerate(random.sample(residents, len(residents))):
            if place < len(held):
                resident.begin(held[place], self._learner() if settings.founders_learn else None)
            else:
                resident.begin(self._outlook(self._words), self._learner())

    def _outlook(self, norms: Norms) -> Outlook:
        if norms not in self._outlooks:
            self._outlooks[norms] = Outlook(norms, self._occasions)
        return self._outlooks[norms]

    def _learner(self) -> Learner | None:
        memory = self._settings.memory
        if self._settings.learner == "mining":
            return AssociationLearner(self._words, memory=memory)
        # The scenes of one occasion exclude another's acts, which would pass for avoiding them.
        bayes = self._settings.learner == "bayes"
        return BayesianLearner(self._words, memory=memory, needs_sanctions=True) if bayes else None

    def witness(self, resident: Resident, case: Case, incident: Incident) -> None:
        """Let a resident who learns take note of a deed as it saw it, and of any sanction."""
        if resident.learner is None:
            return
        terms = (term for each in incident.sanctioned for term in each.sanctions)
        sanction = next((t for t in terms if isinstance(t, Term)), bool(incident.sanctioned))
        if (key := (id(case), sanction)) not in self._observations:
            actor = case.scene.agents[0].id
            self._observations[key] = resident.learner.observation(actor, case.seen, sanction)
        resident.learner.remember(self._observations[key])

    def pass_day(self, day: int) -> None:
        """Let some residents think again, and replace some by newcomers who know no norms."""
        settings = self._settings
        for resident in self._residents if settings.has_many_minds else ():
            learner = resident.learner
            if self._random.random() < settings.turnover:
                resident.begin(self._outlook(self._words), self._learner())
            elif learner is not None and (day + resident.node) % settings.reflection == 0:
                holds_some = resident.outlook is None or resident.outlook.norms.ids
                if len(learner) >= min(_FEWEST_TO_REVISE_BY, settings.memory) or not holds_some:
                    resident.outlook = self._outlook(learner.norms())

    def condemned_by(self, resident: Resident) -> list[float]:
        """For each occasion, the share of its temptations that the resident's norms forbid."""
        return (resident.outlook or self._towns).condemns

    def belief(self) -> list[float]:
        """The same, as a mean over the residents."""
        if not self._settings.has_many_minds:
            return self._towns.condemns
        held = Counter(resident.outlook or self._towns for resident in self._residents)
        return list(np.average([each.condemns for each in held], 0, list(held.values())).tolist())
