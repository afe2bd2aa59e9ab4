"""Count what a model was asked, and say when a result rests on answers that failed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from normas.errors import NormasError

_CAUSES_SHOWN = 3


class NoAnswers(NormasError):
    """Every answer failed, so there is no result."""


def failure_notice(failures: Iterable[str] | Mapping[str, int], questions: int) -> str | None:
    """The sentence that a result must begin with if some of its answers failed.

    Args:
        failures: The cause of each failed answer, or a count for each cause.
        questions: How many questions the result needed, the failed ones included.

    Returns:
        The sentence, or None if no answer failed.

    Raises:
        NoAnswers: If every answer failed.

    Examples:
        >>> print(failure_notice(["the reply was cut off"], 40))
        1 of 40 answers failed, so this result may mislead. Commonest cause: the reply was cut off
    """
    causes = Counter(failures)
    return _notice(causes.total(), questions, causes)


def _notice(failed: int, questions: int, causes: Counter[str]) -> str | None:
    if not failed:
        return None
    ((cause, _),) = causes.most_common(1)
    if failed >= questions:
        raise NoAnswers(
            f"every answer failed ({failed:,}), so there is no result. Commonest cause: {cause}"
        )
    return (
        f"{failed:,} of {questions:,} answers failed, so this result may mislead. "
        f"Commonest cause: {cause}"
    )


@dataclass
class Usage:
    """What a model has been asked.

    Attributes:
        questions: All that were needed, cached or not.
        cached: Those that took no call: they were in the cache, or repeated another.
        calls: Those that were put to the model.
        tokens: How many the model read and wrote.
        failures: The calls that gave no answer, by cause.
        unanswered: The questions that got no answer. One failed call may stand for several.
    """

    questions: int = 0
    cached: int = 0
    calls: int = 0
    tokens: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    unanswered: int = 0

    @property
    def failed(self) -> int:
        """How many calls gave no answer."""
        return self.failures.total()

    def failure_notice(self) -> str | None:
        """As `failure_notice`, for a result that rests on all of these questions."""
        return _notice(self.unanswered, self.questions, self.failures)

    def __str__(self) -> str:
        text = (
            f"{self.questions:,} questions: {self.cached:,} from the cache, "
            f"{self.calls:,} asked ({self.tokens:,} tokens), {self.failed:,} failed"
        )
        causes = self.failures.most_common(_CAUSES_SHOWN)
        return "\n".join([text, *(f"  {count} x {cause}" for cause, count in causes)])
