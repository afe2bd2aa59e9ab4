"""What every model is asked and answers, as far as the cache and the budget need to know."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self, TypeVar

# An allowance for the words that a model's template puts round a question.
TEMPLATE_TOKENS = 200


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
        valid = replace(valid, tokens=int(answer.tokens))
        valid.to_json()
    except (TypeError, ValueError, OverflowError) as cause:
        return Answer(failure=f"the back end's answer is not valid: {cause}")
    return valid


class Askable(Protocol):
    """A question about a scene, or a prompt for a chat model."""

    def key(self, model: str) -> str:
        """A hash of all that a model is shown, and of the model's name and settings."""
        ...

    def describe(self) -> str:
        """Where it comes from and what it asks, for an error message."""
        ...

    def most_tokens(self) -> int:
        """An upper bound for its text: no tokenizer makes more tokens than there are bytes."""
        ...

    def batch_order(self) -> tuple[object, ...]:
        """Sorting by this puts together what is quicker to answer together."""
        ...

    def largest_batch(self) -> int:
        """How many of its kind may be asked before their answers are stored."""
        ...

    def without_truth(self) -> Self:
        """A copy that holds nothing which a model must not see."""
        ...


Asked = TypeVar("Asked", bound=Askable)
_Taken = TypeVar("_Taken", bound=Askable, contravariant=True)


class Model(Protocol[_Taken]):
    """Anything that answers in batches. It may also have these members.

    Attributes:
        name: Tells it from any other model. Without one, its answers are not cached.
        sees_truth: It is an oracle, and is shown a scene's true facts.
        batch_size: The most questions that it takes at once.
        most_tokens: Called with a question, gives the most tokens that it can use.
        revision: Called with a question, gives text to add to the name in its cache key.
        stands: Called with a question and the answer that is cached under the name alone,
            says whether that answer is still good although the question has a revision.
        replays: Called with a question, says whether that answer will do offline in any case.
    """

    def answer(self, questions: Sequence[_Taken]) -> Sequence[Answer]:
        """Answer each question, in order."""
        ...
