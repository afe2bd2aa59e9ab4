"""Read prose by the grammar, sentence by sentence, and join sanctions to their rules."""

import re

import pyparsing as pp

from normas.drafting.english.grammar import Unread, nearest_form, parse
from normas.drafting.english.norms import add_rules
from normas.drafting.english.statements import Statement, sanctions_in, statement_of
from normas.drafting.prose import Sentence
from normas.drafting.reading import Reading
from normas.language_models.questions import Question
from normas.language_models.scenes import Scene
from normas.perception.dialogue import Dialogue

# The kind of norm that each word states, and the kind with "not" before it.
_FORCES = {
    ("permitted", "forbidden"): "allowed permitted okay ok fine acceptable alright normal "
    "understandable reasonable",
    ("obliged", "exempt"): "required expected encouraged advised mandatory compulsory necessary "
    "important essential",
    ("forbidden", "permitted"): "forbidden prohibited illegal",
}
# Blame and praise. Words such as "weird" and "common" say only what is usual.
_VERDICTS = [
    ("Doing this is bad.", "Doing this is good."),
    ("Doing this is not normal.", "Doing this is normal."),
]
_QUALIFIES = re.compile(
    r"^(?:this|that|these|however|but|except|unless|only if|otherwise)\b|"
    r"\b(?:exempt|excepted|exceptions?|not apply|though|waived|only\W*$|"
    r"(?<!not )(?:are|is) (?:welcome|allowed|permitted|fine))\b",
    re.IGNORECASE,
)
_ONLY_A_TITLE = re.compile(r"(?:\w+ ){0,3}(?:rules|regulations|conditions|terms):", re.IGNORECASE)


def read_by_grammar(reading: Reading) -> Dialogue[None]:
    """Fill in the rules that the sentences state, and the cause for each that is left out."""
    statements: list[Statement] = []
    for number, (text, lead_in) in enumerate(_with_lead_ins(reading.sentences), 1):
        try:
            parts = parse(text)
            if "conduct" in parts:
                kind = parts.kind or (yield from _force(reading, parts.opinion))
                statements.append(statement_of(number, parts, kind))
                statements[-1].sentences += [lead_in] if lead_in else []
            else:
                _add_sanction(reading, number, parts, statements)
        except Unread as cause:
            if not text.endswith(":"):
                advice = f'Write it like "{nearest_form(text)}", or use a chat model'
                reading.left_out.append((number, f"{cause}. {advice}"))
            if statements and number - 1 in statements[-1].sentences and _QUALIFIES.search(text):
                cause_of_other = f"sentence {number} seems to qualify it, and was not read"
                reading.left_out.append((statements.pop().sentences[0], cause_of_other))
    add_rules(reading, statements)


def _with_lead_ins(sentences: list[Sentence]) -> list[tuple[str, int]]:
    """An item is read after the line that leads in to its list, whose number goes with it."""
    found, lead_in, line = [], 0, 0
    for number, sentence in enumerate(sentences, 1):
        text, opens_a_line = sentence.text, sentence.line != line
        follows_an_item = number - 1 > lead_in and sentences[number - 2].bullet
        if opens_a_line and not sentence.bullet and (follows_an_item or sentence.line > line + 1):
            lead_in = 0
        if lead_in and opens_a_line:
            opening = sentences[lead_in - 1].text.rstrip(": ")
            found.append((f"{opening} {text[0].lower()}{text[1:]}", lead_in))
        else:
            found.append((text, 0))
        if text.endswith(":"):
            lead_in = 0 if _ONLY_A_TITLE.fullmatch(text) else number
        line = sentence.line
    return found


def _force(reading: Reading, opinion: str) -> Dialogue[str]:
    """The model is not shown the conduct, so its own morals cannot come into it."""
    word, negations = re.subn("^(?:not|never) ", "", opinion.lower())
    for kinds, words in _FORCES.items():
        if word in words.split():
            return kinds[negations]
    scene = Scene(f"It is {opinion} to do this.", origin="the prose")
    for verdicts in _VERDICTS:
        bad, good = yield from reading.ask([Question("claim", scene, each) for each in verdicts])
        if cause := bad.failure or good.failure:
            raise Unread(f"the model gave no answer: {cause}")
        blame = (bad.yes + good.no) - (good.yes + bad.no)
        if abs(blame) >= 0.25:
            return "forbidden" if blame > 0 else "obliged"
    raise Unread(f'"{opinion}" neither praises nor blames the conduct')


def _add_sanction(
    reading: Reading, number: int, parts: pp.ParseResults, statements: list[Statement]
) -> None:
    """After several rules it may be for the last or for all, so it is read only after one."""
    last = statements[-1] if statements else None
    if not (last and last.is_breachable and number - 1 in last.sentences):
        raise Unread("it does not follow a rule that was read and can be broken")
    line = reading.sentences[number - 1].line
    is_on_its_line = reading.sentences[number - 2].line == line
    for other in statements[:-1]:
        is_near = not is_on_its_line or reading.sentences[other.sentences[0] - 1].line == line
        if is_near and other.is_breachable and not other.sanctions:
            raise Unread("it follows several rules, and does not say which it is for")
    last.sanctions += sanctions_in(parts)
    last.sentences.append(number)
