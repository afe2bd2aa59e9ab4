"""The table of a ready model's parameters, from their fields and their class's docstring."""

import inspect
import re
from typing import Any, Literal, get_args, get_origin

import griffe

from normas.models.catalogue import ready_model

_TABLE = re.compile(r"(<!-- parameters of (\w+): python -m manual -->\n).*?(<!-- end -->)", re.S)


def with_tables(page: str) -> str:
    """A page, with the table between each pair of marks written afresh."""
    return _TABLE.sub(lambda found: f"{found[1]}\n{table_of(found[2])}\n{found[3]}", page)


def table_of(model: str) -> str:
    """In Markdown, in the docstring's order."""
    parameters = ready_model(model).parameter_class
    sections = griffe.Docstring(inspect.getdoc(parameters) or "").parse("google")
    (described,) = (s.value for s in sections if s.kind is griffe.DocstringSectionKind.attributes)
    if odd := parameters.model_fields.keys() ^ {each.name for each in described}:
        raise ValueError(f"the fields and the docstring of {parameters.__name__} differ in {odd}")
    rows = ["| Parameter | Default | Meaning |\n|---|---|---|\n"]
    for each in described:
        field, meaning = parameters.model_fields[each.name], " ".join(each.description.split())
        default = _written(field.default)
        if get_origin(field.annotation) is Literal:
            others = [value for value in get_args(field.annotation) if value != field.default]
            default += f" (or {', '.join(map(_written, others))})"
        rows.append(f"| `{each.name}` | {default} | {meaning} |\n")
    return "".join(rows)


def _written(value: Any) -> str:
    if isinstance(value, str):
        return f"`{value}`"
    return str(value).lower() if value is None or isinstance(value, bool) else f"{value:,g}"
