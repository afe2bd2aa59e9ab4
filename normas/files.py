"""Read users' text files, with errors that name the file and the cause."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from normas.errors import NormasError


@contextmanager
def open_text(path: Path, max_bytes: int | None = None) -> Iterator[TextIO]:
    """Open a UTF-8 file. Errors while it is read become `NormasError`."""
    try:
        if max_bytes is not None and path.stat().st_size > max_bytes:
            raise NormasError(f"{path}: the file is larger than the limit of {max_bytes >> 20} MB")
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


def _first_undecodable_line(path: Path) -> int:
    with path.open(encoding="utf-8", errors="replace") as stream:
        return next((number for number, line in enumerate(stream, 1) if "\ufffd" in line), 1)
