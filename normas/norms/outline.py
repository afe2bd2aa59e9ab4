"""A rule set's norms, effects and constitutive rules as data: what each speaks of and reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from normas.prolog.terms import Term

Signature: TypeAlias = tuple[str, int]

ECHOES = frozenset({("violated", 2), ("violated", 3), ("fulfilled", 2), ("fulfilled", 3)})


def signature(term: Term) -> Signature:
    """A term's name and arity."""
    return term[0], len(term) - 1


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
        foreign: Those of them, and the trigger, that may be about someone other than its agent.
        closing: Those of them that are in a norm's `unless`, `by` or `such_that`.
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
    foreign: tuple[Term, ...]
    closing: tuple[Term, ...]

    @property
    def mentions(self) -> frozenset[Signature]:
        """The names and arities of its head, its trigger and all that it reads."""
        terms = [self.head, *self.reads, *([self.trigger] if self.trigger else [])]
        return frozenset(map(signature, terms))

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
            *(tuple(map(_as_term, terms)) for terms in reads.args),
        )


def has_memory(rules: Iterable[Rule]) -> bool:
    """Whether one step can bear on another, by an effect, a deadline, an enactment or the clock."""
    return any(
        rule.lasts or rule.mentions & {("now", 1), ("enact", 1), ("repeal", 1)} for rule in rules
    )


def lasting_facts(rules: Iterable[Rule]) -> frozenset[Signature]:
    """The facts that a `starts` clause can make hold."""
    return frozenset(signature(rule.head) for rule in rules if rule.statement == "starts")


def foreign_terms(rules: Sequence[Rule]) -> frozenset[Signature]:
    """What can bear, within one step, on the outcomes of someone whom it is not about."""
    found = {signature(term) for rule in rules if rule.id for term in rule.foreign}
    deriving = [rule for rule in rules if rule.statement == "counts_as"]
    found |= {signature(term) for rule in deriving for term in rule.foreign}
    for _ in deriving:  # a chain of them is no longer than their number
        found.update(*(rule.mentions for rule in deriving if signature(rule.head) in found))
    return frozenset(found)


def _as_term(value: Term | str) -> Term:
    return Term.of(value) if isinstance(value, str) else value
