"""Measure a perceiver on scenes with true facts, and fit a correction of its probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from normas.errors import NormasError
from normas.experiments.statistics import Rate
from normas.norms.judgement import Fact
from normas.norms.rule_set import Norms, book_of
from normas.perception.calibration import Calibration, logit
from normas.perception.dialogue import conduct, together
from normas.perception.perceiver import Perceiver, parts_of
from normas.perception.reading import Reading
from normas.perception.scenes import Scene
from normas.perception.topics import Topic, find_topics, stated_terms
from normas.society.casebook import with_truths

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


@dataclass(frozen=True)
class Errors:
    """Misses among what is so, false alarms among what is not, and abstentions among all."""

    misses: Rate
    false_alarms: Rate
    abstentions: Rate

    @classmethod
    def of(cls, seen: Sequence[Observation]) -> "Errors":
        """Count the errors."""
        true = [each.said for each in seen if each.true]
        false = [each.said for each in seen if not each.true]
        return cls(
            Rate(true.count(False), len(true)),
            Rate(false.count(True), len(false)),
            Rate((true + false).count(None), len(seen)),
        )

    def to_dict(self) -> dict[str, Any]:
        """The rates for JSON."""
        return {name: rate.to_dict() for name, rate in vars(self).items()}


@dataclass(frozen=True)
class Assessment:
    """`raw` and `held_out` are the probabilities of `truths`, as given and cross-validated."""

    sentences: dict[str, Errors]
    norms: dict[str, Errors]
    accuracy: Rate
    false_accusations: Rate
    calibration: Calibration | None
    truths: list[bool]
    raw: list[float]
    held_out: list[float]

    def brier(self, probabilities: list[float]) -> float | None:
        """The mean squared error of probabilities for `truths`."""
        errors = [(p - true) ** 2 for p, true in zip(probabilities, self.truths, strict=False)]
        return float(np.mean(errors)) if errors else None

    def to_dict(self) -> dict[str, Any]:
        """The figures for JSON."""
        return {
            "accuracy": self.accuracy.to_dict(),
            "false_accusations": self.false_accusations.to_dict(),
            "brier": {"raw": self.brier(self.raw), "cross_validated": self.brier(self.held_out)},
            "sentences": {name: errors.to_dict() for name, errors in self.sentences.items()},
            "norms": {name: errors.to_dict() for name, errors in self.norms.items()},
        }


def assess(norms: Norms, scenes: Sequence[Scene], eye: Perceiver) -> Assessment:
    """Ask every sentence about every scene's agents, and compare with the true facts."""
    scenes = with_truths(norms, scenes)
    verdicts, people = _observe_verdicts(norms, scenes, eye)
    facts = _observe_facts(norms, scenes, eye)
    weighed = [each for each in facts if each.probability is not None]
    return Assessment(
        _by_subject(facts),
        _by_subject(verdicts),
        Rate(sum(each.said == each.true for each in people), len(people)),
        Errors.of(people).false_alarms,
        fit(weighed, eye.name.removeprefix("table of ")),
        [each.true for each in weighed],
        [each.probability or 0.0 for each in weighed],
        cross_validate(weighed),
    )


def _by_subject(seen: list[Observation]) -> dict[str, Errors]:
    groups: dict[str, list[Observation]] = {}
    for each in seen:
        groups.setdefault(each.subject, []).append(each)
    return {subject: Errors.of(group) for subject, group in groups.items()}


def _observe_verdicts(
    norms: Norms, scenes: Sequence[Scene], eye: Perceiver
) -> tuple[list[Observation], list[Observation]]:
    """For each agent: whether it violated each norm, and whether it violated any."""
    by_norm, by_agent = [], []
    for index, (scene, seen) in enumerate(zip(scenes, eye.judge_all(norms, scenes), strict=True)):
        agents = [agent.id for agent in scene.agents]
        true = {(v.norm, v.agent) for v in norms.judge(scene.facts or (), agents=agents).violations}
        said: dict[tuple[str, Any], bool | None] = {
            (v.norm, v.agent): v.kind == "violated" or None
            for v in seen.verdicts
            if v.kind in ("violated", "undetermined")
        }
        for agent in agents:
            own = [
                Observation(index, n, (n, agent) in true, said.get((n, agent), False))
                for n in book_of(norms).breachable
            ]
            answers = [each.said for each in own]
            overall = any(answers) or (None if None in answers else False)
            by_agent.append(Observation(index, "", any(each.true for each in own), overall))
            by_norm += own
    if not by_agent:
        raise NormasError("no scene has any agent: list them in agents, or name them in facts")
    return by_norm, by_agent


def _observe_facts(norms: Norms, scenes: Sequence[Scene], eye: Perceiver) -> list[Observation]:
    vocabulary = book_of(norms).vocabulary
    asker, reader = parts_of(eye)
    asked = [
        (index, topic)
        for index, scene in enumerate(scenes)
        for topic in find_topics(
            vocabulary, scene.agents, stated_terms(vocabulary, scene.given, scene.agents)
        )
    ]
    # Errors are counted as the perceiver is set up, but the fit is to uncorrected probabilities.
    readers = [reader, replace(reader, calibration=None)] if reader.calibration else [reader]
    readings = [
        conduct(together(r.read(scenes[i], topic) for i, topic in asked), asker.ask)
        for r in readers
    ]
    return [
        seen
        for (index, topic), used, raw in zip(asked, readings[0], readings[-1], strict=True)
        for seen in _compare(index, scenes[index], topic, used, raw)
    ]


def _compare(
    index: int, scene: Scene, topic: Topic, used: Reading, raw: Reading
) -> list[Observation]:
    template = topic.declaration.template
    true = [
        fact
        for fact in scene.facts or ()
        if fact.name == topic.declaration.name
        and len(fact) == len(topic.terms[0])
        and topic.is_settled_by(fact)
    ]
    chances = {fact.term: fact.probability for fact in raw.facts if not fact.stated}

    def observed(fact: Fact) -> Observation:
        is_so = bool(true) if None in fact.term else fact.term in true
        return Observation(index, template, is_so, fact.holds, chances.get(fact.term))

    reported = [fact.term for fact in used.facts]
    unread = any(None in term for term in reported)
    overlooked = [] if unread else [fact for fact in true if fact not in reported]
    return [
        *map(observed, used.facts),
        *(Observation(index, template, True, False) for _ in overlooked),
    ]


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


def cross_validate(seen: Sequence[Observation]) -> list[float]:
    """Each probability as corrected by a fit to other scenes. Empty if the scenes are too few."""
    scenes = [each.scene for each in seen]
    if len(set(scenes)) < 2:
        return []
    folds = GroupKFold(min(FOLDS, len(set(scenes))), shuffle=True, random_state=0)
    corrected = [0.0] * len(seen)
    for train, test in folds.split(scenes, groups=scenes):
        fitted = fit([seen[index] for index in train], "")
        if fitted is None:
            return []
        for index in test:
            corrected[index] = fitted.apply(seen[index].subject, seen[index].probability or 0.0)
    return corrected
