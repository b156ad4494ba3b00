"""A server at an address, over Streamable HTTP or the older SSE."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any

import anyio
import httpx2
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from tonttu.integration import NotReady

from .program import MAX_MESSAGE_BYTES, Incoming
from .settings import Settings

CONNECT_SECONDS = 10.0


class Remote:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.status = 200
        """Of the last request's answer. The SDK's errors leave it out."""

    @contextlib.asynccontextmanager
    async def transport(self) -> AsyncIterator[tuple[Any, Any]]:
        """Ends with `ConnectionError` when the server closes the connection."""
        deliver, incoming = anyio.create_memory_object_stream[Incoming]()

        async def relay(messages: AsyncIterator[Incoming]) -> None:
            with contextlib.suppress(anyio.BrokenResourceError):  # the session has ended
                async for message in messages:
                    await deliver.send(message)
                raise ConnectionError("The connection was closed")

        async with (
            self._streams() as (read, write),
            deliver,
            incoming,
            anyio.create_task_group() as tasks,
        ):
            tasks.start_soon(relay, read)
            yield incoming, write
            tasks.cancel_scope.cancel()

    @contextlib.asynccontextmanager
    async def _streams(self) -> AsyncIterator[tuple[Any, Any]]:
        url, limit = self._settings.url, MAX_MESSAGE_BYTES
        async with contextlib.AsyncExitStack() as stack:
            if self._settings.uses_sse:
                opened = sse_client(url, httpx_client_factory=self._http, max_sse_event_size=limit)
            else:
                http = await stack.enter_async_context(self._http())
                opened = streamable_http_client(url, http_client=http, max_sse_event_size=limit)
            yield await stack.enter_async_context(opened)

    def _http(self, *_: object, **__: object) -> httpx2.AsyncClient:
        """A stream may be silent for any time. Each request has a deadline of its own."""
        return httpx2.AsyncClient(
            headers=dict(self._settings.headers),
            timeout=httpx2.Timeout(CONNECT_SECONDS, read=None),
            event_hooks={"request": [self._bound_farewell], "response": [self._note]},
        )

    @staticmethod
    async def _bound_farewell(request: httpx2.Request) -> None:
        """A server that hangs must not hold up a reload."""
        if request.method == "DELETE":
            request.extensions["timeout"] = httpx2.Timeout(1.0).as_dict()

    async def _note(self, response: httpx2.Response) -> None:
        if response.request.method == ("GET" if self._settings.uses_sse else "POST"):
            self.status = response.status_code

    def refusal(self) -> NotReady | None:
        """None also for a 400, which comes with an explanation of its own."""
        if self.status < 300 or self.status == 400:
            return None
        cure = {
            401: "Check the key under 'headers'.",
            403: "Check the key under 'headers'.",
            404: "Check the path in 'url', and whether it needs 'type: sse'.",
            405: "Check the path in 'url', and whether it needs 'type: sse'.",
        }.get(self.status, "")
        return NotReady(f"The server answered with HTTP {self.status}.", cure)
