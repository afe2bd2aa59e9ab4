"""What HTML reports share: templates that escape all text, and pictures as data URLs."""

import base64
import io
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from normas.errors import NormasError
from normas.perception.scenes import Scene
from normas.society.ledger import norm_names
from normas.storage.pictures import load_picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def templates() -> Environment:
    """The templates, with the filters `picture` and `norm_names`."""
    pages = Environment(
        loader=PackageLoader("normas.views"), autoescape=True, undefined=StrictUndefined
    )
    pages.filters |= {"picture": _picture_url, "norm_names": norm_names}
    return pages


def _data_url(kind: str, data: io.BytesIO) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data.getvalue()).decode()}"


def figure_url(figure: "Figure") -> str:
    """A figure for an `img` element."""
    figure.savefig(data := io.BytesIO(), format="png", dpi=150)
    return _data_url("png", data)


def _picture_url(scene: Scene) -> str | None:
    try:
        picture = load_picture(scene.image) if scene.image else None
    except NormasError:  # an oracle's run never needed the picture
        return None
    if picture is None:
        return None
    picture.thumbnail((720, 480))
    picture.save(data := io.BytesIO(), "JPEG")
    return _data_url("jpeg", data)
