"""Synthesise rules for the junction from each of 20 seeds, and test them on other runs."""

import sys
from statistics import fmean

import normas

TEST_SEEDS = range(1_000, 1_005)


def tested(norms: normas.Norms | str) -> tuple[int, float]:
    """The collisions in all the test runs, and their mean flow."""
    runs = [normas.Junction(norms=norms, seed=seed).run().summary() for seed in TEST_SEEDS]
    return sum(run["collisions"] for run in runs), fmean(run["flow"] for run in runs)


if __name__ == "__main__":
    first, last = map(int, sys.argv[1:] or (0, 19))
    print("no rules: {} collisions, flow {:.3f}".format(*tested("junction/no_rules")))
    collisions, reference = tested("junction/give_way")
    print(f"give_way: {collisions} collisions, flow {reference:.3f}", flush=True)
    for seed in range(first, last + 1):
        found = normas.synthesise("junction", seed=seed)
        collisions, flow = tested(found.norms)
        faults = normas.verify(found.norms, choices=["go(A) ; wait(A)"]).faults
        print(
            f"seed {seed:>2}: {len(found.added)} norms from {found.trials} trials, {collisions} "
            f"collisions, {flow / reference:.0%} of the flow, {len(faults)} findings",
            flush=True,
        )
