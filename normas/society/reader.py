"""Words as acts: a reader says what truly happened in a scene that has no true facts."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from normas.language_models.scenes import MAX_AGENTS, Scene
from normas.language_models.scenes import Agent as Person
from normas.norms.outline import lasting_facts, signature
from normas.norms.rule_set import Norms
from normas.perception.perceiver import Perceiver
from normas.perception.witnessing import Account, Readings
from normas.prolog.terms import Term
from normas.society.conduct import with_actor_first
from normas.society.names import known_as

_STRANGER = "someone else"


class WordsReader:
    """Reads the scenes of a step together, and keeps of each what its actor's words can settle."""

    def __init__(self, perceiver: Perceiver) -> None:
        self.perceiver = perceiver
        self.readings: dict[Norms, Readings] = {}

    def with_people(self, scene: Scene, name: Any, members: Iterable[Any], norms: Norms) -> Scene:
        """The actor is "I", unless only its name is there. Members are there if they are named."""
        if scene.agents or not scene.text:
            return with_actor_first(scene, name)
        text = scene.text

        def is_named(phrase: str) -> bool:
            return phrase in text and bool(re.search(rf"\b{re.escape(phrase)}\b", text))

        is_told_of = is_named(known_as(name)) and not is_named("I")
        people = [Person(name, known_as(name) if is_told_of else "I")]
        declared = [each for each in norms.vocabulary.declarations.values() if not each.internal]
        if any(each.types.count("agent") > 1 for each in declared):
            named = [each for each in members if each != name and is_named(known_as(each))]
            others = [Person(each, known_as(each)) for each in named[: MAX_AGENTS - 1]]
            people += others or [Person(_STRANGER, _STRANGER)]
        return scene.but(agents=people)

    def read(
        self, norms: Norms, scenes: Sequence[Scene], is_bound: Callable[[Term], bool]
    ) -> list[Account]:
        """The true accounts. Each scene gets its facts, for the witnesses who are oracles."""
        if norms not in self.readings:
            self.readings[norms] = Readings(self.perceiver, norms)
        return [
            _own_part(each, norms, is_bound) for each in self.readings[norms].read(norms, scenes)
        ]


def _own_part(account: Account, norms: Norms, is_bound: Callable[[Term], bool]) -> Account:
    """Saying so cannot make another agent's act true, nor a fact that the society keeps."""
    vocabulary, lasting = norms.vocabulary, lasting_facts(norms.compiled.rules)
    agents = account.agents or ("someone",)
    assert account.scene is not None
    given = account.scene.given

    def counts(term: Term) -> bool:
        if term in given:
            return True
        if vocabulary.is_action(term):
            return term[1:2] == agents[:1]
        is_others = vocabulary.agents_in(term) and not {agents[0], _STRANGER, *partners} & {
            *vocabulary.agents_in(term)
        }
        return not (is_others or signature(term) in lasting or is_bound(term))

    acts = [
        term for term in account.terms if vocabulary.is_action(term) and term[1:2] == agents[:1]
    ]
    partners = {agent for act in acts for agent in vocabulary.agents_in(act)}
    terms = tuple(filter(counts, account.terms))
    scene = account.scene.but(facts=terms, agents=account.scene.agents or agents)
    return replace(
        account,
        agents=agents,
        terms=terms,
        doubts=tuple(doubt for doubt in account.doubts if counts(doubt.terms[0])),
        facts=tuple(
            fact for fact in account.facts if fact.holds is not False and counts(fact.term)
        ),
        scene=scene,
    )
