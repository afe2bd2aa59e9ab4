"""Free text from a chat model, through the same cache and budget as a perceiver's answers."""

import os
from collections.abc import Callable

from normas.errors import NormasError
from normas.language_models.asker import Asker
from normas.language_models.usage import Usage
from normas.perception.perceiver import cache_for
from normas.perception.questions import Backend, Question


def chat_model(
    model: str | Backend,
    *,
    base_url: str | None = None,
    concurrency: int = 4,
    timeout: float = 120.0,
    cache: bool | str | os.PathLike[str] = True,
    offline: bool = False,
    max_calls: int | None = None,
    max_tokens: int | None = None,
    progress: Callable[[Usage], None] | None = None,
) -> Asker[Question]:
    """What answers `reply` questions: `local`, `local:NAME`, `openai:MODEL` or a back end."""
    backend = _named(model, base_url, concurrency, timeout) if isinstance(model, str) else model
    return Asker(
        backend, cache_for(backend, cache, offline), offline, max_calls, max_tokens, progress
    )


def _named(model: str, base_url: str | None, concurrency: int, timeout: float) -> Backend:
    kind, _, detail = model.partition(":")
    if kind == "local":
        from normas.perception.local.writer import Writer

        return Writer(detail or None)
    if kind == "openai" and detail:
        from normas.perception.chat.backend import Chat

        return Chat(detail, base_url, concurrency, timeout)
    raise NormasError(f"{model!r} is no chat model: write openai:MODEL, local or local:NAME")
