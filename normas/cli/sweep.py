"""`normas sweep`."""

import json
import re
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from normas.cli import options as opt
from normas.cli.making import RUN_FLAGS, run_options
from normas.cli.perceiving import (
    given_perceiver_options,
    perceiver_settings,
    say_first,
    with_perceiver_options,
)
from normas.errors import NormasError
from normas.models.catalogue import MODELS
from normas.storage.files import check_new
from normas.storage.tables import setting_text

if TYPE_CHECKING:
    from normas.experiments.sweeps.results import Results


@with_perceiver_options("model", "seed", "record")
def sweep(
    context: typer.Context,
    simulation: Annotated[
        str, typer.Argument(metavar="MODEL", help=f"{', '.join(MODELS)}, or FILE.py:CLASS.")
    ],
    vary: Annotated[
        list[str] | None, opt.Option(metavar="KEY=V1,V2", help="Values to try. May repeat.")
    ] = None,
    settings: opt.Settings = None,
    norms: opt.NormsOption = None,
    model: Annotated[str | None, opt.Option(help="The perceiver, if the model has one.")] = None,
    runs: Annotated[int, opt.Option(min=1, help="How many for each combination.")] = 10,
    seed: opt.Seed = 0,
    workers: Annotated[int, opt.Option(min=1, help="Processes on this machine.")] = 1,
    scheduler: Annotated[
        str | None, opt.Option(metavar="ADDRESS", help="Use a Dask cluster instead.")
    ] = None,
    out: Annotated[Path | None, opt.Option(help="A folder to write to, or to resume in.")] = None,
    max_steps: Annotated[
        int | None, opt.Option(min=1, help="Cut runs off. For a model of your own: 1000.")
    ] = None,
    every: Annotated[int, opt.Option(min=1, help="Keep every Nth row of each time series.")] = 1,
    csv: Annotated[Path | None, opt.Option(help="A new folder for the tables as CSV.")] = None,
    as_json: opt.Json = False,
    report: Annotated[
        Path | None, opt.Option(help="A new folder for a report, with figures as PDF and SVG.")
    ] = None,
    measure: Annotated[
        list[str] | None, opt.Option(help="A measure for the report to show. May repeat.")
    ] = None,
) -> None:
    """Run a model many times at each combination of parameters."""
    from contextlib import redirect_stdout

    from normas.experiments.sweeps.runner import sweep as run
    from normas.language_models.run import under_options

    varied = {name: _values(written) for name, written in opt.by_name(vary or [], "--vary").items()}
    named = [f"{name}={value}" for name, value in (("norms", norms), ("perceiver", model)) if value]
    written = opt.by_name([*(settings or []), *named], "--set")
    fixed = {name: opt.setting_value(each) for name, each in written.items()}
    if flags := [flag for flag in given_perceiver_options(context) if flag != "--model"]:
        if "perceiver" in varied:
            varied["perceiver"] = [_configured(context, each) for each in varied["perceiver"]]
        elif "perceiver" in fixed:
            fixed["perceiver"] = _configured(context, fixed["perceiver"])
        elif others := [flag for flag in flags if flag not in RUN_FLAGS]:
            raise NormasError(f"{others[0]} needs --model, to say which perceiver it is for")
    if measure and not report:
        raise NormasError("--measure needs --report, since it says what the report shows")
    for folder in filter(None, (csv, report)):
        if out is None or folder.resolve() != out.resolve():
            check_new(folder)
    # A model's own prints are no results.
    with (
        redirect_stdout(sys.stderr),
        warnings.catch_warnings(),
        under_options(run_options(context)),
    ):
        warnings.filterwarnings("ignore", module=run.__module__)  # its notice is printed below
        results = run(
            simulation,
            varied,
            fixed=fixed,
            runs=runs,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            out=out,
            max_steps=max_steps,
            every=every,
            say=opt.say,
        )
    say_first(context, results.notice)
    if csv:
        results.to_csv(csv)
    _print(results, as_json)
    if report:
        opt.say(f"Report: {results.report(report, *(measure or ()))}")


def _configured(context: typer.Context, model: object) -> object:
    """An oracle stays a name: the options do not bear on it, and each run seeds its errors."""
    from normas.perception.perceiver import perceiver

    if str(model).partition(":")[0] in ("oracle", "noisy"):
        return model
    settings = perceiver_settings(context)
    settings["model"] = str(model)
    return perceiver(**settings)


def _values(written: str) -> list[Any]:
    """A comma in brackets, or before a further rate of a noisy oracle, does not separate."""
    if written.startswith("["):
        try:
            return list(json.loads(written))
        except (ValueError, RecursionError):
            written = written.strip("[]")
    parts = re.split(r",(?![^()]*\))(?!\s*(?:miss|false.alarm)=)", written)
    return [opt.setting_value(part.strip()) for part in parts if part.strip()]


def _print(results: "Results", as_json: bool) -> None:
    summary, runs = results.summary(), results.runs
    if as_json and len(summary):
        print(summary.to_json(orient="records", lines=True), end="")
    elif len(summary):
        named = summary.assign(**{name: summary[name].map(setting_text) for name in results.varied})
        print(named.to_string(index=False, float_format="{:.4g}".format, na_rep="-"))
    for error, count in runs.error.value_counts().head(3).items():
        opt.say(f"{count:,} run(s) failed: {error}")
    if runs.censored.any() and ("converged" in runs or not results.has_fixed_horizon):
        opt.say(f"{runs.censored.sum():,} run(s) were censored, so mean times are lower bounds.")
    opt.say(f"{len(runs):,} runs: {results.folder / 'runs.parquet'}")
    if runs.error.notna().all():
        raise NormasError("every run failed, so there is no result")
