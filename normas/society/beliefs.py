"""What each witness makes of an agent's conduct, by its own perceiver and its own norms."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from random import Random
from typing import Any

from normas.errors import NormasError
from normas.norms.judgement import Judgement
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms
from normas.perception.oracles import Oracle
from normas.perception.perceiver import Perceiver
from normas.perception.scenes import Agent, Scene
from normas.perception.topics import find_topics
from normas.prolog.terms import Term
from normas.society.sanctioning import Violations

_MOST_TRIED = 8


def convictions(norms: Norms, judgement: Judgement) -> Violations:
    """The violations, and for each undetermined verdict the violation that it might be."""
    believed = [fact.term for fact in judgement.facts if fact.holds]

    def at_worst(verdict: Outcome) -> Outcome:
        unknowns = [term for term in verdict.unknowns if None not in term][:_MOST_TRIED]
        for choice in product((True, False), repeat=len(unknowns)):
            supposed = [term for term, holds in zip(unknowns, choice, strict=True) if holds]
            for found in norms.judge([*believed, *supposed], agents=judgement.agents).violations:
                if (found.norm, found.agent) == (verdict.norm, verdict.agent):
                    return found
        return verdict

    doubtful = [at_worst(v) for v in judgement.verdicts if v.kind == "undetermined"]
    return (*judgement.violations, *doubtful)


class Timeline:
    """One rule set's view of all that has truly happened, in the words that it has."""

    def __init__(self, norms: Norms) -> None:
        self.monitor = norms.monitor()
        self.vocabulary = norms.vocabulary

    def understands(self, event: Term) -> bool:
        """Whether these rules declare what the event is about."""
        if event.name in ("enact", "repeal") and len(event) == 2:
            return event[1] in self.vocabulary.norm_ids
        term = event[1] if is_change(event) else event
        return self.vocabulary.find(term) is not None

    def step(self, inputs: Sequence[Term], at: int) -> list[Outcome]:
        """Take a step with those of its inputs that these rules understand."""
        return self.monitor.step([event for event in inputs if self.understands(event)], at=at)

    def misreading(
        self, oracle: Oracle, actor: Any, acts: Sequence[Term], random: Random
    ) -> list[Term] | None:
        """The actor's acts, and corrections of the facts about it, as a noisy witness has them.

        It is None if the witness made no error.
        """
        kept = [act for act in acts if random.random() >= oracle.miss]
        erred = len(kept) < len(acts)
        for topic in find_topics(self.vocabulary, [Agent(actor, "")], acts):
            if topic.blanks:  # an oracle invents no values
                continue
            term = random.choice(topic.terms)
            missed, invented = random.random() < oracle.miss, random.random() < oracle.false_alarm
            if topic.declaration.kind == "action":
                kept += [term] * invented
                erred |= invented
            elif missed or invented:
                # Stopping what is not so changes nothing, and nor does starting what is.
                if missed and invented:
                    missed = bool(self.monitor.next_step and self.monitor.query(term))
                kept.append(Term(("stop" if missed else "start", term)))
                erred = True
        return kept if erred else None


def is_change(event: Term) -> bool:
    """Whether an input starts or stops a fact."""
    return event.name in ("start", "stop") and len(event) == 2 and isinstance(event[1], tuple)


def oracle_of(perceiver: Perceiver) -> Oracle:
    """Only an oracle can read an act that comes with no scene."""
    backend = perceiver.asker.backend
    if not isinstance(backend, Oracle):
        raise NormasError(
            f"a witness reads with {perceiver.name.partition(' (')[0]}, so each act needs a scene: "
            "give one with act(..., scene=...)"
        )
    return backend


@dataclass
class Readings:
    """Verdicts on scenes, whose first agent stands for the actor. Each is read once."""

    convict_if_unsure: bool
    _known: dict[tuple[Perceiver, Norms, Scene], Violations] = field(default_factory=dict)

    def of(self, perceiver: Perceiver, norms: Norms, scene: Scene) -> Violations:
        """What a witness with this perceiver and these norms holds against the actor."""
        if (key := (perceiver, norms, scene)) not in self._known:
            declared = norms.vocabulary.find
            facts = None if scene.facts is None else list(filter(declared, scene.facts))
            own = scene.but(given=list(filter(declared, scene.given)), facts=facts)
            (judgement,) = perceiver.judge_all(norms, [own], first_only=True)
            self._known[key] = (
                convictions(norms, judgement) if self.convict_if_unsure else judgement.violations
            )
        return self._known[key]
