"""The registries and config entries, as homeassistant-cli and homeassistant-api use them."""

import pytest

from support.things import Plug
from tonttu.api.client import Refused
from tonttu.integration import DeviceInfo

PEOPLE = "people: {mia: {role: owner}, leo: {role: adult}, gus: {role: guest}}\n"


def add_plugs(hub):
    device = DeviceInfo((("test", "1"),), name="Kettle")
    hub.scope.add_entity(Plug("Loose"))
    return hub.scope.add_entity(Plug(unique_id="1", device=device))


@pytest.fixture
async def hub(start_hub):
    return await start_hub(PEOPLE + "areas: {hall: {name: Hall}}")


async def asker(hub, person=None):
    """`ask("area/list")` sends `config/area_registry/list`."""
    client = await hub.connect(person)
    return lambda what, **data: client.request(f"config/{what.replace('/', '_registry/')}", **data)


async def test_edits_take_effect_are_announced_and_outlast_a_restart(hub):
    add_plugs(hub)
    ask, updates = await asker(hub), hub.record_events("entity_registry_updated")
    floor = await ask("floor/create", name="Upstairs", level=1)
    label = await ask("label/create", name="Night", color="indigo")
    area = await ask("area/create", name=" 书房 ", floor_id=floor["floor_id"])
    await ask("area/update", area_id=area["area_id"], aliases=["den"])
    [device] = await ask("device/list")
    await ask("device/update", device_id=device["id"], area_id="shu_fang", name_by_user="水壶")
    edit = {"new_entity_id": "switch.tea", "labels": [label["label_id"]]}
    answer = await ask("entity/update", entity_id="switch.kettle", **edit)
    assert (hub.state("switch.kettle"), hub.state("switch.tea")) == (None, "off")
    assert updates[-1].data["old_entity_id"] == "switch.kettle"

    await hub.restart()
    add_plugs(hub)
    ask = await asker(hub)
    assert await ask("entity/get", entity_id="switch.tea") == answer["entity_entry"]
    assert (await ask("area/list"))[-1] == area | {"aliases": ["den"], "name": "书房"}
    assert hub.get("switch.tea").attributes["friendly_name"] == "水壶"
    for target, state in (({"floor_id": "upstairs"}, "on"), ({"label_id": "night"}, "off")):
        await hub.call("switch.toggle", target)
        assert hub.state("switch.tea") == state


async def test_what_is_deleted_is_mentioned_nowhere(hub):
    remove = add_plugs(hub)
    ask = await asker(hub)
    await ask("floor/create", name="Up")
    await ask("label/create", name="Night")
    await ask("area/update", area_id="hall", floor_id="up", labels=["night"])
    await ask("entity/update", entity_id="switch.kettle", area_id="hall", labels=["night"])
    await ask("floor/delete", floor_id="up")
    await ask("label/delete", label_id="night")
    assert [(one["floor_id"], one["labels"]) for one in await ask("area/list")] == [(None, [])]
    await ask("area/delete", area_id="hall")
    entity = await ask("entity/get", entity_id="switch.kettle")
    assert (entity["area_id"], entity["labels"]) == (None, [])

    for disabled_by, state in (("user", None), (None, "off")):
        await ask("entity/update", entity_id="switch.kettle", disabled_by=disabled_by)
        assert hub.state("switch.kettle") == state
    remove()
    await ask("entity/remove", entity_id="switch.kettle")
    unique_ids = {one["entity_id"]: one["unique_id"] for one in await ask("entity/list")}
    assert ("switch.kettle" in unique_ids, unique_ids["switch.loose"]) == (False, "")


async def test_a_refused_edit_names_its_cause_and_changes_nothing(hub):
    add_plugs(hub)
    owner, adult, guest = [await asker(hub, person) for person in ("mia", "leo", "gus")]
    before = await adult("area/list"), await adult("entity/list")
    kettle = {"entity_id": "switch.kettle"}
    for ask, what, data, cause in (
        (owner, "area/create", {"name": "hall"}, "is taken"),
        (owner, "area/create", {"name": " "}, "name"),
        (owner, "area/create", {"name": "Den", "floor_id": "roof"}, "no floor 'roof'"),
        (owner, "area/delete", {"area_id": "den"}, "no area 'den'"),
        (owner, "entity/update", kettle | {"labels": ["x"]}, "no label 'x'"),
        (owner, "entity/update", kettle | {"new_entity_id": "lock.kettle"}, "keeps its domain"),
        (owner, "entity/update", kettle | {"new_entity_id": "switch.loose"}, "is taken"),
        (owner, "entity/update", {"entity_id": "switch.loose", "name": "x"}, "no unique id"),
        (owner, "entity/remove", kettle, "still provides"),
        (adult, "entity/update", kettle | {"name": "Mine"}, "may not"),
        (guest, "entity/list", {}, "may not"),
    ):
        with pytest.raises(Refused, match=cause):
            await ask(what, **data)
    assert (await adult("area/list"), await adult("entity/list")) == before


async def test_each_integration_is_a_config_entry(hub):
    client = await hub.connect()
    changes = await client.subscribe("config_entries/subscribe")
    entries = await client.request("config_entries/get")
    assert await changes.next() == [{"type": None, "entry": entry} for entry in entries]

    await hub.reload(PEOPLE + "shopping_list:")
    entry = await client.request("config_entries/get_single", entry_id="shopping_list")
    assert await changes.next() == [{"type": "added", "entry": entry["config_entry"]}]
    reply = await client.http.get("/api/config/config_entries/entry?domain=shopping_list")
    assert await reply.json() == [entry["config_entry"]]

    await hub.reload(PEOPLE)
    assert await changes.next() == [{"type": "removed", "entry": entry["config_entry"]}]
    with pytest.raises(Refused, match="no such entry"):
        await client.request("config_entries/get_single", entry_id="shopping_list")
