"""Back ends that read a scene's true facts, perfectly or with set error rates."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from normas.errors import NormasError, suggestion
from normas.language_models.answers import Answer
from normas.language_models.questions import Question
from normas.language_models.scenes import Scene
from normas.perception.noise import Noise
from normas.prolog.terms import Term

_MOST = {"miss": 1, "false_alarm": 1, "spread": 1e15}


@dataclass(frozen=True)
class Oracle(Noise):
    """Misses a true claim, affirms a false one, and misreads numbers.

    An error depends only on the seed, the scene and the claim, never on the order of asking.
    """

    seed: int = 0
    sees_truth = is_instant = True
    batch_size = 10_000

    @classmethod
    def from_settings(cls, settings: str, seed: int) -> "Oracle":
        """Read `miss=0.1,false_alarm=0.01,spread=1`."""
        given = {}
        for setting in settings.split(","):
            key, _, value = (part.strip() for part in setting.partition("="))
            key = key.replace("-", "_")
            try:
                if key not in _MOST or not 0 <= float(value) <= _MOST[key]:
                    raise ValueError
            except ValueError:
                raise NormasError(
                    "a noisy oracle is written noisy:miss=0.1,false_alarm=0.01,spread=1, with "
                    f"rates from 0 to 1 and a spread from 0, and {setting!r} does not fit"
                    + ("" if key in _MOST else suggestion(key, _MOST))
                ) from None
            given[key] = float(value)
        return cls(**given, seed=seed)

    @property
    def name(self) -> str:
        """How a manifest names this oracle."""
        if self.is_perfect:
            return "oracle"
        noisy = f"noisy:miss={self.miss},false_alarm={self.false_alarm}"
        return f"{noisy},spread={self.spread}" if self.spread else noisy

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        """Answer from the facts."""
        return [self._answer(question) for question in questions]

    def _answer(self, question: Question) -> Answer:
        asked, scene = question.term or (), question.scene
        alike = [fact for fact in scene.facts or () if len(fact) == len(asked)]
        matches = [fact for fact in alike if self._fits(asked, fact, scene)]
        if question.kind == "values":
            places = [place for place, value in enumerate(asked) if value is None]
            numbers = {
                at
                for at, (_, kind) in zip(places, question.blanks, strict=False)
                if kind == "number"
            }
            rows = [
                [self._taken(fact, at, scene) if at in numbers else fact[at] for at in places]
                for fact in matches
            ]
            return Answer(values=rows)
        says = bool(matches)
        if self.rate(says):
            # A missed value must not come back through the same claim with a blank.
            topic = [*asked[:1], *(agent.id for agent in question.about)] if says else asked
            draw = random.Random(repr((self.seed, scene.id, scene.text, topic))).random()
            says = self.affirms(says, draw)
        return Answer(yes=float(says), no=float(not says))

    def _fits(self, asked: Sequence[Any], fact: Term, scene: Scene) -> bool:
        """It stands by a number that it has misread."""
        for place, value in enumerate(asked):
            if value is None or value == fact[place]:
                continue
            is_agent = any(fact[place] == agent.id for agent in scene.agents)
            if is_agent or value != self._taken(fact, place, scene):
                return False
        return True

    def _taken(self, fact: Term, place: int, scene: Scene) -> Any:
        if not self.spread or not isinstance(fact[place], int | float):
            return fact[place]
        draws = random.Random(repr((self.seed, scene.id, scene.text, fact, place)))
        return self.misread(fact[place], draws)


def is_noisy(model: object) -> bool:
    """Whether it is the name of a noisy oracle, whose errors each run draws from its own seed."""
    return isinstance(model, str) and model.startswith("noisy")
