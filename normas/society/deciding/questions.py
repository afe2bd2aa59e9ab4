"""The part of an institution that agents consult before they act."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import mesa

from normas.errors import NormasError
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import TermLike
from normas.perception.witnessing import Account
from normas.prolog.terms import Term
from normas.society.beliefs import Beliefs, violations_in
from normas.society.bindings import Bindings
from normas.society.conduct import NOTHING, acts_by_actor
from normas.society.deciding.foresight import Foresight
from normas.society.deciding.planning import best_path
from normas.society.deciding.prospects import Moves, Prospect
from normas.society.deciding.risk import Risk
from normas.society.garbage import paused_collection
from normas.society.names import Names
from normas.society.sanctioning import Sanctioning, Violations, severity
from normas.society.timelines import Happenings, Timeline
from normas.society.witnesses import Agent, Witnesses

MOST_HORIZON = 100_000


class Deciding:
    """The methods of `Institution` that look ahead. None of them changes what will happen."""

    model: mesa.Model
    norms: Norms
    witnesses: Witnesses
    sanctioning: Sanctioning
    _timeline: Timeline
    _beliefs: Beliefs
    _bindings: Bindings
    _names: Names
    _risk: Risk
    _now: Happenings
    _foresights: dict[str, Foresight]
    _due: float
    _imposed: float

    def bind(self, fact: str, function: Callable[[Agent], Any], *, of: type = mesa.Agent) -> None:
        """Make a fact follow an attribute of each agent.

        Args:
            fact: The name of a fact about one agent, such as `poor`. It may have one value more,
                as `wealth(Who, Sum)` has.
            function: Says whether it holds of an agent; or gives the value, or None for none.
            of: The class of agents that it is about.

        Raises:
            NormasError: The rules declare no such fact.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> ann, bob = mesa.Agent.create_agents(model, 2)
            >>> law = normas.Institution(model, "everyday")
            >>> law.bind("emergency", lambda agent: agent is ann)
            >>> [law.expected_sanction(("arrive_late", agent)) for agent in (ann, bob)]
            [0.0, 2.0]
        """
        self._bindings.add(fact, function, of)

    def weigh(self, agent: Agent, options: Iterable[Any], horizon: int = 0) -> list[Prospect]:
        """What each of an agent's options would bring it, by its own norms if it has any.

        Others do nothing beyond what they have already done.

        Args:
            agent: Or its name.
            options: Each is an act, None for doing nothing, or a list of those with one for each
                step from this one.
            horizon: How many steps to run after this one. A longer list is run to its end.

        Returns:
            A prospect for each option, with `option`, `violations`, `fulfilled`, `sanction`,
            `reward` and `expected_sanction`.

        Raises:
            NormasError: An act is none of the rules', or the horizon is no whole number from 0.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> ann, bob = mesa.Agent.create_agents(model, 2)
            >>> law = normas.Institution(model, "loans", witnesses=normas.ByChance(0.5))
            >>> keep, give_back = ("borrow", ann), [("borrow", ann), ("give_back", ann)]
            >>> [p.expected_sanction for p in law.weigh(ann, [keep, give_back], horizon=14)]
            [2.5, 0.0]
        """
        name, agent, foresight, timeline = self._consulted(agent, horizon)
        listed, norms = _listed(options, "options"), foresight.norms
        moves = [self._moves(each if type(each) is list else [each], norms) for each in listed]
        answers = foresight.answers(timeline, self._now, name, moves, horizon)
        prospects, risk = [], None
        for option, answer in zip(listed, answers, strict=True):
            if answer.sanction and risk is None:
                risk = self._risk.of(agent, self.witnesses, self.sanctioning)
            prospects.append(Prospect(option, *answer, answer.sanction * (risk or 0.0)))
        return prospects

    def weigh_all(
        self, options: Mapping[Agent, Iterable[Any]], horizon: int = 0
    ) -> dict[Agent, list[Prospect]]:
        """As `weigh`, for each agent of a mapping. No agent allows for the others' options.

        Args:
            options: The options of each agent.
            horizon: How many later steps to look at.

        Returns:
            The prospects of each agent, in the order of its options.

        Raises:
            NormasError: An option is no act of the rules, or the horizon is out of range.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> agents = mesa.Agent.create_agents(model, 2)
            >>> law = normas.Institution(model, "everyday")
            >>> weighed = law.weigh_all({each: [("litter", each), None] for each in agents})
            >>> [[prospect.sanction for prospect in own] for own in weighed.values()]
            [[2.0, 0.0], [2.0, 0.0]]
        """
        are_many = 4 * len(options) > len(self.model.agents)
        with paused_collection(), self._bindings.held_still() if are_many else nullcontext():
            return {agent: self.weigh(agent, own, horizon) for agent, own in options.items()}

    def plan(
        self,
        agent: Agent,
        moves: Iterable[Any],
        horizon: int = 0,
        value: Callable[[Any], float] | None = None,
    ) -> list[Any]:
        """The best list of moves for this step and `horizon` more, net of expected sanctions.

        Args:
            agent: Or its name.
            moves: What it can do in any step: acts, and None if it may do nothing.
            horizon: A duty that falls due later is not allowed for.
            value: What one move gains. By default, nothing.

        Returns:
            One move for each step. Of equally good moves, the one that is listed first is taken.

        Raises:
            NormasError: There is no move, one is none of the rules', or there are too many states.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> ann, bob = mesa.Agent.create_agents(model, 2)
            >>> law = normas.Institution(model, "loans")
            >>> law.act(("borrow", ann))
            >>> _ = law.step()
            >>> plan = law.plan(ann, [None, ("give_back", ann)], horizon=20)
            >>> [day for day, move in enumerate(plan, 2) if move]
            [15]
        """
        name, agent, foresight, timeline = self._consulted(agent, horizon)
        if not (listed := _listed(moves, "moves")):
            raise NormasError("a plan needs at least one move")
        checked = self._moves(listed, foresight.norms)
        graph = foresight.graph(timeline, self._now, name, checked, horizon)
        values = [float(value(move)) if value else 0.0 for move in listed]
        risk = self._risk.of(agent, self.witnesses, self.sanctioning)
        return [listed[move] for move in best_path(graph, values, risk)]

    @property
    def enforcement(self) -> float:
        """What recent violators have paid, for each unit of sanction that the rules name."""
        return self._imposed / self._due

    def what_if(self, *acts: TermLike) -> list[Outcome]:
        """Find the violations that some acts would add in this step. Nothing changes.

        An actor is judged with what it has done in the step so far, by the institution's norms.

        Args:
            *acts: Terms such as `("litter", ann)`.

        Returns:
            The actors' violations, without those that they face whether or not they act.

        Raises:
            NormasError: A term is no action of the rules.
        """
        tried, now = acts_by_actor([self._names.term(act, "event") for act in acts]), self._now
        changes = tried.pop(None, [])
        if now.is_sequential or (len(tried) == 1 and not changes):
            return [each for name, own in tried.items() for each in self._further(name, own)]
        vocabulary, updates = self.norms.vocabulary, self._bindings.changes(None)
        done = {name: now.conduct.get(name, NOTHING).named(vocabulary, name) for name in tried}

        def violations(more: Mapping[Any, list[Term]], events: list[Term]) -> Violations:
            accounts = {n: Account((n,), (*done[n], *more.get(n, ()))) for n in tried}
            supposed = Happenings(
                now.step, [*now.changes, *updates, *events], replaced=now.replaced
            )
            return violations_in(self._timeline.suppose(supposed, accounts))

        found = violations(tried, changes)
        anyway = set(violations({}, [])) if found else set()
        return [outcome for outcome in found if outcome not in anyway]

    def _further(self, name: Any, acts: list[Term]) -> Sequence[Outcome]:
        foresight, options = self._foresight(self.norms), [(tuple(acts),), ()]
        doing, idle = foresight.answers(self._timeline, self._now, name, options, 0, alone=True)
        further = list(doing.violations)
        # In turns one act can be done twice, so each violation that comes anyway excuses one.
        for anyway in idle.violations:
            if anyway in further:
                further.remove(anyway)
        return further

    def expected_sanction(self, *acts: TermLike) -> float:
        """Estimate what some acts would cost, by how well norms have lately been enforced.

        It leaves out who is near, and what an agent faces whether or not it acts. `weigh` has both.

        Args:
            *acts: Terms such as `("litter", ann)`.

        Returns:
            The size of the sanctions that `what_if` finds, times `enforcement`.

        Raises:
            NormasError: A term is no action of the rules.
        """
        return self.enforcement * severity(self.what_if(*acts))

    def _consulted(self, agent: Agent, horizon: int) -> tuple[Any, Agent, Foresight, Timeline]:
        """The agent's name, the agent, and what answers questions under its norms."""
        if not hasattr(horizon, "__index__") or not 0 <= operator.index(horizon) <= MOST_HORIZON:
            raise NormasError(
                f"a horizon is a whole number from 0 to {MOST_HORIZON:,}, not {horizon!r}"
            )
        name = self._names.of(agent)
        agent = self._names.agent(name)
        norms = self._beliefs.norms_of(agent)
        is_ours = norms.hash == self.norms.hash
        timeline = self._timeline if is_ours else self._beliefs.public.timeline(norms)
        return name, agent, self._foresight(norms), timeline

    def _foresight(self, norms: Norms) -> Foresight:
        if norms.hash not in self._foresights:
            self._foresights[norms.hash] = Foresight(norms, self._bindings)
        return self._foresights[norms.hash]

    def _moves(self, moves: Sequence[Any], norms: Norms) -> Moves:
        """An act that an agent's own norms have no word for is, to them, like doing nothing."""
        found: list[tuple[Term, ...]] = []
        for move in moves:
            act = None if move is None else self._names.term(move, "event")
            is_known = act and (norms is self.norms or norms.vocabulary.understands(act))
            found.append((act,) if act and is_known else ())
        return tuple(found)


def _listed(values: Iterable[Any], what: str) -> list[Any]:
    """One act, given in place of a list of them, is a text or a tuple that starts with a name."""
    if type(values) is list:
        return values
    listed = [values] if isinstance(values, str) else list(values)
    starts_with_a_name = bool(listed) and isinstance(listed[0], str) and "(" not in listed[0]
    if isinstance(values, str) or (isinstance(values, tuple) and starts_with_a_name):
        raise NormasError(f"{what} go in a list, even if there is only one")
    return listed
