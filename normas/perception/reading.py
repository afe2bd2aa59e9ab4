"""Read one topic from a scene: ask, and turn the answers into yes, no or unknown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from normas.errors import NormasError
from normas.language_models.answers import Answer
from normas.language_models.numbers import numbers_in
from normas.language_models.questions import Question
from normas.language_models.scenes import MAX_AGENTS, WHOLE_PICTURE, Agent, Scene
from normas.norms.judgement import Fact
from normas.norms.situation import UnknownFact
from normas.norms.vocabulary import checked_argument
from normas.perception.calibration import Calibration
from normas.perception.dialogue import Dialogue
from normas.perception.topics import Topic
from normas.prolog.terms import Term

MAX_VALUES = 20
MAX_PHRASE = 100
UNSEEN = Agent("someone", "someone")  # about whom everything is unknown
_ARTICLE = re.compile(r"^(?:an?|the|some|his|her|their|my)\s+", re.IGNORECASE)


@dataclass
class Reading:
    """What was made of a topic.

    Verdicts rest on `known` and `doubts`. Their probabilities rest on `weighed`, in which
    every answer counts by its probability, whichever side of a threshold it fell on.
    """

    facts: list[Fact] = field(default_factory=list)
    known: list[Term] = field(default_factory=list)
    doubts: list[UnknownFact] = field(default_factory=list)
    weighed: list[UnknownFact] = field(default_factory=list)
    questions: int = 0
    failures: list[str] = field(default_factory=list)
    too_small: int = 0


@dataclass(frozen=True)
class Reader:
    """How answers become facts: yes from `yes` up, no below `no`, and unknown between."""

    yes: float = 0.5
    no: float = 0.5
    calibration: Calibration | None = None
    sees_truth: bool = False
    verbatim: bool = False  # the values come from an oracle, or are checked already

    def __post_init__(self) -> None:
        if not 0 <= self.no <= self.yes <= 1:
            raise NormasError(
                f"the thresholds must be 0 <= no <= yes <= 1, not no={self.no} and yes={self.yes}"
            )

    def read(self, scene: Scene, topic: Topic) -> Dialogue[Reading]:
        """Ask about a topic."""
        reading = Reading()
        declared = topic.declaration
        denial = yield from self._failed_check(reading, scene, topic, declared.if_shown, True)
        if denial is None:
            yield from self._read_sentence(reading, scene, topic)
        if reading.known:
            denial = yield from self._failed_check(
                reading, scene, topic, declared.unless_shown, False
            )
        if denial is not None:
            reading = Reading(questions=reading.questions, failures=reading.failures)
            self._record(reading, topic, topic.terms, [denial] * len(topic.terms))
        return reading

    def _failed_check(
        self, reading: Reading, scene: Scene, topic: Topic, sentence: str, wanted: bool
    ) -> Dialogue[Answer | None]:
        """What to answer for the topic, if a sentence that checks it is not as wanted."""
        if not sentence or self.sees_truth or self.verbatim:
            return None
        check = replace(topic, declaration=replace(topic.declaration, template=sentence, simply=""))
        question = claim_about(scene, check, topic.terms[0])
        if not wanted:
            question = replace(question, term=Term(("\\+", question.term)))
        (answer,) = yield from ask_for(reading, [replace(question, is_check=True)])
        holds, chance = self._decide(check, answer)
        if holds is wanted or (holds is None and wanted):
            return None
        if wanted or chance is None:
            return answer
        return Answer(1 - chance, chance, stated=answer.stated)

    def _read_sentence(self, reading: Reading, scene: Scene, topic: Topic) -> Dialogue[None]:
        if not topic.blanks:
            answers = yield from ask_for(
                reading, [claim_about(scene, topic, term) for term in topic.terms]
            )
            self._record(reading, topic, topic.terms, answers)
            return

        # Values are proposed, and then each is checked as a claim of its own.
        asked = [_values_question(scene, topic, term) for term in topic.terms]
        proposals = yield from ask_for(reading, asked)
        filled = [
            term
            for blank, proposal in zip(topic.terms, proposals, strict=True)
            for term in _filled(reading, blank, topic, proposal, self.sees_truth or self.verbatim)
        ]
        checks = yield from ask_for(reading, [claim_about(scene, topic, term) for term in filled])
        for term, answer in zip(filled, checks, strict=True):
            if self._decide(topic, answer)[0] is not False:
                self._record(reading, topic, [term], [answer])
        if not reading.facts:
            gates = yield from ask_for(
                reading, [claim_about(scene, topic, term) for term in topic.terms]
            )
            self._record(reading, topic, topic.terms, gates)

    def chance(self, topic: Topic, answer: Answer) -> float:
        """The probability of a claim. Where "not shown" is no evidence, it counts half."""
        not_shown = max(0.0, 1 - answer.yes - answer.no)
        raw = answer.yes + (not_shown / 2 if topic.declaration.open else 0)
        if self.calibration is None or answer.stated:
            return raw
        return self.calibration.apply(topic.declaration.literal.template, raw)

    def _decide(self, topic: Topic, answer: Answer) -> tuple[bool | None, float | None]:
        if answer.failure or is_unclear(answer):
            return None, None
        chance = self.chance(topic, answer)
        if topic.declaration.open and 1 - answer.yes - answer.no > max(answer.yes, answer.no):
            return None, chance
        return self.truth(chance), chance

    def truth(self, chance: float) -> bool | None:
        """Yes, no or unknown, by the thresholds."""
        if chance >= self.yes and chance > 0:
            return True
        return False if chance < self.no or chance == 0 else None

    def _record(
        self, reading: Reading, topic: Topic, terms: Sequence[Term], answers: Sequence[Answer]
    ) -> None:
        decided = [self._decide(topic, answer) for answer in answers]
        if len(terms) > 1:
            decided = self._exclusive(decided)
        for term, answer, (holds, chance) in zip(terms, answers, decided, strict=True):
            unread = holds and None in term
            sentence, holds = sentence_of(topic, term), None if unread else holds
            reading.facts.append(Fact(term, holds, chance, sentence, answer.stated, answer.quote))
            if unread:
                reading.doubts.append(UnknownFact((term,), (None,), exhaustive=True))
            elif holds:
                reading.known.append(term)
        unknown = [
            (t, chance) for t, (holds, chance) in zip(terms, decided, strict=True) if holds is None
        ]
        if unknown:
            open_terms, chances = zip(*unknown, strict=True)
            reading.doubts.append(UnknownFact(open_terms, chances))
        reading.weighed.append(UnknownFact(tuple(terms), tuple(chance for _, chance in decided)))

    def _exclusive(
        self, decided: list[tuple[bool | None, float | None]]
    ) -> list[tuple[bool | None, float | None]]:
        """At most one choice is so. Choices that rival each other leave it unknown."""
        chances = [chance for _, chance in decided if chance is not None]
        if len(chances) < len(decided):
            return [
                (False, chance) if holds is False else (None, None) for holds, chance in decided
            ]
        total = max(1.0, sum(chances))
        shares = [chance / total for chance in chances]
        best = max(shares)
        if decided[shares.index(best)][0] and self.truth(best) and shares.count(best) == 1:
            return [(share == best, share) for share in shares]
        return [
            (False if holds is False else None, share)
            for (holds, _), share in zip(decided, shares, strict=True)
        ]


def ask_for(reading: Reading, questions: list[Question]) -> Dialogue[list[Answer]]:
    """Ask, and count the questions and the failures in the reading."""
    answers = (yield questions) if questions else []
    reading.questions += len(questions)
    reading.failures += [answer.failure for answer in answers if answer.failure]
    return answers


def is_unclear(answer: Answer) -> bool:
    """Whether a model said that the scene leaves it open."""
    return answer.stated and answer.yes == answer.no == 0.5


def sentence_of(topic: Topic, term: Sequence[Any], literal: bool = False) -> str:
    """One of a topic's terms in words: as it is meant, or as a model is asked it."""
    declared = topic.declaration.literal if literal else topic.declaration
    # A question keeps the third person, so that a back end can put a name for "I".
    sentence = declared.sentence(term[1:], {a.id: a.phrase for a in topic.about}, agree=not literal)
    return sentence[:1].upper() + sentence[1:]


