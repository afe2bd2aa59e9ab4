"""What the learners share: a memory of observations, and a rule file made from it."""

import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from normas.errors import NormasError
from normas.norms.rule_set import Norms, as_norms, norms_of_text
from normas.norms.vocabulary import TermLike, as_term
from normas.prolog.terms import Term
from normas.society.identification import writing
from normas.society.identification.event_log import episodes
from normas.society.identification.evidence import ACTOR, OTHER, Evidence, Observation
from normas.society.identification.writing import Finding


class Learner(ABC):
    """Watches conduct and sanctions, and writes down the norms that it infers.

    Args:
        vocabulary: A rule set, a library name or a path. Only its actions and facts are read.
        memory: How many of the latest observations are kept.
    """

    def __init__(self, vocabulary: Norms | str | os.PathLike[str], *, memory: int = 20_000) -> None:
        if memory < 1:
            raise NormasError(f"a learner's memory must be at least 1, not {memory}")
        self._vocabulary = as_norms(vocabulary).vocabulary
        self._observations: deque[Observation] = deque(maxlen=memory)
        self._within = 0
        self._learned: tuple[Evidence, list[Finding]] | None = None

    def __len__(self) -> int:
        return len(self._observations)

    def observe(
        self,
        actor: Any,
        facts: Iterable[TermLike],
        sanction: TermLike | bool | None = None,
        *,
        unknown: Iterable[TermLike] = (),
    ) -> None:
        """Take in what one agent did and what held, with its sanction: a term, True, or None."""
        self.remember(self.observation(actor, facts, sanction, unknown))

    def observation(
        self,
        actor: Any,
        facts: Iterable[TermLike],
        sanction: TermLike | bool | None,
        unknown: Iterable[TermLike] = (),
        later: Iterable[TermLike] = (),
    ) -> Observation:
        """Conduct with its agents made anonymous."""

        def anonymous(terms: Iterable[TermLike]) -> frozenset[Term]:
            found = set()
            for term in (self._vocabulary.checked(each, blanks=True) for each in terms):
                if declared := self._vocabulary.find(term):
                    typed = zip(declared.types, term.args, strict=True)
                    parts = (
                        v if kind != "agent" else ACTOR if v == actor else OTHER
                        for kind, v in typed
                    )
                    found.add(Term((term.name, *parts)))
            return frozenset(found)

        named = sanction or None if isinstance(sanction, bool | None) else as_term(sanction)
        return Observation(anonymous(facts), anonymous(unknown), anonymous(later), named)

    def remember(self, observation: Observation) -> None:
        """Keep an observation, which many learners may share."""
        self._observations.append(observation)
        self._learned = None

    def read_log(
        self, trace: str | os.PathLike[str], sanction: str, *, within: int = 0, delay: int = 1
    ) -> None:
        """Observe an event log, as `normas monitor` reads it.

        Args:
            trace: The file.
            sanction: The action that is a sanction: its name, or a term with `Who` for its target.
            within: The steps that an agent has to fulfil a duty.
            delay: The most steps from a violation to its sanction.
        """
        if min(within, delay) < 0:
            raise NormasError("within and delay count steps, from 0")
        self._within = within
        for each in episodes(self._vocabulary, Path(trace), sanction, within, delay):
            self.remember(self.observation(each.actor, each.facts, each.sanction, (), each.later))

    def rule_file(self) -> str:
        """The declarations and the norms that are now believed, with the evidence for each."""
        return self._written(notes=True)

    def norms(self) -> Norms:
        """The same, loaded."""
        return norms_of_text(self._written(notes=False), "learned.pl")

    def _written(self, notes: bool) -> str:
        if self._learned is None:
            evidence = Evidence(self._vocabulary, list(self._observations))
            self._learned = evidence, list(self._identify(evidence)) if evidence.literals else []
        return writing.rule_file(self._vocabulary, *self._learned, self._within, notes)

    @abstractmethod
    def _identify(self, evidence: Evidence) -> Sequence[Finding]: ...
