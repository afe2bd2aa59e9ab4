"""`normas monitor`."""

import gc
import io
import shutil
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer

from normas.cli import log_options as logs
from normas.cli import options as opt
from normas.cli.perceiving import given_perceiver_options, perceiving, with_perceiver_options
from normas.errors import FailedAnswers, NormasError
from normas.storage.files import check_new

if TYPE_CHECKING:
    from normas.logs.following import Follower
    from normas.logs.reading import Log, LogOptions
    from normas.norms.outcome import Outcome
    from normas.norms.rule_set import Norms
    from normas.perception.perceiver import Perceiver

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
    time_as: logs.TimeAs = None,
    sheet: logs.Sheets = None,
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
    from normas.logs.following import Follower, check_ending
    from normas.logs.reading import LogOptions
    from normas.norms.rule_set import load
    from normas.prolog.terms import on_one_line

    options = LogOptions(case, activity, time, step, day_first, time_as, sheet)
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
    explain = explain or full
    tells_readings = readings or (explain and not as_json)
    counts: Counter[str] = Counter()
    kept: list[Outcome] = []
    audit = None
    with _held_back(), ExitStack() as stack:
        norms = load(rule_set)
        log, perceiver = _opened(stack, context, norms, trace, options, story, agent or [])
        questions = [WhyQuestion.parse(each, norms.vocabulary, log.clock) for each in why or []]
        stops = {question.step for question in questions if question.step is not None}
        follower = Follower(
            log,
            perceiver,
            show=show or (),
            explain=explain,
            reasons=bool(questions),
            lateness=bool(out),
            seed=context.params["seed"],
        )
        timeline = stack.enter_context(follower).monitor
        printer = Printer(timeline, as_json, explain, full)
        for rows, outcomes in follower.steps(stops):
            if not as_json:
                counts.update(outcome.kind for outcome in outcomes)
            entry = timeline.entry if tells_readings and follower.has_scenes(rows) else None
            printer.step(outcomes, follower.changes, entry)
            if out:
                kept += outcomes
            for question in questions:
                question.note(timeline, outcomes)
                if question.step == rows.step:
                    question.ask(timeline)
        if timeline.next_step == 0:
            opt.say(f"warning: {trace} has no rows")
        if late := sorted(step for step in stops if step >= timeline.next_step):
            raise NormasError(f"--why asks about step {late[0]}, and the trace ends before it")
        left = follower.at_the_end(end)
        printer.ending(left)
        counts.update(outcome.kind for outcome in left)
        for question in questions:
            question.print_answer(timeline, as_json, full)
        tally = [] if as_json else [_tally(log, follower, counts, end)]
        if out:
            from normas.logs.audit import Audit

            audit = Audit(log, end, kept + left, follower)
    for line in [*log.notes, *tally]:
        opt.say(on_one_line(line))
    if audit and out:
        opt.say(f"Report: {audit.save(out)}")


def _tally(log: "Log", follower: "Follower", counts: Counter[str], end: str | None) -> str:
    length, clock = follower.monitor.next_step, log.clock
    span = f"{clock.written(0)} to {clock.written(length - 1)}" if clock else f"{length:,} steps"
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in counts.items()) or "no outcomes"
    if end:
        return f"{span}: {kinds}"
    duties = Counter(is_sure for _, _, is_sure in follower.open_duties())
    perhaps = f", and perhaps {duties[False]:,} more" if duties[False] else ""
    return f"{span}: {kinds}; {duties[True]:,} open duties{perhaps}"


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
    from normas.learning.event_log import vocabulary_of_log

    print(vocabulary_of_log(trace, options).compiled.sources[-1].text, end="")


def _opened(
    stack: ExitStack,
    context: typer.Context,
    norms: "Norms",
    trace: Path,
    options: "LogOptions",
    story: str | None,
    agents: list[str],
) -> tuple["Log", "Perceiver | None"]:
    """The log and, if any of it is for a model to read, the perceiver."""
    from normas.logs.reading import log_of_frames, read_log
    from normas.storage.pictures import is_picture

    if is_picture(trace) or (trace.is_dir() and any(map(is_picture, trace.glob("*")))):
        perceiver = stack.enter_context(_reading(context))
        frames = list(perceiver.follow(trace, story=story, agents=agents))
        return log_of_frames(str(trace), frames, norms, options), perceiver
    if story or agents:
        raise NormasError(f"{trace}: --story and --agent are for a strip or a folder of frames")
    log = read_log(trace, norms, options)
    if log.has_scenes:
        return log, stack.enter_context(_reading(context))
    if unused := given_perceiver_options(context):
        opt.say(f"warning: {unused[0]} is not used: each row of {trace} has an event")
    return log, None


@contextmanager
def _reading(context: typer.Context) -> Iterator["Perceiver"]:
    """What the block prints comes after any notice of failed answers."""
    results = io.StringIO()
    with perceiving(context) as perceiver, warnings.catch_warnings(), redirect_stdout(results):
        warnings.simplefilter("ignore", FailedAnswers)
        yield perceiver
    sys.stdout.write(results.getvalue())
