"""Answer claims about a picture by linear probes on the vision model's inner states.

A probe is a logistic regression, fitted by `normas tune`. Each sentence has one for whether it is
true of anyone in the picture, and one for each person whom it names: is it this one?
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from normas.errors import NormasError
from normas.language_models.local.loading import HALF
from normas.language_models.local.vision import Crop, VisionModel
from normas.language_models.questions import Question
from normas.norms.reasons import opening
from normas.perception.frames.panels import panels_of
from normas.perception.local.pictures import framed
from normas.storage.files import write_over

FILE, _STAMP = "probes.safetensors", {"format": "normas.probes", "version": "1"}
_WHOLE = "The picture shows"
ANYONE = 0  # the place of the first probe; those of the people follow from 1

Vector = NDArray[np.float32]


class View(NamedTuple):
    """A picture or a part of it, with the phrases of all who are in it."""

    picture: Path
    crop: Crop
    people: tuple[str, ...]


class Claim(NamedTuple):
    """`sentence` has a number for each person, and `named` their rows in the view's states."""

    view: View
    sentence: str
    named: tuple[int, ...]


def claim_of(question: Question) -> Claim:
    """A question, apart from the people whom it names."""
    picture, crop, sentence = framed(question)
    people = () if crop else tuple(a.phrase for a in question.scene.agents or question.about)
    rows = {phrase.casefold(): row for row, phrase in enumerate(people, 1)}
    named: list[int] = []

    def numbered(found: re.Match[str]) -> str:
        if (row := rows.get(found[0].casefold())) is None:
            return found[0]
        if row not in named:
            named.append(row)
        return f"{{{named.index(row) + 1}}}"

    if len(people) > 1:
        phrases = "|".join(map(re.escape, sorted(people, key=len, reverse=True)))
        sentence = re.sub(rf"(?<!\w)(?:{phrases})(?!\w)", numbered, question.sentence, flags=re.I)
    return Claim(View(picture, crop, people), sentence, tuple(named))


def states_of(model: VisionModel, view: View) -> Vector:
    """A row for the whole view, and one for how each person differs from the others.

    A strip is read panel by panel. A row holds its first panel, the mean of those between, and
    its last, so that their order counts.
    """
    panels = []
    for panel in [view.picture] if view.crop else panels_of(view.picture):
        openings = [_WHOLE, *(f"{opening(phrase)} is" for phrase in view.people)]
        rows = np.stack([model.states(panel, view.crop, words) for words in openings])
        if view.people:
            rows[1:] -= rows[1:].mean(axis=0)
        panels.append(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9))
    return np.hstack([panels[0], np.mean(panels[1:-1] or panels, axis=0), panels[-1]])


@dataclass(frozen=True)
class Probes:
    """The weights by sentence and place. The last of each is its bias."""

    weights: dict[tuple[str, int], Vector]

    def knows(self, claim: Claim) -> bool:
        """Whether its sentence was tuned on."""
        return (claim.sentence, ANYONE) in self.weights

    def chance(self, claim: Claim, states: Vector) -> float:
        """That the sentence is true of someone, and that each of those named is the one."""
        chance = 1.0
        for place, row in enumerate((0, *claim.named)):
            weights = self.weights[claim.sentence, place]
            chance *= float(expit(states[row] @ weights[:-1] + weights[-1]))
        return chance

    def save(self, folder: Path) -> None:
        """Write them beside a model."""
        from safetensors.numpy import save

        named = {f"{place} {sentence}": each for (sentence, place), each in self.weights.items()}
        write_over(folder / FILE, save(named, _STAMP))

    @classmethod
    def of(cls, model: str) -> Self:
        """Those in a model's folder. A model that was not tuned on pictures has none."""
        if not (path := Path(model.removesuffix(HALF), FILE)).is_file():
            return cls({})
        from safetensors import SafetensorError, safe_open

        try:
            with safe_open(path, "numpy") as stored:
                if stored.metadata() != _STAMP:
                    raise NormasError(f"{path}: it is not version 1 of normas.probes")
                keys = {key: key.partition(" ") for key in stored.keys()}  # noqa: SIM118
                return cls({(s, int(p)): stored.get_tensor(k) for k, (p, _, s) in keys.items()})
        except (SafetensorError, ValueError):
            raise NormasError(f"{path}: it is damaged; tune the model again") from None
