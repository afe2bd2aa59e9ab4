"""The one request that any model is asked, and the protocol of a model."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Protocol

from normas.language_models.answers import Answer
from normas.language_models.scenes import Agent, PromptText, Scene
from normas.prolog.terms import Term
from normas.storage.pictures import picture_digest

# An allowance for the words that a model's template puts round a question.
TEMPLATE_TOKENS = 200
_STORIES_AT_ONCE, _PICTURES_AT_ONCE = 64, 8


@dataclass(frozen=True)
class Question:
    """One request to a model.

    Attributes:
        kind: `agents`: who is in it? `claim`: is the sentence so? `values`: what fills its blanks?
            A chat model, or a back end of your own that stands in for one, is also asked for a
            `reply` to the scene's text, or for the probability of each `choice`.
        scene: The text and the image. It has no true facts, except for an oracle.
        sentence: The rule file's sentence, filled in. A blank is still written `{Name}`. For a
            reply, what it is for, which no model sees. For a choice, an option on each line.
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
        schema: For a reply: a `response_format`, as JSON. A model may ignore it.
        shared: For a reply: the start of the text that other questions have too.
        divisible: For a reply: if the text is too long for the model, an answer with no values
            says so, and it is asked again in parts.
        check: For a reply: raises ValueError if that cannot be used, which makes it a failure.
        is_check: It is a sentence of `if_shown` or `unless_shown`, and need not happen now.
            The term of the second is the negation of the one that it checks.
        asked_of: With two models: `first` or `second`, or else `either`, as doubt decides.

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
    schema: str = ""
    shared: str = ""
    divisible: bool = False
    check: Callable[[str], object] | None = field(default=None, compare=False, repr=False)
    asked_of: Literal["either", "first", "second"] = "either"
    is_check: bool = False

    @property
    def is_prompt(self) -> bool:
        """Whether the scene's text is all the wording, and no story."""
        return self.kind in ("reply", "choice")

    @property
    def options(self) -> tuple[str, ...]:
        """Those of a choice."""
        return tuple(self.sentence.split("\n")) if self.kind == "choice" else ()

    @property
    def timeline_marks(self) -> str:
        """What a timeline adds to it, for the key of a model that may heed that."""
        happens = f"; happens, beside {self.others}" if self.happens else ""
        return happens + ("; lasts" if self.lasts else "")

    def key(self, model: str) -> str:
        """A hash of all that a model is shown, and of the model's name and settings.

        Stored caches and tables fix the fields and their order.
        """
        image = self.scene.image and picture_digest(self.scene.image)
        about = [(agent.phrase, agent.box) for agent in self.about if agent.box]
        shown = [self.kind, self.scene.text, image, self.sentence, about, self.blanks, self.open]
        later = filter(None, [self.length, self.draw, self.schema])
        return hashlib.sha256(json.dumps([model, *shown, *later]).encode()).hexdigest()

    def describe(self) -> str:
        """Where it comes from and what it asks, for an error message."""
        asked = " or ".join(self.sentence.splitlines()) + ("." if self.is_prompt else "")
        return f"{self.scene.origin}: {asked or 'who is in it?'}"

    def most_tokens(self) -> int:
        """An upper bound for its text: no tokenizer makes more tokens than there are bytes."""
        text = (self.scene.text or "") + self.sentence
        return len(text.encode()) + TEMPLATE_TOKENS + self.length

    def batch_order(self) -> tuple[object, ...]:
        """Questions about one picture go together, and texts of like length, to save padding."""
        length = len(self.scene.text or "") + len(self.sentence)
        boxes = [agent.box for agent in self.about if agent.box]
        return self.kind, str(self.scene.image or ""), boxes, self.shared, self.length, length

    def largest_batch(self) -> int:
        """Pictures are slow, so their answers are stored sooner."""
        return _PICTURES_AT_ONCE if self.scene.image else _STORIES_AT_ONCE

    def without_truth(self) -> "Question":
        """A copy whose scene has no true facts, labels or id."""
        return replace(self, scene=self.scene.but(facts=None, extra={}, id=None))


def prompt(
    text: str,
    length: int,
    label: str = "",
    *,
    options: Sequence[str] = (),
    origin: str = "the prompt",
    picture: Path | None = None,
    schema: str = "",
    shared: str = "",
) -> Question:
    """Ask a chat model for a reply of at most `length` tokens, which is its answer's one value.

    With `options`, the values are the chance that the reply begins with each, or nothing if the
    model cannot say. If that answer is `stated`, they follow one line of thought.
    """
    return Question(
        "choice" if options else "reply",
        PromptText(text, image=picture, origin=origin),
        "\n".join(options) or label,
        length=length,
        schema=schema,
        shared=shared,
    )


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
