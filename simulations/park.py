"""Add norms to a grid model: walkers in a park weigh dropping litter against being told off."""

import argparse

import mesa
from mesa.discrete_space import CellAgent, OrthogonalMooreGrid

import normas


class Walker(CellAgent):  # type: ignore[misc]
    """Has a taste for not looking for a bin, and eyes of its own."""

    def __init__(self, park: "Park", miss: float) -> None:
        super().__init__(park)
        self.cell = park.grid.all_cells.select_random_cell()
        self.gain = self.random.uniform(0, 4)
        self.payoff = 0.0
        self.perceiver = normas.perceiver(f"noisy:miss={miss},false_alarm={miss / 20}")

    def step(self) -> None:
        """Walk on, and now and then get rid of some rubbish."""
        self.cell = self.cell.neighborhood.select_random_cell()
        if self.random.random() < 0.3:
            institution = self.model.institution
            litters = self.gain > institution.expected_sanction(("litter", self))
            institution.act(("litter" if litters else "use_bin", self))
            self.payoff += self.gain * litters


class Park(mesa.Model):  # type: ignore[misc]
    """The more crowded it is, the more witnesses each act has."""

    def __init__(self, walkers: int = 60, miss: float = 0.1, rng: int | None = None) -> None:
        super().__init__(rng=rng)
        self.grid = OrthogonalMooreGrid((20, 20), torus=True, random=self.random)
        Walker.create_agents(self, walkers, miss)
        self.institution = normas.Institution(
            self, "everyday", witnesses=normas.ByGrid(1), reputation=normas.Reputation()
        )
        self.datacollector = mesa.DataCollector(self.institution.reporters)

    def step(self) -> None:
        """Act, judge, and pay."""
        self.agents.shuffle_do("step")
        for incident in self.institution.step():
            incident.actor.payoff -= incident.penalty
        self.datacollector.collect(self)


def main() -> None:
    """Compare parks with few and many walkers."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--walkers", type=int, nargs="+", default=[20, 60, 120])
    parser.add_argument("--steps", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for walkers in options.walkers:
        park = Park(walkers, rng=options.seed)
        for _ in range(options.steps):
            park.step()
        table = park.datacollector.get_model_vars_dataframe()
        print(
            f"{walkers} walkers: compliance {table.compliance.tail(20).mean():.2f}, "
            f"{table.wrongful_sanctions.iloc[-1]} wrongful and "
            f"{table.missed_sanctions.iloc[-1]} missed sanctions"
        )


if __name__ == "__main__":
    main()
