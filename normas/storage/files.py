"""Read and write users' files, with errors that name the file and the cause."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from normas.errors import NormasError

_SCRATCH = ".normas-"


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open a UTF-8 file. Errors while it is read become `NormasError`."""
    try:
        stream = path.open(encoding="utf-8-sig")
    except OSError as cause:
        raise NormasError(f"{path}: cannot be read: {cause.strerror}") from None
    with stream:
        try:
            yield stream
        except UnicodeDecodeError:
            raise NormasError(
                f"{path}:{_first_undecodable_line(path)}: the file is not UTF-8; save it as UTF-8"
            ) from None


def read_text(path: Path, most: int) -> str:
    """A UTF-8 file of at most so many characters. No more than that is read, even of a pipe."""
    with open_text(path) as stream:
        text = stream.read(most + 1)
    if len(text) > most:
        raise NormasError(f"{path}: the file is larger than the limit of {most >> 20} MB")
    return text


def _first_undecodable_line(path: Path) -> int:
    with path.open(encoding="utf-8", errors="replace") as stream:
        return next((number for number, line in enumerate(stream, 1) if "\ufffd" in line), 1)


def _is_scratch(path: Path) -> bool:
    """A draft that is being written, or that a kill left behind."""
    return path.name.startswith(_SCRATCH)


def check_new(path: Path) -> None:
    """Refuse a path that holds something already. An empty folder holds nothing."""
    try:
        if path.exists() and not (path.is_dir() and all(map(_is_scratch, path.iterdir()))):
            raise NormasError(
                f"{path}: it exists already, and is left as it is; choose another name"
            )
        parent = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
        if not parent.is_dir() or not os.access(parent, os.W_OK):
            raise NormasError(f"{path}: cannot be written, since {parent} is no writable folder")
    except OSError as cause:
        raise NormasError(f"{path}: cannot be written: {cause.strerror}") from None


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a path to write a file or a folder at. It appears at `path` whole, or not at all."""
    check_new(path)
    try:
        path.absolute().parent.mkdir(parents=True, exist_ok=True)
        # An empty folder may be a mount, so the draft goes on the same disk, inside it.
        home = path if path.is_dir() else path.absolute().parent
        with TemporaryDirectory(dir=home, prefix=_SCRATCH) as scratch:
            draft = Path(scratch, "draft")
            yield draft
            check_new(path)
            if path.is_dir() and draft.is_dir():
                for part in draft.iterdir():
                    part.rename(path / part.name)
            else:
                draft.rename(path)
    except OSError as cause:
        raise NormasError(f"{path}: cannot be written: {cause.strerror}") from None


def write_over(path: Path, content: str | bytes) -> None:
    """Write a file of normas's own. It is the old one or the new one, whatever happens."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            stream.write(content.encode(errors="replace") if isinstance(content, str) else content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as cause:
        with suppress(OSError):
            draft.unlink()
        raise NormasError(f"{path}: cannot be written: {cause.strerror}") from None


def write_new(path: Path, text: str) -> None:
    """Write a text file that does not exist yet."""
    with staged(path) as draft:
        draft.write_text(text, encoding="utf-8")
