"""What a sentence of the small English states, in sentences about `{Who}`."""

import re
from dataclasses import dataclass, field
from typing import Any

import pyparsing as pp

from normas.drafting.english.grammar import Unread
from normas.drafting.english.phrases import PRESUMED, WHO, singular
from normas.norms.clauses import Number
from normas.perception.words import DETERMINERS, PREPOSITIONS, is_base_verb, is_participle, past
from normas.prolog.terms import Term

_OPPOSITE = {
    "obliged": "forbidden",
    "forbidden": "obliged",
    "permitted": "exempt",
    "exempt": "permitted",
}
_OBJECT = re.compile(rf"\b(?:{DETERMINERS}) (.+?)(?= (?:{PREPOSITIONS}|and|or|that)\b|\.)")
_PRONOUNS = {"yourself": "themselves", "yourselves": "themselves", "your": "their"}
_PRONOUNS |= {"yours": "theirs", "one's": "their"}


@dataclass(eq=False)
class Statement:
    """One rule.

    Attributes:
        limit: A comparison with the conduct's `{Amount}`, as its sign and its number.
        conditions: All must be so for the rule to apply.
        exceptions: Any of them switches it off.
        trigger: The event that opens a duty.
    """

    sentences: list[int]
    kind: str
    conduct: str
    limit: tuple[str, Number] | None = None
    conditions: list[str] = field(default_factory=list)
    exceptions: list[str] = field(default_factory=list)
    trigger: str | None = None
    within: Term | None = None
    sanctions: list[Any] = field(default_factory=list)

    @property
    def is_breachable(self) -> bool:
        """Whether it forbids or obliges."""
        return self.kind in ("forbidden", "obliged")


def statement_of(number: int, parts: pp.ParseResults, kind: str) -> Statement:
    """The rule of a sentence that forbids, obliges, permits or exempts.

    Raises:
        Unread: Its parts are each sound, and do not go together.
    """
    kind = _OPPOSITE[kind] if parts.refrains else kind
    conduct = f"{WHO} {parts.conduct} {parts.order}"
    rule = Statement([number], kind, _sentence(conduct), sanctions=sanctions_in(parts))
    for name, sign in (("more_than", ">"), ("at_least", ">=")):
        if name in parts:
            rule.limit = sign, parts[name]
    rule.conditions = [_sentence(each[0]) for each in parts.conditions]
    rule.exceptions = [_sentence(each[0]) for each in parts.exceptions]
    if parts.allowed:
        rule.exceptions.append(_sentence(parts.allowed))
    if any("they" in each for each in [*parts.conditions, *parts.exceptions]):
        others = re.search(r"\b(?:\w+[^s]s|people|children|\w+one|\w+body)\b", parts.conduct)
        if others or not parts.role:
            raise Unread('it is not plain who "they" are')
    verb, after = f"{parts.conduct} ".split(" ")[:2]
    if parts.role and verb == "was" and is_participle(after):
        raise Unread(f'"be {after}" does not say who is to act')
    if parts.save:
        if kind != "forbidden" or rule.limit:
            raise Unread("a place or a time is an exception only to a plain prohibition")
        rule.exceptions.append(_sentence(f"{conduct} {parts.save}"))
    if parts.without:
        if kind != "forbidden":
            raise Unread('"without" is read only in a prohibition')
        rule.exceptions.append(_sentence(f"{WHO} {parts.without}"))
    if rule.sanctions and not rule.is_breachable:
        raise Unread("what is allowed can have no sanction")
    events = [_sentence(each[0]) for each in parts.conditions if "event" in each]
    if kind == "obliged":
        _add_occasion(rule, parts, events)
    elif events and kind == "permitted":
        raise Unread('"may" after something that was done can be a threat')
    _resolve_it(rule)
    if parts.role and singular(parts.role.split(" ", 1)[-1]) in PRESUMED and rule.is_breachable:
        rule.exceptions.append(f"{WHO} is not {parts.role}.")
    elif parts.role:
        rule.conditions.insert(0, f"{WHO} is {parts.role}.")
    return rule


def sanctions_in(parts: pp.ParseResults) -> list[Any]:
    """A fine, or a sanction that has only a name."""
    if "fine" in parts:
        return [Term.of("fine", parts.fine)]
    return [parts.penalty] if parts.penalty else []


def _add_occasion(rule: Statement, parts: pp.ParseResults, events: list[str]) -> None:
    if parts.trigger:
        rule.trigger = _sentence(parts.trigger)
    elif parts.order:
        _, verb, *rest = parts.order.replace(" you ", " ", 1).split()
        rule.trigger = _sentence(" ".join([WHO, past(verb), *rest]))
    elif events:
        rule.trigger = events[0]
        rule.conditions.remove(events[0])
    if parts.unit:
        if not rule.trigger:
            raise Unread("it does not say what the time is counted from")
        if not isinstance(parts.count, int):
            raise Unread("its time is no whole number")
        unit = parts.unit.lower().replace("business", "working").removesuffix("s")
        rule.within = Term.of(f"{unit.replace(' ', '_')}s", parts.count)


def _resolve_it(rule: Statement) -> None:
    """In "if you borrow a tool, return it", the conduct is returning the tool."""
    pronoun = re.compile(r"^(\S+ \w+) (?:it|them|one)\b")
    others = filter(None, [rule.trigger, *rule.conditions])
    if rule.trigger and pronoun.match(rule.trigger) and (thing := _OBJECT.search(rule.conduct)):
        rule.trigger = pronoun.sub(lambda found: f"{found[1]} the {thing[1]}", rule.trigger)
    elif pronoun.match(rule.conduct):
        things = [found for each in others for found in _OBJECT.findall(each)]
        if len(things) != 1:
            raise Unread("it is not plain what its pronoun stands for")
        rule.conduct = pronoun.sub(lambda found: f"{found[1]} the {things[0]}", rule.conduct)


def _sentence(text: str) -> str:
    """In the third person."""
    words = text.split()
    if not words[0].startswith(WHO):
        words = [f"{WHO}'s" if word.lower() == "your" else word for word in words]
        words = [WHO if word.lower() == "you" else word for word in words]
    for place, (word, after) in enumerate(zip(words, [*words[1:], ""], strict=True)):
        is_subject = after in ("are", "were", "can", "will", "would") or is_base_verb(after)
        if word == "you":
            words[place] = "they" if is_subject and words[place - 1] != "to" else "them"
        else:
            words[place] = _PRONOUNS.get(word, word)
    text = " ".join(words).rstrip(".")
    return f"{text[0].upper()}{text[1:]}."
