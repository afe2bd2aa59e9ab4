"""The `openai` back end. It learns from a server's refusals what that server supports."""

import os
import re
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from normas.errors import NormasError
from normas.perception.chat import prompts
from normas.perception.chat.replies import Unusable, read_reply
from normas.perception.questions import Answer, Question

_TRIES = 3
_LONGEST_WAIT = 30.0
_REPLY_TOKENS = 256
_REASONING_TOKENS = 4_096
_TEMPLATE_TOKENS = 100
# A generous bound, since some hosted models count a picture as tens of thousands of tokens.
_PICTURE_TOKENS = 37_000
_OPTIONAL = ("top_logprobs", "logprobs", "response_format", "temperature", "max_tokens")


def _length(question: Question) -> int:
    return question.length or _REPLY_TOKENS


class Chat:
    """A chat model behind an OpenAI-compatible server."""

    def __init__(self, model: str, base_url: str | None, concurrency: int, timeout: float) -> None:
        self._model, self._concurrency, self._timeout = model, concurrency, timeout
        self._base_url = base_url or os.environ.get("OPENAI_BASE_URL") or None
        self._key = os.environ.get("OPENAI_API_KEY")
        address = urlsplit(self._base_url or "https://api.openai.com/v1")
        if address.scheme not in ("http", "https") or not address.netloc:
            raise NormasError("the base URL must start with http:// or https://")
        server = address.netloc.rpartition("@")[2] + address.path.rstrip("/")
        self.name = f"openai:{model} ({server}; prompts {prompts.VERSION})"
        self.batch_size = 4 * concurrency
        self._secrets = [secret for secret in (self._key, address.password) if secret]
        self._refused: frozenset[str] = frozenset()
        self._sees_pictures: bool | None = None
        self._lock = threading.Lock()
        self._client: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        # Without the key, which each process takes from its own environment.
        return Chat, (self._model, self._base_url, self._concurrency, self._timeout)

    def most_tokens(self, question: Question) -> int:
        """The most that a question can use, with the longest reply that is allowed."""
        asked = prompts.prompt_text(question) + str(prompts.response_format(question))
        reply = _REASONING_TOKENS if "max_tokens" in self._refused else _length(question)
        picture = _PICTURE_TOKENS if question.scene.image else 0
        return len(asked.encode()) + _TEMPLATE_TOKENS + reply + picture

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        """Ask the questions, a few at a time. After a fatal failure no more are sent."""
        import openai

        if self._client is None:
            if not self._key and not self._base_url:
                raise NormasError("set OPENAI_API_KEY, or give --base-url for a server of your own")
            # The client would retry an exhausted quota too, so retries are made here.
            self._client = openai.OpenAI(
                api_key=self._key or "none",
                base_url=self._base_url,
                timeout=self._timeout,
                max_retries=0,
            )
        fatal: list[Answer] = []

        def ask(question: Question) -> Answer:
            answer = fatal[0] if fatal else self._with_retries(question)
            if answer.fatal:
                fatal.append(answer)
            return answer

        pool = ThreadPoolExecutor(self._concurrency)
        try:
            return list(pool.map(ask, questions))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _with_retries(self, question: Question) -> Answer:
        import openai

        tries = 0
        while True:
            options, wait = self._options(question), 0.5 * 2**tries
            try:
                return self._ask(question, options)
            except openai.APIStatusError as error:
                status = error.status_code
                if status == 401:
                    return Answer(failure="the server refused the API key", fatal=True)
                if status == 402 or "insufficient_quota" in (error.code, error.type):
                    return Answer(failure="the account's quota is used up", fatal=True)
                if status in (400, 422) and self._drop_refused(error, options):
                    continue
                failure = (
                    f"the server answered {status}: {self._without_secrets(error.message):.200}"
                )
                if status not in (408, 409, 429) and status < 500:
                    return Answer(failure=failure)
                if re.fullmatch(
                    r"\d+(\.\d+)?", after := error.response.headers.get("retry-after", "")
                ):
                    wait = float(after)
            except openai.APITimeoutError:
                failure = f"no reply came within {self._timeout:g} seconds"
            except openai.APIConnectionError:
                failure = "the server cannot be reached"
            except (openai.APIError, AttributeError, IndexError, TypeError, ValueError):
                return Answer(failure="the server's reply was not a chat completion")
            if (tries := tries + 1) == _TRIES:
                return Answer(failure=failure)
            time.sleep(min(wait, _LONGEST_WAIT))

    def _options(self, question: Question) -> dict[str, Any]:
        options: dict[str, Any] = {"temperature": 0, "max_tokens": _length(question)}
        # Some servers take their logprobs after the temperature applies.
        if question.draw or question.kind == "choice":
            options["temperature"] = 1
        if question.kind not in ("reply", "choice"):
            options["response_format"] = prompts.response_format(question)
        if (
            question.kind in ("claim", "choice")
            and not {"logprobs", "top_logprobs"} & self._refused
        ):
            options |= {"logprobs": True, "top_logprobs": 5}
        if "max_tokens" in self._refused:
            options["max_completion_tokens"] = _REASONING_TOKENS
        return {name: value for name, value in options.items() if name not in self._refused}

    def _drop_refused(self, error: Any, options: dict[str, Any]) -> bool:
        complaint = str(error.param or error.message).replace("json_schema", "response_format")
        named = [name for name in _OPTIONAL if name in options and name in complaint]
        with self._lock:
            self._refused |= set(named[:1])
        return bool(named)

    def _without_secrets(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text

    def _complete(self, messages: Any, options: dict[str, Any]) -> tuple[Any, int, int]:
        completion = self._client.chat.completions.create(
            model=self._model, messages=messages, **options
        )
        read, written = (
            getattr(completion.usage, f"{part}_tokens", 0) or 0 for part in ("prompt", "completion")
        )
        return completion.choices[0], read, read + written

    def _ask(self, question: Question, options: dict[str, Any]) -> Answer:
        choice, read, tokens = self._complete(prompts.messages(question), options)
        text = prompts.prompt_text(question)
        try:
            # No tokenizer averages 8 characters a token, so the server has dropped some.
            if 256 <= read < len(text) / 8:
                raise Unusable("the story is longer than the model's window, and the server cut it")
            if question.scene.image and not self._picture_was_read(text, read, options):
                raise Unusable("the server ignores pictures for this model")
            return replace(read_reply(question, choice), tokens=tokens)
        except Unusable as why:
            return Answer(failure=str(why), tokens=tokens)

    def _picture_was_read(self, text: str, read: int, options: dict[str, Any]) -> bool:
        """Some servers drop a picture without a word. Then it adds nothing to the token count."""
        with self._lock:
            if self._sees_pictures is None and len(text) / 6 < read < len(text) / 3 + 50:

                def count(words: str) -> int:
                    return self._complete([{"role": "user", "content": words}], options)[1]

                self._sees_pictures = count(text) != read or count("Answer yes.") == read
            return self._sees_pictures is not False
