"""Measure `normas draft` on model-written policies: its rules, and its verdicts on their stories.

The drafter was developed on `development.jsonl`, and never on `policies.jsonl`.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from scipy import stats

import normas
from normas.drafting.drafter import Drafter
from normas.drafting.prose import sentences_of
from normas.drafting.rules import MINUTES, Reading, Rule
from normas.perception.words import content_words

FOLDER = Path(__file__).with_name("drafting")
Marks = dict[str, list[bool]]


def drafted_for(true: dict[str, Any], reading: Reading) -> Rule | None:
    """Of the rules from the true rule's sentence, the one with most of its words."""
    quote = true["quote"].replace("\u2019", "'").lower()
    own = [rule for rule in reading.rules if quote in reading.source(rule).lower()]
    words = set(content_words(quote))
    return max(own, key=lambda rule: len(words & set(content_words(rule.conduct))), default=None)


def mark_rules(policy: dict[str, Any], reading: Reading, marks: Marks) -> None:
    """A rule is right if its modality, deadline, limit and fine are, and it has its exceptions."""
    matched = [drafted_for(true, reading) for true in policy["rules"]]
    for true, rule in zip(policy["rules"], matched, strict=True):
        marks["rules found"].append(rule is not None)
        days = rule and rule.unit and rule.within and rule.within * MINUTES[rule.unit] / 1_440
        limit = rule and (rule.at_least if rule.more_than is None else rule.more_than)
        stated = [each for each in rule.exceptions if " is not " not in each] if rule else []
        parts = {
            "modality": (true["modality"], rule and rule.modality),
            "exception": (bool(true["exceptions"]), bool(stated)),
            "days": (true["days"], days),
            "limit": (true["limit"], limit),
            "fine": (true["fine"], rule and rule.fine),
        }
        for name, (wanted, found) in parts.items():
            if wanted:
                marks[f"right {name}, of the rules that have one"].append(wanted == found)
        marks["rules right in all of those"].append(all(a == b for a, b in parts.values()))
    marks["drafted rules that the policy has"] += [rule in matched for rule in reading.rules]


def is_accused(situation: dict[str, Any], draft: normas.Draft, perceiver: normas.Perceiver) -> bool:
    """A single story has no clock, so no deadline passes in it."""
    agent = situation["agent"]
    if "text" in situation:
        timed = [note.says.split(":")[0] for note in draft.understood if " within " in note.says]
        judgement = perceiver.judge(draft.norms, normas.Scene(situation["text"], agents=[agent]))
        return any(violation.norm not in timed for violation in judgement.violations)
    steps_a_day = MINUTES["day"] // MINUTES[draft.step or "day"]
    with draft.norms.monitor() as monitor:
        return any(
            outcome.kind == "violated"
            for entry in situation["diary"]
            for outcome in monitor.read(
                normas.Scene(entry["text"], agents=[agent]),
                perceiver,
                at=entry["day"] * steps_a_day,
            )
        )


def main() -> None:
    """Print each share with its Wilson interval."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local", help="the drafter")
    parser.add_argument("--perceiver", default="local", help="what reads the stories")
    parser.add_argument("--development", action="store_true", help="and print each mistake")
    parser.add_argument("--limit", type=int, help="the first so many policies")
    options = parser.parse_args()
    path = FOLDER / ("development.jsonl" if options.development else "policies.jsonl")
    perceiver = normas.perceiver(options.perceiver)
    drafter = Drafter(options.model, perceiver if options.model == options.perceiver else None)
    marks: Marks = defaultdict(list)
    for policy in map(json.loads, path.read_text("utf-8").splitlines()[: options.limit]):
        (reading,) = drafter.read([sentences_of(policy["prose"])])
        mark_rules(policy, reading, marks)
        draft = drafter.draft(policy["prose"]) if reading.rules else None
        marks["policies that give a file"].append(draft is not None)
        for situation in policy["situations"]:
            accused = bool(draft and is_accused(situation, draft, perceiver))
            marks["situations judged rightly"].append(accused == situation["violation"])
            kind = "violations found" if situation["violation"] else "innocents accused"
            marks[kind].append(accused)
            if options.development and accused != situation["violation"]:
                print(policy["id"], situation, flush=True)
    for name, own in sorted(marks.items()):
        low, high = stats.binomtest(sum(own), len(own)).proportion_ci(method="wilson")
        print(f"{name:<48}{sum(own):>3} of {len(own):<3} ({low:.0%} to {high:.0%})")


if __name__ == "__main__":
    main()
