"""A run's report: one HTML file that needs nothing else. Its tables decide what it shows."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd
from matplotlib.figure import Figure

from normas.experiments.runs.run import Run
from normas.society.incidents import Incident, norm_names
from normas.society.institution import Institution
from normas.society.sanctioning import Authority
from normas.views.plots import (
    NOT_UPHELD,
    TOO_FEW,
    compliance_figure,
    mark_changes,
    sanctions_figure,
    series_figure,
)
from normas.views.report_pages import figure_url, templates
from normas.views.space import SANCTIONED, colourings, space_figure, space_of

_SEARCHED_EVENTS = 20_000
_TRACED = {
    "sanctioned": ("A just sanction", 3),
    "wrongful": ("A wrongful sanction", 2),
    "missed: misread": ("A violation that witnesses did not see as one", 1),
    "missed: tolerated": ("A violation that witnesses let pass", 1),
    TOO_FEW: ("Too few accusers", 1),
    NOT_UPHELD: ("An accusation that was not upheld", 1),
    "missed: unseen": ("A violation that nobody saw", 1),
    "undetermined": ("The reader could not tell", 1),
}


def render_report(
    run: Run, tables: Mapping[str, pd.DataFrame], manifest: dict[str, Any], folder: Path
) -> str:
    """The report's HTML."""
    curves, scenes = run.curves(), tables.get("scenes", pd.DataFrame())
    has_scenes = {"violated", "believed_violated"} <= set(scenes)
    page = templates().get_template("run.html")
    return page.render(
        manifest=manifest,
        folder=folder,
        conclusion=run.conclusion(),
        tiles=run.tiles(),
        series=None if curves.empty else figure_url(measures_figure(run, curves)),
        meanings={name: text for name in curves if (text := run.meaning(str(name)))},
        not_drawn=run.not_drawn(),
        spaces=list(map(figure_url, _spaces(run))),
        misread=scenes.violated != scenes.believed_violated if has_scenes else None,
        institutions={name: _section(run, law) for name, law in run.institutions.items()},
        files=run.files(),
    )


def measures_figure(run: Run, curves: pd.DataFrame, width: float = 7.5) -> Figure:
    """The curves, with a mark at each change of the norms."""
    figure = series_figure(curves, width)
    if curves.index.name == "step":
        for law in run.institutions.values():
            steps = [run.model_step(law, change.step) for change in law.history]
            mark_changes(figure, [step for step in steps if step <= run.steps])
    return figure


def _spaces(run: Run) -> list[Figure]:
    """Mesa draws its spaces only with the libraries of the app."""
    space = space_of(run)
    if space is None or not (isinstance(space, nx.Graph) or find_spec("solara")):
        return []
    first = [each for each in colourings(run) if each != SANCTIONED][:1]
    return [space_figure(run, each) for each in getattr(run.model, "portrayed", ()) or first]


def _section(run: Run, law: Institution) -> dict[str, Any]:
    ledger, figures = law.ledger, {}
    if len(ledger):
        results = pd.DataFrame({"step": list(ledger.steps), "result": ledger.results()})
        results.loc[ledger.accused_in_vain(), "result"] = _in_vain(law)
        figures["sanctions"] = sanctions_figure(results)
        if len(compliance := run.compliance(law)):
            figures["compliance"] = compliance_figure(compliance)
    for figure in figures.values():
        mark_changes(figure, [each.step for each in law.history if each.step <= ledger.steps[-1]])
    return {
        "law": law,
        "figures": {name: figure_url(figure) for name, figure in figures.items()},
        "cards": [incident_card(*each, law) for each in _traced(law)],
    }


def _in_vain(law: Institution) -> str:
    sanctioning = law.sanctioning
    return (
        NOT_UPHELD if isinstance(sanctioning, Authority) and sanctioning.reports <= 1 else TOO_FEW
    )


def result_of(incident: Incident, law: Institution) -> str:
    """As `Incident.result`, which calls it tolerated even if some witnesses accused."""
    is_accused = any(testimony.accused for testimony in incident.testimonies)
    return (
        _in_vain(law) if incident.result == "missed: tolerated" and is_accused else incident.result
    )


def incident_card(title: str, incident: Incident, law: Institution) -> str:
    """An incident traced from scene to belief to rule, as HTML."""
    page, scale = templates().get_template("incident.html"), law.ledger.scale_at(incident.step)
    return page.render(title=title, incident=incident, name=law.name_of, scale=scale)


def _traced(law: Institution) -> list[tuple[str, Incident]]:
    """The latest incidents of each kind, under different norms, and one with a rebuke."""
    recent = [law.ledger[event] for event in range(len(law.ledger))[-_SEARCHED_EVENTS:]]
    latest: dict[str, dict[str, Incident]] = {}
    for each in recent:
        own = latest.setdefault(result_of(each, law), {})
        own[norm_names(each.violations or each.sanctioned)] = each
    traced = [
        (title, incident)
        for result, (title, count) in _TRACED.items()
        for incident in list(latest.get(result, {}).values())[:count]
    ]
    rebuked = [each for each in recent if each.rebukes and each.violations]
    return traced + [("A silent witness is sanctioned", each) for each in rebuked[-1:]]
