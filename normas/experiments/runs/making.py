"""What a model's class takes, and how it is made with a seed."""

import inspect
import random
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum
from inspect import Parameter
from typing import Any, Literal, NamedTuple, get_args, get_origin

import numpy as np

from normas.errors import NormasError, suggestion
from normas.experiments.runs.code import is_installed

OWN_MODEL_STEPS = 1_000
_GIVEN_APART = {"seed", "rng", "norms", "perceiver", "simulator"}


class Setting(NamedTuple):
    """A parameter, as the app offers it. `choices` are empty unless its type lists them."""

    name: str
    label: str
    default: Any
    choices: tuple[Any, ...] = ()


def name_of(kind: type) -> str:
    """A subclass does not go by the `name` that it inherits."""
    name = vars(kind).get("name")
    return name if isinstance(name, str) and name.isidentifier() else kind.__name__


def checks_parameters(kind: type) -> bool:
    """Such a model refuses bad values when it is made, and has a last step among them."""
    return hasattr(kind, "parameter_class")


def arguments_of(kind: type) -> dict[str, Parameter]:
    """What a class takes. The fields of its scenario stand in place of that."""
    takes = _signature(kind)
    if scenario := _scenario_class(kind):
        del takes["scenario"]
        types = {
            k: v for base in scenario.__mro__ for k, v in inspect.get_annotations(base).items()
        }
        for name, default in {**vars(scenario()), "rng": None}.items():
            field = Parameter(name, Parameter.KEYWORD_ONLY, default=default)
            takes.setdefault(name, field.replace(annotation=types.get(name, field.empty)))
    return takes


def _signature(kind: type) -> dict[str, Parameter]:
    parameters = inspect.signature(kind.__init__).parameters  # type: ignore[misc]
    return dict(list(parameters.items())[1:])


def _scenario_class(kind: type) -> type | None:
    """Mesa's examples do not declare it: it is the one in the model's module."""
    scenarios = sys.modules.get("mesa.experimental.scenarios")
    parameter = _signature(kind).get("scenario")
    if scenarios is None or parameter is None:
        return None
    candidates = [type(parameter.default), parameter.annotation, *get_args(parameter.annotation)]
    if parameter.default in (None, parameter.empty):
        candidates += getattr(kind.__init__, "__globals__", {}).values()  # type: ignore[misc]
    classes = [each for each in candidates if isinstance(each, type)]
    found = [each for each in classes if issubclass(each, scenarios.Scenario)]
    return min(found, key=lambda each: each is scenarios.Scenario, default=None)


def _seed_argument(kind: type) -> str:
    takes = arguments_of(kind)
    for name in ("seed", "rng"):
        if name in takes:
            return name
    if any(each.kind is each.VAR_KEYWORD for each in takes.values()):
        return "rng"
    raise NormasError(f"{kind.__name__} must take rng or seed, so that its runs can be repeated")


def check_names(kind: type, given: Mapping[str, Any]) -> None:
    """Refuse arguments that a model's class does not take, or the lack of one that it needs."""
    takes = arguments_of(kind)
    named = {name: None for name in given if name != "scenario" or name in takes}
    signature = inspect.Signature(sorted(takes.values(), key=lambda each: each.kind))
    try:
        signature.bind(**named, **{_seed_argument(kind): 0})
    except TypeError as cause:
        unknown = next((name for name in given if name not in takes), "")
        hint = suggestion(unknown, takes) or f"; it takes {', '.join(takes)}"
        raise NormasError(f"{kind.__name__}: {cause}{hint}") from None


def settings_of(kind: Any) -> dict[str, Setting]:
    """The parameters that a user may set, apart from the seed, the rules and the perceiver."""
    if checks_parameters(kind):
        return {
            name: Setting(name, field.title or name, field.default, _choices(field.annotation))
            for name, field in kind.parameter_class.model_fields.items()
        }
    settings = {}
    for name, each in arguments_of(kind).items():
        if name not in _GIVEN_APART and each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL):
            default = None if each.default is each.empty else each.default
            choices = _choices(each.annotation) or _choices(type(default))
            settings[name] = Setting(name, name, default, choices)
    return settings


def _choices(annotation: Any) -> tuple[Any, ...]:
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return tuple(annotation)
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def make_model(kind: type, arguments: Mapping[str, Any], seed: int | None) -> Any:
    """A scenario among the arguments gives the fields that no other argument does."""
    given = {**arguments, _seed_argument(kind): seed}
    if scenario := _scenario_class(kind):
        own, first = _signature(kind), given.pop("scenario", None)
        fields = {name: given.pop(name) for name in list(given) if name not in own}
        if first is None and isinstance(own["scenario"].default, scenario):
            first = own["scenario"].default
        if first is not None:
            scenario, fields = type(first), vars(first) | fields
        given["scenario"] = scenario(**fields | {"rng": seed})
    if "simulator" in _signature(kind) and "simulator" not in given:
        from mesa.experimental.devs import ABMSimulator

        given["simulator"] = ABMSimulator()
    return kind(**given)


@contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """Make a model that draws from the global generators repeatable, if no other thread draws."""
    states = random.getstate(), np.random.get_state()
    random.seed(f"global {seed}")  # the seed itself would give the very draws of `model.random`
    np.random.seed(seed % 2**32)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])


def place_of(cause: BaseException, kind: type) -> str:
    """The last file and line of a user's own code that an error passed through, or nothing."""
    if kind.__module__.startswith("normas."):
        return ""
    home = getattr(sys.modules.get(kind.__module__), "__file__", None)
    for frame in reversed(traceback.extract_tb(cause.__traceback__)):
        is_own = frame.filename.endswith(".py") and not is_installed(frame.filename)
        if is_own or frame.filename == home:
            return f"{frame.filename}:{frame.lineno}"
    return ""


@contextmanager
def located_errors(kind: type) -> Iterator[None]:
    """Give an error in a user's model its file and line."""
    try:
        yield
    except Exception as cause:
        if not (place := place_of(cause, kind)):
            raise
        label = "" if isinstance(cause, NormasError) else f"{type(cause).__name__}: "
        raise NormasError(f"{place}: {label}{cause}") from None
