"""Each public name says what it takes, returns and raises, and is used in an example."""

import doctest
import inspect
import re

import griffe
import pytest

import normas
from manual.public import MEMBERS, NEVER_CALLED

EXPORTED = [(None, name) for name in normas.__all__ if name != "__version__"]
PUBLIC = [*EXPORTED, *((owner, name) for owner, names in MEMBERS.items() for name in names.split())]


def sections(thing):
    found = griffe.Docstring(inspect.getdoc(thing) or "").parse("google", warnings=False)
    return {each.kind.value: each.value for each in found}


def described(thing):
    own = sections(thing)
    items = [*own.get("parameters", ()), *own.get("attributes", ())]
    return {each.name.lstrip("*") for each in items}


def examples(*things):
    parse = doctest.DocTestParser().get_examples
    return "".join(each.source for thing in things for each in parse(inspect.getdoc(thing) or ""))


@pytest.mark.parametrize(("owner", "name"), PUBLIC, ids=lambda x: getattr(x, "__name__", x))
def test_docstring(owner, name):
    thing = getattr(owner or normas, name, None)
    is_function = inspect.isfunction(thing) or inspect.ismethod(thing)
    if owner and not is_function:
        is_property = hasattr(thing, "fget") or hasattr(thing, "func")
        assert (is_property and thing.__doc__) or name in described(owner)
        return
    if name not in NEVER_CALLED and not name.endswith(("Error", "NoRuleFound")):
        taken = {each for each in inspect.signature(thing).parameters if each[0] != "_"}
        assert taken - {"self"} - described(thing) == set()
    if is_function:
        assert inspect.signature(thing).return_annotation is None or "returns" in sections(thing)
        raises = re.search(r"^\s+raise ", inspect.getsource(thing), re.MULTILINE)
        assert not raises or "raises" in sections(thing)
    if owner:  # one example may show several members together
        members = [getattr(owner, each, None) for each in MEMBERS[owner].split()]
        assert re.search(rf"\b{name}\(", examples(owner, *members))
    else:
        assert examples(thing)
        assert "examples" in sections(thing)  # or the site shows it as a quotation
