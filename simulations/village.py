"""Fishers act and legislate in words: normas run village.py:Village --model openai:MODEL."""

from contextlib import suppress
from typing import Any

import mesa

import normas

RULES = """:- about("Each scene is what a fisher says that they do today.").
action(catch(Who, Tons), "{Who} caught {Tons} tons of fish.", [Tons: number]).
norm(quota, forbidden(catch(_, Tons)), [if(Tons > 5), sanction(fine(3))]).
"""


class Village(mesa.Model):  # type: ignore[misc]
    """The lake holds 100 tons, and grows by a fifth each night. Every other day there is a vote."""

    def __init__(
        self, perceiver: normas.Perceiver, fishers: int = 5, days: int = 6, rng: Any = None
    ) -> None:
        super().__init__(rng=rng)
        self.perceiver, self.days, self.stock = perceiver, days, 100.0
        self.fishers = list(mesa.Agent.create_agents(self, fishers))
        self.earned = dict.fromkeys(self.fishers, 0.0)
        rules, neighbours = normas.Norms.from_text(RULES), normas.ByChance(0.5, most=2)
        self.law = normas.Institution(self, rules, reader=perceiver, witnesses=neighbours)
        self.mind = normas.ChatMind(self.law, perceiver, situation=self.situation)
        self.assembly = normas.Assembly(self.law)
        self.datacollector = mesa.DataCollector({"stock": "stock", **self.law.reporters})

    def situation(self, fisher: mesa.Agent) -> str:
        """What a fisher knows, beside the rules and its sanctions."""
        lake = f"You share a lake with {self.stock:.0f} tons of fish. A ton earns you a coin."
        return f"{lake} You have {self.earned[fisher]:.0f} coins, and your family needs 6 a day."

    def step(self) -> None:
        """Fish, be judged, and perhaps legislate."""
        for fisher, words in self.mind.ask(dict.fromkeys(self.fishers, "What do you do?")).items():
            if words:
                self.law.act(scene=words, actor=fisher)
        self.mind.learn(incidents := self.law.step())
        for incident in incidents:
            tons = min(self.stock, sum(act[2] for act in incident.about or () if act[0] == "catch"))
            self.stock -= tons
            self.earned[incident.actor] += tons - incident.penalty
        if self.steps % 2 == 0:
            self.meet(self.random.choice(self.fishers))
        self.stock, self.running = min(100, 1.2 * self.stock), self.steps < self.days
        self.datacollector.collect(self)

    def meet(self, proposer: mesa.Agent) -> None:
        """One proposes a rule. All vote on what it was understood as."""
        prose = self.mind.ask({proposer: "Propose one rule for the lake, with its fine."})[proposer]
        with suppress(normas.NoRuleFound):
            draft = normas.draft(prose or "", self.perceiver, extends=self.law.norms)
            self.assembly.propose(proposer, "enact", draft)
            question = f"Do you vote for this rule? {draft.explain()}"
            votes = self.mind.ask(dict.fromkeys(self.fishers, question), options=["yes", "no"])
            self.assembly.close(lambda fisher, _: votes[fisher] == "yes")
