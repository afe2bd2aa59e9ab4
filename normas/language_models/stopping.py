"""Let a person stop a job that is waiting for a model, as the app's Stop button does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

CAUSE = "the questions were stopped"

_wish: ContextVar[Callable[[], bool] | None] = ContextVar("wish to stop", default=None)


@contextmanager
def stopping_when(is_wanted: Callable[[], bool]) -> Iterator[None]:
    """In this block and thread, no more is asked of any model once `is_wanted` is true."""
    token = _wish.set(is_wanted)
    try:
        yield
    finally:
        _wish.reset(token)


def may_be_stopped() -> bool:
    """Whether this thread is inside `stopping_when`."""
    return _wish.get() is not None


def must_stop() -> bool:
    """Whether this thread should ask no more."""
    is_wanted = _wish.get()
    return is_wanted is not None and is_wanted()
