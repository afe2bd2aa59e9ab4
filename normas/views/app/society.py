"""The page on which a town runs live."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import solara
from mesa.visualization.utils import update_counter

from normas.models.town import Town
from normas.models.town.parameters import TownParameters
from normas.models.town.warnings import idle_clauses, idle_settings
from normas.perception.oracles import is_noisy
from normas.views.app.controls import Controls
from normas.views.app.incidents import Incidents
from normas.views.app.jobs import Waiting, use_job
from normas.views.app.live_town import LiveTown
from normas.views.app.widgets import (
    failure,
    preformatted,
    this_visit,
    tiles,
    use_kept,
)
from normas.views.app.workbench import Draft, Workbench
from normas.views.plots import compliance_figure, live_figure, network_figure

_DEFAULTS = {"residents": 100, "steps": 2_000}
_READING = "Reading the scenes. A model's first time takes minutes; the oracle needs none."
_ALL_NORMS = "All norms"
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


@dataclass
class _Run:
    """A town, with what it was made from and the settings for its next reset."""

    source: tuple[Draft, str]
    scenes: dict[str, Any]
    settings: dict[str, Any]
    town: LiveTown


@solara.component
def Society(draft: Draft) -> None:
    """Read the scenes in the background, and then show the town."""
    workbench, kept = Workbench.current, this_visit().kept
    model = workbench.perceiver.name.partition(" (")[0]
    reader = use_kept("reader", model)
    given = {**_DEFAULTS, **workbench.parameters}

    source = draft, reader.value

    def read() -> _Run:
        before = kept.get("run")
        if isinstance(before, _Run) and before.source == source:
            return before
        first = {**dict(TownParameters.checked(given)), "seed": workbench.seed}
        settings = before.settings if before else first
        # A noisy oracle stays a name, so that each seed draws errors of its own.
        own = workbench.model if is_noisy(workbench.model) else workbench.perceiver
        perceiver = own if source[1] == model else "oracle"
        prepared = Town.prepare({**given, "norms": draft.load(), "perceiver": perceiver}, {})
        scenes = {name: prepared[name] for name in ("norms", "perceiver")}
        return _Run(source, scenes, settings, LiveTown(**settings, **scenes))

    def read_when_free(stop: threading.Event) -> _Run:
        return read() if source[1] == "oracle" else workbench.desk.when_free(read, stop)

    reading = use_job(read_when_free, source, at_once=True)
    with solara.Row(style="align-items: center; flex-wrap: wrap"):
        solara.Text(f"The town, under {draft.name}{' (edited)' * draft.is_edited}.")
        solara.Text("Witnesses see by")
        solara.ToggleButtonsSingle(reader, values=[*dict.fromkeys([model, "oracle"])], dense=True)
    if reading.is_running:
        Waiting(_READING, reading.stop)
    elif isinstance(reading.result, _Run):
        kept["run"] = reading.result
        _Running(reading.result).key(str(id(reading.result)))
    else:
        if reading.result:
            failure(reading.result)
        solara.Button("Read the scenes", on_click=reading.start, color="primary")


@solara.component
def _Running(run: _Run) -> None:
    town, set_town = solara.use_state(run.town)
    settings, set_settings = solara.use_state(run.settings)
    stride, norm = solara.use_reactive(1), solara.use_reactive(_ALL_NORMS)
    parameters, norms = town.model.parameters, town.model.norms
    about = parameters, norms, town.model.stories
    notice = town.model.readings.failure_notice()
    warnings = solara.use_memo(
        lambda: [*idle_settings(*about), *idle_clauses(*about)], [town, parameters]
    )

    def reset() -> None:
        run.town = LiveTown(**run.settings, **run.scenes)
        set_town(run.town)

    def change(name: str, value: Any) -> None:
        run.settings = {**run.settings, name: value}
        if name in _AT_ONCE:
            run.town.retune(name, value)
        set_settings(run.settings)

    chosen = None if norm.value == _ALL_NORMS else norm.value
    with solara.Div(classes=["society"]):
        with solara.Card(margin=0, elevation=1), solara.Column(gap="0"):
            Controls(town, stride.value, reset).key(str(id(town)))
            solara.SliderInt(f"Steps a frame: {stride.value}", stride, min=1, max=20)
            for heading, controls in (("At once", _AT_ONCE), ("At the next reset", _AT_RESET)):
                solara.Text(heading, classes=["heading"])
                for name, (label, *scale) in controls.items():
                    _Setting(name, label, tuple(scale), settings[name], change)
            solara.Select("Norm", value=norm, values=[_ALL_NORMS, *norms.compiled.breachable])
        with solara.Column():
            with solara.Column(gap="0"):
                for warning in filter(None, [notice, *warnings]):
                    solara.Warning(children=[preformatted(warning)], dense=True)
            _Figures(town, chosen)
            Incidents(town, chosen).key(str(id(town)))


@solara.component
def _Setting(
    name: str, label: str, scale: tuple[Any, ...], value: Any, change: Callable[[str, Any], None]
) -> None:
    """A checkbox, or a slider over a list of stops, since one over numbers would round them."""
    first = solara.use_memo(lambda: value, [])
    if not scale:
        solara.Checkbox(label=label, value=value, on_value=lambda on: change(name, on))
        return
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


@solara.component
def _Figures(town: LiveTown, norm: str | None) -> None:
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
    if town.error:
        failure(town.error)
    tiles(figures)
    by_norm = frame.by_norm if norm is None else frame.by_norm[frame.by_norm.norm == norm]
    with solara.Div(classes=["plots"]):
        solara.FigureMatplotlib(live_figure(frame.series, frame.changes), format="png")
        solara.FigureMatplotlib(compliance_figure(by_norm), format="png")
        with solara.Column(gap="0"):
            network = network_figure(town.model.graph, frame.residents, frame.just_sanctioned)
            solara.FigureMatplotlib(network, format="png")
            solara.Text("A red ring: sanctioned in this step.", classes=["muted"])
        with solara.Column(gap="0"):
            for step, values in frame.changes.items():
                said = ", ".join(f"{name}={value}" for name, value in values.items())
                solara.Text(f"After step {step}: {said}", classes=["muted"])
