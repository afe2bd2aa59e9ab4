"""Put Mesa's Boltzmann wealth example under a tax and a ban on robbing the poor."""

import argparse

import mesa
from mesa.examples import BoltzmannWealth

from normas import ByGrid, CalculatingMind, Institution, Norms

NORMS = Norms.from_text("""
action(rob(Who, Whom), "{Who} robbed {Whom} of a coin.").
action(pay_tax(Who),   "{Who} paid a coin in tax.").
fact(poor(Who),        "{Who} is poor.").
fact(rich(Who),        "{Who} is rich.").

norm(spare_the_poor, forbidden(rob(_, B)),
     [if(poor(B)), sanction(fine(2)), text("Do not rob the poor.")]).
norm(tax, obliged(pay_tax(A)),
     [if(rich(A)), within(1), sanction(fine(3)), text("Whoever becomes rich pays a tax.")]).
""")
GAINS = {"rob": 1, "pay_tax": -1}


class LawfulWealth(BoltzmannWealth):  # type: ignore[misc]
    """Before Mesa's own step, each agent may rob a cellmate, pay its tax, or do neither."""

    def __init__(self, watchful: float = 0.2, seed: int = 0) -> None:
        super().__init__(seed=seed)
        self.law = Institution(self, NORMS, witnesses=ByGrid(chance=watchful))
        self.law.bind("poor", lambda agent: agent.wealth <= 1)
        self.law.bind("rich", lambda agent: agent.wealth >= 3)
        self.mind = CalculatingMind(self.law, gain=lambda _, act: GAINS[act[0]] if act else 0)

    def step(self) -> None:
        """Act in turn, be judged and fined, and then move and give as Mesa's agents do."""
        self.agents.shuffle_do(self.take_turn)
        for incident in self.law.step():
            self.take(min(int(incident.penalty), incident.actor.wealth), incident.actor)
        super().step()

    def take_turn(self, agent: mesa.Agent) -> None:
        """An act names last whoever loses a coin by it. It is noted before the coin moves."""
        acts = [("pay_tax", a) if a is agent else ("rob", agent, a) for a in agent.cell.agents]
        if act := self.mind.choose(agent, [None, *(act for act in acts if act[-1].wealth)]):
            self.law.act(act)
            self.take(1, act[-1], to=agent if act[0] == "rob" else None)

    def take(self, coins: int, loser: mesa.Agent, to: mesa.Agent | None = None) -> None:
        """Taxes and fines go to the poorest."""
        loser.wealth -= coins
        (to or min(self.agents, key=lambda agent: agent.wealth)).wealth += coins


def main() -> None:
    """Compare societies in which neighbours look more and less often."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--watchful", type=float, nargs="+", default=[0.0, 0.05, 0.2])
    parser.add_argument("--steps", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for watchful in options.watchful:
        model = LawfulWealth(watchful, options.seed)
        for _ in range(options.steps):
            model.step()
        totals = model.law.ledger.totals()
        print(
            f"watchful {watchful}: Gini {model.compute_gini():.2f}, "
            f"{totals['violations']} violations and {totals['sanctions']} sanctions"
        )


if __name__ == "__main__":
    main()
