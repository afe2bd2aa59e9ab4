"""Read the start that several prompts share only once."""

from collections import OrderedDict
from copy import deepcopy
from typing import Any

_TOKENS_KEPT = 6_000


class Prefixes:
    """A model's attention cache after each of the latest prefixes.

    A prompt is always read in the same parts, kept or not, so its answer does not depend on
    what was asked before it.
    """

    def __init__(self, model: Any) -> None:
        self._model = model
        self._kept: OrderedDict[tuple[int, ...], Any] = OrderedDict()

    def read(self, ids: list[int], cuts: list[int]) -> Any:
        """The model's output at the last token. `cuts` are the lengths of shared prefixes."""
        cache, done = self.cache(ids, cuts)
        return self._forward(ids[done:], cache)

    def cache(self, ids: list[int], cuts: list[int]) -> tuple[Any, int]:
        """A cache of one's own after the longest prefix, and that prefix's length."""
        cache, done = None, 0
        for cut in sorted({cut for cut in cuts if 0 < cut < len(ids)}):
            prefix = tuple(ids[:cut])
            if prefix not in self._kept:
                self._kept[prefix] = self._forward(ids[done:cut], deepcopy(cache)).cache
            self._kept.move_to_end(prefix)
            cache, done = self._kept[prefix], cut
        while len(self._kept) > 1 and sum(map(len, self._kept)) > _TOKENS_KEPT:
            self._kept.popitem(last=False)
        return deepcopy(cache), done

    def _forward(self, ids: list[int], cache: Any) -> Any:
        import torch

        inputs = torch.tensor([ids], device=self._model.device)
        with torch.inference_mode():
            return self._model(input_ids=inputs, cache=cache, use_cache=True, logits_to_keep=1)
