"""The part of a timeline that can bear on one agent.

Under most rules that is the agent, those whom its acts name, and whoever a fact or an act links
to them. With roles for names, most parts are then ones that have been met before.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from normas.norms.engine.monitors import EngineMonitor
from normas.norms.monitor import monitor_with
from normas.norms.outcome import Outcome
from normas.norms.outline import ECHOES, Signature, foreign_terms, signature
from normas.norms.rule_set import Norms
from normas.norms.state import as_compound, end_of
from normas.norms.vocabulary import BUILT_IN_EVENTS, ON_RECORD, is_change
from normas.prolog.terms import Term
from normas.timelines.projection import MonitorProjection, StepSoFar
from normas.timelines.steps import latest_only, subject_of

MOST_LINKED = 30
# Facts are fetched agent by agent, until one agent in so many has been asked about.
_FETCHED_SINGLY = 200
_REMEMBERED_PIECES = 500_000


class Piece(NamedTuple):
    """An item of a monitor's state or an input, apart from the agents in it.

    Attributes:
        source: The item or the input.
        shape: All else that it says, but for its steps.
        end: A duty's deadline, or the step in which a fact ends, if there is one.
        subject: The fact or event that an item holds, changes or echoes.
    """

    source: Term
    shape: Any
    agents: tuple[Any, ...]
    end: int | None = None
    subject: Signature | None = None


class Input(NamedTuple):
    """An input of this step.

    Attributes:
        place: Its number among the step's inputs.
        actor: Whose conduct it is, or None for a change that everyone knows of.
        passes: Whether it starts a fact that ends with the step.
    """

    place: int
    turn: int
    actor: Any
    piece: Piece
    passes: bool = False


class Reach:
    """Finds the agents in a rule set's terms, and knows which acts of others can matter.

    Attributes:
        is_connected: What happens to an agent depends only on those who are linked to it.
        is_anonymous: Swapping agents' names swaps their outcomes.
        acts_bear_on_others: Whether one agent's act can change another's outcomes in that step.
    """

    def __init__(self, norms: Norms) -> None:
        self.rules = norms.compiled
        self.is_connected, self.is_anonymous, identities = self.rules.locality
        # An identity's values come after the name and the mark of its list.
        self._identities = {norm: [at + 2 for at in places] for norm, places in identities.items()}
        self._places = {
            key: [place for place, kind in enumerate(each.types, 1) if kind == "agent"]
            for key, each in norms.vocabulary.declarations.items()
        }
        self._places[ON_RECORD, 3] = [1]
        rules, declarations = self.rules.rules, norms.vocabulary.declarations
        self.foreign = foreign_terms(rules)
        self.acts_bear_on_others = not all(
            key in declarations and declarations[key].kind == "fact" for key in self.foreign
        )
        # In turns, an act also reaches others through its effects, and the duties that it settles.
        lasting = (rule for rule in rules if rule.statement != "forbidden")
        self._heeded_in_turns = self.foreign.union(*(rule.mentions for rule in lasting))
        # If not, what others do reaches an agent in later steps only through its own later acts.
        self._reaches_later = any(
            rule.foreign
            and not (rule.statement == "forbidden" and norms.vocabulary.is_action(rule.head))
            for rule in rules
        ) or any(rule.statement == "counts_as" and rule.mentions & ECHOES for rule in rules)
        self.item = lru_cache(_REMEMBERED_PIECES)(self._item)
        # Each distinct profile gets a number, which is quicker to compare.
        numbers = count()
        self.number = lru_cache(_REMEMBERED_PIECES)(lambda _profile: next(numbers))

    def heeded(
        self, is_sequential: bool, looks_ahead: bool = False, acts_later: bool = False
    ) -> frozenset[Signature] | None:
        """Which of the acts that others have done in this step can matter. None is all."""
        if looks_ahead and (acts_later or self._reaches_later):
            return None
        return self._heeded_in_turns if is_sequential else self.foreign

    def input(self, event: Term) -> Piece:
        """An act, another event, or the start or stop of a fact."""
        if is_change(event):
            shape, agents = self.split(event[1])
            return Piece(event, (event[0], shape), agents)
        return Piece(event, *self.split(event))

    def split(self, term: Any) -> tuple[Any, tuple[Any, ...]]:
        """The shape of an event or a fact, and the agents in it."""
        if isinstance(term, str):
            return term, ()
        places = self._places.get((term[0], len(term) - 1))
        if places is None:
            shape, agents = self.split(term[3]) if len(term) == 4 else (None, ())
            return (term[0], term[1], shape), (*term[2:3], *agents)
        if len(places) == len(term) - 1:
            return term[0], term[1:]
        return _blanked(term, places)

    def with_roles(self, agent: Any, moves: Sequence[Sequence[Any]]) -> tuple[Hashable, list[Any]]:
        """Some moves with numbers for names, and everyone whom they name, the agent first."""
        shape: list[Any] = []
        named = [agent]
        for move in moves:
            shape.append(None)
            for act in move:
                form, agents = self.split(act)
                shape.append(form)
                for each in agents:
                    if each not in named:
                        named.append(each)
                    shape.append(named.index(each))
        return tuple(shape), named

    def _item(self, item: Term) -> Piece | None:
        """An item of a state, or None if no rule can read it."""
        kind, first, *rest = item
        if kind == "agent":
            return Piece(item, kind, (first,)) if ("agent", 1) in self.rules.mentioned else None
        if kind in ("duty", "counted"):
            if any(isinstance(part, tuple) and part[0] == "$list" for part in rest[0][1:]):
                self.is_connected = False  # a list may name anyone
            shape, agents = _blanked(rest[0], self._identities.get(first, ()))
            return Piece(item, (kind, first, shape), agents, end_of(item))
        if kind in ("in_force", "not_in_force"):
            return Piece(item, item, ())
        if kind == "breach":
            shape, agents = self.split(rest[0])
            return Piece(item, (kind, shape, first, rest[1]), agents)
        if kind == "effect":
            if first[0] in BUILT_IN_EVENTS:
                return Piece(item, item, ())
            shape, agents = self.split(first[1])
            return Piece(
                item, (kind, shape, first[0], *first[2:]), agents, None, _signature(first[1])
            )
        is_unheard = kind == "echo" and signature(first) not in self.rules.mentioned
        if is_unheard and not isinstance(first, str):
            return None
        shape, agents = self.split(first)
        return Piece(item, (kind, shape), agents, end_of(item), _signature(first))


def _signature(term: Term | str) -> Signature:
    return signature(as_compound(term))


def _blanked(parts: Sequence[Any], places: Sequence[int]) -> tuple[Any, tuple[Any, ...]]:
    shape = tuple([None if place in places else part for place, part in enumerate(parts)])
    return shape, tuple([parts[place] for place in places])


@dataclass(slots=True)
class Part:
    """Some agents and all who are linked to them.

    Attributes:
        linked: Their names.
        ties: The items that name several of them.
        inputs: What concerns them in this step so far.
    """

    linked: list[Any]
    ties: list[Piece]
    inputs: list[Input]


class Surroundings:
    """A monitor's state and this step's inputs so far, by the agents whom they name.

    An item that names one agent, or none, is that agent's own. One that names several is a tie.

    Attributes:
        entries: How many times `add` has been called.
        turn: The one that is under way.
    """

    def __init__(self, reach: Reach, monitor: EngineMonitor, is_sequential: bool) -> None:
        self.reach = reach
        self.entries = self.turn = 0
        self._monitor = monitor
        self._step = max(monitor.next_step, 1)
        self._last_step = monitor.next_step - 1
        self._is_sequential = is_sequential
        self._own: dict[Any, list[Piece]] = defaultdict(list)
        self._ties: dict[Any, list[tuple[int, Piece]]] = defaultdict(list)
        self._tied: set[Term] = set()
        self._inputs: dict[Any, list[Input]] = defaultdict(list)
        self._input_count = 0
        self._involved: set[Any] = set()  # those who have a tie or an input
        self._fetched: set[Any] = {None}
        self._has_everyone = False
        self._index(monitor.remaining_state())
        self._profiles: dict[Hashable, _Profiles] = {}
        self._step_key = self._step if reach.rules.reads_clock or self._step == 1 else None

    def _index(self, items: Iterable[Term]) -> None:
        for piece in filter(None, map(self.reach.item, items)):
            if len(piece.agents) < 2:
                self._own[piece.agents[0] if piece.agents else None].append(piece)
            elif piece.source not in self._tied:
                self._tied.add(piece.source)
                self._involved.update(piece.agents)
                for agent in piece.agents:
                    self._ties[agent].append((len(self._tied), piece))

    def _fetch(self, agent: Any, crowd: Collection[Any]) -> None:
        """Get an agent's facts, and those of the whole crowd once many have been asked about."""
        wanted = {agent: None}
        if not self._has_everyone and len(self._fetched) > len(crowd) // _FETCHED_SINGLY:
            self._has_everyone = True
            wanted |= {name: None for name in crowd if name not in self._fetched}
        self._index(self._monitor.state_about(wanted))
        self._fetched.update(wanted)

    def add(self, actor: Any, events: Iterable[Term], passing: Collection[Term]) -> None:
        """Take in an agent's conduct or, with None, changes that everyone knows of."""
        for event in events:
            self._input_count += 1
            piece = self.reach.input(event)
            passes = bool(passing) and subject_of(event) in passing
            entry = Input(self._input_count, self.turn, actor, piece, passes)
            for agent in piece.agents or [None]:
                self._inputs[agent].append(entry)
                self._involved.add(agent)
        self.entries += 1
        if self._is_sequential and actor is not None:
            self.turn += 1

    def around(
        self,
        agents: Iterable[Any],
        asker: Any,
        heeded: frozenset[Signature] | None,
        crowd: Collection[Any],
    ) -> Part | None:
        """The part that has some agents, or None if too many are linked to them.

        Args:
            asker: All of its own conduct counts.
            heeded: The acts of others that count, or None for all.
            crowd: Who else is likely to be asked about.
        """
        linked = [None, *agents]
        if self._fetched.issuperset(linked) and self._involved.isdisjoint(linked):
            return Part(linked[1:], [], [])
        ties: dict[int, Piece] = {}
        inputs: dict[int, Input] = {}
        for agent in linked:  # it grows as it is gone through
            if agent not in self._fetched:
                self._fetch(agent, crowd)
            for place, piece in self._ties.get(agent, ()):
                ties[place] = piece
                if not _joined(linked, piece):
                    return None
            for entry in self._inputs.get(agent, ()):
                event = entry.piece.source
                is_heeded = heeded is None or (event[0], len(event) - 1) in heeded
                if is_heeded or entry.actor is None or entry.actor == asker or is_change(event):
                    inputs[entry.place] = entry
                    if not _joined(linked, entry.piece):
                        return None
        return Part(linked[1:], _in_order(ties), _in_order(inputs))

    def linked_to(self, acts: Sequence[Term], crowd: Collection[Any]) -> list[Any] | None:
        """Whose facts can bear on the verdict on some acts. None stands for anyone's."""
        named = {agent: None for act in acts for agent in self.reach.split(subject_of(act))[1]}
        part = self.around(named, None, self.reach.foreign, crowd)
        return part.linked if part else None

    def with_updates(self, part: Part, updates: Sequence[Term]) -> Part:
        """A part that is told of further changes in the turn under way."""
        more = [Input(0, self.turn, None, self.reach.input(event)) for event in updates]
        return Part(part.linked, part.ties, part.inputs + more)

    def key(self, part: Part, horizon: int, heeded: frozenset[Signature] | None) -> Hashable:
        """Equal for parts that differ only in names, in when they are, and after the horizon.

        Args:
            heeded: What can bear on the part's first agent, of all that is about another.
        """
        own, others = self._profiles_for(horizon, None), self._profiles_for(horizon, heeded)
        linked, ties, inputs = part.linked, part.ties, part.inputs
        turns = self._turns_that_matter(inputs) if self.turn else [0]
        key: list[Any] = [len(turns), self._step_key, own[None], own[linked[0]]]
        key += map(others.__getitem__, linked[1:])
        if not self.reach.is_anonymous:
            key.append(tuple(linked))
        for tie in ties:
            key.append((tie.shape, own.time_left(tie), *map(linked.index, tie.agents)))
        for _, turn, _, piece, passes in inputs:
            key.append((turns.index(turn), passes, piece.shape, *map(linked.index, piece.agents)))
        return tuple(key)

    def _profiles_for(self, horizon: int, heeded: frozenset[Signature] | None) -> "_Profiles":
        if (horizon, heeded) not in self._profiles:
            profiles = _Profiles(self._own, self._step, horizon, heeded, self.reach.number)
            self._profiles[horizon, heeded] = profiles
        return self._profiles[horizon, heeded]

    def _turns_that_matter(self, inputs: Sequence[Input], current: int | None = None) -> list[int]:
        """The first, for its echoes; each with an input; and those next, in which effects hold."""
        current = self.turn if current is None else current
        eventful = {0, *[entry.turn for entry in inputs]}
        return sorted({current, *eventful, *[turn + 1 for turn in eventful if turn < current]})

    def project(
        self, part: Part, agent: Any, turn: int, recurring: Sequence[Term] = ()
    ) -> MonitorProjection:
        """A small monitor with just this part, as it was when `turn` was under way."""
        by_turn: dict[int, list[Term]] = {n: [] for n in self._turns_that_matter(part.inputs, turn)}
        for entry in part.inputs:
            by_turn[entry.turn].append(entry.piece.source)
        *turns, pending = [latest_only(t) if self._is_sequential else t for t in by_turn.values()]
        known = {entry.piece.source for entry in part.inputs if entry.actor is None}
        passing = [
            e.piece.source[1] for e in part.inputs if e.passes and e.piece.source not in known
        ]
        own = [piece for name in (None, *part.linked) for piece in self._own.get(name, ())]
        items = [piece.source for piece in (*own, *part.ties)]
        monitor = monitor_with(self.reach.rules, self._last_step, items)
        return MonitorProjection(
            monitor,
            agent,
            StepSoFar(self._step, turns, pending, passing, self._is_sequential),
            recurring,
        )

    def suppose(
        self, name: Any, events: Sequence[Term], crowd: Collection[Any]
    ) -> list[Outcome] | None:
        """An agent's outcomes if this were all its conduct, or None if too many are linked."""
        pieces = list(map(self.reach.input, events))
        named = dict.fromkeys([name, *(agent for piece in pieces for agent in piece.agents)])
        part = self.around(named, name, self.reach.heeded(self._is_sequential), crowd)
        if part is None:
            return None
        first = next((entry for entry in part.inputs if entry.actor == name), None)
        place, turn = (first.place, first.turn) if first else (self._input_count + 1, self.turn)
        denied = {Term(("start", event[1])) for event in events if event[0] == "stop"}
        inputs = [e for e in part.inputs if e.actor != name and e.piece.source not in denied]
        inputs += [Input(place, turn, name, piece) for piece in pieces]
        inputs.sort(key=lambda entry: entry.place)
        return self.project(Part(part.linked, part.ties, inputs), name, self.turn).take(
            self._step, ()
        )


