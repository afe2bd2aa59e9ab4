"""Read prose with a chat model, which fills the schema and repairs what the checks find."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from normas.drafting.rules import AMOUNT, MINUTES, Modality, Reading, Rule
from normas.language_models.answers import Answer
from normas.language_models.chat.messages import strict_format, strict_object
from normas.language_models.chat.parsing import find_json, without_label
from normas.language_models.numbers import numbers_in
from normas.language_models.questions import Question, prompt
from normas.perception.dialogue import Dialogue, together

_SENTENCES_AT_ONCE, _TOKENS_FOR_A_SENTENCE = 10, 220
_TASK = Path(__file__).with_name("chat_task.txt").read_text(encoding="utf-8")
_TEXTS, _NUMBER = {"type": "array", "items": {"type": "string"}}, {"type": ["number", "null"]}
_TEXT, _COUNT = {"type": ["string", "null"]}, {"type": ["integer", "null"]}
_RULE = strict_object(
    {
        "sentence": {"type": "integer"},
        "quote": {"type": "string"},
        "modality": {"type": "string", "enum": get_args(Modality)},
        "conduct": {"type": "string"},
        "conditions": _TEXTS,
        "exceptions": _TEXTS,
        "trigger": _TEXT,
        "within": _COUNT,
        "unit": _TEXT | {"enum": [*MINUTES, None]},
        "more_than": _NUMBER,
        "at_least": _NUMBER,
        "fine": _NUMBER,
        "other_sanction": _TEXT,
        "relaxes": _COUNT,
    }
)
_SCHEMA = json.dumps(strict_format("rules", {"rules": {"type": "array", "items": _RULE}}))
_MAY_BE_ZERO = ("sentence", "within", "more_than", "at_least")
_FORCES: dict[str, Modality] = {"A": "forbidden", "B": "obliged", "C": "permitted", "D": "exempt"}
_FORCE = """\
In this rule, X stands for something that a person can do: {}
What does the rule say of X?
A. X is wrong or forbidden.
B. X is good or required.
C. X is allowed.
D. X is not required.
Answer with one letter only."""
# These allow a thing in their words and forbid the rest of it in their meaning.
_RESTRICTS = re.compile(r"\b(?:only|more than|at most|up to|maximum|limit\w*|without)\b", re.I)


def read_by_chat(sentences: list[str], hint: str) -> Dialogue[Reading]:
    """The rules that the model finds."""
    reading, numbers = Reading(sentences), list(range(1, len(sentences) + 1))
    starts = range(0, len(numbers), _SENTENCES_AT_ONCE)
    parts = [numbers[start : start + _SENTENCES_AT_ONCE] for start in starts]
    for rules in (yield from together(_fill(reading, part, {}, hint) for part in parts)):
        reading.rules += rules or []
    return reading


def repair(reading: Reading, faults: Mapping[int, list[str]]) -> Dialogue[None]:
    """Ask again about each sentence that has a faulty rule. `faults` go by the rule's place."""
    complaints: dict[int, dict[str, list[str]]] = {}
    for place, own in faults.items():
        rule = reading.rules[place]
        complaints.setdefault(rule.sentence, {})[rule.model_dump_json(exclude_defaults=True)] = own
    answers = yield from together(_fill(reading, [n], own) for n, own in complaints.items())
    for number, rules in zip(complaints, answers, strict=True):
        if rules:
            kept = [rule for rule in reading.rules if rule.sentence != number]
            reading.rules = sorted(kept + rules, key=lambda rule: rule.sentence)


