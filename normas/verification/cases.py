"""A situation or a timeline, what a rule set makes of it, and its text as an example."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from normas.norms.clauses import subterms
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms
from normas.prolog.terms import Term, Text, term_text


@dataclass(frozen=True)
class Case:
    """Inputs with their steps. In a situation, `last` is None and every step is 0."""

    inputs: tuple[tuple[int, Term], ...]
    last: int | None = None

    @classmethod
    def situation(cls, terms: Sequence[Term]) -> "Case":
        """The situation in which just these terms are so."""
        return cls(tuple((0, term) for term in terms))

    def adding(self, norms: Norms, term: Term) -> "Case":
        """With an action or a fact more, in the last step."""
        if self.last is not None and norms.vocabulary.is_fact(term):
            term = Term.of("start", term)
        return replace(self, inputs=(*self.inputs, (self.last or 0, term)))

    def _known_to(self, norms: Norms) -> list[tuple[int, Term]]:
        return [(step, term) for step, term in self.inputs if norms.vocabulary.understands(term)]

    def run(self, norms: Norms, goal: str | None = None) -> tuple[list[Outcome], bool]:
        """The outcomes, and whether a goal holds at the end."""
        inputs = self._known_to(norms)
        if self.last is None:
            judgement = norms.judge([term for _, term in inputs], show=[goal] if goal else [])
            return list(judgement.verdicts), any(each.holds for each in judgement.shown)
        with norms.monitor(explain=True) as monitor:
            outcomes = []
            for step in sorted({self.last, *(step for step, _ in inputs)}):
                outcomes += monitor.step([term for at, term in inputs if at == step], at=step)
            return outcomes, bool(goal and monitor.query(goal))

    def shrunk(self, still_shows: Callable[["Case"], bool]) -> "Case":
        """A timeline from which no input can be left out."""
        smaller = next(filter(still_shows, self._smaller()), None)
        return smaller.shrunk(still_shows) if smaller else self

    def _smaller(self) -> Iterator["Case"]:
        """Without one input, or else without all the starts and stops of one fact."""
        for place in reversed(range(len(self.inputs))):
            yield replace(self, inputs=self.inputs[:place] + self.inputs[place + 1 :])
        for fact in dict.fromkeys(term[1] for _, term in self.inputs if term.name == "stop"):
            yield replace(self, inputs=tuple(row for row in self.inputs if row[1].args != (fact,)))

    def example(self, norms: Norms, name: str, goal: str | None = None) -> str:
        """An `example(...)` that passes in `normas check`, and expects the sanctions too."""
        inputs = self._known_to(norms)
        given = [self._at(step, term_text(term)) for step, term in inputs]
        if self.last is not None and self.last not in [step for step, _ in inputs]:
            given.append(self._at(self.last, "tick"))
        expected = [
            self._at(outcome.step, term_text(term))
            for outcome in self.run(norms)[0]
            for term in _expectations(outcome)
        ]
        if goal:
            expected.append(self._at(self.last, f"holds(({goal}))"))
        lists = (f"[{', '.join(dict.fromkeys(items))}]" for items in (given, expected))
        return f"example({term_text(Text(name))},\n        " + ",\n        ".join(lists) + ")."

    def _at(self, step: int | None, text: str) -> str:
        return text if self.last is None else f"{step}: {text}"


def _expectations(outcome: Outcome) -> Iterator[Term]:
    """Compliance is no outcome that an example must list. A sanction with a blank cannot be one."""
    if outcome.kind != "complied":
        yield Term.of(outcome.kind, outcome.norm, outcome.agent)
    for sanction in outcome.sanctions:
        if None not in subterms(sanction):
            yield Term.of("sanction", outcome.agent, sanction)
