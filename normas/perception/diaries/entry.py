"""Turn the scenes of one step into its input."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from normas.language_models.scenes import Scene
from normas.norms.entries import Background, Entry, Memory
from normas.norms.judgement import Fact
from normas.norms.vocabulary import Vocabulary
from normas.perception.dialogue import Dialogue
from normas.perception.diaries.names import KnownNames
from normas.perception.diaries.scene import ReadScene, SceneReading, check_scene
from normas.perception.inquiry import Inquiry
from normas.perception.reading import Reading
from normas.perception.whole_scene.prompt import Diary
from normas.prolog.terms import Term

_LONGEST_STORY = 2_000
_STORIES_UNSIFTED = 16
_ENTRIES_TOLD, _CHARACTERS_TOLD, _NAMES_TOLD = 20, 6_000, 40


def read_entry(
    inquiry: Inquiry,
    scenes: Sequence[Scene],
    events: Sequence[Term],
    background: Background,
) -> Dialogue[tuple[Entry, Memory]]:
    """What the scenes of one step show, beside its known events, and what to remember after it."""
    vocabulary, memory = inquiry.compiled.vocabulary, background.memory
    for scene in scenes:
        check_scene(inquiry, scene)
    names = KnownNames(vocabulary, memory.people, memory.things)
    if background.has_new_names:
        for agent in background.known.agents:
            names.people.add(agent)
        for term in [*background.facts, *(duty.content for duty in background.duties)]:
            names.meet_names_in(term)
    known = list(map(names.respelled, events))
    cast: dict[Any, None] = {}
    readings: list[Reading] = []
    pronouns: dict[str, tuple[Any, ...]] = {}
    earlier, is_whole = [story for _, story in sorted(memory.stories.items())], False
    for number, scene in enumerate(scenes, 1):
        # An oracle's errors and a table's answers go by a scene's id.
        named = scene.but(id=scene.id or f"step {background.step}, scene {number}")
        diary = Diary(
            _latest([*earlier, *(each.text for each in scenes[: number - 1] if each.text)]),
            names.people.all[-_NAMES_TOLD:],
            names.things.all[-_NAMES_TOLD:],
        )
        reading = partial(_read_scene, named, background, names, diary)
        read = yield from inquiry.escalating(named, reading)
        names, is_whole = read.names, read.is_whole
        cast |= dict.fromkeys(read.people)
        readings += read.readings
        pronouns |= read.pronouns
    stated = {_subject(term) for term in known if term.name != "unknown"}
    facts = _agreed(f for reading in readings for f in reading.facts if f.term not in stated)
    decided = stated | {fact.term for fact in facts if fact.holds is not None}
    inputs = [_as_input(vocabulary, fact) for fact in facts if fact.holds is not None]
    doubts = [
        doubt
        for reading in readings
        for doubt in reading.doubts
        if decided.isdisjoint(map(_subject, doubt.terms))
    ]
    entry = Entry(
        background.step,
        tuple(cast),
        (*known, *inputs),
        tuple(doubts),
        tuple(facts),
        sum(reading.questions for reading in readings),
        tuple(failure for reading in readings for failure in reading.failures),
        pronouns,
    )
    met = [*map(_subject, known), *(fact.term for fact in facts)]
    settled = [str(t) for t in met if vocabulary.is_fact(t) and vocabulary.declared(t).open]
    memory = replace(
        memory,
        people=names.people.all,
        things=names.things.all,
        last_cast=tuple(cast) or memory.last_cast,
        settled=tuple(dict.fromkeys([*memory.settled, *settled])),
    )
    if not scenes:
        return entry, memory
    # A chat model is told the latest entries. A classifier follows up the open duties.
    if is_whole or inquiry.may_hand_on(scenes[-1]):
        return entry, replace(memory, stories=_latest_stories(background, scenes))
    return entry, replace(memory, stories=_stories(background, scenes, cast))


def _read_scene(
    scene: Scene, background: Background, names: KnownNames, diary: Diary, inquiry: Inquiry
) -> Dialogue[ReadScene]:
    """With a copy of the names, since a reading that is handed on must leave none behind."""
    return SceneReading(inquiry, background, names.copy()).read(scene, diary)


def _latest(entries: Sequence[str]) -> list[str]:
    """As many of the last entries as a request takes."""
    kept = [entry[-_LONGEST_STORY:] for entry in entries[-_ENTRIES_TOLD:]]
    while sum(map(len, kept)) > _CHARACTERS_TOLD:
        del kept[0]
    return kept


def _latest_stories(background: Background, scenes: Sequence[Scene]) -> dict[int, str]:
    stories = dict(sorted(background.memory.stories.items()))
    if text := "\n".join(scene.text for scene in scenes if scene.text):
        stories[background.step] = f"{stories.get(background.step, '')}\n{text}".lstrip("\n")
    kept = _latest(list(stories.values()))
    return dict(zip(list(stories)[len(stories) - len(kept) :], kept, strict=True))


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
    background: Background, scenes: Sequence[Scene], cast: Collection[Any]
) -> dict[int, str]:
    """The texts that the open duties come from, and this step's, for a duty that it may open.

    A renewal is no story without its loan, so this one begins with those of its people's duties.
    """
    memory = background.memory
    kept = dict(memory.stories)
    # Finding the stories that no duty needs takes a look at every duty, so it is seldom done.
    if len(kept) >= _STORIES_UNSIFTED and len(kept).bit_count() == 1:
        needed = {memory.told_by(duty.opened) for duty in background.duties}
        kept = {step: story for step, story in kept.items() if step in needed}
    text = "\n".join(scene.text for scene in scenes if scene.text)
    duties = background.about(cast).duties
    own = {memory.told_by(duty.opened) for duty in duties if duty.agent in cast}
    whole = " ".join([*(kept[step] for step in sorted(own & kept.keys())), text])
    return kept | ({background.step: whole[-_LONGEST_STORY:]} if text else {})
