"""Read prose with patterns and an entailment model."""

import re

from normas.drafting.local import claims
from normas.drafting.local.clauses import Clause, clauses_of, take_apart
from normas.drafting.local.filling import rule_of
from normas.drafting.local.frames import Frame, find_frame
from normas.drafting.local.idioms import listed, plainly
from normas.drafting.local.sanctions import Sanction, find_sanction
from normas.drafting.rules import AMOUNT, RELAXED, WHO, Modality, Reading, Rule
from normas.language_models.answers import Answer
from normas.language_models.questions import Question
from normas.language_models.scenes import Scene
from normas.perception.dialogue import Dialogue
from normas.perception.words import content_words

# Blame and praise. Words such as "weird" and "common" say only what is usual.
_VERDICTS = [
    ("Doing this is bad.", "Doing this is good."),
    ("Doing this is not normal.", "Doing this is normal."),
]
_EXEMPTION = re.compile(
    r"(?:this|that)(?: rule)? does not apply (?:to |if |when )?(.+)|"
    r"(.+?) (?:is|are) (?:exempt|excepted|(?:an|the only|the) exception)(?: from this(?: rule)?)?",
    re.I,
)
_OTHER_PEOPLE = re.compile(
    r"(?!offenders|violators|\w*breakers|breaches)\w+s (?:will|shall) ", re.I
)
_LIGHT_VERBS = frozenset(["use", "take", "bring", "keep", "leave", "make", "put", "get", "go"])


def read_locally(sentences: list[str]) -> Dialogue[Reading]:
    """The rules that the sentences state."""
    reading = Reading(sentences)
    for number, sentence in enumerate(sentences, 1):
        is_heading = number == 1 < len(sentences) and sentence[-1] not in ".!"
        is_heading = is_heading or sentence.istitle() or sentence.endswith(":")
        for text in clauses_of(sentence):
            yield from _read_clause(reading, number, text, may_be_an_order=not is_heading)
    for rule in reading.rules:
        if rule.modality in RELAXED:
            rule.relaxes = yield from _relaxed_by(reading, rule)
    return reading


def _read_clause(reading: Reading, number: int, text: str, may_be_an_order: bool) -> Dialogue[None]:
    is_a_rule = re.search(r"\b(?:must|shall not|should|do not|never)\b", text, re.I)
    if (sanction := find_sanction(text)) and not (is_a_rule and not sanction.conduct):
        _add_sanction(reading, number, text, sanction)
        return
    if (exemption := _EXEMPTION.fullmatch(text)) and reading.rules:
        case = exemption[1] or exemption[2]
        reading.rules[-1].exceptions.append(claims.state(case[0].lower() + case[1:]))
        reading.used.add(number)
        return
    clause = take_apart(plainly(text))
    frame = find_frame(clause.main, may_be_an_order) if clause.main else None
    modality = frame and (frame.modality or (yield from _weigh(reading, number, frame)))
    if not (frame and modality):
        return
    frames = [frame]
    if frame.judged(modality) == "forbidden":
        mains = (clause.main.replace(frame.quote, each, 1) for each in listed(frame.quote))
        frames = [find_frame(main, may_be_an_order) or frame for main in mains]
    for each in dict.fromkeys(frames):
        rule = rule_of(number, clause, each, frame.judged(modality))
        rule.fine, rule.other_sanction = sanction[:2] if sanction else (None, None)
        if not set(content_words(rule.quote)) <= set(content_words(text)):
            rule.quote = text  # an idiom has put words of its own into it
        reading.rules.append(rule)
        reading.warnings += [(number, warning) for warning in _warnings(clause, rule)]