def claim_about(scene: Scene, topic: Topic, term: Term) -> Question:
    """The question whether one of a topic's terms is so."""
    sentence = sentence_of(topic, term, literal=True)
    return Question("claim", scene, sentence, term, topic.about, open=topic.declaration.open)


def _values_question(scene: Scene, topic: Topic, term: Term) -> Question:
    names = (f"{{{name}}}" for name, _ in topic.blanks)
    marked = [next(names) if part is None else part for part in term]
    sentence = sentence_of(topic, marked, literal=True)
    return Question("values", scene, sentence, term, topic.about, topic.blanks)


def _filled(
    reading: Reading, blank: Term, topic: Topic, proposal: Answer, verbatim: bool
) -> list[Term]:
    """The proposed terms. Whatever a model wrote can only become an argument of this one."""
    terms = []
    for row in proposal.values:
        cells = row if isinstance(row, list | tuple) else [row]
        try:
            typed = zip((kind for _, kind in topic.blanks), cells, strict=True)
            values = iter([cell if verbatim else read_value(kind, cell) for kind, cell in typed])
        except (NormasError, ValueError):
            continue
        terms.append(Term(next(values) if part is None else part for part in blank))
    distinct = list(dict.fromkeys(terms))
    if len(distinct) > MAX_VALUES and not verbatim:
        reading.failures.append(f"more than {MAX_VALUES} values were proposed for one sentence")
        return []
    return distinct


def read_value(kind: str, written: Any) -> str | int | float:
    """A number, a text or a thing as a model wrote it. Raises ValueError if it is none."""
    value = checked_argument(written)
    if kind == "number":
        (number,) = numbers_in(value) if isinstance(value, str) else [value]
        return number
    if not isinstance(value, str):
        return value
    phrase = " ".join(value.split()).strip('.,;:!?"')
    if not 0 < len(phrase) <= MAX_PHRASE:
        raise ValueError("not a short phrase")
    return _ARTICLE.sub("", phrase) if kind == "thing" else phrase


def found_agents(answer: Answer) -> tuple[list[Agent], str | None]:
    """The people whom a model lists, or else `UNSEEN` and why they cannot be made out."""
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
    return [UNSEEN] if failure else list(agents.values()), failure
