"""What is known and what is in doubt in one situation, as the engine takes it."""

import numbers
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from normas.errors import NormasError
from normas.norms.vocabulary import Vocabulary, as_term
from normas.prolog.terms import Term, term_text
from normas.prolog.wire import compound


@dataclass(frozen=True)
class UnknownFact:
    """One unknown term, or several of which at most one is so (exactly one if `exhaustive`).

    An argument that is None is a value that has not been read. In a timeline, `turn` says in
    which turn of its step it is input.
    """

    terms: tuple[Term, ...]
    chances: tuple[float | None, ...]
    exhaustive: bool = False
    turn: int = 0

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
    doubts: Sequence[UnknownFact] = ()
    agents: Sequence[Any] = ()

    def to_wire(self) -> dict[str, Any]:
        """The situation as `situation.pl` describes it."""
        known = [compound(term) for term in self.known]
        return compound(
            ("given", known, [doubt.to_wire() for doubt in self.doubts], [*self.agents])
        )


def checked_probability(term: Term, chance: Any) -> float | None:
    """A probability from 0 to 1 as a float, or None if none is given."""
    if chance is None:
        return None
    if not isinstance(chance, numbers.Real) or not 0 <= float(chance) <= 1:
        raise NormasError(
            f"the probability of {term_text(term)} must be from 0 to 1, not {chance!r}"
        )
    return float(chance)


def written_doubts(rows: Iterable[Sequence[Any]], vocabulary: Vocabulary) -> list[UnknownFact]:
    """Check inputs of the forms `unknown(X)` and `unknown(X, Probability)`."""
    doubts: dict[str, UnknownFact] = {}
    for row in rows:
        if len(row) not in (2, 3):
            raise NormasError(
                "unknown takes an event or a fact, and perhaps its probability, "
                "as in unknown(litter(ann), 0.3)"
            )
        term = vocabulary.checked_input(as_term(row[1]))
        doubt = UnknownFact(
            (term,), (checked_probability(term, row[2] if len(row) == 3 else None),)
        )
        if doubts.setdefault(str(term), doubt) != doubt:
            raise NormasError(f"unknown({term}) has two probabilities in one step")
    return list(doubts.values())
