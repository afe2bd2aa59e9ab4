"""A chat model that runs in this process."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from normas.errors import NormasError
from normas.perception.asker import most_tokens
from normas.perception.local.loading import load_model, load_tokenizer, model_identity
from normas.perception.questions import Answer, Question

CHAT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
# Part of every cache key: raise it when a method here changes.
_METHOD = 1
_MARK = "PROMPT"


class Writer:
    """Replies to each prompt with its likeliest tokens, one after another."""

    batch_size = 1  # replies are slow, so each is stored at once

    def __init__(self, chosen: str | None = None) -> None:
        self._chosen = chosen or CHAT_MODEL
        self.name = f"local:{model_identity(self._chosen)} (chat; method {_METHOD})"

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        tokenizer = load_tokenizer(self._chosen)
        if not tokenizer.chat_template:
            raise NormasError(f"{self._chosen} is not a chat model: it has no chat template")
        return tokenizer, load_model("AutoModelForCausalLM", self._chosen)

    def most_tokens(self, question: Question) -> int:
        """The most that a question can use."""
        return most_tokens(question) + question.length

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        """Reply to each question's text."""
        return [self._reply(question) for question in questions]

    def _prompt_ids(self, text: str) -> list[int]:
        """Text that spells out a token of the template must not end the user's turn."""
        tokenizer, _ = self._loaded
        before, after = tokenizer.apply_chat_template(
            [{"role": "user", "content": _MARK}], add_generation_prompt=True, tokenize=False
        ).split(_MARK)
        return [
            token
            for part, plain in ((before, False), (text, True), (after, False))
            for token in tokenizer.encode(
                part, add_special_tokens=False, split_special_tokens=plain
            )
        ]

    def _reply(self, question: Question) -> Answer:
        tokenizer, model = self._loaded
        import torch

        ids = self._prompt_ids(question.scene.text or "")
        window = getattr(model.config, "max_position_embeddings", None)
        if window and len(ids) + question.length > window:
            return Answer(failure="the prompt is longer than the model's window")
        inputs = torch.tensor([ids], device=model.device)
        with torch.inference_mode():
            (output,) = model.generate(
                inputs,
                attention_mask=torch.ones_like(inputs),
                max_new_tokens=question.length,
                do_sample=False,
            )
        said = tokenizer.decode(output[len(ids) :], skip_special_tokens=True).strip()
        if not said:
            return Answer(failure="the reply was empty", tokens=len(output))
        return Answer(values=[said], tokens=len(output))
