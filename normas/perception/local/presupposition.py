"""Tell what a story says from what it takes for granted.

"Tom brought the ladder back" and "Tom did not bring the ladder back" both imply that he borrowed
it. What follows from a story and from its negation alike is presupposed, and does not happen in it.
"""

import re

from normas.perception.words import DETERMINERS, is_past, lemmas

_CLAUSE_BREAK = re.compile(r"((?<=[.;!?]) +|,? (?:and|but|so|then|while|when|because) )")
_AUXILIARIES = frozenset({"is", "are", "am", "was", "were", "has", "have"})
_NEGATION = r"n['\u2019]t\b| (?:not|never)\b"
# A relative clause is itself taken for granted, so it is left as it is.
_RELATIVE = re.compile(
    rf"\b(?:(?:who|which)|(?:{DETERMINERS}) (?:\w+ )?\w+ (?:that )?(?:he|she|they|we|I))$"
)
_NO_SUBJECT = re.compile(
    rf"\b(?!each|all)(?:{DETERMINERS}|had|been|being|\w+['\u2019][sd])$", re.IGNORECASE
)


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
    return re.sub(rf"{_NEGATION}|\b[^\W\d]+?(?=n['\u2019]t\b|\b)", _opposite, clause)


def _opposite(found: re.Match[str]) -> str:
    """A negation goes, and a verb that has none gets one."""
    word, verb = found[0], lemmas(found[0]).get("VERB")
    if re.fullmatch(_NEGATION, word):
        return ""
    before = found.string[max(0, found.start() - 60) : found.start()].rstrip()
    near = " ".join(["", *before.split()[-2:], found.string[found.start() : found.end() + 7]])
    is_later = any(map(is_past, before.split()))
    if re.search(_NEGATION, near) or (before and word.istitle()) or _NO_SUBJECT.search(before):
        return word
    if is_later and (word == "have" or _RELATIVE.search(before)):
        return word
    if word in _AUXILIARIES:
        return f"{word} not"
    is_helped = _AUXILIARIES.intersection(before.split()[-2:])
    is_finite = is_past(word) and verb not in ("be", "have", "do") and not is_helped
    return f"did not {verb}" if is_finite else word
