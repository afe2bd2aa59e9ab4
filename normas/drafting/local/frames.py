"""Find the conduct in a main clause, and the words round it that say what is thought of it."""

import re
from dataclasses import dataclass, replace

from normas.drafting.local import claims
from normas.drafting.rules import Modality
from normas.perception.words import PREPOSITIONS, is_base_verb, is_gerund, is_participle

_ALLOWED = (
    "allowed|permitted|admitted|welcome|free|entitled|able|okay|ok|fine|acceptable|alright|"
    "normal|understandable|reasonable"
)
_REQUIRED = (
    "required|expected|asked|requested|obliged|supposed|reminded|encouraged|advised|"
    "mandatory|compulsory|necessary|important|essential"
)
_BANNED = "forbidden|prohibited|banned|illegal"
_STRESS = r"(?:(?:strictly|always|also|kindly|very|absolutely|perfectly|totally|only) )*"
_NOT = r"(?P<negation>not |never )?"
_MODAL = re.compile(
    rf"(?P<subject>.+?),? {_STRESS}(?:(?P<modal>must|shall|should|may|can|ought|will need to|"
    rf"(?:have|has|needs?) to|need(?= not))|"
    rf"(?P<free>do(?:es)? not (?:have|need) to)) {_STRESS}{_NOT}"
    r"(?:to )?(?P<conduct>.+)",
    re.I,
)
_BE_TO = re.compile(
    rf"(?P<subject>.+?) (?:is|are) {_STRESS}{_NOT}{_STRESS}"
    rf"(?:(?P<word>{_ALLOWED}|{_REQUIRED}|{_BANNED}|responsible) )?"
    r"(?P<conduct>(?:not )?(?:to|from(?= \w+ing)|for(?= \w+ing)) .+)",
    re.I,
)
_IT_IS = re.compile(
    r"it (?:is|would be|can be) (?P<words>.+?)(?: (?:for|of) (?P<subject>(?:\w+ ){0,2}?\w+))?"
    r" (?P<conduct>(?:not |never )?to .+)",
    re.I,
)
_IS_SO = re.compile(
    rf"(?P<conduct>.+?)(?: is| are| will)?:? {_STRESS}{_NOT}(?:be )?{_STRESS}"
    rf"(?P<word>{_BANNED}|allowed|permitted|admitted|tolerated|required|mandatory|compulsory|"
    r"(?<=is |re )(?:welcome|fine|okay|ok))(?P<rest> .+)?",
    re.I,
)
_JUDGED = re.compile(r"(?P<conduct>.+?) (?P<words>(?:is|are|can|could|might|makes|shows) .+)", re.I)
_ORDER = re.compile(
    r"(?:(?:please|kindly|always|just|and|also|so|but|then),? )*"
    r"(?:we (?:ask|expect|request|require) (?:that )?(?:you|everyone|\w+s) |"
    r"(?:make sure|ensure|be sure|remember|do not forget) (?:that )?(?:you )?(?=to |\w+ ))?"
    r"(?P<conduct>.+)",
    re.I,
)
_REFRAIN = re.compile(
    r"(?:to )?(?:try (?:to )?)?(?:do not|not|never|(?:avoid|refrain from)(?= \w+ing\b))"
    r"(?: ever)?(?: to)? (.+)",
    re.I,
)
_PLEASANTRY = re.compile(
    r"(?:welcome|enjoy|thanks?|have (?:a|fun)|note|see|last|open|cheers|read|contact)\b", re.I
)
_FINITE = re.compile(r"\b(?:is|are|was|were|will|has)\b")
_ANYONE = re.compile(
    r"(?:all |any |an? |every |no )?(?:you|we|one|everyone|everybody|anyone|anybody|nobody|no-one|"
    r"people|persons?|those|all|users?)",
    re.I,
)
_LONGEST_SUBJECT = 8
_OPPOSITE: dict[Modality, Modality] = {
    "obliged": "forbidden",
    "forbidden": "obliged",
    "permitted": "exempt",
    "exempt": "permitted",
}


@dataclass(frozen=True)
class Frame:
    """A main clause, taken apart.

    Attributes:
        quote: The words that name the conduct.
        conduct: That as a sentence.
        modality: None if it turns on a word of praise or blame, which a model must weigh.
        judgement: Then, the clause with "do this" in place of the conduct.
        abstains: What is judged is that one does not do it.
        people: Whom it binds, unless that is everyone.
        thing: The subject of a passive.
        in_third_person: It has a subject, which is not "you".
    """

    quote: str
    conduct: str
    modality: Modality | None
    judgement: str = ""
    abstains: bool = False
    people: str = ""
    thing: str = ""
    in_third_person: bool = False

    def judged(self, modality: Modality) -> Modality:
        """The modality of the conduct, from that of the clause."""
        return _OPPOSITE[modality] if self.abstains else modality


