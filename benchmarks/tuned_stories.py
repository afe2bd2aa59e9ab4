"""Count the hybrid's wrong answers on `stories`, with the local model and with a tuned one."""

import argparse
import random
from pathlib import Path

import numpy as np
from scipy import stats

from normas.benchmarks import stories
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Suite
from normas.language_models.local.loading import HALF
from normas.perception.local.backend import TEXT_MODEL


def wrong_answers(suite: Suite, places: list[int]) -> list[int]:
    """For each of some stories, of its eight questions."""
    items = [suite.items[place] for place in places]
    return [
        sum(attempt.answers[query.name] != query.truth for query in item.queries)
        for item, attempt in zip(items, suite.methods["hybrid"](items), strict=True)
    ]


def main() -> None:
    """Print both counts, and the share of errors that tuning saves, with a paired interval."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="from normas tune")
    parser.add_argument("--limit", type=int, default=90, help="a random sample of the stories")
    parser.add_argument("--half", action="store_true", help="compute in bfloat16")
    options = parser.parse_args()
    models = ["local", f"local:{options.folder}"]
    if options.half:
        models = [f"local:{name}{HALF}" for name in (TEXT_MODEL, options.folder)]
    suites = [stories.build(Setup(stories.STORIES, model)) for model in models]
    places = random.Random(0).sample(range(len(suites[0].items)), options.limit)
    before, after = (np.array(wrong_answers(suite, places)) for suite in suites)
    saved = stats.bootstrap(
        (before, after),
        lambda old, new, axis: 1 - new.sum(axis) / old.sum(axis).clip(1),
        paired=True,
        method="percentile",
        rng=0,
    )
    print(
        f"Of {8 * len(places)} answers, {before.sum()} were wrong and {after.sum()} are: "
        + f"{1 - after.sum() / max(1, before.sum()):.0%} fewer "
        + "({:.0%} to {:.0%})".format(*saved.confidence_interval)
    )


if __name__ == "__main__":
    main()
