"""The sentences of the small English. A sentence is read to its last word, or not at all."""

import re
from difflib import SequenceMatcher
from typing import Any

import pyparsing as pp

from normas.drafting.english import phrases as ph
from normas.drafting.english.phrases import AMOUNT, RESERVED, WHO, keyword, said

# An example of each form, as on the manual's page.
FORMS = (
    "Do not feed the ducks.",
    "Members must not smoke in the kitchen.",
    "No smoking in the kitchen.",
    "Dogs are not allowed on the beach.",
    "Solvents must not be poured down the sink.",
    "Drivers must stop at the gate.",
    "Members may park in the yard.",
    "Children need not wear a badge.",
    "Only members may swim.",
    "You may use the hose only if you have a permit.",
    "You must be trained to operate the crane.",
    "Do not swim if the flag is red.",
    "Do not use the lathe unless you have been trained.",
    "Do not use the gym without a coach.",
    "No diving, except at the deep end.",
    "Do not swim, even if the lifeguard is on duty.",
    "Do not borrow more than 3 books.",
    "You may borrow at most 3 books.",
    "If you have a dog, you must keep it on a lead.",
    "You must shower before entering the pool.",
    "If you borrow a tool, you must return it within 3 days, or pay a fine of 10 euros.",
    "Members who lose a key must tell the porter within 2 working days.",
    "Anyone who lights a fire will be fined 30 euros.",
    "Offenders will be fined 40 euros.",
    "It is rude to jump the queue.",
)
_CONTRACTIONS = {
    r"\bcan(?:'t|not)\b": "can not",
    r"\bwon't\b": "will not",
    r"n't\b": " not",
    r"'re\b": " are",
    r"'ve\b": " have",
    r"'ll\b": " will",
    r"\b(it|there|that)'s\b": r"\1 is",
}
_PENALTIES = {
    "suspended": "suspension",
    "banned": "ban",
    "expelled": "expulsion",
    "removed": "removal",
    "asked to leave": "removal",
    "warned": "warning",
}


class Unread(Exception):
    """A sentence is not in the small English."""


def _skip(words: str) -> pp.ParserElement:
    return keyword(words).suppress()


def _means(name: str, value: Any, words: str = "") -> pp.ParserElement:
    """Some words, or none, which give a part of the rule its value."""
    return (keyword(words) if words else pp.Empty()).set_parse_action(lambda: value)(name)


def _has(words: str) -> pp.ParserElement:
    """Almost any words can name things, so a form that begins with them looks ahead."""
    return pp.FollowedBy(pp.Regex(rf".*\b(?:{words})\b", re.IGNORECASE))


def _things(verb: str) -> pp.ParserElement:
    return said(ph.things, lambda things: f"{verb} {things[0].lower()}{things[1:]}")


def _passive(found: pp.ParseResults) -> None:
    """From "solvents must not be poured away", "poured solvents away"."""
    thing = re.sub("^(?:all|any) ", "", found.thing[0].lower() + found.thing[1:])
    found["conduct"] = f"{found.verb} {thing} {found.rest}"


_comma = pp.Opt(pp.Suppress(","))
_please = pp.Opt(_skip("please|kindly") + _comma)
_anyone = _skip("you|everyone|everybody|anyone|anybody|people|those|one|(?:all |a |any )?persons?")
_people = pp.Opt(_skip("all|any|each|every|a|an|the")) + ph.role("role")
_who = pp.Group(ph.predicate)("conditions*")
_subject = (_anyone | _people) + pp.Opt(_skip("who") + _who) | _skip("whoever") + _who

_be = _skip("is|are") + ph.stress
_not = _skip("not|never")
_may = _skip("may|can|have the right to|has the right to") | _be + _skip(
    "allowed to|permitted to|free to|welcome to"
)
_asked = _be + _skip("required|expected|asked|requested|obliged|supposed|advised|encouraged")
_must = _skip("must|shall|have to|has to|need to|needs to") | _asked + _skip("to")
_should = _skip("should|ought to")
_must_not = (
    _skip("must|may|can|shall|should") + _not
    | _skip("do not have the right to|have no right to")
    | _be + _not + _skip("allowed to|permitted to|supposed to|to")
    | _be + _skip("forbidden to|discouraged to")
    | _asked + (_not + _skip("to") | _skip("to") + _not)
)
_need_not = _skip("need not|do not have to|does not have to|do not need to") | (
    _be + _not + _skip("required to|expected to|obliged to")
)
_forbidden, _obliged = _means("kind", "forbidden"), _means("kind", "obliged")


def _limited(words: pp.ParserElement, name: str, act: pp.ParserElement, rest: Any) -> Any:
    """An act with a quantity. "Faster than 5 knots" is at an amount, and "longer" for one."""
    before = {"longer than": "for", "faster than": "at"}

    def join(found: pp.ParseResults) -> None:
        needed = before.get(found.comparison.lower(), "")
        found["conduct"] = f"{found.act.removesuffix(' ' + needed)} {needed} {AMOUNT} {found.rest}"

    whole = said(act)("act") + words("comparison") + ph.number(name) + said(rest)("rest")
    return whole.add_parse_action(join)


