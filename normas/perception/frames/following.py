"""Give each person one name in all the frames of a story."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from normas.errors import warn
from normas.language_models.scenes import Agent, Scene
from normas.norms.judgement import too_small_notice
from normas.perception.casting import found_in
from normas.perception.dialogue import Dialogue, together
from normas.perception.frames.looks import Look, best_pairs, colour_of, likeness, look_of
from normas.storage.pictures import load_picture

_SAME_PERSON = 0.7
# Of two people who are dressed alike, the one who has moved less is taken.
_PLACE_COUNTS = 0.1


@dataclass
class _Person:
    """`boxes` go by frame. `names` counts the frames in which a story's name fitted."""

    looks: list[Look] = field(default_factory=list)
    boxes: dict[int, tuple[float, ...]] = field(default_factory=dict)
    names: Counter[str] = field(default_factory=Counter)

    def fit(self, look: Look, box: tuple[float, ...]) -> float:
        moved = float(np.abs(np.subtract(self.boxes[max(self.boxes)], box)).mean())
        return likeness(np.mean(self.looks, axis=0), look) - _PLACE_COUNTS * moved


def follow(frames: Sequence[Scene], story: str | None) -> Dialogue[list[Scene]]:
    """The frames with their agents. One whose people have no boxes stays as it is."""
    seen = yield from together(map(found_in, frames))
    told = yield from together(found_in(frame.but(text=story)) for frame in frames if story)
    people: list[_Person] = []
    for number, (frame, (agents, opening)) in enumerate(zip(frames, seen, strict=True)):
        if opening.too_small:
            warn(f"{frame.origin}: {too_small_notice(opening.too_small)}")
        names = {agent.box: agent.phrase for agent in told[number][0]} if told else {}
        for person, box in _met_again(people, frame, [a.box for a in agents if a.box]):
            person.boxes[number] = box
            person.names.update(filter(None, [names.get(box)]))
    if not any(agents for agents, _ in seen):
        warn(f"{frames[0].origin}: nobody is found in it or in any other frame; list the agents")
    named = list(zip(_names(people), people, strict=True))
    return [
        frame.but(agents=[Agent(n, n, p.boxes[number]) for n, p in named if number in p.boxes])
        for number, frame in enumerate(frames)
    ]


def _met_again(
    people: list[_Person], frame: Scene, boxes: list[tuple[float, ...]]
) -> list[tuple[_Person, tuple[float, ...]]]:
    """Who is in each box. Whoever is new is added to the people."""
    assert frame.image is not None
    picture = load_picture(frame.image)
    looks = [look_of(picture, box) for box in boxes]
    fits = [[p.fit(look, box) for p in people] for look, box in zip(looks, boxes, strict=True)]
    known, found = best_pairs(fits, _SAME_PERSON), []
    for place, (look, box) in enumerate(zip(looks, boxes, strict=True)):
        if place not in known:
            people.append(_Person())
        person = people[known.get(place, -1)]
        person.looks.append(look)
        found.append((person, box))
    return found


def _names(people: list[_Person]) -> list[str]:
    """The story's name that fitted most often, or else a phrase such as "the person in red"."""
    told = list(dict.fromkeys(name for person in people for name in person.names))
    chosen = best_pairs([[person.names[name] for name in told] for person in people], 1)
    names, wearers = [], Counter[str]()
    for place, person in enumerate(people):
        colour = colour_of(np.mean(person.looks, axis=0))
        wearers[colour] += place not in chosen
        who = "the person" if wearers[colour] == 1 else f"person {wearers[colour]}"
        names.append(told[chosen[place]] if place in chosen else f"{who} in {colour}")
    return names
