"""Find a story's people in its picture, by what the story says that they wear."""

import re
from collections.abc import Sequence
from pathlib import Path

from normas.language_models.local.entailment import Entailment
from normas.language_models.local.vision import VisionModel
from normas.perception.frames.looks import best_pairs
from normas.perception.words import is_past, lemmas

_WEARING = re.compile(
    r"\b(?:wears|wore|wearing|dressed in|had on|in(?= (?:an?|his|her|their|my) ))"
    r"(?=((?: [\w-]+){1,6}))"
    r"|\bin (red|orange|yellow|green|blue|purple|pink|brown|black|grey|gray|white)\b(?! \w)",
)
_NEXT_CLAUSE = re.compile(r" (?:and|but|who|while|when|as|was|is)\b")
_MOST_PHRASES = 10
# A name goes to a figure only if it fits that one better than any other by this much.
_CLEAR_LEAD = 0.1


def clothes_in(story: str) -> list[str]:
    """The phrases that may name what someone wears.

    >>> clothes_in("Ann wore a dark red coat. A man in a striped scarf sat down.")
    ['a dark red coat', 'a striped scarf']
    >>> clothes_in("A woman in her green dress smiled. Di had on a light padded jacket.")
    ['her green dress', 'a light padded jacket']
    """
    found = [colour or _up_to_the_verb(words) for words, colour in _WEARING.findall(story)]
    return list(dict.fromkeys(filter(None, found)))[:_MOST_PHRASES]


def _up_to_the_verb(text: str) -> str:
    """Before the noun, a word such as "striped" is no verb."""
    words = _NEXT_CLAUSE.split(text)[0].split()
    kinds = [*map(lemmas, words), {}]
    for place in range(1, len(words)):
        before, after = kinds[place - 1], kinds[place + 1]
        if is_past(words[place]) and "NOUN" in before and not ("ADJ" in before and "NOUN" in after):
            return " ".join(words[:place])
    return " ".join(words)


def clothes_of(entailment: Entailment, story: str, names: Sequence[str]) -> dict[str, str]:
    """What each person is said to wear, if anything."""
    phrases = clothes_in(story)
    claims = [(story, f"{name} wore {phrase}.") for name in names for phrase in phrases]
    answers = iter(entailment.answer(claims))
    scores = [[next(answers).yes for _ in phrases] for _ in names]
    return {names[row]: phrases[column] for row, column in best_pairs(scores, 0.5).items()}


def figures_of(
    vision: VisionModel, picture: Path, boxes: Sequence[Sequence[float]], clothes: dict[str, str]
) -> dict[str, Sequence[float]]:
    """The box of each person whose clothes pick out one figure."""
    scores = []
    for worn in clothes.values():
        asking = f"The person is wearing {worn}. Is that true? Answer yes or no."
        own = [vision.whether(picture, tuple(box), asking).yes for box in boxes]
        *_, second, best = sorted([0.0, 0.0, *own])
        scores.append([each * (each == best >= second + _CLEAR_LEAD) for each in own])
    names = list(clothes)
    return {names[row]: boxes[column] for row, column in best_pairs(scores, 0.5).items()}
