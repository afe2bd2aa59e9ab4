"""A rule set's warnings, and the results of its examples."""

from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from normas.errors import Problem
from normas.norms.compiled import CompiledRules
from normas.norms.sources import closure
from normas.prolog.terms import Term, term_text

_STATEMENTS = ("action", "fact", "norm", "overrides", "counts_as", "starts", "stops", "example")


@dataclass(frozen=True)
class ExampleResult:
    """One example of a rule file. `faults` say what was missing or extra."""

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
        for _, place, name, faults in own.call("examples", own.handle, len(sources) - 1):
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
    problems = (_warning(compiled, found) for found in compiled.call("warnings", compiled.handle))
    return sorted(filter(None, problems), key=lambda problem: (problem.file, problem.line))


def _warning(compiled: CompiledRules, found: Term) -> Problem | None:
    match found:
        case ("unused", name, place):
            near = get_close_matches(name, _STATEMENTS, n=1, cutoff=0.75)
            message = f"{name} is a helper that no rule uses; did you mean {''.join(near)}?"
            return Problem(*compiled.place(place), message) if near else None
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
