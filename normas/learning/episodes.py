"""Conduct and sanctions over time, and what came after each piece of conduct."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from normas.learning.evidence import ACTOR, ECHO, OTHER, LaterSanction, Observation, Sequel
from normas.norms.vocabulary import Vocabulary
from normas.prolog.terms import Term

# An observation keeps only so many of what follows it.
_NEXT_ACTS, _NEXT_SANCTIONS = 50, 12


class Episode(NamedTuple):
    """A step in which an agent acted, or a fact about it changed.

    Attributes:
        began: The names of the acts, and of the facts that changed.
    """

    step: int
    actor: Any
    observation: Observation
    began: tuple[str, ...]


class Sanctioned(NamedTuple):
    """A sanction in some step. Its term is True if its kind is not known."""

    step: int
    target: Any
    term: Term | bool


@lru_cache(maxsize=50_000)
def observation_of(
    vocabulary: Vocabulary, actor: Any, facts: tuple[Term, ...], unknown: tuple[Term, ...]
) -> Observation:
    """Conduct with its agents made anonymous, and as yet with no sanction."""
    seen, unsure = (frozenset(_anonymous(vocabulary, actor, terms)) for terms in (facts, unknown))
    return Observation(seen, unsure, frozenset(), None)


def _anonymous(vocabulary: Vocabulary, actor: Any, terms: Iterable[Term]) -> Iterator[Term]:
    for term in terms:
        if term.name == ECHO.name and len(term.args) == 2:
            yield Term.of(ECHO.name, None, ACTOR if term[2] == actor else OTHER)
            continue
        term = vocabulary.checked(term, blanks=True)
        if vocabulary.find(term):
            roles = dict.fromkeys(vocabulary.agents_in(term), OTHER) | {actor: ACTOR}
            yield vocabulary.renamed(term, roles)


def with_sequels(
    vocabulary: Vocabulary,
    episodes: Sequence[Episode],
    sanctions: Iterable[Sanctioned],
    end: int,
    first_id: int,
    sees_all: bool,
) -> list[Observation]:
    """Goes back in time, keeping for each agent when it next does each act.

    Args:
        end: The last step that was watched.
        first_id: The number of the first of the sanctions.
        sees_all: Whether a sanction would have been seen in any step, as it is in a log.
    """
    by_target = defaultdict(list)
    for number, (step, target, term) in enumerate(sanctions, first_id):
        by_target[target].append((step, number, term))
    next_acts: dict[Any, dict[Term, int]] = defaultdict(dict)
    next_step: dict[Any, int] = {}
    found = []
    for step, actor, observation, began in reversed(episodes):
        own, upcoming = by_target.get(actor, []), next_acts[actor]
        first = bisect_left(own, (step,))
        later = [
            LaterSanction(at - step, number, term)
            for at, number, term in own[first : first + _NEXT_SANCTIONS]
        ]
        acts = [(at - step, act) for act, at in islice(reversed(upcoming.items()), _NEXT_ACTS)]
        span = next_step.get(actor, end + 1) - step
        sequel = Sequel(began, acts, later, end - step, span, span if sees_all else 1)
        found.append(observation._replace(sequel=sequel))
        next_step[actor] = step
        for act in sorted(filter(vocabulary.is_action, observation.facts), key=repr):
            upcoming.pop(act, None)
            upcoming[act] = step
    return found[::-1]
