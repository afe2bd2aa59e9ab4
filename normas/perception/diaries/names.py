"""Tell when a scene means someone or something that the timeline already has a name for."""

from collections.abc import Iterable, Mapping
from typing import Any

from normas.norms.vocabulary import Vocabulary, as_term
from normas.perception.names import Names
from normas.prolog.terms import Term


class KnownNames:
    """The names of a timeline's people and things."""

    def __init__(
        self, vocabulary: Vocabulary, people: Iterable[Any], things: Iterable[str]
    ) -> None:
        self._vocabulary = vocabulary
        self.people, self.things = Names(people), Names(things)

    def copy(self) -> "KnownNames":
        """One that meets further names by itself."""
        return KnownNames(self._vocabulary, self.people.all, self.things.all)

    def meet_names_in(self, term: Term) -> None:
        """Learn the names in one of the timeline's own terms."""
        declared = self._vocabulary.find(term)
        for kind, value in zip(declared.types if declared else (), term.args, strict=False):
            if isinstance(value, str) and kind in ("agent", "thing", "text"):
                (self.people if kind == "agent" else self.things).meet(value)

    def respelled(
        self, written: Term, aliases: Mapping[Any, Any] | None = None, *, in_part: bool = False
    ) -> Term:
        """An input in the timeline's names.

        `aliases` has those of one scene's people. With `in_part`, the oak desk is the desk.
        """
        name = written.name.lower()
        if name in ("start", "stop", "unknown"):
            inner = self.respelled(as_term(written[1]), aliases, in_part=in_part)
            return Term((name, inner, *written[2:]))
        if name == "tick":
            return written
        term = self._vocabulary.checked(written, blanks=True)
        declared = self._vocabulary.find(term)
        values = list(term.args)
        for place, kind in enumerate(declared.types if declared else ()):
            value = values[place]
            if kind == "agent" and value is not None:
                values[place] = self.people.meet((aliases or {}).get(value, value))
            elif kind in ("thing", "text") and isinstance(value, str):
                values[place] = self.things.find(value, in_part=in_part) or self.things.meet(value)
        return Term((term.name, *values))
