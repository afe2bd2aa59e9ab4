"""`normas synthesise` and `normas optimise`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from normas.cli import options as opt
from normas.errors import NormasError
from normas.storage.files import check_new, write_new

Model = Annotated[str, typer.Argument(metavar="MODEL", help="A ready model, or FILE.py:CLASS.")]


def synthesise(
    simulation: Model,
    settings: opt.Settings = None,
    norms: opt.NormsOption = None,
    keep: Annotated[
        str | None, opt.Option(metavar="MEASURE", help="A result to leave as high as possible.")
    ] = None,
    sanction: Annotated[
        str | None, opt.Option(metavar="TERM", help="For each new norm, such as fine(10).")
    ] = None,
    runs: Annotated[int, opt.Option(min=1, help="How many to watch under each rule file.")] = 1,
    max_steps: Annotated[int, opt.Option(min=1, help="Cut runs off.")] = 200,
    seed: opt.Seed = 0,
    out: Annotated[Path | None, opt.Option(help="A new rule file. Default: print it.")] = None,
    as_json: opt.Json = False,
) -> None:
    """Find norms that prevent what a model calls a conflict."""
    from normas.experiments.synthesis.synthesise import synthesise as search

    if out:
        check_new(out)
    options: dict[str, Any] = {"keep": keep, "sanction": sanction, "max_steps": max_steps}
    with redirect_stdout(sys.stderr):
        found = search(
            simulation,
            norms=norms,
            fixed=_fixed(settings),
            runs=runs,
            seed=seed,
            say=opt.say,
            **options,
        )
    if as_json:
        figures = {name: value for name, value in vars(found).items() if name != "verification"}
        opt.print_json(figures | {"findings": [f.to_dict() for f in found.verification.findings]})
    elif not out:
        print(found.text, end="")
    if out:
        write_new(out, found.text)
    opt.say(found)
    raise typer.Exit(int(bool(found.conflicts[1])))


def optimise(
    simulation: Model,
    number: Annotated[
        list[str] | None,
        opt.Option(metavar="NAME=LOW:HIGH[:STEP]", help="A number in the rules. May repeat."),
    ] = None,
    maximise: Annotated[str | None, opt.Option(metavar="MEASURE", help="A result.")] = None,
    minimise: Annotated[str | None, opt.Option(metavar="MEASURE", help="A result.")] = None,
    settings: opt.Settings = None,
    norms: opt.NormsOption = None,
    trials: Annotated[int, opt.Option(min=1, help="How many sets of values to try.")] = 32,
    runs: Annotated[int, opt.Option(min=1, help="How many for each trial.")] = 5,
    confirm: Annotated[int, opt.Option(min=2, help="Fresh seeds to run the winner on.")] = 20,
    seed: opt.Seed = 0,
    workers: Annotated[int, opt.Option(min=1, help="Processes on this machine.")] = 1,
    out: Annotated[Path | None, opt.Option(help="A folder to write to, or to resume in.")] = None,
    max_steps: Annotated[int | None, opt.Option(min=1, help="Cut runs off.")] = None,
    as_json: opt.Json = False,
) -> None:
    """Search for the best values of numbers in a rule file, such as a quota or a fine."""
    from normas.experiments.optimise import optimise as search

    if number and bool(maximise) == bool(minimise):
        raise NormasError("give either --maximise MEASURE or --minimise MEASURE")
    ranges = {
        name: [opt.setting_value(end.strip()) for end in written.split(":")]
        for name, written in opt.by_name(number or [], "--number").items()
    }
    with redirect_stdout(sys.stderr):
        found = search(
            simulation,
            ranges,
            maximise or minimise or "",
            minimise=bool(minimise),
            norms=norms,
            fixed=_fixed(settings),
            trials=trials,
            runs=runs,
            confirm=confirm,
            seed=seed,
            workers=workers,
            out=out,
            max_steps=max_steps,
            say=opt.say,
        )
    if as_json:
        fields = ("numbers", "measure", "searched", "confirmed", "change", "failure_notice")
        opt.print_json({name: getattr(found, name) for name in fields})
    else:
        print(found)
    opt.say(f"The rule file: {found.folder / 'best.pl'}")


def _fixed(settings: list[str] | None) -> dict[str, Any]:
    written = opt.by_name(settings or [], "--set")
    return {name: opt.setting_value(value) for name, value in written.items()}
