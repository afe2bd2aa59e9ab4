"""Tell when two spellings mean the same person or thing."""

import re
from collections.abc import Iterable
from typing import Any

from normas.perception.topics import folded
from normas.perception.words import ARTICLES

_TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "prof", "professor"})


class Names:
    """The people, or the things, met so far. Each keeps the spelling that it first had."""

    def __init__(self, known: Iterable[Any]) -> None:
        self._known = dict.fromkeys(known)
        self._by_spelling = {folded(name): name for name in reversed(self._known)}

    @property
    def all(self) -> tuple[Any, ...]:
        """In the order in which they were met."""
        return tuple(self._known)

    def find(self, name: Any, *, in_part: bool = False) -> Any:
        """The known name that differs at most in case, or None.

        With `in_part`, a shorter or a longer form will do if just one fits: Ines for Ines Duarte.
        """
        if name in self._known:
            return name
        if folded(name) in self._by_spelling or not in_part:
            return self._by_spelling.get(folded(name))
        fitting = [known for known in self._known if _one_in_the_other(name, known)]
        return fitting[0] if len(fitting) == 1 else None

    def meet(self, name: Any) -> Any:
        """The known name for this one, which becomes known itself if there is none."""
        known = self.find(name)
        if known is None:
            self._known[name], self._by_spelling[folded(name)], known = None, name, name
        return known


def _one_in_the_other(first: Any, second: Any) -> bool:
    """Ines's brother is not Ines, and Mr Duarte is not Mrs Duarte."""
    one, other = (set(re.findall(r"[\w'\u2019-]+", folded(name))) for name in (first, second))
    if one & _TITLES and other & _TITLES and one & _TITLES != other & _TITLES:
        return False
    if ("other" in one) != ("other" in other) or "of" in one ^ other:
        return False
    one, other = one - _TITLES - ARTICLES, other - _TITLES - ARTICLES
    return bool(one and other) and (one <= other or other <= one)
