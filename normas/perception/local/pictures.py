"""Put a question about a picture into words for a small vision model."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from normas.language_models.answers import Answer
from normas.language_models.local.vision import Crop, VisionModel
from normas.language_models.questions import Question
from normas.language_models.scenes import WHOLE_PICTURE

_UNSURE_WITHIN = 0.1
# What is on a person's body, and so needs nobody else in view.
_WORN_OR_HELD = re.compile(r"\b(?:wear|wore\b|dressed\b|hold|held\b|carr[iy]|has .* on\b)")
_OTHER_PEOPLE = re.compile(r"\b(?:some(?:one|body)|person|people|other|another|child|baby)")
_OVERLAP = 0.05


def framed(question: Question) -> tuple[Path, Crop, str]:
    """The part of the picture that a question is about, and its sentence as it fits that part."""
    picture, sentence = question.scene.image, question.sentence
    assert picture is not None
    alone = question.about[0] if len(question.about) == 1 else None
    crop = alone.box if alone else None
    # A crop has no left and right to go by, and a name means nothing in a picture.
    if alone and (crop or alone.phrase[:1].isupper()):
        phrase = rf"(?<!\w){re.escape(alone.phrase)}(?!\w)"
        sentence = re.sub(phrase, "the person", sentence, flags=re.IGNORECASE)
        sentence = sentence[:1].upper() + sentence[1:]
    return picture, crop, sentence


def picture_claim(question: Question) -> tuple[Path, Crop, str]:
    """All that the model is shown for a claim."""
    picture, crop, sentence = framed(question)
    return picture, crop, f"{sentence} Is that true? Answer yes or no."


def answer_from_picture(
    model: VisionModel, question: Question, probed: float | None = None
) -> Answer:
    """Answer a claim, or propose values, from the part of the picture that it is about.

    `probed` is the chance that a tuned model's probes give to the claim, if they know it.
    """
    if question.kind == "values":
        picture, crop, sentence = framed(question)
        row, used = [], 0
        for name, kind in question.blanks:
            asking = sentence.replace(f"{{{name}}}", "how many" if kind == "number" else "what")
            said, tokens = model.phrase(
                picture, crop, f"{asking.rstrip('.')}? Answer very briefly."
            )
            row.append(said)
            used += tokens
        return Answer(values=[row], tokens=used)
    if probed is None:
        answer = model.whether(*picture_claim(question))
    else:
        answer = Answer(probed, 1 - probed)
    return _unless_unsure(question, answer)


def _unless_unsure(question: Question, answer: Answer) -> Answer:
    if question.open and abs(answer.yes - 0.5) < _UNSURE_WITHIN:
        return Answer(tokens=answer.tokens)  # it has no word for "not shown", but it can waver
    return answer


def is_about_ones_own_gear(question: Question) -> bool:
    """Whether it is a claim about what one person, who has a box, wears or holds."""
    if question.kind != "claim" or len(question.about) != 1 or not question.scene.image:
        return False
    (agent,) = question.about
    rest = question.sentence.lower().replace(agent.phrase.lower(), "")
    has_box = agent.box not in (None, WHOLE_PICTURE)
    return has_box and bool(_WORN_OR_HELD.search(rest)) and not _OTHER_PEOPLE.search(rest)


def has_neighbour(box: Sequence[float], others: Sequence[Sequence[float]]) -> bool:
    """Whether another's box covers enough of this one to lend it a vest."""
    area = (box[2] - box[0]) * (box[3] - box[1])
    for other in others:
        width = min(box[2], other[2]) - max(box[0], other[0])
        height = min(box[3], other[3]) - max(box[1], other[1])
        if min(width, height) > 0 and width * height > _OVERLAP * area:
            return True
    return False


def answer_without_neighbours(
    model: VisionModel, question: Question, masks: Any, own: int
) -> Answer:
    """Answer with everyone else's pixels covered. `masks` has each figure's, and `own` is one."""
    others = [index for index in range(len(masks)) if index != own]
    covered = masks[others].any(axis=0) & ~masks[own]
    return _unless_unsure(question, model.whether(*picture_claim(question), covered))


def is_about_an_unplaced_name(question: Question) -> bool:
    """Whether it is a claim about one person, whom neither a box nor a description picks out."""
    if question.kind != "claim" or len(question.about) != 1:
        return False
    (agent,) = question.about
    return agent.box in (None, WHOLE_PICTURE) and agent.phrase.istitle()


def answer_for_any_figure(
    model: VisionModel, question: Question, boxes: Sequence[Sequence[float]]
) -> Answer:
    """What is so of all figures, or of none, holds whichever is meant. The rest is unknown."""
    placed = (replace(question.about[0], box=tuple(box)) for box in boxes)
    answers = [answer_from_picture(model, replace(question, about=(each,))) for each in placed]
    tokens = sum(answer.tokens for answer in answers)
    least_sure = min(answers, key=lambda answer: max(answer.yes, answer.no))
    if len({answer.yes >= 0.5 for answer in answers}) > 1:
        return Answer(0.5, 0.5, stated=True, tokens=tokens)
    return replace(least_sure, tokens=tokens)
