"""Tell a norm from a mere convention, by what residents do and what they believe is required."""

import argparse
from typing import Any

import normas

TOWNS: dict[str, dict[str, Any]] = {
    "nobody knows a norm, and all like to fit in": {"knowing": 0, "conformity": 2, "temptation": 0},
    "most know the norms, and nobody learns": {"knowing": 0.75},
    "most know the norms, and the rest learn": {"knowing": 0.75, "learner": "bayes"},
    "newcomers replace nearly everyone, and do not learn": {"turnover": 0.002},
    "newcomers replace nearly everyone, and learn": {"turnover": 0.002, "learner": "bayes"},
}


def main() -> None:
    """Print, for each town and occasion, the share who refrain and the share who condemn."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="oracle", help="oracle, local, openai:MODEL, ...")
    parser.add_argument("--residents", type=int, default=40)
    parser.add_argument("--steps", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    shared = {"residents": options.residents, "steps": options.steps, "seed": options.seed}
    shared["rewiring"] = 1  # on a ring, each neighbourhood would have a convention of its own
    perceiver = normas.perceiver(options.model, seed=options.seed)
    for title, settings in TOWNS.items():
        summary = normas.Town(perceiver=perceiver, **shared, **settings).run().summary()
        print(f"{title}: compliance {summary['compliance']}, belief {summary['belief']}")
        for occasion, belief in summary["belief_by_occasion"].items():
            restraint = summary["restraint_by_occasion"][occasion]
            print(f"  {occasion}: {restraint} refrain, {belief} think that they must")


if __name__ == "__main__":
    try:
        main()
    except normas.NormasError as error:
        raise SystemExit(f"error: {error}") from None
