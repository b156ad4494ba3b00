"""The MCP client, with the official SDK's server at an address."""

import asyncio
import contextlib

import pytest
import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from starlette.responses import Response

from tonttu.integration import ActionError
from tonttu.testing import eventually, free_port

KEY = "Bearer open-sesame"


@contextlib.asynccontextmanager
async def serving(port, sse=False):
    """Leaving it drops every connection without a word."""
    adder = MCPServer("adder", log_level="WARNING")

    @adder.tool()
    async def add(a: int, b: int | None = None) -> int:
        return a + (b or 0)

    @adder.tool()
    async def grow(context: Context) -> None:
        adder.add_tool(add, name="plus")
        await context.notify_tools_changed()

    app = adder.sse_app() if sse else adder.streamable_http_app()

    async def guarded(scope, receive, send):
        allowed = scope["type"] != "http" or (b"authorization", KEY.encode()) in scope["headers"]
        await (app if allowed else Response(status_code=401))(scope, receive, send)

    server = uvicorn.Server(uvicorn.Config(guarded, "127.0.0.1", port, log_config=None, ws="none"))
    server.capture_signals = contextlib.nullcontext
    running = asyncio.create_task(server.serve())
    await eventually(lambda: server.started)
    try:
        yield
    finally:
        server.servers[0].close()
        for connection in list(server.server_state.connections):
            connection.transport.abort()
        running.cancel()
        await server.shutdown()


def yaml(port, path, key=KEY):
    url = f"http://127.0.0.1:{port}{path}"
    return f'mcp: {{adder: {{url: "{url}", headers: {{Authorization: {key}}}}}}}'


@pytest.mark.parametrize("path", ["/mcp", "/sse"])
async def test_it_calls_follows_changes_and_comes_back_after_a_restart(start_hub, path):
    port = free_port()
    async with serving(port, path == "/sse"):
        hub = await start_hub(yaml(port, path))
        assert await hub.call("mcp.adder_add", {"a": 1, "b": 2}) == {
            "text": "3",
            "data": {"result": 3},
        }
        with pytest.raises(ActionError, match="valid integer"):
            await hub.call("mcp.adder_add", {"a": "many"})
        await hub.call("mcp.adder_grow")
        await eventually(lambda: "mcp.adder_plus" in hub.kernel.actions)
    await eventually(lambda: hub.notices)
    assert "mcp.adder_add" not in hub.kernel.actions
    async with serving(port, path == "/sse"):
        await eventually(lambda: hub.state("integration.mcp_adder") == "running")
        assert (await hub.call("mcp.adder_add", {"a": 4}))["text"] == "4"
        await hub.stop()


async def test_another_hub_is_a_server_whose_changes_are_found_by_asking(start_hub, clock):
    """It announces none."""
    other = await start_hub("mcp_server:")
    port, key = other.url.rpartition(":")[2], f"Bearer {await other.token()}"
    hub = await start_hub(yaml(port, "/api/mcp", key), clock=clock)
    calls = other.record_calls("bell.ring")
    await clock.advance(60)
    await eventually(lambda: "mcp.adder_bell_ring" in hub.kernel.actions)
    assert (await hub.call("mcp.adder_bell_ring"))["data"] == {"done": True}
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("sse", "path", "key", "told"),
    [
        (False, "/mcp", "wrong", "HTTP 401. Check the key"),
        (True, "/sse", "wrong", "HTTP 401. Check the key"),
        (False, "/elsewhere", KEY, "HTTP 404. Check the path"),
    ],
)
async def test_a_refusal_is_explained(start_hub, clock, sse, path, key, told):
    async with serving(port := free_port(), sse):
        hub = await start_hub(yaml(port, path, key), clock=clock)
        assert told in (await eventually(lambda: hub.notices))[0]


@pytest.mark.parametrize("path", ["/mcp", "/sse"])
async def test_a_server_that_is_off_is_named_without_its_key(start_hub, clock, path):
    hub = await start_hub(yaml(port := free_port(), f"{path}?key=hidden"), clock=clock)
    [notice] = await eventually(lambda: hub.notices)
    assert notice.startswith(f"Cannot reach 127.0.0.1:{port}: ")
    assert "hidden" not in notice
