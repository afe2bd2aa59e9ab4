"""`normas run`."""

import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from normas.cli import options as opt
from normas.cli.making import located_errors, model_arguments, takes_a_perceiver
from normas.cli.perceiving import (
    perceiving,
    say_first,
    with_perceiver_options,
)
from normas.errors import NormasError
from normas.models.catalogue import MODELS, model_class

_STEPS_BETWEEN_REPORTS = 40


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
    kind: Any = model_class(simulation)

    from normas.experiments.manifest import finite_summary, headline, headline_spans
    from normas.experiments.sweeps.plan import OWN_MODEL_STEPS
    from normas.experiments.sweeps.worker import seeded_globals
    from normas.society.institution import institution_of
    from normas.views.run_folder import save_run

    name = simulation.rpartition(":")[2]
    arguments = model_arguments(kind, name, settings or [], norms, context.params["seed"])
    if preview and not hasattr(kind, "preview"):
        raise NormasError(f"{name} cannot count its questions, so --preview does not apply")
    folder = opt.output_folder(out, name)
    with ExitStack() as stack:
        if takes_a_perceiver(kind, name, context):
            perceiver = stack.enter_context(perceiving(context))
            if preview:
                opt.print_preview(kind.preview(arguments, perceiver), as_json)
                return
            if context.params["model"].startswith("local") and not context.params["offline"]:
                _announce_download(kind, arguments, perceiver)
            arguments["perceiver"] = perceiver
        most = max_steps or (None if hasattr(kind, "parameter_class") else OWN_MODEL_STEPS)
        with redirect_stdout(sys.stderr), seeded_globals(context.params["seed"]):
            model = _ran(kind, arguments, most)
    if "perceiver" not in arguments and (institution := institution_of(model)):
        say_first(context, institution.failure_notice())

    # The figures come first, so that a full disk does not lose them.
    if as_json:
        opt.print_json(finite_summary(model))
    else:
        # Otherwise the last step's compliance would pass for that of the whole run.
        spans = {} if hasattr(model, "summary") else headline_spans(model)
        for label, figure in headline(model).items():
            print(f"{label:<24}{figure:>8}  {spans.get(label, '')}".rstrip())
    (opt.say if as_json else print)(f"Report: {save_run(model, folder, arguments=arguments)}")


def _announce_download(kind: Any, arguments: dict[str, Any], perceiver: Any) -> None:
    from normas.language_models.local.loading import require_local_extra

    if not hasattr(kind, "preview") or kind.preview(arguments, perceiver, most=1).new_if_all_no:
        require_local_extra()
        opt.say("The first run downloads the model and takes minutes; answers are cached.")


def _ran(kind: Any, arguments: dict[str, Any], most: int | None) -> Any:
    with located_errors(kind):
        model, steps, report_at = kind(**arguments), 0, _STEPS_BETWEEN_REPORTS
        while getattr(model, "running", True) and steps != most:
            model.step()
            steps += 1
            if steps == report_at:
                opt.say(f"Step {steps:,}")
                report_at += max(_STEPS_BETWEEN_REPORTS, report_at // 4)
    return model
