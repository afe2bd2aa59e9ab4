"""What both pages use."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

import solara

from normas.errors import NormasError
from normas.views.app.workbench import Workbench

T = TypeVar("T")
_SECONDS_BETWEEN_COUNTS = 1


def or_error(work: Callable[[], T]) -> T | NormasError:
    """The result, or the error that a page should show in its place."""
    try:
        return work()
    except NormasError as error:
        return error


def failure(error: BaseException) -> Any:
    """An error's message, as text."""
    return solara.Error(children=[solara.Text(str(error), style="white-space: pre-wrap")])


def rendered(markup: str) -> Any:
    """HTML from normas's own templates, which escape all text."""
    return solara.HTML(unsafe_innerHTML=markup)


@solara.component
def Waiting(message: str) -> None:
    """A bar, with a count of what the model has answered meanwhile."""
    usage = Workbench.current.perceiver.usage
    before = solara.use_memo(lambda: usage.calls, [])
    answered, set_answered = solara.use_state(0)

    def count(cancel: threading.Event) -> None:
        while not cancel.wait(_SECONDS_BETWEEN_COUNTS):
            set_answered(usage.calls - before)

    solara.use_thread(count, [], intrusive_cancel=False)
    solara.ProgressLinear(True)
    solara.Text(message + (f" {answered:,} questions answered." if answered else ""))
