"""Reset, play and step a model.

Mesa's own controller steps on while a frame is being drawn, and Solara starts a frame again at
each step. Once a frame takes longer than a step, the page freezes.
"""

import threading
from collections.abc import Callable

import solara
from mesa.visualization.utils import force_update, update_counter
from solara.server.kernel_context import get_current_context

from normas.views.app.live import LiveRun
from normas.views.app.widgets import failure
from normas.views.app.workbench import Tab

_SECONDS_BETWEEN_FRAMES = 0.05


@solara.component
def Controls(model: LiveRun, tab: Tab, stride: int, on_reset: Callable[[], None]) -> None:
    """Each frame is `stride` steps on, and waits until the one before it is shown."""
    playing, set_playing = solara.use_state(False)
    shown, steps = solara.use_memo(threading.Event, []), solara.use_ref(stride)
    steps.current = stride
    solara.use_effect(shown.set, [update_counter.value])

    def advance() -> None:
        for _ in range(steps.current):
            if model.running:
                model.step()
        shown.clear()
        force_update()

    def play(cancel: threading.Event) -> None:
        while playing and model.running and not cancel.wait(_SECONDS_BETWEEN_FRAMES):
            if tab.page != get_current_context().id:  # the tab has been reloaded
                return
            # Solara holds this lock while it handles a click. A frame asked for meanwhile is left
            # to that thread, which may then draw frame after frame and never read another click.
            with get_current_context().lock:
                if shown.is_set() and not cancel.is_set():
                    advance()

    played = solara.use_thread(play, [playing], intrusive_cancel=False)
    with solara.Row(justify="space-between"):
        solara.Button("Reset", on_reset, color="primary")
        solara.Button(
            "❚❚" if playing and model.running else "▶",
            lambda: set_playing(not playing),
            color="primary",
            disabled=not model.running,
        )
        solara.Button("Step", advance, color="primary", disabled=playing or not model.running)
    if played.error:
        failure(played.error)
