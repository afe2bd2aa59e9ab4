"""Propose values for a sentence's blanks from a story. The entailment model then checks them."""

import math
from itertools import product
from typing import Any

from normas.language_models.answers import Answer
from normas.language_models.local.spans import SpanFinder
from normas.language_models.numbers import numbers_in
from normas.language_models.questions import Question

_MOST_WAYS = 10_000


def propose_values(spans: SpanFinder, question: Question) -> Answer:
    """Each way to fill the blanks: with any number in the story, or the phrase that fits best."""
    story = question.scene.text or ""
    candidates: list[list[Any]] = []
    for name, kind in question.blanks:
        if kind == "number":
            candidates.append([*numbers_in(story)])
            continue
        asking = question.sentence.replace(f"{{{name}}}", "what").rstrip(".") + "?"
        for other, _ in question.blanks:
            asking = asking.replace(f"{{{other}}}", "something")
        candidates.append([spans.find(asking, story)])
    if math.prod(map(len, candidates)) > _MOST_WAYS:
        return Answer(failure="the sentence has too many blanks for a classifier; use a chat model")
    return Answer(values=list(product(*candidates)))
