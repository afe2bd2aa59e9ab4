"""Put agents' questions to a timeline, at the cost of what each touches."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple

from normas.errors import NormasError
from normas.norms.episodes import restored
from normas.norms.outcome import Outcome
from normas.norms.outline import Signature
from normas.norms.rule_set import Norms
from normas.prolog.terms import Term
from normas.society.bindings import Bindings
from normas.society.deciding.planning import Graph, explore
from normas.society.deciding.prospects import Moves, Question, RememberedOutcome, Setting
from normas.society.deciding.surroundings import Dissector, Input, Piece, Surroundings
from normas.society.sanctioning import severity
from normas.society.timelines import Happenings, SharedTimeline, Timeline, latest_only

_REMEMBERED_ANSWERS = 100_000


class Answer(NamedTuple):
    """An agent's outcomes under one option, and their sizes."""

    violations: tuple[Outcome, ...]
    fulfilled: tuple[Outcome, ...]
    sanction: float
    reward: float


class Place(NamedTuple):
    """Where a question is asked.

    Attributes:
        setting: Makes its setting, if Prolog has to be asked.
        key: Equal for places that differ only in names, or None if it is the whole timeline.
    """

    setting: Callable[[], Setting]
    key: Hashable | None


class Foresight:
    """Answers questions under one rule set, and remembers the answers."""

    def __init__(self, norms: Norms, bindings: Bindings) -> None:
        self.norms, self._bindings, self._dissector = norms, bindings, Dissector(norms)
        self._answers: dict[Hashable, Any] = {}
        self._surroundings: Surroundings | None = None
        self._now: Happenings | None = None
        self._taken = self._turn = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Foresight, (self.norms, self._bindings)

    def answers(
        self,
        timeline: Timeline,
        now: Happenings,
        agent: Any,
        options: Sequence[Moves],
        horizon: int,
        alone: bool = False,
    ) -> list[Answer]:
        """What each option brings an agent. If it is `alone`, others' acts are left out."""
        found, place, reached = [], None, None
        for moves in options:
            steps = max(horizon, len(moves) - 1)
            shape, named = self._dissected(agent, moves)
            reach = named, self._heeded(now, steps, len(moves) > 1, alone)
            if place is None or reach != reached:  # options often name the same agents
                place, reached = self._place(timeline, now, agent, *reach, alone), reach
            key = place.key and (place.key, shape, steps)
            known = self._answers.get(key)
            if known is None or known[0]:
                found.append(self._answer(agent, Question(place.setting, moves, steps), key, known))
            else:
                found.append(_NOTHING_FOLLOWS)
        return found

    def _answer(self, agent: Any, question: Question, key: Hashable | None, known: Any) -> Answer:
        if known is None:
            outcomes = question.answer
            violations = [each for each in outcomes if each.kind == "violated"]
            rewarded = [each for each in outcomes if each.rewards]
            known = self._remember(key, (outcomes, severity(violations), severity(rewarded)))
        else:
            outcomes = [RememberedOutcome(o, agent, question, at) for at, o in enumerate(known[0])]
        return Answer(
            tuple([each for each in outcomes if each.kind == "violated"]),
            tuple([each for each in outcomes if each.kind == "fulfilled"]),
            *known[1:],
        )

    def graph(
        self, timeline: Timeline, now: Happenings, agent: Any, moves: Moves, horizon: int
    ) -> Graph:
        """Where each of the moves leads, in each step up to the horizon."""
        shape, named = self._dissected(agent, moves)
        place = self._place(timeline, now, agent, named, self._heeded(now, horizon, True), False)
        key = place.key and (place.key, shape, horizon, "plan")
        graph: Graph | None = self._answers.get(key)
        return graph or self._remember(key, explore(place.setting(), moves, horizon))

    def linked(
        self, timeline: Timeline, now: Happenings, acts: Sequence[Term]
    ) -> Iterable[Any] | None:
        """Whose facts can bear on the verdict on some acts. None stands for anyone's."""
        named = {agent: None for act in acts for agent in self._dissector.input(act).agents}
        surroundings = self._surroundings_of(timeline, now)
        found = surroundings and surroundings.around(named, None, self._dissector.foreign)
        return found[0] if found else None

    def _remember(self, key: Hashable | None, value: Any) -> Any:
        if len(self._answers) > _REMEMBERED_ANSWERS:
            self._answers.clear()
        if key is not None:
            self._answers[key] = value
        return value

    def _dissected(self, agent: Any, moves: Moves) -> tuple[Hashable, list[Any]]:
        """The moves with numbers for names, and everyone whom the question names, in that order."""
        shape: list[Any] = []
        roles = {agent: 0}
        for move in moves:
            shape.append(None)
            for act in move:
                form, agents = self._dissector.split(act)
                shape.append(form)
                for each in agents:
                    shape.append(roles.setdefault(each, len(roles)))
        return tuple(shape), list(roles)

    def _heeded(
        self, now: Happenings, horizon: int, acts_later: bool, alone: bool = False
    ) -> frozenset[Signature] | None:
        """Which of the acts that others have done in this step can matter. None is all."""
        dissector = self._dissector
        if alone and not now.is_sequential:
            return frozenset()
        if horizon and (acts_later or dissector.reaches_later):
            return None
        return dissector.heeded_in_turns if now.is_sequential else dissector.foreign

    def _place(
        self,
        timeline: Timeline,
        now: Happenings,
        agent: Any,
        named: Sequence[Any],
        heeded: frozenset[Signature] | None,
        alone: bool,
    ) -> Place:
        dissector, step = self._dissector, now.step
        surroundings = self._surroundings_of(timeline, now)
        found = surroundings and surroundings.around(named, agent, heeded)
        if not surroundings or not found:
            whole = timeline.setting(now, agent, self._bindings.changes(None), alone)
            return Place(partial(Setting, agent, step, *whole), None)
        linked, ties, inputs = found
        for event in self._bindings.changes(linked):
            if self.norms.vocabulary.understands(event):
                inputs.append(Input(self._turn, dissector.input(event)))
        turns = _turns_that_matter(inputs, self._turn) if self._turn else [0]
        key = [
            len(turns),
            None if dissector.is_anonymous else tuple(linked),
            step if dissector.reads_clock or step == 1 else None,
            surroundings.profiles[None],
            *map(surroundings.profiles.__getitem__, linked),
        ]
        for tie in ties:
            key.append((tie.shape, tie.end and tie.end - step, *map(linked.index, tie.agents)))
        for turn, piece in inputs:
            key.append((turns.index(turn), piece.shape, *map(linked.index, piece.agents)))
        arguments = agent, now, surroundings, linked, ties, inputs, turns
        return Place(partial(self._slice, *arguments), tuple(key))

    def _slice(
        self,
        agent: Any,
        now: Happenings,
        surroundings: Surroundings,
        linked: list[Any],
        ties: list[Piece],
        inputs: list[Input],
        turns: list[int],
    ) -> Setting:
        by_turn: dict[int, list[Term]] = {turn: [] for turn in turns}
        for turn, entries in groupby(inputs, lambda entry: entry.turn):
            by_turn[turn] += [entry.piece.source for entry in entries]
        *earlier, pending = [latest_only(t) if now.is_sequential else t for t in by_turn.values()]
        items = [piece.source for piece in (*surroundings.own_items(linked), *ties)]
        opener = partial(restored, self.norms, surroundings.last_step, items)
        return Setting(agent, now.step, opener, earlier, pending)

    def _surroundings_of(self, timeline: Timeline, now: Happenings) -> Surroundings | None:
        """The index of this step, with whatever has happened since it was last used."""
        if not self._dissector.is_connected or not isinstance(timeline, SharedTimeline):
            return None
        if timeline.has_added_norms:
            return None
        if self._now is not now or self._surroundings is None:
            try:
                self._surroundings = Surroundings(
                    self._dissector, timeline.monitor, self._bindings.names
                )
            except NormasError:  # a duty holds a list, which may name anyone
                self._dissector.is_connected = False
                return None
            self._surroundings.add(0, None, timeline.carried)
            self._now, self._taken, self._turn = now, 0, 0
        while self._taken < len(now.log):
            actor, account = now.actors[self._taken], now.log[self._taken]
            self._surroundings.add(self._turn, actor, timeline.events(actor, account))
            self._turn += now.is_sequential and actor is not None
            self._taken += 1
        return self._surroundings


def _turns_that_matter(inputs: Sequence[Input], current: int) -> list[int]:
    """The first, for its echoes; each with an input; and those next, in which effects take hold."""
    eventful = {0, *[entry.turn for entry in inputs]}
    return sorted({current, *eventful, *[turn + 1 for turn in eventful if turn < current]})


_NOTHING_FOLLOWS = Answer((), (), 0.0, 0.0)
