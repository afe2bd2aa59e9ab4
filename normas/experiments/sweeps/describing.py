"""How a sweep's table shows a parameter's value, and how a later run knows it for the same."""

import hashlib
import inspect
import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from normas.norms.rule_set import Norms
from normas.perception.perceiver import Perceiver
from normas.storage.journal import digest

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_DEEPEST = 20


def label(value: Any) -> Any:
    """A number, a truth value or text."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, int | float | str | None):
        return value
    if isinstance(value, Norms | Perceiver):
        return value.name.partition(" (")[0]
    shown = getattr(value, "__qualname__", None) or _ADDRESS.sub("", str(value))
    return shown[:200]


def fingerprint(value: Any) -> str:
    """A hash that changes with the value, and with the file that it names, if it names one."""
    return digest(_plain(value, _DEEPEST))


def _plain(value: Any, depth: int) -> Any:
    if isinstance(value, str | os.PathLike) and os.path.isfile(value):
        with open(value, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    if isinstance(value, int | float | str | None) or not depth:
        return label(value)
    if isinstance(value, Norms):
        return value.hash
    if hasattr(value, "fingerprint"):
        return str(value.fingerprint)
    if isinstance(value, Perceiver):
        value = [value.name, value.reader]
    elif isinstance(value, nx.Graph):
        value = [value.is_directed(), list(value.nodes(data=True)), list(value.edges(data=True))]
    elif isinstance(value, np.ndarray | pd.DataFrame | pd.Series):
        value = np.asarray(value).tolist()
    elif inspect.isfunction(value) or inspect.isclass(value):
        return _source(value) or label(value)
    if isinstance(value, set | frozenset):
        return sorted(digest(_plain(each, depth - 1)) for each in value)
    if isinstance(value, Mapping):
        return _plain({digest(_plain(pair, depth - 1)) for pair in value.items()}, depth)
    if isinstance(value, list | tuple):
        return [_plain(each, depth - 1) for each in value]
    return [label(value), _plain(getattr(value, "__dict__", None), depth // 2)]


def _source(code: Any) -> str | None:
    with suppress(OSError, TypeError):
        return inspect.getsource(code)
    return None


def source_hash(kind: type) -> str | None:
    """Of a user's model: the classes that its module defines, and the rule sets that it holds."""
    if kind.__module__.startswith("normas."):
        return None
    members = [*getattr(sys.modules.get(kind.__module__), "__dict__", {}).values()]
    classes = [m for m in members if inspect.isclass(m) and m.__module__ == kind.__module__]
    rules = [m.hash for m in (*members, *vars(kind).values()) if isinstance(m, Norms)]
    return digest([sorted({_source(each) or "" for each in (kind, *classes)}), sorted(set(rules))])
