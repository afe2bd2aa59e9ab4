"""Answer claims about a story with an entailment model, whose neutral class is "not shown"."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from normas.errors import NormasError
from normas.language_models.answers import Answer
from normas.language_models.local.loading import load_model, load_tokenizer

_WINDOW = 512
_TOKENS_AT_ONCE = 640  # larger batches are no faster on a CPU, and take more memory

Part = dict[str, list[int]]


class Entailment:
    """A story longer than the model's window is read in overlapping parts.

    The odds of entailment are divided by `caution`, and the difference goes to "not shown".
    """

    def __init__(self, name: str, caution: float) -> None:
        self._caution = caution
        self.tokenizer = load_tokenizer(name)
        self.model = load_model("AutoModelForSequenceClassification", name)
        labels = {label.lower(): index for index, label in self.model.config.id2label.items()}
        if "entailment" not in labels:
            raise NormasError(
                f"{name} is not an entailment model: its labels are {', '.join(labels)}"
            )
        self.yes, self.no = labels["entailment"], labels.get("contradiction")
        self._window = min(self.tokenizer.model_max_length, _WINDOW)
        for module in self.model.modules():
            if getattr(module, "pos_ebd_size", 0):
                module.register_forward_pre_hook(
                    partial(_narrow, module.pos_ebd_size), with_kwargs=True
                )

    def answer(self, pairs: Sequence[tuple[str, str]]) -> list[Answer]:
        """Answer each (story, sentence)."""
        parts = [(index, part) for index, pair in enumerate(pairs) for part in self.parts(*pair)]
        read: list[list[tuple[float, float, int]]] = [[] for _ in pairs]
        for batch in by_length(parts):
            rows = self.probabilities([part for _, part in batch])
            for (index, part), row in zip(batch, rows, strict=True):
                no = 0.0 if self.no is None else row[self.no]
                read[index].append(
                    (discounted(row[self.yes], self._caution), no, len(part["input_ids"]))
                )
        return list(map(_combined, read))

    def parts(self, story: str, sentence: str) -> list[Part]:
        """The model's inputs. There are none if the sentence is too long."""
        # A story that spells out [SEP] must not pass for the end of one.
        options = {"split_special_tokens": True}
        if len(self.tokenizer(sentence, **options).input_ids) > self._window // 2:
            return []
        encoded = self.tokenizer(
            story,
            sentence,
            truncation="only_first",
            max_length=self._window,
            stride=self._window // 5,
            return_overflowing_tokens=True,
            **options,
        )
        fields = [name for name in self.tokenizer.model_input_names if name in encoded]
        return [{name: encoded[name][i] for name in fields} for i in range(len(encoded.input_ids))]

    def probabilities(self, parts: list[Part]) -> list[list[float]]:
        """Of each label, for one batch."""
        import torch

        inputs = self.tokenizer.pad(parts, return_tensors="pt").to(self.model.device)
        with torch.inference_mode():
            return list(self.model(**inputs).logits.float().softmax(-1).tolist())


def by_length(parts: list[tuple[int, Part]]) -> Iterator[list[tuple[int, Part]]]:
    """Numbered parts in batches that need little padding."""
    batch: list[tuple[int, Part]] = []
    for number, part in sorted(parts, key=lambda item: len(item[1]["input_ids"])):
        if batch and (len(batch) + 1) * len(part["input_ids"]) > _TOKENS_AT_ONCE:
            yield batch
            batch = []
        batch.append((number, part))
    if batch:
        yield batch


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
