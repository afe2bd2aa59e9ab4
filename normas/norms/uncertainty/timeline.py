"""A monitor's timeline while its completions differ. Advancing one gives a new one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from normas.norms.judgement import Shown
from normas.norms.outcome import Outcome
from normas.norms.situation import Doubt
from normas.norms.uncertainty.formula import Formula
from normas.norms.uncertainty.stretch import ALWAYS, Engine, Found, Showing, State, Stretch
from normas.norms.uncertainty.unknowns import unknown_of
from normas.norms.uncertainty.verdicts import changes_of, outcomes_of
from normas.prolog.terms import Term

# What an unknown can bear on is told more narrowly for one step than for a gap.
_MOST_SINGLE_STEPS = 16
# How late a duty was is told only if it is sure, and must not keep a state uncertain.
_OF_LATENESS = ("overdue(", "met_late(")


@dataclass(frozen=True)
class Timeline:
    """The state after a step, with what the call that ran it reported."""

    engine: Engine
    state: State
    outcomes: list[Outcome] = field(default_factory=list)
    changes: list[Shown] = field(default_factory=list)
    stretch: Stretch | None = None

    @classmethod
    def certain(cls, engine: Engine, last_step: int, items: Iterable[str]) -> "Timeline":
        """One whose completions all agree so far."""
        return cls(engine, State(last_step, dict.fromkeys(items, ALWAYS)))

    @property
    def last_stretch(self) -> Stretch:
        """What to run again for a question about the last step. A restored one has no events."""
        return self.stretch or Stretch(self.engine, self.state, self.state.last_step)

    def meanings(self, name: str) -> Iterator[tuple[tuple[Any, ...], Formula]]:
        """The state's `fact`, `open` or `agent` terms, as `influence.pl` gives them, and where."""
        items = self.state.items
        found = self.engine.compiled.call("meanings", self.engine.handle, list(items))
        for meaning, formula in zip(found, items.values(), strict=True):
            if meaning != "other" and meaning.name == name:
                yield meaning.args, formula

    def facts(self) -> list[Term]:
        """The facts that hold in some completion, or are about to."""
        facts = (fact for (fact,), _ in self.meanings("fact"))
        return list(dict.fromkeys(Term.of(f) if isinstance(f, str) else f for f in facts))

    def before(self, target: int) -> "Timeline":
        """Run the empty steps before `target`."""
        timeline = replace(self, outcomes=[], changes=[])
        single_steps = _MOST_SINGLE_STEPS
        while timeline.state.last_step < target - 1:
            stretch = Stretch(self.engine, timeline.state, target - 1)
            if single_steps and stretch.completions().needs_samples():
                single = replace(stretch, target=timeline.state.last_step + 1)
                stretch = stretch if single.completions().needs_samples() else single
                single_steps -= 1
            timeline = timeline._through(stretch)
        return timeline

    def advance(
        self,
        target: int,
        turns: Sequence[Sequence[Any]],
        doubts: Sequence[Doubt],
        seed: int,
        agents: Sequence[Any] = (),
    ) -> "Timeline":
        """Run the steps up to `target`, which has these turns, doubts and new agents."""
        timeline, known = self.before(target), []
        if any(None in term for doubt in doubts for term in doubt.terms):
            known = [*timeline.facts(), *(duty[1] for duty, _ in timeline.meanings("open"))]
        compiled = self.engine.compiled
        unknowns = {unknown_of(doubt, target, seed, compiled, known) for doubt in doubts}
        in_order = sorted(unknowns, key=lambda unknown: unknown.key)
        stretch = Stretch(self.engine, timeline.state, target, turns, in_order, agents)
        return timeline._through(stretch)

    def _through(self, stretch: Stretch) -> "Timeline":
        completions = stretch.completions()
        formulas = completions.formulas()
        runs = completions.runs
        run_of = {result: values for values in reversed(runs) for result in runs[values]}
        items = {
            item: ALWAYS if formulas[item].truth else formulas[item]
            for item in _in_order(self.state.items, runs.values())
            if item in formulas and (formulas[item].truth or not item.startswith(_OF_LATENESS))
        }
        found = {key: formula for key, formula in formulas.items() if isinstance(key, Found)}
        shown = {key: formula for key, formula in formulas.items() if isinstance(key, Showing)}
        return Timeline(
            self.engine,
            State(stretch.target, items),
            [*self.outcomes, *outcomes_of(stretch, found, run_of)],
            [*self.changes, *changes_of(shown)],
            stretch,
        )


def _in_order(earlier: Iterable[str], runs: Iterable[Mapping[Any, str]]) -> list[str]:
    """The items of all runs. Conditions meet facts in the order in which those last started."""
    age = {item: index for index, item in enumerate(earlier)}
    rank: dict[str, int] = {}
    for results in sorted(runs, key=len, reverse=True):
        latest: dict[tuple[str, ...], int] = {}
        for item in (result for result in results if isinstance(result, str)):
            kind, _, about = item.partition("(")
            name = kind, about.partition("(")[0] if kind == "holds" else ""
            latest[name] = max(latest.get(name, 0), age.get(item, len(age)))
            rank.setdefault(item, latest[name])
    return sorted(rank, key=rank.__getitem__)
