"""Validate a model's parameters, given as Python values or as text from the command line."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from normas.errors import NormasError, suggestion


class Parameters(BaseModel):
    """The base of a `Simulation`'s parameters: a pydantic model, whose fields they are.

    Examples:
        >>> import normas
        >>> class Harbour(normas.Parameters):
        ...     boats: int = 5
        >>> Harbour.checked({"boats": "12"})
        Harbour(boats=12)
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Build the parameters, or say which is wrong and why."""
        for name in values:
            if name not in cls.model_fields:
                hint = (
                    suggestion(name, cls.model_fields)
                    or f"; there are {', '.join(cls.model_fields)}"
                )
                raise NormasError(f"unknown parameter {name}{hint}")
        try:
            return cls(**values)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            cause = first["msg"].removeprefix("Value error, ")
            given = f"the parameter {first['loc'][0]}={first['input']}: " if first["loc"] else ""
            raise NormasError(given + cause[0].lower() + cause[1:]) from None
