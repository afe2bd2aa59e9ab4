"""What both pages use."""

from collections.abc import Callable
from typing import Any, TypeVar

import solara

from normas.errors import NormasError
from normas.views.app.workbench import Visit, Workbench

T = TypeVar("T")


def or_error(work: Callable[[], T]) -> T | NormasError:
    """The result, or the error that a page should show in its place."""
    try:
        return work()
    except NormasError as error:
        return error


def this_visit() -> Visit:
    """What this browser has done so far."""
    return Workbench.current.visit(solara.get_session_id())


def use_kept(name: str, first: T) -> "solara.Reactive[T]":
    """A value that a reload keeps."""
    kept = this_visit().kept
    start = solara.use_memo(lambda: kept.get(name, first), [])
    return solara.use_reactive(start, on_change=lambda value: kept.update({name: value}))


def preformatted(text: str) -> Any:
    """Text that keeps its lines."""
    return solara.Text(text, style="white-space: pre-wrap")


def failure(error: BaseException | str) -> Any:
    """An error's message, as text."""
    return solara.Error(children=[preformatted(str(error))])


def rendered(markup: str) -> Any:
    """HTML from normas's own templates, which escape all text."""
    return solara.HTML(unsafe_innerHTML=markup)


def text_area(label: str, text: "solara.Reactive[str]", rows: int = 3) -> None:
    """A field of several lines."""
    solara.v.Textarea(
        label=label,
        v_model=text.value,
        on_v_model=text.set,
        rows=rows,
        outlined=True,
        hide_details=True,
    )
