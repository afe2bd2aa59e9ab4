"""The part of a timeline that can bear on one agent's question.

Under most rules that is the agent, those whom its options name, and whoever a fact or an act links
to them. With roles for names, most questions are then ones that have been asked before.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from normas.norms.monitor import Monitor
from normas.norms.outline import ECHOES, foreign_terms, signature
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import BUILT_IN_EVENTS, is_change
from normas.prolog.syntax import parse_term
from normas.prolog.terms import Term
from normas.society.names import Names

MOST_LINKED = 30
_IDENTITY = re.compile(r"((?:duty|counted)\([^\[]*,)\[(.*)\]([^\]]*)", re.DOTALL)
_STEPS = re.compile(r"(?:(duty\(.*),-?\d+|(holds\(.*)),(\d+|inf)\)", re.DOTALL)
# Facts are fetched agent by agent, until one agent in so many has been asked about.
_FETCHED_SINGLY = 200
_REMEMBERED_ITEMS = 500_000


class Piece(NamedTuple):
    """An item of a monitor's state or an input, apart from the agents in it.

    Attributes:
        source: The item's text, or the input itself.
        shape: All else that it says, but for its steps.
        end: A duty's deadline, or the step in which a fact ends, if there is one.
    """

    source: Any
    shape: Any
    agents: tuple[Any, ...]
    end: int | None = None


class Input(NamedTuple):
    """An input of this step, with its turn."""

    turn: int
    piece: Piece


class Dissector:
    """Takes a rule set's terms apart into pieces, and knows which acts of others can matter."""

    def __init__(self, norms: Norms) -> None:
        compiled = norms.compiled
        _, connected, anonymous, identities = compiled.call("locality", compiled.handle)
        self.is_connected, self.is_anonymous = connected == "true", anonymous == "true"
        self._identities = {norm: [at + 1 for at in places] for _, norm, places in identities}
        self._places = {
            key: [place for place, kind in enumerate(each.types, 1) if kind == "agent"]
            for key, each in norms.vocabulary.declarations.items()
        }
        self._mentioned, rules = compiled.mentioned, compiled.rules
        self.reads_clock = compiled.reads_clock
        self.foreign = foreign_terms(rules)
        # In turns, an act also reaches others through its effects, and the duties that it settles.
        lasting = (rule for rule in rules if rule.statement != "forbidden")
        self.heeded_in_turns = self.foreign.union(*(rule.mentions for rule in lasting))
        # If not, what others do reaches an agent in later steps only through its own later acts.
        self.reaches_later = any(
            rule.foreign
            and not (rule.statement == "forbidden" and norms.vocabulary.is_action(rule.head))
            for rule in rules
        ) or any(rule.statement == "counts_as" and rule.mentions & ECHOES for rule in rules)
        self._items: dict[str, Piece | None] = {}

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
        if term[0] in BUILT_IN_EVENTS:
            shape, agents = self.split(term[3]) if len(term) == 4 else (None, ())
            return (term[0], term[1], shape), (*term[2:3], *agents)
        places = self._places[term[0], len(term) - 1]
        if len(places) == len(term) - 1:
            return term[0], term[1:]
        return _blanked(term, places)

    def item(self, text: str) -> Piece | None:
        """An item of a snapshot, or None if no rule can read it."""
        timed = _STEPS.fullmatch(text) if text[-2].isdigit() or text[0] == "d" else None
        timeless = f"{timed[1] or timed[2]})" if timed else text
        if timeless not in self._items:
            if len(self._items) > _REMEMBERED_ITEMS:
                self._items.clear()
            self._items[timeless] = self._item(timeless)
        piece = self._items[timeless]
        if not timed or not piece:
            return piece
        return Piece(text, piece.shape, piece.agents, None if timed[3] == "inf" else int(timed[3]))

    def _item(self, text: str) -> Piece | None:
        if text.startswith("agent(") and ("agent", 1) not in self._mentioned:
            return None
        # The reader takes no lists, so a duty's identity is read as a term.
        listed = _IDENTITY.fullmatch(text)
        readable = f"{listed[1]}values({listed[2] or 0}){listed[3]}" if listed else text
        kind, first, *rest = parse_term(readable)
        if kind == "agent":
            return Piece(text, kind, (first,))
        if kind in ("duty", "counted"):
            shape, agents = _blanked(rest[0], self._identities.get(first, ()))
            return Piece(text, (kind, first, shape), agents)
        if kind in ("in_force", "not_in_force") or (
            kind == "effect" and first[0] in BUILT_IN_EVENTS
        ):
            return Piece(text, text, ())
        if (
            kind == "echo"
            and not isinstance(first, str)
            and signature(first) not in self._mentioned
        ):
            return None
        term = rest[0] if kind == "breach" else first[1] if kind == "effect" else first
        shape, agents = self.split(term)
        if kind == "holds":
            return Piece(text, (kind, shape), agents)
        detail = (
            (first, rest[1])
            if kind == "breach"
            else (first[0], *first[2:])
            if kind == "effect"
            else ()
        )
        return Piece(text, (kind, shape, detail), agents)


