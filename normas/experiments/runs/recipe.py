"""What a folder holds so that it can repeat its study: a recipe, files and models' answers."""

import json
import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, NonNegativeInt, model_validator

from normas.errors import NormasError
from normas.experiments.runs.arguments import Named, NotStorable, reference_to, server_of, stored
from normas.experiments.runs.code import Code, is_installed
from normas.language_models.answers import Answer
from normas.language_models.run import run_options
from normas.norms.engine.source import Source
from normas.norms.sources import MAX_BYTES, Carried
from normas.storage.files import read_text, write_over
from normas.storage.journal import MANIFEST, Journal
from normas.storage.secrets import file_without_secrets
from normas.storage.stored import read_stored

FOLDER, FORMAT, VERSION = "study", "normas.recipe", 1
_RECIPE = "recipe.json"
_LARGEST_COPIED = 64 << 20
# Libraries read fonts, certificates and time zones there.
_SYSTEM = ("/usr", "/etc", "/lib", "/System", "/Library", sys.prefix, sys.base_prefix)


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

    def carried(self) -> Carried:
        """Its rule sets. One of the study's own files counts as it now is in the working folder."""

        def current(source: Source) -> Source:
            if os.path.isabs(source.name) or not os.path.isfile(source.name):
                return source
            return replace(source, text=read_text(Path(source.name), MAX_BYTES))

        return {name: tuple(map(current, sources)) for name, sources in self.rule_sets.items()}


@dataclass
class Study:
    """A run or a sweep, as the process that makes it knows it.

    Attributes:
        arguments: None if they are not known.
        read: The paths that it opened or listed through Python.
    """

    kind: Literal["run", "sweep"]
    model: type
    arguments: Mapping[str, Any] | None
    settings: Mapping[str, Any]
    vary: Mapping[str, Sequence[Any]]
    rule_sets: Carried
    read: set[str] = field(default_factory=set)

    @property
    def values(self) -> list[Any]:
        """Each value that some argument takes."""
        return list(chain((self.arguments or {}).values(), *self.vary.values()))

    @cached_property
    def code(self) -> Code:
        """The user's modules, as they were when this was first asked for."""
        return Code([self.model, *self.values])

    def rule_sources(self) -> list[Source]:
        """The rule files that it read."""
        return [source for sources in self.rule_sets.values() for source in sources]

    def write(self, folder: Path) -> Recipe:
        """Write the recipe and the files into a folder."""
        server = run_options().server.get("base_url") or os.environ.get("OPENAI_BASE_URL")
        recipe = Recipe.model_construct(kind=self.kind, settings=dict(self.settings))
        recipe.rule_sets, recipe.server = self.rule_sets, server_of(server)
        named = self._note_arguments(recipe)
        contents = self._contents(named.files, recipe.lacks, folder)
        places = [Path.cwd(), *self.code.import_folders()]
        root = os.path.commonpath([*places, *(path.parent for path in contents)])
        recipe.working_folder, *recipe.import_from = (
            p.relative_to(root).as_posix() for p in places
        )
        files = folder / FOLDER / "files"
        shutil.rmtree(files, ignore_errors=True)  # those of the same sweep, before it was resumed
        for path, content in contents.items():
            is_text = b"\0" not in content
            write_over(
                files / path.relative_to(root),
                file_without_secrets(content, named.keys) if is_text else content,
            )
        write_over(folder / FOLDER / _RECIPE, json.dumps(recipe.model_dump(), indent=1))
        return recipe

    def _note_arguments(self, recipe: Recipe) -> Named:
        """Put the model and its arguments in the recipe."""
        named = Named()
        try:
            recipe.model = reference_to(self.model)
        except NotStorable as cause:
            recipe.lacks.append(f"its class {cause}")
        if self.arguments is None:
            recipe.lacks.append("its arguments are not known")
        elif self.settings["seed"] is None:
            recipe.lacks.append("its seed is not known")
        for given, kept in ((self.arguments or {}, recipe.arguments), (self.vary, recipe.vary)):
            for name, value in given.items():
                keys_before = len(named.keys)
                try:
                    kept[name] = stored(value, name, named)
                except NotStorable as cause:
                    recipe.lacks.append(f"its argument {name} {cause}")
                if len(named.keys) > keys_before:
                    recipe.lacks.append(f"its argument {name} may hold a key, and is hidden")
        return named

    def _contents(self, named: set[Path], lacks: list[str], folder: Path) -> dict[Path, bytes]:
        contents = {}
        for path in sorted({*named, *self._data(lacks)}):
            if path.is_relative_to(folder.absolute()):
                continue
            if path.stat().st_size > _LARGEST_COPIED:
                lacks.append(f"{path.name} is larger than {_LARGEST_COPIED >> 20} MB")
            else:
                contents[path] = path.read_bytes()
        for source in self.rule_sources():
            if os.path.isfile(source.name):
                contents[Path(os.path.abspath(source.name))] = source.text.encode()
        return contents | self.code.contents

    def _data(self, lacks: list[str]) -> Iterator[Path]:
        """What it read, and what its code names: a library such as Arrow opens files unseen."""
        homes = {Path.cwd(), *(file.parent for file in self.code.files)}
        paths = [Path(os.path.abspath(each)) for each in self.read]
        for listed in [path for path in paths if path.is_dir() and path not in homes]:
            paths += listed.iterdir()
        for file, texts in self.code.texts.items():
            for text in texts:
                spelled = {os.path.join(place, text) for place in (Path.cwd(), file.parent)}
                found = [Path(os.path.abspath(each)) for each in spelled if os.path.isfile(each)]
                paths += found
                is_needed = any(_is_data(path, homes) for path in found)
                if is_needed and os.path.isabs(text) and text not in self.rule_sets:
                    lacks.append(f"{file.name} names {found[0].name} by an absolute path")
        return (path for path in paths if path.is_file() and _is_data(path, homes))


def _is_data(path: Path, homes: set[Path]) -> bool:
    """Hidden files hold keys and caches, and a hub's `models--` folders hold weights."""
    within = [path.relative_to(home) for home in homes if path.is_relative_to(home)]
    parts = min((each.parts for each in within), key=len, default=path.parts)
    is_hidden = any(part.startswith((".", "models--", "__pycache__")) for part in parts)
    is_of_the_system = not within and any(map(path.is_relative_to, _SYSTEM))
    return not (is_hidden or is_of_the_system or is_installed(str(path)))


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
