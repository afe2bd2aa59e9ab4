"""`normas bench`."""

from pathlib import Path
from typing import Annotated

import typer

from normas.cli import options as opt
from normas.cli.perceiving import perceiver_settings, say_first, with_perceiver_options

_SUITES = (
    "stories, casa, hard_hats, vests, hearsay, diversity, airline, moral_stories, social, "
    "or a rule file."
)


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
    contact: Annotated[
        str | None, opt.Option(help="Your email or web page, for a wiki. Default: NORMAS_CONTACT.")
    ] = None,
) -> None:
    """Measure the hybrid against the same model alone."""
    from normas.benchmarks.bench import bench as run

    done = run(
        suite,
        data=data,
        limit=limit,
        out=out,
        judge=judge,
        judge_base_url=judge_base_url,
        guard=guard,
        retrieval=retrieval,
        contact=contact,
        say=opt.say,
        **perceiver_settings(context),
    )
    closing = "\n".join(done.footnotes())
    if as_json:
        say_first(context, done.notice)
        for result in done.results:
            opt.print_json(result)
        opt.say(closing)
    else:
        print(f"{done}\n\n{closing}")
