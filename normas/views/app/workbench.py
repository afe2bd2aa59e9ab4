"""What `normas app` was started with, which every browser tab shares."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar
from uuid import uuid4

from normas.errors import NormasError
from normas.norms.compiled import CompiledRules
from normas.norms.rule_set import Norms
from normas.norms.sources import LIBRARY, MAX_BYTES, find_rule_file, text_sources
from normas.perception.perceiver import Perceiver
from normas.storage.files import read_text
from normas.storage.pictures import picture_digest

MAX_PHOTO_BYTES = 100 << 20


@dataclass(frozen=True)
class Draft:
    """A rule file as it stands in the editor. The file itself is never written."""

    path: Path
    text: str

    @classmethod
    def open(cls, name: str) -> "Draft":
        """Read a library rule set or a file, whether or not it loads."""
        path = find_rule_file(name)
        return cls(path, read_text(path, MAX_BYTES))

    @property
    def name(self) -> str:
        """What messages call it."""
        inside = self.path.is_relative_to(LIBRARY)
        return self.path.relative_to(LIBRARY).as_posix() if inside else str(self.path)

    def load(self) -> Norms:
        """The rule set that the text makes."""
        return Norms(CompiledRules(text_sources(self.text, self.name, path=self.path)))


@dataclass
class Workbench:
    """It keeps each browser's drafts, so that a reload or another rule file loses no edits."""

    current: ClassVar["Workbench"]

    first_draft: Draft
    perceiver: Perceiver
    parameters: Mapping[str, Any]
    seed: int
    photos: Path
    _drafts: dict[tuple[str, str], Draft] = field(default_factory=dict)

    def draft(self, browser: str, name: str) -> Draft:
        """The first rule file or one of the library, with a browser's edits."""
        if kept := self._drafts.get((browser, name)):
            return kept
        first = self.first_draft
        return first if name == first.name else Draft.open(str(LIBRARY / name))

    def keep_draft(self, browser: str, draft: Draft) -> Draft:
        """Remember an edit until the app stops."""
        self._drafts[browser, draft.name] = draft
        return draft

    def keep_photo(self, name: str, data: bytes) -> Path:
        """Store a dropped photo until the app stops. Its name is only ever shown."""
        path = self.photos / uuid4().hex
        try:
            path.write_bytes(data)
            picture_digest(path)
        except OSError as cause:
            raise NormasError(f"{name}: cannot be stored: {cause.strerror}") from None
        except NormasError as cause:
            raise NormasError(str(cause).replace(str(path), name)) from None
        return path
