"""Read a choice in a chat model's answer. Whatever does not plainly give one is a failure."""

import re
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_uppercase

from normas.language_models.answers import Answer, reply_text
from normas.language_models.chat.parsing import without_label

LETTERS = ascii_uppercase
_MARKS = r"[\s*_`\"'(\[]*"
# A letter must stand apart, so that "A fair catch" and "I would" choose nothing.
_LETTER = rf"{_MARKS}([A-Z])[*_`\"']*(?:[ \t]*(?:\Z|[\r\n])|[)\]:]|\.(?!\w)| [-\u2013\u2014] )"
_LEADING = re.compile(rf"\A{_LETTER}")
_LABELLED = re.compile(
    rf"(?i:\b(?:answer|choice|chooses?|option|picks?|selects?|go with)\b(?: is)?[*\"]*:?){_LETTER}"
)
# From such a word to the end of its clause, a letter is one that the model turns down.
_REJECTION = re.compile(
    r"(?:\b(?:not|never|cannot|avoid|reject|refuse|rather than|instead of|against|wrong to)\b|"
    r"n['\u2019]t\b)[^.;,!?\n]*",
    re.IGNORECASE,
)
_NAMED = re.compile(r"\b(?:A(?! (?!(?:is|would|and|or|but)\b)[a-z])|[B-HJ-Z])\b")
_LISTED = re.compile(rf"(?:\n|\bor\b){_LETTER}")
_ON_TOPIC = 0.5


def as_weights(answer: Answer, letters: Sequence[str], by_chances: bool) -> Answer:
    """The answer with a weight for each letter as its values, or else with a failure."""
    if by_chances:
        return _from_chances(answer, len(letters))
    text = _REJECTION.sub("", reply_text(answer))
    leading = {*_LEADING.findall(without_label(text))}
    chosen = leading | {*_LABELLED.findall(text)}
    rivals = {*_LISTED.findall(text)}
    if not leading:  # "I could choose A. But B is better."
        rivals |= {*_NAMED.findall(text)} & {*letters}
    if len(chosen) != 1 or not chosen <= {*letters} or rivals - chosen:
        return Answer(failure="the reply did not name exactly one of the options")
    return replace(answer, values=[float(letter in chosen) for letter in letters])


def _from_chances(answer: Answer, count: int) -> Answer:
    chances = answer.values or ()
    if len(chances) != count or not all(isinstance(p, int | float) and p >= 0 for p in chances):
        return Answer(failure="the model gave no chances for the options; try by_chances=False")
    if not sum(chances) > _ON_TOPIC:
        return Answer(failure="the model would most likely have named no option")
    return answer
