"""`normas monitor`."""

import gc
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import lru_cache
from heapq import merge
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from normas.cli import options as opt
from normas.cli.perceiving import given_perceiver_options, with_perceiver_options
from normas.errors import NormasError, RuleError

if TYPE_CHECKING:
    from normas.cli.diary import Diary
    from normas.norms.entries import Entry
    from normas.norms.judgement import Shown
    from normas.norms.monitor import Monitor
    from normas.norms.outcome import Outcome
    from normas.norms.rule_set import Norms
    from normas.norms.trace import TraceStep
    from normas.norms.vocabulary import Vocabulary


class _Style(NamedTuple):
    as_json: bool
    explain: bool
    full: bool
    readings: bool


@with_perceiver_options("shortlist")
def monitor(
    context: typer.Context,
    rule_set: opt.NormsArgument,
    trace: Annotated[
        Path,
        typer.Argument(
            help="A JSON Lines or CSV file with t, and event, text or image. "
            "Or a strip, or a folder of frames."
        ),
    ],
    show: opt.Show = None,
    explain: Annotated[bool, opt.Option("--explain", help="Give each outcome's reasons.")] = False,
    readings: Annotated[
        bool, opt.Option("--readings", help="Give what was read from each story or picture.")
    ] = False,
    why: opt.Why = None,
    full: opt.Full = False,
    as_json: opt.Json = False,
    story: Annotated[
        str | None, opt.Option(help="For frames: a text that says what its people wear.")
    ] = None,
    agent: Annotated[
        list[str] | None, opt.Option(help="For frames: someone in them. May repeat.")
    ] = None,
) -> None:
    """Follow an event log, a diary or a story in pictures, and report each outcome."""
    from normas.cli.why import WhyQuestion
    from normas.norms.rule_set import load

    # A step makes thousands of short-lived tuples and no cycles, so collecting often is wasted.
    gc.set_threshold(100_000)
    gc.freeze()
    norms, explain = load(rule_set), explain or full
    vocabulary = norms.vocabulary
    questions = [WhyQuestion.parse(written, vocabulary) for written in why or []]
    stops = {question.step for question in questions if question.step is not None}
    style = _Style(as_json, explain, full, readings or (explain and not as_json))
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        seed = context.params["seed"]
        timeline = stack.enter_context(norms.monitor(show=show or (), explain=explain, seed=seed))
        steps, diary = _opened(stack, context, norms, trace, story, agent or [])
        for rows in _with_stops(steps, stops):
            outcomes = _run(timeline, diary, vocabulary, rows, trace)
            if not as_json:
                counts.update(outcome.kind for outcome in outcomes)
            is_told = diary and rows.step in diary.scenes
            _print_step(timeline, outcomes, style, timeline.entry if is_told else None)
            for question in questions:
                if diary:
                    question.name = diary.spelling(timeline, question.name)
                question.note(outcomes)
                if question.step == rows.step:
                    question.ask(timeline)
        if timeline.next_step == 0:
            opt.say(f"warning: {trace} has no rows")
        if late := sorted(step for step in stops if step >= timeline.next_step):
            raise NormasError(f"--why asks about step {late[0]}, and the trace ends before it")
        for question in questions:
            question.print_answer(timeline, as_json, full)
        length, duties = timeline.next_step, [] if as_json else timeline.duties()
    if not as_json:
        tally = ", ".join(f"{count:,} {kind}" for kind, count in counts.items()) or "no outcomes"
        doubtful = sum(duty.probability != 1 for duty in duties)
        perhaps = f", and perhaps {doubtful:,} more" if doubtful else ""
        opt.say(f"{length:,} steps: {tally}; {len(duties) - doubtful:,} open duties{perhaps}")


