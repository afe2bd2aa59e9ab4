"""`normas run`."""

import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from normas.cli import options as opt
from normas.cli.making import model_arguments, run_options, takes_a_perceiver
from normas.cli.perceiving import (
    perceiving,
    say_first,
    with_perceiver_options,
)
from normas.errors import NormasError
from normas.models.catalogue import MODELS, model_class

if TYPE_CHECKING:
    from normas.experiments.runs.run import Run

_FIRST_REPORT = 40


@with_perceiver_options()
def run(
    context: typer.Context,
    simulation: Annotated[
        str, typer.Argument(metavar="MODEL", help=f"{', '.join(MODELS)}, or FILE.py:CLASS.")
    ],
    settings: opt.Settings = None,
    norms: opt.NormsOption = None,
    out: Annotated[Path | None, opt.Option(help="A new folder. Default: runs/MODEL-N.")] = None,
    as_json: opt.Json = False,
    preview: opt.PreviewFlag = False,
    max_steps: Annotated[
        int | None, opt.Option(min=1, help="Cut the run off. For a model of your own: 1000.")
    ] = None,
) -> None:
    """Simulate a society, and write its tables and a report."""
    from normas.experiments.runs import making
    from normas.experiments.runs.manifest import for_json
    from normas.experiments.runs.recording import recording
    from normas.experiments.runs.run import Run
    from normas.experiments.sweeps.answers import one_budget
    from normas.language_models.run import under_options
    from normas.language_models.usage import total

    with ExitStack() as stack:
        used = stack.enter_context(recording())
        stack.enter_context(under_options(run_options(context)))
        stack.enter_context(one_budget(()))
        kind: Any = model_class(simulation)
        name = simulation.rpartition(":")[2]
        values = dict(opt.split_setting(each, "--set") for each in settings or [])
        arguments = model_arguments(kind, values, norms)
        if preview and not hasattr(kind, "preview"):
            raise NormasError(f"{name} cannot count its questions, so --preview does not apply")
        folder = stack.enter_context(opt.output_folder(out, name))
        with ExitStack() as asking:
            if takes_a_perceiver(kind, context):
                perceiver = asking.enter_context(perceiving(context))
                if preview:
                    opt.print_preview(kind.preview(arguments, perceiver), as_json)
                    return
                if context.params["model"].startswith("local") and not context.params["offline"]:
                    _announce_download(kind, arguments, perceiver)
                arguments["perceiver"] = perceiver
            most = max_steps or (None if making.checks_parameters(kind) else making.OWN_MODEL_STEPS)
            with redirect_stdout(sys.stderr), making.located_errors(kind):
                done = stack.enter_context(Run.made(kind, arguments, context.params["seed"]))
                done.finish(most, _report_progress)
        if "perceiver" not in arguments:
            say_first(context, total(used.usage.values()).failure_notice())
        with making.located_errors(kind):
            # The figures come first, so that a full disk does not lose them.
            if as_json:
                opt.print_json(for_json(done.summary()))
            else:
                _print_tiles(done)
            from normas.views.run_folder import write_run

            (opt.say if as_json else print)(f"Report: {write_run(done, used, folder)}")


def _print_tiles(done: "Run") -> None:
    """Without a summary of the model's own, the last step's compliance would pass for the run's."""
    has_summary = hasattr(done.model, "summary")
    for tile in done.tiles():
        print(f"{tile.label:<24}{tile.value:>8}  {'' if has_summary else tile.span}".rstrip())


def _announce_download(kind: Any, arguments: dict[str, Any], perceiver: Any) -> None:
    from normas.language_models.local.loading import require_local_extra

    if not hasattr(kind, "preview") or kind.preview(arguments, perceiver, most=1).new_if_all_no:
        require_local_extra()
        opt.say("The first run downloads the model and takes minutes; answers are cached.")


def _report_progress(steps: int) -> None:
    """At step 40, 80, 160 and so on."""
    if steps % _FIRST_REPORT == 0 and (steps // _FIRST_REPORT).bit_count() == 1:
        opt.say(f"Step {steps:,}")
