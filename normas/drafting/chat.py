"""Read prose with a chat model, which gives norms as data, writes cases, and mends what fails."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from normas.drafting.checking import check
from normas.drafting.english.vocabulary import PREFIXES, unique
from normas.drafting.reading import Case, Reading, Rule
from normas.drafting.replies import CasesReply, RuleReply, RulesReply, case_of, norm_of, terms_of
from normas.errors import NormasError
from normas.language_models.answers import reply_text
from normas.language_models.chat.parsing import json_objects, without_label
from normas.language_models.numbers import numbers_in
from normas.language_models.questions import prompt
from normas.norms.clauses import Clause, Number, subterms
from normas.norms.norm import Norm
from normas.norms.rule_set import as_norms
from normas.norms.writing import as_clause, declaration_text, rule_file
from normas.perception.dialogue import Dialogue, together
from normas.prolog.terms import Term

Reply = TypeVar("Reply", bound=BaseModel)

_SENTENCES_AT_ONCE, _TOKENS_FOR_EACH, _REPAIRS = 40, 400, 2
_RULES_TASK = Path(__file__).with_name("chat_rules.txt").read_text(encoding="utf-8")
_CASES_TASK = Path(__file__).with_name("chat_cases.txt").read_text(encoding="utf-8")
_EXTENDS = """\
These rules are in force. Use their actions and facts wherever they fit, and declare only what is
new. Everyone who lives under them is bound, so add no condition for being one of them. A rule that
restates one of these norms with other terms has that norm's id, and replaces all of it.
"""
_FORCE = """\
In this rule, X stands for something that a person can do: {}
What does the rule say of X?
A. X is wrong or forbidden.
B. X is good or required.
C. X is allowed.
D. X is not required.
Answer with one letter only."""
_FORCES = {"A": "forbidden", "B": "obliged", "C": "permitted", "D": "exempt"}
_AGAINST = ("forbidden", "exempt")
_HAS_FORCE = re.compile(r"\b(?:no|not|never|avoid|must|should|may)\b|n't", re.I)
# These allow a thing in their words and forbid the rest of it in their meaning.
_RESTRICTS = re.compile(r"\b(?:only|more than|at most|up to|maximum|limit\w*|without)\b", re.I)


def read_by_chat(reading: Reading, hint: str, with_cases: bool) -> Dialogue[None]:
    """A long document is drafted in parts, but each request shows all of it."""
    count = len(reading.sentences)
    for first in range(1, count + 1, _SENTENCES_AT_ONCE):
        part = range(first, min(first + _SENTENCES_AT_ONCE, count + 1))
        request = hint
        if len(part) < count:
            request += f"Give only the rules that sentences {first} to {part[-1]} state.\n"
        yield from _draft_part(reading, part, request, with_cases)


def _draft_part(reading: Reading, part: range, request: str, with_cases: bool) -> Dialogue[None]:
    faults: list[str] = []
    unread: dict[str, tuple[int, str]] = {}
    for attempt in range(1 + _REPAIRS):
        text = _RULES_TASK + _document(reading) + _so_far(reading) + request + _to_mend(faults)
        try:
            reply = yield from _ask(reading, text, RulesReply, len(part), attempt)
        except NormasError as cause:
            if not attempt:
                reading.left_out += [(n, f"the model gave no usable answer: {cause}") for n in part]
            break
        faults = yield from _take(reading, reply, part, unread)
        if with_cases:
            yield from _write_cases(reading, attempt)
        if reading.rules:
            checked = check(reading)
            faults += checked.refused.values()
            faults += [f"{r.norm.id}: {each}" for r, own in checked.faults.items() for each in own]
        if not faults:
            break
    reading.left_out += unread.values()
    for rule in [each for each in reading.rules if with_cases and not each.cases]:
        reading.leave_out(rule, "the model wrote no usable case to test its draft")


def _document(reading: Reading) -> str:
    lines, line = ["The document:"], 0
    for number, sentence in enumerate(reading.sentences, 1):
        bullet = f"[{sentence.bullet}] " if sentence.bullet and sentence.line != line else ""
        lines.append(f"{number}. {bullet}{sentence.text}")
        line = sentence.line
    return "\n".join(lines) + "\n\n"


def _so_far(reading: Reading) -> str:
    text = f"{_EXTENDS}{rule_file(reading.kept)}\n" if reading.base else ""
    if reading.rules or reading.support:
        drafted: list[Clause | Norm] = [
            *map(as_clause, reading.support),
            *(r.norm.without("text") for r in reading.rules),
        ]
        text += (
            f"Drafted so far, and not to be given again unless it changes:\n{rule_file(drafted)}\n"
        )
    return text


def _to_mend(faults: Sequence[str]) -> str:
    if not faults:
        return ""
    return (
        "The draft has the faults below. Its cases were written apart from it, and may be wrong "
        "themselves. Give each of these rules again under its id, mended if the document asks for "
        "that, with the words and definitions that change.\n"
    ) + "".join(f"- {fault}\n" for fault in faults)


def _take(
    reading: Reading, reply: RulesReply, part: range, unread: dict[str, tuple[int, str]]
) -> Dialogue[list[str]]:
    """Put a reply into the reading, in place of what it gives again. Returns its faults."""
    reading.about = reading.about or reply.about
    terms, faults = terms_of(reply)
    known = {each.helper or each.declared for each in reading.kept}
    terms = [each for each in terms if _defined_by(each) not in known - {None}]
    given = {_defined_by(each) for each in terms} - {None}
    old = [each for each in reading.support if _defined_by(each) not in given and each not in terms]
    reading.support = [*old, *terms]
    omitted = {each.sentence: each.cause for each in reply.left_out if each.sentence in part}
    stated = {number for each in reply.rules for number in each.sentences}
    reading.left_out = [each for each in reading.left_out if each[0] not in stated | {*omitted}]
    reading.left_out += omitted.items()
    taken: list[tuple[Rule, str]] = []
    for each in reply.rules:
        reading.rules = [rule for rule in reading.rules if rule.norm.id != each.id]
        unread.pop(each.id, None)
        try:
            taken.append((_rule(reading, each, [rule for rule, _ in taken]), each.quote))
        except NormasError as cause:
            faults.append(f"{each.id}, {each.model_dump_json()}: {cause}")
            first = next((n for n in each.sentences if n in part), part[0])
            unread[each.id] = first, f"its draft failed a check: {cause}"
    reading.rules += [rule for rule, _ in taken]
    reading.rules.sort(key=lambda rule: rule.sentences[0])
    yield from together(_read_force(reading, rule, quote) for rule, quote in taken)
    return faults


def _defined_by(term: Term) -> tuple[str, int] | None:
    clause = as_clause(term)
    return clause.helper or clause.declared


def _rule(reading: Reading, reply: RuleReply, others: list[Rule]) -> Rule:
    numbers = list(dict.fromkeys(reply.sentences))
    if not numbers or not all(1 <= number <= len(reading.sentences) for number in numbers):
        raise NormasError("it must give the numbers of its sentences")
    if any(rule.norm.id == reply.id for rule in others):
        raise NormasError("two rules have this id")
    norm = norm_of(reply).adding(("text", reading.source(numbers[0])))
    stated = numbers_in(reading.source(*numbers))
    if reading.base and norm.id in reading.base.ids:
        stated += reading.base.numbers.values()
    for part in subterms([*norm.options]):
        match part:
            case ("fine", amount) if isinstance(amount, Number):
                if amount not in stated and round(100 * amount) not in stated:
                    raise NormasError(f"its sentences have no fine of {amount}")
    return Rule(norm, numbers, overrides=reply.overrides)


def _read_force(reading: Reading, rule: Rule, quote: str) -> Dialogue[None]:
    """A model tends to correct a bare rule that it disagrees with, so the conduct is hidden."""
    norm, source = rule.norm, reading.source(rule.sentences[0])
    everyone = Term.of("if", Term.of("agent", norm.agent))
    at = source.lower().find(quote.lower())
    is_bare = all(each.name in ("text", "sanction") or each == everyone for each in norm.options)
    if not is_bare or rule.overrides or at < 0 or not 0 < len(quote) <= len(source) - 3:
        return
    if _HAS_FORCE.search(quote) or _RESTRICTS.search(source):
        return
    masked = json.dumps(f"{source[:at]}X{source[at + len(quote) :]}", ensure_ascii=False)
    (answer,) = yield from reading.ask([prompt(_FORCE.format(masked), 8, "a rule's force")])
    letter = re.match(r"\W*([A-D])\b", without_label(reply_text(answer)))
    if not letter:
        reading.warnings.append((rule.sentences[0], "whether it forbids or requires is unchecked"))
    elif ((kind := _FORCES[letter[1]]) in _AGAINST) != (norm.kind in _AGAINST):
        says = f"the model first read it as {norm.kind}, and then otherwise"
        reading.warnings.append((rule.sentences[0], says))
        taken = [each.norm.id for each in reading.rules]
        name = unique(f"{PREFIXES[kind]}_{norm.content.name}", taken)
        norm = replace(norm, id=name, kind=kind).without("if")
        rule.norm = norm.adding(everyone) if kind == "obliged" else norm


def _write_cases(reading: Reading, attempt: int) -> Dialogue[None]:
    """The model sees the prose and the words, and none of the norms."""
    untested = {rule.norm.id: rule for rule in reading.rules if not rule.cases}
    if not untested:
        return
    text = _CASES_TASK + _document(reading) + f"The actions and facts:\n{_declarations(reading)}\n"
    text += f"A step is one {reading.step or 'day'}.\n\nThe rules:\n"
    text += "".join(f"{name}: sentence {each.sentences[0]}\n" for name, each in untested.items())
    if attempt:
        text += "An earlier case for each of these failed. Count its steps and figures with care.\n"
    try:
        reply = yield from _ask(reading, text, CasesReply, len(untested), attempt)
    except NormasError:
        return
    for each in reply.cases:
        if rule := untested.get(each.id):
            is_lenient = rule.norm.kind in ("permitted", "exempt")
            keeps, breaks = case_of(each.keeps), case_of(each.breaks)
            if keeps is not None and (breaks is not None or is_lenient):
                rule.cases = [Case("kept", keeps, False)]
            if rule.cases and breaks is not None and (rule.overrides or not is_lenient):
                rule.cases.append(Case("broken", breaks, True, None if is_lenient else each.fine))


def _declarations(reading: Reading) -> str:
    """Those of the rules that it extends or includes too, but for the internal ones."""
    others = [reading.base] if reading.base else []
    others += [as_norms("organisation")] if reading.has_roles else []
    old = [each for norms in others for each in norms.vocabulary.declarations.values()]
    lines = [declaration_text(each) for each in old if not each.internal]
    lines += [each.text for each in map(as_clause, reading.support) if each.declared]
    return "\n".join(lines)


def _ask(
    reading: Reading, text: str, form: type[Reply], size: int, attempt: int
) -> Dialogue[Reply]:
    """A reply of this form, at the second try if need be.

    Raises:
        NormasError: There is none.
    """
    schema: dict[str, Any] = {"name": "draft", "strict": True, "schema": form.model_json_schema()}
    wanted = json.dumps({"type": "json_schema", "json_schema": schema})
    # Otherwise the cache would give a repeated request the reply that has just failed.
    text += f"This is try {attempt + 1}.\n" if attempt else ""
    for _ in range(2):
        question = prompt(text, _TOKENS_FOR_EACH * (size + 2), "its rules", schema=wanted)
        (answer,) = yield from reading.ask([question])
        if answer.failure:
            raise NormasError(answer.failure)
        found = (each for each in json_objects(reply_text(answer)) if {"rules", "cases"} & {*each})
        try:
            return form.model_validate(next(found, None))
        except ValidationError as faults:
            first = faults.errors()[0]
            cause = f"{'.'.join(map(str, first['loc'])) or 'the JSON'}: {first['msg']}"
            text += f"An earlier answer could not be used: {cause}.\n"
    reading.failures.append(cause)
    raise NormasError(cause)
