"""Tune a model for the hybrid and another for `direct`, on the same scenes.

`casa` tunes on half of the countries and tests on the rest. `strips` tunes on separately drawn
strips, and tests on the suite's own. The same command resumes.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import normas
from normas.benchmarks import casa, stories
from normas.benchmarks.methods import NORM, direct_question, norm_text, with_nearest_norms
from normas.benchmarks.runner import run_suite, sample
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import YES, Item, Option, Suite
from normas.experiments.tuning.examples import TrainingExample, examples_of, with_people
from normas.experiments.tuning.picture_trainer import PictureTrainer
from normas.experiments.tuning.story_trainer import StoryTrainer
from normas.language_models.local.loading import HALF
from normas.norms.reasons import opening
from normas.perception.guard import SPEAKER
from normas.perception.local.backend import TEXT_MODEL, VISION_MODEL

LAYERS, ROUNDS, SEED = 3, 2, 0


@dataclass
class Experiment:
    """`suite` makes the suite for a model. `examples` are by method."""

    suite: Callable[[Setup], Suite]
    model: str
    examples: dict[str, list[TrainingExample]]
    tests: Sequence[Item]


def direct_example(item: Item, option: Option, is_right: bool) -> TrainingExample:
    """The question that `direct` asks for an option, with its true answer."""
    question = direct_question(item.scene, option.claim, option.rule)
    return TrainingExample(question, normas.Answer(yes=float(is_right != option.by_denial)))


def on_casa(options: argparse.Namespace) -> Experiment:
    """Each request is taught its pair's norm, and one other of the nearest, which it keeps.

    The labels give the facts only under a plain prohibition, so both methods learn only those.
    """
    setup = Setup(options.data, "local")
    every = casa.build(setup).items
    countries = sorted({item.groups["country"] for item in every})
    taught_in = set(random.Random(SEED).sample(countries, len(countries) // 2))
    items = [item for item in every if item.groups["country"] in taught_in]
    broken = {item.unit: q.truth for item in items for q in item.queries if q.name == NORM}
    examples: dict[str, list[TrainingExample]] = {"hybrid": [], "direct": []}
    for item in with_nearest_norms(setup.perceiver(shortlist=2), items):
        assert item.norms is not None
        compiled, (asked, *_) = item.norms.compiled, item.queries
        by_text = {norm_text(item.norms, norm): norm for norm in compiled.breachable}
        for option in asked.options:
            norm = compiled.norms.get(by_text.get(option.rule, ""))
            act = norm and compiled.vocabulary.find(norm.content)
            if not (norm and act and is_plain_prohibition(item.norms, norm.id, act.name)):
                continue
            is_broken = asked.truth == YES and norm.id == broken.get(item.unit)
            claim = normas.Question("claim", item.scene, opening(act.sentence([SPEAKER])))
            examples["hybrid"].append(TrainingExample(claim, normas.Answer(yes=float(is_broken))))
            examples["direct"].append(direct_example(item, option, is_broken))
    # From the sample of the suite's own results, so that their cached answers serve.
    others = [item for item in sample(every, 300, SEED) if item.groups["country"] not in taught_in]
    return Experiment(casa.build, TEXT_MODEL, examples, sample(others, options.limit, SEED))


def is_plain_prohibition(norms: normas.Norms, norm: str, act: str) -> bool:
    """Whether the act alone breaks the norm, and no other fact is known to excuse it."""
    unknown = [
        (each.name, "ann")
        for each in norms.vocabulary.declarations.values()
        if each.kind == "fact" and len(each.types) == 1
    ]
    return any(v.norm == norm for v in norms.judge([(act, "ann")], unknown=unknown).violations)


def on_strips(options: argparse.Namespace) -> Experiment:
    """Each method is taught all the claims that it would ask of each strip."""
    practice, oracle = stories.practice_strips(options.strips, SEED), normas.perceiver("oracle")
    norms = practice[0].norms
    assert norms is not None
    scenes = with_people(norms, [item.scene for item in practice], oracle)
    direct = []
    for item in practice:
        own = norm_text(norms, next(q.truth for q in item.queries if q.name == "which_norm"))
        direct += [
            direct_example(item, option, option.answer == query.truth and option.rule in ("", own))
            for query in item.queries
            for option in query.options
        ]
    examples = {"hybrid": examples_of(norms, scenes, oracle, None, SEED), "direct": direct}
    strips = [
        replace(i, apart=False) for i in stories.build(Setup(None, "oracle")).items if i.apart
    ]
    return Experiment(stories.build, options.vision, examples, sample(strips, options.limit, SEED))


def tuned(experiment: Experiment, method: str, folder: Path) -> str:
    """The name of the model for one method."""
    if not (folder / "config.json").exists():
        examples, pictures = experiment.examples[method], experiment.model != TEXT_MODEL
        print(
            f"{method}: tuning on {len(examples)} claims, {sum(e.is_true for e in examples)} true"
        )
        work = folder.with_name("work")  # both methods' pictures are read once
        for each in (folder, work):
            each.mkdir(parents=True, exist_ok=True)
        trainer = (
            PictureTrainer(experiment.model, work, lambda *_: None)
            if pictures
            else StoryTrainer(experiment.model, LAYERS, ROUNDS, SEED, work, lambda *_: None)
        )
        trainer.train(examples, examples[:1])
        trainer.save(folder)
    precision = HALF if experiment.model.endswith(HALF) else ""
    return f"local:{folder}{precision}"


def report(experiment: Experiment, models: dict[str, str], data: Path | None, out: Path) -> None:
    """Run each method on its own model, and print the balanced accuracies."""
    setups = {method: Setup(data, model) for method, model in models.items()}
    suites = {method: experiment.suite(setup) for method, setup in setups.items()}
    methods = {method: suite.methods[method] for method, suite in suites.items()}
    suite = replace(suites["hybrid"], items=experiment.tests, methods=methods)
    for row in run_suite(out.name, suite, setups["hybrid"], None, out, lambda _: None).results:
        low, high = row["intervals"]["balanced_accuracy"]
        score = f"{row['metrics']['balanced_accuracy']:.2f} ({low:.2f} to {high:.2f})"
        print(f"{out.name:<8}{row['method']:<19}n = {row['n']}  {score}")
        for other, gain in row.get("against", {}).items():
            print(f"{'':<10}minus {other}: {gain['difference']:+.2f} {gain['interval']}")


def main() -> None:
    """Run one experiment."""
    parts = {"casa": on_casa, "strips": on_strips}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--data", type=Path, help="CASA's")
    parser.add_argument("--strips", type=int, default=150, help="to tune on")
    parser.add_argument("--vision", default=VISION_MODEL, help=f"may end in {HALF}")
    parser.add_argument("--limit", type=int, help="the most items to test on")
    parser.add_argument("--tuned-only", action="store_true")
    parser.add_argument("--out", type=Path, default=Path("runs/tuned-alike"))
    options = parser.parse_args()
    experiment, out = parts[options.part](options), options.out / options.part
    if not options.tuned_only:
        report(
            experiment, dict.fromkeys(experiment.examples, "local"), options.data, out / "before"
        )
    models = {method: tuned(experiment, method, out / method) for method in experiment.examples}
    report(experiment, models, options.data, out / "after")


if __name__ == "__main__":
    try:
        main()
    except normas.NormasError as error:
        raise SystemExit(f"error: {error}") from None
