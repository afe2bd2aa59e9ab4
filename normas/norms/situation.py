"""What is known and what is in doubt in one situation, as the engine takes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from normas.prolog.terms import Term
from normas.prolog.wire import compound


@dataclass(frozen=True)
class Doubt:
    """One unknown term, or several of which at most one is so (exactly one if `exhaustive`).

    An argument that is None is a value that has not been read.
    """

    terms: tuple[Term, ...]
    chances: tuple[float | None, ...]
    exhaustive: bool = False

    def to_wire(self) -> dict[str, Any]:
        """The doubt as `situation.pl` describes it."""
        pairs = [
            (term, "none" if chance is None else chance)
            for term, chance in zip(self.terms, self.chances, strict=True)
        ]
        if len(pairs) > 1:
            alternatives = [compound(("-", *pair)) for pair in pairs]
            return compound(("choice", alternatives, self.exhaustive))
        if self.exhaustive:
            return compound(("unread", self.terms[0]))
        return compound(("unknown", *pairs[0]))


@dataclass(frozen=True)
class Situation:
    """Checked terms. With no `agents`, they are the first arguments of the terms."""

    known: Sequence[Term]
    doubts: Sequence[Doubt] = ()
    agents: Sequence[Any] = ()

    def to_wire(self) -> dict[str, Any]:
        """The situation as `situation.pl` describes it."""
        known = [compound(term) for term in self.known]
        return compound(
            ("given", known, [doubt.to_wire() for doubt in self.doubts], [*self.agents])
        )
