"""Take a log's steps on a monitor, and close it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from normas.errors import NormasError, RuleError
from normas.norms.inputs import Tabulator
from normas.norms.monitor import Monitor
from normas.norms.outcome import Batch, Outcome
from normas.norms.rule_set import Norms
from normas.norms.trace import TraceStep
from normas.norms.vocabulary import Vocabulary, as_term
from normas.prolog.terms import Term

ENDINGS = ("pending", "violated")


class BadRow(NormasError):
    """A row is no event of the rules."""


class Follower:
    """Gives a monitor the rows of each step: as one set, or as turns if they have an order."""

    def __init__(self, norms: Norms, monitor: Monitor, name: str) -> None:
        self._vocabulary, self._monitor, self._name = norms.vocabulary, monitor, name
        self._cases_are_apart = _cases_are_apart(norms) and not monitor._show

    def take(self, rows: TraceStep, read: Any = None) -> list[Outcome]:
        """Run a step, with `read` in place of the monitor's own `step` if it has scenes."""
        monitor = self._monitor
        try:
            if read:
                return list(read(monitor, rows))
            if not rows.is_ordered or len(rows.events) < 2:
                return monitor.step(rows.events, at=rows.step)
            return monitor.step(turns=self._turns(rows.events), at=rows.step)
        except RuleError as error:
            when = monitor._narrator.during(rows.step).removeprefix("in ")
            raise RuleError(f"{self._name}:{(rows.lines or [1])[0]}: by {when}: {error}") from None
        except NormasError as error:
            check_events(self._vocabulary, rows, self._name)
            raise BadRow(f"{self._name}: step {rows.step}: {error}") from None

    def _turns(self, events: Sequence[Any]) -> list[list[Any]]:
        """Rows of cases that cannot bear on each other share a turn, which is many times quicker.

        Echoes come with the first turn and deadlines with the last, so those two stay as they are.
        """
        if not self._cases_are_apart:
            return [[event] for event in events]
        turns: list[list[Any]] = []
        taken: Counter[Any] = Counter()
        for written in events[1:-1]:
            event = written if type(written) is tuple else as_term(written)
            if len(event) < 2 or not self._vocabulary.is_action(event):
                return [[event] for event in events]
            if (turn := taken[event[1]]) == len(turns):
                turns.append([])
            turns[turn].append(event)
            taken[event[1]] = turn + 1
        return [[events[0]], *turns, [events[-1]]]


def _cases_are_apart(norms: Norms) -> bool:
    """Whether each rule is about one agent, and none would notice a turn in which it is idle."""
    vocabulary = norms.vocabulary
    for rule in norms.compiled.rules:
        is_set_off = rule.trigger or (
            rule.statement != "obliged" and vocabulary.is_action(rule.head)
        )
        reads_acts = any(not vocabulary.is_fact(term) for term in rule.reads)
        if rule.foreign or not rule.head.args or (reads_acts and not is_set_off):
            return False
    return True


def check_events(vocabulary: Vocabulary, rows: TraceStep, name: object) -> None:
    """Input is checked in bulk, so the row at fault is found by trying them one by one."""
    for line, event in zip(rows.lines, rows.events, strict=True):
        try:
            Tabulator(vocabulary, lambda *_, packed: None).tabulate([event])
        except NormasError as cause:
            raise BadRow(f"{name}:{line}: {cause}") from None


def check_ending(end: str | None) -> None:
    """Refuse anything but None and the `ENDINGS`."""
    if end not in (None, *ENDINGS):
        raise NormasError(f"the end is pending or violated, not {end!r:.40}")


def at_the_end(monitor: Monitor, end: str | None) -> list[Outcome]:
    """An outcome in the last step for each open duty: `pending`, or the breach that it would be."""
    if end is None:
        return []
    if monitor._uncertain and monitor._uncertain.state.uncertain:
        raise NormasError(
            "the log cannot be closed, since unknowns leave open which duties there are"
        )
    if monitor._uncertain:
        monitor._leave_uncertainty(monitor._uncertain)
    outcomes = []
    for _, norm, content, opened, deadline, breach, sanctions in monitor._call("left_open"):
        kind = "pending" if end == "pending" else breach
        reasons = [Term.of("opened", opened, deadline), Term.of("lacking", content), "log_ended"]
        columns, terms = [[each] for each in content.args], tuple(sanctions) * (kind == "violated")
        step = monitor.next_step - 1
        batch = Batch(monitor._narrator, step, kind, norm, content.name, columns, terms, [reasons])
        outcomes.append(Outcome(batch, 0))
    return outcomes
