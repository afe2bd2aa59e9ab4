"""Plot the hybrid's accuracy against its cost, as more doubts are handed to a dear model."""

import argparse
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

import normas
from normas.benchmarks.catalogue import build_suite
from normas.benchmarks.runner import sample
from normas.benchmarks.setup import Setup
from normas.experiments.statistics import Rate
from normas.perception.escalation import Cascade

DOUBTS = (0.1, 0.01, 0.001)


def measured(options: argparse.Namespace, model: str, **settings: Any) -> tuple[float, Rate]:
    """The dear model's questions for each item, cached or not, and the items that are right."""
    server = {
        name: getattr(options, name) for name in ("base_url", "ask", "concurrency", "timeout")
    }
    setup = Setup(options.data, model, options=server | settings)
    _, suite = build_suite(options.suite, setup)
    items = sample(suite.items, options.limit, 0)
    pairs = zip(items, suite.methods["hybrid"](items), strict=True)
    right = [a.answers[item.queries[0].name] == item.queries[0].truth for item, a in pairs]
    asker = setup.askers["model"]
    if notice := asker.usage.failure_notice():
        print(notice)
    if isinstance(asker, Cascade):
        dear = asker.usage.escalated
    else:
        dear = asker.usage.questions if model == options.dear else 0
    return dear / len(right), Rate(sum(right), len(right))


def main() -> None:
    """Print a line for each setting, and draw them."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--limit", type=int, help="the size of a sample")
    parser.add_argument("--cheap", default="local")
    parser.add_argument("--dear", required=True, help="local:NAME or openai:MODEL")
    parser.add_argument("--out", type=Path, default=Path("escalation.png"))
    parser.add_argument("--base-url", help="the dear model's server")
    parser.add_argument("--ask", help="each hands on single questions, and not whole scenes")
    parser.add_argument("--concurrency", type=int, default=4)
    parser.add_argument("--timeout", type=float, default=120.0)
    options = parser.parse_args()
    points = {"the cheap model alone": measured(options, options.cheap)}
    for doubt in DOUBTS:
        settings = {"escalate": options.dear, "doubt": doubt}
        points[f"doubt {doubt}"] = measured(options, options.cheap, **settings)
    points["the dear model alone"] = measured(options, options.dear)
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, (cost, right) in points.items():
        print(f"{name:<24}{cost:5.2f} dear questions an item, {right} right")
        share, (low, high) = right.count / right.total, right.interval()
        axes.errorbar(cost, share, [[share - low], [high - share]], fmt="o", capsize=3, label=name)
    axes.set(xlabel="questions to the dear model, for each item", ylabel="accuracy")
    figure.legend(loc="outside right center")
    figure.savefig(options.out, dpi=110)


if __name__ == "__main__":
    try:
        main()
    except normas.NormasError as error:
        raise SystemExit(f"error: {error}") from None
