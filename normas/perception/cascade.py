"""Let a cheap model answer first, and hand only its doubtful questions to a dear one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from normas.errors import NormasError
from normas.language_models.asker import Asker
from normas.language_models.usage import Usage
from normas.perception.questions import Answer, Question


@dataclass
class CascadeUsage(Usage):
    """The two models together. `escalated` counts the questions that went to the second."""

    escalated: int = 0

    def __str__(self) -> str:
        return f"{super().__str__()}\n{self.escalated:,} of them were for the second model"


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
        super().__init__(first.backend, first.cache, first.offline)
        self._first, self._second, self._doubt = first, second, doubt
        self.name = f"{first.name}, then from a doubt of {doubt:g} {second.name}"
        self.usage: CascadeUsage = CascadeUsage()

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
        with self._lock:
            try:
                answers = self._first.ask(questions)
                places = self._doubtful(questions, answers)
                later = self._second.ask([questions[place] for place in places])
            finally:
                self._count()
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

    def _count(self) -> None:
        first, second, usage = self._first.usage, self._second.usage, self.usage
        for name in ("questions", "cached", "calls", "tokens", "failures"):
            setattr(usage, name, getattr(first, name) + getattr(second, name))
        usage.unanswered, usage.escalated = second.unanswered, second.questions