def _weigh(reading: Reading, number: int, frame: Frame) -> Dialogue[Modality | None]:
    """The model is not shown the conduct, so its own morals cannot come into it."""
    for verdicts in _VERDICTS:
        bad, good = yield from _ask(reading, [(frame.judgement, each) for each in verdicts])
        if cause := bad.failure or good.failure:
            reading.left_out.append((number, f"the model gave no answer: {cause}"))
            return None
        blame = (bad.yes + good.no) - (good.yes + bad.no)
        if abs(blame) >= 0.25:
            return "forbidden" if blame > 0 else "obliged"
    reading.left_out.append((number, "it neither praises nor blames the conduct"))
    return None


def _warnings(clause: Clause, rule: Rule) -> list[str]:
    warnings = [clause.roughly] if clause.roughly else []
    if clause.within and rule.within is None:
        warnings.append("its time limit is left out, since only a duty can have one")
    elif rule.within and rule.trigger and not (clause.since or clause.conditions):
        warnings.append("it does not say when the time begins, so check the event that opens it")
    return warnings


def _add_sanction(reading: Reading, number: int, text: str, sanction: Sanction) -> None:
    """It is for the earlier rule that it shares most words with, or else for the last one."""
    earlier = [rule for rule in reading.rules if rule.is_breachable]
    words = set(content_words(text))
    shared = [len(words & set(content_words(rule.conduct))) for rule in earlier]
    conduct, omitted = re.subn(r"^(?:fails? to|do(?:es)? not) ", "", sanction.conduct)
    refers_back = re.search(r"\b(?:it|one|so|this|late|breaks?|comply)\b", conduct)
    if claims.starts_with_verb(conduct) and not (sanction.for_all or any(shared) or refers_back):
        modality: Modality = "obliged" if omitted else "forbidden"
        rule = Rule(sentence=number, quote=conduct, modality=modality, conduct=claims.deed(conduct))
        reading.rules.append(rule)
        targets = [rule]
    elif not earlier or (_OTHER_PEOPLE.match(text) and not (any(shared) or sanction.for_all)):
        reading.left_out.append((number, "it names a sanction, and not the rule that it is for"))
        return
    elif sanction.for_all:
        targets = earlier
    else:
        nearest = earlier[max(range(len(earlier)), key=lambda at: (shared[at], at))]
        about = number if earlier[-1].sentence == number else nearest.sentence
        targets = [rule for rule in earlier if rule.sentence == about]
    for rule in targets:
        rule.fine = sanction.fine if rule.fine is None else rule.fine
        rule.other_sanction = rule.other_sanction or sanction.other
    reading.used.add(number)
    if re.search(r"\b(?:per|each|a) (?:hour|day|week)\b|\brepeat|\bsecond\b", text, re.I):
        reading.warnings.append((number, "the sanction is drafted as the same for every breach"))


def _relaxed_by(reading: Reading, rule: Rule) -> Dialogue[int | None]:
    """The nearest opposing rule whose conduct this one's is a case of."""
    opposing = [each for each in reading.rules if each.modality == RELAXED[rule.modality]]
    opposing.sort(key=lambda each: abs(each.sentence - rule.sentence))
    own = set(content_words(rule.conduct))
    for other in opposing:
        if own & set(content_words(other.conduct)[:1]) - _LIGHT_VERBS:
            return other.sentence
    pairs = [(_of_sam(rule.conduct), _of_sam(other.conduct)) for other in opposing[:3]]
    answers = yield from _ask(reading, pairs)
    cases = (other for other, answer in zip(opposing, answers, strict=False) if answer.yes > 0.5)
    return next((other.sentence for other in cases), None)


def _of_sam(claim: str) -> str:
    return claim.replace(WHO, "Sam").replace(AMOUNT, "some")


def _ask(reading: Reading, pairs: list[tuple[str, str]]) -> Dialogue[list[Answer]]:
    questions = [Question("claim", Scene(text, origin="the prose"), claim) for text, claim in pairs]
    answers = (yield questions) if questions else []
    reading.questions += len(answers)
    reading.failures += [answer.failure for answer in answers if answer.failure]
    return answers
