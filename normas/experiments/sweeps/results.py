"""A finished sweep: its tables, and the statistics and figures that are made from them."""

import io
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow
import pyarrow.parquet

from normas.errors import NormasError, suggestion
from normas.experiments import measures
from normas.experiments.runs.collectors import STEP_COLUMNS
from normas.experiments.sweeps.folder import BOOKKEEPING, FORMAT, TABLES, VERSION
from normas.experiments.sweeps.worker import DONE, FAILED
from normas.models.simulation import FINAL
from normas.storage.files import check_new, staged, staged_into
from normas.storage.journal import read_manifest
from normas.storage.spreadsheets import write_csv
from normas.storage.tables import setting_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MEASURES_SHOWN = 4


class Results:
    """A finished sweep, opened from its folder.

    Args:
        folder: The sweep's `out`.

    Attributes:
        runs: A row for each run, with its parameters, its status and its final results.
        varied: The names of the parameters that were varied.
        manifest: The settings, the rules' text and the versions.
        failure_notice: Says how many of a model's answers failed, or is None if none did.

    Raises:
        NormasError: If the folder holds no finished sweep.

    Examples:
        >>> import normas
        >>> _ = normas.sweep("naming_game", {"agents": [10, 20]}, runs=3, out="runs/small")
        >>> Results("runs/small").summary("words")[["agents", "mean", "n"]]
           agents  mean  n
        0      10   1.0  3
        1      20   1.0  3
        >>> results = normas.Results("runs/small")
        >>> results.time_to_convergence().agents.tolist()
        [10, 20]
        >>> results.survival("consensus", at_least=0).columns.tolist()[:3]
        ['agents', 'time', 'survival']
        >>> results.plot("time", over="agents").savefig("time.pdf")
        >>> results.to_csv("tables")
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.manifest = read_manifest(self.folder, FORMAT, VERSION).model_dump()
        self.varied: list[str] = list(self.manifest["settings"]["vary"])
        self.failure_notice: str | None = self.manifest["about"].get("failure_notice")
        # All are read now, since a later sweep may write other runs to the folder.
        paths = [self.folder / f"{name}.parquet" for name in TABLES]
        paths += self.folder.glob("table_*.parquet")
        self._written = {self.folder.resolve()}
        self._files = {path.stem: path.read_bytes() for path in paths if path.is_file()}
        self.runs = self._table("runs")

    def _table(self, name: str) -> pd.DataFrame:
        if name not in self._files:
            raise NormasError(f"{self.folder}: the sweep is not finished; run it again to go on")
        try:
            # With no threads: one of Arrow's that outlives the read can abort Python as it exits.
            file = pyarrow.parquet.ParquetFile(io.BytesIO(self._files[name]), pre_buffer=False)
            table: pd.DataFrame = file.read(use_threads=False).to_pandas(use_threads=False)
            return table
        except (pyarrow.ArrowException, OSError):
            path = self.folder / f"{name}.parquet"
            raise NormasError(f"{path}: it is damaged; the same sweep writes it again") from None

    def _with_settings(self, table: pd.DataFrame) -> pd.DataFrame:
        return self.runs[["run", *self.varied]].merge(table, on="run", suffixes=(None, "_now"))

    @cached_property
    def series(self) -> pd.DataFrame:
        """A row for each collection in each run, with the varied parameters.

        `step` counts a run's rows from 0, and `model_step` is the model's `steps` at that row.
        """
        return self._with_settings(self._table("series"))

    @cached_property
    def agents(self) -> pd.DataFrame:
        """The agent reporters: a row for each `run`, `model_step` and `agent`."""
        if "agents" not in self._files:  # the first release kept none
            return pd.DataFrame(columns=["run", *self.varied, "model_step", "agent"])
        return self._with_settings(self._table("agents"))

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The collector's own tables, each with a column `run`."""
        names = sorted(name for name in self._files if name.startswith("table_"))
        return {n.removeprefix("table_"): self._with_settings(self._table(n)) for n in names}

    @cached_property
    def _series(self) -> pd.DataFrame:
        """Without the parameters, so that none is taken for a measure or a step of its name."""
        return self._table("series")

    def _by_model_step(self) -> pd.DataFrame:
        """The series with the model's own step as `step`, where the folder has that."""
        if "model_step" not in self._series:
            return self._series
        known = self._series.dropna(subset="model_step")
        return known.assign(step=known.model_step).drop_duplicates(["run", "step"], keep="last")

    @property
    def measures(self) -> list[str]:
        """The final results that are numbers or truth values."""
        others = {*BOOKKEEPING, *self.manifest["about"]["parameters"]}
        numeric = self.runs.select_dtypes(["number", "bool", "boolean"])
        return [str(name) for name in numeric if name not in others]

    def column_of(self, result: str) -> str:
        """A result that has a parameter's name is stored under another."""
        is_parameter = result in self.manifest["about"]["parameters"]
        return f"final_{result}" if is_parameter and f"final_{result}" in self.runs else result

    def _measure(self, name: str) -> str:
        return _known(self.column_of(name), self.measures, "result")

    def _beside(self, setting: Mapping[str, Any], figures: Mapping[str, Any]) -> dict[str, Any]:
        """A parameter keeps its name, so a figure with the same one is renamed."""
        own = {f"{k}_of_runs" if k in self.varied else k: v for k, v in figures.items()}
        return {**setting, **own}

    def _settings(self, *apart_from: str) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
        keys = [name for name in self.varied if name not in apart_from]
        if not keys:
            yield {}, self.runs
        for values, rows in self.runs.groupby(keys, sort=False, dropna=False) if keys else ():
            yield dict(zip(keys, values, strict=True)), rows

    def summary(self, *names: str) -> pd.DataFrame:
        """Average the results over each setting's runs. Censored runs are counted in.

        Args:
            *names: The measures. By default, all.

        Returns:
            A row for each setting and measure, with the `mean`, its 95% interval from `low` to
            `high`, and `n`. Beside a parameter of the same name, such as `n`, a figure's column
            is `n_of_runs`.

        Raises:
            NormasError: The sweep has no such measure.
        """
        wanted = list(map(self._measure, names)) or self.measures
        return pd.DataFrame(
            self._beside(setting, _figures(rows, name))
            for setting, rows in self._settings()
            for name in wanted
        )

    def time_to_convergence(self) -> pd.DataFrame:
        """Estimate how long runs take, allowing for those that were cut off.

        Returns:
            For each setting, the Kaplan-Meier median of `time`, or of the steps that were run, with
            its 95% interval.
        """
        time = self.column_of("time")
        column = time if time in self.measures else self.column_of("steps_run")
        found = []
        for setting, rows in self._settings():
            ran = rows[rows.status != FAILED]
            median = measures.median_time(ran[column], ran.censored) if len(ran) else (None,) * 3
            figures = dict(zip(("median", "low", "high"), median, strict=True))
            found.append(self._beside(setting, figures | {"n": len(ran)} | _counts(rows)))
        return pd.DataFrame(found)

    def survival(
        self, measure: str = "compliance", at_least: float = 0.5, start: int = 0
    ) -> pd.DataFrame:
        """Follow the share of runs in which a measure has not yet fallen below a level.

        Args:
            measure: One of the time series.
            at_least: The level.
            start: The model's step from which it counts.

        Returns:
            The Kaplan-Meier estimate for each setting and time, with its 95% interval.

        Raises:
            NormasError: The sweep has no such series.
        """
        series = self._by_model_step()
        series = series[series.step >= start]
        values = series[_known(measure, self._series_measures(), "time series")].astype(float)
        fell = series.step[values < at_least].groupby(series.run).min()
        last = series.step.groupby(series.run).max()
        curves = []
        for setting, rows in self._settings():
            if len(runs := last.index.intersection(pd.Index(rows.run))):
                ends = fell.reindex(runs)
                curve = measures.survival_curve(ends.fillna(last[runs]), ends.isna())
                curves.append(pd.DataFrame(self._beside(setting, dict(curve))))
        if not curves:
            raise NormasError(f"no run lasted until step {start}")
        return pd.concat(curves, ignore_index=True)

    def critical_mass(self, parameter: str = "committed", outcome: str = "tipped") -> pd.DataFrame:
        """Find the value of a parameter at which half of the runs tip.

        Args:
            parameter: One that was varied.
            outcome: A result that is true or false.

        Returns:
            For each setting of the other parameters, the `critical_mass` with its 95% interval.

        Raises:
            NormasError: That parameter was not varied, or the sweep has no such result.

        Examples:
            >>> import normas
            >>> fixed = {"variant": "xie", "agents": 20, "steps": 50}
            >>> results = normas.sweep("naming_game", {"committed": [0, 0.4]}, fixed=fixed, runs=3)
            >>> results.critical_mass().critical_mass.tolist()
            [0.2]
        """
        _known(parameter, self.varied, "varied parameter")
        outcome = self._measure(outcome)
        found = []
        for setting, rows in self._settings(parameter):
            ran = rows.dropna(subset=outcome)
            mass = measures.critical_mass(ran[parameter], ran[outcome]) if len(ran) else (None,) * 3
            figures = dict(zip(("critical_mass", "low", "high"), mass, strict=True))
            found.append(self._beside(setting, figures | {"n": len(ran)}))
        return pd.DataFrame(found)

    def _series_measures(self) -> list[str]:
        numeric = self._series.select_dtypes(["number", "bool", "boolean"])
        return [str(name) for name in numeric if name not in ("run", *STEP_COLUMNS)]

    def plot(self, measure: str, over: str | None = None) -> "Figure":
        """Draw a measure with its 95% intervals.

        Args:
            measure: A time series, or a final result.
            over: A varied parameter, to draw the final values against. By default, a series is
                drawn over time.

        Returns:
            A matplotlib figure.

        Raises:
            NormasError: The sweep has no such measure or parameter.
        """
        from normas.views.sweep_plots import final_figure, time_figure

        if over is None and measure in self._series_measures():
            runs = measures.over_time(self._by_model_step(), measure)
            curves = [
                (setting, measures.mean_curve(runs.filter(items=rows.run)))
                for setting, rows in self._settings()
            ]
            return time_figure(curves, measure, self.notice)
        measure = self.column_of(measure)
        _known(measure, [*self.measures, *([] if over else self._series_measures())], "result")
        over = (
            _known(over, self.varied, "varied parameter") if over else next(iter(self.varied), None)
        )
        settings = pd.DataFrame([setting for setting, _ in self._settings()])
        summary = pd.DataFrame(_figures(rows, measure) for _, rows in self._settings())
        is_a_wait = measure in ("time", "steps_run") and "converged" in self.runs
        if self.has_fixed_horizon and not is_a_wait:
            summary["censored"] = 0
        label = ", ".join(filter(None, [measure, self.span(measure)]))
        return final_figure(settings, summary, label, over, self.notice)

    @property
    def notice(self) -> str | None:
        """What to say first of any figure: that some answers failed, or some runs."""
        notices = [self.failure_notice, failed_runs_notice(self.runs, "runs")]
        return "\n".join(filter(None, notices)) or None

    @property
    def has_fixed_horizon(self) -> bool:
        """Whether no run ended before its last step, so that none was cut short of an end."""
        ended, others = self.runs[self.runs.status == DONE], self.runs[self.runs.censored]
        if "converged" in self.runs and len(ended) and len(others):
            return bool(ended.steps_run.min() >= others.steps_run.min())
        return ended.empty or others.empty

    def to_csv(self, folder: str | os.PathLike[str]) -> None:
        """Write `runs.csv`, `series.csv`, `summary.csv` and any `agents.csv`.

        Args:
            folder: One that is new or empty.

        Raises:
            NormasError: The folder is taken, or cannot be written.
        """
        with self._writing(Path(folder)) as draft:
            draft.mkdir()
            for name, table in self.tables.items():
                write_csv(table, draft / f"table_{name}.csv")
            for name, table in (
                ("runs", self.runs),
                ("series", self.series),
                ("summary", self.summary()),
            ):
                write_csv(table, draft / f"{name}.csv")
            if len(self.agents):
                write_csv(self.agents, draft / "agents.csv")

    def _writing(self, folder: Path) -> AbstractContextManager[Path]:
        """The sweep's own folder, or one that it has written before, takes further files."""
        is_own = any(each.is_relative_to(folder.resolve()) for each in self._written)
        if is_own:
            return staged_into(folder)
        check_new(folder)
        self._written.add(folder.resolve())
        return staged(folder)

    def span(self, measure: str) -> str:
        """Whether a result is a final value, a mean or a total, if the sweep noted that."""
        spans = self.manifest["about"].get("spans", {})
        return str(spans.get(measure) or spans.get(measure.removeprefix("final_"), ""))

    def report(self, folder: str | os.PathLike[str], *names: str) -> Path:
        """Write `report.html` to a new folder, with each of its figures as PDF and SVG.

        Args:
            folder: One that is new or empty, or the sweep's own.
            *names: The measures to show. By default, the table has all the final results, and
                the first four of those and of the time series are drawn.

        Returns:
            The report's path.

        Raises:
            NormasError: The folder is taken, or the sweep has no such measure.

        Examples:
            >>> import normas
            >>> results = normas.sweep("naming_game", {"agents": [10, 20]}, runs=3)
            >>> page = results.report("figures", "time")
            >>> sorted(path.name for path in page.parent.iterdir())
            ['1-Final-time.pdf', '1-Final-time.svg', 'report.html']
        """
        from normas.views.sweep_report import write_report

        series = [name for name in self._series_measures() if self._series[name].notna().any()]
        for name in names:
            _known(self.column_of(name), [*self.measures, *series], "result")
        main = self._main_measures()
        named = [name for name in map(self.column_of, names) if name in self.measures]
        if names:
            over_time, finals = [name for name in names if name in series], named
        else:
            over_time, finals = series[:_MEASURES_SHOWN], main[:_MEASURES_SHOWN]
        figures = {f"{name} over time": self.plot(name) for name in over_time}
        for name in finals:
            if self.varied or name not in series:
                span = self.span(name)
                title = f"Final {name}" if span == FINAL else ", ".join(filter(None, [name, span]))
                figures[title] = self.plot(name, next(iter(self.varied), None))
        with self._writing(Path(folder)) as draft:
            write_report(self, named or main, figures, draft)
        return Path(folder, "report.html")

    def _main_measures(self) -> list[str]:
        whole = [name for name in self.measures if "." not in name and name != "steps_run"]
        return [name for name in whole if self.runs[name].notna().any()]

    def _title(self) -> str:
        counts = _counts(self.runs)
        return (
            f"Results of {self.manifest['settings']['model']} in {self.folder}: "
            f"{len(self.runs):,} runs, {counts['censored']} censored, {counts['failed']} failed"
        )

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.failure_notice, f"<{self._title()}>"]))

    def _repr_html_(self) -> str:
        return self.means_html(self._main_measures()[:_MEASURES_SHOWN])

    def means_html(self, names: list[str]) -> str:
        """A table of some measures, by setting."""
        from normas.views.displays import html

        rows = [
            [
                *map(setting_text, setting.values()),
                len(runs),
                *(_interval(runs[name]) for name in names),
            ]
            for setting, runs in self._settings()
        ]
        notes = ["Means, with 95% intervals."]
        if others := len(self.measures) - len(names):
            notes.append(f"summary() has {others} more measures.")
        title = ". ".join(filter(None, [self.failure_notice, self._title()]))
        return html("table", title, [*self.varied, "runs", *names], rows, notes)


