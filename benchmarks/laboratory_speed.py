"""Measure what rules cost a model, how the town scales, and what a second worker gains."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from typing import Any

import numpy as np

import normas
from normas.models.metanorms import Verdicts


class HardCoded(normas.Metanorms):
    """The same Mesa model, with the verdicts written in and no Prolog."""

    def _verdicts(self, norms: Any) -> Verdicts:
        return Verdicts(np.array([0.0, 9.0]), np.array([[0.0, 0.0], [9.0, 0.0]]))


def rules(options: argparse.Namespace) -> None:
    """Whole runs, taken in turn. The first one with rules also starts Prolog and loads them."""
    seconds = {normas.Metanorms: 0.0, HardCoded: 0.0}
    for seed in range(100):
        ends = []
        for kind in seconds:
            start = time.perf_counter()
            ends.append(kind(seed=seed).run().summary())
            seconds[kind] += time.perf_counter() - start
        assert ends[0] == ends[1]
    ours, theirs = seconds.values()
    print(
        f"metanorms, 100 runs: {ours:.2f} s, and {theirs:.2f} s hard-coded ({ours / theirs:.2f} x)"
    )


def one_town(options: argparse.Namespace) -> None:
    """One size, in a process of its own so that its memory can be measured."""
    start = time.perf_counter()
    town = normas.Town(seed=0, perceiver="oracle", residents=options.residents, steps=options.steps)
    made = time.perf_counter()
    town.run().summary()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (
        20 if sys.platform == "darwin" else 10
    )
    print(json.dumps([made - start, time.perf_counter() - made, megabytes]))


def town(options: argparse.Namespace) -> None:
    """The steps and the summary, for each resident. Reading the scenes is a fixed cost."""
    costs = []
    for residents in (10_000, 100_000):
        command = [
            sys.executable,
            __file__,
            "one_town",
            f"--residents={residents}",
            f"--steps={options.steps}",
        ]
        making, running, megabytes = json.loads(subprocess.check_output(command))
        costs.append(running / residents / options.steps * 1e6)
        print(
            f"town of {residents:,}, {options.steps} steps: {making:.1f} s to make, "
            f"{costs[-1]:.1f} microseconds a resident and step, {megabytes:,} MB"
        )
    print(f"  {costs[1] / costs[0]:.2f} x the cost for each resident")


def workers(options: argparse.Namespace) -> None:
    """The whole command, from starting Python to the written tables."""
    seconds, tables = [], []
    for count in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "normas", "sweep", "metanorms", "--out", folder]
            command += ["--vary", "metanorms=true,false", "--set", "generations=1000"]
            command += ["--runs", str(options.runs), "--workers", str(count)]
            start = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            seconds.append(time.perf_counter() - start)
            tables.append(normas.Results(folder).runs)
    assert tables[0].equals(tables[1])
    print("sweep: {:.1f} s on one worker and {:.1f} s on two".format(*seconds), end=" ")
    print(f"({seconds[0] / seconds[1]:.2f} x)")


def main() -> None:
    """Run the parts that are named, or all of them."""
    parts = {part.__name__: part for part in (rules, town, workers, one_town)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help="rules, town or workers")
    parser.add_argument("--steps", type=int, default=20, help="of each town")
    parser.add_argument("--runs", type=int, default=50, help="for each of the sweep's settings")
    parser.add_argument("--residents", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    for name in options.parts or ["rules", "town", "workers"]:
        parts[name](options)


if __name__ == "__main__":
    main()
