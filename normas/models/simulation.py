"""What the ready models share: checked parameters, a seed, a series and a summary."""

from collections.abc import Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar

import mesa
import numpy as np
import pandas as pd

from normas.display import html
from normas.errors import NormasError
from normas.models.parameters import Parameters
from normas.norms.rule_set import Norms

P = TypeVar("P", bound=Parameters)


class Simulation(mesa.Model, Generic[P]):  # type: ignore[misc]
    """A Mesa model that stops by itself. Its `measures` are attributes, collected at each step.

    Attributes:
        run_seed: The seed that repeats this run. With `seed=None` it is drawn afresh.
    """

    name: ClassVar[str]
    measures: ClassVar[tuple[str, ...]]
    file_arguments: ClassVar[tuple[str, ...]] = ()  # which --set may give, beside parameters
    parameter_class: type[P]
    norms: Norms | None = None

    def __init__(self, seed: int | None, rng: Any, parameters: Mapping[str, Any]) -> None:
        self.parameters = self.parameter_class.checked(parameters)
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

    def run(self) -> Self:
        """Run the remaining steps, and return the model."""
        while self.running:
            self.step()
        return self

    def series(self) -> pd.DataFrame:
        """The measures, with a row for the start and one for each step."""
        table: pd.DataFrame = self.datacollector.get_model_vars_dataframe()
        return table.drop(columns="seed", errors="ignore").rename_axis("step").reset_index()

    def files(self) -> Mapping[str, str]:
        """Further texts for a run's folder, by their names."""
        return {}

    def summary(self) -> dict[str, Any]:
        """The run's figures."""
        return {name: getattr(self, name) for name in self.measures}

    def _repr_html_(self) -> str:
        rows: list[tuple[str, Any]] = []
        for name, value in self.summary().items() if self.steps else ():
            parts = value if isinstance(value, dict) else {"": value}
            rows += [(f"{name}: {key}" if key else name, part) for key, part in parts.items()]
        return html("table", f"{self.name}, seed {self.run_seed}, step {self.steps}", (), rows)


def convergence(time: float | None, elapsed: float) -> dict[str, Any]:
    """The figures by which a sweep knows a censored run: its `time` is only a lower bound."""
    return {"converged": time is not None, "time": elapsed if time is None else time}
