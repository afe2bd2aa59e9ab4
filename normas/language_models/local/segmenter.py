"""Find which pixels of a picture belong to each person, where their boxes overlap."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from normas.language_models.local.loading import load_model, load_part

if TYPE_CHECKING:
    from PIL.Image import Image

SEGMENTER_MODEL = "facebook/sam-vit-base"
_LONGEST_SIDE = 1_024  # the model sees no more


class Segmenter:
    """Outlines whatever fills each box."""

    def __init__(self) -> None:
        self._processor = load_part("AutoProcessor", SEGMENTER_MODEL)
        self._model = load_model("AutoModelForMaskGeneration", SEGMENTER_MODEL)

    def masks(self, picture: "Image", boxes: Sequence[Sequence[float]]) -> Any:
        """An array of truth values for each box, which is given in fractions of the picture."""
        import torch

        picture = picture.copy()
        picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        scale = picture.size * 2
        pixels = [[edge * size for edge, size in zip(box, scale, strict=True)] for box in boxes]
        inputs = self._processor(picture, input_boxes=[pixels], return_tensors="pt")
        with torch.inference_mode():
            output = self._model(
                pixel_values=inputs["pixel_values"].to(self._model.device),
                input_boxes=inputs["input_boxes"].float().to(self._model.device),
                multimask_output=False,
            )
        (masks,) = self._processor.image_processor.post_process_masks(
            output.pred_masks.cpu(), inputs["original_sizes"], inputs["reshaped_input_sizes"]
        )
        return masks[:, 0].numpy()
