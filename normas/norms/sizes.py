"""The kind and the size of a sanction or a reward."""

from collections.abc import Iterator, Sequence
from typing import Any

from normas.prolog.terms import Term

# The kind of one that is a bare number, and of the sanction for a norm that names none.
UNNAMED = "sanction"
_AGENT = "$agent"

Sizes = tuple[tuple[str, float], ...]


def sizes_of(terms: Sequence[Any], agent_places: Sequence[Any]) -> Sizes:
    """Each term's outermost name, with the first number in it that is no agent, or else 1."""
    found = []
    for term in terms:
        pattern = next((each for each in agent_places if _fits(each, term)), None)
        name = term.name if isinstance(term, Term) else term
        found.append((name if isinstance(name, str) else UNNAMED, next(_amounts(term, pattern), 1)))
    return tuple(found) or ((UNNAMED, 1),)


def _has_its_shape(pattern: Any, value: Any) -> bool:
    if type(pattern) is not type(value) or not isinstance(value, Term | list):
        return False
    return len(pattern) == len(value) and (isinstance(value, list) or pattern[0] == value[0])


def _fits(pattern: Any, value: Any) -> bool:
    if _has_its_shape(pattern, value):
        return all(map(_fits, pattern, value))
    if isinstance(pattern, Term):  # a sum, which has been worked out
        return isinstance(value, int | float)
    return pattern in (None, _AGENT, value)


def _amounts(value: Any, pattern: Any) -> Iterator[float]:
    if isinstance(value, Term | list):
        patterns = pattern if _has_its_shape(pattern, value) else [None] * len(value)
        for part, own in zip(value, patterns, strict=True):
            yield from _amounts(part, own)
    elif isinstance(value, int | float) and pattern != _AGENT:
        yield value
