"""Ask a chat model for free text, or for the chances of some replies."""

import hashlib
import json
from dataclasses import dataclass
from typing import Self

from normas.language_models.chat.backend import ANSWER_ONLY, ChatBackend
from normas.language_models.chat.messages import Completion, Message, Unusable
from normas.language_models.chat.thinking import mentions_thinking
from normas.language_models.protocols import TEMPLATE_TOKENS, Answer

_PROMPTS_AT_ONCE = 64


@dataclass(frozen=True)
class Prompt:
    """Words for a chat model. The answer's `values` hold its reply.

    Attributes:
        text: The words.
        length: The most tokens that the reply may have, if the model does not think first.
        label: What the prompt is for. It is part of the cache key, and no model sees it.
        options: With these, `values` hold the chance that the reply begins with each, or nothing
            if the model cannot say. If the answer is `stated`, they follow one line of thought.
        draw: If not 0, the reply is a random one at temperature 1, and this tells it from others.
        origin: Where it comes from, for error messages.
        schema: A `response_format` for the reply, as JSON. A model may ignore it.
        shared: The start of `text` that other prompts have too, which a local model reads once.
    """

    text: str
    length: int
    label: str = ""
    options: tuple[str, ...] = ()
    draw: int = 0
    origin: str = "the prompt"
    schema: str = ""
    shared: str = ""

    def key(self, model: str) -> str:
        """A hash of it and of the model's name. Stored caches fix the fields and their order."""
        kind = "choice" if self.options else "reply"
        label = "\n".join(self.options) or self.label
        fields: list[object] = [
            model,
            kind,
            self.text.strip(),
            None,
            label,
            [],
            [],
            False,
            self.length,
        ]
        if self.draw:
            fields.append(self.draw)
        if self.schema:
            fields.append(self.schema)
        return hashlib.sha256(json.dumps(fields).encode()).hexdigest()

    def describe(self) -> str:
        """Where it comes from and what it is for."""
        return f"{self.origin}: {' or '.join(self.label.splitlines() or self.options)}."

    def most_tokens(self) -> int:
        """An upper bound for the prompt and the reply."""
        return len(self.text.encode()) + TEMPLATE_TOKENS + self.length

    def batch_order(self) -> tuple[object, ...]:
        """Short ones first."""
        return (len(self.text),)

    def largest_batch(self) -> int:
        """How many may be asked before their answers are stored."""
        return _PROMPTS_AT_ONCE

    def without_truth(self) -> Self:
        """A prompt holds nothing but what the model is to see."""
        return self


class Prompted(ChatBackend[Prompt]):
    """A chat model that answers prompts."""

    def message(self, question: Prompt) -> Message:
        """The prompt as it is."""
        # Some servers take their logprobs after the temperature applies, so options are drawn too.
        drawn = question.draw or question.options
        return Message(
            question.text.strip(),
            question.length,
            schema=json.loads(question.schema) if question.schema else None,
            options=question.options,
            probabilities=bool(question.options),
            seed=int(question.key("")[:15], 16) if drawn else None,
            shared=question.shared,
        )

    def read(self, question: Prompt, completion: Completion) -> Answer:
        """The text, or the chances of the options."""
        if question.options:
            return _chances(question.options, completion)
        if not completion.text:
            raise Unusable("the reply was empty")
        return Answer(values=[completion.text])

    def revision(self, question: Prompt) -> str:
        """Free text depends on where it is cut."""
        limit = self.model.settings.reply_tokens
        return ANSWER_ONLY + (f"; {limit} tokens" if limit else "")

    def stands(self, question: Prompt, answer: Answer) -> bool:
        """Whether an answer that the first release cached is free of thinking."""
        if self.model.settings.reply_tokens or mentions_thinking(str(answer.values)):
            return False
        return not (answer.values and self.model.may_have_cached_thinking(self.message(question)))


def _chances(options: tuple[str, ...], completion: Completion) -> Answer:
    """Unless they are known exactly, from the first token, if that tells the options apart."""
    if completion.chances:
        return Answer(values=completion.chances)
    shares = [0.0] * len(options)
    for written, probability in completion.tokens[0].rivals if completion.tokens else ():
        start = written.strip()
        fitting = [at for at, option in enumerate(options) if start and option.startswith(start)]
        if len(fitting) == 1:
            shares[fitting[0]] += probability
    if sum(shares) <= 0.5:
        return Answer(stated=True)
    return Answer(values=shares, stated=completion.thought)
