"""hass-client, which Music Assistant uses."""

import pytest
from hass_client import HomeAssistantClient, models
from hass_client.exceptions import AuthenticationFailed, FailedCommand

from support.things import Plug
from tonttu.integration import DeviceInfo
from tonttu.testing import eventually


@pytest.fixture
async def hub(start_hub):
    hub = await start_hub()
    device = DeviceInfo((("test", "1"),), name="Kettle", suggested_area="厨房")
    hub.scope.add_entity(Plug(unique_id="1", suggested_id="kettle", device=device))
    hub.scope.add_entity(Plug("Other"))
    return hub


def client_of(hub, token):
    return HomeAssistantClient(f"{hub.url.replace('http', 'ws')}/api/websocket", token)


@pytest.fixture
async def client(hub):
    async with client_of(hub, await hub.token()) as client:
        yield client


async def test_each_answer_has_the_keys_that_its_types_promise(client):
    [area], [device] = await client.get_area_registry(), await client.get_device_registry()
    entity = await client.get_entity_registry_entry("switch.kettle")
    config = await client.get_config()
    for kind, answer in (
        (models.Area, area),
        (models.Device, device),
        (models.Entity, entity),
        (models.State, (await client.get_states())[0]),
        (models.Config, config),
        (models.UnitSystemDetails, config["unit_system"]),
    ):
        assert kind.__required_keys__ - answer.keys() == set(), kind
    assert (entity["device_id"], device["area_id"]) == (device["id"], area["area_id"])
    assert (area["name"], client.version) == ("厨房", config["version"])
    assert entity in await client.get_entity_registry()
    assert "turn_on" in (await client.get_services())["switch"]


async def test_it_calls_and_hears_only_what_it_asked_for(hub, client):
    changes, events = [], []
    stop = await client.subscribe_entities(changes.append, ["switch.kettle"])
    await client.subscribe_events(events.append)
    await client.call_service("switch", "turn_on", {"entity_id": "switch.other"})
    result = await client.call_service("switch", "turn_on", target={"entity_id": "switch.kettle"})
    await eventually(lambda: len(changes) == 2)
    assert list(changes[0]["a"]) == ["switch.kettle"]
    assert changes[1]["c"]["switch.kettle"]["+"]["s"] == "on"
    heard = [one for one in events if one["context"] == result["context"]]
    assert [one["event_type"] for one in heard] == ["call_service", "state_changed"]

    before = hub.kernel.events.listener_counts()
    stop()
    await eventually(lambda: hub.kernel.events.listener_counts() != before)


async def test_refusals_arrive_as_its_own_errors(hub, client):
    with pytest.raises(FailedCommand, match="There is no entity"):
        await client.get_entity_registry_entry("switch.none")
    stranger = client_of(hub, "wrong")
    with pytest.raises(AuthenticationFailed):
        await stranger.connect()
    await stranger.disconnect()
