"""Cut what a sentence says of conditions, exceptions, time and sanctions from its main clause."""

import re
from dataclasses import dataclass, field

from normas.language_models.numbers import numbers_in
from normas.perception.words import is_gerund, is_participle

_CONTRACTIONS = {
    r"\b(c)an(?:'t|not)\b": r"\1an not",
    r"\b(w)on't\b": r"\1ill not",
    r"n't\b": " not",
    r"'re\b": " are",
    r"'ve\b": " have",
    r"'ll\b": " will",
    r"\b(it|there|that|something)'s\b": r"\1 is",
}
_NEW_CLAUSE = re.compile(
    r"; (?:and |but )?| [-\u2013\u2014] |\u2014|, (?:but|so|otherwise) (?!only\b)|"
    r",? (?:and|or) (?=(?:anyone|offenders|you|please|do not|never|"
    r"be (?:fined|charged)|pay a|face)\b)"
    r"| \((?=[^)]*\b(?:fine|penalty)\b)|,? on (?=pain of)",
    re.I,
)
_REASON = re.compile(r",? (?:because|so that|so as to|in order to) .+|, (?:as|since) (?!long).+")
_EXCEPT = r"unless|except(?: when| if| where| that)?|with the exception of|other than|apart from"
_IF = r"if|when|whenever|while|provided(?: that)?|(?:as|so) long as|once"
_ONLY_IF = re.compile(
    rf",? (?:but )?only (?:(?:{_IF}) |(?=(?:with|in|at|on|by|after|before|between|during) ))(.+)"
)
_LEADING = re.compile(
    rf"(?:(unless)|{_IF}|where|in the event that|should(?= you)) (.+?)"
    r"(?:, (?:then )?| (?=you (?:must|should|have to|need|may|can)))(.+)",
    re.I,
)
_AFTER = re.compile(r"(?:(before)|after) (\w+ing\b.*?), (.+)", re.I)
_WHO = re.compile(
    r"((?:\w+ ){1,3}?)(?:who |that |(?=\w+ing )(?!\w+ing (?:must|may|is|are|shall)))(.+?),? "
    r"((?:must|shall|should|may|can|will|(?:has|have|needs?) to|(?:is|are) (?:\w+ ){1,2}to) .+)",
    re.I,
)
# "If a tenant breaks a window, the tenant must pay."
_ITS_SUBJECT = re.compile(r"an? (\w+) (.+), (?:the \1|that \1|they|he or she) (.+)", re.I)
_DEADLINE = re.compile(
    r",? (?:within|no later than|not later than|inside) (?P<count>[\w-]+) "
    r"(?:calendar |(?P<working>working |business ))?"
    r"(?P<unit>minute|hour|day|week|fortnight|month)s?"
    r"(?: (?:of|after|from) (?P<event>[^,]+))?",
    re.I,
)
_UNITS = {"fortnight": (14, "day"), "month": (30, "day")}


@dataclass
class Clause:
    """A main clause, and the phrases that were cut from it.

    Attributes:
        only_if: Phrases without which a permission does not hold.
        since: What the time is counted from.
        roughly: A unit of time that has no exact length in steps.
    """

    main: str
    conditions: list[str] = field(default_factory=list)
    exceptions: list[str] = field(default_factory=list)
    only_if: list[str] = field(default_factory=list)
    within: tuple[int, str] | None = None
    since: str = ""
    roughly: str = ""

    def cut(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        """Take the first match out of the main clause."""
        found = re.search(pattern, self.main)
        if found:
            self.main = (self.main[: found.start()] + self.main[found.end() :]).strip(" ,")
        return found


def clauses_of(sentence: str) -> list[str]:
    """The parts of a sentence that can each be a rule or a sanction, with no contractions."""
    text = sentence.capitalize() if sentence.isupper() else sentence
    for short, spelled in _CONTRACTIONS.items():
        text = re.sub(short, spelled, text, flags=re.I)
    parts = (_unbracketed(part).strip(' .!,;:"') for part in _NEW_CLAUSE.split(text))
    return [part for part in parts if any(map(str.isalpha, part))]


def _unbracketed(text: str) -> str:
    return re.sub(r"[()]", "", re.sub(r"(?<=\w)[()](?=\w)", " ", text.replace("(s)", "")))


def take_apart(text: str) -> Clause:
    """Each phrase is cut where its conjunction stands.

    >>> take_apart("If you cook, wash up within 2 hours, unless you are ill").main
    'wash up'
    """
    clause = Clause(text)
    clause.cut(_REASON)
    _cut_opening(clause)
    if found := _DEADLINE.search(clause.main):
        _cut_deadline(clause, found)
    if found := clause.cut(rf",? (?:{_EXCEPT}) (.+?)(?:,(?= (?:must|may|shall|is|are) )|$)"):
        clause.exceptions += alternatives(found[1])
    if found := clause.cut(_ONLY_IF):
        clause.only_if += alternatives(found[1])
    if found := clause.cut(rf",? (?:{_IF}) (?!a |per |every |possible|necessary|needed)(.+)"):
        clause.conditions.append(found[1])
    if found := _ITS_SUBJECT.fullmatch(f"{''.join(clause.conditions[:1])}, {clause.main}"):
        clause.conditions[0], clause.main = f"you {found[2]}", f"{found[1]}s {found[3]}"
    if found := _WHO.fullmatch(clause.main):
        subject, told = found[1].strip(), found[2]
        if not is_gerund(subject.split()[0]) and not re.search(r"\b(?:is|are|be|to)\b", subject):
            clause.main = f"{subject} {found[3]}"
            clause.conditions.insert(0, told if is_gerund(told.split()[0]) else f"you {told}")
    return clause


def alternatives(phrase: str) -> list[str]:
    """Split at "or" where each side stands alone, since a model denies lists of alternatives."""
    first, *others = re.split(
        r",? or (?:if |when |unless )?(?=(?:you|they|it|with|in|at|on|for|by|during|are|have) )",
        phrase,
    )
    subject = first.split()[0]
    return [first, *(f"{subject} {o}" if re.match("are |have ", o) else o for o in others)]


def _cut_opening(clause: Clause) -> None:
    if found := _LEADING.fullmatch(clause.main):
        (clause.exceptions if found[1] else clause.conditions).append(found[2])
        clause.main = found[3]
    elif found := _AFTER.fullmatch(clause.main):
        if found[1]:
            clause.main = f"{found[3]} before {found[2]}"
        else:
            clause.conditions.append(f"you {found[2]}")
            clause.main = found[3]
    elif found := re.fullmatch(
        r"(?:for|to|in order to|however|also|otherwise)\b[^,]*, (.+)", clause.main, re.I
    ):
        clause.main = found[1]


def _cut_deadline(clause: Clause, found: re.Match[str]) -> None:
    counts = [1] if found["count"] in ("a", "an") else numbers_in(found["count"])
    if len(counts) != 1 or not isinstance(counts[0], int) or not 0 <= counts[0] <= 10_000:
        return
    clause.cut(_DEADLINE)
    written = found["unit"].lower()
    size, unit = _UNITS.get(written, (1, written))
    clause.within, clause.since = (counts[0] * size, unit), found["event"] or ""
    if found["working"]:
        clause.roughly = "every day is taken as a working day"
    elif written == "month":
        clause.roughly = "a month is taken as 30 days"
    if is_participle(clause.since.partition(" ")[0]):
        clause.since = f"being {clause.since}"
