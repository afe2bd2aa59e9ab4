"""What would follow from an option, found by Prolog and remembered by the facts that it read."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from normas.norms.monitor import Monitor
from normas.norms.outcome import Batch, Outcome, batches_of
from normas.prolog.terms import Term

Moves: TypeAlias = tuple[tuple[Term, ...], ...]


class Prospect(NamedTuple):
    """What one option would bring an agent.

    Attributes:
        option: As it was given.
        violations: The agent's, from this step to the horizon, missed duties too.
        fulfilled: The duties that it would fulfil.
        sanction: The size of the violations' sanctions in the rules.
        reward: The size of the fulfilled duties' rewards.
        expected_sanction: `sanction`, times how often the agent can expect to be made to pay it.
    """

    option: Any
    violations: tuple[Outcome, ...]
    fulfilled: tuple[Outcome, ...]
    sanction: float
    reward: float
    expected_sanction: float


class Setting(NamedTuple):
    """Where a question is asked.

    Attributes:
        open_monitor: Makes a monitor that stands before the step, and may be used up.
        earlier: The step's turns so far. Where acts are simultaneous there are none.
        pending: The inputs that come together with the agent's first move.
    """

    agent: Any
    step: int
    open_monitor: Callable[[], Monitor]
    earlier: Sequence[Sequence[Term]]
    pending: Sequence[Term]

    def take(self, monitor: Monitor, step: int, move: Sequence[Term]) -> list[Outcome]:
        """Make a move in a step, and return the agent's outcomes up to then."""
        if step > self.step:
            outcomes = monitor.step(move, at=step)
        elif self.earlier:
            last = [*self.pending, *move]
            outcomes = monitor.step(turns=[*self.earlier, *([last] if last else [])], at=step)
            for _, batch in batches_of(outcomes):  # turns that do not matter were left out
                batch.turn = 0
        else:
            outcomes = monitor.step([*self.pending, *move], at=step)
        return [o for o in outcomes if o.agent == self.agent and (o.step or 0) >= self.step]

    def outcomes(self, moves: Moves, horizon: int) -> list[Outcome]:
        """The agent's violations and fulfilled duties, if it makes these moves and then no more."""
        with self.open_monitor() as monitor:
            found = []
            for step, move in enumerate(moves or [()], self.step):
                found += self.take(monitor, step, move)
            if monitor.next_step <= self.step + horizon:
                found += self.take(monitor, self.step + horizon, ())
        return sorted((o for o in found if o.kind in ("violated", "fulfilled")), key=_order)


def _order(outcome: Outcome) -> tuple[Any, ...]:
    return (
        outcome.step,
        outcome.kind,
        outcome.norm,
        str(outcome.sanctions + outcome.rewards),
        str(outcome.content),
    )


class Question:
    """One agent's question, which goes to Prolog only if more is wanted than is remembered."""

    def __init__(self, setting: Callable[[], Setting], moves: Moves, horizon: int) -> None:
        self._setting, self._moves, self._horizon = setting, moves, horizon

    @cached_property
    def answer(self) -> list[Outcome]:
        """Its outcomes. Names decide the order only of those that are otherwise alike."""
        return self._setting().outcomes(self._moves, self._horizon)


class RememberedOutcome(Outcome):
    """An outcome that another agent's question has already had. Its details are found on demand."""

    __slots__ = ("_agent", "_like", "_place", "_question")

    def __init__(self, like: Outcome, agent: Any, question: Question, place: int) -> None:
        self._like, self._agent, self._question, self._place = like, agent, question, place

    kind = property(lambda self: self._like.kind)
    norm = property(lambda self: self._like.norm)
    sanctions = property(lambda self: self._like.sanctions)
    rewards = property(lambda self: self._like.rewards)
    agent = property(lambda self: self._agent)

    def __getattr__(self, attribute: str) -> Batch | int:
        if attribute not in ("_batch", "_index"):
            raise AttributeError(attribute)
        own = self._question.answer[self._place]
        self._batch, self._index = own._batch, own._index
        return getattr(own, attribute)  # type: ignore[no-any-return]

    def __reduce__(self) -> tuple[Any, ...]:
        return Outcome, (self._batch, self._index)
