"""What a change of the norms would do, as a constitution is told it, and two changes made one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Any

from normas.norms.clauses import Clause, Number, clauses_of, subterms
from normas.norms.engine.text import value_of
from normas.norms.helpers import goals_in, helpers_of
from normas.norms.norm import Norm
from normas.norms.numbers import named_numbers
from normas.norms.outline import signature
from normas.norms.revision import Revision
from normas.norms.rule_set import Norms
from normas.norms.writing import norms_in
from normas.prolog.terms import Term, Variable

_AMOUNTS = ("sanction", "reward", "within", "rank")
_MOST_VALUES = 1_000


def motion_facts(number: int, before: Norms, revision: Revision) -> list[tuple[Any, ...]]:
    """The `motion`, `figure` and `opposes` facts.

    A change of a helper is an amendment of each norm that uses it, too.
    """
    clauses = clauses_of(revision.norms.compiled.sources)
    old, new = norms_in(before.compiled.sources), norms_in(revision.norms.compiled.sources)
    changed = {change.norm: change.kind for change in revision.made}
    for name in revision.norms.ids:
        if name in old and _helpers(old[name]) != _helpers(new[name]):
            changed.setdefault(name, "amend")
    facts: list[tuple[Any, ...]] = []
    for name, kind in changed.items():
        facts.append(("motion", number, kind, name))
        if kind == "repeal":
            continue
        if name not in new:
            own = [(name, c.term) for c in clauses if c.helper and c.helper[0] == name]
            facts += [("figure", number, *each) for each in _under_both_names(named_numbers(own))]
            continue
        norm = new[name]
        facts += [("figure", number, *each) for each in _figures(norm, clauses)]
        opposed = revision.norms.compiled.opposing(norm.kind, signature(norm.content))
        facts += [("opposes", number, other) for other in opposed if other in revision.norms.ids]
    known = {clause.term for clause in clauses_of(before.compiled.sources) if _is_priority(clause)}
    added = (clause.term for clause in clauses if _is_priority(clause) and clause.term not in known)
    return list(dict.fromkeys([*facts, *(("opposes", number, term[2]) for term in added)]))


def _is_priority(clause: Clause) -> bool:
    return clause.term.name == "overrides"


def _helpers(norm: Norm) -> list[str]:
    return [repr(term) for term in norm.support if term.name not in ("action", "fact", "overrides")]


def _under_both_names(numbers: dict[str, Number]) -> Iterator[tuple[str, Number]]:
    """`sanction.2` is a `sanction` too."""
    for name, value in numbers.items():
        yield name, value
        yield name.partition(".")[0], value


def _figures(norm: Norm, clauses: Sequence[Clause]) -> Iterator[tuple[str, Number]]:
    """Its numbers as they are written, those of its helpers, and the amounts that follow."""
    yield from _under_both_names(norm.numbers)
    for option in _with_rungs_as_sanctions(norm.options):
        alone = Term.of("norm", norm.id, norm.content, [option])
        called = helpers_of([alone], clauses)
        for part in subterms([clause.term for clause in clauses if clause.helper in called]):
            if isinstance(part, Number):
                yield option.name, part
        if option.name in _AMOUNTS:
            amounts = _Amounts(clauses).of(option[1], norm.term)
            yield from ((option.name, amount) for amount in amounts)


def _with_rungs_as_sanctions(options: Sequence[Term]) -> Iterator[Term]:
    for option in options:
        if option.name == "ladder":
            yield from (Term.of("sanction", rung) for rung in option[1])
        else:
            yield option


class _Amounts:
    """Finds the numbers that a term can come to, where the rules alone decide that."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._clauses = clauses
        self._following: set[tuple[int, Variable]] = set()

    def of(self, value: Any, clause: Term) -> list[Number]:
        """Those of a term in a clause. If it is no sum that can be worked out, of its parts."""
        if isinstance(value, Number):
            return [value]
        if isinstance(value, Variable):
            return self._of_variable(value, clause)
        if not isinstance(value, Term | list):
            return []
        parts = [self.of(part, clause) for part in (value if type(value) is list else value[1:])]
        if isinstance(value, Term) and parts:
            rows = islice(product(*parts), _MOST_VALUES)
            results = [value_of(Term.of(value.name, *row)) for row in rows]
            if found := [result for result in results if result is not None]:
                return list(dict.fromkeys(found))
        return [number for numbers in parts for number in numbers]

    def _of_variable(self, variable: Variable, clause: Term) -> list[Number]:
        if (key := (id(clause), variable)) in self._following:
            return []
        self._following.add(key)
        found = []
        for goal in goals_in(clause):
            for place in (at for at, part in enumerate(goal) if at and part == variable):
                defining = [each.term for each in self._clauses if each.helper == signature(goal)]
                for term in defining:
                    head = term[1] if term.name == ":-" else term
                    found += self.of(head[place], term)
                if not defining and goal.name in ("is", "=", "member", "between", "nth0", "nth1"):
                    found += self.of([part for part in goal.args if part != variable], clause)
        self._following.remove(key)
        return list(dict.fromkeys(found))


def merged(base: Norm, current: Norm, proposal: Norm) -> Norm | None:
    """A norm with two amendments of `base`, or None if they change the same thing differently."""
    if len({(each.kind, repr(each.content)) for each in (base, current, proposal)}) > 1:
        return _either(base, current, proposal)  # type: ignore[no-any-return]
    options: list[Term] = []
    for name in dict.fromkeys(each.name for each in (*current.options, *proposal.options)):
        versions = (
            [o for o in each.options if o.name == name] for each in (base, current, proposal)
        )
        if (both := _both(*versions)) is None:
            return None
        options += both
    return replace(proposal, options=options)


def _either(base: Any, current: Any, proposal: Any) -> Any:
    if proposal in (base, current):
        return current
    return proposal if current == base else None


def _both(base: Any, current: Any, proposal: Any) -> Any:
    """Terms of one shape are merged part by part."""
    found = _either(base, current, proposal)
    versions = base, current, proposal
    if found is not None or not all(isinstance(each, Term | list) for each in versions):
        return found
    if len({(type(each), len(each)) for each in versions}) > 1:
        return None
    parts = list(map(_both, *versions))
    return None if any(part is None for part in parts) else type(base)(parts)
