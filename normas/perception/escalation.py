"""Let a cheap model read first, and hand only what it doubts to a dear one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, TypeVar

from normas.errors import NormasError
from normas.language_models.answers import Answer, reply_text
from normas.language_models.asker import WHOLE_SCENE, Asker
from normas.language_models.questions import Question
from normas.language_models.usage import Usage
from normas.perception.dialogue import Dialogue
from normas.perception.whole_scene.prompt import ONE_FACT
from normas.perception.whole_scene.reply import read_reply

T = TypeVar("T")


class Cascade(Asker):
    """Two models as one. Each keeps its own answers in the cache.

    An answer is in doubt if it failed, or gives a claim a probability from `doubt` to 1 - `doubt`.
    Such a question goes to the second model, unless it says whom it is `asked_of`. If the second
    fails, so does the answer.
    """

    def __init__(self, first: Asker, second: Asker, doubt: float) -> None:
        if not 0 <= doubt <= 0.5:
            raise NormasError(f"doubt must be from 0 to 0.5, not {doubt}")
        if first.sees_truth or second.sees_truth:
            raise NormasError("an oracle has no doubts to hand on, and takes none: name two models")
        super().__init__(first.backend, first.cache, first.offline, second.budget)
        self.first, self.second, self._doubt = first, second, doubt
        self.name = f"{first.name}, then from a doubt of {doubt:g} {second.name}"
        first.is_final, self.is_remote = False, first.is_remote and second.is_remote
        first.answered = second.answered = self.answered
        for each in (self, first, second):
            each.usage, each.counted_as = self.usage, self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return Cascade, (self.first, self.second, self._doubt)

    def reads_whole(self, question: Question) -> bool:
        """Only if both do."""
        return self.first.reads_whole(question) and self.second.reads_whole(question)

    def known(self, questions: Sequence[Question]) -> list[Answer | None]:
        """The cached answers, without asking."""
        answers = self.first.known(questions)
        places = self._for_the_second(questions, answers)
        later = self.second.known([questions[place] for place in places])
        for place, answer in zip(places, later, strict=True):
            answers[place] = answer
        return answers

    def ask(self, questions: Sequence[Question]) -> list[Answer]:
        """An answer for each question."""
        early = iter(self.first.ask([each for each in questions if each.asked_of != "second"]))
        answers = [Answer() if each.asked_of == "second" else next(early) for each in questions]
        places = self._for_the_second(questions, answers)
        self.count(Usage(escalated=len(places)))
        later = self.second.ask([questions[place] for place in places])
        for place, answer in zip(places, later, strict=True):
            answers[place] = answer
        return answers

    def _for_the_second(
        self, questions: Sequence[Question], answers: Sequence[Answer | None]
    ) -> list[int]:
        return [
            place
            for place, (question, answer) in enumerate(zip(questions, answers, strict=True))
            if question.asked_of == "second"
            or (question.asked_of == "either" and answer and self._is_in_doubt(question, answer))
        ]

    def _is_in_doubt(self, question: Question, answer: Answer) -> bool:
        if answer.failure:
            return True
        if question.sentence == WHOLE_SCENE and answer.values:
            return any(row.status == "unclear" for row in read_reply(reply_text(answer)).rows)
        return question.kind == "claim" and self._doubt <= answer.yes <= 1 - self._doubt

    def hand_on_whole(self, first: Dialogue[T], second: Dialogue[T]) -> Dialogue[T]:
        """Follow the first model's reading of a scene. At its first doubt, the second reads it."""
        try:
            questions = next(first)
            while not any(question.sentence == ONE_FACT for question in questions):
                answers = yield _asked_of("first", questions)
                if any(map(self._is_in_doubt, questions, answers)):
                    break
                questions = first.send(answers)
            questions = next(second)
            while True:
                questions = second.send((yield _asked_of("second", questions)))
        except StopIteration as finished:
            result: T = finished.value
            return result


def _asked_of(model: Literal["first", "second"], questions: list[Question]) -> list[Question]:
    return [replace(question, asked_of=model) for question in questions]
