"""Count what a model was asked, and say when a result rests on answers that failed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from normas.errors import NormasError

_CAUSES_SHOWN = 3
_SERVED_AS = ", served as "


class NoAnswers(NormasError):
    """Every answer failed, so there is no result."""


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
        escalated: The questions that were for the second of two models.
        models: How many answers came from each model that a server named.
    """

    questions: int = 0
    cached: int = 0
    calls: int = 0
    tokens: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    unanswered: int = 0
    escalated: int = 0
    models: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, questions: int, failures: Sequence[str]) -> "Usage":
        """Of a result that needed so many questions, with the cause of each that failed."""
        return cls(questions, failures=Counter(failures), unanswered=len(failures))

    def add(self, other: "Usage | Mapping[str, Any]") -> None:
        """Count another usage in, which may be as `to_dict` gave it."""
        for name, count in (vars(other) if isinstance(other, Usage) else other).items():
            own = getattr(self, name)
            setattr(self, name, own + (Counter(count) if isinstance(own, Counter) else count))

    def to_dict(self) -> dict[str, Any]:
        """The counts, ready for JSON."""
        return {k: dict(v) if isinstance(v, Counter) else v for k, v in vars(self).items()}

    @property
    def failed(self) -> int:
        """How many calls gave no answer."""
        return self.failures.total()

    def failure_notice(self) -> str | None:
        """The sentence that a result must begin with if some of these answers failed.

        Raises:
            NoAnswers: If every answer failed.
        """
        if not self.unanswered:
            return None
        ((cause, _),) = self.failures.most_common(1) or [("the model does not record it", 0)]
        if self.unanswered >= self.questions:
            raise NoAnswers(
                f"every answer failed ({self.unanswered:,}), so there is no result. "
                f"Commonest cause: {cause}"
            )
        return (
            f"{self.unanswered:,} of {self.questions:,} answers failed, so this result may "
            f"mislead. Commonest cause: {cause}"
        )

    def mixture_notice(self) -> str | None:
        """What to say if one name stood for several models, as when a provider moves an alias."""
        served = defaultdict(list)
        for label in sorted(self.models):
            name, _, model = label.partition(_SERVED_AS)
            served[name].append(model)
        for name, models in served.items():
            if len(models) > 1:
                return (
                    f"The answers of {name} come from {len(models)} models: {', '.join(models)}. "
                    "Name one of them, or start an empty cache, before you publish this result"
                )
        return None

    def __str__(self) -> str:
        text = (
            f"{self.questions:,} questions: {self.cached:,} from the cache, "
            f"{self.calls:,} asked ({self.tokens:,} tokens), {self.failed:,} failed"
        )
        lines = [text]
        for cause, count in self.failures.most_common(_CAUSES_SHOWN):
            lines.append(f"  {count} x {cause}")
        if self.escalated:
            lines.append(f"{self.escalated:,} of them were for the second model")
        return "\n".join(lines)


def served_as(name: str, model: str) -> str:
    """The key in `Usage.models` for the answers that were asked of `name` and given by `model`."""
    return f"{name.partition(' (')[0]}{_SERVED_AS}{model}"


def total(usages: Iterable[Usage | Mapping[str, Any]]) -> Usage:
    """Several usages as one."""
    found = Usage()
    for usage in usages:
        found.add(usage)
    return found


_run_usage: ContextVar[dict[str, Usage] | None] = ContextVar("run usage", default=None)


@contextmanager
def counting_usage() -> Iterator[dict[str, Usage]]:
    """What each model is asked in this block and thread, by its name, whoever holds it."""
    by_model: dict[str, Usage] = defaultdict(Usage)
    before = _run_usage.set(by_model)
    try:
        yield by_model
    finally:
        _run_usage.reset(before)


def count_for_run(model: str, used: Usage) -> None:
    """Add to the usage of the run that is under way, if it is being counted."""
    if (by_model := _run_usage.get()) is not None:
        by_model[model].add(used)
