"""Open pictures as people take them: any size, rotation, mode or common format."""

import hashlib
import warnings
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, cast

from normas.errors import NormasError

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 120_000_000
LONGEST_SIDE = 1536
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
# Those that cannot be read are listed too, so that they are refused and not passed over.
_OTHER_SUFFIXES = (
    "JPG JPE JFIF JIF PJPEG MPO APNG TIF DIB HEIC HEIF HIF JXL JP2 PPM PGM TGA PSD SVG "
    "RAW DNG CR2 CR3 NEF ARW ORF RAF RW2"
)
_ORIENTATION = 274


def picture_digest(path: Path) -> str:
    """The hash of a picture's file, which is checked to be readable first."""
    try:
        status = path.stat()
    except OSError as cause:
        raise NormasError(f"{path}: the image cannot be read: {cause.strerror}") from None
    return _digest(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=100_000)
def _digest(path: Path, *version: int) -> str:
    load_picture(path, 64)
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_picture(path: Path) -> bool:
    """By its name."""
    return path.suffix[1:].upper() in (*_FORMATS, *_OTHER_SUFFIXES.split())


def load_picture(path: Path, side: int = LONGEST_SIDE) -> "Image":
    """The picture upright, in RGB on white, and no larger than the models can use."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = NormasError(f"{path}: the image has more than the limit of {MAX_PIXELS:,} pixels")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            path.open("rb") as stream,  # Pillow would map a path, which scrambles a rotated TIFF
            Image.open(stream, formats=_FORMATS) as file,
        ):
            if file.width * file.height > MAX_PIXELS:
                raise too_large
            file.draft(None, (side, side))
            picture = _in_8_bits(file) if file.mode[0] in "IF" else file
            picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
            orientation = file.getexif().get(_ORIENTATION, 1)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise NormasError(
            f"{path}: not an image that can be read; save it as JPEG or PNG"
        ) from None
    except (OSError, ValueError, SyntaxError) as cause:
        raise NormasError(f"{path}: the image cannot be read: {cause}") from None
    picture.info = {}  # turning writes all tags anew, and fails at one that is mistyped
    picture.getexif()[_ORIENTATION] = orientation
    ImageOps.exif_transpose(picture, in_place=True)
    picture.thumbnail((side, side))
    if picture.mode == "RGBA":
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    return picture.convert("RGB")


def _in_8_bits(grey: "Image") -> "Image":
    """A camera's 12 bits often stand in a file of 16, so the levels say what white is."""
    levels = grey.convert("F")
    brightest = cast(float, levels.getextrema()[1])
    white = next((top for top in (1, 255, 4_095, 65_535) if brightest <= top), brightest)
    return levels.point(lambda level: level * (255 / white)).convert("L")
