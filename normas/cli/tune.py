"""`normas tune`."""

from pathlib import Path
from typing import Annotated

import typer

from normas.cli import options as opt
from normas.cli.perceiving import perceiver_settings, with_perceiver_options


@with_perceiver_options(
    "model", "yes", "no", "calibration", "shortlist", "record", "escalate", "doubt"
)
def tune(
    context: typer.Context,
    rule_set: opt.NormsArgument,
    scenes: Annotated[Path, opt.Option(help="Stories or pictures, as JSON Lines or CSV.")],
    out: Annotated[Path, opt.Option(help="A new folder, for --model local:FOLDER.")],
    model: Annotated[str, opt.Option(help="What to start from: local or local:NAME.")] = "local",
    teacher: Annotated[
        str, opt.Option(metavar="MODEL", help="Whose answers to learn. Default: the true facts.")
    ] = "oracle",
    held_out: Annotated[float, opt.Option(help="The share of scenes to test on.")] = 0.2,
    claims: Annotated[int, opt.Option(help="The most claims to draw from a story.")] = 7,
    layers: Annotated[int, opt.Option(help="For stories: the top layers to train.")] = 3,
    rounds: Annotated[int, opt.Option(help="For stories: passes over the claims.")] = 2,
    as_json: opt.Json = False,
) -> None:
    """Adapt the local text or vision model to a rule file's sentences."""
    from normas.experiments.tuning.tune import tune as tune_model

    tuning = tune_model(
        rule_set,
        scenes,
        out,
        teacher=teacher,
        held_out=held_out,
        claims=claims,
        layers=layers,
        rounds=rounds,
        say=opt.say,
        **perceiver_settings(context),  # with the model and the seed
    )
    if not as_json:
        print(tuning)
        return
    opt.say(tuning)
    opt.print_json(tuning.model_dump(exclude={"format", "version"}) | {"worse": tuning.is_worse})
