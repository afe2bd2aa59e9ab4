"""Read the start that several prompts share only once."""

from copy import deepcopy
from typing import Any, NamedTuple

from cachetools import LRUCache

_TOKENS_KEPT = 6_000


class _Prefix(NamedTuple):
    tokens: int
    cache: Any


class Prefixes:
    """A model's attention cache after each of the latest prefixes.

    A prompt is always read in the same parts, kept or not, so its answer does not depend on
    what was asked before it.
    """

    def __init__(self, model: Any) -> None:
        self._model = model
        self._kept: LRUCache[tuple[int, ...], _Prefix] = LRUCache(_TOKENS_KEPT, _size)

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
                output = self._forward(ids[done:cut], deepcopy(cache))
                self._kept[prefix] = _Prefix(cut, output.cache)
            done, cache = self._kept[prefix]
        return deepcopy(cache), done

    def _forward(self, ids: list[int], cache: Any) -> Any:
        import torch

        inputs = torch.tensor([ids], device=self._model.device)
        with torch.inference_mode():
            return self._model(input_ids=inputs, cache=cache, use_cache=True, logits_to_keep=1)


def _size(prefix: _Prefix) -> int:
    """The latest is kept however long it is."""
    return min(prefix.tokens, _TOKENS_KEPT)
