"""Put questions to a chat model: a few at a time, with retries, and with room to think."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Generic

from normas.language_models import stopping
from normas.language_models.chat.messages import ChatModel, Completion, Message, Unusable
from normas.language_models.protocols import TEMPLATE_TOKENS, Answer, Asked
from normas.language_models.retries import Transient, with_retries

# Added to cache keys since answers are told from thinking. `stands` says which older ones hold.
ANSWER_ONLY = "; answer only"
_ROOMY_REPLY, _LONGEST_THOUGHT = 4_096, 16_384
# A generous bound, since some hosted models count a picture as tens of thousands of tokens.
_PICTURE_TOKENS = 37_000
_SECONDS_BETWEEN_LOOKS = 0.1
_STOPPED = Answer(failure=stopping.CAUSE, fatal=True)


class ChatBackend(ABC, Generic[Asked]):
    """A subclass says how its kind of question is worded, and how a reply to it is read.

    Replies are short until one is cut off. Then `most_tokens` grows, and the budget asks again.
    """

    def __init__(self, model: ChatModel) -> None:
        self.model, self.name, self.batch_size = model, model.name, model.batch_size
        self._thinks = model.settings.asks_for_thinking
        self._room = _ROOMY_REPLY if self._thinks else 0

    @abstractmethod
    def message(self, question: Asked) -> Message:
        """The question in words."""

    @abstractmethod
    def read(self, question: Asked, completion: Completion) -> Answer:
        """The answer in a reply. Raises `Unusable` if there is none."""

    def most_tokens(self, question: Asked) -> int:
        """The most that a question can use, with the longest reply that is allowed."""
        message = self.message(question)
        shown = message.text + str(message.schema or "")
        picture = _PICTURE_TOKENS if message.picture else 0
        return len(shown.encode()) + TEMPLATE_TOKENS + picture + self._limit(message)

    def answer(self, questions: Sequence[Asked]) -> list[Answer]:
        """Ask the questions. After a fatal failure no more are sent."""
        # Fixed now, since these are the limits that the budget has allowed for.
        limits = [self._limit(self.message(question)) for question in questions]
        fatal: list[Answer] = []
        stop = Event()

        def ask(question: Asked, limit: int) -> Answer:
            answer = replace(fatal[0], tokens=0) if fatal else self._ask(question, limit, stop)
            if answer.fatal:
                fatal.append(answer)
                stop.set()
            return answer

        # A model in this process must finish what it has begun, but a server can be left hanging.
        is_in_process = self.model.batch_size == 1
        if self.model.concurrency == 1 and (is_in_process or not stopping.may_be_stopped()):
            return list(map(ask, questions, limits))
        pool = ThreadPoolExecutor(self.model.concurrency)
        try:
            asked = [pool.submit(ask, *each) for each in zip(questions, limits, strict=True)]
            while wait(asked, _SECONDS_BETWEEN_LOOKS).not_done and not stopping.must_stop():
                pass
            return [each.result() if each.done() else _STOPPED for each in asked]
        finally:
            stop.set()  # so that Ctrl-C does not sit out a rate limit
            pool.shutdown(wait=False, cancel_futures=True)

    def _limit(self, message: Message) -> int:
        if chosen := self.model.settings.reply_tokens:
            return chosen
        return max(message.length, self._room if message.schema or self._thinks else 0)

    def _ask(self, question: Asked, limit: int, stop: Event) -> Answer:
        message, used = self.message(question), 0
        try:
            completion = with_retries(partial(self.model.complete, message, limit), stop.wait)
            used = completion.used
            if completion.cut_off:
                self._check_cut(message, completion, limit)
            return replace(self.read(question, completion), tokens=used)
        except Unusable as why:
            return Answer(failure=str(why), fatal=why.fatal, tokens=used or why.used)
        except Transient as why:
            if why.too_long_to_wait:
                return Answer(failure=f"{why} (it says to wait {why.wait:,.0f} s)", fatal=True)
            return Answer(failure=str(why))

    def _check_cut(self, message: Message, completion: Completion, limit: int) -> None:
        """Free text may be cut. Any other reply has failed, and later ones get more room."""
        thought = completion.thought
        if not message.schema and not thought:
            return
        self._thinks = self._thinks or thought
        roomier = _LONGEST_THOUGHT if thought and limit >= _ROOMY_REPLY else _ROOMY_REPLY
        self._room = max(self._room, roomier)
        advice = "raise --reply-tokens" + (", or lower --reasoning-effort" if thought else "")
        raise Unusable(f"the reply was cut off at {limit:,} tokens: {advice}")
