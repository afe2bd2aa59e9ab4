"""Check that an action happens in a story, and who does it.

An entailment model affirms "Lena returned it" of a Lena who meant to, and "Omar borrowed it" of an
Omar who lent it. In a timeline either error stands for good, so a yes is put to more tests.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from normas.language_models.answers import Answer
from normas.language_models.questions import Question
from normas.perception.local.presupposition import negated
from normas.perception.words import is_base_verb, is_past

Entails = Callable[[Sequence[tuple[str, str]]], list[Answer]]

_SUBJECT = r"(?:he|she|they|I|we)"
_CONJUNCTION = r"(?:and|but|so|or|then|while|when|where|as|because|before|after|until|once)"
_CLAUSE = r"(?:(?! (?:but|so|because|until)\b)[^,;.!?])*"
_INTENDS = (
    "mean[st]?|meaning|intend(?:s|ed|ing)?|plan(?:s|ned|ning)?|hop(?:es?|ed|ing)|want(?:s|ed)?|"
    "promis(?:es?|ed|ing)|vow(?:s|ed)?|forg[eo]ts?|forgotten|forgetting|fail(?:s|ed)?|tr(?:y|ies|ied)|"
    "(?:am|is|are|was|were|(?<=['\u2019])(?:s|m|re)) (?:going|about|supposed)|"
    "ought|(?:reminder|note|reminded \\w+)"
)
_NOT_DONE = re.compile(
    rf"\b(?:{_INTENDS}) to {_CLAUSE}"
    rf"|\b(?:(?:thought|thinks?|thinking) (?:about|of)|consider(?:s|ed)) \w+ing\b{_CLAUSE}"
    rf"|\b{_SUBJECT}(?: will| would| might| should| must|['\u2019]ll) {_CLAUSE}"
    # An errand that came to nothing: "went to the library to renew it, but".
    rf"| to (?!(?:the|a|an|his|her|their|my)\b)[a-z]+ (?:(?! to )[^,;.!?])*(?=,? (?:but|only to) )",
    re.IGNORECASE,
)
_RECALLED = re.compile(
    rf"\b((?:the|that|those) (?:[\w-]+ ){{1,3}}?)(?:that |which )?{_SUBJECT}(?: had|['\u2019]d) \w+"
    r"(?: out)?(?: from (?:the )?\w+)?",
    re.IGNORECASE,
)
# "Admired the cake Ann made". Without a verb before it, "on the way Ann fell" would match too.
_DESCRIBED = re.compile(
    rf"\b((?:the|that|those) (?:(?!{_CONJUNCTION} )[a-z-]+ ){{1,2}}?)"
    rf"(?:that |which )?(?:{_SUBJECT}|[A-Z]\w+) (\w+)"
    r"(?:(?! (?:and|but|so)\b)[^,;.!?])*"
)
_TIME = re.compile(r"\b(?:day|morning|afternoon|evening|night|moment|minute|time|week) $")
# "Tom used to" is a habit. "The ladder was used to" and "the ladder he used to" give a purpose.
_LONG_AGO = re.compile(
    rf"\b(?:(?:^|(?<=[.!?] )|(?<=that )|(?<=how ))[Ll]ast year,? |{_SUBJECT} once "
    rf"|(?P<who>(?:^|[.!?;,] |\b(?:{_CONJUNCTION}|that|how|said) )"
    rf"(?:{_SUBJECT}|[A-Z]\w+) |\bwho )used to )" + _CLAUSE
)
_DONE_AFTER_ALL = re.compile(
    r"\b(?:did (?:so|it|just that)|(?:and|finally|he|she|I) did[,.]|managed|succeeded|it worked|"
    r"agreed|(?:his|her|my|their) word)",
    re.IGNORECASE,
)
_BOTH_ACT = re.compile(r"\b(?:both|each|too|also|so did|as did|together|the same)\b", re.IGNORECASE)
_COMPANY = re.compile(r"\b(?:with|beside|accompanied by) (?:[\w'\u2019,-]+ ){0,6}$")
_LIKELY, _LEAD_OF_A_COMPANION = 0.5, 0.1
# An act is presupposed if the negated story still gets this much of a yes. Where the model is sure
# of an act it may overlook the negation, so it then takes more.
_SURVIVES, _SURE, _SURVIVES_IF_SURE = 0.25, 0.97, 0.9

_DETERMINER = (
    r"(?:an?|the|his|her|their|my|our|its|some|another|this|that|these|those|several|"
    r"two|three|four|five|\w+['\u2019]s)"
)
_AFTER_THE_NOUN = re.compile(
    r"(?:[,;.]| (?:back|to|from|for|on|in|into|at|with|by|and|so|that|which|he|she|they|I)\b).*"
)
_NO_THING = re.compile(r"(?:it|them|one|\w+ (?:more )?(?:hour|day|week|fortnight|month)s?)", re.I)
_LONGEST_THING = 6


def narrated(story: str) -> str:
    """The story without what is only intended, and without what it recalls in passing.

    >>> narrated("Lena meant to return the drill she had borrowed, but it rained.")
    'Lena, but it rained.'
    """
    if not _DONE_AFTER_ALL.search(story):
        story = _NOT_DONE.sub("", story)
    story = _DESCRIBED.sub(_without_its_clause, _RECALLED.sub(r"\1", story))
    story = _LONG_AGO.sub(_without_the_past, story)
    return re.sub(r"\s+(?=[,;.!?\s])", "", story)


def _without_the_past(found: re.Match[str]) -> str:
    """The past goes on after "and" only with a verb in its own form: "used to take it and go"."""
    goes_on = is_base_verb if found["who"] else is_past
    for conjunction in re.finditer(r" and (\w+)", found[0]):
        if not (conjunction[1].islower() and goes_on(conjunction[1])):
            return (found["who"] or "") + found[0][conjunction.start() :]
    return found["who"] or ""


def _without_its_clause(found: re.Match[str]) -> str:
    before = re.split(r"[,;.!?]| and | but ", found.string[: found.start()][-200:])[-1].split()
    has_verb = any(is_past(word) or word in ("is", "are", "has") for word in before)
    return found[1] if has_verb and is_past(found[2]) and not _TIME.search(found[1]) else found[0]


def confirmed(entails: Entails, question: Question, sentence: str, answer: Answer) -> Answer:
    """A claim's answer, with no more of a yes than the tests leave it."""
    story = question.scene.text or ""
    if answer.failure or answer.yes < 0.1:
        return answer
    plain, tokens = narrated(story), answer.tokens

    def chance(premise: str, claim: str = sentence) -> float:
        nonlocal tokens
        (said,) = entails([(premise, claim)])
        tokens += said.tokens
        return said.yes

    # "Returned something" is affirmed of almost anyone, so it needs the story's own word for it.
    if " something" in sentence and None in (question.term or ()) and not _verb_in(plain, question):
        return replace(answer, yes=0.0)
    yes = answer.yes if plain == story else min(answer.yes, chance(plain))
    reverse, rest = negated(plain)
    survives = _SURVIVES_IF_SURE if yes > _SURE else _SURVIVES
    if yes >= _LIKELY and reverse != plain and chance(reverse) >= survives:
        yes = min(yes, chance(rest)) if rest else 0.0
    for claim, lead in _of_rivals(question, sentence):
        if yes and chance(story, claim) > max(answer.yes + lead, _LIKELY):
            yes = 0.0
    return replace(answer, yes=yes, tokens=tokens)


