"""Read and write users' files, with errors that name the file and the cause."""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from normas.errors import NormasError

_SCRATCH = ".normas-"

_SAVE_AS_CSV = 'save it as "CSV UTF-8"'
# How a file that is no text starts, what it is, and what to do.
_NOT_TEXT = [
    (rb"PK\x03\x04.*(xl/|opendocument\.spreadsheet)", "a spreadsheet", _SAVE_AS_CSV),
    (
        rb"PK(\x03\x04|\x05\x06)",
        "a spreadsheet, a document or a zip archive",
        f"{_SAVE_AS_CSV} or plain text, or unpack it",
    ),
    (
        rb"\xd0\xcf\x11\xe0",
        "an old Excel spreadsheet or Word document",
        f"{_SAVE_AS_CSV} or plain text",
    ),
    (rb"\x1f\x8b", "compressed with gzip", "unpack it first"),
    (rb"BZh\d(1AY&SY|\x17rE8P)", "compressed with bzip2", "unpack it first"),
    (rb"\xfd7zXZ", "compressed with xz", "unpack it first"),
    (rb"\x28\xb5\x2f\xfd", "compressed with zstd", "unpack it first"),
    (rb"\x04\x22\x4d\x18|\x5d\x00\x00|\x1f\x9d", "compressed", "unpack it first"),
    (rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar(\x00|  \x00)", "an archive", "unpack it first"),
    (rb"PAR1\x15|ARROW1\x00", "a Parquet or Arrow table", _SAVE_AS_CSV),
    (rb"SQLite format 3\x00", "an SQLite database", "export its table as CSV"),
    (rb"%PDF-\d", "a PDF document", "save it as plain text"),
]


def open_binary(path: Path) -> BufferedReader:
    """Open a file, or say why that cannot be done."""
    try:
        return path.open("rb")
    except OSError as cause:
        raise NormasError(f"{path}: cannot be read: {cause.strerror}") from None


def open_text(path: Path) -> AbstractContextManager[TextIO]:
    """Open a UTF-8 file. Errors while it is read become `NormasError`."""
    return as_text(path, open_binary(path))


@contextmanager
def as_text(path: Path, binary: BufferedReader) -> Iterator[TextIO]:
    """As `open_text`, for a file that is open already."""
    with TextIOWrapper(binary, encoding="utf-8-sig") as stream:
        start = binary.peek(1)
        for signature, kind, remedy in _NOT_TEXT:
            if re.match(signature, start, re.DOTALL):
                raise NormasError(f"{path}: the file is {kind}, and not plain text; {remedy}")
        try:
            yield stream
        except UnicodeDecodeError:
            is_plain = isinstance(binary, BufferedReader) and path.is_file()
            place = f"{path}:{_first_undecodable_line(path)}" if is_plain else path
            raise NormasError(f"{place}: the file is not UTF-8; save it as UTF-8") from None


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


@contextmanager
def staged_into(folder: Path) -> Iterator[Path]:
    """As `staged`, for files that join a folder of normas's own, or replace some of it."""
    try:
        with TemporaryDirectory(dir=folder, prefix=_SCRATCH) as scratch:
            yield (draft := Path(scratch, "draft"))
            for part in draft.iterdir():
                part.replace(folder / part.name)
    except OSError as cause:
        raise NormasError(f"{folder}: cannot be written: {cause.strerror}") from None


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
