"""The schema between a model and the Prolog, and what reading some prose comes to."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

WHO, AMOUNT = "{Who}", "{Amount}"
MINUTES = {"minute": 1, "hour": 60, "day": 1_440, "week": 10_080}

Modality = Literal["forbidden", "obliged", "permitted", "exempt"]
# What a permission or an exemption makes an exception to.
RELAXED: dict[Modality, Modality] = {"permitted": "forbidden", "exempt": "obliged"}


class Rule(BaseModel):
    """One norm. Its sentences are in the past tense, with `{Who}` for the person whom it binds.

    Attributes:
        sentence: The number of the sentence that states it, from 1.
        quote: The words of that sentence that name the conduct.
        conduct: What is done, with no word of whether it is right. `{Amount}` is a quantity.
        conditions: All must be so for the rule to apply.
        exceptions: Any of them switches it off.
        trigger: The event that opens a duty.
        within: The time that the duty allows, in `unit`.
        more_than: The conduct is meant only with an amount above this.
        at_least: The same, from this amount up.
        fine: The amount of a fine.
        other_sanction: A sanction that is no fine, in a word or two.
        relaxes: For a permission or an exemption, the sentence to which it makes an exception.
    """

    model_config = ConfigDict(allow_inf_nan=False, str_strip_whitespace=True, str_max_length=1_000)

    sentence: int
    quote: str
    modality: Modality
    conduct: str
    conditions: list[str] = Field(default=[], max_length=20)
    exceptions: list[str] = Field(default=[], max_length=20)
    trigger: str | None = None
    within: int | None = Field(default=None, ge=0, le=1_000_000)
    unit: Literal["minute", "hour", "day", "week"] | None = None
    more_than: int | float | None = None
    at_least: int | float | None = None
    fine: int | float | None = None
    other_sanction: str | None = None
    relaxes: int | None = None

    @property
    def is_breachable(self) -> bool:
        """Whether it forbids or obliges."""
        return self.modality not in RELAXED

    @property
    def claims(self) -> list[str]:
        """All its sentences."""
        return [self.conduct, *self.conditions, *self.exceptions, *filter(None, [self.trigger])]


@dataclass
class Reading:
    """What was made of some sentences. `left_out` and `warnings` go by their numbers.

    Attributes:
        used: Sentences that state no rule, but add a sanction or an exception to one.
        failures: The causes of answers that failed.
    """

    sentences: list[str]
    rules: list[Rule] = field(default_factory=list)
    used: set[int] = field(default_factory=set)
    left_out: list[tuple[int, str]] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    questions: int = 0

    def source(self, rule: Rule) -> str:
        """The sentence that states a rule."""
        return self.sentences[rule.sentence - 1]
