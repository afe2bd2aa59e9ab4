"""Let a cheap model answer first, and hand only its doubtful questions to a dear one."""

from collections.abc import Sequence
from typing import Any

from normas.errors import NormasError
from normas.language_models.asker import Asker
from normas.language_models.usage import Usage
from normas.perception.questions import Answer, Question


class Cascade(Asker[Question]):
    """Two models as one. Each keeps its own answers in the cache.

    A question goes on if the first model fails, or gives a claim a probability from `doubt` to
    1 - `doubt`. If the second then fails, so does the answer.
    """

    def __init__(self, first: Asker[Question], second: Asker[Question], doubt: float) -> None:
        if not 0 <= doubt <= 0.5:
            raise NormasError(f"doubt must be from 0 to 0.5, not {doubt}")
        if first.sees_truth or second.sees_truth:
            raise NormasError("an oracle has no doubts to hand on, and takes none: name two models")
        super().__init__(first.backend, first.cache, first.offline, second.budget)
        self._first, self._second, self._doubt = first, second, doubt
        self.name = f"{first.name}, then from a doubt of {doubt:g} {second.name}"
        first.is_final = False
        for each in (self, first, second):
            each.usage, each.counted_as = self.usage, self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return Cascade, (self._first, self._second, self._doubt)

    def known(self, questions: Sequence[Question]) -> list[Answer | None]:
        """The cached answers, without asking."""
        answers = self._first.known(questions)
        places = self._doubtful(questions, answers)
        for place, answer in zip(
            places, self._second.known([questions[place] for place in places]), strict=True
        ):
            answers[place] = answer
        return answers

    def ask(self, questions: Sequence[Question]) -> list[Answer]:
        """An answer for each question."""
        answers = self._first.ask(questions)
        places = self._doubtful(questions, answers)
        self.count(Usage(escalated=len(places)))
        later = self._second.ask([questions[place] for place in places])
        for place, answer in zip(places, later, strict=True):
            answers[place] = answer
        return answers

    def _doubtful(
        self, questions: Sequence[Question], answers: Sequence[Answer | None]
    ) -> list[int]:
        return [
            place
            for place, (question, answer) in enumerate(zip(questions, answers, strict=True))
            if answer
            and (
                answer.failure
                or (question.kind == "claim" and self._doubt <= answer.yes <= 1 - self._doubt)
            )
        ]
