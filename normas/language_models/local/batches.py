"""Write several replies side by side. On a processor, that takes little longer than one."""

from collections.abc import Collection, Sequence
from typing import Any

from normas.language_models import stopping

_REPEATED_TOKENS, _REPEATS = 48, 4


def likeliest_replies(
    model: Any,
    prompts: Sequence[list[int]],
    prefix: tuple[Any, int],
    limits: Sequence[int],
    ends: Collection[int],
) -> list[list[int]]:
    """The tokens of each reply, up to one of `ends`, its limit, or the point where it loops.

    `prefix` is the attention cache of the tokens that all the prompts begin with, and their number.
    """
    import torch

    cache, shared = prefix
    width = max(map(len, prompts))
    # The padding goes after the prefix, so that the prefix's cache suits every row.
    gaps = [width - len(prompt) for prompt in prompts]
    rows = [[0] * gap + prompt[shared:] for gap, prompt in zip(gaps, prompts, strict=True)]
    seen = [[1] * shared + [0] * gap + [1] * (width - shared - gap) for gap in gaps]
    replies: list[list[int]] = [[] for _ in prompts]
    with torch.inference_mode():
        inputs, mask = (torch.tensor(each, device=model.device) for each in (rows, seen))
        if cache is not None:
            cache.batch_repeat_interleave(len(prompts))
        writing = list(range(len(prompts)))
        while not stopping.must_stop():
            positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -inputs.shape[1] :]
            output = model(
                input_ids=inputs,
                attention_mask=mask,
                position_ids=positions,
                cache=cache,
                use_cache=True,
                logits_to_keep=1,
            )
            cache, inputs = output.cache, output.logits[:, -1:].argmax(-1)
            going_on = []
            for row, (place, (token,)) in enumerate(zip(writing, inputs.tolist(), strict=True)):
                reply = replies[place]
                reply.append(token)
                if not (token in ends or len(reply) >= limits[place] or loops(reply)):
                    going_on.append(row)
            if not going_on:
                break
            if len(going_on) < len(writing):
                kept = torch.tensor(going_on, device=model.device)
                cache.batch_select_indices(kept)
                inputs, mask = inputs[kept], mask[kept]
                writing = [writing[row] for row in going_on]
            mask = torch.cat([mask, torch.ones_like(inputs)], 1)
    return replies


def loops(reply: list[int]) -> bool:
    """Whether a reply's last words have come so often that it would never end."""
    last = reply[-_REPEATED_TOKENS:]
    starts = (at for at, token in enumerate(reply) if token == last[0])
    return sum(reply[at : at + _REPEATED_TOKENS] == last for at in starts) >= _REPEATS
