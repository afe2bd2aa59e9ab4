"""What whole HTML pages share: templates that escape all text, and pictures as data URLs."""

import base64
import io
from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from PIL import ImageDraw, ImageFont

from normas.errors import NormasError
from normas.storage.pictures import load_picture


def page_templates(package: str) -> Environment:
    """A package's templates, which may extend `page.html` and pass a scene to `picture`."""
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("normas.display")])
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    pages.filters["picture"] = lambda scene, *marks: scene.image and thumbnail(scene.image, *marks)
    return pages


def data_url(kind: str, data: io.BytesIO) -> str:
    """An image for an `img` element."""
    return f"data:image/{kind};base64,{base64.b64encode(data.getvalue()).decode()}"


def thumbnail(
    path: Path, boxes: Mapping[Any, Sequence[float]] | None = None, accused: Container[Any] = ()
) -> str | None:
    """A picture as a data URL, with a named box round each person. The accused have red ones."""
    try:
        picture = load_picture(path)
    except NormasError:  # an oracle's run never needed the picture
        return None
    picture.thumbnail((720, 480))
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(13)
    for place, (agent, box) in enumerate((boxes or {}).items()):
        colour = "#d62728" if agent in accused else "#4c78a8"
        (left, right), (top, bottom) = (
            sorted(edge * size for edge in box[axis::2]) for axis, size in enumerate(picture.size)
        )
        pen.rectangle((left, top, right, bottom), outline=colour, width=3)
        # Neighbours' names take turns in height, and none runs off the picture.
        room = picture.width - pen.textlength(str(agent), font) - 2
        corner = max(0, min(left + 2, room)), top + 2 + 17 * (place % 3)
        pen.text(corner, str(agent), "white", font, stroke_width=2, stroke_fill=colour)
    picture.save(data := io.BytesIO(), "JPEG")
    return data_url("jpeg", data)
