"""What whole HTML pages share: templates that escape all text, and pictures as data URLs."""

import base64
import io
from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from PIL import Image, ImageDraw, ImageFont, ImageOps

from normas.errors import NormasError
from normas.storage.pictures import load_picture


class Size(NamedTuple):
    """The most pixels of a picture, and those of a line of its labels."""

    width: int
    height: int
    line: int


SMALL, LARGE = Size(720, 480, 17), Size(1000, 750, 34)


def page_templates(package: str) -> Environment:
    """A package's templates, which may extend `page.html` and pass a scene to `picture`."""
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("normas.views")])
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    pages.filters["picture"] = lambda scene, *marks: scene.image and thumbnail(scene.image, *marks)
    return pages


def data_url(kind: str, data: io.BytesIO) -> str:
    """An image for an `img` element."""
    return f"data:image/{kind};base64,{base64.b64encode(data.getvalue()).decode()}"


def thumbnail(
    path: Path,
    boxes: Mapping[Any, Sequence[float]] | None = None,
    accused: Container[Any] = (),
    size: Size = SMALL,
) -> str | None:
    """A picture as a data URL, with a named box round each person. The accused have red ones."""
    try:
        picture = load_picture(path)
    except NormasError:  # an oracle's run never needed the picture
        return None
    picture = ImageOps.contain(picture, (size.width, size.height))
    _draw_boxes(picture, boxes or {}, accused, size.line)
    picture.save(data := io.BytesIO(), "JPEG")
    return data_url("jpeg", data)


def _draw_boxes(
    picture: Image.Image, boxes: Mapping[Any, Sequence[float]], accused: Container[Any], line: int
) -> None:
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(line - 4)
    labels: list[tuple[float, float, float]] = []
    for agent, box in boxes.items():
        colour = "#d62728" if agent in accused else "#4c78a8"
        left, right = sorted(edge * picture.width for edge in box[::2])
        top, bottom = sorted(edge * picture.height for edge in box[1::2])
        pen.rectangle((left, top, right, bottom), outline=colour, width=3)
        # A name stays inside the picture, and moves down until it covers no other.
        width = pen.textlength(str(agent), font) + 4
        x, y = max(0, min(left, picture.width - width)), top
        while any(
            x < end and start < x + width and abs(y - at) < line for start, end, at in labels
        ):
            y += line
        labels.append((x, x + width, y))
        pen.text((x + 2, y + 2), str(agent), "white", font, stroke_width=2, stroke_fill=colour)
