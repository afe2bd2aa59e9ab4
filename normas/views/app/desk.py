"""Share one model between what a person is waiting for and a society's many questions."""

import threading
from collections.abc import Callable
from typing import TypeVar

from normas.errors import NormasError
from normas.language_models.stopping import stopping_when

T = TypeVar("T")


class Desk:
    """A job that is run `first` interrupts those that are run `when_free`."""

    def __init__(self) -> None:
        self._urgent = 0
        self._changed = threading.Condition()

    def first(self, work: Callable[[], T], stop: threading.Event) -> T:
        """Do the work now, until `stop` is set."""
        with self._changed:
            self._urgent += 1
        try:
            with stopping_when(stop.is_set):
                return work()
        finally:
            with self._changed:
                self._urgent -= 1
                self._changed.notify_all()

    def when_free(self, work: Callable[[], T], stop: threading.Event) -> T:
        """Start the work again after each interruption. Its answers so far are in the cache."""
        gave_way = threading.Event()

        def should_stop() -> bool:
            if self._urgent:
                gave_way.set()
            return gave_way.is_set() or stop.is_set()

        while True:
            with self._changed:
                self._changed.wait_for(lambda: not self._urgent)
            gave_way.clear()
            try:
                with stopping_when(should_stop):
                    return work()
            except NormasError:
                if stop.is_set() or not gave_way.is_set():
                    raise
