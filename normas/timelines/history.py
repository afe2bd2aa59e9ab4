"""All that has happened in a run. Records, explanations and the trace are read from it."""

from collections import defaultdict
from collections.abc import Iterator

from normas.norms.outcome import Outcome, batches_of
from normas.norms.revision import Change, Revision
from normas.norms.rule_set import Norms
from normas.timelines.separate import SeparateTimelines
from normas.timelines.shared import SharedTimeline
from normas.timelines.steps import StepEvents
from normas.timelines.timeline import Timeline


class History:
    """A run's steps and its changes of norms, with the true timeline on which they were judged.

    Args:
        first: The rules that the run began with.
        is_separate: Whether each agent has a timeline of its own.
        is_kept: If false, `forget` lets go of the steps that have been taken.

    Attributes:
        norms: The rules as they now stand.
        now: The step that is under way.
        steps: The earlier ones that are still kept.
        revisions: The changes of the rules that have come into force, and are still kept.
        pending: Those that were made during this step, and hold from the next.
        changes: What each of them, and each event that enacts or repeals, has changed.
    """

    def __init__(self, first: Norms, is_separate: bool, is_kept: bool) -> None:
        self.first = self.norms = first
        self.is_separate = is_separate
        self.is_kept = is_kept
        self.timeline = self.open_timeline(first)
        self.now = StepEvents(1)
        self.steps: list[StepEvents] = []
        self.revisions: list[Revision] = []
        self.pending: list[Revision] = []
        self.changes: list[Change] = []
        self.forgotten_steps = self.forgotten_revisions = 0
        self._reasons = _Reasons(self)

    def open_timeline(self, norms: Norms) -> Timeline:
        """One that stands before step 1."""
        return SeparateTimelines(norms) if self.is_separate else SharedTimeline(norms)

    def judge(self) -> list[Outcome]:
        """Take the step under way on the true timeline. `close` must follow."""
        outcomes = self.timeline.advance(self.now)
        for _, batch in () if self.is_separate else batches_of(outcomes):
            batch.replay = self._reasons
        return outcomes

    def close(self) -> None:
        """End the step, now that its reactions are known, and begin the next."""
        now = self.now
        self.timeline.note(now)
        if not now.is_sequential:
            now.log.clear()
            now.actors.clear()
        self.steps.append(now)
        self.now = StepEvents(now.step + 1, is_sequential=now.is_sequential)

    def adopt(self, revision: Revision) -> None:
        """Bring a revision into force, from the step under way."""
        self.timeline.revise(revision)
        if self.norms is not self.first:
            self.norms.compiled.unload()
        self.norms = revision.norms
        self.revisions.append(revision)

    def forget(self) -> None:
        """Let go of the steps and revisions, which every replay must have taken."""
        self.forgotten_steps += len(self.steps)
        self.forgotten_revisions += len(self.revisions)
        self.steps.clear()
        self.revisions.clear()


class Replay:
    """Takes a further timeline through a history, as far as is asked for.

    Args:
        timeline: It stands before step 1.
        is_revised: Whether its rules are the run's own, and so change as those did.
    """

    def __init__(self, history: History, timeline: Timeline, is_revised: bool) -> None:
        self.timeline = timeline
        self.is_revised = is_revised
        self.taken = 0
        self._history = history
        self._revised = 0

    @property
    def is_behind(self) -> bool:
        """Whether the history has a step or a revision that it has not taken."""
        history = self._history
        revisions = history.forgotten_revisions + len(history.revisions)
        return self.taken + 1 < history.now.step or (self.is_revised and self._revised < revisions)

    def revise(self) -> list[Revision]:
        """Give the timeline the revisions that hold in its next step, and return them."""
        history, found = self._history, []
        waiting = history.revisions[self._revised - history.forgotten_revisions :]
        for revision in waiting if self.is_revised else ():
            if revision.step > self.taken + 1:
                break
            outdated = self.timeline.norms
            self.timeline.revise(revision)
            if outdated is not history.first:
                outdated.compiled.unload()
            self._revised += 1
            found.append(revision)
        return found

    def waiting(self) -> Iterator[StepEvents]:
        """The steps that it has yet to take. Each must be taken before the next is asked for."""
        history = self._history
        while (place := self.taken - history.forgotten_steps) < len(history.steps):
            yield history.steps[place]

    def take(self, step: StepEvents) -> list[Outcome]:
        """Take the next step, as it was or as somebody believes that it was."""
        self.revise()
        outcomes = self.timeline.advance(step)
        self.timeline.note(step)
        self.taken += 1
        return outcomes


class _Reasons:
    """Finds old outcomes again with their reasons. Keeping those would triple a step's cost."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._replay: Replay | None = None
        self._explained: dict[Outcome, list[Outcome]] = defaultdict(list)

    def __call__(self, outcome: Outcome) -> list[Outcome]:
        history = self._history
        if not history.is_kept:
            return []
        if self._replay is None:
            self._replay = Replay(history, SharedTimeline(history.first, explain=True), True)
        for step in self._replay.waiting():
            if step.step > max(1, outcome.step or 0):
                break
            for each in self._replay.take(step):
                self._explained[each].append(each)
        return self._explained.get(outcome, [])

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_replay": None, "_explained": defaultdict(list)}
