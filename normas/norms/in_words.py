"""A norm in plain sentences, with all its terms. They come from its clause, and not its `text`."""

from dataclasses import dataclass
from typing import Any

from normas.norms.clauses import Number, substituted, subterms
from normas.norms.engine.rules import CompiledRules
from normas.norms.norm import Norm
from normas.norms.reasons import COMPARISONS, Narrator, conjuncts, inside
from normas.prolog.terms import Term, Variable, term_text

_OPENINGS = {
    "forbidden": "It is a violation if",
    "obliged": "It is required that",
    "permitted": "It is no violation if",
    "exempt": "It is not required that",
}
_DEEPEST_HELPER = 3


@dataclass(frozen=True)
class _Words:
    """Stands in a term for a variable, and is written as it is."""

    text: str

    def __str__(self) -> str:
        return self.text


def norm_in_words(norm: Norm, compiled: CompiledRules) -> str:
    """What a norm of these rules does. Its `support` gives the helpers that are spelled out."""
    values: dict[Variable, Any] = {}
    options = [
        Term.of(each.name, _spelled_out(each[1], norm, values, _DEEPEST_HELPER))
        if each.name in ("if", "unless", "by", "such_that")
        else each
        for each in norm.options
    ]
    content, *options = substituted([norm.content, *options], values)
    content, options = _with_bounds_in_place(content, options)
    narrator, names = Narrator(compiled), _names(norm, options, compiled)

    def clause(goal: Any, agent: str = "the person") -> str:
        own = {norm.agent: _Words(agent)} if isinstance(norm.agent, Variable) else {}
        return inside(narrator.sentence(substituted(goal, names | own)))

    def joined(goals: list[Any], word: str) -> str:
        is_compound = [len(goals) > 1 and _name(goal) in (",", ";") for goal in goals]
        parts = zip(map(clause, goals), is_compound, strict=True)
        return f" {word} ".join(f"({text})" if brackets else text for text, brackets in parts)

    def values_of(name: str) -> list[Any]:
        return [each[1] for each in options if each.name == name]

    if triggers := values_of("on"):
        text = f"After {clause(triggers[0], 'someone')}, it is required that {clause(content)}"
    else:
        who = "each person" if norm.kind == "obliged" else "someone"
        text = f"{_OPENINGS[norm.kind]} {clause(content, who)}"
    text += "".join(f" within {_duration(each)}" for each in values_of("within") if each != "inf")
    text += "".join(f" by the time that {clause(each)}" for each in values_of("by"))
    text += "".join(f", such that {clause(each)}" for each in values_of("such_that"))
    if conditions := [goal for each in values_of("if") for goal in _conjuncts(each)]:
        text += f", provided that {joined(conditions, 'and')}"
    if exceptions := values_of("unless"):
        text += f", unless {joined(exceptions, 'or')}"
    text += "."
    for name in ("sanction", "reward"):
        if own := values_of(name):
            text += f" The {name} is {' and '.join(map(term_text, own))}."
    for _, rungs, span in (each for each in options if each.name == "ladder"):
        since = "" if span == "inf" else f" within {_duration(span)}"
        text += f" For repeated offences{since}, the sanctions are "
        text += f"{', then '.join(map(term_text, rungs))}."
    return text


def _conjuncts(goal: Any) -> list[Any]:
    """Those that say something: everyone is an agent."""
    return [each for each in conjuncts(goal) if each != "true" and _name(each) != "agent"]


def _spelled_out(goal: Any, norm: Norm, values: dict[Variable, Any], depth: int) -> Any:
    """A helper gives way to its clauses' bodies, and one such as `quota(4)` to its value."""
    goal = Term.of(goal) if type(goal) is str and goal != "true" else goal
    if not isinstance(goal, Term):
        return goal
    if goal.name in (",", ";", "\\+"):
        return Term.of(goal.name, *(_spelled_out(g, norm, values, depth) for g in goal.args))
    clauses = [each.args if each.name == ":-" else (each, "true") for each in norm.support]
    clauses = [(Term.of(head) if type(head) is str else head, body) for head, body in clauses]
    own = [each for each in clauses if (each[0].name, len(each[0])) == (goal.name, len(goal))]
    if len(own) == 1 and own[0][1] == "true" and all(type(a) is Variable for a in goal.args):
        values.update(zip(goal.args, own[0][0].args, strict=True))
        return "true"
    is_general = all(type(each) is Variable for head, _ in own for each in head.args)
    if not (own and is_general and depth) or "->" in {_name(p) for p in subterms(own)}:
        return goal
    bodies = [substituted(body, dict(zip(head.args, goal.args, strict=True))) for head, body in own]
    either = bodies.pop()
    while bodies:
        either = Term.of(";", bodies.pop(), either)
    spelled = _spelled_out(either, norm, values, depth - 1)
    helpers = {head.name for head, _ in clauses}
    return goal if helpers.intersection(map(_name, subterms(spelled))) else spelled


def _name(part: Any) -> Any:
    return part[0] if isinstance(part, Term) else None


def _with_bounds_in_place(content: Term, options: list[Term]) -> tuple[Term, list[Term]]:
    """So that `borrow(A, N)` with `N > 3` reads "borrowed more than 3 books"."""
    for place, option in enumerate(options):
        for goal in _conjuncts(option[1]) if option.name in ("if", "such_that") else ():
            match goal:
                case (sign, Variable() as name, bound) if sign in COMPARISONS:
                    uses = list(subterms([content, *options])).count(name)
                    if isinstance(bound, Number) and uses == 2:
                        options[place] = _without(options[place], goal)
                        words = {name: _Words(f"{COMPARISONS[sign]} {bound}")}
                        content, *options = substituted([content, *options], words)
    return content, [each for each in options if each != ("such_that", "true")]


def _without(term: Any, goal: Term) -> Any:
    if term == goal:
        return "true"
    return Term(_without(part, goal) for part in term) if isinstance(term, Term) else term


def _names(norm: Norm, options: list[Term], compiled: CompiledRules) -> dict[Variable, Any]:
    """A variable that stands once is "someone" or "something". Another agent gets a letter."""
    parts = list(subterms([norm.content, *options]))
    variables = [part for part in parts if isinstance(part, Variable)]
    agents = [a for p in parts if isinstance(p, Term) for a in compiled.vocabulary.agents_in(p)]
    names: dict[Variable, Any] = {each: None for each in variables if variables.count(each) == 1}
    others = {each for each in variables if each in agents} - names.keys()
    names |= {each: _Words(f"person {each}") for each in others}
    # A thing that is called I or A would read as a word.
    return {each: _Words(f"<{each}>") for each in variables if each.name in "AI"} | names


def _duration(length: Any) -> str:
    unit, count = length if isinstance(length, Term) else ("steps", length)
    return f"{count} {unit.replace('_', ' ')[: -1 if count == 1 else None]}"
