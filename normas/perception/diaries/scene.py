"""Read one scene of a timeline: who is in it, and all that can matter now or later."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from normas.errors import NormasError
from normas.language_models.scenes import MAX_AGENTS, Agent, Scene
from normas.norms.engine.rules import CompiledRules
from normas.norms.entries import Background
from normas.norms.judgement import Fact
from normas.norms.outline import signature
from normas.norms.reasons import Narrator
from normas.norms.vocabulary import Vocabulary
from normas.perception.casting import Cast
from normas.perception.dialogue import Dialogue
from normas.perception.diaries.follow_up import follow_up
from normas.perception.diaries.names import KnownNames
from normas.perception.diaries.pronouns import PRONOUNS, attributed, opening_pronoun, referents
from normas.perception.diaries.reader import StepReader
from normas.perception.inquiry import Inquiry
from normas.perception.reading import Reading
from normas.perception.topics import Topic, stated_terms
from normas.perception.whole_scene.prompt import Diary
from normas.prolog.syntax import parse_term
from normas.prolog.terms import Term
from normas.storage.pictures import picture_digest


def check_scene(inquiry: Inquiry, scene: Scene) -> None:
    """Refuse a scene's own terms, or its picture, before any model is asked."""
    compiled, reader = inquiry.compiled, inquiry.reader
    try:
        given = _split(compiled.vocabulary, scene.given)
        truth = _split(compiled.vocabulary, scene.facts or ()) if reader.sees_truth else ([], [])
        if scene.image and not reader.sees_truth:
            picture_digest(scene.image)
    except NormasError as cause:
        raise NormasError(f"{scene.origin}: {cause}") from None
    facts = None if scene.facts is None else [*truth[0], *truth[1]]
    inquiry.check(scene.but(given=[*given[0], *given[1]], facts=facts))


def _split(vocabulary: Vocabulary, terms: Iterable[Term]) -> tuple[list[Term], list[Term]]:
    """What is so, and the facts that stop. `start(Fact)` says no more than `Fact`."""
    checked = [vocabulary.checked_input(term, blanks=True) for term in terms]
    so = [term[1] if term.name == "start" else term for term in checked if term.name != "stop"]
    return so, [term[1] for term in checked if term.name == "stop"]


class ReadScene(NamedTuple):
    """Who is in a scene, the readings of it, and the timeline's names after it."""

    people: list[Any]
    readings: list[Reading]
    names: KnownNames
    is_whole: bool
    pronouns: dict[str, tuple[Any, ...]]


