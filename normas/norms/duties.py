"""The open duties of a timeline."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from normas.prolog.terms import Term


@dataclass(frozen=True)
class Duty:
    """An obligation that is open: it has been neither met nor missed.

    Attributes:
        norm: The norm's id.
        agent: Who is bound.
        content: What is owed.
        opened: The step in which the duty arose.
        deadline: Its last step, or None if no step is set.
        probability: That it is open. It is below 1 only after unknowns, and None if they have none.
        sanctions: What missing it would bring.
        rewards: What fulfilling it would bring. A value that only the act will give is None.
    """

    norm: str
    agent: Any
    content: Term
    opened: int
    deadline: int | None
    probability: float | None = 1.0
    sanctions: tuple[Any, ...] = field(default=(), compare=False)
    rewards: tuple[Any, ...] = field(default=(), compare=False)


def by_agent(rows: Iterable[tuple[Sequence[Any], float | None]]) -> dict[Any, list[Duty]]:
    """The engine's duties, each with its chance, under their agents. None has them all."""
    found: dict[Any, list[Duty]] = {None: []}
    for (norm, content, opened, last, sanctions, rewards), chance in rows:
        deadline = None if last == "inf" else last
        duty = Duty(
            norm, content[1], content, opened, deadline, chance, tuple(sanctions), tuple(rewards)
        )
        found[None].append(duty)
        found.setdefault(duty.agent, []).append(duty)
    return found
