"""A newcomer watches a society whose norms are hidden from it, and writes down what it learns."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import mesa
import numpy as np
from pydantic import Field

from normas.errors import NormasError
from normas.language_models.scenes import Scene
from normas.learning.bayes import BayesianLearner
from normas.learning.learner import Learner
from normas.learning.mining import AssociationLearner
from normas.models.ignored import warn_of_ignored
from normas.models.parameters import Parameters
from normas.models.simulation import Simulation
from normas.models.situations import ACTOR, Situations
from normas.norms.outcome import Outcome
from normas.norms.reasons import Narrator
from normas.norms.rule_set import Norms, as_norms, norms_of_text
from normas.norms.writing import declarations_file
from normas.perception.dialogue import conduct, together
from normas.perception.perceiver import Perceiver
from normas.perception.perceiver import perceiver as make_perceiver
from normas.prolog.terms import Term

_PUNISHED = Term.of("was_seen_punished", ACTOR)
_PUNISHMENT = f'action({_PUNISHED.name}(Who), "{{Who}} was punished.").\n'
_SECOND_THOUGHTS = 10


class NewcomerParameters(Parameters):
    """What can be set for the newcomer.

    Attributes:
        learner: How the newcomer infers norms.
        acts: How many acts it watches in all. A turn with no act counts as one.
        steps: How often it revises its norms on the way.
        residents: How many agents it watches.
        sanction_rate: The chance that a violation is sanctioned.
        stray_sanctions: The chance that any conduct is sanctioned, violation or not.
        conformity: The chance that a resident thinks again before it breaks a norm.
        change_at: After this many acts, the hidden norms change.
        later_norms: The rule file that holds from then on. With none, no norms do.
        memory: How many observations the newcomer keeps.
        tests: On how many fresh situations its norms are compared with the hidden ones.
    """

    learner: Literal["bayes", "mining"] = "bayes"
    acts: int = Field(2_000, ge=1, le=1_000_000)
    steps: int = Field(5, ge=1, le=1_000)
    residents: int = Field(20, ge=1, le=100_000)
    sanction_rate: float = Field(0.7, ge=0, le=1)
    stray_sanctions: float = Field(0.0, ge=0, le=1)
    conformity: float = Field(0.5, ge=0, le=1)
    change_at: int | None = Field(None, ge=0)
    later_norms: Path | None = None
    memory: int = Field(20_000, ge=1)
    tests: int = Field(1_000, ge=1, le=100_000)


class Local(mesa.Agent):  # type: ignore[misc]
    """Knows the norms, and thinks again before breaking one, as often as the society conforms."""

    def conduct(self) -> tuple[list[Term], list[Outcome]]:
        """A situation with this agent's acts in it, and what they violate."""
        society = self.model
        context = society.situations.context()
        conforms = self.random.random() < society.parameters.conformity
        for _ in range(_SECOND_THOUGHTS if conforms else 1):
            facts = [*society.situations.acts(), *context]
            if not (violations := society.violations(society.in_force, facts)):
                break
        return facts, violations