@dataclass(frozen=True)
class SceneReading:
    """Reads a scene in the names that the timeline has for its people and things."""

    inquiry: Inquiry
    background: Background
    names: KnownNames

    @property
    def compiled(self) -> CompiledRules:
        """The rules."""
        return self.inquiry.compiled

    def read(self, scene: Scene, diary: Diary) -> Dialogue[ReadScene]:
        """Read a scene. A model that reads it whole is told the `diary` before it."""
        vocabulary, sees_truth = self.compiled.vocabulary, self.inquiry.reader.sees_truth
        given, given_stops = _split(vocabulary, scene.given)
        truth, true_stops = _split(vocabulary, (scene.facts or ()) if sees_truth else ())
        # For the cast, a fact that stops names its people as any other does.
        whole = scene.but(given=[*given, *given_stops], facts=[*truth, *true_stops])
        first = yield from self.inquiry.cast(whole, diary)
        found, listed = first.agents, bool(scene.agents) or sees_truth
        pronouns: dict[str, tuple[Any, ...]] = {}
        if not listed:
            if not (first.stated or first.has_failed):
                found = [*opening_pronoun(scene.text or "", found), *found]
            found = self._with_the_unnamed(found, first.has_failed)
            pronouns = yield from self._pronouns(scene, found, first.opening)
        meant = {a.id: pronouns.get(str(a.id)) or (self._known_as(a.id, listed),) for a in found}
        aliases = {name: people[0] for name, people in meant.items()}
        cast = list({each: replace(a, id=each) for a in found for each in meant[a.id]}.values())

        def stated(terms: list[Term]) -> list[Term]:
            spelled = stated_terms(vocabulary, terms, found)
            return [self.names.respelled(term, aliases) for term in spelled]

        scene = scene.but(given=stated(given), facts=stated(truth) if sees_truth else None)
        # A scene that names nobody may mean anyone who has a duty.
        own = replace(self, background=self.background.about(a.id for a in cast)) if cast else self
        reader = StepReader(
            **vars(self.inquiry.reader),
            cast=cast,
            holding=own.background.facts,
            given_stops=stated(given_stops),
            true_stops=stated(true_stops),
            settled=list(map(parse_term, self.background.memory.settled)),
        )
        respell = partial(self.names.respelled, aliases=aliases, in_part=True)
        facts = first.stated and first.stated.renamed(respell)
        readings = yield from own.ask(
            reader, replace(first, scene=scene, agents=cast, stated=facts)
        )
        for people in pronouns.values():
            readings = [attributed(self.compiled, reading, people) for reading in readings]
        return ReadScene([agent.id for agent in cast], readings, self.names, bool(facts), pronouns)

    def _pronouns(
        self, scene: Scene, found: list[Agent], counted: Reading
    ) -> Dialogue[dict[str, tuple[Any, ...]]]:
        """Whom each pronoun among the people may mean."""
        named = [self.names.people.find(agent.id, in_part=True) for agent in found]
        pronouns = {}
        for word in (str(agent.id) for agent in found if str(agent.id).lower() in PRONOUNS):
            pronouns[word] = yield from referents(
                word.lower(), scene, self.background, named, counted
            )
        return pronouns

    def ask(self, reader: StepReader, cast: Cast) -> Dialogue[list[Reading]]:
        """Read all that can matter about a cast."""
        scene, opening = cast.scene, cast.opening
        given, unasked = self.inquiry.topics(cast)
        topics = [topic for topic in unasked if self._is_mentioned(topic.terms[0])]
        opening.doubts = [doubt for doubt in opening.doubts if self._is_mentioned(doubt.terms[0])]
        # As with an oracle's other facts, a stop that no question would reach is as given.
        unreached = [t for t in reader.true_stops if not any(each.is_about(t) for each in topics)]
        stops = [*reader.given_stops, *unreached, *self._ruled_out_by(given)]
        readings = yield from cast.read(reader, topics)
        readings = list(map(self._with_known_things, readings))
        if scene.text and not (reader.sees_truth or cast.has_failed or cast.stated):
            readings = yield from follow_up(self.compiled, self.background, reader, scene, readings)
        sentence = Narrator(
            self.compiled, {agent.id: agent.phrase for agent in cast.agents}
        ).sentence
        opening.facts = [
            *(Fact(term, True, 1.0, sentence(term)) for term in given),
            *(Fact(term, False, 0.0, sentence(term)) for term in stops),
            *(Fact(t, None, None, sentence(t)) for doubt in opening.doubts for t in doubt.terms),
        ]
        return [opening, *readings]

    def _is_mentioned(self, term: Term) -> bool:
        """Facts last and any future is possible, so all that a rule or a goal mentions matters."""
        shown = (word for goal in self.background.show for word in re.findall(r"\w+", goal))
        return signature(term) in self.compiled.mentioned or term.name in shown

    def _ruled_out_by(self, given: Sequence[Term]) -> Iterator[Term]:
        """The facts that hold, and are another choice than one that is given."""
        for term in filter(self.compiled.vocabulary.is_fact, given):
            declared = self.compiled.vocabulary.declared(term)
            if any(isinstance(kind, tuple) for kind in declared.types):
                topic = Topic(declared, (), (term,))
                yield from (
                    f for f in self.background.facts if topic.is_about(f) and f not in given
                )

    def _with_the_unnamed(self, found: list[Agent], failed: bool) -> list[Agent]:
        """If nobody could be made out, anyone may be there. A diarist may leave out the I."""
        last_cast = self.background.memory.last_cast
        if not failed:
            return found or [Agent(name, "I") for name in last_cast if name == "I"]
        bound = [duty.agent for duty in self.background.duties]
        people = dict.fromkeys([*bound, *last_cast, *reversed(self.names.people.all)])
        return [*found, *(Agent(name, str(name)) for name in people)][:MAX_AGENTS]

    def _known_as(self, name: Any, listed: bool) -> Any:
        people = self.names.people
        known = people.find(name, in_part=not listed)
        return people.meet(name) if known is None else known

    def _with_known_things(self, reading: Reading) -> Reading:
        def respelled(terms: Sequence[Term]) -> list[Term]:
            in_part = not self.inquiry.reader.sees_truth
            return [self.names.respelled(term, in_part=in_part) for term in terms]

        return replace(
            reading,
            facts=[replace(fact, term=respelled([fact.term])[0]) for fact in reading.facts],
            known=respelled(reading.known),
            doubts=[replace(each, terms=tuple(respelled(each.terms))) for each in reading.doubts],
        )
