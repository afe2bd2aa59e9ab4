"""A town that can be looked at, and changed, while another thread runs it."""

import threading
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

from normas.models.town import Town
from normas.society.incidents import Incident

KINDS = {
    "All sanctions": ("sanctioned", "wrongful"),
    "Wrongful sanctions": ("wrongful",),
    "Sanctions for silence": ("rebuked",),
    "Violations let off": ("missed: unseen", "missed: misread", "missed: tolerated"),
}


@dataclass(frozen=True)
class Frame:
    """A town between two steps. `changes` are the steps after which a parameter changed."""

    series: pd.DataFrame
    residents: pd.DataFrame
    totals: dict[str, int]
    just_sanctioned: set[int]
    changes: tuple[int, ...]


class LiveTown(Town):
    """Keeps an index of its incidents, by kind and by resident."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._lock = threading.Lock()
        self._index: dict[tuple[str, int | None], list[int]] = defaultdict(list)
        self._just_sanctioned: set[int] = set()
        self._changes: set[int] = set()
        self._scales = [self.parameters.sanction_scale]

    def step(self) -> None:
        """Run a step, and index it."""
        with self._lock:
            first = len(self.ledger)
            super().step()
            self._scales.append(self.parameters.sanction_scale)
            incidents = {event: self.ledger[event] for event in range(first, len(self.ledger))}
            self._just_sanctioned = {i.actor.node for i in incidents.values() if i.sanctioners}
            for event, incident in incidents.items():
                rebuked = [each.witness for each in incident.testimonies if each.rebuked_by]
                for kind, results in KINDS.items():
                    whom = [incident.actor] if incident.result in results else []
                    whom = rebuked if "rebuked" in results else whom
                    for resident in [None, *(each.node for each in whom)] if whom else ():
                        self._index[kind, resident].append(event)

    def retune(self, name: str, value: Any) -> None:
        """Change a parameter of conduct or of witnessing, from the next step on."""
        with self._lock:
            self.parameters = self.parameters.checked({**dict(self.parameters), name: value})
            self.apply_parameters()
            if self.day:
                self._changes.add(self.day)

    def frame(self) -> Frame:
        """What there is to draw."""
        with self._lock:
            tables = self.series(), self.resident_table()
            return Frame(*tables, self.ledger.totals(), self._just_sanctioned, (*self._changes,))

    def events(self, kind: str, resident: int | None = None) -> list[int]:
        """The numbers of the incidents of one of `KINDS`, of one resident or of all."""
        with self._lock:
            return list(self._index.get((kind, resident), ()))

    def incident(self, event: int) -> tuple[Incident, float]:
        """An incident, with the `sanction_scale` of its step."""
        with self._lock:
            incident = self.ledger[event]
            return incident, self._scales[incident.step]
