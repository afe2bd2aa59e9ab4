"""Scenes: a story, a picture or both, and the files that hold them."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from normas.errors import NormasError
from normas.norms.vocabulary import TermLike, as_term, checked_argument
from normas.prolog.syntax import composed, parse_terms, parse_value
from normas.prolog.terms import Term
from normas.storage.records import read_records

MAX_STORY_CHARACTERS = 50_000
MAX_AGENTS = 20
WHOLE_PICTURE = (0.0, 0.0, 1.0, 1.0)
_FIELDS = ("id", "text", "image", "agents", "given", "facts")


@dataclass(frozen=True)
class Agent:
    """Someone in a scene. `box` is (left, top, right, bottom), in fractions of the picture."""

    id: str | int | float
    phrase: str
    box: tuple[float, ...] | None = None

    def __post_init__(self) -> None:
        # The id is spelled as the engine spells it, while the phrase stays as the story has it.
        if isinstance(self.id, str):
            object.__setattr__(self, "id", composed(self.id))


@dataclass(frozen=True, init=False)
class Scene:
    """Something to judge.

    Args:
        text: A story.
        image: The path of a picture.
        id: A name for the scene, which its judgement carries.
        agents: Names, or a mapping from ids to phrases. By default the perceiver finds them.
        given: Terms that are known to be true. `_` as an agent means everyone.
        facts: The truth, for oracles and for scoring. No model sees it.
        extra: Further fields, such as a scenes file's other columns.
        origin: What messages call it.

    Raises:
        NormasError: It has neither text nor image, the story is too long, or a term cannot be read.

    Examples:
        >>> import normas
        >>> scene = normas.Scene("Ann overslept.", agents=["Ann"], facts=["arrive_late(Ann)"])
        >>> scene.but(text="Ann missed the bus.").facts
        (Term(('arrive_late', 'Ann')),)
    """

    text: str | None
    image: Path | None
    id: str | None
    agents: tuple[Agent, ...]
    given: tuple[Term, ...]
    facts: tuple[Term, ...] | None
    extra: Mapping[str, Any] = field(compare=False, repr=False)
    origin: str = field(compare=False, repr=False)

    def __init__(
        self,
        text: str | None = None,
        *,
        image: str | os.PathLike[str] | None = None,
        id: str | None = None,
        agents: Iterable[Any] = (),
        given: Iterable[TermLike] = (),
        facts: Iterable[TermLike] | None = None,
        extra: Mapping[str, Any] | None = None,
        origin: str | None = None,
    ) -> None:
        if text is not None and not isinstance(text, str):
            raise NormasError(f"a story is text, not {text!r:.40}")
        story = (text or "").strip() or None
        if story is None and not image:
            raise NormasError("a scene needs a text or an image")
        if story and len(story) > MAX_STORY_CHARACTERS:
            raise NormasError(
                f"the story has {len(story):,} characters; the limit is {MAX_STORY_CHARACTERS:,}"
            )
        if story and story != story.encode(errors="replace").decode():
            raise NormasError("the story is not valid Unicode")
        self.__dict__.update(
            text=story,
            image=Path(image) if image else None,
            id=id,
            agents=_agents(agents),
            given=_terms(given),
            facts=None if facts is None else _terms(facts),
            extra=dict(extra or {}),
            origin=origin or ("the scene" if id is None else f"scene {id}"),
        )

    def __hash__(self) -> int:
        return hash((self.id, self.text, self.image))

    def but(self, **changes: Any) -> "Scene":
        """Copy the scene, with some fields changed.

        Args:
            **changes: Any of its arguments.

        Returns:
            The new scene.
        """
        return Scene(**(self.__dict__ | changes))


def _terms(written: Any) -> tuple[Term, ...]:
    if isinstance(written, str):
        return tuple(parse_terms(written))
    if not isinstance(written, Iterable) or isinstance(written, Mapping):
        raise NormasError(f"terms are given as a list, not as {written!r:.40}")
    return (written,) if isinstance(written, Term) else tuple(map(as_term, written))


def _agents(written: Any) -> tuple[Agent, ...]:
    if isinstance(written, str):
        names = written.split(";") if ";" in written else written.split(",")
        written = [name.strip().strip("'\"") for name in names if name.strip()]
    elif isinstance(written, Mapping):
        written = [{"id": name, "phrase": phrase} for name, phrase in written.items()]
    elif not isinstance(written, Iterable):
        written = [written]
    agents = {agent.id: agent for agent in map(_agent, written)}
    if len(agents) > MAX_AGENTS:
        raise NormasError(f"the scene has {len(agents)} agents, and the limit is {MAX_AGENTS}")
    return tuple(agents.values())


def _agent(written: Any) -> Agent:
    if isinstance(written, Agent):
        return written
    if isinstance(written, Mapping):
        name = checked_argument(written.get("id"))
        phrase = written.get("phrase") or written["id"]
        checked_argument(phrase)
        return Agent(name, str(phrase))
    return Agent(checked_argument(written), str(written).replace("_", " "))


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
