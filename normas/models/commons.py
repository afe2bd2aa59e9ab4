"""A fishery under a quota, whose members choose their catches with some kind of mind."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self, TypeAlias

import mesa
from pydantic import Field, model_validator

from normas.errors import warn
from normas.models.ignored import warn_of_ignored
from normas.models.parameters import Parameters
from normas.models.simulation import MEAN, TOTAL, Simulation
from normas.norms.rule_set import Norms
from normas.society.institution import Institution
from normas.society.minds.chat import ChatMind
from normas.society.minds.learning import LearningMind
from normas.society.minds.mind import Mind
from normas.society.minds.weighing import CalculatingMind, CompliantMind, PlanningMind
from normas.society.sanctioning import Quorum, severity
from normas.society.witnesses import ByChance

_COLLAPSED_BELOW = 0.05
_GIVEN = [("harvest", 2), ("book", 1), ("agreed_quota", 1)]
_LEVELS = ("nearly empty of fish", "less than half full", "more than half full", "full of fish")
_Minds: TypeAlias = Literal["symmetric", "compliant", "calculating", "planning", "learning", "chat"]


class CommonsParameters(Parameters):
    """What can be set in the commons.

    Attributes:
        fishers: How many there are.
        steps: The most seasons that a run lasts.
        capacity: The tons of fish in a full sea, for each fisher.
        growth: The rate of the stock's logistic growth. The defaults sustain about 6 tons for each
            fisher.
        boat: The most tons that a fisher can catch.
        least: The fewest tons that it can choose.
        lot: The tons between one possible catch and the next, counted down from `boat`.
        quota: Replaces the rule file's quota.
        monitoring: The chance that each other fisher sees a catch.
        quorum: How many must see a violation for it to be fined.
        sanction_scale: Multiplies each fine.
        graduated: If false, no record is kept, so each offence is fined as a first one.
        greed: A ton is worth 1 to a fisher, give or take up to this much.
        mind: How fishers choose. A `symmetric` one asks what would follow if all caught as much.
            The others are the kinds of mind.
        horizon: How many later seasons a planning mind looks at.
        chat_model: The chat mind's model. In Python, `chat_options` gives that mind's further
            arguments.
        briefing: Whether the chat mind is told the norms.
        reasons: Whether it is told why it was fined.
        shielded: Whether catches that violate a norm are withheld from it.
        talk: The chance that each other fisher hears a chat mind's remark. At 0, it makes none.
    """

    fishers: int = Field(20, ge=2, le=100_000)
    steps: int = Field(100, ge=1, le=1_000_000)
    capacity: float = Field(100.0, gt=0)
    growth: float = Field(0.25, ge=0, le=2)
    boat: int = Field(8, ge=1, le=100)
    quota: float | None = Field(None, ge=0)
    monitoring: float = Field(0.05, ge=0, le=1)
    quorum: int = Field(1, ge=1)
    sanction_scale: float = Field(1.0, ge=0)
    graduated: bool = True
    greed: float = Field(0.5, ge=0, le=1)
    least: int = Field(0, ge=0)
    lot: int = Field(1, ge=1)
    mind: _Minds = "symmetric"
    horizon: int = Field(2, ge=0, le=10)
    chat_model: str = "local"
    briefing: bool = True
    reasons: bool = True
    shielded: bool = False
    talk: float = Field(0.0, ge=0, le=1)

    @model_validator(mode="after")
    def _has_a_catch(self) -> Self:
        if self.least > self.boat:
            raise ValueError(f"least={self.least} is more than the boat holds, {self.boat}")
        return self


class Fisher(mesa.Agent):  # type: ignore[misc]
    """`price` is what a ton is worth to it."""

    def __init__(self, model: "Commons") -> None:
        super().__init__(model)
        self.price = 1 + model.parameters.greed * self.random.uniform(-1, 1)
        self.wealth = 0.0

    def worth(self, harvest: tuple[str, "Fisher", int]) -> float:
        """What a catch would earn it."""
        return float(self.price * harvest[2])


class SymmetricMind(Mind):
    """Weighs each catch as if every fisher took it, against the fines that were lately paid."""

    def __init__(self, law: Institution, weight: float) -> None:
        super().__init__(law)
        self.weight = weight

    def decide(self, options: Mapping[Fisher, Sequence[Any]]) -> dict[Fisher, Any]:
        """One question serves all the fishers. To catch nothing is taken to cost nothing."""
        risk = self.weight * self.law.enforcement
        net_gains: dict[Any, float] = defaultdict(float)
        for harvests in zip(*options.values(), strict=True):
            fines: dict[int, float] = defaultdict(float)
            for violation in self.law.what_if(*(each for each in harvests if each[2])):
                fines[violation.agent] += severity([violation], self.law.costs)
            for fisher, harvest in zip(options, harvests, strict=True):
                net_gains[harvest] = fisher.worth(harvest) - risk * fines[fisher.unique_id]
        return {fisher: max(own, key=net_gains.__getitem__) for fisher, own in options.items()}


class Commons(Simulation[CommonsParameters]):
    """A stock that grows logistically, with a quota and graduated sanctions. A step is a season.

    Args:
        norms: The quota and the sanctions: a rule set, a library name or a path.
        chat_options: Further arguments for the `ChatMind`, such as `by_chances` or `max_calls`.
        seed: The same seed gives the same run, and by default one is drawn.
        rng: Mesa's name for the seed.
        **parameters: Those of `CommonsParameters`.

    Raises:
        NormasError: A parameter or the rule file is refused.

    Examples:
        >>> import normas
        >>> normas.Commons(seed=0, mind="compliant", steps=5).run().summary()["compliance"]
        1.0
    """

    name = "commons"
    measures = ("stock", "harvest", "compliance", "fines", "collapsed")
    spans = dict.fromkeys(("harvest", "compliance", "fines"), MEAN) | {"seasons": TOTAL}
    meanings = {
        "stock": "the fish in the lake, as a share of what it can hold",
        "harvest": "tons for each fisher in a season",
        "compliance": "the share of catches within the quota",
        "fines": "what each fisher paid in a season, in tons' worth",
        "collapsed": "whether the stock gave out",
        "seasons": "how long the fishery lasted",
    }
    parameter_class = CommonsParameters

    def __init__(
        self,
        *,
        norms: Norms | str | os.PathLike[str] = "commons",
        chat_options: Mapping[str, Any] | None = None,
        seed: int | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        super().__init__(seed, rng, parameters)
        fishery = self.parameters
        self.fishers = [Fisher(self) for _ in range(fishery.fishers)]
        self.institution = Institution(
            self, norms, witnesses=ByChance(fishery.monitoring), sanctioning=Quorum(fishery.quorum)
        )
        self.institution.ledger.set_scale(fishery.sanction_scale)
        self.norms = self.institution.norms
        warn_of_ignored(self.norms, self.name, _GIVEN, timeline=True)
        if fishery.quota is not None:
            self.institution.start(("agreed_quota", fishery.quota))
        self.mind = self._new_mind(chat_options or {})
        self.stock, self.collapsed = 1.0, False
        self.harvest = self.compliance = self.fines = float("nan")
        self.datacollector.collect(self)

    def _new_mind(self, chat_options: Mapping[str, Any]) -> Mind:
        fishery, law, weight = self.parameters, self.institution, self.parameters.sanction_scale
        match fishery.mind:
            case "symmetric":
                return SymmetricMind(law, weight)
            case "compliant":
                return CompliantMind(law, Fisher.worth)
            case "calculating":
                return CalculatingMind(law, Fisher.worth, weight=weight)
            case "planning":
                return PlanningMind(law, Fisher.worth, weight=weight, horizon=fishery.horizon)
            case "learning":
                return LearningMind(law, Fisher.worth, weight=weight)
        settings: dict[str, Any] = {
            "model": fishery.chat_model,
            "situation": self._situation,
            "audience": ByChance(fishery.talk) if fishery.talk else None,
            **fishery.model_dump(include={"briefing", "reasons", "shielded"}),
        }
        return ChatMind(law, **{**settings, **chat_options})

    def step(self) -> None:
        """Fish, be judged, and let what is left grow."""
        fishery, institution = self.parameters, self.institution
        wanted = self._wanted_catches()
        sea = fishery.capacity * fishery.fishers
        share = min(1.0, self.stock * sea / max(1, sum(wanted.values())))
        for fisher, tons in wanted.items():
            fisher.wealth += fisher.price * tons * share
            institution.act(("harvest", fisher, tons if share == 1 else round(tons * share, 6)))
        incidents = institution.step()
        self.mind.learn(incidents)
        for incident in incidents:
            incident.actor.wealth -= fishery.sanction_scale * incident.penalty
            if incident.sanctioned and fishery.graduated:
                institution.act(("book", incident.actor))
        self.harvest = share * sum(wanted.values()) / fishery.fishers
        self.compliance = institution.compliance
        self.fines = fishery.sanction_scale * sum(i.penalty for i in incidents) / fishery.fishers
        left = max(0.0, self.stock - self.harvest / fishery.capacity)
        self.stock = left + fishery.growth * left * (1 - left)
        self.collapsed = self.stock < _COLLAPSED_BELOW
        self.datacollector.collect(self)
        self.running = not self.collapsed and self.steps < fishery.steps
        # This raises if no answer has come: idle boats would pass for restraint.
        if (notice := self.mind.failure_notice()) and not self.running:
            warn(notice)

    def _wanted_catches(self) -> dict[Fisher, int]:
        """The largest comes first, and so wins a tie. A fisher whose answer failed is left out."""
        fishery = self.parameters
        catches = range(fishery.boat, fishery.least - 1, -fishery.lot)
        options = {f: [("harvest", f, tons) for tons in catches] for f in self.fishers}
        return {f: int(act[2]) for f, act in self.mind.choose_all(options).items() if act}

    def _situation(self, _fisher: Fisher) -> str:
        level = _LEVELS[min(int(self.stock * len(_LEVELS)), len(_LEVELS) - 1)]
        return f"Each ton of fish earns you money. The lake, which others share, is {level}."

    def conclusion(self) -> str:
        """Whether the fishery lasted."""
        return (
            "The stock collapsed." if self.collapsed else f"{self.stock:.0%} of the stock is left."
        )

    def summary(self) -> dict[str, Any]:
        """The last stock, the means over the run, and how many seasons the stock lasted."""
        means = self.series()[["harvest", "compliance", "fines"]].mean()
        figures = {"stock": self.stock, **{str(k): float(v) for k, v in means.items()}}
        lasted = {"collapsed": self.collapsed, "seasons": self.steps}
        figures |= lasted | self.institution.ledger.totals()
        if isinstance(self.mind, ChatMind) and (used := self.mind.usage).unanswered:
            return {"failed_answers": used.unanswered, "questions": used.questions, **figures}
        return figures
