"""Random situations in the words of any rule file."""

import re
from collections.abc import Sequence
from random import Random
from typing import Any

from normas.language_models.scenes import Agent
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import Declaration
from normas.perception.topics import Topic, find_topics
from normas.prolog.terms import Term

ACTOR, OTHER = "Ann", "Bob"
_NOT_CODE = re.compile(r'%[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"', re.DOTALL)
_NUMBER = re.compile(r"(?<![\w.])\d{1,15}(?:\.\d+)?")
_ARGUMENT = re.compile(r"[(\[,=]\s*([a-z]\w*)\s*(?=[)\],.;])")
_NOT_VALUES = {"agent", "number", "text", "thing", "open", "internal", "dormant", "inf", "true"}
_MOST_NAMES, _MOST_NUMBERS = 6, 12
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
        clauses = re.split(
            r"\.\s", _NOT_CODE.sub("", "\n".join(s.text for s in compiled.sources)) + " "
        )
        code = ". ".join(
            each for each in clauses if not each.lstrip().startswith(("example", ":-"))
        )
        taken = (
            _NOT_VALUES
            | set(compiled.norms)
            | {name for name, _ in compiled.vocabulary.declarations}
        )
        names = [name for name in dict.fromkeys(_ARGUMENT.findall(code)) if name not in taken]
        self._names = [*names[:_MOST_NAMES], "this", "that"]
        mentioned = [float(n) if "." in n else int(n) for n in dict.fromkeys(_NUMBER.findall(code))]
        mentioned = sorted(mentioned, reverse=True)[:_MOST_NUMBERS] or [10]
        self._numbers = sorted(
            {max(0, n + d) for n in mentioned for d in (-1, 0, 1)} | {2 * mentioned[0]}
        )

    def context(self) -> list[Term]:
        """What holds, and what anyone but the actor does."""
        return self._some(self._context)

    def acts(self) -> list[Term]:
        """What the actor does."""
        return self._some(self._own)

    def _some(self, topics: Sequence[Topic]) -> list[Term]:
        return [
            Term(map(self._value, (None, *each.declaration.types), self._random.choice(each.terms)))
            for each in topics
            if self._random.random() < (self._act_chance if _is_action(each.declaration) else 0.5)
        ]

    def _value(self, kind: Any, value: Any) -> Any:
        if value is not None:
            return value
        return self._random.choice(self._numbers if kind == "number" else self._names)


def _is_action(declared: Declaration) -> bool:
    return declared.kind == "action"
