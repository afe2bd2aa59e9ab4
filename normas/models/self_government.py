"""Fishers who choose their own quota, fine and monitoring, after Ostrom (1990)."""

import math
import os
from collections import Counter
from typing import Any, Literal, NamedTuple

import mesa
import pandas as pd
from pydantic import Field

from normas.errors import NormasError
from normas.models.ignored import warn_of_ignored
from normas.models.parameters import Parameters
from normas.models.simulation import FINAL, MEAN, TOTAL, Simulation
from normas.norms.norm import Norm
from normas.norms.rule_set import Norms
from normas.society.assembly import Assembly
from normas.society.institution import Institution
from normas.society.minds.weighing import CalculatingMind
from normas.society.sanctioning import Quorum
from normas.society.witnesses import ByChance

_COLLAPSED_BELOW = 0.05
_GIVEN = [("bring_ashore", 2), ("pay_levy", 2), ("open_season", 0)]


class Lever(NamedTuple):
    """A number in the rules that a motion can move, and how far it moves to become stricter."""

    norm: str
    number: str
    tighter: float


_LEVERS = {
    "quota": Lever("catch_limit", "if.1", -1),
    "fine": Lever("catch_limit", "sanction", 0.5),
    "levy": Lever("patrol_levy", "content", 0.05),
}


class SelfGovernmentParameters(Parameters):
    """What can be set in the fishery that governs itself.

    Attributes:
        rules: Whether the rules are `chosen` by the assembly, stay `imposed` as they first are, or
            are absent.
        fishers: How many there are.
        steps: The most seasons that a run lasts. It ends early if the stock falls below 5%.
        capacity: The tons of fish in a full lake, for each fisher.
        growth: The rate of the stock's logistic growth.
        boat: The most tons that a fisher can catch.
        greed: A ton from a full lake is worth 1 to a fisher, give or take up to this much.
        concern: How much fishers mind a loss from overfishing, against a cost of the rules. Each
            has from half to one and a half times this.
        patrols: How much patrolling the levy buys. A catch is seen with the chance 1 -
            exp(-`patrols` * `levy`).
        sitting: The seasons from one sitting of the assembly to the next.
        quota: The first quota, in place of the rule file's 7 tons.
        fine: The first fine for each ton over it, in place of the rule file's 1.
        levy: The first levy, in place of the rule file's 0.1.
    """

    rules: Literal["chosen", "imposed", "none"] = "chosen"
    fishers: int = Field(20, ge=2, le=10_000)
    steps: int = Field(200, ge=1, le=1_000_000)
    capacity: float = Field(100.0, gt=0)
    growth: float = Field(0.25, ge=0, le=2)
    boat: int = Field(8, ge=1, le=100)
    greed: float = Field(0.5, ge=0, le=1)
    concern: float = Field(1.0, ge=0)
    patrols: float = Field(2.0, ge=0)
    sitting: int = Field(4, ge=1)
    quota: int | None = Field(None, ge=0)
    fine: float | None = Field(None, ge=0)
    levy: float | None = Field(None, ge=0)


class Fisher(mesa.Agent):  # type: ignore[misc]
    """Keeps count of what each rule, and each lack of one, has cost it since the last sitting.

    Attributes:
        price: What a ton from a full lake earns it.
        concern: How much it minds a loss from overfishing, against a cost of the rules.
    """

    def __init__(self, model: "SelfGovernment") -> None:
        super().__init__(model)
        fishery = model.parameters
        self.price = 1 + fishery.greed * self.random.uniform(-1, 1)
        self.concern = fishery.concern * self.random.uniform(0.5, 1.5)
        self.costs: dict[str, float] = Counter()  # type: ignore[assignment]

    def worth(self, catch: tuple[str, "Fisher", int]) -> float:
        """What a catch would earn it. Fish are dearer to find as the stock falls."""
        return float(self.price * self.model.stock * catch[2])

    def wants_tighter(self, lever: str) -> bool | None:
        """Whether the harm that a rule is meant to stop has cost it more than the rule has."""
        harm = self.concern * self.costs["depletion" if lever == "quota" else "poaching"]
        return None if harm == self.costs[lever] else bool(harm > self.costs[lever])


