"""A town that can be looked at, and changed, while another thread runs it."""

import threading
from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from typing import Any

import pandas as pd

from normas.models.town import Town
from normas.models.town.figures import compliance_table
from normas.society.incidents import Incident

KINDS = {
    "All sanctions": ("sanctioned", "wrongful"),
    "Wrongful sanctions": ("wrongful",),
    "Sanctions for silence": ("rebuked",),
    "Violations let off": ("missed: unseen", "missed: misread", "missed: tolerated"),
}


def concerned(incident: Incident, kind: str) -> tuple[list[int], list[str]]:
    """The residents and the norms for which an incident is one of a kind. None may be."""
    if "rebuked" in KINDS[kind]:
        whom = [rebuke.witness for rebuke in incident.rebukes]
        violations = [each for rebuke in incident.rebukes for each in rebuke.violations]
    else:
        whom = [incident.actor] if incident.result in KINDS[kind] else []
        violations = [*(incident.sanctioned or incident.violations)]
    return sorted({each.node for each in whom}), sorted({each.norm for each in violations})


@dataclass(frozen=True)
class Frame:
    """A town between two steps. `changes` say what was set after some steps."""

    series: pd.DataFrame
    by_norm: pd.DataFrame
    residents: pd.DataFrame
    totals: dict[str, int]
    just_sanctioned: set[int]
    changes: dict[int, dict[str, Any]]


class LiveTown(Town):
    """Keeps an index of its incidents, by kind, resident and norm."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._lock = threading.Lock()
        self._index: dict[tuple[str, int | None, str | None], list[int]] = defaultdict(list)
        self._just_sanctioned: set[int] = set()
        self._changes: dict[int, dict[str, Any]] = {}
        self._by_norm: list[tuple[int, str, int, int]] = []
        self._scales = [self.parameters.sanction_scale]

    def step(self) -> None:
        """Run a step, and index it."""
        with self._lock:
            first = len(self.ledger)
            super().step()
            self._scales.append(self.parameters.sanction_scale)
            counted = compliance_table(self.ledger, self.occasions, first)
            self._by_norm += counted.itertuples(index=False, name=None)
            incidents = {event: self.ledger[event] for event in range(first, len(self.ledger))}
            self._just_sanctioned = {i.actor.node for i in incidents.values() if i.sanctioners}
            for event, incident in incidents.items():
                for kind in KINDS:
                    whom, norms = concerned(incident, kind)
                    for resident, norm in product([None, *whom], [None, *norms]) if whom else ():
                        self._index[kind, resident, norm].append(event)

    def retune(self, name: str, value: Any) -> None:
        """Change a parameter of conduct or of witnessing, from the next step on."""
        with self._lock:
            self.parameters = self.parameters.checked({**dict(self.parameters), name: value})
            self.apply_parameters()
            if self.day:
                self._changes.setdefault(self.day, {})[name] = value

    def frame(self) -> Frame:
        """What there is to draw."""
        with self._lock:
            return Frame(
                self.series(),
                pd.DataFrame(self._by_norm, columns=["step", "norm", "acts", "kept"]),
                self.resident_table(),
                self.ledger.totals(),
                self._just_sanctioned,
                {step: dict(values) for step, values in self._changes.items()},
            )

    def events(self, kind: str, resident: int | None = None, norm: str | None = None) -> list[int]:
        """The numbers of the incidents of one of `KINDS`, of one resident and norm or of all."""
        with self._lock:
            return list(self._index.get((kind, resident, norm), ()))

    def incident(self, event: int) -> tuple[Incident, float]:
        """An incident, with the `sanction_scale` of its step."""
        with self._lock:
            incident = self.ledger[event]
            return incident, self._scales[incident.step]
