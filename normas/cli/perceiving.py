"""The options that describe a perceiver, which several commands share."""

import inspect
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from normas.cli.options import Option, Seed, say
from normas.errors import NormasError
from normas.progress import now_and_then
from normas.storage.files import check_new

if TYPE_CHECKING:
    from normas.language_models.usage import Usage
    from normas.perception.perceiver import Perceiver

Command = Callable[..., None]

_MODELS = "local, local:NAME, openai:MODEL, oracle, noisy:miss=P,false_alarm=P or table:FILE."
# Each has the name of the argument of `normas.perceiver` that it becomes.
_OPTIONS: dict[str, tuple[Any, Any]] = {
    "model": (Annotated[str, Option(help=_MODELS)], "local"),
    "base_url": (
        Annotated[
            str | None, Option(help="An OpenAI-compatible server. Default: OPENAI_BASE_URL.")
        ],
        None,
    ),
    "concurrency": (
        Annotated[int, Option(min=1, help="The most requests that the server gets at once.")],
        4,
    ),
    "timeout": (
        Annotated[float, Option(min=0.001, help="Seconds to wait for each request.")],
        120.0,
    ),
    "yes": (
        Annotated[float, Option("--yes-from", help="A fact holds from this probability up.")],
        0.5,
    ),
    "no": (
        Annotated[
            float | None, Option("--no-below", help="A fact is false below this. Default: 0.5.")
        ],
        None,
    ),
    "calibration": (Annotated[Path | None, Option(help="A file from normas calibrate.")], None),
    "offline": (
        Annotated[bool, Option("--offline", help="Use cached answers only, and fail on a miss.")],
        False,
    ),
    "max_calls": (
        Annotated[int | None, Option(min=0, help="Stop rather than ask more new questions.")],
        None,
    ),
    "max_tokens": (
        Annotated[int | None, Option(min=0, help="Stop rather than risk using more tokens.")],
        None,
    ),
    "shortlist": (
        Annotated[int | None, Option(min=1, help="Judge a story by its N nearest norms only.")],
        None,
    ),
    "record": (
        Annotated[Path | None, Option(help="Write the answers to this file, for table:FILE.")],
        None,
    ),
    "seed": (Seed, 0),
    "reasoning_effort": (
        Annotated[str | None, Option(help="How much a chat model thinks: none, low, high...")],
        None,
    ),
    "reply_tokens": (
        Annotated[int | None, Option(min=1, help="The most tokens in a reply, with its thinking.")],
        None,
    ),
    "extra_body": (
        Annotated[
            str | None, Option(metavar="JSON", help="Further fields for a chat server's requests.")
        ],
        None,
    ),
    "escalate": (
        Annotated[str | None, Option(metavar="MODEL", help="A dearer model, for doubtful scenes.")],
        None,
    ),
    "ask": (
        Annotated[
            str | None,
            Option(
                metavar="scene|each",
                help="Read a scene in one request, as a chat model does by default, "
                "or ask each sentence, with probabilities.",
            ),
        ],
        None,
    ),
    "doubt": (
        Annotated[
            float, Option(min=0, max=0.5, help="Escalate probabilities from this to 1 minus this.")
        ],
        0.05,
    ),
}


def with_perceiver_options(*left_out: str, models: str = _MODELS) -> Callable[[Command], Command]:
    """Add the options to a command, which reads them from its context."""
    options = _OPTIONS | {"model": (Annotated[str, Option(help=models)], "local")}

    def decorate(command: Command) -> Command:
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=value)
            for name, (kind, value) in options.items()
            if name not in left_out
        ]

        own = inspect.signature(command).parameters

        @wraps(command)
        def extended(**given: Any) -> None:
            command(**{name: value for name, value in given.items() if name in own})

        every = [*own.values(), *added]
        extended.__signature__ = inspect.Signature(every)  # type: ignore[attr-defined]
        extended.__annotations__ = {each.name: each.annotation for each in every}
        return extended

    return decorate


def given_perceiver_options(context: typer.Context) -> list[str]:
    """The flags that ask for something other than the default, the seed aside."""
    return [
        option.opts[0]
        for option in context.command.params
        if option.name in _OPTIONS.keys() - {"seed"}
        and context.params[option.name] != option.default
    ]


def perceiver_settings(context: typer.Context) -> dict[str, Any]:
    """The arguments for `normas.perceiver`, with progress reported now and then."""
    report = now_and_then(say)

    def progress(usage: "Usage") -> None:
        report(f"  {usage.calls:,} questions answered")

    given = {name: value for name, value in context.params.items() if name in _OPTIONS}
    if given.get("extra_body") is not None:
        given["extra_body"] = _extra_body(given["extra_body"])
    return given | {"progress": progress}


def _extra_body(written: str) -> Any:
    try:
        return json.loads(written)
    except (ValueError, RecursionError) as cause:
        example = """'{"top_p": 0.9}'"""
        raise NormasError(f"--extra-body is not JSON: {cause}; write it as {example}") from None


@contextmanager
def perceiving(context: typer.Context) -> Iterator["Perceiver"]:
    """The perceiver that a command's options describe. Print results only after the block.

    When the block ends, what was used is reported and then any failed answers, so that they
    come before the results. If no answer came at all, that is an error.
    """
    from normas.perception.perceiver import perceiver as make_perceiver

    settings = perceiver_settings(context)
    if record := settings.pop("record", None):
        check_new(Path(record))
    perceiver = make_perceiver(**settings, record=bool(record))
    try:
        yield perceiver
    finally:
        if perceiver.usage.questions:
            say(perceiver.usage)
            if record:
                perceiver.save_table(record)
    say_first(context, perceiver.usage.failure_notice())


def say_first(context: typer.Context, notice: str | None) -> None:
    """Head the results with a notice of failed answers. JSON Lines have no room for one."""
    if notice and context.params.get("as_json"):
        say(notice)
    elif notice:
        print(notice, end="\n\n")
