"""Follow a rule set through time."""

import operator
import threading
import weakref
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Any, Self

from normas.errors import NormasError
from normas.norms.compiled import CompiledRules, goal_texts
from normas.norms.inputs import Tabulator
from normas.norms.judgement import Shown
from normas.norms.outcome import Batch, Explanation, Outcome
from normas.norms.reasons import Narrator
from normas.norms.sources import check_nesting, text_sources
from normas.norms.vocabulary import TermLike, checked_argument
from normas.prolog.bridge import Reply, post
from normas.prolog.terms import Term

STEP_LIMIT = 2**63


@dataclass(frozen=True)
class Duty:
    """An open duty. `deadline` is its last step, or None if no step is set."""

    norm: str
    agent: Any
    content: Term
    opened: int
    deadline: int | None


class Monitor:
    """A timeline under a rule set. Get one from `Norms.monitor` or `Monitor.restore`.

    A monitor shares no state with any other, and may be used from any thread.
    """

    def __init__(
        self, compiled: CompiledRules, handle: str, show: list[str], explain: bool
    ) -> None:
        self._lock = threading.RLock()
        self._show = show
        self._explain = explain
        self._outcomes: list[Outcome] = []
        self._changes: list[Shown] = []
        self._undelivered: list[Reply] = []
        self._attach(compiled, handle)

    def _attach(self, compiled: CompiledRules, handle: str) -> None:
        self._compiled, self._handle, self._narrator = compiled, handle, Narrator(compiled)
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
            if not self._release.alive:
                raise NormasError("the monitor is closed")
            return self._compiled.call(
                operation, self._handle, *arguments, packed=packed, reply=reply
            )

    @property
    def next_step(self) -> int:
        """The step that `step` runs next. It starts at 0."""
        with self._lock:
            if self._last is None:
                self._last = int(self._call("last_step"))
            return self._last + 1

    @property
    def changes(self) -> list[Shown]:
        """How the goals to show changed during the last call of `step`."""
        return list(self._changes)

    def step(self, events: Iterable[TermLike] = (), *, at: int | None = None) -> list[Outcome]:
        """Run one step, and return its outcomes. After an error nothing has changed.

        After Ctrl-C the step has run whole or not at all, and `next_step` says which.
        If it ran, its outcomes come with the next call.

        Args:
            events: Actions and other events, `("start", fact)` and `("stop", fact)`.
                Each is a tuple such as `("pay", "ann", "tea")`, or text such as `"pay(ann, tea)"`.
            at: The step to run. The empty steps before it run first, and give their outcomes too.
        """
        with self._lock:
            target = self._target(at)
            laid = self._inputs.tabulate(events)
            while self.next_step <= target:
                # If the wait is interrupted, only the engine knows where it stands.
                self._last = self._duties = None
                self._undelivered.append(reply := Reply())
                arguments = target, laid.tables, laid.newcomers, self._explain
                reports = self._call("advance", *arguments, packed=laid.codes, reply=reply)
                self._last = reports[-1][1]
            self._inputs.confirm()
            self._outcomes, self._changes = self._read(self._undelivered_reports())
            outcomes = list(self._outcomes)
            self._undelivered = []  # last of all, since Ctrl-C may come at any line above
            return outcomes

    def what_if(self, events: Iterable[TermLike], *, at: int | None = None) -> list[Outcome]:
        """Return what `step` would, and change nothing."""
        with self._lock:
            target = self._target(at)
            laid = self._inputs.tabulate(events)
            reports = self._call("imagine", target, laid.tables, laid.newcomers, packed=laid.codes)
            return self._read(reports)[0]

    def _target(self, at: int | None) -> int:
        try:
            target = self.next_step if at is None else operator.index(at)
        except TypeError:
            raise NormasError(f"a step is a whole number, not {at!r}") from None
        if not self.next_step <= target < STEP_LIMIT:
            raise NormasError(
                f"step {target} cannot be run: the steps left go from {self.next_step} to 2**63"
            )
        return target

    def _undelivered_reports(self) -> list[Term]:
        """Of the steps that have run, and whose outcomes no call of `step` has returned."""
        return [report for each in self._undelivered if each.succeeded for report in each.result()]

    def _read(self, reports: list[Term]) -> tuple[list[Outcome], list[Shown]]:
        outcomes: list[Outcome] = []
        changes: list[Shown] = []
        for _, step, tables, shown in reports:
            for index, (_, norm, kind, terms, name, columns, reasons) in enumerate(tables):
                batch = Batch(
                    self._narrator, step, kind, norm, name, columns, tuple(terms), reasons
                )
                batch.fetch = partial(_fetch_reasons, weakref.ref(self), step, index)
                outcomes += map(Outcome, repeat(batch), range(len(columns[0])))
            changes += (Shown.from_engine(goal, holds, step=step) for _, goal, holds in shown)
        return outcomes, changes

    def duties(self, agent: Any = None) -> list[Duty]:
        """The open duties of one agent, or of everyone."""
        with self._lock:
            if self._duties is None or not self._release.alive:
                by_agent: dict[Any, list[Duty]] = {None: []}
                for _, norm, content, opened, last in self._call("duties"):
                    duty = Duty(norm, content[1], content, opened, None if last == "inf" else last)
                    by_agent[None].append(duty)
                    by_agent.setdefault(duty.agent, []).append(duty)
                self._duties = by_agent
            return list(self._duties.get(None if agent is None else checked_argument(agent), []))

    def query(self, goal: TermLike) -> list[dict[str, Any]]:
        """The solutions of a condition in the last step, each mapping variables to values."""
        solutions = self._call("query", *goal_texts([goal], self._compiled.vocabulary))
        return [{name: value for _, name, value in solution} for solution in solutions]

    def why(self, norm: str, agent: Any) -> Explanation:
        """Explain why the agent did, or did not, violate the norm in the last step."""
        with self._lock:
            norm, agent = self._compiled.vocabulary.check_norm(norm), checked_argument(agent)
            step = self.next_step - 1
            outcomes = self._outcomes + self._read(self._undelivered_reports())[0]
            latest = [each for each in outcomes if each.step == step]
            why_not = partial(self._call, "why_not_now", norm, agent)
            return Explanation.of(
                self._narrator, norm, agent, latest, why_not, step if step >= 0 else None
            )

    def add_norms(self, text: str) -> None:
        """Add rules, written as in a rule file. They hold from the next step.

        If they are refused, nothing changes. The `Norms` that made this monitor never does.
        """
        with self._lock:
            sources = self._compiled.sources
            compiled = CompiledRules(
                text_sources(text, f"<added in step {self.next_step}>", sources)
            )
            handle = self._call("migrate", compiled.handle, self._show)
            self._release()
            self._attach(compiled, handle)

    def snapshot(self) -> str:
        """The rules and the whole state, as JSON text for `Monitor.restore`."""
        from normas.norms.snapshot import Snapshot

        with self._lock:
            return Snapshot(
                rules=list(self._compiled.sources),
                show=self._show,
                explain=self._explain,
                last_step=self.next_step - 1,
                state=self._call("snapshot"),
            ).model_dump_json(indent=1)

    @classmethod
    def restore(cls, snapshot: str | bytes | Mapping[str, Any]) -> Self:
        """A new monitor that goes on exactly as the one behind `snapshot` would have."""
        from normas.norms.snapshot import read_snapshot

        saved = read_snapshot(snapshot)
        for source in saved.rules:
            check_nesting(source.text, source.name)
        compiled, show = CompiledRules(saved.rules), goal_texts(saved.show)
        # An item repeats if an earlier release saved it under two spellings of one name.
        state = list(dict.fromkeys(goal_texts(saved.state)))
        handle = compiled.call("restore", compiled.handle, show, saved.last_step, state)
        return cls(compiled, handle, show, saved.explain)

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


def open_monitor(compiled: CompiledRules, show: Sequence[TermLike], explain: bool) -> Monitor:
    """A monitor that stands before step 0."""
    goals = goal_texts(show, compiled.vocabulary)
    return Monitor(compiled, compiled.call("open", compiled.handle, goals), goals, explain)


def _fetch_reasons(owner: "weakref.ref[Monitor]", step: int, index: int) -> Any:
    monitor = owner()
    if monitor is None:
        return None
    with monitor._lock:
        return monitor._call("reasons", step, index) if monitor._release.alive else None
