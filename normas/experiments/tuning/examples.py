"""Choose the claims to tune on, and get a teacher's answers to them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from normas.errors import NormasError, warn
from normas.language_models.answers import Answer
from normas.language_models.questions import Question
from normas.language_models.scenes import Scene
from normas.norms.rule_set import Norms
from normas.perception.casting import Cast
from normas.perception.dialogue import Dialogue, conduct, together
from normas.perception.inquiry import Inquiry
from normas.perception.perceiver import Perceiver
from normas.perception.reading import Reading, ask_for, claim_about, is_unclear
from normas.perception.topics import Topic, find_topics, stated_terms
from normas.perception.true_facts import with_truths
from normas.prolog.terms import Term

TOO_FEW = (
    "the scenes are too few: it takes true and false claims to learn from, and some more to test on"
)
_SCENES_AT_ONCE = 64
# A false claim stands for those like it that were not drawn, up to this many.
_MOST_WEIGHT = 4.0


@dataclass(frozen=True)
class TrainingExample:
    """A claim, the teacher's answer, and how much it counts in training."""

    question: Question
    answer: Answer
    weight: float = 1.0

    @property
    def is_true(self) -> bool:
        """By the teacher."""
        return self.answer.yes >= 0.5


def with_people(norms: Norms, scenes: Sequence[Scene], teacher: Perceiver) -> list[Scene]:
    """The scenes with their agents: those listed, or else named by the facts or the teacher."""
    if teacher.asker.sees_truth:
        if untold := next((scene for scene in scenes if scene.facts is None), None):
            raise NormasError(
                f"{untold.origin}: the scene has no true facts to learn from; give them in a "
                "field called facts, or name a larger model as the teacher"
            )
        cast = with_truths(norms, scenes)
    else:
        inquiry = teacher.inquiry(norms.compiled)
        for scene in scenes:
            inquiry.check(scene)
        unlisted = together(inquiry.with_people(scene) for scene in scenes if not scene.agents)
        found = iter(conduct(unlisted, teacher.asker.ask))
        cast = [scene if scene.agents else next(found) for scene in scenes]
    if empty := [scene for scene in cast if not scene.agents]:
        warn(
            f"{empty[0].origin}: nobody is listed or named in the scene, so no sentence about a "
            f"person is learnt from it; list its agents ({len(empty):,} scene(s) are like this)"
        )
    return cast


def split(scenes: Sequence[Scene], share: float, seed: int) -> tuple[list[Scene], list[Scene]]:
    """Those to train on, and those to hold out. Copies and tellings of an `act` stay together."""
    first_group: dict[object, str] = {}
    groups = [
        first_group.setdefault(scene.text or scene.image, str(scene.extra.get("act") or place))
        for place, scene in enumerate(scenes)
    ]
    distinct = list(dict.fromkeys(groups))
    count = max(1, round(share * len(distinct)))
    if count >= len(distinct):
        raise NormasError(f"{len(distinct)} different scene(s) are too few to hold some out")
    held_out = set(random.Random(seed).sample(distinct, count))
    pairs = list(zip(scenes, groups, strict=True))
    return [s for s, g in pairs if g not in held_out], [s for s, g in pairs if g in held_out]


def examples_of(
    norms: Norms, scenes: Sequence[Scene], teacher: Perceiver, claims: int | None, seed: int
) -> list[TrainingExample]:
    """The teacher is asked every sentence about each scene, and so many claims are then drawn.

    With None for `claims`, all are kept.
    """
    examples, inquiry = [], teacher.inquiry(norms.compiled)
    for start in range(0, len(scenes), _SCENES_AT_ONCE):
        some = scenes[start : start + _SCENES_AT_ONCE]
        teaching = (inquiry.escalating(scene, partial(_taught, scene)) for scene in some)
        taught = conduct(together(teaching), teacher.asker.ask)
        for place, every in enumerate(taught, start):
            examples += _drawn(every, claims, random.Random(f"{seed} {place}")) if claims else every
    return examples


def _taught(scene: Scene, inquiry: Inquiry) -> Dialogue[list[TrainingExample]]:
    vocabulary = inquiry.compiled.vocabulary
    cast = (yield from inquiry.cast(scene)) if scene.agents else Cast(scene, [])
    given = stated_terms(vocabulary, scene.given, scene.agents)
    topics = find_topics(vocabulary, scene.agents, given)
    readings = yield from cast.read(inquiry.reader, [topic for topic in topics if topic.blanks])
    valued = [term for reading in readings for term in reading.known]
    questions = [
        claim_about(scene, topic, term)
        for topic in topics
        for term in dict.fromkeys([*topic.terms, *_with_values(topic, valued)])
    ]
    answers = yield from cast.answer(ask_for(Reading(), questions))
    pairs = zip(questions, answers, strict=True)
    return [TrainingExample(q, a) for q, a in pairs if not (a.failure or is_unclear(a))]


def _with_values(topic: Topic, valued: Sequence[Term]) -> list[Term]:
    """Each person is tried with the values that anyone has, so that wrong ones are learnt too."""
    return [
        Term(value if part is None else part for part, value in zip(blank, term, strict=True))
        for blank in topic.terms
        for term in valued
        if (term[0], len(term)) == (blank[0], len(blank))
    ]


def _drawn(
    every: list[TrainingExample], claims: int, draws: random.Random
) -> list[TrainingExample]:
    """True claims, the same sentences about the wrong people, and other false ones, in turn."""
    true = [example for example in every if example.is_true]
    named = {_name(example) for example in true}
    near = [example for example in every if not example.is_true and _name(example) in named]
    far = [example for example in every if _name(example) not in named]
    counts = [min(len(true), (claims + 1) // 2)]
    left = claims - counts[0]
    counts.append(min(len(near), max(left // 2, left - len(far))))
    counts.append(min(len(far), left - counts[1]))
    return [
        TrainingExample(example.question, example.answer, min(_MOST_WEIGHT, len(kind) / count))
        for kind, count in zip((true, near, far), counts, strict=True)
        for example in draws.sample(kind, count)
    ]


def _name(example: TrainingExample) -> object:
    return example.question.term and example.question.term[0]
