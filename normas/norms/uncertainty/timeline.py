"""A monitor's timeline while its completions differ. Advancing one gives a new one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from normas.norms.engine.monitors import EngineMonitor, Known, OpenDuty
from normas.norms.judgement import Shown
from normas.norms.outcome import Outcome
from normas.norms.situation import UnknownFact
from normas.norms.state import as_compound, subject
from normas.norms.uncertainty.formula import Formula
from normas.norms.uncertainty.open_steps import ALWAYS, Found, OpenSteps, Showing, UncertainState
from normas.norms.uncertainty.unknowns import unknown_of
from normas.norms.uncertainty.verdicts import changes_of, outcomes_of
from normas.prolog.terms import Term

# What an unknown can bear on is told more narrowly for one step than for a gap.
_MOST_SINGLE_STEPS = 16
# How late a duty was is told only if it is sure, and must not keep a state uncertain.
_OF_LATENESS = ("overdue", "met_late")


@dataclass(frozen=True)
class UncertainTimeline:
    """The state after a step, with what the call that ran it reported.

    Attributes:
        engine: A monitor with the rules and the goals to show. It stands still meanwhile.
        explains: Whether each outcome's reasons are found at once.
    """

    engine: EngineMonitor
    state: UncertainState
    explains: bool
    seed: int
    outcomes: list[Outcome] = field(default_factory=list)
    changes: list[Shown] = field(default_factory=list)
    steps: OpenSteps | None = None

    @classmethod
    def of(cls, engine: EngineMonitor, explains: bool, seed: int) -> "UncertainTimeline":
        """One whose completions all agree so far."""
        state = UncertainState(engine.next_step - 1, dict.fromkeys(engine.state(), ALWAYS))
        return cls(engine, state, explains, seed)

    def on(self, engine: EngineMonitor) -> "UncertainTimeline":
        """The same, beside another monitor. Under other rules, the last step's events are gone."""
        has_same_rules = self.steps and engine.rules is self.engine.rules
        steps = replace(self.steps, engine=engine) if self.steps and has_same_rules else None
        return replace(self, engine=engine, steps=steps)

    @property
    def next_step(self) -> int:
        """The first that has not been run."""
        return self.state.last_step + 1

    def sure_part(self) -> EngineMonitor:
        """A new monitor with what every completion has."""
        last, engine = self.state.last_step, self.engine
        engine.check_open()
        return EngineMonitor.restored(engine.rules, last, self.state.certain, engine.show)

    def solutions(self, goal: str) -> list[list[Term]]:
        """Those that a goal has in the last step, in every completion."""
        return self._last_steps.solutions(goal)

    def why_not(self, norm: str, agent: Any) -> list[Any]:
        """Why an agent had no outcome under a norm in the last step, in one completion."""
        return list(self._last_steps.why_not(norm, agent))

    @property
    def _last_steps(self) -> OpenSteps:
        """What to run again for a question about the last step. A restored one has no events."""
        self.engine.check_open()
        return self.steps or OpenSteps(self.engine, self.state, self.state.last_step)

    def open_duties(self) -> list[tuple[tuple[Any, ...], float | None]]:
        """All that may be open, each with its chance."""
        duties = [(duty, where.probability) for duty, where in self._meanings("open")]
        return sorted(duties, key=lambda pair: (pair[0][0], str(pair[0][1]), pair[0][2]))

    def _meanings(self, name: str) -> Iterator[tuple[tuple[Any, ...], Formula]]:
        """The state's `fact`, `open` or `agent` terms, as `influence.pl` gives them, and where."""
        items = self.state.items
        for meaning, formula in zip(self.engine.meanings(items), items.values(), strict=True):
            if meaning != "other" and meaning.name == name:
                yield meaning.args, formula

    def known(self) -> Known:
        """What holds or is about to, and what is owed, in some completion."""
        facts = (as_compound(fact) for (fact,), _ in self._meanings("fact"))
        return Known(
            [agent for (agent,), _ in self._meanings("agent")],
            list(dict.fromkeys(facts)),
            [OpenDuty(n, c[1], c, opened) for (n, c, opened, *_), _ in self._meanings("open")],
        )

    def before(self, target: int) -> "UncertainTimeline":
        """Run the empty steps before `target`."""
        timeline = replace(self, outcomes=[], changes=[])
        single_steps = _MOST_SINGLE_STEPS
        while timeline.next_step < target:
            steps = OpenSteps(self.engine, timeline.state, target - 1)
            if single_steps and steps.completions().needs_samples():
                single = replace(steps, target=timeline.next_step)
                steps = steps if single.completions().needs_samples() else single
                single_steps -= 1
            timeline = _through(timeline, steps)
        return timeline

    def advance(
        self,
        target: int,
        turns: Sequence[Sequence[Any]],
        doubts: Sequence[UnknownFact],
        agents: Sequence[Any] = (),
    ) -> "UncertainTimeline":
        """Run the steps up to `target`, which has these turns, unknowns and new agents."""
        self.engine.check_open()
        timeline = self.before(target)
        met: list[Term] = []
        if any(None in term for doubt in doubts for term in doubt.terms):
            known = timeline.known()
            met = [*known.facts, *(duty.content for duty in known.duties)]
        rules = self.engine.rules
        unknowns = {unknown_of(doubt, target, self.seed, rules, met) for doubt in doubts}
        in_order = sorted(unknowns, key=lambda unknown: unknown.key)
        steps = OpenSteps(self.engine, timeline.state, target, turns, in_order, agents)
        return _through(timeline, steps)


def _through(timeline: UncertainTimeline, steps: OpenSteps) -> UncertainTimeline:
    completions = steps.completions()
    formulas = completions.formulas()
    runs = completions.runs
    run_of = {result: values for values in reversed(runs) for result in runs[values]}
    items = {
        item: ALWAYS if formulas[item].truth else formulas[item]
        for item in _in_order(timeline.state.items, runs.values())
        if item in formulas and (formulas[item].truth or item.name not in _OF_LATENESS)
    }
    found = {key: formula for key, formula in formulas.items() if isinstance(key, Found)}
    shown = {key: formula for key, formula in formulas.items() if isinstance(key, Showing)}
    outcomes = list(outcomes_of(steps, found, run_of))
    for batch in (outcome.batch for outcome in outcomes if timeline.explains):
        batch.found = batch.fetch() if batch.fetch else None
    return replace(
        timeline,
        state=UncertainState(steps.target, items),
        outcomes=[*timeline.outcomes, *outcomes],
        changes=[*timeline.changes, *changes_of(shown)],
        steps=steps,
    )


def _in_order(earlier: Iterable[Term], runs: Iterable[Mapping[Any, Term]]) -> list[Term]:
    """The items of all runs. Conditions meet facts in the order in which those last started."""
    age = {item: index for index, item in enumerate(earlier)}
    rank: dict[Term, int] = {}
    for results in sorted(runs, key=len, reverse=True):
        latest: dict[tuple[str, str], int] = {}
        for item in (result for result in results if isinstance(result, Term)):
            table = item.name, subject(item).name if item.name == "holds" else ""
            latest[table] = max(latest.get(table, 0), age.get(item, len(age)))
            rank.setdefault(item, latest[table])
    return sorted(rank, key=rank.__getitem__)
