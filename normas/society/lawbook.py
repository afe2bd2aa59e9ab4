"""An institution's rules through all their changes, for any timeline that must follow them."""

from collections.abc import Callable

from normas.norms.revision import Change, Revision
from normas.norms.rule_set import Norms
from normas.society.timelines import Timeline


class Lawbook:
    """The first rules, and each revision of them.

    Args:
        first: The rules that the institution was made with.
        open_timeline: Makes a timeline for a rule set.

    Attributes:
        norms: The rules as they now stand.
        changes: What has changed, in order.
        pending: The revisions that were made during this step, and hold from the next.
        repealed: The text of each norm that a program has both added and repealed.
    """

    def __init__(self, first: Norms, open_timeline: Callable[[Norms], Timeline]) -> None:
        self.first, self.norms, self.open_timeline = first, first, open_timeline
        self.changes: list[Change] = []
        self.pending: list[Revision] = []
        self.repealed: dict[str, str] = {}
        self._revisions: list[Revision] = []
        self._forgotten = 0

    def add(self, revision: Revision) -> None:
        """Note a revision that has come into force."""
        if self.norms is not self.first:
            self.norms.compiled.unload()
        self.norms = revision.norms
        self._revisions.append(revision)

    def update(self, timeline: Timeline, step: int) -> None:
        """Give a timeline the revisions that hold in a step, which is the next that it takes."""
        while (place := timeline.revisions - self._forgotten) < len(self._revisions):
            revision = self._revisions[place]
            if revision.step > step:
                return
            outdated = timeline.compiled
            timeline.revise(revision)
            if outdated is not self.first.compiled:
                outdated.unload()

    def forget(self) -> None:
        """Let go of the revisions, which every timeline has taken."""
        self._forgotten += len(self._revisions)
        self._revisions.clear()
