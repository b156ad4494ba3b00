"""The life of an announced entity: its id, its updates, its faults and its removal."""

from dataclasses import replace

import pytest

PLUG = "homeassistant/switch/plug/config"
ORIGIN = {"name": "Test"}


def plug(**more):
    device = {"ids": "p1", "name": "Plug"}
    topics = {"~": "plug", "cmd_t": "~/set", "stat_t": "~"}
    return {"name": None, "uniq_id": "p1", "dev": device, **topics, **more}


async def test_what_was_retained_before_the_start_is_found(start_hub, mosquitto):
    await mosquitto.publish(PLUG, plug(), retain=True)
    await mosquitto.publish("plug", "ON", retain=True)
    hub = await start_hub(mosquitto.yaml)
    assert hub.state("switch.plug") == "on"
    await hub.call("switch.turn_off", {"entity_id": "switch.plug"})
    assert await mosquitto.sent(hub, "plug/set") == ["OFF"]
    assert hub.state("switch.plug") == "on"


@pytest.mark.parametrize(
    ("settings", "entity_id"),
    [
        ({"def_ent_id": "switch.kettle"}, "switch.kettle"),
        ({"default_entity_id": "switch.客厅/插座 1"}, "switch.ke_ting_cha_zuo_1"),
        ({"name": "Left"}, "switch.plug_left"),
        ({"dev": {"ids": "p1", "name": "Plug", "sa": "Hall"}}, "switch.hall_plug"),
    ],
)
async def test_entity_ids(hub, mosquitto, settings, entity_id):
    await mosquitto.send(hub, PLUG, plug(**settings))
    assert hub.state(entity_id) == "unknown"


async def test_an_update_keeps_the_id_and_the_state(hub, mosquitto):
    await mosquitto.send(hub, PLUG, plug())
    await mosquitto.send(hub, "plug", "ON")
    changed = plug(name="Relay", stat_t="new", ent_cat="config", dev={"ids": "p2", "name": "Strip"})
    await mosquitto.send(hub, PLUG, changed)
    await mosquitto.send(hub, "plug", "OFF")
    assert hub.state("switch.plug") == "on"
    assert hub.get("switch.plug").attributes["friendly_name"] == "Strip Relay"
    assert hub.kernel.registry.entity("switch.plug").category == "config"
    assert [device.name for device in hub.kernel.registry.devices] == ["Strip"]
    await mosquitto.send(hub, "new", "OFF")
    assert hub.state("switch.plug") == "off"


async def test_removal_leaves_nothing(hub, mosquitto):
    await mosquitto.send(hub, PLUG, plug(avty_t="~/up"))
    await mosquitto.send(hub, PLUG, "")
    assert hub.state("switch.plug") is None
    assert hub.kernel.registry.entity("switch.plug") is None
    assert list(hub.kernel.registry.devices) == []


async def test_a_users_edits_outlast_a_restart(hub, mosquitto):
    await mosquitto.send(hub, PLUG, plug(), retain=True)
    registry = hub.kernel.registry
    registry.entities.put(replace(registry.entity("switch.plug"), entity_id="switch.kettle"))
    await hub.restart()
    await mosquitto.sync(hub)
    assert (hub.state("switch.plug"), hub.state("switch.kettle")) == (None, "unknown")


