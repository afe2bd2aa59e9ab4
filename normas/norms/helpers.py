"""Which helpers a clause calls, and the clause with other names for some of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from normas.norms.clauses import Clause
from normas.norms.outline import Signature
from normas.prolog.terms import Term

_CONTROL = {",", ";", "|", "->", "*->", "\\+", "not", "call", "once", "ignore", "forall"}
_CONDITIONS = {"if", "unless", "by", "such_that"}
# For each predicate that takes a closure: how many of its arguments the closure does not get.
_WALKS = {"maplist": 1, "foldl": 1, "include": 2, "exclude": 2}

# It gets a goal, and the number of further arguments that it is called with.
_Visit = Callable[[Term, int], Term]


def goals_in(term: Term) -> list[Term]:
    """The goals of a clause's conditions or body, without the control around them."""
    found: list[Term] = []

    def note(goal: Term, further: int) -> Term:
        found.append(Term((*goal, *[None] * further)))
        return goal

    _in_clause(term, note)
    return found


def helpers_of(terms: Iterable[Term], clauses: Sequence[Clause]) -> set[Signature]:
    """The helpers that some clauses call, directly or through one another."""
    defined: dict[Signature | None, list[Term]] = {}
    for clause in clauses:
        defined.setdefault(clause.helper, []).append(clause.term)
    found: set[Signature] = set()
    waiting = list(terms)
    while waiting:
        for goal in goals_in(waiting.pop()):
            if (key := (goal.name, len(goal.args))) in defined and key not in found:
                found.add(key)
                waiting += defined[key]
    return found


def with_helpers_renamed(clause: Clause, names: Mapping[Signature, str]) -> Term:
    """A clause that calls, or defines, helpers of other names."""

    def renamed(goal: Term, further: int) -> Term:
        return Term((names.get((goal.name, len(goal.args) + further), goal.name), *goal.args))

    term = _in_clause(clause.term, renamed)
    if clause.helper is None:
        return term
    if term.name == ":-":
        return Term((":-", _in_goal(term[1], renamed), term[2]))
    return renamed(term, 0)


def _in_clause(term: Term, visit: _Visit) -> Term:
    match term:
        case (":-", head, body):
            return Term((":-", head, _in_goal(body, visit)))
        case ("norm" | "starts" | "stops" | "counts_as" as name, first, second, list(options)):
            return Term((name, first, second, [_in_option(each, visit) for each in options]))
    return term


def _in_option(option: Any, visit: _Visit) -> Any:
    if isinstance(option, Term) and option.name in _CONDITIONS and len(option) == 2:
        return Term((option.name, _in_goal(option[1], visit)))
    return option


def _in_goal(goal: Any, visit: _Visit, further: int = 0) -> Any:
    match goal:
        case str():
            return visit(Term.of(goal), further).name
        case Term((name, *parts)) if name in _CONTROL:
            return Term((name, *(_in_goal(part, visit) for part in parts)))
        case Term(("findall" | "aggregate_all" as name, template, inner, result)):
            return Term((name, template, _in_goal(inner, visit), result))
        case Term((name, closure, *lists)) if name in _WALKS and lists:
            return Term((name, _in_goal(closure, visit, len(goal.args) - _WALKS[name]), *lists))
        case Term():
            return visit(goal, further)
    return goal
