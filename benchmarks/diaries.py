"""How often a model judges a diary rightly. `docs/accuracy.md` has the results.

A diary is right if exactly the right people violate exactly the right norms, and nothing is
undetermined. An innocent diary is accused if anyone in it violates anything. Where a diary lists
its people, each is scored in the same way.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import normas
from normas.experiments.statistics import Rate

Outcome = tuple[str, str, Any]

FOLDER = Path(__file__).with_name("diaries")
SETS: dict[str, list[tuple[str | Path, str]]] = {
    "test": [("loans", "loans.jsonl")],
    "natural": [
        ("loans", "natural/loans.jsonl"),
        (FOLDER / "natural/kitchen.pl", "natural/kitchen.jsonl"),
    ],
    "development": [
        ("loans", "development/loans.jsonl"),
        (FOLDER / "development/library.pl", "development/library.jsonl"),
        (FOLDER / "development/stables.pl", "development/stables.jsonl"),
        ("loans", "development/natural_loans.jsonl"),
        (FOLDER / "natural/kitchen.pl", "development/kitchen.jsonl"),
        ("contract", "development/contract.jsonl"),
    ],
}


def judge(
    norms: normas.Norms, diary: dict[str, Any], perceiver: normas.Perceiver
) -> tuple[set[Outcome], str]:
    """A diary's violations and undetermined outcomes, and an account of how it was read."""
    found: set[Outcome] = set()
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
    people: list[tuple[set[Outcome], set[Outcome]]] = []
    for diary in diaries:
        truth: set[Outcome] = {("violated", norm, agent) for norm, agent in diary["violations"]}
        found, account = judge(norms, diary, perceiver)
        right += found == truth
        accused += not truth and any(kind == "violated" for kind, _, _ in found)
        people += [(_about(name, found), _about(name, truth)) for name in diary.get("people", ())]
        if found != truth:
            print(f"-- {diary['id']}: {sorted(found)}, and not {sorted(truth)}\n{account}")
    innocent = sum(not diary["violations"] for diary in diaries)
    print(f"{file}: right {Rate(right, len(diaries))}, accused {Rate(accused, innocent)}")
    if people:
        judged = Rate(sum(found == truth for found, truth in people), len(people))
        kinds = [{kind for kind, _, _ in found} for found, truth in people if not truth]
        convicted = Rate(sum("violated" in each for each in kinds), len(kinds))
        print(f"{file}: people judged rightly {judged}, innocents convicted {convicted}")


def _about(person: str, outcomes: set[Outcome]) -> set[Outcome]:
    return {outcome for outcome in outcomes if outcome[2] == person}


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
