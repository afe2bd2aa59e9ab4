"""Do norms outlive their founders, in a town whose newcomers must learn them from sanctions?"""

import sys

import normas

if __name__ == "__main__":
    for seed in range(int(sys.argv[1]) if len(sys.argv) > 1 else 10):
        town = normas.Town(
            perceiver="oracle",
            residents=40,
            steps=1_000,
            rewiring=1,
            turnover=0.002,
            learner="bayes",
            seed=seed,
        ).run()
        course = " ".join(f"{each:.2f}" for each in town.series().belief.iloc[::200])
        by_norm = " ".join(f"{each:.2f}" for each in town.summary()["belief_by_occasion"].values())
        speaking = town.resident_table().speaks_up.mean()
        print(
            f"seed {seed}: belief {course}; by occasion {by_norm}; speaks up {speaking:.2f}",
            flush=True,
        )
