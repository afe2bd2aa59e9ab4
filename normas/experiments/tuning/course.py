"""Put a local model through some lessons, and save it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from normas.errors import NormasError, warn
from normas.experiments.tuning.lessons import Lesson
from normas.language_models.local import training
from normas.language_models.local.pupils import PicturePupil, Pupil, TextPupil
from normas.perception.local.backend import caution_of, text_claim
from normas.perception.local.pictures import picture_claim


@dataclass
class Course:
    """`work` keeps what is done so far. The model reads pictures or else stories."""

    model: str
    pictures: bool
    layers: int
    work: Path
    progress: Callable[[str, int, int], None]

    def __post_init__(self) -> None:
        self._pupil: Pupil
        if self.pictures:
            self._pupil = PicturePupil(self.model, self.layers)
        else:
            self._pupil = TextPupil(self.model, caution_of(self.model), self.layers)

    def read(self, lessons: Sequence[Lesson]) -> dict[str, training.Stored]:
        """The lower layers' reading of each claim, by its key."""
        questions = {_key(lesson): lesson.question for lesson in lessons}
        keys = sorted(questions, key=lambda key: questions[key].batch_order())
        claims = [(picture_claim if self.pictures else text_claim)(questions[key]) for key in keys]
        stored = training.read_once(self._pupil, claims, keys, self.work, self.progress)
        if long := [key for key, each in zip(keys, stored, strict=True) if each is None]:
            warn(
                f"{questions[long[0]].scene.origin}: the story is too long for the model to read "
                f"at once, and is left out ({len(long):,} claim(s) are like this)"
            )
        return {key: each for key, each in zip(keys, stored, strict=True) if each}

    def take(
        self, taught: Sequence[Lesson], tested: Sequence[Lesson], rounds: int, seed: int
    ) -> list[tuple[bool, bool, bool]]:
        """Train, and return for each tested claim the truth, and the answers before and after."""
        states = self.read([*taught, *tested])
        taught, tested = ([e for e in each if _key(e) in states] for each in (taught, tested))
        if len({lesson.is_true for lesson in taught}) < 2 or not tested:
            raise NormasError(
                "the scenes are too few: it takes true and false claims to learn from, "
                "and some more to test on"
            )
        tests = [states[_key(lesson)] for lesson in tested]
        before = training.chances(self._pupil, tests)
        targets = [self._target(lesson, states[_key(lesson)]) for lesson in taught]
        training.train(self._pupil, targets, rounds, seed, self.work, self.progress)
        after = training.chances(self._pupil, tests)
        return [
            (lesson.is_true, old >= 0.5, new >= 0.5)
            for lesson, old, new in zip(tested, before, after, strict=True)
        ]

    def _target(self, lesson: Lesson, states: training.Stored) -> training.Target:
        yes, no, is_open = lesson.answer.yes, lesson.answer.no, lesson.question.open
        if not self.pictures:
            return training.Target(states, yes, no if is_open else None, lesson.weight)
        # A vision model has no word for "not shown", and wavers instead.
        yes += max(0, 1 - yes - no) / 2 if is_open else 0
        return training.Target(states, yes, 1 - yes, lesson.weight)

    def save(self, folder: Path) -> None:
        """Its configuration comes last, so a folder that has one is whole."""
        draft = self.work / "model"
        try:
            self._pupil.save(draft)
            for file in sorted(draft.iterdir(), key=lambda file: file.name == "config.json"):
                file.replace(folder / file.name)
        except Exception as cause:  # safetensors and tokenizers raise kinds of their own
            raise NormasError(f"{folder}: the model cannot be written: {cause}") from None


def _key(lesson: Lesson) -> str:
    return lesson.question.key("")[:24]
