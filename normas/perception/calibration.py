"""A fitted correction of a model's probabilities, sentence by sentence."""

import math
import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, FiniteFloat

from normas.storage.files import open_text
from normas.storage.stored import read_stored

_EDGE = 1e-4


def logit(probability: float) -> float:
    """The log odds, kept finite."""
    clipped = min(max(probability, _EDGE), 1 - _EDGE)
    return math.log(clipped / (1 - clipped))


class Calibration(BaseModel):
    """A slope and an intercept on the log odds: for each sentence, and `pooled` for any other."""

    format: Literal["normas.calibration"] = "normas.calibration"
    version: int = 1
    model: str
    pooled: tuple[FiniteFloat, FiniteFloat]
    sentences: dict[str, tuple[FiniteFloat, FiniteFloat]]

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Calibration":
        """Read a calibration file."""
        with open_text(Path(path)) as stream:
            return read_stored(cls, stream.read(), "normas.calibration", 1, str(path))

    def apply(self, sentence: str, probability: float) -> float:
        """Correct the probability of an answer to a rule file's sentence."""
        slope, intercept = self.sentences.get(sentence, self.pooled)
        return (1 + math.tanh((slope * logit(probability) + intercept) / 2)) / 2
