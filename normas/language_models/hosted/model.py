"""A hosted chat model. It learns from a server's refusals what that server supports."""

import base64
import io
import json
import math
import os
import threading
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from normas.errors import NormasError
from normas.language_models.chat.messages import (
    MOST_RIVALS,
    RIVALS,
    Completion,
    Message,
    TooLong,
    Unusable,
)
from normas.language_models.chat.settings import ChatSettings
from normas.language_models.hosted.complaints import Complaint
from normas.language_models.hosted.completions import (
    error_in,
    prompt_tokens,
    ran_into_blanks,
    read_completion,
)
from normas.language_models.retries import Transient, is_transient
from normas.storage.pictures import load_picture, picture_digest
from normas.storage.secrets import HIDDEN, bare_address, secrets_in

# Part of every cache key, and of the name that calibration files hold.
_PROMPTS_VERSION = 1
_OPENAI = "api.openai.com/v1"
# A server that has answered nothing after this many requests is not going to.
_FAILURES_BEFORE_GIVING_UP = 100
_CHARACTERS_QUOTED = 400
_LEAST_ROOM = 512
_SMALLEST_WINDOW, _NEAR_A_WINDOW = 256, 16
_LIMITS = ("max_tokens", "max_completion_tokens")
_NEEDS_ROOM = Completion(thought=True, cut_off=True)
_NOT_A_COMPLETION = (AttributeError, LookupError, TypeError, ValueError, RecursionError)


class _Refused(Exception):
    def __init__(self, complaint: Complaint) -> None:
        self.complaint = complaint


