"""What is known of earlier steps, in public or by one witness."""

from collections.abc import Callable, Sequence

from normas.norms.rule_set import Norms
from normas.society.timelines import Happenings, Timeline


class PublicRecord:
    """The true history, which any rule set can look back on.

    Args:
        history: Every step that has been taken, from step 1. The institution adds to it.
        open_timeline: Makes a timeline for a rule set.
    """

    def __init__(
        self, history: Sequence[Happenings], open_timeline: Callable[[Norms], Timeline]
    ) -> None:
        self._history, self._open_timeline = history, open_timeline
        self._timelines: dict[str, tuple[Timeline, int]] = {}

    def version_of(self, truth: Happenings) -> Happenings:
        """A step as this record has it."""
        return truth

    def timeline(self, norms: Norms) -> Timeline:
        """A rule set's timeline, brought up to just before this step when it is asked for."""
        if norms.hash not in self._timelines:
            self._timelines[norms.hash] = self._open_timeline(norms), 0
        timeline, taken = self._timelines[norms.hash]
        while taken < len(self._history):
            known = self.version_of(self._history[taken])
            timeline.advance(known)
            timeline.note(known)
            taken += 1
            self._timelines[norms.hash] = timeline, taken
        return timeline

    def private(self) -> "PrivateRecord":
        """A record for a witness who has seen nothing yet."""
        return PrivateRecord(self._history, self._open_timeline)


class PrivateRecord(PublicRecord):
    """What one witness saw or was told, beside the changes that everyone knows of.

    Attributes:
        acquaintances: The names of those whose conduct it has seen or heard of.
        told: The step and the actor's name, for each piece of conduct that it has by hearsay.
    """

    def __init__(
        self, history: Sequence[Happenings], open_timeline: Callable[[Norms], Timeline]
    ) -> None:
        super().__init__(history, open_timeline)
        self._versions: dict[int, Happenings] = {}
        self.acquaintances: set[object] = set()
        self.told: set[tuple[int, object]] = set()

    def version_of(self, truth: Happenings) -> Happenings:
        """A step as this witness has it."""
        if truth.step not in self._versions:
            own = Happenings(truth.step, truth.changes, replaced=truth.replaced)
            own.staged = truth.conduct
            self._versions[truth.step] = own
        return self._versions[truth.step]
