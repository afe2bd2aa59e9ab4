"""The forms of English words, from LemmInflect's dictionary."""

import re
from functools import lru_cache
from pathlib import Path

DETERMINERS = "a|an|the|each|every|any|all|some|your|their|his|her|its|our|one's|this|these"
PREPOSITIONS = (
    "in|on|at|by|to|from|for|with|within|of|into|onto|over|under|near|inside|outside|during|"
    "after|before|between|around|across|through|throughout|down|up|off|out|back|about|beyond"
)
ARTICLES = frozenset({"a", "an", "the"})
PERSON_NOUNS = frozenset(Path(__file__).with_name("person_nouns.txt").read_text("utf-8").split())
QUOTED = r'"[^"]*"|\u201c[^\u201d]*\u201d'
_FUNCTION_WORDS = frozenset(
    f"{DETERMINERS}|{PREPOSITIONS}|who|amount|be|have|do|it|they|them|themselves|you|and|or|that|"
    "s|not|no|someone|something|person|other|own|there".split("|")
)


@lru_cache(maxsize=10_000)
def lemmas(word: str) -> dict[str, str]:
    """A word's base form for each part of speech that it can be. An unknown word has none."""
    from lemminflect import getAllLemmas  # its guesses at unknown words would load a pickle

    return {kind: forms[0] for kind, forms in getAllLemmas(word.lower()).items()}


def is_base_verb(word: str) -> bool:
    """Whether it can be a verb as in an order."""
    return word.lower() in _forms(word.lower()).get("VB", ())


def is_gerund(word: str) -> bool:
    """Whether it can be a verb in -ing."""
    is_verb = "VERB" in lemmas(word) or not lemmas(word)
    return word.lower().endswith("ing") and is_verb and not is_base_verb(word)


def is_participle(word: str) -> bool:
    """Whether it can follow "be" in the passive."""
    if not lemmas(word):
        return word.endswith("ed")
    forms = _forms(lemmas(word).get("VERB", ""))
    return word.lower() in forms.get("VBN", forms.get("VBD", ()))


def is_past(word: str) -> bool:
    """Whether it can be a verb in the simple past."""
    return word.lower() in _forms(lemmas(word).get("VERB", "")).get("VBD", ())


def gerund(word: str) -> str:
    """A known verb in any form, in -ing."""
    return _forms(lemmas(word)["VERB"]).get("VBG", (word,))[0]


def past(word: str) -> str:
    """A verb in any form, in the simple past.

    >>> past("leave"), past("swimming"), past("taken"), past("vaping")
    ('left', 'swam', 'took', 'vaped')
    """
    word = word.lower()
    base = word if is_base_verb(word) else lemmas(word).get("VERB", "")
    if forms := _forms(base).get("VBD"):
        return "lied" if base == "lie" else forms[0]
    return re.sub(r"(?:ing|ed|e)$", "", word) + "ed"


def content_words(text: str) -> list[str]:
    """The base forms of the words that carry a text's meaning.

    >>> content_words("{Who} left the dogs in a car.")
    ['leave', 'dog', 'car']
    """
    bases = (_base(word) for word in re.findall(r"[^\W_]+", text.lower()))
    return [base for base in bases if base not in _FUNCTION_WORDS]


def _base(word: str) -> str:
    found = lemmas(word)
    return found.get("VERB") or found.get("NOUN") or word


@lru_cache(maxsize=10_000)
def _forms(base: str) -> dict[str, tuple[str, ...]]:
    from lemminflect import getAllInflections

    return dict(getAllInflections(base, "VERB")) if base else {}
