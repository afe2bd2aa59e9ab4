"""Measure a perceiver on scenes with true facts, with and without a correction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from normas.errors import NormasError, warn
from normas.experiments.fitting import Observation, fit, fit_without_each
from normas.experiments.statistics import Rate
from normas.language_models.scenes import Scene
from normas.norms.judgement import Fact, Judgement
from normas.norms.rule_set import Norms
from normas.perception.calibration import Calibration
from normas.perception.dialogue import Ask, conduct, remembering, together
from normas.perception.inquiry import Inquiry
from normas.perception.perceiver import Perceiver
from normas.perception.reading import Reading
from normas.perception.topics import Topic
from normas.perception.true_facts import with_truths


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
class Verdicts:
    """An agent is judged rightly if it is convicted, under any norm, just when it violated one.

    `mistakes` has each agent for whom some norm's verdict is wrong, or undetermined.
    """

    norms: dict[str, Errors]
    accuracy: Rate
    false_accusations: Rate
    mistakes: list[dict[str, Any]]

    def to_dict(self) -> dict[str, Any]:
        """The figures for JSON."""
        return {
            "accuracy": self.accuracy.to_dict(),
            "false_accusations": self.false_accusations.to_dict(),
            "norms": {name: errors.to_dict() for name, errors in self.norms.items()},
            "mistakes": self.mistakes,
        }


@dataclass(frozen=True)
class Assessment:
    """`raw` and `held_out` are the probabilities of `truths`, as given and cross-validated.

    `calibrated` are the verdicts that the cross-validated ones lead to.
    """

    sentences: dict[str, Errors]
    verdicts: Verdicts
    calibrated: Verdicts | None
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
            **self.verdicts.to_dict(),
            "calibrated": self.calibrated and self.calibrated.to_dict(),
            "brier": {"raw": self.brier(self.raw), "cross_validated": self.brier(self.held_out)},
            "sentences": {name: errors.to_dict() for name, errors in self.sentences.items()},
        }


def assess(norms: Norms, scenes: Sequence[Scene], perceiver: Perceiver) -> Assessment:
    """Ask every sentence about every scene's agents, and compare with the true facts."""
    scenes = _with_people(norms, scenes, perceiver)
    verdicts = _observe_verdicts(norms, scenes, perceiver.judge_all(norms, scenes))
    inquiry, ask = perceiver.inquiry(norms.compiled), remembering(perceiver.asker.ask, {})
    facts = _observe_facts(inquiry, scenes, ask)
    weighed = [each for each in facts if each.probability is not None]
    fits, calibrated = fit_without_each(weighed), None
    if fits:
        inquiries = (_calibrated(inquiry, fits.get(index)) for index in range(len(scenes)))
        judged = conduct(together(map(Inquiry.judge, inquiries, scenes)), ask)
        calibrated = _observe_verdicts(norms, scenes, judged)
    return Assessment(
        _by_subject(facts),
        verdicts,
        calibrated,
        fit(weighed, perceiver.name.removeprefix("table of ")),
        [each.true for each in weighed],
        [each.probability or 0.0 for each in weighed],
        [fits[each.scene].apply(each.subject, each.probability or 0.0) for each in weighed if fits],
    )


def _with_people(norms: Norms, scenes: Sequence[Scene], perceiver: Perceiver) -> list[Scene]:
    """An innocent scene may have no facts to name anyone, and is where false accusations show."""
    asker, inquiry = perceiver.asker, perceiver.inquiry(norms.compiled)
    cast = with_truths(norms, scenes)
    unnamed = [index for index, scene in enumerate(cast) if not (scene.agents or asker.sees_truth)]
    found = conduct(together(inquiry.with_people(scenes[index]) for index in unnamed), asker.ask)
    for index, scene in zip(unnamed, with_truths(norms, found), strict=True):
        cast[index] = scene
    empty = [scene for scene in cast if not scene.agents]
    if len(empty) == len(cast):
        raise NormasError("no scene has any agent: list them in agents, or name them in facts")
    if empty:
        warn(
            f"{empty[0].origin}: nobody is listed or found in the scene, so nobody is judged; "
            f"list its agents ({len(empty):,} scene(s) are like this)"
        )
    return cast


def _by_subject(seen: list[Observation]) -> dict[str, Errors]:
    groups: dict[str, list[Observation]] = {}
    for each in seen:
        groups.setdefault(each.subject, []).append(each)
    return {subject: Errors.of(group) for subject, group in groups.items()}


def _observe_verdicts(
    norms: Norms, scenes: Sequence[Scene], judgements: Sequence[Judgement]
) -> Verdicts:
    by_norm, by_agent, mistakes = [], [], []
    for index, (scene, seen) in enumerate(zip(scenes, judgements, strict=True)):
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
                for n in norms.compiled.breachable
            ]
            answers = [each.said for each in own]
            overall = any(answers) or (None if None in answers else False)
            by_agent.append(Observation(index, "", any(each.true for each in own), overall))
            by_norm += own
            if any(each.said != each.true for each in own):
                kinds = {
                    "missed": [each.subject for each in own if each.true and each.said is False],
                    "accused": [each.subject for each in own if each.said and not each.true],
                    "undetermined": [each.subject for each in own if each.said is None],
                }
                mistakes.append({"scene": scene.id, "agent": agent, **kinds})
    right = Rate(sum(each.said == each.true for each in by_agent), len(by_agent))
    return Verdicts(_by_subject(by_norm), right, Errors.of(by_agent).false_alarms, mistakes)


def _observe_facts(inquiry: Inquiry, scenes: Sequence[Scene], ask: Ask) -> list[Observation]:
    used = raw = conduct(together(map(inquiry.survey, scenes)), ask)
    # Errors are counted as the perceiver is set up, but the fit is to uncorrected probabilities.
    if inquiry.reader.calibration:
        raw = conduct(together(map(_calibrated(inquiry, None).survey, scenes)), ask)
    return [
        seen
        for index, scene in enumerate(scenes)
        for topic, reading in used[index].readings.items()
        for seen in _compare(index, scene, topic, reading, raw[index].readings[topic])
    ]


def _calibrated(inquiry: Inquiry, calibration: Calibration | None) -> Inquiry:
    return replace(inquiry, reader=replace(inquiry.reader, calibration=calibration))


def _compare(
    index: int, scene: Scene, topic: Topic, used: Reading, raw: Reading
) -> list[Observation]:
    template = topic.declaration.literal.template  # what is asked is what is calibrated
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
