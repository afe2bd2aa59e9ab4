"""What an institution expects of an agent, and what a witness may have beyond that."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Protocol, TypeAlias

from normas.errors import NormasError
from normas.learning.learner import Learner
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms
from normas.perception.perceiver import Perceiver
from normas.perception.witnessing import Readings


class Member(Protocol):
    """A Mesa agent, with whatever further attributes its model gives it."""

    unique_id: int
    model: Any
    random: Random

    def __getattr__(self, name: str) -> Any: ...

    def __setattr__(self, name: str, value: Any) -> None: ...


class Witness(Member, Protocol):
    """All that a witness may have. Each of these is optional.

    Attributes:
        perceiver: Through which it sees. Without one, it sees the truth.
        norms: By which it judges and weighs. Without those, it goes by the institution's.
        learner: Which is told what it witnesses, and which its `norms` then follow.
        has_own_metanorms: Whether its own norms decide on silence, even if they say nothing of it.
    """

    perceiver: Perceiver | Readings | None
    norms: Norms | None
    learner: Learner | None
    has_own_metanorms: bool

    def speaks_up(self, violations: Sequence[Outcome]) -> bool:
        """Whether it accuses. Without this method, it always does."""


# Its name will do too, in every public method.
Agent: TypeAlias = Member | Any


def is_present(agent: Agent) -> bool:
    """Whether an agent has not been removed from its model. A bare name never is."""
    model = getattr(agent, "model", None)
    return model is None or agent in model.agents


def is_equipped(witness: Agent) -> bool:
    """Whether it has a perceiver, norms or a learner of its own."""
    return not (
        getattr(witness, "perceiver", None) is None
        and getattr(witness, "norms", None) is None
        and learner_of(witness) is None
    )


def perceiver_of(witness: Agent) -> Perceiver | Readings | None:
    """Its own, if it has one."""
    perceiver = getattr(witness, "perceiver", None)
    if perceiver is None or isinstance(perceiver, Perceiver | Readings):
        return perceiver
    raise _misequipped(witness)


def own_norms(witness: Agent) -> Norms | None:
    """Its own, if it has any. With a learner and no such attribute, it has the learner's."""
    if not hasattr(witness, "norms") and (learner := learner_of(witness)) is not None:
        witness.norms = learner.norms()
    norms = getattr(witness, "norms", None)
    if norms is None or isinstance(norms, Norms):
        return norms
    raise _misequipped(witness)


def learner_of(witness: Agent) -> Learner | None:
    """Its own, if it has one. A model may use the attribute for a learner of another kind."""
    learner = getattr(witness, "learner", None)
    return learner if learner is not None and isinstance(learner, Learner) else None


def has_own_metanorms(witness: Agent) -> bool:
    """As in `Witness`."""
    return bool(getattr(witness, "has_own_metanorms", False))


def speaks_up(witness: Agent, violations: Sequence[Outcome]) -> bool:
    """Whether a witness who believes in some violations says so."""
    decide: Callable[[Sequence[Outcome]], object] = getattr(witness, "speaks_up", bool)
    return bool(violations and decide(violations))


def _misequipped(witness: Agent) -> NormasError:
    return NormasError(
        f"agent {getattr(witness, 'unique_id', witness)}: its perceiver must come from "
        "normas.perceiver, and its norms from normas.load"
    )
