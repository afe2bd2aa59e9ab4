"""Run a suite's methods over a sample of its items, going on from where an earlier run stopped."""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from normas.benchmarks import baselines, scoring
from normas.benchmarks.setup import Setup
from normas.benchmarks.suite import Item, Record, Suite
from normas.errors import NormasError
from normas.experiments.runs.manifest import stored_usage
from normas.experiments.versions import machine, versions
from normas.language_models.usage import NoAnswers, Usage, counting_usage, total
from normas.storage.files import write_over
from normas.storage.journal import MANIFEST, Journal, Manifest, digest, resuming
from normas.storage.pictures import picture_digest

FORMAT, VERSION = "normas.bench", 1
_STORIES_AT_ONCE, _PICTURES_AT_ONCE = 32, 4


@dataclass(frozen=True)
class Run:
    """A finished run. Each method's records are in the order of the items.

    `notice` says that some answers failed or came from different models, if so.
    """

    folder: Path
    manifest: Manifest
    suite: Suite
    items: Sequence[Item]
    records: dict[str, list[Record]]
    results: list[dict[str, Any]]
    notice: str | None


def sample(items: Sequence[Item], limit: int | None, seed: int) -> list[Item]:
    """Whole clusters from across the set, with the first question's answers in proportion."""
    if limit is None:
        return list(items)
    clusters: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        if not item.apart:
            clusters[item.unit].append(item)
    strata: dict[str, list[list[Item]]] = defaultdict(list)
    for cluster in clusters.values():
        first = cluster[0].queries[0]
        strata[first.kind or first.truth].append(cluster)
    rng = random.Random(seed)
    ranked = [
        ((rank + rng.random()) / len(stratum), cluster)
        for stratum in strata.values()
        for rank, cluster in enumerate(rng.sample(stratum, len(stratum)))
    ]
    ranked.sort(key=lambda pair: pair[0])
    chosen = [item for _, cluster in ranked for item in cluster][:limit]
    ids, units = {item.id for item in chosen}, {item.unit for item in chosen}
    return [item for item in items if item.id in ids or (item.apart and item.unit in units)]


def run_suite(
    name: str,
    suite: Suite,
    setup: Setup,
    limit: int | None,
    out: Path | None,
    say: Callable[[str], None],
) -> Run:
    """Attempt what has no record yet, or one with a failure, and score the whole sample."""
    _check_ids(suite.items)
    items = sample(suite.items, limit, setup.seed)
    manifest = _manifest(name, suite, setup, items)
    # The same command finds the same folder, and so resumes.
    folder = out or Path("runs", f"bench-{name}-{digest(manifest.settings)[:8]}")
    with resuming(folder, manifest) as journal:
        done = _stored(journal)
        for method in suite.methods:
            waiting = [
                i for i in items if (method, i.id) not in done or done[method, i.id].failures
            ]
            waiting.sort(key=lambda item: item.scene.image is not None)
            while waiting:
                size = _PICTURES_AT_ONCE if waiting[0].scene.image else _STORIES_AT_ONCE
                batch, waiting = waiting[:size], waiting[size:]
                fresh = _attempt(suite, method, batch)
                journal.add(record.model_dump() for record in fresh)
                done |= {(method, record.item): record for record in fresh}
                say(f"{method}: {len(items) - len(waiting):,} of {len(items):,} items")
    records = {method: [done[method, item.id] for item in items] for method in suite.methods}
    every = [record for own in records.values() for record in own]
    served = Counter(model for record in every for model in record.models)
    notices = [_failure_notice(every), Usage(models=served).mixture_notice()]
    notice = "\n".join(filter(None, notices)) or None
    if served:
        manifest.about["models"] = sorted(served)
        write_over(folder / MANIFEST, manifest.model_dump_json(indent=1))
    for method in [each for each in suite.compared if each in records]:
        if fitted := baselines.calibrated(items, records[method], setup.seed):
            records[fitted[0].method] = fitted
    if all(item.queries[0].options or item.queries[0].default for item in items):
        records["majority"] = baselines.majority(items)
    results = _results(name, suite, items, records, setup)
    return Run(folder, manifest, suite, items, records, results, notice)


