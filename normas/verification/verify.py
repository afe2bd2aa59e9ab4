"""Look for dilemmas, conflicts, forbidden states and idle norms in a rule set."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from normas.errors import NormasError
from normas.norms.clauses import read_goal
from normas.norms.rule_set import Norms, as_norms
from normas.norms.vocabulary import as_list
from normas.verification.cases import Case
from normas.verification.dilemmas import of_choice, of_duty, read_choice
from normas.verification.inputs import TooLarge
from normas.verification.parts import Part, Parts, in_its_own_steps
from normas.verification.questions import (
    Answer,
    Broken,
    Conflicts,
    Dilemma,
    Excuses,
    Key,
    Matters,
    Question,
    Reachable,
)
from normas.verification.report import Finding, Verification
from normas.verification.search import AGENTS, DEPTH, LIMIT, Search

_MOST_EXAMPLES = 6


def verify(
    norms: Norms | str | os.PathLike[str],
    *,
    choices: Sequence[str] = (),
    never: Sequence[str] = (),
    agents: int = AGENTS,
    depth: int = DEPTH,
    limit: int = LIMIT,
) -> Verification:
    """Search a rule set's situations and timelines for faults in its design.

    Args:
        norms: A rule set, a library name or a path.
        choices: Alternatives of which an agent must take one, each as in `"go(A) ; wait(A)"`.
        never: Conditions that should hold in no state.
        agents: How many to try, beside any that the rules name.
        depth: The most steps with input in a timeline. With 0, only situations are searched.
        limit: The most steps to try, over all timelines.

    Returns:
        The `findings`, each with a smallest case as an `example`, and what was searched.

    Raises:
        NormasError: The rules, a choice or a condition is refused.

    Examples:
        >>> import normas
        >>> junction = normas.Norms.from_text('''
        ...     action(go(Who), "{Who} went."). action(wait(Who), "{Who} waited.").
        ...     fact(red, "The light is red."). fact(siren, "A siren sounds.").
        ...     norm(stop_at_red, forbidden(go(_)), [if(red)]).
        ...     norm(make_way, forbidden(wait(_)), [if(siren)]).''')
        >>> (finding,) = normas.verify(junction, choices=["go(A) ; wait(A)"]).findings
        >>> finding.kind, finding.norms
        ('dilemma', ('make_way', 'stop_at_red'))
    """
    norms, search = in_its_own_steps(as_norms(norms)), Search(agents, depth, limit)
    parts, gaps = Parts(norms), []
    questions: list[Question] = [_reachable(parts, goal) for goal in as_list(never)]
    patterns = [read_choice(norms, text) for text in as_list(choices)]
    duties = [each for each in norms.ids if norms.compiled.norms[each].modality == "obliged"]
    dilemmas = [of_choice(parts, search, each) for each in patterns]
    for some in [*dilemmas, *(of_duty(parts, search, duty) for duty in duties)]:
        try:
            questions += some
        except TooLarge as cause:
            gaps.append(f"dilemmas: {cause}")
    lenient = (each for each in norms.ids if each not in norms.compiled.breachable)
    powerless = [each for each in lenient if not norms.compiled.not_outranking(each)]
    answers = search.answers([*questions, *_conflicts(parts), *_uses(parts, search, powerless)])
    answers += [Answer(Matters([parts.around([each])], [(each,)])) for each in powerless]
    findings = [each for answer in answers for each in _findings(norms, search, answer)]
    distinct = {(f.kind, f.norms or f.message): f for f in reversed(findings)}
    return Verification.of([*reversed(distinct.values())], search, answers, *gaps)


def _reachable(parts: Parts, goal: str) -> Reachable:
    term = read_goal(goal, "--never")
    try:
        parts.norms.judge(show=[goal])
    except NormasError as cause:
        raise NormasError(str(cause).replace("the goal to show", "the goal of never")) from None
    return Reachable([parts.around(terms=[term])], terms=[term], goal=goal.strip().rstrip("."))


def _conflicts(parts: Parts) -> Iterator[Conflicts]:
    compiled, pairs = parts.norms.compiled, defaultdict(set)
    for pair in compiled.ties():
        pairs[parts.around(pair[:1])].add(tuple(sorted(pair)))
    return (Conflicts([part], wanted) for part, wanted in pairs.items())


def _by_part(parts: Parts, norms: Iterable[str]) -> dict[Part, list[Key]]:
    keys: dict[Part, list[Key]] = defaultdict(list)
    for norm in norms:
        keys[parts.around([norm])].append((norm,))
    return keys


def _uses(parts: Parts, search: Search, powerless: Sequence[str]) -> Iterator[Question]:
    """For each norm that may be idle, a question whose answer would show that it is not."""
    breachable = parts.norms.compiled.breachable
    yield from (Broken([part], keys) for part, keys in _by_part(parts, breachable).items())
    others = [each for each in parts.norms.ids if each not in (*breachable, *powerless)]
    for part, keys in _by_part(parts, others).items():
        for key in search.in_situations(Excuses([part], keys)).missing:
            yield Matters([part, part.without(*key)], [key])


def _findings(norms: Norms, search: Search, answer: Answer) -> Iterator[Finding]:
    question = answer.question
    if isinstance(question, Broken | Matters):
        if answer.went_deep or not answer.gap:
            yield from (_idle(norms, search, question, norm) for (norm,) in answer.missing)
        return
    for key, case in answer.cases.items():
        if isinstance(question, Dilemma):
            yield _dilemma(norms, question, case)
        elif question.goal:
            example = case.example(norms, f"never: {question.goal}", question.goal)
            involved = sorted({each.norm for each in case.run(question.parts[0].norms)[0]})
            yield Finding("never", tuple(involved), f"{question.goal} can hold.", (example,))
        else:
            message = "{} and {} both apply, and neither outranks the other.".format(*key)
            example = case.example(norms, f"conflict: {' and '.join(key)}")
            yield Finding("conflict", key, message, (example,))


def _dilemma(norms: Norms, question: Dilemma, case: Case) -> Finding:
    seen = question.see(case)
    involved, acts = question.norms_at_odds(seen), list(question.alternatives)
    if question.duty:
        idle, *runs = ([o for o in run if o.kind == "violated"] for run in seen.runs)
        acts = [act for act, run in zip(acts, runs, strict=True) if set(idle) - set(run)]
        message = f"{question.agent} cannot meet {question.duty} without a violation"
    else:
        names = " or ".join(dict.fromkeys(act.name for act in acts))
        message = f"whether {question.agent} chooses to {names}, it is a violation"
    examples = [case.adding(norms, act).example(norms, f"dilemma: {act}") for act in acts]
    idly = [case.example(norms, "dilemma: doing nothing")] if question.duty else []
    message += f" ({', '.join(involved)})."
    return Finding("dilemma", tuple(involved), message, (*examples[:_MOST_EXAMPLES], *idly))


def _idle(norms: Norms, search: Search, question: Question, norm: str) -> Finding:
    """Its case is the norm's content by itself, if that is something to give."""
    content = norms.compiled.norms[norm].content
    done = [term for term in search.inputs(question).terms if term.name == content.name]
    example = Case.situation(done[:1]).example(norms, f"idle: {norm}")
    if isinstance(question, Broken):
        message = f"nothing that was searched breaks {norm}."
    else:
        message = f"in all that was searched, removing {norm} changes no verdict."
    return Finding("idle", (norm,), message, (example,))
