"""Turn a command's options into the arguments of a ready model or a user's own."""

from typing import TYPE_CHECKING, Any

import typer

from normas.cli import options as opt
from normas.cli.perceiving import given_perceiver_options
from normas.errors import NormasError

if TYPE_CHECKING:
    from normas.language_models.run import RunOptions

_SERVER = ("base_url", "concurrency", "timeout")
# They hold for every language model that a run asks, whether or not it takes a perceiver.
RUN_FLAGS = {"--base-url", "--concurrency", "--timeout", "--offline", "--max-calls", "--max-tokens"}


def model_arguments(kind: Any, values: dict[str, Any], norms: object) -> dict[str, Any]:
    """A class's arguments, from the texts of `--set` and from `--norms`."""
    from normas.experiments.runs import making

    takes = making.arguments_of(kind)
    if norms and "norms" not in takes:
        raise NormasError(f"{making.name_of(kind)} has no rule file, so --norms does not apply")
    if making.checks_parameters(kind):
        own = {*kind.file_arguments, *takes} - {"seed", "rng", "norms", "perceiver"}
        kind.parameter_class.checked({k: v for k, v in values.items() if k not in own})
    else:
        values = {k: opt.setting_value(v) if isinstance(v, str) else v for k, v in values.items()}
        making.check_names(kind, dict.fromkeys(takes.keys() & {"norms", "perceiver"}) | values)
    return values | ({"norms": norms} if norms else {})


def was_given(context: typer.Context, option: str) -> bool:
    """Whether the user gave an option, even if with its default value."""
    return getattr(context.get_parameter_source(option), "name", "") != "DEFAULT"


def run_options(context: typer.Context) -> "RunOptions":
    """What the flags say of all the language models of a run."""
    from normas.language_models.budget import Budget
    from normas.language_models.run import RunOptions

    given = context.params
    server = {name: given[name] for name in _SERVER if was_given(context, name)}
    return RunOptions(Budget(given["max_calls"], given["max_tokens"]), given["offline"], server)


def takes_a_perceiver(kind: Any, context: typer.Context) -> bool:
    """Without --model, the perceiver is the one that the class names as its default, if any."""
    from normas.experiments.runs.making import arguments_of, name_of

    parameter = arguments_of(kind).get("perceiver")
    is_named = was_given(context, "model")
    given = [flag for flag in given_perceiver_options(context) if flag not in RUN_FLAGS]
    if parameter is None:
        if given:
            raise NormasError(f"{name_of(kind)} reads no scenes, so {given[0]} does not apply")
        return False
    has_default_model = isinstance(parameter.default, str)
    if has_default_model and not is_named:
        context.params["model"] = parameter.default
    return is_named or bool(given) or has_default_model or parameter.default is parameter.empty
