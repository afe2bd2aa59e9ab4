"""`normas tabulate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from normas.cli import options as opt
from normas.cli.perceiving import perceiver_settings, with_perceiver_options
from normas.storage.files import check_new


@with_perceiver_options(
    "yes",
    "no",
    "calibration",
    "shortlist",
    "record",
    "seed",
    "escalate",
    "doubt",
    "ask",
    models="local, local:NAME or openai:MODEL.",
)
def tabulate(
    context: typer.Context,
    out: Annotated[Path, opt.Option(help="A new file for the policy.")],
    words: Annotated[str, opt.Option(help="Two words, with a comma between.")] = "Q,M",
    memory: Annotated[int, opt.Option(help="How many rounds an agent remembers.")] = 5,
    wording: Annotated[
        str, opt.Option(help="Where the prompt lists the words: options_last or options_first.")
    ] = "options_last",
    as_json: opt.Json = False,
) -> None:
    """Tabulate what a chat model says in the naming game, for the model model_population."""
    from normas.models.policy import Policy

    check_new(out)
    pair = [word.strip() for word in words.split(",")]
    settings: dict[str, Any] = perceiver_settings(context) | {"wording": wording}
    policy = Policy.tabulate(words=pair, memory=memory, **settings)
    policy.save(out)
    names = ("individual_bias", "order_bias", "on_topic")
    figures = {name: round(getattr(policy, name), 4) for name in names}
    if as_json:
        opt.print_json({"states": len(policy.chances), **figures})
    else:
        print("\n".join(f"{name.replace('_', ' '):<18}{value}" for name, value in figures.items()))
    opt.say(f"{len(policy.chances):,} states: {out}")
