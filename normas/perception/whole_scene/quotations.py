"""Find a model's quotation in the story, however it has changed the spaces and the marks."""

import re
import unicodedata
from functools import lru_cache

_ELLIPSIS = re.compile(r"\[?(?:\.\s?){2,}\.\]?|\u2026")
# Chinese, Japanese and Thai have no spaces, so each of their characters is a word here.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+")
# The t is what is left of n't.
_NEGATIONS = {"not", "no", "never", "t", "cannot", "without", "nobody", "neither", "nor"}
_LONGEST_GAP = 60


def find_quotation(quotation: str, story: str) -> str | None:
    """The story's own span for a quotation, or None if the story does not have those words.

    An ellipsis may stand for some words, but not for a negation.

    Examples:
        >>> find_quotation("she didn't  knock", "Then she didn\u2019t knock.") is not None
        True
        >>> find_quotation("Ann did ... knock", "Ann did not knock.") is None
        True
    """
    words, spans = _words(story)
    parts = [own for part in _ELLIPSIS.split(quotation) if (own := _words(part)[0])]
    if not parts:
        return None
    for start in _places(parts[0], words, 0, len(words)):
        if (end := _end_of(parts[1:], words, start + len(parts[0]))) is not None:
            return " ".join(story[spans[start][0] : spans[end - 1][1]].split())
    return None


def _end_of(parts: list[list[str]], words: list[str], end: int) -> int | None:
    """Where the last of the parts ends, if each follows the one before."""
    for part in parts:
        places = _places(part, words, end, end + _LONGEST_GAP)
        if not places or _NEGATIONS.intersection(words[end : places[0]]):
            return None
        end = places[0] + len(part)
    return end


def _places(part: list[str], words: list[str], first: int, last: int) -> list[int]:
    starts = (at for at in range(first, min(last, len(words))) if words[at] == part[0])
    return [at for at in starts if words[at : at + len(part)] == part]


@lru_cache(maxsize=256)
def _words(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    found = list(_WORD.finditer(unicodedata.normalize("NFC", text)))
    folded = [unicodedata.normalize("NFKC", each[0]).casefold() for each in found]
    return folded, [each.span() for each in found]
