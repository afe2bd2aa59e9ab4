"""Make a ready model or a user's own from a command's options."""

import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from normas.cli import options as opt
from normas.cli.perceiving import given_perceiver_options
from normas.errors import NormasError
from normas.storage.tables import setting_text

_GIVEN_APART = {"self", "seed", "rng", "norms", "perceiver"}


def model_arguments(
    kind: Any, name: str, settings: list[str], norms: str | None, seed: int
) -> dict[str, Any]:
    """A class's arguments, from `--set`, `--norms` and `--seed`."""
    from normas.experiments.sweeps.plan import check_names
    from normas.experiments.sweeps.worker import seed_argument

    values: dict[str, Any] = dict(opt.split_setting(each, "--set") for each in settings)
    takes = inspect.signature(kind.__init__).parameters
    if norms and "norms" not in takes:
        raise NormasError(f"{name} has no rule file, so --norms does not apply")
    if hasattr(kind, "parameter_class"):
        own = {*kind.file_arguments, *takes} - {"seed", "rng", "norms", "perceiver"}
        kind.parameter_class.checked({k: v for k, v in values.items() if k not in own})
    else:
        values = {key: opt.setting_value(written) for key, written in values.items()}
        check_names(kind, dict.fromkeys(takes.keys() & {"norms", "perceiver"}) | values)
    return values | {seed_argument(kind): seed} | ({"norms": norms} if norms else {})


def was_given(context: typer.Context, option: str) -> bool:
    """Whether the user gave an option, even if with its default value."""
    return getattr(context.get_parameter_source(option), "name", "") != "DEFAULT"


def takes_a_perceiver(kind: Any, name: str, context: typer.Context) -> bool:
    """Without --model, the perceiver is the one that the class names as its default, if any."""
    parameter = inspect.signature(kind.__init__).parameters.get("perceiver")
    is_named = was_given(context, "model")
    given = given_perceiver_options(context)
    if parameter is None:
        if given:
            raise NormasError(f"{name} reads no scenes, so {given[0]} does not apply")
        return False
    if not is_named and isinstance(parameter.default, str):
        context.params["model"] = parameter.default
    return (
        is_named
        or bool(given)
        or isinstance(parameter.default, str)
        or parameter.default is parameter.empty
    )


def default_settings(kind: Any) -> dict[str, str]:
    """A class's parameters, with their defaults as `--set` takes them. Others are empty."""
    if hasattr(kind, "parameter_class"):
        defaults = {name: each.default for name, each in kind.parameter_class.model_fields.items()}
    else:
        defaults = {
            name: each.default
            for name, each in inspect.signature(kind.__init__).parameters.items()
            if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL) and name not in _GIVEN_APART
        }
    return {
        name: setting_text(value) if isinstance(value, int | float | str) else ""
        for name, value in defaults.items()
    }


@contextmanager
def located_errors(kind: Any) -> Iterator[None]:
    """Give an error in a user's model the file and the line of that model."""
    try:
        yield
    except Exception as cause:
        file = getattr(sys.modules.get(kind.__module__), "__file__", None)
        own = [each for each in traceback.extract_tb(cause.__traceback__) if each.filename == file]
        if kind.__module__.startswith("normas.") or not own:
            raise
        label = "" if isinstance(cause, NormasError) else f"{type(cause).__name__}: "
        raise NormasError(f"{own[-1].filename}:{own[-1].lineno}: {label}{cause}") from None
