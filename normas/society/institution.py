"""Norms inside a Mesa model: acts go in, and incidents with their sanctions come out."""

import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

import mesa

from normas.drafting.draft import Draft
from normas.errors import NormasError, check_flags
from normas.language_models.scenes import Scene
from normas.norms.monitor import Monitor
from normas.norms.norm import Norm
from normas.norms.outcome import Outcome
from normas.norms.revision import Change
from normas.norms.rule_set import Norms, as_norms
from normas.norms.vocabulary import TermLike
from normas.perception.perceiver import Perceiver, perceiver
from normas.prolog.terms import Term
from normas.society.agents import Agent
from normas.society.beliefs import Beliefs
from normas.society.bindings import Bindings
from normas.society.conduct import Tellings
from normas.society.court import Court, paused_collection
from normas.society.deciding.adviser import Adviser
from normas.society.deciding.prospects import Prospect
from normas.society.gossip import Gossip
from normas.society.hearing import reaction_terms
from normas.society.incidents import Incident
from normas.society.intake import Intake
from normas.society.legislature import Legislature
from normas.society.names import Names
from normas.society.reputation import Reputation
from normas.society.sanctioning import (
    Believe,
    Peers,
    Sanctioning,
    Violations,
    checked_costs,
    severity,
)
from normas.society.senses import Senses
from normas.society.witnesses import ByChance, Witnesses
from normas.storage.files import write_new
from normas.timelines.history import History


