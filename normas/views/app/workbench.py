"""What `normas app` was started with, which every browser tab shares."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, ClassVar
from uuid import uuid4

from cachetools import LRUCache

from normas.drafting.drafter import Drafter
from normas.errors import NormasError
from normas.norms.engine.rules import CompiledRules
from normas.norms.rule_set import Norms
from normas.norms.sources import LIBRARY, MAX_BYTES, find_rule_file, text_sources
from normas.perception.perceiver import Perceiver
from normas.storage.files import read_text
from normas.storage.pictures import picture_digest
from normas.views.app.desk import Desk
from normas.views.app.live import LiveRun
from normas.views.app.maker import Maker

MAX_PHOTO_BYTES = 100 << 20
_TABS_KEPT = 20


@dataclass(frozen=True)
class Draft:
    """A rule file as it stands in the editor. Its file, if it has one, keeps the text `saved`."""

    path: Path
    text: str
    saved: str | None

    @classmethod
    def open(cls, name: str) -> "Draft":
        """Read a library rule set or a file, whether or not it loads."""
        path = find_rule_file(name)
        text = read_text(path, MAX_BYTES)
        return cls(path, text, text)

    @property
    def is_edited(self) -> bool:
        """Whether the text differs from the file's."""
        return self.text != self.saved

    @property
    def name(self) -> str:
        """What messages call it."""
        inside = self.path.is_relative_to(LIBRARY)
        return self.path.relative_to(LIBRARY).as_posix() if inside else str(self.path)

    def load(self) -> Norms:
        """The rule set that the text makes."""
        return Norms(CompiledRules(text_sources(self.text, self.name, path=self.path)))


@dataclass
class Visit:
    """What a browser comes back to after a reload.

    Attributes:
        chosen: The name of the rule file in the editor.
        edits: The edited drafts, by their names.
        kept: What was typed or chosen in the playground's fields.
    """

    chosen: str
    edits: dict[str, Draft] = field(default_factory=dict)
    kept: dict[str, Any] = field(default_factory=dict)

    def keep(self, draft: Draft) -> Draft:
        """Make a draft the chosen one, and remember its edits."""
        self.chosen = draft.name
        self.edits.pop(draft.name, None)
        if draft.is_edited:
            self.edits[draft.name] = draft
        return draft

    def keep_new(self, text: str) -> Draft:
        """Make a text that has no file the chosen draft, under a name of its own."""
        names = (f"draft-{number}.pl" for number in count(1))
        name = next(name for name in names if name not in self.edits)
        return self.keep(Draft(Path(name), text, None))


@dataclass(eq=False)
class Tab:
    """What one browser tab has on its first page, and comes back to after a reload.

    Attributes:
        chosen: The value of each control.
        enacted: The rules for its next run, if not the model's own.
        rules: Those of the run that it has.
        page: Tells the page that is open from those before a reload, which must stop playing.
    """

    chosen: dict[str, Any]
    enacted: Draft | None
    rules: Draft | None = None
    live: LiveRun | None = None
    page: str = ""


@dataclass
class Workbench:
    """The model runs under `first_draft` if `has_rules`, and otherwise under its own."""

    current: ClassVar["Workbench"]

    first_draft: Draft
    has_rules: bool
    perceiver: Perceiver
    photos: Path
    make_drafter: Callable[[], Drafter]
    maker: Maker
    desk: Desk = field(default_factory=Desk)
    _visits: dict[str, Visit] = field(default_factory=dict)
    _tabs: LRUCache[str, Tab] = field(default_factory=lambda: LRUCache(_TABS_KEPT))

    def tab(self, name: str) -> Tab:
        """A tab's own run. A rule file that it has not edited is read again."""
        first = self.first_draft if self.has_rules else None
        tab = self._tabs.setdefault(name, Tab(dict(self.maker.first), first))
        if tab.enacted and not tab.enacted.is_edited:
            tab.enacted = self.on_disk(tab.enacted.name)
        return tab

    @cached_property
    def drafter(self) -> Drafter:
        """The model as a drafter of rules. It is made once, so that its budget holds."""
        return self.make_drafter()

    def answers(self) -> int:
        """How many questions the model has answered so far."""
        askers = [self.perceiver.asker]
        if "drafter" in vars(self) and self.drafter.asker is not askers[0]:
            askers.append(self.drafter.asker)
        return sum(asker.usage.calls - asker.usage.failed for asker in askers)

    def visit(self, browser: str) -> Visit:
        """What one browser has done so far, in any of its tabs."""
        return self._visits.setdefault(browser, Visit(self.first_draft.name))

    def on_disk(self, name: str) -> Draft:
        """The first rule file or one of the library, as it is saved now."""
        if name != self.first_draft.name:
            return Draft.open(str(LIBRARY / name))
        with suppress(NormasError):  # a file that has gone is shown as it last was
            self.first_draft = Draft.open(str(self.first_draft.path))
        return self.first_draft

    def save_edits(self) -> list[Path]:
        """Write each edited draft to a temporary folder, so that stopping loses none."""
        paths = []
        for visit in self._visits.values():
            for draft in visit.edits.values():
                paths.append(Path(mkdtemp(prefix="normas-edits-"), draft.path.name))
                paths[-1].write_text(draft.text, encoding="utf-8")
        return paths

    def keep_photo(self, name: str, size: int, data: bytes) -> Path:
        """Store a photo until the app stops. Its name is only ever shown."""
        if size > MAX_PHOTO_BYTES:
            limit = f"the limit of {MAX_PHOTO_BYTES >> 20} MB"
            raise NormasError(f"{name}: the file is larger than {limit}")
        path = self.photos / uuid4().hex
        try:
            path.write_bytes(data)
            picture_digest(path)
        except OSError as cause:
            raise NormasError(f"{name}: cannot be stored: {cause.strerror}") from None
        except NormasError as cause:
            raise NormasError(str(cause).replace(str(path), name)) from None
        return path
