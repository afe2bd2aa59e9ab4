"""What a search found, and how far it went."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from normas.prolog.terms import term_text
from normas.verification.questions import Answer
from normas.verification.search import Search

_LISTED_NUMBERS = 20


@dataclass(frozen=True)
class Finding:
    """A fault in a rule set, or a difference between two.

    Attributes:
        kind: `dilemma`, `conflict`, `never`, `idle` or `differs`.
        norms: The ids of the norms that it is about.
        message: What it is, in a sentence.
        examples: Its smallest case, as `example(...)` clauses: one for each alternative of a
            dilemma, and one for each rule set of a difference.
    """

    kind: str
    norms: tuple[str, ...]
    message: str
    examples: tuple[str, ...]

    @property
    def example(self) -> str:
        """The first of the examples."""
        return self.examples[0]

    @property
    def is_warning(self) -> bool:
        """An idle norm does no harm."""
        return self.kind == "idle"

    def to_dict(self) -> dict[str, Any]:
        """Turn the finding into plain data.

        Returns:
            What the command line writes with `--json`.

        Examples:
            >>> import normas
            >>> sorted(normas.verify("loans", never=["borrow(_)"]).findings[0].to_dict())
            ['example', 'examples', 'finding', 'message', 'norms']
        """
        head = {"finding": self.kind, "norms": list(self.norms), "example": self.example}
        return head | {"message": self.message, "examples": list(self.examples)}

    def __str__(self) -> str:
        label = f"{self.kind} (a warning)" if self.is_warning else self.kind
        return "\n".join([f"{label}: {self.message}", *self.examples])


@dataclass(frozen=True)
class Verification:
    """The result of `verify` or `diff`.

    Attributes:
        findings: Faults first, and then warnings.
        bounds: What the search set out to cover, in words.
        not_searched: Each search that was cut short, with its cause and how far it got.
    """

    findings: tuple[Finding, ...]
    bounds: str
    not_searched: tuple[str, ...]

    @classmethod
    def of(
        cls, findings: Sequence[Finding], search: Search, answers: Sequence[Answer], *gaps: str
    ) -> "Verification":
        """Sum up a search."""
        cut = [f"{a.question.describe()}: {a.gap}" for a in answers if a.gap and a.missing]
        ordered = sorted(findings, key=lambda finding: finding.is_warning)
        return cls(tuple(ordered), _bounds(search), tuple(dict.fromkeys([*cut, *gaps])))

    @property
    def faults(self) -> tuple[Finding, ...]:
        """The findings that are no warnings."""
        return tuple(each for each in self.findings if not each.is_warning)

    @property
    def is_complete(self) -> bool:
        """Whether everything within the bounds was searched."""
        return not self.not_searched

    def summary(self) -> str:
        """Sum up the search.

        Returns:
            Lines that say how much was found, and what was and was not searched.

        Examples:
            >>> import normas
            >>> normas.verify("loans").summary().splitlines()[0]
            '0 finding(s) and 0 warning(s).'
        """
        warnings = len(self.findings) - len(self.faults)
        found = f"{len(self.faults)} finding(s) and {warnings} warning(s)."
        if self.is_complete:
            return f"{found}\nSearched in full: {self.bounds}"
        cut = "".join(f"\n  - {each}." for each in self.not_searched)
        return (
            f"{found} The search was cut short, so there may be more. Not finished:{cut}\n"
            f"All else was searched within these bounds: {self.bounds}"
        )

    def __str__(self) -> str:
        return "\n\n".join([*map(str, self.findings), self.summary()])

    def __repr__(self) -> str:
        return str(self)


def _bounds(search: Search) -> str:
    text = f"every situation with up to {search.agents} agent(s), beside any that the rules name"
    if search.depth:
        text += (
            f", and every timeline with up to {search.depth} step(s) of input, each soon after "
            "the last or beside a deadline"
        )
    if search.first_day:
        text += (
            ". Months, years and working days were counted by the calendar from "
            f"{search.first_day} as step 0, and no other start was tried, though they are longer "
            "or shorter from other dates. To try another, or to run the cases, write "
            f':- calendar("{search.first_day}")'
        )
    numbers = list(map(term_text, sorted(search.numbers)))
    if len(numbers) > _LISTED_NUMBERS:
        return f"{text}. {len(numbers)} numbers were tried, from {numbers[0]} to {numbers[-1]}."
    return f"{text}. Numbers tried: {', '.join(numbers)}." if numbers else f"{text}."
