"""What is known of earlier steps, in public or by one witness."""

from collections.abc import Sequence
from copy import deepcopy

from normas.errors import NormasError
from normas.norms.rule_set import Norms
from normas.society.lawbook import Lawbook
from normas.society.timelines import Happenings, Timeline


class PublicRecord:
    """The true history, which any rule set can look back on.

    Args:
        history: Every step that has been taken, from step 1. The institution adds to it, and
            puts None for a step that it no longer keeps.
        lawbook: The institution's own rules, whose timeline follows their changes.
    """

    def __init__(self, history: Sequence[Happenings | None], lawbook: Lawbook) -> None:
        self._history, self._lawbook = history, lawbook
        # By the hash of the rules. The institution's have None, since theirs changes.
        self._timelines: dict[str | None, tuple[Timeline, int]] = {}

    def version_of(self, truth: Happenings) -> Happenings:
        """A step as this record has it."""
        return truth

    def timeline(self, norms: Norms) -> Timeline:
        """A rule set's timeline, brought up to just before this step when it is asked for."""
        key = None if norms.hash == self._lawbook.norms.hash else norms.hash
        if key not in self._timelines:
            if self._history and self._history[0] is None:
                raise NormasError(
                    f"{norms.name} came into use after step 1, and with keep_incidents=False there "
                    "is no history for it to look back on"
                )
            first = norms if key else self._lawbook.first
            self._timelines[key] = self._lawbook.open_timeline(first), 0
        return self._up_to_date(key)

    def _up_to_date(self, key: str | None) -> Timeline:
        timeline, taken = self._timelines[key]
        while True:
            if key is None:
                self._lawbook.update(timeline, taken + 1)
            if taken == len(self._history):
                return timeline
            truth = self._history[taken]
            assert truth is not None
            known = self.version_of(truth)
            timeline.advance(known)
            timeline.note(known)
            taken += 1
            self._timelines[key] = timeline, taken

    def catch_up(self) -> None:
        """Bring every timeline up to date, so that the history can be let go."""
        for key in self._timelines:
            self._up_to_date(key)

    def keep_unchanged(self, norms: Norms) -> None:
        """Give the institution's rules as they now stand a timeline that follows no change."""
        if None in self._timelines and norms.hash not in self._timelines:
            self._timelines[norms.hash] = deepcopy(self._up_to_date(None)), len(self._history)

    def owing(self) -> set[str]:
        """The institution's norms under which this record has a duty open."""
        return self._up_to_date(None).owing() if None in self._timelines else set()

    def private(self) -> "PrivateRecord":
        """A record for a witness who has seen nothing yet."""
        return PrivateRecord(self._history, self._lawbook)


class PrivateRecord(PublicRecord):
    """What one witness saw or was told, beside the changes that everyone knows of.

    Attributes:
        acquaintances: The names of those whose conduct it has seen or heard of.
        told: The step and the actor's name, for each piece of conduct that it has by hearsay.
    """

    def __init__(self, history: Sequence[Happenings | None], lawbook: Lawbook) -> None:
        super().__init__(history, lawbook)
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