def _opened(
    stack: ExitStack,
    context: typer.Context,
    norms: "Norms",
    trace: Path,
    story: str | None,
    agents: list[str],
) -> tuple[Iterable["TraceStep"], "Diary | None"]:
    """The steps that have input and, if any of it is for a model to read, their scenes."""
    from normas.cli.diary import reading_diary
    from normas.norms.trace import read_trace
    from normas.storage.pictures import is_picture

    if is_picture(trace) or (trace.is_dir() and any(map(is_picture, trace.glob("*")))):
        diary = stack.enter_context(reading_diary(context))
        return diary.add_frames(trace, story, agents), diary
    if story or agents:
        raise NormasError(f"{trace}: --story and --agent are for a strip or a folder of frames")
    steps = read_trace(trace, norms.vocabulary)
    first = list(islice(steps, 1))
    if not (first and first[0].in_diary):
        if unused := given_perceiver_options(context):
            opt.say(f"warning: {unused[0]} is not used: each row of {trace} has an event")
        return chain(first, steps), None
    listed = [*first, *steps]
    for rows in listed:
        _check_events(norms.vocabulary, rows, trace)
    diary = stack.enter_context(reading_diary(context))
    diary.add_rows(norms, trace, listed)
    return listed, diary


def _with_stops(steps: Iterable["TraceStep"], stops: set[int]) -> Iterator["TraceStep"]:
    """Add the empty steps that a question is about."""
    from normas.norms.trace import TraceStep

    last = -1
    for rows in steps:
        yield from (TraceStep(stop, [], []) for stop in sorted(stops) if last < stop < rows.step)
        yield rows
        last = rows.step


def _run(
    timeline: "Monitor",
    diary: "Diary | None",
    vocabulary: "Vocabulary",
    rows: "TraceStep",
    trace: Path,
) -> list["Outcome"]:
    try:
        return diary.read(timeline, rows) if diary else timeline.step(rows.events, at=rows.step)
    except RuleError as error:
        raise RuleError(f"{trace}:{(rows.lines or [1])[0]}: by step {rows.step}: {error}") from None
    except NormasError as error:
        _check_events(vocabulary, rows, trace)
        raise NormasError(f"{trace}: step {rows.step}: {error}") from None


def _check_events(vocabulary: "Vocabulary", rows: "TraceStep", trace: Path) -> None:
    """Input is checked in bulk, so the row at fault is found by trying them one by one."""
    from normas.norms.inputs import Tabulator

    for line, event in zip(rows.lines, rows.events, strict=True):
        try:
            Tabulator(vocabulary, lambda *_, packed: None).tabulate([event])
        except NormasError as cause:
            raise NormasError(f"{trace}:{line}: {cause}") from None


def _print_step(
    timeline: "Monitor", outcomes: list["Outcome"], style: _Style, entry: "Entry | None"
) -> None:
    as_json = style.as_json
    lines: Iterable[str]
    if style.explain:
        lines = (_json(o.to_dict()) if as_json else o.explain(full=style.full) for o in outcomes)
    else:
        lines = _short_lines(outcomes, as_json)
    shown = [(c.step, _json(c.to_dict()) if as_json else _change_line(c)) for c in timeline.changes]
    read = []
    if entry and style.readings:
        read.append((entry.step, _json(entry.to_dict()) if as_json else entry.explain()))
    if shown or read:
        timed = zip((outcome.step for outcome in outcomes), lines, strict=True)
        lines = (line for _, line in merge(read, timed, shown, key=lambda pair: pair[0] or 0))
    if text := "\n".join(lines):
        sys.stdout.write(text + "\n")


def _change_line(change: "Shown") -> str:
    words = {True: "holds", False: "no longer holds", None: "may hold"}[change.holds]
    return f"{change.step}: {change.goal} {words}{_odds(change.probability)}"


def _odds(probability: float | None, sampled: bool = False) -> str:
    notes = [] if probability is None else [f"probability {probability:.3g}"]
    notes += ["sampled"] if sampled else []
    return f" ({', '.join(notes)})" if notes else ""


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
            start = _json({name: fields.pop(name) for name in ("t", "outcome", "norm")})[:-1]
            del fields["agent"], fields["content"]
            end = _json(fields)[1:]
            quoted = map(json.encoder.encode_basestring, contents)
            for agent, content in zip(map(_json_name, agents), quoted, strict=True):
                yield f'{start}, "agent": {agent}, "content": {content}, {end}'
        else:
            terms = f" -> {', '.join(map(term_text, batch.terms))}" if batch.terms else ""
            terms += _odds(batch.probability, batch.sampled)
            for agent, content in zip(agents, contents, strict=True):
                yield f"{batch.step}: {batch.kind} {batch.norm}, {agent}: {content}{terms}"


@lru_cache(maxsize=1 << 16, typed=True)
def _json_name(agent: Any) -> str:
    return _json(agent)
