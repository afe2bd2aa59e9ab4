"""`normas app`."""

import json
import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Annotated, Any

import typer

from normas.cli import options as opt
from normas.cli.making import (
    model_arguments,
    takes_a_perceiver,
    was_given,
)
from normas.cli.perceiving import perceiver_settings, perceiving, with_perceiver_options
from normas.models.catalogue import MODELS, model_class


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
    from normas.experiments.runs.making import arguments_of
    from normas.language_models.usage import NoAnswers
    from normas.views.app.maker import Maker
    from normas.views.app.server import require_app_extra, serve
    from normas.views.app.workbench import Draft, Workbench

    require_app_extra()
    kind: Any = model_class(simulation)
    takes, values = arguments_of(kind), opt.by_name(settings or [], "--set")
    model_arguments(kind, values, norms if was_given(context, "norms") else None)
    own_rules = takes["norms"].default if "norms" in takes else None
    has_rules = was_given(context, "norms") or isinstance(own_rules, str)
    draft = Draft.open(str(own_rules) if has_rules and not was_given(context, "norms") else norms)
    # The playground has a use for --model, even if this model has none.
    perceives = "perceiver" in takes and takes_a_perceiver(kind, context)

    def announce(url: str) -> None:
        print(json.dumps({"url": url}) if as_json else f"{url} (Ctrl-C stops it)", flush=True)
        if browser:  # a text browser would block until it is closed
            Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with (
        suppress(NoAnswers),  # the pages have said so
        perceiving(context) as perceiver,
        TemporaryDirectory(prefix="normas-") as photos,
    ):
        model = (context.params["model"], perceiver) if perceives else None
        maker = Maker(kind, values, context.params["seed"], partial(model_arguments, kind), model)
        drafter = partial(Drafter, perceiver=perceiver, **perceiver_settings(context))
        workbench = Workbench(draft, has_rules, perceiver, Path(photos), drafter, maker)
        with suppress(KeyboardInterrupt):
            serve(workbench, port, announce)
        for path in workbench.save_edits():
            opt.say(f"Your edits are kept in {path}")
    # A model may be minutes from the end of its reading, and its answers so far are cached.
    os._exit(0)
