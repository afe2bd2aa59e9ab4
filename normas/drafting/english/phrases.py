"""The phrases of the small English. Each is read into the words of a sentence in the past tense.

A phrase is kept whole, so it means in the rule file what it meant in the prose. That holds only
while it has no word that belongs to the rule's logic, which is what `RESERVED` is for.
"""

import re
from collections.abc import Callable

import pyparsing as pp

from normas.language_models.numbers import numbers_in
from normas.perception.words import (
    DETERMINERS,
    PERSON_NOUNS,
    PREPOSITIONS,
    is_base_verb,
    is_gerund,
    is_participle,
    lemmas,
    past,
)

WHO, AMOUNT = "{Who}", "{Amount}"
# A sign names a thing, and does not say whether it is brought, used or played.
RESPONSIBLE = "was responsible for"
RESERVED = (
    "must|shall|should|may|might|can|could|will|would|is|are|was|were|has|not|no|never|nor|and|or|"
    "if|when|whenever|while|whilst|unless|except|excepted|exception|exceptions|excluding|even|only|"
    "but|however|though|although|because|since|so that|so you|otherwise|provided|providing|"
    "instead|either|without|within|regardless|whether|until|till|once|as long as|as soon as|"
    "other than|apart from|subject to|in case|in the event|who|whom|that|which|what|where|how|why|"
    "please|etc|allowed|permitted|forbidden|prohibited|banned|required|exempt|fine|fined|fines|penalty"
)
# Whoever is in the place is one of these, so a story seldom says it.
PRESUMED = ("visitor", "guest", "customer", "user", "patron")
_PEOPLE = PERSON_NOUNS | {*PRESUMED, "staff", "personnel", "people", "junior", "minor", "holder"}
_PEOPLE |= {
    "borrower",
    "reader",
    "angler",
    "camper",
    "participant",
    "attendee",
    "occupant",
    "family",
}
_PEOPLE |= {"babysitter", "carer", "guardian", "organiser", "organizer", "steward", "villager"}
_STATES = ("have", "hold", "own", "want", "need", "feel", "live", "know", "wear", "carry")


def keyword(words: str) -> pp.ParserElement:
    """Any of some words or phrases, which `|` separates."""
    alternatives = re.split(r"\|(?![^(]*\))", words)
    longest_first = "|".join(sorted(alternatives, key=len, reverse=True))
    return pp.Regex(rf"(?:{longest_first})(?![\w'/-])", re.IGNORECASE)


def said(phrase: pp.ParserElement, form: Callable[[str], object] = str) -> pp.ParserElement:
    """A phrase as one text, or as what `form` makes of that."""
    joined = pp.Combine(phrase, join_string=" ", adjacent=False)
    return joined.add_parse_action(lambda found: form(found[0]))


_any_word = pp.Regex(
    r"[$\u00a3\u20ac]?\d[\w:]*(?:[.,/]\d\w*)*%?|(?:\w\.){2,}|[ap]\.m\b|\w[\w'/-]*|\"[\w' -]+\""
)
word = ~keyword(RESERVED) + _any_word


def word_that(test: Callable[[str], object], form: Callable[[str], str] = str) -> pp.ParserElement:
    """A word of some class, by the dictionary."""
    return said(word.copy().add_condition(lambda found: bool(test(found[0].lower()))), form)


def singular(noun: str) -> str:
    """As in `member` for `non-members`."""
    last = noun.lower().rpartition("-")[2]
    return lemmas(last).get("NOUN") or last.removesuffix("s")


def _is_verb(word: str) -> bool:
    """A word that the dictionary lacks, such as "vape", may be one."""
    is_new = not lemmas(word) and re.fullmatch(r"[a-z-]{4,}(?<!ly|ed|ng)(?<![^s]s)", word)
    is_closed = re.fullmatch(f"{PREPOSITIONS}|{DETERMINERS}|enjoy|thank|note|welcome", word)
    return bool(is_new or is_base_verb(word)) and not (is_closed and word != "back")


def _one(people: str) -> str:
    """From "permit holders", "a permit holder"."""
    *first, noun = people.lower().split()
    if noun not in ("staff", "personnel"):
        noun = noun[: noun.rfind("-") + 1] + singular(noun).replace("people", "person")
        first.insert(0, "an" if [*first, noun][0][0] in "aeio" else "a")
    return " ".join([*first, noun])


preposition = keyword(f"{PREPOSITIONS}|behind|along|against|beside|past|above|below")
determiner = keyword(DETERMINERS)
number = pp.Regex(r"[$\u00a3\u20ac]?\d[\d,]*(?:\.\d+)?(?![\d:]|\.\d)|[a-z-]+\b")
number.add_condition(lambda found: len(numbers_in(found[0])) == 1)
number.add_parse_action(lambda found: numbers_in(found[0])[0])
verb = word_that(_is_verb, past)
# Where only a verb can stand, a noun such as "text" is one.
_first_verb = verb | word_that(lambda word: lemmas(word) == {"NOUN": word}, past)
gerund = word_that(is_gerund, past)
participle = word_that(is_participle, past)
adverb = word_that(lambda word: word.endswith("ly") and "ADV" in lemmas(word), str.lower)
adverb |= keyword("sometimes|often|just")
stress = keyword("always|ever|also|kindly|strictly|very|really").suppress()[...]
person = word_that(lambda word: singular(word) in _PEOPLE)
_kind = ~preposition + ~determiner + word
role = said(_kind + _kind + person | _kind + person | person, _one)

