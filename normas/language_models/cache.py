"""Answers on disk. SQLite makes that safe across processes, and against a kill."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from normas.errors import NormasError
from normas.language_models.answers import Answer, checked

VERSION = 1
CACHE_FILE = "answers.sqlite"
_WAIT_SECONDS = 60


def default_cache_folder() -> Path:
    """NORMAS_CACHE_DIR, or the platform's usual place."""
    return Path(os.environ.get("NORMAS_CACHE_DIR") or user_cache_path("normas"))


class AnswerCache:
    """A mapping from the keys of questions to answers."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / CACHE_FILE

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise NormasError(f"{self.path}: a newer normas wrote this cache; upgrade")
                if version == 0:
                    database.execute(
                        "CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, answer TEXT)"
                    )
                    database.execute(f"PRAGMA user_version = {VERSION}")
                yield database
        except (sqlite3.Error, OSError) as cause:
            raise NormasError(
                f"{self.path}: the answer cache cannot be used: {cause}; "
                "move the file away, or set NORMAS_CACHE_DIR to another folder"
            ) from None

    def get(self, keys: Iterable[str]) -> dict[str, Answer]:
        """The answers that are there. A damaged row counts as missing, so it is asked again."""
        # As bytes, since sqlite3 would refuse the whole query for one row that is not UTF-8.
        query = "SELECT CAST(answer AS BLOB) FROM answers WHERE key = ?"
        with self._open() as database:
            rows = [(key, row) for key in keys for (row,) in database.execute(query, (key,))]
        return {key: answer for key, row in rows if (answer := _intact(row))}

    def put(self, answers: Mapping[str, Answer]) -> None:
        """Store answers, all or none. Where another process was first, its answer stays."""
        rows = [(key, answer.to_json()) for key, answer in answers.items()]
        with self._open() as database:
            database.create_function("damaged", 1, lambda row: _intact(row) is None)
            database.executemany(
                "INSERT INTO answers VALUES (?, ?) ON CONFLICT (key) DO UPDATE "
                "SET answer = excluded.answer WHERE damaged(CAST(answer AS BLOB))",
                rows,
            )


def _intact(row: bytes | None) -> Answer | None:
    try:
        answer = checked(Answer(**json.loads(row or b"")))
    except (TypeError, ValueError, RecursionError):
        return None
    return None if answer.failure or answer.fatal else answer  # a failure is never stored
