"""What either reader makes of some prose: norms with their cases, and what is left out."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from normas.drafting.prose import Sentence
from normas.language_models.answers import Answer
from normas.language_models.questions import Question
from normas.norms.clauses import Clause, Number, clauses_of, subterms
from normas.norms.norm import Norm
from normas.norms.rule_set import Norms
from normas.norms.writing import as_clause
from normas.perception.dialogue import Dialogue
from normas.prolog.terms import Term, Text

AGENT = "ann"
_FINE_UNITS = ("second", "minute", "hour")
_BY_CALENDAR = {"working_days", "months", "years"}
_DURATIONS = {"seconds", "minutes", "hours", "days", "weeks", *_BY_CALENDAR}
_A_MONDAY = "2024-01-01"


class Case(NamedTuple):
    """What happens, as in an example, and whether `AGENT` thereby breaks the rule.

    Attributes:
        fine: What that costs, if the case says.
    """

    name: str
    given: list[Any]
    is_breach: bool
    fine: Number | None = None


@dataclass(eq=False)
class Rule:
    """A norm, the numbers of the sentences that it is drawn from, and the norms that it beats."""

    norm: Norm
    sentences: list[int]
    cases: list[Case] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)


@dataclass
class Reading:
    """What was made of some sentences, which are numbered from 1.

    Attributes:
        base: The rules that the draft extends.
        support: The new declarations, helpers and effects.
        failures: The causes of answers that failed.
    """

    sentences: list[Sentence]
    base: Norms | None = None
    about: str = ""
    rules: list[Rule] = field(default_factory=list)
    support: list[Term] = field(default_factory=list)
    left_out: list[tuple[int, str]] = field(default_factory=list)
    warnings: list[tuple[int, str]] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    questions: int = 0

    def source(self, *numbers: int) -> str:
        """The words of some sentences."""
        return " ".join(self.sentences[number - 1].text for number in sorted(numbers))

    def ask(self, questions: list[Question]) -> Dialogue[list[Answer]]:
        """Ask the model, and count that."""
        answers = yield questions
        self.questions += len(answers)
        self.failures += [answer.failure for answer in answers if answer.failure]
        return answers

    def leave_out(self, rule: Rule, cause: str) -> None:
        """A rule would be wrong without its exception, so what this one overrides goes too."""
        if rule not in self.rules:
            return
        self.rules.remove(rule)
        self.left_out.append((rule.sentences[0], cause))
        for other in [each for each in self.rules if each.norm.id in rule.overrides]:
            self.leave_out(other, f"its exception in sentence {rule.sentences[0]} is left out")

    @property
    def kept(self) -> list[Clause]:
        """The clauses of the rules that it extends, less the norms that it restates."""
        restated = {rule.norm.id for rule in self.rules}
        clauses = clauses_of(self.base.compiled.sources) if self.base else []
        return [each for each in clauses if each.norm not in restated]

    @property
    def step(self) -> str | None:
        """A day, or the shortest unit of any duration."""
        used = self._names() & _DURATIONS
        return next((unit for unit in _FINE_UNITS if f"{unit}s" in used), "day") if used else None

    @property
    def has_roles(self) -> bool:
        """Whether it needs the library's `organisation`, for a `plays` that nothing defines."""
        clauses = [*self.kept, *map(as_clause, self.support)]
        defined = filter(None, (each.helper or each.declared for each in clauses))
        return "plays" in self._names() - {name for name, _ in defined}

    def clauses(self) -> list[Clause | Norm]:
        """All that is new. A declaration that no rule uses is left out."""
        names = self._names()
        support = [as_clause(term) for term in self.support]
        needed = [each for each in support if not each.declared or each.declared[0] in names]
        ids = {rule.norm.id for rule in self.rules} | {each.norm for each in self.kept}
        priorities = [
            as_clause(Term.of("overrides", rule.norm.id, other))
            for rule in self.rules
            for other in rule.overrides
            if other in ids
        ]
        return [*self._directives(), *needed, *(rule.norm for rule in self.rules), *priorities]

    def _directives(self) -> list[Clause]:
        names, kept, said = self._names(), self.kept, []
        given = {each.term[1][0] for each in kept if each.term.name == ":-" and len(each.term) == 2}
        if self.has_roles:
            said.append(Term.of("include", "organisation"))
        if self.about and not self.base:
            said.append(Term.of("about", Text(self.about)))
        if self.step:
            said.append(Term.of("step", self.step))
        if names & _BY_CALENDAR:
            said.append(Term.of("calendar", Text(_A_MONDAY)))
        new = [each for each in said if each.name not in given]
        return [Clause("", 1, f":- {each}.", Term.of(":-", each)) for each in new]

    def _names(self) -> set[str]:
        """Those in the norms, the helpers and the cases."""
        terms = [term for term in self.support if term.name not in ("action", "fact")]
        parts = [[rule.norm.term, *(case.given for case in rule.cases)] for rule in self.rules]
        found = subterms([terms, parts])
        return {p.name if isinstance(p, Term) else p for p in found if isinstance(p, Term | str)}
