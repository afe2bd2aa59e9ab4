"""A run's report: one HTML file that needs nothing else. Its tables decide what it shows."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from normas.experiments.manifest import headline, headline_spans
from normas.society.incidents import Incident, norm_names
from normas.society.institution import Institution, institution_of
from normas.society.ledger import Ledger
from normas.views.plots import (
    compliance_figure,
    mark_changes,
    network_figure,
    sanctions_figure,
    series_figure,
)
from normas.views.report_pages import figure_url, templates

_SEARCHED_EVENTS = 20_000
_TRACED = {
    "sanctioned": ("A just sanction", 3),
    "wrongful": ("A wrongful sanction", 2),
    "missed: misread": ("A violation that witnesses did not see as one", 1),
    "missed: tolerated": ("A violation that witnesses let pass", 1),
    "missed: unseen": ("A violation that nobody saw", 1),
}


def render_report(
    model: Any, tables: dict[str, pd.DataFrame], manifest: dict[str, Any], files: Mapping[str, str]
) -> str:
    """The report's HTML."""
    institution, figures, cards = institution_of(model), {}, None

    def has(table: str, *columns: str) -> bool:
        return table in tables and set(columns) <= set(tables[table])

    has_network = has("residents", "resident", "speaks_up") and hasattr(model, "graph")
    if has("series", "step") and not has_network:
        figures["series"] = series_figure(
            tables["series"].drop(columns="model_step", errors="ignore")
        )
    if has("compliance", "step", "norm", "acts", "kept"):
        figures["compliance"] = compliance_figure(tables["compliance"])
    if has("events", "step", "result"):
        figures["sanctions"] = sanctions_figure(tables["events"])
    changes = institution.history if institution else []
    last = max(institution.ledger.steps[-1:], default=0) if institution else 0
    for figure in figures.values():
        mark_changes(figure, [change.step for change in changes if change.step <= last])
    if has_network:
        figures["network"] = network_figure(model.graph, tables["residents"])
    if institution:
        scale = manifest["parameters"].get("sanction_scale", 1)
        cards = [incident_card(*each, institution, scale) for each in _traced(institution.ledger)]
    scenes = tables["scenes"] if has("scenes", "violated", "believed_violated") else None
    return (
        templates()
        .get_template("run.html")
        .render(
            manifest=manifest,
            headline=headline(model),
            spans=headline_spans(model),
            figures={name: figure_url(figure) for name, figure in figures.items() if figure.axes},
            misread=None if scenes is None else scenes.violated != scenes.believed_violated,
            cards=cards,
            changes=changes,
            penalties=institution.ledger.penalties if institution else {},
            files=files,
        )
    )


def incident_card(title: str, incident: Incident, institution: Institution, scale: float) -> str:
    """An incident traced from scene to belief to rule, as HTML. `scale` multiplies its penalty."""
    return (
        templates()
        .get_template("incident.html")
        .render(
            title=title,
            incident=incident,
            name=institution.name_of,
            scale=scale,
        )
    )


def _traced(ledger: Ledger) -> list[tuple[str, Incident]]:
    """The latest incidents of each kind, under different norms, and one with a rebuke."""
    traced = []
    recent = [ledger[event] for event in range(len(ledger))[-_SEARCHED_EVENTS:]]
    for result, (title, count) in _TRACED.items():
        latest = {
            norm_names(each.violations or each.sanctioned): each
            for each in recent
            if each.result == result
        }
        traced += [(title, incident) for incident in list(latest.values())[:count]]
    if rebuked := next(
        (each for each in reversed(recent) if each.rebukes and each.violations), None
    ):
        traced.append(("A silent witness is sanctioned", rebuked))
    return traced
