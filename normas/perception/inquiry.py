"""Perceive and judge one scene. The engine says what to ask, until no verdict is open."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

from normas.errors import NormasError
from normas.language_models.questions import Question
from normas.language_models.scenes import Agent, Scene
from normas.norms.engine.rules import CompiledRules
from normas.norms.judgement import Fact, Judgement, judge_situation
from normas.norms.outline import Signature
from normas.norms.reasons import Narrator
from normas.norms.situation import Situation, UnknownFact
from normas.perception.casting import Cast, cast_of
from normas.perception.dialogue import Dialogue
from normas.perception.escalation import Cascade
from normas.perception.reading import UNSEEN, Reader, Reading
from normas.perception.topics import Topic, find_topics, named_agents, stated_terms, topics_of
from normas.perception.whole_scene.prompt import Diary
from normas.prolog.terms import Term

T = TypeVar("T")
_STRANGER = Agent("a stranger", "a stranger")


class Survey(NamedTuple):
    """What a scene gives, and a reading of each topic that it leaves to ask."""

    given: list[Term]
    readings: dict[Topic, Reading]


@dataclass(frozen=True)
class Inquiry:
    """What to judge scenes by.

    Attributes:
        reads_whole: Says whether to put a request for a whole scene. Without it, none is put.
        cascade: Two models, of which the second reads a doubtful scene whole if it can.
        show: Goals whose solutions are wanted too.
        first_only: Only the first agent's violations are sought.
        outside: What may be so though no scene shows it, as a record or a stranger's act may.
        remembered: The next questions, by the answers so far. Scenes that differ only in their
            people's names share them.
    """

    compiled: CompiledRules
    reader: Reader
    reads_whole: Callable[[Question], bool] | None = None
    cascade: Cascade | None = None
    show: Sequence[str] = ()
    first_only: bool = False
    outside: frozenset[Signature] = frozenset()
    remembered: dict[Any, list[int]] | None = None

    def check(self, scene: Scene) -> None:
        """Refuse a scene's own terms before any model is asked about any scene."""
        try:
            if self.reader.sees_truth and scene.facts is None:
                raise NormasError(
                    "an oracle needs the scene's true facts; give them in a scenes file"
                )
            truth = scene.facts if self.reader.sees_truth else None
            stated_terms(self.compiled.vocabulary, [*scene.given, *(truth or ())], scene.agents)
        except NormasError as cause:
            raise NormasError(f"{scene.origin}: {cause}") from None

    def with_truth(self, scene: Scene) -> Scene:
        """The scene with its agents listed and its true facts checked, as an oracle reads it."""
        vocabulary = self.compiled.vocabulary
        terms = [vocabulary.checked(t, blanks=True) for t in (*(scene.facts or ()), *scene.given)]
        if not scene.agents:
            scene = scene.but(agents=named_agents(vocabulary, terms))
        return scene.but(facts=stated_terms(vocabulary, terms, scene.agents))

    def may_hand_on(self, scene: Scene) -> bool:
        """Whether there is a second model, which would read this scene whole."""
        return bool(self.cascade and self.cascade.second.reads_whole(Question("reply", scene)))

    def escalating(self, scene: Scene, read: Callable[["Inquiry"], Dialogue[T]]) -> Dialogue[T]:
        """Read a scene in some way. With two models, the second does that again after a doubt."""
        if not (self.cascade and self.may_hand_on(scene)):
            return read(self)
        second = replace(self, reads_whole=self.cascade.second.reads_whole)
        return self.cascade.hand_on_whole(read(self), read(second))

    def judge(self, scene: Scene, norms: Sequence[str] | None = None) -> Dialogue[Judgement]:
        """Judge a scene by all the norms, or by those listed."""

        def judged(inquiry: Inquiry) -> Dialogue[Judgement]:
            cast = yield from inquiry.cast(scene)
            given, readings, unasked = yield from inquiry.gather(cast, norms)
            return inquiry._conclude(cast, given, readings, unasked, norms)

        return self.escalating(scene, judged)

    def survey(self, scene: Scene) -> Dialogue[Survey]:
        """Read every sentence about a scene's listed agents, whether or not a verdict needs it."""

        def surveyed(inquiry: Inquiry) -> Dialogue[Survey]:
            cast = (yield from inquiry.cast(scene)) if scene.agents else Cast(scene, [])
            given = stated_terms(self.compiled.vocabulary, scene.given, cast.agents)
            topics = find_topics(self.compiled.vocabulary, cast.agents, given)
            readings = yield from cast.read(self.reader, topics)
            return Survey(given, dict(zip(topics, readings, strict=True)))

        return self.escalating(scene, surveyed)

    def with_people(self, scene: Scene) -> Dialogue[Scene]:
        """The scene with the people whom a model finds in it, or with none if that fails."""
        cast = yield from self.cast(scene)
        return scene if cast.has_failed else scene.but(agents=cast.agents)

    def cast(self, scene: Scene, diary: Diary | None = None) -> Dialogue[Cast]:
        """The scene as it is to be read, with its agents."""
        if self.reader.sees_truth:
            scene = self.with_truth(scene)
            return Cast(scene, list(scene.agents))
        return (yield from cast_of(self.compiled, scene, self.reads_whole, diary))

    def topics(self, cast: Cast) -> tuple[list[Term], list[Topic]]:
        """What is given, and what is left to ask. If the cast failed, its opening doubts it all."""
        vocabulary, opening = self.compiled.vocabulary, cast.opening
        given = stated_terms(vocabulary, cast.scene.given, cast.agents)
        if self.reader.sees_truth:  # true facts may name someone whom no sentence can be about
            given += _beyond_asking(self.compiled, cast.scene, cast.agents)
        unasked = find_topics(vocabulary, cast.agents, given)
        if cast.has_failed:
            if cast.agents == [UNSEEN]:  # who may have done something to someone else
                pairs = find_topics(vocabulary, [UNSEEN, _STRANGER], given)
                unasked += [topic for topic in pairs if topic.about == (UNSEEN, _STRANGER)]
            opening.doubts, unasked = [topic.doubt() for topic in unasked], []
            opening.weighed = opening.doubts
        return given, unasked

    def gather(
        self, cast: Cast, norms: Sequence[str] | None = None
    ) -> Dialogue[tuple[list[Term], list[Reading], list[Topic]]]:
        """Ask until nothing is open. Return what is given, what was read, and what was not."""
        given, unasked = self.topics(cast)
        readings = [cast.opening]
        if cast.stated:
            return given, readings + (yield from cast.read(self.reader, unasked)), []
        ids = [agent.id for agent in cast.agents]
        unseen = Reading(doubts=self._outside_doubts(cast.agents))
        while wanted := self._next(_situation(given, [*readings, unseen], ids), unasked, norms):
            readings += yield from cast.read(self.reader, [unasked[index] for index in wanted])
            unasked = [topic for index, topic in enumerate(unasked) if index not in wanted]
        return given, readings, unasked

    def _outside_doubts(self, agents: list[Agent]) -> list[UnknownFact]:
        return [
            topic.doubt()
            for key, declared in self.compiled.vocabulary.declarations.items()
            if key in self.outside
            for topic in topics_of(declared, [*agents, _STRANGER])
        ]

    def _next(
        self, known: Situation, unasked: list[Topic], norms: Sequence[str] | None
    ) -> list[int]:
        if not unasked:
            return []
        if self.remembered is None or any(self._is_in_the_rules(name) for name in known.agents):
            return self._choose(known, unasked, norms)
        # The engine meets people in the order of their names, so that order is part of the key.
        places = {name: (place,) for place, name in enumerate(sorted(known.agents, key=repr))}
        doubtful = [term for doubt in known.doubts for term in doubt.terms]
        terms = (*known.known, None, *doubtful, None, *(topic.terms[0] for topic in unasked))
        parts = tuple(places.get(part, part) for term in terms for part in term or [None])
        key = (parts, tuple(map(places.get, known.agents)), norms and tuple(norms))
        if key not in self.remembered:
            self.remembered[key] = self._choose(known, unasked, norms)
        return self.remembered[key]

    def _is_in_the_rules(self, name: Any) -> bool:
        return any(str(name) in source.text for source in self.compiled.sources)

    def _choose(
        self, known: Situation, unasked: list[Topic], norms: Sequence[str] | None
    ) -> list[int]:
        situation = replace(known, doubts=[*(topic.doubt() for topic in unasked), *known.doubts])
        agents = known.agents[:1] if self.first_only else None
        return self.compiled.next_questions(situation, self.show, len(unasked), agents, norms)

    def _conclude(
        self,
        cast: Cast,
        given: list[Term],
        readings: list[Reading],
        unasked: list[Topic],
        norms: Sequence[str] | None,
    ) -> Judgement:
        scene, agents = cast.scene, cast.agents
        ids, read = [agent.id for agent in agents], [f for each in readings for f in each.facts]
        quotes = {fact.term: fact.quote for fact in read if fact.quote}
        narrator = Narrator(self.compiled, {a.id: a.phrase for a in agents}, quotes=quotes)
        weighed: Situation | None
        weighed = Situation(given, [doubt for each in readings for doubt in each.weighed], ids)
        answered = _situation(given, readings, ids)
        # No reason may take a fact for false that was never asked about.
        whole = replace(answered, doubts=[*answered.doubts, *(topic.doubt() for topic in unasked)])
        partial = self.first_only or norms is not None
        if cast.stated or cast.has_failed:  # there are no probabilities to weigh
            weighed = None
        judgement = judge_situation(narrator, answered if partial else whole, self.show, weighed)
        # Only what was inquired into is reported.
        verdicts = [v for v in judgement.verdicts if norms is None or v.norm in norms]
        if self.first_only:
            verdicts = [
                v for v in verdicts if v.agent in ids[:1] and v.kind in ("violated", "undetermined")
            ]
        facts = [Fact(term, True, 1.0, narrator.sentence(term)) for term in given]
        return replace(
            judgement,
            _situation=whole,
            id=scene.id,
            verdicts=tuple(verdicts),
            facts=(*facts, *read),
            questions=sum(each.questions for each in readings),
            failures=tuple(failure for each in readings for failure in each.failures),
            boxes={agent.id: agent.box for agent in agents if agent.box},
            too_small=readings[0].too_small,
            _picture=scene.image,
        )


def _situation(given: list[Term], readings: list[Reading], agents: list[Any]) -> Situation:
    known = [*given, *(term for each in readings for term in each.known)]
    return Situation(known, [doubt for each in readings for doubt in each.doubts], agents)


def _beyond_asking(compiled: CompiledRules, scene: Scene, agents: list[Agent]) -> list[Term]:
    ids = {agent.id for agent in agents}
    found = []
    for term in scene.facts or ():
        declared = compiled.vocabulary.find(term)
        named = named_agents(compiled.vocabulary, [term])
        askable = declared and not declared.internal and len(named) == declared.types.count("agent")
        if not (askable and ids.issuperset(named)):
            found.append(term)
    return found
