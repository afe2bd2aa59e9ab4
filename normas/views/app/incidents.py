"""Find any sanction of a live model, and trace it from story to facts to rule."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

import solara
from mesa.visualization.utils import update_counter

from normas.views.app.live_town import KINDS, LiveTown, concerned
from normas.views.app.widgets import rendered
from normas.views.report import incident_card

_ROWS = 8
_EVERYONE = "Everyone"


@solara.component
def IncidentList(
    events: Sequence[int], title: Callable[[int], str], card: Callable[[int], str]
) -> None:
    """A list, latest first, beside the reasons for the one that is chosen.

    The list stands still under the pointer, so that a row can be clicked while the model plays.
    """
    page, set_page = solara.use_state(1)
    (chosen, trace), choose = solara.use_state((-1, ""))
    latest, hold = solara.use_state(None)
    listed = (events if latest is None else events[: bisect_right(events, latest)])[::-1]
    with solara.Div(classes=["incidents"]):
        with solara.Div(classes=["rows"]) as rows:
            for place, event in enumerate(listed[(page - 1) * _ROWS :][:_ROWS]):
                solara.Button(
                    title(event),
                    on_click=lambda event=event: choose((event, card(event))),
                    text=event != chosen,
                    classes=["incident"],
                ).key(str(place))  # a click on a button that has been replaced would be lost
            if len(listed) > _ROWS:
                pages = ceil(len(listed) / _ROWS)
                solara.v.Pagination(
                    v_model=page, on_v_model=set_page, length=pages, total_visible=7
                )
        if trace:
            rendered(trace)
        else:
            hint = "Choose one to see its reasons." if events else "There are none yet."
            solara.Text(hint, classes=["muted", "heading"])

    def stand_still(*_: Any) -> None:
        hold(events[-1] if events else None)

    solara.v.use_event(rows, "mouseenter", stand_still)
    solara.v.use_event(rows, "mouseleave", lambda *_: hold(None))


@solara.component
def Incidents(town: LiveTown, norm: str | None) -> None:
    """A town's incidents of one kind, under one norm or all."""
    update_counter.get()
    kind, set_kind = solara.use_state(next(iter(KINDS)))
    resident, set_resident = solara.use_state(_EVERYONE)

    def title(event: int) -> str:
        incident = town.incident(event)
        whom, norms = concerned(incident, kind)
        result = "stayed silent" if "rebuked" in KINDS[kind] else incident.result
        who = ", ".join(map(str, whom))
        return f"Step {incident.step}, resident {who}: {' '.join(norms)} ({result})"

    def card(event: int) -> str:
        incident, institution = town.incident(event), town.model.institution
        return incident_card(title(event), incident, institution, town.scales[incident.step])

    with solara.Row():
        solara.Select("Show", values=list(KINDS), value=kind, on_value=set_kind)
        everyone = [_EVERYONE, *map(str, range(len(town.model.residents)))]
        solara.Select("Resident", values=everyone, value=resident, on_value=set_resident)
    events = town.events(kind, None if resident == _EVERYONE else int(resident), norm)
    IncidentList(events, title, card).key(f"{kind} {resident} {norm}")
