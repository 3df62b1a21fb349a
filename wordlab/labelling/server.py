"""Serves the labelling page to a browser on this machine, and to nothing else."""

import socket
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import uvicorn
from pydantic import ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from wordlab.labelling.desk import Desk, View
from wordlab.runtime.errors import WordlabError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765  # the same each time, so that an open tab finds a restarted server
_PAGE = Path(__file__).parent / "page"
_FILES = {
    "/": ("page.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

Endpoint = Callable[[Request], Awaitable[Response]]


def listen(port: int | None) -> socket.socket:
    """Without a port, take the usual one, or any if that is in use."""
    try:
        listener = socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise WordlabError(f"Port {port} cannot be used ({error.strerror}). Give another with --port.") from None
    # Without this, each reply's body would wait 40 ms for the browser to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(desk: Desk, listener: socket.socket) -> None:
    """Answer requests until the process is interrupted."""
    config = uvicorn.Config(application(desk), log_level="warning", lifespan="off", ws="none", proxy_headers=False)
    uvicorn.Server(config).run([listener])


def application(desk: Desk) -> Starlette:
    files = [Route(path, _file(name, media_type)) for path, (name, media_type) in _FILES.items()]
    methods: list[Callable[..., View]] = [desk.show, desk.answer, desk.undo, desk.add_class, desk.progress]
    calls = [Route(f"/api/{method.__name__}", _call(method), methods=["POST"]) for method in methods]
    # Checking the host stops a web site whose name has been pointed at this machine (DNS rebinding).
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"], www_redirect=False)
    return Starlette(routes=[*files, *calls], middleware=[hosts, Middleware(SameOriginOnly)])


class SameOriginOnly:
    """Refuses what another site's page sends. Browsers name that site in the Origin header of every POST."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        own = f"http://{headers['host']}"
        refusal = PlainTextResponse("Only wordlab's own page may call this server.", 403)
        await (self.app if headers.get("origin", own) == own else refusal)(scope, receive, send)


def _file(name: str, media_type: str) -> Endpoint:
    async def endpoint(_: Request) -> Response:
        return FileResponse(_PAGE / name, media_type=media_type, headers=_HEADERS)

    return endpoint


def _call(method: Callable[..., View]) -> Endpoint:
    """The request's JSON object holds the method's arguments."""
    checked = validate_call(method)

    async def endpoint(request: Request) -> Response:
        try:
            arguments: Any = await request.json()
        except ValueError:
            arguments = None
        if not isinstance(arguments, dict):
            return _error("The request is not a JSON object.", 400)
        try:
            return JSONResponse(await run_in_threadpool(lambda: checked(**arguments)), headers=_HEADERS)
        except ValidationError:
            return _error("The request is not one that this page sends. Reload the page.", 400)
        except WordlabError as error:
            return _error(str(error), 400)
        except OSError as error:
            return _error(f"{error}. Check the folder's permissions and the free disk space, then try again.", 500)

    return endpoint


def _error(message: str, status: int) -> Response:
    return JSONResponse({"error": message}, status, headers=_HEADERS)
