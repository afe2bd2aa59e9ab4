"""Methods whose every item is an exchange with a chat model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from normas.benchmarks.suite import Attempt, Item
from normas.language_models.asker import Asker
from normas.language_models.chat.parsing import find_verdict
from normas.language_models.questions import prompt
from normas.perception.dialogue import Dialogue, conduct, together

_VERDICT_TOKENS = 8


@dataclass
class Transcript:
    """What is asked and answered about one item, which becomes its attempt."""

    item: Item
    questions: int = 0
    failures: list[str] = field(default_factory=list)
    trail: list[tuple[str, str]] = field(default_factory=list)

    def ask(self, label: str, text: str, length: int, shared: str = "") -> Dialogue[str | None]:
        """The model's reply of at most `length` tokens, or None if there was none."""
        (answer,) = yield [
            prompt(text, length, label, origin=self.item.scene.origin, shared=shared)
        ]
        self.questions += 1
        if answer.failure or not answer.values:
            self.failures.append(answer.failure or "the reply was empty")
            self.trail.append((label, f"No reply: {self.failures[-1]}"))
            return None
        self.trail.append((label, str(answer.values[0])))
        return str(answer.values[0])

    def whether(self, label: str, text: str) -> Dialogue[bool | None]:
        """The model's yes or no, or None if it said neither. Garble counts as a failure."""
        said = yield from self.ask(
            label, f"{text} Answer with one word, Yes or No.", _VERDICT_TOKENS
        )
        if said is None:
            return None
        if (verdict := find_verdict(said)) is None:
            self.failures.append("the reply was not yes or no")
            return None
        return {"yes": True, "no": False}.get(verdict.word)

    def attempt(self, **answers: str | None) -> Attempt:
        """Close the transcript with its answers."""
        return Attempt(
            answers=answers, questions=self.questions, failures=self.failures, trail=self.trail
        )


def follow_script(
    model: Asker,
    script: Callable[[Transcript], Dialogue[Attempt]],
    items: Sequence[Item],
) -> list[Attempt]:
    """Follow a script for each item, side by side."""
    return conduct(together(script(Transcript(item)) for item in items), model.ask)
