"""Find any sanction of a live town, and trace it from story to facts to rule."""

from math import ceil

import solara
from mesa.visualization.utils import update_counter

from normas.society.incidents import Incident, norm_names
from normas.views.app.live_town import KINDS, LiveTown
from normas.views.app.widgets import rendered
from normas.views.report import incident_card

_ROWS = 8
_EVERYONE = "Everyone"


@solara.component
def Incidents(town: LiveTown) -> None:
    """A list, latest first, beside the reasons for the one that is chosen."""
    update_counter.get()
    kind, set_kind = solara.use_state(next(iter(KINDS)))
    resident, set_resident = solara.use_state(_EVERYONE)
    page, set_page = solara.use_state(1)
    chosen, choose = solara.use_state(-1)
    solara.use_effect(lambda: set_page(1), [kind, resident])
    trace = solara.use_memo(lambda: _trace(town, chosen) if chosen >= 0 else "", [chosen])
    events = town.events(kind, None if resident == _EVERYONE else int(resident))[::-1]
    with solara.Div(classes=["incidents"]):
        with solara.Column(gap="0"):
            with solara.Row():
                solara.Select("Show", values=list(KINDS), value=kind, on_value=set_kind)
                everyone = [_EVERYONE, *map(str, range(len(town.residents)))]
                solara.Select("Resident", values=everyone, value=resident, on_value=set_resident)
            for event in events[(page - 1) * _ROWS :][:_ROWS]:
                solara.Button(
                    _title(town.incident(event)[0]),
                    on_click=lambda event=event: choose(event),
                    text=event != chosen,
                    classes=["incident"],
                ).key(str(event))
            if len(events) > _ROWS:
                pages = ceil(len(events) / _ROWS)
                solara.v.Pagination(
                    v_model=page, on_v_model=set_page, length=pages, total_visible=7
                )
        if trace:
            rendered(trace)
        else:
            hint = "Choose one to see its reasons." if events else "There are none yet."
            solara.Text(hint, classes=["muted", "heading"])


def _title(incident: Incident) -> str:
    norms = norm_names(incident.sanctioned or incident.violations)
    return f"Step {incident.step}, resident {incident.actor.node}: {norms} ({incident.result})"


def _trace(town: LiveTown, event: int) -> str:
    incident, scale = town.incident(event)
    return incident_card(_title(incident), incident, town.institution, scale)
