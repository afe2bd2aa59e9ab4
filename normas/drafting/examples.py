"""Write examples for a draft, and find the rules whose norms do not do what they say."""

from collections.abc import Iterator
from typing import NamedTuple

from normas.drafting.rules import WHO, Rule
from normas.drafting.writer import Writer
from normas.norms.rule_set import Norms
from normas.prolog.terms import Text, term_text

_AGENT = "ann"
_LISTED = ("violated", "excused", "conflict", "fulfilled", "lapsed")


class Case(NamedTuple):
    """What the schema says must come of some input, under one norm. A step of None is no clock."""

    name: str
    given: list[tuple[int | None, str]]
    norm: str
    kinds: tuple[str, ...]


def examples_of(rule: Rule, writer: Writer, norms: Norms) -> tuple[list[str], list[str]]:
    """The rule's examples, and its faults.

    The outcome under its own norm comes from the schema. Those under other norms, which an
    example must list too, are the engine's.
    """
    examples, faults = [], []
    for case in _cases(rule, writer):
        outcomes = _run(case, norms)
        kinds = {kind for _, kind, norm in outcomes if norm == case.norm}
        if bool(kinds) != bool(case.kinds) or not kinds <= set(case.kinds):
            found, meant = " and ".join(sorted(kinds)) or "nothing", (*case.kinds, "nothing")[0]
            faults.append(f'its example "{case.name}" gives {found}, and should give {meant}')
        given = ", ".join(_at(step, term) for step, term in case.given)
        expected = ", ".join(_at(t, f"{kind}({norm}, {_AGENT})") for t, kind, norm in outcomes)
        name = term_text(Text(f"{writer.id_of(rule)}: {case.name}"))
        examples.append(f"example({name},\n        [{given}],\n        [{expected}]).")
    return examples, faults


def _cases(rule: Rule, writer: Writer) -> Iterator[Case]:
    # Another norm may stand against this one, which `normas check` then warns of.
    breached = ("violated", "excused", "conflict")
    norm, term = writer.id_of(rule), writer.vocabulary.term
    occasion, done = _occasion(rule), term(rule.conduct, _AGENT, _amount(rule))

    def case(name: str, claims: list[str], acts: list[str], *kinds: str, of: str = norm) -> Case:
        terms = dict.fromkeys([*(term(claim, _AGENT) for claim in claims), *acts])
        return Case(name, [(None, each) for each in terms], of, kinds)

    if rule.modality == "forbidden":
        yield case("broken", occasion, [done], *breached)
        if rule.more_than is not None:
            yield case("at the limit", occasion, [term(rule.conduct, _AGENT, rule.more_than)])
        if occasion:
            yield case("a condition is not met", occasion[1:], [done])
    elif (steps := writer.steps(rule)) is not None:
        is_action = writer.vocabulary.is_action
        opened: list[tuple[int | None, str]] = [
            (1, term(c, _AGENT) if is_action(c) else f"start({term(c, _AGENT)})") for c in occasion
        ]
        if any(WHO in claim for claim in occasion):
            yield Case("just in time", [*opened, (1 + steps, done)], norm, ("fulfilled",))
            yield Case("too late", [*opened, (2 + steps, done)], norm, breached)
    elif rule.modality == "obliged":
        yield case("kept", occasion, [done], "fulfilled")
        if any(WHO in claim for claim in occasion):
            yield case("not kept", occasion, [], *breached)
    elif relaxed := writer.relaxed(rule):
        breach = [done, term(relaxed.conduct, _AGENT, _amount(relaxed))]
        claims = [*occasion, *_occasion(relaxed)]
        if rule.modality == "permitted" and not set(claims) & set(relaxed.exceptions):
            yield case("allowed", claims, breach, "excused", of=writer.id_of(relaxed))
    if rule.is_breachable:
        for number, exception in enumerate(rule.exceptions, 1):
            acts = [done] if rule.modality == "forbidden" else []
            yield case(f"exception {number}", [*occasion, exception], acts)


def _occasion(rule: Rule) -> list[str]:
    return [*filter(None, [rule.trigger]), *rule.conditions]


def _amount(rule: Rule) -> float | None:
    return rule.at_least if rule.more_than is None else max(rule.more_than + 1, rule.at_least or 0)


def _run(case: Case, norms: Norms) -> list[tuple[int | None, str, str]]:
    steps = sorted({step for step, _ in case.given if step is not None})
    found: list[tuple[int | None, str, str]] = []
    if steps:
        with norms.monitor() as monitor:
            for step in steps:
                outcomes = monitor.step([term for at, term in case.given if at == step], at=step)
                found += [(each.step, each.kind, each.norm) for each in outcomes]
    else:
        verdicts = norms.judge([term for _, term in case.given]).verdicts
        found += [(None, each.kind, each.norm) for each in verdicts]
    return [outcome for outcome in dict.fromkeys(found) if outcome[1] in _LISTED]


def _at(step: int | None, term: str) -> str:
    return term if step is None else f"{step}: {term}"
