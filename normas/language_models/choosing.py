"""From a model's name and a user's options to something that can be asked."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from normas.errors import NormasError, check_flags, suggestion
from normas.language_models.asker import Asker
from normas.language_models.budget import Budget
from normas.language_models.cache import AnswerCache, default_cache_folder
from normas.language_models.chat.backend import Chat
from normas.language_models.chat.local_model import LocalChatModel
from normas.language_models.chat.settings import ChatSettings
from normas.language_models.hosted.model import HostedModel
from normas.language_models.questions import Backend
from normas.language_models.run import run_options
from normas.language_models.usage import Usage


@dataclass(frozen=True)
class ModelOptions:
    """The arguments of `normas.perceiver` that hold for any use of a model."""

    base_url: str | None = None
    concurrency: int = 4
    timeout: float = 120.0
    reasoning_effort: str | None = None
    reply_tokens: int | None = None
    extra_body: Mapping[str, Any] | None = None
    cache: bool | str | os.PathLike[str] = True
    offline: bool = False
    max_calls: int | None = None
    max_tokens: int | None = None
    progress: Callable[[Usage], None] | None = None

    def __post_init__(self) -> None:
        check_flags(offline=self.offline)
        if self.offline and self.cache is False:
            raise NormasError("offline needs the cache")
        if self.concurrency < 1:
            raise NormasError(f"concurrency must be at least 1, not {self.concurrency}")
        self.settings  # noqa: B018 - refuses bad ones now, whatever the model

    @cached_property
    def settings(self) -> ChatSettings:
        """Those that a chat model's answers depend on."""
        return ChatSettings(self.reasoning_effort, self.reply_tokens, self.extra_body)

    @property
    def answer_cache(self) -> AnswerCache | None:
        """Where answers are kept, if they are."""
        if self.cache is False:
            return None
        return AnswerCache(default_cache_folder() if self.cache is True else Path(self.cache))

    def hosted(self, model: str) -> Chat:
        """A model behind the server."""
        own = {name: getattr(self, name) for name in ("base_url", "concurrency", "timeout")}
        for name, value in run_options().server.items():
            if own[name] == getattr(ModelOptions, name):
                own[name] = value
        return Chat(HostedModel(model, settings=self.settings, **own))

    def asker(self, backend: Backend) -> Asker:
        """The back end with a budget and, if its answers are worth keeping, the cache."""
        is_worth_keeping = hasattr(backend, "name") and not getattr(backend, "is_instant", False)
        cache = self.answer_cache if is_worth_keeping else None
        budget = Budget(self.max_calls, self.max_tokens)
        return Asker(backend, cache, self.offline, budget, self.progress)


_OPTIONS = [each.name for each in fields(ModelOptions)]
_FOR_PERCEIVERS = "ask yes no calibration shortlist record seed escalate doubt".split()  # noqa: SIM905


def chat_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """A perceiver's options, less those that are about reading scenes."""
    return {name: value for name, value in options.items() if name not in _FOR_PERCEIVERS}


def chat_model(model: Any, **options: Any) -> Asker:
    """What answers prompts: `local`, `local:NAME`, `openai:MODEL`, a back end or a perceiver."""
    if isinstance(asker := getattr(model, "asker", None), Asker):
        if options:
            raise NormasError(f"a perceiver has its own options, so give {min(options)} to that")
        return asker
    for name in options.keys() - _OPTIONS:
        raise NormasError(f"a chat model has no option {name}{suggestion(name, _OPTIONS)}")
    chosen = ModelOptions(**options)
    if not isinstance(model, str):
        return chosen.asker(model)
    kind, _, detail = model.partition(":")
    if kind == "local":
        return chosen.asker(Chat(LocalChatModel(detail or None, chosen.settings)))
    if kind == "openai" and detail:
        return chosen.asker(chosen.hosted(detail))
    raise NormasError(f"{model!r} is no chat model: write openai:MODEL, local or local:NAME")
