"""Try one agent's moves on a monitor of its own."""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome, batches_of
from normas.norms.revision import Revision
from normas.norms.state import State
from normas.prolog.terms import Term


class StepSoFar(NamedTuple):
    """The input of a step that is under way.

    Attributes:
        turns: Those that are over. Where acts are simultaneous there are none.
        pending: The inputs that come together with the next act.
        passing: The facts that only a scene has shown, and that end with the step.
        is_sequential: Whether each act is a turn.
    """

    step: int
    turns: list[list[Term]]
    pending: list[Term]
    passing: Sequence[Term]
    is_sequential: bool


class MonitorProjection:
    """A `Projection` on a monitor that stands before the step, and may be used up.

    Args:
        recurring: The inputs of each later step.
        revisions: The changes of the norms that hold from the next step.
    """

    def __init__(
        self,
        monitor: Monitor,
        agent: Any,
        so_far: StepSoFar,
        recurring: Sequence[Term] = (),
        revisions: Sequence[Revision] = (),
    ) -> None:
        self.monitor = monitor
        self._agent = agent
        self._so_far = so_far
        self._recurring = recurring
        self._revisions = revisions

    def take(self, step: int, move: Sequence[Term]) -> list[Outcome]:
        """Make a move in a step, and return the agent's outcomes up to then."""
        first = self._so_far.step
        outcomes = self._first(move) if step == first else self._later(step, move)
        for _, batch in batches_of(outcomes):  # turns that do not matter may have been left out
            batch.turn = 0
        return [o for o in outcomes if o.agent == self._agent and (o.step or 0) >= first]

    def _first(self, move: Sequence[Term]) -> list[Outcome]:
        step, turns, pending, *_ = self._so_far
        if pending or move or not turns:
            turns = [*turns, *self._turns(pending, move)]
        outcomes = self.monitor.step(turns=turns, at=step)
        for revision in self._revisions:
            self.monitor.go_on_under(revision.norms.compiled, revision.changes)
        # A prospect has the sanctions in the rules, so each violation is taken to be caught.
        self.monitor.engine.give_convictions(False)
        return outcomes

    def _later(self, step: int, move: Sequence[Term]) -> list[Outcome]:
        outcomes = []
        while (now := self.monitor.next_step) <= step:
            inputs = list(self._recurring)
            if now == self._so_far.step + 1:
                inputs += [Term(("stop", fact)) for fact in self._so_far.passing]
            if not inputs:
                now = step
            turns = self._turns(inputs, move if now == step else ())
            outcomes += self.monitor.step(turns=turns, at=now)
        return outcomes

    def _turns(self, inputs: Sequence[Term], move: Sequence[Term]) -> list[list[Term]]:
        """An institution tells the recurring facts once more after the last act."""
        if move and self._recurring and self._so_far.is_sequential:
            return [[*inputs, *move], list(self._recurring)]
        return [[*inputs, *move]]

    def fork(self) -> "MonitorProjection":
        """A copy."""
        other = copy(self)
        other.monitor = self.monitor.fork()
        return other

    def state(self) -> State:
        """The monitor's."""
        return self.monitor.engine.state().in_order()
