"""Tell when two spellings mean the same person or thing."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from normas.perception.topics import folded
from normas.perception.words import ARTICLES

_TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "prof", "professor"})


class Met(tuple[Any, ...]):
    """Names in the order in which they were met, with the indexes that found them.

    Later lists add to the same indexes, so that a diary's entry does not pay for its past.
    """

    places: dict[Any, int]
    by_spelling: dict[str, Any]

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


class Names:
    """The people, or the things, met so far. Each keeps the spelling that it first had."""

    def __init__(self, known: Iterable[Any]) -> None:
        if isinstance(known, Met) and len(known) == len(known.places):
            self._all = known
        else:
            self._all = Met(dict.fromkeys(known))
            self._all.places = {name: place for place, name in enumerate(self._all)}
            self._all.by_spelling = {folded(name): name for name in reversed(self._all)}
        self._new: list[Any] = []

    @property
    def all(self) -> Met:
        """In the order in which they were met."""
        if self._new:
            earlier, self._all = self._all, Met(self._all + tuple(self._new))
            vars(self._all).update(vars(earlier))
            self._new = []
        return self._all

    def _indexed(self) -> Met:
        """The indexes are made anew if another list has added to them."""
        if len(self._all) + len(self._new) != len(self._all.places):
            self._all, self._new = Names([*self._all, *self._new]).all, []
        return self._all

    def find(self, name: Any, *, in_part: bool = False) -> Any:
        """The known name that differs at most in case, or None.

        With `in_part`, a shorter or a longer form will do if just one fits: Ines for Ines Duarte.
        """
        known = self._indexed()
        if name in known.places:
            return name
        if folded(name) in known.by_spelling or not in_part:
            return known.by_spelling.get(folded(name))
        words = _words(name) - _TITLES - ARTICLES
        alike = (other for other in known.places if not words.isdisjoint(_words(other)))
        fitting = [other for other in alike if _one_in_the_other(name, other)]
        return fitting[0] if len(fitting) == 1 else None

    def meet(self, name: Any) -> Any:
        """The known name for this one, which becomes known itself if there is none."""
        known = self.find(name)
        if known is None:
            self.add(name)
        return name if known is None else known

    def add(self, name: Any) -> None:
        """Know a name as it is spelled, even beside one that differs only in case."""
        known = self._indexed()
        if name not in known.places:
            known.places[name] = len(known.places)
            known.by_spelling.setdefault(folded(name), name)
            self._new.append(name)


@lru_cache(maxsize=1 << 17)
def _words(name: Any) -> frozenset[str]:
    return frozenset(re.findall(r"[\w'\u2019-]+", folded(name)))


def _one_in_the_other(first: Any, second: Any) -> bool:
    """Ines's brother is not Ines, and Mr Duarte is not Mrs Duarte."""
    one, other = _words(first), _words(second)
    if one & _TITLES and other & _TITLES and one & _TITLES != other & _TITLES:
        return False
    if ("other" in one) != ("other" in other) or "of" in one ^ other:
        return False
    one, other = one - _TITLES - ARTICLES, other - _TITLES - ARTICLES
    return bool(one and other) and (one <= other or other <= one)
