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
    from normas.perception.perceiver import Perceiver, Preview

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
    values: dict[str, Any] = dict(opt.split_setting(each, "--set") for each in settings or [])
    kind = ready_model(simulation)
    takes = inspect.signature(kind.__init__).parameters
    kind.parameter_class.checked({k: v for k, v in values.items() if k not in kind.file_arguments})
    if norms and "norms" not in takes:
        raise NormasError(f"{simulation} has no rule file, so --norms does not apply")
    if preview and simulation != "town":
        raise NormasError("--preview is only for the town")
    values |= {"seed": context.params["seed"], **({"norms": norms} if norms else {})}
    folder = opt.output_folder(out, simulation)
    if "perceiver" not in takes:
        if given := given_perceiver_options(context):
            raise NormasError(f"{simulation} reads no scenes, so {given[0]} does not apply")
        model = _ran(kind(**values))
    else:
        if getattr(context.get_parameter_source("model"), "name", "") == "DEFAULT":
            context.params["model"] = takes["perceiver"].default
        with perceiving(context) as perceiver:
            if preview:
                opt.print_preview(_preview(perceiver, values), as_json)
                return
            local = context.params["model"].startswith("local") and not context.params["offline"]
            if local and (simulation != "town" or _preview(perceiver, values, 1).new_if_all_no):
                from normas.language_models.local.loading import require_local_extra

                require_local_extra()
                opt.say("The first run downloads the model and takes minutes; answers are cached.")
            values["perceiver"] = perceiver
            model = _ran(kind(**values))

    from normas.experiments.manifest import finite_summary
    from normas.views.run_folder import save_run

    # The figures come first, so that a full disk does not lose them.
    summary = finite_summary(model)
    if as_json:
        opt.print_json(summary)
    else:
        rows = _town_rows(summary) if simulation == "town" else _rows(summary)
        print("\n".join(f"{name:<24}{value:>8}" for name, value in rows))
    (opt.say if as_json else print)(f"Report: {save_run(model, folder)}")


def _preview(perceiver: "Perceiver", values: dict[str, Any], most: int | None = None) -> "Preview":
    from normas.models.town_parameters import TownParameters
    from normas.models.town_scenes import town_scenes
    from normas.norms.rule_set import as_norms
    from normas.society.casebook import with_actors

    rules = as_norms(values.get("norms", "everyday"))
    own = {name: value for name, value in values.items() if name not in ("norms", "seed")}
    scenes = with_actors(rules, town_scenes(rules, TownParameters.checked(own)))
    return perceiver.preview(rules, scenes[:most], first_only=True)


def _ran(model: "Simulation[Any]") -> "Simulation[Any]":
    report_at = _STEPS_BETWEEN_REPORTS
    while model.running:
        model.step()
        if model.steps == report_at:
            opt.say(f"Step {model.steps:,}")
            report_at += max(_STEPS_BETWEEN_REPORTS, report_at // 4)
    return model


def _rows(summary: dict[str, Any]) -> list[tuple[str, str]]:
    return [
        (name.replace("_", " "), f"{value:.4g}" if isinstance(value, float) else str(value))
        for name, value in summary.items()
        if value is not None
    ]


def _town_rows(summary: dict[str, Any]) -> list[tuple[str, str]]:
    shares = {"final compliance": summary["compliance"]}
    shares |= {f"  {norm}": share for norm, share in summary["compliance_by_norm"].items()}
    shares["believed required"] = summary["belief"]
    rows = [(name, "-" if share is None else f"{share:.0%}") for name, share in shares.items()]
    counts = ("events", "violations", "sanctions", "wrongful_sanctions", "missed_sanctions")
    rows += [(name.replace("_", " "), f"{summary[name]:,}") for name in counts]
    return [*rows, ("sanctions for silence", f"{summary['meta_sanctions']:,}")]
