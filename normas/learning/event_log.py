"""Cut an event log into episodes of one agent's conduct, each with the sanction that followed."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from normas.errors import NormasError, suggestion
from normas.learning.episodes import Episode, Sanctioned, observation_of
from normas.logs.activities import declarations_of
from normas.logs.names import action_name, bare
from normas.logs.reading import Log, LogOptions, read_log
from normas.norms.clauses import read_goal
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import BUILT_IN_EVENTS, Declaration, Vocabulary, as_term
from normas.norms.writing import declarations_file
from normas.prolog.syntax import composed, parse_number
from normas.prolog.terms import Term, Variable

_TARGET = Variable("Who")
_PADDED = re.compile(r"0\d")

_USUAL = LogOptions()


def _events(log: Log) -> Iterator[tuple[int, list[tuple[int, str, Term]]]]:
    """Each step's rows, each with `act`, `start` or `stop`, and its term."""
    for step in log.steps():
        events = []
        for row, written in zip(step.rows, step.events, strict=True):
            if isinstance(written, dict):  # a story, which only a model could read
                continue
            try:
                term = as_term(written)
                if term.name.lower() in ("start", "stop") and len(term) == 2:
                    fact = Term.of(term[1]) if isinstance(term[1], str) else as_term(term[1])
                    events.append((row, term.name.lower(), fact))
                elif term.name.lower() != "tick" and term.name not in BUILT_IN_EVENTS:
                    events.append((row, "act", term))
            except NormasError as cause:
                raise NormasError(f"{log.place(row)}: {cause}") from None
        yield step.step, events


def vocabulary_of_log(path: Path, options: LogOptions = _USUAL) -> Norms:
    """Declare what a log mentions. An argument is an agent if most values also come first."""
    log, name_of_file = read_log(path, None, options), f"the words of {path}"
    if log.activities:
        declared = Vocabulary(declarations_of(map(str, log.activities.counts)), ())
        return Norms.from_text(declarations_file(declared), name_of_file)
    values: dict[tuple[str, int], list[set[Any]]] = {}
    kinds: dict[tuple[str, int], str] = {}
    for _, events in _events(log):
        for row, how, term in events:
            key, kind = (composed(term.name), len(term.args)), "action" if how == "act" else "fact"
            if kinds.setdefault(key, kind) != kind:
                raise NormasError(
                    f"{log.place(row)}: {term.name} is used both as an act and as a fact"
                )
            for seen, value in zip(
                values.setdefault(key, [set() for _ in term.args]), term.args, strict=True
            ):
                seen.add(composed(str(value)) if isinstance(value, str | list) else value)
    agents = {agent for columns in values.values() for first in columns[:1] for agent in first}
    declarations = []
    for (name, arity), columns in values.items():
        types = [_type(seen, agents) if place else "agent" for place, seen in enumerate(columns)]
        names = ["Who", *(f"Arg{n}" for n in range(2, arity + 1))][:arity]
        blanks = [f"{{{each}}}" for each in names]
        # Its name may be a verb in any form, or a noun, so it is only quoted.
        verb = "did" if kinds[name, arity] == "action" else "was in the state"
        quoted = "'" + re.sub(r"[_{}]", " ", name) + "'"
        words = " ".join([*(blanks[:1] or ["The world"]), verb, quoted])
        if arity > 1:
            words += f" with {' and '.join(blanks[1:])}"
        declarations.append(
            Declaration(
                name, kinds[name, arity], f"{words}.", tuple(names), tuple(types), False, False
            )
        )
    return Norms.from_text(declarations_file(Vocabulary(declarations, ())), name_of_file)


def _type(values: set[Any], agents: set[Any]) -> str:
    if 2 * len(values & agents) > len(values):
        return "agent"
    return "number" if all(map(_is_quantity, values)) else "thing"


def _is_quantity(value: Any) -> bool:
    """12.10 may be a price, while 007 is an id."""
    if isinstance(value, str):
        return parse_number(value) is not None and not _PADDED.match(value)
    return isinstance(value, int | float)


def _sanction_place(vocabulary: Vocabulary, written: str) -> tuple[Declaration, int]:
    """The action, and which of its arguments is sanctioned: by default the last agent."""
    name, cells = composed(written).strip(), []
    if "(" in name and isinstance(term := read_goal(name, "the sanction"), Term):
        name, cells = term.name, list(term.args)
    actions = [each for each in vocabulary.declarations.values() if each.kind == "action"]
    spellings = {bare(name), bare(action_name(name))}
    for declared in actions:
        if bare(declared.name) in spellings and len(cells) in (0, len(declared.types)):
            agents = [at for at, kind in enumerate(declared.types, 1) if kind == "agent"]
            if not agents or (cells and _TARGET not in cells):
                raise NormasError(f"{written}: mark who is sanctioned, as in scold(_, Who)")
            return declared, cells.index(_TARGET) + 1 if cells else agents[-1]
    near = suggestion(name, [each.name for each in actions])
    raise NormasError(f"the sanction {written} is none of the log's actions{near}")


def episodes(
    vocabulary: Vocabulary, log: Log, sanction: str, most: int
) -> tuple[list[Episode], list[Sanctioned], int]:
    """The last episodes and all the sanctions, in order of time, and the log's last step."""
    sanctioning, target = _sanction_place(vocabulary, sanction)
    holding: dict[Any, set[Term]] = defaultdict(set)
    conduct: deque[Episode] = deque(maxlen=most)
    sanctions: list[Sanctioned] = []
    step = 0
    for step, events in _events(log):
        acts: dict[Any, list[Term]] = defaultdict(list)
        began: dict[Any, list[str]] = defaultdict(list)
        for row, how, written in sorted(events, key=lambda event: event[1] != "stop"):
            try:
                term = vocabulary.checked(written, blanks=True)
            except NormasError as cause:
                raise NormasError(f"{log.place(row)}: {cause}") from None
            if vocabulary.find(term) == sanctioning:
                values = (
                    v
                    for kind, v in zip(sanctioning.types, term.args, strict=True)
                    if kind != "agent"
                )
                sanctions.append(Sanctioned(step, term[target], Term((term.name, *values))))
                continue
            about = [agent for agent in vocabulary.agents_in(term) if agent is not None]
            for agent in about or [None]:  # None holds the facts that are about nobody
                if how == "start":
                    holding[agent].add(term)
                elif how == "stop":
                    holding[agent].discard(term)
            if about:  # a change of a fact begins an episode too, with no act
                began[about[0]].append(term.name)
                if how == "act":
                    acts[about[0]].append(term)
        for actor, names in began.items():
            done = acts[actor]
            others = {agent for act in done for agent in vocabulary.agents_in(act)} - {actor, None}
            facts = [fact for agent in (None, actor, *others) for fact in holding[agent]]
            seen = observation_of(vocabulary, actor, (*done, *facts), ())
            conduct.append(Episode(step, actor, seen, tuple(sorted(set(names)))))
    return list(conduct), sanctions, step
