"""Work that may wait long for a model: it runs in the background, and can be stopped."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import solara
import solara.lab

from normas.errors import NormasError
from normas.views.app.widgets import failure, or_error
from normas.views.app.workbench import Workbench

_SECONDS_BETWEEN_COUNTS = 1
_SECONDS_OF_PATIENCE = 10


@dataclass(eq=False)
class _Attempt:
    """One run of a job. `about` is what it was started from."""

    work: Callable[[threading.Event], Any]
    about: Any
    stop: threading.Event = field(default_factory=threading.Event)


@dataclass(frozen=True)
class Job:
    """`result` is None until there is one. It is an error if the work raised one.

    `about` is what it was last started from.
    """

    start: Callable[[], None]
    stop: Callable[[], None]
    is_running: bool
    is_stopped: bool
    is_stale: bool
    result: Any
    about: Any


def use_job(
    work: Callable[[threading.Event], Any], about: Sequence[Any], at_once: bool = False
) -> Job:
    """A job on the values `about`. With `at_once`, it starts by itself whenever they change.

    `work` gets an event that is set when its result is no longer wanted.
    """
    (round_, asked), set_asked = solara.use_state((0, None))
    stopped, set_stopped = solara.use_state(None)
    by_itself = solara.use_memo(lambda: _Attempt(work, about), [round_, *about])
    attempt = by_itself if at_once else asked

    def run() -> tuple[_Attempt | None, Any]:
        return attempt, attempt and or_error(lambda: attempt.work(attempt.stop))

    def stop() -> None:
        attempt.stop.set()
        set_stopped(attempt)

    task = solara.lab.use_task(run, dependencies=[attempt], prefer_threaded=True)
    solara.use_effect(lambda: attempt and attempt.stop.set, [attempt])
    is_stopped = attempt is not None and attempt is stopped
    is_done = not is_stopped and task.finished and task.value[0] is attempt
    return Job(
        start=lambda: set_asked((round_ + 1, _Attempt(work, about))),
        stop=stop,
        is_running=attempt is not None and not (is_done or is_stopped),
        is_stopped=is_stopped,
        is_stale=attempt is not None and attempt.about != about,
        result=task.value[1] if is_done else None,
        about=attempt and attempt.about,
    )


def use_request(work: Callable[[], Any], about: Sequence[Any]) -> Job:
    """A job that a person starts and waits for. It goes ahead of the society's questions."""
    return use_job(lambda stop: Workbench.current.desk.first(work, stop), about)


def request_button(label: str, job: Job, message: str, disabled: bool = False) -> Any:
    """A button with the job's progress or failure under it. Returns the result to show, if any."""
    solara.Button(label, on_click=job.start, color="primary", disabled=disabled or job.is_running)
    if job.is_running:
        Waiting(message, job.stop)
    elif job.is_stopped:
        solara.Info("Stopped. The answers so far are cached.", dense=True)
    elif job.is_stale:
        solara.Info("The rules or the text have changed since. Press it again.", dense=True)
    if isinstance(job.result, NormasError):
        if not job.is_stale:
            failure(job.result)
        return None
    return job.result


@solara.component
def Waiting(message: str, on_stop: Callable[[], None] | None = None) -> None:
    """A bar, with what the model has answered meanwhile and for how long it has been silent."""
    news, set_news = solara.use_state("")

    def count(cancel: threading.Event) -> None:
        before = seen = Workbench.current.answers()
        heard = time.monotonic()
        while not cancel.wait(_SECONDS_BETWEEN_COUNTS):
            if (now := Workbench.current.answers()) != seen:
                seen, heard = now, time.monotonic()
            silence = time.monotonic() - heard
            answered = f" {seen - before:,} questions answered." * (seen > before)
            silent = f" No answer for {silence:.0f} s." * (silence > _SECONDS_OF_PATIENCE)
            set_news(answered + silent if on_stop else answered)

    solara.use_thread(count, [], intrusive_cancel=False)
    solara.ProgressLinear(True)
    with solara.Row(style="align-items: center"):
        if on_stop:
            solara.Button("Stop", on_click=on_stop)
        solara.Text(message + news)
