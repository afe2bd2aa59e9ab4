"""What the learners share: a memory of observations, and a rule file made from it."""

import os
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np

from normas.errors import NormasError
from normas.learning.episodes import Episode, Sanctioned, observation_of, with_sequels
from normas.learning.event_log import episodes
from normas.learning.evidence import ECHO, Evidence, Observation, Pattern
from normas.learning.findings import Finding, learned_file
from normas.learning.timing import Window, sanction_ids, windows
from normas.logs.reading import LogOptions, read_log
from normas.norms.rule_set import Norms, as_norms, norms_of_text
from normas.norms.vocabulary import TermLike, as_term
from normas.norms.writing import declarations_file
from normas.prolog.terms import Term

_MOST_PASSES = 4


class View(NamedTuple):
    """The observations, as seen through one window."""

    evidence: Evidence
    window: Window


class Learner(ABC):
    """The base of both learners. One watches conduct and sanctions, and infers the norms.

    Args:
        vocabulary: A rule set, a library name or a path. Only its actions and facts are read.
        memory: How many of the latest observations are kept.

    Attributes:
        words: Those actions and facts, as a rule set with no norms.

    Raises:
        NormasError: The memory is below 1.

    Examples:
        >>> import normas
        >>> learner = normas.AssociationLearner("loans")
        >>> learner.observe("ann", ["borrow(ann)"])
        >>> print(learner.rule_file().splitlines()[0])
        % Learned from 1 observations.
        >>> learner.norms().ids
        ()
    """

    def __init__(self, vocabulary: Norms | str | os.PathLike[str], *, memory: int = 20_000) -> None:
        if memory < 1:
            raise NormasError(f"a learner's memory must be at least 1, not {memory}")
        self.words = norms_of_text(declarations_file(as_norms(vocabulary).vocabulary), "words")
        self.memory = memory
        self._vocabulary = self.words.vocabulary
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._observations: deque[Observation] = deque(maxlen=self.memory)
        self._episodes: deque[Episode] = deque(maxlen=self.memory)  # what an agent has witnessed
        self._sanctions: deque[Sanctioned] = deque(maxlen=self.memory)
        self._now = 0
        self._of_reactions: Learner | None = None
        self._within: int | None = None
        self._delay: int | None = None
        self._step: timedelta | None = None
        self._logged_sanctions = 0
        self._learned: Sequence[Finding] | None = None

    def __len__(self) -> int:
        return min(self.memory, len(self._observations) + len(self._episodes))

    def observe(
        self,
        actor: Any,
        facts: Iterable[TermLike],
        sanction: TermLike | bool | None = None,
        *,
        unknown: Iterable[TermLike] = (),
    ) -> None:
        """Take in one agent's conduct, and what came of it.

        Args:
            actor: Whose conduct it is.
            facts: What it did, and what held.
            sanction: The sanction's term, True for one of no known kind, or None if there was none.
            unknown: What may or may not have been so.

        Raises:
            NormasError: A term is none of the vocabulary's.
        """
        seen, unsure = tuple(map(as_term, facts)), tuple(map(as_term, unknown))
        named = sanction or None if isinstance(sanction, bool | None) else as_term(sanction)
        observation = observation_of(self._vocabulary, actor, seen, unsure)
        self._observations.append(observation._replace(sanction=named))
        self._learned = None

    def witness(
        self,
        step: int,
        actor: Any,
        facts: tuple[Term, ...] | None,
        sanction: Term | bool | None,
        unknown: tuple[Term, ...] = (),
    ) -> None:
        """Take in what an agent of an institution has seen. `facts` is None if there was no act."""
        if facts is not None:
            observation = observation_of(self._vocabulary, actor, facts, unknown)
            began = tuple(sorted({term[0] for term in facts if self._vocabulary.is_action(term)}))
            self._episodes.append(Episode(step, actor, observation, began))
        if sanction:
            self._sanctions.append(Sanctioned(step, actor, sanction))
        self._now, self._learned = step, None

    def witness_reaction(self, witness: Any, facts: Iterable[Term], sanction: Any) -> None:
        """How witnesses react is learned apart, so that it crowds no conduct out of memory."""
        if self._of_reactions is None:
            self._of_reactions = copy(self)
            self._of_reactions._start_afresh()  # noqa: SLF001
        known = (term for term in facts if term.name == ECHO.name or self._vocabulary.find(term))
        self._of_reactions.observe(witness, known, sanction)

    def read_log(
        self,
        trace: Any,
        sanction: str,
        *,
        within: int | None = None,
        delay: int | None = None,
        **options: Any,
    ) -> None:
        """Observe an event log, as `normas monitor` reads it.

        Args:
            trace: A file, or a pandas table.
            sanction: The action that is a sanction: its name, or a term with `Who` for its target.
            within: The steps that an agent has to fulfil a duty. By default, that is learned.
            delay: The most steps from a violation to its sanction. By default, that is learned.
            **options: `step`, `case`, `activity`, `time`, `day_first`, `time_as` and `sheet`, as
                for `normas.audit`.

        Raises:
            NormasError: A row is refused, or the sanction is none of the actions.

        Examples:
            >>> import normas, pandas as pd
            >>> events = ["litter(ann)", "scold(bob, ann)", "use_bin(bob)", "use_bin(ann)"] * 20
            >>> learner = normas.BayesianLearner("everyday")
            >>> learner.read_log(pd.DataFrame({"t": range(80), "event": events}), "scold")
            >>> learner.norms().judge(["litter(cy)"]).violations
            (<violated no_litter litter(cy)>,)
        """
        if min(within or 0, delay or 0) < 0:
            raise NormasError("within and delay count steps, from 0")
        log = read_log(trace, self.words, LogOptions(**options))
        found, sanctions, end = episodes(self._vocabulary, log, sanction, self.memory)
        self._within, self._delay = within, delay
        self._step = log.clock.length if log.clock else None  # type: ignore[assignment]
        first_id = self._logged_sanctions
        self._observations += with_sequels(self._vocabulary, found, sanctions, end, first_id, True)
        self._logged_sanctions += len(sanctions)
        self._learned = None

    def _remembered(self) -> list[Observation]:
        """What it was given, and then what its agent witnessed."""
        if not self._episodes:
            return list(self._observations)
        episodes, first_id = list(self._episodes), self._logged_sanctions
        seen = with_sequels(self._vocabulary, episodes, self._sanctions, self._now, first_id, False)
        return [*self._observations, *seen][-self.memory :]

    def _has_seen_sanctions(self) -> bool:
        return bool(self._logged_sanctions or self._sanctions or sanction_ids(self._observations))

    def rule_file(self) -> str:
        """Write down what is now believed.

        Returns:
            The text of a rule file: the declarations, and each norm with its evidence in a comment.
        """
        heading = f"Learned from {len(self):,} observations."
        if not self._findings():
            heading += f"\nNo norm was learned, since {self.why_none()}."
        return self._file(heading)

    def _file(self, heading: str | None) -> str:
        others = self._of_reactions
        of_reactions = () if others is None else others._findings()  # noqa: SLF001
        return learned_file(self._vocabulary, self._findings(), of_reactions, self._step, heading)

    def why_none(self) -> str:
        """Why it would be, if no norm has been learned."""
        if not self._has_seen_sanctions():
            return "no sanction was seen"
        if not (count := len(sanction_ids(self._remembered()))):
            return "no sanction follows any conduct of its target"
        return (
            f"none accounts for the {count:,} sanction(s) better than chance does. "
            "They may be too few, or be for something that the declarations do not cover"
        )

    def norms(self) -> Norms:
        """Load what is now believed.

        Returns:
            The rule set that `rule_file` describes.
        """
        return norms_of_text(self._file(None), "learned.pl")

    def _findings(self) -> Sequence[Finding]:
        """Only some limits can be tried at once, so those of a first finding are then moved."""
        if self._learned is not None:
            return self._learned
        observations = self._remembered()
        # In an institution, a sanction comes in the step of its violation.
        delay = 0 if self._episodes and self._delay is None else self._delay
        spans = windows(observations, self._within, delay)
        limits: list[Pattern] = []
        for _ in range(_MOST_PASSES):
            tables = (Evidence(self._vocabulary, w.applied(observations), limits) for w in spans)
            views = [View(*each) for each in zip(tables, spans, strict=True) if each[0].literals]
            found = self._identify(views, observations) if views else []
            if not (untried := [each for each in _better_limits(found) if each not in limits]):
                break
            limits += untried
        self._learned = found
        return found

    @abstractmethod
    def _identify(
        self, views: Sequence[View], observations: Sequence[Observation]
    ) -> Sequence[Finding]: ...


def _better_limits(findings: Sequence[Finding]) -> Iterator[Pattern]:
    for finding in findings:
        evidence, content = finding.evidence, finding.literals[0]
        rows = np.ones(len(evidence.observations))
        for other in findings:
            if other.evidence is evidence and other.literals[0].names != content.names:
                rows *= 1 - evidence.mask(other.columns)
        tried = {literal.has for literal in evidence.literals}
        yield from (
            each for each in evidence.best_limits(finding.columns, rows) if each not in tried
        )
