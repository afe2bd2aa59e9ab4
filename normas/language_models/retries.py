"""Try a request again when the server is busy, after as long as it says to wait."""

import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TypeVar

T = TypeVar("T")

LONGEST_WAIT = 120.0
_TRIES = 3
# Requests that wait out a rate limit together may meet it again.
_TRIES_WHEN_TOLD = 8
_FIRST_WAIT = 0.5


class Transient(Exception):
    """A failure that may pass. `wait` is the seconds that the server asked for, if it did."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait

    @property
    def too_long_to_wait(self) -> bool:
        """Whether the server asked for more than `LONGEST_WAIT`."""
        return (self.wait or 0) > LONGEST_WAIT


def is_transient(status: int) -> bool:
    """Whether an HTTP status says that the same request may work later."""
    return status in (408, 409, 429) or status >= 500


def retry_after(header: str | None) -> float | None:
    """The seconds in a Retry-After header, which holds either those or a date."""
    with suppress(TypeError, ValueError):
        return max(0.0, float(header or ""))
    with suppress(TypeError, ValueError):
        return max(0.0, parsedate_to_datetime(header or "").timestamp() - time.time())
    return None


def with_retries(request: Callable[[], T], pause: Callable[[float], bool | None]) -> T:
    """Call `request` until it raises no `Transient`, or raise the last one.

    Args:
        request: Sends the request once.
        pause: Waits that many seconds. If it returns true, no more tries are made.
    """
    tries = 0
    while True:
        tries += 1
        try:
            return request()
        except Transient as failure:
            told = failure.wait is not None
            if tries >= (_TRIES_WHEN_TOLD if told else _TRIES) or failure.too_long_to_wait:
                raise
            if pause(_FIRST_WAIT * 2 ** (tries - 1) if failure.wait is None else failure.wait):
                raise
