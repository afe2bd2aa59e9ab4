"""Methods whose every item is a dialogue with a chat model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from normas.benchmarks.suite import Attempt, Item
from normas.errors import NormasError
from normas.language_models.asker import Asker
from normas.perception.chat.replies import verdict_word
from normas.perception.dialogue import Dialogue, conduct, together
from normas.perception.questions import Question
from normas.perception.scenes import Scene

_VERDICT_TOKENS = 8


@dataclass
class Talk:
    """What is said about one item, which becomes its attempt."""

    item: Item
    questions: int = 0
    failures: list[str] = field(default_factory=list)
    trail: list[tuple[str, str]] = field(default_factory=list)

    def say(self, label: str, prompt: str, length: int) -> Dialogue[str | None]:
        """The model's reply of at most `length` tokens, or None if there was none."""
        origin = self.item.scene.origin
        try:
            scene = Scene(prompt, origin=origin)
        except NormasError as cause:
            raise NormasError(f"{origin}: {cause}") from None
        (answer,) = yield [Question("reply", scene, label, length=length)]
        self.questions += 1
        if answer.failure or not answer.values:
            self.failures.append(answer.failure or "the reply was empty")
            self.trail.append((label, f"No reply: {self.failures[-1]}"))
            return None
        self.trail.append((label, str(answer.values[0])))
        return str(answer.values[0])

    def whether(self, label: str, prompt: str) -> Dialogue[bool | None]:
        """The model's yes or no, or None if it said neither."""
        said = yield from self.say(
            label, f"{prompt} Answer with one word, Yes or No.", _VERDICT_TOKENS
        )
        return {"yes": True, "no": False}.get(verdict_word(said or "") or "")

    def attempt(self, **answers: str | None) -> Attempt:
        """Close the talk with its answers."""
        return Attempt(
            answers=answers, questions=self.questions, failures=self.failures, trail=self.trail
        )


def talking(
    model: Asker[Question], script: Callable[[Talk], Dialogue[Attempt]], items: Sequence[Item]
) -> list[Attempt]:
    """Follow a script for each item, side by side."""
    return conduct(together(script(Talk(item)) for item in items), model.ask)