class _Profiles(dict[Any, int]):
    """For each agent, a number for what its own items say. Agents who are alike have the same."""

    def __init__(
        self,
        own: Mapping[Any, list[Piece]],
        step: int,
        horizon: int,
        heeded: frozenset[Signature] | None,
        number: Callable[[Any], int],
    ) -> None:
        self._heeded = heeded
        self._own, self._step, self._horizon, self._number = own, step, horizon, number

    def time_left(self, piece: Piece) -> int | None:
        """None if it ends only after the horizon."""
        left = None if piece.end is None else piece.end - self._step
        return None if left is None or left > self._horizon else left

    def __missing__(self, agent: Any) -> int:
        profile, heeded = [], self._heeded
        for piece in self._own.get(agent, ()):
            if heeded is None or piece.subject is None or piece.subject in heeded:
                profile.append((piece.shape, piece.end and self.time_left(piece)))
        self[agent] = self._number(tuple(profile))
        return self[agent]


def _joined(linked: list[Any], piece: Piece) -> bool:
    """Add a piece's agents, and say whether they are still few enough."""
    for agent in piece.agents:
        if agent not in linked:
            linked.append(agent)
    return len(linked) <= MOST_LINKED


def _in_order(by_place: dict[int, Any]) -> list[Any]:
    return [by_place[place] for place in sorted(by_place)] if by_place else []