def find_frame(clause: str, may_be_an_order: bool) -> Frame | None:
    """None if the clause has no form that a rule takes. A heading can look like an order."""
    if found := re.fullmatch(r"(?:please )?feel free (to .+)", clause, re.I):
        return _with_verb(found[1], "permitted")
    clause = re.sub(
        r"^(it is (?:\w+ )??\w+)(?<! for) (?:that )?you (?:will )?", r"\1 to ", clause, flags=re.I
    )
    if found := _IT_IS.fullmatch(clause):
        frame = _with_verb(found["conduct"], _of_words(found["words"]), found["subject"] or "")
        return frame and replace(frame, judgement=f"It is {found['words']} to do this.")
    order = _ORDER.fullmatch(clause)
    conduct = order["conduct"] if order else clause
    if re.match(r"(?:do not|never|avoid|refrain) ", conduct, re.I):
        return _with_verb(conduct, "obliged")
    is_about_doing = is_gerund(re.sub(r"^not ", "", clause, flags=re.I).split()[0])
    for find in (_by_modal, _by_status, _by_sign):
        if frame := find(conduct if conduct[0].isalpha() else clause):
            return frame
    if is_about_doing and (found := _JUDGED.fullmatch(clause)):
        frame = _with_verb(found["conduct"], _of_words(re.sub(r"^\w+ ", "", found["words"])))
        return frame and replace(frame, judgement=f"Doing this {found['words']}.")
    is_marked = conduct != clause
    first = re.sub(r"^(?:not )?to ", "", conduct).split()[0]
    is_plain = not _PLEASANTRY.match(conduct) and not _FINITE.search(conduct.split(" that ")[0])
    if is_base_verb(first) and is_plain and (is_marked or may_be_an_order):
        return _with_verb(conduct, "obliged")
    return None


def _by_modal(clause: str) -> Frame | None:
    """As in "guests must not smoke" and "guests are asked to knock"."""
    modality: Modality | None
    if found := _MODAL.fullmatch(clause):
        modal, negated = (found["modal"] or "").lower(), bool(found["negation"])
        is_an_effect = modal in ("may", "can") and re.match(
            r"(?:make|lead|result|cause)\b", found["conduct"]
        )
        if is_an_effect and not _ANYONE.fullmatch(found["subject"]):
            return None
        if found["free"] or modal == "need":
            modality = "exempt"
        elif negated:
            modality = "forbidden"
        else:
            modality = "permitted" if modal in ("may", "can") else "obliged"
    elif (found := _BE_TO.fullmatch(clause)) and (
        found["word"] or re.match(r"(?:not )?to be ", found["conduct"]) or found["negation"]
    ):
        word = "required" if found["word"] == "responsible" else found["word"]
        modality = _of_words(f"{found['negation'] or ''}{word or 'allowed'}")
        modality = modality if word or found["negation"] else "obliged"
    else:
        return None
    subject = found["subject"]
    if re.match(r"(?:no|nobody)\b", subject, re.I):
        modality = "exempt" if re.search(r"(?:has|needs) to|required", clause) else "forbidden"
    return _with_verb(found["conduct"], modality, subject)


def _by_status(clause: str) -> Frame | None:
    """As in "smoking is not allowed indoors" and "open fires forbidden"."""
    if not (found := _IS_SO.fullmatch(clause)):
        return None
    named, barred = re.subn(r"^no ", "", found["conduct"], flags=re.I)
    word = found["word"].replace("tolerated", "allowed")
    modality = "forbidden" if barred else _of_words(f"{found['negation'] or ''}{word}")
    return Frame(named, claims.thing_or_deed(named + (found["rest"] or "")), modality)


def _by_sign(clause: str) -> Frame | None:
    """As in "no diving"."""
    found = re.fullmatch(
        r"(?:there (?:is|will be|is to be) |strictly |absolutely )?no (?!one |need )(.+)",
        clause,
        re.I,
    )
    return Frame(found[1], claims.thing_or_deed(found[1]), "forbidden") if found else None


def _of_words(words: str) -> Modality | None:
    """None unless they are among the few whose force is fixed."""
    found = re.fullmatch(rf"{_STRESS}{_NOT}{_STRESS}(\w+)", words.lower())
    if not found:
        return None
    if re.fullmatch(_ALLOWED, found[2]):
        return "forbidden" if found["negation"] else "permitted"
    if re.fullmatch(_REQUIRED, found[2]):
        return "exempt" if found["negation"] else "obliged"
    if re.fullmatch(_BANNED, found[2]):
        return "permitted" if found["negation"] else "forbidden"
    return None


def _with_verb(phrase: str, modality: Modality | None, subject: str = "") -> Frame | None:
    refrains = _REFRAIN.fullmatch(phrase)
    phrase = re.sub(r"^(?:to|from|for) ", "", refrains[1] if refrains else phrase)
    setting = ""
    if found := re.fullmatch(rf"((?:{PREPOSITIONS}) .+?)(?:, (.+)| (you))", subject, re.I):
        setting, subject = f" {found[1][0].lower()}{found[1][1:]}", found[2] or found[3]
    if not claims.starts_with_verb(phrase) or len(subject.split()) > _LONGEST_SUBJECT:
        return None
    people = "" if _ANYONE.fullmatch(subject) else subject
    frame = Frame(phrase, claims.deed(phrase + setting), modality, "", bool(refrains), people)
    frame = replace(frame, in_third_person=subject.lower() not in ("", "you"))
    done = re.fullmatch(r"be (?:\w+ly )?((\w+).*)", phrase)
    is_told_of_people = claims.is_person(people) and " by " in phrase
    if done and people and is_participle(done[2]) and not is_told_of_people:
        conduct = claims.passive(people, done[1] + setting)
        return replace(frame, quote=done[1], conduct=conduct, people="", thing=people)
    return frame
