"""Perceive and judge one scene. The engine says what to ask, until no verdict is open."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from normas.errors import NormasError
from normas.norms.compiled import CompiledRules
from normas.norms.judgement import Fact, Judgement, judge_situation
from normas.norms.outline import Signature
from normas.norms.reasons import Narrator
from normas.norms.situation import Doubt, Situation
from normas.norms.vocabulary import checked_argument
from normas.perception.dialogue import Dialogue, together
from normas.perception.questions import Answer, Question
from normas.perception.reading import MAX_PHRASE, Reader, Reading
from normas.perception.scenes import MAX_AGENTS, WHOLE_PICTURE, Agent, Scene
from normas.perception.topics import Topic, find_topics, named_agents, stated_terms, topics_of
from normas.prolog.terms import Term
from normas.prolog.wire import compound

_UNSEEN = Agent("someone", "someone")
_STRANGER = Agent("a stranger", "a stranger")


@dataclass(frozen=True)
class Inquiry:
    """What to judge scenes by.

    Attributes:
        show: Goals whose solutions are wanted too.
        first_only: Only the first agent's violations are sought.
        outside: What may be so though no scene shows it, as a record or a stranger's act may.
        remembered: The next questions, by the answers so far. Scenes that differ only in their
            people's names share them.
    """

    compiled: CompiledRules
    reader: Reader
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

    def judge(self, scene: Scene, norms: Sequence[str] | None = None) -> Dialogue[Judgement]:
        """Judge a scene by all the norms, or by those listed."""
        scene, agents, opening = yield from self.cast(scene)
        given, readings, unasked = yield from self.gather(scene, agents, opening, norms)
        return self._conclude(scene, agents, given, readings, unasked, norms)

    def cast(self, scene: Scene) -> Dialogue[tuple[Scene, list[Agent], Reading]]:
        """The scene as it is to be read, its agents, and the reading that found them."""
        scene = self.with_truth(scene) if self.reader.sees_truth else scene
        opening = Reading()
        agents = list(scene.agents)
        if not agents and not self.reader.sees_truth:
            agents, opening = yield from found_in(scene)
        return scene, agents, opening

    def topics(
        self, scene: Scene, agents: list[Agent], opening: Reading
    ) -> tuple[list[Term], list[Topic]]:
        """What is given, and what is left to ask. If the cast failed, `opening` doubts it all."""
        vocabulary = self.compiled.vocabulary
        given = stated_terms(vocabulary, scene.given, agents)
        if self.reader.sees_truth:  # true facts may name someone whom no sentence can be about
            given += _beyond_asking(self.compiled, scene, agents)
        unasked = find_topics(vocabulary, agents, given)
        if opening.failures:
            opening.doubts, unasked = [topic.doubt() for topic in unasked], []
            opening.weighed = opening.doubts
        return given, unasked

    def gather(
        self,
        scene: Scene,
        agents: list[Agent],
        opening: Reading,
        norms: Sequence[str] | None = None,
    ) -> Dialogue[tuple[list[Term], list[Reading], list[Topic]]]:
        """Ask until nothing is open. Return what is given, what was read, and what was not."""
        given, unasked = self.topics(scene, agents, opening)
        ids = [agent.id for agent in agents]
        readings, unseen = [opening], Reading(doubts=self._outside_doubts(agents))
        while wanted := self._next(_situation(given, [*readings, unseen], ids), unasked, norms):
            readings += yield from together(self.reader.read(scene, unasked[i]) for i in wanted)
            unasked = [topic for index, topic in enumerate(unasked) if index not in wanted]
        return given, readings, unasked

    def _outside_doubts(self, agents: list[Agent]) -> list[Doubt]:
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
        agents = [*known.agents[:1]] if self.first_only else "all"
        focus = compound(("focus", agents, "all" if norms is None else [*norms]))
        indexes = list(range(len(unasked)))
        arguments = self.compiled.handle, situation.to_wire(), self.show, focus, indexes
        return list(self.compiled.call("questions", *arguments))

    def _conclude(
        self,
        scene: Scene,
        agents: list[Agent],
        given: list[Term],
        readings: list[Reading],
        unasked: list[Topic],
        norms: Sequence[str] | None,
    ) -> Judgement:
        ids = [agent.id for agent in agents]
        narrator = Narrator(self.compiled, {agent.id: agent.phrase for agent in agents})
        weighed = Situation(given, [doubt for each in readings for doubt in each.weighed], ids)
        answered = _situation(given, readings, ids)
        # No reason may take a fact for false that was never asked about.
        whole = replace(answered, doubts=[*answered.doubts, *(topic.doubt() for topic in unasked)])
        partial = self.first_only or norms is not None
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
            facts=(*facts, *(fact for each in readings for fact in each.facts)),
            questions=sum(each.questions for each in readings),
            failures=tuple(failure for each in readings for failure in each.failures),
            boxes={agent.id: agent.box for agent in agents if agent.box},
            too_small=readings[0].too_small,
            _picture=scene.image,
        )


def found_in(scene: Scene) -> Dialogue[tuple[list[Agent], Reading]]:
    """The people whom a model finds in a scene, and the reading that found them."""
    (answer,) = yield [Question("agents", scene)]
    reading = Reading(questions=1, too_small=max(0, len(answer.boxes) - len(answer.values)))
    return _found_agents(answer, reading), reading


def with_found_agents(scene: Scene) -> Dialogue[Scene]:
    """The scene with the people whom a model finds in it, or with none if that fails."""
    agents, reading = yield from found_in(scene)
    return scene if reading.failures else scene.but(agents=agents)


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


def _found_agents(answer: Answer, reading: Reading) -> list[Agent]:
    """If nobody could be made out, there is someone about whom everything is unknown."""
    agents: dict[Any, Agent] = {}
    failure = answer.failure
    for index, name in enumerate(answer.values):
        try:
            checked_argument(name)
            phrase = " ".join(str(name).split())
        except NormasError:
            phrase = ""
        if not 0 < len(phrase) <= MAX_PHRASE:
            failure = "the model gave something other than a name for an agent"
        box = tuple(answer.boxes[index]) if index < len(answer.boxes) else None
        is_unplaced = box == WHOLE_PICTURE and len(answer.values) > 1
        agent = Agent(phrase, phrase, None if is_unplaced else box)
        agents.setdefault(str(agent.id), agent)
    if len(agents) > MAX_AGENTS:
        failure = (
            f"the scene has {len(agents)} people, and the limit is {MAX_AGENTS}; list its agents"
        )
    if failure:
        reading.failures.append(failure)
        return [_UNSEEN]
    return list(agents.values())
