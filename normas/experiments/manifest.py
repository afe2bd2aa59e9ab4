"""What it takes to repeat a run, and what came of it, for any Mesa model."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd

from normas.experiments.collecting import Collection
from normas.experiments.versions import versions
from normas.models.simulation import FINAL, TOTAL, Simulation
from normas.norms.rule_set import Norms
from normas.perception.perceiver import Perceiver
from normas.society.institution import institution_of
from normas.storage.secrets import without_secrets


def run_manifest(model: Any, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Version 1 of a run's manifest. It holds the rules' text, so they can be run again.

    `arguments` are what a model was made with, for one that does not keep its parameters.
    """
    manifest: dict[str, Any] = {"format": "normas.run", "version": 1}
    if isinstance(model, Simulation):
        parameters = without_secrets(model.parameters.model_dump(mode="json"))
        manifest |= {"simulation": model.name, "seed": model.run_seed, "parameters": parameters}
        manifest |= model.sources()
    else:
        shown = without_secrets(arguments)
        parameters = json.loads(json.dumps(shown, default=lambda v: getattr(v, "name", str(v))))
        seed = parameters.pop("seed", None) if "seed" in parameters else parameters.pop("rng", None)
        manifest |= {"simulation": type(model).__name__, "seed": seed, "parameters": parameters}
    perceiver = getattr(model, "perceiver", None) or arguments.get("perceiver")
    if isinstance(perceiver, Perceiver):
        manifest |= perception_of(perceiver)
    institution = institution_of(model)
    norms = institution.past.first if institution else getattr(model, "norms", None)
    if isinstance(norms, Norms):
        rules = {source.name: source.text for source in norms.compiled.sources}
        manifest |= {"norms": norms.name, "rule_hash": norms.hash, "rules": rules}
    if institution and (notice := institution.failure_notice()):
        manifest["failure_notice"] = notice
    return manifest | {"versions": versions(), "summary": finite_summary(model)}


def finite_summary(model: Any) -> dict[str, Any]:
    """The summary with None for NaN, which JSON does not have."""
    if not isinstance(model, Simulation):
        return Collection(model).results()
    return {name: None if value != value else value for name, value in model.summary().items()}


def headline(model: Any) -> dict[str, str]:
    """The figures to show first: the model's own choice, or else its summary."""
    if hasattr(model, "headline"):
        return dict(model.headline())
    figures = {name: value for name, value in finite_summary(model).items() if value is not None}
    return {name.replace("_", " "): _shown(value) for name, value in figures.items()}


def headline_spans(model: Any) -> dict[str, str]:
    """For each figure of the headline, whether it is a final value, a mean or a total."""
    collected = getattr(getattr(model, "datacollector", None), "model_vars", {})
    summary, institution = finite_summary(model), institution_of(model)
    totals = institution.ledger.totals() if institution else {}

    def span(name: str) -> str:
        if declared := getattr(model, "spans", {}).get(name):
            return str(declared)
        if name in totals:
            return TOTAL
        if name == "compliance" and institution and not hasattr(model, "summary"):
            return FINAL
        is_last = name in summary and list(collected.get(name, ()))[-1:] == [summary[name]]
        return FINAL if is_last else "of the whole run"

    return {label: span(label.replace(" ", "_")) for label in headline(model)}


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 10_000 else f"{value:,.0f}"
    return f"{value:,}" if type(value) is int else str(value)


def run_series(model: Any) -> pd.DataFrame:
    """What a model has measured, by step."""
    return model.series() if hasattr(model, "series") else pd.DataFrame(Collection(model).series(1))


def run_tables(model: Any) -> dict[str, pd.DataFrame]:
    """The time series, the model's own tables, and those of its institution's ledger."""
    series = run_series(model)
    tables = {"series": series} if len(series) else {}
    own = model.tables() if callable(getattr(model, "tables", None)) else {}
    if institution := institution_of(model):
        ledger = institution.ledger
        makers = {
            "events": ledger.events,
            "witnesses": ledger.witnesses,
            "compliance": ledger.compliance,
        }
        if institution.timelines == "shared" and institution.keep_incidents:
            makers["trace"] = ledger.trace
        if institution.history:
            makers["changes"] = lambda: pd.DataFrame(map(vars, institution.history))
        tables |= {name: make() for name, make in makers.items() if name not in own}
    return tables | own


def perception_of(perceiver: Perceiver) -> dict[str, Any]:
    """A perceiver's settings, and what it has used."""
    reader = perceiver.reader
    return {
        "model": perceiver.name,
        "ask": perceiver.way_of_asking,
        "thresholds": {"yes": reader.yes, "no": reader.no},
        "calibration": reader.calibration and reader.calibration.model_dump(mode="json"),
        "usage": perceiver.usage.to_dict(),
    }
