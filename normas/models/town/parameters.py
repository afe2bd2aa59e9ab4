"""The town's parameters."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from normas.models.parameters import Parameters


class TownParameters(Parameters):
    """What can be set in the town.

    Attributes:
        residents: How many people live in the town.
        steps: How many days a run lasts.
        neighbours: How many neighbours each resident has, in a Watts-Strogatz network.
        rewiring: The chance that a link of that network goes to a random resident instead.
        activity: The chance that a resident meets an occasion on a given day.
        witnesses: How many of the actor's neighbours see an act.
        temptation: What a resident gains by yielding.
        sanction_scale: Multiplies what each sanction costs its target.
        sanction_cost: What a sanction costs the witness who gives it.
        learning_rate: How far the value of a choice moves toward what it has just paid.
        temperature: Of the softmax over those values. The lower it is, the more surely a resident
            takes the better choice.
        exploration: The share of choices that are made by tossing a coin.
        enforcement: If false, nobody sanctions or rewards.
        metanorms: If false, nobody sanctions a witness for staying silent.
        quorum: The actor is sanctioned once, if this many witnesses accuse. With none, each accuser
            sanctions. One sanction may not outweigh `temptation`, so raise `sanction_scale` with
            it.
        authority: If true, an accusation (or a quorum of them) goes to an authority, which finds
            the truth and sanctions once.
        unsure: What witnesses do with an undetermined verdict.
        errors: With `shared`, all witnesses get the same story, and so err alike. With `tellings`,
            each gets a random telling of the same act. With `independent`, each gets a random story
            with the same occasion and truth, so they err at the perceiver's rates, but apart.
        miss: The chance that a violation goes unseen, on top of the perceiver's own errors.
        false_alarm: The chance that an innocent act is taken for a violation, likewise.
        knowing: The share of residents who start with the town's norms.
        rivals: The share who start with `rival_norms`. Whoever is in neither share starts with no
            norms.
        rival_norms: Another rule file. The model is asked its own sentences.
        learner: How those who start with no norms infer them from the acts and sanctions that they
            witness.
        founders_learn: If true, the others too give up their norms for what they infer, once they
            have seen 50 acts.
        reflection: The days between a learner's revisions of its norms.
        memory: How many acts a learner remembers.
        turnover: The chance, each day, that a resident is replaced by a newcomer with no norms and
            no experience.
        conformity: What it costs to differ from all that one has lately seen neighbours do.
        silence: What is true of a witness who stays silent. Terms that the rules do not declare are
            left out.
        scenes: A scenes file with true `facts`, in place of the built-in stories.
        accusation: What the rules are told, on the next day, of a witness who sanctions.
        approval: What they are told of a witness who rewards.
        reward_scale: Multiplies each reward. With none it is 1, or 0 under rules that have no
            effects or deadlines.
        record: With `public`, each witness knows the actor's true past. With `private`, it knows
            only what it saw or was told.
        gossip: The chance that a witness tells each of its neighbours what it saw. It needs private
            records.
        resample: A seed by which the acts of each occasion are drawn anew, with replacement. Vary
            it to get intervals over stories.
    """

    residents: int = Field(200, ge=3, le=1_000_000)
    steps: int = Field(200, ge=1, le=1_000_000)
    neighbours: int = Field(6, ge=2)
    rewiring: float = Field(0.1, ge=0, le=1)
    activity: float = Field(0.5, gt=0, le=1)
    witnesses: int = Field(3, ge=0, title="Witnesses")
    temptation: float = Field(2.0, ge=0, title="Temptation")
    sanction_scale: float = Field(1.0, ge=0, title="Sanction's weight")
    sanction_cost: float = Field(0.3, ge=0, title="Cost to sanction")
    learning_rate: float = Field(0.2, gt=0, le=1)
    temperature: float = Field(0.2, gt=0)
    exploration: float = Field(0.04, ge=0, le=1)
    enforcement: bool = Field(True, title="Witnesses may sanction")
    metanorms: bool = Field(True, title="Silence is sanctioned too")
    quorum: int | None = Field(None, ge=1)
    authority: bool = False
    unsure: Literal["acquit", "convict"] = "acquit"
    errors: Literal["shared", "independent", "tellings"] = "shared"
    miss: float = Field(0.0, ge=0, le=1, title="Misses")
    false_alarm: float = Field(0.0, ge=0, le=1, title="False alarms")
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
