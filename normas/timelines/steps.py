"""What happens in one step of a society."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from normas.norms.vocabulary import is_change
from normas.perception.witnessing import Account
from normas.prolog.terms import Term


class Reaction(NamedTuple):
    """What a witness does about an actor. The account's two agents stand for them, actor first."""

    account: Account
    actor: Any
    witness: Any


@dataclass
class StepEvents:
    """One step, as it was or as somebody believes that it was.

    Attributes:
        changes: What everyone knows: facts that start or stop, and events that nobody does.
        conduct: For each agent's name, an account of what it did.
        reactions: What witnesses did about that, which takes place in the next step.
        convictions: Each norm and name under which a sanction was imposed. Everyone knows of those.
        replaced: The names that newcomers have taken over, from this step.
        log: The conduct and the changes in the order in which they came.
        actors: Who did each of those. A change has None.
        last_change: How long the log was after its last change or scene. The rest is bare acts.
        is_sequential: Whether that order matters, each act being a turn.
        true_conduct: Set where `conduct` is only believed.
    """

    step: int
    changes: list[Term] = field(default_factory=list)
    conduct: dict[Any, Account] = field(default_factory=dict)
    reactions: list[Reaction] = field(default_factory=list)
    convictions: dict[tuple[str, Any], None] = field(default_factory=dict)
    replaced: set[Any] = field(default_factory=set)
    log: list[Account] = field(default_factory=list)
    actors: list[Any] = field(default_factory=list)
    last_change: int = 0
    is_sequential: bool = False
    true_conduct: Mapping[Any, Account] | None = None

    def change(self, events: Sequence[Term]) -> None:
        """Add changes."""
        if events:
            self.changes += events
            self.log.append(Account((), tuple(events)))
            self.actors.append(None)
            self.last_change = len(self.log)


def latest_only(events: Iterable[Term]) -> list[Term]:
    """Where order matters, the last change of a fact is the one that holds."""
    return list({event[1] if is_change(event) else (event,): event for event in events}.values())


def subject_of(event: Term) -> Term:
    """The fact that an input starts or stops, or else the input itself."""
    fact: Term = event[1] if is_change(event) else event
    return fact
