"""The town's parameters."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from normas.models.parameters import Parameters


class TownParameters(Parameters):
    """`docs/town.md` says what each one does."""

    residents: int = Field(200, ge=3, le=1_000_000)
    steps: int = Field(200, ge=1, le=1_000_000)
    neighbours: int = Field(6, ge=2)
    rewiring: float = Field(0.1, ge=0, le=1)
    activity: float = Field(0.5, gt=0, le=1)
    witnesses: int = Field(3, ge=0)
    temptation: float = Field(2.0, ge=0)
    sanction_scale: float = Field(1.0, ge=0)
    sanction_cost: float = Field(0.3, ge=0)
    learning_rate: float = Field(0.2, gt=0, le=1)
    temperature: float = Field(0.2, gt=0)
    exploration: float = Field(0.04, ge=0, le=1)
    enforcement: bool = True
    metanorms: bool = True
    quorum: int | None = Field(None, ge=1)
    authority: bool = False
    unsure: Literal["acquit", "convict"] = "acquit"
    errors: Literal["shared", "independent", "tellings"] = "shared"
    miss: float = Field(0.0, ge=0, le=1)
    false_alarm: float = Field(0.0, ge=0, le=1)
    knowing: float = Field(1.0, ge=0, le=1)
    rivals: float = Field(0.0, ge=0, le=1)
    rival_norms: str | None = None
    learner: Literal["none", "bayes", "mining"] = "none"
    founders_learn: bool = False
    reflection: int = Field(25, ge=1)
    memory: int = Field(1_000, ge=1)
    turnover: float = Field(0.0, ge=0, le=1)
    conformity: float = Field(0.0, ge=0)
    silence: str = "saw(Witness, Actor), silent(Witness)"
    scenes: Path | None = None
    accusation: str = "scold(Witness, Actor)"
    approval: str = "praise(Witness, Actor)"
    reward_scale: float | None = Field(None, ge=0)
    record: Literal["public", "private"] = "public"
    gossip: float = Field(0.0, ge=0, le=1)
    resample: int | None = Field(None, ge=0)

    @property
    def has_other_norms(self) -> bool:
        """Whether anyone may judge by norms other than the town's."""
        return bool(self.knowing < 1 or self.turnover or self.founders_learn)

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if self.neighbours % 2:
            raise ValueError(f"neighbours must be even, not {self.neighbours}")
        if self.knowing + self.rivals > 1:
            raise ValueError(
                f"knowing is {self.knowing}, which leaves no room for {self.rivals} rivals"
            )
        if self.rivals and not self.rival_norms:
            raise ValueError("rivals need rival_norms, a rule file of their own")
        if self.founders_learn and self.learner == "none":
            raise ValueError("founders_learn needs learner=bayes or learner=mining")
        return self
