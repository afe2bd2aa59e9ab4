"""Fill the schema from the parts of a clause."""

import re

from normas.drafting.local import claims
from normas.drafting.local.clauses import Clause, alternatives
from normas.drafting.local.frames import Frame
from normas.drafting.rules import AMOUNT, WHO, Modality, Rule
from normas.language_models.numbers import numbers_in
from normas.perception.words import is_gerund, is_participle

_NUMBER = r"[$\u00a3\u20ac]?(?P<number>\d[\d,]*(?:\.\d+)?|[a-z-]+\b)"
_AT_MOST = r"no more than|not more than|at most|up to|a maximum of|no longer than|no faster than"
_ABOVE = r"more than|longer than|faster than|over|above|in excess of|(?<=exceeded) ?"
_LIMIT = re.compile(rf"(?:(?P<most>{_AT_MOST})|(?P<least>at least)|{_ABOVE}) ?{_NUMBER}")
_PARTICULAR = re.compile(r"\b(?:under|over|aged|with|without|child|children|kids)\b", re.I)
# A duty to keep a dog on a lead binds only who has one. A duty to wear a helmet binds all.
_TO_BE_HAD = re.compile(r"(?:worn|used|shown|carried|displayed|obtained|bought|paid|booked)\b")
_STATE = re.compile(r"\{Who\} (?:was|is|has|had|held|owned|could|did not|wanted|needed)\b")


def rule_of(number: int, clause: Clause, frame: Frame, modality: Modality) -> Rule:
    """The rule that a clause states. `modality` is that of its conduct."""
    rule = Rule(sentence=number, quote=frame.quote, modality=modality, conduct=frame.conduct)
    rule.conditions = _states(clause.conditions, frame)
    rule.exceptions = _states(clause.exceptions, frame)
    _add_people(rule, clause, frame)
    _add_limit(rule)
    if rule.modality == "forbidden":
        _add_without(rule)
    things = filter(None, map(claims.object_of, rule.conditions))
    rule.conduct = claims.with_object(rule.conduct, next(things, None), "the")
    if rule.modality == "obliged":
        _add_occasion(rule, clause, frame)
    return rule


def _states(phrases: list[str], frame: Frame) -> list[str]:
    """In a rule about "guests", "they" are the guests. In one about "you", they are others."""
    if frame.in_third_person and not frame.thing:
        phrases = [re.sub(r"^they ", "you ", phrase) for phrase in phrases]
    return [claims.state(phrase, frame.thing) for phrase in phrases]


def _add_people(rule: Rule, clause: Clause, frame: Frame) -> None:
    """A permission for only some people or cases is a prohibition for the rest."""
    people, only = re.subn(r"^only ", "", frame.people, flags=re.I)
    cases = _states(clause.only_if, frame)
    if (only or cases) and rule.modality == "permitted":
        rule.modality = "forbidden"
        rule.exceptions += [*cases, claims.role(people)] if only else cases
        people = "" if only else people
    else:
        rule.conditions += cases
    if people.lower().startswith("your "):
        rule.conduct = rule.conduct.replace(WHO, f"{WHO}'s {people[5:].lower()}", 1)
    elif people and not claims.is_person(people):
        rule.conduct = rule.conduct.replace(WHO, f"{WHO}'s {claims.one_of(people).split()[-1]}", 1)
    elif people and rule.is_breachable and not _PARTICULAR.search(people):
        # A story seldom says that its subject is a visitor, so that is presumed.
        rule.exceptions.append(claims.role(people, holds=False))
    elif people:
        rule.conditions.append(claims.role(people))


def _add_limit(rule: Rule) -> None:
    found = _LIMIT.search(rule.conduct)
    if not found or len(amounts := numbers_in(found["number"])) != 1:
        return
    if found["least"] and rule.modality == "obliged":
        rule.at_least = amounts[0]
    elif found["most"] and rule.modality in ("permitted", "obliged"):
        rule.modality, rule.more_than = "forbidden", amounts[0]
    elif not (found["most"] or found["least"]) and rule.modality == "forbidden":
        rule.more_than = amounts[0]
    else:
        return
    before, after = rule.conduct[: found.start()], rule.conduct[found.end() :]
    needed = "at " if "faster" in found[0] else "for " if "longer" in found[0] else ""
    before = re.sub(r"exceeded ?$", "reached ", before.removesuffix(needed) + needed)
    rule.conduct = f"{before}{AMOUNT}{after if after[0] in ' .' else f' {after}'}"


def _add_without(rule: Rule) -> None:
    conduct, _, lacking = rule.conduct.rstrip(".").partition(" without ")
    if lacking:
        rule.conduct = f"{conduct}."
        rule.exceptions += map(claims.thing_or_deed, alternatives(lacking.removeprefix("first ")))


def _add_occasion(rule: Rule, clause: Clause, frame: Frame) -> None:
    """A duty needs something that opens it, or everyone would always have it."""
    thing = claims.object_of(rule.conduct)
    events = [each for each in rule.conditions if WHO in each and not _STATE.match(each)]
    later = re.search(r" (?:before|after) ((?:they )?(\w+).*)\.", rule.conduct)
    if events:
        rule.trigger = events[0]
        rule.conditions.remove(events[0])
    elif clause.since:
        rule.trigger = claims.with_object(_event(clause.since), thing, "a")
    elif later and not rule.conditions and (is_gerund(later[2]) or later[1].startswith("they")):
        rule.trigger = claims.with_object(claims.deed(later[1].removeprefix("they ")), thing, "the")
    elif clause.within and thing and is_participle(thing.split()[0]) and " " in thing:
        verb, noun = thing.split(maxsplit=1)  # "a borrowed tool"
        rule.trigger = claims.deed(f"{verb} {claims.one_of(f'each {noun}')}")
    elif clause.within and frame.thing:
        rule.trigger = f"{WHO} got {claims.one_of(frame.thing)}."
    elif frame.thing and not rule.conditions and not _TO_BE_HAD.match(frame.quote):
        rule.conditions.append(f"{WHO} had {claims.one_of(frame.thing)}.")
    if clause.within:
        rule.within, rule.unit = clause.within  # type: ignore[assignment]
        rule.conduct = re.sub(r"\b(?:each|every) ", "the ", rule.conduct)


def _event(phrase: str) -> str:
    if is_gerund(phrase.split()[0]):
        return claims.deed(phrase)
    if phrase.startswith(("you ", "they ")):
        return claims.state(phrase)
    return f"{WHO} had {re.sub(r'^(?:the date of )?(?:your )?', '', phrase)}."
