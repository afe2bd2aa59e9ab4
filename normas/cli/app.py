"""`normas app`."""

import inspect
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TYPE_CHECKING, Annotated, Any

import typer

from normas.cli import options as opt
from normas.cli.making import (
    default_settings,
    located_errors,
    model_arguments,
    takes_a_perceiver,
    was_given,
)
from normas.cli.perceiving import perceiver_settings, perceiving, with_perceiver_options
from normas.models.catalogue import MODELS, model_class

if TYPE_CHECKING:
    from normas.views.app.workbench import ModelMaker


@with_perceiver_options()
def app(
    context: typer.Context,
    simulation: Annotated[
        str, typer.Argument(metavar="MODEL", help=f"{', '.join(MODELS)}, or FILE.py:CLASS.")
    ] = "town",
    norms: Annotated[str, opt.Option("--norms", help="A library name or a path.")] = "everyday",
    settings: opt.Settings = None,
    port: Annotated[int, opt.Option(min=0, max=65535, help="0 takes any free one.")] = 8765,
    browser: Annotated[bool, opt.Option(help="Open the app in a browser.")] = True,
    as_json: opt.Json = False,
) -> None:
    """Watch a model live, and try rules on a story or a photo."""
    import webbrowser

    from normas.drafting.drafter import Drafter
    from normas.language_models.usage import NoAnswers
    from normas.models.town.parameters import TownParameters
    from normas.views.app.server import require_app_extra, serve
    from normas.views.app.workbench import Draft, Workbench

    require_app_extra()
    values = dict(opt.split_setting(each, "--set") for each in settings or [])
    maker = None if simulation == "town" else _maker(context, simulation, values)
    if maker is None:
        TownParameters.checked(values)
    draft = Draft.open(norms)

    def announce(url: str) -> None:
        print(json.dumps({"url": url}) if as_json else f"{url} (Ctrl-C stops it)", flush=True)
        if browser:  # a text browser would block until it is closed
            Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with (
        suppress(NoAnswers),  # the pages have said so
        perceiving(context) as perceiver,
        TemporaryDirectory(prefix="normas-") as photos,
    ):
        model, seed = context.params["model"], context.params["seed"]
        drafter = partial(Drafter, perceiver=perceiver, **perceiver_settings(context))
        workbench = Workbench(draft, perceiver, model, values, seed, Path(photos), drafter, maker)
        with suppress(KeyboardInterrupt):
            serve(workbench, port, announce)
        for path in workbench.save_edits():
            opt.say(f"Your edits are kept in {path}")
    # A model may be minutes from the end of its reading, and its answers so far are cached.
    os._exit(0)


def _maker(context: typer.Context, simulation: str, values: Mapping[str, str]) -> "ModelMaker":
    from normas.views.app.workbench import ModelMaker, Workbench

    kind: Any = model_class(simulation)
    name = simulation.rpartition(":")[2]
    norms = context.params["norms"] if was_given(context, "norms") else None
    # The playground has a use for --model, even if this model has none.
    reads_scenes = "perceiver" in inspect.signature(kind.__init__).parameters
    perceives = reads_scenes and takes_a_perceiver(kind, name, context)
    defaults = default_settings(kind)

    def arguments(typed: Mapping[str, str], seed: int) -> dict[str, Any]:
        changed = [f"{key}={text}" for key, text in typed.items() if text != defaults.get(key)]
        return model_arguments(kind, name, changed, norms, seed)

    def make(typed: Mapping[str, str], seed: int) -> Any:
        perceiver = {"perceiver": Workbench.current.perceiver} if perceives else {}
        with located_errors(kind):
            return kind(**arguments(typed, seed), **perceiver)

    arguments(values, 0)  # refuses a bad setting before the app starts
    return ModelMaker(name, {**defaults, **values}, make)
