"""Rank lines of text by their nearness to a story."""

from functools import cached_property
from typing import Any

from normas.language_models.local.loading import load_model, load_tokenizer

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_WINDOW = 256


class Embeddings:
    """It is loaded only when it is first asked, and embeds each set of lines once."""

    def __init__(self) -> None:
        self._lines: dict[tuple[str, ...], Any] = {}

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        return load_tokenizer(EMBEDDING_MODEL), load_model("AutoModel", EMBEDDING_MODEL)

    def _embed(self, texts: list[str], whole: bool) -> Any:
        """A row for each text or, if `whole`, for each window of it."""
        tokenizer, model = self._loaded
        import torch

        inputs = tokenizer(
            texts,
            padding=True,
            truncation=True,
            max_length=_WINDOW,
            return_overflowing_tokens=whole,
            return_tensors="pt",
        ).to(model.device)
        with torch.inference_mode():
            states = model(inputs.input_ids, inputs.attention_mask).last_hidden_state
        return torch.nn.functional.normalize((states * inputs.attention_mask[..., None]).sum(1))

    def nearest(self, story: str, lines: tuple[str, ...]) -> list[int]:
        """The numbers of the lines, the nearest first."""
        if lines not in self._lines:
            self._lines[lines] = self._embed(list(lines), whole=False)
        nearness = (self._embed([story], whole=True) @ self._lines[lines].T).amax(0)
        return list(nearness.argsort(descending=True, stable=True).tolist())