_act = said(ph.act)("conduct")
_over = _limited(ph.more_than, "more_than", ph.act, ph.rest)
_banned_act = _forbidden + (_over | _act)
_named = said(ph.doing) | _things(ph.RESPONSIBLE)
_has_status = _has("allowed|permitted|forbidden|prohibited|banned")
_sign = said(_named + pp.Opt(_skip("allowed|permitted") + ph.rest))("conduct")
_is_banned = _not + _skip("allowed|permitted") | _skip("forbidden|prohibited|banned")
_placed = pp.Opt(pp.FollowedBy(ph.preposition | keyword("here|indoors|anywhere")) + ph.rest)
_done = _skip("be") + ph.participle("verb") + said((~keyword("by") + ph.word)[...])("rest")
_refrain = ph.stress + pp.Opt(_subject + (_must | _should)) + _skip("refrain from|avoid")
_ban = (
    _please + _skip("do not|never") + _banned_act
    | _please + _refrain + _forbidden + said(ph.conduct(ph.gerund, ph.word, "or"))("conduct")
    | _subject + _must_not + _banned_act
    | (_skip("no one|nobody|no-one") | _skip("no") + ph.role("role"))
    + _skip("may|shall|must|should|can")
    + _banned_act
    | _subject + (_may | _must) + _forbidden + _limited(ph.at_most, "more_than", ph.act, ph.rest)
    | (_has("be") + ph.things("thing") + _must_not + _forbidden + _done).add_parse_action(_passive)
    | _has_status
    + said(_named + pp.Opt(_be) + ph.stress + _is_banned + _placed)("conduct")
    + _forbidden
    | ph.stress + _skip("no") + _forbidden + _sign
)

_if = _skip("if|when|whenever|while|provided that|as long as")
_clause = pp.Group(ph.clause)
_only_if = _if + _clause("exceptions*")
_place = said(~keyword("for|to") + ph.preposition + ph.rest)
_qualified = keyword(
    "trained|qualified|licensed|certified|authorised|authorized|registered|insured"
)
_requirement = said(
    keyword("be").set_parse_action(pp.replace_with("was"))
    + (_qualified | keyword("a|an") + ph.role.copy().add_parse_action(lambda f: f[0].split()[1:]))
    | pp.FollowedBy(keyword("have a|have an|hold|wear|carry")) + ph.verb + ph.up_to_purpose,
    lambda words: f"{WHO} {words}",
)
_restriction = _forbidden + (
    _skip("only") + said(ph.role, lambda role: f"{WHO} is {role}")("allowed") + _may + _act
    | _subject + _may + _act + _comma + _skip("only|but only") + _only_if
    | _subject + _may + _skip("only") + _act + _only_if
    | _subject + _may + _act + _skip("only") + _place("save")
    | _subject + (_must | _should) + _requirement("allowed") + ph.purpose("conduct")
)

_unit = keyword("minutes?|hours?|days?|weeks?|months?|years?|working days?|business days?")
_count = ph.number | keyword("a|an").set_parse_action(lambda: 1)
_occasion = said(ph.conduct(ph.gerund, ph.word, "or"), lambda words: f"{WHO} {words}")
_deadline = _skip("within") + _count("count") + _unit("unit")
_deadline += pp.Opt(_skip("of|after") + _occasion("trigger"))
_order = pp.original_text_for(keyword("before|after") + (_occasion | _skip("you") + ph.deed))(
    "order"
)
_enough = _limited(keyword("at least"), "at_least", ph.duty, ph.duty_part[...])
_owed = _enough | said(ph.duty)("conduct")
# "Open daily" and "Park rules" are no orders, so a bare verb needs a plain object.
_after_an_order = ph.determiner | keyword("it|them|before|after|within|up|off|out|down|away")
_bare = pp.FollowedBy(ph.verb + _after_an_order | keyword("keep"))
_advised = said(ph.advice)("conduct")
_duty = _obliged + (
    (_subject + _must | _skip("please|always") | _bare) + _owed | _subject + _should + _advised
)
_duty += pp.Opt(_comma + _deadline | _order)

_is_allowed = _be + _skip("allowed|permitted")
_leave = (
    _subject + _need_not + _means("kind", "exempt") + _act
    | _subject + _may + _means("kind", "permitted") + said(ph.leave)("conduct")
    | _has_status + said(_named + _is_allowed + _placed)("conduct") + _means("kind", "permitted")
)

