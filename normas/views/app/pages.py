"""The two pages, as Solara finds them. Both stay alive, so a look at one disturbs neither."""

from pathlib import Path
from typing import Any

import solara

from normas.views.app.any_model import AnyModel
from normas.views.app.playground import Playground
from normas.views.app.society import Society
from normas.views.app.widgets import this_visit
from normas.views.app.workbench import Workbench

_HERE = Path(__file__).parent
_STYLES = "".join(
    path.read_text(encoding="utf-8")
    for path in (_HERE.parent / "templates/shared.css", _HERE / "app.css")
)


@solara.component
def Layout(children: Any = ()) -> None:
    """A bar with the pages' names, and the page that the address names."""
    workbench, router = Workbench.current, solara.use_router()
    visit = this_visit()
    opened = solara.use_memo(
        lambda: visit.edits.get(visit.chosen) or workbench.on_disk(visit.chosen), []
    )
    draft = solara.use_reactive(opened)
    # The town's scenes are not read until someone looks at it.
    enacted, enact = solara.use_state(None)
    in_playground = router.path.strip("/") == "playground"
    if enacted is None and not in_playground:
        enact(visit.enacted if visit.enacted.is_edited else workbench.on_disk(visit.enacted.name))

    def run_town() -> None:
        visit.enacted = draft.value
        enact(draft.value)
        router.push("/")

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
        if workbench.maker:
            AnyModel(workbench.maker)
        elif enacted is not None:
            Society(enacted)
    with solara.Div(classes=["page", *["hidden"] * (not in_playground)]):
        Playground(draft, None if workbench.maker else run_town)


@solara.component
def _Nothing() -> None:
    """The layout holds both pages."""


routes = [
    solara.Route("/", label="Society", component=_Nothing, layout=Layout),
    solara.Route("playground", label="Playground", component=_Nothing),
]
