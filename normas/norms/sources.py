"""Find rule files, and follow their includes."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from normas.errors import NormasError, Problem, RuleFileError, suggestion
from normas.norms.engine.source import Source, check_nesting
from normas.norms.engine.text import foreign_clauses, includes_in
from normas.prolog.loading import LOGIC
from normas.prolog.syntax import composed_source
from normas.storage.files import read_text

LIBRARY = LOGIC / "norms"
MAX_BYTES = 8 << 20
_MAX_INCLUDE_DEPTH = 100


def library_names() -> list[str]:
    """The rule sets that come with normas, such as `everyday` and `customs/japan`."""
    return sorted(p.relative_to(LIBRARY).with_suffix("").as_posix() for p in LIBRARY.rglob("*.pl"))


Carried = dict[str, tuple[Source, ...]]
_carried: ContextVar[Carried | None] = ContextVar("carried", default=None)


@contextmanager
def carrying(rule_sets: Carried) -> Iterator[None]:
    """Meanwhile, rule sets come from this mapping, and those that must be read are added to it."""
    before = _carried.set(rule_sets)
    try:
        yield
    finally:
        _carried.reset(before)


def carried_now() -> Carried:
    """The rule sets that are being carried, if any are."""
    return _carried.get() or {}


def read_sources(name_or_path: str | os.PathLike[str]) -> tuple[Source, ...]:
    """Read a rule set: what it includes, each once, and then the file itself."""
    name, carried = os.fspath(name_or_path), _carried.get()
    if carried is None:
        return _read(name)
    if name not in carried:
        carried[name] = _read(name)
    return carried[name]


def find_rule_file(name: str) -> Path:
    """The file that a library name or a path stands for."""
    if not os.path.isfile(name) and name in library_names():
        return LIBRARY / f"{name}.pl"
    if os.path.exists(name):
        return Path(name)
    if os.path.isfile(f"{name}.pl"):
        return Path(f"{name}.pl")
    raise NormasError(_not_found(name, Path()))


def _read(name: str) -> tuple[Source, ...]:
    reader = _Reader(())
    reader.add_file(find_rule_file(name), 0)
    return reader.sources()


def text_sources(
    text: str, name: str, base: Sequence[Source] = (), path: Path | None = None
) -> tuple[Source, ...]:
    """Make a rule set of `base` and then `text`.

    Its includes start at the working folder, or beside the `path` that it is an edit of.
    """
    if len(text) > MAX_BYTES:
        raise NormasError(f"{name}: the text is larger than the limit of {MAX_BYTES >> 20} MB")
    reader = _Reader(base)
    reader.add_text(name, text, path, 0, [len(base) - 1] if base else [])
    return reader.sources()


def closure(sources: Sequence[Source], root: int) -> tuple[Source, ...]:
    """The source at `root` with only what it includes, itself last."""
    reached, waiting = {root}, [root]
    while waiting:
        fresh = set(sources[waiting.pop()].includes) - reached
        reached |= fresh
        waiting += fresh
    order = [*sorted(reached - {root}), root]
    return tuple(
        Source(source.name, source.text, tuple(map(order.index, source.includes)))
        for source in (sources[index] for index in order)
    )


def _not_found(name: str, folder: Path) -> str:
    library = library_names()
    near = suggestion(name, [*library, *(path.name for path in folder.glob("*.pl"))])
    listed = ", ".join(dict.fromkeys(re.sub("/.*", "/...", each) for each in library))
    return f"{name}: no such file, and no such rule set in the library ({listed}){near}"


class _Reader:
    def __init__(self, base: Sequence[Source]) -> None:
        self._base = tuple(base)
        self._entries: list[tuple[str, str, list[int | Path]]] = []
        self._positions: dict[Path, int] = {}

    def sources(self) -> tuple[Source, ...]:
        def position(link: int | Path) -> int:
            return link if isinstance(link, int) else self._positions[link]

        return self._base + tuple(
            Source(name, text, tuple(map(position, links))) for name, text, links in self._entries
        )

    def add_file(self, path: Path, depth: int) -> Path:
        key = path.resolve()
        if key not in self._positions:
            text = read_text(path, MAX_BYTES)
            if depth:
                _check_is_rule_file(path, text)
            texts = [source.text for source in self._base]
            if text in texts:
                self._positions[key] = texts.index(text)
            else:
                self._positions[key] = -1  # met, so that a cycle of includes ends
                home = next((f for f in (LIBRARY, LOGIC) if path.is_relative_to(f)), None)
                name = path.relative_to(home).as_posix() if home else str(path)
                self._positions[key] = self.add_text(name, text, path, depth, [])
        return key

    def add_text(
        self, name: str, text: str, path: Path | None, depth: int, earlier: list[int]
    ) -> int:
        check_nesting(text, name)
        links: list[int | Path] = [*earlier]
        for line, wanted in includes_in(text) if "include" in text else []:
            try:
                if depth >= _MAX_INCLUDE_DEPTH:
                    raise NormasError(f"includes are nested more than {_MAX_INCLUDE_DEPTH} deep")
                links.append(self.add_file(_included(wanted, path), depth + 1))
            except RuleFileError:
                raise
            except NormasError as cause:
                raise RuleFileError([Problem(name, line, f"cannot include {cause}")]) from None
        self._entries.append((name, text, links))
        return len(self._base) + len(self._entries) - 1


def _check_is_rule_file(path: Path, text: str) -> None:
    """Errors quote a rule file, and must not quote whatever else an include names."""
    check_nesting(text, str(path))
    lines, rules = foreign_clauses(composed_source(text))
    if lines and not (rules and path.suffix.lower() == ".pl"):
        raise NormasError(f"{path}: it is no rule file, since its line {lines[0]} is no rule")


def _included(name: str, includer: Path | None) -> Path:
    """A file beside the includer comes first, so that a new library name breaks nobody."""
    folder = includer.parent if includer else Path()
    found = [path for path in (folder / name, folder / f"{name}.pl") if os.path.isfile(path)]
    if name in library_names():
        found.append(LIBRARY / f"{name}.pl")
    if not found:
        raise NormasError(_not_found(name, folder))
    return next(
        (path for path in found if not (includer and path.resolve() == includer.resolve())),
        found[0],
    )
