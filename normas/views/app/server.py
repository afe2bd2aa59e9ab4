"""Serve the pages to this machine's browser, and to nothing else."""

import os
import socket
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any

from normas.errors import NormasError
from normas.views.app.workbench import MAX_PHOTO_BYTES, Workbench

HOST = "127.0.0.1"
# Solara reads these as it is imported. Left to itself, it reports its use to a third party.
_SOLARA = {
    "SOLARA_APP": "normas.views.app.pages",
    "SOLARA_MODE": "production",
    "SOLARA_TELEMETRY_MIXPANEL_ENABLE": "false",
    "SOLARA_ASSETS_PROXY": "true",
    "SOLARA_CHECK_HOOKS": "off",  # it warns about code of Mesa that is not used here
    "SOLARA_THEME_SHOW_BANNER": "false",
    "SOLARA_THEME_LOADER": "plain",
    "SOLARA_THEME_TITLE": "normas",
    "SOLARA_KERNEL_CULL_TIMEOUT": "10m",
}
_ASSETS = "/_solara/cdn"
_ROUTES = {
    "/",
    "/{fullpath}",
    "/readyz",
    "/static",
    "/static/assets",
    "/jupyter/nbextensions",
    "/jupyter/api/kernels/{id}",
    "/jupyter/api/kernels/{kernel_id}/{name}",
    "/_solara/api/close/{kernel_id}",
}


def require_app_extra() -> None:
    """Say what to install if the app's libraries are missing."""
    if not (find_spec("solara") and find_spec("altair")):
        raise NormasError(
            "the app needs the app extra: run pip install '.[app]' in a clone of normas"
        )


def serve(workbench: Workbench, port: int, on_ready: Callable[[str], None]) -> None:
    """Run until interrupted. `on_ready` gets the address; a port of 0 is any free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as cause:
        reason = os.strerror(cause.errno or 0)
        raise NormasError(f"port {port} cannot be used: {reason}; choose another --port") from None
    Workbench.current = workbench
    os.environ.update(_SOLARA)
    warnings.filterwarnings(
        "ignore", "Cookies with samesite=none"
    )  # about embedding in other sites
    import uvicorn

    longest = MAX_PHOTO_BYTES + (1 << 20)  # a photo comes in one message
    config = uvicorn.Config(
        _only_from_here(_pages_and_assets()), log_level="warning", ws_max_size=longest
    )
    server = uvicorn.Server(config)
    on_ready(f"http://{HOST}:{listener.getsockname()[1]}/")
    # On the main thread uvicorn would take Ctrl-C, and wait for a page that is being drawn.
    try:
        ThreadPoolExecutor(1).submit(server.run, [listener]).result()
    finally:
        server.should_exit = True


def _pages_and_assets() -> Any:
    """Solara's server, less what the pages do not need.

    Its own route for assets deletes and downloads files as it is asked for them.
    """
    from solara.server import settings
    from solara.server.starlette import app
    from starlette.routing import Mount
    from starlette.staticfiles import StaticFiles

    installed = Mount(_ASSETS, StaticFiles(directory=settings.assets.proxy_cache_dir))
    app.router.routes[:] = [installed, *(each for each in app.routes if each.path in _ROUTES)]
    return app


def _only_from_here(app: Any) -> Any:
    """Any web page can call a local port, and the app can read files and spend an API key."""
    from starlette.datastructures import Headers
    from starlette.middleware.trustedhost import TrustedHostMiddleware
    from starlette.responses import PlainTextResponse
    from starlette.websockets import WebSocketClose

    async def same_origin(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] == "lifespan" or _is_own(scope["type"], Headers(scope=scope)):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse("Another site may not use this app.", 403)(scope, receive, send)

    return TrustedHostMiddleware(same_origin, [HOST, "localhost"])


def _is_own(kind: str, headers: Mapping[str, str]) -> bool:
    """Another site may link to the app, but may not frame it, load from it or send to it."""
    own = f"http://{headers['host']}"
    if kind == "websocket":
        return headers.get("origin") == own
    is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    is_a_link = headers.get("sec-fetch-dest") == "document"
    return headers.get("origin", own) == own and (is_a_link or not is_foreign)
