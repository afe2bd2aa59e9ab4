"""Search situations with the engine's decision diagrams, and confirm each case by judging it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from normas.norms.clauses import subterms
from normas.norms.outcome import Outcome
from normas.norms.outline import ECHOES
from normas.norms.state import as_compound
from normas.verification.cases import Case
from normas.verification.inputs import Inputs, TooLarge
from normas.verification.questions import Answer, Key, Question

# The diagrams of more norms than these on one action grow large, so a few are tried first.
FEW_NORMS = 8
_ENTANGLED = "the conditions are too entangled to settle every situation"


def search_situations(answer: Answer, inputs: Inputs) -> None:
    """Give an answer the smallest situation for each key that has one."""
    question, compiled = answer.question, answer.question.parts[0].norms.compiled
    switches = [term for term in inputs.terms if term.name == "enact"]
    groups = inputs.for_engine(apart_from={*question.alternatives, *switches})
    left = list(question.wanted)
    if len(compiled.norms) > FEW_NORMS and not compiled.mentioned & ECHOES:
        left = [key for key in sorted(left) if not _settled_by_cores(answer, groups, key)]
    if not left:
        return
    for key, case in _cases(question, groups, replace(question, wanted=left).for_engine()).items():
        if case and key in question.shown_by(question.see(case)):
            answer.cases[key] = case
        else:
            answer.gap = _ENTANGLED


def _cases(question: Question, groups: list[Any], asked: Any) -> dict[Key, Case | None]:
    """A key has None if the engine could not tell."""
    first, *others = (part.norms.compiled for part in question.parts)
    found = first.smallest_situations(others, groups, asked)
    if found is None:
        raise TooLarge(_ENTANGLED)
    return {
        tuple(key): None if terms == "unsure" else Case.situation(list(map(as_compound, terms)))
        for key, terms in found
    }


def _settled_by_cores(answer: Answer, groups: list[Any], key: Key) -> bool:
    """Search under a few norms, and add any others that turn out to spoil the case."""
    question, is_settled = answer.question, answer.question.stops_at_cores
    asked = replace(question, wanted=[key]).for_engine()
    for core in question.cores(key):
        while key in (found := _cases(question, groups, {"t": ["among", sorted(core), asked]})):
            seen = question.see(case) if (case := found[key]) else None
            if seen and key in question.shown_by(seen):
                answer.cases[key] = seen.case
                return True
            involved = _named_in(seen.runs[0]) if seen else set()
            if involved <= core:
                is_settled = False
                break
            core |= involved
        else:
            if core == set(key):  # with nothing to oppose it, and still no case
                return True
    return is_settled


def _named_in(outcomes: Iterable[Outcome]) -> set[str]:
    """The norms of some outcomes, with all that oppose them and all that override those."""
    named = set()
    for outcome in (each for each in outcomes if each.kind != "complied"):
        batch = outcome.batch
        reasons = batch.found[outcome.index] if batch.found else []
        named |= {outcome.norm, *(r for r in subterms(reasons) if isinstance(r, str))}
        named &= batch.narrator.compiled.norms.keys()
    return named
