"""Put agents' questions to a timeline, at the cost of what each touches."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

from normas.norms.outcome import Outcome
from normas.society.beliefs import violations_in
from normas.society.bindings import Bindings
from normas.society.deciding.planning import Graph, explore
from normas.society.deciding.prospects import Moves, Question, RememberedOutcome
from normas.society.names import Names
from normas.society.sanctioning import Costs, severity
from normas.timelines.history import History
from normas.timelines.surroundings import Surroundings
from normas.timelines.timeline import Outlook, Projection, Timeline

_REMEMBERED_ANSWERS = 100_000


class Answer(NamedTuple):
    """An agent's outcomes under one option, and their sizes."""

    violations: tuple[Outcome, ...]
    fulfilled: tuple[Outcome, ...]
    sanction: float
    reward: float


_NOTHING_FOLLOWS = Answer((), (), 0.0, 0.0)


@dataclass(slots=True)
class Place:
    """Where a question is asked.

    Attributes:
        project: Makes a copy to try it on, if Prolog has to be asked.
        key: Equal for places that differ only in names, or None if it is the whole timeline.
    """

    project: Callable[[], Projection]
    key: Hashable | None


class Foresight:
    """Answers questions on one timeline, and remembers the answers while its rules stand."""

    def __init__(
        self, history: History, timeline: Timeline, names: Names, bindings: Bindings, costs: Costs
    ) -> None:
        self._costs = costs
        self.timeline = timeline
        self._history = history
        self._names = names
        self._bindings = bindings
        self._answered_under = timeline.norms
        self._remembered = lru_cache(_REMEMBERED_ANSWERS)(_empty_slot)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_remembered": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _remembered=lru_cache(_REMEMBERED_ANSWERS)(_empty_slot))

    def answers(
        self, agent: Any, options: Sequence[Moves], horizon: int, alone: bool = False
    ) -> list[Answer]:
        """What each option brings an agent. If it is `alone`, others' acts are left out."""
        found, place, asked = [], None, None
        looks_ahead = horizon > 0 or max(map(len, options), default=0) > 1
        surroundings = self._surroundings(agent, looks_ahead)
        for moves in options:
            steps = horizon if len(moves) <= horizon else len(moves) - 1
            shape, named = (
                surroundings.reach.with_roles(agent, moves) if surroundings else (None, [agent])
            )
            about = named, steps, len(moves) > 1
            if place is None or about != asked:  # options often name the same agents
                place, asked = self._place(surroundings, *about, alone), about
            slot = self._remembered((place.key, shape, steps)) if place.key else []
            if slot and slot[0] is _NOTHING_FOLLOWS:
                found.append(_NOTHING_FOLLOWS)
            else:
                question = Question(place.project, self._history.now.step, moves, steps)
                found.append(self._answer(agent, question, slot))
        return found

    def _answer(self, agent: Any, question: Question, slot: list[Any]) -> Answer:
        if slot:
            known, sanction, reward = slot
            outcomes: Sequence[Outcome] = [
                RememberedOutcome(o, agent, question, at) for at, o in enumerate(known)
            ]
        elif not question.answer:
            slot.append(_NOTHING_FOLLOWS)
            return _NOTHING_FOLLOWS
        else:
            outcomes = question.answer
            sanction = severity(violations_in(outcomes), self._costs)
            reward = severity(each for each in outcomes if each.rewards)
            slot += outcomes, sanction, reward
        fulfilled = tuple([each for each in outcomes if each.kind == "fulfilled"])
        return Answer(violations_in(outcomes), fulfilled, sanction, reward)

    def graph(self, agent: Any, moves: Moves, horizon: int) -> Graph:
        """Where each of the moves leads, in each step up to the horizon."""
        surroundings = self._surroundings(agent, horizon > 0)
        shape, named = (
            surroundings.reach.with_roles(agent, moves) if surroundings else (None, [agent])
        )
        place = self._place(surroundings, named, horizon, acts_later=True, alone=False)
        slot = self._remembered((place.key, shape, horizon, "plan")) if place.key else []
        if not slot:
            slot += explore(place.project(), self._history.now.step, moves, horizon, self._costs)
        return slot

    def _surroundings(self, agent: Any, looks_ahead: bool) -> Surroundings | None:
        """None if the whole timeline is needed, as it is to look past a change of the rules."""
        if self._answered_under is not self.timeline.norms:
            self._answered_under = self.timeline.norms
            self._remembered.cache_clear()
        if looks_ahead and self._history.pending:
            return None
        now = self._history.now
        return self.timeline.surroundings(now, heeds_acts=looks_ahead or agent in now.conduct)

    def _place(
        self,
        surroundings: Surroundings | None,
        named: Sequence[Any],
        horizon: int,
        acts_later: bool,
        alone: bool,
    ) -> Place:
        """The first of those who are `named` is who asks."""
        agent, now, looks_ahead = named[0], self._history.now, horizon > 0
        part = heeded = None
        if surroundings:
            heeded = surroundings.reach.heeded(now.is_sequential, looks_ahead, acts_later)
            acts = frozenset() if alone and not now.is_sequential else heeded
            part = surroundings.around(named, agent, acts, self._names)
        if not surroundings or not part:
            return Place(self._whole(agent, looks_ahead, alone).fork, None)
        recurring = []
        if updates := self._bindings.changes(part.linked):
            updates = list(filter(self.timeline.norms.vocabulary.understands, updates))
            part = surroundings.with_updates(part, updates)
            recurring = self._bindings.recurring(updates)
        project = partial(surroundings.project, part, agent, surroundings.turn, recurring)
        return Place(project, surroundings.key(part, horizon, heeded))

    def _whole(self, agent: Any, looks_ahead: bool, alone: bool) -> Projection:
        history = self._history
        updates = self._bindings.changes([agent] if history.is_separate else None)
        is_ours = self.timeline is history.timeline
        revisions = tuple(history.pending) if is_ours and looks_ahead else ()
        outlook = Outlook(updates, self._bindings.recurring(updates), revisions)
        return self.timeline.project(history.now, agent, outlook, alone)


def _empty_slot(_key: Hashable) -> list[Any]:
    """Where an answer is put once it is known."""
    return []