def _blanked(parts: Sequence[Any], places: Sequence[int]) -> tuple[str, tuple[Any, ...]]:
    """As text, since Prolog tells 1 from 1.0."""
    shape = repr([None if place in places else part for place, part in enumerate(parts)])
    return shape, tuple(parts[place] for place in places)


class Surroundings:
    """A monitor's state and this step's inputs so far, by the agents whom they name.

    An item that names one agent, or none, is that agent's own. One that names several is a tie.
    """

    def __init__(self, dissector: Dissector, monitor: Monitor, names: Names) -> None:
        self.dissector, self.last_step = dissector, monitor.next_step - 1
        self._monitor, self._names = monitor, names
        self._own: dict[Any, list[Piece]] = defaultdict(list)
        self._ties: dict[Any, list[tuple[int, Piece]]] = defaultdict(list)
        self._inputs: dict[Any, list[tuple[int, int, Any, Term]]] = defaultdict(list)
        self._tied: set[str] = set()
        self._fetched, self._has_everyone, self._count = {None}, False, 0
        self._index(monitor._call("remaining_items"))
        self.profiles = _Profiles(self._own, monitor.next_step)

    def _index(self, items: Iterable[str]) -> None:
        for piece in filter(None, map(self.dissector.item, items)):
            if len(piece.agents) < 2:
                self._own[piece.agents[0] if piece.agents else None].append(piece)
            elif piece.source not in self._tied:
                self._tied.add(piece.source)
                for agent in piece.agents:
                    self._ties[agent].append((len(self._tied), piece))

    def _fetch(self, agent: Any) -> None:
        """Get an agent's facts, and those of all the living once many have been asked about."""
        wanted, everyone = {agent: None}, self._names.model.agents
        if not self._has_everyone and len(self._fetched) > len(everyone) // _FETCHED_SINGLY:
            self._has_everyone = True
            wanted |= {n: None for n in map(self._names.of, everyone) if n not in self._fetched}
        self._index(self._monitor._call("items_about", list(wanted)))
        self._fetched.update(wanted)

    def add(self, turn: int, actor: Any, events: Iterable[Term]) -> None:
        """Take in further inputs of this step."""
        for event in events:
            self._count += 1
            entry = self._count, turn, actor, event
            for agent in self.dissector.split(event[1] if is_change(event) else event)[1] or [None]:
                self._inputs[agent].append(entry)

    def around(
        self, agents: Iterable[Any], asker: Any, heeded: Any
    ) -> tuple[list[Any], list[Piece], list[Input]] | None:
        """Some agents and all who are linked to them, with their ties and their inputs.

        Of what others than the asker did, only the signatures in `heeded` count, or all if that is
        None. The result is None if too many are linked.
        """
        linked = [None, *agents]
        ties: dict[int, Piece] = {}
        inputs: dict[int, Input] = {}
        for agent in linked:  # it grows as it is gone through
            if agent not in self._fetched:
                self._fetch(agent)
            for place, piece in self._ties.get(agent, ()):
                ties[place] = piece
                if not _joined(linked, piece):
                    return None
            for place, turn, actor, event in self._inputs.get(agent, ()):
                if actor is None or actor == asker or heeded is None or signature(event) in heeded:
                    inputs[place] = Input(turn, self.dissector.input(event))
                    if not _joined(linked, inputs[place].piece):
                        return None
        return linked[1:], _in_order(ties), _in_order(inputs)

    def own_items(self, agents: Iterable[Any]) -> list[Piece]:
        """Those of some agents, and those about nobody."""
        return [piece for agent in (None, *agents) for piece in self._own.get(agent, ())]


class _Profiles(dict[Any, frozenset[Any]]):
    """For each agent, what its own items say. Agents who are alike have equal profiles."""

    def __init__(self, own: Mapping[Any, list[Piece]], step: int) -> None:
        self._own, self._step = own, step

    def __missing__(self, agent: Any) -> frozenset[Any]:
        pieces = enumerate(self._own.get(agent, ()))
        # A frozenset keeps its hash, which a tuple works out at each use.
        self[agent] = frozenset([(n, p.shape, p.end and p.end - self._step) for n, p in pieces])
        return self[agent]


def _joined(linked: list[Any], piece: Piece) -> bool:
    """Add a piece's agents, and say whether they are still few enough."""
    for agent in piece.agents:
        if agent not in linked:
            linked.append(agent)
    return len(linked) <= MOST_LINKED


def _in_order(by_place: dict[int, Any]) -> list[Any]:
    return [by_place[place] for place in sorted(by_place)] if by_place else []
