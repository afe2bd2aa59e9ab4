"""Turn the scenes of one step into its input."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from typing import Any

from normas.norms.compiled import CompiledRules
from normas.norms.entries import Background, Entry, Memory
from normas.norms.judgement import Fact
from normas.norms.vocabulary import Vocabulary
from normas.perception.dialogue import Dialogue
from normas.perception.diaries.names import Register
from normas.perception.diaries.scene import SceneReading, check_scene
from normas.perception.reading import Reader, Reading
from normas.perception.scenes import Scene
from normas.prolog.terms import Term

_LONGEST_STORY = 2_000


def read_entry(
    compiled: CompiledRules,
    reader: Reader,
    scenes: Sequence[Scene],
    events: Sequence[Term],
    background: Background,
) -> Dialogue[tuple[Entry, Memory]]:
    """What the scenes of one step show, beside its known events, and what to remember after it."""
    vocabulary, memory = compiled.vocabulary, background.memory
    for scene in scenes:
        check_scene(compiled, reader, scene)
    register = Register(vocabulary, [*memory.people, *background.agents], memory.things)
    for term in [*background.facts, *(duty.content for duty in background.duties)]:
        register.meet_names_in(term)
    known = list(map(register.respelled, events))
    cast: dict[Any, None] = {}
    readings: list[Reading] = []
    for number, scene in enumerate(scenes, 1):
        # An oracle's errors and a table's answers go by a scene's id.
        named = scene.but(id=scene.id or f"step {background.step}, scene {number}")
        people, more = yield from SceneReading(compiled, reader, background, register).read(named)
        cast |= dict.fromkeys(people)
        readings += more
    stated = {_subject(term) for term in known if term.name != "unknown"}
    facts = _agreed(f for reading in readings for f in reading.facts if f.term not in stated)
    decided = stated | {fact.term for fact in facts if fact.holds is not None}
    read = [_as_input(vocabulary, fact) for fact in facts if fact.holds is not None]
    doubts = [
        doubt
        for reading in readings
        for doubt in reading.doubts
        if decided.isdisjoint(map(_subject, doubt.terms))
    ]
    entry = Entry(
        background.step,
        tuple(cast),
        (*known, *read),
        tuple(doubts),
        tuple(facts),
        sum(reading.questions for reading in readings),
        tuple(failure for reading in readings for failure in reading.failures),
    )
    met = [*map(_subject, known), *(fact.term for fact in facts)]
    settled = [str(t) for t in met if vocabulary.is_fact(t) and vocabulary.declared(t).open]
    memory = replace(
        memory,
        people=register.people.all,
        things=register.things.all,
        last_cast=tuple(cast) or memory.last_cast,
        settled=tuple(dict.fromkeys([*memory.settled, *settled])),
    )
    return entry, replace(memory, stories=_stories(background, scenes, cast)) if scenes else memory


def _subject(written: Term) -> Term:
    """The action or fact that an input is about."""
    return _subject(written[1]) if written.name in ("start", "stop", "unknown") else written


def _agreed(facts: Iterable[Fact]) -> list[Fact]:
    """One reading of each term. Shown goes before contradicted, as a start does before a stop."""
    listed, strength = list(facts), {None: 0, False: 1, True: 2}
    best = {fact.term: fact for fact in sorted(listed, key=lambda fact: strength[fact.holds])}
    return [best[term] for term in dict.fromkeys(fact.term for fact in listed)]


def _as_input(vocabulary: Vocabulary, fact: Fact) -> Term:
    if not vocabulary.is_fact(fact.term):
        return fact.term
    return Term(("start" if fact.holds else "stop", fact.term))


def _stories(
    background: Background, scenes: Sequence[Scene], cast: Container[Any]
) -> dict[int, str]:
    """The texts that the open duties come from, and this step's, for a duty that it may open.

    A renewal is no story without its loan, so this one begins with those of its people's duties.
    """
    memory = background.memory
    needed = {memory.told_by(duty.opened) for duty in background.duties}
    kept = {step: story for step, story in memory.stories.items() if step in needed}
    text = "\n".join(scene.text for scene in scenes if scene.text)
    own = {memory.told_by(duty.opened) for duty in background.duties if duty.agent in cast}
    whole = " ".join([*(kept[step] for step in sorted(own & kept.keys())), text])
    return kept | ({background.step: whole[-_LONGEST_STORY:]} if text else {})
