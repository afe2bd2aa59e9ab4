"""Random situations in the words of any rule file."""

from collections.abc import Sequence
from random import Random
from typing import Any

from normas.language_models.scenes import Agent
from normas.norms.rule_set import Norms
from normas.norms.values import values_of
from normas.norms.vocabulary import Declaration
from normas.perception.topics import Topic, find_topics
from normas.prolog.terms import Term

ACTOR, OTHER = "Ann", "Bob"
_ACTS_A_TURN = 1.5


class Situations:
    """Each fact holds half of the time, and an agent does an act or two, all independently.

    Values are the constants that the rules mention, with numbers on either side of each.
    """

    def __init__(self, norms: Norms, random: Random) -> None:
        compiled, self._random = norms.compiled, random
        declared = [each for each in compiled.vocabulary.declarations.values() if not each.internal]
        paired = any(each.types.count("agent") > 1 for each in declared)
        self.agents = [ACTOR, OTHER][: 1 + paired]
        topics = find_topics(compiled.vocabulary, [Agent(name, name) for name in self.agents], ())
        self._own = [t for t in topics if _is_action(t.declaration) and t.terms[0][1:2] == (ACTOR,)]
        self._context = [topic for topic in topics if topic not in self._own]
        self._act_chance = min(0.5, _ACTS_A_TURN / max(1, len(self._own)))
        self._values = values_of(compiled)

    def context(self) -> list[Term]:
        """What holds, and what anyone but the actor does."""
        return self._some(self._context)

    def acts(self) -> list[Term]:
        """What the actor does."""
        return self._some(self._own)

    def _some(self, topics: Sequence[Topic]) -> list[Term]:
        found = []
        for topic in topics:
            if self._random.random() < (self._act_chance if _is_action(topic.declaration) else 0.5):
                found.append(self._filled(topic.declaration, self._random.choice(topic.terms)))
        return found

    def _filled(self, declared: Declaration, term: Term) -> Term:
        values = list(term.args)
        for place, value in enumerate(values):
            if value is None:
                values[place] = self._random.choice(self._choices(declared, place))
        return Term.of(term.name, *values)

    def _choices(self, declared: Declaration, place: int) -> list[Any]:
        if declared.types[place] != "number":
            return [*self._values.names(declared, place), "this", "that"]
        numbers = self._values.of(declared, place, plain=False)
        return [*numbers, 2 * numbers[-1]]


def _is_action(declared: Declaration) -> bool:
    return declared.kind == "action"
