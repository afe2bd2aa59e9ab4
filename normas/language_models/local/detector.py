"""Find the people in a picture, so that each can be looked at apart."""

from typing import TYPE_CHECKING

from normas.language_models.answers import Answer
from normas.language_models.local.loading import load_model, load_part

if TYPE_CHECKING:
    from PIL.Image import Image

DETECTOR_MODEL = "facebook/detr-resnet-50"
_SURE_FROM = 0.9
_SHORTEST = 0.08  # of the picture's height; a smaller figure is a few blurred pixels
_SAME_PERSON = 0.85

# The checkpoint names its ResNet as timm does. Mapping it spares users timm and torchvision.
_STEM = r"conv_encoder\.model\."
_TIMM_TO_TRANSFORMERS = {
    rf"{_STEM}conv1\.": "model.embedder.embedder.convolution.",
    rf"{_STEM}bn1\.": "model.embedder.embedder.normalization.",
    **{
        rf"{_STEM}layer{stage + 1}\.{block}\.{theirs}\.": (
            f"model.encoder.stages.{stage}.layers.{block}.{ours}."
        )
        for stage, blocks in enumerate((3, 4, 6, 3))
        for block in range(blocks)
        for theirs, ours in (
            (r"downsample\.0", "shortcut.convolution"),
            (r"downsample\.1", "shortcut.normalization"),
            *((f"conv{n + 1}", f"layer.{n}.convolution") for n in range(3)),
            *((f"bn{n + 1}", f"layer.{n}.normalization") for n in range(3)),
        )
    },
}

Box = list[float]


class Detector:
    """Names people by where they stand, from left to right."""

    def __init__(self) -> None:
        self._processor = load_part("AutoImageProcessor", DETECTOR_MODEL)
        from transformers import ResNetConfig

        config = load_part("AutoConfig", DETECTOR_MODEL)
        config.backbone_config = ResNetConfig(out_indices=[1, 2, 3, 4])
        self._model = load_model(
            "AutoModelForObjectDetection",
            DETECTOR_MODEL,
            config=config,
            key_mapping=_TIMM_TO_TRANSFORMERS,
        )

    def answer(self, picture: "Image") -> Answer:
        """Who is in the picture, and where?"""
        import torch

        inputs = self._processor(images=picture, return_tensors="pt").to(self._model.device)
        with torch.inference_mode():
            (found,) = self._processor.post_process_object_detection(
                self._model(**inputs), _SURE_FROM
            )
        people: list[Box] = []
        for index in found["scores"].argsort(descending=True).tolist():
            box = [round(min(max(edge, 0.0), 1.0), 3) for edge in found["boxes"][index].tolist()]
            is_person = self._model.config.id2label[int(found["labels"][index])] == "person"
            if is_person and not any(_same(box, other) for other in people):
                people.append(box)
        people.sort(key=lambda box: box[0] + box[2])
        small = [box for box in people if box[3] - box[1] < _SHORTEST]
        large = [box for box in people if box not in small]
        return Answer(values=position_phrases(len(large)), boxes=large + small)


def _same(first: Box, second: Box) -> bool:
    width = min(first[2], second[2]) - max(first[0], second[0])
    height = min(first[3], second[3]) - max(first[1], second[1])
    larger = max((box[2] - box[0]) * (box[3] - box[1]) for box in (first, second))
    return min(width, height) > 0 and width * height > _SAME_PERSON * larger


def position_phrases(count: int) -> list[str]:
    """A phrase for each of `count` people in a row."""
    if count == 1:
        return ["the person"]
    if count in (2, 3):
        places = ["on the left", *(["in the middle"] * (count - 2)), "on the right"]
        return [f"the person {place}" for place in places]
    return [f"person {number} from the left" for number in range(1, count + 1)]
