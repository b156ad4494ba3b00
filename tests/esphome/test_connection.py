import base64
from functools import partial

import pytest
from aioesphomeapi import api_pb2 as pb

from support.esphome_device import KEY, MAC, Device
from support.netns import ZEROCONF, accept, announce
from support.things import becomes
from tonttu.integration import ActionError
from tonttu.testing import eventually

RELAY = "switch.desk_relay"
SERVICE = "desk-node._esphomelib._tcp.local."
OTHER_KEY = base64.b64encode(bytes(range(32))).decode()


def settings(device, more=""):
    return f"esphome:\n  desk: {{host: 127.0.0.1, port: {device.port}, {more}}}\n"


async def works(hub):
    await becomes(hub, RELAY, "off")
    await hub.call("switch.turn_on", {"entity_id": RELAY})
    await becomes(hub, RELAY, "on")


@pytest.mark.parametrize("key", [KEY, None])
async def test_a_switch_works(start_hub, device, key):
    device.key = key
    hub = await start_hub(settings(device, f"encryption_key: '{key}'" if key else ""))
    await works(hub)
    assert hub.get(RELAY).cause.name == "switch.turn_on"
    assert hub.notices == []


@pytest.mark.parametrize(
    ("its_key", "ours", "told"),
    [
        (KEY, "", "The device wants encryption. Set 'encryption_key'"),
        (KEY, f"encryption_key: '{OTHER_KEY}'", "The device does not take the key."),
        (None, f"encryption_key: '{KEY}'", "The device does not encrypt."),
        (None, "mac: 020000000002", f"Another device answers, with the MAC '{MAC}'."),
    ],
)
async def test_the_wrong_device_is_not_used(start_hub, device, its_key, ours, told):
    device.key = its_key
    hub = await start_hub(settings(device, ours))
    [notice] = await eventually(lambda: hub.notices)
    assert told in notice
    assert hub.state(RELAY) is None


@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        ("encryption_key: hunter2", "'encryption_key': expected the 44 characters"),
        ("encryption_key: 密钥", "'encryption_key': expected the 44 characters"),
        ("role: child", "'role': needs an 'encryption_key' too"),
        (f"service: {SERVICE}", "'service': needs a 'mac' too"),
        ("mac: 02:00", "'mac': expected a MAC address"),
    ],
)
async def test_a_wrong_setting_is_explained(start_hub, device, wrong, told):
    hub = await start_hub(settings(device, wrong), expect_problems=True)
    [problem] = hub.problems
    assert problem.startswith(f"configuration.yaml:2: {told}")


async def test_it_comes_back_without_showing_an_old_state(connect, device):
    hub = await connect()
    await works(hub)
    seen = []
    hub.scope.watch([RELAY], lambda change: seen.append(change.new.state))
    await device.stop()
    [notice] = await eventually(lambda: hub.notices)
    assert "No ESPHome device answers." in notice
    await device.start()
    await becomes(hub, RELAY, "off")
    assert (seen, hub.notices) == (["unavailable", "off"], [])


async def test_a_device_that_is_off_at_the_start_has_its_entities_and_actions(connect, device):
    argument = pb.ListEntitiesServicesArgument(name="times", type=pb.SERVICE_ARG_TYPE_INT)
    device.info.devices.add(device_id=7, name="Annex")
    device.listed += [
        pb.ListEntitiesServicesResponse(key=2, name="beep", args=[argument]),
        pb.ListEntitiesLightResponse(key=3, name="灯", supported_color_modes=[35], device_id=7),
        pb.ListEntitiesDateResponse(key=4, name="A kind that has no domain"),
    ]
    hub = await connect()
    await device.stop()
    await hub.restart()
    assert hub.state(RELAY) == hub.state("light.annex_deng") == "unavailable"
    with pytest.raises(ActionError, match=r"esphome\.desk is not connected"):
        await hub.call("esphome.desk_node_beep", {"times": 1})
    changes = hub.record_events("state_changed")
    await device.start()
    await works(hub)
    assert all(change.new for change in changes)


async def test_new_firmware_changes_the_entities(connect, device):
    device.listed.append(pb.ListEntitiesButtonResponse(key=2, name="Old"))
    hub = await connect()
    await device.stop()
    device.info.esphome_version = "2027.1.0"
    device.listed = [pb.ListEntitiesSwitchResponse(key=9, name="Relay", icon="mdi:fan")]
    device.states = [pb.SwitchStateResponse(key=9)]
    await device.start()
    await becomes(hub, RELAY, "off", icon="mdi:fan")
    await works(hub)
    assert hub.state("button.desk_old") is hub.kernel.registry.entity("button.desk_old") is None
    assert [one.sw_version for one in hub.kernel.registry.devices] == ["2027.1.0"]


async def test_a_sleeping_device_keeps_its_states(connect, device):
    device.info.has_deep_sleep = True
    hub = await connect()
    device.send(pb.DisconnectRequest())
    await device.next(pb.DisconnectResponse)
    await device.stop()
    with pytest.raises(ActionError, match="not connected"):
        await hub.call("switch.turn_on", {"entity_id": RELAY})
    assert (hub.state(RELAY), hub.notices) == ("off", [])
    device.states[0].state = True
    await device.start()
    await becomes(hub, RELAY, "on")


async def test_too_many_entities_are_refused(start_hub, device):
    device.key = None
    device.listed = [pb.ListEntitiesButtonResponse(key=n, name=str(n)) for n in range(1001)]
    hub = await start_hub(settings(device))
    [notice] = await eventually(lambda: hub.notices)
    assert "over 1000 entities" in notice


async def test_a_device_that_is_configured_twice_is_pointed_out(connect, device):
    again = f"  again: {{host: 127.0.0.1, port: {device.port}, encryption_key: '{KEY}'}}"
    hub = await connect(yaml=again)
    [notice] = await eventually(lambda: hub.notices)
    assert "configured twice" in notice
    await works(hub)


async def test_removing_it_leaves_nothing_behind(start_hub, device):
    hub = await start_hub()
    before = hub.footprint()
    await hub.reload(settings(device, f"encryption_key: '{KEY}'"))
    await works(hub)
    await hub.reload("")
    await device.next(pb.DisconnectRequest)
    await device.stop()
    assert hub.footprint() == before


@pytest.mark.netns
async def test_an_announced_device_is_accepted_and_followed(start_hub, device):
    said = {"mac": "020000000001", "friendly_name": "书桌", "api_encryption": "Noise_NNpsk0"}
    announced = partial(announce, SERVICE, hostname="desk-node.local.", goodbye=False)
    hub = await start_hub(ZEROCONF)
    async with announced(device.port, said):
        find = await accept(hub, "esphome", encryption_key=KEY)
        await works(hub)
    assert find["title"] == "书桌"
    assert KEY in (hub.config_dir / "secrets.yaml").read_text()

    await device.stop()
    other = Device(key=OTHER_KEY)
    other.port = device.port
    await other.start("127.0.0.2")
    async with announced(other.port, said, "127.0.0.2"):
        await eventually(lambda: any("does not take the key" in one for one in hub.notices))
    await other.stop()
    assert hub.state(RELAY) == "unavailable"

    await device.start("127.0.0.3")
    async with announced(device.port, said, "127.0.0.3"):
        await works(hub)
