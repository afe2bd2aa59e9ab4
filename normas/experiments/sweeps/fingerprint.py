"""Hash a value or a model's class, with all the code and data that it can reach.

The hash is of the objects in memory, since a notebook's class has no file, and a module's file may
have changed since it was imported.
"""

import dis
import hashlib
import os
import random
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import networkx as nx
import numpy as np
import pandas as pd

from normas._version import __version__
from normas.language_models.budget import Budget
from normas.norms.rule_set import Norms
from normas.prolog.loading import LOGIC
from normas.storage.journal import digest

_PACKAGE = Path(__file__).parents[2]
_INSTALLED = (_PACKAGE, LOGIC, Path(sysconfig.get_path("stdlib")))
# With these, code can reach values that it does not name.
_DYNAMIC_BUILTINS = {"globals", "eval", "exec", "__import__"}
_DYNAMIC_FUNCTIONS = {"import_module", "spec_from_file_location", "run_path", "__subclasses__"}
# Each run seeds the global generators, and only the variables that code names count.
_AMBIENT = (random.random.__self__, np.random.rand.__self__, os.environ)  # type: ignore[attr-defined]
_PICKLE_PROTOCOL = 4  # the last in which arrays give plain bytes


class Fingerprint:
    """What the results of a class or a value can depend on.

    Attributes:
        hash: Changes with any code or value that is reached. Installed code counts by its version.
        code_hash: Changes with the user's own code alone.
        modules: The names of the user's modules that are reached.
        unknown: Why `hash` may miss a change, or None.
    """

    def __init__(self, value: Any) -> None:
        self.modules: set[str] = set()
        self.unknown: str | None = None
        self._code: set[str] = set()
        # Holding each object keeps its id its own.
        self._seen: dict[int, tuple[Any, str]] = {id(each): (each, "ambient") for each in _AMBIENT}
        self._own_package = value.__module__.partition(".")[0] if isinstance(value, type) else ""
        self.hash = digest(self._of(value))
        self.code_hash = digest(sorted(self._code))

    def _of(self, value: Any) -> str:
        if _is_plain(value):
            return repr(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = value, f"cycle to {len(self._seen)}"
            try:
                found = digest([type(value).__name__, *map(self._of, self._parts(value))])
            except Exception:  # each type refuses to be taken apart in its own way
                found = "unknown"
                self.unknown = self.unknown or f"a {type(value).__name__} cannot be compared"
            self._seen[id(value)] = value, found
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind in (bytes, bytearray):
            return [hashlib.sha256(value).hexdigest()]
        if kind in (list, tuple):
            return list(value)
        if kind is dict:
            return [*value, *value.values()]
        if kind in (set, frozenset):
            return sorted(map(self._of, value))
        match value:
            case type():
                return self._class_parts(value)
            case FunctionType():
                return self._function_parts(value)
            case CodeType():
                return self._code_parts(value)
            case ModuleType():
                return self._module_parts(value)
            case Norms():
                return [value.hash]
            case Budget():  # a sweep that was stopped goes on under a larger one
                return []
            case _ if isinstance(getattr(value, "fingerprint", None), str):
                return [kind, value.fingerprint]
            # These hold locks or caches beside their content.
            case cached_property():
                return [value.func]
            case nx.Graph():
                return [kind, value.graph, [*value.nodes(data=True)], [*value.edges(data=True)]]
            case pd.DataFrame():
                return [value.columns, value.index, *(column for _, column in value.items())]
            case pd.Series():
                return [value.name, value.dtype, value.index, np.asarray(value)]
            case pd.Index():
                return [list(value.names), value.dtype, np.asarray(value)]
        return self._pickled_parts(value)

    def _pickled_parts(self, value: Any) -> list[Any]:
        """What a pickle of the value would be made from."""
        reducer = cloudpickle.Pickler.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(_PICKLE_PROTOCOL)
        if isinstance(reduced, str):  # the name of a built-in, or of a function behind a cache
            return [reduced, getattr(value, "__module__", ""), getattr(value, "__wrapped__", None)]
        return [type(value), *(list(p) if isinstance(p, Iterator) else p for p in reduced)]

    def _is_library(self, module_name: str) -> bool:
        package = module_name.partition(".")[0]
        if package == self._own_package and package not in ("normas", "mesa", "builtins"):
            return False
        return is_library(sys.modules.get(module_name))

    def _module_parts(self, module: ModuleType) -> list[Any]:
        if self._is_library(module.__name__):
            return [module.__name__, _version_of(module.__name__)]
        self.modules.add(module.__name__)
        return _members(module)

    def _class_parts(self, kind: type) -> list[Any]:
        if self._is_library(kind.__module__) and not _is_made_at_run_time(kind):
            return [kind.__module__, kind.__qualname__, _version_of(kind.__module__)]
        self.modules.add(kind.__module__)
        fields = getattr(kind, "model_fields", {})  # where pydantic keeps a class's defaults
        defaults = {name: (each.default, each.default_factory) for name, each in fields.items()}
        return [kind.__name__, kind.__bases__, defaults, *_members(kind)]

    def _function_parts(self, function: FunctionType) -> list[Any]:
        home = function.__globals__.get("__name__", "")
        closure = list(function.__closure__ or ())
        if self._is_library(home):
            return [home, function.__qualname__, _version_of(home), closure]
        self.modules.add(home)
        defaults = function.__defaults__, function.__kwdefaults__
        written = [*(defaults[0] or ()), *(defaults[1] or {}).values()]
        self._code.add(self._of([function.__code__, *filter(_is_plain, written)]))
        used = self._used_by(function.__code__, function.__globals__)
        return [function.__code__, defaults, closure, vars(function), list(used)]

    def _code_parts(self, code: CodeType) -> list[Any]:
        """Without the file and the lines, so that comments and moves change nothing."""
        names = code.co_name, code.co_names, code.co_varnames, code.co_freevars
        return [code.co_code, code.co_exceptiontable, code.co_consts, code.co_argcount, names]

    def _used_by(self, code: CodeType, module_values: dict[str, Any]) -> Iterator[Any]:
        """The module's values, the imports and the environment variables that some code names."""
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        named = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        dynamic = named & _DYNAMIC_BUILTINS | _DYNAMIC_FUNCTIONS.intersection(code.co_names)
        if "sys" in code.co_names and "modules" in code.co_names:
            dynamic.add("sys.modules")
        if dynamic:
            self.unknown = self.unknown or f"{code.co_qualname} uses {min(dynamic)}"
        used = [(name, module_values[name]) for name in sorted(named & module_values.keys())]
        yield from used
        for place, step in enumerate(steps):
            if step.opname == "IMPORT_NAME":
                level, wanted = steps[place - 2].argval, steps[place - 1].argval
                yield _imported(step.argval, module_values, wanted, level)
        if {"environ", "getenv"}.intersection(code.co_names):
            texts = [*code.co_consts, *(value for _, value in used)]
            yield [os.environ.get(text) for text in texts if isinstance(text, str)]
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                yield from self._used_by(inner, module_values)


def _is_plain(value: Any) -> bool:
    return value is None or type(value) in (bool, int, float, complex, str)


def _members(owner: type | ModuleType) -> list[tuple[str, Any]]:
    """Without what Python and libraries add for their own use."""
    return [
        (name, value)
        for name, value in sorted(vars(owner).items())
        if isinstance(value, FunctionType) or not name.startswith(("__", "_abc_"))
    ]


def _is_made_at_run_time(kind: type) -> bool:
    """Such a class gives the module that made it as its own."""
    makers = ("types", "abc", "enum", "collections", "pydantic.main")
    is_python_class = "__module__" in vars(kind)
    is_member = kind.__name__ in vars(sys.modules[kind.__module__])
    return kind.__module__ in makers and is_python_class and not is_member


def _imported(name: str, module_values: dict[str, Any], wanted: Any, level: int) -> Any:
    """The user's module that an import inside a function brings. A library is left unloaded."""
    package = name.partition(".")[0]
    if level == 0 and package not in sys.modules:
        spec = find_spec(package)
        if spec is None or package in sys.stdlib_module_names or is_installed(spec.origin or ""):
            return None
    elif level == 0 and is_library(sys.modules[package]):
        return None
    return __import__(name, module_values, None, wanted, level)


def _version_of(module_name: str) -> str:
    return str(getattr(sys.modules.get(module_name.partition(".")[0]), "__version__", ""))


def is_installed(file: str) -> bool:
    """Whether a file is part of Python, of normas or of an installed package."""
    path = Path(file)
    in_packages = "site-packages" in path.parts or "dist-packages" in path.parts
    return in_packages or any(map(path.is_relative_to, _INSTALLED))


def is_library(module: ModuleType | None) -> bool:
    """Whether a module is installed, and so is not its user's to edit."""
    if module is None or module.__name__ == "__main__":
        return False
    places = [vars(module).get("__file__"), *vars(module).get("__path__", ())]
    if not any(places):
        return module.__name__.partition(".")[0] in {*sys.stdlib_module_names, "builtins"}
    return any(is_installed(place) for place in places if place)


@cache
def normas_build() -> str:
    """The version of normas, with a hash of its code, which changes in a checkout too."""
    files = [*sorted(_PACKAGE.rglob("*.py")), *sorted((LOGIC / "engine").rglob("*.pl"))]
    code = hashlib.sha256(b"".join(file.read_bytes() for file in files))
    return f"{__version__}+{code.hexdigest()[:12]}"
