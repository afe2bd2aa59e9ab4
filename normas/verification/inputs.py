"""The actions and facts that a search may give to some rules."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import ceil, prod
from typing import Any

from normas.errors import NormasError
from normas.norms.norm import Norm
from normas.norms.outline import signature
from normas.norms.values import Values
from normas.norms.vocabulary import Declaration
from normas.prolog.terms import Term, term_text
from normas.prolog.wire import compound
from normas.verification.parts import Part

MOST_INPUTS = 3_000


class TooLarge(NormasError):
    """A search would pass one of its limits."""


@dataclass(frozen=True)
class Inputs:
    """Ground terms in groups. At most one of a group is so at a time.

    Attributes:
        numbers: Those that are tried in any argument.
        times: The steps that the rules compare the clock with.
        unsolved: The comparisons whose thresholds are not among the numbers, as text.
    """

    groups: Sequence[Sequence[Term]]
    agents: Sequence[Any]
    numbers: frozenset[float]
    times: Sequence[int]
    unsolved: Sequence[str]

    @property
    def terms(self) -> list[Term]:
        """All of them."""
        return [term for group in self.groups for term in group]

    def for_engine(self, apart_from: Collection[Term] = ()) -> list[Any]:
        """The groups that have none of some terms, as `search/inputs.pl` takes them."""
        return [
            [[compound(term), self.cost(term)] for term in group]
            for group in self.groups
            if not any(term in apart_from for term in group)
        ]

    def cost(self, term: Term) -> int:
        """All cost about the same. The rest prefers cases that read well."""
        named = [self.agents.index(each) for each in term.args if each in self.agents]
        is_reflexive = len(set(named)) < len(named)
        is_odd = any(isinstance(each, float) or each in (0, -1) for each in term.args)
        return 10_000 + 50 * is_reflexive + 20 * is_odd + sum(named) + sum(named[:1])


def inputs_for(
    parts: Sequence[Part], goals: Sequence[Any], names: Collection[str], agents: int, plain: bool
) -> Inputs:
    """What a search of one part may give, or of the same part of two rule sets.

    Args:
        goals: Terms of the question, whose constants are tried too.
        names: The names in them.
        plain: Whether to try only whole numbers above 0.

    Raises:
        TooLarge: There are more terms than the limit.
    """
    declared = {k: d for part in parts for k, d in part.norms.vocabulary.declarations.items()}
    values = Values([c for part in parts for c in part.clauses], declared.values(), goals)
    cast, spoken_of = values.agents(agents), {*names}.union(*(part.names for part in parts))
    given = [each for each in declared.values() if _is_given(each, parts)]
    chosen = [each for each in given if each.name in spoken_of]
    if "agent" in spoken_of:  # someone must be able to be there, and do nothing that matters
        others = (each for each in given if each not in chosen and each.types[:1] == ("agent",))
        chosen += sorted(others, key=lambda each: len(each.types))[:1]
    groups, numbers, count = list[list[Term]](), set[float](), 0
    for each in chosen:
        columns = [
            cast if kind == "agent" else values.of(each, place, plain)
            for place, kind in enumerate(each.types)
        ]
        for place, kind in enumerate(each.types):
            # Two formulas may agree at the one number past their last threshold.
            if len(parts) > 1 and kind == "number" and values.sizes_a_sanction(each, place):
                columns[place] = [*columns[place], 2 * ceil(max(columns[place], default=1)) + 1]
        if (count := count + prod(map(len, columns))) > MOST_INPUTS:
            raise TooLarge(f"there are more than {MOST_INPUTS:,} actions and facts to try")
        typed = zip(each.types, columns, strict=True)
        numbers.update(n for kind, column in typed if kind == "number" for n in column)
        groups += _groups(each, columns)
    groups += [[each] for each in dict.fromkeys(e for part in parts for e in _enactments(part))]
    unsolved = [
        f"{term_text(each.left)} with {term_text(each.right)}" for each in values.unsolved()
    ]
    return Inputs(groups, cast, frozenset(numbers), values.times(), unsolved)


def _is_given(declared: Declaration, parts: Sequence[Part]) -> bool:
    """What the rules themselves start, or derive in private, comes only from them."""
    key, yielding = (declared.name, len(declared.types)), ("starts", "counts_as")
    is_yielded = all(
        any(r.statement in yielding and signature(r.head) == key for r in part.norms.compiled.rules)
        for part in parts
        if key in part.norms.vocabulary.declarations
    )
    if declared.kind == "action":
        return not (declared.internal and is_yielded)
    return not is_yielded


def _groups(declared: Declaration, columns: Sequence[Sequence[Any]]) -> list[list[Term]]:
    """Given the other arguments, the last choice or number has one value at a time."""
    valued = [
        at for at, kind in enumerate(declared.types) if kind not in ("agent", "text", "thing")
    ]
    groups = defaultdict(list)
    for row in product(*columns):
        others = tuple(value for at, value in enumerate(row) if [at] != valued[-1:])
        groups[others].append(Term.of(declared.name, *row))
    return list(groups.values())


def _enactments(part: Part) -> Iterator[Term]:
    """A dormant norm that no rule enacts is there for a program to enact."""
    enacted = {rule.head[1] for rule in part.norms.compiled.rules if rule.head.name == "enact"}
    for clause in part.clauses:
        if clause.norm and Norm.of(clause).option("dormant") and not enacted & {None, clause.norm}:
            yield Term.of("enact", clause.norm)
