"""One stretch of a timeline, up to and with a step, which the engine can run in any completion."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from normas.norms.engine.monitors import EngineMonitor
from normas.norms.state import State
from normas.norms.uncertainty.completions import Completions, Group, Values
from normas.norms.uncertainty.formula import Formula, Space
from normas.norms.uncertainty.unknowns import Unknown
from normas.prolog.terms import Term, term_text

ALWAYS = Formula.constant(True)


@dataclass(frozen=True)
class UncertainState:
    """Each item that some completion has after a step, and where it has it."""

    last_step: int
    items: Mapping[Term, Formula]

    @cached_property
    def uncertain(self) -> dict[Term, Formula]:
        """The items that some completions lack."""
        return {item: formula for item, formula in self.items.items() if formula is not ALWAYS}

    @property
    def certain(self) -> State:
        """The items that all have."""
        return State(item for item, formula in self.items.items() if formula is ALWAYS)


class Found(NamedTuple):
    """An outcome of one run. It is equal in all runs that have it."""

    step: int
    turn: int
    norm: str
    kind: str
    agent: str
    content: str
    terms: str
    repeat: int


class Showing(NamedTuple):
    """A solution of a goal to show. It held before the stretch, or else changed in `step`."""

    goal: str
    step: int | None = None
    holds: bool = True


Result = Found | Showing | Term


class _Run(NamedTuple):
    monitor: EngineMonitor
    shown_before: list[Any]
    reports: list[Term]


class _Input(NamedTuple):
    term: Term
    turn: int
    where: Formula


@dataclass
class OpenSteps:
    """The steps from `state` to `target`, of which only the last has input.

    `engine` is any monitor with the rules and the goals to show. `contents` has the
    content and the sanctions or rewards of each outcome that was found.
    """

    engine: EngineMonitor
    state: UncertainState
    target: int
    turns: Sequence[Sequence[Any]] = ((),)
    unknowns: Sequence[Unknown] = ()
    agents: Sequence[Any] = ()
    contents: dict[Found, tuple[Term, list[Any]]] = field(default_factory=dict, init=False)
    _reasons: dict[Values, dict[Found, Any]] = field(default_factory=dict, init=False)

    @cached_property
    def _inputs(self) -> list[_Input]:
        """The inputs that only some completions have."""
        return [
            _Input(
                term,
                unknown.turn,
                Formula(Space((unknown,), False), np.array([term in way for way in unknown.ways])),
            )
            for unknown in self.unknowns
            for term in dict.fromkeys(term for way in unknown.ways for term in way)
        ]

    @cached_property
    def _variables(self) -> list[Formula]:
        return [*self.state.uncertain.values(), *(each.where for each in self._inputs)]

    @cached_property
    def _newcomers(self) -> list[Any]:
        """Whoever an unknown is about has been in an input, whichever way it turns out."""
        subjects = (_subject(each.term) for each in self._inputs)
        declared = filter(self.engine.rules.vocabulary.find, subjects)
        return [*self.agents, *(term[1] for term in declared if term.args)]

    def completions(self) -> Completions[Result]:
        """The outcomes, the shown goals and the items of the state afterwards."""
        return Completions(self._variables, self._results, partial(self._influences, []))

    def solutions(self, goal: str) -> list[Any]:
        """The solutions that a goal has in the last step, in every completion."""
        seen: dict[str, Any] = {}

        def solve(values: Values) -> dict[str, Term]:
            with self.running(values) as run:
                found = {term_text(each): each for each in run.monitor.solutions(goal)}
            seen.update(found)
            return dict.fromkeys(found, Term.of("shown", "_"))

        formulas = Completions(self._variables, solve, partial(self._influences, [goal])).formulas()
        return [seen[text] for text, formula in formulas.items() if formula.truth]

    def why_not(self, norm: str, agent: Any) -> Any:
        """Why the agent has no outcome under the norm, in one of the completions."""
        values = tuple(variable.holds_when({}) for variable in self._variables)
        with self.running(values) as run:
            return run.monitor.why_not(norm, agent)

    def reasons(self, values: Values, found: Found) -> Any:
        """The engine's reasons for an outcome of one run."""
        if values not in self._reasons:
            with self.running(values, explain=True) as run:
                self._reasons[values] = dict(self._outcomes(run.reports))
        return self._reasons[values][found]

    @contextmanager
    def running(self, values: Values, explain: bool = False) -> Iterator[_Run]:
        """Run a completion."""
        uncertain = self.state.uncertain
        present = dict(zip(uncertain, values, strict=False))
        items = [item for item in self.state.items if present.get(item, True)]
        turns = list(map(list, self.turns))
        for chosen in compress(self._inputs, values[len(uncertain) :]):
            turns[chosen.turn].append(chosen.term)
        rules, show = self.engine.rules, self.engine.show
        with EngineMonitor.restored(rules, self.state.last_step, items, show) as monitor:
            shown = monitor.shown() if show else []
            laid = monitor.inputs.tabulate_turns(turns)
            laid.present = self._newcomers
            yield _Run(monitor, shown, monitor.advance(self.target, laid, explain, []))

    def _results(self, values: Values) -> dict[Result, Term]:
        """Each result of a completion, with the item of `influence.pl` that stands for it."""
        with self.running(values) as run:
            results: dict[Result, Term] = {item: item for item in run.monitor.state()}
        for found, _ in self._outcomes(run.reports):
            results[found] = Term.of("outcome", found.norm, self.contents[found][0])
        showings = [Showing(term_text(goal)) for goal in run.shown_before]
        for _, step, _, changes, *_ in run.reports:
            showings += (Showing(term_text(goal), step, how == "yes") for _, goal, how in changes)
        return results | {showing: Term.of("shown", showing.goal) for showing in showings}

    def _outcomes(self, reports: list[Term]) -> Iterator[tuple[Found, Any]]:
        seen: set[Found] = set()
        for _, step, tables, _, *later_turn in reports:
            turn = later_turn[0] if later_turn else 0
            for _, norm, kind, terms, name, columns, reasons in tables:
                for index, row in enumerate(zip(*columns, strict=True)):
                    content = Term((name, *row))
                    texts = repr(row[0]), str(content), term_text(terms)
                    found = Found(step, turn, norm, kind, *texts, 0)
                    while found in seen:  # two duties may have one content
                        found = found._replace(repeat=found.repeat + 1)
                    seen.add(found)
                    self.contents[found] = content, terms
                    yield found, reasons and reasons[index]

    def _influences(self, goals: list[str], items: list[Term] | None) -> list[Group]:
        if not self._variables:
            return [()] * len(items or ())
        sources = [*self.state.uncertain, *(_as_item(each.term) for each in self._inputs)]
        is_one_turn = self.target <= self.state.last_step + 1 and len(self.turns) == 1
        span = "one_step" if is_one_turn else "many_steps"
        return self.engine.influences(goals or self.engine.show, span, sources, items)


def _subject(written: Term) -> Term:
    return Term(written[1]) if written.name in ("start", "stop") else written


def _as_item(written: Term) -> Term:
    """An input has the same bearing as the item that would bring it about."""
    return Term.of("effect" if written.name in ("start", "stop") else "echo", written)
