"""Give a story's narrator a name. An entailment model affirms less of "I" than of anyone else."""

import re
from dataclasses import replace

from normas.language_models.questions import Question
from normas.language_models.scenes import PromptText
from normas.perception.words import DETERMINERS, PREPOSITIONS, QUOTED, is_past

_NAMES = ("Alex", "Robin", "Jamie", "Morgan")
_FORMS = {
    "i am": "{} is",
    "i'm": "{} is",
    "i have": "{} has",
    "i've": "{} has",
    "i'd": "{} had",
    "i'll": "{} will",
    "i": "{}",
    "me": "{}",
    "my": "{}'s",
}
_OPENING_VERB = re.compile(
    rf"(?:^|(?<=[.!?] ))([A-Z][a-z]+)(?= (?:{DETERMINERS}|{PREPOSITIONS}|my|it|them)\b)"
    r"(?! by |[^,.!?]*, (?:[A-Z]|he |she |they |the ))"  # as in "Tired of it, Ann left"
)
_FIRST_PERSON = re.compile(
    rf"{QUOTED}|\b(I(?: am| have|['\u2019](?:m|ve|d|ll))?|me|[Mm]y)\b(?!['\u2019]\w)"
)


def is_about_the_narrator(question: Question) -> bool:
    """Whether one of its agents is "I"."""
    return any(agent.phrase == "I" for agent in question.about)


def retold(question: Question) -> Question:
    """A claim about the narrator, as one about someone with a name."""
    if not is_about_the_narrator(question):
        return question
    story, name = in_third_person(question.scene.text or "")
    about = tuple(replace(a, phrase=name) if a.phrase == "I" else a for a in question.about)
    sentence = re.sub(r"\bI\b", name, question.sentence)
    return replace(question, scene=PromptText(story), sentence=sentence, about=about)


def with_its_narrator(story: str) -> str:
    """The story with the "I" that a diarist leaves out before a verb.

    >>> with_its_narrator("Went to town. Drew borrowed a saw.")
    'I went to town. Drew borrowed a saw.'
    """

    def completed(found: re.Match[str]) -> str:
        return f"I {found[1].lower()}" if is_past(found[1]) else found[1]

    return _OPENING_VERB.sub(completed, story)


def in_third_person(story: str) -> tuple[str, str]:
    """The story, and its narrator's name. What people say in it stays as it is.

    >>> in_third_person('I am late. "I know," Alex told me.')
    ('Robin is late. "I know," Alex told Robin.', 'Robin')
    """
    name = next((each for each in _NAMES if each not in story), "I")

    def named(found: re.Match[str]) -> str:
        form = found[1] and _FORMS[found[1].lower().replace("\u2019", "'")]
        return form.format(name) if form else found[0]

    changed = _FIRST_PERSON.sub(named, with_its_narrator(story))
    return changed, "I" if changed == story else name
