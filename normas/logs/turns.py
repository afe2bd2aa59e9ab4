"""Let rows that cannot bear on each other share a turn, which is many times quicker."""

import re
from collections.abc import Sequence
from typing import Any

from normas.norms.rule_set import Norms
from normas.norms.vocabulary import Vocabulary, as_term

_PLAIN_ACT = re.compile(
    r"^(?!(?:start|stop|unknown|enact|repeal|violated|fulfilled)\()[a-z_0-9]+\((\w+)[,)]",
    re.MULTILINE | re.ASCII,
)


def cases_are_apart(norms: Norms) -> bool:
    """Whether each rule is about one agent alone."""
    return all(rule.head.args and not rule.foreign for rule in norms.compiled.rules)


def may_share_turns(norms: Norms) -> bool:
    """Whether the cases are apart, and no rule would notice a turn in which its case is idle."""
    vocabulary = norms.vocabulary
    for rule in norms.compiled.rules:
        is_set_off = rule.trigger or (
            rule.statement != "obliged" and vocabulary.is_action(rule.head)
        )
        if not is_set_off and not all(map(vocabulary.is_fact, rule.reads)):
            return False
    return cases_are_apart(norms)


def shared_turns(vocabulary: Vocabulary, events: list[Any]) -> list[list[Any]]:
    """Each case's first row goes in one turn, its second in the next, and so on.

    Echoes come with the first turn and deadlines with the last, so those two stay as they are.
    """
    first, *middle, last = events
    cases = _actors(vocabulary, middle)
    if cases is None:
        return [[event] for event in events]
    if len(set(cases)) == len(cases):
        return [[first], middle, [last]] if middle else [[first], [last]]
    turns: list[list[Any]] = []
    taken: dict[Any, int] = {}
    for case, event in zip(cases, middle, strict=True):
        turn = taken[case] = taken.get(case, -1) + 1
        if turn == len(turns):
            turns.append([])
        turns[turn].append(event)
    return [[first], *turns, [last]]


def _actors(vocabulary: Vocabulary, events: list[Any]) -> Sequence[Any] | None:
    """Who does each, or None if any is no agent's action."""
    if set(map(type, events)) == {str}:
        text = "\n".join(events)
        found = _PLAIN_ACT.findall(text)
        if len(found) == len(events) == text.count("\n") + 1:
            return found
    terms = [event if type(event) is tuple else as_term(event) for event in events]
    shapes = {(term[0], len(term)): term for term in terms}
    if all(len(term) > 1 and vocabulary.is_action(term) for term in shapes.values()):
        return [term[1] for term in terms]
    return None
