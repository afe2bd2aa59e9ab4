"""Narrow a large rule set to the norms whose words are nearest to a story's."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from normas.language_models.asker import Asker
from normas.norms.compiled import CompiledRules
from normas.norms.reasons import Narrator
from normas.perception.questions import Answer, Question
from normas.perception.scenes import Scene

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_WINDOW = 256


class Embedder:
    """Ranks the lines of a question's sentence by their nearness to the story."""

    name = f"shortlist:{MODEL}:1"

    def __init__(self) -> None:
        self._lines: dict[str, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Embedder, ()  # without the weights

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from normas.language_models.local.loading import load_model, load_tokenizer

        return load_tokenizer(MODEL), load_model("AutoModel", MODEL)

    def _embed(self, texts: list[str], whole: bool) -> Any:
        """A row for each text or, if `whole`, for each window of it."""
        tokenizer, model = self._loaded
        import torch

        inputs = tokenizer(
            texts,
            padding=True,
            truncation=True,
            max_length=_WINDOW,
            return_overflowing_tokens=whole,
            return_tensors="pt",
        ).to(model.device)
        with torch.inference_mode():
            states = model(inputs.input_ids, inputs.attention_mask).last_hidden_state
        return torch.nn.functional.normalize((states * inputs.attention_mask[..., None]).sum(1))

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        """Each answer's values are line numbers, the nearest first."""
        answers = []
        for question in questions:
            if question.sentence not in self._lines:
                self._lines[question.sentence] = self._embed(question.sentence.split("\n"), False)
            story = self._embed([question.scene.text or ""], True)
            nearness = (story @ self._lines[question.sentence].T).amax(0)
            answers.append(Answer(values=nearness.argsort(descending=True, stable=True).tolist()))
        return answers


def shortlists(
    asker: Asker[Question], compiled: CompiledRules, scenes: Sequence[Scene], size: int
) -> list[list[str] | None]:
    """For each scene the nearest norms, or None for all of them if there is no story to go by."""
    narrator = Narrator(compiled)
    norms = [compiled.norms[norm] for norm in compiled.breachable]
    lines = "\n".join(" ".join((n.text or narrator.sentence(n.content)).split()) for n in norms)
    told = [
        i for i, scene in enumerate(scenes) if scene.text and not scene.image and len(norms) > size
    ]
    ranked = dict(
        zip(told, asker.ask([Question("values", scenes[i], lines) for i in told]), strict=True)
    )
    return [
        [norms[line].id for line in ranked[i].values[:size]] or None if i in ranked else None
        for i in range(len(scenes))
    ]
