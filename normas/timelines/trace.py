"""A run as a trace, and such a trace judged again.

What events alone cannot say stands beside them, in a further column of records:

| Record | Says |
|---|---|
| `run(Version, Timelines)` | The format's version, and `shared` or `separate` |
| `step(Microseconds)` | What a step was worth |
| `enact(Text)`, `amend(Id, Text)`, `repeal(Id)` | A change of the norms, from this step |
| `convicted(Norm, Name)` | A sanction was imposed in this step |
| `turn(N)` | The event's turn |
| `conduct(Actor, Extra...)` | On separate timelines: whose scene the event is in, and who else is |
| `reaction(N, Actor, Witness)` | There: the event is a witness's Nth reaction to the last step |
| `replaced(Name)` | There: a newcomer has taken the name |
| `ended` | There: the fact stops only because its scene is over |
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from normas.errors import NormasError
from normas.norms.clock import MICROSECOND
from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome
from normas.norms.revision import repeated
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import CONVICTED, RECORDS, SANCTIONED, as_term
from normas.perception.witnessing import Account
from normas.prolog.terms import Term
from normas.timelines.history import History, Replay
from normas.timelines.separate import SeparateTimelines
from normas.timelines.shared import SharedTimeline
from normas.timelines.steps import Reaction, StepEvents, subject_of

VERSION = 1
_TICK = Term.of("tick")
_CHANGES = {("enact", 2), ("amend", 3), ("repeal", 2)}


class Row(NamedTuple):
    """One row of a trace."""

    t: int
    event: Term
    record: Term | None = None


def rows_of(history: History, sanctioned: Mapping[int, list[Any]], name: Any) -> list[Row]:
    """The trace of everyone or, given a name, of one agent and what witnesses did about it."""
    timeline = SharedTimeline(history.first)
    replay = Replay(history, timeline, is_revised=True)
    rows: list[Row] = []
    reactions: list[Reaction] = []
    counts_convictions = False
    for step in replay.waiting():
        own = [Row(step.step, _TICK, revision.request) for revision in replay.revise()]
        if name is not None:
            step = _only(step, name)
        own += _apart(timeline, step, reactions) if history.is_separate else _turns(timeline, step)
        own += [Row(step.step, Term.of(SANCTIONED, who)) for who in sanctioned.get(step.step, ())]
        own += [Row(step.step, _TICK, Term.of(CONVICTED, *each)) for each in step.convictions]
        rows += own or [Row(step.step, _TICK)]
        counts_convictions |= bool(timeline.norms.vocabulary.conviction)
        replay.take(step)
        reactions = step.reactions
    opening = [Term.of("run", VERSION, "separate" if history.is_separate else "shared")]
    if length := history.first.compiled.given_step:
        opening.append(Term.of("step", length // MICROSECOND))
    plain = [row for row in rows if not (row.record and row.record.name == CONVICTED)]
    is_special = len(opening) > 1 or history.is_separate or counts_convictions
    if rows and (is_special or any(row.record for row in plain)):
        return [*(Row(1, _TICK, record) for record in opening), *rows]
    return plain


def _only(step: StepEvents, name: Any) -> StepEvents:
    logged = [each for each in zip(step.actors, step.log, strict=True) if each[0] in (None, name)]
    return replace(
        step,
        conduct={name: step.conduct[name]} if name in step.conduct else {},
        reactions=[each for each in step.reactions if each.actor == name],
        convictions={each: None for each in step.convictions if each[1] == name},
        replaced=step.replaced & {name},
        actors=[actor for actor, _ in logged],
        log=[account for _, account in logged],
    )


def _turns(timeline: SharedTimeline, step: StepEvents) -> list[Row]:
    convictions = set(filter(timeline.norms.vocabulary.is_built_in, timeline.carried))
    turns = [[each for each in turn if each not in convictions] for turn in timeline.turns(step)]
    if len(turns) == 1:
        return [Row(step.step, event) for event in turns[0]]
    numbered = ((Term.of("turn", n), turn) for n, turn in enumerate(turns))
    return [Row(step.step, event, record) for record, turn in numbered for event in turn or [_TICK]]


def _apart(
    timeline: SharedTimeline, step: StepEvents, reactions: Sequence[Reaction]
) -> Iterator[Row]:
    vocabulary, t = timeline.norms.vocabulary, step.step
    yield from (Row(t, event, Term.of("ended")) for event in timeline.carried if event[0] == "stop")
    for number, (account, *names) in enumerate(reactions):
        for act in filter(vocabulary.is_action, account.named(vocabulary, *names)):
            yield Row(t, act, Term.of("reaction", number, *names))
    for name in sorted(step.replaced, key=str):
        yield Row(t, _TICK, Term.of("replaced", name))
    yield from (Row(t, event) for event in filter(vocabulary.understands, step.changes))
    for name, account in step.conduct.items():
        record = Term.of("conduct", name, *account.agents[1:])
        yield from (Row(t, event, record) for event in timeline.events(name, account) or [_TICK])


class RunSettings(NamedTuple):
    """What a trace's first records say."""

    is_separate: bool
    step: Any


