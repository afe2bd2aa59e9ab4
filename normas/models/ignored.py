"""Warn of each clause of a rule file that a model cannot act on."""

from collections.abc import Iterable, Iterator

from normas.errors import warn
from normas.norms.outline import ECHOES, Rule, Signature, signature
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import ON_RECORD


def warn_of_ignored(
    norms: Norms,
    model: str,
    given: Iterable[Signature],
    *,
    timeline: bool = False,
    sanctions: bool = True,
) -> None:
    """Give a warning, with its file and line, for each clause that has a part with no effect.

    Args:
        norms: The model's rules.
        model: Its name.
        given: The name and arity of each action and fact that it tells the rules of.
        timeline: Whether it keeps one. If not, it judges each situation by itself.
        sanctions: Whether it uses them. No model that calls this pays rewards.
    """
    possible = possible_terms(norms.compiled.rules, given, timeline)
    never = {*norms.vocabulary.declarations, ("enact", 1), ("repeal", 1)} - possible
    for rule in norms.compiled.rules:
        if rule.head.name == norms.vocabulary.conviction:  # the engine's own, as is the next
            continue
        if rule.head.name == ON_RECORD:
            if rule.head[3] == 1 and sanctions and not timeline:
                warn(f"{rule.file}:{rule.line}: {model} has no past, so a ladder stays on rung 1")
            continue
        if whole := _why_all_is_ignored(rule, never, timeline):
            clause = f"the norm {rule.id}" if rule.id else f"this {rule.statement} rule"
            warn(f"{rule.file}:{rule.line}: {model} ignores {clause}, since {whole}")
        elif parts := list(_ignored_parts(rule, never, timeline, sanctions)):
            clause = rule.id or f"this {rule.statement} rule"
            warn(f"{rule.file}:{rule.line}: in {clause}, {model} ignores {' and '.join(parts)}")


def possible_terms(rules: list[Rule], given: Iterable[Signature], timeline: bool) -> set[Signature]:
    """What is given, and what the rules can derive from it."""
    deriving = ("counts_as", "starts") if timeline else ("counts_as",)
    links = [
        (signature(rule.trigger), signature(rule.head))
        for rule in rules
        if rule.trigger and rule.statement in deriving
    ]
    possible = {*given, *ECHOES}
    while derived := {effect for cause, effect in links if cause in possible} - possible:
        possible |= derived
    return possible


def _why_all_is_ignored(rule: Rule, never: set[Signature], timeline: bool) -> str | None:
    if rule.statement in ("starts", "stops") and not timeline:
        return "it judges each situation by itself, with no past"
    needed = rule.head if rule.statement in ("forbidden", "permitted") else rule.trigger
    if needed and signature(needed) in never:
        return f"{needed.name} never occurs in it"
    return None


def _ignored_parts(
    rule: Rule, never: set[Signature], timeline: bool, sanctions: bool
) -> Iterator[str]:
    if rule.rewards:
        yield "the reward (it pays none)"
    if rule.sanctions and not sanctions:
        yield "the sanction (only the violation counts)"
    if rule.lasts and not timeline:
        yield "the deadline (a duty is due at once)"
    if ("now", 1) in rule.mentions and not timeline:
        yield "the time (it is always 0)"
    for name, _ in sorted(rule.mentions & never):
        yield f"{name} (it never occurs)"
