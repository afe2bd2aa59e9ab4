"""Do fishers do better under rules of their own than under imposed ones, or none?

The strict and the optimised rules were made for the lake with growth 0.25, by hand and by `normas
optimise`. All are also tried on a poorer lake, for which an outsider might use the same rules.
"""

import argparse

import normas

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--runs", type=int, default=20)
parser.add_argument("--steps", type=int, default=200)
parser.add_argument("--workers", type=int, default=1)
options = parser.parse_args()

REGIMES: dict[str, dict[str, object]] = {
    "no rules": {"rules": "none"},
    "imposed, lax": {"rules": "imposed"},
    "imposed, strict": {"rules": "imposed", "quota": 5, "fine": 3.0, "levy": 0.3},
    "imposed, optimised": {"rules": "imposed", "quota": 3, "fine": 8.5, "levy": 0.05},
    "chosen": {"rules": "chosen"},
}

if __name__ == "__main__":
    for name, regime in REGIMES.items():
        results = normas.sweep(
            "self_government",
            {"growth": [0.25, 0.15]},
            fixed={**regime, "steps": options.steps},
            runs=options.runs,
            workers=options.workers,
        )
        numbers = [] if name == "no rules" else ["last_quota", "last_fine", "last_levy"]
        table = results.summary("income", "collapsed", "compliance", *numbers)
        print(f"\n{name}")
        print(table[["growth", "measure", "mean", "low", "high"]].round(2).to_string(index=False))
