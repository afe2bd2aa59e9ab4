"""What whole HTML pages share: templates that escape all text, and pictures as data URLs."""

import base64
import io
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from normas.errors import NormasError
from normas.storage.pictures import load_picture


def page_templates(package: str) -> Environment:
    """A package's templates, which may extend `page.html` and pass a scene to `picture`."""
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("normas.display")])
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    pages.filters["picture"] = lambda scene: _thumbnail(scene.image) if scene.image else None
    return pages


def data_url(kind: str, data: io.BytesIO) -> str:
    """An image for an `img` element."""
    return f"data:image/{kind};base64,{base64.b64encode(data.getvalue()).decode()}"


def _thumbnail(path: Path) -> str | None:
    try:
        picture = load_picture(path)
    except NormasError:  # an oracle's run never needed the picture
        return None
    picture.thumbnail((720, 480))
    picture.save(data := io.BytesIO(), "JPEG")
    return data_url("jpeg", data)
