"""An outcome of a remembered episode, as that of one agent in one step."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from normas.norms.episodes import ACTOR, WITNESS
from normas.norms.outcome import Batch, Outcome
from normas.norms.reasons import Narrator
from normas.prolog.terms import Term


class Casting(NamedTuple):
    """Who played an episode's roles, and when.

    Attributes:
        people: Those in the scene, in the order of the roles. Each has a `phrase`.
        name: The agent whose outcomes they are.
        offset: From the episode's own steps to the timeline's.
    """

    roles: tuple[Any, ...]
    people: Sequence[Any]
    name: Any
    step: int
    offset: int


class RecastOutcome(Outcome):
    """Most are only counted, so the content and the reasons are rewritten when first needed."""

    __slots__ = ("_casting", "_source")

    def __init__(self, source: Outcome, casting: Casting) -> None:
        self._source, self._casting, self._index = source, casting, 0

    @property
    def kind(self) -> str:
        """As for any outcome."""
        return self._source._batch.kind

    @property
    def norm(self) -> str:
        """As for any outcome."""
        return self._source._batch.norm

    @property
    def agent(self) -> Any:
        """As for any outcome."""
        return self._casting.name

    @property
    def sanctions(self) -> tuple[Any, ...]:
        """As for any outcome."""
        return self._renamed(self._source.sanctions)

    @property
    def rewards(self) -> tuple[Any, ...]:
        """As for any outcome."""
        return self._renamed(self._source.rewards)

    def _renamed(self, terms: tuple[Any, ...]) -> tuple[Any, ...]:
        return terms and _renamed(terms, self._source.agent, self._casting.name)

    def __getattr__(self, attribute: str) -> Batch:
        if attribute != "_batch":
            raise AttributeError(attribute)
        self._batch = _rewritten(self._source, self._casting)
        return self._batch

    def __reduce__(self) -> tuple[Any, ...]:
        return RecastOutcome, (self._source, self._casting)


def _rewritten(source: Outcome, casting: Casting) -> Batch:
    batch, roles = source._batch, casting.roles
    phrases = {role: role if role in (ACTOR, WITNESS) else "someone" for role in roles}
    extras = (role for role in roles if role != WITNESS)
    phrases |= {role: person.phrase for role, person in zip(extras, casting.people, strict=False)}
    phrases[casting.name] = phrases.get(source.agent, str(source.agent))
    columns = [[part] for part in _renamed(source.content.args, source.agent, casting.name)]
    terms = _renamed(batch.terms, source.agent, casting.name)
    reasons = batch.found[source._index] if batch.found else []
    step = casting.step
    if batch.step is not None:
        step = batch.step + casting.offset
        reasons = [moved for each in reasons if (moved := _moved(each, casting.offset))]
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