def _interval(values: "pd.Series[Any]") -> str | None:
    mean, low, high = measures.mean_interval(values)
    form = ",.0f" if abs(mean) >= 100 else ".3g"
    bounds = "" if pd.isna(low) else f" ({low:{form}} to {high:{form}})"
    return None if pd.isna(mean) else f"{mean:{form}}{bounds}"


def failed_runs_notice(runs: pd.DataFrame, called: str) -> str | None:
    """The runs that fail may be just the worst ones, so the others are no fair sample."""
    errors = runs.error.dropna()
    if errors.empty:
        return None
    return (
        f"{len(errors):,} of {len(runs):,} {called} failed, so figures from the rest may mislead. "
        f"Commonest cause: {errors.mode()[0]}"
    )


def _figures(rows: pd.DataFrame, name: str) -> dict[str, Any]:
    mean, low, high = measures.mean_interval(rows[name])
    figures = {"measure": name, "mean": mean, "low": low, "high": high}
    return figures | {"n": int(rows[name].count())} | _counts(rows)


def _counts(rows: pd.DataFrame) -> dict[str, Any]:
    return {"censored": int(rows.censored.sum()), "failed": int((rows.status == FAILED).sum())}


def _known(name: str, known: list[str], kind: str) -> str:
    if name not in known:
        listed = f"; there are {', '.join(known)}" if known else ""
        raise NormasError(f"the sweep has no {kind} {name}{suggestion(name, known) or listed}")
    return name
