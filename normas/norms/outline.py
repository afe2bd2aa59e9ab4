"""A rule set's norms, effects and constitutive rules as data: what each speaks of and reads."""

from dataclasses import dataclass
from typing import Any

from normas.prolog.terms import Term


@dataclass(frozen=True)
class Rule:
    """One `norm`, `starts`, `stops` or `counts_as` clause. A variable in a term is None.

    Attributes:
        statement: forbidden, permitted, obliged, exempt, starts, stops or counts_as.
        id: A norm's id, or None.
        head: A norm's content, or what the clause starts, stops or derives.
        trigger: The event that sets it off, or None.
        lasts: Whether it bears on later steps, as an effect or a duty with a deadline does.
        reads: The terms in its conditions and their helpers, `now`, `agent` and `aggregate` too.
    """

    statement: str
    id: str | None
    file: str
    line: int
    head: Term
    trigger: Term | None
    lasts: bool
    sanctions: tuple[Any, ...]
    rewards: tuple[Any, ...]
    reads: tuple[Term, ...]

    @classmethod
    def from_engine(cls, row: Term, place: tuple[str, int]) -> "Rule":
        """Build one from a `rule` term of the engine's outline."""
        _, statement, norm, _, head, trigger, lasts, sanctions, rewards, reads = row
        return cls(
            statement,
            norm or None,
            *place,
            _as_term(head),
            _as_term(trigger) if trigger else None,
            lasts == "true",
            tuple(sanctions),
            tuple(rewards),
            tuple(map(_as_term, reads)),
        )


def _as_term(value: Term | str) -> Term:
    return Term.of(value) if isinstance(value, str) else value
