"""A checked, immutable rule set."""

import hashlib
import json
import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from functools import cached_property, lru_cache
from typing import Any, Self

from cachetools import LRUCache

from normas.errors import NormasError, Problem
from normas.norms.checking import ExampleResult, find_warnings, run_examples
from normas.norms.clauses import clauses_of, sources_of, subterms
from normas.norms.clock import Clock, StepLength, step_length
from normas.norms.engine.rules import CompiledRules, goal_texts
from normas.norms.engine.source import Source
from normas.norms.judgement import Judgement, judge_situation
from normas.norms.monitor import Monitor, open_monitor
from normas.norms.numbers import numbers_in, renumbered
from normas.norms.reasons import Narrator
from normas.norms.situation import Situation, UnknownFact, checked_probability
from normas.norms.sources import read_sources, text_sources
from normas.norms.vocabulary import TermLike, as_list, as_term, checked_argument
from normas.prolog.terms import Term

MAX_UNKNOWNS = 50_000
_REMEMBERED_JUDGEMENTS = 10_000


class Norms:
    """A rule set. Get one from `normas.load` or `Norms.from_text`.

    Examples:
        >>> import normas
        >>> norms = normas.Norms.from_text(
        ...     '''action(feed(Who), "{Who} fed the ducks.").
        ...        norm(no_feeding, forbidden(feed(_))).
        ...        example("a visitor", [feed(ann)], [violated(no_feeding, ann)]).'''
        ... )
        >>> norms.judge(["feed(ann)"]).violations
        (<violated no_feeding feed(ann)>,)
        >>> [example.passed for example in norms.run_examples()], norms.warnings()
        ([True], [])
    """

    def __init__(self, compiled: CompiledRules) -> None:
        self.compiled = compiled
        self.vocabulary = compiled.vocabulary
        self._judgements: LRUCache[object, Judgement] = LRUCache(_REMEMBERED_JUDGEMENTS)
        self._lock = threading.Lock()

    @classmethod
    def from_text(cls, text: str, name: str = "<text>") -> Self:
        """Load rules that are written as in a rule file.

        Args:
            text: The rules.
            name: What messages call them.

        Returns:
            The rule set.

        Raises:
            RuleFileError: The rules are refused.
        """
        return cls(CompiledRules(text_sources(text, name)))

    @property
    def name(self) -> str:
        """The name of the rule file."""
        return self.compiled.sources[-1].name

    @cached_property
    def hash(self) -> str:
        """The SHA-256 of the rules' text, with what they include."""
        texts = [source.text for source in self.compiled.sources]
        return hashlib.sha256(json.dumps(texts).encode()).hexdigest()

    @property
    def ids(self) -> tuple[str, ...]:
        """The norms' ids, in the order in which they are written."""
        return tuple(n.id for n in self.compiled.norms.values() if n.id == n.current_id)

    @property
    def numbers(self) -> dict[str, int | float]:
        """The numbers in the rules: a norm's as `ID.OPTION`, and a helper's under its name.

        Several under one name are told apart from left to right, as `quota.if.1` and `quota.if.2`.
        """
        return numbers_in(clauses_of(self.compiled.sources))

    def with_numbers(self, numbers: Mapping[str, float]) -> "Norms":
        """The rule set with other numbers, and without its comments and examples.

        Args:
            numbers: New values, under the names that `numbers` gives.

        Returns:
            A new rule set.

        Raises:
            NormasError: It has no number of that name, or the rules refuse the value.

        Examples:
            >>> import normas
            >>> generous = normas.load("fishing").with_numbers({"quota": 12})
            >>> generous.judge(["land(ann, 12)"]).violations
            ()
        """
        clauses = renumbered(clauses_of(self.compiled.sources), numbers)
        return Norms(CompiledRules(sources_of(clauses, self.name)))

    def warnings(self) -> list[Problem]:
        """Look for what loads, but is probably not what the author meant.

        Returns:
            The warnings that `normas check` prints.
        """
        return find_warnings(self.compiled)

    def run_examples(self) -> list[ExampleResult]:
        """Run the examples of the rule file, and of the files that it includes.

        Returns:
            A result for each example.
        """
        return run_examples(self.compiled)

    def judge(
        self,
        facts: Iterable[TermLike] = (),
        *,
        unknown: Iterable[TermLike] | Mapping[Any, float | None] = (),
        agents: Iterable[Any] = (),
        show: Sequence[TermLike] = (),
    ) -> Judgement:
        """Judge one situation. Whatever is not given is false. The result is remembered.

        Args:
            facts: The actions and facts that are so, as tuples or as text.
            unknown: Those that may be so, or a mapping from each to its probability.
            agents: Everyone in the scene. By default, the first arguments of the terms.
            show: Conditions whose solutions the judgement should list.

        Returns:
            The verdicts, with their facts and reasons.

        Raises:
            NormasError: A term is none of the vocabulary's, or there are too many unknowns.
            RuleError: A rule failed or ran away.
        """
        known, cast = as_list(facts), as_list(agents)
        doubts = [*unknown.items()] if isinstance(unknown, Mapping) else _unweighed(unknown)
        if len(doubts) > MAX_UNKNOWNS:
            raise NormasError(
                f"the situation has {len(doubts):,} unknowns, and the limit is {MAX_UNKNOWNS:,}"
            )
        key = frozenset(map(repr, known)), repr((doubts, cast, show))
        with self._lock:
            if remembered := self._judgements.get(key):
                return remembered
        situation = self._situation(known, doubts, cast)
        judgement = judge_situation(
            Narrator(self.compiled), situation, goal_texts(show, self.vocabulary)
        )
        # How an agent prints does not tell it from another, as a name does.
        if not any(hasattr(part, "unique_id") for part in subterms([known, doubts, cast, [*show]])):
            with self._lock:
                self._judgements[key] = judgement
        return judgement

    def _situation(
        self, facts: list[Any], doubts: list[tuple[Any, Any]], agents: list[Any]
    ) -> Situation:
        checked = self.vocabulary.checked
        terms = [as_term(fact) for fact in facts]
        marked = [(term[1], None) for term in terms if _is_marked_unknown(term)]
        known = {str(t): t for t in (checked(t) for t in terms if not _is_marked_unknown(t))}
        open_terms: dict[str, UnknownFact] = {}
        for written, chance in [*marked, *doubts]:
            term = checked(written)
            if str(term) not in known:
                open_terms[str(term)] = UnknownFact((term,), (checked_probability(term, chance),))
        return Situation(
            [known[text] for text in sorted(known)],
            [open_terms[text] for text in sorted(open_terms)],
            [checked_argument(agent) for agent in agents],
        )

    def with_step(self, step: StepLength) -> "Norms":
        """The rule set, told what a step is worth, as durations such as `days(3)` need.

        Args:
            step: Such as `day`, `15min` or a `timedelta`. The file's own `:- step` still says what
                its plain numbers are worth.

        Returns:
            The rule set, in steps of that length.

        Raises:
            NormasError: It is no length of time, or a duration is no whole number of steps.

        Examples:
            >>> import normas
            >>> text = '''action(ask(W), "{W} asked."). action(pay(W), "{W} paid.").
            ...           norm(soon, obliged(pay(A)), [on(ask(A)), within(days(2))]).'''
            >>> monitor = normas.Norms.from_text(text).with_step("hour").monitor()
            >>> monitor.step(["ask(ann)"]), monitor.duties()[0].deadline
            ([], 48)
        """
        length = step_length(step)
        if not isinstance(length, timedelta):
            raise NormasError(f"a step is a length of time such as day or 15min, not {step!r:.40}")
        if self.compiled.timing.step == length:
            return self
        return Norms(self.compiled.on_timeline(length))

    def monitor(
        self,
        *,
        show: Sequence[TermLike] = (),
        explain: bool = False,
        seed: int = 0,
        step: StepLength | None = None,
    ) -> Monitor:
        """Start a timeline.

        Args:
            show: Conditions to follow. `Monitor.changes` reports when they begin and cease to hold.
            explain: Keep every outcome's reasons. Otherwise they last until the next step.
            seed: For the samples that are drawn when more than 8 unknowns matter.
            step: What a step is worth. With a length of time such as `day`, the monitor takes
                datetimes. With a number such as 0.1, it takes the times of an event scheduler.

        Returns:
            A monitor that stands before step 0.

        Raises:
            NormasError: A goal is refused, or the rules have units of time and no step is given.

        Examples:
            >>> import datetime, normas
            >>> monitor = normas.load("loans").monitor(step="day")
            >>> monitor.step(["borrow(ann)"], at=datetime.date(2024, 3, 1))
            []
            >>> monitor.step(at=datetime.datetime(2024, 4, 1, 9, 30))
            [<2024-03-15: violated return_in_time give_back(ann)>]
        """
        clock = None if step is None else Clock(step_length(step))
        is_dated = clock and isinstance(clock.length, timedelta)
        norms = self.with_step(step) if step and is_dated else self
        return open_monitor(norms.compiled, show, explain, seed, clock)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Norms) and self.hash == other.hash

    def __hash__(self) -> int:
        return hash(self.hash)

    def __reduce__(self) -> tuple[type[Self], tuple[CompiledRules]]:
        return type(self), (self.compiled,)

    def __repr__(self) -> str:
        return f"<Norms {self.name}: {len(self.ids)} norms, {self.hash[:12]}>"

    def _repr_html_(self) -> str:
        from normas.views.displays import html

        narrator = Narrator(self.compiled)
        rows = [
            (norm.id, norm.modality, narrator.wording(norm.id), f"{norm.file}:{norm.line}")
            for norm in self.compiled.norms.values()
        ]
        title = f"{self.name}: {len(rows)} norms"
        return html("table", title, ("norm", "kind", "in words", "where"), rows)


def load(name_or_path: str | os.PathLike[str]) -> Norms:
    """Load a rule set.

    Args:
        name_or_path: The name of one in the library, or the path of a rule file.

    Returns:
        The rule set.

    Raises:
        NormasError: There is no such rule set.
        RuleFileError: The file is refused.

    Examples:
        >>> import normas
        >>> normas.load("loans").ids
        ('return_in_time',)
    """
    return Norms(CompiledRules(read_sources(name_or_path)))


def as_norms(norms: Norms | str | os.PathLike[str]) -> Norms:
    """A rule set as it is, or by its name or path. Runs of one model share what it remembers."""
    return norms if isinstance(norms, Norms) else _shared(read_sources(norms))


def norms_of_text(text: str, name: str) -> Norms:
    """Rules that a program wrote. Those who write the same ones share what they remember."""
    return _shared(text_sources(text, name))


@lru_cache(maxsize=256)
def _shared(sources: tuple[Source, ...]) -> Norms:
    return Norms(CompiledRules(sources))


def _unweighed(terms: Iterable[Any]) -> list[tuple[Any, Any]]:
    return [(term, None) for term in as_list(terms)]


def _is_marked_unknown(term: Term) -> bool:
    return term.name == "unknown" and len(term) == 2
