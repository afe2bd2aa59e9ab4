"""Fit a correction of a perceiver's probabilities to what was so."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from normas.perception.calibration import Calibration, logit

FOLDS = 5
# A sentence's own slope and intercept are penalised more than the pooled ones, so one with
# few examples stays close to the rest.
_POOLED_SCALE, _OWN_SLOPE_SCALE = 10.0, 0.2


@dataclass(frozen=True)
class Observation:
    """What a perceiver said about something in a scene, and whether it is so."""

    scene: int
    subject: str
    true: bool
    said: bool | None
    probability: float | None = None


def fit(seen: Sequence[Observation], model: str) -> Calibration | None:
    """Logistic regression on the log odds. None unless some are true and some false."""
    if len({each.true for each in seen}) < 2:
        return None
    subjects = sorted({each.subject for each in seen})
    odds = np.array([[logit(each.probability or 0.0)] for each in seen])
    own = np.array([each.subject for each in seen])[:, None] == np.array(subjects)
    features = np.hstack([odds * _POOLED_SCALE, own * odds * _OWN_SLOPE_SCALE, own])
    regression = LogisticRegression(max_iter=10_000).fit(features, [each.true for each in seen])
    pooled, slopes, intercepts = np.split(regression.coef_[0], [1, 1 + len(subjects)])
    slope, intercept = float(pooled[0]) * _POOLED_SCALE, float(regression.intercept_[0])
    lines = zip(subjects, slope + slopes * _OWN_SLOPE_SCALE, intercept + intercepts, strict=True)
    return Calibration(
        model=model, pooled=(slope, intercept), sentences={s: (a, b) for s, a, b in lines}
    )


def fit_without_each(seen: Sequence[Observation]) -> dict[int, Calibration]:
    """For each scene, a fit to the folds that do not hold it. Empty if the scenes are too few."""
    scenes = [each.scene for each in seen]
    if len(set(scenes)) < 2:
        return {}
    folds = GroupKFold(min(FOLDS, len(set(scenes))), shuffle=True, random_state=0)
    fits: dict[int, Calibration] = {}
    for train, test in folds.split(scenes, groups=scenes):
        fitted = fit([seen[index] for index in train], "")
        if fitted is None:
            return {}
        fits |= {scenes[index]: fitted for index in test}
    return fits
