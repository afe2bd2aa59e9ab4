"""The town as a Mesa model."""

import hashlib
import os
from collections.abc import Mapping
from operator import attrgetter
from random import Random
from typing import Any

import networkx as nx
import pandas as pd

from normas.errors import warn
from normas.models.simulation import FINAL, TOTAL, Simulation
from normas.models.town import figures
from normas.models.town.mistakes import Mistakes
from normas.models.town.own_norms import OwnNorms
from normas.models.town.parameters import TownParameters
from normas.models.town.resident import Resident
from normas.models.town.stories import (
    STORIES,
    Story,
    StoryBank,
    UnreadStories,
    group_occasions,
    resampled,
    town_scenes,
)
from normas.models.town.warnings import idle_clauses, idle_settings
from normas.norms.outline import has_memory
from normas.norms.rule_set import Norms, as_norms
from normas.perception.oracles import is_noisy
from normas.perception.perceiver import Perceiver, Preview
from normas.perception.perceiver import perceiver as make_perceiver
from normas.perception.witnessing import Readings
from normas.society.gossip import Gossip
from normas.society.incidents import Incident
from normas.society.institution import Institution
from normas.society.sanctioning import Authority, Peers, Quorum
from normas.society.witnesses import ByNetwork


class Town(Simulation[TownParameters]):
    """Residents on a small-world network, who witness one another's stories. A step is a day.

    Making a town reads every scene, once.

    Args:
        norms: A rule set, a library name or a path.
        perceiver: A perceiver, or the name of a model.
        seed: The same seed gives the same run, and by default one is drawn.
        rng: Mesa's name for the seed.
        **parameters: Those of `TownParameters`, such as `residents`, `steps` and `witnesses`.

    Raises:
        NormasError: A parameter, the rules or a scene is refused, or the model gave no answer.

    Examples:
        >>> import normas
        >>> town = normas.Town(perceiver="oracle", residents=20, steps=5, seed=1).run()
        >>> town.summary()["wrongful_sanctions"]
        0
        >>> town.step()
        >>> len(town.series()), len(town.tables()["residents"])
        (7, 20)
    """

    name = "town"
    measures = ("compliance", "belief", "wrongful_rate", "missed_rate")
    meanings = {
        "compliance": "the share of acts with no violation",
        "final_compliance": "the share of acts with no violation",
        "belief": "the share of residents whose norms condemn yielding",
        "believed_required": "the share of residents whose norms condemn yielding",
        "wrongful_rate": "the share of innocent acts that were sanctioned",
        "missed_rate": "the share of violations that were let off",
        "sanctions_for_silence": "witnesses who were sanctioned for not speaking up",
    }
    portrayed = ("resists_temptation", "speaks_out")
    live_settings = {"residents": 100, "steps": 2_000}
    sliders = {
        "temptation": (0.0, 8.0, 0.25),
        "sanction_scale": (0.0, 4.0, 0.1),
        "sanction_cost": (0.0, 2.0, 0.05),
        "witnesses": (0, 8, 1),
        "miss": (0.0, 1.0, 0.05),
        "false_alarm": (0.0, 1.0, 0.05),
    }
    adjustable = ("enforcement", "metanorms", *sliders)
    parameter_class = TownParameters
    norms: Norms

    def __init__(
        self,
        *,
        norms: Norms | str | os.PathLike[str] = "everyday",
        perceiver: Perceiver | str | StoryBank | UnreadStories = "local",
        seed: int | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        super().__init__(seed, rng, parameters)
        settings, self.norms, self.day = self.parameters, as_norms(norms), 0
        bank = _read(self.norms, settings, perceiver, self.run_seed)
        self.stories, self.readings = bank.stories, bank.readings
        self.perceiver = bank.readings.perceiver
        self.occasions = group_occasions(self.stories, settings.scenes or STORIES.name)
        if settings.resample is not None:
            random = Random(settings.resample)
            self.occasions = [resampled(occasion, random) for occasion in self.occasions]

        count = settings.residents
        degree = min(settings.neighbours, count)
        drawn = nx.watts_strogatz_graph(count, degree, settings.rewiring, self.random)
        self.graph: nx.Graph[int] = nx.empty_graph(count)
        # In order, so that who is drawn as a witness does not depend on networkx's bookkeeping.
        self.graph.add_edges_from(sorted(map(sorted, drawn.edges)))
        self.residents = [Resident(self, node) for node in range(count)]
        self.institution = Institution(
            self,
            self.norms,
            name=attrgetter("node"),
            timelines="separate",
            unsure=settings.unsure,
            record=settings.record,
            accusation=settings.accusation,
        )
        self.ledger = self.institution.ledger
        self.own_norms = OwnNorms(self)
        self.apply_parameters()
        for find in (idle_settings, idle_clauses):
            for message in find(settings, self.norms, self.stories):
                warn(message)
        self._measure(0)

    @classmethod
    def prepare(cls, arguments: Mapping[str, Any], shared: dict[Any, Any]) -> dict[str, Any]:
        """Read the scenes once, so that a sweep's workers need neither them nor the model."""
        own = {k: v for k, v in arguments.items() if k not in ("norms", "perceiver")}
        norms = as_norms(arguments.get("norms", "everyday"))
        perceiver, settings = arguments.get("perceiver", "local"), TownParameters.checked(own)
        reading = settings.scenes, settings.unsure, settings.learner == "none", settings.rival_norms
        if (key := (norms, perceiver, settings.has_other_norms, *reading)) not in shared:
            if is_noisy(perceiver):
                make_perceiver(perceiver)  # refuses bad rates
                shared[key] = UnreadStories(tuple(town_scenes(norms, settings)), perceiver)
            else:
                shared[key] = _read(norms, settings, perceiver, 0)
                shared[key].readings.put_away()
        return {**own, "norms": norms, "perceiver": shared[key]}

    @classmethod
    def preview(
        cls, arguments: Mapping[str, Any], perceiver: Perceiver, most: int | None = None
    ) -> Preview:
        """Count the questions that such a town would ask of its scenes, or of the first `most`."""
        own = {k: v for k, v in arguments.items() if k not in ("norms", "seed")}
        norms = as_norms(arguments.get("norms", "everyday"))
        settings = TownParameters.checked(own)
        readings = Readings(perceiver, None if settings.learner == "none" else norms)
        return readings.preview(norms, town_scenes(norms, settings)[:most])

    def apply_parameters(self) -> None:
        """Set who witnesses, errs, gossips and sanctions, by `parameters` as they are now."""
        settings, law = self.parameters, self.institution
        law.witnesses = ByNetwork(self.graph, self.residents, most=settings.witnesses)
        law.ledger.set_scale(settings.sanction_scale)
        law.reflection = settings.reflection
        law.gossip = Gossip(self.graph, settings.gossip) if settings.gossip else None
        law.silence = settings.silence if settings.metanorms else None
        if settings.authority:
            law.sanctioning = Authority(reports=settings.quorum or 1)
        else:
            law.sanctioning = Quorum(settings.quorum) if settings.quorum else Peers()
        scale = settings.reward_scale
        if scale is None:
            scale = float(has_memory(self.norms.compiled.rules))
        self.reward_scale = scale if settings.enforcement else 0.0
        law.approval = settings.approval if self.reward_scale else None
        self._mistakes = Mistakes(self.occasions, settings, self.random)

    def step(self) -> None:
        """Give each resident a turn, in random order, and then see whose deadline has passed."""
        self.day += 1
        before = len(self.ledger)
        self.agents.shuffle_do("step")
        for incident in self.institution.step():
            self._charge_witnesses(incident)
            incident.actor.payoff += incident.actor.take_consequences(incident)
        self.own_norms.pass_day()
        self._measure(before)
        self.running = self.day < self.parameters.steps

    def play(self, actor: Resident, story: Story) -> Incident:
        """Have a resident act a story out, and each witness pay for its part and learn from it."""
        tellings = self._mistakes.tellings(story)
        self.institution.act(scene=story.scene, actor=actor, tellings=tellings, about=story)
        incident = self.institution.settle_now(actor)
        self._charge_witnesses(incident)
        return incident

    def _charge_witnesses(self, incident: Incident) -> None:
        settings = self.parameters
        for testimony in incident.testimonies if settings.enforcement else ():
            witness = testimony.witness
            if testimony.accused:
                rebukes_given = sum(rebuke.by is witness for rebuke in incident.rebukes)
                cost = settings.sanction_cost * (1 + rebukes_given)
            elif testimony.rebuked_by:
                penalty = sum(r.penalty for r in incident.rebukes if r.witness is witness)
                cost = settings.sanction_scale * penalty
            else:
                cost = 0.0
            if testimony.believed:
                witness.learn(witness.speaking, testimony.accused, -cost)
            else:  # it saw nothing wrong, so it made no choice to learn from
                witness.payoff -= cost

    def _measure(self, first: int) -> None:
        self.compliance, self.wrongful_rate, self.missed_rate = self.ledger.rates(first)
        self.belief = sum(self.own_norms.belief()) / len(self.occasions)
        self.datacollector.collect(self)

    def summary(self) -> dict[str, Any]:
        """The run's figures. Compliance and the rates are over the last tenth of its steps.

        Returns:
            The figures by their names. The manual's page on the town says what each means.
        """
        beliefs = zip(self.occasions, self.own_norms.belief(), strict=True)
        return {
            **figures.summary(self.ledger, self.occasions, self.day),
            "penalties": round(self.ledger.penalty * self.parameters.sanction_scale, 4),
            "rewards": round(self.ledger.reward * self.reward_scale, 4),
            "failed_answers": len(self.readings.failures),
            "questions": self.readings.questions,
            "belief": round(self.belief, 4),
            "belief_by_occasion": {occasion.name: round(share, 4) for occasion, share in beliefs},
            "residents": self.parameters.residents,
            "steps": self.day,
            "seed": self.run_seed,
        }

    @property
    def spans(self) -> Mapping[str, str]:  # type: ignore[override]
        """What the figures of the headline cover."""
        late = ["final_compliance", *(f"__{norm}" for norm in self.norms.ids)]
        late += ["compliance", "compliance_by_norm", "wrongful_rate", "missed_rate"]
        late += ["temptation_taken", "restraint_by_occasion"]
        others = dict.fromkeys(("believed_required", "belief", "belief_by_occasion"), FINAL)
        totals = "sanctions_for_silence meta_sanctions penalties rewards questions failed_answers"
        others |= dict.fromkeys(totals.split(), TOTAL)
        return dict.fromkeys(late, "mean over the last tenth") | others

    def headline(self) -> dict[str, str]:
        """The figures that a terminal and a report show first."""
        summary = self.summary()
        shares = {"final compliance": summary["compliance"]}
        shares |= {f"  {norm}": share for norm, share in summary["compliance_by_norm"].items()}
        shares["believed required"] = summary["belief"]
        rows = {name: "-" if share is None else f"{share:.0%}" for name, share in shares.items()}
        rows |= {name.replace("_", " "): f"{n:,}" for name, n in self.ledger.totals().items()}
        return rows | {"sanctions for silence": f"{summary['meta_sanctions']:,}"}

    def sources(self) -> dict[str, Any]:
        """The hash of the scenes file, and where the built-in stories come from."""
        scenes = self.parameters.scenes
        found = {"scenes_hash": hashlib.sha256((scenes or STORIES).read_bytes()).hexdigest()}
        credit = "The stories and their true facts are model-written and model-labelled."
        if notice := self.readings.failure_notice():
            found["failure_notice"] = notice
        return found if scenes else found | {"credit": credit}

    def tables(self) -> dict[str, pd.DataFrame]:
        """Make the tables of the run's folder.

        Returns:
            The tables `events`, `witnesses`, `compliance`, `residents` and `scenes`.
        """
        return {
            "events": figures.event_table(self.ledger, self.reward_scale),
            "witnesses": self.ledger.witnesses(),
            "compliance": self.compliance_table(),
            "residents": self.resident_table(),
            "scenes": figures.scene_table(self.stories),
        }

    def compliance_table(self, first: int = 0) -> pd.DataFrame:
        """From an incident on. A norm's `acts` are only those that could have broken it."""
        return figures.compliance_table(self.ledger, self.occasions, first)

    def notices(self) -> list[str]:
        """That answers failed, or that a setting or a clause can have no effect."""
        about = self.parameters, self.norms, self.stories
        failed = self.readings.failure_notice()
        return [*filter(None, [failed]), *idle_settings(*about), *idle_clauses(*about)]

    def resident_table(self) -> pd.DataFrame:
        """A row for each resident: what it has learned, and what its norms condemn."""
        temperature, rows = self.parameters.temperature, []
        for resident in self.residents:
            row = {
                "resident": resident.node,
                "neighbours": " ".join(map(str, self.graph[resident.node])),
                "payoff": round(resident.payoff, 6),
                "speaks_up": round(resident.speaking.inclination(temperature), 6),
            }
            for name, choice in resident.yielding.items():
                row[f"yields_{name}"] = round(choice.inclination(temperature), 6)
            row["arrived"] = resident.arrived
            condemned = self.own_norms.condemned_by(resident)
            for name, share in zip(resident.yielding, condemned, strict=True):
                row[f"condemns_{name}"] = round(share, 6)
            rows.append(row)
        return pd.DataFrame(rows)


def _read(
    norms: Norms,
    settings: TownParameters,
    perceiver: Perceiver | str | StoryBank | UnreadStories,
    seed: int,
) -> StoryBank:
    if isinstance(perceiver, StoryBank):
        return perceiver
    if isinstance(perceiver, UnreadStories):
        scenes, perceiver = list(perceiver.scenes), perceiver.model
    else:
        scenes = town_scenes(norms, settings)
    if isinstance(perceiver, str):
        perceiver = make_perceiver(perceiver, seed=seed)
    return StoryBank.read(norms, settings, scenes, perceiver)
