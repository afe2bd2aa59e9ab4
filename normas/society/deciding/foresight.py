"""Put agents' questions to a timeline, at the cost of what each touches."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple

from cachetools import FIFOCache

from normas.norms.outcome import Outcome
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


class Place(NamedTuple):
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
        self._answers: FIFOCache[Hashable, Any] = FIFOCache(_REMEMBERED_ANSWERS)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_answers": FIFOCache(_REMEMBERED_ANSWERS)}

    def answers(
        self, agent: Any, options: Sequence[Moves], horizon: int, alone: bool = False
    ) -> list[Answer]:
        """What each option brings an agent. If it is `alone`, others' acts are left out."""
        now, found = self._history.now, []
        place, asked = None, None
        surroundings = self._surroundings(horizon or max(map(len, options), default=0) > 1)
        for moves in options:
            steps = max(horizon, len(moves) - 1)
            shape, named = _with_roles(surroundings, agent, moves)
            about = named, steps > 0, len(moves) > 1
            if place is None or about != asked:  # options often name the same agents
                place, asked = self._place(surroundings, *about, alone), about
            key = place.key and (place.key, shape, steps)
            known = self._answers.get(key)
            if known is None or known[0]:
                question = Question(place.project, now.step, moves, steps)
                found.append(self._answer(agent, question, key, known))
            else:
                found.append(_NOTHING_FOLLOWS)
        return found

    def _answer(self, agent: Any, question: Question, key: Hashable | None, known: Any) -> Answer:
        if known is None:
            outcomes = question.answer
            violations = [each for each in outcomes if each.kind == "violated"]
            rewarded = [each for each in outcomes if each.rewards]
            known = self._remember(
                key, (outcomes, severity(violations, self._costs), severity(rewarded))
            )
        else:
            outcomes = [RememberedOutcome(o, agent, question, at) for at, o in enumerate(known[0])]
        return Answer(
            tuple([each for each in outcomes if each.kind == "violated"]),
            tuple([each for each in outcomes if each.kind == "fulfilled"]),
            *known[1:],
        )

    def graph(self, agent: Any, moves: Moves, horizon: int) -> Graph:
        """Where each of the moves leads, in each step up to the horizon."""
        surroundings = self._surroundings(horizon)
        shape, named = _with_roles(surroundings, agent, moves)
        place = self._place(surroundings, named, horizon > 0, acts_later=True, alone=False)
        key = place.key and (place.key, shape, horizon, "plan")
        graph: Graph | None = self._answers.get(key)
        step = self._history.now.step
        return graph or self._remember(
            key, explore(place.project(), step, moves, horizon, self._costs)
        )

    def _remember(self, key: Hashable | None, value: Any) -> Any:
        if key is not None:
            self._answers[key] = value
        return value

    def _surroundings(self, looks_ahead: object) -> Surroundings | None:
        """None if the whole timeline is needed, as it is to look past a change of the rules."""
        if self._answered_under is not self.timeline.norms:
            self._answered_under = self.timeline.norms
            self._answers.clear()
        if looks_ahead and self._history.pending:
            return None
        return self.timeline.surroundings(self._history.now)

    def _place(
        self,
        surroundings: Surroundings | None,
        named: Sequence[Any],
        looks_ahead: bool,
        acts_later: bool,
        alone: bool,
    ) -> Place:
        """The first of those who are `named` is who asks."""
        agent, now = named[0], self._history.now
        part = None
        if surroundings:
            heeded = surroundings.reach.heeded(now.is_sequential, looks_ahead, acts_later)
            if alone and not now.is_sequential:
                heeded = frozenset()
            part = surroundings.around(named, agent, heeded, self._names)
        if not surroundings or not part:
            return Place(self._whole(agent, looks_ahead, alone).fork, None)
        recurring = []
        if updates := self._bindings.changes(part.linked):
            updates = list(filter(self.timeline.norms.vocabulary.understands, updates))
            part = surroundings.with_updates(part, updates)
            recurring = self._bindings.recurring(updates)
        project = partial(surroundings.project, part, agent, surroundings.turn, recurring)
        return Place(project, surroundings.key(part))

    def _whole(self, agent: Any, looks_ahead: bool, alone: bool) -> Projection:
        history = self._history
        updates = self._bindings.changes([agent] if history.is_separate else None)
        is_ours = self.timeline is history.timeline
        revisions = tuple(history.pending) if is_ours and looks_ahead else ()
        outlook = Outlook(updates, self._bindings.recurring(updates), revisions)
        return self.timeline.project(history.now, agent, outlook, alone)


def _with_roles(
    surroundings: Surroundings | None, agent: Any, moves: Moves
) -> tuple[Hashable, list[Any]]:
    """The moves with numbers for names, and everyone whom the question names, in that order."""
    if surroundings is None:
        return None, [agent]
    shape: list[Any] = []
    roles = {agent: 0}
    for move in moves:
        shape.append(None)
        for act in move:
            form, agents = surroundings.reach.split(act)
            shape.append(form)
            for each in agents:
                shape.append(roles.setdefault(each, len(roles)))
    return tuple(shape), list(roles)
