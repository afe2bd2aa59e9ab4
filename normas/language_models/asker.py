"""The one wrapper of a model: what the cache lacks is asked, within the budget, and counted."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from cachetools import LRUCache

from normas.errors import NormasError, warn
from normas.language_models import stopping
from normas.language_models.answers import Answer, checked, reply_text
from normas.language_models.budget import Budget, Stopped, reserve_in_all
from normas.language_models.cache import AnswerCache
from normas.language_models.questions import Backend, Question
from normas.language_models.run import keep_for_run, run_options
from normas.language_models.usage import Usage, count_for_run, served_as
from normas.storage.secrets import text_without_secrets

WHOLE_SCENE = "the whole scene"
_ANSWERS_KEPT = 100_000

_counting = threading.RLock()
# The questions that some thread is asking, by their cache or asker and their key.
_under_way: dict[tuple[object, str], Future[Answer | None]] = {}


@dataclass
class Asker:
    """A model with its cache and limits. Answers are stored batch by batch.

    Beside `answer`, a back end may have these members:

    - `name` tells it from any other model. Without one, its answers are not cached.
    - `sees_truth` makes it an oracle, which is shown a scene's true facts.
    - `is_instant` keeps its answers out of the cache.
    - `is_remote` lets several threads ask it at once.
    - `batch_size`, or `batch_size_for(question)`, is the most questions that it takes at once.
    - `most_tokens(question)` is the most that a question can use.
    - `reads_whole(question)` says whether it should be asked about that scene in one request.
    - `revision(question)` is text to add to the name in the question's cache key.
    - `released_revision(question)` is that of the second release, if it has changed since.
    - `is_still_valid(question, answer)` says whether one cached under the name alone is good.
    - `is_valid_offline(question)` says whether that will do offline in any case.
    """

    backend: Backend
    cache: AnswerCache | None = None
    offline: bool = False
    budget: Budget = field(default_factory=Budget)
    progress: Callable[[Usage], None] | None = None

    def __post_init__(self) -> None:
        self._lock = threading.Lock()
        self.name: str = getattr(self.backend, "name", type(self.backend).__name__)
        self.sees_truth: bool = getattr(self.backend, "sees_truth", False)
        self.is_remote: bool = getattr(self.backend, "is_remote", False)
        self.is_instant: bool = self.sees_truth or getattr(self.backend, "is_instant", False)
        self.is_named = hasattr(self.backend, "name") and not self.is_instant
        self.usage = Usage()
        self.answered: LRUCache[str, Answer] = LRUCache(_ANSWERS_KEPT)  # for `save_run`
        # The first of two models counts under the name of both, and its failures are not final.
        self.counted_as, self.is_final = self.name, True

    def __reduce__(self) -> tuple[Any, ...]:
        return Asker, (self.backend, self.cache, self.offline, self.budget)

    def count(self, used: Usage) -> None:
        """Add to this model's usage, and to that of the run."""
        with _counting:
            before = len(self.usage.models)
            self.usage.add(used)
            count_for_run(self.counted_as, used)
        if len(self.usage.models) > before and (notice := self.usage.mixture_notice()):
            warn(notice)

    def reads_whole(self, question: Question) -> bool:
        """Whether the model is best asked about this scene in one request."""
        own = getattr(self.backend, "reads_whole", None)
        return bool(own and own(question))

    def known(self, questions: Sequence[Question]) -> list[Answer | None]:
        """The cached answers, without asking."""
        keys = self._keys(questions)
        found = self._cached(dict(zip(keys, questions, strict=True)))
        return [found.get(key) for key in keys]

    def ask(self, questions: Sequence[Question]) -> list[Answer]:
        """An answer for each question. A repeated one is asked once.

        Raises:
            NormasError: At a limit of the budget, on a miss when offline, or on a failure that
                every question would meet, such as a wrong key.
        """
        with nullcontext() if self.is_remote else self._lock:
            keys = self._keys(questions)
            self.count(Usage(len(questions), cached=len(questions)))
            found = self._found(dict(zip(keys, questions, strict=True)))
            if self.is_named:
                with _counting:
                    self.answered.update(found)
                    keep_for_run(found)
            answers = [found[key] for key in keys]
            failed = sum(bool(answer.failure) for answer in answers) if self.is_final else 0
            models = Counter(served_as(self.name, each.model) for each in answers if each.model)
            self.count(Usage(unanswered=failed, models=models))
            return answers

    def _found(self, questions: dict[str, Question]) -> dict[str, Answer]:
        """What another thread is asking already is waited for, so that both get one answer."""
        if not self.is_remote:
            return self._cached_or_fetched(questions)
        place = self.cache.path if self.cache else id(self)
        with _counting:
            others = {
                key: _under_way[place, key] for key in questions if (place, key) in _under_way
            }
            own = {key: each for key, each in questions.items() if key not in others}
            _under_way.update({(place, key): Future() for key in own})
        found: dict[str, Answer] = {}
        try:
            found = self._cached_or_fetched(own)
        finally:
            with _counting:
                for key in own:
                    _under_way.pop((place, key)).set_result(found.get(key))
        found |= {key: answer for key, future in others.items() if (answer := future.result())}
        lost = {key: each for key, each in questions.items() if key not in found}
        return found | (self._found(lost) if lost else {})

    def _cached_or_fetched(self, questions: dict[str, Question]) -> dict[str, Answer]:
        found = self._cached(questions)
        missing = {key: each for key, each in questions.items() if key not in found}
        self.count(Usage(cached=-len(missing)))
        return found | self._fetched(missing)

    def _keys(self, questions: Sequence[Question]) -> list[str]:
        if self.sees_truth:  # two scenes may read alike and differ in their facts
            return [str(index) for index in range(len(questions))]
        return list(map(self._key, questions))

    def _key(self, question: Question, revision: Callable[[Question], str] | None = None) -> str:
        if revision := revision or getattr(self.backend, "revision", None):
            return question.key(self.name + revision(question))
        return question.key(self.name + question.timeline_marks)

    def _cached(self, questions: dict[str, Question]) -> dict[str, Answer]:
        if self.is_named and (replay := run_options().replay) is not None:
            return {key: replay[key] for key in questions if key in replay}
        if self.cache is None:
            return {}
        stored = self.cache.get(questions)
        found = {k: each for k, each in stored.items() if not _usable(questions[k], each).failure}
        missing = {key: each for key, each in questions.items() if key not in found}
        return found | self._cached_by_earlier_releases(self.cache, missing)

    def _cached_by_earlier_releases(
        self, cache: AnswerCache, questions: dict[str, Question]
    ) -> dict[str, Answer]:
        """The first release had no revisions in its keys, and the second had fewer."""
        is_still_valid = getattr(self.backend, "is_still_valid", lambda *_: False)
        is_valid_offline = getattr(
            self.backend, "is_valid_offline", lambda _: not hasattr(self.backend, "revision")
        )
        is_offline = self.offline or run_options().offline
        first = {key: question.key(self.name) for key, question in questions.items()}
        released = getattr(self.backend, "released_revision", None)
        second = {
            key: self._key(replace(question, lasts=False), released)
            for key, question in questions.items()
            if is_offline
        }
        stored, found = cache.get({*first.values(), *second.values()}), {}
        for key, question in questions.items():
            answer = stored.get(first[key])
            if second.get(key) in stored:
                found[key] = stored[second[key]]
            elif answer and (
                is_still_valid(question, answer) or (is_offline and is_valid_offline(question))
            ):
                found[key] = answer
        return found

    def _fetched(self, missing: dict[str, Question]) -> dict[str, Answer]:
        run, first = run_options(), next(iter(missing.values()), None)
        if first and self.is_named and run.replay is not None:
            raise NormasError(f"the folder has no answer of {self.name} for {first.describe()}")
        if first and ((self.offline and self.cache) or (run.offline and self.is_named)):
            advice = "Run once without --offline."
            if first.sentence == WHOLE_SCENE:
                advice += (
                    " If the cache was filled sentence by sentence, as earlier releases did, "
                    "--ask each replays it."
                )
            raise NormasError(
                f"offline, and the cache has no answer for {first.describe()} {advice}"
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

    def _next_batch(self, waiting: dict[str, Question]) -> dict[str, Answer]:
        """Ask the first questions that the budget allows, and take those answered off `waiting`."""
        if stopping.must_stop():
            raise Stopped(stopping.CAUSE)
        keys = list(islice(waiting, self._batch_size(next(iter(waiting.values())))))
        allowed = [self._most_tokens(waiting[key]) for key in keys]
        budgets = self._budgets()
        allowed = allowed[: reserve_in_all(budgets, allowed)]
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
        for budget in budgets:
            budget.release(len(allowed) - used.calls, sum(allowed) - used.tokens)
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

    def _budgets(self) -> list[Budget]:
        """Its own and the run's. In a run, two with the same limits are one."""
        shared = run_options().budget
        is_free = self.is_instant or not self.is_final or not shared.is_limited
        return (
            [self.budget]
            if is_free or shared.limits == self.budget.limits
            else [self.budget, shared]
        )

    def _batch_size(self, first: Question) -> int:
        most = first.largest_batch()
        own = getattr(self.backend, "batch_size_for", None)
        return min(most, int(own(first) if own else getattr(self.backend, "batch_size", most)))

    def _most_tokens(self, question: Question) -> int:
        own = getattr(self.backend, "most_tokens", None)
        return int(own(question)) if own else question.most_tokens()

    def _call(self, questions: list[Question]) -> list[Answer]:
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
        return list(map(_usable, questions, map(checked, replies)))


def _usable(question: Question, answer: Answer) -> Answer:
    """A reply of the wrong shape is a failure, so that it is counted and never cached."""
    if answer.failure or not question.check or (question.divisible and not answer.values):
        return answer
    try:
        question.check(reply_text(answer))
    except ValueError as cause:
        return Answer(failure=str(cause), tokens=answer.tokens)
    return answer
