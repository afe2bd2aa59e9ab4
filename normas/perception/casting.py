"""The first look at a scene: who is in it and, for a chat model, all that it shows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from normas.language_models.questions import Question
from normas.language_models.scenes import Agent, Scene
from normas.norms.engine.rules import CompiledRules
from normas.perception.dialogue import Dialogue, conduct, together
from normas.perception.reading import UNSEEN, Reader, Reading, found_agents
from normas.perception.topics import Topic
from normas.perception.whole_scene.facts import StatedFacts
from normas.perception.whole_scene.prompt import Diary, SceneRequest
from normas.perception.whole_scene.reading import WholeReading

T = TypeVar("T")


@dataclass(frozen=True)
class Cast:
    """A scene with its people.

    Attributes:
        opening: Counts the questions that it has taken so far, and their failures.
        has_failed: The people could not be made out, so everything is unknown.
        stated: If the scene was read whole, what it shows. No more is then asked of the model.
    """

    scene: Scene
    agents: list[Agent]
    opening: Reading = field(default_factory=Reading)
    has_failed: bool = False
    stated: StatedFacts | None = None

    def answer(self, dialogue: Dialogue[T]) -> Dialogue[T]:
        """Run a dialogue about the scene, with the model or with what it has stated."""
        if self.stated is None:
            return (yield from dialogue)
        return conduct(dialogue, self.stated.answer)

    def read(self, reader: Reader, topics: Iterable[Topic]) -> Dialogue[list[Reading]]:
        """A reading of each topic."""
        reader = replace(reader, verbatim=self.stated is not None)
        readings = yield from self.answer(together(reader.read(self.scene, t) for t in topics))
        if self.stated is None:
            return readings
        return [replace(each, questions=0, failures=[]) for each in readings]  # no model was asked


def cast_of(
    compiled: CompiledRules,
    scene: Scene,
    reads_whole: Callable[[Question], bool] | None,
    diary: Diary | None = None,
) -> Dialogue[Cast]:
    """Read the scene whole if the model does that. Otherwise find its people, unless listed."""
    if reads_whole:
        request = SceneRequest(scene, compiled.about, diary)
        declared = [d for d in compiled.vocabulary.declarations.values() if not d.internal]
        if reads_whole(request.for_facts(declared, scene.agents)):
            whole = WholeReading(request)
            if stated := (yield from whole.read(declared)):
                return Cast(scene, whole.agents, whole.opening, stated=stated)
            return Cast(scene, [UNSEEN], whole.opening, has_failed=True)
    if scene.agents:
        return Cast(scene, list(scene.agents))
    agents, opening = yield from found_in(scene)
    return Cast(scene, agents, opening, has_failed=bool(opening.failures))


def found_in(scene: Scene) -> Dialogue[tuple[list[Agent], Reading]]:
    """The people whom a model finds in a scene, and the reading that found them."""
    (answer,) = yield [Question("agents", scene)]
    agents, failure = found_agents(answer)
    too_small = max(0, len(answer.boxes) - len(answer.values))
    return agents, Reading(questions=1, failures=[failure] if failure else [], too_small=too_small)
