"""What would follow from an option, found by Prolog and remembered by the facts that it read."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from normas.norms.outcome import Batch, Outcome
from normas.prolog.terms import Term
from normas.timelines.timeline import Projection

# The acts of each step. An act may be a plain tuple, which is quicker to make than a Term.
Moves: TypeAlias = tuple[tuple[tuple[Any, ...], ...], ...]


class Prospect(NamedTuple):
    """What one option would bring an agent.

    Attributes:
        option: As it was given.
        violations: The agent's, from this step to the horizon, missed duties too.
        fulfilled: The duties that it would fulfil.
        sanction: The size of the violations' sanctions in the rules, each times its cost.
        reward: The size of the fulfilled duties' rewards.
        expected_sanction: `sanction`, times how often the agent can expect to be made to pay it.
    """

    option: Any
    violations: tuple[Outcome, ...]
    fulfilled: tuple[Outcome, ...]
    sanction: float
    reward: float
    expected_sanction: float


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

    def __init__(
        self, project: Callable[[], Projection], step: int, moves: Moves, horizon: int
    ) -> None:
        self._project = project
        self._step = step
        self._moves = moves
        self._horizon = horizon

    @cached_property
    def answer(self) -> list[Outcome]:
        """The agent's violations and fulfilled duties, if it makes the moves and then no more.

        Names decide the order only of those that are otherwise alike.
        """
        projection, moves = self._project(), self._moves or [()]
        found = []
        for step, move in enumerate(moves, self._step):
            found += projection.take(step, list(map(Term, move)))
        if len(moves) <= self._horizon:
            found += projection.take(self._step + self._horizon, ())
        return sorted((o for o in found if o.kind in ("violated", "fulfilled")), key=_order)


class RememberedOutcome(Outcome):
    """An outcome that another agent's question has already had. Its details are found on demand."""

    __slots__ = ("_agent", "_like", "_place", "_question")

    def __init__(self, like: Outcome, agent: Any, question: Question, place: int) -> None:
        self._like, self._agent, self._question, self._place = like, agent, question, place

    kind = property(lambda self: self._like.kind)
    norm = property(lambda self: self._like.norm)
    sanctions = property(lambda self: self._like.sanctions)
    rewards = property(lambda self: self._like.rewards)
    sizes = property(lambda self: self._like.sizes)
    agent = property(lambda self: self._agent)

    def __getattr__(self, attribute: str) -> Batch | int:
        if attribute not in ("batch", "index"):
            raise AttributeError(attribute)
        own = self._question.answer[self._place]
        self.batch, self.index = own.batch, own.index
        return getattr(own, attribute)  # type: ignore[no-any-return]

    def __reduce__(self) -> tuple[Any, ...]:
        return Outcome, (self.batch, self.index)
