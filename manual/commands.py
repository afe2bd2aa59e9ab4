"""The reference of the command line, from the commands themselves."""

import re
from inspect import cleandoc
from typing import Any

import typer

from normas.cli import commands

_INTRODUCTION = """---
search: {boost: 3}
---
# Commands

Each command has `--help`, and `normas --version` gives the release. With `--json`, standard output
is JSON Lines and nothing else. NORMS is a file, or a name in [the library](library.md).

| Exit status | Means |
|---|---|
| 0 | Done. A violation is a result, and no error |
| 1 | A failed example or replication, a finding, conflicts that remain, or a rerun that differs |
| 2 | Bad input, a full disk, or a language model that gave no answer |
| 3 | A search was cut short, and found nothing |
| 130 | Ctrl-C |
"""


def commands_page() -> str:
    """Each command with its arguments and flags, as Markdown."""
    program: Any = typer.main.get_command(commands())
    return "\n".join([_INTRODUCTION, *(_section(*each) for each in program.commands.items())])


def _section(name: str, command: Any) -> str:
    context = command.context_class(command, info_name=name)
    usage = " ".join(command.collect_usage_pieces(context)).replace("{", "").replace("}", "")
    lines = [f"## normas {name}", "", cleandoc(command.help), ""]
    lines += ["```sh", f"normas {name} {usage}", "```", "", "| Give | For |", "|---|---|"]
    for written, text in filter(None, (each.get_help_record(context) for each in command.params)):
        text = text.replace("<", "&lt;").replace("[", "(").replace("]", ")").replace("|", "&#124;")
        written = re.sub(r" <(str|int|float)( range)?>", "", written).replace("|", ", ")
        lines.append(f"| `{written}` | {text} |")
    return "\n".join([*lines, ""])
