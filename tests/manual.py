"""The code blocks of the README and the docs."""

import re
from pathlib import Path
from typing import NamedTuple

from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
_BLOCK = re.compile(
    r"(?:`(?P<file>[\w.]+)`:\n\n)?```(?P<language>\w*)\n(?P<text>.*?)```"
    r"(?:\n\n```text\n(?P<output>.*?)```)?",
    re.DOTALL,
)


class Block(NamedTuple):
    """`file` is named just before the block, and `output` is a block of text just after it."""

    file: str | None
    language: str
    text: str
    output: str | None


def blocks(page, *languages):
    found = map(Block._make, _BLOCK.findall(page.read_text(encoding="utf-8")))
    return [block for block in found if block.language in languages]


def save_files(page):
    """Write the files that a page tells its reader to make. Its Prolog blocks make one file."""
    rules = "".join(block.text for block in blocks(page, "prolog"))
    for block in blocks(page, "prolog", "python", "csv", "json", "text"):
        if block.file:
            Path(block.file).write_text(rules if block.language == "prolog" else block.text)


def commands(page):
    """Each command of the page's console blocks, with what it prints."""
    for block in blocks(page, "console"):
        for each in re.split(r"^\$ ", block.text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, _, output = each.partition("\n")
            yield command, output
