"""What holds for every model that a run asks, whoever made it: minds, readers and drafters."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from normas.language_models.answers import Answer
from normas.language_models.budget import Budget


@dataclass(frozen=True)
class RunOptions:
    """The flags of `normas run` and `normas sweep` that are not about one perceiver.

    Attributes:
        server: `base_url`, `concurrency` or `timeout`, for the models that leave it at its default.
        replay: The answers of a folder, by their keys. No other answer is then given.
    """

    budget: Budget = field(default_factory=Budget)
    offline: bool = False
    server: Mapping[str, Any] = field(default_factory=dict)
    replay: Mapping[str, Answer] | None = None


_options: ContextVar[RunOptions | None] = ContextVar("run options", default=None)
_answers: ContextVar[dict[str, Answer] | None] = ContextVar("run answers", default=None)
_USUAL = RunOptions()


def run_options() -> RunOptions:
    """Those of the run that this thread is in."""
    return _options.get() or _USUAL


@contextmanager
def under_options(options: RunOptions) -> Iterator[None]:
    """They hold in this block and thread."""
    before = _options.set(options)
    try:
        yield
    finally:
        _options.reset(before)


@contextmanager
def keeping_answers() -> Iterator[dict[str, Answer]]:
    """Each answer that a named model gives in this block and thread, by its key."""
    answers: dict[str, Answer] = {}
    before = _answers.set(answers)
    try:
        yield answers
    finally:
        _answers.reset(before)


def keep_for_run(answers: Mapping[str, Answer]) -> None:
    """Add to the answers of the run that is under way, if they are being kept."""
    if (kept := _answers.get()) is not None:
        kept.update(answers)
