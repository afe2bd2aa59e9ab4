"""Methods that are worked out from the whole sample: the majority, and fitted thresholds."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from normas.benchmarks.suite import Item, Query, Record

FOLDS = 5
_FEWEST_CLUSTERS = 20


def majority(items: Sequence[Item]) -> list[Record]:
    """Always the commonest answer or, where the options differ by item, the commonest position."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for item in items:
        for query in item.queries:
            if query.truth in (choices := _choices(query)) and not item.apart:
                counts[query.name][choices.index(query.truth)] += 1
    best = {name: min(c, key=lambda at: (-c[at], at)) for name, c in counts.items()}
    return [
        Record(
            item=item.id,
            method="majority",
            truths={query.name: query.truth for query in item.queries},
            answers={
                query.name: dict(enumerate(_choices(query))).get(best.get(query.name, 0))
                for query in item.queries
            },
        )
        for item in items
    ]


def _choices(query: Query) -> list[str]:
    listed = [query.default, *(option.answer for option in query.options)]
    return list(dict.fromkeys(filter(None, listed)))


def calibrated(items: Sequence[Item], records: Sequence[Record], seed: int) -> list[Record] | None:
    """The records with each threshold fitted on other folds, or None if there is nothing to fit."""
    units = list(dict.fromkeys(item.unit for item in items if not item.apart))
    chances = {chance for record in records for _, chance in record.leanings.values()}
    if len(units) < _FEWEST_CLUSTERS or chances <= {0.0, 1.0}:
        return None
    random.Random(seed).shuffle(units)
    fold_of = {unit: index % FOLDS for index, unit in enumerate(units)}
    answers = [dict(record.answers) for record in records]
    leaning: dict[tuple[str, bool], list[tuple[int, Query]]] = defaultdict(list)
    for index, (item, record) in enumerate(zip(items, records, strict=True)):
        for query in item.queries:
            if query.name in record.leanings and query.scored:
                leaning[query.name, item.apart].append((index, query))
    for (name, _), rows in leaning.items():
        options = [records[index].leanings[name][0] for index, _ in rows]
        chance = np.array([records[index].leanings[name][1] for index, _ in rows])
        folds = np.array([fold_of.get(items[index].unit, 0) for index, _ in rows])
        kinds = np.array([query.kind or query.truth for _, query in rows])
        gains = np.array(
            [
                (o == q.truth) - (q.default == q.truth)
                for o, (_, q) in zip(options, rows, strict=True)
            ]
        )
        for fold in set(folds) if len(set(folds)) > 1 else ():
            others = folds != fold
            threshold = _best_threshold(chance[others], gains[others], kinds[others])
            for at in np.flatnonzero(~others):
                index, query = rows[at]
                answers[index][name] = options[at] if chance[at] >= threshold else query.default
    return [
        record.model_copy(update={"answers": own, "method": f"{record.method}_calibrated"})
        for record, own in zip(records, answers, strict=True)
    ]


def _best_threshold(chance: np.ndarray, gains: np.ndarray, kinds: np.ndarray) -> float:
    """For balanced accuracy. `gains` is what taking the option, not the default, does to each."""
    _, kind, sizes = np.unique(kinds, return_inverse=True, return_counts=True)
    levels, level = np.unique(chance, return_inverse=True)
    from_here_up = np.bincount(level, gains / sizes[kind])[::-1].cumsum()[::-1]
    thresholds = (np.append(0, levels) + np.append(levels, 1)) / 2
    scores = np.append(from_here_up, 0)
    scores[0] = scores[0] if levels[0] > 0 else -np.inf
    best = thresholds[np.isclose(scores, scores.max())]
    return float(best[np.abs(best - 0.5).argmin()])
