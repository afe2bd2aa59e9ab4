"""Answer questions about a picture with a vision-language model."""

import re
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any

from normas.language_models.local.loading import load_model, load_part
from normas.perception.questions import Answer, Question
from normas.storage.pictures import load_picture, picture_digest

_MARK = "QUESTION"
_MARGIN = 0.1
_UNSURE_WITHIN = 0.1
_REMEMBERED_VIEWS = 64
_LONGEST_VALUE = 12


@dataclass
class _View:
    """A picture that the model has read: the keys and values of the prompt up to the question."""

    cache: Any
    length: int


class Vision:
    """Reading a picture is most of the cost, so further questions go on from where that ended."""

    def __init__(self, name: str) -> None:
        self._processor = load_part("AutoProcessor", name, do_image_splitting=False)
        self._model = load_model("AutoModelForImageTextToText", name)
        content = [{"type": "image"}, {"type": "text", "text": _MARK}]
        prompt = self._processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        self._before, self._after = prompt.split(_MARK)
        self._yes, self._no = (
            sorted({self._ids(gap + form)[0] for form in (word, word.title()) for gap in ("", " ")})
            for word in ("yes", "no")
        )
        self._views: OrderedDict[object, _View] = OrderedDict()

    def _ids(self, text: str, plain: bool = False) -> list[int]:
        encode = self._processor.tokenizer.encode
        return list(encode(text, add_special_tokens=False, split_special_tokens=plain))

    def answer(self, question: Question) -> Answer:
        """Answer a claim, or propose values, from the part of the picture that it is about."""
        sentence = question.sentence
        boxes = [agent.box for agent in question.about if agent.box]
        # A crop has no left and right to go by, and a name means nothing in a picture.
        if len(question.about) == 1 and (boxes or question.about[0].phrase[:1].isupper()):
            phrase = rf"(?<!\w){re.escape(question.about[0].phrase)}(?!\w)"
            sentence = re.sub(phrase, "the person", sentence, flags=re.IGNORECASE)
            sentence = sentence[:1].upper() + sentence[1:]
        view = self._view(question, boxes if len(question.about) == 1 else [])
        if question.kind == "values":
            return self._values(view, sentence, question)
        logits, tokens = self._continue(view, f"{sentence} Is that true? Answer yes or no.")
        chances = logits.softmax(-1)
        yes, no = float(chances[self._yes].sum()), float(chances[self._no].sum())
        if yes + no < 0.5:
            return Answer(failure="the vision model answered neither yes nor no", tokens=tokens)
        share = yes / (yes + no)
        if question.open and abs(share - 0.5) < _UNSURE_WITHIN:
            return Answer(tokens=tokens)  # it has no word for "not shown", but it can waver
        return Answer(share, 1 - share, tokens=tokens)

    def _view(self, question: Question, boxes: list[tuple[float, ...]]) -> _View:
        import torch

        assert question.scene.image is not None
        key = picture_digest(question.scene.image), *boxes
        if key not in self._views:
            picture = load_picture(question.scene.image)
            for left, top, right, bottom in boxes:
                pad = _MARGIN * max((right - left) * picture.width, (bottom - top) * picture.height)
                picture = picture.crop(
                    (
                        max(0, left * picture.width - pad),
                        max(0, top * picture.height - pad),
                        min(picture.width, right * picture.width + pad),
                        min(picture.height, bottom * picture.height + pad),
                    )
                )
            inputs = self._processor(text=self._before, images=[picture], return_tensors="pt")
            with torch.inference_mode():
                output = self._model(
                    **inputs.to(self._model.device), use_cache=True, logits_to_keep=1
                )
            self._views[key] = _View(output.cache, inputs.input_ids.shape[1])
            if len(self._views) > _REMEMBERED_VIEWS:
                self._views.popitem(last=False)
        self._views.move_to_end(key)
        return self._views[key]

    def _continue(self, view: _View, asking: str) -> tuple[Any, int]:
        if extra := view.cache.get_seq_length() - view.length:
            view.cache.crop(-extra)
        ids = self._ids(asking, plain=True) + self._ids(self._after)
        return self._next_logits(view, ids), view.length + len(ids)

    def _next_logits(self, view: _View, ids: list[int]) -> Any:
        import torch

        with torch.inference_mode():
            tokens = torch.tensor([ids], device=self._model.device)
            output = self._model(input_ids=tokens, cache=view.cache, logits_to_keep=1)
        return output.logits[0, -1]

    def _values(self, view: _View, sentence: str, question: Question) -> Answer:
        row, used = [], 0
        for name, kind in question.blanks:
            asking = sentence.replace(f"{{{name}}}", "how many" if kind == "number" else "what")
            logits, tokens = self._continue(view, f"{asking.rstrip('.')}? Answer very briefly.")
            written: list[int] = []
            while len(written) < _LONGEST_VALUE:
                token = int(logits.argmax())
                if token in self._processor.tokenizer.all_special_ids:
                    break
                written.append(token)
                logits = self._next_logits(view, [token])
            row.append(self._processor.tokenizer.decode(written).strip().lower())
            used += tokens + len(written)
        return Answer(values=[row], tokens=used)
