"""Check a step's input and lay it out in columns for `input.pl`.

Work is done on whole columns wherever it can be: a Python loop over each event's arguments
would cost more than the reasoning does.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any

from normas.errors import NormasError
from normas.norms.situation import UnknownFact, written_doubts
from normas.norms.vocabulary import (
    SANCTIONED,
    TermLike,
    Vocabulary,
    as_list,
    as_term,
    checked_argument,
    checked_choice,
    checked_number,
)
from normas.prolog.syntax import parse_many
from normas.prolog.terms import Term, term_text
from normas.prolog.wire import SEPARATOR, compound

_FIRST_CODE = 0xE000
_REMEMBERED_NAMES = 200_000
_LONG_TURN = 20

_Columns = list[list[Any]]
# A mode, a name and an arity. The mode is event, start, stop or unknown.
_Shape = tuple[str, str, int]
_Shapes = dict[_Shape, _Columns]


class _Codes(dict[Any, str]):
    """The character that stands for each name of one type, in a list that all types share."""

    def __init__(self, kind: type, names: list[Any]) -> None:
        self._kind, self._names = kind, names

    def __missing__(self, name: Any) -> str:
        if not isinstance(name, self._kind) or _FIRST_CODE + len(self._names) > sys.maxunicode:
            raise TypeError("no code for this cell")
        is_plain = type(name) is str and name.isascii() and name.isprintable()
        # Two spellings of one name have two codes.
        self._names.append(name if is_plain else checked_argument(name))
        code = self[name] = chr(_FIRST_CODE + len(self._names) - 1)
        return code


class _AgentCodes(dict[Any, str]):
    """The codes of names that have been first arguments. `new` ones await their step."""

    def __init__(self, codes: _Codes) -> None:
        self._codes = codes
        self.new: dict[Any, str] = {}

    def __missing__(self, name: Any) -> str:
        code = self.new[name] = self._codes[name]  # first, so that Ctrl-C leaves none unannounced
        self[name] = code
        return code


class _Names:
    """The names that have codes, of which the engine knows the first `sent`.

    Whole numbers are kept apart from text, since 1.0 and True would find the code of 1.
    """

    def __init__(self) -> None:
        self.listed: list[Any] = []
        self.sent = 0
        self.codes = {kind: _Codes(kind, self.listed) for kind in (str, int)}
        self.agents = {kind: _AgentCodes(codes) for kind, codes in self.codes.items()}

    def send(self, call: Callable[..., Any]) -> None:
        """Tell the engine those that are new to it."""
        if unsent := self.listed[self.sent :]:
            numbered = enumerate(unsent, self.sent + 1)
            numbers = [pair for pair in numbered if type(pair[1]) is int]
            texts = [name if type(name) is str else "" for name in unsent] if numbers else unsent
            call("learn", self.sent + 1, numbers, packed=SEPARATOR.join(["", *texts]))
            self.sent += len(unsent)


@dataclass
class StepInput:
    """The arguments of the engine's `advance`, and the `unknown` inputs, which it never gets.

    If there are several `turns`, `numbers` gives the turn of each row of each table.
    `present` are agents who count as met though no event is theirs.
    """

    tables: list[Any] = field(default_factory=list)
    newcomers: list[Any] = field(default_factory=list)
    codes: str = ""
    doubts: list[UnknownFact] = field(default_factory=list)
    turns: int = 1
    numbers: list[list[int]] = field(default_factory=list)
    present: list[Any] = field(default_factory=list)

    @property
    def arguments(self) -> tuple[Any, Any]:
        """The tables, and then the new agents or the turns."""
        if self.turns == 1:
            return self.tables, [*self.newcomers, self.present]
        return self.tables, compound(("turns", self.turns, self.numbers, self.present))

    def add(self, coded: str) -> dict[str, Any]:
        """Append a column of codes, and return the term that points to it."""
        self.codes += coded
        return compound(("coded", len(self.codes) - len(coded), len(coded)))


class Tabulator:
    """One monitor's side of the names that it shares with the engine."""

    def __init__(self, vocabulary: Vocabulary, call: Callable[..., Any]) -> None:
        self._vocabulary = vocabulary
        self._call = call
        self._names = _Names()

    def tabulate(self, events: Iterable[TermLike]) -> StepInput:
        """Check the events, and lay them out."""
        return self._laid_out(self._shapes(as_list(events)))

    def tabulate_turns(self, turns: list[list[Any]]) -> StepInput:
        """Check the events of each turn, and lay them out in tables that all turns share."""
        if len(turns) == 1:
            return self.tabulate(turns[0])
        shapes: _Shapes = {}
        numbers: dict[_Shape, list[int]] = defaultdict(list)
        for events, their_turns in _alike(turns):
            for shape, columns in self._shapes(events).items():
                _extend(shapes, shape, columns)
                numbers[shape] += their_turns[: len(columns[0]) if columns else None]
        unknown = shapes.pop(("unknown", "", 0), [[]])[0]
        by_turn = defaultdict(list)
        for row, turn in zip(unknown, numbers["unknown", "", 0], strict=True):
            by_turn[turn].append(row)
        laid = self._laid_out(shapes)
        for turn, rows in sorted(by_turn.items()):
            laid.doubts += [replace(d, turn=turn) for d in written_doubts(rows, self._vocabulary)]
        laid.turns, laid.numbers = len(turns), [numbers[shape] for shape in sorted(shapes)]
        return laid

    def _laid_out(self, shapes: _Shapes) -> StepInput:
        for agents in self._names.agents.values():
            for name in agents.new:  # left by a step that failed, or was only imagined
                agents.pop(name, None)
            agents.new.clear()
        laid = StepInput()
        for mode, name, arity in sorted(shapes):
            given = shapes[mode, name, arity]
            if mode == "unknown":
                laid.doubts = written_doubts(given[0], self._vocabulary)
                continue
            if (name, arity) in self._vocabulary.built_in:
                rows = _rows(name, given)
                checked = [compound(self._vocabulary.checked(row))["t"][1:] for row in rows]
                columns: list[Any] = [list(cells) for cells in zip(*checked, strict=True)]
            else:
                columns = self._coded(name, given, laid)
            laid.tables.append([mode, name, columns])
        for agents in self._names.agents.values():
            if agents.new:
                laid.newcomers.append(laid.add("".join(agents.new.values())))
        self._names.send(self._call)
        return laid

    def confirm(self) -> None:
        """Note that the step has run. Memory stays bounded if every step brings new names."""
        for agents in self._names.agents.values():
            agents.new.clear()
        if len(self._names.listed) > _REMEMBERED_NAMES:
            self._names = _Names()
            self._call("forget")

    def _shapes(self, events: list[Any]) -> _Shapes:
        shapes: _Shapes = {}
        for mode, written, columns in _by_mode(events):
            if mode == "unknown":
                _extend(shapes, (mode, "", 0), [_rows(written, columns)])
                continue
            arity = len(columns)
            if (written, arity) == (SANCTIONED, 1) and not self._vocabulary.find((written, None)):
                continue
            name, kind = self._vocabulary.resolve(written, arity)
            if mode == "event" and kind == "fact":
                example = term_text(_rows(written, columns)[0])
                raise NormasError(f"{name} is a fact: write start({example}) or stop({example})")
            if mode != "event" and kind != "fact":
                raise NormasError(f"{name} is an event, so it cannot {mode}: give it as it is")
            _extend(shapes, (mode, name, arity), columns)
        return shapes

    def _coded(self, name: str, given: _Columns, laid: StepInput) -> list[Any]:
        columns: list[Any] = []
        types = self._vocabulary.declarations[name, len(given)].types
        try:
            for cells, kind in zip(given, types, strict=True):
                if isinstance(kind, tuple):
                    _check_choices(kind, cells)
                codes = self._names.codes if columns else self._names.agents
                columns.append(_column(cells, None if kind == "number" else codes, laid))
        except NormasError as cause:
            raise NormasError(f"in {name}: {cause}") from None
        if columns and isinstance(columns[0], list):
            laid.newcomers.append(columns[0])
        return columns