def _failure_notice(records: Sequence[Record]) -> str | None:
    """From the records, since a resumed run asks only what failed before."""
    asked = [record for record in records if record.questions]
    failures = [cause for record in asked for cause in record.failures]
    notice = Usage.of(sum(record.questions for record in asked), failures).failure_notice()
    if notice and not any(answer for record in asked for answer in record.answers.values()):
        raise NoAnswers(f"no item was decided, so there is no result. {notice}")
    return notice


def _check_ids(items: Sequence[Item]) -> None:
    seen: dict[str, Item] = {}
    for item in items:
        if (first := seen.setdefault(item.id, item)) is not item:
            raise NormasError(
                f"{item.scene.origin}: the id {item.id} is already used at {first.scene.origin}"
            )


def _manifest(name: str, suite: Suite, setup: Setup, items: Sequence[Item]) -> Manifest:
    rule_sets = list(dict.fromkeys(item.norms for item in items if item.norms))
    blind = setup.askers["model"].sees_truth  # an oracle never opens a picture
    shown = [
        (
            (item.id, scene.text, scene.given, scene.facts),
            [(agent.id, agent.phrase) for agent in scene.agents],
            [(query.name, query.truth, query.options) for query in item.queries],
            scene.image and (scene.image.name if blind else picture_digest(scene.image)),
        )
        for item in items
        for scene in [item.scene]
    ]
    settings = {
        "suite": name,
        **{role: asker.name for role, asker in setup.askers.items()},
        "yes": setup.options.get("yes", 0.5),
        **{key: setup.options.get(key) for key in ("no", "shortlist")},
        **setup.ways_of_asking,
        **suite.settings,
        "seed": setup.seed,
        "items": len(items),
        "data_hash": digest(shown),
        "rule_hash": digest([norms.hash for norms in rule_sets]),
    }
    about = {
        "notes": list(suite.notes),
        "rules": {s.name: s.text for norms in rule_sets for s in norms.compiled.sources},
        "machine": machine(),
        "versions": versions(),
    }
    return Manifest(format=FORMAT, version=VERSION, settings=settings, about=about)


def _stored(journal: Journal) -> dict[tuple[str, str], Record]:
    done = {}
    for place, data in journal.read():
        try:
            record = Record.model_validate(data)
        except ValidationError:
            raise NormasError(f"{place}: not a record of {FORMAT}; delete that line") from None
        done[record.method, record.item] = record
    return done


def _attempt(suite: Suite, method: str, batch: Sequence[Item]) -> list[Record]:
    start = time.perf_counter()
    with counting_usage() as by_model:
        attempts = suite.methods[method](batch)
    seconds, used = time.perf_counter() - start, total(stored_usage(by_model).values())
    return [
        Record(
            **vars(attempt),
            item=item.id,
            method=method,
            truths={query.name: query.truth for query in item.queries},
            seconds=round(seconds / len(batch), 4),
            calls=used.calls / len(batch),
            tokens=used.tokens / len(batch),
            models=sorted(used.models),
        )
        for item, attempt in zip(batch, attempts, strict=True)
    ]


def _results(
    name: str, suite: Suite, items: Sequence[Item], records: dict[str, list[Record]], setup: Setup
) -> list[dict[str, Any]]:
    tables = {method: scoring.marks(items, own) for method, own in records.items()}
    tested, rival = suite.compared
    results = []
    for method, own in records.items():
        main = scoring.headline(tables[method])
        result = {"suite": name, "method": method, **scoring.figures(main, setup.seed)}
        for measure, rate in (suite.measures(own) if suite.measures else {}).items():
            shown = rate.to_dict()
            result["metrics"][measure] = shown["rate"]
            result["intervals"][measure] = shown["interval"] if rate.total else None
            result.setdefault("counts", {})[measure] = [rate.count, rate.total]
        result |= {
            "questions": sum(record.questions for record in own),
            "calls": round(sum(record.calls for record in own)),
            "tokens": round(sum(record.tokens for record in own)),
            "failed_answers": sum(len(record.failures) for record in own),
            "seconds": round(sum(record.seconds for record in own), 1),
            "by": scoring.breakdown(tables[method], setup.seed),
        }
        if method.startswith(tested):
            result["against"] = {
                other: scoring.paired(main, scoring.headline(tables[other]), setup.seed)
                for other in (f"{rival}_calibrated", rival)  # the fairer one first
                if other in tables
            }
        results.append(result)
    return results
