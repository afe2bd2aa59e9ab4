"""A wrapper that asks a model batch by batch, counts what it uses, and stops at a limit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Generic

from normas.errors import NormasError
from normas.language_models import stopping
from normas.language_models.protocols import Answer, Asked, Model, checked
from normas.language_models.usage import Usage


class Stopped(NormasError):
    """Nothing more can be asked: the budget is used up, or every call would fail."""


@dataclass
class Budgeted(Generic[Asked]):
    """A question is sent only if it fits even when it takes as many tokens as it possibly can."""

    model: Model[Asked]
    usage: Usage
    max_calls: int | None = None
    max_tokens: int | None = None

    def batches(self, questions: Mapping[str, Asked]) -> Iterator[dict[str, Answer]]:
        """The answers by key, one batch at a time.

        Raises:
            Stopped: At a limit, when a person stops the job, or after a fatal failure.
        """
        waiting = dict(sorted(questions.items(), key=lambda item: item[1].batch_order()))
        while waiting:
            if stopping.must_stop():
                raise Stopped(stopping.CAUSE)
            allowed = self._affordable(waiting)
            replies = self._call([waiting[key] for key in allowed])
            self.usage.tokens += sum(reply.tokens for reply in replies)
            # A model that turns out to think raises its allowance. What was cut off under the
            # old one stays waiting, so that the budget has its say on the new one.
            answers = {
                key: reply
                for (key, tokens), reply in zip(allowed.items(), replies, strict=True)
                if not reply.failure or reply.fatal or self._most_tokens(waiting[key]) <= tokens
            }
            for key in answers:
                del waiting[key]
            self.usage.calls += len(answers)
            self.usage.failures.update(each.failure for each in answers.values() if each.failure)
            yield answers
            if fatal := next((answer for answer in replies if answer.fatal), None):
                raise Stopped(str(fatal.failure).rstrip("."))

    def _most_tokens(self, question: Asked) -> int:
        own = getattr(self.model, "most_tokens", None)
        return int(own(question)) if own else question.most_tokens()

    def _affordable(self, waiting: Mapping[str, Asked]) -> dict[str, int]:
        """The keys of the next batch, each with the most tokens that it can use."""
        first = next(iter(waiting.values()))
        size = first.largest_batch()
        size = min(size, getattr(self.model, "batch_size", size))
        if self.max_calls is not None:
            size = min(size, self.max_calls - self.usage.calls)
            if size <= 0:
                raise Stopped(f"the budget of {self.max_calls} calls is used up")
        allowed: dict[str, int] = {}
        committed = self.usage.tokens
        for key, question in islice(waiting.items(), size):
            tokens = self._most_tokens(question)
            committed += tokens
            if self.max_tokens is not None and committed > self.max_tokens:
                break
            allowed[key] = tokens
        if not allowed:
            raise Stopped(
                f"the budget of {self.max_tokens} tokens is used up: {self.usage.tokens:,} are "
                f"spent, and the next question may take {self._most_tokens(first):,}"
            )
        return allowed

    def _call(self, questions: list[Asked]) -> list[Answer]:
        if not getattr(self.model, "sees_truth", False):
            questions = [question.without_truth() for question in questions]
        try:
            replies = list(self.model.answer(questions))
            if len(replies) != len(questions):
                raise ValueError(f"{len(replies)} answers to {len(questions)} questions")
        except NormasError:
            raise
        except Exception as cause:  # a user's back end may raise anything, and the run goes on
            replies = [Answer(failure=f"{type(cause).__name__}: {cause}"[:300])] * len(questions)
        return list(map(checked, replies))
