"""An outcome of a remembered transition, as that of one agent in one step."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from normas.norms.outcome import Batch, Outcome
from normas.norms.reasons import Narrator
from normas.norms.sizes import Sizes
from normas.prolog.terms import Term
from normas.timelines.transitions import ACTOR, WITNESS


class RoleHolders(NamedTuple):
    """Who held the roles in a transition, and when.

    Attributes:
        people: Those in the scene, in the order of the roles. Each has a `phrase`.
        name: The agent whose outcomes they are.
        offset: From the transition's own steps to the timeline's.
    """

    roles: tuple[Any, ...]
    people: Sequence[Any]
    name: Any
    step: int
    offset: int


class NamedOutcome(Outcome):
    """Most are only counted, so the content and the reasons are rewritten when first needed."""

    __slots__ = ("_holders", "_source")

    def __init__(self, source: Outcome, holders: RoleHolders) -> None:
        self._source, self._holders, self.index = source, holders, 0

    @property
    def kind(self) -> str:
        """As for any outcome."""
        return self._source.batch.kind

    @property
    def norm(self) -> str:
        """As for any outcome."""
        return self._source.batch.norm

    @property
    def agent(self) -> Any:
        """As for any outcome."""
        return self._holders.name

    @property
    def sanctions(self) -> tuple[Any, ...]:
        """As for any outcome."""
        return self._renamed(self._source.sanctions)

    @property
    def rewards(self) -> tuple[Any, ...]:
        """As for any outcome."""
        return self._renamed(self._source.rewards)

    @property
    def sizes(self) -> Sizes:
        """As for any outcome."""
        return self._source.sizes

    def _renamed(self, terms: tuple[Any, ...]) -> tuple[Any, ...]:
        return terms and _renamed(terms, self._source.agent, self._holders.name)

    def __getattr__(self, attribute: str) -> Batch:
        if attribute != "batch":
            raise AttributeError(attribute)
        self.batch = _rewritten(self._source, self._holders)
        return self.batch

    def __reduce__(self) -> tuple[Any, ...]:
        return NamedOutcome, (self._source, self._holders)


def _rewritten(source: Outcome, holders: RoleHolders) -> Batch:
    batch, roles = source.batch, holders.roles
    phrases = {role: role if role in (ACTOR, WITNESS) else "someone" for role in roles}
    extras = (role for role in roles if role != WITNESS)
    phrases |= {role: person.phrase for role, person in zip(extras, holders.people, strict=False)}
    phrases[holders.name] = phrases.get(source.agent, str(source.agent))
    columns = [[part] for part in _renamed(source.content.args, source.agent, holders.name)]
    terms = _renamed(batch.terms, source.agent, holders.name)
    reasons = batch.found[source.index] if batch.found else []
    step = holders.step
    if batch.step is not None:
        step = batch.step + holders.offset
        reasons = [moved for each in reasons if (moved := _moved(each, holders.offset))]
    narrator = Narrator(batch.narrator.compiled, phrases)
    return Batch(narrator, step, batch.kind, batch.version, batch.name, columns, terms, [reasons])


def _renamed(parts: tuple[Any, ...], role: Any, name: Any) -> tuple[Any, ...]:
    return tuple(
        Term((p[0], *_renamed(p[1:], role, name)))
        if isinstance(p, Term)
        else name
        if p == role
        else p
        for p in parts
    )


def _moved(reason: Any, offset: int) -> Any:
    """A record does not keep the step in which a duty with no deadline opened."""
    if isinstance(reason, str) or reason[0] != "opened":
        return reason
    _, opened, deadline = reason
    return None if deadline == "inf" else Term(("opened", opened + offset, deadline + offset))
