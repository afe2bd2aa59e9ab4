"""Sweep Axelrod's metanorms game: how many false alarms can a norm stand?"""

import argparse

import normas


def main() -> None:
    """Run the sweep, print its table and save its figure."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", help="a folder to write to, or to resume in")
    options = parser.parse_args()
    results = normas.sweep(
        normas.Metanorms,
        vary={"false_alarm": [0, 0.005, 0.01, 0.02, 0.05], "errors": ["independent", "shared"]},
        runs=options.runs,
        seed=options.seed,
        workers=options.workers,
        out=options.out,
    )
    print(results.summary("established").round(3).to_string(index=False))
    results.plot("established", over="false_alarm").savefig(results.folder / "established.png")
    print(f"Figure: {results.folder / 'established.png'}")


if __name__ == "__main__":
    try:
        main()
    except normas.NormasError as error:
        raise SystemExit(f"error: {error}") from None
