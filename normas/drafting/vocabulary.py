"""Name and declare the actions and facts of a draft."""

import re
import unicodedata
from collections.abc import Container, Sequence
from functools import lru_cache

from normas.drafting.rules import AMOUNT, WHO, Rule
from normas.errors import RuleFileError
from normas.norms.rule_set import Norms
from normas.perception.words import content_words
from normas.prolog.terms import Text, term_text

_WORDS_IN_A_NAME = 3


class DraftVocabulary:
    """One term for each distinct sentence of some rules.

    What is only ever obliged is `open`, unless `closed` is set: a story that does not mention
    it then convicts nobody. A duty with a deadline is not, since only doing it can meet it.
    """

    def __init__(self, rules: Sequence[Rule], closed: bool) -> None:
        self.names: dict[str, str] = {}
        self._actions = {claim for rule in rules for claim in (rule.conduct, rule.trigger) if claim}
        undated = [rule for rule in rules if rule.modality == "obliged" and rule.within is None]
        others = {r.conduct for r in rules if r not in undated and r.modality != "exempt"}
        others |= {claim for rule in rules for claim in rule.claims[1:]}
        self._open = set() if closed else {rule.conduct for rule in undated} - others
        for claim in (claim for rule in rules for claim in rule.claims):
            if claim not in self.names:
                self.names[claim] = unique(_name(claim), self.names.values())

    def term(self, claim: str, agent: str = "A", amount: object = "Amount") -> str:
        """A sentence's term, as Prolog text."""
        arguments = [
            str(value) for mark, value in ((WHO, agent), (AMOUNT, amount)) if mark in claim
        ]
        return self.names[claim] + (f"({', '.join(arguments)})" if arguments else "")

    def is_action(self, claim: str) -> bool:
        """Whether it happens in a step, and does not hold."""
        return claim in self._actions

    def declarations(self) -> list[str]:
        """The actions, and then the facts."""
        lines = []
        for claim in sorted(self.names, key=lambda claim: not self.is_action(claim)):
            traits = ["Amount: number"] if AMOUNT in claim else []
            if claim in self._open:
                traits.append("open")
            parts = [self.term(claim, "Who"), term_text(Text(claim))]
            if traits:
                parts.append(f"[{', '.join(traits)}]")
            lines.append(f"{'action' if self.is_action(claim) else 'fact'}({', '.join(parts)}).")
        return lines


def unique(name: str, taken: Container[str]) -> str:
    """The name, with a number after it if it is taken."""
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def _name(claim: str) -> str:
    """Only lower-case ASCII words, so that nothing of a sentence can be read as Prolog."""
    plain = unicodedata.normalize("NFKD", claim).encode("ascii", "ignore").decode()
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
