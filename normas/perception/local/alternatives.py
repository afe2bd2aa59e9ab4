"""Spell out a sentence that lists alternatives, since entailment models often deny the list."""

import re

from normas.perception.words import DETERMINERS, PREPOSITIONS, is_base_verb, lemmas

_MOST = 8
# Under a denial or a condition, one alternative does not show the whole.
_NO_CHOICE = re.compile(
    r"\b(?:not|no|never|nobody|nothing|none|neither|without|fail\w*|refus\w*|forg[eo]t\w*|avoid\w*|"
    r"unless|if|whether|every|each|all|than)\b|n['\u2019]t\b|"
    r"\bor (?:more|less|fewer|over|under|above|below|older|younger|so)\b",
    re.IGNORECASE,
)
_ARTICLE = re.compile(rf"{DETERMINERS}|other|another")
_PREPOSITION = re.compile(f"{PREPOSITIONS}|as|like|against")
_PARTICLE = re.compile("off|out|up|down|back|about|at")
_LINK = re.compile(
    "that|which|who|whom|and|or|while|when|because|is|are|was|were|has|have|had|they|he|she|either"
)


def alternatives(sentence: str, subject: str = "") -> list[str]:
    """The sentence with each of its alternatives alone. There are none if it lists none.

    >>> alternatives("Ann wants shoes or socks with a flag.", "Ann")
    ['Ann wants shoes with a flag.', 'Ann wants socks with a flag.']
    """
    if " or " not in sentence or _NO_CHOICE.search(sentence):
        return []
    words, end = sentence.rstrip(".").split(), "." * sentence.endswith(".")
    has_subject = subject and sentence.lower().startswith(f"{subject.lower()} ")
    verb = len(subject.split()) if has_subject else 1
    done: list[str] = []
    waiting = [words]
    while waiting and len(done) + len(waiting) <= _MOST:
        words = waiting.pop(0)
        if "or" in words[verb + 1 : -1]:
            waiting += _split(words, words.index("or", verb + 1), verb)
        else:
            done.append(" ".join(words) + end)
    return [] if waiting or done == [sentence] else list(dict.fromkeys(done))


def _split(words: list[str], at: int, verb: int) -> list[list[str]]:
    """At one "or". What comes before the list and after it belongs to every alternative."""
    commas = [place for place in range(verb, at - 1) if words[place].endswith(",")]
    first_end = commas[0] if commas else at - 1
    words = [word.rstrip(",") if verb <= place < at else word for place, word in enumerate(words)]
    start, stop = _verbs(words, first_end, at, verb) or _phrases(words, first_end, at, verb)
    middle = [comma + 1 for comma in commas]
    starts, stops = [start, *middle, at + 1], [*middle, at, stop]
    before = words[: start - (words[start - 1] == "either")]
    return [[*before, *words[a:b], *words[stop:]] for a, b in zip(starts, stops, strict=True)]


def _verbs(words: list[str], first_end: int, at: int, verb: int) -> tuple[int, int] | None:
    """Where a list of verbs starts and stops. Bare ones share their object: "cook or serve it"."""
    right, following = words[at + 1], "".join(words[at + 2 : at + 3])
    if not (_can_be(right, "VERB") or re.fullmatch(r"[a-z]+ed", right)):
        return None
    first = first_end - bool(_PREPOSITION.fullmatch(words[first_end]))
    if first == verb or _follows_to(words, first) or _opens_verbs(words, first):
        return first, at + 2 + bool(_PARTICLE.fullmatch(following))
    if _can_be(right, "NOUN") and not (_ARTICLE.fullmatch(following) or following == "out"):
        return None
    if is_base_verb(right):
        infinitives = [place for place in range(verb + 1, first) if _follows_to(words, place)]
        return (infinitives[-1], len(words)) if infinitives else None
    is_second_clause = right.endswith("s") == words[verb].endswith("s") and "to" not in words[:at]
    if is_second_clause and not (_can_be(right, "ADJ") or _LINK.fullmatch(words[verb])):
        return verb, len(words)
    return None


def _phrases(words: list[str], first_end: int, at: int, verb: int) -> tuple[int, int]:
    """Where a list of anything else starts and stops."""
    left, right = words[at - 1], words[at + 1]
    if _PREPOSITION.fullmatch(right):
        if _PREPOSITION.fullmatch(left):
            return first_end, at + 2
        like = [
            place
            for place in range(verb + 1, first_end)
            if _PREPOSITION.fullmatch(words[place]) and not _follows_to(words, place + 1)
        ]
        return (like or [first_end])[-1], len(words)
    start = first_end
    while start > verb + 1 and not (_is_small(words[start - 1]) or _follows_to(words, start - 1)):
        start -= 1
    has_articles = any(_ARTICLE.fullmatch(word) for word in words[first_end + 1 : at + 2])
    if _ARTICLE.fullmatch(words[start - 1]) and (has_articles or _is_plural(right)):
        start -= 1
    if not has_articles and _can_be(left, "ADJ"):
        return start, at + 2  # "a red or blue hat"
    stop = at + 2
    while stop < len(words) and not _is_small(words[stop]):
        stop += 1
    return start, stop


def _opens_verbs(words: list[str], place: int) -> bool:
    """Whether it is the verb of a relative clause, or one in -ing after "is"."""
    is_ongoing = words[place].endswith("ing") and _LINK.fullmatch(words[place - 1])
    return bool(is_ongoing) or words[place - 1] in ("that", "which", "who")


def _follows_to(words: list[str], place: int) -> bool:
    return words[place - 1] == "to" and is_base_verb(words[place])


def _can_be(word: str, kind: str) -> bool:
    return kind in lemmas(word)


def _is_plural(word: str) -> bool:
    return lemmas(word).get("NOUN", word) != word


def _is_small(word: str) -> bool:
    return any(kind.fullmatch(word) for kind in (_ARTICLE, _PREPOSITION, _LINK))
