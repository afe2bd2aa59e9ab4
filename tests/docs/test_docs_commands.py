"""The commands in the docs print what the docs say. In those, "..." stands for any text."""

import re
import shlex

import pytest

from tests.manual import PAGES, commands, save_files

# These take minutes or public data, and benchmarks measure what they print.
LONG = ("synthesis.md", "logs.md")
WITH_A_MODEL = ("README.md", "diaries.md", "perception.md")


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[pytest.mark.models] * (page.name in WITH_A_MODEL))
        for page in PAGES
        if list(commands(page)) and page.name not in LONG
    ],
)
def test_commands_print_what_is_shown(page, cli):
    save_files(page)
    for command, shown in commands(page):
        ran = cli(*shlex.split(command)[1:])
        assert ran.status in (0, 1), ran.err
        # A model's probabilities vary in their last digit from one processor to another.
        pattern = re.sub(r"  [01]\\\.\d\d  ", "  [01][.]..  ", re.escape(shown).replace("\\ ", " "))
        assert re.fullmatch(pattern.replace(r"\.\.\.", ".*"), ran.out, re.DOTALL), ran.out
