"""What tuning came to, on the scenes that were held out."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel
from scipy import stats

from normas.experiments.statistics import Rate
from normas.storage.tables import aligned

FORMAT, VERSION = "normas.tuning", 1


class Mistakes(BaseModel):
    """A model's wrong answers: `misses` among the true claims, `false_alarms` among the rest."""

    wrong: Rate
    misses: Rate
    false_alarms: Rate

    @classmethod
    def of(cls, truths: Sequence[bool], said: Sequence[bool]) -> "Mistakes":
        """Count them."""
        pairs = list(zip(truths, said, strict=True))
        misses, false_alarms = pairs.count((True, False)), pairs.count((False, True))
        return cls(
            wrong=Rate(misses + false_alarms, len(pairs)),
            misses=Rate(misses, sum(truths)),
            false_alarms=Rate(false_alarms, len(pairs) - sum(truths)),
        )


class Tuning(BaseModel):
    """A tuned model, with its mistakes before and after. Get one from `normas.tune`.

    Attributes:
        model: What to give as `--model`.
        trained_on: How many scenes.
        held_out: The ids of the scenes on which `before` and `after` were counted.
        mended: The claims that were wrong and are now right.
        spoilt: Those that were right and are now wrong.
        notice: Says that some of the teacher's answers failed, if any did.
    """

    format: Literal["normas.tuning"] = "normas.tuning"
    version: int = VERSION
    model: str
    teacher: str
    trained_on: int
    held_out: list[str]
    before: Mistakes
    after: Mistakes
    mended: int
    spoilt: int
    notice: str | None = None

    @property
    def is_worse(self) -> bool:
        """Whether the tuned model is wrong more often."""
        return self.spoilt > self.mended

    def _rows(self) -> list[tuple[str, ...]]:
        both = {"before": self.before, "after": self.after}
        rows = [(name, *map(str, vars(each).values())) for name, each in both.items()]
        return [("", "wrong", "misses", "false alarms"), *rows]

    def _remarks(self) -> list[str]:
        changed = self.mended + self.spoilt
        chance = stats.binomtest(self.mended, changed).pvalue if changed else 1.0
        counts = f"It mended {self.mended} answers and spoilt {self.spoilt} (p = {chance:.2g})."
        if self.is_worse:
            return [f"Tuning made the model worse. {counts} Do without it, or add scenes."]
        gain = "Tuning helped." if chance < 0.05 else "Tuning made no clear difference."
        return [f"{gain} {counts}", f"To use it: --model {self.model}"]

    def _title(self) -> str:
        return (
            f"Tuned on {self.trained_on:,} scenes. Claims about {len(self.held_out):,} others, "
            "with 95% intervals:"
        )

    def __str__(self) -> str:
        lines = [self.notice, self._title(), aligned(self._rows()), *self._remarks()]
        return "\n".join(filter(None, lines))

    def _repr_html_(self) -> str:
        from normas.views.displays import html

        header, *rows = self._rows()
        heading = html("card", "undetermined", self.notice) if self.notice else ""
        return heading + html("table", self._title(), header, rows, self._remarks())
