"""Serve the pages to this machine's browser, and to nothing else."""

import os
import socket
import warnings
from collections.abc import Callable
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
    from solara.server.starlette import app

    longest = MAX_PHOTO_BYTES + (1 << 20)  # a photo comes in one message
    config = uvicorn.Config(_only_from_here(app), log_level="warning", ws_max_size=longest)
    server = uvicorn.Server(config)
    on_ready(f"http://{HOST}:{listener.getsockname()[1]}/")
    # On the main thread uvicorn would take Ctrl-C, and wait for a page that is being drawn.
    try:
        ThreadPoolExecutor(1).submit(server.run, [listener]).result()
    finally:
        server.should_exit = True


def _only_from_here(app: Any) -> Any:
    """Any web page can call a local port, and the app can read files and spend an API key."""
    from starlette.datastructures import Headers
    from starlette.middleware.trustedhost import TrustedHostMiddleware
    from starlette.websockets import WebSocketClose

    async def same_origin(scope: Any, receive: Any, send: Any) -> None:
        headers = Headers(scope=scope) if scope["type"] == "websocket" else None
        foreign = headers and headers.get("origin") != f"http://{headers['host']}"
        await (WebSocketClose() if foreign else app)(scope, receive, send)

    return TrustedHostMiddleware(same_origin, [HOST, "localhost"])
