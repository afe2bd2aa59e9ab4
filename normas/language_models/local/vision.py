"""A vision-language model that answers short questions about part of a picture."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cachetools import LRUCache

from normas.language_models.answers import Answer
from normas.language_models.local.loading import load_model, load_part
from normas.storage.pictures import load_picture, picture_digest

_MARK = "QUESTION"
_MARGIN = 0.1
_REMEMBERED_VIEWS = 64
_LONGEST_VALUE = 12
# How far up the layers are in which a phrase for a person has taken in what that person does.
_PROBED_SIXTEENTHS = range(10, 15)

# Left, top, right and bottom, in fractions of the picture. None is the whole of it.
Crop = tuple[float, ...] | None


@dataclass
class _View:
    """A picture that the model has read: the keys and values of the prompt up to the question."""

    cache: Any
    length: int


class VisionModel:
    """Reading a picture is most of the cost, so further questions go on from where that ended."""

    def __init__(self, name: str) -> None:
        self.processor = load_part("AutoProcessor", name, do_image_splitting=False)
        self.model = load_model("AutoModelForImageTextToText", name)
        content = [{"type": "image"}, {"type": "text", "text": _MARK}]
        prompt = self.processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        self._before, self._after = prompt.split(_MARK)
        self.yes, self.no = (
            sorted({self._ids(gap + form)[0] for form in (word, word.title()) for gap in ("", " ")})
            for word in ("yes", "no")
        )
        self._views: LRUCache[object, _View] = LRUCache(_REMEMBERED_VIEWS)

    def _ids(self, text: str, plain: bool = False) -> list[int]:
        encode = self.processor.tokenizer.encode
        return list(encode(text, add_special_tokens=False, split_special_tokens=plain))

    def whether(self, path: Path, crop: Crop, asking: str, covered: Any = None) -> Answer:
        """The probabilities of a yes and of a no. The mask `covered` is painted grey."""
        logits, tokens = self._continue(self._view(path, crop, covered), asking)
        chances = logits.softmax(-1)
        yes, no = float(chances[self.yes].sum()), float(chances[self.no].sum())
        if yes + no < 0.5:
            return Answer(failure="the vision model answered neither yes nor no", tokens=tokens)
        return Answer(yes / (yes + no), no / (yes + no), tokens=tokens)

    def phrase(self, path: Path, crop: Crop, asking: str) -> tuple[str, int]:
        """A reply of a few words, and the tokens that it took."""
        view, tokenizer = self._view(path, crop), self.processor.tokenizer
        logits, tokens = self._continue(view, asking)
        written: list[int] = []
        while len(written) < _LONGEST_VALUE:
            token = int(logits.argmax())
            if token in tokenizer.all_special_ids:
                break
            written.append(token)
            logits = self._next_logits(view, [token])
        return tokenizer.decode(written).strip().lower(), tokens + len(written)

    def states(self, path: Path, crop: Crop, words: str) -> Any:
        """What the model has in mind as it reads the last two tokens of some words, as a vector."""
        import torch

        view = self._rewound(self._view(path, crop))
        with torch.inference_mode():
            tokens = torch.tensor([self._ids(words, plain=True)], device=self.model.device)
            layers = self.model.get_decoder()(
                input_ids=tokens, cache=view.cache, output_hidden_states=True
            ).hidden_states
        chosen = [layers[(len(layers) - 1) * share // 16][0, -2:] for share in _PROBED_SIXTEENTHS]
        return torch.nn.functional.normalize(torch.cat(chosen).float()).flatten().cpu().numpy()

    @staticmethod
    def view_key(path: Path, crop: Crop) -> tuple[str, Crop]:
        """Equal for views that are read only once."""
        return picture_digest(path), crop

    def _view(self, path: Path, crop: Crop, covered: Any = None) -> _View:
        import torch
        from PIL import Image

        key = self.view_key(path, crop), covered is None
        if key not in self._views:
            picture = load_picture(path)
            if covered is not None:
                picture = picture.copy()
                picture.paste("grey", mask=Image.fromarray(covered).resize(picture.size))
            if crop:
                left, top, right, bottom = crop
                pad = _MARGIN * max((right - left) * picture.width, (bottom - top) * picture.height)
                picture = picture.crop(
                    (
                        max(0, left * picture.width - pad),
                        max(0, top * picture.height - pad),
                        min(picture.width, right * picture.width + pad),
                        min(picture.height, bottom * picture.height + pad),
                    )
                )
            inputs = self.processor(text=self._before, images=[picture], return_tensors="pt")
            with torch.inference_mode():
                output = self.model(
                    **inputs.to(self.model.device), use_cache=True, logits_to_keep=1
                )
            self._views[key] = _View(output.cache, inputs.input_ids.shape[1])
        return self._views[key]

    @staticmethod
    def _rewound(view: _View) -> _View:
        if extra := view.cache.get_seq_length() - view.length:
            view.cache.crop(-extra)
        return view

    def _continue(self, view: _View, asking: str) -> tuple[Any, int]:
        ids = self._ids(asking, plain=True) + self._ids(self._after)
        return self._next_logits(self._rewound(view), ids), view.length + len(ids)

    def _next_logits(self, view: _View, ids: list[int]) -> Any:
        import torch

        with torch.inference_mode():
            tokens = torch.tensor([ids], device=self.model.device)
            output = self.model(input_ids=tokens, cache=view.cache, logits_to_keep=1)
        return output.logits[0, -1]
