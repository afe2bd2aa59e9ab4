"""What a back end is asked, what it answers, and the protocol between them."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from normas.perception.pictures import picture_digest
from normas.perception.scenes import Agent, Scene
from normas.prolog.terms import Term


@dataclass(frozen=True)
class Question:
    """One question about a scene.

    Attributes:
        kind: `agents`: who is in it? `claim`: is the sentence so? `values`: what fills its blanks?
            A chat model, as opposed to a perceiver, is asked for a `reply` to the scene's text,
            or for the probability of each `choice` of reply, which are the sentence's lines.
        scene: The text and the image. It has no true facts, except for an oracle.
        sentence: The rule file's sentence, filled in. A blank is still written `{Name}`.
        term: What the sentence stands for. A blank is None.
        about: The agents whom the sentence names.
        blanks: Each blank's name and type: number, text or thing.
        open: Whether "not shown" differs from "no" for this sentence.
        length: The most tokens that a reply may have.
        draw: If not 0, the reply is a random one at temperature 1, and this tells it from others.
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

    def key(self, model: str) -> str:
        """A hash of all that a model is shown, and of the model's name and settings."""
        image = self.scene.image and picture_digest(self.scene.image)
        about = [(agent.phrase, agent.box) for agent in self.about if agent.box]
        shown = [self.kind, self.scene.text, image, self.sentence, about, self.blanks, self.open]
        length = [self.length, *[self.draw] * bool(self.draw)] if self.length else []
        return hashlib.sha256(json.dumps([model, *shown, *length]).encode()).hexdigest()


@dataclass(frozen=True)
class Answer:
    """A back end's answer.

    Attributes:
        yes: For a claim, the probability that the scene shows it to be so.
        no: The probability that the scene shows it not to be so. The rest is "not shown".
        values: The names of the agents, a tuple for each way to fill the blanks, one reply,
            or the probability of each choice.
        boxes: Where each agent is in the picture, as fractions: left, top, right, bottom.
        stated: The probabilities are only a plain yes or no.
        failure: Why there is no answer. What was asked becomes unknown.
        fatal: The failure would repeat for every question, so the run should stop.
        tokens: How many the model read and wrote.
    """

    yes: float = 0.0
    no: float = 0.0
    values: Sequence[Any] = ()
    boxes: Sequence[Sequence[float]] = ()
    stated: bool = False
    failure: str | None = None
    fatal: bool = False
    tokens: int = 0

    def to_json(self) -> str:
        """The fields that differ from their defaults."""
        return json.dumps({name: value for name, value in vars(self).items() if value})


class Backend(Protocol):
    """A model. With a `name` attribute that tells it from any other, its answers are cached."""

    def answer(self, questions: Sequence[Question]) -> Sequence[Answer]:
        """Answer each question, in order."""
        ...
