"""The replication passes, and each of its checks fails when a fault is put into its model."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from normas.experiments import references, stability
from normas.experiments import replicate as replication
from tests.helpers import ROOT, fields_of


def test_a_small_replication(cli):
    ran = cli("replicate", "--quick", "--json", "--workers", 2, "--out", "out")
    assert ran.status == 0, [row for row in ran.rows if not row["ok"]]
    models = {row["model"] for row in ran.rows}
    assert models == {path.stem for path in Path("out").glob("*.png")}
    assert len(models) == 4
    assert not [row for row in ran.rows if row["low"] <= 0.1 and 0.9 <= row["high"] <= 1]
    assert ran.err.count("Not tested") == 2
    old, new = (
        json.loads(path.read_text())
        for path in (ROOT / "tests/fixtures/replication-1.json", Path("out/replication.json"))
    )
    assert fields_of({**old, "versions": {}}) <= fields_of(new)


def test_a_figure_outside_its_interval_fails_the_replication(cli, monkeypatch):
    study = next(each for each in references.STUDIES if each.name == "100 agents")
    ring = replace(study, parameters={"network": "ring"}, runs=5)
    (sample,) = replication._samples([ring], 0, 1, print)
    check = replication._check("", "", study.references[0], sample.results.interactions)
    assert check.high == pytest.approx(2491 + 4 * 569 * (1 / 5 + 1 / 4000) ** 0.5)
    monkeypatch.setattr(
        replication, "replicate", lambda *_: replication.Replication([check], {}, [])
    )
    monkeypatch.setattr("normas.views.classic_figures.classic_figures", lambda _: {})
    ran = cli("replicate")
    assert (ran.status, "OUTSIDE" in ran.out) == (1, True)


# Each fault is a wrong setting, put into the studies whose names have one of the given parts.
NO_SANCTION = {"sanction_scale": 0, "mutation": 0.01, "generations": 30}
FAULTS = [
    (["norms, generation 100", "observers' miss", "first collapse"], NO_SANCTION),
    (
        ["norms, generation 100", "meta payoffs", "false_alarm"],
        {"metanorms": True, "meta_scale": 1, "false_alarm": 0, "generations": 30},
    ),
    ([" agents"], {"steps": 3}),
    (["Xie, 8"], {"committed": 0.01, "agents": 30, "steps": 2000}),
    (["Xie, 1", "Centola, 23"], {"committed": 0.5}),
    (["Centola, 24"], {"committed": 0.02, "steps": 30}),
    (["coordination", "intersection"], {"iterations": 5}),
    (["learning rate 0.5"], {"learning_rate": 0.1}),
]


def sampled(study, fault):
    study = study if study.slow else replication._shortened(study)
    faulty = replace(study, parameters={**study.parameters, **fault})
    return next(replication._samples([faulty], 0, 1, print))


@pytest.mark.parametrize(
    "study", [s for s in references.STUDIES if s.model != "reputation"], ids=lambda s: s.name
)
def test_each_check_of_a_study_can_fail(study):
    faults = [fault for parts, fault in FAULTS if any(part in study.name for part in parts)]
    uncaught = list(study.references)
    for fault in faults:
        results = sampled(study, fault).results
        uncaught = [r for r in uncaught if replication._check("", "", r, results[r.result]).ok]
        if not uncaught:
            break
    assert uncaught == []


def test_the_slope_can_fail():
    sized = [study for study in references.STUDIES if study.name.endswith(" agents")]
    assert not replication._slope({s.name: sampled(s, {"steps": 3}) for s in sized}).ok


def test_each_check_of_the_leading_eight_can_fail(monkeypatch):
    """Rule files that all go wrong in their own ways must not widen their own tolerance."""
    studies = [study for study in references.STUDIES if study.model == "reputation"]
    wrong = [{"norms": "BBBBBBBB", "steps": 4}, {"execution_error": 0.05, "steps": 10}] * 4
    samples = {s.name: sampled(s, fault) for s, fault in zip(studies, wrong, strict=True)}
    for sample in samples.values():
        (reference,) = sample.study.references
        assert not replication._check("", "", reference, sample.results.cooperation).ok

    def passed():
        pairs = stability.all_pairs(code for code, _ in references.LEADING_EIGHT.values())
        return [check.ok for check in replication._leading_eight(samples, list(pairs))]

    assert passed() == [True, True, True, True, False]
    monkeypatch.setattr(stability, "COST", 3.0)  # help that costs more than it gives
    assert passed() == [False] * 5
