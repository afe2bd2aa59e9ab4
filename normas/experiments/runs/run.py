"""The one view of a run, for any Mesa model. Tables, reports and the app look only through it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from textwrap import shorten
from typing import Any, NamedTuple

import mesa
import numpy as np
import pandas as pd

from normas.experiments.runs.collectors import STEP_COLUMNS, Collectors, flat
from normas.experiments.runs.making import make_model, seeded_globals
from normas.models.simulation import FINAL, TOTAL, Simulation
from normas.prolog.syntax import parse_terms
from normas.society.institution import Institution
from normas.society.ledger import MEANINGS, compliance_rows

FROM_SUMMARY = "from the model's summary"


class Tile(NamedTuple):
    """A figure to show, with the part of the run that it covers."""

    label: str
    value: str
    span: str
    meaning: str


class Run:
    """A model, with what it was made from. Step it through this, so that rows get their steps.

    Attributes:
        arguments: Without the seed. None if they are not known.
        steps_run: Those taken through this.
    """

    def __init__(
        self, model: Any, arguments: Mapping[str, Any] | None = None, seed: int | None = None
    ) -> None:
        self.model, self.arguments, self.steps_run = model, arguments, 0
        self.seed = model.run_seed if isinstance(model, Simulation) else seed
        self.collectors = Collectors(model)
        self._summary: tuple[int, dict[str, Any]] | None = None
        # For each institution that is watched from its start, the model's step at each of its own.
        self._clocks: dict[Institution, list[int]] = {
            law: [] for law in self.institutions.values() if law.past.now.step == 1
        }

    @classmethod
    @contextmanager
    def made(cls, kind: type, arguments: Mapping[str, Any], seed: int) -> Iterator["Run"]:
        """A new run. While the block lasts, the global generators follow its seed too."""
        model = None
        try:
            with seeded_globals(seed):
                model = make_model(kind, arguments, seed)
                yield cls(model, arguments, seed)
        finally:
            getattr(mesa.Agent, "_ids", {}).pop(model, None)  # by which Mesa 3.3 keeps every model

    @property
    def steps(self) -> int:
        """The model's own count."""
        return int(getattr(self.model, "steps", self.steps_run))

    @property
    def running(self) -> bool:
        """Whether the model would go on."""
        return bool(getattr(self.model, "running", True))

    @property
    def institutions(self) -> dict[str, Institution]:
        """By their attributes' names."""
        names: dict[Institution, str] = {}
        for name, value in vars(self.model).items():
            if isinstance(value, Institution):
                names.setdefault(value, name)
        return {name: law for law, name in names.items()}

    def step(self) -> None:
        """Take one step."""
        simulator = getattr(self.model, "simulator", None)
        if type(simulator).__name__ == "ABMSimulator":  # it runs the step's scheduled events too
            self.model.simulator.run_for(1)
        else:
            self.model.step()
        self.steps_run += 1
        self.collectors.note_step(steps := self.steps)
        for law, clock in self._clocks.items():
            clock += [steps] * (law.past.now.step - 1 - len(clock))

    def finish(self, most: int | None, after_step: Callable[[int], None] | None = None) -> None:
        """Step until the model stops, or `most` steps are taken."""
        while self.running and self.steps_run != most:
            self.step()
            if after_step:
                after_step(self.steps_run)

    def model_step(self, law: Institution, step: int) -> int:
        """The model's step in which an institution took one of its own."""
        if not (clock := self._clocks.get(law)):
            return step
        return clock[step - 1] if step <= len(clock) else self.steps + 1

    def summary(self) -> dict[str, Any]:
        """The model's `summary()`, or else the last row and its institutions' figures.

        It is asked for once in a step, since it may be slow, or draw from the model's generator.
        """
        if self._summary is None or self._summary[0] != self.steps:
            self._summary = self.steps, self._summed_up()
        return self._summary[1]

    def _summed_up(self) -> dict[str, Any]:
        if hasattr(self.model, "summary"):
            own = dict(self.model.summary())
            return own if isinstance(self.model, Simulation) else flat(own)
        last = self.collectors.last()
        return last | {k: v for k, v in self._institution_figures().items() if k not in last}

    def _institution_figures(self) -> dict[str, Any]:
        """With several institutions, each one's figures go by its attribute's name."""
        laws = self.institutions
        figures: dict[str, Any] = {}
        for name, law in laws.items():
            own = {"compliance": law.compliance, **law.ledger.totals()}
            figures |= flat(own, f"{name}." if len(laws) > 1 else "")
        return figures

    def spans(self) -> dict[str, str]:
        """For each figure of the summary, whether it is a final value, a mean or a total."""
        declared, last = getattr(self.model, "spans", {}), self.collectors.last()
        of_laws, spans = self._institution_figures(), {}
        for name, value in flat(self.summary()).items():
            is_of_a_law = name in of_laws and of_laws[name] == value
            if own := declared.get(name) or declared.get(name.partition(".")[0]):
                spans[name] = own
            elif is_of_a_law and not name.endswith("compliance"):
                spans[name] = TOTAL
            elif not hasattr(self.model, "summary") or (name in last and last[name] == value):
                spans[name] = FINAL
            else:
                spans[name] = FROM_SUMMARY
        return spans

    def meaning(self, name: str) -> str:
        """What a measure is, if the model or its institution says."""
        of_laws = MEANINGS.get(name.rpartition(".")[2], "") if self.institutions else ""
        return str(getattr(self.model, "meanings", {}).get(name, of_laws))

    def tiles(self) -> list[Tile]:
        """The figures to show first: the model's `headline()`, or else all of its summary."""
        spans = dict.fromkeys(self._institution_figures(), TOTAL) | {"compliance": ""}
        spans |= {**getattr(self.model, "spans", {}), **self.spans()}
        if hasattr(self.model, "headline"):
            shown = {k.replace(" ", "_"): (k, str(v)) for k, v in self.model.headline().items()}
        else:
            shown = {k: (k.replace("_", " "), _shown(v)) for k, v in flat(self.summary()).items()}
        return [Tile(*each, spans.get(k, ""), self.meaning(k)) for k, each in shown.items()]

    def conclusion(self) -> str:
        """What happened, if the model says."""
        return str(self._own("conclusion", ""))

    def notices(self) -> list[str]:
        """What the model warns of as it now stands."""
        return list(self._own("notices", ()))

    def _own(self, method: str, otherwise: Any) -> Any:
        found = getattr(self.model, method, None)
        return found() if callable(found) else otherwise

    def _measures(self) -> pd.DataFrame:
        """The series, by the model's step where that is known, and otherwise by row."""
        own = getattr(type(self.model), "series", None)
        if callable(own) and own is not Simulation.series:
            table: pd.DataFrame = self.model.series()
        else:
            table = pd.DataFrame(self.collectors.series())
        steps = table.get("model_step", table.get("step"))
        if steps is not None and steps.notna().all():
            table = table.set_axis(pd.Index(steps, name="step"))
        else:
            table = table.rename_axis("row")
        return table.drop(columns=[*STEP_COLUMNS, "seed"], errors="ignore")

    def curves(self) -> pd.DataFrame:
        """The measures that can be drawn."""
        return _numbers(self._measures())

    def not_drawn(self) -> list[str]:
        """The measures that have values, but no finite numbers."""
        measures = self._measures().dropna(axis="columns", how="all")
        return list(map(str, measures.columns.difference(_numbers(measures).columns, sort=False)))

    def compliance(self, law: Institution, first: int = 0) -> pd.DataFrame:
        """From an incident on: for each step and norm, the `acts` and those that `kept` it.

        For a norm about silence, the acts are those of witnesses who believed in a violation.
        """
        on_witnesses = _about_speaking_up(law)
        if hasattr(self.model, "compliance_table"):
            table: pd.DataFrame = self.model.compliance_table(first)
        else:
            on_actors = set(law.norms.compiled.breachable) - set(on_witnesses)
            table = compliance_rows(*law.ledger.breaches(first), on_actors)
        if on_witnesses:
            believing, speaking = law.ledger.speaking(first)
            rows = [
                (t, norm, n, speaking[t]) for t, n in believing.items() for norm in on_witnesses
            ]
            table = pd.DataFrame([*table.itertuples(False, None), *rows], columns=table.columns)
        return table

    def tables(self) -> dict[str, pd.DataFrame]:
        """What was collected, the tables of each institution's ledger, and the model's own."""
        collected = {"agents": self.collectors.agents(), **self.collectors.tables()}
        series = self._own("series", None)
        tables = {"series": pd.DataFrame(self.collectors.series()) if series is None else series}
        tables |= {name: pd.DataFrame(columns) for name, columns in collected.items()}
        tables = {name: table for name, table in tables.items() if len(table)}
        own = self._own("tables", {})
        for prefix, law in self._by_prefix().items():
            for name, make in _table_makers(law).items():
                if prefix + name not in own:
                    tables[prefix + name] = make()
        return tables | dict(own)

    def files(self) -> dict[str, str]:
        """The model's own texts, and the norms in force if they have changed."""
        changed = {prefix: law for prefix, law in self._by_prefix().items() if law.history}
        in_force = {
            f"{prefix}norms_in_force.pl": law.rule_file() for prefix, law in changed.items()
        }
        return in_force | dict(self._own("files", {}))

    def _by_prefix(self) -> dict[str, Institution]:
        """The first institution's files have plain names."""
        laws = self.institutions.items()
        return {f"{name}_" if place else "": law for place, (name, law) in enumerate(laws)}


