"""The page on which any Mesa model runs live."""

from collections.abc import Callable

import solara
import solara.lab
from mesa.visualization.utils import update_counter

from normas.errors import NormasError
from normas.experiments.manifest import headline
from normas.society.incidents import norm_names
from normas.views.app.controls import Controls
from normas.views.app.incidents import IncidentList
from normas.views.app.jobs import Waiting
from normas.views.app.live_model import LiveModel
from normas.views.app.widgets import failure, or_error, preformatted, tiles, use_kept
from normas.views.app.workbench import ModelMaker, Workbench
from normas.views.report import incident_card

_TILES = 8


@solara.component
def AnyModel(maker: ModelMaker) -> None:
    """A field for each parameter, beside what the model has measured and its incidents."""
    first = {**maker.settings, "seed": str(Workbench.current.seed)}
    settings, kept = use_kept("settings", first), use_kept("model", None)
    resets, set_resets = solara.use_state(0)
    stride = solara.use_reactive(1)

    def make() -> LiveModel:
        if resets or kept.peek() is None:
            typed = {name: text for name, text in settings.peek().items() if text.strip()}
            if not (seed := typed.pop("seed", "").strip()).isdecimal():
                raise NormasError(f"a seed is a whole number from 0, not {seed!r}")
            kept.set(LiveModel(maker.make(typed, int(seed))))
        return kept.peek()  # type: ignore[no-any-return]

    def setter(name: str) -> Callable[[str], None]:
        return lambda text: settings.set({**settings.value, name: text})

    making = solara.lab.use_task(
        lambda: or_error(make), dependencies=[resets], prefer_threaded=True
    )
    live = making.value if making.finished and isinstance(making.value, LiveModel) else None
    solara.Text(maker.name, classes=["heading"])
    with solara.Div(classes=["society"]):
        with solara.Card(margin=0, elevation=1), solara.Column(gap="0"):
            if live:
                Controls(live, stride.value, lambda: set_resets(resets + 1)).key(str(id(live)))
            else:
                solara.Button("Reset", lambda: set_resets(resets + 1), color="primary")
            solara.SliderInt(f"Steps a frame: {stride.value}", stride, min=1, max=20)
            solara.Text("At the next reset", classes=["heading"])
            for name, text in settings.value.items():
                solara.InputText(name, text, on_value=setter(name), continuous_update=True)
        with solara.Column():
            if live:
                _Live(live).key(str(id(live)))
            elif making.finished:
                failure(making.value)
            else:
                Waiting("Making the model.")


@solara.component
def _Live(live: LiveModel) -> None:
    update_counter.get()
    institution = live.institution
    with live.lock:
        steps, events = live.model.steps, list(live.notable)
        shown = list(headline(live.model).items())[:_TILES] if steps and not live.error else []
        figures = live.figures() if steps else []
        in_force = [norm.text for norm in institution.in_force.values()] if institution else []

    def title(event: int) -> str:
        assert institution
        each = live.incident(event)
        norms, who = norm_names(each.sanctioned or each.violations), institution.name_of(each.actor)
        return f"Step {each.step}, agent {who}: {norms} ({each.result})"

    def card(event: int) -> str:
        assert institution
        return incident_card(title(event), live.incident(event), institution, 1)

    if live.error:
        failure(live.error)
    tiles({"step": f"{steps:,}", **dict(shown)})
    with solara.Div(classes=["plots"]):
        for figure in figures:
            solara.FigureMatplotlib(figure, format="png")
    if institution:
        solara.Text("Violations and sanctions", classes=["heading"])
        IncidentList(events, title, card)
        solara.Text("The norms in force", classes=["heading"])
        preformatted("\n".join(in_force))
