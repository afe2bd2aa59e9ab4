"""For each incident: what happened, what each witness believed, and what was sanctioned."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from normas.norms.outcome import Outcome
from normas.society.sanctioning import Violations
from normas.society.witnesses import Agent

RESULTS = (
    "kept",
    "sanctioned",
    "wrongful",
    "missed: unseen",
    "missed: misread",
    "missed: tolerated",
)
_CODES = {result: code for code, result in enumerate(RESULTS)}


class Testimony(NamedTuple):
    """One witness of an incident. `rebuked_by` counts those who sanctioned its silence."""

    witness: Agent
    believed: Violations
    accused: bool
    rebuked_by: int = 0


class Incident(NamedTuple):
    """One agent's conduct in one step.

    Attributes:
        about: The acts, or whatever else the model gave to describe the conduct.
        violations: What the agent truly violated.
        sanctioned: The violations, real or not, that it was sanctioned for, once for each sanction.
        sanctioners: How many agents imposed those sanctions.
        penalty: Their sum: the first number in each sanction term, or 1 if there is none.
    """

    step: int
    actor: Agent
    about: Any
    violations: Violations
    testimonies: Sequence[Testimony]
    sanctioned: Violations
    sanctioners: int
    penalty: float

    @property
    def result(self) -> str:
        """One of kept, sanctioned, wrongful, and missed with its cause."""
        if not self.violations:
            return "wrongful" if self.sanctioners else "kept"
        if self.sanctioners:
            return "sanctioned"
        if not self.testimonies:
            return "missed: unseen"
        believed = any(testimony.believed for testimony in self.testimonies)
        return "missed: tolerated" if believed else "missed: misread"


def norm_names(violations: Iterable[Outcome]) -> str:
    """The norms behind some violations, as one cell."""
    return " ".join(dict.fromkeys(violation.norm for violation in violations))


def column_of(values: Sequence[Any], cell: Callable[[Any], Any]) -> "pd.Series[Any]":
    """A cell for each value, worked out once for each object, since a few recur many times."""
    _, first, which = np.unique(
        np.fromiter(map(id, values), np.int64, len(values)), return_index=True, return_inverse=True
    )
    return pd.Series([cell(values[at]) for at in first]).take(which).reset_index(drop=True)


class Ledger:
    """The incidents of a run, in order. It keeps columns, so that tens of millions fit."""

    def __init__(self, name: Callable[[Agent], Any]) -> None:
        self._name = name
        self.steps, self._sanctioners, self._penalties = array("q"), array("i"), array("d")
        self.abouts: list[Any] = []
        self._results = bytearray()
        self._actors: list[Agent] = []
        self._violations: list[Violations] = []
        self._sanctioned: list[Violations] = []
        self._starts = array("q", [0])
        self._witnesses: list[Agent] = []
        self._believed: list[Violations] = []
        self._accused, self.rebukes = bytearray(), array("i")
        self._counts = [0] * len(RESULTS)

    def append(self, incident: Incident) -> None:
        """Add an incident."""
        self.steps.append(incident.step)
        self._actors.append(incident.actor)
        self.abouts.append(incident.about)
        self._violations.append(incident.violations)
        self._sanctioned.append(incident.sanctioned)
        self._sanctioners.append(incident.sanctioners)
        self._penalties.append(incident.penalty)
        self._results.append(code := _CODES[incident.result])
        self._counts[code] += 1
        for witness, believed, accused, rebuked_by in incident.testimonies:
            self._witnesses.append(witness)
            self._believed.append(believed)
            self._accused.append(accused)
            self.rebukes.append(rebuked_by)
        self._starts.append(len(self._witnesses))

    def note_rebukes(self, counts: Sequence[int]) -> None:
        """How many sanctioned the silence of each witness of the last incident."""
        self.rebukes[self._starts[-2] :] = array("i", counts)

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, event: int) -> Incident:
        event = range(len(self))[event]
        testimonies = [
            Testimony(
                self._witnesses[n], self._believed[n], bool(self._accused[n]), self.rebukes[n]
            )
            for n in range(self._starts[event], self._starts[event + 1])
        ]
        return Incident(
            self.steps[event],
            self._actors[event],
            self.abouts[event],
            self._violations[event],
            testimonies,
            self._sanctioned[event],
            self._sanctioners[event],
            self._penalties[event],
        )

    def __iter__(self) -> Iterator[Incident]:
        return map(self.__getitem__, range(len(self)))

    def totals(self) -> dict[str, int]:
        """The counts of events, violations, sanctions, wrongful_sanctions and missed_sanctions."""
        counts = Counter(dict(zip(RESULTS, self._counts, strict=True)))
        violations = len(self) - counts["kept"] - counts["wrongful"]
        return {
            "events": len(self),
            "violations": violations,
            "sanctions": counts["sanctioned"] + counts["wrongful"],
            "wrongful_sanctions": counts["wrongful"],
            "missed_sanctions": violations - counts["sanctioned"],
        }

    def rates(self, first: int = 0) -> tuple[float, float, float]:
        """Compliance, and the shares of the innocent sanctioned and of violators let off.

        They are over the incidents from the number `first` on, and NaN where there are none.
        """
        kept, sanctioned, wrongful = (self._results.count(code, first) for code in range(3))
        innocent, guilty = kept + wrongful, len(self) - first - kept - wrongful
        shares = (innocent, innocent + guilty), (wrongful, innocent), (guilty - sanctioned, guilty)
        compliance, accused, missed = (
            part / all_ if all_ else float("nan") for part, all_ in shares
        )
        return compliance, accused, missed

    def events(self) -> pd.DataFrame:
        """A row for each incident."""
        return pd.DataFrame(
            {
                "event": np.arange(len(self)),
                "step": np.array(self.steps),
                "actor": column_of(self._actors, self._name),
                "acts": column_of(self.abouts, _described),
                "violated": column_of(self._violations, norm_names),
                "witnesses": np.diff(self._starts),
                "sanctioners": np.array(self._sanctioners, int),
                "penalty": np.array(self._penalties),
                "result": pd.Series(RESULTS).take(np.array(self._results)).reset_index(drop=True),
            }
        )

    def witnesses(self) -> pd.DataFrame:
        """A row for each witness of each incident."""
        event = np.repeat(np.arange(len(self)), np.diff(self._starts))
        accused = np.array(self._accused, bool)
        return pd.DataFrame(
            {
                "event": event,
                "witness": column_of(self._witnesses, self._name),
                "believed_violated": column_of(self._believed, norm_names),
                "sanctioned": accused & (np.array(self._sanctioners, bool)[event]),
                "rebuked_for_silence": np.array(self.rebukes, int),
                "accused": accused,
            }
        )


def _described(about: Any) -> str:
    return "; ".join(map(str, about)) if isinstance(about, list) else str(about or "")
