"""Find a model's class: a ready one by its name, or a user's by its file or module."""

import sys
import time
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
    "self_government": "SelfGovernment",
    "junction": "Junction",
    "newcomer": "Newcomer",
    "model_population": "ModelPopulation",
}

# When a model's file was last loaded from each folder, in nanoseconds.
_loaded_at: dict[Path, int] = {}


def model_class(written: str) -> type:
    """Find the class that a ready model's name, FILE.py:CLASS or MODULE:CLASS stands for.

    A file is read afresh each time, and so are the modules beside it if one was edited.

    Raises:
        NormasError: There is no such model, or its file cannot be imported.

    Examples:
        >>> model_class("naming_game").__name__
        'NamingGame'
    """
    if written.endswith(".py"):
        raise NormasError(f"{written}: say which class is the model, as in {written}:MyModel")
    found = find_object(written)
    if not (isinstance(found, type) and hasattr(found, "step")):
        where, _, name = written.rpartition(":")
        raise NormasError(f"{where}: {name} is not a model, since it has no step method")
    return found


def find_object(written: str) -> Any:
    """As `model_class`, for any class or function."""
    where, colon, name = written.rpartition(":")
    if not colon:
        return ready_model(written)
    try:
        module = _load_file(Path(where)) if where.endswith(".py") else _load_module(where)
    except (Exception, SystemExit) as cause:  # a user's module may raise anything
        raise NormasError(f"{where}: cannot be imported: {type(cause).__name__}: {cause}") from None
    known = {key: value for key, value in vars(module).items() if callable(value)}
    if name not in known:
        raise NormasError(f"{where}: it has no class {name}{suggestion(name, known)}")
    return known[name]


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
    sys.modules[module.__name__] = module
    exec(code, vars(module))
    return module


def _look_beside(folder: Path) -> None:
    """Make imports find this folder's modules as they are now, and no earlier model's."""
    for earlier, loaded_at in _loaded_at.items():
        files = _imported_from(earlier)
        if earlier == folder:
            stale = any(not f.exists() or f.stat().st_ctime_ns > loaded_at for f in files.values())
        else:
            stale = any((folder / file.relative_to(earlier)).exists() for file in files.values())
        for name in files if stale else ():
            # Cached bytecode hides an edit of the same length that is made within a second.
            if cached := getattr(sys.modules.pop(name), "__cached__", None):
                Path(cached).unlink(missing_ok=True)
    if str(folder) in sys.path[1:] and folder in _loaded_at:
        sys.path.remove(str(folder))
    if str(folder) not in sys.path:
        places = [sys.path.index(str(other)) for other in _loaded_at if str(other) in sys.path]
        sys.path.insert(min(places, default=len(sys.path)), str(folder))
    _loaded_at[folder] = time.time_ns()
    invalidate_caches()


def _imported_from(folder: Path) -> dict[str, Path]:
    """The files of the imported modules and packages that lie in a folder."""
    present = {path.stem for path in folder.glob("*")} - {"normas", "__main__"}
    files = {}
    for name, module in list(sys.modules.items()):
        if (package := name.partition(".")[0]) in present:
            file = Path(getattr(module, "__file__", None) or "")
            if file == folder / f"{package}.py" or file.is_relative_to(folder / package):
                files[name] = file
    return files
