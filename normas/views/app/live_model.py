"""Any Mesa model, as it is stepped in one thread and drawn in another."""

import threading
from collections import Counter
from collections.abc import Mapping
from typing import Any

import networkx as nx
import pandas as pd
from matplotlib.figure import Figure
from mesa.discrete_space import DiscreteSpace
from mesa.experimental.continuous_space import ContinuousSpace
from mesa.space import ContinuousSpace as OlderContinuousSpace
from mesa.space import MultiGrid, NetworkGrid, SingleGrid
from mesa.visualization.components import AgentPortrayalStyle
from mesa.visualization.mpl_space_drawing import draw_space

from normas.experiments.manifest import run_series
from normas.society.incidents import Incident
from normas.society.institution import institution_of
from normas.society.ledger import compliance_rows
from normas.views.figures import new_figure
from normas.views.plots import (
    agent_colour,
    compliance_figure,
    graph_figure,
    mark_changes,
    series_figure,
)

_SPACES = DiscreteSpace, ContinuousSpace, OlderContinuousSpace, SingleGrid, MultiGrid, NetworkGrid


class LiveModel:
    """A model that is never looked at in the middle of a step: hold `lock` to look.

    Attributes:
        notable: The numbers of its incidents with a violation or a sanction.
        just_sanctioned: The agents who were sanctioned in the last step.
        error: What ended the run, if a step failed.
    """

    def __init__(self, model: Any) -> None:
        self.model, self.institution = model, institution_of(model)
        self.lock, self.running = threading.Lock(), bool(getattr(model, "running", True))
        self.notable: list[int] = []
        self.just_sanctioned: set[Any] = set()
        self.error = ""
        self._acts, self._broken = Counter[int](), Counter[tuple[int, str]]()

    def step(self) -> None:
        """Run a step, and note its incidents."""
        ledger: Any = self.institution.ledger if self.institution else ()
        with self.lock:
            first = len(ledger)
            try:
                self.model.step()
            except Exception as cause:  # a user's model may raise anything
                self.error = f"The run ended with {type(cause).__name__}: {cause}"
            self.running = not self.error and bool(getattr(self.model, "running", True))
            incidents = {event: ledger[event] for event in range(first, len(ledger))}
            self.just_sanctioned = {each.actor for each in incidents.values() if each.sanctioners}
            self._note(incidents)

    def _note(self, incidents: Mapping[int, Incident]) -> None:
        self.notable += [event for event, each in incidents.items() if each.result != "kept"]
        for each in incidents.values():
            self._acts[each.step] += 1
            self._broken.update({(each.step, violation.norm) for violation in each.violations})

    def incident(self, event: int) -> Incident:
        """An incident, by its number."""
        assert self.institution
        with self.lock:
            return self.institution.ledger[event]

    def compliance(self) -> pd.DataFrame:
        """The acts, and those that kept each norm, by step."""
        return compliance_rows(self._acts, self._broken)

    def figures(self) -> list[Figure]:
        """Its measures, its compliance with each norm, and its space or network."""
        series = run_series(self.model)
        if "model_step" in series:  # the rows need not start at step 0
            series["step"] = series.pop("model_step")
        curves = [series_figure(series)] if len(series) else []
        if self.institution:
            if len(by_norm := self.compliance()):
                curves.append(compliance_figure(by_norm))
            changed_at = [change.step for change in self.institution.history]
            for curve in curves:
                mark_changes(curve, changed_at)
        return [each for each in (*curves, self._space()) if each and each.axes]

    def _space(self) -> Figure | None:
        def style(agent: Any) -> AgentPortrayalStyle:
            return AgentPortrayalStyle(color=agent_colour(agent in self.just_sanctioned), size=30)

        parts = [getattr(self.model, "graph", None), *vars(self.model).values()]
        space = next((each for each in parts if isinstance(each, _SPACES)), None)
        graph = next((each for each in parts if isinstance(each, nx.Graph)), None)
        if space is not None and len(self.model.agents):
            figure = new_figure(4.5, 6)
            draw_space(space, style, ax=figure.add_subplot())
        elif graph:
            figure = graph_figure(graph, self.just_sanctioned)
            if not any(agent in graph for agent in self.model.agents):
                return figure  # a number or a name need not stand for an agent
        else:
            return None
        figure.axes[0].set_title("Red: sanctioned in this step")
        return figure
