"""An entailment model that is cut in two, to be tuned.

The lower layers stay as they are, so they read each claim only once. Training then runs the upper
ones alone, which is what makes it bearable without a GPU.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from normas.errors import NormasError
from normas.language_models.local.entailment import Entailment, by_length

_NEVER = -1e4  # the logit of an answer that a model does not have


class TunableModel:
    """A model whose top `layers` are trained. `trained` has their weights, by name.

    A claim is a story and a sentence.
    """

    def __init__(self, name: str, caution: float, layers: int) -> None:
        self._entailment = entailment = Entailment(name, 1)
        self.model = model = entailment.model
        self.tokenizer = entailment.tokenizer
        self.tokenizer.padding_side = "right"
        depth = model.config.get_text_config().num_hidden_layers
        stacks = [
            (owner, attribute, child)
            for owner in model.modules()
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
        if caution != 1:  # it becomes part of the weights, so that training starts from it
            model.classifier.bias.data[entailment.yes] -= math.log(caution)

    def states(self, claims: Sequence[Any]) -> list[Tensor | None]:
        """What the lower layers make of each claim's tokens.

        A story that is read in several parts has None: which part shows the claim?
        """
        every = enumerate(self._entailment.parts(*claim) for claim in claims)
        found: list[Tensor | None] = [None] * len(claims)
        with self._lower_layers() as passes:
            for batch in by_length([(at, parts[0]) for at, parts in every if len(parts) == 1]):
                self._entailment.probabilities([part for _, part in batch])
                for (at, part), row in zip(batch, passes.pop(), strict=True):
                    found[at] = row[: len(part["input_ids"])].clone()
        return found

    def logits(self, states: Tensor, mask: Tensor) -> Tensor:
        """Of yes, no and neither, from a batch of padded states."""
        states, mask = states.to(self.model.device), mask.to(self.model.device)
        # The model is given blank tokens, and its first layer that runs gets the states instead.
        with (
            self._only(self._stack[self._cut :]),
            self._stack[self._cut].register_forward_pre_hook(lambda _, old: (states, *old[1:])),
        ):
            logits = self.model(input_ids=torch.zeros_like(mask), attention_mask=mask).logits
        no = self._entailment.no
        return _grouped(logits, [self._entailment.yes], [] if no is None else [no])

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


def _grouped(logits: Tensor, yes: list[int], no: list[int]) -> Tensor:
    rest = [label for label in range(logits.shape[1]) if label not in yes and label not in no]
    never = torch.full_like(logits[:, 0], _NEVER)
    groups = [logits[:, labels].logsumexp(1) if labels else never for labels in (yes, no, rest)]
    return torch.stack(groups, 1)
