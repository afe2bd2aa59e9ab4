"""Why a fact that is shown started or ended."""

from collections.abc import Sequence
from typing import Any

from normas.errors import NormasError
from normas.norms.judgement import Shown
from normas.norms.monitor import Monitor
from normas.norms.reasons import Reason
from normas.prolog.syntax import parse_term
from normas.prolog.terms import Term, term_text


class Causes:
    """Keeps the latest effects of a monitor that explains and has goals to show."""

    def __init__(self, monitor: Monitor) -> None:
        self._monitor = monitor
        self._recent: list[tuple[int, Term]] = []
        self._lasting: dict[str, tuple[int, Term]] = {}

    def reasons(self, changes: Sequence[Shown]) -> list[Reason | None]:
        """One for each change of the step just taken, or None if its goal is no plain fact."""
        self._recent += self._monitor.effects
        found = list(map(self._reason, changes))
        last = self._monitor.next_step - 1
        self._recent = [each for each in self._recent if each[0] == last]
        return found

    def _reason(self, change: Shown) -> Reason | None:
        narrator, step = self._monitor.narrator, change.step or 0
        try:
            fact = parse_term(change.goal)
        except NormasError:
            return None
        if change.holds is None or not narrator.compiled.vocabulary.is_fact(fact):
            return None
        how, done = ("start", "started") if change.holds else ("stop", "ended")
        earlier = self._lasting.pop(change.goal, None)
        for when, effect in reversed(self._recent):
            _, (name, pattern, *_), event, place = effect
            if name == how and step - 1 <= when <= step and _matches(pattern, fact):
                if change.holds:
                    self._lasting[change.goal] = when, effect
                file, line = narrator.compiled.place(place)
                words = (
                    f"It was {done} by this, {narrator.during(when)}: {narrator.sentence(event)}"
                )
                return Reason(f"{how}s", f"{words} ({file}:{line})", event, None, file, line)
        if (
            earlier
            and not change.holds
            and (steps := earlier[1][1][2]) != "inf"
            and earlier[0] + steps < step
        ):
            file, line = narrator.compiled.place(earlier[1][3])
            words = (
                f"Its time ran out. It was started by {term_text(earlier[1][2])} ({file}:{line})."
            )
            return Reason("expired", words, earlier[1][2], None, file, line)
        return Reason("given", f"The log says that it {done}.")


def _matches(pattern: Any, fact: Term) -> bool:
    pattern = Term.of(pattern) if isinstance(pattern, str) else pattern
    return len(pattern) == len(fact) and all(
        p in (None, f) for p, f in zip(pattern, fact, strict=True)
    )
