"""The public surface, as lines of text. `python -m tests.surface` prints them."""

import inspect

import typer.main

import normas
from manual.public import MEMBERS, NEVER_CALLED
from normas.cli import commands
from normas.models.catalogue import MODELS, ready_model
from normas.norms.sources import library_names


def signature(function):
    def plain(parameter):
        default = parameter.default
        default = ... if callable(default) and default is not parameter.empty else default
        return parameter.replace(annotation=parameter.empty, default=default)

    listed = inspect.signature(function).parameters.values()
    return str(inspect.Signature([plain(each) for each in listed if each.name != "self"]))


def member(owner, name):
    fields = {*getattr(owner, "model_fields", ()), *getattr(owner, "__dataclass_fields__", ())}
    found = None if name in fields else getattr(owner, name)
    return f"{owner.__name__}.{name}{signature(found) if callable(found) else ''}"


def is_error(found):
    return isinstance(found, type) and issubclass(found, Exception)


def lines():
    for name in normas.__all__:
        found = getattr(normas, name)
        made = callable(found) and name not in NEVER_CALLED and not is_error(found)
        yield f"normas.{name}{signature(found) if made else ''}"
    for owner, names in MEMBERS.items():
        yield from (member(owner, name) for name in names.split())
    for model in MODELS:
        for name, field in ready_model(model).parameter_class.model_fields.items():
            yield f"{model} --set {name}={field.default!r}"
    for name, command in typer.main.get_command(commands()).commands.items():
        for each in command.params:
            flags = "/".join([*each.opts, *each.secondary_opts])
            shape = "" if each.required else f"={each.default!r}"
            yield f"normas {name} {flags}{shape}{' ...' * each.multiple}"
    for name in library_names():
        ids = "" if name.startswith("customs/") else " ".join(["", *normas.load(name).ids])
        yield f"library {name}:{ids}"


if __name__ == "__main__":
    print("\n".join(lines()))
