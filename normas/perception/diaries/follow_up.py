"""Read a story again in the light of the one that opened a duty.

"Ines renewed it" shows no renewal of a loan, and "Sam brought it round" no delivery of a desk to
Ann, except to a reader who knows what went before.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from normas.language_models.scenes import MAX_STORY_CHARACTERS, Agent, Scene
from normas.norms.engine.monitors import OpenDuty
from normas.norms.engine.rules import CompiledRules
from normas.norms.entries import Background
from normas.norms.outline import Rule, Signature, signature
from normas.norms.reasons import Narrator
from normas.norms.vocabulary import Declaration
from normas.perception.dialogue import Dialogue, together
from normas.perception.diaries.reader import StepReader
from normas.perception.reading import Reading
from normas.perception.topics import Topic
from normas.prolog.terms import Term

_FACTS_TOLD = 5


def follow_up(
    compiled: CompiledRules,
    background: Background,
    reader: StepReader,
    scene: Scene,
    readings: list[Reading],
) -> Dialogue[list[Reading]]:
    """Add what the open duties' stories make plain, in place of what was read more vaguely."""
    shown = {*scene.given, *(term for reading in readings for term in reading.known)}
    present = {agent.id for agent in reader.cast}
    owing = {duty.agent for duty in background.duties}
    asked = {
        topic.terms[0]: (_story_of(compiled, background, duty), topic)
        for duty in background.duties
        for topic in _topics(compiled, duty, reader.cast)
        # "The book went back today" names nobody, and can mean only one person.
        if topic.terms[0][1] in present or (not present and owing == {topic.terms[0][1]})
        if topic.terms[0] not in shown
    }
    more = yield from together(_read_after(reader, story, scene, t) for story, t in asked.values())
    plain = [term for reading in more for term in reading.known]
    contents = {duty.content for duty in background.duties}
    retold, checks = yield from _retold(compiled, background, reader, scene, readings)

    def is_spent(term: Term) -> bool:
        types = compiled.vocabulary.declared(term).types if term.name != "start" else ()
        vaguer = term not in contents and any(_same_act(types, term, other) for other in plain)
        return vaguer or term in retold

    for reading in readings:
        reading.facts = [fact for fact in reading.facts if not is_spent(fact.term)]
        reading.doubts = [doubt for doubt in reading.doubts if not is_spent(doubt.terms[0])]
    return [*readings, *more, checks]


def _story_of(compiled: CompiledRules, background: Background, duty: OpenDuty) -> str:
    """What opened a duty. If no story did, the facts about its bearer stand for one."""
    memory = background.memory
    if duty.opened in memory.stories:
        return memory.story_by(duty.opened)
    narrator = Narrator(compiled, literal=True)
    own = [narrator.sentence(fact) for fact in background.facts if duty.agent in fact[1:]]
    return " ".join([memory.story_by(duty.opened), *own[:_FACTS_TOLD]]).strip()


def _retold(
    compiled: CompiledRules,
    background: Background,
    reader: StepReader,
    scene: Scene,
    readings: list[Reading],
) -> Dialogue[tuple[set[Term], Reading]]:
    """Acts on a thing of a new name that an open duty's story has already shown.

    Whoever "renewed the book" has "borrowed the book", and that is the atlas and no second loan.
    """
    vocabulary, known = compiled.vocabulary, {None, *background.memory.things}
    asked = [
        (story, _topic(declared, term.args, reader.cast))
        for term in (fact.term for reading in readings for fact in reading.facts)
        if (declared := vocabulary.declared(term)).kind != "fact"
        and any(
            k == "thing" and v not in known for k, v in zip(declared.types, term.args, strict=True)
        )
        for duty in background.duties
        if duty.agent in term.args and (story := background.memory.story_by(duty.opened))
    ]
    read = yield from together(reader.read(scene.but(text=s, image=None), t) for s, t in asked)
    failures = [failure for reading in read for failure in reading.failures]
    checks = Reading(questions=sum(reading.questions for reading in read), failures=failures)
    return {term for reading in read for term in reading.known}, checks


def _same_act(types: Sequence[Any], term: Term, other: Term) -> bool:
    """Whether the two differ at most in their things, or in a value that was not read."""
    return signature(term) == signature(other) and all(
        kind in ("thing", "text") or own in (None, theirs)
        for kind, own, theirs in zip(types, term.args, other.args, strict=True)
    )


def _topics(compiled: CompiledRules, duty: OpenDuty, cast: Sequence[Agent]) -> Iterator[Topic]:
    """The actions that bear on a duty, with the people and the things that it is about."""
    content = compiled.vocabulary.declared(duty.content)
    bearing = _bearing_on(duty.norm, compiled.rules)
    for key, declared in compiled.vocabulary.declarations.items():
        if key not in bearing or declared.kind == "fact" or declared.internal:
            continue
        values = _values_for(declared, content, duty.content)
        if values and None not in values:
            yield _topic(declared, values, cast)


def _topic(declared: Declaration, values: Sequence[Any], cast: Sequence[Agent]) -> Topic:
    """One term as a topic. Each value is its only choice, so that no blank is left to read."""
    present, typed = {a.id: a for a in cast}, list(zip(declared.types, values, strict=True))
    about = tuple(present.get(v) or Agent(v, str(v)) for kind, v in typed if kind == "agent")
    types = tuple("agent" if kind == "agent" else (str(value),) for kind, value in typed)
    return Topic(replace(declared, types=types), about, (Term((declared.name, *values)),))


def _bearing_on(norm: str, rules: Sequence[Rule]) -> set[Signature]:
    """A norm's content and conditions, and the events that bring any of those about."""
    found = {signature(t) for rule in rules if rule.id == norm for t in (rule.head, *rule.reads)}
    causes = [(signature(r.trigger), signature(r.head)) for r in rules if r.trigger and not r.id]
    while new := {cause for cause, effect in causes if effect in found} - found:
        found |= new
    return found


def _values_for(declared: Declaration, content: Declaration, term: Term) -> list[Any]:
    """The content's values, by the parameter's name, or else in order for each type."""
    named = dict(zip(content.parameters, term.args, strict=True))
    typed = zip(content.parameters, content.types, strict=True)
    spare = {name: kind for name, kind in typed if name not in declared.parameters}
    values = []
    for name, kind in zip(declared.parameters, declared.types, strict=True):
        source = name if name in named else next((n for n in spare if spare[n] == kind), "")
        spare.pop(source, None)
        values.append(named.get(source))
    return values


def _read_after(reader: StepReader, earlier: str, scene: Scene, topic: Topic) -> Dialogue[Reading]:
    """What the two stories show together, and the earlier one does not show alone."""
    questions = 0
    if earlier:
        before = yield from reader.read(scene.but(text=earlier, image=None), topic)
        questions = before.questions
        if before.known or before.failures:
            return Reading(questions=questions, failures=before.failures)
    both = f"{earlier} Some time later: {scene.text}" if earlier else str(scene.text)
    reading = yield from reader.read(scene.but(text=both[-MAX_STORY_CHARACTERS:]), topic)
    return replace(reading, questions=questions + reading.questions)
