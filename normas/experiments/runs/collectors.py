"""What a model's data collectors hold, by the model's own step."""

import json
import re
from collections.abc import Mapping
from typing import Any

import mesa
import numpy as np
import pandas as pd

Columns = dict[str, list[Any]]
STEP_COLUMNS = ("step", "model_step")


class Collectors:
    """Follows the collectors among a model's attributes, whatever they are called."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._steps: dict[str, list[int | None]] = {}  # of each row, by the collector's attribute
        steps = getattr(model, "steps", 0)
        for name, collector in self._all().items():
            # Steps may have been taken unwatched. The rows then have one each, or no known step.
            rows = _rows(collector)
            if steps == 0:
                self._steps[name] = [0] * rows
            elif rows in (1, steps, steps + 1):
                self._steps[name] = list(range(steps + 1 - rows, steps + 1))
            else:
                self._steps[name] = [None] * rows

    def _all(self) -> dict[str, Any]:
        """By their attributes, with `datacollector` first. One with two names counts once."""
        parts = {"datacollector": getattr(self._model, "datacollector", None), **vars(self._model)}
        found: dict[str, Any] = {}
        for name, value in parts.items():
            if isinstance(value, mesa.DataCollector) and value not in found.values():
                found[name] = value
        return found

    def note_step(self, step: int) -> None:
        """Call this after each step."""
        for name in self._steps or self._all():
            steps = self._steps.setdefault(name, [])
            steps += [step] * (_rows(getattr(self._model, name)) - len(steps))

    def series(self, every: int = 1) -> Columns:
        """The model reporters, at every so many rows and the last."""
        parts = {}
        for name, collector in self._all().items():
            if rows := _rows(collector):
                steps = ([None] * rows + self._steps.get(name, []))[-rows:]
                parts[name] = {"model_step": steps, **collector.model_vars}
        if not parts:
            return {}
        columns = _side_by_side(parts) if len(parts) > 1 else parts.popitem()[1]
        columns = {"step": list(range(len(columns["model_step"]))), **columns}
        return {str(k): list(map(_cell, _thinned(v, every))) for k, v in columns.items()}

    def last(self) -> dict[str, Any]:
        """The latest value of each model reporter."""
        found: dict[str, Any] = {}
        for attribute, collector in self._all().items():
            for name, values in collector.model_vars.items():
                if values and name != "step":
                    found[f"{attribute}.{name}" if name in found else str(name)] = _cell(values[-1])
        return found

    def agents(self, every: int = 1) -> Columns:
        """The agent reporters, those for one type of agent too, thinned as the series is."""
        tables = []
        for collector in self._all().values():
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

    def tables(self) -> dict[str, Columns]:
        """The collectors' own tables, under names that are fit for files."""
        found = {}
        for collector in self._all().values():
            for name, table in getattr(collector, "tables", {}).items():
                stem = "table_" + re.sub(r"\W+", "_", str(name))
                while stem in found:
                    stem += "_"
                found[stem] = {str(k): list(map(_cell, values)) for k, values in table.items()}
        return found


def _rows(collector: Any) -> int:
    return max(map(len, getattr(collector, "model_vars", {}).values()), default=0)


def _side_by_side(parts: Mapping[str, Columns]) -> Columns:
    """Several collectors' rows, matched by the step in which they were collected."""
    joined = pd.DataFrame()
    for attribute, columns in parts.items():
        table = pd.DataFrame({name: pd.Series(v, dtype=object) for name, v in columns.items()})
        steps = table.pop("model_step").astype("Int64")
        table.index = pd.MultiIndex.from_arrays([steps, steps.groupby(steps.fillna(-1)).cumcount()])
        table = table.rename(columns={name: f"{attribute}.{name}" for name in joined})
        joined = pd.concat([joined, table], axis="columns") if len(joined) else table
    joined = joined.sort_index()
    known = [None if pd.isna(step) else int(step) for step, _ in joined.index]
    return {"model_step": known} | {str(name): list(values) for name, values in joined.items()}


def _thinned(values: list[Any], every: int) -> list[Any]:
    return values[::every] + (values[-1:] if (len(values) - 1) % every else [])


def flat(figures: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    """Nested figures as the cells of one row, with dots in their names."""
    cells: dict[str, Any] = {}
    for name, value in figures.items():
        if isinstance(value, Mapping):
            cells |= flat(value, f"{prefix}{name}.")
        else:
            cells[f"{prefix}{name}"] = _cell(value)
    return cells


def _cell(value: Any) -> Any:
    """A number, a text or None. An array is kept whole, as JSON."""
    if isinstance(value, np.generic | np.ndarray | pd.Series):
        value = value.tolist()
    if isinstance(value, int | float | str | None):
        return value if value == value else None
    return json.dumps(value, default=_plain) if isinstance(value, list | tuple) else str(value)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)
