"""Follow a rule set through time."""

import numbers
import operator
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from normas.errors import NormasError
from normas.norms.clock import DAY, Clock
from normas.norms.compiled import CompiledRules, Timing, goal_texts
from normas.norms.duties import Duty as Duty
from normas.norms.duties import by_agent
from normas.norms.entries import Background, Entry, EntryReader, Memory, OpenDuty
from normas.norms.inputs import StepInput, Tabulator, as_turns
from normas.norms.judgement import Shown
from normas.norms.outcome import Explanation, Outcome
from normas.norms.reasons import Narrator
from normas.norms.reports import effects_in, read_reports
from normas.norms.sources import check_nesting, text_sources
from normas.norms.vocabulary import TermLike, as_list, as_term, checked_argument
from normas.prolog.bridge import Reply, post
from normas.prolog.terms import Term
from normas.prolog.wire import compound

if TYPE_CHECKING:  # these bring numpy, which a monitor without unknowns can do without
    from normas.norms.uncertainty.timeline import Timeline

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
        self, compiled: CompiledRules, handle: str, show: list[str], explain: bool, seed: int = 0
    ) -> None:
        self._lock = threading.RLock()
        self._show = show
        self._explain = explain
        self._seed = seed
        self._clock: Clock | None = None
        # A step of many turns is far quicker if nobody will ask for the reasons of early ones.
        self._has_reasons = True
        self._effects: list[tuple[int, Term]] = []
        self._memory = Memory()
        self._entry: Entry | None = None
        # While this is set it holds the state, and the engine's monitor stands still.
        self._uncertain: Timeline | None = None
        self._delivered: list[Reply | Timeline] = []
        self._outcomes: list[Outcome] = []
        self._changes: list[Shown] = []
        self._undelivered: list[Reply | Timeline] = []
        self._attach(compiled, handle)

    def _attach(self, compiled: CompiledRules, handle: str) -> None:
        self._compiled, self._handle = compiled, handle
        self._narrator = Narrator(compiled, clock=self._clock)
        self._release = weakref.finalize(self, post, "close", handle)
        self._release.atexit = False
        self._last: int | None = None
        self._duties: dict[Any, list[Duty]] | None = None
        # Through a proxy, so that no cycle keeps a dropped monitor alive.
        self._inputs = Tabulator(compiled.vocabulary, partial(Monitor._call, weakref.proxy(self)))

    def _call(
        self, operation: str, *arguments: Any, packed: str = "", reply: Reply | None = None
    ) -> Any:
        with self._lock:
            self._check_open()
            return self._compiled.call(
                operation, self._handle, *arguments, packed=packed, reply=reply
            )

    def _surely(self, operation: str) -> Any:
        """As `_call`, on the part of the state that every completion has."""
        if not self._uncertain:
            return self._call(operation)
        state, compiled = self._uncertain.state, self._compiled
        items = [item for item in state.items if item not in state.uncertain]
        handle = compiled.call("restore", compiled.handle, self._show, state.last_step, items)
        with Monitor(compiled, handle, self._show, self._explain) as sure:
            return sure._call(operation)

    def _set_clock(self, clock: Clock | None) -> None:
        self._clock, self._narrator = clock, replace(self._narrator, clock=clock)

    def _start_clock(self, clock: Clock) -> None:
        """The first date says when step 0 begins, which rules that go by the calendar need."""
        if clock != self._clock and isinstance(clock.length, timedelta):
            self._go_on_under(self._compiled.on_timeline(clock.length, clock.origin))
        self._set_clock(clock)

    def _check_open(self) -> None:
        if not self._release.alive:
            raise NormasError("the monitor is closed")

    def _timeline(self) -> "Timeline":
        """The state, in the form that can hold unknowns."""
        from normas.norms.uncertainty.stretch import Engine
        from normas.norms.uncertainty.timeline import Timeline

        self._check_open()
        engine = Engine(self._compiled, self._handle, self._show, self._explain)
        return self._uncertain or Timeline.certain(
            engine, self.next_step - 1, self._call("snapshot")
        )

    @property
    def next_step(self) -> int:
        """The step that `step` runs next. It starts at 0."""
        with self._lock:
            if self._uncertain:
                return self._uncertain.state.last_step + 1
            if self._last is None:
                self._last = int(self._call("last_step"))
            return self._last + 1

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
            outcomes = self._run(as_turns(events, turns), self._target(at))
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
        return self._read_turns([(scenes, as_list(events))], perceiver, at)

    def _read_turns(
        self, turns: Sequence[tuple[list[Any], list[Any]]], perceiver: EntryReader, at: Any
    ) -> list[Outcome]:
        """Run a step whose turns each have some scenes and some events."""
        with self._lock:
            target, memory = self._target(at), self._memory
            for _, known in turns:  # a bad event is refused before the model is asked
                self._inputs.tabulate(known)
            entries: list[Entry] = []
            for scenes, known in turns:
                background = Background(target, memory)
                if scenes:
                    background = self._background(background, entries)
                terms = list(map(as_term, known))
                entry, memory = perceiver.read_entry(self._compiled, scenes, terms, background)
                entries.append(entry)
            whole = Entry.of_turns(entries)
            outcomes = self._run([list(each.events) for each in entries], target, whole)
            self._entry, self._memory, self._undelivered = whole, memory, []
            return outcomes

    def _background(self, bare: Background, earlier: Sequence[Entry]) -> Background:
        """The gap and the step's earlier turns are run here, and again when it counts."""
        stages = [self._timeline().before(bare.step)]
        if earlier:
            turns = [list(each.events) for each in earlier]
            doubts = self._tabulate(turns, Entry.of_turns(earlier)).doubts
            stages.append(stages[0].advance(bare.step, turns, doubts, self._seed))
        duties = [
            OpenDuty(norm, content[1], content, opened)
            for stage in stages
            for (norm, content, opened, *_), _ in stage.meanings("open")
        ]
        return replace(
            bare,
            show=self._show,
            agents=[agent for (agent,), _ in stages[-1].meanings("agent")],
            facts=stages[-1].facts(),
            duties=list(dict.fromkeys(duties)) if earlier else duties,
        )

    def _run(
        self, turns: list[list[Any]], target: int, entry: Entry | None = None
    ) -> list[Outcome]:
        laid = self._tabulate(turns, entry)
        if laid.doubts or (self._uncertain and self._uncertain.state.uncertain):
            agents = entry.agents if entry else ()
            after = self._timeline().advance(target, turns, laid.doubts, self._seed, agents)
            undelivered = [*self._undelivered, after]
            self._uncertain, self._duties, self._undelivered = after, None, undelivered
        elif self._uncertain:
            self._leave_uncertainty(self._uncertain)
            laid = self._tabulate(turns, entry)
        while self.next_step <= target:
            # If the wait is interrupted, only the engine knows where it stands.
            self._last = self._duties = None
            self._undelivered.append(reply := Reply())
            arguments = target, *laid.arguments, self._explain if self._has_reasons else "never"
            reports = self._call("advance", *arguments, packed=laid.codes, reply=reply)
            self._last = reports[-1][1]
        self._inputs.confirm()
        self._delivered = list(self._undelivered)
        self._outcomes, self._changes = self._results(self._undelivered)
        if self._show and self._explain:
            replies = (r for r in self._undelivered if isinstance(r, Reply) and r.succeeded)
            self._effects = [each for reply in replies for each in effects_in(reply.result())]
        return list(self._outcomes)

    def _tabulate(self, turns: list[list[Any]], entry: Entry | None = None) -> StepInput:
        laid = self._inputs.tabulate_turns(turns)
        if entry:
            laid.doubts += entry.doubts
            laid.present = list(entry.agents)
        return laid

    def _leave_uncertainty(self, timeline: "Timeline") -> None:
        """All completions have come to one state, so one monitor of the engine will do again."""
        self._check_open()
        state, compiled, release = timeline.state, self._compiled, self._release
        items = list(state.items)
        handle = compiled.call("restore", compiled.handle, self._show, state.last_step, items)
        self._attach(compiled, handle)
        self._uncertain = None
        release()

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
            if self._clock and self._clock.origin is None:  # a first date would start the clock
                with self.fork() as fork:
                    fork._explain = True
                    return fork.step(turns=listed, at=at)
            target, laid = self._target(at), self._tabulate(listed)
            if laid.doubts or self._uncertain:
                timeline = self._timeline()
                explained = replace(timeline, engine=replace(timeline.engine, explain=True))
                return explained.advance(target, listed, laid.doubts, self._seed).outcomes
            reports = self._call("imagine", target, *laid.arguments, packed=laid.codes)
            return self._read(reports)[0]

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
            handle = self._call("fork")
            fork = type(self)(self._compiled, handle, self._show, self._explain, self._seed)
            fork._set_clock(self._clock)
            fork._memory, fork._entry, fork._last = self._memory, self._entry, self._last
            if timeline := self._uncertain:
                engine = replace(timeline.engine, handle=handle)
                stretch = timeline.stretch and replace(timeline.stretch, engine=engine)
                fork._uncertain = replace(timeline, engine=engine, stretch=stretch)
            fork._delivered = self._undelivered or self._delivered
            fork._outcomes, fork._changes = fork._results(fork._delivered)
            return fork

    def _target(self, at: Any) -> int:
        clock = self._clock
        if (
            clock
            and at is not None
            and (isinstance(clock.length, float) or not hasattr(at, "__index__"))
        ):
            if (target := clock.step_at(at)) < self.next_step:
                raise NormasError(
                    f"{at} falls in a step that has been run, or before it; give the events of one "
                    "step together, as turns, or make the step shorter"
                )
            self._start_clock(clock.started(at))
            at = target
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
        return target

    def _results(self, runs: list["Reply | Timeline"]) -> tuple[list[Outcome], list[Shown]]:
        outcomes: list[Outcome] = []
        changes: list[Shown] = []
        for each in runs:
            if isinstance(each, Reply):
                some, changed = self._read(each.result() if each.succeeded else [])
            else:
                some, changed = each.outcomes, each.changes
                for outcome in some if self._clock else ():
                    outcome._batch.narrator = self._narrator
            outcomes += some
            changes += changed
        return outcomes, changes

    def _read(self, reports: list[Term]) -> tuple[list[Outcome], list[Shown]]:
        return read_reports(reports, self._narrator, partial(_fetch_reasons, weakref.ref(self)))

    def duties(self, agent: Any = None) -> list[Duty]:
        """List the open duties. After unknowns, that is all that may be open.

        Args:
            agent: Take only this agent's.

        Returns:
            The duties, each with its deadline.
        """
        with self._lock:
            if self._duties is None or not self._release.alive:
                self._duties = by_agent(self._open_duties())
            return list(self._duties.get(None if agent is None else checked_argument(agent), []))

    def _open_duties(self) -> list[tuple[tuple[Any, ...], float | None]]:
        if not self._uncertain:
            return [(duty[1:], 1.0) for duty in self._call("duties")]
        duties = [(duty, where.probability) for duty, where in self._timeline().meanings("open")]
        return sorted(duties, key=lambda pair: (pair[0][0], str(pair[0][1]), pair[0][2]))

    def query(self, goal: TermLike) -> list[dict[str, Any]]:
        """Solve a condition in the last step. After unknowns, only sure solutions count.

        Args:
            goal: Prolog text, or a tuple. Text is code, so put names from users in a tuple.

        Returns:
            For each solution, the values of the goal's variables by their names.

        Raises:
            NormasError: The goal is no condition of the rule language.
        """
        (text,) = goal_texts([goal], self._compiled.vocabulary)
        with self._lock:
            if self._uncertain:
                solutions = self._timeline().last_stretch.solutions(text)
            else:
                solutions = self._call("query", text)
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
            norm, agent = self._compiled.vocabulary.check_norm(norm), checked_argument(agent)
            step = self.next_step - 1
            outcomes = self._outcomes + self._results(self._undelivered)[0]
            latest = [each for each in outcomes if each.step == step]
            why_not = partial(self._call, "why_not_now", norm, agent)
            if self._uncertain:
                why_not = partial(self._timeline().last_stretch.why_not, norm, agent)
            return Explanation.of(
                self._narrator, norm, agent, latest, why_not, step if step >= 0 else None
            )

    def add_norms(self, text: str) -> None:
        """Add rules from the next step on. The `Norms` that made the monitor stays as it is.

        Args:
            text: Written as in a rule file.

        Raises:
            RuleFileError: The rules are refused. Nothing has changed then.
        """
        with self._lock:
            sources = self._compiled.sources
            compiled = CompiledRules(
                text_sources(text, f"<added in step {self.next_step}>", sources)
            )
            _check_timing(compiled.timing, is_dated=self._clock is not None)
            self._go_on_under(compiled)

    def _go_on_under(self, compiled: CompiledRules, changes: Sequence[Term] = ()) -> None:
        """Take other rules and keep the state. `timeline/revision.pl` lists the changes."""
        with self._lock:
            if changes and self._uncertain:
                raise NormasError("the norms cannot be changed while a step's input is unknown")
            handle = self._call("revise", compiled.handle, self._show, [*map(compound, changes)])
            self._release()
            self._attach(compiled, handle)
            if self._uncertain:
                engine = replace(self._uncertain.engine, compiled=compiled, handle=handle)
                self._uncertain = replace(self._uncertain, engine=engine, stretch=None)

    def snapshot(self) -> str:
        """Save the rules and the whole state.

        Returns:
            JSON text for `Monitor.restore`.
        """
        from normas.norms.snapshot import Snapshot

        with self._lock:
            saved = Snapshot(
                rules=list(self._compiled.sources),
                show=self._show,
                explain=self._explain,
                last_step=self.next_step - 1,
                state=[*self._timeline().state.items]
                if self._uncertain
                else self._call("snapshot"),
                seed=self._seed,
                memory=self._memory,
                clock=self._clock,
            )
            if self._uncertain:
                from normas.norms.uncertainty.stored import store

                saved.unknowns, saved.uncertain = store(self._uncertain.state)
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
        compiled, show = CompiledRules(saved.rules), goal_texts(saved.show)
        # An item repeats if an earlier release saved it under two spellings of one name.
        state = list(dict.fromkeys(goal_texts(saved.state)))
        certain = [item for item in state if item not in saved.uncertain]
        handle = compiled.call("restore", compiled.handle, show, saved.last_step, certain)
        monitor = cls(compiled, handle, show, saved.explain, saved.seed)
        monitor._memory = saved.memory
        monitor._set_clock(saved.clock)
        if saved.uncertain:
            from normas.norms.uncertainty.stored import restore

            monitor._uncertain = replace(monitor._timeline(), state=restore(saved))
        return monitor

    def close(self) -> None:
        """Free the monitor's memory. Dropping the monitor does the same."""
        with self._lock:
            self._release()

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
    handle = compiled.call("open", compiled.handle, goals)
    monitor = Monitor(compiled, handle, goals, explain, int(seed))
    monitor._set_clock(clock)
    return monitor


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


def _fetch_reasons(owner: "weakref.ref[Monitor]", step: int, index: int) -> Any:
    monitor = owner()
    if monitor is None:
        return None
    with monitor._lock:
        return monitor._call("reasons", step, index) if monitor._release.alive else None
