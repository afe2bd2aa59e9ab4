"""What a learner has found, as `Norm` objects and as a rule file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import reduce
from itertools import count
from string import ascii_lowercase, digits
from typing import Any

from normas.learning.evidence import ACTOR, OTHER, Evidence, Literal, Pattern
from normas.norms.clock import in_units
from normas.norms.norm import Norm
from normas.norms.reasons import in_words, inside
from normas.norms.vocabulary import Vocabulary
from normas.norms.writing import comment, rule_file
from normas.prolog.terms import Term, Variable, term_text

_PHRASES = {ACTOR: "someone", OTHER: "another"}


@dataclass(frozen=True)
class Rival:
    """Another norm that could account for the same sanctions."""

    content: Literal
    conditions: Sequence[Literal]
    probability: float = 0.0


@dataclass(frozen=True)
class Finding:
    """Columns of some evidence that together make a violation.

    Attributes:
        grounds: How sure that is.
        within: The steps that a duty allows.
        counts: Its sanctions and its violations, if not just those of its rows.
    """

    evidence: Evidence
    columns: frozenset[int]
    content: int
    grounds: str
    within: int = 0
    counts: tuple[int, int] | None = None
    rivals: Sequence[Rival] = ()

    @property
    def literals(self) -> list[Literal]:
        """Those of the columns, with the content first."""
        columns = [self.content, *sorted(self.columns - {self.content})]
        return [self.evidence.literals[column] for column in columns]

    @property
    def ended(self) -> int | None:
        """After how many observations it was let go, if it was."""
        return dict(each.era for each in self.literals if each.era).get("before")

    @property
    def sanctions(self) -> list[Any]:
        """What came of each of its violations."""
        rows = self.evidence.mask(self.columns).nonzero()[0].tolist()
        return [self.evidence.observations[row].sanction for row in rows]


def learned_file(
    vocabulary: Vocabulary,
    findings: Sequence[Finding],
    of_reactions: Sequence[Finding],
    step: timedelta | None,
    heading: str | None,
) -> str:
    """The declarations, and each norm that is still in force.

    Args:
        of_reactions: The findings about how witnesses react, whose ids begin with `meta_`.
        step: What a step is worth, if the log had dates.
        heading: With one, the evidence for each norm is given in comments.
    """
    norms, evidence, ended = [], {}, []
    taken: Counter[str] = Counter()
    written: set[tuple[str, frozenset[Literal]]] = set()
    listed = [("", each) for each in sorted(findings, key=_order)]
    listed += [("meta_", each) for each in sorted(of_reactions, key=_order)]
    for prefix, finding in listed:
        # A norm's first days may have been found apart from the rest, and it is still one norm.
        content, *others = timeless = [each for each in finding.literals if not each.era]
        if (prefix, frozenset(timeless)) in written:
            continue
        written.add((prefix, frozenset(timeless)))
        builder = _NormBuilder(content, others)
        name = prefix + builder.name
        taken[name] += 1
        if taken[name] > 1:
            name += f"_{taken[name]}"
        if finding.ended:
            ended.append(f"Let go: {name}, after about {finding.ended} observations.")
        else:
            norms.append(builder.norm(name, _duration(finding.within, step), _usual(finding)))
            evidence[name] = _evidence_for(finding) if heading else []
    text = rule_file([*vocabulary.declarations.values(), *norms], evidence)
    if heading is None:
        return text
    closing = "".join(f"\n{line}\n" for line in comment(ended))
    return "\n".join([*comment(heading.split("\n")), "", text]) + closing


def _order(finding: Finding) -> tuple[bool, int, list[int]]:
    return bool(finding.ended), finding.content, sorted(finding.columns)


def _evidence_for(finding: Finding) -> list[str]:
    seen = finding.sanctions
    sanctions, cases = finding.counts or (sum(each is not None for each in seen), len(seen))
    lines = [f"{sanctions} of {cases} such cases were sanctioned; {finding.grounds}."]
    if not sanctions:
        lines = [
            f"Agents avoid this: it happened {cases} time(s), with no sanction. {finding.grounds}."
        ]
    for lower, upper in finding.evidence.open_ranges(finding.columns):
        lines.append(f"Any limit from {term_text(lower)} to below {term_text(upper)} fits as well.")
    for rival in finding.rivals:
        words = _NormBuilder(rival.content, rival.conditions).words()
        lines.append(f"The evidence also fits (probability {rival.probability:.3f}): {words}")
    return lines


def _duration(steps: int, step: timedelta | None) -> int | Term | None:
    if not steps or step is None:
        return steps or None
    return in_units(steps * step)


def _usual(finding: Finding) -> Term | None:
    """Its commonest sanction, unless that is one of no known kind."""
    counts = Counter(each for each in finding.sanctions if each is not None)
    commonest = max(counts, key=counts.__getitem__, default=None)
    return commonest if isinstance(commonest, Term) else None


class _NormBuilder:
    """Makes one norm of a content and its conditions."""

    def __init__(self, content: Literal, others: Sequence[Literal]) -> None:
        self._variables = (Variable(f"V{number}") for number in count(1))
        self._content, self._others = content, others
        pattern = content.lacks or content.has
        assert pattern is not None
        self._pattern = pattern
        letters = pattern.term.name.lower()
        word = "".join(each if each in ascii_lowercase + digits else "_" for each in letters)
        self.name = f"must_{word}" if content.lacks else f"no_{word}"

    def _goals(self, pattern: Pattern, value: Variable | None = None) -> list[Term]:
        """The term, with `value` in its blanks, and then the test of its number if it has one."""
        cells: list[Any] = []
        for kind, given in zip(pattern.declaration.types, pattern.term.args, strict=True):
            if kind == "agent":
                cells.append(Variable(given))
            else:
                cells.append(value if given is None else given)
        if pattern.test is None:
            return [Term.of(pattern.term.name, *cells)]
        place, comparison, limit = pattern.test
        cells[place - 1] = number = next(self._variables)
        return [Term.of(pattern.term.name, *cells), Term.of(comparison, number, limit)]

    def norm(self, name: str, within: int | Term | None, sanction: Term | None) -> Norm:
        """With that id, deadline and sanction."""
        content = self._content
        shared = next(self._variables) if content.has and content.lacks else None
        head, *conditions = self._goals(self._pattern, shared)
        is_duty = bool(content.lacks and self._pattern.is_action)
        positive = [(content.has, shared)] if content.has and content.lacks else []
        positive += [(each.has, None) for each in self._others if each.has and not each.lacks]
        options: list[Term] = []
        for has, value in positive:
            goals = self._goals(has, value)
            if is_duty and has.is_action and not options:
                options.append(Term.of("on", goals.pop(0)))
            conditions += goals
        for each in self._others:
            if each.has and each.lacks:
                value = next(self._variables)
                conditions += self._goals(each.has, value)
                conditions.append(Term.of("\\+", self._goals(each.lacks, value)[0]))
        conditions += self._bindings([has for has, _ in positive])
        if conditions:
            options.append(Term.of("if", _conjunction(conditions)))
        for each in self._others:
            if each.lacks and not each.has:
                options.append(Term.of("unless", _conjunction(self._goals(each.lacks))))
        if is_duty and within:
            options.append(Term.of("within", within))
        if sanction:
            options.append(Term.of("sanction", sanction))
        options.append(Term.of("text", self.words()))
        return Norm(name, "obliged" if content.lacks else "forbidden", head, options)

    def _bindings(self, positive: list[Pattern]) -> list[Term]:
        """Name each agent whom no positive condition names, and keep the two apart."""
        literals = (self._content, *self._others)
        everyone = _roles(pattern for each in literals for pattern in each.patterns)
        named = _roles(positive if self._content.lacks else [*positive, self._pattern])
        goals = [Term.of("agent", Variable(role)) for role in sorted(everyone - named)]
        if OTHER in everyone:
            goals.append(Term.of("\\==", Variable(OTHER), Variable(ACTOR)))
        return goals

    def words(self) -> str:
        """The norm in the sentences of its declarations."""
        content = self._content
        opening = in_words("obliged" if content.lacks else "forbidden", _said(self._pattern))
        parts = [opening.rstrip(".")]
        if content.has and content.lacks:
            parts.append(f"if, for the same, {_said(content.has)}")
        for each in sorted(self._others, key=lambda each: not each.has):
            if each.has and each.lacks:
                parts.append(f"when {_said(each.has)} and not, for the same, {_said(each.lacks)}")
            elif each.has:
                parts.append(f"when {_said(each.has)}")
            elif each.lacks:
                parts.append(f"unless {_said(each.lacks)}")
        return ", ".join(parts) + "."


def _said(pattern: Pattern) -> str:
    words = inside(pattern.declaration.sentence(pattern.term.args, _PHRASES))
    if pattern.test is None:
        return words
    _, comparison, limit = pattern.test
    return f"{words} ({'over' if comparison == '>' else 'at most'} {limit})"


def _roles(patterns: Iterable[Pattern]) -> set[str]:
    return {
        value
        for pattern in patterns
        for kind, value in zip(pattern.declaration.types, pattern.term.args, strict=True)
        if kind == "agent"
    }


def _conjunction(goals: Sequence[Term]) -> Term:
    return reduce(lambda rest, goal: Term.of(",", goal, rest), reversed(goals))
