"""What an institution needs of a timeline, whether its agents share one or have one each."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome
from normas.norms.revision import Revision
from normas.norms.rule_set import Norms
from normas.norms.state import State
from normas.perception.witnessing import Account
from normas.prolog.terms import Term
from normas.timelines.steps import Reaction, StepEvents
from normas.timelines.surroundings import Surroundings


class Outlook(NamedTuple):
    """What will happen whatever an agent does.

    Attributes:
        updates: The changes of bound facts that this step has still to be told.
        recurring: Those that each later step will be told again, since rules can undo them.
        revisions: The changes of the norms that hold from the next step.
    """

    updates: Sequence[Term] = ()
    recurring: Sequence[Term] = ()
    revisions: Sequence[Revision] = ()


class Projection(Protocol):
    """A copy of a timeline, on which one agent tries moves while nobody else acts."""

    def take(self, step: int, move: Sequence[Term]) -> list[Outcome]:
        """Make a move in a step, and return the agent's outcomes up to then."""

    def fork(self) -> "Projection":
        """A copy of the copy."""

    def state(self) -> State:
        """All that bears on later steps."""


class Timeline(Protocol):
    """A rule set's view of a history. Only `advance`, `note` and `revise` change it."""

    norms: Norms

    @property
    def carried(self) -> Sequence[Term]:
        """The inputs that the last step has handed to the next, beside the state."""

    def revise(self, revision: Revision) -> None:
        """Go on under changed rules."""

    def advance(self, now: StepEvents) -> list[Outcome]:
        """Take the step."""

    def note(self, now: StepEvents) -> None:
        """Have a step's reactions and convictions take place in the next."""

    def not_in_force(self, step: int) -> set[str]:
        """The norms that are dormant or repealed in this step, which is the next to be taken."""

    def owing(self) -> set[str]:
        """The norms, and earlier versions of norms, under which a duty is open."""

    def facts_about(self, name: Any, step: int) -> list[Term]:
        """Those about an agent, or about nobody, that will hold as a step begins."""

    def suppose(self, now: StepEvents, conduct: Mapping[Any, Account]) -> list[Outcome]:
        """These agents' outcomes in this step, if this were their conduct."""

    def suspects(self, now: StepEvents) -> Iterable[Any]:
        """Who violates a norm in this step."""

    def foresee(self, now: StepEvents, account: Account, reaction: Reaction) -> Sequence[Outcome]:
        """What a witness violates in the end, if this is the conduct and this its reaction."""

    def project(self, now: StepEvents, name: Any, outlook: Outlook, alone: bool) -> Projection:
        """A copy for an agent's question. If it is `alone`, others' acts are left out."""

    def surroundings(self, now: StepEvents, heeds_acts: bool = True) -> Surroundings | None:
        """The state and the step so far by agent, if a question can be put to a part of them.

        Without `heeds_acts`, it may lack acts that bear on no other agent within the step.
        """

    def so_far(
        self, now: StepEvents, name: Any, updates: Sequence[Term]
    ) -> tuple[Monitor, list[list[Term]]]:
        """A new monitor that stands before the step, and the step's turns for an agent."""

    def monitor_of(self, name: Any, step: int) -> Monitor:
        """A monitor with all that is known of an agent before a step."""