def _about_speaking_up(law: Institution) -> list[str]:
    """The norms that forbid a witness's silence, or oblige it to accuse."""
    if not law.silence:
        return []
    compiled = law.norms.compiled
    kinds = {
        (modality, term.name)
        for modality, written in (("forbidden", law.silence), ("obliged", law.accusation))
        for term in (parse_terms(written) if written else ())
    }
    norms = (compiled.norms[name] for name in compiled.breachable)
    return [norm.id for norm in norms if (norm.modality, norm.content[0]) in kinds]


def _table_makers(law: Institution) -> dict[str, Callable[[], pd.DataFrame]]:
    ledger = law.ledger
    makers: dict[str, Callable[[], pd.DataFrame]] = {
        "events": ledger.events,
        "witnesses": ledger.witnesses,
        "compliance": ledger.compliance,
    }
    if law.timelines == "shared" and law.keep_incidents:
        makers["trace"] = ledger.trace
    if law.reader:
        makers["words"] = ledger.words
    if law.history:
        makers["changes"] = lambda: pd.DataFrame(map(vars, law.history))
    return makers


def _numbers(measures: pd.DataFrame) -> pd.DataFrame:
    kinds = ("integer", "floating", "mixed-integer-float", "boolean", "decimal")
    names = [name for name, each in measures.items() if pd.api.types.infer_dtype(each) in kinds]
    numbers = measures[names].astype(float).replace([np.inf, -np.inf], np.nan)
    return numbers.dropna(axis="columns", how="all")


def _shown(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 10_000 else f"{value:,.0f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "-" if value is None else shorten(value, 40, placeholder=" ...")
