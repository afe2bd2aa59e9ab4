"""Put an entailment model through some lessons about stories, and save it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from normas.errors import NormasError, warn
from normas.experiments.tuning.lessons import TOO_FEW, Lesson
from normas.experiments.tuning.saving import save_model
from normas.language_models.local import training
from normas.language_models.local.pupil import Pupil
from normas.perception.local.backend import caution_of, text_claim


@dataclass
class StoryCourse:
    """`work` keeps what is done so far."""

    model: str
    layers: int
    rounds: int
    seed: int
    work: Path
    progress: Callable[[str, int, int], None]

    def __post_init__(self) -> None:
        self._pupil = Pupil(self.model, caution_of(self.model), self.layers)

    def read(self, lessons: Sequence[Lesson]) -> dict[str, training.Stored]:
        """The lower layers' reading of each claim, by its key."""
        questions = {_key(lesson): lesson.question for lesson in lessons}
        keys = sorted(questions, key=lambda key: questions[key].batch_order())
        claims = [text_claim(questions[key]) for key in keys]
        stored = training.read_once(self._pupil, claims, keys, self.work, self.progress)
        if long := [key for key, each in zip(keys, stored, strict=True) if each is None]:
            warn(
                f"{questions[long[0]].scene.origin}: the story is too long for the model to read "
                f"at once, and is left out ({len(long):,} claim(s) are like this)"
            )
        return {key: each for key, each in zip(keys, stored, strict=True) if each}

    def take(
        self, taught: Sequence[Lesson], tested: Sequence[Lesson]
    ) -> list[tuple[bool, bool, bool]]:
        """Train, and return for each tested claim the truth, and the answers before and after."""
        states = self.read([*taught, *tested])
        taught, tested = ([e for e in each if _key(e) in states] for each in (taught, tested))
        if len({lesson.is_true for lesson in taught}) < 2 or not tested:
            raise NormasError(TOO_FEW)
        tests = [states[_key(lesson)] for lesson in tested]
        before = training.chances(self._pupil, tests)
        targets = [self._target(lesson, states[_key(lesson)]) for lesson in taught]
        training.train(self._pupil, targets, self.rounds, self.seed, self.work, self.progress)
        after = training.chances(self._pupil, tests)
        return [
            (lesson.is_true, old >= 0.5, new >= 0.5)
            for lesson, old, new in zip(tested, before, after, strict=True)
        ]

    @staticmethod
    def _target(lesson: Lesson, states: training.Stored) -> training.Target:
        no = lesson.answer.no if lesson.question.open else None
        return training.Target(states, lesson.answer.yes, no, lesson.weight)

    def save(self, folder: Path) -> None:
        """The whole model."""
        save_model(self._pupil.model, self._pupil.tokenizer, self.work, folder)


def _key(lesson: Lesson) -> str:
    return lesson.question.key("")[:24]
