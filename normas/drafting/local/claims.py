"""Turn the parts of a rule into sentences about `{Who}`, in the past tense."""

import re

from normas.drafting.rules import WHO
from normas.perception.words import (
    DETERMINERS,
    PREPOSITIONS,
    is_base_verb,
    is_gerund,
    is_participle,
    lemmas,
    past,
)

_ADVERBS = re.compile(
    r"(?:(?:always|sometimes|often|ever|also|first|then|just|only|please|kindly|try to),? )*"
)
_ANY_TIME_OR_PLACE = re.compile(
    r",? (?:here|anywhere|everywhere|at (?:all times|any time)|on (?:the )?(?:site|premises)|"
    r"under any circumstances|though|however|too(?! \w)|please|thanks|"
    r"per (?:day|visit|person)|at a time)\b"
)
_PERSONS = re.compile(
    r"(?:er|or|ist|ant|ent|yee|nee|ian|man|staff|crew|personnel|child|kid|teen|guest|adult|pupil|"
    r"guard|mate|friend|boss|wife|husband|spouse|family|couple|host|nurse|patron|person|body|one)$"
)
_PRONOUNS = {
    r"\b(?:yourself|yourselves|oneself)\b": "themselves",
    r"\b(?:your|one's|his or her)\b": "their",
    r"\byou\b": "they",
}
_AS_OBJECT = re.compile(
    rf"\b((?!before|after|as |unless)(?:{PREPOSITIONS}|than|\w+(?:s|ed|ing))) you\b"
    r"(?! (?:are|have|can|do)\b)"
)
_OBJECT = re.compile(
    rf"\b(?:{DETERMINERS}) ((?:[\w-]+ )??[\w-]+)(?= (?:{PREPOSITIONS}|and|or|that)\b|[,.]|$)"
)
_AUXILIARIES = {"are": "was", "is": "was", "were": "was", "do": "did", "can": "could"}


def deed(phrase: str) -> str:
    """What `{Who}` did, from a phrase that starts with its verb.

    >>> deed("always wash and dry your dishes")
    '{Who} washed and dried their dishes.'
    """
    words = _ADVERBS.sub("", phrase, count=1).split() or phrase.split()
    first = int(len(words) > 1 and words[0].endswith("ly") and not is_base_verb(words[0]))
    in_same_form = is_gerund if is_gerund(words[first]) else is_base_verb
    for place in range(first + 2, len(words)):
        joined = words[place - 1] in ("and", "or") and in_same_form(words[place])
        if joined and (place == first + 2 or "NOUN" not in lemmas(words[place])):
            words[place] = past(words[place])
    words[first] = past(words[first])
    words[0] = words[0].lower()
    return _sentence(f"{WHO} {' '.join(words)}")


def starts_with_verb(phrase: str) -> bool:
    """Whether `deed` can make a sentence of it. A word that the dictionary lacks may be a verb."""
    words = _ADVERBS.sub("", phrase, count=1).split()[:2]
    first = words[-1] if words and words[0].endswith("ly") else "".join(words[:1])
    is_new = first.replace("-", "").isalpha() and len(first) > 3 and not lemmas(first)
    return is_new or "VERB" in lemmas(first) or bool(words and is_base_verb(words[0]))


def thing_or_deed(phrase: str) -> str:
    """What a sign names: "smoking indoors" is done, and "dogs" are had."""
    if is_gerund(phrase.partition(" ")[0]):
        return deed(phrase)
    return _sentence(f"{WHO} had {one_of(phrase)}")


def passive(subject: str, phrase: str) -> str:
    """From "dogs" and "kept on a lead", that `{Who}` kept a dog on a lead."""
    verb, _, rest = phrase.partition(" ")
    return _sentence(f"{WHO} {past(verb)} {one_of(subject)} {rest}")


