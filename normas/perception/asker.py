"""Put questions to a back end, through the cache and within the budget."""

import math
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from normas.errors import NormasError
from normas.perception.cache import AnswerCache
from normas.perception.questions import Answer, Backend, Question
from normas.perception.scenes import Scene

_BATCH = 64
_TEMPLATE_TOKENS = 200


@dataclass
class Usage:
    """What a perceiver has used. `questions` are all that verdicts needed, cached or not."""

    questions: int = 0
    cached: int = 0
    calls: int = 0
    tokens: int = 0
    failures: Counter[str] = field(default_factory=Counter)

    @property
    def failed(self) -> int:
        """How many calls gave no answer."""
        return self.failures.total()

    def __str__(self) -> str:
        text = (
            f"{self.questions:,} questions: {self.cached:,} from the cache, "
            f"{self.calls:,} asked ({self.tokens:,} tokens), {self.failed:,} failed"
        )
        return "\n".join([text, *(f"  {n} x {why}" for why, n in self.failures.most_common(3))])


@dataclass
class Asker:
    """A back end with its cache and limits. Answers are stored batch by batch."""

    backend: Backend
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

    def known(self, questions: Sequence[Question]) -> list[Answer | None]:
        """The cached answers, without asking."""
        keys = self._keys(questions)
        found = self.cache.get(keys) if self.cache else {}
        return [found.get(key) for key in keys]

    def _keys(self, questions: Sequence[Question]) -> list[str]:
        if self.sees_truth:  # two scenes may read alike and differ in their facts
            return [str(index) for index in range(len(questions))]
        revision = getattr(self.backend, "revision", lambda _: "")
        return [question.key(self.name + revision(question)) for question in questions]

    def ask(self, questions: Sequence[Question]) -> list[Answer]:
        """An answer for each question. A repeated one is asked once."""
        with self._lock:
            keys = self._keys(questions)
            answers = self.cache.get(keys) if self.cache else {}
            missing = {k: q for k, q in zip(keys, questions, strict=True) if k not in answers}
            self.usage.questions += len(questions)
            self.usage.cached += len(questions) - len(missing)
            if missing and self.offline and self.cache:
                first = next(iter(missing.values()))
                raise NormasError(
                    f"offline, and the cache has no answer for {first.scene.origin}: "
                    f"{first.sentence or 'who is in it?'} Run once without --offline."
                )
            waiting = sorted(missing.items(), key=lambda item: _neighbours_first(item[1]))
            while waiting:
                count = self._affordable([question for _, question in waiting[:_BATCH]])
                answers |= self._call(dict(waiting[:count]))
                del waiting[:count]
            return [answers[key] for key in keys]

    def _affordable(self, questions: list[Question]) -> int:
        """How many fit the budget even if each takes as many tokens as it possibly can."""
        count = min(len(questions), getattr(self.backend, "batch_size", _BATCH))
        if questions[0].scene.image:  # pictures are slow, so store their answers early
            count = min(count, 8)
        if self.max_calls is not None:
            count = min(count, self.max_calls - self.usage.calls)
        limit = f"{self.max_calls} calls"
        if self.max_tokens is not None and count > 0:
            limit = f"{self.max_tokens} tokens"
            most = getattr(self.backend, "most_tokens", most_tokens)
            left = self.max_tokens - self.usage.tokens
            count = sum((left := left - most(question)) >= 0 for question in questions[:count])
        if count <= 0:
            raise NormasError(f"the budget of {limit} is used up; {self._kept()}")
        return count

    def _kept(self) -> str:
        return "the answers so far are cached" if self.cache else "nothing more was asked"

    def _call(self, batch: dict[str, Question]) -> dict[str, Answer]:
        questions = [
            question if self.sees_truth else replace(question, scene=_shown(question))
            for question in batch.values()
        ]
        try:
            replies = list(self.backend.answer(questions))
            if len(replies) != len(questions):
                raise ValueError(f"{len(replies)} answers to {len(questions)} questions")
        except NormasError:
            raise
        except Exception as cause:  # a user's back end may raise anything, and the run goes on
            replies = [Answer(failure=f"{type(cause).__name__}: {cause}"[:300])] * len(questions)
        answers = dict(zip(batch, map(_checked, replies), strict=True))
        self.usage.calls += len(answers)
        self.usage.tokens += sum(answer.tokens for answer in answers.values())
        self.usage.failures.update(answer.failure for answer in answers.values() if answer.failure)
        if self.cache:
            self.cache.put({key: answer for key, answer in answers.items() if not answer.failure})
        if self.progress:
            self.progress(self.usage)
        if fatal := next((answer for answer in answers.values() if answer.fatal), None):
            raise NormasError(f"{fatal.failure}; {self._kept()}")
        return answers


def most_tokens(question: Question) -> int:
    """An upper bound for text: no tokenizer makes more tokens than there are bytes."""
    text = (question.scene.text or "") + question.sentence
    return len(text.encode()) + _TEMPLATE_TOKENS


def _shown(question: Question) -> Scene:
    return question.scene.but(facts=None, extra={}, id=None)


def _neighbours_first(question: Question) -> tuple[object, ...]:
    """Questions about one picture go together, and texts of like length, to save padding."""
    length = len(question.scene.text or "") + len(question.sentence)
    boxes = [agent.box for agent in question.about if agent.box]
    return question.kind, str(question.scene.image or ""), boxes, length


def _checked(answer: object) -> Answer:
    if not isinstance(answer, Answer):
        return Answer(failure=f"the back end gave a {type(answer).__name__}, not an Answer")
    try:
        yes, no = float(answer.yes), float(answer.no)
        if not (math.isfinite(yes + no) and min(yes, no) >= 0 and yes + no <= 1.001):
            raise ValueError("they are not probabilities")
        # Rounding hides the last digits, which vary with how a batch was padded.
        checked = replace(answer, yes=round(min(yes, 1.0), 4), no=round(min(no, 1.0), 4))
        checked.to_json()
    except (TypeError, ValueError) as cause:
        return Answer(failure=f"the back end's answer is not valid: {cause}")
    return checked
