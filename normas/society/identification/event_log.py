"""Cut an event log into episodes of one agent's conduct, each with the sanction that followed."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from normas.errors import NormasError, suggestion
from normas.norms.rule_set import Norms
from normas.norms.trace import read_trace
from normas.norms.vocabulary import BUILT_IN_EVENTS, Declaration, Vocabulary, as_term
from normas.prolog.syntax import composed, parse_number
from normas.prolog.terms import Term
from normas.society.identification.writing import vocabulary_text

_TARGET = "Who"
_PADDED = re.compile(r"0\d")


@dataclass
class Episode:
    """A step in which an agent acted, or a fact about it changed."""

    step: int
    actor: Any
    facts: list[Term]
    later: list[Term] = field(default_factory=list)
    sanction: Term | None = None


def _events(
    path: Path, vocabulary: Vocabulary | None = None
) -> Iterator[tuple[int, list[tuple[int, str, Term]]]]:
    """Each step's lines, each with `act`, `start` or `stop`, and its term."""
    for step in read_trace(path, vocabulary):
        events = []
        for line, written in zip(step.lines, step.events, strict=True):
            try:
                term = as_term(written)
                if term.name.lower() in ("start", "stop") and len(term) == 2:
                    fact = Term.of(term[1]) if isinstance(term[1], str) else as_term(term[1])
                    events.append((line, term.name.lower(), fact))
                elif term.name.lower() != "tick" and term.name not in BUILT_IN_EVENTS:
                    events.append((line, "act", term))
            except NormasError as cause:
                raise NormasError(f"{path}:{line}: {cause}") from None
        yield step.step, events


def vocabulary_of_log(path: Path) -> Norms:
    """Declare what a log mentions. An argument is an agent if most values also come first."""
    values: dict[tuple[str, int], list[set[Any]]] = {}
    kinds: dict[tuple[str, int], str] = {}
    for _, events in _events(path):
        for line, how, term in events:
            key, kind = (composed(term.name), len(term.args)), "action" if how == "act" else "fact"
            if kinds.setdefault(key, kind) != kind:
                raise NormasError(
                    f"{path}:{line}: {term.name} is used both as an act and as a fact"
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
        words = " ".join([*blanks[:1], re.sub(r"[_{}]", " ", name), *blanks[1:]])
        declarations.append(
            Declaration(
                name, kinds[name, arity], f"{words}.", tuple(names), tuple(types), False, False
            )
        )
    return Norms.from_text(vocabulary_text(Vocabulary(declarations, ())), f"the words of {path}")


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
    name, _, arguments = (part.strip() for part in composed(written).partition("("))
    cells = [cell.strip() for cell in arguments.rstrip(")").split(",")] if arguments else []
    actions = [each for each in vocabulary.declarations.values() if each.kind == "action"]
    for declared in actions:
        if declared.name.casefold() == name.casefold() and len(cells) in (0, len(declared.types)):
            agents = [at for at, kind in enumerate(declared.types, 1) if kind == "agent"]
            if not agents or (cells and _TARGET not in cells):
                raise NormasError(f"{written}: mark who is sanctioned, as in scold(_, {_TARGET})")
            return declared, cells.index(_TARGET) + 1 if cells else agents[-1]
    near = suggestion(name, [each.name for each in actions])
    raise NormasError(f"the sanction {written} is none of the log's actions{near}")


def episodes(
    vocabulary: Vocabulary, path: Path, sanction: str, within: int, delay: int
) -> Iterator[Episode]:
    """In order of time. One whose sanction could still come when the log ends is left out."""
    sanctioning, target = _sanction_place(vocabulary, sanction)
    holding: dict[Any, set[Term]] = defaultdict(set)
    waiting: deque[Episode] = deque()
    own: dict[Any, deque[Episode]] = defaultdict(deque)

    def agents(term: Term) -> list[Any]:
        typed = zip(
            vocabulary.declarations[term.name, len(term.args)].types, term.args, strict=True
        )
        return [value for kind, value in typed if kind == "agent"]

    def closed(before: int) -> Iterator[Episode]:
        while waiting and waiting[0].step + within + delay < before:
            yield own[waiting.popleft().actor].popleft()

    step = 0
    for step, events in _events(path, vocabulary):
        yield from closed(step)
        acts: dict[Any, list[Term]] = defaultdict(list)
        sanctions = []
        for line, how, written in sorted(events, key=lambda event: event[1] != "stop"):
            try:
                term = vocabulary.checked(written)
            except NormasError as cause:
                raise NormasError(f"{path}:{line}: {cause}") from None
            if vocabulary.find(term) == sanctioning:
                sanctions.append(term)
                continue
            about = agents(term)
            holders = about or [None]  # None holds the facts that are about nobody
            if how == "start":
                for agent in holders:
                    holding[agent].add(term)
            elif how == "stop":
                for agent in holders:
                    holding[agent].discard(term)
            if about:
                done = acts[about[0]]  # a change of a fact begins an episode too, with no act
                if how == "act":
                    done.append(term)
        for actor, done in acts.items():
            for earlier in own[actor]:
                if step <= earlier.step + within:
                    earlier.later += done
            others = {agent for act in done for agent in agents(act)} - {actor}
            facts = [fact for agent in (None, actor, *others) for fact in holding[agent]]
            waiting.append(Episode(step, actor, [*done, *facts]))
            own[actor].append(waiting[-1])
        for term in sanctions:
            typed = zip(sanctioning.types, term.args, strict=True)
            for episode in own[term[target]]:
                episode.sanction = Term((term.name, *(v for kind, v in typed if kind != "agent")))
    yield from closed(step + 1)
    yield from (episode for episode in waiting if episode.sanction)
