"""Read a topic as part of a timeline, where a fact may stop and an action must happen now."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from normas.language_models.answers import Answer
from normas.language_models.questions import Question
from normas.language_models.scenes import Agent, Scene
from normas.norms.judgement import Fact
from normas.norms.situation import UnknownFact
from normas.perception.dialogue import Dialogue
from normas.perception.reading import Reader, Reading, ask_for, claim_about, sentence_of
from normas.perception.topics import Topic
from normas.prolog.terms import Term


@dataclass(frozen=True)
class StepReader(Reader):
    """A reading of a fact lists only what is shown, contradicted or unknown.

    Attributes:
        cast: Everyone in the scene.
        holding: The facts that hold as the step begins, in some completion.
        given_stops: The facts that are given as stopping, and so are not asked about.
        true_stops: Those that truly stop, for an oracle.
        settled: The `open` facts that have a past, to stay as they were if they are not shown.
    """

    cast: Sequence[Agent] = ()
    holding: Sequence[Term] = ()
    given_stops: Sequence[Term] = ()
    true_stops: Sequence[Term] = ()
    settled: Sequence[Term] = ()

    def read(self, scene: Scene, topic: Topic) -> Dialogue[Reading]:
        """Ask about a topic."""
        if topic.declaration.kind == "fact":
            return (yield from self._read_fact(scene, topic))
        others = tuple(agent.phrase for agent in self.cast if agent not in topic.about)
        reading, _ = yield from self._read_noting(scene, topic, happens=True, others=others)
        reading.facts = [fact for fact in reading.facts if fact.holds is not False]
        return reading

    def _read_noting(
        self, scene: Scene, topic: Topic, **marks: Any
    ) -> Dialogue[tuple[Reading, dict[Any, Answer]]]:
        """Read as in a situation, with `marks` on each question. Give the answers by term too."""
        answers: dict[Any, Answer] = {}
        dialogue = super().read(scene, topic)
        try:
            asked = next(dialogue)
            while True:
                told = yield [q if q.is_check else replace(q, **marks) for q in asked]
                answers |= {
                    q.term: a for q, a in zip(asked, told, strict=True) if q.kind == "claim"
                }
                asked = dialogue.send(told)
        except StopIteration as finished:
            return finished.value, answers

    def _read_fact(self, scene: Scene, topic: Topic) -> Dialogue[Reading]:
        if all(term in self.given_stops for term in topic.terms):
            return Reading()
        reading, answers = yield from self._read_noting(scene, topic, lasts=True)
        held = [term for term in self.holding if topic.is_about(term)]
        is_open = topic.declaration.open
        has_past = self.sees_truth or held or any(map(topic.is_about, self.settled))
        if is_open and has_past and all(map(_is_not_shown, answers.values())):
            reading.facts, reading.doubts = [], []
        elif not reading.failures and not is_open:  # in doubt whether it is shown, not denied
            reading.doubts = list(map(_whether_it_starts, reading.doubts))
        # A first no to an open fact changes nothing, but it is a past for the next scene.
        first = [fact for fact in reading.facts if fact.holds is False and is_open and not has_past]
        reading.facts = [fact for fact in reading.facts if fact.holds is not False] + first
        in_doubt = [term for doubt in reading.doubts for term in doubt.terms]
        rest = [term for term in held if term not in (*reading.known, *in_doubt)]
        if reading.known and len(topic.terms) > 1:  # one choice rules out the others
            denials = dict.fromkeys(rest, 1.0)
        else:
            denials = yield from self._denials(scene, topic, rest, reading, answers)
        for term, denial in denials.items():
            if denial > 0.5 and self.truth(denial):
                said, chance = answers.get(term, Answer()), round(1 - denial, 4)
                sentence = sentence_of(topic, term)
                reading.facts.append(Fact(term, False, chance, sentence, said.stated, said.quote))
        return reading

    def _denials(
        self,
        scene: Scene,
        topic: Topic,
        terms: list[Term],
        reading: Reading,
        answers: dict[Any, Answer],
    ) -> Dialogue[dict[Term, float]]:
        """For each fact, the probability that the scene contradicts it."""
        if self.sees_truth:  # an oracle says no to all that its facts leave out
            truth = scene.but(facts=[("stop", fact) for fact in self.true_stops])
            told = yield from ask_for(reading, [_stop_claim(truth, topic, t) for t in terms])
            return {term: answer.yes for term, answer in zip(terms, told, strict=True)}
        unasked = [term for term in terms if term not in answers]
        claims = [replace(claim_about(scene, topic, term), lasts=True) for term in unasked]
        told = yield from ask_for(reading, claims)
        for term, answer in zip(unasked, told, strict=True):
            answers[term] = answer
            if answer.failure:
                self._record(reading, topic, [term], [answer])
        return {term: answers[term].no for term in terms}


def _is_not_shown(answer: Answer) -> bool:
    return not answer.failure and 1 - answer.yes - answer.no > max(answer.yes, answer.no)


def _whether_it_starts(doubt: UnknownFact) -> UnknownFact:
    (term, *others) = doubt.terms
    return doubt if others or None in term else replace(doubt, terms=(Term(("start", term)),))


def _stop_claim(scene: Scene, topic: Topic, fact: Term) -> Question:
    claim = claim_about(scene, topic, fact)
    return replace(claim, sentence=f"No longer so: {claim.sentence}", term=Term(("stop", fact)))
