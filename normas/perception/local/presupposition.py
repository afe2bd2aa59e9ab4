"""Tell what a story says from what it takes for granted.

"Tom brought the ladder back" and "Tom did not bring the ladder back" both imply that he borrowed
it. What follows from a story and from its negation alike is presupposed, and does not happen in it.
"""

import re

from normas.perception.words import DETERMINERS, is_past, lemmas

_CLAUSE_BREAK = re.compile(r"((?<=[.;!?]) +|,? (?:and|but|so|then|while|when|because) )")
_AUXILIARIES = frozenset({"is", "are", "am", "was", "were", "has", "have"})
_NEGATION = re.compile(r"(?<!\bca)(?<!\bwo)n['\u2019]t\b| (?:not|never)\b")
# A relative clause is itself taken for granted, so it is left as it is.
_RELATIVE = re.compile(
    rf"\b(?:(?:who|which)|(?:{DETERMINERS}) (?:\w+ )?\w+ (?:that )?(?:he|she|they|we|I))$"
)
_NO_SUBJECT = re.compile(rf"\b(?:{DETERMINERS}|had|been|being|\w+['\u2019][sd])$", re.IGNORECASE)


def negated(story: str) -> tuple[str, str]:
    """The story with its statements reversed, and those of its clauses that could not be.

    >>> negated("Tom returned the borrowed tent. What a day!")
    ('Tom did not return the borrowed tent. What a day!', 'What a day!')
    >>> negated("Ann washed the pan she cooked in, but the lid was not dried.")
    ('Ann did not wash the pan she cooked in, but the lid was dried.', '')
    """
    parts = _CLAUSE_BREAK.split(story)
    clauses = parts[::2]
    parts[::2] = map(_reversed, clauses)
    left = [clause for clause, after in zip(clauses, parts[::2], strict=True) if clause == after]
    return "".join(parts), " ".join(left)


def _reversed(clause: str) -> str:
    if _NEGATION.search(clause):
        return _NEGATION.sub("", clause)
    return re.sub(r"\b[^\W\d]+\b", _denied, clause)


def _denied(found: re.Match[str]) -> str:
    word, verb = found[0], lemmas(found[0]).get("VERB")
    before = found.string[max(0, found.start() - 60) : found.start()].rstrip()
    is_later = any(map(is_past, before.split()))
    if (
        (is_later and _RELATIVE.search(before))
        or _NO_SUBJECT.search(before)
        or (before and word.istitle())
    ):
        return word
    if word in _AUXILIARIES:
        return word if is_later and word == "have" else f"{word} not"
    is_helped = _AUXILIARIES.intersection(before.split()[-2:])
    is_finite = is_past(word) and verb not in ("be", "have", "do") and not is_helped
    return f"did not {verb}" if is_finite else word
