"""Turn the engine's reports of its steps into outcomes and changes."""

from collections.abc import Callable
from functools import partial
from itertools import repeat
from typing import Any

from normas.norms.judgement import Shown
from normas.norms.outcome import Batch, Outcome
from normas.norms.reasons import Narrator
from normas.prolog.terms import Term


def read_reports(
    reports: list[Term], narrator: Narrator, fetch: Callable[[int, int], Any]
) -> tuple[list[Outcome], list[Shown]]:
    """`fetch` gets the reasons that a report left out, by its step and the table's place in it."""
    outcomes: list[Outcome] = []
    changes: list[Shown] = []
    for _, step, tables, shown, *turn in reports:
        for index, (_, norm, kind, terms, name, columns, reasons) in enumerate(tables):
            batch = Batch(narrator, step, kind, norm, name, columns, tuple(terms), reasons)
            batch.turn = turn[0] if turn else 0
            if (step, *turn) == (reports[-1][1], *reports[-1][4:]):
                batch.fetch = partial(fetch, step, index)
            outcomes += map(Outcome, repeat(batch), range(len(columns[0])))
        changes += (Shown.from_engine(r[1], r[2], step=step) for r in shown if r[0] == "shown")
    return outcomes, changes


def effects_in(reports: list[Term]) -> list[tuple[int, Term]]:
    """The effects, with their steps, that a monitor tells of if it explains and shows goals."""
    return [(report[1], row) for report in reports for row in report[3] if row[0] == "effect"]
