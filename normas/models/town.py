"""A town whose residents read scenes, judge them in Prolog, sanction and learn."""

import os
from collections.abc import Mapping
from operator import attrgetter
from typing import Any

import networkx as nx
import pandas as pd

from normas.errors import warn
from normas.models import town_figures
from normas.models.resident import Resident
from normas.models.simulation import Simulation
from normas.models.town_beliefs import Sight
from normas.models.town_doubts import idle_settings
from normas.models.town_minds import Minds
from normas.models.town_parameters import TownParameters
from normas.models.town_scenes import STORIES, Deed, ReadScenes, group_occasions, read_town
from normas.norms.rule_set import Norms, as_norms
from normas.perception.perceiver import Perceiver
from normas.society.casebook import Case
from normas.society.institution import Institution
from normas.society.ledger import Incident
from normas.society.sanctioning import Authority, Peers, Quorum, Sanctioning, Violations, severity
from normas.society.witnesses import ByNetwork


class Town(Simulation[TownParameters]):
    """Residents on a small-world network. Making one reads every scene, once.

    Args:
        norms: A rule set, a library name or a path.
        perceiver: A perceiver, or the name of a model.
        seed: The same seed gives the same run, and None a fresh one. Or give Mesa's `rng`.
        **parameters: See `docs/town.md`.
    """

    name = "town"
    measures = ("compliance", "belief", "wrongful_rate", "missed_rate")
    parameter_class = TownParameters
    norms: Norms

    def __init__(
        self,
        *,
        norms: Norms | str | os.PathLike[str] = "everyday",
        perceiver: Perceiver | str | ReadScenes = "local",
        seed: int | None = 0,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        super().__init__(seed, rng, parameters)
        settings, count = self.parameters, self.parameters.residents
        self.norms = as_norms(norms)
        self.perceiver, self.cases = read_town(self.norms, settings, perceiver, self.run_seed)
        self.occasions = group_occasions(self.cases, settings.scenes or STORIES.name)
        self.day = 0

        degree = min(settings.neighbours, count)
        drawn = nx.watts_strogatz_graph(count, degree, settings.rewiring, self.random)
        self.graph: nx.Graph[int] = nx.empty_graph(count)
        # In order, so that who is drawn as a witness does not depend on networkx's bookkeeping.
        self.graph.add_edges_from(sorted(map(sorted, drawn.edges)))
        self.residents = [Resident(self, node) for node in range(count)]
        self.institution = Institution(self, self.norms, name=attrgetter("node"))
        self.ledger = self.institution.ledger
        self.minds = Minds(self.norms, self.occasions, self.residents, settings, self.random)
        self._set_watch()
        self.any_silence = next((case.silence for case in self.cases if case.silence), ())
        for doubt in idle_settings(settings, self.norms, bool(self.any_silence)):
            warn(doubt)
        self._measure(0)

    @classmethod
    def prepare(cls, arguments: Mapping[str, Any], shared: dict[Any, Any]) -> dict[str, Any]:
        """Read the scenes once, so that a sweep's workers need neither them nor the model."""
        own = {k: v for k, v in arguments.items() if k not in ("norms", "perceiver")}
        norms, perceiver = (
            as_norms(arguments.get("norms", "everyday")),
            arguments.get("perceiver", "local"),
        )
        settings = TownParameters.checked(own)
        if (
            key := (
                norms,
                perceiver,
                settings.scenes,
                settings.silence,
                settings.unsure,
                settings.has_many_minds,
            )
        ) not in shared:
            shared[key] = ReadScenes.of(norms, settings, perceiver)
        return {**own, "norms": norms, "perceiver": shared[key]}

    def _set_watch(self) -> None:
        """Who witnesses, how they err and how they sanction, by the parameters as they are now."""
        most = self.parameters.witnesses
        self.institution.witnesses = ByNetwork(self.graph, self.residents, most=most)
        self.institution.sanctioning = self._sanctioning()
        self._sight = Sight(self.occasions, self.parameters, self.random)

    def _sanctioning(self) -> Sanctioning:
        settings = self.parameters
        if settings.authority:
            return Authority(reports=settings.quorum or 1)
        return Quorum(settings.quorum) if settings.quorum else Peers()

    def react(self, actor: Resident, deed: Deed) -> Incident:
        """Have a deed witnessed, and each witness pay for its part and learn from it."""
        settings, sight, truth = self.parameters, self._sight, deed.case.truth
        shared = sight.of(deed) if sight.errs and settings.errors == "shared" else deed.case
        taken_for: dict[Resident, Case | None] = {}

        def believe(witness: Resident | None) -> Violations:
            if witness is None:  # an authority finds the truth
                return truth
            case = taken_for[witness] = (
                sight.of(deed) if settings.errors == "independent" else shared
            )
            if case is None:
                return ()
            return case.held if witness.outlook is None else witness.outlook.on_sight(case)

        incident = self.institution.settle(actor, truth, believe, deed)
        if settings.enforcement and any(each.believed for each in incident.testimonies):
            self._charge_witnesses(incident, deed.case)
        for witness, case in taken_for.items() if settings.learner != "none" else ():
            if case is not None:
                self.minds.witness(witness, case, incident)
        return incident

    def _charge_witnesses(self, incident: Incident, case: Case) -> None:
        settings, testimonies = self.parameters, incident.testimonies
        speakers = sum(testimony.accused for testimony in testimonies)
        # Those who spoke also sanction each silence, if the town's rules make that a violation.
        silence = case.silence if case.belief.violations else self.any_silence
        rebukes = speakers if settings.metanorms and silence else 0
        sanctions_given = 1 + (len(testimonies) - speakers if rebukes else 0)
        for witness, believed, spoke, _ in testimonies:
            if spoke:
                cost = settings.sanction_cost * sanctions_given
            else:
                cost = settings.sanction_scale * severity(silence) * rebukes
            if believed:
                witness.learn(witness.speaking, spoke, -cost)
            else:  # it saw nothing wrong, so it made no choice to learn from
                witness.payoff -= cost
        self.ledger.note_rebukes([0 if each.accused else rebukes for each in testimonies])

    def step(self) -> None:
        """Give each resident a turn, in random order."""
        self.day += 1
        before = len(self.ledger)
        self.agents.shuffle_do("step")
        self.minds.pass_day(self.day)
        self._measure(before)
        self.running = self.day < self.parameters.steps

    def _measure(self, first: int) -> None:
        self.compliance, self.wrongful_rate, self.missed_rate = self.ledger.rates(first)
        self.belief = sum(self.minds.belief()) / len(self.occasions)
        self.datacollector.collect(self)

    def summary(self) -> dict[str, Any]:
        """The run's figures. Compliance and the rates are over the last tenth of its steps."""
        run = {"residents": self.parameters.residents, "steps": self.day, "seed": self.run_seed}
        figures = town_figures.summary(self.ledger, self.occasions, self.cases, self.day)
        beliefs = zip(self.occasions, self.minds.belief(), strict=True)
        by_occasion = {occasion.name: round(share, 4) for occasion, share in beliefs}
        return figures | {"belief": round(self.belief, 4), "belief_by_occasion": by_occasion} | run

    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables events, witnesses, compliance, residents and scenes."""
        return {
            "events": town_figures.event_table(self.ledger, self.parameters.sanction_scale),
            "witnesses": self.ledger.witnesses(),
            "compliance": town_figures.compliance_table(self.ledger, self.occasions),
            "residents": self._resident_table(),
            "scenes": town_figures.scene_table(self.cases),
        }

    def _resident_table(self) -> pd.DataFrame:
        temperature = self.parameters.temperature
        residents = [
            {
                "resident": resident.node,
                "neighbours": " ".join(map(str, self.graph[resident.node])),
                "payoff": round(resident.payoff, 6),
                "speaks_up": round(resident.speaking.inclination(temperature), 6),
                **{
                    f"yields_{occasion.name}": round(choice.inclination(temperature), 6)
                    for occasion, choice in zip(self.occasions, resident.yielding, strict=True)
                },
                "arrived": resident.arrived,
                **{
                    f"condemns_{occasion.name}": round(share, 6)
                    for occasion, share in zip(
                        self.occasions, self.minds.condemned_by(resident), strict=True
                    )
                },
            }
            for resident in self.residents
        ]
        return pd.DataFrame(residents)
