"""A town whose residents read scenes, judge them in Prolog, sanction and learn."""

import os
from collections import Counter
from typing import Any

import mesa
import networkx as nx
import pandas as pd

from normas.errors import NormasError
from normas.models.town_parameters import TownParameters
from normas.models.town_scenes import STORIES, group_occasions, town_scenes
from normas.norms.rule_set import Norms, load
from normas.perception.perceiver import Perceiver
from normas.perception.perceiver import perceiver as make_perceiver
from normas.society.casebook import Case, compile_cases, severity
from normas.society.learning import Choice
from normas.society.ledger import Entry, Ledger, Testimony, scene_table

_FINAL_SHARE_OF_STEPS = 0.1


class Resident(mesa.Agent):  # type: ignore[misc]
    """Knows no norm of conduct for itself: it learns what yielding and speaking up have paid."""

    def __init__(self, town: "Town", node: int) -> None:
        super().__init__(town)
        self.node = node
        self.payoff = 0.0
        self.yielding = {occasion: Choice() for occasion in town.occasions}
        self.speaking = Choice()
        self.neighbours: list[Resident] = []

    def decide(self, choice: Choice) -> bool:
        """Make one of the resident's choices."""
        parameters = self.model.parameters
        return choice.decide(self.random, parameters.temperature, parameters.exploration)

    def learn(self, choice: Choice, did: bool, payoff: float) -> None:
        """Take the payoff of a choice."""
        self.payoff += payoff
        choice.learn(did, payoff, self.model.parameters.learning_rate)

    def step(self) -> None:
        """Perhaps meet an occasion, and act on it in front of some neighbours."""
        town, parameters = self.model, self.model.parameters
        if self.random.random() >= parameters.activity:
            return
        occasion = self.random.choice(town.occasion_names)
        yields = self.decide(self.yielding[occasion])
        case = self.random.choice(town.occasions[occasion][yields])
        watching = self.random.sample(
            self.neighbours, min(parameters.witnesses, len(self.neighbours))
        )
        testimonies, penalty = town.react(case, watching)
        self.learn(self.yielding[occasion], yields, parameters.temptation * yields - penalty)
        speakers = sum(testimony.sanctioned for testimony in testimonies)
        town.ledger.append(
            Entry(town.day, self.node, occasion, case, testimonies, penalty, speakers)
        )


