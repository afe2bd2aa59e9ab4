"""`normas app`."""

import json
import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Annotated

import typer

from normas.cli import options as opt
from normas.cli.perceiving import perceiving, with_perceiver_options


@with_perceiver_options()
def app(
    context: typer.Context,
    norms: Annotated[str, opt.Option("--norms", help="A library name or a path.")] = "everyday",
    settings: opt.Settings = None,
    port: Annotated[int, opt.Option(min=0, max=65535, help="0 takes any free one.")] = 8765,
    browser: Annotated[bool, opt.Option(help="Open the app in a browser.")] = True,
    as_json: opt.Json = False,
) -> None:
    """Watch a town live, and try rules on a story or a photo."""
    import webbrowser

    from normas.models.town.parameters import TownParameters
    from normas.views.app.server import require_app_extra, serve
    from normas.views.app.workbench import Draft, Workbench

    require_app_extra()
    values = dict(opt.split_setting(each, "--set") for each in settings or [])
    TownParameters.checked(values)
    draft = Draft.open(norms)

    def announce(url: str) -> None:
        print(json.dumps({"url": url}) if as_json else f"{url} (Ctrl-C stops it)", flush=True)
        if browser:  # a text browser would block until it is closed
            Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with (
        perceiving(context) as perceiver,
        TemporaryDirectory(prefix="normas-") as photos,
        suppress(KeyboardInterrupt),
    ):
        serve(
            Workbench(draft, perceiver, values, context.params["seed"], Path(photos)),
            port,
            announce,
        )
    # A model may be minutes from the end of its reading, and its answers so far are cached.
    os._exit(0)
