"""Compare the completions of a stretch: what all of them have, and what is undetermined."""

import operator
import weakref
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from normas.norms.judgement import Shown
from normas.norms.outcome import Batch, Outcome
from normas.norms.reasons import Narrator
from normas.norms.uncertainty.completions import Values
from normas.norms.uncertainty.formula import Formula
from normas.norms.uncertainty.open_steps import Found, OpenSteps, Showing
from normas.norms.uncertainty.unknowns import SAMPLES
from normas.prolog.terms import Term, term_text

_NEVER = Formula.constant(False)


def outcomes_of(
    stretch: OpenSteps, formulas: Mapping[Found, Formula], run_of: Mapping[Any, Values]
) -> Iterator[Outcome]:
    """As in a situation, completions are compared on kind, norm and agent, here for each step."""
    alike: dict[tuple[int, str, str, str], list[Found]] = defaultdict(list)
    for found in sorted(formulas):
        alike[found.step, found.norm, found.kind, found.agent].append(found)
    for (_, _, kind, _), some in alike.items():
        anyhow = reduce(operator.or_, (formulas[found] for found in some))
        if certain := [found for found in some if formulas[found].truth]:
            yield from (_outcome(stretch, [each], formulas[each], run_of) for each in certain)
        elif anyhow.truth or kind == "violated":
            yield _outcome(stretch, some, anyhow, run_of)


def _outcome(
    stretch: OpenSteps, some: Sequence[Found], formula: Formula, run_of: Mapping[Any, Values]
) -> Outcome:
    """One outcome for several that differ by completion. It has only what they all have."""
    first = some[0]
    contents, term_lists = zip(*(stretch.contents[found] for found in some), strict=True)
    columns = [
        [cells[0] if len(set(map(repr, cells))) == 1 else None]
        for cells in zip(*(content.args for content in contents), strict=True)
    ]
    shared = set.intersection(*(set(map(term_text, terms)) for terms in term_lists))
    terms = tuple(term for term in term_lists[0] if formula.truth and term_text(term) in shared)
    kind = first.kind if formula.truth else "undetermined"
    narrator = Narrator(stretch.engine.rules)
    batch = Batch(narrator, first.step, kind, first.norm, contents[0].name, columns, terms)
    batch.turn = first.turn
    batch.sampled = formula.is_estimate
    preface: list[Any] = [Term(("sampled", SAMPLES, "completions"))] if batch.sampled else []
    if not formula.truth:
        unknowns = formula.space.unknowns
        batch.probability = formula.probability
        batch.unknowns = tuple(dict.fromkeys(term for each in unknowns for term in each.terms))
        preface += [
            Term(("unknown", term, each.step, chance))
            for each in unknowns
            for term, chance in zip(each.terms, each.chances, strict=False)
        ]
    if not formula.truth or len(some) > 1:
        preface.append("supposing")
    batch.fetch = partial(_reasons, weakref.ref(stretch), run_of[first], first, preface)
    return Outcome(batch, 0)


def _reasons(
    kept: "weakref.ref[OpenSteps]", values: Values, found: Found, preface: list[Any]
) -> list[list[Any]]:
    stretch = kept()
    return [[*preface, *(["not_kept"] if stretch is None else stretch.reasons(values, found))]]


def changes_of(formulas: Mapping[Showing, Formula]) -> Iterator[Shown]:
    """Each time that a shown goal begins or ceases to hold, or that its probability changes."""
    holds: dict[str, Formula] = {}
    for step, goal in sorted({(s.step, s.goal) for s in formulas if s.step is not None}):
        before = holds.get(goal) or formulas.get(Showing(goal), _NEVER)
        begins, ceases = (formulas.get(Showing(goal, step, how), _NEVER) for how in (True, False))
        after = holds[goal] = (before & ~ceases) | begins
        if (after.truth, after.probability) != (before.truth, before.probability):
            chance = after.probability if after.truth is None else None
            yield Shown(goal, after.truth, step, chance)
