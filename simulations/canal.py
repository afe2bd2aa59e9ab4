"""Does a ladder spare the innocent? And under which minds does compliance outlast the guard?"""

import argparse
from pathlib import Path
from typing import Any

import mesa
import networkx
import numpy as np
import pandas as pd
from scipy import stats

import normas

NORMS = normas.load(Path(__file__).with_suffix(".pl"))
FARMERS, DAYS, QUOTA = 12, 120, "keep_to_quota"
LADDERS = {
    "a ladder that forgives after 20 days": "ladder([fine(1), fine(4), fine(12)], 20)",
    "one that forgives after 4": "ladder([fine(1), fine(4), fine(12)], 4)",
}
MINDS: dict[str, tuple[type, dict[str, Any]]] = {
    "calculating": (normas.CalculatingMind, {}),
    "expectation": (normas.ExpectationMind, {"weight": 1, "thresholds": (0, 0.6)}),
    "expectation, demanding": (normas.ExpectationMind, {"weight": 1, "thresholds": (0.3, 1)}),
    "salience": (normas.SalienceMind, {"weight": 1, "guilt": 4}),
    "salience, little guilt": (normas.SalienceMind, {"weight": 1, "guilt": 2}),
}


class Farmer(mesa.Agent):  # type: ignore[misc]
    """Misjudges amounts. A newcomer knows no norm, and learns from what it witnesses."""

    def __init__(self, canal: "Canal", is_new: bool = False) -> None:
        super().__init__(canal)
        self.perceiver = normas.perceiver(f"noisy:spread={canal.spread}")
        self.thirst, self.went_short = 0.0, 0
        if is_new:
            self.learner = normas.BayesianLearner(NORMS, needs_sanctions=True)

    def gain(self, act: Any) -> float:
        """Water is worth more on a dry day, and a day's work costs as much as a unit or two."""
        if act is None or act[0] == "repair":
            return -1.5 if act else 0.0
        return float(self.thirst * act[2])


class Canal(mesa.Model):  # type: ignore[misc]
    """Neighbours report what they see. The guard measures again, as badly as they, and fines."""

    def __init__(
        self,
        sanction: str = "",
        spread: float = 0.5,
        mind: str = "calculating",
        guarded: int = DAYS,
        rng: Any = None,
    ) -> None:
        super().__init__(rng=rng)
        self.spread, self.guarded, self.upkeep = spread, guarded, 1.0
        self.farmers = [Farmer(self) for _ in range(FARMERS)]  # from upstream down
        self.guard = Farmer(self)
        neighbours = normas.ByNetwork(networkx.path_graph(FARMERS), self.farmers, chance=0.5)
        self.law = normas.Institution(
            self, NORMS, witnesses=neighbours, sanctioning=normas.Authority(self.guard)
        )
        if sanction:
            other = normas.Norm.from_text(f"norm(n, forbidden(draw(_, _)), [{sanction}]).")
            self.law.amend(QUOTA, self.law.in_force[QUOTA].without("ladder").adding(*other.options))
        kind, settings = MINDS[mind]
        self.mind = kind(self.law, Farmer.gain, **settings)
        self.assembly = normas.Assembly(self.law, members=self.farmers)
        self.quota, self.draws = NORMS.numbers["quota"], list[tuple[bool, float]]()
        self.kept: list[bool] = []  # by what a farmer chose to take, since a dry canal gives less

    def step(self) -> None:
        """Draw from upstream down, see who is fined, and now and then meet."""
        if self.steps > self.guarded and self.guard in self.agents:
            self.guard.remove()
        water = round(4.2 * FARMERS * self.upkeep)
        for farmer in self.farmers:
            farmer.thirst = self.random.uniform(0, 1.5)
            wanted = self.mind.choose(farmer, [("draw", farmer, self.quota + n) for n in (0, 2)])[2]
            units = min(wanted, water)
            self.kept.append(wanted <= self.quota)
            water, farmer.went_short = water - units, farmer.went_short + (units < self.quota)
            self.law.act(("draw", farmer, units))
            self.work(farmer)
        incidents = self.law.step()
        self.mind.learn(incidents)
        for each in incidents:
            is_innocent = all(violation.norm != QUOTA for violation in each.violations)
            self.draws.append((is_innocent, each.penalties.get("fine", 0)))
        if self.steps % 30 == 0:
            self.meet()
        self.running = self.steps < DAYS

    def work(self, farmer: Farmer) -> None:
        """The canal silts up by the day, and each day of work clears some of it."""
        self.upkeep = max(0.5, self.upkeep - 0.001)
        if self.law.monitor.duties(farmer) and self.mind.choose(farmer, [None, ("repair", farmer)]):
            self.law.act(("repair", farmer))
            self.upkeep = min(1.0, self.upkeep + 0.03)
        elif self.random.random() < 0.05:
            self.law.act(("summoned", farmer))

    def meet(self) -> None:
        """Those who went short vote for a lower quota. Then a newcomer takes over a farm."""
        self.assembly.propose(self.farmers[-1], "amend", f"quota({max(1, self.quota - 1)}).")
        self.assembly.close(lambda member, _: member.went_short > 0)
        self.quota = self.law.norms.numbers["quota"]
        for farmer in self.farmers:
            farmer.went_short = 0
        place = self.random.randrange(FARMERS)
        self.farmers[place].remove()
        self.farmers[place] = Farmer(self, is_new=True)

    def summary(self) -> dict[str, float]:
        """Compliance with the quota, and the fines that were paid for 100 draws within it."""
        draws = pd.DataFrame(self.draws, columns=["innocent", "fine"])
        return {
            "compliance": float(np.mean(self.kept)),
            "at_the_end": float(np.mean(self.kept[-30 * FARMERS :])),
            "wrongful_fines": 100 * draws.fine[draws.innocent].mean(),
            "quota": self.quota,
        }


