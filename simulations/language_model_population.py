"""Tabulate a chat model's naming game, and measure its individual and collective bias."""

import argparse
from pathlib import Path
from typing import Any

import normas

LABELS = {"letters": ("Q", "M"), "nonsense": ("Zorv", "Blick")}
MINORITIES = [0, 0.04, 0.08, 0.17, 0.25, 0.33, 0.5, 0.67, 0.83, 0.96]


def report(title: str, table: Any) -> None:
    """Print a table of results."""
    print(f"{title}\n{table.round(3).to_string(index=False)}\n")


def study(policy: normas.Policy, folder: Path, options: argparse.Namespace) -> None:
    """Simulate from the table alone."""

    def sweep(name: str, runs: int, vary: dict[str, Any], **fixed: Any) -> normas.Results:
        settings = {"runs": runs, "seed": options.seed, "workers": options.workers, "every": 10}
        fixed |= {"policy": policy}
        return normas.sweep(
            normas.ModelPopulation, vary, fixed=fixed, out=folder / name, **settings
        )

    print(
        f"{policy}: individual bias {policy.individual_bias:.3f}, "
        f"order bias {policy.order_bias:.3f}, on topic {policy.on_topic:.3f}\n"
    )
    blank = sweep("blank", options.runs, {"temperature": options.temperatures})
    measures = "individual_bias", "first_word", "success", "converged", "ended_on_first"
    report("Collective bias", blank.summary(*measures))
    vary = {"start": ["first", "second"], "committed": MINORITIES}
    coldest = min(options.temperatures)
    minority = sweep("minority", max(2, options.runs // 50), vary, temperature=coldest)
    report(f"Critical mass, at a temperature of {coldest}", minority.critical_mass())


def check(policy: normas.Policy, options: argparse.Namespace) -> None:
    """Ask the model for every choice of a few small runs, and hold them against the table."""
    small: dict[str, Any] = {"policy": policy, "agents": 4, "steps": 4}
    expected = normas.sweep(
        normas.ModelPopulation, fixed=small, runs=200, out=options.out / "small"
    )
    shares = expected.series.groupby("run").success.mean()
    print(f"By the table, 95% of small runs match in {shares.quantile(0.025):.2f}", end=" ")
    print(f"to {shares.quantile(0.975):.2f} of their rounds.")
    for seed in range(options.live):
        live = normas.ModelPopulation(live=options.model, seed=seed, **small).run()
        figures = live.summary()
        print(
            f"Live run {seed}: {live.series().success.mean():.2f} matched; "
            f"z = {figures['live_z']:.2f} over {figures['live_choices']} choices"
        )


def main() -> None:
    """Run the study for both pairs of labels. The same command resumes it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local", help="local, local:NAME or openai:MODEL")
    parser.add_argument("--memory", type=int, default=2, help="5 in the paper")
    parser.add_argument("--wording", default="options_first", help="or options_last")
    parser.add_argument("--temperatures", type=float, nargs="+", default=[1, 0.25, 0.1])
    parser.add_argument("--runs", type=int, default=2_000)
    parser.add_argument("--live", type=int, default=3, help="how many live runs to check by")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/language-model-population"))
    options = parser.parse_args()
    policies = {}
    for name, words in LABELS.items():
        policies[name] = normas.Policy.tabulate(
            options.model, words, options.memory, wording=options.wording
        )
        study(policies[name], options.out / name, options)
    check(policies["letters"], options)


if __name__ == "__main__":
    try:
        main()
    except normas.NormasError as error:
        raise SystemExit(f"error: {error}") from None
