"""The command line. Each command imports what it needs only when it runs."""

import errno
import gc
import os
import sys
import warnings
from importlib import import_module
from typing import Annotated, Any

import typer

from normas._version import __version__
from normas.errors import NormasError, NormasWarning

_OUTPUT_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EPIPE)

# Each command, with the module that has the function of its name.
_COMMANDS = {
    "run": "run",
    "judge": "judge",
    "monitor": "monitor",
    "check": "check",
    "verify": "verify",
    "diff": "verify",
    "draft": "draft",
    "calibrate": "calibrate",
    "tune": "tune",
    "bench": "bench",
    "learn": "learn",
    "tabulate": "tabulate",
    "sweep": "sweep",
    "rerun": "rerun",
    "synthesise": "design",
    "optimise": "design",
    "replicate": "replicate",
    "app": "app",
}


def commands(wanted: str | None = None) -> typer.Typer:
    """The command line. If one command is `wanted`, the others are not built, which takes time."""
    program = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    program.callback()(_options)
    for name, module in _COMMANDS.items():
        if name == wanted or wanted not in _COMMANDS:
            program.command()(getattr(import_module(f"normas.cli.{module}"), name))
    return program


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"normas {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A model reads the scene, logic decides, agents react."""


def _show_warning(
    message: Warning | str, category: type[Warning], filename: str, lineno: int, *_: Any, **__: Any
) -> None:
    if category is NormasWarning:
        print(f"warning: {message}", file=sys.stderr)
    else:
        sys.stderr.write(warnings.formatwarning(message, category, filename, lineno))


def main() -> None:
    """Exit with 0 when done, 1 for a failed check, 2 for bad input, 3 for a search cut short."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    warnings.showwarning = _show_warning
    program = commands(sys.argv[1] if len(sys.argv) > 1 else None)
    gc.freeze()  # what has been imported stays, so no collection need look at it
    try:
        try:
            program(prog_name="normas")
        finally:
            sys.stdout.flush()
    except NormasError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        if error.errno not in _OUTPUT_FAILURES:
            raise
        if error.errno != errno.EPIPE:
            print(f"error: the output cannot be written: {error.strerror}", file=sys.stderr)
        # Python flushes once more as it exits, and would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(2)
