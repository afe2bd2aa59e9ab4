"""`normas run`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from normas.cli import options as opt
from normas.cli.perceiving import perceiving, with_perceiver_options
from normas.errors import NormasError, suggestion

_PROGRESS_LINES = 5


@with_perceiver_options()
def run(
    context: typer.Context,
    simulation: Annotated[str, typer.Argument(metavar="MODEL", help="What to simulate: town.")],
    settings: Annotated[
        list[str] | None, opt.Option("--set", metavar="KEY=VALUE", help="A parameter. May repeat.")
    ] = None,
    norms: Annotated[str, opt.Option(help="A library name or a path.")] = "everyday",
    out: Annotated[Path | None, opt.Option(help="A new folder. Default: runs/MODEL-N.")] = None,
    as_json: opt.Json = False,
    preview: opt.PreviewFlag = False,
) -> None:
    """Simulate a society, and write its tables and a report."""
    from normas.models.town_parameters import TownParameters
    from normas.norms.rule_set import load

    if simulation != "town":
        raise NormasError(
            f"unknown model {simulation}{suggestion(simulation, ['town']) or '; there is: town'}"
        )
    values = dict(map(_setting, settings or []))
    parameters, rules = TownParameters.checked(values), load(norms)
    model, offline, seed = (context.params[name] for name in ("model", "offline", "seed"))
    folder = opt.output_folder(out, simulation)
    with perceiving(context) as eye:
        from normas.models.town_scenes import town_scenes

        scenes = town_scenes(rules, parameters)
        if preview:
            opt.print_preview(eye.preview(rules, scenes, first_only=True), as_json)
            return
        if model.startswith("local") and not offline:
            from normas.perception.local.loading import require_local_extra

            if eye.preview(rules, scenes[:1], first_only=True).new_if_all_no:
                require_local_extra()
                opt.say("The first run downloads the model and takes minutes; answers are cached.")
        opt.say(f"Reading {len(scenes)} scenes with {model}")
        from normas.models.town import Town

        town = Town(norms=rules, perceiver=eye, seed=seed, **values)

    from normas.views.run_folder import save_run

    while town.running:
        town.step()
        if town.day % max(1, parameters.steps // _PROGRESS_LINES) == 0:
            opt.say(f"Step {town.day} of {parameters.steps}")
    report, summary = save_run(town, folder), town.summary()
    if as_json:
        opt.print_json(summary)
        opt.say(f"Report: {report}")
    else:
        print(f"{_described(summary)}\nReport: {report}")


def _setting(written: str) -> tuple[str, str]:
    name, equals, value = written.partition("=")
    if not equals:
        raise NormasError(f"--set {written}: write KEY=VALUE")
    return name.strip(), value.strip()


def _described(summary: dict[str, Any]) -> str:
    shares = {"final compliance": summary["compliance"]}
    shares |= {f"  {norm}": share for norm, share in summary["compliance_by_norm"].items()}
    rows = [(name, "-" if share is None else f"{share:.0%}") for name, share in shares.items()]
    counts = ("events", "violations", "sanctions", "wrongful_sanctions", "missed_sanctions")
    rows += [(name.replace("_", " "), f"{summary[name]:,}") for name in counts]
    return "\n".join(f"{name:<24}{value:>8}" for name, value in rows)
