"""Answers recorded from any back end into one file, which then stands in for it."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import BaseModel

from normas.language_models.answers import Answer
from normas.language_models.questions import Question
from normas.storage.files import open_text, write_new
from normas.storage.stored import read_stored


class _Row(BaseModel):
    scene: str | None
    question: str
    answer: Answer


class Table(BaseModel):
    """Rows by `Question.key`. `scene` and `question` are there for people to read."""

    format: Literal["normas.table"] = "normas.table"
    version: int = 1
    model: str
    rows: dict[str, _Row] = {}
    # An oracle takes agents from the true facts, and its table must be asked about the same ones.
    sees_truth: bool = False
    is_instant: ClassVar[bool] = True

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Table":
        """Read a table's file."""
        with open_text(Path(path)) as stream:
            return read_stored(cls, stream.read(), "normas.table", 1, str(path))

    @property
    def name(self) -> str:
        """How a manifest names this table."""
        return f"table of {self.model}"

    def _key(self, question: Question, marks: str = "") -> str:
        return question.key((str(question.scene.id) if self.sees_truth else "") + marks)

    def _row(self, question: Question) -> _Row | None:
        """Earlier releases left a timeline's marks out of the key."""
        marked = self.rows.get(self._key(question, question.timeline_marks))
        return marked or self.rows.get(self._key(question))

    def reads_whole(self, question: Question) -> bool:
        """Whether this scene was read in one request when the table was recorded."""
        return question.is_prompt and self._row(question) is not None

    def record(self, questions: Sequence[Question], answers: Sequence[Answer]) -> None:
        """Add answers. A failure is recorded too, so that a replay is the same run."""
        for question, answer in zip(questions, answers, strict=True):
            words = question.sentence or "Who is in the scene?"
            self.rows[self._key(question, question.timeline_marks)] = _Row(
                scene=question.scene.id, question=words, answer=answer
            )

    def save(self, path: Path) -> None:
        """Write the table to a new file."""
        rows = {
            key: {**vars(row), "answer": json.loads(row.answer.to_json())}
            for key, row in self.rows.items()
        }
        write_new(path, json.dumps({**vars(self), "rows": rows}, indent=1, ensure_ascii=False))

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        """Look the answers up."""
        missing = Answer(failure="the table has no answer to this question")
        return [row.answer if row else missing for row in map(self._row, questions)]
