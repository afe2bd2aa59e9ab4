"""Options and output that several commands share."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from normas.errors import NormasError
from normas.prolog.syntax import composed
from normas.storage.files import check_new

_WORDS = {"true": True, "false": False, "none": None, "null": None}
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
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="A parameter. May repeat.")
]
NormsOption = Annotated[
    str | None, Option("--norms", help="A library name or a path. Default: the model's own.")
]
PreviewFlag = Annotated[bool, Option("--preview", help="Count the questions, and ask none.")]


def say(message: object) -> None:
    """Write to standard error, which keeps standard output for results."""
    print(message, file=sys.stderr, flush=True)


def json_line(data: object) -> str:
    """JSON, with none of the characters that some readers take for the end of a line."""
    text = json.dumps(data, ensure_ascii=False)
    if text.isascii():
        return text
    return re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text)


def print_json(data: object) -> None:
    """Write one JSON line."""
    print(json_line(data))


@contextmanager
def output_folder(out: Path | None, name: str) -> Iterator[Path]:
    """`out`, checked to be free before any work is done, or else a new `runs/NAME-N`.

    That is made at once, so that no other command takes it, and goes again if it stays empty.
    """
    if out is not None:
        check_new(out)
        yield out
        return
    for number in count(1):
        if not (folder := Path("runs", f"{name}-{number}")).exists():
            check_new(folder.with_name(f".{folder.name}"))  # whether runs can be written
            with suppress(FileExistsError):
                folder.mkdir(parents=True)
                break
    try:
        yield folder
    finally:
        with suppress(OSError):
            folder.rmdir()
            folder.parent.rmdir()


def split_setting(written: str, option: str) -> tuple[str, str]:
    """Read KEY=VALUE."""
    name, equals, value = written.partition("=")
    if not equals:
        raise NormasError(f"{option} {written}: write KEY=VALUE")
    return name.strip(), value.strip()


def by_name(written: list[str], option: str) -> dict[str, str]:
    """Read several of KEY=VALUE, each with a key of its own."""
    found: dict[str, str] = {}
    for name, value in (split_setting(each, option) for each in written):
        if name in found:
            raise NormasError(f"{option} {name} is given twice")
        found[name] = value
    return found


def setting_value(written: str) -> Any:
    """Read a number, true, false or none. Anything else stays text."""
    if written.lower() in _WORDS:
        return _WORDS[written.lower()]
    for read in (int, float) if re.match(r"[-+.\d]", written) else ():
        try:
            return read(written)
        except ValueError:
            continue
    return written


def split_why(written: str) -> tuple[str, str | None, int | None]:
    """Read NORM[:AGENT[:STEP]]."""
    norm, _, rest = composed(written).partition(":")
    agent, _, step = rest.rpartition(":")
    if not norm:
        raise NormasError(f"--why {written}: write NORM, NORM:AGENT or NORM:AGENT:STEP")
    return (norm, agent, int(step)) if agent and step.isdecimal() else (norm, rest or None, None)


def print_preview(preview: object, as_json: bool) -> None:
    """Write a count of questions."""
    print(json.dumps(vars(preview)) if as_json else preview)
