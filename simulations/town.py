"""Run the town with and without enforcement, and write a report of each."""

import argparse
from pathlib import Path

import normas


def main() -> None:
    """Compare the two towns."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local", help="local, oracle, openai:MODEL, ...")
    parser.add_argument("--norms", default="everyday", help="a library name or a path")
    parser.add_argument("--residents", type=int, default=200)
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="a folder for the reports")
    options = parser.parse_args()

    norms = normas.load(options.norms)
    perceiver = normas.perceiver(options.model, seed=options.seed)
    for name, enforcement in (("enforced", True), ("unenforced", False)):
        town = normas.Town(
            norms=norms,
            perceiver=perceiver,
            seed=options.seed,
            residents=options.residents,
            steps=options.steps,
            enforcement=enforcement,
        ).run()
        summary = town.summary()
        print(
            f"{name}: compliance {summary['compliance']}, "
            f"{summary['wrongful_sanctions']} wrongful and "
            f"{summary['missed_sanctions']} missed sanctions"
        )
        if options.out:
            print(f"  {normas.save_run(town, options.out / name)}")


if __name__ == "__main__":
    try:
        main()
    except normas.NormasError as error:
        raise SystemExit(f"error: {error}") from None