def _fill(
    reading: Reading, numbers: list[int], complaints: Mapping[str, list[str]], hint: str = ""
) -> Dialogue[list[Rule] | None]:
    """The rules of some sentences, or None if the model gave no answer that fits the schema."""
    around = range(max(1, numbers[0] - 2), min(numbers[-1] + 2, len(reading.sentences)) + 1)
    text = _TASK + "".join(f"{number}. {reading.sentences[number - 1]}\n" for number in around)
    text += hint
    if len(around) > len(numbers):
        text += f"Give the rules of only these sentences: {', '.join(map(str, numbers))}.\n"
    for written, faults in complaints.items():
        text += f"An earlier answer had {written}\nMend this: {'; '.join(faults)}.\n"
    length = _TOKENS_FOR_A_SENTENCE * (len(numbers) + 1)
    for _ in range(2):
        answer = yield from _ask(
            reading, prompt(text, length, "its rules", schema=_SCHEMA, shared=_TASK)
        )
        cause = answer.failure
        if cause:
            break
        try:
            rules = [rule for rule in _parsed(str(answer.values[0])) if rule.sentence in numbers]
        except ValueError as fault:
            cause = str(fault)
            text += f"An earlier answer could not be used: {cause}.\n"
        else:
            for rule in rules:
                _drop_idle_limits(rule, reading.source(rule))
            yield from together(_read_force(reading, rule) for rule in rules)
            return rules
    if not complaints:
        reading.left_out += [(n, f"the model gave no usable answer: {cause}") for n in numbers]
    if not answer.failure:
        reading.failures.append(str(cause))
    return None


def _parsed(reply: str) -> list[Rule]:
    rows = find_json(reply, "rules")
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise ValueError("it was not JSON with a list of rules")
    try:
        rules = [Rule.model_validate(_without_fillers(row)) for row in rows]
    except ValidationError as faults:
        first = faults.errors()[0]
        raise ValueError(f"{first['loc'][0]}: {first['msg']}") from None
    return [rule for place, rule in enumerate(rules) if rule not in rules[:place]]


def _without_fillers(row: dict[str, object]) -> dict[str, object]:
    """Where a field does not apply, a small model writes "None" or 0 and does not leave it out."""
    given = {}
    for name, cell in row.items():
        if isinstance(cell, list):
            cell = [each for each in cell if not _is_filler(each)]
        if not _is_filler(cell) or (cell == 0 and name in _MAY_BE_ZERO):
            given[name] = cell
    if given.get("within") == 0 and "unit" not in given:
        del given["within"]
    return given


def _is_filler(cell: object) -> bool:
    return str(cell).strip(" .").lower() in ("", "none", "null", "n/a", "0", "[]")


def _drop_idle_limits(rule: Rule, source: str) -> None:
    """A limit is a filler too if the prose lacks it and the conduct has no quantity."""
    if AMOUNT not in rule.conduct:
        stated = numbers_in(source)
        rule.more_than = rule.more_than if rule.more_than in stated else None
        rule.at_least = rule.at_least if rule.at_least in stated else None


def _read_force(reading: Reading, rule: Rule) -> Dialogue[None]:
    """A model tends to correct a rule that it disagrees with, so the conduct is hidden."""
    source = reading.source(rule)
    at = source.lower().find(rule.quote.lower())
    carries_force = re.search(r"\b(?:no|not|never|avoid|must|should|may)\b|n't", rule.quote, re.I)
    if at < 0 or carries_force or _RESTRICTS.search(source) or len(rule.quote) > len(source) - 3:
        return
    masked = f"{source[:at]}X{source[at + len(rule.quote) :]}"
    text = _FORCE.format(json.dumps(masked, ensure_ascii=False))
    answer = yield from _ask(reading, prompt(text, 8, "a rule's force"))
    letter = None if answer.failure else re.match(r"\W*([A-D])\b", without_label(answer.values[0]))
    if not letter:
        reading.warnings.append((rule.sentence, "whether it forbids or requires was not checked"))
    elif _is_against(_FORCES[letter[1]]) != _is_against(rule.modality):
        reading.warnings.append(
            (rule.sentence, f"the model first read it as {rule.modality}, and then otherwise")
        )
        rule.modality = _FORCES[letter[1]]


def _is_against(modality: Modality) -> bool:
    return modality in ("forbidden", "exempt")


def _ask(reading: Reading, question: Question) -> Dialogue[Answer]:
    (answer,) = yield [question]
    if not (answer.failure or answer.values):
        answer = Answer(failure="the reply was empty")
    reading.questions += 1
    if answer.failure:
        reading.failures.append(answer.failure)
    return answer
