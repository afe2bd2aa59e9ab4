"""How often a model judges a diary rightly. `docs/accuracy.md` has the results.

A diary is right if exactly the right people violate exactly the right norms, and nothing is
undetermined. An innocent diary is accused if anyone in it violates anything.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import normas
from normas.experiments.statistics import Rate

FOLDER = Path(__file__).with_name("diaries")
SETS: dict[str, list[tuple[str | Path, str]]] = {
    "test": [("loans", "loans.jsonl")],
    "development": [
        ("loans", "development/loans.jsonl"),
        (FOLDER / "development/library.pl", "development/library.jsonl"),
        (FOLDER / "development/stables.pl", "development/stables.jsonl"),
        ("contract", "development/contract.jsonl"),
    ],
}


def judge(
    norms: normas.Norms, diary: dict[str, Any], perceiver: normas.Perceiver
) -> tuple[set[tuple[str, str, Any]], str]:
    """A diary's violations and undetermined outcomes, and an account of how it was read."""
    found: set[tuple[str, str, Any]] = set()
    account = []
    with norms.monitor() as monitor:
        for row in diary["entries"]:
            scene = normas.Scene(row["text"], facts=row["facts"])
            outcomes = monitor.read(scene, perceiver, at=row["t"])
            found |= {
                (outcome.kind, outcome.norm, outcome.agent)
                for outcome in outcomes
                if outcome.kind in ("violated", "undetermined")
            }
            account += [row["text"], monitor.entry.explain() if monitor.entry else ""]
    return found, "\n".join(account)


def score(rules: str | Path, file: str, perceiver: normas.Perceiver) -> None:
    """Print each diary that is misjudged, and then the figures."""
    norms = normas.load(rules)
    diaries = [json.loads(line) for line in (FOLDER / file).read_text("utf-8").splitlines()]
    right = accused = 0
    for diary in diaries:
        truth = {("violated", norm, agent) for norm, agent in diary["violations"]}
        found, account = judge(norms, diary, perceiver)
        right += found == truth
        accused += not truth and any(kind == "violated" for kind, _, _ in found)
        if found != truth:
            print(f"-- {diary['id']}: {sorted(found)}, and not {sorted(truth)}\n{account}")
    innocent = sum(not diary["violations"] for diary in diaries)
    print(f"{file}: right {Rate(right, len(diaries))}, accused {Rate(accused, innocent)}")


def main() -> None:
    """Score the chosen diaries."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("diaries", choices=SETS, nargs="?", default="test")
    parser.add_argument("--model", default="local", help="With oracle, it checks the labels.")
    arguments = parser.parse_args()
    perceiver = normas.perceiver(arguments.model)
    for rules, file in SETS[arguments.diaries]:
        score(rules, file, perceiver)
    print(perceiver.usage)


if __name__ == "__main__":
    main()
