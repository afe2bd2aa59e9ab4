"""What is known of earlier steps, in public or by one witness."""

from collections.abc import Callable, Sequence

from normas.errors import NormasError
from normas.norms.rule_set import Norms
from normas.society.timelines import Happenings, Timeline


class PublicRecord:
    """The true history, which any rule set can look back on.

    Args:
        history: Every step that has been taken, from step 1. The institution adds to it, and
            puts None for a step that it no longer keeps.
        open_timeline: Makes a timeline for a rule set.
    """

    def __init__(
        self, history: Sequence[Happenings | None], open_timeline: Callable[[Norms], Timeline]
    ) -> None:
        self._history, self._open_timeline = history, open_timeline
        self._timelines: dict[str, tuple[Timeline, int]] = {}
        self._rule_sets: list[Norms] = []

    def version_of(self, truth: Happenings) -> Happenings:
        """A step as this record has it."""
        return truth

    def timeline(self, norms: Norms) -> Timeline:
        """A rule set's timeline, brought up to just before this step when it is asked for."""
        if norms.hash not in self._timelines:
            self._timelines[norms.hash] = self._open_timeline(norms), 0
            self._rule_sets.append(norms)
        timeline, taken = self._timelines[norms.hash]
        while taken < len(self._history):
            if (truth := self._history[taken]) is None:
                raise NormasError(
                    f"{norms.name} came into use after step 1, and with keep_incidents=False there "
                    "is no history for it to look back on"
                )
            known = self.version_of(truth)
            timeline.advance(known)
            timeline.note(known)
            taken += 1
            self._timelines[norms.hash] = timeline, taken
        return timeline

    def catch_up(self) -> None:
        """Bring every timeline up to date, so that the history can be let go."""
        for norms in self._rule_sets:
            self.timeline(norms)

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
        self, history: Sequence[Happenings | None], open_timeline: Callable[[Norms], Timeline]
    ) -> None:
        super().__init__(history, open_timeline)
        self._versions: dict[int, Happenings] = {}
        self.acquaintances: set[object] = set()
        self.told: set[tuple[int, object]] = set()

    def version_of(self, truth: Happenings) -> Happenings:
        """A step as this witness has it."""
        if truth.step not in self._versions:
            own = Happenings(truth.step, truth.changes, replaced=truth.replaced)
            own.staged, own.is_sequential = truth.conduct, truth.is_sequential
            own.log, own.actors = truth.log, truth.actors
            self._versions[truth.step] = own
        return self._versions[truth.step]
