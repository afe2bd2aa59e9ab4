"""The outermost wrapper of a model: what the cache lacks is asked, within the budget."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from normas.errors import NormasError
from normas.language_models.budget import Budgeted, Stopped
from normas.language_models.cache import AnswerCache
from normas.language_models.protocols import Answer, Asked, Model
from normas.language_models.usage import Usage


@dataclass
class Asker(Generic[Asked]):
    """A model with its cache and limits. Answers are stored batch by batch."""

    backend: Model[Asked]
    cache: AnswerCache | None = None
    offline: bool = False
    max_calls: int | None = None
    max_tokens: int | None = None
    progress: Callable[[Usage], None] | None = None
    usage: Usage = field(default_factory=Usage)

    def __post_init__(self) -> None:
        self._lock = threading.Lock()
        self.name: str = getattr(self.backend, "name", type(self.backend).__name__)
        self.sees_truth: bool = getattr(self.backend, "sees_truth", False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Asker, (self.backend, self.cache, self.offline, self.max_calls, self.max_tokens)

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
            self.usage.questions += len(questions)
            self.usage.cached += len(questions) - len(missing)
            answers |= self._fetched(missing)
            self.usage.unanswered += sum(bool(answers[key].failure) for key in keys)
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
        budgeted = Budgeted(self.backend, self.usage, self.max_calls, self.max_tokens)
        answers: dict[str, Answer] = {}
        try:
            for batch in budgeted.batches(missing):
                answers |= batch
                if self.cache:
                    self.cache.put({key: each for key, each in batch.items() if not each.failure})
                if self.progress:
                    self.progress(self.usage)
        except Stopped as stop:
            kept = "the answers so far are cached" if self.cache else "nothing more was asked"
            raise NormasError(f"{stop}; {kept}") from None
        return answers
