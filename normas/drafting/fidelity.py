"""Check a rule against the prose that it is said to come from."""

import re

from normas.drafting.rules import AMOUNT, MINUTES, WHO, Reading, Rule
from normas.language_models.numbers import numbers_in
from normas.perception.words import content_words

_NEGATION = re.compile(r"\b(?:not|never|no|failed to|refrained from|avoided)\b|n't\b", re.I)
_DEONTIC = re.compile(r"\b(?:must|shall|should|unless|forbidden|prohibited)\b", re.I)
_EXCEPTS = re.compile(r"\b(?:unless|except|exception of)\b", re.I)
_SPANS = {"fortnight": 14 * MINUTES["day"], "month": 30 * MINUTES["day"], **MINUTES}


def faults_of(rule: Rule, reading: Reading) -> list[str]:
    """What is wrong with it, in words that a model can act on."""
    if not 1 <= rule.sentence <= len(reading.sentences):
        return [f"there is no sentence {rule.sentence}"]
    source = reading.source(rule)
    own = [each for each in reading.rules if each.sentence == rule.sentence]
    return [*_of_form(rule), *_of_words(rule, source, own), *_of_numbers(rule, source, reading)]


def unused_numbers(reading: Reading, number: int) -> list[int | float]:
    """Those in digits that a sentence has, and its rules have not."""
    own = [rule for rule in reading.rules if rule.sentence == number]
    kept = numbers_in(" ".join(claim for rule in own for claim in rule.claims))
    kept += [n for r in own for n in (r.more_than, r.at_least, r.fine) if n is not None]
    source = reading.sentences[number - 1]
    if any(rule.within is not None for rule in own):
        source = re.sub(rf"\d+ (?:\w+ )?(?:{'|'.join(_SPANS)})", "", source)
    written = numbers_in(" ".join(re.findall(r"\d[\d,.]*", source)))
    return [each for each in written if each not in kept] if own else []


def _of_form(rule: Rule) -> list[str]:
    faults = []
    has_limit = rule.more_than is not None or rule.at_least is not None
    if not rule.conduct.startswith(WHO):
        faults.append(f"the conduct must begin with {WHO}")
    if rule.conduct.count(AMOUNT) != has_limit:
        faults.append(f"the conduct has {AMOUNT} once if more_than or at_least is set, else never")
    bare = [rule.conduct.replace(AMOUNT, ""), *rule.claims[1:]]
    if any(re.search(r"[{}]", claim.replace(WHO, "")) for claim in bare):
        faults.append(f"only {WHO}, and {AMOUNT} in the conduct, may stand in curly brackets")
    if not all(re.search(r"\w", claim.replace(WHO, "")) for claim in bare):
        faults.append("a condition, an exception or the conduct has no words")
    if len(set(rule.claims)) < len(rule.claims):
        faults.append("its conduct, trigger, conditions and exceptions must all differ")
    if (rule.trigger or rule.within is not None) and rule.modality != "obliged":
        faults.append("only an obligation has a trigger or a deadline")
    elif rule.within is not None and not (rule.unit and (rule.trigger or rule.conditions)):
        faults.append("a deadline needs its unit, and a trigger from which it is counted")
    return faults


def _of_words(rule: Rule, source: str, own: list[Rule]) -> list[str]:
    said, drafted = set(content_words(source)), content_words(rule.conduct)
    faults = []
    if not set(content_words(rule.quote)) - {"will", "can"} <= said:
        faults.append("the quote is not in that sentence")
    if drafted and not said & set(drafted) and AMOUNT not in rule.conduct:
        faults.append("the conduct is not what that sentence speaks of")
    if _NEGATION.search(rule.conduct) and not _NEGATION.search(rule.quote):
        faults.append("the conduct must say what is done, with no negation")
    if _DEONTIC.search(rule.conduct) and not _DEONTIC.search(rule.quote.partition(" ")[2]):
        faults.append("the conduct must not say whether it is allowed")
    if _EXCEPTS.search(source) and not any(each.exceptions or each.relaxes for each in own):
        faults.append("that sentence makes an exception, which is missing")
    if rule.modality == "permitted" and re.search(r"\bonly\b", source, re.I) and len(own) == 1:
        faults.append('a permission with "only" forbids all other cases, which is missing')
    return faults


def _of_numbers(rule: Rule, source: str, reading: Reading) -> list[str]:
    """A sanction may stand in another sentence."""
    faults = [
        f"that sentence has no {number}"
        for number in (rule.more_than, rule.at_least)
        if number is not None and number not in numbers_in(source)
    ]
    if rule.fine is not None and rule.fine not in numbers_in(" ".join(reading.sentences)):
        faults.append(f"the prose has no fine of {rule.fine}")
    if rule.within and rule.unit:
        spans = [size for word, size in _SPANS.items() if word in source.lower()]
        stated = {count * size for count in [1, *numbers_in(source)] for size in spans}
        if rule.within * MINUTES[rule.unit] not in stated:
            faults.append(f"that sentence gives no time of {rule.within} {rule.unit}(s)")
    return faults
