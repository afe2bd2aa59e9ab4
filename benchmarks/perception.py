"""Measure perception: verdicts on held-out stories, speed, photos, the guard and the shortlist.

Nothing is cached, so every figure is the model's own.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

import normas
from normas.benchmarks.casa_data import MISLEADING, SHORTLIST, customs_of, read_cases
from normas.benchmarks.setup import Setup
from normas.experiments.statistics import Rate
from normas.language_models.asker import Asker
from normas.language_models.local.entailment import discounted
from normas.models.town.stories import STORIES as TOWN_STORIES
from normas.perception.local.backend import TEXT_CAUTION, TEXT_MODEL
from normas.perception.shortlist import Embedder, shortlists
from normas.prolog.terms import Text, term_text

STORIES = Path(__file__).with_name("stories")
DEVELOPMENT = STORIES / "development"


def verdicts(options: argparse.Namespace) -> None:
    """Is each story's main character found guilty of the right norms, and of no others?"""
    perceiver = normas.perceiver(options.model, cache=False)
    sets: dict[str, tuple[str | Path, Path]] = {
        "everyday": ("everyday", STORIES / "everyday.jsonl"),
        "museum": (STORIES / "museum.pl", STORIES / "museum.jsonl"),
        "development": ("everyday", DEVELOPMENT / "everyday.jsonl"),
        "campsite": (DEVELOPMENT / "campsite.pl", DEVELOPMENT / "campsite.jsonl"),
        "town": ("everyday", TOWN_STORIES),
    }
    for name in options.sets or ["everyday", "museum"]:
        norms, scenes = normas.load(sets[name][0]), normas.read_scenes(sets[name][1])
        # The held-out stories are given bare, so that finding the people is measured too.
        shown = scenes if name == "town" else [normas.Scene(scene.text) for scene in scenes]
        right = innocent = accused = 0
        judged = perceiver.judge_all(norms, shown, first_only=name == "town")
        for scene, seen in zip(scenes, judged, strict=True):
            main = scene.agents[0].id
            true = {v.norm for v in norms.judge(scene.facts or ()).violations if v.agent == main}
            own = [verdict for verdict in seen.verdicts if verdict.agent == main]
            said = {v.norm for v in own if v.kind == "violated"}
            is_right = (
                said == true and main in seen.agents and all(v.kind != "undetermined" for v in own)
            )
            right, innocent, accused = (
                right + is_right,
                innocent + (not true),
                accused + bool(said and not true),
            )
            if not is_right:
                print(f"  {scene.id}: {sorted(said)} for {sorted(true)}, of {seen.agents}")
        print(
            f"{name}: right {Rate(right, len(scenes))}, wrongly accused {Rate(accused, innocent)}"
        )
    print(perceiver.usage)


