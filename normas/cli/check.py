"""`normas check`."""

from typing import Annotated

import typer

from normas.cli import options as opt
from normas.errors import NormasError


def check(
    rule_sets: Annotated[
        list[str], typer.Argument(metavar="NORMS...", help="Library names or paths.")
    ],
    as_json: opt.Json = False,
) -> None:
    """Lint rule files and run their examples."""
    from normas.norms.rule_set import load

    status = 0
    for name in rule_sets:
        try:
            norms = load(name)
            warnings, results = norms.warnings(), norms.run_examples()
        except NormasError as error:
            opt.say("\n".join(f"error: {line}" for line in str(error).split("\n")))
            status = 2
            continue
        failed = [result for result in results if not result.passed]
        passed = len(results) - len(failed)
        status = max(status, int(bool(failed)))
        if as_json:
            counts = {"norms": len(norms.ids), "passed": passed}
            lists = {"failed": list(map(vars, failed)), "warnings": list(map(vars, warnings))}
            opt.print_json({"file": norms.name, **counts, **lists})
            continue
        for warning in warnings:
            print(f"{warning.file}:{warning.line}: warning: {warning.message}")
        for result in failed:
            print(f'{result.file}:{result.line}: the example "{result.name}" failed:')
            print("\n".join(f"  {fault}" for fault in result.faults))
        print(f"{norms.name}: {len(norms.ids)} norms, {passed} of {len(results)} examples pass")
    raise typer.Exit(status)
