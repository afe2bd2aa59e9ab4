"""Take a log's steps on a monitor, and close it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from normas.errors import NormasError, RuleError
from normas.logs.reading import Log, LogStep
from normas.logs.turns import cases_are_apart, may_share_turns, shared_turns
from normas.norms.engine.inputs import Tabulator
from normas.norms.judgement import Shown
from normas.norms.monitor import Monitor, open_monitor
from normas.norms.outcome import Batch, Outcome
from normas.prolog.terms import Term, term_text

if TYPE_CHECKING:
    from normas.language_models.scenes import Scene
    from normas.logs.gaps import Gaps
    from normas.perception.perceiver import Perceiver
    from normas.timelines.trace import TraceJudge

ENDINGS = ("pending", "violated")

# A duty that was missed: its norm, its content, its sanctions as text, and the step.
Missed = tuple[str, Term, str, int]


class BadRow(NormasError):
    """A row is no event of the rules."""


class Follower:
    """Gives a monitor the rows of each step: as one set, or as turns if they have an order.

    Args:
        perceiver: Reads the rows that are stories or pictures.
        reasons: Whether anyone will ask for them. A step of many turns is far quicker if not.
        lateness: Whether to note when a missed duty is done after all.

    Attributes:
        monitor: Where a log has gaps, it follows the first of the ways to fill them.
        changes: Those of the goals to show, in the last step that was taken.
    """

    def __init__(
        self,
        log: Log,
        perceiver: "Perceiver | None" = None,
        *,
        show: Sequence[str] = (),
        explain: bool = False,
        reasons: bool = False,
        lateness: bool = False,
        seed: int = 0,
    ) -> None:
        assert log.norms is not None
        self._log = log
        self._norms = log.norms
        self._perceiver = perceiver
        self._shares_turns = may_share_turns(log.norms) and not show
        self._scenes = self._checked_scenes() if log.has_scenes else {}
        self._gaps: Gaps | None = None
        if log.gaps:
            from normas.logs import gaps

            self._gaps = gaps.Gaps(log, log.norms, cases_are_apart(log.norms) and not show)
        self.monitor = open_monitor(log.norms.compiled, show, explain, seed, log.clock)
        self.monitor.has_reasons = explain or reasons
        if lateness:
            self.monitor.engine.follow_lateness()
        self._run_trace: TraceJudge | None = None
        if log.records:
            from normas.timelines import trace

            if log.is_separate and (show or reasons):
                raise NormasError(
                    f"{log.name} is of a run with a timeline for each agent, so it has no one "
                    "timeline for --show or --why; --explain gives the reasons"
                )
            self._run_trace = trace.TraceJudge(log.norms, self.monitor, log.is_separate)
        self._ways = {0: self.monitor}
        for way in range(1, self._gaps.ways if self._gaps else 1):
            self._ways[way] = self.monitor.fork()
            self._ways[way].has_reasons = explain
        self.changes: list[Shown] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for monitor in self._ways.values():
            monitor.close()

    def _checked_scenes(self) -> dict[int, "Scene"]:
        """The scenes by their rows. Every row is checked before a model is asked about any."""
        from normas.language_models.scenes import Scene
        from normas.perception.diaries.scene import check_scene

        scenes = {}
        for step in self._log.steps():
            for row, written in zip(step.rows, step.events, strict=True):
                place = self._log.place(row)
                if not isinstance(written, dict | Scene):
                    self._check_event(row, written)
                    continue
                if self._perceiver is None:
                    raise NormasError(f"{place}: a story needs a model; give a perceiver")
                scenes[row] = written if isinstance(written, Scene) else _scene_in(written, place)
                check_scene(self._perceiver.inquiry(self._norms.compiled), scenes[row])
        return scenes

    def _check_event(self, row: int, event: Any) -> None:
        try:
            Tabulator(self._norms.vocabulary, lambda *_, packed: None).tabulate([event])
        except NormasError as cause:
            raise BadRow(f"{self._log.place(row)}: {cause}") from None

    def steps(self, stops: Iterable[int] = ()) -> Iterator[tuple[LogStep, list[Outcome]]]:
        """Each step that has input or is one of the `stops`, with the outcomes up to it."""
        waiting = sorted(stops, reverse=True)
        for step in self._log.steps():
            while waiting and waiting[-1] <= step.step:
                if (stop := waiting.pop()) < step.step:
                    yield (empty := LogStep(stop, [], [])), self._take(empty)
            yield step, self._take(step)

    def has_scenes(self, step: LogStep) -> bool:
        """Whether anything was read for a step."""
        return bool(self._scenes) and not self._scenes.keys().isdisjoint(step.rows)

    def _take(self, step: LogStep) -> list[Outcome]:
        if self._gaps is None:
            outcomes = self._run(self.monitor, step)
            self.changes = self.monitor.changes
            return outcomes
        found = {}
        for way, monitor in list(self._ways.items()):
            try:
                found[way] = self._run(monitor, self._gaps.filled(step, way))
            except RuleError:
                if not way:
                    raise
                self._ways.pop(way).close()  # no rule could have been meant for such a value
        self.changes = self._gaps.agreed_changes([each.changes for each in self._ways.values()])
        return self._gaps.agreed(found)

    def _run(self, monitor: Monitor, step: LogStep) -> list[Outcome]:
        events = step.events
        try:
            if self._scenes:
                return self._read(step)
            if self._run_trace:
                records = list(map(self._log.records.get, step.rows))
                outcomes = self._run_trace.take(step.step, events, records)
                self._norms = self._log.norms = self._run_trace.norms
                return outcomes
            if not self._log.has_turns or len(events) < 2:
                return monitor.step(events, at=step.step)
            if self._shares_turns:
                return monitor.step(
                    turns=shared_turns(self._norms.vocabulary, events), at=step.step
                )
            return monitor.step(turns=[[event] for event in events], at=step.step)
        except RuleError as error:
            when = monitor.narrator.during(step.step).removeprefix("in ")
            place = self._log.place(step.rows[0]) if step.rows else self._log.name
            raise RuleError(f"{place}: by {when}: {error}") from None
        except NormasError as error:
            # Input is checked in bulk, so the row at fault is found by trying them one by one.
            for row, event in zip(step.rows, events, strict=True):
                if row not in self._scenes:
                    self._check_event(row, event)
            raise BadRow(f"{self._log.name}: step {step.step}: {error}") from None

    def _read(self, step: LogStep) -> list[Outcome]:
        """A diary's events are read too, so that their people are those of the stories."""
        assert self._perceiver is not None
        turns: list[tuple[list[Any], list[Any]]] = []
        for row, event in zip(step.rows, step.events, strict=True):
            if self._log.has_turns or not turns:
                turns.append(([], []))
            scenes, events = turns[-1]
            if row in self._scenes:
                scenes.append(self._scenes[row])
            else:
                events.append(event)
        return self.monitor.read_turns(turns or [([], [])], self._perceiver, step.step)

    def at_the_end(self, end: str | None) -> list[Outcome]:
        """An outcome in the last step for each open duty: `pending`, or the breach it would be."""
        if end is None:
            return []
        if self._log.is_separate:
            return [each for monitor in self._own_monitors() for each in _left_open(monitor, end)]
        found = {way: _left_open(monitor, end) for way, monitor in self._ways.items()}
        return self._gaps.agreed(found) if self._gaps else found[0]

    def open_duties(self) -> list[tuple[str, Any, bool]]:
        """The norm and the agent of each duty that may be open, and whether it surely is."""
        if self._gaps:
            return self._gaps.agreed_duties({w: m.duties() for w, m in self._ways.items()})
        monitors = self._own_monitors() if self._log.is_separate else [self.monitor]
        duties = (duty for monitor in monitors for duty in monitor.duties())
        return [(each.norm, each.agent, each.probability == 1) for each in duties]

    def _own_monitors(self) -> Iterator[Monitor]:
        """Those of a run with separate timelines."""
        apart = self._run_trace.apart if self._run_trace else None
        assert apart is not None
        return (apart.monitor_of(name, self.monitor.next_step) for name in apart.names)

    @property
    def people(self) -> Sequence[Any]:
        """Everyone whom a diary's scenes have shown."""
        return self.monitor.memory.people

    def met_late(self) -> dict[Missed, list[int]]:
        """For each duty that was missed and surely done later, the step in which it was."""
        found = {way: _met_late(monitor) for way, monitor in self._ways.items()}
        return self._gaps.agreed_lateness(found) if self._gaps else found[0]


