"""Look for cases on which two rule sets disagree."""

import os
from collections import defaultdict
from collections.abc import Iterable

from normas.errors import NormasError
from normas.norms.rule_set import Norms, as_norms
from normas.verification.cases import Case
from normas.verification.parts import Part, Parts, in_its_own_steps
from normas.verification.questions import Differences, Key, Observed, comparable
from normas.verification.report import Finding, Verification
from normas.verification.search import AGENTS, DEPTH, LIMIT, Search


def diff(
    old: Norms | str | os.PathLike[str],
    new: Norms | str | os.PathLike[str],
    *,
    agents: int = AGENTS,
    depth: int = DEPTH,
    limit: int = LIMIT,
) -> Verification:
    """Search for situations and timelines in which two rule sets have other outcomes or sanctions.

    Args:
        old: A rule set, a library name or a path.
        new: Another.
        agents: How many to try, beside any that the rules name.
        depth: The most steps with input in a timeline. With 0, only situations are searched.
        limit: The most steps to try, over all timelines.

    Returns:
        A finding for each norm whose outcomes differ, and what was searched.

    Raises:
        NormasError: Either is refused, or one declares as a fact what is an action in the other.

    Examples:
        >>> import normas
        >>> loans = normas.load("loans")
        >>> shorter = loans.with_numbers({"return_in_time.within": 7})
        >>> print(normas.diff(loans, shorter).findings[0].example)
        example("differs: return_in_time, in the new rules",
                [0: borrow(ann), 7: tick],
                [7: violated(return_in_time,ann), 7: sanction(ann,fine(5))]).
    """
    old, new, search = as_norms(old), as_norms(new), Search(agents, depth, limit)
    old, new = in_its_own_steps(old, new), in_its_own_steps(new, old)
    for key, declared in old.vocabulary.declarations.items():
        if new.vocabulary.declarations.get(key, declared).kind != declared.kind:
            raise NormasError(
                f"{declared.name} is an action in one of {old.name} and {new.name}, and a fact in "
                "the other, so no case can be given to both"
            )
    before, after = Parts(old), Parts(new)
    changed: dict[tuple[Part, Part], list[Key]] = defaultdict(list)
    for norm in dict.fromkeys([*old.compiled.breachable, *new.compiled.breachable]):
        pair = before.around([norm]), after.around([norm])
        if pair[0].meaning != pair[1].meaning:
            changed[pair].append((norm,))
    answers = search.answers([Differences(pair, wanted) for pair, wanted in changed.items()])
    found = [(key, case) for answer in answers for key, case in answer.cases.items()]
    findings = [_finding(old, new, norm, case) for (norm,), case in found]
    return Verification.of(findings, search, answers)


def _finding(old: Norms, new: Norms, norm: str, case: Case) -> Finding:
    """The first example passes under its own rules and, if any can, fails under the others."""
    was, now = (
        {each for each in comparable(case.run(norms)[0]) if each.norm == norm}
        for norms in (old, new)
    )
    examples = [
        case.example(norms, f"differs: {norm}, in the {which} rules")
        for which, norms in (("new", new), ("old", old))
    ]
    if now < was and all(each.term for each in was - now):
        examples.reverse()
    last_was, last_now = ([each for each in seen if each.step == case.last] for seen in (was, now))
    message = f"{norm} gave {_worded(last_was)}, and now gives {_worded(last_now)}."
    return Finding("differs", (norm,), message, tuple(examples))


def _worded(observed: Iterable[Observed]) -> str:
    terms: dict[str, list[str]] = defaultdict(list)
    for each in sorted(observed, key=str):
        terms[f"{each.kind} for {each.agent}"] += [each.term] if each.term else []
    outcomes = [f"{what} with {', '.join(own)}" if own else what for what, own in terms.items()]
    return " and ".join(outcomes) or "no outcome"
