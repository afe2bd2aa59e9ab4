"""Put set ways of stating a rule into the few forms that `frames` knows."""

import re
from collections.abc import Callable

from normas.perception.words import PREPOSITIONS, is_base_verb, is_gerund, lemmas

_QUANTITY = r"(?:\d[\d,.]*|one|two|three|four|five|six|seven|eight|nine|ten|an?)"
_PLACE = rf"(?:{PREPOSITIONS}) (?!(?:.* )?(?:in|on|at|by|with|during|between) ).+"
_IT_IS = r"it is (?:not )?(?:very |really |so )?\w+"
_ANYONE = r"people|you|someone|somebody|one|a person|everyone"
_REWRITINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    # A typed note may lack its "it", its "to" or its comma.
    r"is ((?:not )?\w+ to .+)": r"it is \1",
    rf"({_IT_IS}) (\w+) (.+)": lambda m: f"{m[1]} to {m[2]} {m[3]}" if _lacks_to(m) else m[0],
    r"((?:if|when) [^,]+?) (it is (?:not )?\w+ (?:not )?to .+)": r"\1, \2",
    rf"({_IT_IS}) (?:that )?(?:{_ANYONE}) (?:will|should|would) (.+)": r"\1 to \2",
    rf"({_IT_IS}) (?:that )?((?:\w+ ){{1,3}}?)(?:will|should|would) (.+)": r"\1 for \2to \3",
    rf"({_IT_IS}) (?:when|if|that) (?:{_ANYONE}) (?:is|are) (not )?(.+)": r"\1 \2to be \3",
    rf"({_IT_IS}) (?:when|if|that) (?:{_ANYONE}) (?:do(?:es)? (not ))?(.+)": r"\1 \2to \3",
    r"(?:under no circumstances|at no time|on no account),? (may|must|should|shall|can) "
    r"((?:an? |any |the )?\w+) (.+)": r"\2 must not \3",
    r"we do not (?:allow|permit|tolerate) (?:you|anyone|\w+s) to (.+)": r"do not \1",
    r"we do not (?:allow|permit|tolerate) (.+)": r"no \1",
    rf"(?:the |there is a )?speed limit( .+?)??(?: is| of|:)? ({_QUANTITY} ?\S+)(.*)": (
        r"do not drive faster than \2\1\3"
    ),
    rf"(?:the )?max(?:imum)?\.? (\w+)(?: is| of|:)? ({_QUANTITY}\b.*)": (
        r"your \1 must not exceed \2"
    ),
    rf"(\w+s) are limited to ({_QUANTITY})(?: per \w+)?": r"do not have more than \2 \1",
    rf"(.+?) (?:is|are) limited to ({_QUANTITY}\b.*)": r"your \1 must not exceed \2",
    rf"(.+?) ha(?:ve|s) ({_QUANTITY} \w+(?: (?:from|after) .+?)?) to (.+)": r"\1 must \3 within \2",
    r"(.+?) (?:is|are) due (back )?(within .+)": (
        lambda m: f"{m[1]} must be {'returned' if m[2] else 'paid'} {m[3]}"
    ),
    r"(.+?) (?:is|are) (?:reserved |only )for (.+)|(.+?) (?:is|are) for (.+) only": (
        lambda m: f"only {m[2] or m[4]} may use {(m[1] or m[3]).lower()}"
    ),
    rf"(\w+s|staff) only ({_PLACE})": r"only \1 may be \2",
    r"(within .+?), (.+)": lambda m: f"{m[2]} w{m[1][1:]}",
    r"(.+? (?:may|can|is|are)) only (.+?) ((?:if|when|while|once) .+)": r"\1 \2 only \3",
    rf"(.+? (?:may|can|is|are)) only (.+?) ({_PLACE})": r"\1 \2 only \3",
    rf"(.+? (?:may|can|allowed|permitted)\b.*?) ({_PLACE}) only": r"\1 only \2",
}
_LIST = re.compile(
    rf"((?:[\w-]+(?: [\w-]+)?, )*[\w-]+(?: [\w-]+)?),? (or|and) (.+?)( (?:{PREPOSITIONS}) .+)?"
)


def _lacks_to(found: re.Match[str]) -> bool:
    *_, judged = found[1].split()
    is_verb = is_base_verb(found[2]) and not re.fullmatch(f"{PREPOSITIONS}|will", found[2])
    return "ADJ" in lemmas(judged) and is_verb and "ADJ" not in lemmas(found[2])


def plainly(clause: str) -> str:
    """The clause, in other words if it has an idiom.

    >>> plainly("Under no circumstances may you swim")
    'you must not swim'
    """
    for pattern, replacement in _REWRITINGS.items():
        if found := re.fullmatch(pattern, clause, re.I):
            clause = replacement(found) if callable(replacement) else found.expand(replacement)
    return clause


def listed(phrase: str) -> list[str]:
    """Each thing that a prohibition lists, since a model denies sentences with alternatives.

    >>> listed("eat or drink in the lab"), listed("drink and drive")
    (['eat in the lab', 'drink in the lab'], ['drink and drive'])
    """
    found = _LIST.fullmatch(phrase)
    if not found:
        return [phrase]
    items, last, place = found[1].split(", "), found[3], found[4] or ""
    first, *rest = items[0].split()
    is_an_order = is_base_verb(first) and not is_gerund(first)
    if is_an_order and found[2] == "and":
        return [phrase]
    verb, _, shared = last.partition(" ")
    if is_an_order and rest and not (len(items) == 1 and shared and is_base_verb(verb)):
        others = [f"{first} {each}" for each in (*items[1:], last)]  # "bring food or drink"
        return [each + place for each in (items[0], *others)]
    if (is_an_order or is_gerund(first)) and not rest and shared:  # "cut or damage the trees"
        items = [f"{each} {shared}" for each in items]
    return [each + place for each in (*items, last)]
