"""What a back end is asked, what it answers, and the protocol between them."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from normas.language_models.protocols import TEMPLATE_TOKENS, Answer
from normas.perception.scenes import Agent, Scene
from normas.prolog.terms import Term
from normas.storage.pictures import picture_digest

__all__ = ["Answer", "Backend", "Question"]

_STORIES_AT_ONCE, _PICTURES_AT_ONCE = 64, 8


@dataclass(frozen=True)
class Question:
    """One question about a scene.

    Attributes:
        kind: `agents`: who is in it? `claim`: is the sentence so? `values`: what fills its blanks?
            A back end of your own that stands in for a chat model is asked for a `reply` to the
            scene's text, or for the probability of each `choice`, which are the sentence's lines.
        scene: The text and the image. It has no true facts, except for an oracle.
        sentence: The rule file's sentence, filled in. A blank is still written `{Name}`.
        term: What the sentence stands for. A blank is None.
        about: The agents whom the sentence names.
        blanks: Each blank's name and type: number, text or thing.
        open: Whether "not shown" differs from "no" for this sentence.
        length: The most tokens that a reply may have.
        draw: If not 0, the reply is a random one at temperature 1, and this tells it from others.
        happens: It is about an action that happens in this scene of a timeline. One that is
            only planned or recalled does not.
        others: For such a question, the phrases of the other people in the scene.
        lasts: It is about a fact of a timeline, which a no stops and "not shown" leaves alone.

    Examples:
        >>> import normas
        >>> normas.Question("claim", normas.Scene("Ann overslept."), "Ann arrived late.").sentence
        'Ann arrived late.'
    """

    kind: Literal["agents", "claim", "values", "reply", "choice"]
    scene: Scene
    sentence: str = ""
    term: Term | None = None
    about: tuple[Agent, ...] = ()
    blanks: tuple[tuple[str, str], ...] = ()
    open: bool = False
    length: int = 0
    draw: int = 0
    happens: bool = False
    others: tuple[str, ...] = ()
    lasts: bool = False

    def key(self, model: str) -> str:
        """A hash of all that a model is shown, and of the model's name and settings."""
        image = self.scene.image and picture_digest(self.scene.image)
        about = [(agent.phrase, agent.box) for agent in self.about if agent.box]
        shown = [self.kind, self.scene.text, image, self.sentence, about, self.blanks, self.open]
        length = [self.length, *[self.draw] * bool(self.draw)] if self.length else []
        return hashlib.sha256(json.dumps([model, *shown, *length]).encode()).hexdigest()

    def describe(self) -> str:
        """Where it comes from and what it asks, for an error message."""
        return f"{self.scene.origin}: {self.sentence or 'who is in it?'}"

    def most_tokens(self) -> int:
        """An upper bound for its text: no tokenizer makes more tokens than there are bytes."""
        return len(((self.scene.text or "") + self.sentence).encode()) + TEMPLATE_TOKENS

    def batch_order(self) -> tuple[object, ...]:
        """Questions about one picture go together, and texts of like length, to save padding."""
        length = len(self.scene.text or "") + len(self.sentence)
        boxes = [agent.box for agent in self.about if agent.box]
        return self.kind, str(self.scene.image or ""), boxes, length

    def largest_batch(self) -> int:
        """Pictures are slow, so their answers are stored sooner."""
        return _PICTURES_AT_ONCE if self.scene.image else _STORIES_AT_ONCE

    def without_truth(self) -> "Question":
        """A copy whose scene has no true facts, labels or id."""
        return replace(self, scene=self.scene.but(facts=None, extra={}, id=None))


class Backend(Protocol):
    """A model. With a `name` attribute that tells it from any other, its answers are cached.

    Examples:
        >>> import normas
        >>> class Doubter:
        ...     def answer(self, questions):
        ...         return [normas.Answer(no=1.0) for _ in questions]
        >>> scene = normas.Scene("Ann was late.", agents=["Ann"])
        >>> normas.perceiver(Doubter()).judge(normas.load("everyday"), scene).violations
        ()
    """

    def answer(self, questions: Sequence[Question]) -> Sequence[Answer]:
        """Answer a batch of questions. An exception counts as a failure of each.

        Args:
            questions: They may be about several scenes.

        Returns:
            An answer for each, in their order.
        """
        ...
