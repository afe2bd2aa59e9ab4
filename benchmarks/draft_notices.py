"""Measure `normas draft` on model-written notices: how many it reads, and how many rightly.

A row's `judged` says, of each account that has been compared with its `meaning`, whether it is
right. Any other account is printed, to be judged. The grammar was developed on
`development.jsonl`, and never on `notices.jsonl`.
"""

import argparse
import json
from pathlib import Path

from scipy import stats

import normas


def share(name: str, count: int, total: int) -> None:
    """Print one, with its Wilson interval."""
    if total:
        low, high = stats.binomtest(count, total).proportion_ci(method="wilson")
        print(f"{name:<28}{count:>4} of {total:<4}({low:.0%} to {high:.0%})")


def main() -> None:
    """Draft each notice alone."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local", help="the drafter")
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    name = "development.jsonl" if options.development else "notices.jsonl"
    lines = (Path(__file__).with_name("drafting") / name).read_text("utf-8").splitlines()
    marks = []
    for notice in map(json.loads, lines):
        try:
            understood = normas.draft(notice["prose"], options.model).understood
        except normas.NormasError:
            continue
        account = " ".join(note.says.partition(": ")[2] for note in understood)
        marks.append(notice.get("judged", {}).get(account))
        if marks[-1] is None:
            print(f"{notice['id']}: {notice['meaning']}\n  is drafted as: {account}")
    share("Read", len(marks), len(lines))
    share("Right, of those judged", marks.count(True), len(marks) - marks.count(None))


if __name__ == "__main__":
    main()
