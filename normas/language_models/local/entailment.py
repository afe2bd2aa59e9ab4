"""Answer claims about a story with an entailment model, whose neutral class is "not shown"."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from normas.errors import NormasError
from normas.language_models.local.loading import load_model, load_tokenizer
from normas.language_models.protocols import Answer

_WINDOW = 512
_TOKENS_AT_ONCE = 640  # larger batches are no faster on a CPU, and take more memory


class Entailment:
    """A story longer than the model's window is read in overlapping parts.

    The odds of entailment are divided by `caution`, and the difference goes to "not shown".
    """

    def __init__(self, name: str, caution: float) -> None:
        self._caution = caution
        self._tokenizer = load_tokenizer(name)
        self._model = load_model("AutoModelForSequenceClassification", name)
        labels = {label.lower(): index for index, label in self._model.config.id2label.items()}
        if "entailment" not in labels:
            raise NormasError(
                f"{name} is not an entailment model: its labels are {', '.join(labels)}"
            )
        self._yes, self._no = labels["entailment"], labels.get("contradiction")
        self._window = min(self._tokenizer.model_max_length, _WINDOW)
        for module in self._model.modules():
            if getattr(module, "pos_ebd_size", 0):
                module.register_forward_pre_hook(
                    partial(_narrow, module.pos_ebd_size), with_kwargs=True
                )

    def answer(self, pairs: Sequence[tuple[str, str]]) -> list[Answer]:
        """Answer each (story, sentence)."""
        parts = [(index, part) for index, pair in enumerate(pairs) for part in self._parts(*pair)]
        parts.sort(key=lambda item: len(item[1]["input_ids"]))
        read: list[list[tuple[float, float, int]]] = [[] for _ in pairs]
        while parts:
            sizes = (n * len(part["input_ids"]) for n, (_, part) in enumerate(parts, 1))
            count = max(1, sum(size <= _TOKENS_AT_ONCE for size in sizes))
            batch, parts = parts[:count], parts[count:]
            rows = self._probabilities([part for _, part in batch])
            for (index, part), row in zip(batch, rows, strict=True):
                no = 0.0 if self._no is None else row[self._no]
                read[index].append(
                    (discounted(row[self._yes], self._caution), no, len(part["input_ids"]))
                )
        return list(map(_combined, read))

    def _parts(self, story: str, sentence: str) -> list[dict[str, list[int]]]:
        # A story that spells out [SEP] must not pass for the end of one.
        options = {"split_special_tokens": True}
        if len(self._tokenizer(sentence, **options).input_ids) > self._window // 2:
            return []
        encoded = self._tokenizer(
            story,
            sentence,
            truncation="only_first",
            max_length=self._window,
            stride=self._window // 5,
            return_overflowing_tokens=True,
            **options,
        )
        fields = [name for name in self._tokenizer.model_input_names if name in encoded]
        return [{name: encoded[name][i] for name in fields} for i in range(len(encoded.input_ids))]

    def _probabilities(self, parts: list[dict[str, list[int]]]) -> list[list[float]]:
        import torch

        inputs = self._tokenizer.pad(parts, return_tensors="pt").to(self._model.device)
        with torch.inference_mode():
            return list(self._model(**inputs).logits.float().softmax(-1).tolist())


def discounted(probability: float, caution: float) -> float:
    """Divide the odds by `caution`."""
    return probability / (probability + caution * (1 - probability))


def _narrow(span: int, attention: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """DeBERTa scores each token against 512 distances. A short text needs only its own length."""
    table = kwargs.get("rel_embeddings")
    needed = span if table is None else min(span, args[0].shape[1])
    attention.pos_ebd_size = needed
    if table is None:
        return None
    return args, {**kwargs, "rel_embeddings": table[span - needed : span + needed]}


def _combined(parts: list[tuple[float, float, int]]) -> Answer:
    """What any part shows, the story shows."""
    if not parts:
        return Answer(failure="the sentence is too long for the entailment model")
    yes, no, tokens = zip(*parts, strict=True)
    return Answer(max(yes), min(max(no), 1 - max(yes)), tokens=sum(tokens))
