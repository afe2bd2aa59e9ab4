"""Cut prose into sentences, whether it is a paragraph, a list or a sign."""

import re
import unicodedata

from normas.errors import NormasError

MAX_PROSE, MAX_SENTENCE, MAX_SENTENCES = 50_000, 1_000, 500

_BULLET = re.compile(
    r"(?:[-*+>\u2022\u2013\u2014]+|\(?(?:\d{1,3}(?:\.\d{1,3})*[.)]|\d\.\d+|[a-z][.)]|[ivx]+[.)]))\s+"
)
_TITLES = r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\b[MD]r\.)(?<!\bMs\.)(?<!\bMrs\.)(?<!\bSt\.)"
# These end a sentence only before a capital.
_SHORT_FORMS = "".join(
    rf"(?<!\b{form}\.)" for form in ("[ap].m", "etc", "max", "min", "no", "approx", "incl", "hrs")
)
_END = re.compile(rf"(?<=[.!?]){_TITLES}(?:\s+(?=[A-Z\"(])|(?i:{_SHORT_FORMS})\s+)")
_LEADS_IN = re.compile(r"\b(?:must|shall|should|may|not|never|to|please|always)$|n't$", re.I)
_BANS = re.compile(r"\b(?:prohibited|forbidden|banned|not (?:allowed|permitted))\b", re.I)
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d{}", "''\"\"()", "`")


def sentences_of(prose: str, origin: str = "the prose") -> list[str]:
    """A list's items each get its lead-in, if they need it.

    >>> sentences_of("Guests must not:\\n- smoke\\n- shout\\nBe kind. Have fun!")
    ['Guests must not smoke', 'Guests must not shout', 'Be kind.', 'Have fun!']
    """
    if len(prose) > MAX_PROSE:
        raise NormasError(f"{origin}: it is longer than the limit of {MAX_PROSE:,} characters")
    sentences: list[str] = []
    lead_in, is_spoken = "", False
    for number, line, is_item in _lines(prose):
        if not is_item:
            lead_in = ""
        elif lead_in:
            if not is_spoken:
                sentences.pop()
            line, is_spoken = f"{lead_in} {line[0].lower()}{line[1:]}", True
        found = _END.split(line)
        if max(map(len, found)) > MAX_SENTENCE:
            raise NormasError(
                f"{origin}:{number}: a sentence is longer than the limit of "
                f"{MAX_SENTENCE:,} characters"
            )
        sentences += found
        if line.endswith(":") and not is_item:
            heading, is_spoken = found[-1].rstrip(": "), False
            lead_in = heading if _LEADS_IN.search(heading) else "No" * bool(_BANS.search(heading))
    if not sentences:
        raise NormasError(f"{origin}: it has no text")
    if len(sentences) > MAX_SENTENCES:
        raise NormasError(f"{origin}: it has more than the limit of {MAX_SENTENCES} sentences")
    return sentences


def _lines(prose: str) -> list[tuple[int, str, bool]]:
    """Each line's number and text, and whether it is an item. Wrapped lines are joined."""
    lines: list[tuple[int, str, bool]] = []
    is_open = False
    plain = unicodedata.normalize("NFC", prose).translate(_PLAIN_MARKS).replace("**", "")
    for number, written in enumerate(plain.splitlines(), 1):
        line = " ".join("".join(c if c.isprintable() else " " for c in written).split())
        bullet = _BULLET.match(line)
        line = line[bullet.end() :] if bullet else line.lstrip("# ")
        if not any(map(str.isalnum, line)):
            is_open = False
            continue
        if is_open and not bullet and (line[0].islower() or line[0].isdigit()):
            first, text, is_item = lines.pop()
            lines.append((first, f"{text} {line}", is_item))
        else:
            lines.append((number, line, bool(bullet)))
        # Short lines with no stops are a sign's, and each stands alone.
        is_open = len(line) > 40 and line[-1] not in ".!?:"
    return lines
