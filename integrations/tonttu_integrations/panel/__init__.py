"""Serves the panel's files, which are built from `web/` when the package is."""

from functools import partial
from pathlib import Path

from aiohttp import web

from tonttu.integration import BadSetting, Caller, Role, Scope
from tonttu.ports.web import Route

_BUILT = Path(__file__).parent / "static"
_HEADERS = {
    "Cache-Control": "private, no-cache",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'self'",
}


async def setup(scope: Scope, _: object) -> None:
    if not _BUILT.is_dir():
        raise BadSetting("The panel has not been built.", "Start Tonttu with scripts/run.")
    for file in _BUILT.glob("*"):
        path = "/" if file.name == "index.html" else f"/panel/{file.name}"
        scope.provide(Route, Route("GET", path, partial(_send, file), Role.GUEST))


async def _send(file: Path, _request: web.Request, _caller: Caller) -> web.FileResponse:
    return web.FileResponse(file, headers=_HEADERS)
