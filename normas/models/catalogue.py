"""Find a model's class: a ready one by its name, or a user's by its file or module."""

import sys
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from normas.errors import NormasError, suggestion

if TYPE_CHECKING:
    from normas.models.simulation import Simulation

MODELS = {
    "town": "Town",
    "metanorms": "Metanorms",
    "naming_game": "NamingGame",
    "social_learning": "SocialLearning",
    "reputation": "IndirectReciprocity",
    "commons": "Commons",
    "newcomer": "Newcomer",
    "model_population": "ModelPopulation",
}

# For each folder that a model's file was loaded from, the modules beside it that it imported.
_neighbours: dict[Path, list[str]] = {}


def model_class(written: str) -> type:
    """Find the class that a ready model's name, FILE.py:CLASS or MODULE:CLASS stands for.

    A file and the modules beside it are read afresh each time, so that edits take effect.

    Raises:
        NormasError: There is no such model, or its file cannot be imported.

    >>> model_class("naming_game").__name__
    'NamingGame'
    """
    where, colon, name = written.rpartition(":")
    if written.endswith(".py"):
        raise NormasError(f"{written}: say which class is the model, as in {written}:MyModel")
    if not colon:
        return ready_model(written)
    try:
        module = _load_file(Path(where)) if where.endswith(".py") else _load_module(where)
    except (Exception, SystemExit) as cause:  # a user's module may raise anything
        raise NormasError(f"{where}: cannot be imported: {type(cause).__name__}: {cause}") from None
    classes = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    if name not in classes:
        raise NormasError(f"{where}: it has no class {name}{suggestion(name, classes)}")
    if not hasattr(classes[name], "step"):
        raise NormasError(f"{where}: {name} is not a model, since it has no step method")
    return classes[name]


def ready_model(name: str) -> "type[Simulation[Any]]":
    """A model's class."""
    if name not in MODELS:
        raise NormasError(
            f"unknown model {name}{suggestion(name, MODELS) or '; there are ' + ', '.join(MODELS)}"
        )
    found: type[Simulation[Any]] = getattr(import_module(f"normas.models.{name}"), MODELS[name])
    return found


def _load_module(name: str) -> ModuleType:
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    return import_module(name)


def _load_file(path: Path) -> ModuleType:
    path = path.absolute()
    code = compile(path.read_bytes(), path, "exec", dont_inherit=True)
    _look_beside(path.parent)
    module = ModuleType(f"model_file_{path.stem.replace('.', '_')}")
    module.__file__ = str(path)
    before = set(sys.modules)
    sys.modules[module.__name__] = module
    # Cached bytecode would hide an edit of the same length that is made within a second.
    wrote_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(code, vars(module))
    finally:
        sys.dont_write_bytecode = wrote_none
        imported = sys.modules.keys() - before - {module.__name__}
        _neighbours[path.parent] = [name for name in imported if _lies_in(path.parent, name)]
    return module


def _look_beside(folder: Path) -> None:
    """Make imports find this folder's modules as they are now, and no earlier model's."""
    for earlier, names in _neighbours.items():
        while names:
            sys.modules.pop(names.pop(), None)
        if earlier != folder and sys.path[-1:] == [str(earlier)]:
            sys.path.pop()
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    invalidate_caches()


def _lies_in(folder: Path, module_name: str) -> bool:
    package = module_name.partition(".")[0]
    beside = (folder / f"{package}.py", folder / package)
    file = Path(getattr(sys.modules[module_name], "__file__", None) or "")
    return package != "normas" and any(map(file.is_relative_to, beside))
