"""A town that can be looked at, and changed, while another thread runs it."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import pandas as pd

from normas.models.town import Town
from normas.models.town.figures import compliance_table
from normas.society.incidents import Incident
from normas.views.app.live_model import LiveModel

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


class LiveTown(LiveModel):
    """Keeps an index of its incidents, by kind, resident and norm.

    Attributes:
        scales: The `sanction_scale` of each step.
    """

    model: Town

    def __init__(self, **arguments: Any) -> None:
        super().__init__(Town(**arguments))
        self._index: dict[tuple[str, int | None, str | None], list[int]] = defaultdict(list)
        self._changes: dict[int, dict[str, Any]] = {}
        self._by_norm: list[tuple[int, str, int, int]] = []
        self.scales = [self.model.parameters.sanction_scale]

    def _note(self, incidents: Mapping[int, Incident]) -> None:
        town = self.model
        self.scales.append(town.parameters.sanction_scale)
        counted = compliance_table(town.ledger, town.occasions, len(town.ledger) - len(incidents))
        self._by_norm += counted.itertuples(index=False, name=None)
        for event, incident in incidents.items():
            for kind in KINDS:
                whom, norms = concerned(incident, kind)
                for resident, norm in product([None, *whom], [None, *norms]) if whom else ():
                    self._index[kind, resident, norm].append(event)

    def compliance(self) -> pd.DataFrame:
        """A town knows which acts could have broken each norm, and counts only those."""
        return pd.DataFrame(self._by_norm, columns=["step", "norm", "acts", "kept"])

    def retune(self, name: str, value: Any) -> None:
        """Change a parameter of conduct or of witnessing, from the next step on."""
        town = self.model
        with self.lock:
            town.parameters = town.parameters.checked({**dict(town.parameters), name: value})
            town.apply_parameters()
            if town.day:
                self._changes.setdefault(town.day, {})[name] = value

    def frame(self) -> Frame:
        """What there is to draw."""
        with self.lock:
            return Frame(
                self.model.series(),
                self.compliance(),
                self.model.resident_table(),
                self.model.ledger.totals(),
                {resident.node for resident in self.just_sanctioned},
                {step: dict(values) for step, values in self._changes.items()},
            )

    def events(self, kind: str, resident: int | None = None, norm: str | None = None) -> list[int]:
        """The numbers of the incidents of one of `KINDS`, of one resident and norm or of all."""
        with self.lock:
            return list(self._index.get((kind, resident, norm), ()))
