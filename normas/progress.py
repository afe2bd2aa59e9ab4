"""Say how far a long job has come, but not too often."""

from collections.abc import Callable

from cachetools import TTLCache, cached

_SECONDS_BETWEEN_REPORTS = 5


def now_and_then(say: Callable[[str], None]) -> Callable[[str], None]:
    """Pass on a line only if some seconds have gone by since the start, or since the last."""
    lately: TTLCache[str, None] = TTLCache(1, _SECONDS_BETWEEN_REPORTS)
    lately["said"] = None
    return cached(lately, key=lambda _line: "said")(say)
