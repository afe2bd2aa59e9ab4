"""`normas sweep`."""

import json
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from normas.cli import options as opt
from normas.errors import NormasError
from normas.files import check_new
from normas.models.catalogue import MODELS

if TYPE_CHECKING:
    from normas.views.results import Results

_WORDS = {"true": True, "false": False, "none": None, "null": None}


def sweep(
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
) -> None:
    """Run a model many times at each combination of parameters."""
    from contextlib import redirect_stdout

    from normas.views.results import sweep as run

    varied = _by_name(vary or [], "--vary")
    named = [f"{name}={value}" for name, value in (("norms", norms), ("perceiver", model)) if value]
    fixed = _by_name([*(settings or []), *named], "--set")
    if csv:
        check_new(csv)
    sys.path.append(str(Path.cwd()))  # for MODULE:CLASS
    with redirect_stdout(sys.stderr):  # a model's own prints are no results
        results = run(
            simulation,
            {name: _values(written) for name, written in varied.items()},
            fixed={name: _value(written) for name, written in fixed.items()},
            runs=runs,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            out=out,
            max_steps=max_steps,
            every=every,
            say=opt.say,
        )
    if csv:
        results.to_csv(csv)
    _print(results, as_json)


def _by_name(written: list[str], option: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in (opt.split_setting(each, option) for each in written):
        if name in found:
            raise NormasError(f"{option} {name} is given twice")
        found[name] = value
    return found


def _value(written: str) -> Any:
    if written.lower() in _WORDS:
        return _WORDS[written.lower()]
    for read in (int, float) if re.match(r"[-+.\d]", written) else ():
        try:
            return read(written)
        except ValueError:
            continue
    return written


def _values(written: str) -> list[Any]:
    """A comma in brackets, or before a further rate of a noisy oracle, does not separate."""
    if written.startswith("["):
        try:
            return list(json.loads(written))
        except (ValueError, RecursionError):
            written = written.strip("[]")
    parts = re.split(r",(?![^()]*\))(?!\s*(?:miss|false.alarm)=)", written)
    return [_value(part.strip()) for part in parts if part.strip()]


def _print(results: "Results", as_json: bool) -> None:
    summary, runs = results.summary(), results.runs
    if as_json and len(summary):
        print(summary.to_json(orient="records", lines=True), end="")
    elif len(summary):
        print(summary.to_string(index=False, float_format="{:.4g}".format, na_rep="-"))
    for error, count in runs.error.value_counts().head(3).items():
        opt.say(f"{count:,} run(s) failed: {error}")
    if runs.censored.any():
        opt.say(f"{runs.censored.sum():,} run(s) were censored, so mean times are lower bounds.")
    opt.say(f"{len(runs):,} runs: {results.folder / 'runs.parquet'}")
