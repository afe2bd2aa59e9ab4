"""Follow a rule set through time."""

import numbers
import operator
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from normas.errors import NormasError
from normas.norms.clock import DAY, Clock
from normas.norms.duties import Duty as Duty
from normas.norms.duties import by_agent
from normas.norms.engine.inputs import StepInput, as_turns
from normas.norms.engine.monitors import EngineMonitor, Known, Reply
from normas.norms.engine.rules import CompiledRules, Timing, goal_texts
from normas.norms.engine.source import check_nesting
from normas.norms.engine.text import item_texts
from normas.norms.entries import Background, Entry, EntryReader, Memory
from normas.norms.judgement import Shown
from normas.norms.outcome import Explanation, Outcome
from normas.norms.reasons import Narrator
from normas.norms.reports import effects_in, read_reports
from normas.norms.sources import text_sources
from normas.norms.vocabulary import TermLike, as_list, as_term, checked_argument
from normas.prolog.terms import Term

if TYPE_CHECKING:  # this brings numpy, which a monitor without unknowns can do without
    from normas.norms.uncertainty.timeline import UncertainTimeline

STEP_LIMIT = 2**63

Turns = Iterable[Iterable[TermLike]]


class Monitor:
    """A timeline under a rule set. Get one from `Norms.monitor` or `Monitor.restore`.

    A monitor shares no state with any other, and may be used from any thread.

    Examples:
        >>> import normas
        >>> monitor = normas.load("loans").monitor()
        >>> monitor.step(["borrow(ann)"], at=1)
        []
        >>> [(duty.agent, duty.deadline) for duty in monitor.duties()]
        [('ann', 15)]
        >>> monitor.query("borrow(Who)")
        [{'Who': 'ann'}]
        >>> monitor.what_if(["give_back(ann)"])
        [<step 2: fulfilled return_in_time give_back(ann)>]
        >>> saved = monitor.snapshot()
        >>> monitor.step(at=15)
        [<step 15: violated return_in_time give_back(ann)>]
        >>> monitor.why("return_in_time", "ann").step
        15
        >>> monitor.close()
        >>> again = normas.Monitor.restore(saved)
        >>> again.add_norms("norm(no_loans, forbidden(borrow(_))).")
        >>> again.step(["borrow(bob)"])
        [<step 2: violated no_loans borrow(bob)>]
    """

    def __init__(
        self, engine: EngineMonitor, explain: bool, seed: int = 0, clock: Clock | None = None
    ) -> None:
        self._lock = threading.RLock()
        self.engine = engine
        self.explains = explain
        # A step of many turns is far quicker if nobody will ask for the reasons of early ones.
        self.has_reasons = True
        self.seed = seed
        self.narrator = Narrator(engine.rules, clock=clock)
        # While this is set it holds the state, and the engine's monitor stands still.
        self.uncertain: UncertainTimeline | None = None
        self.memory = Memory()
        # An institution's monitor leaves new rules to it, since its history must have them.
        self.legislature: Callable[[str], None] | None = None
        self._entry: Entry | None = None
        self._has_new_names = True
        self._duties: dict[Any, list[Duty]] | None = None
        self._undelivered: list[Reply | UncertainTimeline] = []
        self._delivered: list[Reply | UncertainTimeline] = []
        self._outcomes: list[Outcome] = []
        self._changes: list[Shown] = []

    @property
    def compiled(self) -> CompiledRules:
        """Its rules."""
        return self.engine.rules

    @property
    def clock(self) -> Clock | None:
        """What its steps stand for, if it has been told."""
        return self.narrator.clock

    @property
    def _current(self) -> "EngineMonitor | UncertainTimeline":
        """The part that holds the state."""
        return self.uncertain or self.engine

    @property
    def is_certain(self) -> bool:
        """Whether all completions have come to one state, if there ever were several."""
        return not (self.uncertain and self.uncertain.state.uncertain)

    def sure_part(self) -> EngineMonitor:
        """The engine's monitor or, after unknowns, a new one with what every completion has."""
        return self.uncertain.sure_part() if self.uncertain else self.engine

    def _as_uncertain(self) -> "UncertainTimeline":
        from normas.norms.uncertainty.timeline import UncertainTimeline

        return self.uncertain or UncertainTimeline.of(self.engine, self.explains, self.seed)

    def _go_on_with(self, engine: EngineMonitor) -> None:
        earlier, self.engine = self.engine, engine
        self.narrator = replace(self.narrator, compiled=engine.rules)
        self._duties = None
        earlier.close()

    @property
    def next_step(self) -> int:
        """The step that `step` runs next. It starts at 0."""
        with self._lock:
            return self._current.next_step

    @property
    def effects(self) -> list[tuple[int, Term]]:
        """Those of the last call of `step`, if the monitor explains and has goals to show."""
        replies = (each for each in self._delivered if isinstance(each, Reply) and each.succeeded)
        return [effect for reply in replies for effect in effects_in(reply.result())]

    @property
    def changes(self) -> list[Shown]:
        """How the goals to show changed during the last call of `step`."""
        return list(self._changes)

    @property
    def entry(self) -> Entry | None:
        """What the last call of `read` made of its scene."""
        return self._entry

    def step(
        self, events: Iterable[TermLike] = (), *, at: Any = None, turns: Turns | None = None
    ) -> list[Outcome]:
        """Run one step. After an error nothing has changed.

        After Ctrl-C the step has run whole or not at all, and `next_step` says which. If it ran,
        its outcomes come with the next call.

        Args:
            events: Actions and other events, `("start", fact)` and `("stop", fact)`.
                Each is a tuple such as `("pay", "ann", "tea")`, or text such as `"pay(ann, tea)"`.
                `("unknown", term, probability)` may or may not be so; the probability is optional.
            at: The step to run. The empty steps before it run first, and give their outcomes too.
                If the monitor has a `step`, this may be a datetime, or a simulation's time.
            turns: In place of `events`, a list of such lists. They run in order, and each sees
                the effects of those before it.

        Returns:
            The outcomes, in the order of their steps and norms.

        Raises:
            NormasError: An event is none of the vocabulary's, or `at` has already been run.
            RuleError: A rule failed or ran away.
        """
        with self._lock:
            self._has_new_names = True
            outcomes = self._run(as_turns(events, turns), at)
            self._undelivered = []  # last of all, since Ctrl-C may come at any line above
            return outcomes

    def read(
        self,
        scene: Any,
        perceiver: EntryReader,
        *,
        at: Any = None,
        events: Iterable[TermLike] = (),
    ) -> list[Outcome]:
        """Run one step from a scene, and return its outcomes. `entry` then has what was read.

        An action that is shown happens. A fact that is shown starts, one that is contradicted
        stops, and one that is not mentioned stays as it was. What gets no answer is unknown.

        Args:
            scene: A `Scene`, a story, or a list of those for one step.
            perceiver: From `normas.perceiver`.
            at: The step to run, as for `step`.
            events: Further input of that step, as for `step`.

        Returns:
            The outcomes, as from `step`.

        Raises:
            NormasError: The scene's own terms are wrong, or the model cannot be asked.
                Nothing has changed then.

        Examples:
            >>> import normas
            >>> monitor, oracle = normas.load("loans").monitor(), normas.perceiver("oracle")
            >>> monitor.read(normas.Scene("Ann borrowed it.", facts=["borrow(Ann)"]), oracle, at=1)
            []
            >>> monitor.read(normas.Scene("Ann forgot all about it.", facts=[]), oracle, at=20)
            [<step 15: violated return_in_time give_back('Ann')>]
        """
        scenes = list(scene) if isinstance(scene, list | tuple) else [scene]
        return self.read_turns([(scenes, as_list(events))], perceiver, at)

    def read_turns(
        self, turns: Sequence[tuple[list[Any], list[Any]]], perceiver: EntryReader, at: Any
    ) -> list[Outcome]:
        """As `read`, for a step whose turns each have some scenes and some events."""
        with self._lock:
            for _, known in turns:  # a bad event is refused before the model is asked
                self.engine.inputs.tabulate(known)
            target, clock = self._target(at)
            entries: list[Entry] = []
            memory = self.memory
            for scenes, known in turns:
                look = partial(self._known, target, list(entries))
                is_first = self._has_new_names and not entries
                background = Background(target, memory, self.engine.show, look, is_first)
                if clock != self.clock and self.compiled.timing.by_calendar:
                    background = Background(target, memory, self.engine.show)  # nothing is yet so
                terms = list(map(as_term, known))
                entry, memory = perceiver.read_entry(self.compiled, scenes, terms, background)
                entries.append(entry)
            whole = Entry.of_turns(entries)
            outcomes = self._run([list(each.events) for each in entries], at, whole)
            self._entry, self.memory, self._has_new_names = whole, memory, False
            self._undelivered = []
            return outcomes

    def _known(self, target: int, earlier: Sequence[Entry], people: Sequence[Any] | None) -> Known:
        """The gap and the step's earlier turns are run here, and again when it counts."""
        if self.uncertain:
            before = self.uncertain.before(target).known()
        else:
            before = self.engine.known_after(target - 1, StepInput(), people)
        if not earlier:
            return before
        turns = [list(each.events) for each in earlier]
        laid = self._tabulate(turns, Entry.of_turns(earlier))
        if laid.doubts or self.uncertain:
            after = self._as_uncertain().advance(target, turns, laid.doubts).known()
        else:
            after = self.engine.known_after(target, laid, people)
        # A duty on its last step is still open, though that run let it fall due.
        return after._replace(duties=list(dict.fromkeys([*before.duties, *after.duties])))

    def _run(self, turns: list[list[Any]], at: Any, entry: Entry | None = None) -> list[Outcome]:
        target, clock = self._target(at)
        laid = self._tabulate(turns, entry)
        engine = self.engine
        if clock != self.clock:
            self._start(clock)
        if self.uncertain and self.is_certain and not laid.doubts:
            self._go_on_with(self.uncertain.sure_part())
            self.uncertain = None
        if self.engine is not engine:
            laid = self._tabulate(turns, entry)
        self._duties = None
        if laid.doubts or self.uncertain:
            after = self._as_uncertain().advance(target, turns, laid.doubts, laid.present)
            self.uncertain, self._undelivered = after, [*self._undelivered, after]
        else:
            reasons = self.explains if self.has_reasons else None
            self.engine.advance(target, laid, reasons, self._undelivered)
        self._delivered = list(self._undelivered)
        self._outcomes, self._changes = self._results(self._delivered)
        return list(self._outcomes)

    def _start(self, clock: Clock | None) -> None:
        """The first date says when step 0 begins, which rules that go by the calendar need."""
        if clock and isinstance(clock.length, timedelta):
            self.go_on_under(self.compiled.on_timeline(clock.length, clock.origin))
        self.narrator = replace(self.narrator, clock=clock)

    def _tabulate(self, turns: list[list[Any]], entry: Entry | None = None) -> StepInput:
        laid = self.engine.inputs.tabulate_turns(turns)
        if entry:
            laid.doubts += entry.doubts
            laid.present = list(entry.agents)
        return laid

    def what_if(
        self, events: Iterable[TermLike] = (), *, at: Any = None, turns: Turns | None = None
    ) -> list[Outcome]:
        """Try out a step, and change nothing.

        Args:
            events: As for `step`.
            at: As for `step`.
            turns: As for `step`.

        Returns:
            The outcomes that `step` would give, with their reasons.

        Raises:
            NormasError: As for `step`, or the gap before `at` has too many busy steps.
        """
        with self._lock:
            listed = as_turns(events, turns)
            target, clock = self._target(at)
            if clock != self.clock:  # a first date would start the clock
                with self.fork() as fork:
                    fork.explains = True
                    return fork.step(turns=listed, at=at)
            laid = self._tabulate(listed)
            if laid.doubts or self.uncertain:
                explaining = replace(self._as_uncertain(), explains=True)
                return self._results([explaining.advance(target, listed, laid.doubts)])[0]
            return self._read(self.engine.imagine(target, laid))[0]

    def fork(self) -> Self:
        """A monitor with the same rules and state, which goes its own way from here.

        The engine copies its tables as they stand, so no rule is read or evaluated again.

        Returns:
            The copy.

        Raises:
            NormasError: The monitor is closed.

        Examples:
            >>> import normas
            >>> monitor = normas.load("loans").monitor()
            >>> monitor.step(["borrow(ann)"], at=1)
            []
            >>> monitor.fork().step(at=20)
            [<step 15: violated return_in_time give_back(ann)>]
            >>> monitor.next_step
            2
        """
        with self._lock:
            fork = type(self)(self.engine.fork(), self.explains, self.seed, self.clock)
            fork.uncertain = self.uncertain and self.uncertain.on(fork.engine)
            fork.memory = self.memory
            fork.remember_call(self._undelivered or self._delivered, self._entry)
            return fork

    def remember_call(self, runs: list["Reply | UncertainTimeline"], entry: Entry | None) -> None:
        """Take over another monitor's last call, so that `why` and `changes` answer as it does."""
        self._delivered, self._entry = runs, entry
        self._outcomes, self._changes = self._results(runs)

    def _target(self, at: Any) -> tuple[int, Clock | None]:
        """The step that is meant, and the clock as it would be after it."""
        clock = self.clock
        is_time = at is not None and not hasattr(at, "__index__")
        if clock and (is_time or (at is not None and isinstance(clock.length, float))):
            if (target := clock.step_at(at)) < self.next_step:
                raise NormasError(
                    f"{at} falls in a step that has been run, or before it; give the events of one "
                    "step together, as turns, or make the step shorter"
                )
            clock, at = clock.started(at), target
        try:
            target = self.next_step if at is None else operator.index(at)
        except TypeError:
            raise NormasError(
                f"a step is a whole number, not {at!r}; for dates or fractions, say what a step is "
                "worth, as in norms.monitor(step='day') or norms.monitor(step=0.1)"
            ) from None
        if not self.next_step <= target < STEP_LIMIT:
            raise NormasError(
                f"step {target} cannot be run: the steps left go from {self.next_step} to 2**63"
            )
        return target, clock

    def _results(
        self, runs: list["Reply | UncertainTimeline"]
    ) -> tuple[list[Outcome], list[Shown]]:
        outcomes: list[Outcome] = []
        changes: list[Shown] = []
        for each in runs:
            if isinstance(each, Reply):
                some, changed = self._read(each.result() if each.succeeded else [])
            else:
                some, changed = each.outcomes, each.changes
                for outcome in some:
                    outcome.batch.narrator = self.narrator
            outcomes += some
            changes += changed
        return outcomes, changes

    def _read(self, reports: list[Term]) -> tuple[list[Outcome], list[Shown]]:
        return read_reports(reports, self.narrator, partial(_reasons, weakref.ref(self.engine)))

    def duties(self, agent: Any = None) -> list[Duty]:
        """List the open duties. After unknowns, that is all that may be open.

        Args:
            agent: Take only this agent's.

        Returns:
            The duties, each with its deadline.
        """
        with self._lock:
            self.engine.check_open()
            if self._duties is None:
                self._duties = by_agent(self._current.open_duties())
            return list(self._duties.get(None if agent is None else checked_argument(agent), []))

    def query(self, goal: TermLike) -> list[dict[str, Any]]:
        """Solve a condition in the last step. After unknowns, only sure solutions count.

        Args:
            goal: Prolog text, or a tuple. Text is code, so put names from users in a tuple.

        Returns:
            For each solution, the values of the goal's variables by their names.

        Raises:
            NormasError: The goal is no condition of the rule language.
        """
        (text,) = goal_texts([goal], self.compiled.vocabulary)
        with self._lock:
            solutions = self._current.solutions(text)
        return [{name: value for _, name, value in solution} for solution in solutions]

    def why(self, norm: str, agent: Any) -> Explanation:
        """Explain why an agent did, or did not, violate a norm in the last step.

        Args:
            norm: The norm's id.
            agent: The agent's name.

        Returns:
            An explanation, which prints as plain sentences.

        Raises:
            NormasError: The rule set has no such norm.
        """
        with self._lock:
            norm, agent = self.compiled.vocabulary.check_norm(norm), checked_argument(agent)
            step = self.next_step - 1
            outcomes = self._outcomes + self._results(self._undelivered)[0]
            latest = [each for each in outcomes if each.step == step]
            why_not = partial(self._current.why_not, norm, agent)
            return Explanation.of(
                self.narrator, norm, agent, latest, why_not, step if step >= 0 else None
            )

    def add_norms(self, text: str) -> None:
        """Add rules from the next step on. The `Norms` that made the monitor stays as it is.

        Args:
            text: Written as in a rule file.

        Raises:
            RuleFileError: The rules are refused. Nothing has changed then.
        """
        if self.legislature:
            return self.legislature(text)
        with self._lock:
            sources = self.compiled.sources
            compiled = CompiledRules(
                text_sources(text, f"<added in step {self.next_step}>", sources)
            )
            _check_timing(compiled.timing, is_dated=self.clock is not None)
            self.go_on_under(compiled)

    def go_on_under(self, rules: CompiledRules, changes: Sequence[Term] = ()) -> None:
        """Take other rules and keep the state. `timeline/revision.pl` lists the changes."""
        with self._lock:
            if changes and self.uncertain:
                raise NormasError("the norms cannot be changed while a step's input is unknown")
            has_fewer_norms = not self.compiled.norms.keys() <= rules.norms.keys()
            self._go_on_with(self.engine.revised(rules, changes))
            if has_fewer_norms:  # the last call's reports cannot be read under these rules
                self._delivered = []
            self.uncertain = self.uncertain and self.uncertain.on(self.engine)

    def snapshot(self) -> str:
        """Save the rules and the whole state.

        Returns:
            JSON text for `Monitor.restore`.
        """
        from normas.norms.snapshot import Snapshot

        with self._lock:
            self.engine.check_open()
            items = self.uncertain.state.items if self.uncertain else self.engine.state()
            saved = Snapshot(
                rules=list(self.compiled.sources),
                show=self.engine.show,
                explain=self.explains,
                last_step=self.next_step - 1,
                state=item_texts(items),
                seed=self.seed,
                memory=self.memory,
                clock=self.clock,
            )
            if self.uncertain:
                from normas.norms.uncertainty.stored import store

                saved.unknowns, saved.uncertain = store(self.uncertain.state)
            return saved.to_json()

    @classmethod
    def restore(cls, snapshot: str | bytes | Mapping[str, Any]) -> Self:
        """Bring a saved monitor back.

        Args:
            snapshot: What `snapshot` gave, as text or as parsed JSON.

        Returns:
            A new monitor, which goes on exactly as the saved one would have.

        Raises:
            NormasError: The snapshot is damaged, or comes from a later release.
        """
        from normas.norms.snapshot import read_snapshot

        saved = read_snapshot(snapshot)
        for source in saved.rules:
            check_nesting(source.text, source.name)
        rules = CompiledRules(saved.rules)
        texts = [text for text in goal_texts(saved.state) if text not in saved.uncertain]
        # An item repeats if an earlier release saved it under two spellings of a name or a number.
        items = dict.fromkeys(rules.read_state(texts))
        engine = EngineMonitor.restored(rules, saved.last_step, items, goal_texts(saved.show))
        monitor = cls(engine, saved.explain, saved.seed, saved.clock)
        monitor.memory = saved.memory
        if saved.uncertain:
            from normas.norms.uncertainty.stored import restore
            from normas.norms.uncertainty.timeline import UncertainTimeline

            state = restore(saved, rules)
            monitor.uncertain = UncertainTimeline(engine, state, saved.explain, saved.seed)
        return monitor

    def close(self) -> None:
        """Free the monitor's memory. Dropping the monitor does the same."""
        with self._lock:
            self.engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).restore, (self.snapshot(),)


