"""Search timelines breadth first, on forked monitors, visiting each state once."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from normas.norms.monitor import Monitor, monitor_with
from normas.norms.state import State, as_compound
from normas.prolog.terms import Term
from normas.prolog.wire import compound
from normas.verification.cases import Case
from normas.verification.inputs import Inputs, TooLarge
from normas.verification.questions import Key, Question, Seen

_MOST_IDLE_MOVES = 60
# Sorting inputs into classes is counted in steps too, by the inferences that it takes.
_INFERENCES_OF_A_STEP = 20_000


class Budget:
    """How many steps a search may still try. It is a count, so the result is the same anywhere."""

    def __init__(self, steps: float) -> None:
        self.left = steps

    def spend(self, steps: float) -> None:
        """Raise `TooLarge` if there are not so many left."""
        if steps > self.left:
            raise TooLarge("the limit on steps was reached")
        self.left -= steps


@dataclass(frozen=True)
class Node:
    """Where a timeline stands.

    Attributes:
        items: For each rule set, its state.
        key: Equal for states that have the same future.
        times: The deadlines and expiries to come.
        is_quiet: Whether no echo or effect is pending.
        case: The timeline that leads here.
        holding: The facts that its last step was given.
        depth: How many of its steps have input.
        idle: How many moves with no input it ends in.
    """

    items: Sequence[State]
    key: Any
    times: Sequence[int]
    is_quiet: bool
    case: Case
    holding: Sequence[Term] = ()
    depth: int = 0
    idle: int = 0

    @property
    def step(self) -> int:
        """The last that was taken."""
        return -1 if self.case.last is None else self.case.last


class TimelineSearch:
    """One pass over the timelines that have at most `acts` events in a step.

    A fact that is given holds for that step only, so it is no part of the state.

    Attributes:
        searched: The depth up to which it has tried every timeline, or -1.
    """

    def __init__(
        self, question: Question, inputs: Inputs, acts: int | None, budget: Budget
    ) -> None:
        self._question, self._inputs, self._acts, self._budget = question, inputs, acts, budget
        self._rule_sets = [part.norms for part in question.parts]
        self._goals = [question.goal] if question.goal else []
        self._reads_clock = any("now" in part.names for part in question.parts)
        self._cost = sum(1 + len(part.clauses) / 100 for part in question.parts)
        self.searched = -1

    def cases(self, depth: int) -> Iterator[tuple[Key, Case]]:
        """Each thing that the question looks for, as often as it is met, shallowest first.

        Raises:
            TooLarge: A limit was reached.
        """
        start = Node([State() for _ in self._rule_sets], None, [], False, Case(()))
        level, visited = [start], set()
        for reached in range(depth + 1):
            # Waiting adds no depth, so all that it leads to comes before any further input.
            waiting, states = deque(level), []
            while waiting:
                if (state := waiting.popleft()).key not in visited:
                    visited.add(state.key)
                    states.append(state)
                    yield from self._wait(state, waiting)
            self.searched, level = reached, []
            for state in states if reached < depth else ():
                yield from self._act(state, level)
        self.searched = depth

    def _monitors(self, state: Node) -> list[Monitor]:
        pairs = zip(self._rule_sets, state.items, strict=True)
        return [
            monitor_with(norms.compiled, state.step, items, explain=False) for norms, items in pairs
        ]

    def _wait(self, state: Node, waiting: deque[Node]) -> Iterator[tuple[Key, Case]]:
        """Take an empty step or, if nothing is pending, go on to just before something is due."""
        if state.idle >= _MOST_IDLE_MOVES:
            raise TooLarge(f"the rules go on changing for {_MOST_IDLE_MOVES} steps with no input")
        times = [each for each in (*state.times, *self._inputs.times) if each >= state.step]
        step = state.step + 1
        if state.is_quiet and times and not state.holding and state.idle:
            step = max(step, min(times) - 2)
        yield from self._try(state, self._monitors(state), [], step, waiting)

    def _act(self, state: Node, level: list[Node]) -> Iterator[tuple[Key, Case]]:
        monitors, alternatives = self._monitors(state), self._question.alternatives
        for terms in self._classes(monitors, []):
            yield from self._try(state, monitors, terms, state.step + 1, level)
        for terms in self._classes(monitors, alternatives) if alternatives else ():
            yield from self._try(state, monitors, terms, state.step + 1, [])

    def _classes(
        self, monitors: Sequence[Monitor], alternatives: Sequence[Term]
    ) -> list[list[Term]]:
        """The smallest input of each class, but for the empty one."""
        self._budget.spend(2 * self._cost)
        found = self._rule_sets[0].compiled.input_classes(
            [monitor.engine.handle for monitor in monitors],
            self._inputs.for_engine(apart_from=alternatives),
            [self._acts or "any", int(self._budget.left + 1) * _INFERENCES_OF_A_STEP],
            [[], *([compound(each)] for each in alternatives)],
            self._goals,
        )
        if found is None:
            self._budget.left = 0
            raise TooLarge("one step has too many kinds of input")
        self._budget.spend(found[1] // _INFERENCES_OF_A_STEP)
        classes = [list(map(as_compound, terms)) for terms in found[0] if terms]
        return sorted(classes, key=lambda terms: sum(map(self._inputs.cost, terms)))

    def _try(
        self, state: Node, monitors: Sequence[Monitor], terms: list[Term], step: int, into: Any
    ) -> Iterator[tuple[Key, Case]]:
        """Take one step on forks, and put the state that it leads to `into` a list."""
        question = self._question
        has_chosen = any(term in question.alternatives for term in terms)
        self._budget.spend(self._cost * (1 if has_chosen else 1 + len(question.alternatives) / 2))
        facts = [t for t in terms if any(n.vocabulary.is_fact(t) for n in self._rule_sets)]
        events = [Term.of("start", t) if t in facts else t for t in terms]
        stops = [(state.step + 1, Term.of("stop", t)) for t in state.holding if t not in facts]
        case = Case((*state.case.inputs, *stops, *((step, each) for each in events)), step)
        runs, results, holds = [], [], False
        for norms, monitor in zip(self._rule_sets, monitors, strict=True):
            with monitor.fork() as fork:
                known = [each for each in events if norms.vocabulary.understands(each)]
                runs.append(fork.step(known, at=step))
                holds = bool(question.goal and fork.query(question.goal))
                results.append(fork.engine.search_state(facts, self._goals))
                for conflict in (each for each in runs[-1] if each.kind == "conflict"):
                    _ = conflict.reasons  # they are gone with the fork
        if not has_chosen:
            for act in question.alternatives:
                latest = case.adding(self._rule_sets[0], act).inputs[-1][1]
                runs.append(monitors[0].what_if([*events, latest], at=step))
            yield from ((key, case) for key in question.shown_by(Seen(case, runs, holds)))
        items, hashes, times, quiet = zip(*results, strict=True)
        clock = min(step, max(self._inputs.times, default=0) + 2) if self._reads_clock else None
        due = [time for each in times for time in each]
        depth, idle = (state.depth + 1, 0) if terms else (state.depth, state.idle + 1)
        into.append(Node(items, (hashes, clock), due, all(quiet), case, facts, depth, idle))
