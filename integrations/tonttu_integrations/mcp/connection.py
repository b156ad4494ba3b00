"""One connection, for as long as it lasts. When it ends, the supervisor makes another."""

import asyncio
import contextlib
import logging
from typing import Any
from urllib.parse import urlsplit

import httpx2
from mcp import Client, MCPError, types
from mcp.client.subscriptions import ListenNotSupportedError, SubscriptionLost
from mcp.shared.exceptions import ConnectionClosedError
from pydantic import ValidationError

from tonttu import __version__
from tonttu.integration import ActionError, NotReady, Scope, TonttuError

from .program import Program
from .remote import Remote
from .settings import Settings
from .tools import MAX_TOOLS, Offers

CHECK_SECONDS = 60.0
"""How often a server at an address is asked for its tools, which also shows that it is there."""
PAUSE_SECONDS = 0.25
"""Between two listings, however often a server says that its tools have changed."""
RESUBSCRIBE_SECONDS = 1.0
MAX_PAGES = 100

_FAULTS = (TonttuError, MCPError, httpx2.HTTPError, ValidationError, OSError, RuntimeError)


class Connection:
    def __init__(self, scope: Scope, settings: Settings) -> None:
        self._scope = scope
        self._settings = settings
        self._server = Program(scope, settings) if settings.command else Remote(settings)
        self._offers = Offers(scope, settings, self._call)
        self._stale = asyncio.Event()
        self.ready = asyncio.Event()
        self._client = Client(
            self._server.transport(),
            client_info=types.Implementation(name="Tonttu", version=__version__),
            message_handler=self._hear,
            cache=None,
            validate_tool_results=False,  # it would run the server's patterns on our loop
        )
        # The SDK logs a traceback for each lost connection. A notice tells of it instead.
        logging.getLogger("mcp.client").setLevel(logging.CRITICAL)

    async def run(self) -> None:
        try:
            async with self._client, asyncio.TaskGroup() as tasks:
                await self._list()
                self.ready.set()
                tasks.create_task(self._subscribe())
                await self._keep_current()
        except Exception as error:
            if not self._scope.closed:
                raise self._explain(_first(error)) from None

    async def _keep_current(self) -> None:
        """A program's end is noticed at once, so it is left in peace."""
        patience = CHECK_SECONDS if self._settings.url else None
        while True:
            with contextlib.suppress(TimeoutError):
                async with self._scope.clock.timeout(patience):
                    await self._stale.wait()
            self._stale.clear()
            await self._list()
            await self._scope.clock.sleep(PAUSE_SECONDS)

    async def _hear(self, message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            self._stale.set()

    async def _subscribe(self) -> None:
        """Since the protocol of July 2026, a server tells of changes only when asked to."""
        tools = self._client.server_capabilities.tools
        with contextlib.suppress(ListenNotSupportedError, MCPError):
            while tools and tools.list_changed:
                with contextlib.suppress(SubscriptionLost, ConnectionClosedError):
                    async with self._client.listen(tools_list_changed=True) as changes:
                        self._stale.set()  # for what changed before this
                        async for _ in changes:
                            self._stale.set()
                await self._scope.clock.sleep(RESUBSCRIBE_SECONDS)

    async def _list(self) -> None:
        if self._client.server_capabilities.tools is None:
            raise NotReady("The server offers no tools.")
        tools: list[types.Tool] = []
        cursor = None
        async with self._scope.clock.timeout(self._settings.timeout.total_seconds()):
            for _ in range(MAX_PAGES):
                page = await self._client.list_tools(cursor=cursor)
                tools += filter(self._offers.wants, page.tools)
                if not (cursor := page.next_cursor) or len(tools) > MAX_TOOLS:
                    return self._offers.update(tools)
        raise NotReady(f"The server's list of tools has not ended after {MAX_PAGES} pages.")

    async def _call(self, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        try:
            return await self._client.call_tool(name, arguments)
        except asyncio.CancelledError:
            self._stale.set()  # if the server hangs, the listing fails too, and it is restarted
            raise
        except ConnectionClosedError:
            self._stale.set()
            raise ActionError(
                f"The MCP server '{self._scope.id}' went away before it answered."
            ) from None
        except _FAULTS as error:
            self._stale.set()
            raise ActionError(f"{name} failed. {self._explain(error)}") from None

    def _explain(self, error: BaseException) -> BaseException:
        if isinstance(error, TonttuError) or not isinstance(error, _FAULTS):
            return error
        if isinstance(error, TimeoutError):
            return NotReady("The server has stopped answering.")
        if isinstance(error, httpx2.TransportError):
            place = urlsplit(self._settings.url).netloc.rpartition("@")[2]
            return NotReady(f"Cannot reach {place}: {str(error) or type(error).__name__}.")
        if isinstance(error, ValidationError):
            return NotReady(f"The server's answer is not a valid {error.title}.")
        if isinstance(self._server, Remote) and (refusal := self._server.refusal()):
            return refusal
        return NotReady(f"{str(error)[:500].rstrip('.')}.")


def _first(error: BaseException) -> BaseException:
    """Task groups wrap what went wrong. Our own account is best, and a mere closing is worst."""
    if not isinstance(error, BaseExceptionGroup):
        return error
    causes = [_first(one) for one in error.exceptions]
    return max(causes, key=lambda e: (isinstance(e, TonttuError), type(e) is not ConnectionError))