class HostedModel:
    """A chat model behind an OpenAI-compatible server."""

    def __init__(
        self,
        model: str,
        base_url: str | None,
        concurrency: int,
        timeout: float,
        settings: ChatSettings,
    ) -> None:
        self._model, self._timeout = model, timeout
        self.settings, self.concurrency = settings, concurrency
        self._base_url = base_url or os.environ.get("OPENAI_BASE_URL") or None
        self._key = os.environ.get("OPENAI_API_KEY")
        address = urlsplit(self._base_url or f"https://{_OPENAI}")
        if address.scheme not in ("http", "https") or not address.netloc:
            raise NormasError("the base URL must start with http:// or https://")
        self._server = bare_address(address.geturl()).partition("://")[2].rstrip("/")
        self.name = f"openai:{model} ({self._server}; prompts {_PROMPTS_VERSION}{settings.label})"
        self._secrets = secrets_in(self._base_url or "", settings.extra_body)
        if self._key:
            self._secrets.append(self._key)
        effort = settings.reasoning_effort
        self._chosen: dict[str, Any] = {"reasoning_effort": effort} if effort else {}
        self._chosen |= settings.extra_body or {}
        self._refused: set[str] = set()
        self._has_answered, self._failures = False, 0
        self._sees_pictures: bool | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        # Without the key, which each process takes from its own environment.
        arguments = self._model, self._base_url, self.concurrency, self._timeout, self.settings
        return HostedModel, arguments

    @cached_property
    def _client(self) -> Any:
        import openai

        if not self._key and not self._base_url:
            raise NormasError("set OPENAI_API_KEY, or give --base-url for a server of your own")
        # The client would put its path after a query, such as Azure's ?api-version=.
        address, _, query = (self._base_url or "").partition("?")
        # It would also retry an exhausted quota, so retries are made round it.
        return openai.OpenAI(
            api_key=self._key or "none",
            base_url=address or None,
            default_query=dict(parse_qsl(query)),
            timeout=self._timeout,
            max_retries=0,
        )

    def may_have_cached_thinking(self, message: Message) -> bool:
        """Logprobs may have been the thinking's, except at OpenAI, which gives none with any."""
        return message.probabilities and self._server != _OPENAI

    def batch_size_for(self, message: Message) -> int:
        """Enough to keep the server busy."""
        return 4 * self.concurrency

    def complete(self, message: Message, limit: int) -> Completion:
        """Send a message, again and again without whatever the server refuses."""
        suspected: set[str] = set()  # what this one message does without
        wasted = 0
        while True:
            fields = self._fields(message, limit, self._refused | suspected)
            has_own_schema = "response_format" in fields.keys() - self._chosen.keys()
            try:
                body = self._send(_content(message), fields)
                completion = self._checked(message, body, fields)
                if not (has_own_schema and ran_into_blanks(body)):
                    if not wasted:
                        self._refused |= suspected  # it worked without, so they were the cause
                    return replace(completion, used=completion.used + wasted)
                wasted = max(1, completion.used)
                suspected.add("response_format")
                continue
            except _NOT_A_COMPLETION:
                raise self._failure("the server's reply was not a chat completion") from None
            except _Refused as refused:
                complaint = refused.complaint
            if complaint.too_short:
                return _NEEDS_ROOM
            if complaint.unfinished_json:
                return Completion(cut_off=True)
            adjustable = self.settings.reply_tokens is None
            least = min(message.length, _LEAST_ROOM)
            if complaint.too_long and adjustable and limit > least:
                limit = max(limit // 2, least)  # it may be the room for the reply that is long
            elif option := complaint.refused_option(fields.keys() - self._chosen.keys()):
                self._refused.add(option)
                if option == "max_tokens" and adjustable and limit == message.length:
                    return _NEEDS_ROOM  # only models that think refuse it
            elif has_own_schema and complaint.may_be_the_schema:
                suspected.add("response_format")
            else:
                raise self._explained(complaint)

    def _fields(self, message: Message, limit: int, refused: set[str]) -> dict[str, Any]:
        limit_field = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        own: dict[str, Any] = {"temperature": int(message.seed is not None), limit_field: limit}
        if message.schema:
            own["response_format"] = message.schema
        if message.probabilities and not {"logprobs", "top_logprobs"} & refused:
            rivals = RIVALS if len(message.options) <= RIVALS else MOST_RIVALS
            own |= {"logprobs": True, "top_logprobs": rivals}
        fields = {name: own[name] for name in own if name not in refused} | self._chosen
        if not fields.get("logprobs"):
            fields.pop("top_logprobs", None)
        return {name: value for name, value in fields.items() if value is not None}

    def _send(self, content: Any, fields: dict[str, Any]) -> Any:
        import openai

        try:
            # One user message, since some chat templates have no system role.
            response = self._client.chat.completions.with_raw_response.create(
                model=self._model,
                messages=[{"role": "user", "content": content}],
                extra_body=fields,
            )
        except openai.APIStatusError as error:
            wait = error.response.headers.get("retry-after")
            raise _Refused(Complaint.read(error.status_code, error.body, wait)) from None
        except openai.APITimeoutError:
            cause = f"no reply came within {self._timeout:g} seconds"
            raise self._failure(cause, transient=True) from None
        except openai.APIConnectionError:
            cause = f"the server {self._server} cannot be reached"
            raise self._failure(cause, transient=True) from None
        body = json.loads(response.text)
        if failure := error_in(body):
            raise _Refused(Complaint.read(200, failure, response.headers.get("retry-after")))
        self._has_answered = True
        return body

    def _explained(self, complaint: Complaint) -> Exception:
        words = complaint.words
        for secret in self._secrets:
            words = words.replace(secret, HIDDEN)
        said = f"the server answered {complaint.status}: {words[:_CHARACTERS_QUOTED]}"
        if complaint.too_long:
            return TooLong(said)
        if complaint.moderated:
            return Unusable(said)
        if field := complaint.blames(self._chosen):
            return Unusable(f"the setting {field} was refused: {said}", fatal=True)
        if cause := complaint.lasting_cause:
            return Unusable(f"{cause}; {said}", fatal=True)
        return self._failure(said, is_transient(complaint.status), complaint.wait)

    def _failure(self, cause: str, transient: bool = False, wait: float | None = None) -> Exception:
        self._failures += 1
        if not self._has_answered and self._failures >= _FAILURES_BEFORE_GIVING_UP:
            return Unusable(f"none of {self._failures} requests was answered: {cause}", fatal=True)
        return Transient(cause, wait) if transient else Unusable(cause)

    def _checked(self, message: Message, body: Any, fields: dict[str, Any]) -> Completion:
        """Some servers drop part of a prompt without a word. Their token counts show it."""
        completion, read = read_completion(body, bool(message.schema)), prompt_tokens(body)
        if self._was_cut(message, read, fields):
            cause = "the story is longer than the model's window, and the server cut it"
            raise TooLong(cause, used=completion.used)
        if message.picture and not self._picture_was_read(message.text, read, fields):
            raise Unusable("the server ignores pictures for this model", used=completion.used)
        return completion

    def _was_cut(self, message: Message, read: int, fields: dict[str, Any]) -> bool:
        """Ollama cuts a prompt to its window, or to half of that. Windows are powers of two."""
        text = message.text
        if read < _SMALLEST_WINDOW or read > len(text.encode()) + _NEAR_A_WINDOW:
            return False
        if read < max(len(text.split()), len(text) / 8):  # no tokenizer is so thrifty
            return True
        if abs(read - 2 ** round(math.log2(read))) > _NEAR_A_WINDOW:
            return False
        # It may be chance. If it is not, a longer prompt counts no more.
        longer = replace(message, text=text + " ." * (2 * _NEAR_A_WINDOW))
        brief = {name: 16 if name in _LIMITS else value for name, value in fields.items()}
        brief.pop("response_format", None)
        try:
            again = prompt_tokens(self._send(_content(longer), brief))
        except _Refused:  # a server that minds is not one that cuts in silence
            return False
        return abs(again - read) < _NEAR_A_WINDOW / 2

    def _picture_was_read(self, text: str, read: int, fields: dict[str, Any]) -> bool:
        def count(words: str) -> int:
            return prompt_tokens(self._send(words, fields))

        with self._lock:
            if self._sees_pictures is None and len(text) / 6 < read < len(text) / 3 + 50:
                self._sees_pictures = count(text) != read or count("Answer yes.") == read
            return self._sees_pictures is not False


def _content(message: Message) -> Any:
    if message.picture is None:
        return message.text
    url = _data_url(message.picture, picture_digest(message.picture))
    return [
        {"type": "image_url", "image_url": {"url": url}},
        {"type": "text", "text": message.text},
    ]


@lru_cache(maxsize=8)
def _data_url(path: Path, digest: str) -> str:
    encoded = io.BytesIO()
    load_picture(path).save(encoded, "JPEG", quality=90)
    return "data:image/jpeg;base64," + base64.b64encode(encoded.getvalue()).decode()
