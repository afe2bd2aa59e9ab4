"""The reasons for the outcomes of earlier steps, found only if somebody asks for them."""

from collections import defaultdict
from collections.abc import Sequence

from normas.norms.outcome import Outcome
from normas.society.lawbook import Lawbook
from normas.society.timelines import Happenings, SharedTimeline


class Replay:
    """Runs a history again, this time keeping reasons, which takes three times as long.

    Args:
        history: Every step that has been taken, from step 1. The institution adds to it.
    """

    def __init__(self, lawbook: Lawbook, history: Sequence[Happenings | None]) -> None:
        self._lawbook, self._history = lawbook, history
        self._timeline: SharedTimeline | None = None
        self._taken = 0
        self._explained: dict[Outcome, list[Outcome]] = defaultdict(list)

    def __call__(self, outcome: Outcome) -> list[Outcome]:
        """The outcomes that are equal to this one and have reasons. None are, with no history."""
        self._timeline = self._timeline or SharedTimeline(self._lawbook.first, explain=True)
        for happenings in filter(None, self._history[self._taken : max(1, outcome.step or 0)]):
            self._lawbook.update(self._timeline, happenings.step)
            for each in self._timeline.advance(happenings):
                self._explained[each].append(each)
            self._timeline.note(happenings)
            self._taken += 1
        return self._explained.get(outcome, [])

    def __reduce__(self) -> tuple[object, ...]:
        return Replay, (self._lawbook, self._history)
