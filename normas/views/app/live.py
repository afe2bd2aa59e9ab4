"""A run as the app has it: stepped in one thread, drawn in another, and changed as it goes."""

import threading
from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from normas.errors import NormasError
from normas.experiments.runs.making import located_errors
from normas.experiments.runs.run import Run, Tile
from normas.society.incidents import Incident
from normas.society.institution import Institution
from normas.views.plots import compliance_figure, mark_changes
from normas.views.report import measures_figure
from normas.views.space import space_figure, space_of

KINDS = {
    "All incidents": ("sanctioned", "wrongful", "missed", "undetermined", "rebuked"),
    "All sanctions": ("sanctioned", "wrongful"),
    "Wrongful sanctions": ("wrongful",),
    "Sanctions for silence": ("rebuked",),
    "Violations let off": ("missed",),
}


class Entry(NamedTuple):
    """An incident's conduct or, if `is_silence`, its rebuked witnesses."""

    event: int
    is_silence: bool


class Frame(NamedTuple):
    """What there is to show between two steps."""

    tiles: list[Tile]
    figures: list[Figure]
    notes: list[str]


def concerned(incident: Incident, is_silence: bool) -> tuple[list[Any], list[str]]:
    """The agents and the norms of an incident's conduct, or of its witnesses' silence."""
    if is_silence:
        agents = [rebuke.witness for rebuke in incident.rebukes]
        violations = [each for rebuke in incident.rebukes for each in rebuke.violations]
    else:
        agents, violations = [incident.actor], [*(incident.sanctioned or incident.violations)]
    return list(dict.fromkeys(agents)), sorted({each.norm for each in violations})


class LiveRun:
    """A run that is never looked at in the middle of a step: hold `lock` to look.

    Attributes:
        settings: Those that it now runs under, as the page's controls have them.
        error: What ended the run, if a step failed.
    """

    def __init__(self, run: Run, settings: Mapping[str, Any]) -> None:
        self.run, self.settings = run, dict(settings)
        self.lock, self.running, self.error = threading.Lock(), run.running, ""
        self.notices = run.notices()
        self._adjusted: dict[int, dict[str, Any]] = {}
        self._just_sanctioned: set[Any] = set()
        self._seen: dict[Institution, int] = defaultdict(int)
        self._compliance: dict[Institution, list[tuple[Any, ...]]] = defaultdict(list)
        self._entries: dict[tuple[Any, ...], list[Entry]] = defaultdict(list)
        self._note()

    def step(self) -> None:
        """Run a step, and note its incidents."""
        with self.lock:
            try:
                with located_errors(type(self.run.model)):
                    self.run.step()
            except Exception as cause:  # a user's model may raise anything
                label = "" if isinstance(cause, NormasError) else f"{type(cause).__name__}: "
                self.error = f"The run ended with an error: {label}{cause}"
            self.running = not self.error and self.run.running
            self._note()

    def _note(self) -> None:
        self._just_sanctioned = set()
        for law in self.run.institutions.values():
            first, self._seen[law] = self._seen[law], len(law.ledger)
            self._compliance[law] += self.run.compliance(law, first).itertuples(False, None)
            for event in range(first, len(law.ledger)):
                incident = law.ledger[event]
                self._just_sanctioned |= {incident.actor} if incident.sanctioners else set()
                self._index(law, incident, Entry(event, False), incident.result.partition(":")[0])
                if incident.rebukes:
                    self._index(law, incident, Entry(event, True), "rebuked")

    def _index(self, law: Institution, incident: Incident, entry: Entry, result: str) -> None:
        kinds = [kind for kind, results in KINDS.items() if result in results]
        agents, norms = concerned(incident, entry.is_silence) if kinds else ([], [])
        names = [str(law.name_of(agent)) for agent in agents]
        for key in product([law], kinds, [None, *names], [None, *norms]):
            self._entries[key].append(entry)

    def entries(
        self, law: Institution, kind: str, agent: str | None, norm: str | None
    ) -> list[Entry]:
        """Those of one of `KINDS`, of one agent and norm or of all."""
        with self.lock:
            return list(self._entries.get((law, kind, agent, norm), ()))

    def incident(self, law: Institution, entry: Entry) -> Incident:
        """The one that an entry is about."""
        with self.lock:
            return law.ledger[entry.event]

    def adjust(self, name: str, value: Any) -> None:
        """Change one of the model's `adjustable` parameters, from the next step on."""
        model = self.run.model
        with self.lock:
            model.parameters = model.parameters.checked({**dict(model.parameters), name: value})
            model.apply_parameters()
            self.settings[name], self.notices = value, self.run.notices()
            if self.run.steps:
                self._adjusted.setdefault(self.run.steps, {})[name] = value

    def frame(self, norm: str | None, colouring: str) -> Frame:
        """Its figures, its compliance with one norm or with each, and its space."""
        run = self.run
        with self.lock, located_errors(type(run.model)):
            tiles = [Tile("step", f"{run.steps:,}", "", "")]
            tiles += run.tiles() if run.steps and not self.error else []
            curves = run.curves()
            figures = [] if curves.empty else [measures_figure(run, curves, 6)]
            for name, law in run.institutions.items():
                table = pd.DataFrame(
                    self._compliance[law], columns=["step", "norm", "acts", "kept"]
                )
                if len(table := table if norm is None else table[table.norm == norm]):
                    figures.append(compliance_figure(table))
                    figures[-1].axes[0].set_title(name if len(run.institutions) > 1 else "")
                    mark_changes(figures[-1], [change.step for change in law.history])
            for axes, step in product([a for each in figures for a in each.axes], self._adjusted):
                axes.axvline(step, color="#999999", linestyle=":", linewidth=1)
            if space_of(run) is not None:
                figures.append(space_figure(run, colouring, self._just_sanctioned))
            notes = [
                f"After step {step}: " + ", ".join(f"{name}={v}" for name, v in values.items())
                for step, values in self._adjusted.items()
            ]
            if others := run.not_drawn():
                notes.append(f"Not drawn, since they are no numbers: {', '.join(others)}")
        return Frame(tiles, figures, notes)
