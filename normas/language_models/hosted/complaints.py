"""Work out what a server's error means. Each server words and wraps its errors differently."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from normas.language_models.retries import retry_after

_BAD_REQUEST = (400, 413, 422)
_CHARACTERS_READ = 4_000  # an error may go on to quote the whole request
# The fields that normas can do without, each with the words that servers refuse it by.
_OPTIONAL = {
    "top_logprobs": r"top_logprobs",
    "logprobs": r"log.?prob",
    "response_format": r"response.?(format|schema)|json.?(schema|mode)|structured output",
    "temperature": r"temperature",
    "max_tokens": r"^(?=.*max_tokens).*(support|instead|permitted|allowed|unknown|unrecogni)",
}
_TOO_LONG = (
    r"context.(length|window|size)|model.len|max_total_tokens|too (long|large|many tokens)"
    r"|token count|max_tokens must be at least 1\b"
    r"|max_(completion_)?tokens.*(less than|at most|range|exceed|maximum|<=|> \d)"
)
_GRAMMAR = r"grammar|too many states|schema"
_TOO_SHORT = r"output limit was reached|tokens.*(below minimum|must be at least \d\d|greater than)"
_NO_SUCH_MODEL = (
    r"model_not_found|(invalid|unknown|unsupported|no such|not a valid|unexpected) model"
    r"|model.*(not (be )?found|not exist|decommissioned|retired)|is pinned to"
)
_MODERATED = r"flagged|moderation|content.(filter|pol|management)|recitation"
_NO_CREDIT = r"insufficient.(quota|credit|balance)|credit balance|usage limits"


@dataclass(frozen=True)
class Complaint:
    """An error from a server.

    Attributes:
        status: Its HTTP status.
        words: Its message.
        details: The whole of it as text, with its codes.
        field: The field of the request that it blames, if it says.
        wait: The seconds to wait before trying again, if it says.
    """

    status: int
    words: str
    details: str
    field: str = ""
    wait: float | None = None

    @classmethod
    def read(cls, status: int, body: Any, header: str | None = None) -> "Complaint":
        """Read an error's body, and its Retry-After header."""
        error = body[0] if isinstance(body, list) and body else body  # Gemini sends a list
        if isinstance(error, dict):
            error = error.get("error") or error
        fields = error if isinstance(error, dict) else {"message": error}
        if status == 200:  # OpenRouter passes on a provider's failure so, with its status inside
            code = str(fields.get("code"))
            status = int(code) if re.fullmatch(r"[45]\d\d", code) else 502
        words = str(fields.get("message") or fields.get("detail") or error or "no reason given")
        if isinstance(metadata := fields.get("metadata"), dict) and metadata.get("raw"):
            words += f": {metadata['raw']}"
        details = json.dumps(fields)
        waits = [retry_after(header)]
        waits += map(float, re.findall(r'"retryDelay": "(\d+(?:\.\d+)?)s"', details))
        wait = max((each for each in waits if each is not None), default=None)
        return cls(status, " ".join(words.split()), details, str(fields.get("param") or ""), wait)

    def _says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.details[:_CHARACTERS_READ], re.IGNORECASE))

    @property
    def too_long(self) -> bool:
        """Whether the prompt, with the room that was asked for its reply, does not fit."""
        return self.status in _BAD_REQUEST and self._says(_TOO_LONG) and not self._says(_GRAMMAR)

    @property
    def unfinished_json(self) -> bool:
        """Whether the reply ran out of room, which Groq reports as an error."""
        return self.status in _BAD_REQUEST and self._says("json_validate_failed")

    @property
    def may_be_the_schema(self) -> bool:
        """Whether a schema may be what it refuses, in words that name no field."""
        if self.too_long or self.moderated or self.lasting_cause:
            return False
        return self.status in _BAD_REQUEST or self._says(_GRAMMAR)

    @property
    def too_short(self) -> bool:
        """Whether the reply was given too few tokens."""
        return self.status in _BAD_REQUEST and not self.too_long and self._says(_TOO_SHORT)

    @property
    def moderated(self) -> bool:
        """Whether a filter objects to this one prompt."""
        return self.status in (400, 403) and self._says(_MODERATED)

    def blames(self, fields: Collection[str]) -> str | None:
        """Which of these fields of the request it refuses, if any."""
        if self.status not in (*_BAD_REQUEST, 403) or self.too_long or self.moderated:
            return None
        if self.field in fields:
            return self.field
        for field in fields:
            named = _OPTIONAL.get(field, rf"\b{re.escape(field)}\b")
            if re.search(named, self.words[:_CHARACTERS_READ], re.IGNORECASE):
                return field
        return None

    def refused_option(self, sent: Collection[str]) -> str | None:
        """The field that it refuses, if that was sent and normas can do without it."""
        return self.blames([field for field in _OPTIONAL if field in sent])

    @property
    def lasting_cause(self) -> str | None:
        """What is wrong, if every other request would fail in the same way."""
        daily = self.status == 429 and self._says(r"per.?day")
        if self.status == 402 or daily or self._says(_NO_CREDIT):
            return "the account's quota is used up"
        key = r"api.?key" if self.status in (400, 403) else "invalid_api_key"
        if self.status == 401 or self._says(key):
            return "the server refused the API key"
        model = _NO_SUCH_MODEL if self.status in _BAD_REQUEST else "model_not_found"
        if self.status == 404 or self._says(model):
            return "the model's name or the base URL is wrong"
        if self.status in (403, 405) and not self.moderated:
            return "the server forbids the request"
        return None
