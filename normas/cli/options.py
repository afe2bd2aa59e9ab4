"""Options and output that several commands share."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from normas.errors import NormasError
from normas.files import check_new

if TYPE_CHECKING:
    from normas.perception.asker import Usage
    from normas.perception.perceiver import Perceiver

Option = typer.Option
NormsArgument = Annotated[str, typer.Argument(metavar="NORMS", help="A library name or a path.")]
Json = Annotated[bool, Option("--json", help="Write JSON Lines to standard output.")]
Show = Annotated[
    list[str] | None, Option(metavar="GOAL", help="A condition to report. May repeat.")
]
Why = Annotated[
    list[str] | None,
    Option(metavar="NORM[:AGENT[:STEP]]", help="Say why it was, or was not, violated. May repeat."),
]
Full = Annotated[bool, Option("--full", help="Leave nothing out of explanations.")]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]
Model = Annotated[
    str,
    Option(
        help="local, local:NAME, openai:MODEL, oracle, noisy:miss=P,false_alarm=P or table:FILE."
    ),
]
BaseUrl = Annotated[
    str | None, Option(help="An OpenAI-compatible server. Default: OPENAI_BASE_URL.")
]
Concurrency = Annotated[int, Option(min=1, help="The most requests that the server gets at once.")]
Timeout = Annotated[float, Option(min=0.001, help="Seconds to wait for each request.")]
YesFrom = Annotated[float, Option("--yes-from", help="A fact holds from this probability up.")]
NoBelow = Annotated[
    float | None, Option("--no-below", help="A fact is false below this. Default: 0.5.")
]
CalibrationFile = Annotated[
    Path | None, Option("--calibration", help="A file from normas calibrate.")
]
Shortlist = Annotated[int | None, Option(min=1, help="Judge a story by its N nearest norms only.")]
Offline = Annotated[bool, Option("--offline", help="Use cached answers only, and fail on a miss.")]
MaxCalls = Annotated[int | None, Option(min=0, help="Stop rather than ask more new questions.")]
MaxTokens = Annotated[int | None, Option(min=0, help="Stop rather than risk using more tokens.")]
Record = Annotated[Path | None, Option(help="Write the answers to this file, for table:FILE.")]
PreviewFlag = Annotated[bool, Option("--preview", help="Count the questions, and ask none.")]

_PERCEIVER_OPTIONS = (
    "model base_url concurrency timeout yes no calibration shortlist offline "
    "max_calls max_tokens seed"
)
_SECONDS_BETWEEN_REPORTS = 5


def say(message: object) -> None:
    """Write to standard error, which keeps standard output for results."""
    print(message, file=sys.stderr, flush=True)


def print_json(data: object) -> None:
    """Write one JSON line."""
    print(json.dumps(data, ensure_ascii=False))


@contextmanager
def perceiving(context: typer.Context) -> Iterator["Perceiver"]:
    """The perceiver that a command's options describe. What it used is reported at the end."""
    from normas.perception.perceiver import perceiver

    reported = time.monotonic()

    def progress(usage: "Usage") -> None:
        nonlocal reported
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            say(f"  {usage.calls:,} questions answered")

    given = context.params
    if record := given.get("record"):
        check_new(Path(record))
    settings: dict[str, Any] = {
        name: given[name] for name in _PERCEIVER_OPTIONS.split() if name in given
    }
    eye = perceiver(**settings, record=bool(record), progress=progress)
    try:
        yield eye
    finally:
        if eye.usage.questions:
            say(eye.usage)
            if record:
                eye.save_table(record)


def output_folder(out: Path | None, name: str) -> Path:
    """`out`, checked to be free before any work is done, or the first free `runs/NAME-N`."""
    number = 1
    while out is None:
        candidate = Path("runs", f"{name}-{number}")
        out, number = None if candidate.exists() else candidate, number + 1
    check_new(out)
    return out


def split_why(written: str) -> tuple[str, str | None, int | None]:
    """Read NORM[:AGENT[:STEP]]."""
    norm, _, rest = written.partition(":")
    agent, _, step = rest.rpartition(":")
    if not norm:
        raise NormasError(f"--why {written}: write NORM, NORM:AGENT or NORM:AGENT:STEP")
    return (norm, agent, int(step)) if agent and step.isdecimal() else (norm, rest or None, None)


def print_preview(preview: object, as_json: bool) -> None:
    """Write a count of questions."""
    print(json.dumps(vars(preview)) if as_json else preview)