class Newcomer(Simulation[NewcomerParameters]):
    """A society made from a rule file's words, and one agent who knows the words alone.

    Args:
        norms: The hidden norms: a rule set, a library name or a path.
        perceiver: The newcomer's: a perceiver, or the name of a model.
        seed: The same seed gives the same run, and by default one is drawn.
        rng: Mesa's name for the seed.
        **parameters: Those of `NewcomerParameters`.

    Raises:
        NormasError: A parameter is refused, or the rules declare no action or fact.

    Examples:
        >>> import normas
        >>> normas.Newcomer(acts=50, steps=1, tests=20, seed=0).run().summary()["observed"]
        50
    """

    name = "newcomer"
    measures = ("agreement", "learned", "invented", "observed")
    meanings = {
        "agreement": "balanced accuracy of its norms on test situations, from 0 to 1",
        "learned": "norms that it believes in",
        "invented": "of those, the ones that mostly condemn what is allowed",
        "observed": "acts that it has seen",
    }
    parameter_class = NewcomerParameters
    norms: Norms

    def __init__(
        self,
        *,
        norms: Norms | str | os.PathLike[str] = "everyday",
        perceiver: Perceiver | str = "oracle",
        seed: int | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        super().__init__(seed, rng, parameters)
        settings = self.parameters
        self.norms = self.in_force = as_norms(norms)
        if not self.norms.vocabulary.declarations:
            raise NormasError(
                f"{self.norms.name}: it declares no action or fact to build a society from"
            )
        words = declarations_file(self.norms.vocabulary)
        vocabulary = norms_of_text(words, "words")
        self._seen_in = norms_of_text(words + _PUNISHMENT, "words")
        self._later = as_norms(settings.later_norms) if settings.later_norms else vocabulary
        declared = self.norms.vocabulary.declarations
        given = [key for key, declaration in declared.items() if not declaration.internal]
        if norms != "everyday":  # the manual says what is left out of the default
            warn_of_ignored(self.norms, self.name, given)
        warn_of_ignored(self._later, self.name, given)
        self.perceiver = (
            make_perceiver(perceiver, seed=self.run_seed)
            if isinstance(perceiver, str)
            else perceiver
        )
        kind = BayesianLearner if settings.learner == "bayes" else AssociationLearner
        self.learner: Learner = kind(vocabulary, memory=settings.memory)
        self.situations = Situations(self.norms, self.random)
        self.locals = [Local(self) for _ in range(settings.residents)]
        self._tests = [
            [*self.situations.acts(), *self.situations.context()] for _ in range(settings.tests)
        ]
        self._verdicts: dict[Norms, list[set[str]]] = {vocabulary: [set()] * settings.tests}
        self.observed = self.sanctions = 0
        self._measure()

    def violations(self, norms: Norms, facts: list[Term]) -> list[Outcome]:
        """The actor's, under a rule set, by the facts that it has words for."""
        known = filter(norms.vocabulary.find, facts)
        judgement = norms.judge(list(known), agents=self.situations.agents)
        return [violation for violation in judgement.violations if violation.agent == ACTOR]

    def step(self) -> None:
        """Watch a share of the acts, and think again."""
        settings, scenes, sanctions = self.parameters, [], []
        narrator, find = Narrator(self._seen_in.compiled, literal=True), self.norms.vocabulary.find
        while self.observed < settings.acts * self.steps / settings.steps:
            if settings.change_at is not None and self.observed >= settings.change_at:
                self.in_force = self._later
            facts, violations = self.random.choice(self.locals).conduct()
            imposed = [v for v in violations if self.random.random() < settings.sanction_rate]
            punished = bool(imposed) or self.random.random() < settings.stray_sanctions
            acts = sum(
                getattr(find(f), "kind", "") == "action" and f[1:2] == (ACTOR,) for f in facts
            )
            if punished:
                facts.append(_PUNISHED)
            story = " ".join(map(narrator.sentence, facts)) or f"{ACTOR} did nothing."
            scenes.append(
                Scene(story, id=str(self.observed), agents=self.situations.agents, facts=facts)
            )
            sanctions.append(next((term for v in imposed for term in v.sanctions), True))
            self.observed, self.sanctions = self.observed + max(1, acts), self.sanctions + punished
        inquiry = self.perceiver.inquiry(self._seen_in.compiled)
        surveys = conduct(together(map(inquiry.survey, scenes)), self.perceiver.asker.ask)
        for survey, sanction in zip(surveys, sanctions, strict=True):
            read = (fact for reading in survey.readings.values() for fact in reading.facts)
            seen = [fact for fact in read if fact.holds is not False]
            holds = {fact.term: fact.holds for fact in seen if fact.term.name != _PUNISHED.name}
            verdict = next((fact.holds for fact in seen if fact.term == _PUNISHED), False)
            if verdict is not None:  # conduct whose outcome is unknown teaches nothing
                known = [term for term in holds if holds[term]]
                unknown = [term for term in holds if not holds[term]]
                self.learner.observe(
                    ACTOR, known, verdict and _as_sanction(sanction), unknown=unknown
                )
        self._measure()
        self.running = self.steps < settings.steps

    def _verdicts_of(self, norms: Norms) -> list[set[str]]:
        if norms not in self._verdicts:
            judged = (self.violations(norms, facts) if norms.ids else () for facts in self._tests)
            self._verdicts[norms] = [{each.norm for each in own} for own in judged]
        return self._verdicts[norms]

    def _measure(self) -> None:
        believed = self.learner.norms()
        ours = self._verdicts_of(believed)
        true = np.array([bool(violated) for violated in self._verdicts_of(self.in_force)])
        said = np.array([bool(violated) for violated in ours])
        # Balanced: the violating tests and the innocent ones count alike.
        self.agreement = float(np.mean([(said[true == t] == t).mean() for t in np.unique(true)]))
        flagged = ([norm in own for own in ours] for norm in believed.ids)
        self.learned = len(believed.ids)
        self.invented = sum(bool(2 * true[rows].sum() < sum(rows)) for rows in flagged)
        self.violating = float(true.mean())
        self.datacollector.collect(self)

    def summary(self) -> dict[str, Any]:
        """The last measures, the sanctions given, and the share of tests that violate."""
        return super().summary() | {"sanctions": self.sanctions, "violating": self.violating}

    def files(self) -> Mapping[str, str]:
        """What the newcomer has learned."""
        return {"learned.pl": self.learner.rule_file()}


def _as_sanction(term: Any) -> Term | bool:
    """A sanction in a rule may be a name or a number too."""
    if isinstance(term, str):
        return Term.of(term)
    return term if isinstance(term, Term | bool) else True
