"""The stored form of a study: its recipe, and the answers that its language models gave."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, NonNegativeInt, model_validator

from normas.errors import NormasError
from normas.language_models.answers import Answer
from normas.norms.engine.source import Source
from normas.norms.sources import MAX_BYTES, Carried
from normas.storage.files import read_text, write_over
from normas.storage.journal import MANIFEST, Journal
from normas.storage.stored import read_stored

FOLDER, FORMAT, VERSION = "study", "normas.recipe", 1
_RECIPE = "recipe.json"


class Recipe(BaseModel):
    """`study/recipe.json`.

    Attributes:
        model: As the command line names it.
        settings: The seed and the steps of a run, or the settings of a sweep.
        working_folder: Within `study/files`, as are the folders to `import_from`.
        server: The address that the answers were asked of.
        lacks: Why the folder cannot repeat its study, if it cannot.
    """

    format: str = FORMAT
    version: int = VERSION
    kind: Literal["run", "sweep"]
    model: str = ""
    arguments: dict[str, Any] = {}
    vary: dict[str, Any] = {}
    settings: dict[str, NonNegativeInt | None]
    rule_sets: dict[str, tuple[Source, ...]] = {}
    working_folder: str = "."
    import_from: list[str] = []
    server: str | None = None
    lacks: list[str] = []

    @model_validator(mode="after")
    def _has_its_settings(self) -> Self:
        needed = {"seed", "steps"} if self.kind == "run" else {"seed", "runs", "every"}
        given = {name for name, value in self.settings.items() if value is not None}
        if not self.lacks and given - {"max_steps"} != needed:
            raise ValueError(f"the settings of a {self.kind} are {', '.join(sorted(needed))}")
        return self

    @classmethod
    def open(cls, folder: Path) -> "Recipe":
        """That of a run's or a sweep's folder."""
        path = folder / FOLDER / _RECIPE
        if not (folder / MANIFEST).is_file():
            raise NormasError(f"{folder}: it is not the folder of a run or a sweep")
        if not path.is_file():
            raise NormasError(
                f"{folder}: it has no {FOLDER}/{_RECIPE}, so it is no finished run or sweep, or an "
                "earlier release wrote it"
            )
        return read_stored(cls, read_text(path, 1 << 30), FORMAT, VERSION, str(path))

    def save(self, folder: Path) -> None:
        """Write it into a run's or a sweep's folder."""
        write_over(folder / FOLDER / _RECIPE, json.dumps(self.model_dump(), indent=1))

    def carried(self) -> Carried:
        """Its rule sets. One of the study's own files counts as it now is in the working folder."""

        def current(source: Source) -> Source:
            if os.path.isabs(source.name) or not os.path.isfile(source.name):
                return source
            return replace(source, text=read_text(Path(source.name), MAX_BYTES))

        return {name: tuple(map(current, sources)) for name, sources in self.rule_sets.items()}


def as_texts(answers: Mapping[str, Answer]) -> dict[str, str]:
    """Answers by their keys, as a record holds them."""
    return {key: answer.to_json() for key, answer in answers.items()}


class StoredAnswers:
    """`study/answers.jsonl`. Failures are kept too, and a key's last answer counts."""

    def __init__(self, folder: Path) -> None:
        self._journal = Journal(folder / FOLDER / "answers.jsonl")
        self._added: set[int] = set()

    def add(self, texts: Mapping[str, str]) -> None:
        """Add the answers that this has not added before."""
        if fresh := [pair for pair in texts.items() if hash(pair) not in self._added]:
            if not self._added:
                self._journal.path.parent.mkdir(exist_ok=True)
                self._journal.drop_torn_line()
            self._added.update(map(hash, fresh))
            self._journal.add({"key": key, "answer": json.loads(text)} for key, text in fresh)

    def all(self) -> dict[str, Answer]:
        """By their keys."""
        answers = {}
        for place, record in self._journal.read():
            try:
                answers[record["key"]] = Answer(**record["answer"])
            except (KeyError, TypeError):
                raise NormasError(f"{place}: not an answer with its key") from None
        return answers
