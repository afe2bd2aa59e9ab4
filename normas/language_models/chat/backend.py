"""Put questions to a chat model: a few at a time, with retries, and with room to think."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from threading import Condition, Event

from normas.language_models import stopping
from normas.language_models.answers import Answer
from normas.language_models.chat.local_model import LocalChatModel
from normas.language_models.chat.messages import (
    RIVALS,
    ChatModel,
    Completion,
    Message,
    TooLong,
    Unusable,
)
from normas.language_models.chat.replies import read_reply
from normas.language_models.chat.thinking import mentions_thinking
from normas.language_models.chat.wording import message_for
from normas.language_models.questions import TEMPLATE_TOKENS, Question
from normas.language_models.retries import Transient, with_retries

# Added to cache keys since answers are told from thinking. See `is_still_valid`.
_ANSWER_ONLY = "; answer only"
_ROOMY_REPLY, _LONGEST_THOUGHT = 4_096, 16_384
# A generous bound, since some hosted models count a picture as tens of thousands of tokens.
_PICTURE_TOKENS = 37_000
_SECONDS_BETWEEN_LOOKS = 0.1
_STOPPED = Answer(failure=stopping.CAUSE, fatal=True)


class Chat:
    """A chat model as a back end. It asks for JSON and probabilities, and makes do with words.

    Replies are short until one is cut off. Then `most_tokens` grows, and the budget asks again.
    """

    def __init__(self, model: ChatModel) -> None:
        self.model, self.name = model, model.name
        self._is_local = isinstance(model, LocalChatModel)
        self.is_remote = not self._is_local
        self._thinks = model.settings.asks_for_thinking
        self._room = _ROOMY_REPLY if self._thinks else 0
        self._under_way: list[Event] = []
        self._changed = Condition()

    def __reduce__(self) -> tuple[object, ...]:
        return Chat, (self.model,)

    def message(self, question: Question) -> Message:
        """The question in words."""
        return message_for(question, is_small=self._is_local)

    def batch_size_for(self, question: Question) -> int:
        """How many answers like this one may wait to be stored."""
        return self.model.batch_size_for(self.message(question))

    def reads_whole(self, question: Question) -> bool:
        """Whether to ask about this scene in one request."""
        return True

    def revision(self, question: Question) -> str:
        """Claims and values are read more strictly than the first release read them."""
        if not question.is_prompt:
            return "" if question.kind == "agents" else _ANSWER_ONLY
        limit = self.model.settings.reply_tokens  # free text depends on where it is cut
        tokens = f"; {limit} tokens" if limit else ""
        return _ANSWER_ONLY + tokens + ("; all options" if self._lacked_options(question) else "")

    def _lacked_options(self, question: Question) -> bool:
        """Earlier releases asked a server for the chances of only its likeliest few tokens."""
        return len(question.options) > RIVALS and not self._is_local

    def is_still_valid(self, question: Question, answer: Answer) -> bool:
        """Whether an answer that the first release cached came from the model's answer."""
        texts = "".join(value for value in answer.values if isinstance(value, str))
        if question.kind == "values":  # it took a whole reply that was not JSON for one value
            return not re.search(r"[{}]|</think>", texts)
        if not question.is_prompt:
            is_certain = answer.stated
        elif self.model.settings.reply_tokens or self._lacked_options(question):
            return False
        else:
            is_certain = not answer.values
        may_be_thinking = self.model.may_have_cached_thinking(self.message(question))
        return is_certain or not (may_be_thinking or mentions_thinking(texts))

    def most_tokens(self, question: Question) -> int:
        """The most that a question can use, with the longest reply that is allowed."""
        message = self.message(question)
        shown = message.text + str(message.schema or "")
        picture = _PICTURE_TOKENS if message.picture else 0
        return len(shown.encode()) + TEMPLATE_TOKENS + picture + self._limit(message)

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        """Ask the questions. After a fatal failure no more are sent."""
        messages = list(map(self.message, questions))
        # Fixed now, since these are the limits that the budget has allowed for.
        limits = list(map(self._limit, messages))
        if isinstance(self.model, LocalChatModel):  # it must finish what it has begun
            return list(map(self._ask, questions, limits, self.model.begin(messages, limits)))
        fatal: list[Answer] = []
        stop = Event()

        def ask(question: Question, limit: int) -> Answer:
            with self._place(stop):
                if stop.is_set():
                    return replace(fatal[0], tokens=0) if fatal else _STOPPED
                send = partial(self.model.complete, self.message(question), limit)
                answer = self._ask(question, limit, partial(with_retries, send, stop.wait))
                if answer.fatal:
                    fatal.append(answer)
                    stop.set()
                return answer

        if self.model.concurrency == 1 and not stopping.may_be_stopped():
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

    @contextmanager
    def _place(self, stop: Event) -> Iterator[None]:
        """One of the `concurrency` that all threads share. A request that was given up has none."""

        def is_free() -> bool:
            return sum(not each.is_set() for each in self._under_way) < self.model.concurrency

        with self._changed:
            while not (is_free() or stop.is_set()):
                self._changed.wait(_SECONDS_BETWEEN_LOOKS)
            self._under_way.append(stop)
        try:
            yield
        finally:
            with self._changed:
                self._under_way.remove(stop)
                self._changed.notify_all()

    def _limit(self, message: Message) -> int:
        if chosen := self.model.settings.reply_tokens:
            return chosen
        return max(message.length, self._room if message.schema or self._thinks else 0)

    def _ask(self, question: Question, limit: int, complete: Callable[[], Completion]) -> Answer:
        message, used = self.message(question), 0
        try:
            completion = complete()
            used = completion.used
            if completion.cut_off:
                self._check_cut(message, completion, limit)
            return replace(read_reply(question, completion), tokens=used, model=completion.model)
        except Unusable as why:
            if isinstance(why, TooLong) and question.divisible:
                return Answer(tokens=why.used)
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
