"""`normas run`."""

import inspect
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from normas.cli import options as opt
from normas.cli.perceiving import given_perceiver_options, perceiving, with_perceiver_options
from normas.errors import NormasError
from normas.models.catalogue import MODELS, ready_model

if TYPE_CHECKING:
    from normas.models.simulation import Simulation

_STEPS_BETWEEN_REPORTS = 40


@with_perceiver_options()
def run(
    context: typer.Context,
    simulation: Annotated[str, typer.Argument(metavar="MODEL", help=f"{', '.join(MODELS)}.")],
    settings: opt.Settings = None,
    norms: opt.NormsOption = None,
    out: Annotated[Path | None, opt.Option(help="A new folder. Default: runs/MODEL-N.")] = None,
    as_json: opt.Json = False,
    preview: opt.PreviewFlag = False,
) -> None:
    """Simulate a society, and write its tables and a report."""
    from normas.norms.rule_set import load

    values: dict[str, Any] = dict(opt.split_setting(each, "--set") for each in settings or [])
    kind = ready_model(simulation)
    kind.parameter_class.checked(values)
    folder = opt.output_folder(out, simulation)
    if simulation == "town":
        model = _town(context, load(norms or "everyday"), values, preview, as_json)
        if model is None:
            return
    else:
        if given := [*given_perceiver_options(context), *["--preview"] * preview]:
            raise NormasError(f"{simulation} reads no scenes, so {given[0]} does not apply")
        if norms and "norms" not in inspect.signature(kind.__init__).parameters:
            raise NormasError(f"{simulation} has no rule file, so --norms does not apply")
        values |= {"norms": norms} if norms else {}
        model = kind(seed=context.params["seed"], **values)

    from normas.experiments.manifest import finite_summary
    from normas.views.run_folder import save_run

    report_at = _STEPS_BETWEEN_REPORTS
    while model.running:
        model.step()
        if model.steps == report_at:
            opt.say(f"Step {model.steps:,}")
            report_at += max(_STEPS_BETWEEN_REPORTS, report_at // 4)
    report, summary = save_run(model, folder), finite_summary(model)
    if as_json:
        opt.print_json(summary)
        opt.say(f"Report: {report}")
    else:
        rows = _town_rows(summary) if simulation == "town" else _rows(summary)
        print("\n".join([*(f"{name:<24}{value:>8}" for name, value in rows), f"Report: {report}"]))


def _town(
    context: typer.Context, rules: Any, values: dict[str, Any], preview: bool, as_json: bool
) -> "Simulation[Any] | None":
    from normas.models.town import Town
    from normas.models.town_scenes import town_scenes

    model = context.params["model"]
    with perceiving(context) as eye:
        if preview:
            scenes = town_scenes(rules, Town.parameter_class.checked(values))
            opt.print_preview(eye.preview(rules, scenes, first_only=True), as_json)
            return None
        slow = " The first time, that downloads the model and takes minutes; answers are cached."
        opt.say(f"Reading the scenes with {model}." + slow * model.startswith("local"))
        return Town(norms=rules, perceiver=eye, seed=context.params["seed"], **values)


def _rows(summary: dict[str, Any]) -> list[tuple[str, str]]:
    return [
        (name.replace("_", " "), f"{value:.4g}" if isinstance(value, float) else str(value))
        for name, value in summary.items()
        if value is not None
    ]


def _town_rows(summary: dict[str, Any]) -> list[tuple[str, str]]:
    shares = {"final compliance": summary["compliance"]}
    shares |= {f"  {norm}": share for norm, share in summary["compliance_by_norm"].items()}
    rows = [(name, "-" if share is None else f"{share:.0%}") for name, share in shares.items()]
    counts = ("events", "violations", "sanctions", "wrongful_sanctions", "missed_sanctions")
    return rows + [(name.replace("_", " "), f"{summary[name]:,}") for name in counts]
