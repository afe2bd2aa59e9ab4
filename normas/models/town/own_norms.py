"""Who in a town holds which norms: the founders' own, what is learned, and who is replaced."""

from collections import Counter
from dataclasses import replace
from itertools import permutations
from typing import TYPE_CHECKING

import numpy as np

from normas.language_models.scenes import Scene
from normas.learning.bayes import BayesianLearner
from normas.learning.evidence import Observation
from normas.learning.learner import Learner
from normas.learning.mining import AssociationLearner
from normas.models.town.resident import Resident
from normas.models.town.stories import Story, verdicts, without_norms
from normas.norms.clauses import clauses_of
from normas.norms.norm import Norm
from normas.norms.rule_set import Norms, as_norms, norms_of_text
from normas.prolog.syntax import parse_terms
from normas.prolog.terms import Term
from normas.society.incidents import Incident

if TYPE_CHECKING:
    from normas.models.town.model import Town

_FEWEST_TO_REVISE_BY = 50


class OwnNorms:
    """Gives each resident its norms, and keeps them up to date."""

    def __init__(self, town: "Town") -> None:
        self._town, settings, residents = town, town.parameters, town.residents
        self._no_norms = without_norms(town.norms)
        self._condemned: dict[Norms, list[float]] = {}
        self._observations: dict[tuple[Scene, object], Observation] = {}
        self._reactions: dict[tuple[bool, bool, object], Observation] = {}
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
        """How witnesses react is learned apart, so that it crowds no conduct out of memory."""
        resident.begin(norms, self._learner() if learns else None)
        resident.meta_learner = (
            self._learner() if learns and self._town.parameters.metanorms else None
        )

    def _learner(self) -> Learner | None:
        settings = self._town.parameters
        if settings.learner == "mining":
            return AssociationLearner(self._no_norms, memory=settings.memory)
        if settings.learner == "bayes":
            # The scenes of one occasion exclude another's acts, which would pass for avoiding them.
            return BayesianLearner(self._no_norms, memory=settings.memory, needs_sanctions=True)
        return None

    def show(self, incident: Incident) -> None:
        """Let the witnesses who learn take note of an act as they saw it, and of any sanction."""
        terms = (term for each in incident.sanctioned for term in each.sanctions)
        sanction = next((t for t in terms if isinstance(t, Term)), bool(incident.sanctioned))
        for testimony in incident.testimonies:
            learner, scene = testimony.witness.learner, testimony.scene
            if learner is not None and scene is not None:
                if (scene, sanction) not in self._observations:
                    seen = self._about_the_actor(scene)
                    observed = learner.observation(scene.agents[0].id, seen, sanction)
                    self._observations[scene, sanction] = observed
                learner.remember(self._observations[scene, sanction])
        self._show_reactions(incident)

    def _show_reactions(self, incident: Incident) -> None:
        """Each witness also sees whether the others speak up, and who is rebuked for silence."""
        settings, present = self._town.parameters, [t for t in incident.testimonies if t.scene]
        rebuked = {r.witness: next(iter(r.violations[0].sanctions), True) for r in incident.rebukes}
        for watcher, other in permutations(present, 2):
            if (learner := watcher.witness.meta_learner) is not None:
                key = other.accused, bool(incident.sanctioned), rebuked.get(other.witness)
                if key not in self._reactions:
                    terms = parse_terms(settings.silence)
                    if other.accused:  # it saw the actor just as a silent witness does
                        seeing = [term for term in terms if "Actor" in term.args]
                        terms = [*seeing, *parse_terms(settings.accusation)]
                    known = filter(self._no_norms.vocabulary.find, terms)
                    echo = [("violated", None, "Actor")] * key[1]
                    self._reactions[key] = learner.observation("Witness", [*known, *echo], key[2])
                learner.remember(self._reactions[key])

    def _about_the_actor(self, scene: Scene) -> list[Term]:
        norms = self._town.norms
        (account,) = self._town.readings.read(norms, [scene])
        read, actor = {fact.term for fact in account.facts}, set(account.agents[:1])
        agents_in = norms.vocabulary.agents_in
        return [t for t in account.terms if t not in read or actor.issuperset(agents_in(t))]

    def pass_day(self) -> None:
        """Let some residents think again, and replace some by newcomers who know no norms."""
        town, settings = self._town, self._town.parameters
        for resident in town.residents if settings.has_other_norms else ():
            learner = resident.learner
            if town.random.random() < settings.turnover:
                town.institution.replace(resident)
                self._begin(resident, self._no_norms, True)
            elif learner is not None and (town.day + resident.node) % settings.reflection == 0:
                holds_some = resident.norms is None or resident.norms.ids
                if len(learner) >= min(_FEWEST_TO_REVISE_BY, settings.memory) or not holds_some:
                    resident.norms = _joined(learner, resident.meta_learner)
                    resident.has_own_metanorms = True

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


def _joined(learner: Learner, meta_learner: Learner | None) -> Norms:
    """What two learners believe, as one rule set. The meta-norms get ids of their own."""
    norms = learner.norms()
    clauses = clauses_of(meta_learner.norms().compiled.sources) if meta_learner else []
    added = [replace(Norm.of(each), id=f"meta_{each.norm}").text for each in clauses if each.norm]
    text = "\n".join([norms.compiled.sources[-1].text, *added])
    return norms_of_text(text, norms.name) if added else norms
