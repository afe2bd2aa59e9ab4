"""The page on which any Mesa model runs live."""

import threading
from collections.abc import Callable
from typing import Any

import solara
from mesa.visualization.utils import update_counter

from normas.errors import NormasError
from normas.experiments.runs.making import Setting
from normas.storage.tables import setting_text
from normas.views.app.controls import Controls
from normas.views.app.incidents import Incidents
from normas.views.app.jobs import Waiting, use_job
from normas.views.app.live import LiveRun
from normas.views.app.maker import READER
from normas.views.app.widgets import failure, or_error, preformatted, rendered
from normas.views.app.workbench import Draft, Tab, Workbench
from normas.views.report_pages import templates
from normas.views.space import colourings, space_of

_READING = "Reading the scenes. A model's first time takes minutes; the oracle needs none."
_ALL_NORMS = "All norms"


@solara.component
def Society(tab: Tab, rules: Draft | None) -> None:
    """The controls, beside what the model has measured. `rules` take the place of its own."""
    workbench, maker = Workbench.current, Workbench.current.maker
    resets, set_resets = solara.use_state(0)
    chosen, set_chosen = solara.use_state(tab.chosen)
    stride = solara.use_reactive(1)

    def make(stop: threading.Event) -> LiveRun:
        if tab.live and not resets and tab.rules == rules:  # the page was reloaded
            return tab.live
        settings, norms = tab.chosen, rules.load() if rules else None
        if not maker.asks(settings):
            return maker.make(settings, norms)
        return workbench.desk.when_free(lambda: maker.make(settings, norms), stop)

    def reset() -> None:
        set_resets(resets + 1)

    def change(name: str, value: Any) -> None:
        tab.chosen = {**tab.chosen, name: value}
        if live and name in maker.adjustable:
            live.adjust(name, value)
        set_chosen(tab.chosen)
        if name == READER and not live:
            reset()

    making = use_job(make, [resets, rules], at_once=True)
    live = making.result if isinstance(making.result, LiveRun) else None
    if live:
        tab.live, tab.rules = live, rules
    with solara.Row(style="align-items: center; flex-wrap: wrap"):
        under = f", under {rules.name}{' (edited)' if rules.is_edited else ''}" if rules else ""
        solara.Text(f"{maker.name}{under}", classes=["heading"])
        if len(maker.readers) > 1:
            solara.Text(_marked("Witnesses see by", READER, chosen, live))
            solara.ToggleButtonsSingle(
                chosen[READER],
                maker.readers,
                on_value=lambda name: change(READER, name),
                dense=True,
            )
    with solara.Div(classes=["society"]):
        with solara.Card(margin=0, elevation=1), solara.Column(gap="0"):
            if live:
                Controls(live, tab, stride.value, reset).key(str(id(live)))
            else:
                solara.Button("Reset", reset, color="primary")
            solara.SliderInt(f"Steps a frame: {stride.value}", stride, min=1, max=20)
            for heading, settings in maker.sections().items():
                solara.Text(heading, classes=["heading"])
                for each in settings:
                    label = _marked(each.label, each.name, chosen, live)
                    _Control(each, label, chosen[each.name], change).key(each.name)
        with solara.Column():
            if live:
                _Live(live, tuple(live.notices)).key(str(id(live)))
            elif making.is_running:
                Waiting(_READING if maker.asks(chosen) else "Making the model.", making.stop)
            else:
                failure(making.result or "Stopped. Press Reset to go on.")


def _marked(label: str, name: str, chosen: dict[str, Any], live: LiveRun | None) -> str:
    """A choice that the run does not have yet says what the run has."""
    if live is None or live.settings[name] == chosen[name]:
        return label
    return f"{label} (after Reset; now {setting_text(live.settings[name]) or 'the default'})"


@solara.component
def _Control(setting: Setting, label: str, value: Any, change: Callable[[str, Any], None]) -> None:
    """A slider goes over a list of stops, since one over numbers would round them."""
    name, first = setting.name, solara.use_memo(lambda: value, [])
    if isinstance(setting.default, bool):
        solara.Checkbox(label=label, value=value, on_value=lambda on: change(name, on))
    elif setting.choices:
        choices = {setting_text(each): each for each in setting.choices}
        solara.Select(
            label, [*choices], setting_text(value), lambda text: change(name, choices[text])
        )
    elif scale := Workbench.current.maker.sliders.get(name):
        low, high, step = scale
        usual = (round(low + n * step, 6) for n in range(round((high - low) / step) + 1))
        stops = sorted({first, value, *usual})
        solara.SliderInt(
            f"{label}: {value:g}",
            stops.index(value),
            max=len(stops) - 1,
            thumb_label=False,
            on_value=lambda place: change(name, stops[place]),
        )
    else:
        solara.InputText(label, value, lambda text: change(name, text), continuous_update=True)


@solara.component
def _Live(live: LiveRun, notices: tuple[str, ...]) -> None:
    update_counter.get()
    with live.lock:
        laws, ways = live.run.institutions, colourings(live.run)
        in_force = {name: [n.text for n in law.in_force.values()] for name, law in laws.items()}
        norms = [norm for law in laws.values() for norm in law.norms.compiled.breachable]
    norm, colouring = solara.use_reactive(_ALL_NORMS), solara.use_reactive(ways[0])
    chosen = None if norm.value == _ALL_NORMS else norm.value
    with solara.Column(gap="0"):
        for notice in notices:
            solara.Warning(children=[preformatted(notice)], dense=True)
        if live.error:
            failure(live.error)
    frame = or_error(lambda: live.frame(chosen, colouring.value))
    if isinstance(frame, NormasError):
        failure(frame)
        return
    rendered(templates().get_template("tiles.html").render(tiles=frame.tiles))
    with solara.Row():
        if norms:
            solara.Select("Norm", value=norm, values=[_ALL_NORMS, *dict.fromkeys(norms)])
        if space_of(live.run) is not None:
            solara.Select("Colour agents by", value=colouring, values=ways)
    with solara.Div(classes=["plots"]):
        for figure in frame.figures:
            solara.FigureMatplotlib(figure, format="png")
    with solara.Column(gap="0"):
        for note in frame.notes:
            solara.Text(note, classes=["muted"])
    for name, law in laws.items():
        of = f" ({name})" if len(laws) > 1 else ""
        solara.Text(f"Violations and sanctions{of}", classes=["heading"])
        if law.keep_incidents:
            Incidents(live, law, chosen).key(name)
        else:
            solara.Text("The incidents are not kept, since keep_incidents is False.")
        solara.Text(f"The norms in force{of}", classes=["heading"])
        preformatted("\n".join(in_force[name]))
