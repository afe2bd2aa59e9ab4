"""Run the classic models, and hold their figures against the reference values."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from math import inf, sqrt
from typing import Any

import numpy as np
import pandas as pd

from normas.errors import NormasError
from normas.experiments import references as refs
from normas.experiments.references import Reference, Study
from normas.experiments.stability import Pair, all_pairs
from normas.experiments.sweeps import executors
from normas.experiments.sweeps.plan import make_plan
from normas.experiments.sweeps.worker import FAILED, Record, Task
from normas.progress import now_and_then

_QUICK_SHARE, _QUICK_FEWEST = 15, 2
_WIDEST_FOR_A_SHARE = 0.75


@dataclass(frozen=True)
class Check:
    """Ours must lie from `low` to `high`. `runs` is 0 for what is worked out exactly."""

    model: str
    setting: str
    measure: str
    reference: float
    ours: float
    low: float
    high: float
    runs: int

    @property
    def ok(self) -> bool:
        """Whether it does."""
        return self.low <= self.ours <= self.high


@dataclass(frozen=True)
class Sample:
    """A study's runs: the final results, and each one's time series."""

    study: Study
    results: pd.DataFrame
    series: list[dict[str, list[Any]]]


@dataclass(frozen=True)
class Replication:
    """The checks, and what the figures are drawn from. Samples go by their studies' names."""

    checks: list[Check]
    samples: dict[str, Sample]
    pairs: list[Pair]
    not_tested: Sequence[str] = ()


def replicate(seed: int, workers: int, quick: bool, say: Callable[[str], None]) -> Replication:
    """`quick` makes about a fifteenth of the runs and leaves out the slowest studies."""
    studies = (
        [_shortened(each) for each in refs.STUDIES if not each.slow] if quick else refs.STUDIES
    )
    samples = {each.study.name: each for each in _samples(studies, seed, workers, say)}
    say("Searching 4,096 pairs of assessment and action rule")
    pairs = list(all_pairs())
    left_out = [f"{each.model}: {each.name}" for each in refs.STUDIES if each.name not in samples]
    return Replication(_checks(samples, pairs), samples, pairs, left_out)


def _shortened(study: Study) -> Study:
    """With few runs, but never so few that nearly any share would pass."""
    runs = max(_QUICK_FEWEST, study.runs // _QUICK_SHARE)
    for reference in study.references:
        while reference.is_share and np.ptp(reference.interval(runs)) > _WIDEST_FOR_A_SHARE:
            runs += 1
    return replace(study, runs=runs)


def _checks(samples: dict[str, Sample], pairs: list[Pair]) -> list[Check]:
    checks = [
        _check(sample.study.model, name, reference, sample.results[reference.result])
        for name, sample in samples.items()
        for reference in sample.study.references
    ]
    checks += [_slope(samples), *_leading_eight(samples, pairs)]
    order = list(dict.fromkeys(study.model for study in refs.STUDIES))
    return sorted(checks, key=lambda check: order.index(check.model))


def _samples(
    studies: Sequence[Study], seed: int, workers: int, say: Callable[[str], None]
) -> Iterator[Sample]:
    tasks: list[Task] = []
    for place, study in enumerate(studies):
        own_seed, every = seed * len(refs.STUDIES) + place, 1_000 if study.slow else 1
        plan = make_plan(
            study.model, {}, study.parameters, study.runs, own_seed, None, every, workers > 1
        )
        first = len(tasks)
        tasks += [replace(task, run=first + task.run) for task in plan.tasks()]
    records: dict[int, Record] = {}
    report = now_and_then(say)
    batches = (
        executors.in_pool(iter(tasks), workers)
        if workers > 1
        else executors.in_process(iter(tasks))
    )
    with closing(batches):
        for record in (record for batch in batches for record in batch):
            if record["status"] == FAILED:
                raise NormasError(f"a run failed: {record['error']}")
            records[record["run"]] = record
            report(f"{len(records):,} of {len(tasks):,} runs")
    in_order = map(records.__getitem__, range(len(tasks)))
    for study in studies:
        own = [next(in_order) for _ in range(study.runs)]
        results = pd.DataFrame(record["results"] for record in own)
        if "convention" in results:
            results["first convention"] = results.convention.isin(["left", "row_goes"])
        yield Sample(study, results, [record["series"] for record in own])


def _check(model: str, setting: str, reference: Reference, values: "pd.Series[Any]") -> Check:
    ours = float(values.astype(float).mean(skipna=False))
    low, high = reference.interval(len(values))
    return Check(model, setting, reference.result, reference.mean, ours, low, high, len(values))


def _slope(samples: dict[str, Sample]) -> Check:
    """The slope is linear in the logarithms of the three means, and so are their errors."""
    sized = [each for name, each in samples.items() if name.endswith(" agents")]
    logs = np.log([each.study.parameters["agents"] for each in sized])
    weights = (logs - logs.mean()) / ((logs - logs.mean()) ** 2).sum()
    ours = float(weights @ np.log([each.results.interactions.mean() for each in sized]))
    variances = [
        (reference.sd / reference.mean) ** 2 * (1 / each.study.runs + 1 / reference.n)
        for each in sized
        for reference in each.study.references
    ]
    half = refs.DEVIATIONS * sqrt(weights**2 @ variances) + 0.01
    runs = sum(each.study.runs for each in sized)
    return Check(
        "naming_game",
        "24 to 1000 agents",
        "log-log slope",
        refs.SLOPE,
        ours,
        refs.SLOPE - half,
        refs.SLOPE + half,
        runs,
    )


def _leading_eight(samples: dict[str, Sample], pairs: list[Pair]) -> list[Check]:
    leading = {(pair.assessment, pair.action): pair for pair in pairs if pair.is_leading}
    eight = Reference("count", 8, 0, inf)
    cooperation = [pair.cooperation for pair in leading.values()] or [0]
    exact: dict[str, tuple[Reference, float]] = {
        "stable cooperative pairs": (eight, len(leading)),
        "of those, the leading eight": (eight, len(leading.keys() & refs.LEADING_EIGHT.values())),
        "the least cooperative of them": (refs.EXACT_COOPERATION, min(cooperation)),
        "the most cooperative of them": (refs.EXACT_COOPERATION, max(cooperation)),
    }
    checks = [
        replace(_check("reputation", name, reference, pd.Series([value])), runs=0)
        for name, (reference, value) in exact.items()
    ]
    simulated = pd.concat([samples[name].results.cooperation for name in refs.LEADING_EIGHT])
    return [
        *checks,
        _check("reputation", "the eight rule files, simulated", refs.POOLED_COOPERATION, simulated),
    ]
