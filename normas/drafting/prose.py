"""Cut prose into sentences, whether it is a paragraph, a list or a sign."""

import re
import unicodedata
from typing import NamedTuple

from normas.errors import NormasError, NoRuleFound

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
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u201c\u201d{}", "''\"\"()", "`")


class Sentence(NamedTuple):
    """A sentence, a heading or a list's item. `bullet` is the mark or number before its line."""

    text: str
    line: int
    bullet: str = ""


def sentences_of(prose: str, origin: str = "the prose") -> list[Sentence]:
    """All of them, in order.

    >>> [each.text for each in sentences_of("Guests must not:\\n- smoke\\nBe kind. Have fun!")]
    ['Guests must not:', 'smoke', 'Be kind.', 'Have fun!']
    """
    if len(prose) > MAX_PROSE:
        raise NormasError(f"{origin}: it is longer than the limit of {MAX_PROSE:,} characters")
    sentences: list[Sentence] = []
    for line in _lines(prose):
        found = _END.split(line.text)
        if max(map(len, found)) > MAX_SENTENCE:
            raise NormasError(
                f"{origin}:{line.line}: a sentence is longer than the limit of "
                f"{MAX_SENTENCE:,} characters"
            )
        sentences += [line._replace(text=text) for text in found]
    if not sentences:
        raise NoRuleFound(f"{origin}: it has no text")
    if len(sentences) > MAX_SENTENCES:
        raise NormasError(f"{origin}: it has more than the limit of {MAX_SENTENCES} sentences")
    return sentences


def _lines(prose: str) -> list[Sentence]:
    """Wrapped lines are joined."""
    lines: list[Sentence] = []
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
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {line}")
        else:
            lines.append(Sentence(line, number, bullet[0].strip() if bullet else ""))
        # Short lines with no stops are a sign's, and each stands alone.
        is_open = len(line) > 40 and line[-1] not in ".!?:"
    return lines
