"""How good must perception be for a norm to survive, and does a quorum protect the innocent?"""

import argparse
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

import normas

BANKS = {"second": Path(__file__).with_name("stories") / "everyday.jsonl", "built-in": None}
# One sanction for each act, as heavy as three witnesses' own would be.
TOWN = {"residents": 40, "steps": 120, "witnesses": 5, "sanction_scale": 3}
QUORUMS = [1, 2, 3]
SURVIVES_FROM = 0.75
CONDITION = ["part", "errors", "unsure", "quorum", "miss"]


def conditions(options: argparse.Namespace) -> pd.DataFrame:
    """A row for each run. Every condition gets the same resamples of the stories, and seeds."""

    def runs(name: str, vary: dict[str, Any], **fixed: Any) -> pd.DataFrame:
        done = normas.sweep(
            "town",
            vary | {"resample": range(options.resamples)},
            fixed=TOWN | {"scenes": BANKS[options.bank]} | fixed,
            runs=options.runs,
            seed=options.seed,
            workers=options.workers,
            every=TOWN["steps"],
            out=options.out / name,
        )
        return done.runs.assign(part=name)

    # Between these thresholds the model is unsure.
    perceiver = normas.perceiver(options.model, yes=0.9, no=0.1)
    tellings = ["tellings"] if BANKS[options.bank] else []  # a built-in story is told only once
    model = {"errors": ["shared", *tellings, "independent"], "unsure": ["acquit", "convict"]}
    parts = [
        runs("oracle", {"quorum": QUORUMS}, perceiver="oracle"),
        runs("model", model | {"quorum": QUORUMS}, perceiver=perceiver),
    ]
    for rate in options.rates:
        errors, noise = {"errors": ["shared", "independent"]}, {"miss": rate, "false_alarm": rate}
        parts.append(runs(f"rate-{rate}", errors, perceiver="oracle", quorum=2, **noise))
    table = pd.concat(parts, ignore_index=True)
    table["wrongful"] = table.wrongful_sanctions / (table.events - table.violations)
    table["survived"] = table.compliance >= SURVIVES_FROM
    return table


def summarised(runs: pd.DataFrame) -> pd.DataFrame:
    """Each condition's means, with 95% intervals over stories and seeds."""
    rows = []
    for condition, own in runs.groupby(CONDITION, sort=False):
        row: dict[str, Any] = dict(zip(CONDITION, condition, strict=True)) | {"n": len(own)}
        for name in ("wrongful", "compliance"):
            mean, low, high = normas.resampled_interval(own[name], own["resample"])
            row |= {name: mean, f"{name}_low": max(0, low), f"{name}_high": min(1, high)}
        survivals = stats.binomtest(int(own.survived.sum()), len(own))
        low, high = survivals.proportion_ci(method="wilson")
        rows.append(
            row | {"survived": own.survived.mean(), "survived_low": low, "survived_high": high}
        )
    return pd.DataFrame(rows)


def draw(table: pd.DataFrame) -> Figure:
    """Wrongful sanctions and compliance by quorum, and survival by error rate."""
    figure = Figure(figsize=(11, 4.2), layout="constrained")
    wrongful, compliance, survived = figure.subplots(1, 3)
    colours = {"shared": "tab:red", "tellings": "tab:orange", "independent": "tab:blue"}

    def line(axes: Any, rows: pd.DataFrame, x: str, y: str, **style: Any) -> None:
        aside = len(axes.containers) * (rows[x].max() - rows[x].min()) / 60  # so that bars show
        errors = (rows[[f"{y}_low", f"{y}_high"]].T - rows[y]).abs()
        axes.errorbar(
            rows[x] + aside, rows[y], errors, marker="o", markersize=4, capsize=3, **style
        )

    for axes, measure in ((wrongful, "wrongful"), (compliance, "compliance")):
        line(axes, table[table.part == "oracle"], "quorum", measure, color="grey", label="oracle")
        for (errors, unsure), rows in table[table.part == "model"].groupby(["errors", "unsure"]):
            style = {
                "color": colours[str(errors)],
                "linestyle": "-" if unsure == "acquit" else "--",
            }
            line(axes, rows, "quorum", measure, label=f"{errors}, {unsure} if unsure", **style)
        axes.set(xlabel=f"quorum, of {TOWN['witnesses']} witnesses", xticks=QUORUMS)
    for errors, rows in table[table.part.str.startswith("rate")].groupby("errors"):
        line(survived, rows, "miss", "survived", color=colours[str(errors)])
    wrongful.set(title="With the model's errors", ylabel="innocent acts that were sanctioned")
    compliance.set(title="With the model's errors", ylabel="final compliance")
    survived.set(
        title="With a quorum of 2, as errors grow", ylabel="runs in which the norms survived"
    )
    survived.set(xlabel="rate of misses, and of false alarms")
    figure.legend(*wrongful.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def main() -> None:
    """Run the study, and write its table and figure. The same command resumes it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local", help="local, openai:MODEL, ...")
    parser.add_argument("--bank", choices=BANKS, default="second", help="the stories")
    parser.add_argument("--resamples", type=int, default=20, help="of the stories")
    parser.add_argument("--runs", type=int, default=2, help="for each condition and resample")
    parser.add_argument("--rates", type=float, nargs="*", default=[0.1, 0.2, 0.3, 0.4])
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/perception-and-survival"))
    options = parser.parse_args()
    table = summarised(conditions(options))
    table.to_csv(options.out / "conditions.csv", index=False)
    draw(table).savefig(options.out / "figure.png", dpi=110)
    print(f"{table.round(3).to_string(index=False)}\nFigure: {options.out / 'figure.png'}")


if __name__ == "__main__":
    try:
        main()
    except normas.NormasError as error:
        raise SystemExit(f"error: {error}") from None
