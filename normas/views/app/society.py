"""The page on which a town runs live."""

from collections.abc import Mapping
from typing import Any

import solara
import solara.lab
from mesa.visualization import Slider
from mesa.visualization.solara_viz import UserInputs
from mesa.visualization.utils import update_counter

from normas.errors import NormasError
from normas.models.town.parameters import TownParameters
from normas.views.app.controls import Controls
from normas.views.app.incidents import Incidents
from normas.views.app.live_town import LiveTown
from normas.views.app.widgets import Waiting, failure, or_error
from normas.views.app.workbench import Draft, Workbench
from normas.views.plots import live_figure, network_figure

_DEFAULTS = {"residents": 100, "steps": 2_000}
# Each has a label, and a slider's lowest value, highest value and step.
_AT_ONCE: dict[str, tuple[Any, ...]] = {
    "enforcement": ("Witnesses may sanction",),
    "metanorms": ("Silence is sanctioned too",),
    "temptation": ("Temptation", 0.0, 8.0, 0.25),
    "sanction_scale": ("Sanction's weight", 0.0, 4.0, 0.1),
    "sanction_cost": ("Cost to sanction", 0.0, 2.0, 0.05),
    "witnesses": ("Witnesses", 0, 8, 1),
    "miss": ("Misses", 0.0, 1.0, 0.05),
    "false_alarm": ("False alarms", 0.0, 1.0, 0.05),
}
_AT_RESET: dict[str, tuple[Any, ...]] = {
    "residents": ("Residents", 10, 400, 10),
    "neighbours": ("Neighbours", 2, 12, 2),
    "rewiring": ("Rewiring", 0.0, 1.0, 0.05),
    "seed": ("Seed", 0, 50, 1),
}


@solara.component
def Society(draft: Draft) -> None:
    """Read the scenes in the background, and then show the town."""
    workbench = Workbench.current
    model = workbench.perceiver.name.partition(" (")[0]
    reader = solara.use_reactive(model)
    given = {**_DEFAULTS, **workbench.parameters}
    settings = solara.use_reactive({**dict(TownParameters.checked(given)), "seed": workbench.seed})

    def read() -> dict[str, Any]:
        perceiver = workbench.perceiver if reader.value == model else "oracle"
        prepared = LiveTown.prepare({**given, "norms": draft.load(), "perceiver": perceiver}, {})
        scenes = {name: prepared[name] for name in ("norms", "perceiver")}
        return {"scenes": scenes, "first": LiveTown(**settings.peek(), **scenes)}

    reading = solara.lab.use_task(
        lambda: or_error(read), dependencies=[draft, reader.value], prefer_threaded=True
    )
    with solara.Row(style="align-items: center; flex-wrap: wrap"):
        solara.Text(f"The town, under {draft.name}. Witnesses see by")
        solara.ToggleButtonsSingle(reader, values=[*dict.fromkeys([model, "oracle"])], dense=True)
    if not reading.finished:
        Waiting("Reading the scenes. A model's first time takes minutes; the oracle needs none.")
    elif isinstance(reading.value, NormasError):
        failure(reading.value)
    else:
        _Running(settings=settings, **reading.value).key(str(id(reading.value)))


@solara.component
def _Running(
    first: LiveTown, scenes: dict[str, Any], settings: "solara.Reactive[dict[str, Any]]"
) -> None:
    town, stride = solara.use_reactive(first), solara.use_reactive(1)

    def reset() -> None:
        town.value = LiveTown(**settings.value, **scenes)

    def change(name: str, value: Any) -> None:
        settings.value = {**settings.value, name: value}
        if name in _AT_ONCE:
            town.value.retune(name, value)

    with solara.Div(classes=["society"]):
        with solara.Card(margin=0, elevation=1), solara.Column(gap="0"):
            Controls(town.value, stride.value, reset).key(str(id(town.value)))
            solara.SliderInt(f"Steps a frame: {stride.value}", stride, min=1, max=20)
            solara.Text("At once", classes=["heading"])
            UserInputs(_inputs(_AT_ONCE, settings.value), on_change=change)
            solara.Text("At the next reset", classes=["heading"])
            UserInputs(_inputs(_AT_RESET, settings.value), on_change=change)
        with solara.Column():
            _Figures(town.value)
            Incidents(town.value).key(str(id(town.value)))


def _inputs(controls: Mapping[str, tuple[Any, ...]], values: Mapping[str, Any]) -> dict[str, Any]:
    inputs: dict[str, Any] = {}
    for name, (label, *scale) in controls.items():
        value = values[name]
        if scale:  # a value from --set may lie outside the usual range
            low, high, step = scale
            inputs[name] = Slider(
                f"{label}: {value:g}", value, min(low, value), max(high, value), step
            )
        else:
            inputs[name] = {"type": "Checkbox", "label": label, "value": value}
    return inputs


@solara.component
def _Figures(town: LiveTown) -> None:
    update_counter.get()
    frame = town.frame()
    compliance = frame.series.compliance.iloc[-1]
    figures = {
        "step": f"{len(frame.series) - 1:,}",
        "compliance": f"{compliance:.0%}" if compliance == compliance else "-",
        "acts sanctioned": f"{frame.totals['sanctions']:,}",
        "wrongful sanctions": f"{frame.totals['wrongful_sanctions']:,}",
        "violations let off": f"{frame.totals['missed_sanctions']:,}",
    }
    with solara.Div(classes=["figures"]):
        for name, figure in figures.items():
            solara.Div([solara.v.Html(tag="b", children=[figure]), name])
    with solara.Div(classes=["plots"]):
        solara.FigureMatplotlib(live_figure(frame.series, frame.changes), format="png")
        with solara.Column(gap="0"):
            network = network_figure(town.graph, frame.residents, frame.just_sanctioned)
            solara.FigureMatplotlib(network, format="png")
            solara.Text("A red ring: sanctioned in this step.", classes=["muted"])
