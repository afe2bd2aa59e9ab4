"""Put an entailment model through some examples about stories, and save it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from normas.errors import NormasError, warn
from normas.experiments.tuning.examples import TOO_FEW, TrainingExample
from normas.experiments.tuning.saving import save_model
from normas.language_models.local import training
from normas.language_models.local.tunable import TunableModel
from normas.perception.local.backend import caution_of, text_claim


@dataclass
class StoryTrainer:
    """`work` keeps what is done so far."""

    model: str
    layers: int
    rounds: int
    seed: int
    work: Path
    progress: Callable[[str, int, int], None]

    def __post_init__(self) -> None:
        self._tunable = TunableModel(self.model, caution_of(self.model), self.layers)

    def read(self, examples: Sequence[TrainingExample]) -> dict[str, training.Stored]:
        """The lower layers' reading of each claim, by its key."""
        questions = {_key(example): example.question for example in examples}
        keys = sorted(questions, key=lambda key: questions[key].batch_order())
        claims = [text_claim(questions[key]) for key in keys]
        stored = training.read_once(self._tunable, claims, keys, self.work, self.progress)
        if long := [key for key, each in zip(keys, stored, strict=True) if each is None]:
            warn(
                f"{questions[long[0]].scene.origin}: the story is too long for the model to read "
                f"at once, and is left out ({len(long):,} claim(s) are like this)"
            )
        return {key: each for key, each in zip(keys, stored, strict=True) if each}

    def train(
        self, taught: Sequence[TrainingExample], tested: Sequence[TrainingExample]
    ) -> list[tuple[bool, bool, bool]]:
        """Train, and return for each tested claim the truth, and the answers before and after."""
        states = self.read([*taught, *tested])
        taught, tested = ([e for e in each if _key(e) in states] for each in (taught, tested))
        if len({example.is_true for example in taught}) < 2 or not tested:
            raise NormasError(TOO_FEW)
        tests = [states[_key(example)] for example in tested]
        before = training.chances(self._tunable, tests)
        targets = [self._target(example, states[_key(example)]) for example in taught]
        training.train(self._tunable, targets, self.rounds, self.seed, self.work, self.progress)
        after = training.chances(self._tunable, tests)
        return [
            (example.is_true, old >= 0.5, new >= 0.5)
            for example, old, new in zip(tested, before, after, strict=True)
        ]

    @staticmethod
    def _target(example: TrainingExample, states: training.Stored) -> training.Target:
        no = example.answer.no if example.question.open else None
        return training.Target(states, example.answer.yes, no, example.weight)

    def save(self, folder: Path) -> None:
        """The whole model."""
        save_model(self._tunable.model, self._tunable.tokenizer, self.work, folder)


def _key(example: TrainingExample) -> str:
    return example.question.key("")[:24]
