"""The outermost wrapper of a model: what the cache lacks is asked, within the budget."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Generic

from normas.errors import NormasError
from normas.language_models import stopping
from normas.language_models.budget import Budget, Stopped
from normas.language_models.cache import AnswerCache
from normas.language_models.protocols import Answer, Asked, Model, checked
from normas.language_models.usage import Usage, count_for_run
from normas.storage.secrets import text_without_secrets


@dataclass
class Asker(Generic[Asked]):
    """A model with its cache and limits. Answers are stored batch by batch."""

    backend: Model[Asked]
    cache: AnswerCache | None = None
    offline: bool = False
    budget: Budget = field(default_factory=Budget)
    progress: Callable[[Usage], None] | None = None

    def __post_init__(self) -> None:
        self._lock = threading.Lock()
        self.name: str = getattr(self.backend, "name", type(self.backend).__name__)
        self.sees_truth: bool = getattr(self.backend, "sees_truth", False)
        self.usage = Usage()
        # The first of two models counts under the name of both, and its failures are not final.
        self.counted_as, self.is_final = self.name, True

    def __reduce__(self) -> tuple[Any, ...]:
        return Asker, (self.backend, self.cache, self.offline, self.budget)

    def count(self, used: Usage) -> None:
        """Add to this model's usage, and to that of the run."""
        self.usage.add(used)
        count_for_run(self.counted_as, used)

    def known(self, questions: Sequence[Asked]) -> list[Answer | None]:
        """The cached answers, without asking."""
        keys = self._keys(questions)
        found = self._cached(dict(zip(keys, questions, strict=True)))
        return [found.get(key) for key in keys]

    def ask(self, questions: Sequence[Asked]) -> list[Answer]:
        """An answer for each question. A repeated one is asked once.

        Raises:
            NormasError: At a limit of the budget, on a miss when offline, or on a failure that
                every question would meet, such as a wrong key.
        """
        with self._lock:
            keys = self._keys(questions)
            distinct = dict(zip(keys, questions, strict=True))
            answers = self._cached(distinct)
            missing = {key: each for key, each in distinct.items() if key not in answers}
            self.count(Usage(len(questions), cached=len(questions) - len(missing)))
            answers |= self._fetched(missing)
            if self.is_final:
                self.count(Usage(unanswered=sum(bool(answers[key].failure) for key in keys)))
            return [answers[key] for key in keys]

    def _keys(self, questions: Sequence[Asked]) -> list[str]:
        if self.sees_truth:  # two scenes may read alike and differ in their facts
            return [str(index) for index in range(len(questions))]
        revision = getattr(self.backend, "revision", lambda _: "")
        return [question.key(self.name + revision(question)) for question in questions]

    def _cached(self, questions: dict[str, Asked]) -> dict[str, Answer]:
        if self.cache is None:
            return {}
        found = self.cache.get(questions)
        if stands := getattr(self.backend, "stands", None):
            replays = getattr(self.backend, "replays", lambda _: False)
            unrevised = {
                each.key(self.name): key for key, each in questions.items() if key not in found
            }
            for old_key, answer in self.cache.get(unrevised).items():
                question = questions[unrevised[old_key]]
                if stands(question, answer) or (self.offline and replays(question)):
                    found[unrevised[old_key]] = answer
        return found

    def _fetched(self, missing: dict[str, Asked]) -> dict[str, Answer]:
        if missing and self.offline and self.cache:
            first = next(iter(missing.values()))
            raise NormasError(
                f"offline, and the cache has no answer for {first.describe()} "
                "Run once without --offline."
            )
        waiting = dict(sorted(missing.items(), key=lambda item: item[1].batch_order()))
        answers: dict[str, Answer] = {}
        try:
            while waiting:
                answers |= self._next_batch(waiting)
        except Stopped as stop:
            kept = "the answers so far are cached" if self.cache else "nothing more was asked"
            raise Stopped(f"{stop}; {kept}") from None
        return answers

    def _next_batch(self, waiting: dict[str, Asked]) -> dict[str, Answer]:
        """Ask the first questions that the budget allows, and take those answered off `waiting`."""
        if stopping.must_stop():
            raise Stopped(stopping.CAUSE)
        size = next(iter(waiting.values())).largest_batch()
        keys = list(islice(waiting, min(size, getattr(self.backend, "batch_size", size))))
        allowed = [self._most_tokens(waiting[key]) for key in keys]
        allowed = allowed[: self.budget.reserve(allowed)]
        replies = self._call([waiting[key] for key in keys[: len(allowed)]])
        # A model that turns out to think raises its allowance. What was cut off under the old
        # one stays waiting, so that the budget has its say on the new one.
        answers = {
            key: reply
            for key, tokens, reply in zip(keys, allowed, replies, strict=False)
            if not reply.failure or reply.fatal or self._most_tokens(waiting[key]) <= tokens
        }
        used = Usage(calls=len(answers), tokens=sum(reply.tokens for reply in replies))
        used.failures.update(each.failure for each in answers.values() if each.failure)
        self.budget.release(len(allowed) - used.calls, sum(allowed) - used.tokens)
        self.count(used)
        for key in answers:
            del waiting[key]
        if self.cache:
            self.cache.put({key: each for key, each in answers.items() if not each.failure})
        if self.progress:
            self.progress(self.usage)
        if fatal := next((reply for reply in replies if reply.fatal), None):
            raise Stopped(str(fatal.failure).rstrip("."))
        return answers

    def _most_tokens(self, question: Asked) -> int:
        own = getattr(self.backend, "most_tokens", None)
        return int(own(question)) if own else question.most_tokens()

    def _call(self, questions: list[Asked]) -> list[Answer]:
        if not self.sees_truth:
            questions = [question.without_truth() for question in questions]
        try:
            replies = list(self.backend.answer(questions))
            if len(replies) != len(questions):
                raise ValueError(f"{len(replies)} answers to {len(questions)} questions")
        except NormasError:
            raise
        except Exception as cause:  # a user's back end may raise anything, and the run goes on
            failure = text_without_secrets(f"{type(cause).__name__}: {cause}")[:300]
            replies = [Answer(failure=failure)] * len(questions)
        return list(map(checked, replies))
