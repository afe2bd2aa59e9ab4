"""`normas run`."""

import inspect
import sys
import traceback
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from normas.cli import options as opt
from normas.cli.perceiving import (
    given_perceiver_options,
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

    from normas.experiments.manifest import finite_summary, headline
    from normas.experiments.sweeps.plan import OWN_MODEL_STEPS
    from normas.experiments.sweeps.worker import seeded_globals
    from normas.society.institution import institution_of
    from normas.views.run_folder import save_run

    name = simulation.rpartition(":")[2]
    arguments = _arguments(kind, name, settings or [], norms, context.params["seed"])
    if preview and not hasattr(kind, "preview"):
        raise NormasError(f"{name} cannot count its questions, so --preview does not apply")
    folder = opt.output_folder(out, name)
    with ExitStack() as stack:
        if _takes_a_perceiver(kind, name, context):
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
        print("\n".join(f"{label:<24}{figure:>8}" for label, figure in headline(model).items()))
    (opt.say if as_json else print)(f"Report: {save_run(model, folder, arguments=arguments)}")


def _arguments(
    kind: Any, name: str, settings: list[str], norms: str | None, seed: int
) -> dict[str, Any]:
    from normas.experiments.sweeps.plan import check_names
    from normas.experiments.sweeps.worker import seed_argument

    values: dict[str, Any] = dict(opt.split_setting(each, "--set") for each in settings)
    takes = inspect.signature(kind.__init__).parameters
    if norms and "norms" not in takes:
        raise NormasError(f"{name} has no rule file, so --norms does not apply")
    if hasattr(kind, "parameter_class"):
        own = {*kind.file_arguments, *takes} - {"seed", "rng", "norms", "perceiver"}
        kind.parameter_class.checked({k: v for k, v in values.items() if k not in own})
    else:
        values = {key: opt.setting_value(written) for key, written in values.items()}
        check_names(kind, dict.fromkeys(takes.keys() & {"norms", "perceiver"}) | values)
    return values | {seed_argument(kind): seed} | ({"norms": norms} if norms else {})


def _takes_a_perceiver(kind: Any, name: str, context: typer.Context) -> bool:
    """Without --model, the perceiver is the one that the class names as its default, if any."""
    parameter = inspect.signature(kind.__init__).parameters.get("perceiver")
    is_named = getattr(context.get_parameter_source("model"), "name", "") != "DEFAULT"
    given = given_perceiver_options(context)
    if parameter is None:
        if given:
            raise NormasError(f"{name} reads no scenes, so {given[0]} does not apply")
        return False
    if not is_named and isinstance(parameter.default, str):
        context.params["model"] = parameter.default
    return (
        is_named
        or bool(given)
        or isinstance(parameter.default, str)
        or parameter.default is parameter.empty
    )


def _announce_download(kind: Any, arguments: dict[str, Any], perceiver: Any) -> None:
    from normas.language_models.local.loading import require_local_extra

    if not hasattr(kind, "preview") or kind.preview(arguments, perceiver, most=1).new_if_all_no:
        require_local_extra()
        opt.say("The first run downloads the model and takes minutes; answers are cached.")


def _ran(kind: Any, arguments: dict[str, Any], most: int | None) -> Any:
    try:
        model, steps, report_at = kind(**arguments), 0, _STEPS_BETWEEN_REPORTS
        while getattr(model, "running", True) and steps != most:
            model.step()
            steps += 1
            if steps == report_at:
                opt.say(f"Step {steps:,}")
                report_at += max(_STEPS_BETWEEN_REPORTS, report_at // 4)
    except Exception as cause:
        file = getattr(sys.modules.get(kind.__module__), "__file__", None)
        own = [each for each in traceback.extract_tb(cause.__traceback__) if each.filename == file]
        if kind.__module__.startswith("normas.") or not own:
            raise
        label = "" if isinstance(cause, NormasError) else f"{type(cause).__name__}: "
        raise NormasError(f"{own[-1].filename}:{own[-1].lineno}: {label}{cause}") from None
    return model
