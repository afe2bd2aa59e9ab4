"""Measure how well each learner finds a hidden norm, and how often it invents one."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import normas
from normas.experiments.statistics import Rate

HIDDEN = Path(__file__).with_name("learning")
ERRORS = ["oracle", *(f"noisy:miss={rate},false_alarm={rate}" for rate in (0.05, 0.1, 0.2))]


def measure(title: str, options: argparse.Namespace, vary: dict[str, Any], **fixed: Any) -> None:
    """Print each setting's agreement, and the runs that ended with a norm that is not there."""
    with tempfile.TemporaryDirectory() as folder:
        results = normas.sweep(
            normas.Newcomer,
            {**vary, "learner": ["bayes", "mining"]},
            fixed={"steps": 1, "tests": 500, **fixed},
            runs=options.runs,
            workers=options.workers,
            out=folder,
        )
    print(title)
    groups = results.runs.groupby(results.varied, sort=False)
    for (setting, runs), (_, row) in zip(
        groups, results.summary("agreement").iterrows(), strict=True
    ):
        inventing = Rate(int((runs.invented > 0).sum()), len(runs))
        agreement = "{:.3f} ({:.3f} to {:.3f})".format(row["mean"], row.low, row.high)
        print(f"  {' '.join(map(str, setting))}: agreement {agreement},", end=" ")
        print(
            f"0.95 or more in {(runs.agreement >= 0.95).sum()}, invented in {inventing}", flush=True
        )


def main() -> None:
    """Run each part."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    park, supper = HIDDEN / "park.pl", HIDDEN / "supper.pl"
    measure("A prohibition", options, {"perceiver": ERRORS}, norms=park)
    measure("An obligation", options, {"perceiver": ERRORS[:3:2]}, norms=supper)
    measure("Repealed after 1,500 acts", options, {}, norms=park, change_at=1_500)
    measure("No norm", options, {"stray_sanctions": [0, 0.05]}, norms=park, change_at=0)
    measure("No sanctions", options, {}, norms=park, sanction_rate=0, conformity=0.9)


if __name__ == "__main__":
    main()
