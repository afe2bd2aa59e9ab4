"""An extractive model, which answers a question with a phrase of the story."""

from functools import cached_property
from typing import Any

from normas.language_models.local.loading import load_model, load_tokenizer

SPAN_MODEL = "distilbert/distilbert-base-cased-distilled-squad"
_WINDOW = 384
_LONGEST_SPAN = 12


class SpanFinder:
    """It is loaded only when it is first asked."""

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        return load_tokenizer(SPAN_MODEL), load_model("AutoModelForQuestionAnswering", SPAN_MODEL)

    def find(self, asking: str, story: str) -> str:
        """The phrase of the story that best answers the question."""
        tokenizer, model = self._loaded
        import torch

        windows = tokenizer(
            asking,
            story,
            truncation="only_second",
            max_length=_WINDOW,
            stride=_WINDOW // 4,
            padding=True,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        best = (-float("inf"), "")
        for index, offsets in enumerate(windows.offset_mapping.tolist()):
            inputs = {
                k: windows[k][index : index + 1].to(model.device)
                for k in ("input_ids", "attention_mask")
            }
            with torch.inference_mode():
                output = model(**inputs)
            starts, ends = output.start_logits[0].tolist(), output.end_logits[0].tolist()
            inside = [i for i, part in enumerate(windows.sequence_ids(index)) if part == 1]
            for first in inside:
                for last in range(first, min(first + _LONGEST_SPAN, inside[-1] + 1)):
                    text = story[offsets[first][0] : offsets[last][1]]
                    best = max(best, (starts[first] + ends[last], text))
        return best[1]
