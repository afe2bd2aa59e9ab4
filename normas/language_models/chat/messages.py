"""The protocol of a chat model: a message goes in, and a completion comes out."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from normas.language_models.chat.settings import ChatSettings

# How many of the likeliest tokens are reported at each place, and the most that servers allow.
RIVALS, MOST_RIVALS = 5, 20


@dataclass(frozen=True)
class Message:
    """One turn of a user.

    Attributes:
        text: The words.
        length: The tokens that the reply needs, if the model does not think first.
        picture: An image to go with the words.
        schema: A `response_format` for the reply. Without one it is free text, of which
            whatever fits in `length` counts.
        options: Replies whose probabilities are wanted.
        probabilities: Whether those of the reply's tokens are wanted.
        seed: If given, the reply is drawn at temperature 1. If not, it is the likeliest.
        shared: The start of `text` that other messages have too.
        enough: Words, in lower case, after which a reply that begins with one may stop.
    """

    text: str
    length: int
    picture: Path | None = None
    schema: dict[str, Any] | None = None
    options: tuple[str, ...] = ()
    probabilities: bool = False
    seed: int | None = None
    shared: str = ""
    enough: tuple[str, ...] = ()


def strict_format(name: str, fields: dict[str, Any]) -> dict[str, Any]:
    """A `response_format` for an object with these fields, each given as a JSON schema."""
    schema = {"name": name, "strict": True, "schema": strict_object(fields)}
    return {"type": "json_schema", "json_schema": schema}


def strict_object(fields: dict[str, Any]) -> dict[str, Any]:
    """In a strict schema, an object has all its fields and no others."""
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


class Token(NamedTuple):
    """A token of a reply, and the likeliest ones at its place with their probabilities."""

    text: str
    rivals: Sequence[tuple[str, float]] = ()


@dataclass(frozen=True)
class Completion:
    """What a model answered. Its thinking is in neither `text` nor `tokens`.

    Attributes:
        text: The answer.
        tokens: The answer's tokens, if the model reported them and they could be told apart.
        thought: Whether the model thought first.
        cut_off: Whether it ran out of tokens.
        used: How many tokens it read and wrote, thinking included.
        chances: The exact probability of each of the message's options, if that is known.
        model: The model that the server says replied.
    """

    text: str = ""
    tokens: Sequence[Token] = ()
    thought: bool = False
    cut_off: bool = False
    used: int = 0
    chances: Sequence[float] = ()
    model: str = ""


class Unusable(Exception):
    """There is no answer to this message. If it is `fatal`, there would be none to any other."""

    def __init__(self, cause: str, *, fatal: bool = False, used: int = 0) -> None:
        super().__init__(cause)
        self.fatal, self.used = fatal, used


class TooLong(Unusable):
    """The message does not fit the model's context, so it was refused or cut."""


class ChatModel(Protocol):
    """A chat model, local or hosted.

    Attributes:
        name: Tells it from any other, with the settings that its answers depend on.
        settings: What its user chose.
        concurrency: How many messages it takes at once.
    """

    name: str
    settings: ChatSettings
    concurrency: int

    def batch_size_for(self, message: Message) -> int:
        """How many answers to such messages may wait to be stored."""
        ...

    def complete(self, message: Message, limit: int) -> Completion:
        """Reply in at most `limit` tokens, thinking included.

        Raises:
            Unusable: If there is no reply.
            Transient: If there may be one later.
        """
        ...

    def may_have_cached_thinking(self, message: Message) -> bool:
        """Whether the first release could take its thinking for its answer to such a message."""
        ...
