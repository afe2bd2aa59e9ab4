"""A folder of finished work that a later run takes up: a manifest, and records added one by one."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from normas.errors import NormasError
from normas.storage.files import open_text, write_over
from normas.storage.stored import read_stored

MANIFEST = "manifest.json"
_LOCK = ".lock"


class Manifest(BaseModel):
    """`settings` decide the results, so a run with other ones may not add to the folder."""

    format: str
    version: int
    settings: dict[str, Any]
    about: dict[str, Any] = {}


def digest(data: object) -> str:
    """The SHA-256 of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()


def read_manifest(folder: Path, name: str, version: int) -> Manifest:
    """Open a folder's manifest, which must be of this format."""
    with open_text(folder / MANIFEST) as stream:
        return read_stored(Manifest, stream.read(), name, version, str(folder / MANIFEST))


class Journal:
    """A JSON Lines file. A last line that a kill or a full disk cut short does not count."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> Iterator[tuple[str, Any]]:
        """Each whole record, with its place."""
        if not self.path.exists():
            return
        with self.path.open("rb") as stream:
            for number, line in enumerate(stream, 1):
                if line.endswith(b"\n"):
                    try:
                        yield f"{self.path}:{number}", json.loads(line)
                    except ValueError:
                        raise NormasError(
                            f"{self.path}:{number}: the record is damaged; "
                            "delete that line, and its work will be done again"
                        ) from None

    def add(self, records: Iterable[Mapping[str, Any]]) -> None:
        """Add records, and wait until they are on the disk."""
        try:
            with self.path.open("ab") as stream:
                stream.write("".join(json.dumps(record) + "\n" for record in records).encode())
                stream.flush()
                os.fsync(stream.fileno())
        except OSError as cause:
            raise NormasError(
                f"{self.path}: cannot be written: {cause.strerror}; "
                "what was finished is kept, and the same command goes on from there"
            ) from None

    def drop_torn_line(self) -> None:
        """Make the file end with a whole record."""
        if self.path.exists():
            with self.path.open("r+b") as stream:
                stream.truncate(sum(len(line) for line in stream if line.endswith(b"\n")))


@contextmanager
def resuming(folder: Path, manifest: Manifest) -> Iterator[Journal]:
    """Begin a folder, or take up one that has the same settings. Nobody else may meanwhile."""
    try:
        begun = (folder / MANIFEST).exists()
        if not begun and folder.exists() and not _is_unused(folder):
            raise NormasError(
                f"{folder}: it holds something else, and is left as it is; choose another name"
            )
        if begun:
            check_same(folder, manifest)
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / _LOCK, timeout=0).acquire()
    except Timeout:
        raise NormasError(f"{folder}: another run is writing to it") from None
    except OSError as cause:
        raise NormasError(f"{folder}: cannot be written: {cause.strerror}") from None
    with lock:
        if (folder / MANIFEST).exists():
            check_same(folder, manifest)
        else:
            write_over(folder / MANIFEST, manifest.model_dump_json(indent=1))
        journal = Journal(folder / "records.jsonl")
        journal.drop_torn_line()
        yield journal


@contextmanager
def unfinished(usual: Path, last_file: str) -> Iterator[Path]:
    """The first of `usual`, `usual-2` and so on that lacks its last file, and is nobody else's.

    Nothing can tell all that a finished study has read, so it is never taken for a new one.
    """
    for number in count(1):
        folder = usual if number == 1 else usual.with_name(f"{usual.name}-{number}")
        if (folder / last_file).exists():
            continue
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = FileLock(folder / f"{_LOCK}-name", timeout=0).acquire()
        except Timeout:
            continue
        except OSError as cause:
            raise NormasError(f"{folder}: cannot be written: {cause.strerror}") from None
        with lock:
            if not (folder / last_file).exists():  # another may have finished just now
                yield folder
                return


def _is_unused(folder: Path) -> bool:
    """A run that was killed as it began leaves at most its lock and a draft of its manifest."""
    return folder.is_dir() and all(
        path.name.startswith((_LOCK, f".{MANIFEST}.")) for path in folder.iterdir()
    )


def check_same(folder: Path, manifest: Manifest) -> None:
    """Refuse a folder that was begun with other settings."""
    before = read_manifest(folder, manifest.format, manifest.version).settings
    now = json.loads(manifest.model_dump_json())["settings"]
    for name in {**now, **before}:
        if json.dumps(before.get(name)) != json.dumps(now.get(name)):
            raise NormasError(
                f"{folder}: it was begun with other settings, and results are never mixed: {name} "
                f"was {before.get(name)!s:.200} and is now {now.get(name)!s:.200}; "
                "choose another folder"
            )
