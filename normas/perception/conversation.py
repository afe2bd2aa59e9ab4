"""Chat models by name, with the same cache and budget as a perceiver has."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from normas.errors import NormasError
from normas.language_models.asker import Asker
from normas.language_models.budget import Budget
from normas.language_models.chat.messages import ChatModel
from normas.language_models.chat.prompts import Prompt, Prompted
from normas.language_models.chat.settings import ChatSettings
from normas.language_models.hosted.model import HostedModel
from normas.language_models.local.chat import LocalChatModel
from normas.language_models.protocols import Model
from normas.language_models.usage import Usage
from normas.perception.perceiver import cache_for
from normas.perception.questions import Answer, Backend, Question
from normas.perception.scenes import Scene

_FOR_PERCEIVERS_ONLY = (
    *("yes", "no", "calibration", "shortlist"),
    *("record", "seed", "escalate", "doubt"),
)


def chat_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a perceiver's options that `chat_model` takes too."""
    return {name: value for name, value in options.items() if name not in _FOR_PERCEIVERS_ONLY}


def chat_model(
    model: str | Backend,
    *,
    base_url: str | None = None,
    concurrency: int = 4,
    timeout: float = 120.0,
    reasoning_effort: str | None = None,
    reply_tokens: int | None = None,
    extra_body: Mapping[str, Any] | None = None,
    cache: bool | str | os.PathLike[str] = True,
    offline: bool = False,
    max_calls: int | None = None,
    max_tokens: int | None = None,
    progress: Callable[[Usage], None] | None = None,
) -> Asker[Prompt]:
    """What answers prompts: `local`, `local:NAME`, `openai:MODEL` or a user's back end.

    The options are those of `normas.perceiver`.
    """
    settings = ChatSettings(reasoning_effort, reply_tokens, extra_body)
    backend: Model[Prompt]
    if isinstance(model, str):
        backend = Prompted(_named(model, base_url, concurrency, timeout, settings))
        store = cache_for(backend, cache, offline)
    else:
        backend, store = _OwnBackend(model), cache_for(model, cache, offline)
    return Asker(backend, store, offline, Budget(max_calls, max_tokens), progress)


def _named(
    model: str, base_url: str | None, concurrency: int, timeout: float, settings: ChatSettings
) -> ChatModel:
    kind, _, detail = model.partition(":")
    if kind == "local":
        return LocalChatModel(detail or None, settings)
    if kind == "openai" and detail:
        return HostedModel(detail, base_url, concurrency, timeout, settings)
    raise NormasError(f"{model!r} is no chat model: write openai:MODEL, local or local:NAME")


class _OwnBackend:
    """A user's `Backend` takes only questions, so it gets a prompt as a `reply` or a `choice`."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.name = getattr(backend, "name", type(backend).__name__)
        if hasattr(backend, "batch_size"):
            self.batch_size = backend.batch_size

    def revision(self, prompt: Prompt) -> str:
        own = getattr(self._backend, "revision", None)
        return str(own(_as_question(prompt))) if own else ""

    def most_tokens(self, prompt: Prompt) -> int:
        own = getattr(self._backend, "most_tokens", None)
        return int(own(_as_question(prompt))) if own else prompt.most_tokens()

    def answer(self, questions: Sequence[Prompt]) -> Sequence[Answer]:
        return self._backend.answer(list(map(_as_question, questions)))


def _as_question(prompt: Prompt) -> Question:
    return Question(
        "choice" if prompt.options else "reply",
        Scene(prompt.text, origin=prompt.origin),
        "\n".join(prompt.options) or prompt.label,
        length=prompt.length,
        draw=prompt.draw,
    )