def _check_choices(choices: tuple[str, ...], cells: list[Any]) -> None:
    if set(map(type, cells)) != {str} or not set(cells).issubset(choices):
        for cell in cells:
            checked_choice(choices, cell)


def _column(cells: list[Any], codes: Mapping[Any, dict[Any, str]] | None, laid: StepInput) -> Any:
    """Names as codes, if all can have one. A column of numbers has no `codes`."""
    whole = type(cells[0]) is int and set(map(type, cells)) == {int}
    if codes is not None:
        try:
            return laid.add("".join(itemgetter(*cells)(codes[int if whole else str])))
        except TypeError:  # a cell that is no name has no code
            pass
    return cells if whole else list(map(checked_argument if codes else checked_number, cells))


def _extend(shapes: _Shapes, shape: _Shape, columns: _Columns) -> None:
    if shape in shapes:
        columns = [old + new for old, new in zip(shapes[shape], columns, strict=True)]
    shapes[shape] = columns


def _rows(name: str, columns: _Columns) -> list[tuple[Any, ...]]:
    return [(name, *cells) for cells in zip(*columns, strict=True)] or [(name,)]


def as_turns(events: Iterable[TermLike], turns: Iterable[Any] | None) -> list[list[Any]]:
    """The events of each turn of a step, which has at least one."""
    if turns is None:
        return [as_list(events)]
    if as_list(events):
        raise NormasError("a step takes events or turns, not both: make the events a turn")
    return [_turn(turn) for turn in as_list(turns)] or [[]]


