"""Find any sanction of a live model, and trace it from story to facts to rule."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import islice
from math import ceil
from typing import Any

import solara
from mesa.visualization.utils import update_counter

from normas.society.institution import Institution
from normas.views.app.live import KINDS, Entry, LiveRun, concerned
from normas.views.app.widgets import rendered
from normas.views.report import incident_card, result_of

_ROWS, _LISTED_AGENTS = 8, 1_000
_EVERYONE = "Everyone"


@solara.component
def IncidentList(
    events: Sequence[Entry], title: Callable[[Entry], str], card: Callable[[Entry], str]
) -> None:
    """A list, latest first, beside the reasons for the one that is chosen.

    The list stands still under the pointer, so that a row can be clicked while the model plays.
    """
    page, set_page = solara.use_state(1)
    (chosen, trace), choose = solara.use_state((None, ""))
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
def Incidents(live: LiveRun, law: Institution, norm: str | None) -> None:
    """An institution's incidents of one kind, under one norm or all."""
    update_counter.get()
    kind, set_kind = solara.use_state(next(iter(KINDS)))
    agent, set_agent = solara.use_state(_EVERYONE)

    def title(entry: Entry) -> str:
        incident = live.incident(law, entry)
        agents, norms = concerned(incident, entry.is_silence)
        result = "stayed silent" if entry.is_silence else result_of(incident, law)
        who = ", ".join(sorted(str(law.name_of(each)) for each in agents))
        return f"Step {incident.step}, agent {who}: {' '.join(norms)} ({result})"

    def card(entry: Entry) -> str:
        return incident_card(title(entry), live.incident(law, entry), law)

    with live.lock:
        names = [str(law.name_of(each)) for each in islice(law.model.agents, _LISTED_AGENTS)]
    with solara.Row():
        solara.Select("Show", values=list(KINDS), value=kind, on_value=set_kind)
        solara.Select("Agent", values=[_EVERYONE, *names], value=agent, on_value=set_agent)
    entries = live.entries(law, kind, None if agent == _EVERYONE else agent, norm)
    IncidentList(entries, title, card).key(f"{kind} {agent} {norm}")
