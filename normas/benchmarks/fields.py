"""Read the fields of a row of benchmark data, naming its place if one is wrong."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from normas.errors import NormasError
from normas.language_models.scenes import Scene
from normas.storage.records import read_records, truth_of


@dataclass(frozen=True)
class Row:
    """Each method takes the names that one field may go by."""

    place: str
    fields: Mapping[str, Any]

    def optional(self, *names: str) -> str | None:
        """A field as text, or None if it is missing or empty."""
        texts = (str(self.fields[n]).strip() for n in names if self.fields.get(n) is not None)
        return next(filter(None, texts), None)

    def text(self, *names: str) -> str:
        """A field that must be there."""
        if (found := self.optional(*names)) is None:
            raise NormasError(f"{self.place}: the row has no {' or '.join(names)}")
        return found

    def truth(self, *names: str) -> bool:
        """A field that says yes or no."""
        written = self.text(*names)
        if (truth := truth_of(written)) is None:
            raise NormasError(f"{self.place}: {names[0]} must be yes or no, not {written!r:.40}")
        return truth

    def scene(self, name: str, text: str, **fields: Any) -> Scene:
        """A scene that comes from this row."""
        try:
            return Scene(text, id=name, origin=self.place, **fields)
        except NormasError as cause:
            raise NormasError(f"{self.place}: {cause}") from None


def read_rows(path: Path, *needed: Sequence[str]) -> Iterator[Row]:
    """The rows of a JSON, JSON Lines, CSV or TSV file, which must have some."""
    empty = True
    for line, fields in read_records(path, needed):
        empty = False
        yield Row(f"{path}:{line}", {name.replace(" ", "_"): cell for name, cell in fields.items()})
    if empty:
        raise NormasError(f"{path}: the file has no rows")
