"""For each event: what happened, what each witness believed, and what was sanctioned."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from normas.norms.outcome import Outcome
from normas.society.casebook import Case


@dataclass(frozen=True, slots=True)
class Testimony:
    """One witness of an event. `rebuked_by` counts those who sanctioned its silence."""

    witness: int
    sanctioned: bool
    rebuked_by: int


@dataclass(frozen=True, slots=True)
class Entry:
    """One act. `penalty` is the sum of the sanctions on the actor."""

    step: int
    actor: int
    occasion: str
    case: Case
    testimonies: tuple[Testimony, ...]
    penalty: float
    sanctioners: int

    @property
    def result(self) -> str:
        """One of kept, sanctioned, wrongful, and missed with its cause."""
        if not self.case.truth:
            return "wrongful" if self.sanctioners else "kept"
        if self.sanctioners:
            return "sanctioned"
        if not self.testimonies:
            return "missed: unseen"
        return "missed: tolerated" if self.case.belief.violations else "missed: misread"


def norm_names(violations: Iterable[Outcome]) -> str:
    """The norms behind some violations, as one cell."""
    return " ".join(dict.fromkeys(violation.norm for violation in violations))


class Ledger(list[Entry]):
    """The entries of a run. An event's number is its position."""

    def events(self) -> pd.DataFrame:
        """A row for each act."""
        columns = "step actor occasion scene tempted violated witnesses sanctioners penalty result"
        rows = [
            (
                entry.step,
                entry.actor,
                entry.occasion,
                entry.case.scene.id,
                entry.case.tempting,
                norm_names(entry.case.truth),
                len(entry.testimonies),
                entry.sanctioners,
                entry.penalty,
                entry.result,
            )
            for entry in self
        ]
        return pd.DataFrame(rows, columns=columns.split()).rename_axis("event").reset_index()

    def witnesses(self) -> pd.DataFrame:
        """A row for each witness of each act."""
        rows = []
        for event, entry in enumerate(self):
            believed = norm_names(entry.case.belief.violations)
            rows += [
                (event, t.witness, believed, t.sanctioned, t.rebuked_by) for t in entry.testimonies
            ]
        columns = ["event", "witness", "believed_violated", "sanctioned", "rebuked_for_silence"]
        return pd.DataFrame(rows, columns=columns)


def scene_table(cases: Iterable[Case]) -> pd.DataFrame:
    """A row for each scene: what is true in it, and what its witnesses believe."""
    return pd.DataFrame(
        {
            "scene": case.scene.id,
            "text": case.scene.text,
            "image": case.scene.image and case.scene.image.name,
            "true_facts": "; ".join(map(str, case.scene.facts or ())),
            "violated": norm_names(case.truth),
            "believed_facts": "; ".join(str(f.term) for f in case.belief.facts if f.holds),
            "believed_violated": norm_names(case.belief.violations),
        }
        for case in cases
    )