class Institution:
    """Takes each step's acts, has them witnessed and judged, and keeps the ledger.

    A witness sees the truth and judges by these norms, unless it has the attribute `perceiver`
    or `norms`. It accuses whenever it believes in a violation, unless it has a method
    `speaks_up(violations)` that says no. If it has a `learner`, that is told what it witnesses.

    Args:
        model: The Mesa model, whose generators make every random choice.
        norms: A rule set, a library name or a path.
        witnesses: Who sees an agent's conduct. By default, one other agent at random.
        sanctioning: How accusations become sanctions. By default, `Peers()`.
        reputation: One to keep up to date.
        unsure: Whether a witness who cannot tell from a scene should `acquit` or `convict`.
        name: What an agent is called in Prolog and in tables. By default, its `unique_id`.
        record: What a witness knows of earlier steps: the truth, if `public`, or what it saw or
            was told, if `private`.
        gossip: Passes believed events on to neighbours.
        timelines: `shared`, or `separate` if each agent acts in scenes apart from the others'.
        accusation: The act of a witness who accuses, such as `"scold(Witness, Actor)"`.
        approval: The act of a witness who gives a reward, such as `"praise(Witness, Actor)"`.
        silence: What is true of a witness who does not accuse, such as `"saw(Witness, Actor)"`.
            Those who did accuse judge it, and rebuke whoever violates a norm by it.
        order: Whether a step's acts are `simultaneous`, or `sequential`: each is then judged on the
            facts as they were when it was done. By default, they are so once a fact is bound.
        keep_incidents: If false, the ledger keeps only totals, and memory does not grow.
        costs: What a unit of each kind of sanction weighs, such as `{"ban": 0.1}`. By default, 1.
        reflection: Every so many steps, an agent with a `learner` takes up what that has learned.
        reader: A perceiver, or a model's name, that says what truly happened in a scene that comes
            with no acts or facts. If it cannot tell, the incident is `undetermined`.

    Attributes:
        ledger: Every incident so far.

    Raises:
        NormasError: The rules are refused, or an option is none of its choices.

    Examples:
        >>> import mesa, normas
        >>> model = mesa.Model(rng=1)
        >>> ann, bob = mesa.Agent.create_agents(model, 2)
        >>> law = normas.Institution(model, "everyday")
        >>> law.act(("litter", ann))
        >>> [(incident.result, incident.penalty) for incident in law.step()]
        [('sanctioned', 2.0)]
    """

    def __init__(
        self,
        model: mesa.Model,
        norms: Norms | str | os.PathLike[str],
        *,
        witnesses: Witnesses | None = None,
        sanctioning: Sanctioning | None = None,
        reputation: Reputation | None = None,
        unsure: str = "acquit",
        name: Callable[[Any], Any] = attrgetter("unique_id"),
        record: str = "public",
        gossip: Gossip | None = None,
        timelines: str = "shared",
        accusation: str | None = None,
        approval: str | None = None,
        silence: str | None = None,
        order: str | None = None,
        keep_incidents: bool = True,
        costs: Mapping[str, float] | None = None,
        reflection: int = 10,
        reader: Perceiver | str | None = None,
    ) -> None:
        _check_choice("unsure", unsure, "acquit", "convict")
        _check_choice("record", record, "public", "private")
        _check_choice(
            "order", "sequential" if order is None else order, "simultaneous", "sequential"
        )
        _check_choice("timelines", timelines, "shared", "separate")
        check_flags(keep_incidents=keep_incidents)
        if order == "sequential" and timelines == "separate":
            raise NormasError(
                "on separate timelines no act bears on another's, so they have no order"
            )
        if record == "private" and not keep_incidents:
            raise NormasError("private records need keep_incidents")
        for written in (accusation, approval, silence):
            reaction_terms(written)
        if type(reflection) is not int or reflection < 1:
            raise NormasError(f"reflection is a number of steps from 1, not {reflection!r:.40}")
        self.model = model
        self.reader = reader if isinstance(reader, Perceiver | None) else perceiver(reader)
        self.reflection = reflection
        self.witnesses = witnesses or ByChance(most=1)
        self.sanctioning = sanctioning or Peers()
        self.reputation = reputation
        self.gossip = gossip
        self.timelines = timelines
        self.keep_incidents = keep_incidents
        self.accusation, self.approval, self.silence = accusation, approval, silence
        self._order = order
        self.past = history = History(as_norms(norms), timelines == "separate", keep_incidents)
        self._costs = checked_costs(costs, history.norms)
        self._names = names = Names(model, name, history.norms.vocabulary)
        self._bindings = bindings = Bindings(names, history)
        senses = Senses(history.norms, model.random, self.reader)
        self._beliefs = beliefs = Beliefs(history, senses, record == "private", unsure == "convict")
        self._intake = Intake(history, names, bindings, senses)
        self.legislature = Legislature(history, names, beliefs)
        self._court = Court(self, history, names, bindings, self._intake, beliefs, self.legislature)
        self._adviser = Adviser(self, history, names, bindings, beliefs, self._court.risk)
        self.ledger = self._court.ledger
        if order == "sequential":
            self._intake.take_turns()

    @property
    def norms(self) -> Norms:
        """The rule set as it now stands. `in_force` and `history` follow its changes."""
        return self.past.norms

    @property
    def costs(self) -> Mapping[str, float]:
        """What a unit of each kind of sanction weighs, where that is not 1."""
        return self._costs

    @property
    def outcomes(self) -> list[Outcome]:
        """All the true outcomes of the last step, fulfilled duties too."""
        return self._court.outcomes

    @property
    def compliance(self) -> float:
        """The share of the last step's incidents with no true violation."""
        return self._court.compliance

    def act(
        self,
        *acts: TermLike,
        scene: Scene | str | None = None,
        actor: Agent = None,
        tellings: Sequence[Scene] | Tellings | None = None,
        about: Any = None,
    ) -> None:
        """Note conduct for this step.

        Args:
            *acts: Such as `("litter", agent)`, or `enact` and `repeal` events. With none, they
                are taken from the scene's true facts or, if it has none, read by the reader.
            scene: What witnesses with a perceiver get instead. Its first agent is the actor.
            actor: Whom that first agent stands for, if there are no acts and it has another name.
                In words that list no agents, it is "I".
            tellings: Scenes of which each witness gets one at random, or a function from a
                witness to its scene, or to None if it misses the conduct.
            about: Anything that describes the conduct, for the ledger. By default, the acts.

        Raises:
            NormasError: A term is no action of the rules, or it is not known who did what.
                Nothing is noted then.
        """
        self._intake.act(acts, scene, actor, tellings, about)

    def start(self, *facts: TermLike) -> None:
        """Make facts hold from this step. Every witness knows of that.

        Args:
            *facts: Terms such as `("emergency", ann)`.

        Raises:
            NormasError: A term is no fact of the rules.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> ann, bob = mesa.Agent.create_agents(model, 2)
            >>> law = normas.Institution(model, "everyday")
            >>> law.start(("emergency", ann))
            >>> law.what_if(("arrive_late", ann))
            []
            >>> _ = law.step()
            >>> law.stop(("emergency", ann))
            >>> law.what_if(("arrive_late", ann))
            [<step 2: violated be_on_time arrive_late(1)>]
            >>> law.expected_sanction(("arrive_late", ann))
            2.0
        """
        self._intake.change("start", facts)

    def stop(self, *facts: TermLike) -> None:
        """End facts from this step. Every witness knows of that.

        Args:
            *facts: Terms such as `("emergency", ann)`.

        Raises:
            NormasError: A term is no fact of the rules.
        """
        self._intake.change("stop", facts)

    def bind(self, fact: str, function: Callable[[Any], Any], *, of: type = mesa.Agent) -> None:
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
        if self._order is None:
            self._intake.take_turns()

    def replace(self, agent: Agent) -> None:
        """Let a newcomer take over an agent's name, with no past and no private record.

        Args:
            agent: Who leaves.

        Raises:
            NormasError: The timeline is shared, so nobody's past can be taken out of it.
        """
        if self.timelines == "shared":
            raise NormasError("on a shared timeline, remove the agent and add a new one")
        name = self._names.of(agent)
        self.past.now.replaced.add(name)
        self._bindings.forget(name)
        self._beliefs.forget(self._names.agent(name))

    def step(self) -> list[Incident]:
        """Judge the step.

        Returns:
            An incident for each agent who acted, or who violated a norm without acting, or whom a
            private record suspects. Those that `settle_now` returned are not returned again.

        Raises:
            NormasError: A witness cannot perceive or a rule fails. The step is still to be taken.
        """
        with paused_collection():
            return self._court.step()

    def settle_now(self, actor: Agent) -> Incident:
        """Settle an agent's conduct of this step at once, so that the next to act can react.

        Args:
            actor: An agent who has acted in this step.

        Returns:
            Its incident.

        Raises:
            NormasError: The timeline is shared, so a later act could change the verdict; or the
                agent has no conduct to settle.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> ann, bob = mesa.Agent.create_agents(model, 2)
            >>> law = normas.Institution(model, "loans", timelines="separate")
            >>> law.act(("borrow", ann))
            >>> law.settle_now(ann).result
            'kept'
            >>> _ = law.step()
            >>> len(law.monitor_of(ann).duties()), law.name_of(ann), law.failure_notice()
            (1, 1, None)
            >>> law.replace(ann)
            >>> _ = law.step()
            >>> len(law.monitor_of(ann).duties())
            0
        """
        if self.timelines == "shared":
            raise NormasError('settle_now needs Institution(timelines="separate")')
        return self._court.settle_now(self._names.of(actor))

    def settle(
        self, actor: Agent, violations: Violations, believe: Believe, about: Any = None
    ) -> Incident:
        """Settle conduct that the model has judged by itself, with no timeline.

        Args:
            actor: Whose conduct it is.
            violations: What it truly violated.
            believe: Gives the violations that a witness sees in it.
            about: Anything that describes it, for the ledger.

        Returns:
            The incident, which is entered in the ledger.

        Examples:
            >>> import mesa, normas
            >>> model = mesa.Model(rng=1)
            >>> ann, bob = mesa.Agent.create_agents(model, 2)
            >>> found = normas.load("everyday").judge([("litter", ann.unique_id)]).violations
            >>> normas.Institution(model, "everyday").settle(ann, found, lambda witness: ()).result
            'missed: misread'
        """
        return self._court.settle(self._names.of(actor), violations, believe, about)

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
        self._intake.read()
        return self._adviser.weigh(agent, options, horizon)

    def weigh_all(
        self, options: Mapping[Any, Iterable[Any]], horizon: int = 0
    ) -> dict[Any, list[Prospect]]:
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
        self._intake.read()
        return self._adviser.plan(agent, moves, horizon, value)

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
        self._intake.read()
        return self._adviser.what_if(acts)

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
        return self.enforcement * severity(self.what_if(*acts), self._costs)

    @property
    def enforcement(self) -> float:
        """What recent violators have paid, for each unit of sanction that the rules name."""
        return self._court.risk.enforcement

    @property
    def in_force(self) -> dict[str, Norm]:
        """The norms that hold in this step, by their ids."""
        return self.legislature.in_force()

    @property
    def history(self) -> list[Change]:
        """What has changed, from which step, and at whose proposal, by a program or an event."""
        return list(self.past.changes)

    def enact(self, rules: Norm | str | Draft, *, by: Agent = None) -> None:
        """Bring in a norm.

        Args:
            rules: A `Norm`; or text as in a rule file, which may declare new actions and facts;
                the id of a norm that is dormant or repealed; or a `Draft`, which amends any norm
                that it restates.
            by: Whoever proposed it, for `history`.

        Raises:
            NormasError: The rules are refused, or the norm is in force. Nothing has changed.

        Examples:
            >>> import mesa, normas
            >>> law = normas.Institution(mesa.Model(rng=1), "commons")
            >>> law.enact("norm(small_nets, forbidden(harvest(_, T)), [if(T > 6)]).")
            >>> list(law.in_force)
            ['keep_to_quota', 'small_nets']
        """
        self.legislature.change("enact", "", rules, by)

    def amend(self, norm: str, rules: Norm | str | Draft, *, by: Agent = None) -> None:
        """Replace a norm. A duty that is open keeps the terms that it opened with.

        Args:
            norm: The id of a norm in force, or the name of a helper such as `quota` in `quota(10).`
            rules: A `Norm` with that id, or text as in a rule file. That replaces any other
                norm in force, or helper, that it defines.
            by: Whoever proposed it, for `history`.

        Raises:
            NormasError: The rules are refused, or the norm is not in force. Nothing has changed.

        Examples:
            >>> import mesa, normas
            >>> law = normas.Institution(mesa.Model(rng=1), "loans")
            >>> shorter = law.in_force["return_in_time"].with_numbers({"within": 7})
            >>> law.amend("return_in_time", shorter)
            >>> [(change.step, change.kind) for change in law.history]
            [(1, 'amend')]
        """
        self.legislature.change("amend", str(norm), rules, by)

    def repeal(self, norm: str, *, by: Agent = None) -> None:
        """End a norm. Its open duties lapse.

        Args:
            norm: The id of a norm in force.
            by: Whoever proposed it, for `history`.

        Raises:
            NormasError: No such norm is in force.

        Examples:
            >>> import mesa, normas
            >>> law = normas.Institution(mesa.Model(rng=1), "loans")
            >>> law.repeal("return_in_time")
            >>> law.in_force
            {}
        """
        self.legislature.commit(self.legislature.draft("repeal", str(norm), None), by)

    def rule_file(self) -> str:
        """Write out the norms in force, with all that they need.

        Returns:
            The text of one rule file. It has no comments or examples, since those were written for
            the first rules.

        Examples:
            >>> import mesa, normas
            >>> law = normas.Institution(mesa.Model(rng=1), "loans")
            >>> normas.Norms.from_text(law.rule_file()).ids
            ('return_in_time',)
        """
        return self.legislature.rule_file()

    def save_norms(self, path: str | os.PathLike[str]) -> None:
        """Write `rule_file` to a new file.

        Args:
            path: The file.

        Raises:
            NormasError: The file exists, or cannot be written.

        Examples:
            >>> import mesa, normas
            >>> normas.Institution(mesa.Model(rng=1), "neighbourhood").save_norms("as_it_stands.pl")
            >>> len(normas.load("as_it_stands.pl").ids)
            7
        """
        write_new(Path(path), self.rule_file())

    @property
    def monitor(self) -> Monitor:
        """The true timeline, for `duties`, `query` and `why`. Only `step` should advance it."""
        if self.timelines == "separate":
            raise NormasError("each agent has a timeline of its own here; use monitor_of(agent)")
        return self.monitor_of(None)

    def monitor_of(self, agent: Agent) -> Monitor:
        """Get the true timeline that an agent is on.

        Args:
            agent: An agent, or its name.

        Returns:
            The shared monitor or, with separate timelines, a copy of the agent's own.
        """
        monitor = self.past.timeline.monitor_of(self.name_of(agent), self.past.now.step)
        if self.timelines == "shared":
            monitor.legislature = self.enact
        return monitor

    def name_of(self, agent: Agent) -> Any:
        """Say what an agent is called in Prolog and in tables.

        Args:
            agent: A Mesa agent. Anything else is taken to be a name already.

        Returns:
            Its `unique_id`, or what the institution's `name` gives for it.
        """
        return self._names.of(agent)

    def failure_notice(self) -> str | None:
        """Check whether any answers of the reader or of a witness's model failed.

        Returns:
            The sentence that a result must then begin with, or None.

        Raises:
            NormasError: All of one perceiver's answers failed.
        """
        return self._beliefs.senses.failure_notice()

    @property
    def reporters(self) -> dict[str, Callable[[Any], Any]]:
        """Model reporters for a DataCollector: the step's compliance, and the ledger's totals."""
        return {name: partial(self._report, name) for name in ("compliance", *self.ledger.totals())}

    def _report(self, name: str, _model: Any) -> float:
        return self.compliance if name == "compliance" else self.ledger.totals()[name]

    def so_far(self, agent: Agent) -> tuple[Monitor, list[list[Term]]]:
        """A copy of an agent's timeline before this step, and the step's turns up to now."""
        self._intake.read()
        updates = self._bindings.changes(None)
        return self.past.timeline.so_far(self.past.now, self.name_of(agent), updates)

    def __getstate__(self) -> dict[str, Any]:
        last_id = max(
            (a.unique_id for a in (*self.model.agents, *self._names.agents.values())), default=0
        )
        return {**vars(self), "_last_id": last_id}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Mesa 3.3 counts ids outside the model, so a copy would give a newcomer a taken name.
        if hasattr(mesa.Agent, "_ids"):
            mesa.Agent._ids[self.model] = itertools.count(vars(self).pop("_last_id") + 1)


def _check_choice(option: str, value: object, *choices: str) -> None:
    if value not in choices:
        raise NormasError(f"{option} must be {' or '.join(choices)}, not {value!r}")
