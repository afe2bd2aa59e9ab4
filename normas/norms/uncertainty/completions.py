"""Find out what is so in which completions, with few runs of the engine.

A variable is an item of the state, or an input, that only some completions have. The engine says
which variables can bear on each result. Every combination of those is run once, and groups of
variables that have nothing to do with each other share their runs.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from normas.norms.uncertainty.formula import Formula, Space, Truths
from normas.norms.uncertainty.unknowns import Unknown
from normas.prolog.terms import Term

_MOST_COMBINATIONS = 1_024

Result = TypeVar("Result", bound=Hashable)
Group = tuple[int, ...]
Values = tuple[bool, ...]


@dataclass(frozen=True)
class _Combinations:
    """The values that a group of variables can have together.

    Attributes:
        space: The completions of their unknowns.
        values: Each combination.
        examples: For each combination, the number of a completion that has it.
        of_completion: For each completion, the number of its combination.
    """

    space: Space
    values: list[Values]
    examples: list[int]
    of_completion: NDArray[np.intp]

    @classmethod
    def within(cls, space: Space, variables: Sequence[Formula]) -> "_Combinations":
        rows = np.array([variable.table_in(space).ravel() for variable in variables]).T
        values, examples, inverse = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        listed = list(map(tuple, values.tolist()))
        return cls(space, listed, examples.tolist(), inverse.reshape(space.shape))


class Completions(Generic[Result]):
    """The runs of one stretch of a timeline.

    Args:
        variables: Where each variable is so.
        run: Runs the engine with these values of the variables. It maps each result to the item
            of `influence.pl` that stands for it.
        influences: Gives the variables that can bear on each item, or with None, on anything.
    """

    def __init__(
        self,
        variables: Sequence[Formula],
        run: Callable[[Values], Mapping[Result, Term]],
        influences: Callable[[list[Term] | None], list[Group]],
    ) -> None:
        self._variables, self._run, self._influences = variables, run, influences
        self._combinations: dict[Group, _Combinations] = {}
        self.runs: dict[Values, Mapping[Result, Term]] = {}

    @cached_property
    def _groups(self) -> list[Group]:
        return self._influences(None)

    def needs_samples(self) -> bool:
        """Whether some result may depend on too many variables to combine them all."""
        return any(self._combinations_of(group).space.sampled for group in self._groups)

    def formulas(self) -> dict[Result, Formula]:
        """Each result that some completion has, and where it has it."""
        self._cover(self._groups)
        if not self.runs:
            self._run_once(self._values_when({}))
        group_of: dict[Result, Group] = {}
        while new := {
            result: item
            for results in self.runs.values()
            for result, item in results.items()
            if result not in group_of
        }:
            groups = self._influences(list(new.values()))
            group_of.update(zip(new, groups, strict=True))
            self._cover(groups)
        runs_of = {group: self._runs_of(group) for group in set(group_of.values()) if group}
        always = Formula.constant(True)
        formulas = {}
        for result, group in group_of.items():
            if not group:
                formulas[result] = always
                continue
            combinations = self._combinations_of(group)
            found = np.array([result in runs_of[group][values] for values in combinations.values])
            table = np.asarray(found[combinations.of_completion])
            formulas[result] = Formula.reduced(combinations.space, table)
        return {result: each for result, each in formulas.items() if each.truth is not False}

    def _combinations_of(self, group: Group) -> _Combinations:
        if group not in self._combinations:
            variables = [self._variables[index] for index in group]
            space = Space.of(variables)
            found = _Combinations.within(space, variables)
            if len(found.values) > _MOST_COMBINATIONS:
                found = _Combinations.within(Space(space.unknowns, True), variables)
            self._combinations[group] = found
        return self._combinations[group]

    def _runs_of(self, group: Group) -> dict[Values, Mapping[Result, Term]]:
        """The results of a run for each combination of the group that has been run."""
        return {tuple(values[i] for i in group): results for values, results in self.runs.items()}

    def _cover(self, groups: Sequence[Group]) -> None:
        """Run whichever combinations of these groups have not been run."""
        planned: list[dict[Unknown, int]] = []
        for group in sorted(set(groups) - {()}, key=lambda group: (-len(group), group)):
            combinations, done = self._combinations_of(group), self._runs_of(group)
            space, spare = combinations.space, list(planned)
            for values, example in zip(combinations.values, combinations.examples, strict=True):
                if values in done:
                    continue
                if space.sampled:
                    self._run_once(tuple(self._samples[:, example].tolist()))
                    continue
                indexes = map(int, np.unravel_index(example, space.shape))
                ways = dict(zip(space.unknowns, indexes, strict=True))
                shared = next((i for i, plan in enumerate(spare) if _agree(plan, ways)), None)
                if shared is None:
                    planned.append(ways)
                else:
                    spare.pop(shared).update(ways)
        for ways in planned:
            self._run_once(self._values_when(ways))

    @cached_property
    def _samples(self) -> Truths:
        return np.array([variable.table_in(Space((), True)) for variable in self._variables])

    def _values_when(self, ways: dict[Unknown, int]) -> Values:
        return tuple(variable.holds_when(ways) for variable in self._variables)

    def _run_once(self, values: Values) -> None:
        if values not in self.runs:
            self.runs[values] = self._run(values)


def _agree(plan: dict[Unknown, int], ways: dict[Unknown, int]) -> bool:
    return all(plan.get(unknown, way) == way for unknown, way in ways.items())
