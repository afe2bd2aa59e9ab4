"""Take the results, the time series and the agents' series from any Mesa model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from normas.society.institution import Institution

Columns = dict[str, list[Any]]
STEP_COLUMNS = ("step", "model_step")


class Collection:
    """Follows a model's `datacollector`, and notes the model's step at each of its rows."""

    def __init__(self, model: Any) -> None:
        self._model = model
        rows, steps = self._rows(), getattr(model, "steps", 0)
        # A model may take steps while it is made. Its rows then have one each, or no known step.
        self._steps: list[int | None] = [None] * rows
        if steps == 0:
            self._steps = [0] * rows
        elif rows in (1, steps, steps + 1):
            self._steps = list(range(steps + 1 - rows, steps + 1))

    @property
    def _collector(self) -> Any:
        return getattr(self._model, "datacollector", None)

    def _rows(self) -> int:
        return max(map(len, getattr(self._collector, "model_vars", {}).values()), default=0)

    def note_step(self, steps_run: int) -> None:
        """Call this after each step."""
        step = getattr(self._model, "steps", steps_run)
        self._steps += [step] * (self._rows() - len(self._steps))

    def series(self, every: int) -> Columns:
        """The model reporters, at every so many rows and the last."""
        if not (rows := self._rows()):
            return {}
        series: Columns = {"step": list(range(rows)), "model_step": self._steps[-rows:]}
        series |= {str(name): values for name, values in self._collector.model_vars.items()}
        return {name: list(map(_cell, _thinned(values, every))) for name, values in series.items()}

    def agents(self, every: int) -> Columns:
        """The agent reporters, those for one type of agent too, thinned as the series is."""
        collector, tables = self._collector, []
        if getattr(collector, "agent_reporters", None):
            tables.append(collector.get_agent_vars_dataframe())
        for kind in getattr(collector, "agenttype_reporters", ()):
            tables.append(collector.get_agenttype_vars_dataframe(kind))
        # A table with no rows lacks its index of step and agent.
        if not (tables := [table for table in tables if table.index.nlevels == 2]):
            return {}
        joined = pd.concat(tables).groupby(level=[0, 1]).first()
        steps = joined.index.get_level_values(0)
        kept = joined[steps.isin(_thinned(list(steps.unique()), every))]
        columns = {
            "model_step": kept.index.get_level_values(0),
            "agent": kept.index.get_level_values(1),
        }
        for name, values in kept.items():
            columns[f"{name}_now" if name in columns else str(name)] = values
        return {name: list(map(_cell, values)) for name, values in columns.items()}

    def results(self) -> dict[str, Any]:
        """The model's `summary()`, or else its institutions' figures and the last row."""
        if hasattr(self._model, "summary"):
            return _flat(self._model.summary())
        collected = getattr(self._collector, "model_vars", {})
        last = {
            str(name): _cell(values[-1])
            for name, values in collected.items()
            if values and name != "step"
        }
        return last | {k: v for k, v in _institution_figures(self._model).items() if k not in last}


def _institution_figures(model: Any) -> dict[str, Any]:
    """With several institutions, each one's figures go by its attribute's name."""
    names = {value: name for name, value in vars(model).items() if isinstance(value, Institution)}
    figures: dict[str, Any] = {}
    for institution, name in names.items():
        own = {"compliance": institution.compliance, **institution.ledger.totals()}
        figures |= _flat(own, f"{name}." if len(names) > 1 else "")
    return figures


def _thinned(values: list[Any], every: int) -> list[Any]:
    return values[::every] + (values[-1:] if (len(values) - 1) % every else [])


def _flat(figures: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in figures.items():
        nested = isinstance(value, Mapping)
        flat |= _flat(value, f"{prefix}{name}.") if nested else {f"{prefix}{name}": _cell(value)}
    return flat


def _cell(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and value != value:
        return None
    return value if isinstance(value, int | float | str | None) else str(value)
