"""Open a versioned JSON format."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from normas.errors import NormasError

Model = TypeVar("Model", bound=BaseModel)


class _Header(BaseModel):
    format: str
    version: int


def read_stored(
    model: type[Model], data: str | bytes | Mapping[str, Any], name: str, version: int, origin: str
) -> Model:
    """Check `data`, which is JSON text or what that parses to. `version` is the latest one."""
    is_text = isinstance(data, str | bytes)
    parse = "model_validate_json" if is_text else "model_validate"
    try:
        header = getattr(_Header, parse)(data)
        if header.format != name:
            raise NormasError(f"{origin}: its format is {header.format}, and {name} is needed")
        if not 1 <= header.version <= version:
            raise NormasError(
                f"{origin}: it has format version {header.version}, and this release reads "
                f"version {version}; upgrade normas"
            )
        stored: Model = getattr(model, parse)(data)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        where = "".join(f"{part}: " for part in first["loc"])
        raise NormasError(f"{origin}: not in the format {name}: {where}{first['msg']}") from None
    return stored
