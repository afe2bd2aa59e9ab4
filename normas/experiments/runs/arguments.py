"""A model's arguments as JSON, and back. A folder holds no pickle."""

import dataclasses
import os
import sys
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np

from normas.experiments.runs.code import file_of, home_of
from normas.models.catalogue import MODELS, find_object
from normas.norms.engine.rules import CompiledRules
from normas.norms.engine.source import Source
from normas.norms.rule_set import Norms
from normas.perception.perceiver import Perceiver, perceiver
from normas.storage.secrets import HIDDEN, bare_address, without_secrets

_TABLE = "table:"


class NotStorable(Exception):
    """Says why, as the end of a sentence about the argument."""


@dataclasses.dataclass
class Named:
    """The files that some arguments name, and their texts that may hold a key."""

    files: set[Path] = dataclasses.field(default_factory=set)
    keys: list[str] = dataclasses.field(default_factory=list)


def file_named_by(value: Any) -> Path | None:
    """The file that an argument names, as `scenes.csv` and `table:answers.json` do."""
    name = os.fspath(value).removeprefix(_TABLE) if isinstance(value, str | Path) else ""
    return Path(os.path.abspath(name)) if os.path.isfile(name) else None


def stored(value: Any, name: str, named: Named) -> Any:
    """An argument as JSON, with any key hidden. What it names is added to `named`.

    Raises:
        NotStorable: Only a pickle could hold it.
    """

    def part(each: Any) -> Any:
        return stored(each, name, named)

    if isinstance(value, Enum):
        return {"call": reference_to(type(value)), "with": part({"value": value.value})}
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | Path):
        return _stored_text(value, name, named)
    if isinstance(value, int | float | None):
        return value
    if type(value) in (list, tuple):
        items = list(map(part, value))
        return items if type(value) is list else {"tuple": items}
    if type(value) is dict:
        pairs = [[stored(k, "", named), stored(v, f"{name} {k}", named)] for k, v in value.items()]
        return {"dict": pairs}
    if isinstance(value, Norms):
        return {"rules": list(map(dataclasses.asdict, value.compiled.sources))}
    if isinstance(value, Perceiver) and value.made_from:
        url = value.made_from["base_url"]
        return {"perceiver": part(value.made_from | {"base_url": url and bare_address(url)})}
    if hasattr(value, "__qualname__"):
        return {"object": reference_to(value)}
    if dataclasses.is_dataclass(value):
        fields = {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.init}
        return {"call": reference_to(type(value)), "with": part(fields)}
    raise NotStorable(f"is a {type(value).__name__}")


def _stored_text(value: str | Path, name: str, named: Named) -> Any:
    text = os.fspath(value)
    if without_secrets(text, name) != text:
        named.keys.append(text)
        return HIDDEN
    if file := file_named_by(value):
        named.files.add(file)
        if os.path.isabs(text.removeprefix(_TABLE)):
            text = (_TABLE if text.startswith(_TABLE) else "") + os.path.relpath(file)
    return {"path": text} if isinstance(value, Path) else text


def restored(value: Any) -> Any:
    """What `stored` was given. This may import and call the study's code."""
    match value:
        case list():
            return list(map(restored, value))
        case {"tuple": items}:
            return tuple(map(restored, items))
        case {"dict": pairs}:
            return {restored(key): restored(each) for key, each in pairs}
        case {"path": text}:
            return Path(text)
        case {"rules": sources}:
            kept = [Source(s["name"], s["text"], tuple(s["includes"])) for s in sources]
            return Norms(CompiledRules(kept))
        case {"perceiver": settings}:
            return perceiver(**restored(settings))
        case {"object": reference}:
            return find_object(reference)
        case {"call": reference, "with": arguments}:
            return find_object(reference)(**restored(arguments))
    return value


def reference_to(value: Any) -> str:
    """How `find_object` finds a class or a function, from the working folder.

    Raises:
        NotStorable: It has no file, or no name at the top of its module.
    """
    module, name, home = value.__module__, value.__qualname__, home_of(value)
    if module.startswith("normas.models.") and name in MODELS.values():
        return next(ready for ready, kind in MODELS.items() if kind == name)
    if home and not file_of(home):
        raise NotStorable("was written in a notebook or at a prompt")
    if name not in vars(sys.modules[module]):
        raise NotStorable("has no name at the top of a module")
    if (file := file_of(home)) and module.startswith(("__main__", "model_file_")):
        return f"{os.path.relpath(file)}:{name}"
    return f"{module}:{name}"
