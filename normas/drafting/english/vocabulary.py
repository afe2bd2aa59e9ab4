"""Give a draft's sentences their terms: those of the rules that it extends, or new ones."""

import re
import unicodedata
from collections.abc import Container
from functools import lru_cache
from typing import Any

from normas.drafting.english.phrases import AMOUNT, RESPONSIBLE, WHO
from normas.drafting.reading import Reading
from normas.errors import RuleFileError
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import Declaration
from normas.perception.words import content_words
from normas.prolog.terms import Term, Text, Variable

PREFIXES = {"forbidden": "no", "obliged": "must", "permitted": "may", "exempt": "need_not"}
_WORDS_IN_A_NAME = 3
_NEGATION = re.compile(r"\b(?:not|no|never)\b")


class DraftVocabulary:
    """One term for each distinct sentence.

    Args:
        actions: The sentences that tell of something done. Any other is a fact.
        may_be_unseen: Those that are `open`.
    """

    def __init__(self, reading: Reading, actions: Container[str], may_be_unseen: Container[str]):
        self._reading, self._actions, self._open = reading, actions, may_be_unseen
        old = reading.base.vocabulary.declarations.values() if reading.base else ()
        self._old = [each for each in old if not each.internal]
        self._taken = {key[0] for each in reading.kept if (key := each.helper or each.declared)}
        self._heads: dict[str, tuple[str, tuple[Any, ...], bool]] = {}

    def term(self, sentence: str, agent: Any, amount: Any = None, other: Any = None) -> Any:
        """A sentence's term. `other` fills the arguments that the sentence does not speak of."""
        name, marks, _ = self._head(sentence)
        arguments = [{WHO: agent, AMOUNT: amount}.get(mark, other) for mark in marks]
        return Term.of(name, *arguments) if arguments else name

    def is_action(self, sentence: str) -> bool:
        """Whether it happens in a step, and does not hold."""
        return self._head(sentence)[2]

    def _head(self, sentence: str) -> tuple[str, tuple[Any, ...], bool]:
        if sentence not in self._heads:
            simply = sentence.replace(RESPONSIBLE, "had", 1)
            self._heads[sentence] = self._known(simply) or self._declare(sentence, simply)
        return self._heads[sentence]

    def _known(self, sentence: str) -> tuple[str, tuple[Any, ...], bool] | None:
        """The declaration with just its words or else, if only one does, that has them all."""
        words = _words(sentence)
        fitting = [each for each in self._old if _fits(sentence, each)]
        same = [each for each in fitting if words in (_words(each.template), _words(each.name))]
        if len(same or fitting) != 1:
            return None
        (declared,) = same or fitting
        marks = [AMOUNT if kind == "number" else "" for kind in declared.types]
        if WHO in sentence:
            marks[0] = WHO
        marks = [mark if mark and mark in sentence else "" for mark in marks]
        return declared.name, tuple(marks), declared.kind == "action"

    def _declare(self, sentence: str, simply: str) -> tuple[str, tuple[Any, ...], bool]:
        name = unique(_name(simply), self._taken)
        self._taken.add(name)
        marks = tuple(mark for mark in (WHO, AMOUNT) if mark in sentence)
        variables = [Variable(mark.strip("{}")) for mark in marks]
        traits: list[Any] = [Term.of(":", variables[-1], "number")] if AMOUNT in marks else []
        if sentence in self._open:
            traits.append("open")
        if simply != sentence:
            traits.append(Term.of("simply", Text(simply)))
        is_action = sentence in self._actions
        parts = [Term.of(name, *variables) if marks else name, Text(sentence)]
        kind = "action" if is_action else "fact"
        self._reading.support.append(Term.of(kind, *parts, *([traits] if traits else [])))
        return name, marks, is_action


def _words(sentence: str) -> set[str]:
    return set(content_words(re.sub(r"\{\w+\}", "", sentence)))


def _fits(sentence: str, declared: Declaration) -> bool:
    words, own = content_words(sentence), content_words(re.sub(r"\{\w+\}", "", declared.template))
    verbs = {*own[:1], *content_words(declared.name)[:1]}
    return (
        bool(words)
        and words[0] in verbs
        and set(words) <= {*own, *content_words(declared.name)}
        and (WHO in sentence) == (declared.types[:1] == ("agent",))
        and (AMOUNT not in sentence or declared.types.count("number") == 1)
        and bool(_NEGATION.search(sentence)) == bool(_NEGATION.search(declared.template))
    )


def unique(name: str, taken: Container[str]) -> str:
    """The name, with a number after it if it is taken."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def _name(sentence: str) -> str:
    """Only lower-case ASCII words, so that nothing of a sentence can be read as Prolog."""
    plain = unicodedata.normalize("NFKD", sentence).encode("ascii", "ignore").decode()
    words = [word[:20] for word in content_words(plain) if word[0].isalpha()]
    negation = ["not"] if re.search(r"\bnot\b", plain) else []
    name = "_".join(negation + words[:_WORDS_IN_A_NAME]) or "thing"
    return name if _can_be_declared(name) else f"{name}_something"


@lru_cache(maxsize=10_000)
def _can_be_declared(name: str) -> bool:
    """The language keeps some names for itself, and Prolog reads some as operators."""
    try:
        Norms.from_text(
            f'fact({name}, "a"). fact({name}(X), "b"). action({name}(X, Y), "c").\n'
            f"norm({name}, forbidden({name}(A, _)), [if(({name}, {name}(A)))])."
        )
    except RuleFileError:
        return False
    return True