class SelfGovernment(Simulation[SelfGovernmentParameters]):
    """A fishery whose rules are chosen by its members, imposed on them, or absent.

    A step is a season. Each fisher takes the catch that pays best, given the fine and the chance
    of being seen. At each sitting the quota, the fine and the levy may each move by one notch.

    Args:
        norms: The first rules: a rule set, a library name or a path.
        constitution: The assembly's rules.
        seed: The same seed gives the same run, and by default one is drawn.
        rng: Mesa's name for the seed.
        **parameters: Those of `SelfGovernmentParameters`.

    Raises:
        NormasError: A parameter is refused, or the rules lack a number that is to be changed.

    Examples:
        >>> import normas
        >>> normas.SelfGovernment(seed=0, rules="none").run().summary()["collapsed"]
        True
    """

    name = "self_government"
    measures = ("stock", "income", "compliance", "quota", "fine", "levy")
    spans = dict.fromkeys(("income", "compliance"), MEAN) | {"amendments": TOTAL}
    spans |= dict.fromkeys(("last_quota", "last_fine", "last_levy", "collapsed"), FINAL)
    meanings = {
        "stock": "the fish in the lake, as a share of what it can hold",
        "income": "what a fisher earned in a season",
        "compliance": "the share of catches with no violation",
        "amendments": "motions that were carried",
        "collapsed": "whether the stock gave out",
        "seasons": "how long the fishery lasted",
    }
    parameter_class = SelfGovernmentParameters
    file_arguments = ("constitution",)

    def __init__(
        self,
        *,
        norms: Norms | str | os.PathLike[str] = "fishery",
        constitution: Norms | str | os.PathLike[str] = "constitutions/majority",
        seed: int | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        super().__init__(seed, rng, parameters)
        fishery = self.parameters
        self.fishers = [Fisher(self) for _ in range(fishery.fishers)]
        self.institution = law = Institution(self, norms, sanctioning=Quorum(1))
        self.norms = law.norms
        warn_of_ignored(self.norms, self.name, _GIVEN, timeline=True)
        self.assembly = Assembly(law, constitution)
        self.mind = CalculatingMind(law, Fisher.worth)
        for lever in _LEVERS:
            if (value := getattr(fishery, lever)) is not None:
                law.amend(_LEVERS[lever].norm, self._with(lever, value))
        for norm in law.in_force if fishery.rules == "none" else ():
            law.repeal(norm)
        self.stock, self.income, self.compliance = 1.0, math.nan, math.nan
        self._read_rules()
        self.datacollector.collect(self)

    def _number(self, lever: str) -> float | None:
        norm = self.institution.in_force.get(_LEVERS[lever].norm)
        return norm.numbers.get(_LEVERS[lever].number) if norm else None

    def _with(self, lever: str, value: float) -> Norm:
        """The norm in force, with one number changed."""
        norm, number, _ = _LEVERS[lever]
        if self._number(lever) is None:
            raise NormasError(
                f"{self.institution.norms.name}: the {lever} must be the number {number} of the "
                f"norm {norm}, as in the library's fishery"
            )
        return self.institution.in_force[norm].with_numbers({number: value})

    def _read_rules(self) -> None:
        """The levy buys patrols, and so sets the chance that a catch is seen."""
        self.quota, self.fine, self.levy = map(self._number, _LEVERS)
        fishery = self.parameters
        looks = fishery.patrols * (self.levy or 0) / (fishery.fishers - 1)
        self.institution.witnesses = ByChance(1 - math.exp(-looks))

    def step(self) -> None:
        """Fish, be judged, let what is left grow, and sometimes hold a sitting."""
        fishery, law = self.parameters, self.institution
        sizes = range(fishery.boat, -1, -1)
        chosen = self.mind.choose_all(
            {f: [("bring_ashore", f, n) for n in sizes] for f in self.fishers}
        )
        tons = {fisher: int(catch[2]) for fisher, catch in chosen.items() if catch}
        law.act(("open_season",))
        for fisher, caught in tons.items():
            law.act(("bring_ashore", fisher, caught))
            if self.levy is not None:
                law.act(("pay_levy", fisher, self.levy))
        incidents = law.step()
        self._settle_accounts(tons, {each.actor: each.penalty for each in incidents})
        self.compliance = law.compliance
        left = max(0.0, self.stock - sum(tons.values()) / fishery.fishers / fishery.capacity)
        self.stock = left + fishery.growth * left * (1 - left)
        if fishery.rules == "chosen" and self.steps % fishery.sitting == 0:
            self._sit()
        self.datacollector.collect(self)
        self.running = self.stock >= _COLLAPSED_BELOW and self.steps < fishery.steps

    def _settle_accounts(self, tons: dict[Fisher, int], fines: dict[Fisher, float]) -> None:
        """Fines go to the common purse, so they cost a fisher but not the fishery."""
        boat, levy = self.parameters.boat, self.levy or 0
        quota = boat if self.quota is None else self.quota
        poached = {fisher: max(0, caught - quota) for fisher, caught in tons.items()}
        all_poached, earned = sum(poached.values()), 0.0
        for fisher, caught in tons.items():
            per_ton = fisher.price * self.stock
            earned += per_ton * caught - levy
            fisher.costs["quota"] += per_ton * max(0, boat - quota)
            fisher.costs["fine"] += fines.get(fisher, 0)
            fisher.costs["levy"] += levy
            fisher.costs["depletion"] += (fisher.price - per_ton) * caught
            fisher.costs["poaching"] += per_ton * (all_poached - poached[fisher]) / (len(tons) - 1)
        self.income = earned / len(tons)

    def _sit(self) -> None:
        """For each lever in turn, a fisher at random moves what it wants, and everyone votes."""
        for lever, (_, _, tighter) in _LEVERS.items():
            mover, now = self.random.choice(self.fishers), self._number(lever)
            if (wish := mover.wants_tighter(lever)) is None:
                continue
            value = round((now or 0) + (tighter if wish else -tighter), 6)
            if value >= 0:
                motion = self.assembly.propose(mover, "amend", self._with(lever, value))
                for fisher in self.fishers if motion.result == "open" else ():
                    self.assembly.vote(fisher, motion, fisher.wants_tighter(lever) == wish)
                self.assembly.close()
        for fisher in self.fishers:
            fisher.costs.clear()
        self._read_rules()

    def tables(self) -> dict[str, pd.DataFrame]:
        """The assembly's minutes."""
        return {"motions": self.assembly.minutes()}

    def summary(self) -> dict[str, Any]:
        """The last stock and rules, and the means over the run. A lost season earns nothing."""
        series = self.series()
        numbers = {f"last_{lever}": self._number(lever) for lever in _LEVERS}
        return {
            "stock": self.stock,
            "income": float(series.income.sum()) / self.parameters.steps,
            "compliance": float(series.compliance.mean()),
            **{name: math.nan if value is None else value for name, value in numbers.items()},
            "amendments": sum(motion.result == "carried" for motion in self.assembly.motions),
            "collapsed": self.stock < _COLLAPSED_BELOW,
            "seasons": self.steps,
        }
