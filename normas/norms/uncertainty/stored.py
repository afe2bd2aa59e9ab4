"""The unknowns and the uncertain items of a snapshot, to and from their stored form."""

import math

import numpy as np

from normas.errors import NormasError
from normas.norms.engine.rules import CompiledRules, goal_texts
from normas.norms.engine.text import item_texts
from normas.norms.snapshot import Snapshot, StoredFormula, StoredUnknown
from normas.norms.uncertainty.formula import Formula, Space
from normas.norms.uncertainty.open_steps import ALWAYS, UncertainState
from normas.norms.uncertainty.unknowns import Unknown
from normas.prolog.syntax import parse_term


def store(state: UncertainState) -> tuple[list[StoredUnknown], dict[str, StoredFormula]]:
    """The unknowns that still matter, and where each uncertain item is so."""
    unknowns = Space.of(state.uncertain.values()).unknowns
    numbers = {unknown: number for number, unknown in enumerate(unknowns)}
    formulas = {
        text: StoredFormula(
            unknowns=[numbers[unknown] for unknown in formula.space.unknowns],
            sampled=formula.space.sampled,
            table=np.packbits(formula.table).tobytes().hex(),
        )
        for text, formula in zip(item_texts(state.uncertain), state.uncertain.values(), strict=True)
    }
    listed = [
        StoredUnknown(
            step=each.step,
            turn=each.turn,
            terms=list(map(str, each.terms)),
            chances=list(each.chances),
        )
        for each in unknowns
    ]
    return listed, formulas


def restore(saved: Snapshot, rules: CompiledRules) -> UncertainState:
    """Undo `store`, or refuse what does not fit."""
    unknowns = [
        Unknown(
            each.step,
            tuple(map(parse_term, each.terms)),
            tuple(each.chances),
            saved.seed,
            turn=each.turn,
        )
        for each in saved.unknowns
    ]
    items = dict.fromkeys(rules.read_state(goal_texts(saved.state)), ALWAYS)
    uncertain = rules.read_state(goal_texts(list(saved.uncertain)))
    for item, (text, stored) in zip(uncertain, saved.uncertain.items(), strict=True):
        own = {unknowns[number] for number in stored.unknowns if number < len(unknowns)}
        space = Space(tuple(sorted(own, key=lambda unknown: unknown.key)), stored.sampled)
        cells, table = math.prod(space.shape), bytes.fromhex(stored.table)
        if item not in items or len(own) != len(stored.unknowns) or len(table) != (cells + 7) // 8:
            raise NormasError(f"the snapshot: the uncertain item {text:.80} does not fit the rest")
        truths = np.unpackbits(np.frombuffer(table, np.uint8), count=cells).astype(bool)
        items[item] = Formula(space, truths.reshape(space.shape))
    return UncertainState(saved.last_step, items)