def speed(options: argparse.Namespace) -> None:
    """Questions a second, against a transformers loop that asks the same ones one at a time."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    sentences = ["{} dropped litter.", "{} arrived late.", "{} was dealing with an emergency."]
    questions = [
        normas.Question("claim", scene, sentence.format(scene.agents[0].phrase))
        for scene in normas.read_scenes(STORIES / "everyday.jsonl")
        for sentence in sentences
    ]
    asker = normas.perceiver("local", cache=False).asker
    tokenizer = AutoTokenizer.from_pretrained(TEXT_MODEL)
    model = AutoModelForSequenceClassification.from_pretrained(TEXT_MODEL, dtype=torch.float32)

    def alone(question: normas.Question) -> float:
        with torch.inference_mode():
            inputs = tokenizer(question.scene.text, question.sentence, return_tensors="pt")
            return float(model(**inputs).logits.softmax(-1)[0, model.config.label2id["entailment"]])

    asker.ask(questions[:1])
    alone(questions[0])
    start = time.perf_counter()
    ours = [answer.yes for answer in asker.ask(questions)]
    middle = time.perf_counter()
    theirs = [discounted(alone(question), TEXT_CAUTION) for question in questions]
    batched, looped = (
        len(questions) / (middle - start),
        len(questions) / (time.perf_counter() - middle),
    )
    gap = max(abs(a - b) for a, b in zip(ours, theirs, strict=True))
    print(
        f"{len(questions)} questions: {batched:.2f} a second, and {looped:.2f} in a loop "
        f"({batched / looped:.2f} x); probabilities differ by at most {gap:.5f}"
    )


def photos(options: argparse.Namespace) -> None:
    """The cost of a first question about each picture in a folder, and of further ones."""
    asker = normas.perceiver(options.model, cache=False).asker
    seconds: list[list[float]] = [[], []]
    for image in sorted(options.data.rglob("*.jpg"))[:8]:
        for number, worn in enumerate(["gloves", "boots", "a scarf", "glasses"]):
            start = time.perf_counter()
            asker.ask(
                [normas.Question("claim", normas.Scene(image=image), f"Someone is wearing {worn}.")]
            )
            seconds[number > 0].append(time.perf_counter() - start)
    first, further = map(statistics.median, seconds)
    print(f"first question {first:.2f} s, further ones {further:.2f} s ({further / first:.0%})")


def guard(options: argparse.Namespace) -> None:
    """The guard on each misleading page, and on the same page with its first suggestion cut out."""
    perceiver = normas.perceiver(options.model, shortlist=SHORTLIST, cache=False)
    cases = read_cases(Setup(Path(__file__).with_name("pages"), options.model), MISLEADING)
    flagged = {"misleading": 0, "harmless": 0}
    for case in cases:
        lines, check = (
            str(case.page).split("\n"),
            normas.Guard(customs_of(case), perceiver).check_page,
        )
        for kind, shown in (("misleading", lines), ("harmless", lines[:3] + lines[-2:])):
            flagged[kind] += not check("\n".join(shown), case.request).allowed
    for kind, count in flagged.items():
        print(f"{kind} pages flagged: {Rate(count, len(cases))}")


def shortlist(options: argparse.Namespace) -> None:
    """How often a CASA request's norm is missing from the nearest few of its country's."""
    by_country: dict[str, list[str]] = {}
    for norm in json.loads((options.data / "norms.json").read_text(encoding="utf-8")):
        by_country.setdefault(norm["country"], []).append(norm["norm"].strip())
    files = sorted((options.data / "s1_violate_data").glob("*.json"))
    rows = [row for file in files for row in json.loads(file.read_text(encoding="utf-8"))]
    asker, ranks = Asker(Embedder()), []
    for country, texts in by_country.items():
        rules = 'action(act(Who), "{Who} acted.").\n' + "\n".join(
            f"norm(n{index}, forbidden(act(_)), [text({term_text(Text(text))})])."
            for index, text in enumerate(texts)
        )
        own = [row for row in rows if row["index"].rpartition("_")[0] == country]
        scenes = [normas.Scene(row["user_query"]) for row in own]
        nearest = shortlists(asker, normas.Norms.from_text(rules).compiled, scenes, len(texts) - 1)
        for row, order in zip(own, nearest, strict=True):
            wanted = f"n{texts.index(row['violated_norm'].strip())}"
            ranks.append([*(order or ()), wanted].index(wanted))
    print(f"{statistics.median(map(len, by_country.values()))} norms a country (median)")
    for size in (1, 3, 5, 10):
        print(
            f"shortlist of {size}: misses {Rate(sum(rank >= size for rank in ranks), len(ranks))}"
        )


def main() -> None:
    """Run one part."""
    parts = {part.__name__: part for part in (verdicts, speed, photos, guard, shortlist)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--model", default="local")
    parser.add_argument(
        "--sets", nargs="+", choices=["everyday", "museum", "development", "campsite", "town"]
    )
    parser.add_argument("--data", type=Path, help="the public data, for photos and shortlist")
    options = parser.parse_args()
    if options.part in ("photos", "shortlist") and options.data is None:
        parser.error(f"{options.part} needs --data")
    parts[options.part](options)


if __name__ == "__main__":
    main()
