"""The questions that `normas monitor --why` asks about a timeline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from normas.cli import options as opt
from normas.errors import NormasError
from normas.norms.clock import Clock
from normas.norms.monitor import Monitor
from normas.norms.outcome import Explanation, Outcome, batches_of
from normas.norms.vocabulary import Vocabulary
from normas.prolog.syntax import parse_cell, parse_value

_STEPS_LISTED = 10


@dataclass
class WhyQuestion:
    """Why an agent did or did not violate a norm in `step`, or in the last step if that is None.

    `history` has the kinds of the agent's outcomes under the norm, by step.
    """

    norm: str
    name: str
    step: int | None
    history: dict[int, set[str]] = field(default_factory=dict)
    explanation: Explanation | None = None

    @classmethod
    def parse(cls, written: str, vocabulary: Vocabulary, clock: Clock | None) -> Self:
        """Read NORM:AGENT[:STEP]. In a dated log, the step may be an ISO date."""
        dated = re.fullmatch(r"(.*?):(\d{4}-\d\d-\d\d.*)", written) if clock else None
        norm, name, step = opt.split_why(dated[1] if dated else written)
        if dated and clock:
            step = _step_on(clock, dated[2])
        vocabulary.check_norm(norm)
        if name is None:
            raise NormasError(f"--why {norm}: name an agent too, as in --why {norm}:ann")
        return cls(norm, name, step)

    @property
    def _readings(self) -> list[Any]:
        """A trace may hold the agent 7 as a number or, in quotes, as a name."""
        return [parse_value(self.name), parse_cell(self.name), self.name]

    def note(self, timeline: Monitor, outcomes: Sequence[Outcome]) -> None:
        """Add to the history. In a diary, the name is spelled as its stories have it."""
        if timeline.entry:
            from normas.perception.names import Names

            self.name = str(Names(timeline.entry.agents).find(self.name) or self.name)
        readings = set(self._readings)
        for _, batch in batches_of(outcomes):
            about_it = batch.norm == self.norm and not readings.isdisjoint(batch.columns[0])
            if about_it and batch.step is not None:
                self.history.setdefault(batch.step, set()).add(batch.kind)

    def ask(self, timeline: Monitor) -> Explanation:
        """Explain the timeline's last step, the first time, and keep to that answer."""
        if self.explanation is None:
            met = (agent for agent in self._readings if timeline.query(("agent", agent)))
            self.explanation = timeline.why(self.norm, next(met, self._readings[0]))
        return self.explanation

    def print_answer(self, timeline: Monitor, as_json: bool, full: bool) -> None:
        """Write the explanation, and the other steps that have an outcome."""
        explanation = self.ask(timeline)
        others = [
            (step, kind)
            for step, kinds in self.history.items()
            for kind in sorted(kinds)
            if step != explanation.step
        ]
        when, during = (
            timeline.clock.written if timeline.clock else int,
            timeline.narrator.during,
        )
        if as_json:
            pointers = [{"t": when(step), "outcome": kind} for step, kind in others]
            step = timeline.next_step - 1 if self.step is None else self.step
            opt.print_json({"t": when(step), **explanation.to_dict(), "other_steps": pointers})
            return
        print(explanation.explain(full=full))
        if others:
            # Breaches come first, so that a long list of fulfilments never hides one.
            others.sort(key=lambda pair: pair[1] != "violated")
            shown = others if full else others[:_STEPS_LISTED]
            listed = ", ".join(f"{kind} {during(step)}" for step, kind in shown)
            more = f", and {len(others) - len(shown):,} more" if shown != others else ""
            print(f"  Other outcomes of {self.name} under this norm: {listed}{more}.")
            print(f"  Ask about one with --why {self.norm}:{self.name}:{when(others[0][0])}")


def _step_on(clock: Clock, written: str) -> int:
    try:
        time = datetime.fromisoformat(written)
    except ValueError:
        raise NormasError(f"--why: {written} is not a date such as 2024-03-01") from None
    zone = time.tzinfo or (clock.origin.tzinfo if clock.origin else None)
    if (step := clock.step_at(time.replace(tzinfo=zone))) < 0:
        raise NormasError(f"--why asks about {written}, and the log begins after it")
    return step
