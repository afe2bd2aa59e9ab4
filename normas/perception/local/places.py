"""Check that the place of an affirmed act is in the story.

The entailment model affirms "Odile cut in line" of an Odile who barged into a room. So an act in a
place that the story does not name is denied, unless the story shows the place or is about the act.
"""

import re

from normas.perception.words import content_words, gerund, is_past, lemmas

# On the development stories, hardly any true act fell below both.
_PLACE_SHOWN, _ABOUT_THE_ACT = 0.1, 0.9
_ACT_IN_A_PLACE = re.compile(r" (\w+)(.* (?:in|into|inside) (?:(?:an?|the) )?([a-z]+))\.?")


def checks(story: str, sentence: str, subject: str) -> list[str]:
    """The claims that the place is there, and that the story is about the act, if they are needed.

    >>> checks("Odile rushed into his room.", "Odile cut in line.", "Odile")
    ['There was a line.', 'This story is about cutting in line.']
    """
    has_subject = subject and sentence.lower().startswith(subject.lower())
    found = _ACT_IN_A_PLACE.fullmatch(sentence[len(subject) :]) if has_subject else None
    if not found:
        return []
    verb, rest, place = found.groups()
    is_act = is_past(verb) and lemmas(verb)["VERB"] not in ("be", "have", "do")
    is_thing = lemmas(place).get("NOUN") == place and "ADJ" not in lemmas(place)
    if not (is_act and is_thing) or set(content_words(verb + rest)) & set(content_words(story)):
        return []
    article = "an" if place[0] in "aeiou" else "a"
    return [f"There was {article} {place}.", f"This story is about {gerund(verb)}{rest}."]


def is_elsewhere(place_shown: float, about_the_act: float) -> bool:
    """By the probabilities of the `checks`."""
    return place_shown < _PLACE_SHOWN and about_the_act < _ABOUT_THE_ACT
