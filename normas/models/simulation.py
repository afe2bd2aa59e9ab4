"""What the ready models share: checked parameters, a seed, a series and a summary."""

import inspect
from collections.abc import Mapping
from functools import update_wrapper
from types import MappingProxyType
from typing import Any, ClassVar, Generic, Self, TypeVar

import mesa
import numpy as np
import pandas as pd

from normas.errors import NormasError
from normas.models.parameters import Parameters
from normas.norms.rule_set import Norms

P = TypeVar("P", bound=Parameters)
FINAL, MEAN, TOTAL = "final value", "mean over the run", "total over the run"


class Simulation(mesa.Model, Generic[P]):  # type: ignore[misc]
    """The base of the ready models: a Mesa model with a seed, checked parameters and a summary.

    A subclass names its `measures`, which are attributes, collects them in `step`, and sets
    `running` to False when it is done. It may override any method below, to shape its report.
    A method `headline()` may give the figures to show first, as a dict of texts.

    Args:
        seed: The same seed gives the same run, and by default one is drawn.
        rng: Mesa's name for the seed.
        parameters: Values for the fields of `parameter_class`, a subclass of `Parameters`.

    Attributes:
        run_seed: The seed that repeats this run.
        parameters: Those values, checked.
        spans: For a figure of the summary that is no final value, what a report says of it,
            such as `{"income": "mean over the run"}`.
        meanings: What each measure is, with its unit, for the reports.
        portrayed: The agents' attributes by which a report and the app colour them.
        sliders: For the app, the lowest value, the highest and the step of some parameters.
        adjustable: The parameters that the app may change during a run. It then calls
            `apply_parameters`.
        live_settings: The app's own defaults, such as a longer run.

    Raises:
        NormasError: The seed or a parameter is refused.

    Examples:
        >>> import normas
        >>> class CoinParameters(normas.Parameters):
        ...     tosses: int = 10
        >>> class Coin(normas.Simulation):
        ...     measures, parameter_class, heads = ("heads",), CoinParameters, 0
        ...     def __init__(self, seed=None, **parameters):
        ...         super().__init__(seed, parameters=parameters)
        ...     def step(self):
        ...         self.heads += self.random.random() < 0.5
        ...         self.datacollector.collect(self)
        ...         self.running = self.steps < self.parameters.tosses
        >>> Coin(seed=1, tosses=20).run().summary()
        {'heads': 11}
        >>> coin = Coin(tosses=2).run()
        >>> coin.series().step.tolist(), coin.tables(), coin.sources(), coin.files()
        ([0, 1], {}, {}, {})
        >>> coin.conclusion()
        ''
    """

    name: ClassVar[str]
    measures: ClassVar[tuple[str, ...]] = ()
    spans: Mapping[str, str] = MappingProxyType({})
    meanings: Mapping[str, str] = MappingProxyType({})
    portrayed: ClassVar[tuple[str, ...]] = ()
    sliders: Mapping[str, tuple[float, float, float]] = MappingProxyType({})
    adjustable: ClassVar[tuple[str, ...]] = ()
    live_settings: Mapping[str, Any] = MappingProxyType({})
    file_arguments: ClassVar[tuple[str, ...]] = ()  # which --set may give, beside parameters
    parameter_class: type[P]
    made_with: dict[str, Any]  # its arguments, for `save_run`
    norms: Norms | None = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.name = getattr(cls, "name", cls.__name__)

    def __init__(
        self, seed: int | None = None, rng: Any = None, parameters: Mapping[str, Any] | None = None
    ) -> None:
        kind: Any = getattr(self, "parameter_class", Parameters)
        self.parameters: P = kind.checked(parameters or {})
        if isinstance(rng, np.random.Generator | np.random.BitGenerator | np.random.SeedSequence):
            rng = np.random.default_rng(rng).integers(2**32)
        seed = seed if rng is None else rng
        reporters = {name: name for name in self.measures}
        if seed is None:
            seed = int(np.random.default_rng().integers(2**32))
            reporters["seed"] = "run_seed"  # so that the rows of mesa.batch_run have it
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise NormasError(f"a seed is a whole number from 0, not {seed!r}")
        self.run_seed = int(seed)
        super().__init__(rng=self.run_seed)
        self.random.seed(self.run_seed)  # Mesa's releases derive it from rng in different ways
        self.datacollector = mesa.DataCollector(reporters)

    def __new__(cls, *positional: Any, **named: Any) -> Self:
        model: Self = super().__new__(cls)
        names = list(inspect.signature(cls.__init__).parameters)[1:]
        model.made_with = dict(zip(names, positional, strict=False)) | named
        return model

    update_wrapper(__new__, __init__, assigned=())  # so that help() shows those arguments

    def run(self) -> Self:
        """Run the remaining steps.

        Returns:
            The model itself.
        """
        while self.running:
            self.step()
        return self

    def series(self) -> pd.DataFrame:
        """Tabulate the measures over time.

        Returns:
            A row for each time that they were collected. In a ready model, that is at the start and
            after each step.
        """
        table: pd.DataFrame = self.datacollector.get_model_vars_dataframe()
        return table.drop(columns="seed", errors="ignore").rename_axis("step").reset_index()

    def tables(self) -> dict[str, pd.DataFrame]:
        """Override this to add CSV files to a run's folder. An institution's ledger adds its own.

        Returns:
            The tables by their names. By default, none.
        """
        return {}

    def sources(self) -> dict[str, Any]:
        """Override this to add to a run's manifest what else it takes to repeat the run.

        Returns:
            Entries that can be written as JSON. By default, none.
        """
        return {}

    def files(self) -> Mapping[str, str]:
        """Override this to add text files to a run's folder.

        Returns:
            The texts by their files' names. By default, none.
        """
        return {}

    def summary(self) -> dict[str, Any]:
        """Sum up the run, for sweeps and reports.

        Returns:
            The figures by their names. By default, the last value of each measure.
        """
        return {name: getattr(self, name) for name in self.measures}

    def conclusion(self) -> str:
        """Override this to say in a report what happened.

        Returns:
            A sentence or two. By default, none.
        """
        return ""

    def apply_parameters(self) -> None:
        """Override this if a change of an `adjustable` parameter takes more than reading it."""

    def _repr_html_(self) -> str:
        from normas.views.displays import html

        rows: list[tuple[str, Any]] = []
        for name, value in self.summary().items() if self.steps else ():
            parts = value if isinstance(value, dict) else {"": value}
            rows += [(f"{name}: {key}" if key else name, part) for key, part in parts.items()]
        return html("table", f"{self.name}, seed {self.run_seed}, step {self.steps}", (), rows)


CONVERGENCE_SPANS = dict.fromkeys(("converged", "time", "tipped"), FINAL)


def convergence(time: float | None, elapsed: float) -> dict[str, Any]:
    """The figures by which a sweep knows a censored run: its `time` is only a lower bound."""
    return {"converged": time is not None, "time": elapsed if time is None else time}
