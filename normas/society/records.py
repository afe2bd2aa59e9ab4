"""What is known of earlier steps, in public or by one witness."""

from copy import copy, deepcopy
from dataclasses import replace

from normas.errors import NormasError
from normas.norms.rule_set import Norms
from normas.timelines.history import History, Replay
from normas.timelines.steps import StepEvents
from normas.timelines.timeline import Timeline


class PublicRecord:
    """The true history, which any rule set can look back on."""

    def __init__(self, history: History) -> None:
        self._history = history
        # By the hash of the rules. The institution's have None, since theirs changes.
        self._replays: dict[str | None, Replay] = {}

    def version_of(self, truth: StepEvents) -> StepEvents:
        """A step as this record has it."""
        return truth

    def timeline(self, norms: Norms) -> Timeline:
        """A rule set's timeline, brought up to just before this step when it is asked for."""
        history = self._history
        key = None if norms.hash == history.norms.hash else norms.hash
        if key not in self._replays:
            if history.forgotten_steps:
                raise NormasError(
                    f"{norms.name} came into use after step 1, and with keep_incidents=False there "
                    "is no history for it to look back on"
                )
            timeline = history.open_timeline(norms if key else history.first)
            self._replays[key] = Replay(history, timeline, is_revised=key is None)
        return self._up_to_date(self._replays[key])

    def _up_to_date(self, replay: Replay) -> Timeline:
        if replay.is_behind:
            for step in replay.waiting():
                replay.take(self.version_of(step))
            replay.revise()
        return replay.timeline

    def catch_up(self) -> None:
        """Bring every timeline up to date, so that the history can be let go."""
        for replay in self._replays.values():
            self._up_to_date(replay)

    def keep_unchanged(self, norms: Norms) -> None:
        """Give the institution's rules as they now stand a timeline that follows no change."""
        if None in self._replays and norms.hash not in self._replays:
            timeline = deepcopy(self._up_to_date(self._replays[None]))
            unchanged = self._replays[norms.hash] = copy(self._replays[None])
            unchanged.timeline, unchanged.is_revised = timeline, False

    def owing(self) -> set[str]:
        """The institution's norms under which this record has a duty open."""
        return self._up_to_date(self._replays[None]).owing() if None in self._replays else set()


class PrivateRecord(PublicRecord):
    """What one witness saw or was told, beside the changes that everyone knows of.

    Attributes:
        acquaintances: The names of those whose conduct it has seen or heard of.
        told: The step and the actor's name, for each piece of conduct that it has by hearsay.
    """

    def __init__(self, history: History) -> None:
        super().__init__(history)
        self._versions: dict[int, StepEvents] = {}
        self.acquaintances: set[object] = set()
        self.told: set[tuple[int, object]] = set()

    def version_of(self, truth: StepEvents) -> StepEvents:
        """A step as this witness has it."""
        if truth.step not in self._versions:
            own = replace(truth, conduct={}, reactions=[], true_conduct=truth.conduct)
            self._versions[truth.step] = own
        return self._versions[truth.step]
