"""The part of an institution that agents consult before they act."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from cachetools import LRUCache

from normas.errors import NormasError
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import TermLike
from normas.perception.witnessing import Account
from normas.prolog.terms import Term
from normas.society.agents import Agent
from normas.society.beliefs import Beliefs, violations_in
from normas.society.bindings import Bindings
from normas.society.conduct import NOTHING, acts_by_actor
from normas.society.deciding.foresight import Foresight
from normas.society.deciding.planning import best_path, check_size
from normas.society.deciding.prospects import Moves, Prospect
from normas.society.deciding.risk import Risk
from normas.society.hearing import Procedure
from normas.society.names import Names
from normas.society.sanctioning import Violations
from normas.timelines.history import History
from normas.timelines.steps import StepEvents

MOST_HORIZON = 100_000
_REMEMBERED_RULE_SETS = 1_000


class Adviser:
    """Answers the questions that `Institution` describes. None changes what will happen."""

    def __init__(
        self,
        procedure: Procedure,
        history: History,
        names: Names,
        bindings: Bindings,
        beliefs: Beliefs,
        risk: Risk,
    ) -> None:
        self._procedure = procedure
        self._history = history
        self._names = names
        self._bindings = bindings
        self._beliefs = beliefs
        self._risk = risk
        self._ours = Foresight(history, history.timeline, names, bindings, procedure.costs)
        self._others: LRUCache[str, Foresight] = LRUCache(_REMEMBERED_RULE_SETS)

    def weigh(self, agent: Agent, options: Iterable[Any], horizon: int) -> list[Prospect]:
        """A prospect for each option."""
        name, agent, foresight = self._consulted(agent, horizon)
        listed, norms = as_listed(options, "options"), foresight.timeline.norms
        moves = [self._moves(each if type(each) is list else [each], norms) for each in listed]
        prospects, risk = [], None
        for option, answer in zip(listed, foresight.answers(name, moves, horizon), strict=True):
            if answer.sanction and risk is None:
                risk = self._risk_of(agent)
            expected = answer.sanction * risk if risk else 0.0
            prospects.append(tuple.__new__(Prospect, (option, *answer, expected)))
        return prospects

    def plan(
        self,
        agent: Agent,
        moves: Iterable[Any],
        horizon: int,
        value: Callable[[Any], float] | None,
    ) -> list[Any]:
        """The best move for each step."""
        name, agent, foresight = self._consulted(agent, horizon)
        if not (listed := as_listed(moves, "moves")):
            raise NormasError("a plan needs at least one move")
        check_size(len(listed) * (horizon + 1))
        graph = foresight.graph(name, self._moves(listed, foresight.timeline.norms), horizon)
        values = [float(value(move)) if value else 0.0 for move in listed]
        return [listed[move] for move in best_path(graph, values, self._risk_of(agent))]

    def _risk_of(self, agent: Agent) -> float:
        return self._risk.of(agent, self._procedure.witnesses, self._procedure.sanctioning)

    def what_if(self, acts: Sequence[TermLike]) -> list[Outcome]:
        """The violations that some acts would add, by the institution's norms."""
        history, now = self._history, self._history.now
        tried = acts_by_actor(
            [self._names.term(act, "event") for act in acts], self._names.vocabulary
        )
        changes = tried.pop(None, [])
        if now.is_sequential or (len(tried) == 1 and not changes):
            return [each for name, own in tried.items() for each in self._further(name, own)]
        known = [*now.changes, *self._bindings.changes(None)]
        vocabulary = history.norms.vocabulary
        done = {name: now.conduct.get(name, NOTHING).named(vocabulary, name) for name in tried}

        def violations(more: Mapping[Any, list[Term]], events: list[Term]) -> Violations:
            accounts = {n: Account((n,), (*done[n], *more.get(n, ()))) for n in tried}
            supposed = StepEvents(now.step, [*known, *events], replaced=now.replaced)
            return violations_in(history.timeline.suppose(supposed, accounts))

        found = violations(tried, changes)
        anyway = set(violations({}, [])) if found else set()
        return [outcome for outcome in found if outcome not in anyway]

    def _further(self, name: Any, acts: list[Term]) -> Sequence[Outcome]:
        doing, idle = self._ours.answers(name, [(tuple(acts),), ()], 0, alone=True)
        further = list(doing.violations)
        # In turns one act can be done twice, so each violation that comes anyway excuses one.
        for anyway in idle.violations:
            if anyway in further:
                further.remove(anyway)
        return further

    def _consulted(self, agent: Agent, horizon: int) -> tuple[Any, Agent, Foresight]:
        """The agent's name, the agent, and what answers questions under its norms."""
        if not hasattr(horizon, "__index__") or not 0 <= horizon <= MOST_HORIZON:
            raise NormasError(
                f"a horizon is a whole number from 0 to {MOST_HORIZON:,}, not {horizon!r}"
            )
        name = self._names.of(agent)
        if name is agent or isinstance(agent, str):
            agent = self._names.agent(name)
        history, norms = self._history, self._beliefs.norms_of(agent)
        if norms is history.norms or norms.hash == history.norms.hash:
            return name, agent, self._ours
        timeline = self._beliefs.public.timeline(norms)
        foresight = self._others.get(norms.hash)
        if foresight is None or foresight.timeline is not timeline:
            foresight = Foresight(
                history, timeline, self._names, self._bindings, self._procedure.costs
            )
            self._others[norms.hash] = foresight
        return name, agent, foresight

    def _moves(self, moves: Sequence[Any], norms: Norms) -> Moves:
        """An act that an agent's own norms have no word for is, to them, like doing nothing."""
        found: list[tuple[Any, ...]] = []
        names, is_ours = self._names, norms is self._history.norms
        for move in moves:
            if move is None:
                found.append(())
                continue
            act = names.plain(move, "event") or names.term(move, "event")
            found.append((act,) if is_ours or norms.vocabulary.understands(Term(act)) else ())
        return tuple(found)


def as_listed(values: Iterable[Any], what: str) -> list[Any]:
    """One act, given in place of a list of them, is a text or a tuple that starts with a name."""
    if type(values) is list:
        return values
    listed = [values] if isinstance(values, str) else list(values)
    starts_with_a_name = bool(listed) and isinstance(listed[0], str) and "(" not in listed[0]
    if isinstance(values, str) or (isinstance(values, tuple) and starts_with_a_name):
        raise NormasError(f"{what} go in a list, even if there is only one")
    return listed
