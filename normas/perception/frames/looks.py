"""Tell people apart by the colours of their clothes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

if TYPE_CHECKING:
    from PIL.Image import Image

# Each hue, up to its angle on the colour wheel.
_HUES = {"orange": 42, "yellow": 70, "green": 170, "blue": 255, "purple": 300, "pink": 340}
_COLOURS = ["red", *_HUES, "black", "grey", "white"]
# The chest, as fractions of a person's box: left, top, right, bottom.
_CHEST = np.array([0.25, 0.28, 0.75, 0.58])

Look = NDArray[np.float64]


def look_of(picture: "Image", box: Sequence[float]) -> Look:
    """The share of each colour on a person's chest."""
    corner, size = np.array(box[:2]), np.subtract(box[2:], box[:2])
    edges = (corner + _CHEST.reshape(2, 2) * size) * picture.size
    left, top, right, bottom = map(int, edges.flat)
    chest = picture.crop((left, top, right + 1, bottom + 1)).convert("HSV")
    hue, saturation, value = np.asarray(chest).reshape(-1, 3).T / 255
    by_hue = np.searchsorted([15, *_HUES.values()], hue * 360) % (len(_HUES) + 1)
    by_value = len(_HUES) + 1 + np.searchsorted([0.25, 0.85], value)
    colours = np.where((saturation < 0.25) | (value < 0.2), by_value, by_hue)
    return np.bincount(colours, minlength=len(_COLOURS)) / len(colours)


def colour_of(look: Look) -> str:
    """The commonest, which is white only if little else shows, since paper is white too."""
    return "white" if look[-1] > 0.8 else _COLOURS[int(look[:-1].argmax())]


def likeness(first: Look, second: Look) -> float:
    """From 0, for no colour in common, to 1."""
    return float(np.sqrt(first * second).sum())


def best_pairs(scores: Sequence[Sequence[float]], least: float) -> dict[int, int]:
    """A column for each row that can have one, so that the scores add up to most.

    >>> best_pairs([[0.9, 0.8], [0.9, 0.1], [0.2, 0.2]], least=0.5)
    {0: 1, 1: 0}
    """
    table = np.array(scores, ndmin=2)
    pairs = zip(*linear_sum_assignment(table * (table >= least), maximize=True), strict=True)
    return {int(row): int(column) for row, column in pairs if table[row, column] >= least}
