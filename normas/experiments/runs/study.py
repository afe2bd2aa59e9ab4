"""Gather what a run or a sweep was made from, and write it into its folder."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from normas.experiments.runs.arguments import Named, NotStorable, reference_to, stored
from normas.experiments.runs.code import Code, is_installed
from normas.experiments.runs.recipe import FOLDER, Recipe
from normas.language_models.run import run_options
from normas.norms.engine.source import Source
from normas.norms.sources import Carried
from normas.storage.files import write_over
from normas.storage.secrets import bare_address, file_without_secrets

_LARGEST_COPIED = 64 << 20
# Libraries read fonts, certificates and time zones there.
_SYSTEM = ("/usr", "/etc", "/lib", "/System", "/Library", sys.prefix, sys.base_prefix)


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
        recipe.rule_sets = self.rule_sets
        recipe.server = server and bare_address(server)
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
        recipe.save(folder)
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
        """The files to copy. Those that the folder cannot stand in for are added to `lacks`."""
        homes = {Path.cwd(), *(file.parent for file in self.code.files)}
        data = {path for path in self._opened(homes) if _is_data(path, homes)}
        for file, text, path in self._spelled_out():
            if _is_data(path, homes):
                data.add(path)
                if os.path.isabs(text) and text not in self.rule_sets:
                    lacks.append(f"{file.name} names {path.name} by an absolute path")
        contents = {}
        for path in sorted(named | data):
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

    def _opened(self, homes: set[Path]) -> list[Path]:
        """The files that it read, and those in any folder that it listed, apart from its own."""
        paths = [Path(os.path.abspath(each)) for each in self.read]
        for listed in [path for path in paths if path.is_dir() and path not in homes]:
            paths += listed.iterdir()
        return [path for path in paths if path.is_file()]

    def _spelled_out(self) -> Iterator[tuple[Path, str, Path]]:
        """Each string in the code that names a file: its source file, the string, and that file.

        A library such as Arrow opens files where Python cannot see it.
        """
        for file, texts in self.code.texts.items():
            for text in texts:
                for name in {os.path.join(place, text) for place in (Path.cwd(), file.parent)}:
                    if os.path.isfile(name):
                        yield file, text, Path(os.path.abspath(name))


def _is_data(path: Path, homes: set[Path]) -> bool:
    """Hidden files hold keys and caches, and a hub's `models--` folders hold weights."""
    within = [path.relative_to(home) for home in homes if path.is_relative_to(home)]
    parts = min((each.parts for each in within), key=len, default=path.parts)
    is_hidden = any(part.startswith((".", "models--", "__pycache__")) for part in parts)
    is_of_the_system = not within and any(map(path.is_relative_to, _SYSTEM))
    return not (is_hidden or is_of_the_system or is_installed(str(path)))