_refrains = pp.Opt(_means("refrains", True, "not|never"))
_some_people = _anyone | _skip("someone|somebody") | _people
# "Parking is free" and "swimming is at your own risk" neither praise nor blame.
_neutral = ph.preposition | keyword(
    "free|available|open|closed|easy|hard|difficult|possible|impossible|cheap|expensive|safe|"
    "optional|limited|restricted|reserved|monitored|recorded|charged|included|provided"
)
_opinion = said(
    ph.stress
    + pp.Opt(keyword("not|never"))
    + ph.stress
    + (~_neutral + (ph.word | keyword("fine|allowed|required")))
    + (~_neutral + ~_some_people + ph.word)[0, 3]
)("opinion")
_to = pp.Opt(_skip("for") + _some_people) + _refrains + _skip("to") + _refrains
_that = pp.Opt(_skip("that|when|if")) + _some_people + pp.Opt(_skip("will|would|do|does"))
_judgement = (
    _skip("it is")
    + _opinion
    + (_to + said(ph.judged)("conduct") | _that + _refrains + ph.deed("conduct"))
    | _has("is")
    + _refrains
    + said(ph.conduct(ph.gerund, ph.word, "or"))("conduct")
    + _be
    + _opinion
)

_money = ph.number("fine") + pp.Opt(_skip("euros?|dollars?|pounds?|coins?|credits?"))
_punished = _skip("fined|charged") + _money | keyword("|".join(_PENALTIES)).add_parse_action(
    lambda found: _PENALTIES[found[0].lower()]
)("penalty")
_a_fine = _skip("a fine of|a penalty of") + _money | _skip("a") + _money + _skip("fine|penalty")
_or_else = _comma + (
    _skip("or")
    + (pp.Opt(_skip("you will")) + _skip("be") + _punished | _skip("pay|face") + _a_fine)
    | _skip("on pain of") + _a_fine
)
_will_be_punished = _skip("will be|shall be|are|is") + _punished | _skip("will pay|pays?") + _a_fine
_sanction = _skip("offenders|violators") + _will_be_punished | (
    _skip("the fine is|the penalty is|penalty|fine") + pp.Opt(pp.Suppress(":")) + _money
)
_offender = (_anyone | _people) + _skip("who") | _skip("whoever")
_threat = _offender + _forbidden + ph.deed("conduct") + _will_be_punished

_conditions = _if + _clause("conditions*") + (_skip("and") + _clause("conditions*"))[...]
_meanwhile = pp.FollowedBy(ph.gerund) + said(ph.word[1, ...], lambda words: f"{WHO} was {words}")
_conditions |= _skip("while|whilst|when") + pp.Group(_meanwhile)("conditions*")
_unless = _skip("unless|except if|except when") + _clause("exceptions*")
_unless += (_comma + _skip("or") + pp.Opt(_skip("unless|if")) + _clause("exceptions*"))[...]
_without = _skip("without") + pp.Opt(_skip("first")) + (said(ph.doing) | _things("had"))("without")
_even_if = _skip("even if|even when|even though|even in|even with|even on") + pp.Suppress(
    (ph.word | keyword("is|are|has|not|only|no"))[1, ...]
)
_rider = _comma + (_conditions | _unless | _without | _even_if | _skip("except") + _place("save"))
_opening = (_conditions | _unless) + _comma + pp.Opt(_skip("then"))
_end = pp.Opt(pp.Regex(r"[.!;,]+").suppress()) + pp.StringEnd()
_rules = [_restriction, _ban, _leave, _duty, _judgement, _threat]
_forms = [_sanction, *(pp.Opt(_opening) + r + _rider[...] + pp.Opt(_or_else) for r in _rules)]
_sentence = pp.MatchFirst(form + _end for form in _forms)


def parse(sentence: str) -> pp.ParseResults:
    """The parts of a rule or a sanction, by name.

    Raises:
        Unread: With the words that stopped the reading, and the nearest form.
    """
    text = re.sub(r'^"(.*)"$', r"\1", sentence.capitalize() if sentence.isupper() else sentence)
    for short, spelled in _CONTRACTIONS.items():
        text = re.sub(short, spelled, text, flags=re.IGNORECASE)
    try:
        return _sentence.parse_string(text)
    except pp.ParseException as stop:
        words = " ".join(text[_stopping_place(text, stop.loc) :].split()[:4])
        raise Unread(f'the reading stopped at "{words}"') from None


def _stopping_place(text: str, furthest: int) -> int:
    """Where the longest start that is a rule ends or, if none is, the furthest that a form got."""
    ends = [end for form in _forms for _, start, end in form.scan_string(text, 1) if not start]
    return max(ends, default=furthest if text[furthest:].strip(".! ") else 0)


def nearest_form(sentence: str) -> str:
    """The example whose words of logic are most like a sentence's."""

    def logic(text: str) -> list[str]:
        return re.findall(rf"\b(?:{RESERVED}|be|do|it|than|most|before)\b", text.lower())

    own = logic(sentence.replace("must be", "if must it"))  # a passive does not say who is bound
    return max(FORMS, key=lambda form: SequenceMatcher(None, own, logic(form)).ratio())