class Town(mesa.Model):  # type: ignore[misc]
    """Residents on a small-world network. Making one reads every scene, once.

    Args:
        norms: A rule set, a library name or a path.
        perceiver: A perceiver, or the name of a model.
        seed: The same seed gives the same run.
        **parameters: See `docs/town.md`.
    """

    def __init__(
        self,
        *,
        norms: Norms | str | os.PathLike[str] = "everyday",
        perceiver: Perceiver | str = "local",
        seed: int = 0,
        **parameters: Any,
    ) -> None:
        self.parameters = TownParameters.checked(parameters)
        if not isinstance(seed, int) or seed < 0:
            raise NormasError(f"a seed is a whole number from 0, not {seed!r}")
        super().__init__(rng=seed)
        self.random.seed(seed)  # Mesa's releases derive this generator from rng in different ways
        self.run_seed = seed
        self.norms = norms if isinstance(norms, Norms) else load(norms)
        self.perceiver = (
            make_perceiver(perceiver, seed=seed) if isinstance(perceiver, str) else perceiver
        )
        scenes = town_scenes(self.norms, self.parameters)
        self.cases = compile_cases(self.norms, scenes, self.perceiver, self.parameters.silence)
        self.occasions = group_occasions(self.cases, self.parameters.scenes or STORIES.name)
        self.occasion_names = list(self.occasions)
        self.ledger = Ledger()
        self.day = 0

        count = self.parameters.residents
        degree = min(self.parameters.neighbours, count)
        self.graph = nx.watts_strogatz_graph(count, degree, self.parameters.rewiring, self.random)
        self.residents = [Resident(self, node) for node in range(count)]
        for resident in self.residents:
            resident.neighbours = [
                self.residents[node] for node in sorted(self.graph[resident.node])
            ]

    def react(self, case: Case, watching: list[Resident]) -> tuple[tuple[Testimony, ...], float]:
        """Let each witness who sees a violation speak up or not. Return the actor's penalty too."""
        parameters = self.parameters
        if not (parameters.enforcement and case.belief.violations):
            return tuple(Testimony(witness.node, False, 0) for witness in watching), 0.0
        spoke = [witness.decide(witness.speaking) for witness in watching]
        speakers = sum(spoke)
        # Those who spoke also sanction each silence, if the rules make that a violation.
        rebukes = speakers if parameters.metanorms and case.silence else 0
        sanctions_given = 1 + (len(spoke) - speakers if rebukes else 0)
        testimonies = []
        for witness, speaks in zip(watching, spoke, strict=True):
            if speaks:
                cost = parameters.sanction_cost * sanctions_given
            else:
                cost = parameters.sanction_scale * severity(case.silence) * rebukes
            witness.learn(witness.speaking, speaks, -cost)
            testimonies.append(Testimony(witness.node, speaks, 0 if speaks else rebukes))
        penalty = parameters.sanction_scale * severity(case.belief.violations) * speakers
        return tuple(testimonies), penalty

    def step(self) -> None:
        """Give each resident a turn, in random order."""
        self.day += 1
        self.agents.shuffle_do("step")
        self.running = self.day < self.parameters.steps

    def run(self) -> "Town":
        """Run the remaining steps, and return the town."""
        while self.running:
            self.step()
        return self

    def summary(self) -> dict[str, Any]:
        """The run's figures. Compliance is over the last tenth of its steps."""
        results = Counter(entry.result for entry in self.ledger)
        start = self.day - max(1, round(self.day * _FINAL_SHARE_OF_STEPS))
        final = [entry for entry in self.ledger if entry.step > start]
        steps = self._compliance()
        by_norm = steps[steps.step > start].groupby("norm", sort=False)[["kept", "acts"]].sum()
        return {
            "compliance": _share(sum(not entry.case.truth for entry in final), len(final)),
            "compliance_by_norm": {
                norm: _share(row["kept"], row["acts"]) for norm, row in by_norm.iterrows()
            },
            "temptation_taken": _share(sum(entry.case.tempting for entry in final), len(final)),
            "events": len(self.ledger),
            "violations": len(self.ledger) - results["kept"] - results["wrongful"],
            "sanctions": results["sanctioned"] + results["wrongful"],
            "wrongful_sanctions": results["wrongful"],
            "missed_sanctions": sum(
                n for result, n in results.items() if result.startswith("missed")
            ),
            "meta_sanctions": sum(t.rebuked_by > 0 for e in self.ledger for t in e.testimonies),
            "failed_answers": sum(len(case.belief.failures) for case in self.cases),
            "residents": self.parameters.residents,
            "steps": self.day,
            "seed": self.run_seed,
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables events, witnesses, compliance, residents and scenes."""
        temperature = self.parameters.temperature
        residents = [
            {
                "resident": resident.node,
                "neighbours": " ".join(str(other.node) for other in resident.neighbours),
                "payoff": round(resident.payoff, 6),
                "speaks_up": round(resident.speaking.inclination(temperature), 6),
                **{
                    f"yields_{occasion}": round(choice.inclination(temperature), 6)
                    for occasion, choice in resident.yielding.items()
                },
            }
            for resident in self.residents
        ]
        return {
            "events": self.ledger.events(),
            "witnesses": self.ledger.witnesses(),
            "compliance": self._compliance(),
            "residents": pd.DataFrame(residents),
            "scenes": scene_table(self.cases),
        }

    def _compliance(self) -> pd.DataFrame:
        """For each step and norm, the acts that could have broken it, and those that kept it."""
        at_stake = {
            occasion: {v.norm for cases in options for case in cases for v in case.truth}
            for occasion, options in self.occasions.items()
        }
        acts: Counter[tuple[int, str]] = Counter()
        broken: Counter[tuple[int, str]] = Counter()
        for entry in self.ledger:
            acts.update((entry.step, norm) for norm in at_stake[entry.occasion])
            broken.update({(entry.step, violation.norm) for violation in entry.case.truth})
        rows = [(*key, acts[key], acts[key] - broken[key]) for key in sorted(acts)]
        return pd.DataFrame(rows, columns=["step", "norm", "acts", "kept"])


def _share(part: float, whole: float) -> float | None:
    return round(float(part / whole), 4) if whole else None
