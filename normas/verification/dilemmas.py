"""The choices in which an agent may have no lawful alternative: a user's, and those of duties."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from normas.errors import NormasError
from normas.norms.clauses import read_goal
from normas.norms.rule_set import Norms
from normas.norms.state import as_compound
from normas.prolog.terms import Term, Variable
from normas.verification.inputs import TooLarge
from normas.verification.parts import Parts
from normas.verification.questions import Dilemma
from normas.verification.search import Search

_MOST_ALTERNATIVES = 100


def read_choice(norms: Norms, text: str) -> list[Term]:
    """The alternatives in a text such as `go(A) ; wait(A)`."""
    rest, alternatives = read_goal(text, "--choice"), []
    while isinstance(rest, Term) and rest.name == ";" and len(rest.args) == 2:
        alternatives.append(rest[1])
        rest = rest[2]
    alternatives.append(rest)
    try:
        for each in map(as_compound, alternatives):
            if not isinstance(each, Term) or each.name == ",":
                raise NormasError("write actions with semicolons between, as in go(A) ; wait(A)")
            norms.vocabulary.resolve(each.name, len(each.args))
            if not each.args or not norms.vocabulary.find(each):
                raise NormasError(f"{each} is not a declared action or fact with an agent")
        if len({str(each[1]) for each in alternatives}) > 1:
            raise NormasError("each alternative must have the same agent as its first argument")
    except NormasError as cause:
        raise NormasError(f"in the choice {text:.80}: {cause}") from None
    return alternatives


def of_choice(parts: Parts, search: Search, patterns: Sequence[Term]) -> Iterator[Dilemma]:
    """A question for each way to fill the variables that the alternatives share."""
    contents = _counted_as(parts.norms, {each.name for each in patterns})
    norms = [n.id for n in parts.norms.compiled.norms.values() if n.content.name in contents]
    question = Dilemma([parts.around(norms, patterns)], terms=patterns)
    inputs = search.inputs(question)
    first, *others = patterns
    variables = [each for each in first.args if isinstance(each, Variable)]
    shared = [each for each in variables if others and all(each in p.args for p in others)]
    ways: dict[Any, list[Term]] = defaultdict(list)
    for pattern in patterns:
        matches = [(t, b) for t in inputs.terms if (b := _matched(pattern, t)) is not None]
        if not matches:
            raise NormasError(f"{pattern} is not for an agent to choose: only the rules yield it")
        for term, bound in matches:
            ways[term[1], *(bound[each] for each in shared)].append(term)
    yield from _for_each_agent(question, list(ways.values()))


def of_duty(parts: Parts, search: Search, duty: str) -> Iterator[Dilemma]:
    """The questions for one obligation, if any act that can meet it can also be forbidden."""
    norms = parts.norms
    content = norms.compiled.norms[duty].content.name
    acts = {each.name for each in norms.vocabulary.declarations.values()}
    sources = {name for name in acts if content in _counted_as(norms, {name})}
    reached = _counted_as(norms, sources)
    bans = [
        each.id
        for each in norms.compiled.norms.values()
        if each.modality == "forbidden" and each.content.name in reached
    ]
    if bans and not _always_opposed(norms, duty, reached):
        question = Dilemma([parts.around([duty, *bans])], duty=duty)
        by_agent = defaultdict(list)
        inputs = search.inputs(question)
        for term in inputs.terms:
            if term.name in sources and term.args and term[1] in inputs.agents:
                by_agent[term[1]].append(term)
        yield from _for_each_agent(question, list(by_agent.values()))


def _always_opposed(norms: Norms, duty: str, reached: set[str]) -> bool:
    """A duty with nothing left open is opposed by any ban on its content, which is no dilemma."""
    content = norms.compiled.norms[duty].content
    return reached == {content.name} and len(content.args) == 1


def _for_each_agent(question: Dilemma, choices: Sequence[Sequence[Term]]) -> Iterator[Dilemma]:
    """Where names make no difference, one agent stands for all."""
    is_anonymous = question.parts[0].norms.compiled.locality.is_anonymous
    for alternatives in choices:
        if len(alternatives) > _MOST_ALTERNATIVES:
            raise TooLarge(f"a choice has more than {_MOST_ALTERNATIVES} alternatives")
        if not is_anonymous or alternatives[0][1] == choices[0][0][1]:
            yield replace(question, alternatives=alternatives)


def _counted_as(norms: Norms, names: set[str]) -> set[str]:
    """Some actions, and all that they can count as."""
    links = [rule for rule in norms.compiled.rules if rule.statement == "counts_as"]
    more = {rule.head.name for rule in links if rule.trigger and rule.trigger.name in names}
    return names if more <= names else _counted_as(norms, names | more)


def _matched(pattern: Term, term: Term) -> dict[Variable, Any] | None:
    if pattern.name != term.name or len(pattern) != len(term):
        return None
    bound: dict[Variable, Any] = {}
    for wanted, value in zip(pattern.args, term.args, strict=True):
        if (bound.setdefault(wanted, value) if isinstance(wanted, Variable) else wanted) != value:
            return None
    return bound
