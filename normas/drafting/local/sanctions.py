"""Read a clause that names a sanction."""

import re
from typing import NamedTuple

from normas.language_models.numbers import numbers_in

_MONEY = re.compile(
    r"[$\u00a3\u20ac] ?(\d[\d,]*(?:\.\d+)?)|"
    r"([\w.,-]+) (?:pounds?|euros?|dollars?|coins?|credits?)\b|"
    r"\b(?:fined?|penalty)(?: of| is|:)? (\d[\d,]*(?:\.\d+)?)"
)
_FINE = re.compile(r"\b(?:fine[sd]?|penalt(?:y|ies)|charged?|incurs?|late fee|pain of)\b", re.I)
_KINDS = {
    "suspension": r"suspen(?:ded|sion)|withdraw(?:n|al)|revoked|lose (?:your|their)",
    "ban": r"(?:be|get) banned|an? (?:\w+ )?ban\b|expelled|expulsion|evict|terminat",
    "removal": r"asked to leave|(?:be|get) (?:removed|towed|clamped|confiscated|deleted)",
    "warning": r"(?:a|written) warning|be warned",
}
_THREAT = re.compile(r"\b(?:will|risks?|results?|lead|liable|face|means|gets?|may be)\b", re.I)
_OFFENDER = re.compile(
    r"(?:anyone|anybody|those|whoever|if you|\w+s)(?: who)?(?: (?:is |are )?(?:caught|found))? "
    r"(.+?),? (?:you )?(?:will|shall|is|are|faces?|pays?|risks?) ",
    re.I,
)
_OFFENCE = re.compile(r"(\w+ing\b.*?) (?:carries|incurs|costs|results|will|is)\b", re.I)
_ANY_RULE = re.compile(
    r"\b(?:these|the|any) (?:\w+ ){0,3}rules?\b|\bbreaches\b|\bviolations\b", re.I
)


class Sanction(NamedTuple):
    """`conduct` is what the clause says it is for, and `for_all` that it is for any rule."""

    fine: float | None
    other: str | None
    conduct: str
    for_all: bool


def find_sanction(clause: str) -> Sanction | None:
    """None for any other clause.

    >>> find_sanction("Anyone caught smoking will be fined $50")
    Sanction(fine=50, other=None, conduct='smoking', for_all=False)
    """
    money = _MONEY.search(clause) if _FINE.search(clause) else None
    amounts = numbers_in(next(filter(None, money.groups()))) if money else []
    kinds = [kind for kind, words in _KINDS.items() if re.search(words, clause, re.I)]
    other = kinds[0] if kinds and _THREAT.search(clause) else None
    if not (amounts or other):
        return None
    offender = _OFFENDER.match(clause) or _OFFENCE.match(clause)
    conduct = offender[1] if offender and offender[1] not in ("will", "may") else ""
    return Sanction(amounts[0] if amounts else None, other, conduct, bool(_ANY_RULE.search(clause)))
