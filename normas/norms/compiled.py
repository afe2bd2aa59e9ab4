"""A rule set loaded into the engine, and the engine's errors put into words."""

import math
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any

from normas.errors import NormasError, Problem, RuleError, RuleFileError, suggestion
from normas.norms.outline import Rule, Signature
from normas.norms.sources import Source, check_nesting
from normas.norms.vocabulary import (
    Declaration,
    TermLike,
    Vocabulary,
    checked_argument,
    checked_number,
)
from normas.prolog.bridge import EngineFailure, Reply, call, post
from normas.prolog.syntax import composed_source
from normas.prolog.terms import Term, Text, term_text

_CURLY_QUOTES = "\u2018\u2019\u201c\u201d"


@dataclass(frozen=True)
class NormInfo:
    """Where a norm stands, and how its author describes it."""

    id: str
    modality: str
    content: Term
    file: str
    line: int
    text: str
    source: str


def goal_texts(goals: Sequence[TermLike] | str, vocabulary: Vocabulary | None = None) -> list[str]:
    """Goals as Prolog text that is safe to hand to the reader."""
    texts = []
    for goal in [goals] if isinstance(goals, str) else goals:
        text = goal if isinstance(goal, str) else term_text(_plain(tuple(goal), vocabulary))
        checked_argument(text)
        check_nesting(text, "the goal")
        texts.append(composed_source(text))
    return texts


def _plain(part: Any, vocabulary: Vocabulary | None, kind: object = None) -> Any:
    """Part of a goal, with names and numbers as a step takes them. None is a variable."""
    if isinstance(part, tuple) and part and isinstance(part[0], str):
        declared = vocabulary.find(part) if vocabulary else None
        kinds = declared.types if declared else repeat(None)
        return (part[0], *map(_plain, part[1:], repeat(vocabulary), kinds))
    if isinstance(part, list):
        return [_plain(item, vocabulary) for item in part]
    if part is None or isinstance(part, Text) or (isinstance(part, float) and math.isinf(part)):
        return part
    return checked_number(part) if kind == "number" else checked_argument(part)


class CompiledRules:
    """The engine's copy of some sources. It is freed with this object."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = tuple(sources)
        self.norms: dict[str, NormInfo] = {}
        texts = [composed_source(source.text) for source in sources]
        _, self.handle, declared, norms, with_examples = self.call(
            "load", [len(text) for text in texts], packed="".join(texts)
        )
        weakref.finalize(self, post, "discard", self.handle).atexit = False
        for _, norm, modality, content, place, text, source in norms:
            self.norms[norm] = NormInfo(norm, modality, content, *self.place(place), text, source)
        self.vocabulary = Vocabulary((_declaration(*row[1:]) for row in declared), self.norms)
        self.files_with_examples: list[int] = sorted(set(with_examples))

    @cached_property
    def breachable(self) -> list[str]:
        """The ids of the prohibitions and obligations."""
        return [n.id for n in self.norms.values() if n.modality in ("forbidden", "obliged")]

    @cached_property
    def rules(self) -> list[Rule]:
        """The norms, effects and constitutive rules, as data."""
        rows = self.call("outline", self.handle)
        return [Rule.from_engine(row, self.place(row[3])) for row in rows]

    @cached_property
    def mentioned(self) -> frozenset[Signature]:
        """The names and arities of all that those rules speak of or read."""
        return frozenset().union(*(rule.mentions for rule in self.rules))

    def __reduce__(self) -> tuple[type["CompiledRules"], tuple[tuple[Source, ...]]]:
        return CompiledRules, (self.sources,)

    def place(self, place: Term) -> tuple[str, int]:
        """Turn the engine's File:Line into a file name and a line."""
        return self.sources[place[1]].name, place[2]

    def call(
        self, operation: str, *arguments: Any, packed: str = "", reply: Reply | None = None
    ) -> Any:
        """Run an operation of the engine, raising its errors in the author's terms."""
        try:
            return call(operation, *arguments, packed=packed, reply=reply)
        except EngineFailure as failure:
            raise self.error(failure.error) from None

    def error(self, error: Term) -> Exception:
        """The exception for what the engine threw."""
        match error:
            case ("problems", problems):
                return RuleFileError([self._problem(*problem[1:]) for problem in problems])
            case ("refused", message, name, candidates):
                return NormasError(message + suggestion(name, candidates))
            case ("rule_error", rule, cause):
                return RuleError(f"{self._rule(rule)} could not be evaluated: {cause}")
            case ("unsettled", norms):
                first = self.norms[norms[0]]
                return RuleError(
                    f"{first.file}:{first.line}: the situation never settles: "
                    f"the outcomes of {', '.join(norms)} keep changing with their own echoes"
                )
        return RuntimeError(f"a fault in the normas engine: {term_text(error)}")

    def _problem(self, place: Term, message: str, name: str, candidates: list[str]) -> Problem:
        file, line = self.place(place)
        written = "".join(self.sources[place[1]].text.split("\n")[line - 1 : line])
        if message.startswith("syntax error") and any(mark in written for mark in _CURLY_QUOTES):
            message += "; this line has curly quotation marks, and Prolog needs straight ones"
        return Problem(file, line, message + suggestion(name, candidates))

    def _rule(self, rule: Term | str) -> str:
        match rule:
            case ("rule", _, place):
                return "{}:{}: this counts_as, starts or stops rule".format(*self.place(place))
            case ("shown", index):
                return f"goal {index + 1} to show"
            case (_, norm):
                return f"{self.norms[norm].file}:{self.norms[norm].line}: the norm {norm}"
        return "the goal"


def _declaration(
    name: str, kind: str, sentence: str, names: list[str], types: list[Any], flags: list[str]
) -> Declaration:
    kinds = tuple(each if isinstance(each, str) else tuple(each[1]) for each in types)
    return Declaration(
        name, kind, sentence, tuple(names), kinds, "open" in flags, "internal" in flags
    )
