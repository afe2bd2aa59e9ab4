"""`normas bench`."""

from pathlib import Path
from typing import Annotated

import typer

from normas.cli import options as opt
from normas.cli.perceiving import perceiver_settings, with_perceiver_options

_SUITES = "stories, casa, hard_hats, hearsay, diversity, social, or a rule file of your own."


@with_perceiver_options("calibration", "record")
def bench(
    context: typer.Context,
    suite: Annotated[str, typer.Argument(metavar="SUITE", help=_SUITES)],
    data: Annotated[Path | None, opt.Option(help="The publisher's data, or a scenes file.")] = None,
    limit: Annotated[int | None, opt.Option(min=1, help="Take a sample of N items.")] = None,
    out: Annotated[Path | None, opt.Option(help="A folder to write to, or to resume in.")] = None,
    as_json: opt.Json = False,
    judge: Annotated[
        str | None, opt.Option(metavar="MODEL", help="Follow CASA's own protocol, with this judge.")
    ] = None,
    judge_base_url: Annotated[str | None, opt.Option(help="The judge's own server.")] = None,
    guard: Annotated[
        str | None, opt.Option(metavar="MODEL", help="The perceiver of that protocol's guard.")
    ] = None,
    retrieval: Annotated[
        str | None, opt.Option(help="For social: a folder of texts, wikipedia, or an api.php.")
    ] = None,
) -> None:
    """Measure the hybrid against the same model alone."""
    from normas.views.bench import bench as run

    done = run(
        suite,
        data=data,
        limit=limit,
        out=out,
        judge=judge,
        judge_base_url=judge_base_url,
        guard=guard,
        retrieval=retrieval,
        say=opt.say,
        **perceiver_settings(context),
    )
    closing = "\n".join([*done.notes, f"Report: {done.report}"])
    if as_json:
        for result in done.results:
            opt.print_json(result)
        opt.say(closing)
    else:
        print(f"{done}\n\n{closing}")
