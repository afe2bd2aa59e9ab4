"""What a model is shown: a story, a picture or both."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from normas.errors import NormasError
from normas.norms.vocabulary import TermLike, as_term, checked_argument
from normas.prolog.syntax import composed, parse_terms
from normas.prolog.terms import Term

MAX_STORY_CHARACTERS = 50_000
MAX_AGENTS = 20
WHOLE_PICTURE = (0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True)
class Agent:
    """Someone in a scene. `box` is (left, top, right, bottom), in fractions of the picture."""

    id: str | int | float
    phrase: str
    box: tuple[float, ...] | None = None

    def __post_init__(self) -> None:
        # Accents are composed, as the engine's names and the stories have them.
        object.__setattr__(self, "phrase", composed(self.phrase))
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
    longest_text: ClassVar[float] = MAX_STORY_CHARACTERS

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
        story = composed(text or "").strip() or None
        if story is None and not image:
            raise NormasError("a scene needs a text or an image")
        if story and len(story) > self.longest_text:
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
        return type(self)(**(self.__dict__ | changes))


class PromptText(Scene):
    """The words of a prompt, which may hold the longest story and more."""

    longest_text = math.inf


def _terms(written: Any) -> tuple[Term, ...]:
    if isinstance(written, str):
        return tuple(parse_terms(written))
    if not isinstance(written, Iterable) or isinstance(written, Mapping):
        raise NormasError(f"terms are given as a list, not as {written!r:.40}")
    return (written,) if isinstance(written, Term) else tuple(map(as_term, written))


def _agents(written: Any) -> tuple[Agent, ...]:
    if isinstance(written, str):
        names = written.split(";") if ";" in written else _listed(written)
        written = [name.strip().strip("'\"") for name in names if name.strip()]
    elif isinstance(written, Mapping):
        written = [{"id": name, "phrase": phrase} for name, phrase in written.items()]
    elif not isinstance(written, Iterable):
        written = [written]
    agents = {agent.id: agent for agent in map(_agent, written)}
    if len(agents) > MAX_AGENTS:
        raise NormasError(f"the scene has {len(agents)} agents, and the limit is {MAX_AGENTS}")
    return tuple(agents.values())


def _listed(prose: str) -> Iterator[str]:
    """The people in "Tom, Ann and the cook". "The man in black and white" is one."""
    for part in re.split(r",\s*(?:and |& )?", prose.strip()):
        pieces = re.split(" (?:and|&) ", part)
        begin_as_names = all(re.match(r"[^\Wa-z]|(?:the|an?) ", each) for each in pieces[1:])
        yield from pieces if begin_as_names or " " not in "".join(pieces) else [part]


def _agent(written: Any) -> Agent:
    if isinstance(written, Agent):
        return written
    if isinstance(written, Mapping):
        name = checked_argument(written.get("id"))
        phrase = written.get("phrase") or written["id"]
        checked_argument(phrase)
        return Agent(name, str(phrase))
    return Agent(checked_argument(written), str(written).replace("_", " "))
