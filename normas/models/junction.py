"""Two roads that cross with no lights, after Morales et al. (2013)."""

import os
from collections import defaultdict
from functools import partial
from typing import Any

import mesa
from pydantic import Field

from normas.models.ignored import warn_of_ignored
from normas.models.parameters import Parameters
from normas.models.simulation import MEAN, TOTAL, Simulation
from normas.norms.rule_set import Norms
from normas.society.institution import Institution
from normas.society.minds.weighing import CompliantMind
from normas.society.witnesses import ByChance

# Places and headings are complex numbers, so that a left turn is a product with 1j.
_HEADINGS = {1: "the_same_way", -1: "the_other_way", 1j: "to_the_left", -1j: "to_the_right"}
_VIEW = {"car_ahead": 1, "car_ahead_left": 1 + 1j, "car_ahead_right": 1 - 1j}
_GIVEN = [("go", 1), ("wait", 1), ("approaching", 1), *((fact, 2) for fact in _VIEW)]


class JunctionParameters(Parameters):
    """What can be set at the junction.

    Attributes:
        steps: How long a run lasts.
        arrivals: The chance that a car arrives in a lane, in each step.
        road: How many cells lie before the junction, and after it.
    """

    steps: int = Field(200, ge=1, le=1_000_000)
    arrivals: float = Field(0.25, ge=0, le=1)
    road: int = Field(3, ge=1, le=100)


class Car(mesa.Agent):  # type: ignore[misc]
    """Drives straight on, on the right. `along` is its distance past the middle of the junction."""

    def __init__(self, model: "Junction", heading: complex) -> None:
        super().__init__(model)
        self.heading, self.along = heading, -0.5 - model.parameters.road

    @property
    def place(self) -> complex:
        """The middle of its cell."""
        return complex((self.along - 0.5j) * self.heading)

    def is_approaching(self) -> bool:
        """Whether the junction is still ahead of it."""
        return bool(self.along < -1)

    def sees(self, offset: complex) -> str | None:
        """Where the car in a nearby cell is heading, if there is one."""
        other = self.model.occupants.get(self.place + offset * self.heading)
        return _HEADINGS[other.heading / self.heading] if other else None


class Junction(Simulation[JunctionParameters]):
    """Cars arrive at random on four lanes, and each drives on unless a norm forbids that.

    All move at once. Cars that end in one cell collide, and are taken off the road.

    Args:
        norms: The rules of the road: a rule set, a library name or a path.
        seed: The same seed gives the same run, and by default one is drawn.
        rng: Mesa's name for the seed.
        **parameters: Those of `JunctionParameters`.

    Attributes:
        conflicts: The cars of each collision in the last step.

    Raises:
        NormasError: A parameter is refused, or the rules lack the junction's words.

    Examples:
        >>> import normas
        >>> junction = normas.Junction(norms="junction/give_way", steps=50, seed=0)
        >>> junction.run().summary()["collisions"]
        0
    """

    name = "junction"
    measures = ("collisions", "flow", "waiting")
    spans = dict.fromkeys(("flow", "waiting"), MEAN) | {"collisions": TOTAL}
    meanings = {
        "collisions": "crashes so far",
        "flow": "cars that have crossed, for each step",
        "waiting": "cars that stood still in a step",
    }
    parameter_class = JunctionParameters

    def __init__(
        self,
        *,
        norms: Norms | str | os.PathLike[str] = "junction/no_rules",
        seed: int | None = None,
        rng: Any = None,
        **parameters: Any,
    ) -> None:
        super().__init__(seed, rng, parameters)
        self.institution = law = Institution(
            self, norms, witnesses=ByChance(0), order="simultaneous"
        )
        self.norms = law.norms
        warn_of_ignored(self.norms, self.name, _GIVEN, timeline=True, sanctions=False)
        law.bind("approaching", Car.is_approaching)
        for fact, offset in _VIEW.items():
            law.bind(fact, partial(Car.sees, offset=offset))
        self.mind = CompliantMind(law, _progress)
        self.occupants: dict[complex, Car] = {}
        self.conflicts: list[list[Car]] = []
        self.collisions = self.passed = self.waiting = 0
        self.datacollector.collect(self)

    @property
    def flow(self) -> float:
        """The cars that have got through, for each step so far."""
        return self.passed / max(1, int(self.steps))

    def step(self) -> None:
        """Cars arrive, choose, are judged and move."""
        for heading in _HEADINGS:
            entry = (-0.5 - self.parameters.road - 0.5j) * heading
            if self.random.random() < self.parameters.arrivals and entry not in self.occupants:
                self.occupants[entry] = Car(self, heading)
        options = {car: [("go", car), ("wait", car)] for car in self.agents}
        chosen = self.mind.choose_all(options)
        for act in filter(None, chosen.values()):
            self.institution.act(act)
        self.institution.step()
        self._move([car for car, act in chosen.items() if _progress(car, act)])
        self.datacollector.collect(self)
        self.running = self.steps < self.parameters.steps

    def _move(self, going: list[Car]) -> None:
        self.waiting = len(self.agents) - len(going)
        for car in going:
            car.along += 1
        cells = defaultdict(list)
        for car in self.agents:
            cells[car.place].append(car)
        self.conflicts = [cars for cars in cells.values() if len(cars) > 1]
        through = [car for car in going if car.along > self.parameters.road + 1]
        self.collisions += len(self.conflicts)
        self.passed += len(through)
        for car in [*through, *(car for cars in self.conflicts for car in cars)]:
            car.remove()
        self.occupants = {car.place: car for car in self.agents}

    def summary(self) -> dict[str, Any]:
        """The collisions in all, and the means of the flow and of the cars that wait."""
        waiting = float(self.series().waiting[1:].mean())
        return {"collisions": self.collisions, "flow": self.flow, "waiting": waiting}


def _progress(_car: Car, act: Any) -> float:
    return float(act[0] == "go")
