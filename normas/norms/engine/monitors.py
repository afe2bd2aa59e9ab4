"""One timeline inside the engine, in which nothing is unknown."""

import weakref
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

from normas.errors import NormasError
from normas.norms.engine.inputs import StepInput, Tabulator
from normas.norms.engine.rules import CompiledRules
from normas.norms.engine.text import wire_items
from normas.norms.state import State, as_compound
from normas.prolog.bridge import Reply as Reply
from normas.prolog.bridge import post
from normas.prolog.terms import Term
from normas.prolog.wire import compound


class SearchState(NamedTuple):
    """A state as a search needs it.

    Attributes:
        state: Without what no rule or goal can read.
        key: The same for states that differ only in when they are.
        times: The deadlines and expiries to come.
        is_quiet: Whether no echo or effect is pending.
    """

    state: State
    key: str
    times: list[int]
    is_quiet: bool


class OpenDuty(NamedTuple):
    """A duty that is open in some completion."""

    norm: str
    agent: Any
    content: Term
    opened: int


class Known(NamedTuple):
    """Those who have been in an input, the facts that hold, and the duties that are open."""

    agents: Sequence[Any] = ()
    facts: Sequence[Term] = ()
    duties: Sequence[OpenDuty] = ()


class EngineMonitor:
    """The engine's side of a `Monitor`. It is freed with this object, or by `close`.

    Attributes:
        show: The goals that it follows.
        inputs: Lays out a step's input for it.
    """

    def __init__(
        self, rules: CompiledRules, show: Sequence[str], handle: str, last_step: int | None = None
    ) -> None:
        self.rules = rules
        self.show = list(show)
        self.handle = handle
        self._release = weakref.finalize(self, post, "close", handle)
        self._release.atexit = False
        self._last = last_step
        # Through a proxy, so that no cycle keeps a dropped monitor alive.
        self.inputs = Tabulator(rules.vocabulary, partial(EngineMonitor._call, weakref.proxy(self)))

    @classmethod
    def open(cls, rules: CompiledRules, show: Sequence[str] = ()) -> Self:
        """One that stands before step 0."""
        return cls(rules, show, rules.call("open", rules.handle, list(show)))

    @classmethod
    def restored(
        cls, rules: CompiledRules, last_step: int, items: Iterable[Term], show: Sequence[str] = ()
    ) -> Self:
        """One that has some state after a step."""
        handle = rules.call("restore", rules.handle, list(show), last_step, wire_items(items))
        return cls(rules, show, handle, last_step)

    def fork(self) -> "EngineMonitor":
        """A copy."""
        return EngineMonitor(self.rules, self.show, self._call("fork"))

    def revised(self, rules: CompiledRules, changes: Sequence[Term]) -> "EngineMonitor":
        """A copy under other rules. `timeline/revision.pl` lists the changes."""
        handle = self._call("revise", rules.handle, self.show, wire_items(changes))
        return EngineMonitor(rules, self.show, handle)

    def close(self) -> None:
        """Free it."""
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def check_open(self) -> None:
        """Refuse a monitor that has been closed."""
        if not self._release.alive:
            raise NormasError("the monitor is closed")

    @property
    def is_open(self) -> bool:
        """Whether it has not been closed."""
        return self._release.alive

    def _call(
        self, operation: str, *arguments: Any, packed: str = "", reply: Reply | None = None
    ) -> Any:
        self.check_open()
        return self.rules.call(operation, self.handle, *arguments, packed=packed, reply=reply)

    @property
    def next_step(self) -> int:
        """The first that has not been run."""
        if self._last is None:
            self._last = int(self._call("last_step"))
        return self._last + 1

    def advance(
        self, target: int, laid: StepInput, reasons: bool | None, replies: list[Any]
    ) -> list[Term]:
        """Run the steps up to `target`, and return their reports.

        Args:
            reasons: True to report them, False to keep them until the next step, and None if
                nobody will ask for them.
            replies: Gets each `Reply` before it is awaited, so that Ctrl-C loses none.
        """
        arguments = target, *laid.arguments, "never" if reasons is None else reasons
        reports: list[Term] = []
        while self.next_step <= target:
            self._last = None  # if the wait is interrupted, only the engine knows where it stands
            replies.append(reply := Reply())
            reports += self._call("advance", *arguments, packed=laid.codes, reply=reply)
            self._last = reports[-1][1]
        self.inputs.confirm()
        return reports

    def imagine(self, target: int, laid: StepInput) -> list[Term]:
        """The reports that `advance` would give, with their reasons."""
        return list(self._call("imagine", target, *laid.arguments, packed=laid.codes))

    def known_after(self, step: int, laid: StepInput, people: Sequence[Any] | None) -> Known:
        """What would hold and be owed after a step: about some people, or with None, anyone."""
        about = "all" if people is None else list(people)
        found = self._call("background", step, *laid.arguments, about, packed=laid.codes)
        _, agents, facts, duties = found
        owed = [OpenDuty(norm, content[1], content, opened) for _, norm, content, opened in duties]
        return Known(agents, list(map(as_compound, facts)), owed)

    def reasons(self, step: int, table: int) -> list[list[Any]] | None:
        """Those of each outcome in a table of the last report, or None if that step is past."""
        found: list[list[Any]] | None = self._call("reasons", step, table)
        return found

    def why_not(self, norm: str, agent: Any) -> list[Any]:
        """Why an agent had no outcome under a norm in the last step."""
        return list(self._call("why_not_now", norm, agent))

    def solutions(self, goal: str) -> list[list[Term]]:
        """For each solution in the last step, a `Name=Value` for each variable."""
        return list(self._call("query", goal))

    def holds(self, fact: Term) -> bool:
        """Whether a fact held in the last step."""
        return bool(self._call("holds", compound(fact)) == "true")

    def shown(self) -> list[Any]:
        """The solutions of the goals to show."""
        return list(self._call("shown_now"))

    def open_duties(self) -> list[tuple[tuple[Any, ...], float | None]]:
        """The norm, content, opening, deadline, sanctions and rewards of each, with its chance."""
        return [(duty[1:], 1.0) for duty in self._call("duties")]

    def left_open(self) -> list[Term]:
        """The rows of `timeline/ending.pl`."""
        return list(self._call("left_open"))

    def follow_lateness(self) -> None:
        """From now on, note when a missed duty is done after all."""
        self._call("follow_lateness")

    def give_convictions(self, are_given: bool) -> None:
        """From the next step, take convictions as input, or else convict of every violation."""
        if self.rules.vocabulary.conviction:
            self._call("give_convictions", are_given)

    def late_duties(self) -> list[Term]:
        """The `met_late` rows of `timeline/lateness.pl`."""
        return list(self._call("late_duties"))

    def not_in_force(self) -> set[str]:
        """The norms that are dormant or repealed in the next step."""
        return set(self._call("not_in_force"))

    def owing(self) -> set[str]:
        """The norms, and earlier versions of norms, under which a duty is open."""
        return set(self._call("owing"))

    def state(self) -> State:
        """All of it."""
        return State(map(as_compound, self._call("snapshot")))

    def state_about(self, agents: Iterable[Any]) -> State:
        """The facts that name some agents, and their `agent` items if a rule reads those."""
        reads_agents = ("agent", 1) in self.rules.mentioned
        return State(self._call("items_about", list(agents), reads_agents))

    def remaining_state(self) -> State:
        """What `state_about` gives for nobody."""
        return State(map(as_compound, self._call("remaining_items")))

    def search_state(self, passing: Sequence[Term], goals: Sequence[str]) -> SearchState:
        """Without the `passing` facts."""
        _, items, key, times, quiet = self._call("search_state", wire_items(passing), list(goals))
        return SearchState(State(items), key, times, quiet == "true")

    def meanings(self, items: Iterable[Term]) -> list[Any]:
        """What each item stands for, as `timeline/influence.pl` gives it."""
        return list(self._call("meanings", wire_items(items)))

    def influences(
        self, goals: Sequence[str], span: str, sources: list[Term], targets: list[Term] | None
    ) -> list[tuple[int, ...]]:
        """For each target, or with None for anything, the sources that can bear on it."""
        wanted = "any" if targets is None else wire_items(targets)
        groups = self._call("influences", list(goals), span, wire_items(sources), wanted)
        return list(map(tuple, groups))
