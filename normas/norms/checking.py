"""A rule set's warnings, and the results of its examples."""

import re
from collections.abc import Container
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from normas.errors import Problem, suggestion
from normas.norms.engine.rules import CompiledRules
from normas.norms.engine.source import padded_numbers
from normas.norms.sources import closure
from normas.prolog.terms import Term, term_text

_STATEMENTS = ("action", "fact", "norm", "overrides", "counts_as", "starts", "stops", "example")


@dataclass(frozen=True)
class ExampleResult:
    """What came of one example of a rule file.

    Attributes:
        name: The example's own.
        file: The rule file's name.
        line: The line on which the example starts.
        faults: The outcomes that were missing or extra.
    """

    name: str
    file: str
    line: int
    faults: tuple[str, ...]

    @property
    def passed(self) -> bool:
        """Whether the example gave what it expects."""
        return not self.faults


def run_examples(compiled: CompiledRules) -> list[ExampleResult]:
    """Run each file's examples against that file and what it includes."""
    results = []
    for index in compiled.files_with_examples:
        sources = closure(compiled.sources, index)
        own = compiled if sources == compiled.sources else CompiledRules(sources)
        for _, place, name, faults in own.example_results():
            described = tuple(_fault(own, fault) for fault in faults)
            results.append(ExampleResult(name, *own.place(place), described))
    return results


def _fault(compiled: CompiledRules, fault: Term) -> str:
    if fault.name == "error":
        return str(compiled.error(fault[1]))
    kind, step, item = fault
    return f"{kind} {'' if step == 'any' else f'{step}: '}{term_text(item)}"


def find_warnings(compiled: CompiledRules) -> list[Problem]:
    """What loads, but is probably not what the author meant."""
    if not compiled.norms and not compiled.vocabulary.declarations:
        return [Problem(compiled.sources[-1].name, 1, "the file has no declarations and no norms")]
    problems = [_warning(compiled, found) for found in compiled.warnings()]
    for source in compiled.sources:
        for line, word in padded_numbers(source.text):
            message = f"{word} is read as the number {int(word)}; if it is an id, write '{word}'"
            problems.append(Problem(source.name, line, message))
    problems += twin_warnings(compiled, compiled.norms)
    return sorted(filter(None, problems), key=lambda problem: (problem.file, problem.line))


def twin_warnings(compiled: CompiledRules, norms: Container[str]) -> list[Problem]:
    """For each of some norms whose action has the sentence of another: only one is reported."""
    actions: dict[tuple[str, ...], list[str]] = {}
    declarations = compiled.vocabulary.declarations
    words = {key: _words_of(each.template) for key, each in declarations.items()}
    for key, each in declarations.items():
        if each.kind == "action" and not each.internal:
            actions.setdefault(words[key], []).append(each.name)
    problems = []
    for norm in compiled.norms.values():
        own = norm.content[0], len(norm.content) - 1
        twins = actions.get(words.get(own, ()), [])
        if norm.id in norms and own[0] in twins[1:]:
            message = (
                f"{norm.id} is about {own[0]}, which has the same sentence as {twins[0]}, so an "
                f"act that is reported as {twins[0]} does not count; use one action for both"
            )
            problems.append(Problem(norm.file, norm.line, message))
    return problems


def _words_of(sentence: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+|\{\}", re.sub(r"\{\w+\}", "{}", sentence).casefold()))


def _warning(compiled: CompiledRules, found: Term) -> Problem | None:
    match found:
        case ("unused", name, place):
            near = get_close_matches(name, _STATEMENTS, n=1, cutoff=0.75)
            message = f"{name} is a helper that no rule uses; did you mean {''.join(near)}?"
            return Problem(*compiled.place(place), message) if near else None
        case ("singleton", place, name, others):
            hint = suggestion(name, others) or f"; write _ or _{name} if any value will do"
            message = f"the variable {name} stands only once in this rule{hint}"
            return Problem(*compiled.place(place), message)
        case ("unbound_test", place, name, test):
            message = f"{test} tests {name}, but nothing before it can have given {name} a value"
            return Problem(*compiled.place(place), message)
        case ("never_stopped", place, fact, others):
            message = (
                f"this starts {term_text(fact)}, but no rule stops "
                f"{' or '.join(map(term_text, others))}, so two values of a one_of can hold "
                "at once; add a stops rule for the same event"
            )
            return Problem(*compiled.place(place), message)
        case ("clash", first, second, content, situation, certainty, winner):
            norm = max(first, second, key=list(compiled.norms).index)
            message = _clash(first, second, content, situation, certainty, winner)
        case ("identity", norm, what):
            source = "now" if what == "now" else "an aggregate"
            message = (
                f"{norm} has {source} in its duty's identity, so each new value opens another "
                "duty; to only test the value, wrap the goals in \\+ \\+ (...)"
            )
        case ("rescan", norm):
            message = f"{norm} reads now, which forces a rescan on every step, empty ones too"
        case _:
            _, norm, term = found
            message = f"nothing in {norm} binds a variable of {term_text(term)}"
    return Problem(compiled.norms[norm].file, compiled.norms[norm].line, message)


def _clash(
    first: str, second: str, content: Term, situation: list[Any], certainty: str, winner: str | None
) -> str:
    stages = ", ".join(map(term_text, situation)).replace("later,", "and later")
    when = f"given {stages.removesuffix(', later')}" if situation else "with no facts at all"
    proviso = "" if certainty == "confirmed" else ", if their counts and times are met"
    if winner:
        loser = second if winner == first else first
        advice = f"{winner} is more specific, so you may want: overrides({winner}, {loser})."
    else:
        advice = "Give one a higher rank, or say which has priority."
    return (
        f"{first} and {second} conflict, and neither outranks the other: "
        f"both apply to {content} {when}{proviso}. {advice}"
    )