def _turn(turn: Any) -> list[Any]:
    """A turn's events. One event may stand alone, as it may in an example."""
    if isinstance(turn, tuple) and turn and isinstance(turn[0], str) and "(" not in turn[0]:
        return [turn]
    if not isinstance(turn, Iterable):
        raise NormasError(f"a turn is a list of events, not {turn!r:.40}")
    return as_list(turn)


def _alike(turns: list[list[Any]]) -> Iterable[tuple[list[Any], list[int]]]:
    """Events with the turn of each: those of a long turn, or else those of one shape."""
    groups: dict[Any, tuple[list[Any], list[int]]] = defaultdict(lambda: ([], []))
    for number, turn in enumerate(turns):
        if len(turn) > _LONG_TURN:
            groups[number] = turn, [number] * len(turn)
            continue
        for written in turn:
            event = _sequence(written)
            key: tuple[Any, ...] = event[0], len(event)
            if len(event) == 2 and event[0].lower() in ("start", "stop"):
                fact = _sequence(event[1])
                event, key = (event[0], fact), (event[0], fact[0], len(fact))
            events, numbers = groups[key]
            events.append(event)
            numbers.append(number)
    return groups.values()


def _sequence(term: Any) -> Sequence[Any]:
    return term if isinstance(term, tuple) and term and type(term[0]) is str else as_term(term)


def _by_mode(events: list[Any]) -> Iterator[tuple[str, str, _Columns]]:
    for name, columns in _by_shape(events):
        mode = name.lower()
        if mode in ("start", "stop"):
            if len(columns) != 1:
                raise NormasError(f"{mode} takes one fact, as in ('{mode}', ('indoors', 'ann'))")
            yield from ((mode, *facts) for facts in _by_shape(columns[0]))
        elif mode == "unknown":
            yield mode, name, columns
        elif mode != "tick" or columns:
            yield "event", name, columns


def _by_shape(terms: list[Any]) -> Iterator[tuple[str, _Columns]]:
    """Terms that are given as tuples keep their order."""
    types = set(map(type, terms))
    if types == {str}:
        tables, terms = parse_many(terms)
        yield from tables
    elif not types <= {tuple, list, Term}:
        terms = list(map(as_term, terms))
    by_name: dict[Any, list[Sequence[Any]]] = defaultdict(list)
    try:
        for term in terms:
            by_name[term[0]].append(term)
    except (IndexError, TypeError):
        as_term(term)  # raises, and says how a term is written
    for name, rows in by_name.items():
        if type(name) is not str:
            as_term(rows[0])
        lengths = set(map(len, rows))
        for length in lengths:
            alike = rows if len(lengths) == 1 else [row for row in rows if len(row) == length]
            yield name, [list(map(itemgetter(at), alike)) for at in range(1, length)]
