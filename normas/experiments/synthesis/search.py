"""Propose from each conflict, keep what proves effective and needed, and generalise."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, TypeAlias

from normas.experiments.synthesis.proposing import Proposal, proposals
from normas.experiments.synthesis.watching import Record, Watcher, in_order
from normas.norms.clauses import clauses_of
from normas.norms.rule_set import Norms
from normas.prolog.terms import Term, Variable
from normas.verification.verify import verify

Draft: TypeAlias = frozenset[Proposal]

MOST_NORMS = 12
_BEAM = 2
_CONFLICTS_A_ROUND = 2
# A simpler rule file may give up this share of the measure.
_PRICE_OF_SIMPLICITY = 0.01


@dataclass(frozen=True)
class Trial:
    """Some proposals, and what came of the runs under them."""

    draft: Draft
    record: Record
    measure: float

    @property
    def conflicts(self) -> int:
        """How many there were."""
        return self.record.conflicts.total()

    @property
    def size(self) -> int:
        """Its norms and their conditions."""
        return sum(1 + len(each.conditions) for each in self.draft)


class Synthesiser:
    """Tries drafts on one set of seeds, so that luck does not tell them apart.

    Attributes:
        baseline: The trial with no further norms.
        trials: Each draft that has been run.
    """

    def __init__(
        self,
        watcher: Watcher,
        base: Norms,
        seeds: Sequence[int],
        sanction: Any,
        say: Callable[[str], None],
    ) -> None:
        self._watcher, self._base, self._seeds = watcher, base, seeds
        self._sanction, self._say = sanction, say
        record = watcher.watch(base, seeds)
        self._risky = {conduct.act.name for conduct in record.troubled}
        self.baseline = Trial(frozenset(), record, self.measure(record))
        self.trials: dict[Draft, Trial] = {frozenset(): self.baseline}
        self._acts = {(each.act.name, len(each.act.args)) for each in record.done}

    def measure(self, record: Record) -> float:
        """The model's own or, with none, how often agents safely did what once led to conflicts."""
        if record.measures:
            return fmean(record.measures)
        safe = record.done - record.troubled
        return sum(n for each, n in safe.items() if each.act.name in self._risky) / record.runs

    def text(self, draft: Draft) -> str:
        """The whole rule file."""
        names = (f"norm_{n}" for n in range(1, 2 + len(self._base.ids) + len(draft)))
        free = (name for name in names if name not in self._base.ids)
        vocabulary = self._base.vocabulary
        added = [p.norm(next(free), vocabulary, self._sanction) for p in sorted(draft, key=str)]
        given = "\n".join(clause.text for clause in clauses_of(self._base.compiled.sources))
        return "\n\n".join([given, *(norm.text for norm in added)]) + "\n"

    def _try(self, draft: Draft) -> Trial:
        if draft not in self.trials:
            record = self._watcher.watch(Norms.from_text(self.text(draft)), self._seeds)
            self._acts |= {(each.act.name, len(each.act.args)) for each in record.done}
            self.trials[draft] = Trial(draft, record, self.measure(record))
        return self.trials[draft]

    @property
    def choice(self) -> str:
        """All the acts that agents were seen to do, as the alternatives of `verify`."""
        acts = (Term.of(name, Variable("A"), *[None] * (n - 1)) for name, n in sorted(self._acts))
        return " ; ".join(map(str, acts))

    def _leaves_a_way_out(self, draft: Draft) -> bool:
        if {name for name, _ in self._acts} - {
            each.act.name for each in draft
        } and not self._base.ids:
            return True
        found = verify(Norms.from_text(self.text(draft)), choices=[self.choice], depth=0).faults
        return not any(
            each.kind == "dilemma" and set(each.norms) - set(self._base.ids) for each in found
        )

    def _worth(self, trial: Trial) -> float:
        """The measure gained and the conflicts left, each as a share of the baseline's."""
        gained = (trial.measure - self.baseline.measure) / (abs(self.baseline.measure) or 1)
        left = trial.conflicts / max(1, self.baseline.conflicts)
        return gained - left - _PRICE_OF_SIMPLICITY * trial.size

    def best(self, start: Draft = frozenset()) -> Trial:
        """The draft with no conflicts that keeps most of the measure, or else the nearest to that.

        A norm can bring conflicts of a new kind, which the next one ends. So a few drafts are
        kept, and one that made things worse at first may still win.
        """
        beam, solved = [self._try(start)], list[Trial]()
        for _ in range(MOST_NORMS + 1):
            solved += [self._simplified(trial) for trial in beam if not trial.conflicts]
            bar = max((each.measure for each in solved), default=None)
            hopeful = [t for t in beam if t.conflicts and (bar is None or t.measure > bar)]
            hopeful = sorted(hopeful, key=self._worth, reverse=True)[:_BEAM]
            if not hopeful or len(hopeful[0].draft) >= MOST_NORMS:
                break
            self._say(f"{len(hopeful[0].draft)} norm(s): {hopeful[0].conflicts} conflict(s) left")
            drafts = dict.fromkeys(draft for trial in hopeful for draft in self._extended(trial))
            tried = [self._try(draft) for draft in drafts]
            beam = [trial for trial in tried if self._leaves_a_way_out(trial.draft)]
        lawful = (
            each
            for each in self.trials.values()
            if not each.draft or self._leaves_a_way_out(each.draft)
        )
        best = max(solved or lawful, key=self._worth)
        return self._exchanged(best) if solved else best

    def _exchanged(self, trial: Trial) -> Trial:
        """The first norms were chosen before the others were known, so each is chosen again."""
        for proposal in sorted(trial.draft, key=str):
            for draft in dict.fromkeys(self._extended(self._try(trial.draft - {proposal}))):
                other = self._try(draft)
                is_better = self._worth(other) > self._worth(trial) + _PRICE_OF_SIMPLICITY
                if is_better and not other.conflicts and self._leaves_a_way_out(draft):
                    return self._exchanged(self._simplified(other))
        return trial

    def _extended(self, trial: Trial) -> Iterator[Draft]:
        """One norm more, for each party to the commonest conflicts that no norm covers yet."""
        counts = trial.record.conflicts
        commonest = sorted(
            counts, key=lambda parties: (-counts[parties], [*map(in_order, parties)])
        )
        for parties in commonest[:_CONFLICTS_A_ROUND]:
            for conduct in parties:
                if not any(each.covers(conduct) for each in trial.draft):
                    yield from (trial.draft | {new} for new in proposals(trial.record, conduct))

    def _simplified(self, trial: Trial) -> Trial:
        """Drop each norm that is not needed, and widen each as far as costs nothing."""
        if trial.measure < max(t.measure for t in self.trials.values() if not t.conflicts) / 2:
            return trial  # one that stops nearly everything is not worth the runs
        for draft in _smaller(trial):
            simpler = self._try(draft)
            is_better = not simpler.conflicts and self._worth(simpler) >= self._worth(trial)
            if is_better and self._leaves_a_way_out(draft):
                return self._simplified(simpler)
        return trial


def _smaller(trial: Trial) -> Iterator[Draft]:
    """Without one norm, or with a more general one in place of those that it covers.

    A norm is widened only if that shortens the rule file: a wider one also forbids conduct that
    is too rare to have been tested.
    """
    done = trial.record.done.keys() | {each.source for each in trial.draft}
    for proposal in sorted(trial.draft, key=str):
        others = trial.draft - {proposal}
        yield others
        for wider in proposal.more_general():
            apart = {p for p in others if any(p.covers(c) and not wider.covers(c) for c in done)}
            if len(apart) < len(others) or len(wider.conditions) < len(proposal.conditions):
                yield frozenset(apart | {wider})
