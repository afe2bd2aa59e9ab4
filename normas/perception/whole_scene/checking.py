"""Hold a reply's rows against the vocabulary, the people and the story."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from normas.errors import NormasError
from normas.language_models.numbers import numbers_in
from normas.language_models.scenes import Agent, Scene
from normas.norms.vocabulary import Declaration
from normas.perception.names import Names
from normas.perception.reading import read_value
from normas.perception.topics import folded
from normas.perception.whole_scene.facts import Statement
from normas.perception.whole_scene.quotations import find_quotation
from normas.perception.whole_scene.reply import Row, split_arguments
from normas.prolog.terms import Term

NOT_GIVEN = ("?", "_", "", "null", "none", "unknown")
_ALIKE = 0.85
_LARGEST_COUNT = 20


def declaration_of(row: Row, declarations: Sequence[Declaration]) -> Declaration | None:
    """The declaration that a row names, in any letter case or with a slip of the pen."""
    names = [folded(each.name) for each in declarations]
    nearest = get_close_matches(folded(row.name)[:200], names, 1, _ALIKE)
    named = [each for each in declarations if folded(each.name) in nearest]
    fitting = [d for d in named if split_arguments(row.arguments, d.parameters) is not None]
    return next(iter(fitting or named), None)


def miscopied(statements: Sequence[Statement], scene: Scene) -> list[str]:
    """A fault for each number that the story does not have.

    It may have been worked out, so it stands if the model gives it again.
    A small number may be a count, and is let be.
    """
    shown = [value for each in statements if each.status == "shown" for value in each.term.args]
    large = [n for n in shown if isinstance(n, int | float) and n > _LARGEST_COUNT]
    if scene.image or not large:
        return []
    known = {*numbers_in(scene.text or ""), *(agent.id for agent in scene.agents)}
    return [f"the story does not have the number {n}" for n in large if n not in known]


def _whole_number(number: int, story: str) -> int | float:
    """A comma ends an argument, so a small model writes 71 for a story's 71,000."""
    begun = set(re.findall(rf"(?<![\d.,]){number}(?:,\d{{3}})+(?:\.\d+)?", story))
    if number <= _LARGEST_COUNT or len(begun) != 1 or number in numbers_in(story):
        return number
    return numbers_in(begun.pop())[0]


@dataclass(frozen=True)
class RowChecker:
    """Turns rows into statements about these agents."""

    scene: Scene
    agents: Sequence[Agent]

    def checked(self, row: Row, declared: Declaration) -> tuple[Statement | None, str | None]:
        """A row's statement, and its fault if it has one. With a fault, the statement is unclear.

        A row that has one person in two places has neither: no such fact is ever read.
        """
        written = f"{row.name}({row.arguments:.200})"
        values = split_arguments(row.arguments, declared.parameters)
        faults, arguments = [], [None] * len(declared.types)
        if folded(row.name) != folded(declared.name):
            faults.append(f"the vocabulary has no {row.name:.80}")
        if values is None:
            faults.append(f"{written} needs the arguments ({', '.join(declared.parameters)})")
        for place, value in enumerate(values or ()):
            try:
                arguments[place] = self._argument(declared.types[place], value)
            except ValueError as fault:
                faults.append(f"in {written}, {fault}")
        people = [a for a, kind in zip(arguments, declared.types, strict=True) if kind == "agent"]
        if not faults and len(set(people)) < len(people):
            return None, None
        quote = find_quotation(row.quote, self.scene.text or "")
        is_seen = self.scene.image and not (self.scene.text and row.quote.strip())
        if not (quote or is_seen or row.status == "unclear"):
            faults.append(f"the quote for {written} was not in the story, word for word")
        status = "unclear" if faults else row.status
        statement = Statement(Term((declared.name, *arguments)), status, quote or "")
        return statement, "; ".join(faults) or None

    def _argument(self, kind: str | tuple[str, ...], value: str) -> Any:
        if kind == "agent":
            if (agent := self.agent_called(value)) is None:
                raise ValueError(f"{value:.80} is not one of the people")
            return agent.id
        if isinstance(kind, tuple):
            for choice in kind:
                if folded(choice) == folded(value):
                    return choice
            raise ValueError(f"{value:.80} is not one of the choices")
        if value.lower() in NOT_GIVEN:
            return None
        try:
            read = read_value(kind, value.replace("_", " "))
        except (NormasError, ValueError):
            raise ValueError(f"{value:.80} is not a plain {kind}") from None
        return _whole_number(read, self.scene.text or "") if isinstance(read, int) else read

    def agent_called(self, name: str) -> Agent | None:
        """By phrase or id, or by a shorter or a longer form if just one fits."""
        by_phrase = {agent.phrase: agent for agent in self.agents}
        by_id = {str(agent.id): agent for agent in self.agents}
        if found := Names(by_phrase).find(name) or Names(by_id).find(name):
            return by_phrase.get(found) or by_id[found]
        return by_phrase.get(Names(by_phrase).find(name, in_part=True))
