"""`normas replicate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from normas.cli import options as opt
from normas.storage.files import staged
from normas.storage.tables import aligned

if TYPE_CHECKING:
    from normas.experiments.replicate import Check

_MOST_WORKERS = 8


def replicate(
    context: typer.Context,
    seed: opt.Seed = 0,
    workers: Annotated[
        int | None, opt.Option(min=1, help="Processes. Default: one a core, up to 8.")
    ] = None,
    quick: Annotated[bool, opt.Option("--quick", help="Few runs, and so wide intervals.")] = False,
    out: Annotated[
        Path | None, opt.Option(help="A new folder. Default: runs/replication-N.")
    ] = None,
    as_json: opt.Json = False,
) -> None:
    """Hold the classic models against their reference values, and draw the classic figures."""
    from loky import cpu_count

    from normas.experiments.replicate import replicate as run
    from normas.experiments.versions import versions
    from normas.views.classic_figures import classic_figures

    folder = context.with_resource(opt.output_folder(out, "replication"))
    done = run(seed, workers or min(cpu_count(), _MOST_WORKERS), quick, opt.say)
    rows = [vars(check) | {"ok": check.ok} for check in done.checks]
    with staged(folder) as draft:
        draft.mkdir()
        stored = {"format": "normas.replication", "version": 1, "seed": seed, "quick": quick}
        stored |= {"versions": versions(), "checks": rows, "not_tested": done.not_tested}
        text = json.dumps(stored, indent=1)
        (draft / "replication.json").write_text(text, encoding="utf-8")
        for name, figure in classic_figures(done).items():
            figure.savefig(draft / f"{name}.png", dpi=130)
    if as_json:
        for row in rows:
            opt.print_json(row)
    else:
        print(_described(done.checks))
    for study in done.not_tested:
        opt.say(f"Not tested with --quick: {study}")
    outside = sum(not check.ok for check in done.checks)
    opt.say(f"{outside} of {len(rows)} are outside their intervals. Figures: {folder}")
    if outside:
        raise typer.Exit(1)


def _described(checks: list["Check"]) -> str:
    def number(value: float) -> str:
        return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"

    rows = [("model", "setting", "measure", "runs", "reference", "ours", "interval", "")]
    for check in checks:
        figures = (
            number(check.reference),
            number(check.ours),
            f"{number(check.low)} to {number(check.high)}",
        )
        verdict = "ok" if check.ok else "OUTSIDE"
        rows.append(
            (
                check.model,
                check.setting,
                check.measure,
                str(check.runs or "exact"),
                *figures,
                verdict,
            )
        )
    return aligned(rows)
