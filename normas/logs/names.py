"""When two names of activities or columns are the same, and what a rule file calls them."""

import re
import unicodedata

from normas.norms.vocabulary import BUILT_IN_EVENTS

_RESERVED = {*BUILT_IN_EVENTS, "now", "agent", "start", "stop", "tick", "unknown", "holds"}
_RESERVED |= {"action", "fact", "norm", "overrides", "counts_as", "starts", "stops", "example"}
_RESERVED |= {"forbidden", "permitted", "obliged", "exempt", "include"}
# Marks that change a meaning: a minus sign, one between digits as in 1.5, and the ! of !=.
_TELLING_MARK = re.compile(r"[%#&@*]|(?<!\w)-(?=\d)|(?<=\d)[.,:/](?=\d)|!(?==)")
_BETWEEN_DIGITS = re.compile(r"(?<=\d) (?=\d)")
_WORDS = {".": "point", "-": "minus", "#": "number", "&": "and", "/": "of", "!": "not"}


def _parts(name: str) -> list[str]:
    """Its words, and each symbol by itself. Vowel signs and accents belong to their words."""
    # Folding gives the Turkish capital I a dot of its own.
    folded = unicodedata.normalize("NFKC", name.casefold()).casefold().replace("i\u0307", "i")
    telling = {found.start() for found in _TELLING_MARK.finditer(folded)}
    spaced = []
    for place, character in enumerate(folded):
        category = unicodedata.category(character)[0]
        if category in "LMN":
            spaced.append(character)
        elif category == "S" or place in telling:
            spaced.append(f" {character} ")
        else:
            spaced.append(" ")
    return "".join(spaced).split()


def _is_symbol(part: str) -> bool:
    return unicodedata.category(part[0])[0] in "SP"


def identity(name: str) -> str:
    """Equal for names that differ only in letter case, spaces and marks such as `-` or `!`.

    >>> identity("Send Fine!") == identity("send_fine"), identity("Fee < 5") == identity("Fee > 5")
    (True, False)
    """
    return _BETWEEN_DIGITS.sub("_", " ".join(_parts(name))).replace(" ", "") or name.strip()


def bare(name: str) -> str:
    """Its letters and digits alone."""
    return "".join(part for part in _parts(name) if not _is_symbol(part))


def action_name(activity: str) -> str:
    """What to call an activity in a rule file. One of the language's own names gets `_case`.

    >>> action_name("Approve < 500"), action_name("Start")
    ('approve_less_than_500', 'start_case')
    """
    parts = _parts(activity)
    words = [_spelled(part) if _is_symbol(part) else part for part in parts]
    name = "_".join(words or map(_spelled, activity.strip()))
    return f"{name}_case" if name in _RESERVED else name


def _spelled(symbol: str) -> str:
    name = _WORDS.get(symbol) or unicodedata.name(symbol, f"u{ord(symbol):x}")
    return re.sub(r"\W", "_", name.lower().removesuffix(" sign"))
