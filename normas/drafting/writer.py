"""Write rules as Prolog. A model's words reach it only as quoted text."""

import re
from collections.abc import Iterator
from itertools import permutations

from normas.drafting.rules import MINUTES, RELAXED, WHO, Reading, Rule
from normas.drafting.vocabulary import DraftVocabulary, unique
from normas.prolog.terms import Text, term_text

_PREFIXES = {"forbidden": "no", "obliged": "must", "permitted": "may", "exempt": "need_not"}
_OPPOSED = [{"forbidden", "permitted"}, {"forbidden", "obliged"}, {"obliged", "exempt"}]


class Writer:
    """The parts of a rule file. `ids` has a norm for each rule, and `step` is a step's length."""

    def __init__(self, reading: Reading, origin: str, closed: bool) -> None:
        self.reading, self.rules, self._origin = reading, reading.rules, origin
        self.vocabulary = DraftVocabulary(self.rules, closed)
        units = [rule.unit for rule in self.rules if rule.unit and rule.within is not None]
        self.step = min([*units, "day"], key=MINUTES.__getitem__) if units else None
        self.ids: list[str] = []
        for rule in self.rules:
            name = self.vocabulary.names[rule.conduct]
            self.ids.append(unique(f"{_PREFIXES[rule.modality]}_{name}", self.ids))

    def steps(self, rule: Rule) -> int | None:
        """The time that a duty allows."""
        if rule.within is None or not (rule.unit and self.step):
            return None
        return rule.within * MINUTES[rule.unit] // MINUTES[self.step]

    def relaxed(self, rule: Rule) -> Rule | None:
        """The rule to which a permission or an exemption makes an exception."""
        opposing = (each for each in self.rules if each.modality == RELAXED.get(rule.modality))
        return next((each for each in opposing if each.sentence == rule.relaxes), None)

    def id_of(self, rule: Rule) -> str:
        """Its norm."""
        return self.ids[self.rules.index(rule)]

    def blocks(self) -> list[str]:
        """The heading, the declarations, each norm, and the priorities."""
        heading = "% Drafted from prose. Read it, and correct it, before you rely on it."
        if self.step:
            heading += f"\n% A step is one {self.step}."
        declarations, priorities = self.vocabulary.declarations(), list(self._priorities())
        norms = map(self._norm, self.rules)
        return [heading, "\n".join(declarations), *norms, "\n".join(priorities)]

    def _content(self, rule: Rule) -> str:
        return (self.relaxed(rule) or rule).conduct

    def _norm(self, rule: Rule) -> str:
        term, content = self.vocabulary.term, self._content(rule)
        conditions = list(map(term, rule.conditions))
        bounds = ((">", rule.more_than), (">=", rule.at_least))
        limits = [f"Amount {sign} {term_text(n)}" for sign, n in bounds if n is not None]
        options = [f"on({term(rule.trigger)})"] if rule.trigger else []
        if rule.modality == "obliged":
            if not any(WHO in claim for claim in [*rule.conditions, rule.trigger or ""]):
                conditions.append("agent(A)")
        elif content == rule.conduct:
            conditions += limits
        elif rule.modality == "permitted":
            conditions += [term(rule.conduct), *limits]
        if conditions:
            options.append(f"if({_all(conditions)})")
        options += [f"unless({term(claim)})" for claim in rule.exceptions]
        if rule.modality == "obliged" and limits:
            options.append(f"such_that({_all(limits)})")
        if (steps := self.steps(rule)) is not None:
            options.append(f"within({steps})")
        if rule.is_breachable:
            options += [f"sanction({each})" for each in sanctions_of(rule)]
        is_agent_used = any(re.search(r"\(A\b", option) for option in options)
        head = term(
            content, "A" if is_agent_used else "_", "Amount" if content == rule.conduct else "_"
        )
        options.append(f"text({term_text(Text(self.reading.source(rule)))})")
        options.append(f"source({term_text(Text(f'{self._origin}, sentence {rule.sentence}'))})")
        listed = ",\n      ".join(options)
        return f"norm({self.id_of(rule)}, {rule.modality}({head}),\n     [{listed}])."

    def _priorities(self) -> Iterator[str]:
        """Of two norms that oppose each other, the exception or the more particular one wins."""
        for rule, other in permutations(self.rules, 2):
            if {rule.modality, other.modality} not in _OPPOSED:
                continue
            if self._content(rule) != self._content(other):
                continue
            own, others = set(rule.conditions), set(other.conditions)
            is_exception = not rule.is_breachable and (own or rule.conduct != other.conduct)
            is_excepted = not other.is_breachable and rule.conduct != other.conduct
            if (own > others and not is_excepted) or (is_exception and not _narrower(other, rule)):
                yield f"overrides({self.id_of(rule)}, {self.id_of(other)})."


def sanctions_of(rule: Rule) -> list[str]:
    """As Prolog text."""
    fines = [] if rule.fine is None else [("fine", rule.fine)]
    return [term_text(each) for each in (*fines, rule.other_sanction) if each]


def _narrower(rule: Rule, other: Rule) -> bool:
    return rule.conduct == other.conduct and set(rule.conditions) > set(other.conditions)


def _all(goals: list[str]) -> str:
    return goals[0] if len(goals) == 1 else f"({', '.join(goals)})"
