"""Tell whom an entry of a diary means by "he", "she" or "they"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from normas.language_models.questions import Question
from normas.language_models.scenes import Agent, Scene
from normas.norms.engine.rules import CompiledRules
from normas.norms.entries import Background
from normas.norms.reasons import Narrator
from normas.norms.situation import UnknownFact
from normas.perception.dialogue import Dialogue
from normas.perception.reading import Reading, ask_for
from normas.perception.words import DETERMINERS, content_words
from normas.prolog.terms import Term

PRONOUNS = ("he", "she", "they")
_OTHER_SEX = {"he": "A woman", "she": "A man"}
_SURE_FROM = 0.8  # a name that suits either sex gets less
_MOST_CANDIDATES = 8
_SUBJECT = re.compile(r"\b(?:he|she)\b", re.IGNORECASE)
# "When he came, Tom ..." looks ahead, and a speaker's "he" is anyone.
_LOOKS_AHEAD = re.compile(r'\b(?:when|while|as|after|before|because|since|if) $|["\u201c]', re.I)


def opening_pronoun(story: str, found: Sequence[Agent]) -> list[Agent]:
    """A "he" or a "she" that comes before everyone else, and so means someone met before."""
    pronoun = _SUBJECT.search(story)
    if not pronoun or any(agent.phrase.lower() == pronoun[0].lower() for agent in found):
        return []
    before = story[: pronoun.start()]
    named = {word for agent in found if agent.id != "I" for word in content_words(agent.phrase)}
    if _LOOKS_AHEAD.search(before) or named.intersection(content_words(before)):
        return []
    return [Agent(pronoun[0].lower(), pronoun[0].lower())]


def referents(
    pronoun: str, scene: Scene, background: Background, others: Sequence[Any], counted: Reading
) -> Dialogue[tuple[Any, ...]]:
    """Those whom it may mean. `others` are named in the entry, and so are not meant."""
    memory = background.memory
    bound = [duty.agent for duty in background.duties]
    met = dict.fromkeys([*memory.last_cast, *bound, *reversed(memory.people)])
    people = [each for each in met if each not in ("I", "someone", *PRONOUNS, *others)]
    people = people[:_MOST_CANDIDATES]
    if other_sex := _OTHER_SEX.get(pronoun):
        stories = (Scene(f"{name} was there.", origin=scene.origin) for name in people)
        asked = [Question("claim", story, f"{other_sex} was there.") for story in stories]
        answers = yield from ask_for(counted, asked)
        people = [p for p, said in zip(people, answers, strict=True) if said.yes < _SURE_FROM]
    things = _things_in(scene.text or "")
    with_the_thing = [
        duty.agent
        for duty in background.duties
        if things.intersection(content_words(memory.story_by(duty.opened)))
    ]
    for preferred in (with_the_thing, memory.last_cast, bound):
        people = [each for each in people if each in preferred] or people
    return tuple(people)


def _things_in(story: str) -> set[str]:
    return set(content_words(" ".join(re.findall(rf"\b(?:{DETERMINERS}) (\w+)", story, re.I))))


def attributed(compiled: CompiledRules, reading: Reading, people: Sequence[Any]) -> Reading:
    """The reading with a name for the pronoun. What one of several people did is unknown."""
    facts, unsure = [], []
    for fact in reading.facts:
        if not any(part in people for part in fact.term[1:]):
            facts.append(fact)
            continue
        named = replace(fact, sentence=Narrator(compiled).sentence(fact.term))
        if len(people) == 1 or fact.holds is None:
            facts.append(named)
        else:
            facts.append(replace(named, holds=None, probability=None))
            unsure.append(fact.term if fact.holds else Term(("stop", fact.term)))
    return replace(
        reading,
        facts=facts,
        known=[term for term in reading.known if term not in unsure],
        doubts=[*reading.doubts, *(UnknownFact((term,), (None,)) for term in unsure)],
    )