def state(clause: str, subject: str = "") -> str:
    """A condition or an exception. `subject` is the rule's own, if that is a thing."""
    first, _, rest = clause.partition(" ")
    if first in ("you", "one", "he", "she") and rest:
        return _own_state(rest)
    if first in ("it", "they") and subject:
        return _sentence(f"{one_of(subject)} {re.sub(r'^(?:are|is) ', 'was ', rest)}")
    if first == "they" and rest:
        return _own_state(re.sub(r"\byou\b", WHO, rest, count=1)).replace(WHO, "Someone else", 1)
    if first == "with" and rest:
        return _sentence(f"{WHO} had {rest}")
    if first in ("for", "by") and rest:
        return state(rest, subject)
    is_adjective = not rest and "ADJ" in lemmas(first)
    is_verbal = is_gerund(first) or (is_participle(first) and not is_person(clause))
    if is_adjective or is_verbal or re.fullmatch(PREPOSITIONS, first):
        return _sentence(f"{WHO} was {clause}")
    if re.search(r"\b(?:is|are|was|were|has|have|can|you)\b|^(?:it|there)\b", clause):
        return _sentence(re.sub(r"\byou\b", WHO, clause, count=1))
    if is_person(clause):
        return role(clause)
    if re.match(rf"(?:(?:{DETERMINERS}) \w+|some\w+) \w+s\b", clause):  # "the alarm sounds"
        return _sentence(clause)
    return _sentence(f"{WHO} had {one_of(clause)}")


def role(people: str, holds: bool = True) -> str:
    """From "permit holders", that `{Who}` is a permit holder."""
    named = one_of(
        re.sub(r"^(?:no ?one|nobody|anyone|everyone|those|people) ", "", people, flags=re.I)
    )
    return _sentence(f"{WHO} is {'' if holds else 'not '}{named}")


def is_person(phrase: str) -> bool:
    """Whether a noun phrase seems to name people."""
    head = "".join(_head(phrase)[-1:]).lower()
    return head in ("people", "those") or bool(
        _PERSONS.search(lemmas(head).get("NOUN", head.rstrip("s")))
    )


def one_of(phrase: str) -> str:
    """A noun phrase about one of its kind.

    >>> one_of("All open fires on the beach"), one_of("glass")
    ('an open fire on the beach', 'glass')
    """
    bare = re.sub(r"^(?:all|any|each|every|no) ", "", phrase, flags=re.I)
    if not bare[1:2].isupper():
        bare = bare[:1].lower() + bare[1:]
    if re.match(rf"(?:{DETERMINERS}|{PREPOSITIONS})\b|[^a-zA-Z]|$", bare) or re.search(
        r",| and | or ", bare
    ):
        return bare
    words, head = bare.split(), _head(bare)
    singular = lemmas(head[-1]).get("NOUN") or re.sub(r"(?<=[^s])s$", "", head[-1])
    if singular == head[-1].lower() and not re.match(r"(?:each|every|no) ", phrase, re.I):
        return bare
    words[len(head) - 1] = singular
    return f"{'an' if words[0][0] in 'aeio' else 'a'} {' '.join(words)}"


def object_of(claim: str) -> str | None:
    """The first thing that a sentence names, with no article."""
    found = _OBJECT.search(claim)
    return found[1] if found else None


def with_object(claim: str, thing: str | None, article: str) -> str:
    """The sentence with a thing in place of the "it" after its verb."""
    if not thing:
        return claim
    return re.sub(r"^(\S+ \w+) (?:it|them|one)\b", lambda m: f"{m[1]} {article} {thing}", claim)


def _own_state(phrase: str) -> str:
    verb, _, rest = phrase.partition(" ")
    if verb == "have" and is_participle(rest.partition(" ")[0]):
        return _sentence(f"{WHO} has {rest}")
    if verb == "are" and re.fullmatch(r"(?:\w+ )?\w+s", rest) and is_person(rest):
        return role(rest)
    if verb in _AUXILIARIES:
        return _sentence(f"{WHO} {_AUXILIARIES[verb]} {rest}")
    return deed(phrase)


def _head(phrase: str) -> list[str]:
    """The words of a noun phrase up to its noun."""
    return re.split(rf"(?<=\S) (?:{PREPOSITIONS}|who|that|aged) ", phrase)[0].split()


def _sentence(text: str) -> str:
    text = _AS_OBJECT.sub(r"\1 them", _ANY_TIME_OR_PLACE.sub("", text))
    for pronoun, replacement in _PRONOUNS.items():
        text = re.sub(pronoun, replacement, text)
    text = text.strip(" ,.:")
    return f"{text[:1].upper()}{text[1:]}."
