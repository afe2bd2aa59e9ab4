"""Files of scenes."""

import json
import os
from pathlib import Path
from typing import Any

from normas.errors import NormasError
from normas.language_models.scenes import Scene
from normas.prolog.syntax import parse_value
from normas.storage.records import read_records

_FIELDS = ("id", "text", "image", "agents", "given", "facts")


def read_scenes(path: str | os.PathLike[str]) -> list[Scene]:
    """Read a file of scenes.

    Args:
        path: JSON Lines or CSV. The paths of pictures are relative to it.

    Returns:
        The scenes, in the file's order.

    Raises:
        NormasError: A row is refused. The message names its line.

    Examples:
        >>> import normas, pandas as pd
        >>> pd.DataFrame([{"id": "late", "text": "Ann slept."}]).to_csv("scenes.csv", index=False)
        >>> [(scene.id, scene.text) for scene in normas.read_scenes("scenes.csv")]
        [('late', 'Ann slept.')]
    """
    file = Path(path)
    scenes: dict[str, Scene] = {}
    for line, row in read_records(file, [["id"], ["text", "image"]]):
        try:
            if row.get("id") is None or not str(row["id"]).strip():
                raise NormasError("the scene has no id")
            scene = scene_of(row, file, line)
            if scene.id in scenes:
                raise NormasError(f"the id {scene.id} is already used at {scenes[scene.id].origin}")
        except NormasError as cause:
            raise NormasError(f"{file}:{line}: {cause}") from None
        scenes[str(scene.id)] = scene
    if not scenes:
        raise NormasError(f"{file}: the file has no scenes")
    return list(scenes.values())


def scene_of(row: dict[str, Any], file: Path, line: int) -> Scene:
    """The scene in one row of a file."""
    name = "" if row.get("id") is None else str(row["id"]).strip()
    image = str(row.get("image") or "").strip().replace("\\", "/")
    return Scene(
        row.get("text"),
        image=file.parent / image if image else None,
        id=name or None,
        agents=_cell(row.get("agents") or ()),
        given=_cell(row.get("given") or ()),
        facts=_cell(row.get("facts")),
        extra={key: value for key, value in row.items() if key not in _FIELDS},
        origin=f"{file}:{line}",
    )


def _cell(value: Any) -> Any:
    """A list in a CSV cell is JSON, or is separated by commas or semicolons."""
    if not isinstance(value, str) or not value.lstrip().startswith(("[", "{")):
        return value
    try:
        return json.loads(value, parse_int=parse_value, parse_float=parse_value)
    except (ValueError, RecursionError):
        return value.strip().removeprefix("[").removesuffix("]")