def settings_of(records: Sequence[Term]) -> RunSettings:
    """Read them, or refuse a trace of a later release."""
    by_name = {record.name: record for record in reversed(records)}
    match by_name.get("run"):
        case ("run", int(version), _) if version > VERSION:
            raise NormasError(f"this trace has version {version}, so it needs a later normas")
        case ("run", int(), "shared" | "separate" as kind):
            length = by_name["step"][1] * MICROSECOND if "step" in by_name else None
            return RunSettings(kind == "separate", length)
    raise NormasError(f"the column {RECORDS} has lost its first cell, such as run(1,shared)")


class TraceJudge:
    """Takes the steps of a run's trace as the run took them.

    Args:
        monitor: It stands before step 0. With separate timelines it is given no events.

    Attributes:
        norms: The rules as they stand.
        apart: The separate timelines, if the run had those.
    """

    def __init__(self, norms: Norms, monitor: Monitor, is_separate: bool) -> None:
        self.norms = norms
        self.apart = SeparateTimelines(norms) if is_separate else None
        self._monitor = monitor
        self._convicted: dict[tuple[str, Any], None] = {}  # in the last step
        monitor.engine.give_convictions(True)

    def take(
        self, step: int, events: Sequence[Any], records: Sequence[Term | None]
    ) -> list[Outcome]:
        """Run up to a step, whose rows have these events and records."""
        outcomes = self._idle_until(step)
        rows = [Row(step, as_term(e), r) for e, r in zip(events, records, strict=True)]
        rows = [row for row in rows if row.event[0] != SANCTIONED or self._declares(row.event)]
        convicted = self._convicted
        self._convicted = {
            (r[1], r[2]): None for r in records if r and r[0] == CONVICTED and len(r) == 3
        }
        if self.apart:
            self.apart.note(StepEvents(step - 1, reactions=_reactions(rows), convictions=convicted))
        for request in filter(None, records):
            if (request[0], min(3, len(request))) in _CHANGES:
                self._revise(step, request)
        if self.apart:
            self._monitor.step(at=step)
            return outcomes + self.apart.advance(self._separate_step(step, rows))
        turns: dict[int, list[Term]] = defaultdict(list)
        for _, event, record in rows:
            if record is None or record[0] == "turn":
                turns[record[1] if record else 0].append(event)
        turns[min(turns, default=0)] += self.norms.vocabulary.convictions(convicted)
        return outcomes + self._monitor.step(turns=[turns[n] for n in sorted(turns)], at=step)

    def _declares(self, term: Term) -> bool:
        return self.norms.vocabulary.find(term) is not None

    def _idle_until(self, step: int) -> list[Outcome]:
        first = max(self._monitor.next_step, 1)
        if first >= step:
            return []
        if self._convicted:
            return self.take(first, [], []) + self._idle_until(step)
        outcomes = self._monitor.step(at=step - 1)
        if not self.apart:
            return outcomes
        return [each for n in range(first, step) for each in self.apart.advance(StepEvents(n))]

    def _revise(self, step: int, request: Term) -> None:
        owing = self.apart.owing() if self.apart else self._monitor.engine.owing()
        revision = repeated(self._monitor.compiled, step, request, owing)
        self._monitor.go_on_under(revision.norms.compiled, revision.changes)
        self._monitor.engine.give_convictions(True)
        if self.apart:
            self.apart.revise(revision)
        self.norms = revision.norms

    def _separate_step(self, step: int, rows: Sequence[Row]) -> StepEvents:
        now = StepEvents(step)
        scenes: dict[Term, list[Term]] = defaultdict(list)
        for _, event, record in rows:
            terms = [] if event == _TICK else [self.norms.vocabulary.checked_input(event)]
            if record is None:
                now.change(terms)
            elif record[0] == "conduct":
                scenes[record] += map(subject_of, terms)
            elif record[0] == "replaced":
                now.replaced.add(record[1])
        now.conduct = {cast[1]: Account(cast[1:], tuple(terms)) for cast, terms in scenes.items()}
        return now


def _reactions(rows: Sequence[Row]) -> list[Reaction]:
    acts: dict[Term, list[Term]] = defaultdict(list)
    for _, event, record in rows:
        if record and record[0] == "reaction":
            acts[record].append(event)
    return [Reaction(Account(key[2:], tuple(own)), *key[2:]) for key, own in acts.items()]
