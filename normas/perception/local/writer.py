"""A chat model that runs in this process."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from normas.errors import NormasError
from normas.language_models.local.loading import load_model, load_tokenizer, model_identity
from normas.perception.questions import Answer, Question

CHAT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
# Part of every cache key: raise it when a method here changes.
_METHOD = 1
_MARK = "PROMPT"


class Writer:
    """Replies with its likeliest tokens or with drawn ones, or gives the chances of replies."""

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
        return question.most_tokens() + question.length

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

    def _chances(self, inputs: Any, options: list[str]) -> list[float]:
        """That the reply begins with each option. The prompt is read once for all of them."""
        tokenizer, model = self._loaded
        import torch

        chances = []
        with torch.inference_mode():
            prompt = model(input_ids=inputs, use_cache=True, logits_to_keep=1)
            for option in options:
                ids = tokenizer.encode(option, add_special_tokens=False, split_special_tokens=True)
                logits = prompt.logits[0]
                if len(ids) > 1:
                    more = torch.tensor([ids[:-1]], device=model.device)
                    logits = torch.cat(
                        [logits, model(input_ids=more, cache=prompt.cache).logits[0]]
                    )
                    prompt.cache.crop(1 - len(ids))
                chances.append(float(logits.softmax(-1)[range(len(ids)), ids].double().prod()))
        return chances

    def _reply(self, question: Question) -> Answer:
        tokenizer, model = self._loaded
        import torch

        ids = self._prompt_ids(question.scene.text or "")
        window = getattr(model.config, "max_position_embeddings", None)
        if window and len(ids) + question.length > window:
            return Answer(failure="the prompt is longer than the model's window")
        inputs = torch.tensor([ids], device=model.device)
        if question.kind == "choice":
            return Answer(
                values=self._chances(inputs, question.sentence.split("\n")), tokens=len(ids)
            )
        sampling = {"temperature": 1.0, "top_k": 0, "top_p": 1.0} if question.draw else {}
        with torch.inference_mode(), torch.random.fork_rng():
            torch.manual_seed(int(question.key("")[:15], 16))
            (output,) = model.generate(
                inputs,
                attention_mask=torch.ones_like(inputs),
                max_new_tokens=question.length,
                do_sample=bool(question.draw),
                **sampling,
            )
        said = tokenizer.decode(output[len(ids) :], skip_special_tokens=True).strip()
        if not said:
            return Answer(failure="the reply was empty", tokens=len(output))
        return Answer(values=[said], tokens=len(output))
