"""Pickle a model's class and its arguments, for this process or for workers."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakValueDictionary

import cloudpickle

from normas.errors import NormasError
from normas.experiments.runs.code import is_library

_classes: WeakValueDictionary[int, type] = WeakValueDictionary()


class _LocalPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Refers to a user's classes by their ids.

    To load one by value here would write over the class itself, with methods that no longer
    see their module's constants change.
    """

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type) and not is_library(sys.modules.get(value.__module__)):
            _classes[id(value)] = value
            return _class_of, (id(value),)
        return super().reducer_override(value)


def _class_of(key: int) -> type:
    return _classes[key]


def pickled(name: str, value: Any, remote: bool) -> bytes:
    """A pickle for other processes if `remote`, and otherwise for this one alone."""
    stream = io.BytesIO()
    try:
        (cloudpickle.Pickler if remote else _LocalPickler)(stream).dump(value)
    except Exception as cause:  # each type refuses in its own way
        raise NormasError(f"{name} cannot be sent to a worker: {cause}") from None
    return stream.getvalue()


def modules_beside(kind: type) -> list[str]:
    """The user's modules that lie in the folder of a model's module."""
    home = getattr(sys.modules.get(kind.__module__.partition(".")[0]), "__file__", None)
    if not home:
        return []
    folder = os.path.dirname(home) + os.sep
    return [
        name
        for name, module in list(sys.modules.items())
        if (getattr(module, "__dict__", {}).get("__file__") or "").startswith(folder)
    ]


@contextmanager
def sending_code(names: Iterable[str]) -> Iterator[None]:
    """Meanwhile, pickles hold the code of these modules, so that a worker imports none of them."""
    sent = {"__main__", *cloudpickle.list_registry_pickle_by_value()}
    modules = [
        module
        for name in set(names) - sent
        if (module := sys.modules.get(name)) and module.__name__ == name and not is_library(module)
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
