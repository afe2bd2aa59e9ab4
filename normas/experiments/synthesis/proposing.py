"""From the conduct in a conflict to prohibitions that might prevent it.

The counts here only rank proposals. Whether one works is found by running the model under it.
"""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from normas.experiments.synthesis.watching import ACTOR, Conduct, Record
from normas.norms.clauses import Number
from normas.norms.norm import Norm
from normas.norms.reasons import in_words, inside
from normas.norms.vocabulary import Vocabulary
from normas.prolog.terms import Term, Variable

_MOST_CONDITIONS = 4
_BEAM = 8
_COMPARISONS = {">=": operator.ge, "=<": operator.le}


@dataclass(frozen=True)
class Condition:
    """A term like `pattern` is so, or with `negated` none is. None in it stands for any value.

    Attributes:
        bound: A place in the term, a comparison, and the number that the value is compared with.
    """

    pattern: Term
    negated: bool = False
    bound: tuple[int, str, Number] | None = None

    def fits(self, conduct: Conduct) -> bool:
        """Whether it is true of some conduct."""
        return any(map(self.matches, (conduct.act, *conduct.facts))) != self.negated

    def matches(self, term: Term) -> bool:
        """Whether a term fits its pattern."""
        pairs = zip(self.pattern, term, strict=False)
        if len(term) != len(self.pattern) or any(p is not None and p != v for p, v in pairs):
            return False
        return not self.bound or _COMPARISONS[self.bound[1]](term[self.bound[0]], self.bound[2])

    def __str__(self) -> str:
        return f"{self.negated} {self.pattern} {self.bound}"


@dataclass(frozen=True)
class Proposal:
    """The prohibition of an act under some conditions, with the conduct that suggested it."""

    act: Term
    conditions: frozenset[Condition]
    source: Conduct = field(compare=False)

    def covers(self, conduct: Conduct) -> bool:
        """Whether it is meant for some conduct."""
        return Condition(self.act).matches(conduct.act) and all(
            each.fits(conduct) for each in self.conditions
        )

    def more_general(self) -> Iterator["Proposal"]:
        """The same with one condition less, or with any value in place of one."""
        for each in sorted(self.conditions, key=str):
            others = self.conditions - {each}
            yield replace(self, conditions=others)
            if (
                not each.negated
                and not each.bound
                and (wider := _any_value(each.pattern)) != each.pattern
            ):
                yield replace(self, conditions=others | {Condition(wider)})

    def norm(self, name: str, vocabulary: Vocabulary, sanction: Any) -> Norm:
        """As a norm, with a text made of the rule file's sentences."""
        content: list[Any] = list(self.act)
        goals, words = list[Any](), list[str]()
        for number, each in enumerate(sorted(self.conditions, key=str), 1):
            is_act = each.pattern.name == self.act.name
            term = content if is_act else list(each.pattern)
            said: list[Any] = ["X" if value == ACTOR else value for value in each.pattern]
            if each.bound:
                place, comparison, value = each.bound
                term[place] = term[place] or Variable(f"N{number}")
                said[place] = f"{value} or {'more' if comparison == '>=' else 'less'}"
                goals += [] if is_act else [tuple(term)]
                goals.append((comparison, term[place], value))
            else:
                goals.append(("\\+", tuple(term)) if each.negated else tuple(term))
            clause = inside(vocabulary.declared(said).sentence(said[1:]))
            words.append(f"it is not the case that {clause}" if each.negated else clause)
        act = vocabulary.declared(self.act).sentence(["X", *self.act[2:]])
        options: list[Any] = [("if", _conjunction(goals))] if goals else []
        options += [("sanction", sanction)] if sanction else []
        conditions = f" while {' and '.join(words)}" if words else ""
        options.append(("text", in_words("forbidden", inside(act) + conditions)))
        return Norm(name, "forbidden", Term(content), options)

    def __str__(self) -> str:
        return f"{self.act} {sorted(map(str, self.conditions))}"


def _conjunction(goals: list[Any]) -> Any:
    return goals[0] if len(goals) == 1 else (",", goals[0], _conjunction(goals[1:]))


def _any_value(term: Term) -> Term:
    return Term.of(term.name, *(each if each == ACTOR else None for each in term.args))


def _any_number(term: Term) -> Term:
    return Term.of(term.name, *(None if isinstance(each, Number) else each for each in term.args))


def _conditions(conduct: Conduct, facts_seen: Iterable[Term]) -> list[Condition]:
    """All that is true of some conduct: what holds, its numbers' bounds, and what does not hold."""
    found = {Condition(form(f)) for f in conduct.facts for form in (_any_number, _any_value)}
    for term in (conduct.act, *conduct.facts):
        for place, value in enumerate(term):
            if isinstance(value, Number):
                found |= {
                    Condition(_any_number(term), False, (place, c, value)) for c in _COMPARISONS
                }
    denials = {Condition(form(f), True) for f in facts_seen for form in (_any_number, _any_value)}
    return sorted(found | {each for each in denials if each.fits(conduct)}, key=str)


def proposals(record: Record, conduct: Conduct) -> list[Proposal]:
    """Prohibitions that cover some conduct: the best balanced, and the most sparing.

    One is better the more conduct it covers that led to a conflict, and the less that did not.
    """
    everything = Proposal(_any_number(conduct.act), frozenset(), conduct)
    alike = [each for each in record.done if everything.covers(each)]
    conditions = _conditions(conduct, {fact for each in alike for fact in each.facts})
    fitting = {c: frozenset(each for each in alike if c.fits(each)) for c in conditions}
    all_troubled = sum(record.troubled[each] for each in alike)

    def merit(proposal: Proposal, weight: float) -> tuple[float, int, int, str]:
        """Van Rijsbergen's F, with `weight` for the share of the conflicts that it covers."""
        covered = frozenset(alike).intersection(*(fitting[each] for each in proposal.conditions))
        troubled, done = (
            sum(counts[c] for c in covered) for counts in (record.troubled, record.done)
        )
        score = troubled / (weight * all_troubled + (1 - weight) * done)
        denials = sum(each.negated for each in proposal.conditions)
        return -round(score, 9), len(proposal.conditions), denials, str(proposal)

    best = []
    for weight in (0.5, 0.05):
        beam = [everything]
        for _ in range(_MOST_CONDITIONS):
            longer = {replace(p, conditions=p.conditions | {c}) for p in beam for c in conditions}
            beam = [p for _, p in sorted((merit(p, weight), p) for p in {*beam, *longer})][:_BEAM]
        best.append(beam[0])
    return list(dict.fromkeys(best))
