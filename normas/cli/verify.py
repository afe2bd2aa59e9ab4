"""`normas verify` and `normas diff`."""

from typing import TYPE_CHECKING, Annotated

import typer

from normas.cli import options as opt

if TYPE_CHECKING:
    from normas.verification.report import Verification

_CUT_SHORT = 3

Agents = Annotated[int, opt.Option(help="How many agents to try, beside any that the rules name.")]
Depth = Annotated[int, opt.Option(help="The most steps with input in a timeline. 0 for none.")]
Limit = Annotated[int, opt.Option(help="The most steps to try, over all timelines.")]


def verify(
    norms: opt.NormsArgument,
    choice: Annotated[
        list[str] | None,
        opt.Option(metavar='"go(A) ; wait(A)"', help="An agent must do one of these. May repeat."),
    ] = None,
    never: Annotated[
        list[str] | None, opt.Option(metavar="GOAL", help="This should never hold. May repeat.")
    ] = None,
    agents: Agents = 2,
    depth: Depth = 4,
    limit: Limit = 6_000,
    as_json: opt.Json = False,
) -> None:
    """Search a rule file for dilemmas, conflicts, forbidden states and idle norms."""
    from normas.verification.verify import verify as search

    bounds = {"agents": agents, "depth": depth, "limit": limit}
    _report(search(norms, choices=choice or (), never=never or (), **bounds), as_json)


def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A library name or a path.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Another.")],
    agents: Agents = 2,
    depth: Depth = 4,
    limit: Limit = 6_000,
    as_json: opt.Json = False,
) -> None:
    """Search for cases on which two rule files disagree."""
    from normas.verification.diff import diff as search

    _report(search(old, new, agents=agents, depth=depth, limit=limit), as_json)


def _report(result: "Verification", as_json: bool) -> None:
    if as_json:
        for finding in result.findings:
            opt.print_json(finding.to_dict())
        opt.say(result.summary())
    else:
        print(result)
    if result.faults:
        raise typer.Exit(1)
    raise typer.Exit(0 if result.is_complete else _CUT_SHORT)
