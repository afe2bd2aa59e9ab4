"""Two communities meet, and records are private. What does gossip do, and whose norm survives?"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

import normas

STORIES = Path(__file__).with_name("stories")
HOSTS, INCOMERS = STORIES / "hosts.pl", STORIES / "incomers.pl"
TOWN = {"residents": 40, "steps": 120, "record": "private", "knowing": 0.5, "rivals": 0.5}
GOSSIP = [0, 0.3, 1]
CONVERSION = 0.1
LOAN = "return_in_time"
MEASURES = {
    "wrongful_fines": "wrongful fines for each returned loan",
    "innocent_sanctioned": "other innocent acts sanctioned",
    "hosts": "final share with the hosts' norms",
}


class Communities(normas.Town):
    """The hosts live on one half of the ring, and the incomers on the other.

    A resident who is sanctioned under the other side's norm may take on that side's rule file.
    """

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.incomers = next(each.norms for each in self.residents if each.norms)
        for resident in self.residents:
            resident.norms = None if resident.node < len(self.residents) / 2 else self.incomers

    def step(self) -> None:
        """Run a day, and convert some of those who were sanctioned."""
        first = len(self.ledger)
        super().step()
        for event in range(first, len(self.ledger)):
            incident = self.ledger[event]
            resident = incident.actor
            foreign = "knock_first" if resident.norms else "be_on_time"
            is_taught = any(violation.norm == foreign for violation in incident.sanctioned)
            if is_taught and self.random.random() < CONVERSION:
                resident.norms = None if resident.norms else self.incomers

    def summary(self) -> dict[str, Any]:
        """The town's figures, and the study's own."""
        count: Counter[str] = Counter()
        for incident in self.ledger:
            story, sanctioned = incident.about, {each.norm for each in incident.sanctioned}
            kept_too_long = any(violation.norm == LOAN for violation in incident.violations)
            count["returned"] += bool(
                story and story.occasion == "loan" and not (story.tempting or story.days)
            )
            count["fined"] += LOAN in sanctioned and not kept_too_long
            if story and not story.tempting:
                count["innocent"] += 1
                count["sanctioned"] += bool(sanctioned - {LOAN})
                count["sanctions"] += sum(each.norm != LOAN for each in incident.sanctioned)
        figures = super().summary()
        return figures | {
            "wrongful_fines": count["fined"] / max(1, count["returned"]),
            "innocent_sanctioned": count["sanctioned"] / max(1, count["innocent"]),
            "sanctions_on_innocent": count["sanctions"] / max(1, count["innocent"]),
            "hosts": sum(each.norms is None for each in self.residents) / len(self.residents),
            "knocking": figures["restraint_by_occasion"]["door"],
            "punctual": figures["restraint_by_occasion"]["appointment"],
        }


def conditions(options: argparse.Namespace) -> pd.DataFrame:
    """A row for each run. Every condition gets the same resamples of the stories, and seeds."""
    options.out.mkdir(parents=True, exist_ok=True)
    scenes = options.out / "stories.jsonl"
    scenes.write_bytes(b"".join(bank.read_bytes() for bank in sorted(STORIES.glob("*.jsonl"))))
    parts = []
    for name, model, errors in (
        ("oracle", "oracle", "shared"),
        ("one telling", options.model, "shared"),
        ("many tellings", options.model, "tellings"),
    ):
        settings = {"norms": normas.load(HOSTS), "rival_norms": str(INCOMERS), "scenes": scenes}
        done = normas.sweep(
            Communities,
            {"gossip": GOSSIP, "resample": range(options.resamples)},
            fixed=TOWN | settings | {"perceiver": model, "errors": errors, "steps": options.steps},
            runs=options.runs,
            seed=options.seed,
            workers=options.workers,
            every=options.steps,
            out=options.out / name,
        )
        parts.append(done.runs.assign(witnesses_have=name))
    return pd.concat(parts, ignore_index=True)


def summarised(runs: pd.DataFrame) -> pd.DataFrame:
    """Each condition's means, and their differences from no gossip, with 95% intervals."""
    rows = []
    for name, part in runs.groupby("witnesses_have", sort=False):
        without = part[part.gossip == 0]
        for gossip, own in part.groupby("gossip"):
            for measure in (*MEASURES, "sanctions_on_innocent", "knocking", "punctual"):
                change = own[measure].to_numpy() - without[measure].to_numpy()
                level = normas.resampled_interval(own[measure], own["resample"])
                effect = normas.resampled_interval(change, own["resample"])
                rows.append((measure, name, gossip, len(own), *level, *effect))
    intervals = ["mean", "low", "high", "change", "change_low", "change_high"]
    table = pd.DataFrame(rows, columns=["measure", "witnesses_have", "gossip", "n", *intervals])
    return table.sort_values("measure", kind="stable")


def draw(table: pd.DataFrame) -> Figure:
    """A panel for each main measure, by the chance of gossip."""
    figure = Figure(figsize=(11, 4), layout="constrained")
    for axes, (measure, label) in zip(figure.subplots(1, 3), MEASURES.items(), strict=True):
        curves = table[table.measure == measure].groupby("witnesses_have", sort=False)
        for shift, (name, rows) in enumerate(curves, -1):
            errors = [rows["mean"] - rows.low.clip(0), rows.high - rows["mean"]]
            axes.errorbar(rows.gossip + shift / 50, rows["mean"], errors, fmt="o-", label=name)
        axes.set(xlabel="chance of telling each neighbour", xticks=GOSSIP, title=label)
        axes.set_ylim(bottom=0)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def main() -> None:
    """Run the study, and write its table and figure. The same command resumes it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local", help="local, openai:MODEL, ...")
    parser.add_argument("--resamples", type=int, default=20, help="of the stories")
    parser.add_argument("--runs", type=int, default=2, help="for each condition and resample")
    parser.add_argument("--steps", type=int, default=TOWN["steps"])
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("runs/two-communities"))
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
