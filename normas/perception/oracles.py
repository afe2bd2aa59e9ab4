"""Back ends that read a scene's true facts, perfectly or with set error rates."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from normas.errors import NormasError, suggestion
from normas.language_models.answers import Answer
from normas.language_models.questions import Question
from normas.perception.noise import Noise


@dataclass(frozen=True)
class Oracle(Noise):
    """Misses a true claim, or affirms a false one, at these rates.

    An error depends only on the seed, the scene and the claim, never on the order of asking.
    """

    seed: int = 0
    sees_truth = is_instant = True
    batch_size = 10_000

    @classmethod
    def from_settings(cls, settings: str, seed: int) -> "Oracle":
        """Read `miss=0.1,false_alarm=0.01`."""
        rates = {"miss": 0.0, "false_alarm": 0.0}
        for setting in settings.split(","):
            key, _, value = (part.strip() for part in setting.partition("="))
            key = key.replace("-", "_")
            try:
                if key not in rates or not 0 <= float(value) <= 1:
                    raise ValueError
            except ValueError:
                raise NormasError(
                    "a noisy oracle is written noisy:miss=0.1,false_alarm=0.01, with rates from 0 "
                    f"to 1, and {setting!r} does not fit"
                    + ("" if key in rates else suggestion(key, rates))
                ) from None
            rates[key] = float(value)
        return cls(rates["miss"], rates["false_alarm"], seed)

    @property
    def name(self) -> str:
        """How a manifest names this oracle."""
        noisy = f"noisy:miss={self.miss},false_alarm={self.false_alarm}"
        return noisy if self.miss or self.false_alarm else "oracle"

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        """Answer from the facts."""
        return [self._answer(question) for question in questions]

    def _answer(self, question: Question) -> Answer:
        asked, scene = question.term or (), question.scene
        matches = [
            fact
            for fact in scene.facts or ()
            if len(fact) == len(asked)
            and all(a is None or a == b for a, b in zip(asked, fact, strict=True))
        ]
        if question.kind == "values":
            rows = [[b for a, b in zip(asked, fact, strict=True) if a is None] for fact in matches]
            return Answer(values=rows)
        says = bool(matches)
        if self.rate(says):
            # A missed value must not come back through the same claim with a blank.
            topic = [*asked[:1], *(agent.id for agent in question.about)] if says else asked
            draw = random.Random(repr((self.seed, scene.id, scene.text, topic))).random()
            says = self.affirms(says, draw)
        return Answer(yes=float(says), no=float(not says))


def is_noisy(model: object) -> bool:
    """Whether it is the name of a noisy oracle, whose errors each run draws from its own seed."""
    return isinstance(model, str) and model.startswith("noisy")
