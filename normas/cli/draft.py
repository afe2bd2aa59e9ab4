"""`normas draft`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from normas.cli import options as opt
from normas.cli.perceiving import perceiver_settings, with_perceiver_options
from normas.storage.files import check_new, write_new


@with_perceiver_options(
    "yes", "no", "calibration", "shortlist", "record", "seed", "escalate", "doubt", "ask"
)
def draft(
    context: typer.Context,
    prose: Annotated[str, typer.Argument(help="Rules in English, or a text file that has them.")],
    out: Annotated[Path | None, opt.Option(help="A new rule file. Default: print it.")] = None,
    extends: Annotated[
        str | None, opt.Option(help="A rule set whose words the draft uses, and which it adds to.")
    ] = None,
    as_json: opt.Json = False,
) -> None:
    """Draft a rule file from prose, and say what was understood."""
    from normas.drafting.drafter import draft as draft_rules

    if out:
        check_new(out)
    # One word is no rule, so it is the name of a file, perhaps misspelled.
    is_file = os.path.isfile(prose) or len(prose.split()) == 1
    source = Path(prose) if is_file else prose
    drafted = draft_rules(source, extends=extends, **perceiver_settings(context))
    if out:
        write_new(out, drafted.text)
    if as_json:
        notes = {
            name: [note._asdict() for note in getattr(drafted, name)]
            for name in ("understood", "left_out", "warnings")
        }
        rest = {"step": drafted.step, "notice": drafted.notice, "rule_file": drafted.text}
        opt.print_json({"norms": drafted.norms.ids, **notes, **rest})
    elif out:
        print(drafted.explain())
    else:
        print(drafted.text, end="")
        opt.say(drafted.explain())
    if drafted.usage.questions:
        opt.say(drafted.usage)
