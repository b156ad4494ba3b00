"""The MCP server, as the official client sees it."""

import asyncio
import contextlib
import json

import httpx2
import pytest
from jsonschema import Draft202012Validator
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from support.things import Plug
from tonttu.integration import Action, Response, Risk
from tonttu.testing import eventually

SERVER = "mcp_server:\n"
FRONT_DOOR = {"entity_id": ["lock.front"]}


@contextlib.asynccontextmanager
async def connect(hub, person=None, mode="auto"):
    headers = {"Authorization": f"Bearer {await hub.token(person)}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60) as http,
        Client(streamable_http_client(f"{hub.url}/api/mcp", http_client=http), mode=mode) as client,
    ):
        yield client


async def tools(client):
    return {tool.name: tool for tool in (await client.list_tools()).tools}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_official_client_lists_finds_and_calls(family, mode):
    hub = await family(SERVER)
    async with connect(hub, mode=mode) as client:
        listed = await tools(client)
        for tool in listed.values():
            Draft202012Validator.check_schema(tool.input_schema)
        assert "brightness_pct" in listed["light__turn_on"].input_schema["properties"]
        assert listed["lock__unlock"].annotations.destructive_hint
        assert listed["search_home"].annotations.read_only_hint
        assert "siren__turn_on" not in listed, "the flat has no siren"

        found = await client.call_tool("search_home", {"query": "kitchen light"})
        assert found.structured_content["found"][0].startswith('light.kitchen "Kitchen Light" is')
        done = await client.call_tool("light__turn_on", {"entity_id": ["light.kitchen"]})
        assert json.loads(done.content[0].text) == {"done": ["light.kitchen"]}
        assert hub.state("light.kitchen") == "on"
        items = await client.call_tool("todo__get_items", {"entity_id": "todo.shopping"})
        assert "eggs" in items.content[0].text

        wrong = await client.call_tool("light__turn_on", {"entity_id": "light.kitchen", "hue": 1})
        assert wrong.is_error
        assert "Unknown key 'hue'" in wrong.content[0].text
        with pytest.raises(MCPError, match="Did you mean 'light__turn_on'"):
            await client.call_tool("light_turn_on")


async def test_each_token_has_its_persons_rights(family):
    script = "script: {open: {sequence: {action: lock.unlock, entity_id: lock.front}}}\n"
    hub = await family(SERVER + script)
    calls = hub.record_calls("bell.ring")
    async with connect(hub, "gus") as guest:
        assert not {"search_home", "light__turn_on", "script__open"} & {*await tools(guest)}
        for name in ("search_home", "light__turn_on"):
            with pytest.raises(MCPError, match="no tool"):
                await guest.call_tool(name, {"entity_id": "light.kitchen"})
    async with connect(hub, "ben") as child:
        assert "homeassistant__restart" not in await tools(child)
        assert not (await child.call_tool("bell__ring")).is_error
        assert (calls[0].caller.person, calls[0].caller.channel) == ("ben", "mcp")
        for name, data in [
            ("lock__unlock", FRONT_DOOR),
            ("cover__open_cover", {"entity_id": "cover.garage"}),
            ("script__open", {}),
        ]:
            assert "approv" in (await child.call_tool(name, data)).content[0].text
    assert (hub.state("lock.front"), hub.state("cover.garage")) == ("locked", "closed")
    async with connect(hub, "eva") as adult:
        await adult.call_tool("lock__unlock", FRONT_DOOR)
    assert hub.state("lock.front") == "unlocked"


async def test_the_owner_can_distrust_clients(family):
    hub = await family("mcp_server: {confirm_dangerous: true}\n")
    async with connect(hub) as client:
        assert (await client.call_tool("lock__unlock", FRONT_DOOR)).is_error
        assert not (await client.call_tool("lock__lock", {"entity_id": "lock.back"})).is_error
    assert hub.state("lock.front") == "locked"


async def test_a_client_is_a_model_whose_word_confirms_nothing(family, model):
    hub, ran = await family(SERVER + model.yaml), []
    hub.scope.add_action(Action("a.grave", ran.append, confirm=True))
    hub.scope.add_action(Action("a.consent", ran.append, in_person=True))
    model.call("a__grave")
    async with connect(hub) as client:
        assert "a__consent" not in await tools(client)
        assert (await client.call_tool("a__grave")).is_error
        for text in ("do the grave thing", "yes"):
            await client.call_tool("conversation__process", {"text": text, "conversation_id": "c"})
    assert model.requests
    assert ran == []


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_reload_leaves_no_client_waiting(start_hub, mode):
    hub, begun, free = await start_hub(SERVER), asyncio.Event(), asyncio.Event()

    async def wait(_):
        begun.set()
        await free.wait()

    hub.scope.add_action(Action("a.wait", wait, risk=Risk.READ))
    async with connect(hub, mode=mode) as client:
        call = asyncio.create_task(client.call_tool("a__wait"))
        await begun.wait()
        await hub.reload("mcp_server: {confirm_dangerous: true}")
        free.set()
        await eventually(call.done)
        call.exception()  # an answer or an error will do
        assert not (await client.call_tool("a__wait")).is_error


async def test_hidden_entities_and_secrets_stay_out_of_reach(family):
    hub = await family(SERVER)
    hub.scope.add_entity(Plug("Oven", unique_id="oven"))
    await (await hub.connect()).request(
        "config/entity_registry/update",
        entity_id="switch.oven",
        hidden_by="user",
        area_id="kitchen",
    )
    hub.kernel.spans.keep_secret("hunter2")
    telling = Action("a.tell", lambda _: ["hunter2"], risk=Risk.READ, response=Response.ONLY)
    hub.scope.add_action(telling)
    async with connect(hub) as client:
        everything = (await client.call_tool("search_home", {"query": ""})).content[0].text
        assert "switch.coffee" in everything
        assert "switch.oven" not in everything
        assert (await client.call_tool("switch__turn_on", {"entity_id": "switch.oven"})).is_error
        await client.call_tool("switch__turn_on", {"area_id": "kitchen"})
        assert (await client.call_tool("a__tell")).structured_content["result"] == ["**redacted**"]
    assert (hub.state("switch.coffee"), hub.state("switch.oven")) == ("on", "off")


async def test_requests_that_are_refused(start_hub):
    hub = await start_hub(SERVER)
    http, stranger = await hub.http(), await hub.http(signed_in=False)
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    assert await (await http.post("/api/mcp", json=ping)).json() == {
        "jsonrpc": "2.0",
        "id": 1,
        "result": {},
    }
    assert (await stranger.post("/api/mcp", json=ping)).status == 401
    elsewhere = {"Origin": "http://example.org"}
    assert (await http.post("/api/mcp", json=ping, headers=elsewhere)).status == 403
    assert (await http.get("/api/mcp")).status == 405
    broken = await http.post("/api/mcp", data="{", headers={"Content-Type": "application/json"})
    assert (broken.status, (await broken.json())["error"]["code"]) == (400, -32700)
    await hub.reload("")
    assert (await http.post("/api/mcp", json=ping)).status == 404
