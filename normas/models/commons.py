"""A fishery whose members weigh each extra ton against the sanction that they expect for it."""

import os
from collections import defaultdict
from typing import Any

import mesa
from pydantic import Field

from normas.models.ignored import warn_of_ignored
from normas.models.parameters import Parameters
from normas.models.simulation import Simulation
from normas.norms.rule_set import Norms
from normas.society.institution import Institution
from normas.society.sanctioning import Quorum, severity
from normas.society.witnesses import ByChance

_COLLAPSED_BELOW = 0.05
_GIVEN = [("harvest", 2), ("book", 1), ("agreed_quota", 1)]


class CommonsParameters(Parameters):
    """`docs/models.md` says what each one does."""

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


class Fisher(mesa.Agent):  # type: ignore[misc]
    """`price` is what a ton is worth to it."""

    def __init__(self, model: "Commons") -> None:
        super().__init__(model)
        self.price = 1 + model.parameters.greed * self.random.uniform(-1, 1)
        self.wealth = 0.0


class Commons(Simulation[CommonsParameters]):
    """A stock that grows logistically, with a quota and graduated sanctions. A step is a season.

    Args:
        norms: The quota and the sanctions: a rule set, a library name or a path.
        seed: The same seed gives the same run, and None a fresh one. Or give Mesa's `rng`.
        **parameters: See `docs/models.md`.
    """

    name = "commons"
    measures = ("stock", "harvest", "compliance", "fines", "collapsed")
    parameter_class = CommonsParameters

    def __init__(
        self,
        *,
        norms: Norms | str | os.PathLike[str] = "commons",
        seed: int | None = 0,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        super().__init__(seed, rng, parameters)
        fishery = self.parameters
        self.fishers = [Fisher(self) for _ in range(fishery.fishers)]
        self.institution = Institution(
            self, norms, witnesses=ByChance(fishery.monitoring), sanctioning=Quorum(fishery.quorum)
        )
        self.norms = self.institution.norms
        warn_of_ignored(self.norms, self.name, _GIVEN, timeline=True)
        if fishery.quota is not None:
            self.institution.start(("agreed_quota", fishery.quota))
        self.stock, self.collapsed = 1.0, False
        self.harvest = self.compliance = self.fines = float("nan")
        self.datacollector.collect(self)

    def step(self) -> None:
        """Fish, be judged, and let what is left grow."""
        fishery, institution = self.parameters, self.institution
        wanted = self._best_catches()
        sea = fishery.capacity * fishery.fishers
        share = min(1.0, self.stock * sea / max(1, sum(wanted.values())))
        for fisher, tons in wanted.items():
            fisher.wealth += fisher.price * tons * share
            institution.act(("harvest", fisher, tons if share == 1 else round(tons * share, 6)))
        incidents = institution.step()
        for incident in incidents:
            incident.actor.wealth -= fishery.sanction_scale * incident.penalty
            if incident.sanctioned and fishery.graduated:
                institution.act(("book", incident.actor))
        self.harvest = share * sum(wanted.values()) / len(wanted)
        self.compliance = institution.compliance
        self.fines = fishery.sanction_scale * sum(i.penalty for i in incidents) / len(wanted)
        left = max(0.0, self.stock - self.harvest / fishery.capacity)
        self.stock = left + fishery.growth * left * (1 - left)
        self.collapsed = self.stock < _COLLAPSED_BELOW
        self.datacollector.collect(self)
        self.running = not self.collapsed and self.steps < fishery.steps

    def _best_catches(self) -> dict[Fisher, int]:
        """Each fisher asks what would follow each catch. One question serves all of them."""
        risk = self.parameters.sanction_scale * self.institution.enforcement
        best = dict.fromkeys(self.fishers, (0.0, 0))
        for tons in range(1, self.parameters.boat + 1):
            fines: dict[int, float] = defaultdict(float)
            for violation in self.institution.what_if(
                *(("harvest", f, tons) for f in self.fishers)
            ):
                fines[violation.agent] += severity([violation])
            for fisher in self.fishers:
                gain = fisher.price * tons - risk * fines[fisher.unique_id]
                best[fisher] = max(best[fisher], (gain, tons))
        return {fisher: tons for fisher, (_, tons) in best.items()}

    def summary(self) -> dict[str, Any]:
        """The last stock, the means over the run, and how many seasons the stock lasted."""
        means = self.series()[["harvest", "compliance", "fines"]].mean()
        figures = {"stock": self.stock, **{str(k): float(v) for k, v in means.items()}}
        lasted = {"collapsed": self.collapsed, "seasons": self.steps}
        return figures | lasted | self.institution.ledger.totals()