def _scene_in(cells: dict[str, Any], place: str) -> "Scene":
    from normas.perception.scene_files import scene_of

    file, _, line = place.rpartition(":")
    try:
        return scene_of(cells, Path(file), int(line))
    except NormasError as cause:
        raise NormasError(f"{place}: {cause}") from None


def check_ending(end: str | None) -> None:
    """Refuse anything but None and the `ENDINGS`."""
    if end not in (None, *ENDINGS):
        raise NormasError(f"the end is pending or violated, not {end!r:.40}")


def _met_late(monitor: Monitor) -> dict[Missed, list[int]]:
    found: dict[Missed, list[int]] = defaultdict(list)
    for _, norm, content, sanctions, missed, met in monitor.sure_part().late_duties():
        found[norm, content, term_text(sanctions), missed].append(met)
    return found


def _left_open(monitor: Monitor, end: str) -> list[Outcome]:
    if not monitor.is_certain:
        raise NormasError(
            "the log cannot be closed, since unknowns leave open which duties there are"
        )
    outcomes = []
    step = monitor.next_step - 1
    for _, norm, content, opened, deadline, breach, sanctions in monitor.sure_part().left_open():
        kind = "pending" if end == "pending" else breach
        reasons = [Term.of("opened", opened, deadline), Term.of("lacking", content), "log_ended"]
        columns = [[each] for each in content.args]
        terms = tuple(sanctions) if kind == "violated" else ()
        batch = Batch(monitor.narrator, step, kind, norm, content.name, columns, terms, [reasons])
        outcomes.append(Outcome(batch, 0))
    return outcomes
