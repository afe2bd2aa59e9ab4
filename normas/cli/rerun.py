"""`normas rerun`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from normas.cli import options as opt


def rerun(
    folder: Annotated[Path, typer.Argument(help="The folder of a run or a sweep.")],
    workers: Annotated[int, opt.Option(min=1, help="Processes, for a sweep.")] = 1,
    as_json: opt.Json = False,
) -> None:
    """Repeat a study from its folder alone, offline, and compare the tables.

    This runs the Python code that is in the folder, so use it only on one that you trust. The exit
    status is 0 if the tables are the same, and 1 if they differ.
    """
    from normas.experiments.rerun import rerun as run_again

    with redirect_stdout(sys.stderr):
        differences = run_again(folder, workers, opt.say)
    if as_json:
        opt.print_json({"same": not differences, "differences": differences})
    else:
        print("The results differ." if differences else "The tables are the same.")
        for table, columns in differences.items():
            print(f"  {table}: {', '.join(columns)}")
    raise typer.Exit(1 if differences else 0)
