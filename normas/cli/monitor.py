"""`normas monitor`."""

import gc
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import merge
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from normas.cli import options as opt
from normas.errors import NormasError, RuleError

if TYPE_CHECKING:
    from normas.norms.monitor import Monitor
    from normas.norms.outcome import Outcome
    from normas.norms.trace import TraceStep
    from normas.norms.vocabulary import Vocabulary


def monitor(
    rule_set: opt.NormsArgument,
    trace: Annotated[Path, typer.Argument(help="A JSON Lines or CSV file with t and event.")],
    show: opt.Show = None,
    explain: Annotated[bool, opt.Option("--explain", help="Give each outcome's reasons.")] = False,
    why: opt.Why = None,
    full: opt.Full = False,
    as_json: opt.Json = False,
) -> None:
    """Follow an event log, and report each outcome."""
    from normas.cli.why import WhyQuestion
    from normas.norms.rule_set import load
    from normas.norms.trace import read_trace

    # A step makes thousands of short-lived tuples and no cycles, so collecting often is wasted.
    gc.set_threshold(100_000)
    norms = load(rule_set)
    vocabulary = norms.vocabulary
    questions = [WhyQuestion.parse(written, vocabulary) for written in why or []]
    stops = {question.step for question in questions if question.step is not None}
    counts: Counter[str] = Counter()
    with norms.monitor(show=show or (), explain=explain or full) as timeline:
        steps = read_trace(trace, vocabulary)
        for rows in _with_stops(steps, stops):
            outcomes = _run(timeline, vocabulary, rows, trace)
            if not as_json:
                counts.update(outcome.kind for outcome in outcomes)
            _print_step(timeline, outcomes, as_json, explain or full, full)
            for question in questions:
                question.note(outcomes)
                if question.step == rows.step:
                    question.ask(timeline)
        if timeline.next_step == 0:
            opt.say(f"warning: {trace} has no rows")
        if late := sorted(step for step in stops if step >= timeline.next_step):
            raise NormasError(f"--why asks about step {late[0]}, and the trace ends before it")
        for question in questions:
            question.print_answer(timeline, as_json, full)
        if not as_json:
            tally = (
                ", ".join(f"{count:,} {kind}" for kind, count in counts.items()) or "no outcomes"
            )
            opt.say(
                f"{timeline.next_step:,} steps: {tally}; {len(timeline.duties()):,} open duties"
            )


def _with_stops(steps: Iterable["TraceStep"], stops: set[int]) -> Iterator["TraceStep"]:
    """Add the empty steps that a question is about."""
    from normas.norms.trace import TraceStep

    last = -1
    for rows in steps:
        yield from (TraceStep(stop, [], []) for stop in sorted(stops) if last < stop < rows.step)
        yield rows
        last = rows.step


def _run(
    timeline: "Monitor", vocabulary: "Vocabulary", rows: "TraceStep", trace: Path
) -> list["Outcome"]:
    from normas.norms.inputs import Tabulator

    try:
        return timeline.step(rows.events, at=rows.step)
    except RuleError as error:
        raise RuleError(f"{trace}:{(rows.lines or [1])[0]}: by step {rows.step}: {error}") from None
    except NormasError as error:
        # Input is checked in bulk, so the row at fault is found by trying them one by one.
        for line, event in zip(rows.lines, rows.events, strict=True):
            try:
                Tabulator(vocabulary, lambda *_, packed: None).tabulate([event])
            except NormasError as cause:
                raise NormasError(f"{trace}:{line}: {cause}") from None
        raise NormasError(f"{trace}: step {rows.step}: {error}") from None


def _print_step(
    timeline: "Monitor", outcomes: list["Outcome"], as_json: bool, explain: bool, full: bool
) -> None:
    lines: Iterable[str]
    if explain:
        lines = (_json(o.to_dict()) if as_json else o.explain(full=full) for o in outcomes)
    else:
        lines = _short_lines(outcomes, as_json)
    if changes := timeline.changes:
        shown = [
            (
                c.step,
                _json(c.to_dict())
                if as_json
                else f"{c.step}: {c.goal} {'holds' if c.holds else 'no longer holds'}",
            )
            for c in changes
        ]
        timed = zip((outcome.step for outcome in outcomes), lines, strict=True)
        lines = (line for _, line in merge(timed, shown, key=lambda pair: pair[0] or 0))
    if text := "\n".join(lines):
        sys.stdout.write(text + "\n")


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False)


def _short_lines(outcomes: list["Outcome"], as_json: bool) -> Iterator[str]:
    """Outcomes of one batch differ only in agent and content, so the rest is written once."""
    from normas.norms.outcome import batches_of
    from normas.prolog.terms import term_text, texts_of

    for first, batch in batches_of(outcomes):
        agents, contents = batch.columns[0], texts_of(batch.name, batch.columns)
        if as_json:
            fields = first.to_dict(reasons=False)
            start = _json({name: fields[name] for name in ("t", "outcome", "norm")})[:-1]
            end = _json({name: fields[name] for name in ("sanctions", "rewards")})[1:]
            quoted = map(json.encoder.encode_basestring, contents)
            for agent, content in zip(map(_json_name, agents), quoted, strict=True):
                yield f'{start}, "agent": {agent}, "content": {content}, {end}'
        else:
            terms = f" -> {', '.join(map(term_text, batch.terms))}" if batch.terms else ""
            for agent, content in zip(agents, contents, strict=True):
                yield f"{batch.step}: {batch.kind} {batch.norm}, {agent}: {content}{terms}"


@lru_cache(maxsize=1 << 16, typed=True)
def _json_name(agent: Any) -> str:
    return _json(agent)
