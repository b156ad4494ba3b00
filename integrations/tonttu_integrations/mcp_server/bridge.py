"""Serves one request from an ASGI application, which is what the SDK's server is."""

import asyncio
from typing import Any

from aiohttp import web
from starlette.types import ASGIApp, Message


async def serve(app: ASGIApp, request: web.Request, state: dict[str, Any]) -> web.Response:
    """The answer is sent whole, so that what the request stored is on disk before it."""
    messages: asyncio.Queue[Message] = asyncio.Queue(1)
    messages.put_nowait({"type": "http.request", "body": await request.read()})
    response, body = web.Response(), bytearray()

    async def send(message: Message) -> None:
        if message["type"] == "http.response.start":
            response.set_status(message["status"])
            for name, value in message["headers"]:
                response.headers[name.decode()] = value.decode()
        body.extend(message.get("body", b""))

    connection = {
        "type": "http",
        "method": request.method,
        "path": request.path,
        "query_string": b"",
        "headers": [(name.lower(), value) for name, value in request.raw_headers],
        "state": state,
    }
    await app(connection, messages.get, send)
    response.body = bytes(body)
    return response