def open_monitor(
    compiled: CompiledRules,
    show: Sequence[TermLike],
    explain: bool,
    seed: int = 0,
    clock: Clock | None = None,
) -> Monitor:
    """A monitor that stands before step 0."""
    _check_timing(compiled.timing, is_dated=bool(clock and isinstance(clock.length, timedelta)))
    if not isinstance(seed, numbers.Integral):
        raise NormasError(f"a seed is a whole number, not {seed!r:.40}")
    goals = goal_texts(show, compiled.vocabulary)
    return Monitor(EngineMonitor.open(compiled, goals), explain, int(seed), clock)


def monitor_with(
    rules: CompiledRules, last_step: int, items: Iterable[Term], explain: bool = True
) -> Monitor:
    """A monitor that has some state after a step."""
    return Monitor(EngineMonitor.restored(rules, last_step, items), explain)


def _check_timing(timing: Timing, is_dated: bool) -> None:
    if timing.by_calendar and not (timing.origin or is_dated):
        raise NormasError(
            f"{timing.by_calendar}: this rule goes by the calendar, so it needs dates; give them, "
            'or the date of step 0 in the rule file, as :- calendar("2024-01-01").'
        )
    counts_days = timing.origin and timing.finest == DAY
    if timing.has_unit and not (timing.step or counts_days):
        raise NormasError(
            f"{timing.has_unit}: this rule has a unit of time, so it needs to know what a step is "
            "worth; give dates, or --step day, or write :- step(day). in the rule file"
        )


def _reasons(owner: "weakref.ref[EngineMonitor]", step: int, table: int) -> Any:
    engine = owner()
    return engine.reasons(step, table) if engine and engine.is_open else None