more_than = keyword("more than|longer than|faster than")
at_most = keyword("at most|up to|no more than|not more than|a maximum of")
_limit = (more_than | at_most | keyword("at least")) + number
_and = keyword("and|or")
# In "bring food or drink", the last word is a noun. In "or drink wine" it may be a verb.
_second_noun = _and + (~verb + word | word + ~(~preposition + word))
_opens_a_clause = keyword(
    "who|that|which|what|where|how|why|sure|ensure|than|think|thinking|believe|assume|"
    "you are|you can|you do|you were"
)
_inner = (
    _opens_a_clause + (word | keyword("is|are|was|were|has|not|can|will|would|might|that"))[1, ...]
)
_part = ~_limit + (_inner | keyword("not to|with no") + word | word | _second_noun)
rest = _part[...]
_ends_in_a_verb = keyword(r"\w+[^e]ed") + ~(~preposition + word)
_noun = ~preposition + ~_ends_in_a_verb + _part
things = said(~gerund + _noun[1, ...] + pp.Opt(pp.FollowedBy(preposition) + rest))


def conduct(head: pp.ParserElement, part: pp.ParserElement, joined: str) -> pp.ParserElement:
    """A verb, or two, and the words after it. A further verb with its object may follow."""
    own = _first_verb if head is verb else head
    first = pp.Opt(adverb + pp.FollowedBy(head)) + own + pp.Opt(_and + head)
    further = keyword(joined) + head + pp.FollowedBy(~preposition + word)
    return pp.And([stress, first, (further | part)[...]])


act = conduct(verb, _part, "or")
# "No fishing rods" is about rods, so no bare noun follows a verb in -ing.
_no_noun = pp.FollowedBy(preposition | determiner | keyword("here|indoors|outdoors") | ~word)
doing = gerund + pp.Opt(_and + gerund) + _no_noun + rest

_DAYS = "|".join(f"{day}day" for day in ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun"))
_time = (
    keyword("before|after|every|each|per|daily|weekly|monthly|annually|twice|in advance")
    | keyword(f"by the end|by noon|by midnight|by (?:{_DAYS})")
    | number + keyword("times")
    | pp.Regex(r"\S*\d")
)
_timeless = keyword("each other(?:'s)?") | ~_time + _part
# A duty whose words hold a time, or a purpose as in "to use the lathe", is not one for all times.
duty_part = ~(keyword("to") + verb) + _timeless
duty = conduct(verb, duty_part, "and|or")
# "May" also threatens, and "may borrow 3 books" also forbids a fourth.
_threat = keyword("be|get|lose|face|forfeit|incur|receive|result|lead|risk|need|become|have to")
_threat |= keyword("have") + (~participle + _part)[...] + participle
leave = ~_threat + conduct(verb, ~number + ~pp.Regex(r"\S*\d") + _part, "and|or")
advice = conduct(verb, _timeless, "and|or")
# After "it is rude to", no further verb can be the sentence's own.
judged = conduct(verb, _part | keyword("is|are|was|were|not|can|might|should|will"), "and|or")
purpose = said(keyword("in order to|to").suppress() + act)
up_to_purpose = (~purpose + _part)[1, ...]


def _is_present(word: str) -> bool:
    return _is_verb(word) or (word.endswith("s") and "VERB" in lemmas(word))


def _about(who: str) -> Callable[[str], str]:
    return lambda words: f"{who} {words}"


_state_verb = word_that(lambda word: lemmas(word).get("VERB") in _STATES, past)
_negation = pp.Opt(keyword("not"))
_is = keyword("are|is").set_parse_action(pp.replace_with("was")) + _negation
_has = keyword("have|has").set_parse_action(pp.replace_with("has")) + _negation
_own_state = (
    _is + _part[1, ...]
    | _has + word_that(is_participle) + rest
    | keyword("do not|does not").set_parse_action(pp.replace_with("did not")) + _part[1, ...]
    | _state_verb + rest
)
deed = said(conduct(word_that(_is_present, past) | _is, _part, "or"))
# What follows "you" or "who". It gives a sentence, and `event` if that is of something done.
predicate = said(_own_state, _about(WHO)) | said(deed, _about(WHO))("event")
predicate_of_them = pp.FollowedBy(keyword("they")("they")) + word.suppress() + predicate
_weather = keyword(f"raining|snowing|dark|night|windy|freezing|an emergency|{_DAYS}")
_of_the_place = (
    keyword("it is") + _negation + _weather
    | keyword("there is|there are") + pp.Opt(keyword("no")) + _part[1, ...]
    | determiner + word[1, 4] + keyword("is|are|has|have") + _negation + _part[1, ...]
)
clause = keyword("you").suppress() + predicate | predicate_of_them | said(_of_the_place)
