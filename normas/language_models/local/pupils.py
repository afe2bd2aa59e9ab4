"""Models that can be tuned, each cut in two.

The lower layers stay as they are, so they read each claim only once. Training then runs the upper
ones alone, which is what makes it bearable without a GPU.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from normas.errors import NormasError
from normas.language_models.local.entailment import Entailment, by_length
from normas.language_models.local.vision import VisionModel

_NEVER = -1e4  # the logit of an answer that a model does not have


class Pupil(ABC):
    """A model whose top `layers` are trained. `trained` has their weights, by name."""

    def __init__(self, name: str, model: Any, preprocessor: Any, layers: int) -> None:
        self.name, self.model, self._preprocessor = name, model, preprocessor
        depth = model.config.get_text_config().num_hidden_layers
        stacks = [
            (owner, attribute, child)
            for owner in self._reader().modules()
            for attribute, child in owner.named_children()
            if isinstance(child, torch.nn.ModuleList) and len(child) == depth > 1
        ]
        if len(stacks) != 1:
            raise NormasError(f"{name} cannot be tuned: it is not one stack of layers")
        self._owner, self._attribute, self._stack = stacks[0]
        self._cut = max(1, depth - layers)
        model.requires_grad_(False)
        self._stack[self._cut :].requires_grad_(True)
        self.trained = {n: each for n, each in model.named_parameters() if each.requires_grad}

    @abstractmethod
    def _reader(self) -> Any:
        """The part of the model that holds its stack of layers."""

    @abstractmethod
    def states(self, claims: Sequence[Any]) -> list[Tensor | None]:
        """What the lower layers make of each claim's tokens, or None if it is too long."""

    @abstractmethod
    def _logits(self, tokens: Tensor, mask: Tensor) -> Tensor:
        """Of yes, no and neither."""

    def logits(self, states: Tensor, mask: Tensor) -> Tensor:
        """Of yes, no and neither, from a batch of padded states."""
        states, mask = states.to(self.model.device), mask.to(self.model.device)
        # The model is given blank tokens, and its first layer that runs gets the states instead.
        with (
            self._only(self._stack[self._cut :]),
            self._stack[self._cut].register_forward_pre_hook(lambda _, old: (states, *old[1:])),
        ):
            return self._logits(torch.zeros_like(mask), mask)

    def save(self, folder: Path) -> None:
        """Write the whole model, in half precision. It is not to be used afterwards."""
        self.model.half().save_pretrained(folder)
        self._preprocessor.save_pretrained(folder)

    @contextmanager
    def _lower_layers(self) -> Iterator[list[Tensor]]:
        """Run only those, and collect the output of each pass."""
        passes: list[Tensor] = []

        def collect(_layer: Any, _inputs: Any, output: Any) -> None:
            passes.append((output[0] if isinstance(output, tuple) else output).cpu())

        last = self._stack[self._cut - 1]
        with self._only(self._stack[: self._cut]), last.register_forward_hook(collect):
            yield passes

    @contextmanager
    def _only(self, layers: Any) -> Iterator[None]:
        setattr(self._owner, self._attribute, layers)
        try:
            yield
        finally:
            setattr(self._owner, self._attribute, self._stack)


class TextPupil(Pupil):
    """An entailment model. A claim is a story and a sentence."""

    def __init__(self, name: str, caution: float, layers: int) -> None:
        self._entailment = entailment = Entailment(name, 1)
        entailment.tokenizer.padding_side = "right"
        super().__init__(name, entailment.model, entailment.tokenizer, layers)
        if caution != 1:  # it becomes part of the weights, so that training starts from it
            self.model.classifier.bias.data[entailment.yes] -= math.log(caution)

    def _reader(self) -> Any:
        return self.model

    def states(self, claims: Sequence[Any]) -> list[Tensor | None]:
        """A story that is read in several parts has none: which part shows the claim?"""
        every = enumerate(self._entailment.parts(*claim) for claim in claims)
        found: list[Tensor | None] = [None] * len(claims)
        with self._lower_layers() as passes:
            for batch in by_length([(at, parts[0]) for at, parts in every if len(parts) == 1]):
                self._entailment.probabilities([part for _, part in batch])
                for (at, part), row in zip(batch, passes.pop(), strict=True):
                    found[at] = row[: len(part["input_ids"])].clone()
        return found

    def _logits(self, tokens: Tensor, mask: Tensor) -> Tensor:
        logits = self.model(input_ids=tokens, attention_mask=mask).logits
        no = self._entailment.no
        return _grouped(logits, [self._entailment.yes], [] if no is None else [no])


class PicturePupil(Pupil):
    """A vision-language model. A claim is a picture, a part of it and a question."""

    def __init__(self, name: str, layers: int) -> None:
        self._vision = vision = VisionModel(name)
        self._pictures: dict[Any, Tensor] = {}
        super().__init__(name, vision.model, vision.processor, layers)

    def _reader(self) -> Any:
        return self._vision.model.get_decoder()

    def states(self, claims: Sequence[Any]) -> list[Tensor | None]:
        """The picture's, which the model reads once, and then the question's."""
        found: list[Tensor | None] = []
        with self._lower_layers() as passes:
            for path, crop, asking in claims:
                self._vision.whether(path, crop, asking)
                question, key = passes.pop()[0], self._vision.view_key(path, crop)
                if passes:
                    self._pictures[key] = passes.pop()[0]
                found.append(torch.cat([self._pictures[key], question]))
        return found

    def _logits(self, tokens: Tensor, mask: Tensor) -> Tensor:
        read = self._reader()(input_ids=tokens, attention_mask=mask, use_cache=False)
        last = read.last_hidden_state[range(len(mask)), mask.sum(1) - 1]
        return _grouped(self.model.get_output_embeddings()(last), self._vision.yes, self._vision.no)


def _grouped(logits: Tensor, yes: list[int], no: list[int]) -> Tensor:
    rest = [label for label in range(logits.shape[1]) if label not in yes and label not in no]
    never = torch.full_like(logits[:, 0], _NEVER)
    groups = [logits[:, labels].logsumexp(1) if labels else never for labels in (yes, no, rest)]
    return torch.stack(groups, 1)
