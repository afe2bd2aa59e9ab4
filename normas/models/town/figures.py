"""A town's summary and tables, from its ledger."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from math import isnan
from typing import Any

import pandas as pd

from normas.models.town.stories import Occasion, Story
from normas.society.ledger import Ledger, column_of

_FINAL_SHARE_OF_STEPS = 0.1


def summary(ledger: Ledger, occasions: Sequence[Occasion], steps: int) -> dict[str, Any]:
    """The counts over a whole run, and the shares over the last tenth of its steps."""
    first = bisect_right(ledger.steps, steps - max(1, round(steps * _FINAL_SHARE_OF_STEPS)))
    played = Counter(story for story in ledger.abouts[first:] if story and not story.days)
    chosen: Counter[tuple[str | None, bool]] = Counter()
    for story, count in played.items():
        chosen[story.occasion, story.tempting] += count
    late = compliance_table(ledger, occasions, first)
    by_norm = late.groupby("norm", sort=False)[["kept", "acts"]].sum()
    compliance, wrongful, missed = (None if isnan(r) else round(r, 4) for r in ledger.rates(first))
    return {
        "compliance": compliance,
        "compliance_by_norm": {
            norm: _share(row["kept"], row["acts"]) for norm, row in by_norm.iterrows()
        },
        "temptation_taken": _share(sum(chosen[o.name, True] for o in occasions), chosen.total()),
        "restraint_by_occasion": {
            o.name: _share(chosen[o.name, False], chosen[o.name, False] + chosen[o.name, True])
            for o in occasions
        },
        "wrongful_rate": wrongful,
        "missed_rate": missed,
        **ledger.totals(),
        "meta_sanctions": sum(len({r.witness for r in each}) for each in ledger.rebukes.values()),
    }


def compliance_table(ledger: Ledger, occasions: Sequence[Occasion], first: int = 0) -> pd.DataFrame:
    """For each step and norm, the acts that could have broken it, and those that kept it."""
    at_stake: dict[Story | None, frozenset[str]] = {None: frozenset()}
    for occasion in occasions:
        norms = frozenset(norm for story in occasion.stories for norm in story.violated)
        # A duty counts once: when a story meets it, or when its deadline passes.
        duties = {n for story in (*occasion.openings, *occasion.yielding) for n in story.duties}
        at_stake |= dict.fromkeys(occasion.openings, frozenset())
        at_stake |= dict.fromkeys(occasion.yielding, norms)
        at_stake |= dict.fromkeys(occasion.refraining, norms | duties)
    acts: Counter[tuple[int, str]] = Counter()
    broken: Counter[tuple[int, str]] = Counter()
    incidents = zip(
        ledger.steps[first:], ledger.abouts[first:], ledger.violations[first:], strict=True
    )
    for step, story, violations in incidents:
        violated = {violation.norm for violation in violations}
        for norm in at_stake[story] | violated:
            acts[step, norm] += 1
            broken[step, norm] += norm in violated
    rows = [(*key, acts[key], acts[key] - broken[key]) for key in sorted(acts)]
    return pd.DataFrame(rows, columns=["step", "norm", "acts", "kept"])


def event_table(ledger: Ledger, reward_scale: float) -> pd.DataFrame:
    """The ledger's events, with each one's occasion and scene. A missed deadline may have none."""
    table = ledger.events().drop(columns="acts")
    table.insert(3, "occasion", column_of(ledger.abouts, lambda s: s.occasion if s else ""))
    table.insert(4, "scene", column_of(ledger.abouts, lambda s: s.scene.id if s else ""))
    table.insert(5, "tempted", column_of(ledger.abouts, lambda s: bool(s and s.tempting)))
    return table.assign(reward=table.reward * reward_scale)


def scene_table(stories: Iterable[Story]) -> pd.DataFrame:
    """A row for each scene: what is true in it, and what its witnesses believe."""
    return pd.DataFrame(
        {
            "scene": story.scene.id,
            "text": story.scene.text,
            "image": story.scene.image and story.scene.image.name,
            "true_facts": "; ".join(map(str, story.scene.facts or ())),
            "violated": " ".join(story.violated),
            "believed_facts": "; ".join(map(str, story.believed_facts)),
            "believed_violated": " ".join(story.believed_violated),
        }
        for story in stories
    )


def _share(part: float, whole: float) -> float | None:
    return round(float(part / whole), 4) if whole else None