def interval(values: Any) -> str:
    """A mean, with its 95% interval."""
    half = stats.sem(values) * stats.t.ppf(0.975, len(values) - 1)
    return f"{np.mean(values):.2f} ({np.mean(values) - half:.2f} to {np.mean(values) + half:.2f})"


def ladder_or_flat(spread: float, runs: int, workers: int) -> None:
    """Find the flat fine that deters as the ladder does. Then compare the two on other seeds."""

    def sweep(sanctions: list[str], runs: int, seed: int) -> pd.DataFrame:
        vary, fixed = {"sanction": sanctions}, {"spread": spread}
        table = normas.sweep(Canal, vary, fixed=fixed, runs=runs, seed=seed, workers=workers).runs
        return table.pivot(
            index="seed", columns="sanction", values=["compliance", "wrongful_fines"]
        )

    fines = [2, 3, 4, 5, 6]
    flat = [f"sanction(fine({fine}))" for fine in fines]
    tried = sweep([*LADDERS.values(), *flat], max(2, runs // 3), seed=1).compliance.mean()
    for name, ladder in LADDERS.items():
        equal = f"sanction(fine({np.interp(tried[ladder], tried[flat], fines):.1f}))"
        table = sweep([ladder, equal], runs, seed=2)
        print(f"\nspread {spread}, {name} against {equal}")
        for measure in ("compliance", "wrongful_fines"):
            ours, theirs = table[measure][ladder], table[measure][equal]
            print(
                f"  {measure}: {ours.mean():.2f} - {theirs.mean():.2f} = {interval(ours - theirs)}"
            )


def after_the_guard(runs: int, workers: int) -> None:
    """The guard stays, leaves half way, or never comes: that shows what it has left behind."""
    vary: dict[str, list[Any]] = {"mind": list(MINDS), "guarded": [DAYS, DAYS // 2, 0]}
    table = normas.sweep(Canal, vary, runs=runs, workers=workers).runs
    for mind, own in table.groupby("mind"):
        last = own.pivot(index="seed", columns="guarded", values="at_the_end")
        print(f"\n{mind}: compliance in the last 30 days, if the guard")
        print(f"  stays {interval(last[DAYS])}, leaves {interval(last[DAYS // 2])}")
        print(f"  never came {interval(last[0])}; the gain {interval(last[DAYS // 2] - last[0])}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--spreads", type=float, nargs="+", default=[0.3, 0.6, 1.2])
    options = parser.parse_args()
    for each in options.spreads:
        ladder_or_flat(each, options.runs, options.workers)
    after_the_guard(options.runs, options.workers)
