"""Which story each witness gets: the true one, another telling of it, or a mistaken one."""

from collections.abc import Sequence
from functools import partial
from random import Random

from normas.language_models.scenes import Scene
from normas.models.town.parameters import TownParameters
from normas.models.town.stories import Occasion, Story
from normas.perception.noise import Noise
from normas.society.conduct import Tellings


class Mistakes:
    """Makes the `tellings` of each act, by the town's `errors`, `miss` and `false_alarm`."""

    def __init__(
        self, occasions: Sequence[Occasion], settings: TownParameters, random: Random
    ) -> None:
        self._errors, self._random = settings.errors, random
        self._noise = Noise(settings.miss, settings.false_alarm)
        self._guilty = {
            occasion.name: [s for s in occasion.stories if s.violated and s.believed_violated]
            for occasion in occasions
        }
        self._alike: dict[Story, list[Story]] = {}
        for occasion in occasions:
            for stories in (occasion.refraining, occasion.yielding, occasion.openings):
                kinds: dict[object, list[Story]] = {}
                for story in stories:
                    kind = story.act if self._errors == "tellings" else frozenset(story.violated)
                    self._alike[story] = kinds.setdefault(kind, [])
                    self._alike[story].append(story)

    def tellings(self, story: Story) -> Tellings | None:
        """What gives each witness its scene, or None if they all get the true one."""
        if self._errors != "shared":
            return partial(self._taken_for, story)
        if not (self._noise.miss or self._noise.false_alarm):
            return None
        scene = self._taken_for(story)
        return lambda _witness: scene

    def _taken_for(self, story: Story, _witness: object = None) -> Scene | None:
        random, guilty = self._random, self._guilty[story.occasion or ""]
        told = story if self._errors == "shared" else random.choice(self._alike[story])
        if story.violated:
            return told.scene if self._noise.affirms(True, random.random()) else None
        if guilty and self._noise.affirms(False, random.random()):
            return random.choice(guilty).scene
        return told.scene
