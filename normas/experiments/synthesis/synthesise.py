"""Synthesise a rule file for a model, and confirm it on fresh runs."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np

from normas.errors import NormasError
from normas.experiments.runs.making import check_names
from normas.experiments.sweeps.answers import one_budget
from normas.experiments.sweeps.plan import first_norms
from normas.experiments.sweeps.runner import check_whole
from normas.experiments.synthesis.search import Draft, Synthesiser
from normas.experiments.synthesis.watching import Watcher
from normas.models.catalogue import model_class
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import TermLike, as_term
from normas.verification.report import Verification
from normas.verification.verify import verify

_FRESH_RUNS = 5
_ATTEMPTS = 3
# A fresh run that loses this share of the measure has met something new, such as a gridlock.
_SETBACK = 0.3
_HEADING = "% Synthesised by watching {} run. Read it before you rely on it.\n\n"


@dataclass(frozen=True)
class Synthesis:
    """A synthesised rule file, and how it did on seeds that the search never saw.

    Attributes:
        text: The rule file, with the declarations and any norms that it started from.
        added: The ids of its new norms.
        conflicts: In those runs, without the new norms and with them.
        kept: The name of the measure to keep.
        measure: Its mean in those runs, without the new norms and with them.
        fresh_runs: How many runs that is.
        trials: How many rule files were tried.
        verification: What `verify` makes of it, with the agents' acts as a choice.
    """

    text: str
    added: tuple[str, ...]
    conflicts: tuple[int, int]
    kept: str
    measure: tuple[float, float]
    fresh_runs: int
    trials: int
    verification: Verification

    @property
    def norms(self) -> Norms:
        """The rule file, loaded."""
        return Norms.from_text(self.text, "<synthesised>")

    def __str__(self) -> str:
        lines = [
            f"{len(self.added)} norm(s), the best of {self.trials} rule files that were tried.",
            "In {} fresh runs, conflicts went from {} to {}, and {} from {:.4g} to {:.4g}.".format(
                self.fresh_runs, *self.conflicts, self.kept, *self.measure
            ),
            f"verify: {len(self.verification.faults)} finding(s).",
        ]
        if self.conflicts[1]:
            lines.append(
                "Conflicts remain. Either the agents do not heed the norms, or no fact that they "
                "are given tells when a conflict is coming."
            )
        return "\n".join(lines)


@one_budget(())
def synthesise(
    model: type | str,
    *,
    norms: Norms | str | os.PathLike[str] | None = None,
    fixed: Mapping[str, Any] | None = None,
    keep: str | None = None,
    sanction: TermLike | None = None,
    runs: int = 1,
    max_steps: int = 200,
    seed: int = 0,
    say: Callable[[str], None] = lambda _: None,
) -> Synthesis:
    """Find a few prohibitions that end what a model calls its `conflicts`.

    Args:
        model: A Mesa model's class, or the name of a ready one. It takes `norms`, has an
            `Institution` that its agents heed, and lists in `conflicts` the agents of each
            conflict of the last step.
        norms: The declarations, and any norms, to start from. By default, the model's own.
        fixed: The model's other arguments.
        keep: One of the model's results, to leave as high as possible. By default, how often
            agents safely do the acts that led to conflicts.
        sanction: For each new norm, such as `"fine(10)"`, if agents weigh sanctions.
        runs: How many to watch under each rule file that is tried.
        max_steps: A run is cut off after so many.
        seed: The same seed gives the same rule file.
        say: Called with each line of progress.

    Returns:
        The rule file, and its figures on fresh runs.

    Raises:
        NormasError: The model lacks something that it needs, or has no conflicts to prevent.

    Examples:
        >>> import normas
        >>> found = normas.synthesise("junction", fixed={"road": 1}, max_steps=60)
        >>> found.conflicts[1], found.verification.faults
        (0, ())
    """
    kind = model_class(model) if isinstance(model, str) else model
    for name, value, least in (("runs", runs, 1), ("max_steps", max_steps, 1), ("seed", seed, 0)):
        check_whole(name, value, least)
    base = first_norms(kind, norms)
    check_names(kind, {**(fixed or {}), "norms": base})
    watcher = Watcher(kind, fixed or {}, keep, max_steps)
    unused = map(int, np.random.SeedSequence(seed).generate_state(runs + _ATTEMPTS * _FRESH_RUNS))
    seeds, penalty = [next(unused) for _ in range(runs)], sanction and as_term(sanction)
    draft: Draft = frozenset()
    trials = 0
    for attempt in range(1, _ATTEMPTS + 1):
        search = Synthesiser(watcher, base, seeds, penalty, say)
        if not search.baseline.conflicts:
            raise NormasError(
                f"{kind.__name__} had no conflict in {runs} run(s), so there is nothing to prevent"
            )
        best = search.best(draft)
        draft, trials = best.draft, trials + len(search.trials)
        found = Norms.from_text(text := _HEADING.format(kind.__name__) + search.text(draft))
        fresh = [next(unused) for _ in range(_FRESH_RUNS)]
        after = [watcher.watch(found, [each]) for each in fresh]
        floor = best.measure - _SETBACK * abs(best.measure)
        failing = [
            each
            for each, record in zip(fresh, after, strict=True)
            if record.conflicts or search.measure(record) < floor
        ]
        if not failing or best.conflicts or attempt == _ATTEMPTS:
            break
        say("A fresh run went wrong in a new way, so the search goes on with that one too")
        seeds = [*seeds, failing[0]]
    before = [watcher.watch(base, [each]) for each in fresh]
    return Synthesis(
        text,
        tuple(each for each in found.ids if each not in base.ids),
        (sum(r.conflicts.total() for r in before), sum(r.conflicts.total() for r in after)),
        keep or "safe acts in a run",
        (fmean(map(search.measure, before)), fmean(map(search.measure, after))),
        _FRESH_RUNS,
        trials,
        verify(found, choices=[search.choice]),
    )
