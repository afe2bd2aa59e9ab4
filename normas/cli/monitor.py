"""`normas monitor`."""

import gc
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from itertools import chain, islice
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer

from normas.cli import log_options as logs
from normas.cli import options as opt
from normas.cli.perceiving import given_perceiver_options, with_perceiver_options
from normas.errors import NormasError
from normas.storage.files import check_new

if TYPE_CHECKING:
    from normas.cli.diary import Diary
    from normas.logs.reading import Log, LogOptions
    from normas.norms.monitor import Monitor
    from normas.norms.rule_set import Norms
    from normas.norms.trace import TraceStep

_OUTPUT_IN_MEMORY = 32 << 20


@with_perceiver_options("shortlist")
def monitor(
    context: typer.Context,
    rule_set: opt.NormsArgument,
    trace: Annotated[
        Path | None,
        typer.Argument(help=f"{logs.LOG_FORMATS} Or a strip, or a folder of frames."),
    ] = None,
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
    step: logs.Step = None,
    case: logs.Column = None,
    activity: logs.Column = None,
    time: logs.Column = None,
    day_first: logs.DayFirst = None,
    end: Annotated[
        str | None, opt.Option(help="pending lists the duties left open, and violated closes them.")
    ] = None,
    out: Annotated[Path | None, opt.Option(help="A new folder for tables and a report.")] = None,
    declarations: Annotated[
        bool, opt.Option("--declarations", help="Print declarations for the log. Give no NORMS.")
    ] = False,
) -> None:
    """Follow an event log, a diary or a story in pictures, and report each outcome."""
    from normas.cli.outcome_lines import Printer
    from normas.cli.why import WhyQuestion
    from normas.logs.following import Follower, at_the_end, check_ending
    from normas.logs.reading import LogOptions
    from normas.norms.monitor import open_monitor
    from normas.norms.rule_set import load
    from normas.prolog.terms import on_one_line

    options = LogOptions.of(case, activity, time, step, day_first)
    if declarations:
        return _print_declarations(trace or Path(rule_set), options)
    if trace is None:
        raise NormasError("give a rule file and then a log, or one log and --declarations")
    check_ending(end)
    if out:
        check_new(out)
    # A step makes thousands of short-lived tuples and no cycles, so collecting often is wasted.
    gc.set_threshold(100_000)
    gc.freeze()
    explain, counts = explain or full, Counter[str]()
    with _held_back(), ExitStack() as stack:
        log, diary = _opened(stack, context, load(rule_set), trace, options, story, agent or [])
        norms = log.norms
        assert norms is not None
        questions = [WhyQuestion.parse(each, norms.vocabulary, log.clock) for each in why or []]
        stops = {question.step for question in questions if question.step is not None}
        seed = context.params["seed"]
        timeline = stack.enter_context(
            open_monitor(norms.compiled, show or (), explain, seed, log.clock)
        )
        timeline._has_reasons = explain or bool(questions)
        follower, printer = (
            Follower(norms, timeline, log.name),
            Printer(timeline, as_json, explain, full),
        )
        audit = None
        if out:
            from normas.logs.audit import Audit

            audit = Audit(log, norms, end)
        for rows in _with_stops(log.steps, stops):
            outcomes = follower.take(rows, diary and diary.read)
            if not as_json:
                counts.update(outcome.kind for outcome in outcomes)
            is_told = (
                diary and rows.step in diary.scenes and (readings or (explain and not as_json))
            )
            printer.step(outcomes, timeline.entry if is_told else None)
            if audit:
                audit._note(rows, outcomes)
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
        printer.ending(left := at_the_end(timeline, end))
        counts.update(outcome.kind for outcome in left)
        for question in questions:
            question.print_answer(timeline, as_json, full)
        tally = None if as_json else _tally(timeline, counts, end)
    for line in [*(log.activities.notes() if log.activities else ()), *filter(None, [tally])]:
        opt.say(on_one_line(line))
    if audit and out:
        audit._note(None, left)
        opt.say(f"Report: {audit.save(out)}")


def _tally(timeline: "Monitor", counts: Counter[str], end: str | None) -> str:
    length, clock, duties = timeline.next_step, timeline._clock, [] if end else timeline.duties()
    span = f"{clock.written(0)} to {clock.written(length - 1)}" if clock else f"{length:,} steps"
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in counts.items()) or "no outcomes"
    doubtful = sum(duty.probability != 1 for duty in duties)
    perhaps = f", and perhaps {doubtful:,} more" if doubtful else ""
    return f"{span}: {kinds}" + f"; {len(duties) - doubtful:,} open duties{perhaps}" * (not end)


@contextmanager
def _held_back() -> Iterator[None]:
    """Print at the end, so that a bad row far down leaves no half of a result."""
    from normas.logs.following import BadRow

    with SpooledTemporaryFile(
        _OUTPUT_IN_MEMORY, "w+", encoding="utf-8", errors="backslashreplace"
    ) as held:
        try:
            with redirect_stdout(held):
                yield
        except BadRow:
            held.truncate(0)
            raise
        finally:
            held.seek(0)
            shutil.copyfileobj(held, sys.stdout)


def _print_declarations(trace: Path, options: "LogOptions") -> None:
    from normas.society.identification.event_log import vocabulary_of_log

    print(vocabulary_of_log(trace, options).compiled.sources[-1].text, end="")


def _opened(
    stack: ExitStack,
    context: typer.Context,
    norms: "Norms",
    trace: Path,
    options: "LogOptions",
    story: str | None,
    agents: list[str],
) -> tuple["Log", "Diary | None"]:
    """The steps that have input and, if any of it is for a model to read, their scenes."""
    from normas.cli.diary import reading_diary
    from normas.logs.following import check_events
    from normas.logs.reading import Log, read_log
    from normas.storage.pictures import is_picture

    if is_picture(trace) or (trace.is_dir() and any(map(is_picture, trace.glob("*")))):
        diary = stack.enter_context(reading_diary(context))
        told = norms.with_step(options.step) if options.step else norms
        return Log(str(trace), diary.add_frames(trace, story, agents), told), diary
    if story or agents:
        raise NormasError(f"{trace}: --story and --agent are for a strip or a folder of frames")
    log = read_log(trace, norms, options)
    steps = iter(log.steps)
    first = list(islice(steps, 1))
    if not (first and first[0].in_diary):
        if unused := given_perceiver_options(context):
            opt.say(f"warning: {unused[0]} is not used: each row of {trace} has an event")
        log.steps = chain(first, steps)
        return log, None
    log.steps = listed = [*first, *steps]
    for rows in listed:
        check_events(norms.vocabulary, rows, trace)
    diary = stack.enter_context(reading_diary(context))
    diary.add_rows(norms, trace, listed)
    return log, diary


def _with_stops(steps: Iterable["TraceStep"], stops: set[int]) -> Iterator["TraceStep"]:
    """Add the empty steps that a question is about."""
    from normas.norms.trace import TraceStep

    last = -1
    for rows in steps:
        yield from (TraceStep(stop, [], []) for stop in sorted(stops) if last < stop < rows.step)
        yield rows
        last = rows.step
