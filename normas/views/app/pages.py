"""The two pages, as Solara finds them. Both stay alive, so a look at one disturbs neither."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import solara

from normas.views.app.playground import Playground
from normas.views.app.society import Society
from normas.views.app.widgets import this_visit
from normas.views.app.workbench import Workbench

_HERE = Path(__file__).parent
_STYLES = "".join(
    path.read_text(encoding="utf-8")
    for path in (_HERE.parent / "templates/shared.css", _HERE / "app.css")
)


@solara.component_vue("tab_name.vue")
def _TabName(event_named: Callable[[str], None]) -> None:
    """Tells the server which of the browser's tabs this is."""


@solara.component
def Layout(children: Any = ()) -> None:
    """A bar with the pages' names, and the page that the address names."""
    workbench, router = Workbench.current, solara.use_router()
    visit = this_visit()
    opened = solara.use_memo(
        lambda: visit.edits.get(visit.chosen) or workbench.on_disk(visit.chosen), []
    )
    draft = solara.use_reactive(opened)
    tab, set_tab = solara.use_state(None)
    enacted, enact = solara.use_state(None)
    in_playground = router.path.strip("/") == "playground"
    # The model is not made, and no scene is read, until someone looks at it.
    was_seen = solara.use_ref(False)
    was_seen.current = was_seen.current or not in_playground

    def open_tab(name: str) -> None:
        found = workbench.tab(f"{solara.get_session_id()} {name:.100}")
        found.page = solara.get_kernel_id()
        enact(found.enacted)
        set_tab(found)

    def run_model() -> None:
        tab.enacted = draft.value
        enact(draft.value)
        router.push("/")

    _TabName(event_named=open_tab)
    solara.Title("normas")
    solara.Style(_STYLES)
    with solara.Div(classes=["bar"]):
        solara.Text("normas", classes=["name"])
        for route, current in zip(routes, (not in_playground, in_playground), strict=True):
            solara.Button(
                route.label,
                on_click=lambda route=route: router.push("/" + route.path.strip("/")),
                text=True,
                classes=["current"] * current,
            )
    with solara.Div(classes=["page", *["hidden"] * in_playground]):
        if tab and was_seen.current:
            Society(tab, enacted)
    with solara.Div(classes=["page", *["hidden"] * (not in_playground)]):
        Playground(draft, run_model if workbench.maker.takes_norms and tab else None)


@solara.component
def _Nothing() -> None:
    """The layout holds both pages."""


routes = [
    solara.Route("/", label="Society", component=_Nothing, layout=Layout),
    solara.Route("playground", label="Playground", component=_Nothing),
]
