"""What every model answers."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Answer:
    """A back end's answer.

    Attributes:
        yes: For a claim, the probability that the scene shows it to be so.
        no: The probability that the scene shows it not to be so. The rest is "not shown".
        values: The names of the agents, a tuple for each way to fill the blanks, one reply,
            or the probability of each choice.
        boxes: Where each agent is in the picture, as fractions: left, top, right, bottom. The
            whole picture means that it is not known. Further boxes are people too small to judge.
        stated: The probabilities are only a plain yes or no.
        failure: Why there is no answer. What was asked becomes unknown.
        fatal: The failure would repeat for every question, so the run should stop.
        tokens: How many the model read and wrote.
        quote: The words of the story that show it, if the model gives them.
        model: The model that the server says replied, which an alias may hide.

    Examples:
        >>> Answer(yes=0.9, no=0.1).to_json()
        '{"yes": 0.9, "no": 0.1}'
    """

    yes: float = 0.0
    no: float = 0.0
    values: Sequence[Any] = ()
    boxes: Sequence[Sequence[float]] = ()
    stated: bool = False
    failure: str | None = None
    fatal: bool = False
    tokens: int = 0
    quote: str = ""
    model: str = ""

    def to_json(self) -> str:
        """The fields that differ from their defaults."""
        return json.dumps({name: value for name, value in vars(self).items() if value})


def checked(answer: object) -> Answer:
    """What a back end gave or a cache held, or a failure if it is no valid answer."""
    if not isinstance(answer, Answer):
        return Answer(failure=f"the back end gave a {type(answer).__name__}, not an Answer")
    try:
        yes, no = float(answer.yes), float(answer.no)
        if not (math.isfinite(yes + no) and min(yes, no) >= 0 and yes + no <= 1.001):
            raise ValueError("they are not probabilities")
        if not isinstance(answer.values or (), Sequence):
            raise ValueError("its values are not a list")
        if any(len(box) != 4 or not math.isfinite(sum(box)) for box in answer.boxes or ()):
            raise ValueError("a box is not four numbers")
        # Rounding hides the last digits, which vary with how a batch was padded.
        valid = replace(answer, yes=round(min(yes, 1.0), 4), no=round(min(no, 1.0), 4))
        if not (isinstance(answer.quote, str) and isinstance(answer.model, str)):
            raise ValueError("its quote or its model is not text")
        valid = replace(valid, tokens=int(answer.tokens))
        valid.to_json()
    except (TypeError, ValueError, OverflowError) as cause:
        return Answer(failure=f"the back end's answer is not valid: {cause}")
    return valid


def reply_text(answer: Answer) -> str:
    """What a chat model wrote, in an answer to a prompt."""
    return "".join(map(str, answer.values or ()))
