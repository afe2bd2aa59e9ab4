"""A town's summary and tables, from its ledger."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from math import isnan
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from normas.models.town_scenes import Occasion
from normas.society.casebook import Case
from normas.society.ledger import Ledger, column_of, norm_names

_FINAL_SHARE_OF_STEPS = 0.1


def summary(
    ledger: Ledger, occasions: Sequence[Occasion], cases: Sequence[Case], steps: int
) -> dict[str, Any]:
    """The figures of `docs/town.md`."""
    first = bisect_right(ledger.steps, steps - max(1, round(steps * _FINAL_SHARE_OF_STEPS)))
    final = Counter(ledger.abouts[first:])
    late = compliance_table(ledger, occasions, first)
    by_norm = late.groupby("norm", sort=False)[["kept", "acts"]].sum()
    _, wrongful, missed = (None if isnan(rate) else round(rate, 4) for rate in ledger.rates(first))
    return {
        "compliance": _share(sum(n for d, n in final.items() if not d.case.truth), final.total()),
        "compliance_by_norm": {
            norm: _share(row["kept"], row["acts"]) for norm, row in by_norm.iterrows()
        },
        "temptation_taken": _share(
            sum(n for d, n in final.items() if d.case.tempting), final.total()
        ),
        "restraint_by_occasion": {
            occasion.name: _share(refrained, refrained + yielded)
            for occasion in occasions
            for refrained, yielded in [[sum(final[d] for d in deeds) for deeds in occasion.deeds]]
        },
        "wrongful_rate": wrongful,
        "missed_rate": missed,
        **ledger.totals(),
        "meta_sanctions": int(np.count_nonzero(np.frombuffer(ledger.rebukes, np.intc))),
        "failed_answers": sum(len(case.belief.failures) for case in cases),
    }


def compliance_table(ledger: Ledger, occasions: Sequence[Occasion], first: int = 0) -> pd.DataFrame:
    """For each step and norm, the acts that could have broken it, and those that kept it."""
    at_stake = {
        occasion.name: {v.norm for deeds in occasion.deeds for d in deeds for v in d.case.truth}
        for occasion in occasions
    }
    acts: Counter[tuple[int, str]] = Counter()
    broken: Counter[tuple[int, str]] = Counter()
    done = Counter(zip(ledger.steps[first:], ledger.abouts[first:], strict=True))
    for (step, deed), count in done.items():
        for norm in at_stake[deed.occasion]:
            acts[step, norm] += count
        for norm in {violation.norm for violation in deed.case.truth}:
            broken[step, norm] += count
    rows = [(*key, acts[key], acts[key] - broken[key]) for key in sorted(acts)]
    return pd.DataFrame(rows, columns=["step", "norm", "acts", "kept"])


def event_table(ledger: Ledger, sanction_scale: float) -> pd.DataFrame:
    """The ledger's events, with each one's occasion and scene."""
    table = ledger.events().drop(columns="acts")
    fields = {"occasion": "occasion", "scene": "case.scene.id", "tempted": "case.tempting"}
    for place, (name, field) in enumerate(fields.items(), 3):
        table.insert(place, name, column_of(ledger.abouts, attrgetter(field)))
    return table.assign(penalty=table.penalty * sanction_scale)


def scene_table(cases: Iterable[Case]) -> pd.DataFrame:
    """A row for each scene: what is true in it, and what its witnesses believe."""
    return pd.DataFrame(
        {
            "scene": case.scene.id,
            "text": case.scene.text,
            "image": case.scene.image and case.scene.image.name,
            "true_facts": "; ".join(map(str, case.scene.facts or ())),
            "violated": norm_names(case.truth),
            "believed_facts": "; ".join(str(f.term) for f in case.belief.facts if f.holds),
            "believed_violated": norm_names(case.held),
        }
        for case in cases
    )


def _share(part: float, whole: float) -> float | None:
    return round(float(part / whole), 4) if whole else None
