"""Narrow a large rule set to the norms whose words are nearest to a story's."""

from collections.abc import Sequence
from typing import Any

from normas.language_models.answers import Answer
from normas.language_models.asker import Asker
from normas.language_models.local.embeddings import EMBEDDING_MODEL, Embeddings
from normas.language_models.questions import Question
from normas.language_models.scenes import Scene
from normas.norms.engine.rules import CompiledRules
from normas.norms.reasons import Narrator


class Embedder:
    """Ranks the lines of a question's sentence by their nearness to the story."""

    name = f"shortlist:{EMBEDDING_MODEL}:1"

    def __init__(self) -> None:
        self._embeddings = Embeddings()

    def __reduce__(self) -> tuple[Any, ...]:
        return Embedder, ()  # without the weights

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        """Each answer's values are line numbers, the nearest first."""
        nearest = self._embeddings.nearest
        return [
            Answer(values=nearest(each.scene.text or "", tuple(each.sentence.split("\n"))))
            for each in questions
        ]


def shortlists(
    asker: Asker, compiled: CompiledRules, scenes: Sequence[Scene], size: int
) -> list[list[str] | None]:
    """For each scene the nearest norms, or None for all of them if there is no story to go by."""
    narrator = Narrator(compiled, literal=True)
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