async def test_disabled_and_hidden_by_default(hub, mosquitto):
    await mosquitto.send(hub, PLUG, plug(en=False, vis=False))
    await mosquitto.send(hub, "plug", "ON", retain=True)
    record = hub.kernel.registry.entity("switch.plug")
    assert (record.hidden, hub.state("switch.plug")) == (True, None)
    hub.kernel.registry.entities.put(replace(record, disabled=False))
    await mosquitto.sync(hub)
    assert hub.state("switch.plug") == "on"


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        ("{", "not JSON"),
        (b"\xff\xfe", "not JSON"),
        ("[]", "not a JSON object"),
        ({"uniq_id": "p1"}, "command_topic"),
        (plug(cmd_t="a/#"), "command_topic"),
        (plug(val_tpl="{{ value"), "value_template"),
        (plug(qos=7), "qos"),
        (plug(dev={"name": "No id"}), "identifiers"),
        (plug(name="x" * 2_000_000), "over 1 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_malformed_payload_turns_off_only_its_own_entity(hub, mosquitto, payload, cause):
    await mosquitto.discover(hub, "sensor", "other", state_topic="plug")
    await mosquitto.send(hub, PLUG, plug())
    await mosquitto.send(hub, PLUG, payload)
    await mosquitto.send(hub, "plug", "ON")
    assert (hub.state("switch.plug"), hub.state("sensor.other")) == ("unavailable", "ON")
    [notice] = hub.notices
    assert PLUG in notice
    assert cause in notice
    await mosquitto.send(hub, PLUG, plug())
    await mosquitto.send(hub, "plug", "ON")
    assert (hub.state("switch.plug"), hub.notices) == ("on", [])


async def test_a_flood_of_mistakes_leaves_a_hundred_notices(hub, mosquitto):
    for number in range(150):
        mosquitto.client.publish(f"homeassistant/switch/{number}/config", "{")
    await mosquitto.send(hub, PLUG, plug())
    assert (len(hub.notices), hub.state("switch.plug")) == (100, "unknown")


async def test_a_unique_id_that_is_taken_is_named(hub, mosquitto):
    await mosquitto.send(hub, PLUG, plug())
    await mosquitto.send(hub, "homeassistant/switch/twin/config", plug())
    assert "already belongs to switch.plug" in hub.notices[0]
    await mosquitto.send(hub, "homeassistant/switch/twin/config", "")
    assert (hub.state("switch.plug"), hub.notices) == ("unknown", [])


def meter(**components):
    return {"dev": {"ids": "m", "name": "Meter"}, "o": ORIGIN, "stat_t": "m", "cmps": components}


def reading(name):
    return {"p": "sensor", "name": name, "uniq_id": name, "val_tpl": f"{{{{value_json.{name}}}}}"}


async def test_a_device_based_announcement(hub, mosquitto):
    topic = "homeassistant/device/m/config"
    bad = {**reading("c"), "dev_cla": "nonsense"}
    await mosquitto.send(hub, topic, meter(a=reading("a"), b=reading("b"), c=bad))
    await mosquitto.send(hub, "m", {"a": 1, "b": 2, "c": 3})
    assert [hub.state(f"sensor.meter_{one}") for one in "abc"] == ["1", "2", None]
    assert "device_class" in hub.notices[0]
    await mosquitto.send(hub, topic, meter(a=reading("a"), b={"p": "sensor"}, c=reading("c")))
    assert [hub.state(f"sensor.meter_{one}") for one in "abc"] == ["1", None, "unknown"]
    await mosquitto.send(hub, topic, "")
    assert (list(hub.kernel.registry.devices), hub.notices) == ([], [])


async def test_an_entity_keeps_its_id_when_it_migrates_into_a_device(hub, mosquitto):
    single = "homeassistant/sensor/a/config"
    await mosquitto.send(hub, single, {**reading("a"), "stat_t": "m"})
    await mosquitto.send(hub, single, {"migrate_discovery": True})
    await mosquitto.send(hub, "homeassistant/device/m/config", meter(a=reading("a")))
    await mosquitto.send(hub, single, "")
    await mosquitto.send(hub, "m", {"a": 5})
    assert (hub.state("sensor.a"), hub.notices) == ("5", [])


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("all", [0, 1, 0, 0]), ("any", [1, 1, 1, 0]), ("latest", [1, 1, 0, 0])],
)
async def test_availability_modes(hub, mosquitto, mode, expected):
    beacons = [{"t": "~/a"}, {"t": "~/b", "val_tpl": "{{ value_json.up }}", "pl_avail": "yes"}]
    await mosquitto.send(hub, PLUG, plug(avty=beacons, avty_mode=mode))
    assert hub.state("switch.plug") == "unavailable"
    seen = []
    steps = [("a", "online"), ("b", {"up": "yes"}), ("a", "offline"), ("b", {"up": "offline"})]
    for topic, payload in steps:
        await mosquitto.send(hub, f"plug/{topic}", payload)
        seen.append(hub.state("switch.plug") != "unavailable")
    assert seen == expected


async def test_json_attributes_cannot_replace_the_entitys_own(hub, mosquitto):
    await mosquitto.send(hub, PLUG, plug(json_attr_t="~/more"))
    await mosquitto.send(hub, "plug/more", {"rssi": -60, "friendly_name": "X", "device_class": "x"})
    await mosquitto.send(hub, "plug/more", "nonsense")
    assert hub.get("switch.plug").attributes == {"friendly_name": "Plug", "rssi": -60}


async def test_another_prefix_and_no_discovery(hub, mosquitto):
    await mosquitto.publish("own/prefix/switch/node/plug/config", plug(), retain=True)
    await mosquitto.publish(PLUG, plug(uniq_id="p2", name="Other"), retain=True)
    for setting, expected in (("discovery_prefix: own/prefix", "unknown"), ("discovery: no", None)):
        await hub.reload(mosquitto.yaml.replace("}", f", {setting}}}"))
        await mosquitto.sync(hub)
        assert (hub.state("switch.plug"), hub.state("switch.plug_other")) == (expected, None)
