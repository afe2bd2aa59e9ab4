"""A town's report: one HTML file that needs nothing else."""

from typing import Any

import pandas as pd

from normas.models.town import Town
from normas.society.ledger import Incident
from normas.views.pages import figure_url, templates
from normas.views.plots import compliance_figure, network_figure, sanctions_figure

_SEARCHED_EVENTS = 100_000
_TRACED = {
    "sanctioned": ("A just sanction", 3),
    "wrongful": ("A wrongful sanction", 2),
    "missed: misread": ("A violation that witnesses did not see as one", 1),
    "missed: tolerated": ("A violation that witnesses let pass", 1),
}


def render_report(town: Town, tables: dict[str, pd.DataFrame], manifest: dict[str, Any]) -> str:
    """The report's HTML."""
    return (
        templates()
        .get_template("town.html")
        .render(
            manifest=manifest,
            summary=manifest["summary"],
            compliance=figure_url(compliance_figure(tables["compliance"])),
            sanctions=figure_url(sanctions_figure(tables["events"])),
            network=figure_url(network_figure(town.graph, tables["residents"])),
            traces=_traces(town),
            silence=town.any_silence,
            scenes=len(town.cases),
            misread=int((tables["scenes"].violated != tables["scenes"].believed_violated).sum()),
        )
    )


def _traces(town: Town) -> list[tuple[str, Incident]]:
    """The latest events of each kind, on different occasions, and one with a meta-sanction."""
    traces = []
    recent = [town.ledger[event] for event in range(len(town.ledger))[-_SEARCHED_EVENTS:]]
    for result, (title, count) in _TRACED.items():
        latest = {entry.about.occasion: entry for entry in recent if entry.result == result}
        traces += [(title, entry) for entry in list(latest.values())[:count]]
    rebuked = (e for e in reversed(recent) if any(t.rebuked_by for t in e.testimonies))
    if entry := next((entry for entry in rebuked if entry.violations), None):
        traces.append(("A silent witness is sanctioned", entry))
    return traces