def with_things_only(question: Question, answer: Answer) -> Answer:
    """Proposed values, cut down to noun phrases. An extractive model always proposes something."""
    rows = [
        [
            _thing(question, value) if kind == "thing" else value
            for (_, kind), value in zip(question.blanks, row, strict=True)
        ]
        for row in answer.values
    ]
    return replace(answer, values=[row for row in rows if None not in row])


def _thing(question: Question, span: str) -> str | None:
    """A thing follows a determiner or the sentence's verb, or is a title."""
    phrase = _AFTER_THE_NOUN.sub("", span).strip()
    people = [*question.others, *(agent.phrase for agent in question.about)]
    is_person = any(re.match(rf"{_name(name)}(?!['\u2019]s)", phrase) for name in people)
    if is_person or not 0 < len(phrase.split()) <= _LONGEST_THING or _NO_THING.fullmatch(phrase):
        return None
    lead = rf"(?:{_DETERMINER}|{_verb(question) or _DETERMINER}) "
    introduced = re.search(rf"\b{lead}{re.escape(phrase)}", question.scene.text or "", re.I)
    return phrase if introduced or re.match(lead, phrase, re.I) or phrase[0].isupper() else None


def _verb(question: Question) -> str:
    """The word after the sentence's subject."""
    subject = _name(question.about[0].phrase) if question.about else "^"
    found = re.search(rf"{subject} (\w+)", question.sentence, re.IGNORECASE)
    return found[1] if found else ""


def _verb_in(story: str, question: Question) -> bool:
    return _verb(question).lower() in story.lower()


def _of_rivals(question: Question, sentence: str) -> Iterator[tuple[str, float]]:
    """The claim about each other person whom the story names in one breath with its subject.

    With it comes the lead by which it must be likelier, for the act to be the other's.
    """
    story = question.scene.text or ""
    if len(question.about) != 1 or _BOTH_ACT.search(story):
        return
    own = _name(question.about[0].phrase)
    verb = re.search(rf"{own} (\w+)", sentence, re.IGNORECASE)
    if not verb or story.lower().count(verb[1].lower()) > 1:
        return
    for phrase in question.others:
        lead = _lead_needed(story, own, _name(phrase))
        if lead is not None:
            claim = sentence[: verb.start()] + f"{phrase} {verb[1]}" + sentence[verb.end() :]
            yield claim[:1].upper() + claim[1:], lead


def _lead_needed(story: str, own: str, other: str) -> float | None:
    """None if the two are no rivals. In "Tom came with Ann", the doubt goes against Ann."""
    found = re.search(rf"{own}([^.;!?]*?){other}|{other}([^.;!?]*?){own}", story, re.IGNORECASE)
    if not found:
        return None
    between = found[1] or found[2] or ""
    if _COMPANY.search(between):
        is_the_others_company = not found[1]
        return -_LEAD_OF_A_COMPANION if is_the_others_company else _LEAD_OF_A_COMPANION
    may_both_act = re.search(r"\b(?:and|while)\b|^, $", between)
    return None if may_both_act else 0


def _name(phrase: str) -> str:
    """A pattern for it, in which the daughter is also his daughter."""
    noun = re.sub("^[Tt]he ", "", phrase)
    article = f"{_DETERMINER} " if noun != phrase else ""
    return rf"(?<!\w){article}{re.escape(noun)}(?!\w)"
