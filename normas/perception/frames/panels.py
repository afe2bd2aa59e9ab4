"""Find the frames of a story in pictures: the panels of a strip, or the files of a folder."""

import hashlib
import io
import os
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from normas.errors import NormasError
from normas.language_models.cache import default_cache_folder
from normas.language_models.scenes import Scene
from normas.storage.files import write_over
from normas.storage.pictures import is_picture, load_picture, picture_digest

MAX_FRAMES = 1_000
_SAME_COLOUR = 40  # of 255, which allows for JPEG's ripples
_NARROWEST = 0.08  # of the strip; anything narrower is a caption or a speck
_THINNEST_GUTTER = 0.003  # a thinner line is drawn in a panel, as a horizon is
_LONGEST_STRIP = 8_192

Box = tuple[int, int, int, int]


def frame_scenes(
    pictures: str | os.PathLike[str] | Iterable[str | os.PathLike[str]], agents: Iterable[Any]
) -> list[Scene]:
    """A scene for each frame of a strip, a folder or a list."""
    origin = "the pictures"
    if isinstance(pictures, str | os.PathLike):
        origin, pictures = os.fspath(pictures), _frames_in(Path(pictures))
    files = list(map(Path, islice(pictures, MAX_FRAMES + 1)))
    if not 0 < len(files) <= MAX_FRAMES:
        raise NormasError(f"{origin}: a story in pictures has from 1 to {MAX_FRAMES:,} frames")
    for file in files:
        picture_digest(file)
    first = Scene(image=files[0], agents=agents)
    return [
        first.but(image=file, id=f"frame {number}", origin=f"{origin}, frame {number}")
        for number, file in enumerate(files, 1)
    ]


def _frames_in(path: Path) -> list[Path]:
    """A folder's pictures by name, with 2 before 10, or a picture's panels in reading order."""
    if not path.is_dir():
        return panels_of(path)
    files = [file for file in path.iterdir() if is_picture(file) and file.name[0] != "."]
    if not files:
        raise NormasError(f"{path}: the folder has no pictures")
    return sorted(files, key=lambda f: re.sub(r"\d+", lambda n: n[0].zfill(20), f.name.casefold()))


def panels_of(path: Path) -> list[Path]:
    """They are cut along the gutters, and kept in the cache folder. One with none is itself."""
    strip = load_picture(path, _LONGEST_STRIP)
    pixels = np.asarray(strip).astype(np.int16)
    # The gutters have the colour of the margin or, where there is none, are white or black.
    cuts = (
        list(_boxes(np.abs(pixels - colour).max(axis=2) <= _SAME_COLOUR))
        for colour in (pixels[0, 0], 255, 0)
    )
    boxes = next((cut for cut in cuts if len(cut) > 1), None)
    if boxes is None:
        return [path]
    files = []
    for box in boxes:
        strip.crop(box).save(data := io.BytesIO(), "PNG", compress_level=3)
        name = hashlib.sha256(data.getvalue()).hexdigest()[:16]
        files.append(default_cache_folder() / "panels" / f"{name}.png")
        if not files[-1].exists():
            write_over(files[-1], data.getvalue())
    return files


def _boxes(is_gutter: NDArray[np.bool_]) -> Iterator[Box]:
    thinnest = _THINNEST_GUTTER * max(is_gutter.shape)
    for top, bottom in _between(is_gutter.mean(axis=1), thinnest):
        for left, right in _between(is_gutter[top:bottom].mean(axis=0), thinnest):
            yield left, top, right, bottom


def _between(gutter_shares: NDArray[np.float64], thinnest: float) -> Iterator[tuple[int, int]]:
    """The stretches of rows, or of columns, that lie between gutters."""
    start = place = 0
    for is_gutter, run in groupby(gutter_shares >= 0.99):
        length = len(list(run))
        if is_gutter and length >= thinnest:
            if place - start >= _NARROWEST * len(gutter_shares):
                yield start, place
            start = place + length
        place += length
    if place - start >= _NARROWEST * len(gutter_shares):
        yield start, place
