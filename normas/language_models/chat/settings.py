"""What a user can set for a chat model."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from normas.errors import NormasError

_RESERVED = {
    "model": "the model is named apart",
    "messages": "normas writes the messages",
    "stream": "normas reads whole replies",
    "max_tokens": "use --reply-tokens",
    "max_completion_tokens": "use --reply-tokens",
}


@dataclass(frozen=True)
class ChatSettings:
    """The arguments of `normas.perceiver` that have these names."""

    reasoning_effort: str | None = None
    reply_tokens: int | None = None
    extra_body: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        effort, tokens, extra = self.reasoning_effort, self.reply_tokens, self.extra_body
        if effort is not None and not (isinstance(effort, str) and effort.isalpha()):
            raise NormasError(
                f"reasoning_effort is a word, such as none, low or high, not {effort!r:.40}"
            )
        if tokens is not None and not (isinstance(tokens, int) and tokens >= 1):
            raise NormasError(f"reply_tokens must be a whole number from 1 up, not {tokens!r:.40}")
        if extra is not None and not isinstance(extra, Mapping):
            raise NormasError('extra_body must map fields to values, as {"top_p": 0.9} does')
        for field in extra or ():
            if field in _RESERVED:
                raise NormasError(f"extra_body cannot set {field}: {_RESERVED[field]}")
        try:
            self._extra_as_json()
        except (TypeError, ValueError) as cause:
            raise NormasError(f"extra_body cannot be sent as JSON: {cause}") from None

    def _extra_as_json(self) -> str:
        return json.dumps(dict(self.extra_body or {}), sort_keys=True, allow_nan=False)

    @property
    def asks_for_thinking(self) -> bool:
        """Whether an effort other than none is set."""
        return self.reasoning_effort not in (None, "none")

    @property
    def label(self) -> str:
        """For the model's name, and so for cache keys. Extra fields may hold secrets.

        `reply_tokens` is left out, so that raising it keeps the answers that were whole.
        """
        label = f"; reasoning effort {self.reasoning_effort}" if self.reasoning_effort else ""
        if self.extra_body:
            digest = hashlib.sha256(self._extra_as_json().encode()).hexdigest()
            label += f"; extra fields {digest[:12]}"
        return label
