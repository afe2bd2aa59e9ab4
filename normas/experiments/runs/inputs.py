"""Note the files that a run reads, to copy them and to tell later whether they have changed."""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from normas.experiments.runs.code import is_installed
from normas.language_models.budget import ACCOUNT_FILE
from normas.language_models.cache import CACHE_FILE
from normas.storage.journal import digest

_OURS = (CACHE_FILE, ACCOUNT_FILE)
_SYSTEM = ("/proc/", "/sys/", "/dev/")
_LARGEST_HASHED = 64 << 20


@dataclass
class Opened:
    """The paths that a run has read or listed, and those that it has written."""

    read: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)

    def inputs(self) -> dict[str, str | None]:
        """The hash of each of the user's files that was read and not written."""
        paths = sorted(self.read - self.written)
        own = [path for path in paths if not (is_installed(path) or path.startswith(_SYSTEM))]
        return {path: file_hash(path) for path in own if os.path.basename(path) not in _OURS}


_opened: ContextVar[Opened | None] = ContextVar("opened", default=None)


@contextmanager
def noting_files() -> Iterator[Opened]:
    """Meanwhile, note what this thread opens through Python."""
    _listen()
    before = _opened.set(opened := Opened())
    try:
        yield opened
    finally:
        _opened.reset(before)


@cache
def _listen() -> None:
    sys.addaudithook(_note)  # Python cannot remove a hook, so one serves all runs


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "os.listdir", "os.scandir", "os.rename", "sqlite3.connect"):
        return
    opened, path = _opened.get(), arguments[1 if event == "os.rename" else 0]
    if opened is None or not isinstance(path, str | os.PathLike):
        return
    if sys._getframe(1).f_code.co_filename.startswith("<frozen "):
        return  # an import, whose module is among the sources
    writes = event == "os.rename" or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    (opened.written if writes else opened.read).add(os.fsdecode(path))


def file_hash(path: str | os.PathLike[str]) -> str | None:
    """Of a file's content, or of the names of the files in a folder. None if there is neither."""
    try:
        if os.path.isdir(path):
            return digest(sorted(entry.name for entry in os.scandir(path) if entry.is_file()))
        if not os.path.isfile(path):
            return None
        about = os.stat(path)
        if about.st_size > _LARGEST_HASHED:  # such as a model's weights
            return digest([about.st_size, about.st_mtime_ns])
        return _content_hash(os.path.abspath(path), about.st_size, about.st_ctime_ns)
    except OSError:
        return None


@lru_cache(maxsize=1024)
def _content_hash(path: str, _size: int, _changed_at: int) -> str:
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
