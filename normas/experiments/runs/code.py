"""Find the user's own source files behind a model, and tell them from installed code."""

import ast
import hashlib
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any

from normas._version import __version__
from normas.prolog.loading import LOGIC

_PACKAGE = Path(__file__).parents[2]
_INSTALLED = (_PACKAGE, LOGIC, Path(sysconfig.get_path("stdlib")))


class Code:
    """The modules that define some classes or objects, and those of the user's that they import.

    Attributes:
        files: Each one's name as a module.
        contents: Each file as it was when this was made.
        texts: The strings that each file spells out, of which some may name data.
    """

    def __init__(self, used: Iterable[Any]) -> None:
        self.files: dict[Path, str] = {}
        self.contents: dict[Path, bytes] = {}
        self.texts: dict[Path, set[str]] = {}
        self._trees: dict[Path, ast.Module] = {}
        for each in used:
            for part in each.__mro__ if isinstance(each, type) else (each, *type(each).__mro__):
                if (module := home_of(part)) and (file := file_of(module)):
                    self._add(module.__name__, file)

    def _add(self, name: str, file: Path) -> None:
        if file in self.files:
            return
        self.files[file], self.contents[file] = name, file.read_bytes()
        try:
            tree = ast.parse(self.contents[file])
        except (SyntaxError, ValueError):  # it is being edited, or is imported by no run
            tree = ast.parse("")
        self._trees[file] = tree
        constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
        self.texts[file] = {each for each in constants if isinstance(each, str)}
        package = name if file.name == "__init__.py" else name.rpartition(".")[0]
        for imported in (name, *_imports(tree, package)):
            parts = imported.split(".")
            for length in range(1, len(parts) + 1):
                if found := _own_file(parts[:length]):
                    self._add(".".join(parts[:length]), found)

    def meaning(self) -> list[str]:
        """The code without its comments, its layout and its place on the disk."""
        return sorted(map(ast.dump, self._trees.values()))

    def changed_constants(self) -> list[tuple[str, str]]:
        """Those whose value is not the one in their file, as when a notebook has set one."""
        changed = []
        for file, tree in self._trees.items():
            now = getattr(sys.modules.get(self.files[file]), "__dict__", {})
            for statement in tree.body:
                match statement:
                    case ast.Assign([ast.Name(name)], ast.Constant(value)) if name.isupper():
                        if (shown := repr(now.get(name, value))) != repr(value):
                            changed.append((name, shown))
        return changed

    def import_folders(self) -> list[Path]:
        """Those that must be on the path for the modules to be found by their names."""
        depths = {f: name.count(".") + (f.name == "__init__.py") for f, name in self.files.items()}
        return list(dict.fromkeys(file.parents[depth] for file, depth in depths.items()))


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    """Whatever may be a module, also where a function imports it."""
    for node in ast.walk(tree):
        match node:
            case ast.Import():
                yield from (alias.name for alias in node.names)
            case ast.ImportFrom() if node.level <= len(package.split(".")) * bool(package):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)
            case ast.Call(args=[ast.Constant(str(name)), *_]):
                if ast.unparse(node.func).endswith(("import_module", "__import__")):
                    yield name


def _own_file(parts: list[str]) -> Path | None:
    """Where a module of the user's lies. It is not imported for this."""
    if module := sys.modules.get(".".join(parts)):
        return None if is_library(module) else file_of(module)
    for folder in sys.path:
        stem = Path(folder, *parts).absolute()
        for file in (stem / "__init__.py", Path(f"{stem}.py")):
            if file.is_file():
                return None if is_installed(str(file)) else file
    return None


def home_of(value: Any) -> ModuleType | None:
    """The module that defines a class or a function, if it is the user's own."""
    module = sys.modules.get(getattr(value, "__module__", None) or "builtins")
    return None if is_library(module) else module


def file_of(module: ModuleType | None) -> Path | None:
    """A notebook has none."""
    file = Path(getattr(module, "__file__", None) or "")
    return file.absolute() if file.suffix == ".py" and file.is_file() else None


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
